"""Cuts a displayed equation into pieces that a browser can wrap, and sets its reasons as prose.

Each piece is typeset by itself. Pieces are nested, so a line that is too long breaks first between
statements, then before a relation, and only then before a term. It never breaks inside brackets.
"""

import re
from collections.abc import Iterator
from html import escape

Tokens = list[str]

TOKEN = re.compile(
    r"\\(?:begin|end)\{.*?\}"
    r"|\\(?:left|right)(?![a-z])\s*(?:\\[a-zA-Z]+|\\?.)"
    r"|\\\\(?:\[.*?\])?"
    r"|\\[a-zA-Z]+|\\?.",
    re.DOTALL,
)
# A piece of a group is not valid TeX. A piece of a bracket is, but reads badly.
GROUP = (re.compile(r"\{|\\begin\{|\\left\b"), re.compile(r"\}|\\end\{|\\right\b"))
BRACKET = (
    re.compile(r"[(\[]|\\\{|\\l(angle|vert|Vert)"),
    re.compile(r"[)\]]|\\\}|\\r(angle|vert|Vert)"),
)
BARS = ("|", r"\|")

SPACES = {r"\quad", r"\qquad"}
RELATIONS = {
    "=", r"\approx", r"\simeq", r"\equiv", r"\propto", r"\le", r"\leq", r"\ge", r"\geq",
    r"\Longrightarrow", r"\Longleftrightarrow", r"\longrightarrow",
}  # fmt: skip
TERMS = {"+", "-", r"\times", r"\cdot", r"\exp"}
BINDING = {"^", "_", ":", ",", "<", ">", r"\not", r"\to"}  # what follows one of these stays with it
STYLES = {r"\textstyle", r"\scriptstyle", r"\color"}  # these act on all that follows
PROSE = re.compile(r"\\text\{([^\\{}$~]*)\}")


def _outermost(tokens: Tokens, *pairs: tuple[re.Pattern[str], re.Pattern[str]]) -> Iterator[int]:
    """The positions of the tokens that none of these pairs encloses."""
    depths = [0] * len(pairs)
    for i, token in enumerate(tokens):
        if not any(depths):
            yield i
        for kind, (opening, closing) in enumerate(pairs):
            depths[kind] += bool(opening.match(token)) - bool(closing.match(token))


def _split(tokens: Tokens, places: list[int]) -> list[Tokens]:
    """Each part but the first begins with the token at one of `places`."""
    return [tokens[start:end] for start, end in zip([0, *places], [*places, None], strict=True)]


def _cells(tokens: Tokens, separator: str) -> list[Tokens]:
    places = [i for i in _outermost(tokens, GROUP) if tokens[i].startswith(separator)]
    first, *others = _split(tokens, places)
    return [first, *(cell[1:] for cell in others)]


def _tex(tokens: Tokens) -> str:
    return re.sub(r"(?<!\\)\s+$", "", "".join(tokens)).lstrip()


def _breaks(tokens: Tokens, marks: set[str]) -> list[int]:
    """Where one of `marks` comes after a whole term, and so is not a sign or a subscript."""
    places = []
    for i in _outermost(tokens, GROUP, BRACKET):
        before = [token for token in tokens[:i] if token.strip()]
        if tokens[i] in STYLES:
            break
        if tokens[i] not in marks or not before or any(before.count(bar) % 2 for bar in BARS):
            continue
        if marks is SPACES or before[-1] not in BINDING | RELATIONS | TERMS:
            places.append(i)
    return places


def _pieces(tokens: Tokens, levels: list[set[str]], continues: bool) -> str:
    """`continues` says that something comes before, from which a first "=" keeps its distance."""
    if not levels:
        return f'<div class="tex">{"{}" if continues else ""}{escape(_tex(tokens))}</div>'
    parts = _split(tokens, _breaks(tokens, levels[0]))
    html = "".join(_pieces(part, levels[1:], continues or i > 0) for i, part in enumerate(parts))
    return f"<div>{html}</div>" if len(parts) > 1 else html


def _statements(tokens: Tokens, continues: bool = False) -> str:
    """The space between two statements is the page's own, so that it vanishes at a break."""
    html = ""
    for part in _split(tokens, _breaks(tokens, SPACES)):
        part = TOKEN.findall(_tex(part))
        if part and part[0] in SPACES:
            html += f'<span class="{part.pop(0)[1:]}"> </span>'
        if _tex(part):
            html += _pieces(part, [RELATIONS, TERMS], continues)
        continues = False
    return html


def _reason(tokens: Tokens) -> str:
    """Words as text that wraps, and anything between them as formulas in a sentence."""
    html, formula = [], []

    def end_formula() -> None:
        if _tex(formula):
            html.append(f'<span class="tex">{escape(_tex(formula))}</span>')
        formula.clear()

    outermost = list(_outermost(tokens, GROUP, BRACKET))
    for part in _split(tokens, [i for i in outermost if tokens[i] == r"\text"]):
        words = PROSE.match("".join(part))
        if words and not _tex(formula).endswith(("^", "_")):
            end_formula()
            html.append(escape(words[1]))
            part = part[len(TOKEN.findall(words[0])) :]
        formula += part
    end_formula()
    return "".join(html)


def _derivation(tokens: Tokens) -> list[list[Tokens]] | None:
    """Each row's left, right and reason, if the whole is one `aligned` of `a &= b && reason`."""
    if tokens[0] != r"\begin{aligned}" or list(_outermost(tokens, GROUP)) != [0]:
        return None
    rows = [_cells(row, "&") for row in _cells(tokens[1:-1], "\\\\") if _tex(row)]
    rows = [row + [[]] * (4 - len(row)) for row in rows]
    if any(len(row) > 4 or _tex(row[2]) for row in rows):
        return None
    return [[left, right, reason] for left, right, _, reason in rows]


def lines(tex: str) -> str:
    """HTML in which every formula is still TeX, in an element of the class "tex"."""
    tokens = TOKEN.findall(tex.strip())
    rows = _derivation(tokens)
    if rows is None:
        return f'<div class="lines">{_statements(tokens)}</div>'
    html = ""
    for left, right, reason in rows:
        html += f'<div class="line"><div class="left">{_statements(left)}</div>'
        html += f'<div class="right">{_statements(right, continues=True)}</div>'
        if _tex(reason):
            html += f'<div class="reason">{_reason(reason)}</div>'
        html += "</div>"
    return f'<div class="lines derivation">{html}</div>'
