"""A rough, quick fit of Gaussians that share one covariance, or only its shape.

Sharing leaves few parameters, so this finds groups among many columns where EM for full
covariances would stay wherever it began. The starts and the default priors both use it.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..numerics import Array, log_gaussians, normalise, weighted_scatter
from ..runs.failures import TINY
from .floor import raise_to_floor

ITERATIONS = 15


class Tied(NamedTuple):
    gamma: Array  # (N, K)
    mu: Array  # (K, D)
    Sigma: Array  # (1, D, D), or (K, D, D) if the widths differ. It is never singular.
    log_likelihood: float


def tied_fit(
    X: Array, gamma: Array, floor: Array, diagonal: bool = False, sizes: bool = False
) -> Tied:
    """Some EM iterations on X (N, D) from gamma (N, K), keeping to the floor (D,).

    The groups have equal weights, which keeps a large one from swallowing its neighbours. With
    `sizes`, each has a weight and a width of its own, and they share only the shape of Σ.
    """
    (N, D), K = X.shape, gamma.shape[1]
    pi, widths, before = np.full(K, 1 / K), np.ones((1, 1, 1)), -np.inf
    for _ in range(ITERATIONS):
        N_k = gamma.sum(axis=0).clip(1e-100)
        mu = gamma.T @ X / N_k[:, None]
        scatter = weighted_scatter(X, gamma, mu)
        S = (scatter / widths).sum(axis=0) / N
        if diagonal or _is_singular(S):
            S = np.diag(S.diagonal())
        Sigma = raise_to_floor(S[None], floor.clip(TINY))
        if sizes:
            pi = N_k / N
            # One more row of the narrowest width keeps a tiny group from collapsing.
            spread = (np.linalg.inv(Sigma) * scatter).sum(axis=(1, 2)) / D
            widths = ((spread + np.min(widths)) / N_k.clip(1))[:, None, None]
            Sigma = raise_to_floor(widths * Sigma, floor.clip(TINY))
        moved, log_p = normalise(log_gaussians(X, mu, Sigma) + np.log(pi))
        if moved.sum(axis=0).min() < 0.5 or log_p.mean() < before + 1e-4:
            break
        gamma, before = moved, log_p.mean()
    return Tied(gamma, mu, Sigma, float(log_p.sum()))


def likeliest(fits: Iterable[Tied]) -> Tied:
    """The earlier of two fits keeps a near tie, so that rounding never picks the winner."""
    best, *others = fits
    for other in others:
        if other.log_likelihood > best.log_likelihood + 1e-3:
            best = other
    return best


def _is_singular(S: Array) -> bool:
    sd = np.sqrt(S.diagonal())
    return not sd.all() or np.linalg.eigvalsh(S / np.outer(sd, sd))[0] < 1e-12
