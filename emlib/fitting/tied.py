"""A rough, quick fit of Gaussians that share one covariance.

Sharing leaves few parameters, so this finds groups among many columns where EM for full
covariances would stay wherever it began. The starts and the default priors both use it.
"""

from typing import NamedTuple

import numpy as np

from ..numerics import Array, log_gaussians, normalise, weighted_scatter
from ..runs.failures import TINY
from .floor import raise_to_floor

ITERATIONS = 15


class Tied(NamedTuple):
    gamma: Array  # (N, K)
    mu: Array  # (K, D)
    S: Array  # (D, D) the covariance within groups, which is never singular
    log_likelihood: float


def tied_fit(X: Array, gamma: Array, floor: Array, diagonal: bool) -> Tied:
    """Some EM iterations on X (N, D) from gamma (N, K), keeping to the floor (D,)."""
    before = -np.inf
    for _ in range(ITERATIONS):
        N_k = gamma.sum(axis=0)
        mu = gamma.T @ X / N_k[:, None]
        S = weighted_scatter(X, gamma, mu).sum(axis=0) / len(X)
        if diagonal or _is_singular(S):
            S = np.diag(S.diagonal())
        S = raise_to_floor(S[None], floor.clip(TINY))[0]
        # The weights stay equal, which keeps a large group from swallowing its neighbours.
        moved, log_p = normalise(log_gaussians(X, mu, S[None]))
        if moved.sum(axis=0).min() < 0.5 or log_p.mean() < before + 1e-4:
            break
        gamma, before = moved, log_p.mean()
    return Tied(gamma, mu, S, float(log_p.sum() - len(X) * np.log(len(mu))))


def _is_singular(S: Array) -> bool:
    sd = np.sqrt(S.diagonal())
    return not sd.all() or np.linalg.eigvalsh(S / np.outer(sd, sd))[0] < 1e-12
