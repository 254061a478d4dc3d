"""`fit`'s floor and its standard of soundness, for any model whose components are Gaussian."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from .. import gmm
from ..data.dataset import Dataset
from ..gmm import GMM, constrain
from ..numerics import Array, weighted_scatter
from ..runs.failures import refuse_collapsed, refuse_empty
from ..runs.model import AnnotatedModel
from ..runs.trace import P, Trace
from .floor import raise_to_floor
from .remarks import remarks
from .restarts import best_run
from .soundness import spurious
from .starts import subset


def m_step(data: Dataset, gamma: Array, covariance: str, floor: Array) -> GMM:
    """`gmm.m_step`, but the maximum among the Σ that are no narrower than the floor (D,)."""
    N_k = gamma.sum(axis=0)
    refuse_empty(N_k)
    pi, mu = N_k / len(data), gamma.T @ data.X / N_k[:, None]
    Sigma = constrain(weighted_scatter(data.X, gamma, mu) / N_k[:, None, None], pi, covariance)
    Sigma = raise_to_floor(Sigma, floor, covariance)
    refuse_collapsed(data, gamma, Sigma)
    return GMM.unchecked(pi=pi, mu=mu, Sigma=Sigma)


def best_sound_run(
    data: Dataset,
    model: AnnotatedModel,
    starts: Iterable[P],
    floor: Array,
    tol: float,
    max_iter: int,
) -> Trace[P]:
    """The likeliest run that is no fluke, with remarks on any heaps and wild rows."""
    best = best_run(
        data,
        model,
        starts,
        tol=tol,
        max_iter=max_iter,
        flaw=lambda trace: spurious(_as_mixture(trace), floor=floor),
    )
    return replace(best, message=" ".join([best.message, *remarks(_as_mixture(best), floor)]))


def _as_mixture(trace: Trace[Any]) -> Trace[GMM]:
    """The end of a run as a plain mixture, on the rows that hold anything, with holes filled."""
    data, parts = trace.data, trace[-1].components
    if not data.complete:
        filled = replace(data, X=np.where(np.isnan(data.X), trace.q.imputed, data.X))
        data = subset(filled, ~np.isnan(data.X).all(axis=1))
    assert parts.pi is not None and parts.Sigma is not None
    return gmm.run(data, GMM.unchecked(pi=parts.pi, mu=parts.mu, Sigma=parts.Sigma), max_iter=0)
