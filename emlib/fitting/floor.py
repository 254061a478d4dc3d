"""The floor under Σ that every `fit` keeps to, and no `run` does.

A column recorded in steps of h cannot support a density above 1/h, since a probability cannot
exceed 1. Yet the likelihood rewards a component without limit for shrinking onto tied values. A
Gaussian of variance h²/2π peaks at just 1/h, so we maximise subject to Σ ⪰ diag(h²)/2π.
"""

import numpy as np
from numpy.typing import NDArray

from ..data.dataset import Dataset
from ..numerics import Array

LEVELS = 10  # a column with no more common values than this is a scale, such as yes/no or 1 to 5


def variance_floor(data: Dataset) -> Array:
    """The least variance that each column can support, (D,). NaN is passed over."""
    errors = np.nan_to_num(data.rounding_error)
    floor = [_column_floor(column, error) for column, error in zip(data.X.T, errors, strict=True)]
    return np.maximum(floor, (4 * errors) ** 2)  # any narrower, and the arithmetic gives way


def _column_floor(column: Array, error: float) -> float:
    values, counts = _distinct(column, error)
    if len(values) < 2:
        return 0
    return max(_step_floor(values, counts), _heap_floor(values, counts))


def _step_floor(values: Array, counts: NDArray[np.intp]) -> float:
    """The floor that the gaps between a column's different values set."""
    common = _common(counts)
    gaps = np.sort(np.diff(values if common is None else values[common]))
    if common is not None and len(gaps) < LEVELS:
        # At h²/2π it would still pay a little to give each level a component of its own. Levels
        # may be unevenly spaced, as the logarithms of counts are, so h is the middle gap.
        return gaps[len(gaps) // 2] ** 2 / 4
    h = gaps[0]
    seldom_repeat = len(values) > counts.sum() / 4
    if common is None and seldom_repeat and (gaps < 1.0001 * h).sum() == 1:
        h /= 1000  # a gap that is seen only once is chance, and not a step
    return h**2 / (2 * np.pi)


def _heap_floor(values: Array, counts: NDArray[np.intp]) -> float:
    """The floor that heaps at the ends of a column set, as from clipping or from skewed counts.

    Such a heap stands for a tail that was cut off. So its step h is the room that its rows would
    take, if they were as dense as the densest tenth of the rows in between.
    """
    if len(values) < 4:
        return 0
    ends = counts[[0, -1]]
    heaps = np.where(ends > counts[1:-1].max(), ends, 0)
    if not heaps.any():
        return 0
    if not heaps[0]:
        return _heap_floor(-values[::-1], counts[::-1])

    # Stretches that each hold a tenth of the rows in between. The first begins at the heap.
    edges = np.append(values[0], (values[1:-1] + values[2:]) / 2)
    below = counts[:-1].cumsum()
    tenth = counts[1:-1].sum() / 10
    first = np.flatnonzero(below + tenth <= below[-1])
    last = np.searchsorted(below, below[first] + tenth)
    density = (below[last] - below[first]) / (edges[last] - edges[first])
    if not heaps[1] and density[0] < density.max() / 5:
        return 0  # a lone heap that the other values do not run up to is a group
    h = heaps.sum() / density.max()
    between = np.repeat(values[1:-1], counts[1:-1])
    return float(min(h**2 / (2 * np.pi), between.var()))


def _distinct(column: Array, error: float) -> tuple[Array, NDArray[np.intp]]:
    """A column's different values and their counts, where 0.3 and 0.1 + 0.2 are one value."""
    ordered = np.sort(column)[: np.count_nonzero(~np.isnan(column))]
    gaps = np.diff(ordered, prepend=-np.inf)
    firsts = np.flatnonzero(gaps > error)
    if gaps[gaps <= error].sum() > error * len(firsts):  # tiny gaps that add up are not ties
        firsts = firsts[:1]
    return ordered[firsts], np.diff(firsts, append=len(ordered))


def _common(counts: NDArray[np.intp]) -> NDArray[np.bool_] | None:
    """Which values are common, if the rest are only strays, such as holes that were filled in."""
    if len(counts) == 2:
        return np.ones(2, bool)
    second, first = np.partition(counts, -2)[-2:]
    common = counts >= max(second / 4, 3)
    strays = counts[~common].sum()
    # The commonest value may be a heap, such as the zeros of a continuous column, so the others
    # have to make their case without it.
    if strays <= counts.sum() / 5 and strays < 2 * (counts[common].sum() - first):
        return common
    return None


def raise_to_floor(Sigma: Array, floor: Array | None, covariance: str = "full") -> Array:
    """The likeliest Σ ⪰ diag(floor) of a type, given the M step's own Sigma (K, D, D).

    In units of the floor, eigenvalues below 1 become 1. Others may be 1e20 in those units, so
    the axes are found in units of Σ + floor, where the floor's share of each is between 0 and 1.
    """
    if floor is None:
        return Sigma
    if covariance == "spherical":
        floor = np.full_like(floor, floor.max())
    F = np.diag(floor)
    if _cholesky(Sigma - F) is not None:  # it is above the floor already
        return Sigma
    L = _cholesky(Sigma + F)
    if L is None:  # it is so long and flat that rounding loses the floor, which is a collapse
        return Sigma
    root = np.linalg.inv(L) * np.sqrt(floor)
    share, V = np.linalg.eigh(root @ root.mT)
    lift = L @ V * np.sqrt((2 * share - 1).clip(0))[:, None, :]  # the floor's share, less Σ's
    return np.asarray(Sigma + lift @ lift.mT)


def on_floor(Sigma: Array, floor: Array) -> list[int]:
    """The components of Sigma (K, D, D) that rest on the floor in some direction."""
    return [k for k, S in enumerate(Sigma) if _cholesky(S - np.diag(1.001 * floor)) is None]


def _cholesky(A: Array) -> Array | None:
    try:
        return np.asarray(np.linalg.cholesky(A), float)
    except np.linalg.LinAlgError:
        return None
