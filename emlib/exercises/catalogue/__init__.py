"""The exercises. Every module in this folder lists its own in `EXERCISES`.

Their words need no marking: scripts/translate.py takes each string that has a space in it.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from ..exercise import Exercise


@cache
def exercises() -> dict[str, Exercise]:
    """Every exercise, by name."""
    found: dict[str, Exercise] = {}
    for module in iter_modules(__path__):
        for exercise in import_module(f"{__name__}.{module.name}").EXERCISES:
            if found.setdefault(exercise.name, exercise) is not exercise:
                raise ValueError(f"Two exercises are called {exercise.name!r}.")
    return found
