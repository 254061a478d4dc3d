"""The stepper's logic: from a starting value to every bound that EM climbs from there."""

from typing import Any

import numpy as np

from ..data.dataset import Data, Dataset
from ..gmm import GMM
from .live import dataset_json, fields, gmm_json, numbers
from .scene.climb import Climb, caption, climb
from .scene.palette import GREY, colour
from .scene.payload import Json
from .scene.stage import HANDFUL


class Stepper:
    """Every climb in one parameter. A setting is {at}: the value that the parameter starts at."""

    def __init__(self, X: Data, start: GMM, parameter: str, component: int) -> None:
        self.climb = climb(X, start, parameter, component)  # always the latest to be shown
        self.first = self.setting

    @property
    def setting(self) -> Json:
        return {"at": float(self.climb.path[0])}

    @classmethod
    def from_recipe(cls, recipe: Json) -> "Stepper":
        return cls(Dataset(**recipe["data"]), GMM(**recipe["start"]), *recipe["free"])

    def recipe(self) -> Json:
        free = self.climb.free
        data, start = dataset_json(self.climb.trace.data), gmm_json(free.start)
        return {"kind": "stepper", "data": data, "start": start, "free": [free.name, int(free.k)]}

    def view(self) -> Json:
        return {"kind": "stepper"}

    def answer(self, request: Any) -> Json:
        free, grid = self.climb.free, self.climb.grid
        (asked,) = fields(request, "at")
        at = float(numbers(asked, "at").clip(grid[0], grid[-1]))
        if at != self.climb.path[0]:
            self.climb = climb(self.climb.trace.data, free.start, free.name, free.k, at)
        return {"setting": self.setting, "scene": _scene(self.climb)}


def stepper_page(climb: Climb, title: str) -> Json:
    """The view of one climb, for a page with no Python behind it."""
    return {"kind": "stepper", "title": title, "reply": {"setting": None, "scene": _scene(climb)}}


def _scene(climb: Climb) -> Json:
    trace, free = climb.trace, climb.free
    low, high = climb.heights
    steps = [
        {
            "phase": step.phase,
            "value": free.value(step.params),
            "pi": step.params.pi.tolist(),
            "mu": step.params.mu.ravel().tolist(),
            "caption": caption(climb, index),
        }
        for index, step in enumerate(trace)
    ]
    # Where a mean is free, the two panels share a scale, so the dot stays above its component.
    span = climb.grid if free.name == "mu" else climb.edges
    return {
        "symbol": free.symbol,
        "column": trace.data.title(0),
        "heights": [float(low), float(high)],
        "span": span[[0, -1]].tolist(),
        "grid": climb.grid.tolist(),
        "objective": climb.objective.tolist(),
        "bounds": climb.bounds.clip(low - 1000 * (high - low)).tolist(),  # JSON has no −∞
        "edges": climb.edges.tolist(),
        "bars": climb.bars.round(12).tolist(),
        "pies": _pies(climb) if len(trace.data) <= HANDFUL else None,
        "sd": np.sqrt(free.start.Sigma).ravel().tolist(),
        "colours": [colour(k) for k in range(len(free.start.pi))],
        "grey": GREY,
        "steps": steps,
    }


def _pies(climb: Climb) -> Json:
    """The points, and how each E step shares them out. They are drawn in place of the bars."""
    gammas = [step.q.round(4).tolist() for step in climb.trace[1::2]]
    return {"x": climb.trace.data.X[:, 0].tolist(), "gamma": gammas}
