"""Lesson 0: a mixture on a line, with few enough points to see how each is shared."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import gmm
from ..numerics import Array
from ..text.language import _
from ..views import plot
from ..views.flipbook import Flipbook, flipbook
from ..views.stills.draw import pies
from . import marks

TOP = 0.3  # every panel has the same scale, so that they can be compared
Scene = tuple[gmm.GMM, Array | None]  # the parameters, and gamma (N, K) once there is one


def line(ax: Axes, x: Array, params: gmm.GMM, gamma: Array | None = None) -> None:
    """Each component's weight × density, above the points x (N,) as pies cut by gamma (N, K)."""
    grid, row = np.linspace(x.min() - 3, x.max() + 3, 300), -0.12 * TOP
    for k, curve in enumerate(np.exp(gmm.log_joint(grid, params)).T):
        ax.fill_between(grid, curve, color=plot.COLOURS[k], alpha=0.12, linewidth=0)
        ax.plot(grid, curve, color=plot.COLOURS[k], linewidth=2, gid="component")
    if gamma is None:
        ax.plot(x, np.full(len(x), row), "o", color=plot.GREY, markersize=17, markeredgewidth=0)
    else:
        pies(ax, np.column_stack([x, np.full(len(x), row)]), gamma, size=17)
    ax.set(xlim=grid[[0, -1]], ylim=(2 * row, TOP), xticks=x, yticks=[0, 0.1, 0.2, 0.3])
    ax.set(xlabel="x", ylabel=_("weight × density"))
    ax.spines["left"].set_bounds(0, TOP)


def _scene(ax: Axes, x: Array, title: str, params: gmm.GMM, gamma: Array | None) -> None:
    line(ax, x, params, gamma)
    numbers = zip(params.pi, params.mu.ravel(), params.Sigma.ravel(), strict=True)
    for k, (pi, mu, var) in enumerate(numbers):
        words = f"π = {pi:.2f}   μ = {mu:.2f}   σ² = {var:.2f}"
        pen: Any = {"color": plot.COLOURS[k], "weight": "bold", "size": 9.5, "ha": "right"}
        ax.annotate(words, (0.99, 0.92 - 0.09 * k), xycoords="axes fraction", **pen)
    marks.title(ax, title)


def panels(x: Array, scenes: Mapping[str, Scene]) -> Figure:
    """Named scenes side by side, each with its parameters written out."""
    fig, axes = plot.figure(len(scenes), size=(9.2, 2.9), sharey=True, squeeze=False)
    for ax, (title, scene) in zip(axes[0], scenes.items(), strict=True):
        _scene(ax, x, title, *scene)
        ax.label_outer()
    return fig


def before_and_after(x: Array, start: gmm.GMM) -> Figure:
    """The start, and where EM ends."""
    end = gmm.run(x, start)
    return panels(
        x, {_("Our guess"): (start, None), _("What EM makes of it"): (end.params, end.gamma)}
    )


def iteration(x: Array, start: gmm.GMM) -> Figure:
    """One E step, and the M step that follows it."""
    gamma = gmm.e_step(x, start)
    e, m = (start, gamma), (gmm.m_step(x, gamma), gamma)
    return panels(x, {_("E step: share out the points"): e, _("M step: refit the curves"): m})


def half_steps(x: Array, start: gmm.GMM, iterations: int) -> Flipbook:
    """A page for each half-step, beside the log-likelihood so far."""
    trace = gmm.run(x, start, tol=0, max_iter=iterations)

    def draw(i: int) -> Figure:
        fig, (left, right) = marks.page(2, 1, (9.2, 3.2), width_ratios=[3, 2])
        step, so_far = trace[i], trace.objectives[: i // 2 + 1]
        _scene(left, x, step.name, step.params, step.gamma)
        right.plot(trace.objectives, ".-", color="#dfe2e6")
        right.plot(so_far, "o-", color=plot.INK, markersize=4)
        right.set(xlabel=_("iterations finished"))
        marks.title(right, _("log-likelihood ℓ = {ell:.2f}").format(ell=step.objective))
        return fig

    return flipbook(draw, range(len(trace)), lambda i: trace[i].name, still=len(trace) // 2 + 1)
