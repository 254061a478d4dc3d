"""The stepper's logic: from a starting value to every bound that EM climbs from there."""

from typing import Any

import numpy as np

from ..data.dataset import Data
from ..gmm import GMM
from .live import dataset_json, fields, gmm_json, numbers
from .scene.climb import Climb, caption, climb
from .scene.palette import GREY, colour
from .scene.payload import Json, plain
from .scene.shapes import make_shares
from .scene.stage import make_stage


class Stepper:
    """Every climb in one parameter. A setting is {at}: the value that the parameter starts at."""

    def __init__(self, X: Data, start: GMM, parameter: str, component: int) -> None:
        self.climb = climb(X, start, parameter, component)  # always the latest to be shown

    @property
    def setting(self) -> Json:
        return {"at": float(self.climb.path[0])}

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
    # Each E step shares out a handful of points one by one, and more as a histogram.
    stage = make_stage(trace.data, columns=0)
    shares = [make_shares(stage, trace.data, step.q) for step in trace[1::2]]
    parts = np.array([each.gamma if stage.handful else each.bars for each in shares])
    scene = {
        "symbol": free.symbol,
        "column": stage.titles[0],
        "heights": np.array([low, high]),
        # Where a mean is free, the two panels share a scale, so the dot stays above its component.
        "span": climb.grid[[0, -1]] if free.name == "mu" else stage.limits[0],
        "grid": climb.grid,
        "objective": climb.objective,
        "bounds": climb.bounds.clip(low - 1000 * (high - low)),  # JSON has no −∞
        "edges": stage.edges,
        "pies": stage.points[:, 0] if stage.handful else None,
        "shares": parts.round(12),  # (T, points or bins, K)
        "sd": np.sqrt(free.start.Sigma).ravel(),
        "colours": [colour(k) for k in range(len(free.start.pi))],
        "grey": GREY,
        "steps": steps,
    }
    return plain(scene)
