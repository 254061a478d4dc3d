"""How a view that needs Python asks for it: JSON in and JSON out, with NumPy alone.

A request is a whole setting, never a change to the last one, so it can be repeated, undone or
sent as a link. It may therefore come from anyone, and is checked as numbers and choices.
"""

import json
from typing import Any, Protocol

import numpy as np

from ..data.dataset import LARGEST, Dataset
from ..gmm import GMM
from ..numerics import Array
from ..text.language import _
from .scene.payload import Json


class Logic(Protocol):
    @property
    def setting(self) -> Json:
        """The latest to be answered."""

    def answer(self, request: Any) -> Json:
        """The `scene` for a request, and the `setting` that it stands for. Raises ValueError."""

    def view(self) -> Json:
        """The view's `kind`, and what it shows whatever the setting."""

    def recipe(self) -> Json:
        """All that `restore` needs to make the same logic in another Python."""


def restore(recipe: Json) -> Logic:
    """The logic behind a view, from the `recipe` in its standalone JSON."""
    from .experiment import Experiments  # only here, because both import this module
    from .stepper import Stepper

    data = Dataset(**recipe["data"])
    if recipe["kind"] == "stepper":
        return Stepper(data, GMM(**recipe["start"]), *recipe["free"])
    return Experiments(data, recipe["first"])


def respond(logic: Logic, request: str) -> str:
    """The answer to a request, or the `problem` with it."""
    try:
        return json.dumps(logic.answer(json.loads(request)), separators=(",", ":"), allow_nan=False)
    except (ValueError, RecursionError) as error:
        return json.dumps({"problem": str(error)})


def fields(value: Any, *names: str) -> list[Any]:
    """The entries of a JSON object that must have exactly these names."""
    if not isinstance(value, dict) or value.keys() != set(names):
        problem = _("The setting must have exactly these parts: {names}.")
        raise ValueError(problem.format(names=", ".join(names)))
    return [value[name] for name in names]


def numbers(value: Any, name: str, *shape: int) -> Array:
    """Nested JSON lists as an array that must have this shape."""
    cells = np.array(value, dtype=object)
    if cells.shape != shape or not all(
        type(cell) in (int, float) and abs(cell) <= LARGEST**2 for cell in cells.flat
    ):
        problem = _("In the setting, {name} must be finite numbers in the shape {shape}.")
        raise ValueError(problem.format(name=name, shape=shape))
    return cells.astype(float)


def gmm_json(params: GMM) -> Json:
    """The arguments of GMM."""
    return {"pi": params.pi.tolist(), "mu": params.mu.tolist(), "Sigma": params.Sigma.tolist()}


def dataset_json(data: Dataset) -> Json:
    """The arguments of Dataset."""
    return {
        "X": data.X.tolist(),
        "columns": data.columns,
        "units": data.units,
        "translated": data.translated,
        "labels": None if data.labels is None else data.labels.astype(str).tolist(),
        "file_rows": None if data.file_rows is None else data.file_rows.tolist(),
    }
