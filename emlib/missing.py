"""The mixture of Gaussians on data with holes, where NaN marks a value that is missing at random.

A hole is one more latent variable. In each row, o stands for the observed columns and m for the
missing ones.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from . import gmm
from .data.checks import as_tolerance, random_generator
from .data.dataset import Data, Dataset
from .data.holes import as_incomplete, never_together, patterns
from .em import MAX_ITER, TOL
from .fitting import floored
from .fitting.floor import raise_to_floor, variance_floor
from .fitting.limits import as_starts, check_entries, check_size
from .fitting.starts import partitions
from .gmm import GMM
from .numerics import Array, log_gaussians, log_weights, normalise, weighted_scatter
from .runs import record
from .runs.failures import refuse_collapsed, refuse_empty
from .runs.model import AnnotatedModel
from .runs.reuse import Reusable
from .runs.trace import Step, Trace
from .text.missing import NOTATION


class Expectations(NamedTuple):
    """What the E step finds. The M step needs nothing else."""

    gamma: Array  # (N, K) responsibilities
    x_hat: Array  # (K, N, D) each row, with its holes filled as component k expects
    C: Array  # (K, D, D) Σ_n γ_nk cov[x_n | x_no, k]: the spread that filling in leaves out

    @property
    def imputed(self) -> Array:
        """E[x_n | x_no], (N, D)."""
        return np.einsum("nk,knd->nd", self.gamma, self.x_hat)


def log_joint(X: Data, params: GMM) -> Array:
    """ln π_k + ln N(x_no | μ_ko, Σ_koo), (N, K). A marginal keeps the observed part, (2.98)."""
    data = as_incomplete(X, GMM.dimension(params))
    log_rho = np.zeros((len(data), len(params.pi)), order="F")
    for rows, o, _, X_o in patterns(data):
        log_rho[rows] = log_gaussians(X_o, params.mu[:, o], params.Sigma[:, o[:, None], o])
    log_rho += log_weights(params.pi)
    return log_rho


@Reusable
def posterior(X: Data, params: GMM) -> tuple[Array, Array]:
    """p(z_nk = 1 | x_no), (N, K), and ln p(x_no), (N,)."""
    return normalise(log_joint(X, params))


def e_step(X: Data, params: GMM) -> Expectations:
    """Each row's component and holes, given what is observed of it."""
    data, mu, Sigma = as_incomplete(X, GMM.dimension(params)), params.mu, params.Sigma
    gamma, _ = posterior(data, params)
    x_hat = np.where(np.isnan(data.X.T), mu[:, :, None], data.X.T)  # (K, D, N)
    C = np.zeros_like(Sigma)
    for rows, o, m, X_o in patterns(data):
        Sigma_om, mm = Sigma[:, o[:, None], m], np.s_[:, m[:, None], m]
        slope = np.linalg.solve(Sigma[:, o[:, None], o], Sigma_om).mT  # Σ_mo Σ_oo⁻¹
        x_hat[:, m[:, None], rows] += slope @ (X_o.T - mu[:, o, None])  # (2.81)
        C[mm] += gamma[rows].sum(axis=0)[:, None, None] * (Sigma[mm] - slope @ Sigma_om)  # (2.82)
    return Expectations(gamma, x_hat.mT, (C + C.mT) / 2)


def m_step(X: Data, q: Expectations, floor: Array | None = None) -> GMM:
    """(9.24) to (9.27) on the filled rows, with C added to the scatter. `fit` gives a floor."""
    data = as_incomplete(X)
    gamma = _counted(data, q)

    N_k = gamma.sum(axis=0)
    refuse_empty(N_k)
    mu = (gamma.T[:, None, :] @ q.x_hat)[:, 0] / N_k[:, None]
    scatter = [weighted_scatter(x, gamma[:, [k]], mu[[k]])[0] for k, x in enumerate(q.x_hat)]
    Sigma = (scatter + q.C) / N_k[:, None, None]
    pi = N_k / N_k.sum()

    Sigma = Sigma if floor is None else raise_to_floor(Sigma, floor)
    refuse_collapsed(data, gamma, Sigma)
    return GMM.unchecked(pi=pi, mu=mu, Sigma=Sigma)


