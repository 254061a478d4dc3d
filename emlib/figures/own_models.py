"""Lesson 14's pictures. `coins`, `poissons` and `lines` are each a `draw` for `emlib.Model`."""

from math import factorial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..numerics import Array
from ..runs.trace import Step
from ..text.language import _
from ..views import plot
from ..views.scene.palette import tints
from .marks import legend, page, title


def lifetimes(t: Array, end: float) -> Figure:
    """A line for each battery, up to its time t (N,). Those that outlast `end` go on, dotted."""
    fig, ax = page(1, 1, (6.4, 3.4))
    t, rows = np.sort(t), np.arange(1, len(t) + 1)
    failed = t < end
    ax.hlines(rows, 0, t, color=plot.GREY, linewidth=1, alpha=0.6)
    ax.plot(t[failed], rows[failed], "o", color=plot.COLOURS[0], ms=3, label=_("ran out"))
    running = {"color": plot.COLOURS[1], "linestyle": ":", "label": _("still running")}
    ax.hlines(rows[~failed], end, 1.4 * end, linewidth=1.2, **running)
    ax.text(1.47 * end, rows[~failed].mean(), "?", color=plot.COLOURS[1], size=22, va="center")
    ax.axvline(end, color=plot.INK, linewidth=1)
    ax.set(xlabel=_("hours"), ylabel=_("battery"), xlim=(0, 1.9 * end), ylim=(0, len(t) + 1))
    ax.locator_params(axis="x", steps=[1, 5, 10])
    legend(ax, "lower right")
    return fig


def three_problems(heads: Array, table: Array, tones: Array) -> Figure:
    """The data alone."""
    fig, axes = plot.figure(3, size=(9.6, 2.8))
    coins(axes[0], heads)
    poissons(axes[1], table)
    lines(axes[2], tones)
    questions = _("Which coin?"), _("Which kind of day?"), _("Which line?")
    for ax, question in zip(axes, questions, strict=True):
        title(ax, question)
    return fig


def coins(ax: Axes, heads: Array, step: Step[Any] | None = None) -> None:
    """A bar for each set of ten tosses, shared between the coins, and a line for each coin."""
    sets = np.arange(1.0, len(heads) + 1)
    _bars(ax, sets, heads, None if step is None else step.q)
    thetas = [] if step is None else step.params
    for k, theta in enumerate(thetas):
        ax.axhline(10 * theta, color=plot.COLOURS[k], linewidth=2)
        side = 1 if theta == max(thetas) else -1  # so that the two labels do not overlap
        label = f"θ{'₀₁'[k]} = {theta:.3f}"
        ax.text(sets[-1] + 0.55, 10 * theta + 0.55 * side, label, va="center", fontsize=9)
    ax.set(xlabel=_("set of ten tosses"), ylabel=_("heads"), xticks=sets, ylim=(0, 10))
    if step is not None:
        ax.set_xlim(0.4, sets[-1] + 2.6)


def poissons(ax: Axes, table: Array, step: Step[Any] | None = None) -> None:
    """The days with each count, shared between two Poissons, and the days that each predicts."""
    x, days = table.T
    _bars(ax, x, days, None if step is None else step.q)
    if step is not None:
        *rates, pi = step.params
        scale = days.sum() / np.array([factorial(int(count)) for count in x])
        for k, (weight, rate) in enumerate(zip([pi, 1 - pi], rates, strict=True)):
            name = f"π = {weight:.3f}, λ = {rate:.3f}"
            expected = scale * weight * np.exp(-rate) * rate**x
            ax.plot(x, expected, "o-", color=plot.COLOURS[k], label=name)
        legend(ax, "upper right")
    ax.set(xlabel=_("notices in a day"), ylabel=_("days"), xticks=x, ylim=(0, 1.4 * days.max()))


def lines(ax: Axes, X: Array, step: Step[Any] | None = None) -> None:
    """The points, tinted by γ, and each line with a band of two standard deviations."""
    gamma = None if step is None else step.q
    ink = plot.GREY if gamma is None else tints(gamma)
    ax.scatter(X[:, 0], X[:, 1], s=14, color=ink, zorder=3)
    ends = np.array([X[:, 0].min(), X[:, 0].max()])
    fits = [] if step is None else zip(step.params["line"], step.params["sd"], strict=True)
    for k, (line, sd) in enumerate(fits):
        y = np.polyval(line, ends)
        ax.plot(ends, y, color=plot.COLOURS[k], linewidth=2)
        ax.fill_between(
            ends, y - 2 * sd, y + 2 * sd, color=plot.COLOURS[k], alpha=0.13, linewidth=0
        )
    ax.set(xlabel=_("stretch of the overtones"), ylabel=_("ratio that was tuned"), ylim=(1, 3.6))


def crawl(runs: dict[str, Array], summit: float) -> Figure:
    """How far each run is below the highest log-likelihood, `summit`, against the EM steps."""
    fig, ax = page(1, 1, (6.4, 2.9))
    for name, (spent, heights) in runs.items():
        ax.semilogy(spent, np.maximum(summit - heights, 1e-9), linewidth=2, label=name)
    ax.set(xlabel=_("EM steps"), ylabel=_("distance below the maximum"), ylim=(1e-8, 30))
    legend(ax, "upper right")
    return fig


def _bars(ax: Axes, x: Array, heights: Array, gamma: Array | None) -> None:
    if gamma is None:
        ax.bar(x, heights, color=plot.GREY, alpha=0.6)
        return
    for k in range(gamma.shape[1]):
        below = heights * gamma[:, :k].sum(axis=1)
        ax.bar(x, heights * gamma[:, k], bottom=below, color=plot.COLOURS[k], alpha=0.35)
