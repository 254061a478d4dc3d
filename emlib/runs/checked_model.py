"""Put checks around the functions of a reader's own model, to say where they go wrong."""

from collections.abc import Callable, Sized
from functools import partial
from typing import Any

import numpy as np

from ..em import Model
from ..text.language import N_, _
from .failures import Failure
from .model import AnnotatedModel
from .parts import numeric_leaves
from .readers_code import from_a_gap, readers_line

ReadersFunction = Callable[[Any, Any], Any]


def checked_model(X: Any, model: Model, start: Any) -> AnnotatedModel:
    """`model`, with a check on what each of its functions returns."""
    if not isinstance(model, Model):
        kind = type(model).__name__
        problem = _("model must be an emlib.Model(e_step, m_step, objective), not a {kind}.")
        raise ValueError(problem.format(kind=kind))
    if not isinstance(X, Sized) or not len(X):
        raise ValueError(_("len(X) must count the points, and there must be at least one."))
    for name in ("e_step", "m_step", "objective"):
        check_callable(name, getattr(model, name))
    for name in ("draw", "Q"):
        if getattr(model, name) is not None:
            check_callable(name, getattr(model, name))
    return AnnotatedModel(
        partial(call, N_("E step"), model.e_step),
        partial(_m_step, model.m_step, _with_nan(start)),
        partial(_objective, model.objective),
        model.draw,
        partial(_number, "Q", model.Q) if model.Q else None,
        components=None,
        readers_e_step=True,
        readers_objective=True,
    )


def check_callable(name: str, function: Any) -> None:
    """Raise unless `function` is one. The usual slip is to pass its result."""
    if not callable(function):
        problem = _("{name} must be a function, not a {kind}.")
        raise ValueError(problem.format(name=name, kind=type(function).__name__))


def call(name: str, function: Callable[..., Any], *arguments: Any) -> Any:
    """`function(*arguments)`. A stub is a Failure, and any other error gains the reader's line."""
    try:
        result = function(*arguments)
    except Exception as error:
        if not from_a_gap(error):
            note = _("It was raised in your {name}.").format(name=_(name))
            error.add_note(f"{note} {where(error)}".strip())
            raise
        result = None
    if result is None or result is ...:
        problem = _("Your {name} returns nothing yet.").format(name=_(name))
        raise Failure(f"{problem} {_defined(function)}".strip())
    return result


def where(error: BaseException) -> str:
    """The reader's line that raised `error`, as a sentence."""
    line = readers_line(error)
    if line is None:
        return ""
    text = _("See line {n}, in {name}: {code}")
    return text.format(n=line.number, name=line.function, code=line.text)


def _defined(function: Any) -> str:
    if (code := getattr(function, "__code__", None)) is None:
        return ""
    sentence = _("See {name}, which begins at line {n}.")
    return sentence.format(name=code.co_name, n=code.co_firstlineno)


def _with_nan(params: Any) -> list[str]:
    return [name for name, array in numeric_leaves(params).items() if np.isnan(array).any()]


def _m_step(function: ReadersFunction, nan_at_start: list[str], X: Any, q: Any) -> Any:
    params = call(N_("M step"), function, X, q)
    broken = [name for name in _with_nan(params) if name not in nan_at_start]
    if broken:
        problem = _(
            "After your M step, the parameters hold NaN in {name}. Look in your E and M steps for "
            "0 / 0, or the logarithm of a negative number."
        )
        raise Failure(problem.format(name=broken[0]))
    return params


def _number(name: str, function: Callable[..., Any], *arguments: Any) -> float:
    result = call(name, function, *arguments)
    value = np.asarray(result)
    if value.size == 1 and value.dtype.kind in "iuf":
        return float(value.item())
    kind = f"{type(result).__name__} {value.shape or ''}".strip()
    problem = _("Your {name} must return one number, the total over all points, not {kind}.")
    raise Failure(f"{problem.format(name=_(name), kind=kind)} {_defined(function)}".strip())


def _objective(function: ReadersFunction, X: Any, params: Any) -> float:
    value = _number(N_("objective"), function, X, params)
    if value < np.inf:  # −∞ is only a hopeless start
        return value
    problem = _("Your objective is {value} at these parameters.").format(value=value)
    raise Failure(f"{problem} {_defined(function)}".strip())
