"""EM for the mode of the posterior (PRML 9.4, exercise 9.4): a mixture that cannot collapse."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from . import gmm
from .bayes.distributions import log_C, log_inverse_wishart
from .bayes.priors import Prior, as_prior, outer
from .bayes.scale import scale_of_groups
from .data.checks import as_count, as_responsibilities
from .data.dataset import Data, Dataset, as_dataset
from .em import MAX_ITER, TOL
from .fitting import driver
from .fitting.floor import raise_to_floor
from .fitting.limits import check_gaussians
from .gmm import GMM
from .numerics import Array, log_gaussians, log_weights, weighted_scatter
from .runs import record
from .runs.failures import refuse_collapsed
from .runs.model import AnnotatedModel
from .runs.trace import Step, Trace
from .text.language import _
from .text.models import MAP_EM


def default_prior(X: Data, K: int) -> Prior:
    """A weak prior whose mode is the covariance S within K groups of these data."""
    K = as_count(K, "K")
    m_0, S, beta_0 = scale_of_groups(as_dataset(X), range(K, K + 1))
    D = len(m_0)
    return Prior(
        alpha_0=2, beta_0=min(beta_0, 0.01), m_0=m_0, nu_0=D + 2, W_0_inverse=(2 * D + 4) * S
    )


def e_step(X: Data, params: GMM) -> Array:
    """The responsibilities γ, (N, K). The prior does not involve z, so it changes nothing here."""
    return gmm.e_step(X, params)  # (9.23)


def m_step(
    X: Data, gamma: ArrayLike, prior: Prior | None = None, floor: Array | None = None
) -> GMM:
    """The parameters that maximise Q + ln p(θ), given X (N, D) and gamma (N, K).

    `fit` also gives a floor (D,), and the maximum is then among the Σ that keep to it.
    """
    data = as_dataset(X)
    X, gamma = data.X, as_responsibilities(gamma, len(data))
    (N, D), K = X.shape, gamma.shape[1]
    p = _prior_for(data, K, prior)

    N_k = gamma.sum(axis=0)
    mu = (p.beta_0 * p.m_0 + gamma.T @ X) / (p.beta_0 + N_k)[:, None]
    scatter = p.W_0_inverse + weighted_scatter(X, gamma, mu) + p.beta_0 * outer(mu - p.m_0)
    Sigma = scatter / (p.nu_0 + N_k + D + 2)[:, None, None]
    pi = (N_k + (p.alpha_0 - 1)) / (N + K * (p.alpha_0 - 1))

    Sigma = raise_to_floor(Sigma, floor)
    refuse_collapsed(data, gamma, Sigma)  # only if W₀⁻¹ is so small that rounding loses it
    return GMM.unchecked(data, pi=pi, mu=mu, Sigma=Sigma)


def log_prior(params: GMM, prior: Prior) -> float:
    """ln p(π, μ, Σ), with every constant."""
    p = as_prior(prior, GMM.dimension(params))
    weights = log_C(np.full(len(params.pi), p.alpha_0))
    if p.alpha_0 != 1:  # a flat prior allows a weight of zero
        weights += (p.alpha_0 - 1) * log_weights(params.pi).sum()
    means = log_gaussians(p.m_0[None], params.mu, params.Sigma / p.beta_0)
    covariances = log_inverse_wishart(params.Sigma, p.W_0_inverse, p.nu_0)
    return float(weights + means.sum() + covariances.sum())


def log_posterior(X: Data, params: GMM, prior: Prior | None = None) -> float:
    """ln p(X | θ) + ln p(θ): the log posterior (9.76), but for the constant ln p(X)."""
    data = GMM.data_for(X, params)
    prior = _prior_for(data, len(params.pi), prior)
    return gmm.log_likelihood(data, params) + log_prior(params, prior)


def run(
    X: Data, start: GMM, prior: Prior | None = None, tol: float = TOL, max_iter: int = MAX_ITER
) -> Trace[GMM]:
    """MAP-EM from `start`, until the log posterior changes by less than `tol` a point."""
    data = GMM.data_for(X, start)
    return record.run(data, as_model(_prior_for_start(data, start, prior)), start, tol, max_iter)


def steps(
    X: Data, start: GMM, prior: Prior | None = None, tol: float = TOL, max_iter: int = MAX_ITER
) -> Iterator[Step[GMM]]:
    """The steps of `run`, each computed when it is asked for."""
    data = GMM.data_for(X, start)
    return record.steps(data, as_model(_prior_for_start(data, start, prior)), start, tol, max_iter)


def fit(
    X: Data,
    K: int,
    seed: int | None = 0,
    prior: Prior | None = None,
    *,
    n_starts: int = 10,
    tol: float = TOL,
    max_iter: int = MAX_ITER,
) -> Trace[GMM]:
    """The run with the highest log posterior, among `n_starts` starts."""
    data = as_dataset(X)
    check_gaussians(data, K)  # before the default prior takes its time
    return driver.fit(data, K, as_model(_prior_for(data, K, prior)), seed, n_starts, tol, max_iter)


def as_model(prior: Prior) -> AnnotatedModel:
    """The three functions, with what traces and pictures want to know of them."""
    return AnnotatedModel(
        e_step,
        partial(m_step, prior=prior),
        partial(log_posterior, prior=prior),
        notation=MAP_EM,
        log_rho=gmm.log_joint,
        prior_term=partial(log_prior, prior=prior),
        covariance="full",
    )


def _prior_for(data: Dataset, K: int, prior: Prior | None) -> Prior:
    prior = default_prior(data, K) if prior is None else as_prior(prior, len(data.columns))
    if prior.alpha_0 < 1:
        problem = _(
            "MAP-EM needs alpha_0 of 1 or more, not {alpha_0:g}: below 1 the prior grows without "
            "limit as a weight goes to zero, so there is no mode. Use emlib.variational."
        )
        raise ValueError(problem.format(alpha_0=prior.alpha_0))
    return prior


def _prior_for_start(data: Dataset, start: GMM, prior: Prior | None) -> Prior:
    prior = _prior_for(data, len(start.pi), prior)
    if prior.alpha_0 > 1 and start.pi.min() == 0:
        problem = _("pi[{k}] is 0, which a prior with alpha_0 > 1 rules out.")
        raise ValueError(problem.format(k=start.pi.argmin()))
    return prior
