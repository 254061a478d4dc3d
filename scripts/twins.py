"""Keep the Japanese lessons in step with the English ones.

An English lesson owns the order of the cells and what they compute. Its twin in ja/ owns the words,
in prose and in code, and each of its cells records a digest of the English that it was made from.

    python scripts/twins.py                      list what is out of step
    python scripts/twins.py NOTEBOOK             give its twin the same outline, and list the rest
    python scripts/twins.py NOTEBOOK CELL ...    also record these cells as translated
"""

import ast
import copy
import hashlib
import re
import sys
from collections import Counter
from collections.abc import Collection
from pathlib import Path

import nbformat
from nbformat import NotebookNode

NOTEBOOKS = Path(__file__).resolve().parent.parent / "notebooks"
DIGEST = "translated_from"
SET_LANGUAGE = 'emlib.set_language("ja")'
JAPANESE = re.compile("[ぁ-ヶ一-龠]")
BLOCK = re.compile(r"```\w*\n(.*?)```", re.DOTALL)
RESULT = re.compile(r"[-−]?\d+(?:\.\d+)?(?:e[-+]?\d+)?|\b(?:True|False|nan|inf)\b", re.ASCII)


def twin_of(path: Path) -> Path:
    return path.parent / "ja" / path.name


def digest(cell: NotebookNode) -> str:
    return hashlib.sha256(cell.source.encode()).hexdigest()[:12]


def merge(english: NotebookNode, twin: NotebookNode, translated: Collection[str]) -> NotebookNode:
    """The English notebook with the twin's words and outputs.

    A new cell stays in English for now, and one that had nothing to translate follows the English.
    """
    if unknown := sorted(set(translated) - {cell.id for cell in english.cells}):
        raise ValueError(f"The English has no cell {unknown}.")
    theirs = {(cell.id, cell.cell_type): cell for cell in twin.cells}
    lost = theirs.keys() - {(cell.id, cell.cell_type) for cell in english.cells}
    if names := sorted(key[0] for key in lost if JAPANESE.search(theirs[key].source)):
        raise ValueError(f"The English has no cell {names}. Rename or delete it in ja/.")
    merged = copy.deepcopy(english)
    for cell in merged.cells:
        made_from = digest(cell)
        if own := theirs.get((cell.id, cell.cell_type)):
            if own.metadata.get(DIGEST) != digest(own):
                cell.source = own.source
                made_from = made_from if cell.id in translated else own.metadata.get(DIGEST, "")
            if "outputs" in own:
                cell.outputs = own.outputs
        cell.metadata[DIGEST] = made_from
    return merged


def update(path: Path, translated: Collection[str] = ()) -> None:
    """Copy the outline and the tags of the English lesson at `path` to its twin, if it has one."""
    if twin_of(path).exists():
        english, twin = (nbformat.read(p, as_version=4) for p in (path, twin_of(path)))
        nbformat.write(merge(english, twin, translated), twin_of(path))


def equations(text: str) -> list[str]:
    """The displayed equations without their words. A line's reason, after &&, may be reordered."""

    def symbols(display: str) -> str:
        display = re.sub(r"\\text\{(?!(new|old|const)\})[^{}]*\}", "", display)
        display = re.sub(r"&&.*", lambda why: "".join(sorted(re.sub("[.,]", "", why[0]))), display)
        return "".join(display.split())

    return [symbols(display) for display in re.findall(r"\$\$(.*?)\$\$", text, re.DOTALL)]


def programs(cell: NotebookNode) -> list[str]:
    """A cell's code or its blocks of Python, with any check that is commented out switched on."""
    blocks = [cell.source] if cell.cell_type == "code" else BLOCK.findall(cell.source)
    return [re.sub(r"(?m)^# (?=emlib\.)", "", block) for block in blocks]


def operands(node: ast.AST) -> list[ast.expr]:
    """What this node compares, looks up, sets an option to or gives to emlib."""
    match node:
        case ast.Compare():
            return [node.left, *node.comparators]
        case ast.Subscript():
            return [node.slice]
        case ast.keyword() if not re.search("label|title", node.arg or ""):
            return getattr(node.value, "elts", [node.value])
        case ast.Call() if re.match(r"emlib\.|np\.", ast.unparse(node.func)):
            return node.args
    return []


