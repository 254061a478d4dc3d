"""The mixture of Bernoulli distributions, for patterns of 0s and 1s (PRML 9.3.3)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .data.checks import as_means, as_responsibilities, as_weights
from .data.dataset import Data, Dataset, as_dataset
from .em import MAX_ITER, TOL
from .fitting import driver
from .fitting.starts import blur
from .numerics import Array, ZeroProbability, log_weights, normalise
from .runs import record
from .runs.failures import refuse_empty
from .runs.model import AnnotatedModel
from .runs.parameters import Names, Parameters
from .runs.reuse import Reusable
from .runs.trace import Step, Trace
from .text.language import _
from .text.models import BERNOULLI


@dataclass(frozen=True, eq=False, repr=False, init=False)
class BernoulliMixture(Parameters):
    """p(x) = Σ_k π_k Π_i μ_ki^x_i (1 − μ_ki)^(1 − x_i), (9.47). Checked, copied and read-only."""

    pi: Array  # (K,)
    mu: Array  # (K, D) the probability that each component turns each pixel on

    def __init__(self, pi: ArrayLike, mu: ArrayLike, columns: Names = ()) -> None:
        pi = as_weights(pi)
        mu = as_means(mu, len(pi))
        if mu.min() < 0 or mu.max() > 1:
            k, i = np.argwhere((mu < 0) | (mu > 1))[0]
            problem = _("mu[{k}, {i}] is {value}; a probability lies between 0 and 1.")
            raise ValueError(problem.format(k=k, i=i, value=mu[k, i]))
        self._keep(columns, pi=pi, mu=mu)


def log_joint(X: Data, params: BernoulliMixture) -> Array:
    """ln π_k + ln p(x_n | μ_k), (N, K). It is −∞ where component k cannot produce x_n."""
    X, mu = as_binary(BernoulliMixture.data_for(X, params)).X, params.mu
    never, always = mu == 0, mu == 1

    # A matrix product would make 0 ln 0 a NaN, so the certain pixels are dealt with apart.
    log_on, log_off = np.log(np.where(never, 1, mu)), np.log1p(-np.where(always, 0, mu))
    log_p = (log_on - log_off) @ X.T + log_off.sum(axis=1)[:, None]  # the logarithm of (9.48)
    if never.any() or always.any():
        log_p[never @ X.T + always @ (1 - X.T) > 0] = -np.inf
    return log_p.T + log_weights(params.pi)


@Reusable
def posterior(X: Data, params: BernoulliMixture) -> tuple[Array, Array]:
    """Bayes' theorem: p(z_nk = 1 | x_n), (N, K), and the log of its denominator p(x_n), (N,)."""
    return normalise(log_joint(X, params))


def e_step(X: Data, params: BernoulliMixture) -> Array:
    """The responsibilities γ, (N, K): each pattern's posterior over the components."""
    try:
        gamma, _ = posterior(X, params)  # (9.56)
    except ZeroProbability:
        raise ValueError(_why_impossible(as_dataset(X), params)) from None
    return gamma


def m_step(X: Data, gamma: ArrayLike) -> BernoulliMixture:
    """The parameters that best explain X (N, D), given the responsibilities gamma (N, K)."""
    data = as_binary(X)
    X, gamma = data.X, as_responsibilities(gamma, len(data))

    N_k = gamma.sum(axis=0)  # (9.57)
    refuse_empty(N_k)
    on, off = gamma.T @ X, gamma.T @ (1 - X)  # (K, D) effective counts, which add up to N_k
    mu = on / (on + off)  # (9.58), (9.59)
    pi = N_k / len(X)  # (9.60)

    # Rounding alone must not make a pixel certain: that would shut a pattern out for good.
    mu[(mu == 0) & (on > 0)] = np.nextafter(0, 1)
    mu[(mu == 1) & (off > 0)] = np.nextafter(1, 0)
    return BernoulliMixture.unchecked(data, pi=pi, mu=mu)


def log_likelihood(X: Data, params: BernoulliMixture) -> float:
    """ln p(X | π, μ), the total over all patterns: −∞ if one of them is impossible."""
    try:
        _, log_p = posterior.keep(X, params)
    except ZeroProbability:
        return -np.inf
    return float(log_p.sum())  # (9.51)


def run(
    X: Data, start: BernoulliMixture, tol: float = TOL, max_iter: int = MAX_ITER
) -> Trace[BernoulliMixture]:
    """EM from `start`, until the log-likelihood changes by less than `tol` a pattern."""
    data = as_binary(BernoulliMixture.data_for(X, start))
    return record.run(data, as_model(), start, tol, max_iter)


def steps(
    X: Data, start: BernoulliMixture, tol: float = TOL, max_iter: int = MAX_ITER
) -> Iterator[Step[BernoulliMixture]]:
    """The steps of `run`, each computed when it is asked for."""
    data = as_binary(BernoulliMixture.data_for(X, start))
    return record.steps(data, as_model(), start, tol, max_iter)


def fit(
    X: Data,
    K: int,
    seed: int | None = 0,
    *,
    n_starts: int = 10,
    tol: float = TOL,
    max_iter: int = MAX_ITER,
) -> Trace[BernoulliMixture]:
    """Run EM from `n_starts` starts, and return the run that ends likeliest."""
    return driver.fit(as_binary(X), K, as_model(), seed, n_starts, tol, max_iter)


def as_model() -> AnnotatedModel:
    """The three functions, with what traces and pictures want to know of them."""
    return AnnotatedModel(
        e_step, m_step, log_likelihood, notation=BERNOULLI, log_rho=log_joint, as_q=_as_q
    )


def _as_q(X: Array, gamma: Array) -> Array:
    """Every start is blurred, because EM could never move a μ_ki that began at 0 or 1."""
    return blur(gamma, 0.1)


def as_binary(X: Data) -> Dataset:
    """X as a Dataset that holds nothing but 0s and 1s."""
    data = as_dataset(X)
    if not data.binary:
        n, i = np.argwhere((data.X != 0) & (data.X != 1))[0]
        problem = _(
            "X has {value} in {rows}, column {column!r}, but a Bernoulli mixture is for 0s and 1s. "
            "Choose a threshold and pass X > threshold."
        )
        raise ValueError(
            problem.format(value=data.X[n, i], rows=data.name_rows([n]), column=data.columns[i])
        )
    return data


def _why_impossible(data: Dataset, params: BernoulliMixture) -> str:
    n = log_joint(data, params).max(axis=1).argmin()
    vetoes = (params.mu == 1 - data.X[n])[params.pi > 0]  # (K, D)
    i = vetoes.sum(axis=0).argmax()
    return _(
        "X[{n}] has probability zero under every component. Each is certain of some column and "
        "wrong: {column!r} is {value:g} there, where mu is exactly {mu:g}. Maximum likelihood "
        "rules out whatever it never saw. To allow for it, use BernoulliMixture(params.pi, "
        "params.mu.clip(0.001, 0.999))."
    ).format(n=n, column=data.columns[i], value=data.X[n, i], mu=1 - data.X[n, i])
