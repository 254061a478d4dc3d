"""Where a table's missing values are."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ..text.language import _
from .dataset import Dataset


class Batch(NamedTuple):
    """The n rows that each lack M values. Rows that lack the same ones share a pattern."""

    rows: NDArray[np.intp]  # (n,)
    holes: NDArray[np.intp]  # (M, n) the columns that each row lacks
    patterns: NDArray[np.intp]  # (M, P) the distinct columns of `holes`
    pattern_of: NDArray[np.intp]  # (n,) each row's place among the patterns


_known: WeakKeyDictionary[Dataset, list[Batch]] = WeakKeyDictionary()


def batches(data: Dataset) -> list[Batch]:
    """The incomplete rows, by their number of holes. A Dataset is sorted into them only once."""
    if data not in _known:
        is_hole = np.isnan(data.X)
        counts = is_hole.sum(axis=1)
        _known[data] = []
        for M in np.unique(counts[counts > 0]):
            rows = np.flatnonzero(counts == M)
            holes = is_hole[rows].nonzero()[1].reshape(-1, M).T.copy()
            key = np.ascontiguousarray(np.packbits(is_hole[rows], axis=1))
            key = key.view(f"V{key.shape[1]}")[:, 0]  # one item a row, which is quick to sort
            _key, example, pattern_of = np.unique(key, return_index=True, return_inverse=True)
            _known[data].append(Batch(rows, holes, holes[:, example], pattern_of))
    return _known[data]


def empty_rows(data: Dataset) -> NDArray[np.bool_]:
    """(N,) whether each row has nothing observed."""
    if data.complete:
        return np.zeros(len(data), bool)
    return np.asarray(np.isnan(data.X).all(axis=1))


def check_columns_observed(data: Dataset) -> None:
    """Raise if nothing is observed in some column."""
    for name, column in zip(data.columns, data.X.T, strict=True):
        if np.isnan(column).all():
            problem = _("Column {name!r} is empty, so it cannot be fitted. Leave it out.")
            raise ValueError(problem.format(name=name))


def remarks_on_holes(data: Dataset) -> list[str]:
    """On rows with nothing observed, and on the first two columns that no row has both of."""
    remarks = []
    empty = np.flatnonzero(empty_rows(data))
    if len(empty):
        remark = _(
            "Nothing is observed in {rows}. Such a row has no cluster: its responsibilities are "
            "just the weights π."
        )
        remarks.append(remark.format(rows=data.name_rows(empty)))
    seen = ~np.isnan(data.X)
    used = seen.sum(axis=0) > 0
    pairs = np.argwhere((seen.T.astype(float) @ seen == 0) & used & used[:, None])
    if len(pairs):
        remark = _(
            "No row has both {one!r} and {other!r}, so the data cannot settle their covariance: "
            "its value depends on the start."
        )
        one, other = (data.columns[d] for d in pairs[0])
        remarks.append(remark.format(one=one, other=other))
    return remarks
