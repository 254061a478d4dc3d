"""Finish what variational EM starts: empty any component that the bound is better off without.

With many rows, two components that share a group trade points so slowly that the run stops
first. With many columns, a component can cling to a few points at a local optimum.
"""

import numpy as np

from ..fitting.search import Run
from ..numerics import normalise
from ..runs.trace import Trace
from .posterior import Posterior

IN_USE = 0.5  # a component that holds fewer points than this has faded
TRIAL = 30  # iterations in which the others must make up for the loss of a component


def prune(
    alpha_0: float, max_iter: int, trace: Trace[Posterior], run: Run
) -> Trace[Posterior] | None:
    """A run with fewer components in use than `trace` and a higher bound, if there is one."""
    best = trace
    while better := _without_one(best, alpha_0, run, min(TRIAL, max_iter)):
        best = better
    return None if best is trace else run(best[0].params, max_iter)


def _without_one(
    trace: Trace[Posterior], alpha_0: float, run: Run, max_iter: int
) -> Trace[Posterior] | None:
    """A short run that beats `trace` after giving one component's points to the others."""
    data, model, gamma = trace.data, trace.model, trace.gamma
    assert model.log_rho
    N_k = gamma.sum(axis=0)
    used = [k for k in np.argsort(N_k) if N_k[k] >= IN_USE]
    if len(used) == 1:
        return None
    for k in used:
        log_rho = model.log_rho(data, trace.params)
        log_rho[:, k] = log_rho[:, N_k < IN_USE] = -np.inf
        trial = run(model.m_step(data, normalise(log_rho)[0]), max_iter)
        # A small α₀ pays about ln(1/α₀) for emptying any component. That alone should not cost
        # a small, clear group its own, so one that has its points to itself must lose by more.
        to_itself = gamma[:, k] @ gamma[:, k] > 0.9 * N_k[k]
        margin = max(-np.log(alpha_0), 0) if to_itself else 0
        fewer = (trial.gamma.sum(axis=0) >= IN_USE).sum() < len(used)
        if fewer and not trial.failure and trial.objective > trace.objective + margin:
            return trial
    return None
