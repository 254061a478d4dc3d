"""Columns of numbers that measure nothing. A column is one if its name and its numbers say so."""

import re
from unicodedata import normalize

import numpy as np

from ...numerics import Array
from .parse_numbers import Cells

ID = re.compile(r"(.* )?id|(customer|user|patient|sample|subject)id|.*番号")
CODE = re.compile(r"(.* )?(code|zip|date|timestamp)|postcode|.*(コード|日付)")
SERIAL = re.compile(r"(.* )?(no|nr|number|row|#)|n|index|sample|subject|participant|unnamed \d+")
CLASS = re.compile("label|class|target|species|group|cluster")


def as_words(name: str) -> str:
    """A name in separate small words: "PlantID" is "plant id", and "患者No." is "患者 no"."""
    spaced = re.sub(r"(?<=[^A-Z])(?=[A-Z])|[\s_.:-]+", " ", normalize("NFKC", name))
    return " ".join(spaced.lower().split())


def signs_of_identifier(name: str | None, cells: Cells, x: Array, first: bool) -> int:
    """2 if both the name and the numbers x are those of an identifier, 1 if either is, else 0.

    `name` is "" for a blank among names, and None in a table that has no names.
    `first` says that the column leads the other columns of numbers.
    """
    x, words = x[~np.isnan(x)], as_words(name or "")
    if re.search(" (of|to|per) ", words):  # "lines of code" and "sales to date" are quantities
        return 0
    if (x % 1).any():
        return int(name == "")
    steps, values = np.diff(x), np.unique(x)
    counting = len(x) > 1 and max(np.mean(steps == 1), np.mean(np.diff(np.sort(x)) == 1)) >= 0.8
    all_different = len(values) == len(x)
    long = len(x) >= 8  # in a shorter table, a measurement is often in order by chance
    rising = long and (steps > 0).all()
    padded = any(re.fullmatch(r"0\d+", str(cell)) for cell in cells[:1000])
    if ID.fullmatch(words) or CODE.fullmatch(words):
        in_order = long and len(values) > 1 and ((steps >= 0).all() or (steps <= 0).all())
        lengths = {len(f"{value:.0f}") for value in x[:1000]}
        one_length = len(lengths) == 1 and min(lengths) >= 5
        return 2 if counting or in_order or padded or one_length else 1
    if CLASS.fullmatch(words):
        few = len(values) <= min(10, len(x) / 2)
        small = (abs(values) <= len(values)).all()
        return 2 if few and small else 1
    if name == "":
        return 2 if counting or (first and all_different) else 1  # as pandas saves its index
    if SERIAL.fullmatch(words):
        return 2 if counting or rising else int(padded or all_different)
    from_one = len(x) >= 4 and x[0] in (0, 1) and (steps == 1).all()
    return int((long and counting) or (rising and first) or from_one or padded)
