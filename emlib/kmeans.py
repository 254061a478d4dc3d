"""K-means: EM in which each point belongs wholly to its nearest centre (PRML 9.1).

The loop climbs, so the objective is −J, where J is the distortion (9.1).
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import numerics
from .data.checks import as_means, as_responsibilities
from .data.dataset import Data, Dataset, as_dataset
from .em import MAX_ITER
from .fitting import driver
from .numerics import EPSILON, Array
from .runs import record
from .runs.failures import refuse_empty
from .runs.model import AnnotatedModel
from .runs.parameters import Names, Parameters
from .runs.reuse import Reusable
from .runs.trace import Step, Trace
from .text.models import KMEANS

TOL = EPSILON**2  # K-means comes to a dead stop, so by default a run waits until J stands still


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Centres(Parameters):
    """The K centres, checked, copied and read-only. Where D = 1, mu may have shape (K,)."""

    mu: Array  # (K, D)

    def __init__(self, mu: ArrayLike, columns: Names = ()) -> None:
        self._keep(columns, mu=as_means(mu))


@Reusable
def squared_distances(X: Data, params: Centres) -> Array:
    """‖x_n − μ_k‖², (N, K)."""
    return numerics.squared_distances(Centres.data_for(X, params).X, params.mu)


def e_step(X: Data, params: Centres) -> Array:
    """The assignments r, (N, K): 1 for each point's nearest centre and 0 for the others."""
    nearest = squared_distances(X, params).argmin(axis=1)
    return (np.arange(len(params.mu))[:, None] == nearest).T.astype(float)  # (9.2)


def m_step(X: Data, r: ArrayLike) -> Centres:
    """The centres that make J least for X (N, D), given the assignments r (N, K)."""
    data = as_dataset(X)
    X, r = data.X, as_responsibilities(r, len(data))

    N_k = r.sum(axis=0)
    refuse_empty(N_k)
    mu = r.T @ X / N_k[:, None]  # (9.4)
    return Centres.unchecked(data, mu=mu)


def distortion(X: Data, params: Centres) -> float:
    """J, the sum of the squared distances from each point to its nearest centre."""
    return float(squared_distances.keep(X, params).min(axis=1).sum())  # (9.1)


def objective(X: Data, params: Centres) -> float:
    """−J."""
    return -distortion(X, params)


def log_rho(X: Data, params: Centres) -> Array:
    """−‖x_n − μ_k‖², (N, K): what takes the place of a mixture's log joint."""
    return -squared_distances(X, params)


def run(X: Data, start: Centres, tol: float = TOL, max_iter: int = MAX_ITER) -> Trace[Centres]:
    """K-means from `start`, until J changes by less than `tol` times the J of one cluster.

    By default, that is until nothing moves. A centre that wins no point ends the run.
    """
    return record.run(Centres.data_for(X, start), as_model(), start, tol, max_iter)


def steps(
    X: Data, start: Centres, tol: float = TOL, max_iter: int = MAX_ITER
) -> Iterator[Step[Centres]]:
    """The steps of `run`, each computed when it is asked for."""
    return record.steps(Centres.data_for(X, start), as_model(), start, tol, max_iter)


def fit(
    X: Data,
    K: int,
    seed: int | None = 0,
    *,
    n_starts: int = 10,
    tol: float = TOL,
    max_iter: int = MAX_ITER,
) -> Trace[Centres]:
    """Run K-means from `n_starts` starts, and return the run that ends with the least J."""
    return driver.fit(as_dataset(X), K, as_model(), seed, n_starts, tol, max_iter)


def as_model() -> AnnotatedModel:
    """The three functions, with what traces and pictures want to know of them."""
    return AnnotatedModel(
        e_step, m_step, objective, notation=KMEANS, log_rho=log_rho, unit=_total_variance
    )


def _total_variance(data: Dataset) -> float:
    """The J of one cluster, for each point, and never quite zero."""
    return max(float(data.X.var(axis=0).sum()), 1e-250)
