"""The EM algorithm (PRML 9.3). Every model in this package runs on this loop, and so can yours."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

TOL = 1e-6
MAX_ITER = 1000

Phase = Literal["start", "E", "M"]


@dataclass(frozen=True)
class Model:
    """Three functions make a model. X, the parameters and q may be whatever they agree on.

    e_step(X, params) -> q          what the parameters imply about the latent variables
    m_step(X, q) -> params          the parameters that are best, given q
    objective(X, params) -> float   what EM climbs: usually the log-likelihood
    draw(ax, X, step)               optional: a step on matplotlib axes, for `play` and `save`
    Q(X, params, q) -> float        optional: what the M step maximises, (9.30), for `diagnose`
    """

    e_step: Callable[[Any, Any], Any]
    m_step: Callable[[Any, Any], Any]
    objective: Callable[[Any, Any], float]
    draw: Callable[[Any, Any, Any], object] | None = None
    Q: Callable[[Any, Any, Any], float] | None = None


class State(NamedTuple):
    """Where EM stands after one half-step."""

    iteration: int
    phase: Phase
    params: Any
    q: Any
    objective: float


def em(X: Any, model: Model, params: Any, tol: float, max_iter: int) -> Iterator[State]:
    """Alternate the E and M steps, and yield every state on the way."""
    objective = model.objective(X, params)  # 1. initialise
    yield State(0, "start", params, None, objective)

    for iteration in range(1, max_iter + 1):
        q = model.e_step(X, params)  # 2. E step
        yield State(iteration, "E", params, q, objective)

        params = model.m_step(X, q)  # 3. M step

        before, objective = objective, model.objective(X, params)  # 4. evaluate
        yield State(iteration, "M", params, q, objective)
        if converged(before, objective, tol, len(X)):
            return


def converged(before: float, after: float, tol: float, N: int) -> bool:
    """Whether an iteration changed the objective by less than `tol` for each of N points."""
    return abs(after - before) < tol * N
