"""Still pictures. Each draws on `ax` if you give one, and returns what it drew on.

Ellipses are drawn at Mahalanobis radius 1 (solid) and 2 (dashed). `columns` chooses one or two
columns by name or position, and `labels=True` shapes the points by their known labels.
`colors` is a list of the components' colours.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .. import gmm, hmm, missing
from ..data.checks import as_responsibilities
from ..data.dataset import Data, Dataset, as_dataset
from ..runs.model import components_of
from ..runs.trace import Step, Trace, as_trace
from ..text.language import _
from .scene.palette import COLOURS, GREY, colour
from .scene.shapes import make_shapes, make_shares
from .scene.stage import Columns, chosen_columns, make_stage, with_labels
from .scene.story import Scene, scene_for
from .stills import any_model, draw
from .stills.filmstrip import fill, highlights, lay_out
from .stills.scores import scores
from .stills.style import INK, MUTED, Lettered, as_typed, figure, letter, pt

__all__ = [
    "COLOURS", "GREY", "INK", "MUTED", "components", "figure", "filmstrip", "gap", "mixture",
    "objective", "points", "scores",
]  # fmt: skip


def points(
    X: Data,
    gamma: ArrayLike | None = None,
    ax: Axes | None = None,
    *,
    columns: Columns = None,
    labels: bool = False,
    colors: Sequence[Any] | None = None,
) -> Axes:
    """The data, tinted by gamma (N, K) if it is given. Many on a line appear as a histogram."""
    data = as_dataset(X, missing=True)
    stage = make_stage(data, chosen_columns(data, columns), colors=colors)
    if labels:
        stage = with_labels(stage, data)
    shares = None
    if gamma is not None:
        shares = make_shares(stage, data, as_responsibilities(gamma, len(data)))
    ax = ax or figure()[1]
    draw.axes(ax, stage)
    if stage.density is not None:
        draw.density_axis(ax, stage, 1.3 * stage.density.max())
    elif stage.handful:
        ax.set(yticks=[], ylabel="")
    draw.points(ax, stage, shares, _size(ax))
    shown = len(stage.rows)
    if stage.kind == "line":  # a row that lacks the only column has no place
        shown -= len(stage.holed)
    if shown < len(data):
        _note(ax, [_("{shown:,} of the {N:,} rows are drawn.").format(shown=shown, N=len(data))])
    letter(ax)
    return ax


def components(
    params: gmm.GMM, ax: Axes | None = None, *, colors: Sequence[Any] | None = None
) -> Axes:
    """A Gaussian mixture alone, in its first two dimensions, on top of whatever `ax` holds."""
    sd = np.sqrt(params.Sigma.diagonal(axis1=1, axis2=2))
    corners = Dataset(np.vstack([params.mu - 2.5 * sd, params.mu + 2.5 * sd]))
    stage = make_stage(corners, chosen_columns(corners), colors=colors)
    ax = ax or figure()[1]
    if not ax.has_data():
        draw.axes(ax, stage)
    draw.components(ax, stage, make_shapes(stage, components_of(params)), _size(ax), pin=False)
    letter(ax)
    return ax


def mixture(
    what: Step[Any] | Trace[Any] | Data,
    params: gmm.GMM | None = None,
    ax: Axes | None = None,
    *,
    columns: Columns = None,
    labels: bool = False,
    colors: Sequence[Any] | None = None,
) -> Axes:
    """Points and components: of a step, of a trace's end, or of data X under `params`."""
    if isinstance(what, Step):
        trace: Trace[Any] = Trace((what,), "max_iter", "")
    elif isinstance(what, Trace):
        trace = what
    elif params is None:
        raise ValueError(_("Give plot.mixture a step, a trace, or both data and parameters."))
    else:
        data = as_dataset(what, missing=True)
        model: Any = gmm if data.complete else missing
        if isinstance(params, hmm.HMM):
            model = hmm
        trace = model.run(data, params, max_iter=0)
    if trace.model.draw:
        ax = ax or figure()[1]
        any_model.picture(ax, trace[-1])
        return ax
    A = trace[-1].components.A  # this refuses a model that has no components
    scene = scene_for(replace(trace, steps=trace.steps[-1:]), columns, colors, labels=labels)
    stage, (frame,) = scene.stage, scene.frames
    # A trace is tinted by one more E step, unless a step of the reader's has already failed.
    if not isinstance(what, Step) and trace.status != "invalid":
        frame = replace(frame, shares=make_shares(stage, trace.data, trace.q))
    ax = ax or figure()[1]
    draw.axes(ax, stage)
    draw.picture(ax, scene, frame, _size(ax))
    draw.transitions_beside(ax, A, stage.colours)
    _note(ax, stage.notes)
    letter(ax)
    return ax


