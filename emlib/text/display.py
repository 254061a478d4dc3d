"""Numbers and small tables that read well both in a notebook and in a terminal."""

from collections.abc import Sequence
from html import escape
from itertools import zip_longest
from unicodedata import east_asian_width

import numpy as np
from numpy.typing import ArrayLike

from .numbering import numbered

Rows = Sequence[Sequence[str]]  # the first row is the header; a cell may have several lines

LOWERED = str.maketrans("0123456789nkij", "₀₁₂₃₄₅₆₇₈₉ₙₖᵢⱼ")
RAISED = str.maketrans("0123456789-T", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀ")


class Tabular:
    """Something that shows as a title above a table, in a terminal or in a notebook."""

    def _title(self) -> str:
        raise NotImplementedError

    def table(self) -> Rows:
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"{self._title()}\n{text_table(self.table())}"

    def _repr_html_(self) -> str:
        return html_table(self.table(), self._title())


def subscript(*indices: int) -> str:
    """Such as "₁₀" for 1 and 0."""
    return "".join(str(numbered(index)) for index in indices).translate(LOWERED)


def signed(value: float, digits: int = 6) -> str:
    """A number as it would be printed in a book: −3.4×10⁻⁷."""
    text = f"{value:z.{digits}g}".replace("inf", "∞")
    if "e" in text:
        mantissa, power = text.split("e")
        text = f"{mantissa}×10{str(int(power)).translate(RAISED)}"
    return text.replace("-", "−")


def numbers(values: ArrayLike) -> str:
    """A number, vector or matrix to four significant digits, in aligned columns."""
    array = np.atleast_2d(values)
    array = array.reshape(-1, array.shape[-1])  # a stack of matrices, one under another
    cells = [[f"{value:z.4g}" for value in row[:6]] for row in array[:6]]
    width = max(len(cell) for row in cells for cell in row)
    more = "  …" if array.shape[1] > 6 else ""
    lines = ["  ".join(cell.rjust(width) for cell in row) + more for row in cells]
    if len(array) > 6:
        lines.append("…")
    return "\n".join(lines)


def text_table(rows: Rows, gap: str = "    ") -> str:
    """Right-aligned columns of plain text."""
    lines: list[Sequence[str]] = []
    for row in rows:
        lines += zip_longest(*(cell.split("\n") for cell in row), fillvalue="")
    widths = [max(map(text_width, column)) for column in zip(*lines, strict=True)]
    return "\n".join(gap.join(map(_right, line, widths)).rstrip() for line in lines)


def text_width(text: str) -> int:
    """In Latin letters: a Japanese character is as wide as two."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def _right(text: str, width: int) -> str:
    return " " * (width - text_width(text)) + text


def html_table(rows: Rows, title: str = "") -> str:
    """The same table as HTML under a title, with all text escaped."""
    style = "white-space:pre;text-align:right;font-family:monospace"
    head = "".join(f"<th>{escape(cell)}</th>" for cell in rows[0])
    body = "".join(
        "<tr>" + "".join(f'<td style="{style}">{escape(cell)}</td>' for cell in row) + "</tr>"
        for row in rows[1:]
    )
    return (
        f'<div><p style="white-space:pre-line;margin-bottom:0.4em">{escape(title)}</p>'
        f'<table style="margin-left:0"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
        "</div>"
    )
