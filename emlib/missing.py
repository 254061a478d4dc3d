"""The mixture of Gaussians on data with holes, where NaN marks a value that is missing at random.

A hole is one more latent variable. In each row, o stands for the observed columns and m for the
missing ones.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from . import gmm
from .data.dataset import Data, Dataset, as_dataset
from .data.holes import batches, empty_rows, remarks_on_holes
from .em import MAX_ITER, TOL
from .fitting import driver
from .fitting.floor import raise_to_floor
from .gmm import GMM
from .numerics import (
    LOG_2PI,
    Array,
    expectation,
    inverse_and_log_det,
    log_weights,
    normalise,
    weighted_scatter,
)
from .runs import record
from .runs.failures import refuse_collapsed, refuse_empty
from .runs.model import AnnotatedModel
from .runs.reuse import Reusable
from .runs.trace import Step, Trace
from .text.models import MISSING


class Expectations(NamedTuple):
    """What the E step finds. The M step needs nothing else."""

    gamma: Array  # (N, K) responsibilities
    x_hat: Array  # (K, N, D) each row, with its holes filled as component k expects
    C: Array  # (K, D, D) Σ_n γ_nk cov[x_n | x_no, k]: the spread that filling in leaves out

    @property
    def imputed(self) -> Array:
        """E[x_n | x_no], (N, D)."""
        return np.einsum("nk,knd->nd", self.gamma, self.x_hat)


class Conditionals(NamedTuple):
    """What each component makes of each row, before Bayes' theorem weighs the components."""

    log_rho: Array  # (N, K) ln π_k + ln N(x_no | μ_ko, Σ_koo)
    x_hat: Array  # (K, N, D)
    covariances: list[Array]  # for each of `batches`, cov[x_m | x_o, k] by pattern: (M, M, K, P)


def conditionals(data: Dataset, params: GMM) -> Conditionals:
    """The Gaussian of each row's holes, given the rest of the row, under each component.

    In terms of the precision Λ = Σ⁻¹, a row needs the inverse of only a small matrix, Λ_mm.
    """
    mu, whiten = params.mu, np.linalg.inv(np.linalg.cholesky(params.Sigma))
    Lambda = whiten.mT @ whiten
    deviation = np.where(np.isnan(data.X.T), 0, data.X.T - mu[:, :, None])  # (K, D, N)
    pull = Lambda @ deviation  # at a row's holes, this is Λ_mo (x_o − μ_o)

    log_peak, covariances = np.zeros((len(mu), len(data))), []
    for rows, m, patterns, pattern_of in batches(data):
        Lambda_mm = Lambda[:, patterns[:, None], patterns].transpose(1, 2, 0, 3)
        covariance, log_det = inverse_and_log_det(Lambda_mm.copy())  # (2.73)
        by_row = covariance.take(pattern_of, axis=3)
        deviation[:, m, rows] = -np.einsum("ijkn,kjn->kin", by_row, pull[:, m, rows])  # (2.75)
        log_peak[:, rows] = (log_det - len(m) * LOG_2PI)[:, pattern_of] / 2
        covariances.append(covariance)

    # p(x_o) = p(x_o, x_m) / p(x_m | x_o) for any x_m. We take the mean, where the latter peaks.
    whitened = whiten @ deviation
    log_filled = -np.einsum("kdn,kdn->kn", whitened, whitened) / 2 - len(data.columns) / 2 * LOG_2PI
    log_filled += np.log(whiten.diagonal(axis1=1, axis2=2)).sum(axis=1, keepdims=True)  # (2.43)
    log_rho = (log_filled - log_peak).T + log_weights(params.pi)
    return Conditionals(log_rho, (deviation + mu[:, :, None]).mT, covariances)


def log_joint(X: Data, params: GMM) -> Array:
    """ln π_k + ln N(x_no | μ_ko, Σ_koo), (N, K). A marginal keeps the observed part, (2.98)."""
    return conditionals(GMM.data_for(X, params, missing=True), params).log_rho


