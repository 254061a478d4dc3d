"""The exercises. Each is one formula, with its usual slips marked, under `@exercise`.

Their words need no marking: scripts/translate.py takes each string that has a space in it.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import numpy as np

from ..exercise import Case, Exercise, Slips, rightly

Formula = Callable[..., Any]  # takes `pick`, and then the exercise's arguments: see `Slips`

_EXERCISES: dict[str, Exercise] = {}


def exercise(
    name: str, returns: str, cases: Sequence[Case], hints: Mapping[str, str], **fields: Any
) -> Callable[[Formula], Formula]:
    """Set a formula as an `Exercise`. With no `reference`, the answer is the formula, unslipped."""

    def register(formula: Formula) -> Formula:
        if name in _EXERCISES:
            raise ValueError(f"Two exercises are called {name!r}.")
        # The slips are worked out even where they are not picked, and some divide by zero.
        reference = fields.pop("reference", np.errstate(all="ignore")(partial(formula, rightly)))
        slips = Slips(formula, hints)
        _EXERCISES[name] = Exercise(name, reference, cases, returns, [slips], **fields)
        return formula

    return register


@cache
def exercises() -> dict[str, Exercise]:
    """Every exercise, by name."""
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return _EXERCISES
