"""Choosing a model: BIC, and the M step for a covariance that all the components share."""

from typing import Any

import numpy as np

from ... import gmm
from ...gmm import GMM
from ...numerics import Array, weighted_scatter
from ..examples import PROBLEMS
from ..exercise import Pick
from . import exercise

HINTS = {
    "all_weights": "One parameter too many is counted. The K weights sum to 1, so the last is "
    "fixed by the others.",
    "no_weights": "The mixing weights are parameters too, and are not counted.",
    "no_means": "D parameters too few are counted for each component. Its mean has D entries, and "
    "the free entries of its Σ_k include the D on the diagonal.",
    "all_entries": "Every entry of each Σ_k is counted. It is symmetric, so only those on and "
    "above the diagonal are free.",
    "diagonal_only": "Only the variances are counted. A full Σ_k also has a covariance for each "
    "pair of columns.",
    "one_covariance": "Only one covariance matrix is counted. Each component has its own.",
    "mean_not_total": "The log-likelihood is averaged over the points. BIC uses the total.",
    "not_doubled": "The log-likelihood is not doubled. BIC is −2 ℓ plus the penalty.",
    "entries_not_rows": "The penalty takes the logarithm of the number of entries in X. N is the "
    "number of rows.",
    "aic": "The penalty is 2 for each parameter, which is AIC. In BIC the penalty grows with N.",
    "log_base": "The penalty's logarithm has the wrong base. It is ln N.",
    "book_scale": "This is PRML's form of the score, (4.139), for which higher is better. Multiply "
    "it by −2.",
    "penalty_sign": "The penalty is subtracted, so parameters are rewarded. Lower is better, so "
    "they must add to the score.",
    "unweighted": "The components' covariances are averaged with equal weights. A component with "
    "more of the points should count for more.",
    "summed": "The components' covariances are added up, so the result grows with K. It should be "
    "an average, in which every point counts equally.",
    "overall_mean": "Deviations are measured from the mean of all the data, so the distance "
    "between the components is counted as spread. Measure from each component's own mean.",
    "not_divided": "The scatters are added up, but the total is not divided by the number of "
    "points.",
}
MEANS = [(X, gamma, params.mu) for X, params, gamma in PROBLEMS]


def counted(pick: Pick, K: Any, D: int) -> Any:
    entries = pick(D * (D + 1) / 2, all_entries=D * D, diagonal_only=D)
    M = pick(K - 1, all_weights=K, no_weights=0) + pick(K * D, no_means=0)
    return M + pick(K, one_covariance=1) * entries


def penalised(pick: Pick, ell: Any, N: int, K: Any, D: int) -> Any:
    """(4.139), times −2."""
    M, ell = counted(pick, K, D), ell / pick(1, mean_not_total=N, not_doubled=2)
    price = pick(
        np.log(N), aic=2, entries_not_rows=np.log(N * D), log_base=[np.log2(N), np.log10(N)]
    )
    return pick(1, book_scale=-0.5) * (-2 * ell + pick(1, penalty_sign=-1) * M * price)


@exercise("bic", "one number, −2 ℓ + M ln N", [(X, params) for X, params, _ in PROBLEMS], HINTS)
def scored(pick: Pick, X: Array, params: GMM) -> Any:
    return penalised(pick, gmm.log_likelihood(X, params), len(X), *params.mu.shape)


@exercise("update_tied", "the shared covariance, (D, D)", MEANS, HINTS)
def pooled(pick: Pick, X: Array, gamma: Array, mu: Array) -> Any:
    scatter = weighted_scatter(X, gamma, pick(mu, overall_mean=np.full_like(mu, X.mean(axis=0))))
    own = scatter / gamma.sum(axis=0)[:, None, None]
    shared = scatter.sum(axis=0) / pick(len(X), not_divided=1)
    return pick(shared, unweighted=own.mean(axis=0), summed=own.sum(axis=0))
