"""A whole trace as a sequence of captioned frames."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...runs.trace import Excerpt, Step, Trace, as_trace
from ...text.display import signed
from ...text.language import N_, _, ngettext
from .curve import Curve, Track, make_curve, make_tracks
from .shapes import Shapes, Shares, bells, make_shapes, make_shares
from .stage import Columns, Stage, blank_stage, make_stage, with_labels

MOST_ITERATIONS = 100
FEWEST_ITERATIONS = 20  # where frames are costly, as when each is a picture of the model's own

HOLES = {
    "plane": N_("An incomplete row lies somewhere on its line, and is expected at its ring."),
    "line": N_("A row that lacks this column is expected at its ring."),
}

Run = Trace[Any] | tuple[Step[Any], ...]  # a trace, or a slice of one


@dataclass(frozen=True)
class Frame:
    """One half-step."""

    step: Step[Any]
    index: int  # in the trace
    shapes: Shapes
    shares: Shares | None  # None at the start, and on a blank stage
    bound: float | None
    caption: str


@dataclass(frozen=True)
class Scene:
    """All that a renderer needs."""

    trace: Trace[Any]
    stage: Stage
    frames: list[Frame]
    curve: Curve
    notes: list[str]  # what is left out, for the picture to say
    tracks: list[Track]  # on a blank stage: the parameters' paths

    @property
    def bounded(self) -> bool:
        """Whether the model says what its bound is."""
        return bool(self.trace.model.log_rho or self.trace.model.Q)

    @property
    def collapsed_onto(self) -> Any:
        """Which of the stage's points a component collapsed onto."""
        rows = self.trace.failure.rows if self.trace.failure else ()
        return np.flatnonzero(np.isin(self.stage.rows, rows))

    def reading(self, step: Step[Any]) -> str:
        """Such as "log-likelihood −190.64"."""
        name, sign = self.trace.model.notation.measure
        return f"{name} {signed(sign * step.objective, 5)}"

    @property
    def ceiling(self) -> float:
        """On a line: the top of the density axis. A collapsed component's peak is cut off."""
        limits, density = self.stage.limits[0], self.stage.density

        def peak(shapes: Shapes) -> float:
            return 0 if shapes.L is None else bells(shapes, limits)[1].sum(axis=1).max()

        if density is None:
            flat = 1 / np.ptp(limits)  # the height of a density that is spread over the whole axis
            highest = np.clip(max(peak(frame.shapes) for frame in self.frames), flat, 8 * flat)
        else:
            highest = np.clip(peak(self.frames[-1].shapes), density.max(), 2 * density.max())
        return float(1.15 * highest)


def as_run(run: Run) -> tuple[Trace[Any], Sequence[int]]:
    """A trace, and the steps of it to show. A slice loses an ending that it does not reach."""
    if isinstance(run, Step):
        raise ValueError(_("Expected a trace, not one step. For that, take a slice: trace[3:4]."))
    if not isinstance(run, Excerpt):
        return as_trace(run), range(len(run))
    if not run:
        raise ValueError(_("The slice is empty. The trace has {n} steps.").format(n=len(run.trace)))
    trace, indices = run.trace, sorted(run.indices)
    only_unfinished = trace.status == "max_iter" and not trace.falls  # as any slice may be
    if indices[-1] < len(trace) - 1 or only_unfinished:
        trace = Trace(trace.steps[: indices[-1] + 1], "max_iter", "")
    return trace, indices


def scene_for(
    run: Run,
    columns: Columns = None,
    colors: Any = None,
    *,
    steps: Sequence[int] | None = None,
    labels: bool = False,
    slides: bool = False,
) -> Scene:
    """The scene of a trace, or of a slice of one.

    There is a frame for each of `steps`: by default for all, unless they are too many. On
    `slides` every frame has to be drawn, so there may be fewer.
    """
    trace, among = as_run(run)
    if trace.model.components is None:
        stage = blank_stage(columns, colors)
        most = FEWEST_ITERATIONS if slides or trace.model.draw else MOST_ITERATIONS
    else:
        ringed = trace.failure.rows if trace.failure else ()
        stage = make_stage(trace.data, columns, trace[0].components, ringed, colors)
        if labels:
            stage = with_labels(stage, trace.data)
        most = _affordable(trace, stage)
    notes, tracks = list(stage.notes), list[Track]()
    if steps is None:
        steps = _thinned(trace, among, most)
        if len(steps) < len(among):
            note = _("{shown} of {of:,} iterations, thinning out as they go.")
            notes.append(note.format(shown=len(_iterations(steps)), of=len(_iterations(among))))
    frames = _frames(trace, stage, steps)
    if stage.kind == "blank":
        whole_run = _thinned(trace, range(len(trace)), MOST_ITERATIONS)
        tracks, left_out = make_tracks(trace, sorted({*steps, *whole_run}))
        if not trace.model.draw:
            notes += left_out
    if any(frame.shares and frame.shares.expected is not None for frame in frames):
        notes.append(_(HOLES[stage.kind]))
    return Scene(trace, stage, frames, make_curve(trace), notes, tracks)


