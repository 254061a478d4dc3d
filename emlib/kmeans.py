"""K-means: EM in which each point belongs wholly to its nearest centre (PRML 9.1).

The loop climbs, so the objective is −J, where J is the distortion (9.1).
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from . import numerics
from .data.checks import as_means, as_responsibilities, as_tolerance
from .data.dataset import Data, Dataset, as_dataset
from .em import MAX_ITER
from .fitting import driver
from .fitting.recipe import Recipe
from .fitting.search import total_variance
from .numerics import EPSILON, Array
from .runs import record
from .runs.failures import refuse_empty
from .runs.model import AnnotatedModel, Components, mixture_bound
from .runs.parameters import Names, Parameters
from .runs.reuse import Reusable
from .runs.trace import Step, Trace
from .text.kmeans import NOTATION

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
    data = Centres.data_for(X, start)
    return record.run(data, as_model(), start, _per_point(data, tol), max_iter)


def steps(
    X: Data, start: Centres, tol: float = TOL, max_iter: int = MAX_ITER
) -> Iterator[Step[Centres]]:
    """The steps of `run`, each computed when it is asked for."""
    data = Centres.data_for(X, start)
    return record.steps(data, as_model(), start, _per_point(data, tol), max_iter)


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
    recipe = Recipe(lambda floor: as_model(), in_data_units=True)
    return driver.fit(as_dataset(X), K, recipe, seed, n_starts, tol, max_iter)


def as_model() -> AnnotatedModel:
    """The three functions, with what traces and pictures want to know of them."""
    return AnnotatedModel(
        e_step,
        m_step,
        objective,
        notation=NOTATION,
        components=components,
        log_rho=log_rho,
        bound=partial(mixture_bound, log_rho),
    )


def components(params: Centres) -> Components:
    """The parameters, as the pictures see them."""
    return Components(params.mu)


def _per_point(data: Dataset, tol: float) -> float:
    # J is in the data's units squared, so the loop's threshold has to be as well.
    return as_tolerance(tol) * total_variance(data)
