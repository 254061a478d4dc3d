"""Numbers as people write them: 1234.5, 1,234.5, 1.234,5, 1 234,5, −3, 12%, ¥1,200, １２."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from math import isnan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...numerics import Array

Cell = str | float  # text, or a number that a workbook stored as a number
Cells = NDArray[Any]  # an object array of them

MISSING = re.compile(r"[-–—―−－ー.?]*|<?n[./]?a[.>]?|nan|null|none|#n/a|#[a-z/0]+[!?]", re.I)
SIGN = re.compile("[%％$€£¥￥円]")
_PLAIN = str.maketrans("０１２３４５６７８９．，＋－−’\xa0\u202f\u2009", "0123456789.,+--'   ")
_NUMERAL = {
    mark: re.compile(rf"([+-]?)([1-9]\d{{0,2}}(?:[{by} ']\d{{3}})+|\d*)([{mark}]\d*)?(e[+-]?\d+)?")
    for mark, by in (".,", ",.")
}


def is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(MISSING.fullmatch(cell))


def number(cell: Cell, decimal: str) -> float:
    """The cell's value if `decimal` is the decimal mark; NaN if it is no number that way."""
    if not isinstance(cell, str):
        return cell
    text = cell if cell.isascii() else cell.translate(_PLAIN)
    if SIGN.search(text):  # accountants write $ - for zero, and $ (5) for −5
        text = re.sub(rf"^([-+(]?){SIGN.pattern} *| ?{SIGN.pattern}$", r"\1", text, count=1)
        text = re.sub(r"^\((.*)\)$", r"-\1", re.sub(r"^- *$", "0", text))
    if not (match := _NUMERAL[decimal].fullmatch(text.lower())):
        return np.nan
    sign, whole, fraction, exponent = match.groups("")
    whole = whole if whole.isdigit() else re.sub(r"\D", "", whole)
    return float(f"{sign}{whole}.{fraction[1:]}{exponent}") if whole or fraction[1:] else np.nan


def is_number(cell: Cell) -> bool:
    """Whether the cell is a number with either decimal mark."""
    return not (isnan(number(cell, ".")) and isnan(number(cell, ",")))


def count(cells: Iterable[Cell]) -> tuple[int, int]:
    """How many of these cells are numbers, and how many are words."""
    kinds = [is_number(cell) for cell in cells if not is_missing(cell)]
    return kinds.count(True), kinds.count(False)


def hold_numbers(cells: Cells) -> NDArray[np.bool_]:
    """For each column, whether at least half of its values are numbers, going by an even sample."""
    numeric = []
    for column in cells.T:
        filled = column[column != ""]
        sample = filled[:: len(filled) // 200 + 1]
        # (5), 5- and <5 count, so that their column is refused by its cell and not lost as text.
        found, words = count(c if is_number(c) else str(c).strip("()<>≤≥~*-") for c in sample)
        numeric.append(found >= max(words, 1))
    return np.array(numeric, dtype=bool)


def numbers(cells: Cells, decimal: str) -> Array:
    """`number` of every cell in a column."""
    blocks = np.array_split(cells, len(cells) // 1000 + 1)
    return np.concatenate([_block(block, decimal) for block in blocks])


def _block(cells: Cells, decimal: str) -> Array:
    # Most blocks hold nothing but plain numerals, which NumPy converts several times as fast.
    with suppress(TypeError, ValueError):
        if re.fullmatch(rf"[0-9eE+\-{decimal}\0]*", text := "\0".join(cells)):
            return np.array(text.replace(",", ".").split("\0"), dtype=float)
    return np.array([number(cell, decimal) for cell in cells], dtype=float)


def decimal_mark(cells: Cells) -> str | None:
    """The mark that most of the first telling cells use: 1.5 and 0,125 tell, 1,234 does not."""
    fits = ([mark for mark in ".," if not isnan(number(c, mark))] for c in _marked(cells))
    votes = list(islice((marks[0] for marks in fits if len(marks) == 1), 25))
    return max(".,", key=votes.count) if votes else None


def first_ambiguous(cells: Cells) -> str | None:
    """The first cell, such as 1,234, whose value depends on which mark is the decimal one."""
    return next((c for c in _marked(cells) if abs(number(c, ".") - number(c, ",")) > 0), None)


def _marked(cells: Cells) -> Iterable[str]:
    return (cell for cell in cells if isinstance(cell, str) and not cell.isdigit())