def _frames(trace: Trace[Any], stage: Stage, indices: Sequence[int]) -> list[Frame]:
    model = trace.model
    frames: list[Frame] = []
    clusters = shares = None
    for index in indices:
        step, moved = trace[index], None
        follows = bool(frames) and frames[-1].index == index - 1
        has_new_q = step.phase == "E" or not follows
        if step.phase == "start":
            shares = None
        elif model.components and has_new_q:
            q = step.q
            shares = make_shares(stage, trace.data, q)
            before, clusters = clusters, getattr(q, "gamma", q).argmax(axis=1)
            if follows and before is not None:
                moved = int((clusters != before).sum())
        gap_is_zero = step.phase == "E" and not model.readers_e_step and (model.log_rho or model.Q)
        bound = step.objective if gap_is_zero else step.bound  # (9.72)
        caption = _caption(step, trace[max(index - 1, 0)].objective, moved)
        shapes = _shapes(trace, stage, step)
        frames.append(Frame(step, index, shapes, shares, bound, caption))
    return frames


def spaced(last: int, count: int) -> list[int]:
    """At most `count` of the numbers 1 to `last`: every early one, then ever fewer."""
    if last <= count:
        return list(range(1, last + 1))
    chosen = [1] if count > 1 else [last]
    for left in range(count - 1, 0, -1):
        chosen.append(max(chosen[-1] + 1, round(chosen[-1] * (last / chosen[-1]) ** (1 / left))))
    return chosen


def _shapes(trace: Trace[Any], stage: Stage, step: Step[Any]) -> Shapes:
    """A component that is to collapse never fades."""
    if stage.kind == "blank":
        return Shapes(np.empty((0, 0)), np.empty(0))
    shapes = make_shapes(stage, step.components)
    if trace.failure and trace.failure.status == "collapsed":
        failing = np.arange(len(shapes.mu)) == trace.failure.component
        return replace(shapes, opacity=np.where(failing, 1, shapes.opacity))
    return shapes


def _affordable(trace: Trace[Any], stage: Stage) -> int:
    """How many iterations to show: each costs a pass over all points, and γ for the drawn ones."""
    K = len(trace[-1].components.mu)
    affordable = min(500_000 // (len(stage.rows) * K), 30_000_000 // (len(trace.data) * K))
    return int(np.clip(affordable, FEWEST_ITERATIONS, MOST_ITERATIONS))


def _iterations(indices: Sequence[int]) -> list[int]:
    return sorted({(index + 1) // 2 for index in indices} - {0})


def _thinned(trace: Trace[Any], among: Sequence[int], count: int) -> list[int]:
    """The steps of `count` iterations, with the start and the first fall of the objective."""
    iterations = _iterations(among)
    kept = {0, *(iterations[n - 1] for n in spaced(len(iterations), count))}
    kept |= {index // 2 for index in trace.falls[:1]}
    return [index for index in among if (index + 1) // 2 in kept]


def _caption(step: Step[Any], before: float, moved: int | None) -> str:
    words = step.model.notation
    if step.phase == "start" and step.model.components is None:
        return _("The first guess, before any E step.")
    if step.phase == "start":
        return _("The first guess. No point belongs to a component yet.")
    if step.phase == "E":
        if moved is None:
            return words.e_does
        some = ngettext("{n:,} point changes sides.", "{n:,} points change sides.", moved)
        effect = some.format(n=moved) if moved else _("No point changes sides.")
        return f"{words.e_does} {effect}"
    name, sign = words.measure
    change = sign * (step.objective - before)
    if math.isclose(step.objective, before, rel_tol=1e-12):
        effect = _("The {name} stays where it is.")
    elif change > 0:
        effect = _("The {name} rises by {amount}.")
    else:
        effect = _("The {name} falls by {amount}.")
    amount = f"{abs(change):,.0f}" if 100 <= abs(change) < 1e9 else signed(abs(change), 3)
    return f"{words.m_does} {effect.format(name=name, amount=amount)}"
