"""Curves over a run, scaled so that the early iterations and the late ones can both be read."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from ...data.dataset import LARGEST
from ...numerics import Array
from ...runs.parts import numeric_leaves
from ...runs.trace import Trace
from ...text.language import _
from .stage import shortened

MOST_TRACKS = 4
MOST_ENTRIES = 8


@dataclass(frozen=True)
class Curve:
    """The axes of a curve. Along it, an E step stands half an iteration before its M step."""

    limits: tuple[float, float]  # of the objective
    start_is_below: bool  # the first jump would flatten the rest, so the start is off the scale
    last: float  # the last iteration
    ticks: list[int]  # iterations to label on a square-root axis, which gives early ones room


@dataclass(frozen=True)
class Track:
    """How one part of any model's parameters changes over a run."""

    name: str
    labels: list[str]  # (m,) such as "[0, 1]", for the entries that are drawn
    indices: list[int]  # (T,) in the trace
    values: Array  # (T, m), with NaN where a step has no finite value
    limits: tuple[float, float]


def make_tracks(trace: Trace[Any], indices: list[int]) -> tuple[list[Track], list[str]]:
    """The numeric parts of the parameters, those that move first, and a note of any left out."""
    steps = [numeric_leaves(trace[i].params) for i in indices]
    tracks = []
    for name, last in steps[-1].items():
        values = np.full((len(steps), min(last.size, MOST_ENTRIES)), np.nan)
        for row, parts in zip(values, steps, strict=True):
            if name in parts and parts[name].size == last.size:
                row[:] = parts[name].flat[:MOST_ENTRIES]
        values[~(abs(values) < LARGEST)] = np.nan
        if not np.isnan(values).all():
            low, high = float(np.nanmin(values)), float(np.nanmax(values))
            margin = 0.1 * (high - low if high - low > 1e-9 * abs(high) else abs(high) or 1)
            places = islice(np.ndindex(last.shape), MOST_ENTRIES)
            labels = [str(list(place)) if last.size > 1 else "" for place in places]
            limits = low - margin, high + margin
            tracks.append(Track(shortened(name), labels, indices, values, limits))
    tracks = sorted(tracks, key=lambda t: bool((t.values == t.values[0]).all()))[:MOST_TRACKS]
    drawn, total = sum(len(t.labels) for t in tracks), sum(x.size for x in steps[-1].values())
    note = _("The paths are of {drawn} of the {total:,} parameters.").format(
        drawn=drawn, total=total
    )
    return tracks, [note] * (drawn < total)


def make_curve(objectives: Array, last: float) -> Curve:
    """Axes for `objectives`: at the start, then after each iteration up to `last`."""
    later = objectives[1:][np.isfinite(objectives[1:])]
    below = len(later) > 3 and 0 < 1.5 * np.ptp(later) < later.min() - objectives[0]
    below = below or objectives[0] == -np.inf
    shown = later if below else np.append(later, objectives[0])
    low, high = (float(shown.min()), float(shown.max())) if len(shown) else (0, 0)
    flat = high - low <= 1e-9 * abs(high)  # then the axis would only magnify rounding error
    margin = max(0.1 * abs(high), 1) if flat else high - low
    last = max(last, 1)
    ticks = [0]
    for tick in sorted({*(d * 10**power for power in range(7) for d in (1, 2, 5)), int(last)}):
        if tick <= last and np.sqrt(tick / last) - np.sqrt(ticks[-1] / last) > 0.09:
            ticks.append(tick)
    return Curve(
        (low - (0.3 if below else 0.1) * margin, high + 0.1 * margin), bool(below), last, ticks
    )
