"""A model that has no components: its own picture, and its parameters as paths or a table."""

import io
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from ...runs.checked_model import where
from ...runs.parameters import table
from ...runs.trace import Step
from ...text.language import _
from ..scene.curve import Track
from ..scene.palette import colour
from ..scene.stage import shortened
from ..scene.story import Scene
from .draw import iteration_axis
from .lettering import extent, write_table
from .style import INK, MUTED, Lettered, as_typed, grid, inches, look, pt

SIDES = ("left", "right", "bottom", "top")


def picture(ax: Axes, step: Step[Any]) -> None:
    """The model's own `draw`. An error gains the reader's line."""
    assert step.model.draw is not None
    try:
        with look():
            step.model.draw(ax, step.data, step)
    except Exception as error:
        note = _("It was raised in your draw, for {step!r}.").format(step=step.name)
        error.add_note(f"{note} {where(error)}".strip())
        if step.phase == "start":
            error.add_note(_("At the start there has been no E step, so step.q is None."))
        raise


def pictures(scene: Scene) -> Iterator[bytes]:
    """A small PNG of the model's own picture for each frame."""
    margins: dict[str, float] = {}
    for frame in scene.frames:
        fig, ax = grid(Lettered(figsize=(5.6, 3.9), dpi=125))
        canvas = FigureCanvasAgg(fig)
        fig.subplots_adjust(**margins)
        picture(ax, frame.step)
        if not margins:  # once, so that the axes stand still
            fig.tight_layout(pad=1.6)
            margins = {side: getattr(fig.subplotpars, side) for side in SIDES}
        canvas.draw()
        image = Image.fromarray(np.asarray(canvas.buffer_rgba())[..., :3])
        image = image.quantize(128, Image.Quantize.FASTOCTREE)  # many frames, so the quick way
        # Off-white paper would show as a box on the page.
        image.putpalette([255 if level > 250 else level for level in image.getpalette() or ()])
        buffer = io.BytesIO()
        image.save(buffer, "png")
        yield buffer.getvalue()


def parameters(ax: Axes, step: Step[Any], size: float) -> None:
    """As much of the parameters' table as fits on `ax`."""
    ax.set_axis_off()
    head, *rows = ([shortened(name), *cells] for name, *cells in table(step.params))
    width, height = inches(ax)
    shown = [head, *rows]
    while len(rows) > 1 and extent(shown)[1] * 0.8 * size > height:
        rows.pop()
        shown = [head, *rows, ["…", *[""] * (len(head) - 1)]]
    write_table(ax, shown, min(size, *np.divide((width, height), extent(shown))))


def track(ax: Axes, scene: Scene, path: Track, until: int) -> None:
    """One part of the parameters over the run, faint beyond step `until`."""
    x, now = np.divide(path.indices, 2), path.indices.index(until)
    labelled: list[float] = []  # the heights that have a label
    apart = np.ptp(path.limits) * pt(9) / 72 / inches(ax)[1]  # labels any closer would overlap
    beside: Any = {"textcoords": "offset points", "va": "center", "fontsize": pt(8)}
    for j, (label, y) in enumerate(zip(path.labels, path.values.T, strict=True)):
        ink = colour(j, scene.stage.colours)
        ax.plot(x, y, color=ink, linewidth=1.2, alpha=0.25)
        ax.plot(x[: now + 1], y[: now + 1], "o-", color=ink, lw=2, markevery=[-1], mec="white")
        if all(abs(y[now] - other) > apart for other in labelled):
            labelled.append(y[now])
            ax.annotate(label, (x[now], y[now]), (5, 0), color=MUTED, **beside)
    iteration_axis(ax, scene)
    ax.set_ylim(path.limits)
    ax.set_title(path.name, loc="left", color=INK, fontsize=pt(10), **as_typed())
