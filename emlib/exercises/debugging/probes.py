"""Experiments on a reader's model that need to know nothing of what its parameters mean.

They rest on one fact: from any valid parameters, correct EM never lowers the objective. If EM
rests where the objective still has a slope, there is a higher point nearby, and EM restarted from
that point comes back down. Such a point may break a constraint that we cannot see, but whatever
the M step returns is valid. So a fall after a restart's first iteration proves that there is a bug.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from time import monotonic
from typing import Any

import numpy as np

from ...data.checks import short_list
from ...em import em
from ...numerics import Array
from ...runs.parts import numeric_leaves, with_leaves
from ...runs.readers_values import snapshot
from ...runs.trace import Trace

SECONDS = 6  # for the whole search. No one run of EM gets more than a third of it.
MOST_NAMED = 30  # more lone numbers than this are treated as one table
STRIDES = (1e-3, 0.01, 0.03, 0.1, 0.2, 0.4, 0.7, 1)  # fractions of a direction


@dataclass
class Point:
    """Parameters and their objective."""

    vector: Callable[[], Array]  # called only if needed, since a long run has many points
    objective: float

    @cached_property
    def theta(self) -> Array:
        """All the parameters' floats, in one vector."""
        return self.vector()


class Probe:
    """A reader's model as functions of one vector, and its run, carried on until it rests."""

    def __init__(self, trace: Trace[Any]) -> None:
        self.deadline, self.cut_short = monotonic() + SECONDS, False
        self.X, self.template = trace.data, trace.params
        self.model: Any = trace.model
        self.arrays = {
            name: array
            for name, array in numeric_leaves(trace.params).items()
            if array.dtype.kind == "f" and np.isfinite(array).all()
        }
        ends = np.cumsum([array.size for array in self.arrays.values()])
        self.places = {  # where each array lies in the vector
            name: np.arange(end - array.size, end)
            for (name, array), end in zip(self.arrays.items(), ends, strict=True)
        }
        self.path = [Point(partial(self.vector, s.params), s.objective) for s in trace[::2]]
        epsilon = max((np.finfo(a.dtype).eps for a in self.arrays.values()), default=0)
        sizes = [abs(point.objective) for point in self.path if np.isfinite(point.objective)]
        size = max(sizes[1:2] + sizes[-1:], default=0)
        self.rounding = max(1e-9, 100 * float(epsilon)) * size
        more = self.climb(self.path[-1].theta, 2000)
        self.path += [point for point in more[1:] if not np.isnan(point.objective)]
        self.start, self.end = self.path[0], self.path[-1]
        collapsed = not self.noise(self.end) < 1e5 * self.rounding
        self.broke_down = collapsed or np.isnan(more[-1].objective)
        later = [self.path[1].theta, self.end.theta]
        # The entries that the M step leaves at their start.
        self.held: Any = np.isclose(later, self.start.theta, rtol=1e-12, atol=0).all(axis=0)
        self.parameters = self._parameters()

    def vector(self, params: Any) -> Array:
        """The floats of `params`. Any that it lacks, as a defaultdict may, are those of the end."""
        given, pieces = numeric_leaves(params), [np.empty(0)]
        for name, array in self.arrays.items():
            piece = given.get(name, array)
            pieces.append(piece if piece.size == array.size else np.resize(piece, array.size))
        return np.concatenate(pieces, axis=None)

    def params(self, theta: Array) -> Any:
        arrays = {
            name: theta[self.places[name]].reshape(array.shape).astype(array.dtype)
            for name, array in self.arrays.items()
        }
        return with_leaves(snapshot(self.template, "θ"), arrays)

    def objective(self, theta: Array) -> float:
        with suppress(Exception):  # the reader's code may refuse a point in any way
            return self.model.objective(self.X, self.params(theta))
        return np.nan

    def q(self, theta: Array) -> Any:
        with suppress(Exception):
            return self.model.e_step(self.X, self.params(theta))

    def Q(self, theta: Array, q: Any) -> float:
        with suppress(Exception):
            return self.model.Q(self.X, self.params(theta), snapshot(q, "q"))
        return np.nan

    def climb(self, theta: Array, iterations: int) -> list[Point]:
        """EM from `theta`, until it rests. If a step fails, the last objective is NaN."""
        path, deadline = [], min(monotonic() + SECONDS / 3, self.deadline)
        try:
            for state in em(self.X, self.model, self.params(theta), 0, iterations):
                if state.phase != "E":
                    path.append(Point(self.vector(state.params).copy, state.objective))
                if state.phase == "M":
                    rests = np.allclose(path[-1].theta, path[-2].theta, rtol=1e-9, atol=0)
                    if rests or (len(path) > 3 and monotonic() > deadline):
                        break
        except Exception:
            path.append(Point(theta.copy, np.nan))
        return path

    def after(self, thetas: Iterable[Array]) -> Iterator[Point]:
        """Where one iteration takes each of these, if anywhere. Such points are surely valid."""
        points = (self.climb(theta, 1)[-1] for theta in thetas)
        return (point for point in points if not np.isnan(point.objective))

    def noise(self, point: Point) -> float:
        """The objective's rounding error at `point`. It is huge where a variance has collapsed."""
        nudged = point.theta * (1 + 1e-14 * np.cos(np.arange(len(point.theta))))
        return self.rounding + 10 * abs(self.objective(nudged) - point.objective)

    def fall(self, path: list[Point]) -> int:
        """The first iteration of `path` that ends lower than an earlier one, or 0 if none does."""
        highest = Point(self.start.vector, -np.inf)
        for n, point in enumerate(path):
            drop = highest.objective - point.objective
            if drop > self.rounding and drop > self.noise(highest) and drop > self.noise(point):
                return n
            highest = max(highest, point, key=lambda point: point.objective)
        return 0

    def _parameters(self) -> dict[str, Any]:
        """The places of each thing to vary. Numbers that belong together are varied together."""
        lone = {name: at[0] for name, at in self.places.items() if not self.arrays[name].ndim}
        shares = {name: i for name, i in lone.items() if 0 < self.start.theta[i] < 1}
        table = {}
        if len(lone) > MOST_NAMED:
            table = lone
        elif self.keeps_total(list(shares.values())):
            table = shares
        parameters: dict[str, Any] = {listed(list(table)): list(table.values())} if table else {}
        for name, at in self.places.items():
            if self.arrays[name].ndim == 1 and len(at) <= 6 and not self.keeps_total(at):
                parameters |= {f"`{name}[{i}]`": [place] for i, place in enumerate(at)}
            elif name not in table:
                parameters[f"`{name}`"] = at
        return parameters

    def keeps_total(self, places: Any) -> bool:
        """Whether there are several of these entries, with one sum after every M step."""
        totals = [point.theta[places].sum() for point in (*self.path[1:5], self.end)]
        return len(places) > 1 and np.allclose(totals, totals[0], rtol=1e-6, atol=0)

    def died_out(self) -> str:
        """A parameter with entries that have gone to 0, where their value makes no difference."""
        start, end = self.start.theta, self.end.theta
        for name, places in self.in_time(self.parameters.items()):
            gone = np.isin(np.arange(len(end)), places) & (abs(end) < 1e-6 * abs(start))
            revived = np.where(gone, start, end)
            if gone.any() and abs(self.objective(revived) - self.end.objective) < self.rounding:
                return name
        return ""

    def in_time(self, items: Iterable[Any]) -> Iterator[Any]:
        """As many of `items` as there is time for, and at least one."""
        for n, item in enumerate(items):
            if n and monotonic() > self.deadline:
                self.cut_short = True
                return
            yield item

    def higher_points(self) -> Iterator[tuple[str, Array]]:
        """Points above the end, each with the name of the one parameter that was moved."""
        never_negative = _never_negative(self.q(self.start.theta))
        never_negative &= _never_negative(self.q(self.end.theta))
        # What the M step undoes at once can hide the rest, so look after one iteration as well.
        for iterations in self.in_time((0, 1)):
            level = self.climb(self.end.theta, iterations)[-1].objective
            directions = self.in_time(self._directions())
            found = [(name, self._highest(d, iterations, level)) for name, d in directions]
            found.sort(key=lambda item: -item[1].objective)
            for name, point in self.in_time(found):
                if not point.objective > level + self.rounding:
                    break
                # A negative probability in q shows that a point is invalid.
                if never_negative <= _never_negative(self.q(point.theta)):
                    yield name, point.theta

    def _directions(self) -> Iterator[tuple[str, Array]]:
        """For each parameter: to and from its start, and up and down in scale."""
        start, first, end = (self.path[i].theta for i in (0, 1, -1))
        for name, places in self.parameters.items():
            mask = np.isin(np.arange(len(end)), places)
            # Scaling would break a fixed total, which the line to another iterate keeps.
            for line in (start - end, first - end if self.keeps_total(places) else end / 2):
                yield name, mask * line
                yield name, mask * -line

    def _highest(self, direction: Array, iterations: int, level: float) -> Point:
        """Go along `direction` for as long as the objective after `iterations` keeps rising."""
        end = self.end.theta
        best = Point(end.copy, level)
        side = np.sign(np.where(end == 0, self.start.theta, end))  # a zero keeps its start's sign
        for stride in STRIDES:
            theta = end + stride * direction
            # Weights, variances and correlations have their limits at 0 and ±1.
            stay = self.held | (theta * side < 0) | ((abs(end) <= 1) & (abs(theta) > 1))
            theta = np.where(stay, end, theta)
            height = self.climb(theta, iterations)[-1].objective
            if not height >= best.objective - self.rounding or stay[direction != 0].all():
                break
            best = Point(theta.copy, height)
        return best


def listed(names: list[str]) -> str:
    return short_list([f"`{name}`" for name in names], 5)


def _never_negative(q: Any) -> set[str]:
    return {name for name, array in numeric_leaves(q).items() if (array >= 0).all()}
