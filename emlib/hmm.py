"""The hidden Markov model with Gaussian emissions, for rows in time order (PRML 13.2).

α and β are kept as logarithms. That does the job of the scaling factors of 13.2.4, and also
survives a state whose share falls below 1e-308 and later matters again.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import gmm
from .data.checks import as_transitions, random_generator
from .data.dataset import Data, Dataset, as_dataset
from .em import MAX_ITER, TOL
from .fitting import floored
from .fitting.floor import variance_floor
from .fitting.limits import MAX_RESPONSIBILITIES, as_starts, check_entries, check_size
from .fitting.soundness import check_columns
from .fitting.starts import partitions
from .numerics import Array, log_chain, log_gaussians, log_sum_exp, log_weights, normalise
from .runs import record
from .runs.failures import twins
from .runs.model import AnnotatedModel, Components
from .runs.parameters import Parameters
from .runs.reuse import Reusable
from .runs.trace import Step, Trace
from .text.hmm import NOTATION
from .text.language import _


@dataclass(frozen=True, eq=False, repr=False, init=False)
class HMM(Parameters):
    """A mixture whose component depends on the one before, (13.10). Checked, copied, read-only."""

    pi: Array  # (K,) the probabilities of the first state
    A: Array  # (K, K) A[j, k] is the probability that state j is followed by state k
    mu: Array  # (K, D)
    Sigma: Array  # (K, D, D)

    def __init__(self, pi: ArrayLike, A: ArrayLike, mu: ArrayLike, Sigma: ArrayLike) -> None:
        first = gmm.GMM(pi, mu, Sigma)
        self._keep(A=as_transitions(A, len(first.pi)), **first.arrays())


class Expectations(NamedTuple):
    """What the E step finds, given the whole series."""

    gamma: Array  # (N, K) each step's state, (13.13)
    xi: Array  # (K, K) the expected number of moves from j to k: (13.14), summed over the steps


@Reusable
def forward(X: Data, params: HMM) -> tuple[Array, Array]:
    """ln α, (N, K), and the log of each move's factor A_jk p(x_n | k), (N − 1, K, K)."""
    data = as_dataset(X, HMM.dimension(params))
    _check_memory(data, len(params.pi))
    log_emission = log_gaussians(data.X, params.mu, params.Sigma)
    log_move = log_weights(params.A) + log_emission[1:, None, :]
    log_first = log_weights(params.pi) + log_emission[0]  # (13.37)
    return log_chain(log_first, log_move), log_move  # (13.36)


def e_step(X: Data, params: HMM) -> Expectations:
    """Forward–backward."""
    log_alpha, log_move = forward(X, params)
    K = len(params.pi)
    log_beta = log_chain(np.zeros(K), log_move[::-1].mT)[::-1]  # (13.38), from the last step back

    gamma, _ = normalise(log_alpha + log_beta)  # (13.33)
    log_xi = log_alpha[:-1, :, None] + log_move + log_beta[1:, None, :]
    xi, _ = normalise(log_xi.reshape(-1, K * K))  # (13.43)
    return Expectations(gamma, xi.sum(axis=0).reshape(K, K))


def m_step(X: Data, q: Expectations, floor: Array | None = None) -> HMM:
    """The mixture's updates for μ and Σ, and expected counts for π and A. `fit` gives a floor."""
    if not isinstance(q, Expectations):
        raise ValueError("q must be what emlib.hmm.e_step returned: both gamma and xi.")
    if floor is None:
        emissions = gmm.m_step(X, q.gamma)  # (13.20), (13.21)
    else:
        emissions = floored.m_step(as_dataset(X), q.gamma, "full", floor)
    pi = q.gamma[0]  # (13.18)
    # If no move leaves a state, every row of A is as likely as any other. Take the flat one.
    xi = np.where(q.xi.any(axis=1, keepdims=True), q.xi, 1)
    A = xi / xi.sum(axis=1, keepdims=True)  # (13.19)
    return HMM.unchecked(pi=pi, A=A, mu=emissions.mu, Sigma=emissions.Sigma)


def log_likelihood(X: Data, params: HMM) -> float:
    """ln p(X | π, A, μ, Σ), summed over all the paths of states."""
    log_alpha, _ = forward.keep(X, params)
    return float(log_sum_exp(log_alpha[-1:])[0])  # (13.42)


def Q(X: Data, params: HMM, q: Expectations) -> float:
    """The expected complete-data log-likelihood, (13.17), which the M step maximises."""
    log_emission = log_gaussians(as_dataset(X).X, params.mu, params.Sigma)
    counts = q.gamma[0], q.xi, q.gamma
    logs = log_weights(params.pi), log_weights(params.A), log_emission
    return float(
        sum((n * np.where(n > 0, log, 0)).sum() for n, log in zip(counts, logs, strict=True))
    )


def run(X: Data, start: HMM, tol: float = TOL, max_iter: int = MAX_ITER) -> Trace[HMM]:
    """Baum–Welch from `start`, until the log-likelihood changes by less than `tol` a step."""
    return record.run(as_dataset(X, HMM.dimension(start)), as_model(), start, tol, max_iter)


def steps(X: Data, start: HMM, tol: float = TOL, max_iter: int = MAX_ITER) -> Iterator[Step[HMM]]:
    """The steps of `run`, each computed when it is asked for."""
    return record.steps(as_dataset(X, HMM.dimension(start)), as_model(), start, tol, max_iter)


def fit(
    X: Data,
    K: int,
    seed: int | None = 0,
    *,
    n_starts: int = 10,
    tol: float = TOL,
    max_iter: int = MAX_ITER,
) -> Trace[HMM]:
    """Run EM from `n_starts` starts, and return the sound run that ends likeliest."""
    data, rng = as_dataset(X), random_generator(seed)
    K, n = check_size(data, K), as_starts(n_starts)
    check_entries(K, len(data.columns))
    _check_memory(data, K)
    check_columns(data, "full")
    floor = variance_floor(data)
    # Blurred groups, because EM can never move a probability that starts at zero.
    gammas = (0.9 * gamma + 0.1 / K for gamma in partitions(data, K, rng, n if K > 1 else 1))
    starts = [m_step(data, Expectations(g, g[:-1].T @ g[1:]), floor) for g in gammas]
    return floored.best_sound_run(data, as_model(floor), starts, floor, tol, max_iter)


def as_model(floor: Array | None = None) -> AnnotatedModel:
    """The three functions, with what traces and pictures want to know of them."""
    return AnnotatedModel(
        e_step,
        partial(m_step, floor=floor),
        log_likelihood,
        notation=NOTATION,
        components=components,
        Q=Q,
        remarks=_remarks,
    )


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


def _remarks(start: HMM, end: HMM) -> list[str]:
    return twins(end.mu, end.Sigma)