def fields(text: ast.JoinedStr) -> list[tuple[ast.expr, str]]:
    """An f-string's values and precisions. Their order and padding are part of the wording."""
    found = []
    for field in text.values:
        if isinstance(field, ast.FormattedValue):
            spec = ast.unparse(field.format_spec)[2:-1] if field.format_spec else ""
            found.append((field.value, re.sub(r"^(?:.*[<>^])?([+z]*)\d*", r"\1", spec)))
    return sorted(found, key=lambda pair: (ast.unparse(pair[0]), pair[1]))


def alike(ours: object, theirs: object, names: Collection[ast.AST] = ()) -> bool:
    """Whether two syntax trees differ only in wording. An operand of one word is no wording."""
    match ours, theirs:
        case ast.Constant(value=str(english)), ast.Constant(value=str(japanese)):
            is_name = ours in names and " " not in english
            return english == japanese or (not is_name and bool(JAPANESE.search(japanese)))
        case ast.JoinedStr(), ast.JoinedStr():
            return alike(fields(ours), fields(theirs))
        case ast.AST(), ast.AST() if type(ours) is type(theirs):
            parts = ([part for _, part in ast.iter_fields(node)] for node in (ours, theirs))
            return alike(*parts, [*names, *operands(ours)])
        case list() | tuple(), list() | tuple() if len(ours) == len(theirs):
            return all(alike(a, b, names) for a, b in zip(ours, theirs, strict=True))
    return type(ours) is type(theirs) and ours == theirs


def same_code(ours: NotebookNode, theirs: NotebookNode) -> bool:
    english = [ast.parse(code) for code in programs(ours)]
    try:
        japanese = [ast.parse(code.replace(SET_LANGUAGE, "")) for code in programs(theirs)]
    except SyntaxError:
        return False
    return alike(english, japanese)


def english_left(cell: NotebookNode) -> bool:
    """Whether a comment or a string has two English words in a row, and no Japanese."""
    texts = re.findall(r'''(?s)""".*?"""|"[^"\n]*"|#[^\n]*''', "\n".join(programs(cell)))
    texts = [re.sub(r"\{.*?\}", "", text) for text in texts if not JAPANESE.search(text)]
    return any(re.search(r"\b(?!ln )[A-Za-z]{2,} [a-z]{2,}", text) for text in texts)


def same_results(ours: NotebookNode, theirs: NotebookNode) -> bool:
    """The same kinds of output, with the same numbers. Japanese may add a 2 for "two"."""
    kinds, numbers = [], []
    for outputs in (cell.get("outputs", []) for cell in (ours, theirs)):
        kinds.append([(output.output_type, sorted(output.get("data", {}))) for output in outputs])
        texts = (o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)
        numbers.append(Counter(RESULT.findall(" ".join(texts))))
    missing, added = numbers[0] - numbers[1], numbers[1] - numbers[0]
    return kinds[0] == kinds[1] and not missing and added.keys() <= set(map(str, range(11)))


def differences(english: NotebookNode, twin: NotebookNode) -> list[str]:
    """Each way in which the twin is out of step."""
    outlines = (
        [(cell.id, cell.cell_type, cell.metadata.get("tags")) for cell in notebook.cells]
        for notebook in (english, twin)
    )
    if next(outlines) != next(outlines):
        return ["the cells, their order or their tags differ"]
    found = []
    for ours, theirs in zip(english.cells, twin.cells, strict=True):
        prose = ours.cell_type == "markdown"
        faults = {
            "the English has changed": theirs.metadata.get(DIGEST) != digest(ours),
            "there is no Japanese": prose and not JAPANESE.search(theirs.source),
            "an equation differs": equations(ours.source) != equations(theirs.source),
            "the code differs": not same_code(ours, theirs),
            "the code has English left in it": english_left(theirs),
            "the language is not set": ours.id == "setup" and SET_LANGUAGE not in theirs.source,
            "the results differ": not same_results(ours, theirs),
        }
        found += [f"{ours.id}: {fault}" for fault, present in faults.items() if present]
    return found


def out_of_step(path: Path) -> list[str]:
    if not twin_of(path).exists():
        return ["there is no twin"]
    return differences(*(nbformat.read(p, as_version=4) for p in (path, twin_of(path))))


def main(arguments: list[str]) -> list[str]:
    """Do what the command line asks, and return what is still out of step."""
    paths = sorted(NOTEBOOKS.glob("*.ipynb"))
    if arguments:
        lesson, *translated = arguments
        paths = [NOTEBOOKS / Path(lesson).name]
        update(paths[0], translated)
    return [f"{path.name}: {fault}" for path in paths for fault in out_of_step(path)]


if __name__ == "__main__":
    sys.exit("\n".join(main(sys.argv[1:])) or None)
