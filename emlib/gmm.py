"""The mixture of Gaussians and its EM steps (PRML 9.2)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .data.checks import (
    as_choice,
    as_count,
    as_covariances,
    as_means,
    as_responsibilities,
    as_weights,
    random_generator,
)
from .data.dataset import Data, as_dataset
from .em import MAX_ITER, TOL, Model
from .fitting import driver
from .fitting.floor import raise_to_floor
from .numerics import Array, log_gaussians, log_weights, normalise, weighted_scatter
from .runs import record
from .runs.checked_model import ReadersFunction, checked_model
from .runs.failures import refuse_collapsed, refuse_empty
from .runs.model import AnnotatedModel
from .runs.parameters import Names, Parameters
from .runs.reuse import Reusable
from .runs.swapped_steps import with_swapped_steps
from .runs.trace import Step, Trace
from .text.language import _
from .text.models import GAUSSIAN

TYPES = ("full", "tied", "diag", "spherical")
STARTS = 36


@dataclass(frozen=True, eq=False, repr=False, init=False)
class GMM(Parameters):
    """p(x) = Σ_k π_k N(x | μ_k, Σ_k), (9.7). The arrays are checked, copied and read-only.

    Where D = 1, mu and the variances Sigma may both have shape (K,).
    """

    pi: Array  # (K,)
    mu: Array  # (K, D)
    Sigma: Array  # (K, D, D)

    def __init__(self, pi: ArrayLike, mu: ArrayLike, Sigma: ArrayLike, columns: Names = ()) -> None:
        pi = as_weights(pi)
        mu = as_means(mu, len(pi))
        self._keep(columns, pi=pi, mu=mu, Sigma=as_covariances(Sigma, *mu.shape))


def log_joint(X: Data, params: GMM) -> Array:
    """ln π_k + ln N(x_n | μ_k, Σ_k), the logarithm of p(x_n, z_nk = 1): (N, K)."""
    log_rho = log_gaussians(GMM.data_for(X, params).X, params.mu, params.Sigma)
    log_rho += log_weights(params.pi)
    return log_rho


@Reusable
def posterior(X: Data, params: GMM) -> tuple[Array, Array]:
    """Bayes' theorem: p(z_nk = 1 | x_n), (N, K), and the log of its denominator p(x_n), (N,)."""
    return normalise(log_joint(X, params))


def e_step(X: Data, params: GMM) -> Array:
    """The responsibilities γ, (N, K): each point's posterior over the components."""
    gamma, _ = posterior(X, params)  # (9.23)
    return gamma


def m_step(X: Data, gamma: ArrayLike, covariance: str = "full", floor: Array | None = None) -> GMM:
    """The parameters that best explain X (N, D), given the responsibilities gamma (N, K).

    `fit` also gives a floor (D,), and the maximum is then among the Σ that keep to it.
    """
    data = as_dataset(X)
    X, gamma = data.X, as_responsibilities(gamma, len(data))

    N_k = gamma.sum(axis=0)  # (9.27)
    refuse_empty(N_k)
    mu = gamma.T @ X / N_k[:, None]  # (9.24)
    Sigma = weighted_scatter(X, gamma, mu) / N_k[:, None, None]  # (9.25)
    pi = N_k / len(X)  # (9.26)

    Sigma = constrain(Sigma, pi, covariance)
    Sigma = raise_to_floor(Sigma, floor, covariance)
    refuse_collapsed(data, gamma, Sigma)
    return GMM.unchecked(data, pi=pi, mu=mu, Sigma=Sigma)


def log_likelihood(X: Data, params: GMM) -> float:
    """ln p(X | π, μ, Σ), the total over all points."""
    _, log_p = posterior.keep(X, params)  # the next E step needs the same numbers
    return float(log_p.sum())  # (9.28)


def constrain(Sigma: Array, pi: Array, covariance: str) -> Array:
    """The likeliest Σ of a type: the full estimates (K, D, D), averaged over what they share."""
    D = Sigma.shape[-1]
    match as_type(covariance):
        case "tied":
            return np.broadcast_to(np.einsum("k,kij->ij", pi, Sigma), Sigma.shape)
        case "diag":
            return Sigma * np.eye(D)
        case "spherical":
            return Sigma.diagonal(axis1=1, axis2=2).mean(axis=1)[:, None, None] * np.eye(D)
    return Sigma


