"""The parts of a picture that move: components as shapes, responsibilities as ink."""

from dataclasses import dataclass, fields, replace
from itertools import combinations
from typing import Any, TypeVar

import numpy as np

from ...data.dataset import Dataset
from ...data.holes import empty_rows
from ...numerics import Array
from ...runs.model import Components
from .stage import Stage

RADII = (1, 2)  # the Mahalanobis radii of the ellipses, which hold 39% and 86% of a 2-D Gaussian


@dataclass(frozen=True)
class Shapes:
    """K components in the d drawn columns.

    A spread is kept as its Cholesky factor L, which changes smoothly with Σ. An angle and two
    axis lengths would jump when the axes swap, and the ellipse would spin.
    """

    mu: Array  # (K, d)
    opacity: Array  # (K,) a component fades as its weight goes
    pi: Array | None = None  # (K,)
    L: Array | None = None  # (K, d, d)
    A: Array | None = None  # (K, K) transitions


@dataclass(frozen=True)
class Shares:
    """Responsibilities, as they are drawn."""

    gamma: Array  # (n, K) for the drawn points
    N_k: Array  # (K,) over all the points
    bars: Array | None = None  # (bins, K) the histogram of all the points, as a density
    expected: Array | None = None  # (holed, d) the expected places of the stage's holed points


def make_shapes(stage: Stage, components: Components) -> Shapes:
    """Project components onto the stage. A Gaussian's marginal is just its sub-matrix, (2.98)."""
    mu, pi, Sigma = components.mu[:, stage.dims], components.pi, components.Sigma
    opacity = np.ones(len(mu))
    if pi is not None:
        fades_below = min(0.04, 0.25 / len(pi))
        opacity = np.sqrt(pi / fades_below).clip(0.08, 1)
    if stage.kind == "tiles" or Sigma is None:
        return Shapes(mu, opacity, pi)
    L = np.linalg.cholesky(Sigma[:, stage.dims][:, :, stage.dims])
    return Shapes(mu, opacity, pi, L.astype(float), components.A)


def make_shares(stage: Stage, data: Dataset, q: Any) -> Shares:
    """What an E step found, cut down to the stage: γ (N, K), or a q that holds it."""
    gamma = getattr(q, "gamma", q)
    bars = expected = None
    if stage.edges is not None:
        x = data.X[:, stage.dims[0]]
        seen = ~np.isnan(x)
        counts = [np.histogram(x[seen], stage.edges, weights=g[seen])[0] for g in gamma.T]
        bars = np.transpose(counts) / (seen.sum() * np.diff(stage.edges)[:, None])
    if not data.complete and len(stage.holed) and hasattr(q, "imputed"):
        expected = q.imputed[stage.rows[stage.holed]][:, stage.dims]
    N_k = (gamma if data.complete else gamma[~empty_rows(data)]).sum(axis=0)
    return Shares(gamma[stage.rows], N_k, bars, expected)


def ellipse(mu: Array, L: Array, radius: float) -> Array:
    """Points (121, 2) with (x − μ)ᵀ Σ⁻¹ (x − μ) = radius², where Σ = L Lᵀ."""
    angles = np.linspace(0, 2 * np.pi, 121)
    return mu + radius * np.column_stack([np.cos(angles), np.sin(angles)]) @ L.T


def bells(shapes: Shapes, limits: Array) -> tuple[Array, Array]:
    """On a line: places x (M,), dense enough for the narrowest, and π_k N(x | μ_k, σ_k²) (M, K)."""
    assert shapes.L is not None and shapes.pi is not None
    mu, sd = shapes.mu[:, 0], shapes.L[:, 0, 0]
    low, high = limits
    x = np.union1d(np.linspace(low, high, 200), mu + sd * np.linspace(-4, 4, 65)[:, None])
    x = x[(low <= x) & (x <= high)]
    return x, shapes.pi * np.exp(-(((x[:, None] - mu) / sd) ** 2) / 2) / (np.sqrt(2 * np.pi) * sd)


def borders(mu: Array, limits: Array) -> Array:
    """For each pair of centres, the stretch of their bisector that no third centre is nearer to.

    Returns its two ends, (pairs, 2, d), or NaN where the two do not meet.
    """
    K, d = mu.shape
    ends = np.full((K * (K - 1) // 2, 2, d), np.nan)
    far = 4 * np.ptp(limits, axis=1).max()
    for pair, (j, k) in enumerate(combinations(range(K), 2)):
        middle, gap = (mu[j] + mu[k]) / 2, mu[k] - mu[j]
        if not gap.any():
            continue
        along = np.array([-gap[1], gap[0]]) / np.hypot(*gap) if d == 2 else np.zeros(1)
        # middle + t·along is nearer to j than to another centre where slope·t ≤ room.
        others = np.delete(mu, [j, k], axis=0)
        slope = (others - mu[j]) @ along
        room = ((others - mu[j]) * ((others + mu[j]) / 2 - middle)).sum(axis=1)
        low = np.max(room[slope < 0] / slope[slope < 0], initial=-far)
        high = np.min(room[slope > 0] / slope[slope > 0], initial=far)
        if low < high and (room[slope == 0] >= 0).all():
            ends[pair] = middle + np.outer([low, high], along)
    return ends


Part = TypeVar("Part", Shapes, Shares)


def between(a: Part, b: Part, t: float) -> Part:
    """The picture a fraction t of the way from a to b."""
    names = [field.name for field in fields(b) if getattr(b, field.name) is not None]
    return replace(b, **{name: (1 - t) * getattr(a, name) + t * getattr(b, name) for name in names})
