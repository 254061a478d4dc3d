"""Totals, means and the like. A row is one if its heading and its numbers both say so."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ...numerics import Array
from .parse_numbers import Cells

HEADINGS = {
    "total": r"(.* )?(sub-?)?totals?|total .*|sum|all|overall|.*[合小総]計|計",
    "mean": r"(.* )?(mean|average|avg)|.*平均値?",
    "sd": r"s\.?d|std|st(d|andard)?\.? ?dev(iation)?|標準偏差",
    "spread": r"varian(ce|za?)|sem|standard error|range|分散|標準誤差|範囲",
    "quartile": r"(min|max)(imum)?|lowest|highest|m[eé]dian[ae]?|[27]5%|50%|最[小大]値?|中央値",
    "count": r"count|件数",
}
HEADING = re.compile("|".join(f"(?P<{name}>{words})" for name, words in HEADINGS.items()), re.I)
LONGEST_FOOTER = 12
LONGEST_GROUP = 10_000


def find_summaries(words: Cells, X: Array) -> tuple[list[int], list[int]]:
    """The rows that are summaries, and the rows in doubt, which only look like it in one way.

    `words` holds the table's text, and X (N, D) its measurements, with NaN where there is none.
    """
    headed = _headed_rows(words)
    # Some headings are names too. Such a row is data, unless its numbers match.
    alone = [i for i in headed if i - 1 not in headed and i + 1 not in headed]
    names = {i: headed.pop(i) for i in alone if headed[i][0].lower() in ("max", "min")}

    footer = len(X)  # the footer's first row; unfamiliar headings may stand among the familiar
    while near := [i for i in range(max(footer - 3, 2), footer) if i in headed]:
        footer = near[0]

    # Inside the table, one "Total" may be a firm, though "Subtotal" or "Grand total" is no name.
    times = Counter(match.lastgroup for match in headed.values())
    lone = [i for i in headed if 0 < i < footer and times[headed[i].lastgroup] == 1]
    names |= {i: headed.pop(i) for i in lone if not re.search("(?i).total|.計", headed[i][0])}

    suspects = sorted({*headed, *range(footer, len(X))})
    data = np.delete(np.arange(len(X)), suspects)
    sure = list(headed) if headed and _true_to_headings(headed, X, data) else []
    suspects += data[_unheaded_summaries(X[data])].tolist()
    for i, match in names.items():
        others = data[data != i]
        is_a_copy = (X[others] == X[i]).all(axis=1).any()  # so any match is likely to be chance
        if not is_a_copy and _true_to_headings({i: match}, X, others):
            suspects.append(i)
    return sorted(sure), sorted({*suspects} - {*sure})


def _headed_rows(words: Cells) -> dict[int, re.Match[str]]:
    """For each row with a familiar heading, its match, whose `lastgroup` is a key of HEADINGS."""
    matches: dict[int, re.Match[str]] = {}
    for cells in words.T:
        column = list(map(str, cells))
        # A word on two rows running, or on most rows, is a class, such as the rating "average".
        rare = {word for word, n in Counter(column).items() if n <= len(column) / 2}
        rare -= {a for a, b in pairwise(column) if a == b}
        found = {word: HEADING.fullmatch(word.partition("(")[0].rstrip(" .:")) for word in rare}
        matches |= {i: match for i, word in enumerate(column) if (match := found.get(word))}
    return matches


def _true_to_headings(headed: dict[int, re.Match[str]], X: Array, data: NDArray[np.intp]) -> bool:
    """Whether each row holds its statistic of all the `data` rows, or of the group beside it."""
    groups = np.split(data, np.flatnonzero(np.diff(data) > 1) + 1)
    starts = [group[0] for group in groups if len(group)]
    for i, match in headed.items():
        name, below = str(match.lastgroup), int(np.searchsorted(starts, i))
        beside = groups[max(below - 1, 0) : below + 1]
        choices = (X[rows] for rows in [*beside, data] if len(rows) > 1)
        if not any(_equal(X[i], _statistics(rows, headed=True)[name]) for rows in choices):
            return False
    return True


def _unheaded_summaries(X: Array) -> list[int]:
    """Rows that look like summaries by their numbers alone: beside a group, or at either end."""
    if len(X) < 5 or not X.size:
        return []
    found = _group_totals(X) or [len(X) - 1 - i for i in _group_totals(X[::-1])]
    rest = np.delete(np.arange(len(X)), found)
    X = np.asfortranarray(X[rest])
    if _is_statistic(X[0], X[1:]):
        return [*found, rest[0]]
    # Whatever follows a summary of all the rows above it may be one too, unless it is longer.
    for end in range(max(4, len(X) - LONGEST_FOOTER), len(X)):
        is_count = (X[end] == end).all()  # too few digits to tell, so the next row is tried too
        tried = X[end : end + 2] if is_count else X[end : end + 1]
        if any(_is_statistic(x, X[:end]) for x in tried):
            return [*found, *rest[end:]] if len(X) <= 2 * end else [*found, rest[end]]
    return found


def _group_totals(X: Array) -> list[int]:
    """Rows that add up the three or more rows since the last such row, if there are several."""
    found, start, total = [], 0, 0.0
    for i, value in enumerate(np.nan_to_num(X[:, -1]).tolist()):
        if i > start + LONGEST_GROUP:
            break
        adds_up = i >= start + 3 and abs(value - total) < 1e-9 * abs(value)
        total += value
        if adds_up and _is_statistic(X[i], X[start:i]):
            found.append(i)
            start, total = i + 1, 0.0
    return found if len(found) > 1 else []


def _is_statistic(x: Array, X: Array) -> bool:
    """Whether x is a statistic of X, to so many digits that it is worth a question."""
    known = _statistics(X)
    (total, mean), sd = known["total"], known["sd"][0]
    # In each column, how many digits could have come out otherwise in a row of data.
    digits = np.log10(np.fmax(sd, abs(x - mean)) / _last_place(x)).clip(min=0)
    if (np.isclose(x, total, rtol=1e-9, atol=0) & (digits > 3)).any():  # the rest may be rates
        return True
    return np.nansum(digits) > 2.5 and any(_equal(x, values) for values in known.values())


def _statistics(X: Array, headed: bool = False) -> dict[str, Array]:
    """For each of HEADINGS, the values (any, D) that a row with that heading may hold."""
    n, total = (~np.isnan(X)).sum(axis=0), np.nansum(X, axis=0)
    variances = np.nansum((X - total / n) ** 2, axis=0) / np.array([n - 1, n])
    known = {
        "total": np.array([total, total / n]),  # a row of totals gives the mean of a rate
        "mean": np.array([total / n]),
        "sd": np.sqrt(variances),
        "count": np.array([n]),
    }
    if headed:  # these count only under their heading, because rows of data often equal them
        q = known["quartile"] = np.nanpercentile(np.where(n, X, 0), [0, 25, 50, 75, 100], axis=0)
        known["spread"] = np.array([*variances, np.sqrt(variances[0] / n), q[4] - q[0]])
    return known


def _equal(x: Array, values: Array) -> bool:
    """Whether x (D,) has numbers, and each is among its column's `values`, to the digits shown."""
    near = abs(x - values) <= 0.6 * _last_place(x) + 1e-12 * abs(x)
    blank = np.isnan(x)
    return bool(not blank.all() and (blank | near.any(axis=0)).all())


def _last_place(x: Array) -> Array:
    """0.01 for 3.25, and 1 for 300."""
    return 0.1 ** np.array([len(np.format_float_positional(v).partition(".")[2]) for v in x])
