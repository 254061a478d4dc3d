"""The whole loop, assembled from its steps."""

from inspect import signature
from typing import Any

import numpy as np

from ... import gmm
from ...demo import iris_demo
from ...gmm import GMM
from ...numerics import Array
from ..attempt import attempt
from ..exercise import Clue, Pick
from ..values import agree, parts
from . import exercise

HINTS = {
    "start_returned": "These are the parameters that it started from. Does the loop keep what each "
    "M step makes, and is that what it returns?",
    "one_iteration": "This is the result of a single iteration. Does each E step get the "
    "parameters from the M step before it, and does the loop go on until the test is met?",
    "total_change": "The steps are right, but the loop runs on too long. The threshold is for the "
    "change in the log-likelihood per point, not for the total.",
    "one_behind": "These are the parameters from one iteration before the end. Return the ones "
    "that the last M step made.",
    "one_too_many": "The loop stops one iteration late. Compute the log-likelihood after the M "
    "step, with the new parameters.",
}
LATE = (
    "The steps are right, but the loop runs past the threshold. Is the previous log-likelihood "
    "brought up to date in each iteration, and is the log-likelihood itself right?"
)
NO_CALLBACK = "It never calls `callback`. Call `callback(params)` after each M step."
EARLY_CALLBACK = (
    "The first call of `callback` gets the start. Call it after the M step, with the new "
    "parameters."
)
WRONG_CALLBACKS = (
    "`callback` should be called once in every iteration, with the parameters that the M step has "
    "just made. Is the call inside the loop, and before the test that ends it?"
)
EARLY = (
    "The steps are right, but the loop ends before the change falls below the threshold. Look at "
    "its limit on iterations, at its test, and at the log-likelihood in that test."
)


IRIS, START = iris_demo()
SMALL = np.array([[0.0], [1], [2], [4], [6], [7]]), GMM([0.3, 0.7], [0, 1], [1, 2]), 0.001


def _path(X: Array, start: GMM, tol: float) -> list[GMM]:
    """The start, and the parameters after each M step."""
    return [step.params for step in gmm.run(X, start, tol, max_iter=500)][::2]


def _among(path: list[GMM], result: Any) -> bool:
    return any(agree(parts(result, params), params.arrays(), 1e-8) for params in path)


def _reported(function: Any) -> list[Any]:
    """What the loop passes to its `callback`. A loop that takes none is not asked to call one."""
    if "callback" not in signature(function).parameters:
        return _path(*SMALL)[1:]
    calls: list[Any] = []
    attempt(lambda *case: function(*case, callback=calls.append), SMALL)
    return calls


def _misreports(function: Any) -> bool:
    calls, path = _reported(function), _path(*SMALL)[1:]
    if len(calls) != len(path):
        return True
    return not all(_among([params], call) for params, call in zip(path, calls, strict=True))


@exercise(
    "em",
    "the last parameters, a GMM",
    [SMALL, (IRIS.X, START, 0.01), (IRIS.X, START, 0.001)],
    HINTS,
    clues=[
        Clue("stops_early", EARLY, lambda got, *case: _among(_path(*case)[:-1], got)),
        Clue("never_stops", LATE, lambda got, X, start, _: _among(_path(X, start, 0), got)),
    ],
    side_effects=[
        Clue("no_callback", NO_CALLBACK, lambda f: not _reported(f)),
        Clue("early_callback", EARLY_CALLBACK, lambda f: _among([SMALL[1]], _reported(f)[0])),
        Clue("wrong_callbacks", WRONG_CALLBACKS, _misreports),
    ],
)
def loop(pick: Pick, X: Array, start: GMM, tol: float) -> Any:
    path = _path(X, start, pick(tol, total_change=tol / len(X)))
    ends = {"start_returned": start, "one_iteration": path[1], "one_behind": path[-2]}
    return pick(path[-1], **ends, one_too_many=gmm.m_step(X, gmm.e_step(X, path[-1])))
