"""Filmstrips: a few steps of a run, side by side on one sheet."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...runs.parameters import table
from ...runs.trace import Trace
from ..scene.stage import Columns
from ..scene.story import Run, Scene, as_run, scene_for
from . import any_model, draw
from .lettering import extent, height, wrapped
from .style import INK, MUTED, Lettered, as_typed, grid, letter, pt

Size = tuple[float, float] | None  # inches


def highlights(trace: Trace[Any], count: int = 6) -> list[int]:
    """Indices of the start, the first E and M steps, the end, and the steps where most happens."""
    last = len(trace) - 1
    if len(trace) <= count:
        return list(range(len(trace)))
    chosen = [last, 0, 2, 1][:count]
    # The first jump would swamp the rest, so progress is counted from after it.
    progress = np.cumsum(abs(np.diff(trace.objectives[1:].clip(-1e300))))
    for share in np.linspace(0.2, 0.85, count - len(chosen)):
        target = 4 + 2 * np.searchsorted(progress, share * progress[-1:].sum())
        free = [index for index in range(len(trace)) if index not in chosen]
        # The nearest M step, or E step once those are used up.
        chosen.append(min(free, key=lambda index: (index % 2, abs(index - target))))
    return sorted(chosen)


def _panels(trace: Trace[Any], among: Sequence[int]) -> Sequence[int]:
    """The highlights of a whole run. Of a slice, every step, or twelve that are evenly spaced."""
    if len(among) == len(trace) and (trace.message or len(among) > 12):
        return highlights(trace)
    places = np.linspace(0, len(among) - 1, min(len(among), 12))
    return [among[round(place)] for place in places]


def lay_out(
    fig: Figure, scene: Scene, title: str = "", size: Size = None, bare: bool = False
) -> Figure:
    """The scene's frames on an empty figure. A blank stage gets the run's curves under them."""
    panels = len(scene.frames)
    ncols = 3 if panels in (5, 6) else min(panels, 4)
    if scene.frames[0].shapes.A is not None:  # each panel has a matrix beside it
        ncols = min(ncols, 2)
    nrows, panel_width = ceil(panels / ncols), min(9.6 / ncols, 4.6)
    curves = 1 + len(scene.tracks) if scene.stage.kind == "blank" and not bare else 0
    curve_rows = ceil(curves / 3)
    curve_cols = ceil(curves / curve_rows) if curves else 0

    width = size[0] if size else max(ncols * panel_width, 3.2 * curve_cols)
    heights = [nrows * (_panel_height(scene, panel_width) + pt(0.55)), 2.2 * curve_rows]
    title = wrapped(title, width - 0.4, pt(12))
    later_lines = title.partition("\n")[2]
    fig.set_size_inches(size or (width, sum(heights) + 0.45 + height(later_lines, pt(12))))
    fig.set(layout_engine="constrained", facecolor="white")
    if title:
        fig.suptitle(title, color=INK, fontsize=pt(12), **as_typed())
    top: Any = fig
    if curves:
        top, bottom = top.subfigures(2, height_ratios=heights)
        _curves(list(grid(bottom, curve_cols, curve_rows, squeeze=False)[1].flat), scene)
    return fill(list(grid(top, ncols, nrows, squeeze=False)[1].flat), scene, bare)


def _curves(axes: list[Axes], scene: Scene) -> None:
    """The whole run: its objective, and then the parameters' paths."""
    first, *others = axes
    draw.curve_axes(first, scene)
    first.lines[0].set(color=INK, linewidth=2)
    first.set_title(first.get_ylabel(), loc="left", color=INK, fontsize=pt(10))
    first.set_ylabel("")
    for ax, track in zip(others, scene.tracks, strict=False):
        any_model.track(ax, scene, track, len(scene.trace) - 1)
    for ax in others[len(scene.tracks) :]:
        ax.set_axis_off()


def _panel_height(scene: Scene, width: float) -> float:
    stage = scene.stage
    wide, tall = np.ptp(stage.limits, axis=1) if stage.kind == "plane" and stage.equal else (3, 2)
    most = 1.6 if stage.kind == "series" else 3
    if stage.kind == "blank" and scene.trace.model.draw is None:  # it holds only a table
        most = min(most, extent(table(scene.trace.params))[1] * pt(9) * 1.5)
    return min((width - 0.3) * tall / wide, most)


def fill(axes: list[Axes], scene: Scene, bare: bool = False) -> Figure:
    """Draw one frame on each of `axes`. If `bare`, write nothing round them."""
    trace, stage = scene.trace, scene.stage
    for ax, frame in zip(axes, scene.frames, strict=False):
        if trace.model.draw:
            any_model.picture(ax, frame.step)
        elif stage.kind == "blank":
            any_model.parameters(ax, frame.step, pt(9))
        else:
            draw.axes(ax, stage)
            draw.picture(ax, scene, frame, size=0.5)
            draw.transitions_beside(ax, frame.shapes.A, stage.colours)
        if not bare:
            lines = [frame.step.name, scene.reading(frame.step), ax.get_title()]
            ax.set_title("")  # one that the model's own picture has would lie on top of ours
            ax.set_title("\n".join(lines).strip(), fontsize=pt(9), color=INK, loc="left")
        if (place := ax.get_subplotspec()) and stage.kind not in ("tiles", "blank"):
            below = ax.get_xlabel()
            ax.label_outer()
            if axes.index(ax) + place.get_gridspec().ncols >= len(scene.frames):  # none below it
                ax.tick_params(labelbottom=True)
                ax.set_xlabel(below, **as_typed())
    for ax in axes[len(scene.frames) :]:
        ax.set_axis_off()
    fig = axes[0].get_figure(root=True)
    assert fig is not None
    ending = trace.message if trace.failure or trace.falls else ""
    notes = " ".join([*scene.notes, ending]).strip()
    if notes and not bare:
        text = wrapped(notes, fig.get_figwidth() - 0.4, pt(8.5))
        fig.supxlabel(text, fontsize=pt(8.5), color=MUTED, **as_typed())
    letter(fig)
    if stage.equal and (engine := fig.get_layout_engine()):
        engine.execute(fig)  # axes of a fixed shape need more passes, or their titles are cut off
        engine.execute(fig)
    return fig


def sheet(
    run: Run,
    columns: Columns = None,
    title: str = "",
    colors: Any = None,
    size: Size = None,
    bare: bool = False,
) -> Figure:
    """The default filmstrip, on a figure that pyplot does not know of and so will not show."""
    trace, among = as_run(run)
    scene = scene_for(trace, columns, colors, steps=_panels(trace, among))
    return lay_out(Lettered(), scene, title, size, bare)