def as_type(covariance: str) -> str:
    """`covariance`, which must be one of TYPES."""
    return as_choice(covariance, "covariance type", TYPES)


def sample(params: GMM, N: int, seed: int | None = 0) -> tuple[Array, NDArray[np.intp]]:
    """Draw N points: X (N, D), and the component z (N,) that each came from."""
    rng, D = random_generator(seed), GMM.dimension(params)
    z = rng.choice(len(params.pi), size=as_count(N, "N"), p=params.pi)  # (9.10)
    X = rng.standard_normal((N, D))
    for k, L in enumerate(np.linalg.cholesky(params.Sigma)):
        X[z == k] = params.mu[k] + X[z == k] @ L.T  # (9.11)
    return X, z


def as_model(covariance: str = "full") -> AnnotatedModel:
    """The three functions, with what traces and pictures want to know of them."""
    return AnnotatedModel(
        e_step,
        partial(m_step, covariance=as_type(covariance)),
        log_likelihood,
        notation=GAUSSIAN[covariance],
        log_rho=log_joint,
        remarks=partial(_remark_on_start, covariance),
        covariance=covariance,
    )


def run(
    X: Any,
    start: Any,
    tol: float = TOL,
    max_iter: int = MAX_ITER,
    covariance: str = "full",
    *,
    e_step: ReadersFunction | None = None,
    m_step: ReadersFunction | None = None,
    model: Model | None = None,
) -> Trace[Any]:
    """EM from `start`, until the objective changes by less than `tol` a point.

    Nothing is added to Σ: a collapse or an empty component ends the run, and the trace says so.
    Pass your own `e_step` or `m_step` in place of the Gaussian mixture's, or a whole `model`.
    """
    X, chosen = _data_and_model(X, start, covariance, e_step, m_step, model)
    return record.run(X, chosen, start, tol, max_iter)


def steps(
    X: Any,
    start: Any,
    tol: float = TOL,
    max_iter: int = MAX_ITER,
    covariance: str = "full",
    *,
    e_step: ReadersFunction | None = None,
    m_step: ReadersFunction | None = None,
    model: Model | None = None,
) -> Iterator[Step[Any]]:
    """The steps of `run`, each computed when it is asked for."""
    X, chosen = _data_and_model(X, start, covariance, e_step, m_step, model)
    return record.steps(X, chosen, start, tol, max_iter)


def fit(
    X: Data,
    K: int,
    seed: int | None = 0,
    covariance: str = "full",
    *,
    tol: float = TOL,
    max_iter: int = MAX_ITER,
    n_starts: int = STARTS,
) -> Trace[GMM]:
    """Fit K Gaussians to X (N, D), and return the likeliest sound run out of several starts.

    `covariance` is "full", "tied", "diag" or "spherical". `trace.restarts` tells where the other
    runs ended. No Σ goes below the floor that the columns' resolution sets: see fitting/floor.py.
    """
    return driver.fit(as_dataset(X), K, as_model(covariance), seed, n_starts, tol, max_iter)


def free_parameters(K: int, D: int, covariance: str = "full") -> int:
    """How many numbers it takes to fix a mixture: weights, means and covariances."""
    K, D = as_count(K, "K"), as_count(D, "D")
    triangle = D * (D + 1) // 2
    spreads = {"full": K * triangle, "tied": triangle, "diag": K * D, "spherical": K}
    return (K - 1) + K * D + spreads[as_type(covariance)]


def _data_and_model(
    X: Any,
    start: Any,
    covariance: str,
    e_step: ReadersFunction | None,
    m_step: ReadersFunction | None,
    model: Model | None,
) -> tuple[Any, AnnotatedModel]:
    if model is None:
        data = GMM.data_for(X, start)
        return data, with_swapped_steps(as_model(covariance), start, e_step, m_step)
    if e_step or m_step or covariance != "full":
        raise ValueError(
            "e_step, m_step and covariance are for the Gaussian mixture, not for model=."
        )
    return X, checked_model(X, model, start)


def _remark_on_start(covariance: str, trace: Trace[GMM]) -> list[str]:
    start = trace[0].params
    if np.allclose(constrain(start.Sigma, start.pi, covariance), start.Sigma, atol=0):
        return []
    remark = _(
        "The start's covariances are not {covariance}, so the guarantee that the "
        "log-likelihood never falls holds only from iteration 2."
    )
    return [remark.format(covariance=covariance)]
