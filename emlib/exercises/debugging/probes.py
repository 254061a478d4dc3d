"""Experiments on a reader's model that need to know nothing of what its parameters mean.

They rest on one fact: from any valid parameters, correct EM never lowers the objective. If EM
rests where the objective still has a slope, there is a higher point nearby, and EM restarted from
that point comes back down. Such a point may break a constraint that we cannot see, but whatever
the M step returns is valid. So a fall after a restart's first iteration proves that there is a bug.
"""

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from time import monotonic
from typing import Any, NamedTuple

import numpy as np

from ...em import em
from ...numerics import Array
from ...runs.parts import numeric_leaves, with_leaves
from ...runs.trace import Trace

SECONDS = 2  # the longest that any one run of EM goes on for
STRIDES = (1e-3, 0.01, 0.03, 0.1, 0.2, 0.4, 0.7, 1)  # fractions of a direction


class Point(NamedTuple):
    theta: Array  # all the parameters' floats, in one vector
    objective: float


class Probe:
    """A reader's model as functions of one vector, and its run, carried on until it rests."""

    def __init__(self, trace: Trace[Any]) -> None:
        self.X, self.template = trace.data, trace.params
        self.model: Any = trace.model
        self.arrays = {
            name: array
            for name, array in numeric_leaves(trace.params).items()
            if array.dtype.kind == "f" and np.isfinite(array).all()
        }
        self.path = [Point(self.vector(step.params), step.objective) for step in trace[::2]]
        epsilon = max((np.finfo(a.dtype).eps for a in self.arrays.values()), default=0)
        size = max(abs(point.objective) for point in self.path[1:][:1] + self.path[-1:])
        self.rounding = max(1e-9, 100 * float(epsilon)) * size
        more = self.climb(self.path[-1].theta, 2000)
        self.path += [point for point in more[1:] if not np.isnan(point.objective)]
        self.start, self.end = self.path[0], self.path[-1]
        collapsed = not self.noise(self.end) < 1e5 * self.rounding
        self.broke_down = collapsed or np.isnan(more[-1].objective)
        # The entries that the M step holds at their start, or at a round number such as a floor.
        end = self.end.theta
        is_round = end == [float(f"{value:.2g}") for value in end]
        self.held = (end == self.path[-2].theta) & ((end == self.start.theta) | is_round)

    def vector(self, params: Any) -> Array:
        given = numeric_leaves(params)
        pieces = [np.resize(given.get(name, a), a.size) for name, a in self.arrays.items()]
        return np.concatenate([[], *pieces])

    def params(self, theta: Array) -> Any:
        pieces = np.split(theta, np.cumsum([array.size for array in self.arrays.values()]))
        arrays = {
            name: piece.reshape(array.shape).astype(array.dtype)
            for (name, array), piece in zip(self.arrays.items(), pieces, strict=False)
        }
        return with_leaves(deepcopy(self.template), arrays)

    def objective(self, theta: Array) -> float:
        with suppress(Exception):  # the reader's code may refuse a point in any way
            return self.model.objective(self.X, self.params(theta))
        return np.nan

    def q(self, theta: Array) -> Any:
        with suppress(Exception):
            return self.model.e_step(self.X, self.params(theta))

    def Q(self, theta: Array, q: Any) -> float:
        with suppress(Exception):
            return float(self.model.Q(self.X, self.params(theta), deepcopy(q)))
        return np.nan

    def climb(self, theta: Array, iterations: int) -> list[Point]:
        """EM from `theta`, until it rests. If a step fails, the last objective is NaN."""
        path, deadline = [], monotonic() + SECONDS
        try:
            for state in em(self.X, self.model, self.params(theta), 0, iterations):
                if state.phase != "E":
                    path.append(Point(self.vector(state.params), state.objective))
                if state.phase == "M":
                    rests = np.allclose(path[-1].theta, path[-2].theta, rtol=1e-9, atol=0)
                    if rests or (len(path) > 3 and monotonic() > deadline):
                        break
        except Exception:
            path.append(Point(theta, np.nan))
        return path

    def noise(self, point: Point) -> float:
        """The objective's rounding error at `point`. It is huge where a variance has collapsed."""
        nudged = point.theta * (1 + 1e-14 * np.cos(np.arange(len(point.theta))))
        return self.rounding + 10 * abs(self.objective(nudged) - point.objective)

    def fall(self, path: list[Point]) -> int:
        """The first iteration of `path` that ends lower than an earlier one, or 0 if none does."""
        highest = path[0]
        for n, point in enumerate(path):
            drop = highest.objective - point.objective
            if drop > self.rounding and drop > self.noise(highest) and drop > self.noise(point):
                return n
            highest = max(highest, point, key=lambda point: point.objective)
        return 0

    def parameters(self) -> dict[str, Any]:
        """The places of each parameter in the vector. A short array of unlike things is split."""
        places: dict[str, Any] = {}
        first = 0
        for name, array in self.arrays.items():
            own = np.arange(first, first + array.size)
            first += array.size
            if array.ndim == 1 and array.size <= 6 and not self.keeps_total(own):
                places |= {f"{name}[{i}]": own[i : i + 1] for i in range(array.size)}
            else:
                places[name] = own
        return places

    def keeps_total(self, places: Any) -> bool:
        """Whether there are several of these entries, with one sum after every M step."""
        totals = [point.theta[places].sum() for point in self.path[1:]]
        return len(places) > 1 and np.allclose(totals, totals[0], rtol=1e-6, atol=0)

    def higher_points(self) -> Iterator[tuple[str, Array]]:
        """Points above the end, each with the name of the one parameter that was moved."""
        never_negative = _never_negative(self.q(self.start.theta))
        never_negative &= _never_negative(self.q(self.end.theta))
        # What the M step undoes at once can hide the rest, so look after one iteration as well.
        for iterations in (0, 1):
            level = self.climb(self.end.theta, iterations)[-1].objective
            found = [(name, self._highest(d, iterations, level)) for name, d in self._directions()]
            for name, (theta, height) in sorted(found, key=lambda item: -item[1].objective):
                # A negative probability in q shows that a point is invalid.
                if height > level + self.rounding and never_negative <= _never_negative(
                    self.q(theta)
                ):
                    yield name, theta

    def _directions(self) -> Iterator[tuple[str, Array]]:
        """For each parameter: to and from its start, and up and down in scale."""
        start, first, end = (self.path[i].theta for i in (0, 1, -1))
        for name, places in self.parameters().items():
            mask = np.isin(np.arange(len(end)), places)
            # Scaling would break a fixed total, which the line to another iterate keeps.
            for line in (start - end, first - end if self.keeps_total(places) else end / 2):
                yield name, mask * line
                yield name, mask * -line

    def _highest(self, direction: Array, iterations: int, level: float) -> Point:
        """Go along `direction` for as long as the objective after `iterations` keeps rising."""
        end = self.end.theta
        best = Point(end, level)
        for stride in STRIDES:
            theta = end + stride * direction
            # Weights, variances and correlations have their limits at 0 and ±1.
            stay = self.held | (theta * end < 0) | ((abs(end) <= 1) & (abs(theta) > 1))
            theta = np.where(stay, end, theta)
            height = self.climb(theta, iterations)[-1].objective
            if not height >= best.objective - self.rounding or stay[direction != 0].all():
                break
            best = Point(theta, height)
        return best


def _never_negative(q: Any) -> set[str]:
    return {name for name, array in numeric_leaves(q).items() if (array >= 0).all()}