@Reusable
def posterior(X: Data, params: GMM) -> tuple[Expectations, Array]:
    """Each row's component and holes, given what is observed of it, and ln p(x_no), (N,)."""
    data = GMM.data_for(X, params, missing=True)
    log_rho, x_hat, covariances = conditionals(data, params)
    gamma, log_p = normalise(log_rho)

    K, D = params.mu.shape
    C = np.zeros((K, D * D))
    for batch, covariance in zip(batches(data), covariances, strict=True):
        rows, _holes, patterns, pattern_of = batch
        if len(patterns) == D:  # rows with nothing observed take no part in the M step
            continue
        entries = (D * patterns[:, None] + patterns).ravel()  # each one's place in a D × D matrix
        for k in range(K):
            weights = np.bincount(pattern_of, gamma[rows, k])
            C[k] += np.bincount(entries, (weights * covariance[:, :, k]).ravel(), D * D)
    C = C.reshape(K, D, D)
    return Expectations(gamma, x_hat, (C + C.mT) / 2), log_p


def e_step(X: Data, params: GMM) -> Expectations:
    """Each row's component and holes, given what is observed of it."""
    q, _ = posterior(X, params)
    return q


def m_step(X: Data, q: Expectations, floor: Array | None = None) -> GMM:
    """(9.24) to (9.27) on the filled rows, with C added to the scatter. `fit` gives a floor."""
    data = as_dataset(X, missing=True)
    gamma = _counted(data, q)

    N_k = gamma.sum(axis=0)
    refuse_empty(N_k)
    mu = (gamma.T[:, None, :] @ q.x_hat)[:, 0] / N_k[:, None]
    Sigma = (weighted_scatter(q.x_hat, gamma, mu) + q.C) / N_k[:, None, None]
    pi = N_k / N_k.sum()

    Sigma = raise_to_floor(Sigma, floor)
    refuse_collapsed(data, gamma, Sigma, precision=1e-14)  # working with Λ costs two digits
    return GMM.unchecked(data, pi=pi, mu=mu, Sigma=Sigma)


def log_likelihood(X: Data, params: GMM) -> float:
    """ln p(the observed values | π, μ, Σ)."""
    _, log_p = posterior.keep(X, params)
    return float(log_p.sum())


def Q(X: Data, params: GMM, q: Expectations) -> float:
    """The expected complete-data log-likelihood, (9.30), which the M step maximises."""
    gamma = _counted(as_dataset(X, missing=True), q)
    log_rho = np.transpose([gmm.log_joint(x, params)[:, k] for k, x in enumerate(q.x_hat)])
    spread = np.linalg.solve(params.Sigma, q.C).trace(axis1=1, axis2=2).sum()
    return expectation(gamma, log_rho) - float(spread) / 2


def impute(X: Data, params: GMM) -> Array:
    """X (N, D), with each hole filled by its conditional mean, and the rest untouched."""
    data = GMM.data_for(X, params, missing=True)
    return np.where(np.isnan(data.X), e_step(data, params).imputed, data.X)


def run(X: Data, start: GMM, tol: float = TOL, max_iter: int = MAX_ITER) -> Trace[GMM]:
    """EM from `start`, until the log-likelihood changes by less than `tol` a point."""
    return record.run(GMM.data_for(X, start, missing=True), as_model(), start, tol, max_iter)


def steps(X: Data, start: GMM, tol: float = TOL, max_iter: int = MAX_ITER) -> Iterator[Step[GMM]]:
    """The steps of `run`, each computed when it is asked for."""
    return record.steps(GMM.data_for(X, start, missing=True), as_model(), start, tol, max_iter)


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
    return driver.fit(as_dataset(X, missing=True), K, as_model(), seed, n_starts, tol, max_iter)


def as_model() -> AnnotatedModel:
    """The three functions, with what traces and pictures want to know of them."""
    return AnnotatedModel(
        e_step,
        m_step,
        log_likelihood,
        notation=MISSING,
        log_rho=log_joint,
        Q=Q,
        unit=_share_of_rows_counted,
        remarks=_remarks,
        covariance="full",
        as_q=_as_q,
    )


def _as_q(X: Array, gamma: Array) -> Expectations:
    """A start takes the filled-in values in X (N, D) as certain."""
    K, D = gamma.shape[1], X.shape[1]
    return Expectations(gamma, np.broadcast_to(X, (K, *X.shape)), np.zeros((K, D, D)))


def _counted(data: Dataset, q: Expectations) -> Array:
    """q's responsibilities, with zeros for the rows in which nothing is observed."""
    if not isinstance(q, Expectations) or q.x_hat.shape[1:] != data.X.shape:
        raise ValueError("q must be what emlib.missing.e_step returned for the same X.")
    return q.gamma * ~empty_rows(data)[:, None]


def _share_of_rows_counted(data: Dataset) -> float:
    return 1 - empty_rows(data).mean()


def _remarks(trace: Trace[GMM]) -> list[str]:
    return remarks_on_holes(trace.data)
