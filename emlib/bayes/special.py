"""ln Γ and ψ for positive arguments. SciPy has them, but Python in the browser has no SciPy."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..numerics import Array


def log_gamma(x: ArrayLike) -> Array:
    """ln Γ(x), entry by entry."""
    x = np.asarray(x)
    return np.array([*map(math.lgamma, x.ravel().tolist())]).reshape(x.shape)


def log_multigamma(x: ArrayLike, D: int) -> Array:
    """ln [π^(D (D − 1) / 4) Π_i Γ(x + (1 − i) / 2)] for i from 1 to D, as in (B.79)."""
    terms = log_gamma(np.asarray(x)[..., None] - np.arange(D) / 2)
    return D * (D - 1) / 4 * math.log(math.pi) + terms.sum(axis=-1)


def digamma(x: ArrayLike) -> Array:
    """ψ(x), the derivative of ln Γ(x), entry by entry."""
    x = np.asarray(x)
    return np.array([*map(_digamma, x.ravel().tolist())]).reshape(x.shape)


def _digamma(x: float) -> float:
    total = 0.0
    while x < 15:  # ψ(x) = ψ(x + 1) − 1/x, and the series below is exact only for a large x
        total -= 1 / x
        x += 1
    r = 1 / (x * x)
    series = r * (1 / 12 - r * (1 / 120 - r * (1 / 252 - r * (1 / 240 - r / 132))))
    return total + math.log(x) - 1 / (2 * x) - series
