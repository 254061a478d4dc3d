"""How the reader speaks of cells and rows, and asks what only the file's owner can know."""

import json
import re
import shlex
from typing import Any
from unicodedata import normalize

from ...text.language import _, ngettext


class Question(ValueError):
    """`answers` gives, for each possible answer, an argument of `load_table` and its value."""

    def __init__(self, text: str, answers: dict[str, tuple[str, Any]]) -> None:
        super().__init__(text, answers)
        self.text, self.answers = text, answers

    def __str__(self) -> str:
        lines, way = [self.text], _("{answer}: {name}={typed} or {flag}")
        for answer, (name, value) in self.answers.items():
            typed = "True" if value is True else json.dumps(value, ensure_ascii=False)
            flag = "--" + name.replace("_", "-")
            if value is not True:
                flag += " " + shlex.join(map(str, value if isinstance(value, list) else [value]))
            lines.append(way.format(answer=answer, name=name, typed=typed, flag=flag))
        return "\n  ".join(lines)


def tidy(cell: Any) -> str:
    """A name or a label on one line, with accents composed so that equal text compares equal."""
    return normalize("NFC", re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", str(cell)).strip())


def quoted(*cells: Any) -> str:
    """The first text among some cells, short enough for a message."""
    text = next((tidy(cell) for cell in cells if cell != ""), "")
    return repr(text if len(text) <= 40 else text[:39] + "…")


def listed(rows: Any) -> str:
    phrase = ngettext("row {numbers}", "rows {numbers}", n := len(rows))
    phrase = phrase.format(numbers=", ".join(map(str, rows[:8])))
    return _("{rows} and {n:,} more").format(rows=phrase, n=n - 8) if n > 8 else phrase


def at_most(n: int, sentences: list[str]) -> list[str]:
    if len(sentences) <= n:
        return sentences
    return [*sentences[:n], _("And {n} more.").format(n=len(sentences) - n)]
