"""The variational mixture of Gaussians (PRML 10.2). The book's r_nk is `gamma` here."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .bayes.distributions import expected_log_det, expected_log_pi, log_det, log_students
from .bayes.posterior import Posterior, kl_from_prior
from .bayes.priors import Prior, as_prior, outer
from .bayes.pruning import IN_USE, prune
from .bayes.scale import scale_of_groups
from .data.checks import as_count, as_responsibilities
from .data.dataset import Data, Dataset, as_dataset
from .em import MAX_ITER, TOL
from .fitting import driver
from .fitting.floor import raise_to_floor
from .fitting.limits import check_gaussians
from .gmm import GMM
from .numerics import Array, log_gaussians, normalise, weighted_scatter
from .runs import record
from .runs.failures import refuse_collapsed
from .runs.model import AnnotatedModel, Components, mixture_bound
from .runs.reuse import Reusable
from .runs.trace import Step, Trace
from .text.language import _
from .text.models import VARIATIONAL


def default_prior(X: Data, K: int = 6) -> Prior:
    """A prior that expects the covariance S within the data's groups, of which K is the most."""
    m_0, S, beta_0 = scale_of_groups(as_dataset(X), range(1, as_count(K, "K") + 1))
    nu_0 = 2 * len(m_0) + 2
    alpha_0 = 1e-3  # an empty component then costs almost nothing
    return Prior(alpha_0=alpha_0, beta_0=min(beta_0, 1), m_0=m_0, nu_0=nu_0, W_0_inverse=nu_0 * S)


def log_rho(X: Data, q: Posterior) -> Array:
    """ln ρ_nk = E[ln π_k + ln N(x_n | μ_k, Λ_k⁻¹)], (10.46): (N, K).

    With (10.64), this is the log-density of the expected component plus a term free of x_n.
    """
    result = log_gaussians(Posterior.data_for(X, q).X, q.m, q.Sigma)
    result += log_weight(q)
    return result


def log_weight(q: Posterior) -> Array:
    """What takes the place of ln π_k: E[ln π_k], less a charge for doubt about Λ_k and μ_k."""
    doubt_about_Lambda = -log_det(q.Sigma) - expected_log_det(q.W_inverse, q.nu)  # (10.65)
    doubt_about_mu = Posterior.dimension(q) / q.beta  # (10.64)
    return expected_log_pi(q.alpha) - (doubt_about_Lambda + doubt_about_mu) / 2  # (10.66)


@Reusable
def normalised(X: Data, q: Posterior) -> tuple[Array, Array]:
    """ρ_nk / Σ_j ρ_nj, (N, K), and ln Σ_j ρ_nj, (N,)."""
    return normalise(log_rho(X, q))


def e_step(X: Data, q: Posterior) -> Array:
    """The responsibilities, (N, K): the best q(Z) for this q(π, μ, Λ)."""
    gamma, _ = normalised(X, q)  # (10.49)
    return gamma


def m_step(
    X: Data, gamma: ArrayLike, prior: Prior | None = None, floor: Array | None = None
) -> Posterior:
    """The best q(π, μ, Λ), given X (N, D) and the responsibilities gamma (N, K).

    (10.62) is rearranged about m_k: the book's x̄_k and S_k are 0/0 for an empty component.
    `fit` also gives a floor (D,), and q is then the best whose E[Λ_k]⁻¹ keep to it.
    """
    data = as_dataset(X)
    X, gamma = data.X, as_responsibilities(gamma, len(data))
    p = _prior_for(data, gamma.shape[1], prior)

    N_k = gamma.sum(axis=0)  # (10.51)
    alpha = p.alpha_0 + N_k  # (10.58)
    beta = p.beta_0 + N_k  # (10.60)
    m = (p.beta_0 * p.m_0 + gamma.T @ X) / beta[:, None]  # (10.61)
    W_inverse = p.W_0_inverse + weighted_scatter(X, gamma, m) + p.beta_0 * outer(m - p.m_0)
    nu = p.nu_0 + N_k  # (10.63)

    if floor is not None:  # the best ν, β and m are the same for any E[Λ_k]
        Sigma = W_inverse / nu[:, None, None]
        W_inverse += nu[:, None, None] * (raise_to_floor(Sigma, floor) - Sigma)
    q = Posterior.unchecked(data, alpha=alpha, beta=beta, m=m, nu=nu, W_inverse=W_inverse)
    refuse_collapsed(data, gamma, q.Sigma)  # only if W₀⁻¹ is so small that rounding loses it
    return q