def objective(trace: Trace[Any], ax: Axes | None = None, *, bound: bool = False) -> Axes:
    """The objective at every half-step: level through E, rising through M."""
    scene = _curves(trace, bound)
    ax = ax or figure()[1]
    draw.curve_axes(ax, scene)
    draw.curve(ax, scene, len(scene.frames) - 1, bound)
    if bound:
        ax.legend(frameon=False, fontsize=pt(9), loc="center right")
    letter(ax)
    return ax


def gap(trace: Trace[Any], ax: Axes | None = None) -> Axes:
    """The gap between objective and bound that each M step opens, on a log scale."""
    scene = _curves(trace, bound=True)
    after_m = scene.frames[2::2]
    iterations = np.array([frame.step.iteration for frame in after_m])
    gaps = np.array([frame.step.objective - (frame.bound or 0) for frame in after_m])
    ax = ax or figure()[1]
    ax.plot(iterations[gaps > 0], gaps[gaps > 0], ".-", color=colour(6))
    draw.iteration_axis(ax, scene)
    ax.set(yscale="log", ylabel=_("{gap} after M").format(gap=trace.model.notation.gap))
    letter(ax)
    return ax


def filmstrip(
    trace: Trace[Any],
    steps: Sequence[int] | None = None,
    ax: Any = None,
    *,
    columns: Columns = None,
    colors: Sequence[Any] | None = None,
) -> Figure:
    """Panels for the given indices of the trace: by default six, where most happens.

    `ax` is a list or array of axes, one a panel.
    """
    trace = as_trace(trace)
    if steps is None:
        steps = highlights(trace, 6 if ax is None else np.size(ax))
    if not len(steps) or not all(-len(trace) <= index < len(trace) for index in steps):
        problem = _("steps must be indices into the trace's {n} steps, not {steps}.")
        raise ValueError(problem.format(n=len(trace), steps=steps))
    scene = scene_for(trace, columns, colors, steps=[index % len(trace) for index in steps])
    if ax is None:
        import matplotlib.pyplot as plt  # only here: exports and widgets need no window

        return lay_out(plt.figure(FigureClass=Lettered), scene)
    if np.size(ax) < len(steps):
        problem = _("{n} steps need as many axes, but ax has {given}.")
        raise ValueError(problem.format(n=len(steps), given=np.size(ax)))
    return fill(list(np.ravel(ax)), scene)


def _curves(trace: Trace[Any], bound: bool) -> Scene:
    is_cheap = as_trace(trace).model.components is None  # a frame then takes no E step
    scene = scene_for(trace, steps=range(len(trace)) if is_cheap else None)
    if bound and not scene.bounded:
        problem = _("This model gives only its objective, so there is no bound or gap to draw.")
        raise ValueError(problem)
    return scene


def _size(ax: Axes) -> float:
    """Smaller marks for a smaller panel."""
    width = ax.get_position(original=True).width * ax.figure.bbox.width / ax.figure.dpi
    return float(np.clip(width / 4.5, 0.45, 1))


def _note(ax: Axes, notes: list[str]) -> None:
    if notes:
        pen = {"fontsize": pt(8), "color": MUTED, "ha": "center", "va": "top", **as_typed()}
        ax.annotate("\n".join(notes), (0.5, -0.3), xycoords=ax.xaxis.label, **pen)
