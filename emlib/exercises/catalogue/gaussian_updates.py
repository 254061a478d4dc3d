"""The Gaussian mixture's M step, whole and one update at a time."""

from typing import Any

import numpy as np

from ... import gmm
from ...numerics import Array, weighted_scatter
from ..examples import PROBLEMS, SMALL
from ..exercise import Pick, Trap
from . import exercise

HINTS = {
    "mu_N_for_N_k": "The means are divided by N, so they shrink towards the origin. A weighted "
    "mean, (9.17), is divided by the total of its own weights, N_k of (9.18).",
    "mu_not_divided": "The means are weighted sums that are never divided. (9.17) is an average.",
    "mu_no_gamma": "The sum for the means leaves γ out, so every point counts fully for every "
    "component. In (9.17) a point counts as much as the component is responsible for it.",
    "mu_gamma_squared": "The means weight each point by γ². In (9.17), γ appears once.",
    "Sigma_N_for_N_k": "The covariances are divided by N, so they are too small. (9.19) is a "
    "weighted average, divided by the total of its own weights, N_k of (9.18).",
    "Sigma_not_divided": "The covariances are weighted sums that are never divided. (9.19) is an "
    "average.",
    "Sigma_no_gamma": "The sum for the covariances leaves γ out, so every point counts fully for "
    "every component. In (9.19) each point's term is weighted by its responsibility.",
    "Sigma_gamma_squared": "The covariances weight each point by γ². That happens when both "
    "factors of x − μ are weighted; in (9.19), γ multiplies their product once.",
    "unbiased": "The covariances have a correction like N − 1 for N, as `np.cov` makes by default. "
    "Maximum likelihood, (9.19), makes none.",
    "inner_product": "Each point contributes one number: the inner product of x − μ with itself. "
    "(9.19) has the outer product, a column times a row, which is a D × D matrix. Transposing a "
    "1-D array does nothing.",
    "elementwise_product": "x − μ is squared entry by entry, which gives the variances and no "
    "covariances. (9.19) has the outer product, with an entry for every pair of coordinates.",
    "not_centred": "The covariances measure spread about the origin. In (9.19) it is measured "
    "about the component's mean.",
    "overall_mean": "The covariances measure spread about the mean of all the data. In (9.19) each "
    "component uses its own new mean.",
    "pooled": "Every component gets the same covariance, an average over all of them. In (9.19) "
    "each has its own weighted scatter, with no sum over k.",
    "not_reset": "Each covariance includes the sums of the components before it. The sum in (9.19) "
    "starts from zero for every k.",
    "last_point_only": "Only the last point counts: each term replaces the one before. (9.19) adds "
    "up a term for every point.",
    "data_covariance": "Every component gets the covariance of the whole data set. In (9.19) each "
    "weights the points by its own responsibilities, and centres them on its own mean.",
    "ridge": "A small number is added to the diagonal of each covariance. (9.19) has none, and "
    "with it the log-likelihood can fall.",
    "pi_not_divided": "The weights are the counts N_k, which sum to N. In (9.22) they are "
    "fractions, which sum to 1.",
    "pi_wrong_total": "The weights do not sum to 1, because the counts N_k are divided by the "
    "wrong size. What do the N_k add up to? See (9.22).",
    "pi_uniform": "The weights are all equal. In (9.22) each follows its component's share of the "
    "data.",
    "pi_wrong_axis": "γ is summed over the components, which gives 1 for every point. N_k, (9.18), "
    "sums over the points.",
    "hard_counts": "The weights count whole points, each for its likeliest component. N_k, (9.18), "
    "adds up fractions of points, and is seldom a whole number.",
    "gamma_squared": "Every point is weighted by γ². In (9.17) to (9.19), γ appears once.",
    "hard_assignment": "Each point is given wholly to its likeliest component, as in K-means. The "
    "M step uses the fractions γ as they are.",
}
GIVEN_MEANS = (
    "It works the means out for itself, or is right only when `mu` holds the ones that `gamma` "
    "gives. Measure each point's deviation from the `mu` that is passed in."
)
SHARED = [(X, gamma) for X, _, gamma in PROBLEMS]


def update_mu(X: Array, gamma: Array) -> Array:
    return gamma.T @ X / gamma.sum(axis=0)[:, None]


def update_Sigma(X: Array, gamma: Array, mu: Array) -> Array:
    return weighted_scatter(X, gamma, mu) / gamma.sum(axis=0)[:, None, None]


def from_moments(X: Array, gamma: Array, mu: Array) -> Array:
    """E[x xᵀ] − μ μᵀ, which is (9.19) for the new means."""
    return update_Sigma(X, gamma, 0 * mu) - mu[:, :, None] * mu[:, None]


