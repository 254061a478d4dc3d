"""The parameters and q of a reader's own model, which may be of any type and change in place."""

from copy import copy, deepcopy
from types import ModuleType
from typing import Any

import numpy as np

from ..text.language import _
from .failures import Failure
from .parts import leaves, numeric_leaves

MOST_STORED = 100_000_000  # numbers in all the q of one trace: 800 MB
NOT_STORED = ...  # stands in for each q beyond that limit


def snapshot(value: Any, name: str) -> Any:
    """A copy of `value` as it is now, since the reader's functions may go on to change it."""
    try:
        if _keys_are_attributes(value):
            return type(value)(**deepcopy(dict(value)))  # deepcopy breaks a dict with attributes
        if isinstance(value, dict) and all(isinstance(item, float) for item in value.values()):
            return copy(value)  # a large table's keys are slow to copy, and cannot change
        modules = {id(leaf): leaf for _name, leaf in leaves(value) if isinstance(leaf, ModuleType)}
        return deepcopy(value, modules)  # a module cannot be copied, and need not be
    except Exception as error:
        problem = _(
            "A trace keeps a copy of {name} at each step, and yours cannot be copied ({error}). "
            "Use arrays, lists or dicts, and keep any generator, file or lock out of it."
        )
        raise Failure(problem.format(name=name, error=error)) from error


def _keys_are_attributes(value: Any) -> bool:
    if not isinstance(value, dict) or not value:
        return False
    return all(isinstance(key, str) and hasattr(value, key) for key in value)


def size(value: Any) -> int:
    """How many numbers `value` holds."""
    return sum(array.size for array in numeric_leaves(value).values())


def settled(start: Any, before: Any, after: Any, tol: float) -> bool:
    """Whether an iteration has moved every parameter by less than √tol of its size.

    Near a maximum, the objective changes as the square of the parameters' change: hence the root.
    """
    first, old = numeric_leaves(start), numeric_leaves(before)
    for name, new in numeric_leaves(after).items():
        if new.dtype.kind != "f" or name not in old or old[name].shape != new.shape:
            continue  # a counter or a log that the reader keeps among the parameters
        moved = np.isfinite(new) & (new != old[name])
        change = abs(new[moved] - old[name][moved]).max(initial=0)
        # The start's size counts too, or a parameter on its way to zero would never settle.
        scale = max(_largest(new), _largest(first.get(name, new)))
        if change > np.sqrt(tol) * scale:
            return False
    return True


def _largest(array: np.ndarray) -> float:
    return float(abs(array[np.isfinite(array)]).max(initial=0))
