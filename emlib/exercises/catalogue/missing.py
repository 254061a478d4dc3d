"""The two steps of a Gaussian mixture on rows with holes."""

from typing import Any

import numpy as np

from ... import missing
from ...gmm import GMM
from ...numerics import Array, log_gaussians, normalise
from ..examples import PROBLEMS
from ..exercise import Pick
from . import exercise

HINTS = {
    "prior_weights": "The components' predictions are averaged with the weights π. The observed "
    "entries are evidence about the component too, so use the responsibilities.",
    "no_weights": "The responsibilities lack the mixing weights. As in (9.13), π_k is the prior "
    "probability of component k.",
    "filled_density": "The responsibilities come from the density of the filled row, which counts "
    "a guess as evidence. Use the marginal density of the observed entries alone.",
    "likeliest_only": "Only the most responsible component is used. The conditional mean averages "
    "over all of them.",
    "no_regression": "Each component fills the holes with its own mean. Within a component the "
    "observed entries still say something about the missing ones: see (2.81).",
    "no_C": "The covariances treat the filled values as if they had been measured, so they are too "
    "small. Add the conditional covariances.",
    "C_unweighted": "Every row adds the whole of its C to every component. Like the rest of the "
    "row, it counts only as far as the component is responsible.",
    "C_undivided": "The conditional covariances are added after the division by N_k. They belong "
    "inside the average.",
    "shared_filling": "The components all see the same filled table. Each should see the rows as "
    "it would fill them itself, so x̂ keeps its index k.",
    "divided_by_N": "A sum is divided by N. A weighted average is divided by the total of its own "
    "weights, N_k.",
}


def _holed(X: Array) -> Array:
    """Every third entry missing, in a pattern that shifts from row to row."""
    return np.where(np.indices(X.shape).sum(axis=0) % 3 == 1, np.nan, X)


def _expectations(X: Array, params: GMM) -> tuple[Array, Array, Array]:
    """γ (N, K), x̂ (N, K, D) and C (N, K, D, D), to two decimals so that a failure prints them."""
    q = missing.e_step(X, params)
    C = [missing.e_step(x[None], params).C for x in X] / q.gamma[:, :, None, None]
    return q.gamma.round(2), q.x_hat.swapaxes(0, 1).round(2), C.round(2)


HOLED = [(_holed(X), params) for X, params, _ in PROBLEMS[:3]]
ROWS = [(X[n], params) for X, params in HOLED for n in (0, 1)]
FILLED = [_expectations(X, params) for X, params in HOLED]


@exercise("impute_row", "the row with its holes filled, (D,)", ROWS, HINTS)
def imputed(pick: Pick, x: Array, params: GMM) -> Any:
    o, mu, Sigma = ~np.isnan(x), params.mu, params.Sigma
    x_hat = missing.e_step(x[None], params).x_hat[:, 0]
    x_hat = pick(x_hat, no_regression=np.where(o, x, mu))
    seen = log_gaussians(x[None, o], mu[:, o], Sigma[:, o][:, :, o])
    log_p = pick(seen, filled_density=log_gaussians(x_hat, mu, Sigma).diagonal()[None])
    gamma = normalise(log_p + pick(np.log(params.pi), no_weights=0))[0][0]
    return pick(gamma, prior_weights=params.pi, likeliest_only=gamma == gamma.max()) @ x_hat


@exercise("missing_m_step", "the pair `mu, Sigma`, with shapes (K, D) and (K, D, D)", FILLED, HINTS)
def refitted(pick: Pick, gamma: Array, x_hat: Array, C: Array) -> Any:
    N_k = pick(gamma.sum(axis=0), divided_by_N=np.full(gamma.shape[1], len(gamma)))
    averaged = np.einsum("nk,nkd->nd", gamma, x_hat)
    x_hat = pick(x_hat, shared_filling=np.full_like(x_hat, averaged[:, None]))
    mu = np.einsum("nk,nkd->kd", gamma / N_k, x_hat)
    scatter = np.einsum("nk,nki,nkj->kij", gamma / N_k, x_hat - mu, x_hat - mu)
    ones = np.ones_like(gamma)
    weights = pick(gamma / N_k, no_C=0 * gamma, C_unweighted=ones / N_k, C_undivided=gamma)
    return mu, scatter + np.einsum("nk,nkij->kij", weights, C)
