"""Lesson 0: a mixture on a line, with few enough points to see how each is shared."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import gmm
from ..numerics import Array
from ..runs.trace import Step
from ..text.language import _
from ..views import plot
from ..views.flipbook import Flipbook, flipbook
from ..views.stills.draw import pies
from . import marks

TOP = 0.3  # every panel has the same scale, so that they can be compared


def _picture(ax: Axes, step: Step[gmm.GMM]) -> None:
    """Each component's numbers and its weight × density, above the points as pies."""
    x, params = step.data.X[:, 0], step.params
    grid, row = np.linspace(x.min() - 3, x.max() + 3, 300), -0.12 * TOP
    for k, curve in enumerate(np.exp(gmm.log_joint(grid, params)).T):
        ax.fill_between(grid, curve, color=plot.COLOURS[k], alpha=0.12, linewidth=0)
        ax.plot(grid, curve, color=plot.COLOURS[k], linewidth=2, gid="component")
        pi, mu, variance = params.pi[k], params.mu[k, 0], params.Sigma[k, 0, 0]
        words = f"π = {pi:.2f}   μ = {mu:.2f}   σ² = {variance:.2f}"
        pen: Any = {"color": plot.COLOURS[k], "weight": "bold", "size": 9.5, "ha": "right"}
        ax.annotate(words, (0.99, 0.92 - 0.09 * k), xycoords="axes fraction", **pen)
    if step.gamma is None:
        ax.plot(x, np.full(len(x), row), "o", color=plot.GREY, markersize=17, markeredgewidth=0)
    else:
        pies(ax, np.column_stack([x, np.full(len(x), row)]), step.gamma, size=17)
    ax.set(xlim=grid[[0, -1]], ylim=(2 * row, TOP), xticks=x, yticks=[0, 0.1, 0.2, 0.3])
    ax.set(xlabel="x", ylabel=_("weight × density"))
    ax.spines["left"].set_bounds(0, TOP)


def _side_by_side(steps: Mapping[str, Step[gmm.GMM]]) -> Figure:
    fig, panels = marks.row(steps, (9.2, 2.9))
    for ax, step in panels:
        _picture(ax, step)
    return fig


def before_and_after(x: Array, start: gmm.GMM) -> Figure:
    """The start, and where EM ends."""
    trace = gmm.run(x, start)
    return _side_by_side({_("Our guess"): trace[0], _("What EM makes of it"): trace[-1]})


def iteration(x: Array, start: gmm.GMM) -> Figure:
    """One E step, and the M step that follows it."""
    e, m = gmm.run(x, start, max_iter=1)[1:]
    return _side_by_side({_("E step: share out the points"): e, _("M step: refit the curves"): m})


def half_steps(x: Array, start: gmm.GMM, iterations: int) -> Flipbook:
    """A page for each half-step, beside the log-likelihood so far."""
    trace = gmm.run(x, start, tol=0, max_iter=iterations)

    def draw(i: int) -> Figure:
        fig, (left, right) = marks.page(2, 1, (9.2, 3.2), width_ratios=[3, 2])
        step, so_far = trace[i], trace.objectives[: i // 2 + 1]
        _picture(left, step)
        marks.title(left, step.name)
        right.plot(trace.objectives, ".-", color="#dfe2e6")
        right.plot(so_far, "o-", color=plot.INK, markersize=4)
        right.set(xlabel=_("iterations finished"))
        marks.title(right, _("log-likelihood ℓ = {ell:.2f}").format(ell=step.objective))
        return fig

    return flipbook(draw, range(len(trace)), lambda i: trace[i].name, still=len(trace) // 2 + 1)