def log_likelihood(X: Data, params: GMM) -> float:
    """ln p(the observed values | π, μ, Σ)."""
    _, log_p = posterior.keep(X, params)
    return float(log_p.sum())


def Q(X: Data, params: GMM, q: Expectations) -> float:
    """The expected complete-data log-likelihood, (9.30), which the M step maximises."""
    gamma = _counted(as_incomplete(X), q)
    log_rho = np.transpose([gmm.log_joint(x, params)[:, k] for k, x in enumerate(q.x_hat)])
    spread = np.linalg.solve(params.Sigma, q.C).trace(axis1=1, axis2=2).sum()
    return float((gamma * np.where(gamma > 0, log_rho, 0)).sum() - spread / 2)


def impute(X: Data, params: GMM) -> Array:
    """X (N, D), with each hole filled by its conditional mean, and the rest untouched."""
    data = as_incomplete(X, GMM.dimension(params))
    return np.where(np.isnan(data.X), e_step(data, params).imputed, data.X)


def run(X: Data, start: GMM, tol: float = TOL, max_iter: int = MAX_ITER) -> Trace[GMM]:
    """EM from `start`, until the log-likelihood changes by less than `tol` a point."""
    data = as_incomplete(X, GMM.dimension(start), every_column=True)
    return record.run(data, as_model(data), start, _per_row(data, tol), max_iter)


def steps(X: Data, start: GMM, tol: float = TOL, max_iter: int = MAX_ITER) -> Iterator[Step[GMM]]:
    """The steps of `run`, each computed when it is asked for."""
    data = as_incomplete(X, GMM.dimension(start), every_column=True)
    return record.steps(data, as_model(data), start, _per_row(data, tol), max_iter)


def fit(
    X: Data,
    K: int,
    seed: int | None = 0,
    *,
    n_starts: int = 10,
    tol: float = TOL,
    max_iter: int = MAX_ITER,
) -> Trace[GMM]:
    """Run EM from `n_starts` starts, and return the sound run that ends likeliest."""
    data, rng = as_incomplete(X, every_column=True), random_generator(seed)
    seen = data.X[~np.isnan(data.X).all(axis=1)]
    rough = Dataset(np.where(np.isnan(seen), np.nanmean(seen, axis=0), seen), data.columns)
    K, n, floor = check_size(rough, K), as_starts(n_starts), variance_floor(data)
    check_entries(K, len(data.columns))
    groups = partitions(rough, K, rng, n if K > 1 else 1)
    starts = [floored.m_step(rough, 0.9 * gamma + 0.1 / K, "full", floor) for gamma in groups]
    model = as_model(data, floor)
    return floored.best_sound_run(data, model, starts, floor, _per_row(data, tol), max_iter)


def as_model(data: Dataset, floor: Array | None = None) -> AnnotatedModel:
    """The three functions, with what traces and pictures want to know of them."""
    return AnnotatedModel(
        e_step,
        partial(m_step, floor=floor),
        log_likelihood,
        notation=NOTATION,
        components=gmm.components,
        log_rho=log_joint,
        Q=Q,
        remarks=partial(_remarks, data),
    )


def _counted(data: Dataset, q: Expectations) -> Array:
    """q's responsibilities, with zeros for the rows in which nothing is observed."""
    if not isinstance(q, Expectations) or q.x_hat.shape[1:] != data.X.shape:
        raise ValueError("q must be what emlib.missing.e_step returned for the same X.")
    return q.gamma * ~np.isnan(data.X).all(axis=1, keepdims=True)


def _per_row(data: Dataset, tol: float) -> float:
    return as_tolerance(tol) * sum(len(pattern.rows) for pattern in patterns(data)) / len(data)


def _remarks(data: Dataset, start: GMM, end: GMM) -> list[str]:
    return [*gmm.as_model().remarks(start, end), *never_together(data)]
