"""`replay`: a trace made from the parameters that someone's own mixture code passed through."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from ...data.checks import as_floats
from ...data.dataset import Data, as_dataset
from ...em import TOL, converged
from ...gmm import GMM, as_model
from ...numerics import Array
from ...runs.failures import Failure
from ...runs.remarks import first_fall
from ...runs.trace import Step, Trace
from ...text.language import _, ngettext

NAMES = ("pi", "mu", "Sigma")


@dataclass(frozen=True, eq=False, repr=False)
class Replay(Trace[GMM]):
    """A trace that also keeps the parameters as they were given, valid or not."""

    history: tuple[tuple[Array, ...], ...] = ()


def replay(X: Data, history: Iterable[Any]) -> Replay:
    """A trace of your own Gaussian mixture code, to play, save or `diagnose`.

    `history` holds a `(pi, mu, Sigma)` or a GMM for the start, and one for each iteration. In one
    dimension, mu and the variances Sigma may have shape (K,). The responsibilities and the
    log-likelihood in the trace are the right ones for your parameters, and not your code's.
    """
    given = _as_history(history)
    start, model = _as_mixture(*given[0]), as_model()
    data = as_dataset(X, GMM.dimension(start))
    steps = [Step(data, model, 0, "start", start, model.objective(data, start))]
    failure = None
    for n, entry in enumerate(given[1:], start=1):
        old = steps[-1].params
        steps.append(Step(data, model, n, "E", old, steps[-1].objective, old))
        try:
            new = _as_mixture(*entry)
            steps.append(Step(data, model, n, "M", new, model.objective(data, new), old))
        except ValueError as error:
            failure = Failure(_("Stopped in iteration {n}. {failure}").format(n=n, failure=error))
            break

    message = ngettext("Replayed {n} iteration.", "Replayed {n} iterations.", n).format(n=n)
    trace = Replay(tuple(steps), "max_iter", message, history=given)
    if failure:
        trace = replace(trace, status="invalid", message=str(failure), failure=failure)
    elif converged(steps[-2].objective, trace.objective, TOL, len(data)):
        trace = replace(trace, status="converged")
    return replace(trace, message=" ".join([*first_fall(trace, readers=True), trace.message]))


def _as_history(history: Iterable[Any]) -> tuple[tuple[Array, ...], ...]:
    """A copy of each entry's three arrays."""
    entries = list(history) if isinstance(history, Iterable) else []
    entries = [tuple(e.arrays().values()) if isinstance(e, GMM) else e for e in entries]
    entries = [tuple(e) if isinstance(e, np.ndarray) and e.ndim else e for e in entries]
    if len(entries) < 2 or not all(isinstance(e, tuple | list) and len(e) == 3 for e in entries):
        problem = _(
            "history must be a list of (pi, mu, Sigma): the start, then one for each iteration."
        )
        raise ValueError(problem)
    for before, after in pairwise(entries[1:]):
        for name, old, new in zip(NAMES, before, after, strict=True):
            writable = new.flags.writeable if isinstance(new, np.ndarray) else isinstance(new, list)
            if old is new and writable and np.size(after[0]) > 1:  # one component stands still
                problem = _(
                    "history holds the very same {name} twice, so the code either never updates it "
                    "or overwrites it in place. Append np.copy({name}) instead."
                )
                raise ValueError(problem.format(name=name))
    history = tuple(tuple(map(np.copy, map(as_floats, entry, NAMES))) for entry in entries)
    like_weights = [all(np.isclose(entry[i].sum(), 1) for entry in history) for i in range(3)]
    if any(like_weights) and not like_weights[0]:
        raise ValueError(_("The weights must come first: each entry is (pi, mu, Sigma)."))
    if len(history) > 2 and all(map(np.array_equal, history[0], history[1])):
        history = history[1:]  # the start was recorded before the loop, and again at its top
    pi, mu, _Sigma = history[0]
    K, D = pi.size, mu.size // (pi.size or 1)
    return tuple(tuple(map(_shaped, entry, [(K,), (K, D), (K, D, D)])) for entry in history)


def _shaped(array: Array, shape: tuple[int, ...]) -> Array:
    """`array` in this shape, if the two differ only by axes of length 1."""
    long_axes = tuple(length for length in shape if length != 1)
    return array.reshape(shape) if array.squeeze().shape == long_axes else array


def _as_mixture(pi: Array, mu: Array, Sigma: Array) -> GMM:
    """Weights with the wrong total are rescaled, so that such a run can still be watched."""
    return GMM(pi / pi.sum() if pi.sum() > 0 else pi, mu, Sigma)
