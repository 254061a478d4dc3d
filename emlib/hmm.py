"""The hidden Markov model with Gaussian emissions, for rows in time order (PRML 13.2)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import gmm
from .chains import chain, log_product, scaled_alpha_and_beta
from .data.checks import as_count, as_transitions
from .data.dataset import Data, Dataset, as_dataset
from .em import MAX_ITER, TOL
from .fitting import driver
from .fitting.limits import MAX_RESPONSIBILITIES
from .numerics import EPSILON, Array, expectation, log_gaussians, log_weights, normalise
from .runs import record
from .runs.model import AnnotatedModel, Components
from .runs.parameters import Names, Parameters
from .runs.reuse import Reusable
from .runs.trace import Step, Trace
from .text.language import _
from .text.models import HIDDEN_MARKOV

RARE = 1e-50
NEGLIGIBLE = 1e-120  # an emission this far below the best one loses even to two RARE moves


@dataclass(frozen=True, eq=False, repr=False, init=False)
class HMM(Parameters):
    """A mixture whose component depends on the one before, (13.10). Checked, copied, read-only."""

    pi: Array  # (K,) the probabilities of the first state
    A: Array  # (K, K) A[j, k] is the probability that state j is followed by state k
    mu: Array  # (K, D)
    Sigma: Array  # (K, D, D)

    def __init__(
        self, pi: ArrayLike, A: ArrayLike, mu: ArrayLike, Sigma: ArrayLike, columns: Names = ()
    ) -> None:
        first = gmm.GMM(pi, mu, Sigma)
        self._keep(columns, A=as_transitions(A, len(first.pi)), **first.arrays())


class Expectations(NamedTuple):
    """What the E step finds, given the whole series."""

    gamma: Array  # (N, K) each step's state, (13.13)
    xi: Array  # (K, K) the expected number of moves from j to k: (13.14), summed over the steps


@Reusable
def posterior(X: Data, params: HMM) -> tuple[Expectations, float]:
    """Forward–backward: what the whole series says of the states, and ln p(X).

    Scaling is fast, but can lose a state whose share falls below 1e-308 and later matters again.
    No share falls so far if every move has a probability of at least RARE, so we raise A to that.
    If the series then makes any use of a raised entry, we work in logarithms instead.
    """
    data = HMM.data_for(X, params)
    _check_memory(data, len(params.pi))
    log_emission = log_gaussians(data.X, params.mu, params.Sigma)
    log_emission[0] += log_weights(params.pi)  # now it is the log of α at the first step, (13.37)

    raised = params.A.clip(RARE)
    (gamma, xi), log_p = _with_scaling(raised, log_emission)
    if xi[params.A < RARE].sum() > EPSILON:
        return _with_logarithms(params.A, log_emission)
    return Expectations(gamma, xi * (params.A / raised)), log_p


def _with_scaling(A: Array, log_emission: Array) -> tuple[Expectations, float]:
    log_scale = log_emission.max(axis=1)
    emission = np.exp(log_emission.T - log_scale)  # (K, N), with 1 for each step's likeliest state
    first, later = emission[:, 0], emission[:, 1:].clip(NEGLIGIBLE)
    alpha, beta = scaled_alpha_and_beta(first / first.sum(), A, later)

    c = (later * (A.T @ alpha[:, :-1])).sum(axis=0)  # the scaling factors, (13.59)
    beta /= (alpha * beta).sum(axis=0)  # as the book scales it, (13.61)
    gamma = alpha * beta  # (13.64)
    xi = A * (alpha[:, :-1] @ (later * beta[:, 1:] / c).T)  # (13.65), summed over the steps
    log_p = np.log(first.sum()) + np.log(c).sum() + log_scale.sum()  # (13.63)
    return Expectations(gamma.T, xi), float(log_p)


def _with_logarithms(A: Array, log_emission: Array) -> tuple[Expectations, float]:
    K = len(A)
    log_move = log_weights(A) + log_emission[1:, None, :]  # ln A_jk p(x_n | k), (N − 1, K, K)
    log_alpha = chain(log_emission[0], log_move, log_product)  # (13.36)
    log_beta = chain(np.zeros(K), log_move[::-1].mT, log_product)[::-1]  # (13.38)

    gamma, log_p = normalise(log_alpha + log_beta)  # (13.33), (13.41)
    log_xi = log_alpha[:-1, :, None] + log_move + log_beta[1:, None, :]
    xi, _ = normalise(log_xi.reshape(-1, K * K))  # (13.43)
    return Expectations(gamma, xi.sum(axis=0).reshape(K, K)), float(log_p[-1])


def e_step(X: Data, params: HMM) -> Expectations:
    """Each step's state and the moves between states, given the whole series."""
    q, _ = posterior(X, params)
    return q


