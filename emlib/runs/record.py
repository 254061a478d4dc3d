"""Follow the loop of em.py, and keep a record of it. Every model's `run` and `steps` come here."""

import warnings
from collections.abc import Callable, Iterator
from math import inf
from typing import Any

from ..data.checks import as_count, as_tolerance
from ..em import MAX_ITER, TOL, converged, em
from ..text.language import _, ngettext
from .failures import Failure
from .model import AnnotatedModel
from .readers_values import MOST_STORED, NOT_STORED, settled, size, snapshot
from .remarks import with_remarks
from .trace import Step, Trace


def run(
    X: Any, model: AnnotatedModel, start: Any, tol: float = TOL, max_iter: int = MAX_ITER
) -> Trace[Any]:
    """Every half-step, until EM converges or a step fails, with any remarks on what happened."""
    tol, max_iter = threshold(X, model, tol), as_count(max_iter, "max_iter", least=0)
    return with_remarks(follow(X, model, start, tol, max_iter))


def steps(
    X: Any, model: AnnotatedModel, start: Any, tol: float = TOL, max_iter: int = MAX_ITER
) -> Iterator[Step[Any]]:
    """The half-steps, each computed when it is asked for. A failure ends them with a warning."""
    tol, max_iter = threshold(X, model, tol), as_count(max_iter, "max_iter", least=0)
    return _until_failure(_half_steps(X, model, start, tol, max_iter, room=inf))


def threshold(X: Any, model: AnnotatedModel, tol: float) -> float:
    """`tol` as the loop takes it: a change in the objective for each point."""
    return as_tolerance(tol) * (model.unit(X) if model.unit else 1)


def follow(
    X: Any,
    model: AnnotatedModel,
    start: Any,
    tol: float,
    max_iter: int,
    watch: Callable[[Step[Any]], None] | None = None,
) -> Trace[Any]:
    """The trace alone, as `fit` needs it of each start. `watch` sees each step as it comes."""
    kept: list[Step[Any]] = []
    try:
        for step in _half_steps(X, model, start, tol, max_iter, room=MOST_STORED):
            kept.append(step)
            if watch:
                watch(step)
    except Failure as failure:
        if not kept:
            raise
        return _failed(kept, failure)
    return _finished(kept, tol)


def _until_failure(half_steps: Iterator[Step[Any]]) -> Iterator[Step[Any]]:
    try:
        yield from half_steps
    except Failure as failure:
        message = _("EM stopped. {failure}").format(failure=failure)
        warnings.warn(message, RuntimeWarning, stacklevel=2)


def _half_steps(
    X: Any, model: AnnotatedModel, start: Any, tol: float, max_iter: int, room: float
) -> Iterator[Step[Any]]:
    """A Step for each state of the loop. `room` is for a reader's q, and is counted in numbers."""

    def kept(params: Any) -> Any:
        return snapshot(params, "θ") if model.readers_objective else params

    # A reader's model has a stricter test of convergence than the loop's, so it is stopped here.
    states = em(X, model, start, 0 if model.readers_objective else tol, max_iter)
    first = step = Step(X, model, 0, "start", kept(start), next(states).objective)
    yield first

    for iteration, phase, params, q, objective in states:
        before, stored_q = step, step.stored_q
        if phase == "E" and model.readers_e_step:
            room -= size(q)
            stored_q = snapshot(q, "q") if room >= 0 else NOT_STORED
        del q  # so that the loop can free it
        params = before.params if phase == "E" else kept(params)
        step = Step(X, model, iteration, phase, params, objective, before.params, stored_q)
        yield step
        if model.readers_objective and phase == "M" and _converged(first, before, step, tol):
            return


def _converged(first: Step[Any], before: Step[Any], after: Step[Any], tol: float) -> bool:
    """A reader's objective may be on any scale, so there the parameters must stand still too."""
    if not converged(before.objective, after.objective, tol, len(after.data)):
        return False
    if after.model.readers_objective:
        return settled(first.params, before.params, after.params, tol)
    return True


def _finished(kept: list[Step[Any]], tol: float) -> Trace[Any]:
    n = kept[-1].iteration
    if n and _converged(kept[0], kept[-2], kept[-1], tol):
        message = ngettext("Converged after {n} iteration.", "Converged after {n} iterations.", n)
        return Trace(tuple(kept), "converged", message.format(n=n))
    message = ngettext(
        "Stopped at the limit of {n} iteration (max_iter), not converged.",
        "Stopped at the limit of {n} iterations (max_iter), not converged.",
        n,
    )
    return Trace(tuple(kept), "max_iter", message.format(n=n))


def _failed(kept: list[Step[Any]], failure: Failure) -> Trace[Any]:
    iteration = (len(kept) + 1) // 2
    message = _("Stopped in iteration {n}. {failure}").format(n=iteration, failure=failure)
    # A traceback would keep the failed step's (N, K) arrays alive.
    return Trace(tuple(kept), failure.status, message, failure.with_traceback(None))