@exercise("update_mu", "the means, (K, D)", SHARED, HINTS, reference=update_mu)
def means(pick: Pick, X: Array, gamma: Array) -> Any:
    """(9.17)."""
    N, N_k, ones = len(X), gamma.sum(axis=0)[:, None], np.ones_like(gamma)
    w = pick(  # the second form of each has the same slip in the divisor
        gamma,
        mu_no_gamma=[ones, ones * N_k.T / N],
        mu_gamma_squared=[gamma**2, gamma**2 * N_k.T / (gamma**2).sum(axis=0)],
    )
    mu = w.T @ X / pick(N_k, mu_N_for_N_k=N, mu_not_divided=1)
    hard = np.eye(len(mu))[gamma.argmax(axis=1)]
    return pick(mu, hard_assignment=hard.T @ X / hard.sum(axis=0)[:, None])


def scatter(pick: Pick, X: Array, gamma: Array, mu: Array) -> Any:
    """The sum in (9.19)."""
    N, N_k, equal = len(X), gamma.sum(axis=0), np.ones_like(gamma)
    d = X - pick(mu, not_centred=0 * mu, overall_mean=np.full_like(mu, X.mean(axis=0)))[:, None]
    w = pick(gamma, Sigma_no_gamma=[equal, equal * N_k / N], Sigma_gamma_squared=gamma**2)
    S = np.einsum("nk,kni,knj->kij", w, d, d)
    last = np.einsum("k,ki,kj->kij", w[-1], d[:, -1], d[:, -1])
    return pick(S, not_reset=S.cumsum(axis=0), last_point_only=last)


@exercise(
    "update_Sigma",
    "the covariances, (K, D, D)",
    [(X, gamma, update_mu(X, gamma)) for X, gamma in SHARED],
    HINTS,
    reference=update_Sigma,
    traps=[
        Trap("ignores_mu", GIVEN_MEANS, (SMALL.X, SMALL.gamma, SMALL.params.mu), [from_moments])
    ],
)
def covariances(pick: Pick, X: Array, gamma: Array, mu: Array) -> Any:
    """(9.19)."""
    (N, D), N_k, S = X.shape, gamma.sum(axis=0), scatter(pick, X, gamma, mu)
    divisor = pick(
        N_k,
        Sigma_N_for_N_k=np.full_like(N_k, N),
        Sigma_not_divided=np.ones_like(N_k),
        unbiased=[N_k - 1, N_k - (gamma**2).sum(axis=0) / N_k],
    )[:, None, None]
    Sigma = S / divisor
    variances, eye, ones = Sigma.diagonal(axis1=1, axis2=2), np.eye(D), np.ones((D, D))
    trace = variances.sum(axis=1)[:, None, None]
    return pick(
        Sigma,
        inner_product=[trace * ones, trace * eye, trace, trace[:, 0, 0]],
        elementwise_product=[variances[:, None] * ones, Sigma * eye, variances],
        pooled=[np.full_like(Sigma, shared) for shared in (S.sum(axis=0) / N, Sigma.mean(axis=0))],
        data_covariance=[np.full_like(Sigma, np.cov(X.T, bias=bias)) for bias in (False, True)],
        ridge=[Sigma + size * eye for size in (1e-6, 1e-5, 1e-4, 1e-3)],
    )


@exercise("update_pi", "the mixing weights, (K,)", [(gamma,) for _, gamma in SHARED], HINTS)
def weights(pick: Pick, gamma: Array) -> Any:
    """(9.22)."""
    (N, K), N_k = gamma.shape, gamma.sum(axis=0)
    return pick(
        N_k / N,
        pi_not_divided=N_k,
        hard_counts=np.bincount(gamma.argmax(axis=1), minlength=K) / N,
        pi_wrong_total=[N_k / K, N_k / (N * K), N_k / (N - 1)],
        pi_uniform=np.full(K, 1 / K),
        pi_wrong_axis=[np.full(N, 1 / N), np.full(N, 1 / K)],
    )


@exercise(
    "m_step",
    "an `emlib.GMM(pi, mu, Sigma)`, with shapes (K,), (K, D) and (K, D, D)",
    SHARED,
    HINTS,
    reference=gmm.m_step,
)
def parameters(pick: Pick, X: Array, gamma: Array) -> Any:
    hard = np.eye(gamma.shape[1])[gamma.argmax(axis=1)]
    gamma = pick(gamma, gamma_squared=gamma**2, hard_assignment=hard)
    mu = means(pick, X, gamma)
    return weights(pick, gamma), mu, covariances(pick, X, gamma, mu)
