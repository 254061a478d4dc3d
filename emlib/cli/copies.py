"""Keep a folder of copies of the lessons up to date, without changing any that was worked in.

A copy is untouched if it still has the digest that was recorded when it was made.
"""

import json
import os
from collections import defaultdict
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from ..data.files import replacing

LANGUAGES = {"en": "", "ja": "ja"}  # each language's folder among the lessons
RECORD = ".emlib-copies.json"
BARE = "emlib_without_solutions"  # in the notebook itself, so that it survives being handed round


def lesson_files(folder: Path) -> list[str]:
    return [
        path.relative_to(folder).as_posix()
        for language in LANGUAGES.values()
        for pattern in ("[0-9]*.ipynb", "*.gif")
        for path in sorted((folder / language).glob(pattern))
        if path.is_file()
    ]


def digest(content: bytes) -> str:
    """The same whichever line ends Git has checked the lessons out with."""
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:20]


def is_bare(content: bytes) -> bool:
    return f'"{BARE}"'.encode() in content


def without_solutions(content: bytes) -> bytes:
    notebook = json.loads(content)
    cells = notebook["cells"]
    notebook["cells"] = [c for c in cells if "solution" not in c["metadata"].get("tags", [])]
    notebook["metadata"][BARE] = True
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n"


def update(source: Path, folder: Path, no_solutions: bool) -> dict[str, list[str]]:
    """Bring `folder` into step with `source`, and list the files by what became of them.

    That is "copied", "updated", "removed", "current", "kept" or "retired" (kept, with no original).
    """
    held = {name: (folder / name).read_bytes() for name in lesson_files(folder)}
    record = _read(folder / RECORD)
    folder_is_bare = any(map(is_bare, held.values()))
    outcomes, made = defaultdict(list), dict(record)
    for name in lesson_files(source):
        path, new = folder / name, (source / name).read_bytes()
        old = held.pop(name, b"")
        untouched = digest(old) in (record.get(name), digest(new))
        was_bare = is_bare(old) if old else folder_is_bare
        if name.endswith(".ipynb") and (no_solutions or was_bare):
            new = without_solutions(new)

        if not os.path.lexists(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            _write(path, new)
            outcome = "copied"
        elif digest(old) == digest(new):
            outcome = "current"
        else:
            outcome = "updated" if untouched and _replace(path, new) else "kept"
        outcomes[outcome].append(name)
        if outcome != "kept":
            made[name] = digest(new)

    for name, old in held.items():  # these have no original
        if name in record:  # or else it is the learner's own file
            removed = digest(old) == record[name] and _replace(folder / name, None)
            outcomes["removed" if removed else "retired"].append(name)
    if made != record and not folder.samefile(source):
        with suppress(ValueError):  # it may be read-only
            _write(folder / RECORD, json.dumps(made, indent=1).encode())
    return outcomes


def _read(record: Path) -> dict[str, str]:
    """With no record that can be read, nothing counts as untouched, and so nothing is lost."""
    try:
        return {name: str(value) for name, value in json.loads(record.read_bytes()).items()}
    except (OSError, ValueError, AttributeError):
        return {}


def _write(path: Path, content: bytes) -> None:
    """All or nothing, or the next run would keep half a notebook as the learner's own."""
    with replacing(path) as draft:
        draft.write_bytes(content)


def _replace(path: Path, content: bytes | None) -> bool:
    """Replace a file, or remove it. One that is linked or protected was made so on purpose."""
    if path.is_symlink() or not path.stat().st_mode & 0o222:
        return False
    try:
        if content is None:
            path.unlink()
        else:
            _write(path, content)
    except (ValueError, PermissionError):
        return False
    return True
