"""What a reader should know about a fit that is sound: codes, heaps of ties, and outliers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..data.dataset import Dataset
from ..numerics import Array
from ..runs.summary import clusters
from ..runs.trace import Trace
from ..text.language import _, ngettext
from ..text.numbering import numbered
from .floor import on_floor

MOST_NAMED = 3  # components, in each kind of remark

Rows = NDArray[np.intp]


def remarks(trace: Trace[Any], floor: Array | None) -> list[str]:
    """The remarks on a fit of any model. `floor` (D,) is the one that it kept to, if any."""
    data, parts = trace.data, trace[-1].components
    z = clusters(data, trace.gamma)
    members = [np.flatnonzero(z == k) for k in range(len(parts.mu))]
    said = _codes(data, members)
    if floor is not None and parts.Sigma is not None:
        said += _heaps(data, members, parts.Sigma, floor)

    alone = _("Component {k} holds only {rows}, which may be an outlier.")
    stretched = _(
        "Component {k} is stretched by {rows}, far from the rest of it: check for a mistake in "
        "the data, or a group that needs a component of its own."
    )
    single = {k: rows for k, rows in enumerate(members) if len(rows) == 1}
    wild = {k: _wild(data, rows) for k, rows in enumerate(members)}
    for remark, found in (alone, single), (stretched, wild):
        named = [k for k in found if len(found[k])][:MOST_NAMED]
        said += [remark.format(k=numbered(k), rows=data.name_rows(found[k])) for k in named]
    return said


def _codes(data: Dataset, members: list[Rows]) -> list[str]:
    """A sentence for each value, such as -999, that may be a code and has drawn a component."""
    remark = _(
        "Component {k} has formed around {value:z.10g} in column {column!r} ({rows}), which lies "
        "apart from the other values. If it is a code for a missing value, mark it as missing."
    )
    said = []
    for name, column in zip(data.columns, data.X.T, strict=True):
        for value in _ends_apart(column):
            for k, rows in enumerate(members):
                held = rows[column[rows] == value]
                if len(held) > 1 and len(held) >= len(rows) / 2:
                    where = {"column": data.shown(name), "rows": data.name_rows(held)}
                    said.append(remark.format(k=numbered(k), value=value, **where))
    return said[:MOST_NAMED]


def _ends_apart(column: Array) -> list[float]:
    """A column's lowest and highest values, each if a gap sets it apart from the next few."""
    values = np.unique(_observed(column))
    ends = []
    for inwards in values, values[::-1]:
        gaps = abs(np.diff(inwards[:7]))
        if len(gaps) > 1 and gaps[0] > 3 * gaps[1:].max():
            ends.append(inwards[0])
    return ends


def _heaps(data: Dataset, members: list[Rows], Sigma: Array, floor: Array) -> list[str]:
    """A sentence for each tied value that holds components on the floor."""
    said = []
    heaps: dict[tuple[int, float], list[int]] = {}  # (column, value) -> components
    for k in on_floor(Sigma, floor):
        heights = (Sigma[k].diagonal() / floor).round(2)
        d = int(heights.argmin())
        values, counts = np.unique(_observed(data.X[members[k], d]), return_counts=True)
        if not len(values):
            continue
        if heights[d] < 2:
            heaps.setdefault((d, values[counts.argmax()]), []).append(k)
        else:
            remark = _("Component {k} is on the variance floor: its rows lie on a line or plane.")
            said.append(remark.format(k=numbered(k)))
    for (d, value), ks in heaps.items():
        held = _observed(data.X[np.concatenate([members[k] for k in ks]), d])
        remark = ngettext(
            "Tied values put component {ks} on the variance floor: {tied:,} of {n:,} rows are "
            "exactly {value:z.10g} in column {column!r}.",
            "Tied values put components {ks} on the variance floor: {tied:,} of {n:,} rows are "
            "exactly {value:z.10g} in column {column!r}.",
            len(ks),
        )
        listed = ", ".join(str(numbered(k)) for k in ks)
        tied, column = (held == value).sum(), data.shown(data.columns[d])
        said.append(remark.format(ks=listed, tied=tied, n=len(held), value=value, column=column))
    return said


def _wild(data: Dataset, rows: Rows) -> Rows:
    """Those of a component's rows that are far outside its usual range in some column.

    The usual range holds the middle four fifths of the values. Far is three times its width, which
    for a Gaussian is 9 standard deviations from the mean.
    """
    wild = np.zeros(len(rows), bool)
    for column in data.X.T:
        x = column[rows]
        seen = _observed(x)
        if len(seen) < 2:
            continue
        # In a large table, a long tail has many far values, and none of them matters.
        matters = (x - seen.mean()) ** 2 > 0.02 * len(seen) * seen.var()
        if matters.any():
            low, high = np.quantile(seen, [0.1, 0.9])
            reach = 3 * (high - low) or np.inf  # a heap has no width to judge by
            wild |= matters & ((x < low - reach) | (x > high + reach))
    return rows[wild]


def _observed(x: Array) -> Array:
    return x[~np.isnan(x)]
