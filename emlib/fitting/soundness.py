"""Optima that are flukes, which `fit` passes over however high their likelihood.

Among many points, a few always happen to lie nearly on a line or nearly on top of each other. A
very thin component on them is a true local maximum, often the highest, and means nothing.
"""

from typing import Any

import numpy as np

from ..numerics import Array
from ..runs.failures import Failure, collapse
from ..runs.trace import Trace
from ..text.language import _
from ..text.numbering import numbered
from .floor import on_floor

THIN = 0.2  # a standard deviation, as a fraction of the average component's in that direction
HANDFUL = 12  # more rows than this on the floor are a heap of ties, and no accident
APART = 4  # standard deviations, beyond the √D at which a Gaussian's own points lie
FLAT = 0.03  # a component's narrowest standard deviation, as a fraction of its widest


def spurious(
    trace: Trace[Any], covariance: str = "full", floor: Array | None = None
) -> Failure | None:
    """Why a fit is a fluke, or None if it is not. `floor` (D,) is the one that it kept to.

    A component is a fluke if it is thin, and holds so few points that chance could have lined them
    up. But a heap of ties is not, and nor is a round group that stands apart.
    """
    data, parts, gamma = trace.data, trace[-1].components, trace.gamma
    mu, Sigma, (K, D) = parts.mu, parts.Sigma, parts.mu.shape
    assert Sigma is not None
    if K == 1 or covariance == "tied":  # no component has a shape of its own
        return None
    fewest = D + 1 if covariance == "full" else 2  # the points that it takes to have a covariance
    by_chance = 2 * fewest + 3
    N_k = gamma.sum(axis=0)
    pooled = np.tensordot(N_k / N_k.sum(), Sigma, 1)
    whiten = np.linalg.inv(np.linalg.cholesky(pooled))
    widths = np.sqrt(abs(np.linalg.eigvalsh(whiten @ Sigma @ whiten.T)))  # (K, D), rising
    resting = [] if floor is None else on_floor(Sigma, floor)

    for k in range(K):
        if k not in resting and widths[k, 0] >= THIN:
            continue
        if k in resting and N_k[k] > HANDFUL + 0.5 and _is_heap(Sigma[k], floor):
            continue
        rows = np.flatnonzero(gamma[:, k] > 0.01 * gamma[:, k].max())
        points = data.X[rows]
        distinct = np.unique(np.nan_to_num(points), axis=0, return_index=True)[1]
        shares = gamma[rows[distinct], k]
        if k in resting:  # would it have collapsed without the floor?
            ranges = np.fmax.reduce(points) - np.fmin.reduce(points)
            tied = np.flatnonzero(ranges <= data.rounding_error)
            complete = ~np.isnan(points[distinct]).any(axis=1)
            if len(tied) or shares[complete].sum() < fewest - 0.5:
                return collapse(data, k, rows, tied)
        if shares.sum() > by_chance + 0.5:
            continue
        if widths[k, 0] > FLAT * widths[k, -1] and _stands_apart(k, mu, Sigma, pooled):
            continue
        message = _(
            "Component {k} rests on only {n} distinct points ({rows}) and is far thinner than the "
            "others: it fits a chance pattern, and has all but collapsed."
        ).format(k=numbered(k), n=len(distinct), rows=data.name_rows(rows))
        return Failure(message, "invalid", k, data.positions(rows))
    return None


def _is_heap(Sigma_k: Array, floor: Array | None) -> bool:
    """Whether a component is narrower than the step h in some column."""
    return floor is not None and bool((Sigma_k.diagonal() < 2 * np.pi * floor).any())


def _stands_apart(k: int, mu: Array, Sigma: Array, pooled: Array) -> bool:
    """Whether μ_k is far from every other mean, both by that one's Σ and by the pooled Σ."""
    K, D = mu.shape
    for j in set(range(K)) - {k}:
        offset = mu[k] - mu[j]
        for spread in Sigma[j], pooled:
            if offset @ np.linalg.solve(spread, offset) <= (np.sqrt(D) + APART) ** 2:
                return False
    return True
