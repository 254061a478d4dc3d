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
        if np.isnan(values).all():
            continue
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        margin = 0.1 * _span(low, high, flat=abs(high) or 1)
        places = islice(np.ndindex(last.shape), MOST_ENTRIES)
        labels = [str(list(place)) if last.size > 1 else "" for place in places]
        tracks.append(
            Track(shortened(name), labels, indices, values, (low - margin, high + margin))
        )
    tracks.sort(key=lambda track: bool((track.values == track.values[0]).all()))
    del tracks[MOST_TRACKS:]
    drawn = sum(len(track.labels) for track in tracks)
    total = sum(part.size for part in steps[-1].values())
    note = _("The paths are of {drawn} of the {total:,} parameters.")
    return tracks, [note.format(drawn=drawn, total=total)] if drawn < total else []


def make_curve(trace: Trace[Any]) -> Curve:
    """Axes for the objective over the whole run."""
    start, later = trace[0].objective, trace.objectives[1:]
    later = later[np.isfinite(later)]
    first_jump_dominates = len(later) > 3 and 0 < 1.5 * np.ptp(later) < later.min() - start
    below = bool(first_jump_dominates or start == -np.inf)
    shown = later if below else np.append(later, start)
    low, high = (float(shown.min()), float(shown.max())) if len(shown) else (0, 0)
    span = _span(low, high, flat=max(0.1 * abs(high), 1))
    limits = low - (0.3 if below else 0.1) * span, high + 0.1 * span
    last, ticks = max((len(trace) - 1) / 2, 1), [0]
    round_numbers = {digit * 10**power for power in range(7) for digit in (1, 2, 5)}
    for tick in sorted({*round_numbers, int(last)}):
        if tick <= last and np.sqrt(tick / last) - np.sqrt(ticks[-1] / last) > 0.09:
            ticks.append(tick)
    return Curve(limits, below, last, ticks)


def _span(low: float, high: float, flat: float) -> float:
    """high − low, or `flat` if an axis of that length would only magnify rounding error."""
    return high - low if high - low > 1e-9 * abs(high) else flat