def m_step(X: Data, q: Expectations, floor: Array | None = None) -> HMM:
    """The mixture's updates for μ and Σ, and expected counts for π and A. `fit` gives a floor."""
    if not isinstance(q, Expectations):
        raise ValueError("q must be what emlib.hmm.e_step returned: both gamma and xi.")
    data = as_dataset(X)
    emissions = gmm.m_step(data, q.gamma, floor=floor)  # (13.20), (13.21)
    pi = q.gamma[0]  # (13.18)
    # If no move leaves a state, every row of A is as likely as any other. Take the flat one.
    xi = np.where(q.xi.any(axis=1, keepdims=True), q.xi, 1)
    A = xi / xi.sum(axis=1, keepdims=True)  # (13.19)
    return HMM.unchecked(data, pi=pi, A=A, mu=emissions.mu, Sigma=emissions.Sigma)


def log_likelihood(X: Data, params: HMM) -> float:
    """ln p(X | π, A, μ, Σ), summed over all the paths of states."""
    _, log_p = posterior.keep(X, params)  # the next E step needs the same numbers
    return log_p


def Q(X: Data, params: HMM, q: Expectations) -> float:
    """The expected complete-data log-likelihood, (13.17), which the M step maximises."""
    log_emission = log_gaussians(as_dataset(X).X, params.mu, params.Sigma)
    return (
        expectation(q.gamma[0], log_weights(params.pi))
        + expectation(q.xi, log_weights(params.A))
        + expectation(q.gamma, log_emission)
    )


def run(X: Data, start: HMM, tol: float = TOL, max_iter: int = MAX_ITER) -> Trace[HMM]:
    """Baum–Welch from `start`, until the log-likelihood changes by less than `tol` a step."""
    return record.run(HMM.data_for(X, start), as_model(), start, tol, max_iter)


def steps(X: Data, start: HMM, tol: float = TOL, max_iter: int = MAX_ITER) -> Iterator[Step[HMM]]:
    """The steps of `run`, each computed when it is asked for."""
    return record.steps(HMM.data_for(X, start), as_model(), start, tol, max_iter)


def fit(
    X: Data,
    K: int,
    seed: int | None = 0,
    *,
    n_starts: int = 10,
    tol: float = TOL,
    max_iter: int = MAX_ITER,
) -> Trace[HMM]:
    """Run EM from `n_starts` starts, and return the sound run that ends likeliest.

    One series has only one first step, which cannot estimate π, so π is held even.
    """
    data = as_dataset(X)
    _check_memory(data, as_count(K, "K"))
    model = replace(as_model(), m_step=_m_step_for_fit)
    return driver.fit(data, K, model, seed, n_starts, tol, max_iter)


def as_model() -> AnnotatedModel:
    """The three functions, with what traces and pictures want to know of them."""
    return AnnotatedModel(
        e_step,
        m_step,
        log_likelihood,
        notation=HIDDEN_MARKOV,
        components=components,
        Q=Q,
        covariance="full",
        as_q=_as_q,
        in_order=True,
    )


def _m_step_for_fit(X: Dataset, q: Expectations, floor: Array | None = None) -> HMM:
    """The M step with π held even. No move is ruled out, since EM could never bring it back."""
    best = m_step(X, q, floor)
    pi, A = np.full_like(best.pi, 1 / len(best.pi)), best.A.clip(RARE)
    return HMM.unchecked(X, pi=pi, A=A, mu=best.mu, Sigma=best.Sigma)


def _as_q(X: Array, gamma: Array) -> Expectations:
    """A start's moves are those between its groups, and one more of every kind."""
    return Expectations(gamma, gamma[:-1].T @ gamma[1:] + 1)


def components(params: HMM) -> Components:
    """The parameters, as the pictures see them. A state's weight is its long-run share of time."""
    lazy = (params.A + np.eye(len(params.A))) / 2  # the same shares, and it cannot oscillate
    shares = params.pi @ np.linalg.matrix_power(lazy, 2**20)
    return Components(params.mu, shares / shares.sum(), params.Sigma, A=params.A)


def _check_memory(data: Dataset, K: int) -> None:
    if len(data) * K * K > MAX_RESPONSIBILITIES:
        problem = _(
            "{N:,} steps × {K}² moves is past the limit of {limit:,}. Fit a part of "
            "the series, or use fewer states."
        )
        raise ValueError(problem.format(N=len(data), K=K, limit=MAX_RESPONSIBILITIES))
