"""Bring an answer from an earlier lesson into a later one. Downloaded notebooks call this."""

import io
import linecache
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from typing import Any

import numpy as np

from ..text.language import _
from .catalogue import exercises
from .checker import check
from .exercise import Exercise


def carried(name: str, function: str, scope: dict[str, Any], code: str) -> Callable[..., Any]:
    """The `function` of `code`, which answers the exercise `name`, fit to work with other answers.

    `code` runs in a copy of `scope`, so two answers may give their helpers the same names.
    """
    file, own = f"<your {name}>", dict(scope)
    linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
    with suppress(Exception), redirect_stdout(io.StringIO()):
        exec(compile(code, file, "exec"), own)
        answer = eval(function, own)
        if check(name, answer):
            return _like(exercises()[name], answer)
    problem = _("Your saved {name} no longer passes its check, so the stand-in is used.")
    print(problem.format(name=function), file=sys.stderr)
    return exercises()[name].reference


def _like(exercise: Exercise, answer: Callable[..., Any]) -> Callable[..., Any]:
    """A pass allows any names for the arguments, a list, and a missing axis of length 1."""
    ndim = np.ndim(exercise.reference(*exercise.cases[0]))

    def tidy(*args: Any, **kwargs: Any) -> Any:
        if kwargs and kwargs.keys() == set(names := exercise.arguments[len(args) :]):
            args, kwargs = (*args, *map(kwargs.get, names)), {}
        result = np.asarray(answer(*args, **kwargs), dtype=float)
        if result.ndim < ndim:
            result = result.reshape(exercise.reference(*args, *kwargs.values()).shape)
        return result[()]

    return tidy