def lower_bound(
    X: Data, q: Posterior, prior: Prior | None = None, gamma: ArrayLike | None = None
) -> float:
    """L ≤ ln p(X), (10.70), with every constant. Without gamma (N, K), the E step's is used."""
    data = Posterior.data_for(X, q)
    if gamma is None:
        explained = float(normalised.keep(data, q)[1].sum())  # the line below, with (10.49) put in
    else:
        gamma = as_responsibilities(gamma, len(data))
        if gamma.shape[1] != len(q.m):
            problem = _("gamma has {n} columns, but q has K = {K}.")
            raise ValueError(problem.format(n=gamma.shape[1], K=len(q.m)))
        explained = mixture_bound(log_rho(data, q), gamma)  # (10.71) + (10.72) − (10.75)
    return explained - kl_from_prior(q, _prior_for(data, len(q.m), prior))


def log_predictive(X: Data, q: Posterior) -> Array:
    """ln p(x | the data that q has seen) for each row of X, a mixture of Student's t: (N,)."""
    D = Posterior.dimension(q)
    dof = q.nu + 1 - D
    L_inverse = ((1 + q.beta) / (dof * q.beta))[:, None, None] * q.W_inverse  # (10.82)
    _, log_p = normalise(np.log(q.pi) + log_students(as_dataset(X, D).X, q.m, L_inverse, dof))
    return log_p  # (10.81)


def run(
    X: Data,
    start: Posterior | GMM,
    prior: Prior | None = None,
    tol: float = TOL,
    max_iter: int = MAX_ITER,
) -> Trace[Posterior]:
    """The two updates in turn, until the bound changes by less than `tol` a point.

    A GMM as the start stands for the posterior whose expected components it holds.
    """
    data, prior, q = _data_prior_and_start(X, start, prior)
    return record.run(data, as_model(prior), q, tol, max_iter)


def steps(
    X: Data,
    start: Posterior | GMM,
    prior: Prior | None = None,
    tol: float = TOL,
    max_iter: int = MAX_ITER,
) -> Iterator[Step[Posterior]]:
    """The steps of `run`, each computed when it is asked for."""
    data, prior, q = _data_prior_and_start(X, start, prior)
    return record.steps(data, as_model(prior), q, tol, max_iter)


def fit(
    X: Data,
    K: int,
    seed: int | None = 0,
    prior: Prior | None = None,
    *,
    n_starts: int = 10,
    tol: float = TOL,
    max_iter: int = MAX_ITER,
) -> Trace[Posterior]:
    """The run with the highest bound, from `n_starts` starts and `prune`. It uses at most K."""
    data = as_dataset(X)
    check_gaussians(data, K)  # before the default prior takes its time
    prior = _prior_for(data, K, prior)
    pruning = partial(prune, prior.alpha_0, max_iter)
    return driver.fit(data, K, as_model(prior), seed, n_starts, tol, max_iter, pruning)


def as_model(prior: Prior) -> AnnotatedModel:
    """The three functions, with what traces and pictures want to know of them."""
    return AnnotatedModel(
        e_step,
        partial(m_step, prior=prior),
        partial(lower_bound, prior=prior),
        notation=VARIATIONAL,
        components=components,
        log_rho=log_rho,
        prior_term=partial(_prior_term, prior),
        remarks=partial(_remark_on_fading, prior),
        covariance="full",
    )


def components(q: Posterior) -> Components:
    """The expected components, as the pictures see them."""
    return Components(q.mu, q.pi, q.Sigma, log_weight(q))


def in_use(q: Posterior, prior: Prior) -> int:
    """How many components hold at least half a point."""
    alpha_0 = as_prior(prior, Posterior.dimension(q)).alpha_0
    return int((q.alpha - alpha_0 >= IN_USE).sum())


def _prior_term(prior: Prior, q: Posterior) -> float:
    return -kl_from_prior(q, prior)


def _remark_on_fading(prior: Prior, trace: Trace[Posterior]) -> list[str]:
    K, left = len(trace.params.m), in_use(trace.params, prior)
    remark = _("{faded} of the {K} components faded, leaving {left}.")
    return [remark.format(faded=K - left, K=K, left=left)] if left < K else []


def _prior_for(data: Dataset, K: int, prior: Prior | None) -> Prior:
    return default_prior(data, K) if prior is None else as_prior(prior, len(data.columns))


def _data_prior_and_start(
    X: Data, start: Posterior | GMM, prior: Prior | None
) -> tuple[Dataset, Prior, Posterior]:
    data = (GMM if isinstance(start, GMM) else Posterior).data_for(X, start)
    prior = _prior_for(data, len(start.pi), prior)
    q = Posterior.around(start, len(data), prior) if isinstance(start, GMM) else start
    return data, prior, q
