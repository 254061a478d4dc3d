"""Lesson 2: the pull of the points on a mean, and Q beside the log-likelihood."""

from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from .. import gmm
from ..data.dataset import Dataset
from ..numerics import Array, entropy
from ..text.language import _
from ..views import plot
from ..views.flipbook import Flipbook, flipbook
from ..views.scene.climb import Climb, Free, climb
from . import marks

BLUE = plot.COLOURS[0]


def pulls(data: Dataset, params: gmm.GMM) -> Figure:
    """A panel for each component: a spring to every point, and an arrow to the new mean."""
    gamma = gmm.e_step(data, params)
    new = gmm.m_step(data, gamma)
    fig, axes = plot.figure(len(params.pi), size=(9.6, 2.9), sharey=True, squeeze=False)
    for k, (ax, mu) in enumerate(zip(axes[0], params.mu, strict=True)):
        springs = [np.array([mu, x]) for x in data.X]
        ax.add_collection(
            LineCollection(springs, colors=plot.COLOURS[k], alpha=0.3 * gamma[:, k], linewidths=0.8)
        )
        marks.shaded(ax, data, gamma[:, k], k)
        ax.plot(*mu, "o", color="white", markeredgecolor=plot.INK, markersize=7, zorder=8)
        marks.arrow(ax, mu, new.mu[k])
        marks.title(ax, _("component {k}").format(k=k))
        ax.label_outer()
    return fig


def labellings(x: Array, params: gmm.GMM, ax: Axes | None = None) -> None:
    """Q as the average over every labelling of a few points x (N,), against the first mean."""
    ax = ax or plot.figure(size=(6.2, 3.7))[1]
    rows, labels = np.arange(len(x)), list(product(range(len(params.pi)), repeat=len(x)))
    grid = params.mu[0, 0] + np.linspace(-2.5, 3.5, 121)
    log_joints = np.array([gmm.log_joint(x, Free(params, "mu", 0).params(mean)) for mean in grid])
    complete = log_joints[:, rows, labels].sum(axis=2)  # (9.36), a column for each labelling
    chances = gmm.e_step(x, params)[rows, labels].prod(axis=1)
    Q = complete @ chances
    for curve, strength in zip(complete.T, np.sqrt(chances / chances.max()), strict=True):
        ax.plot(grid, curve, color=plot.MUTED, alpha=0.06 + 0.7 * strength, linewidth=1)
    ax.plot(grid, Q, "--", color=BLUE, linewidth=2.6, label=_("their average, Q"), gid="Q")
    ax.plot(grid[Q.argmax()], Q.max(), "^", color=BLUE, ms=10, gid="top")
    ax.set(xlim=grid[[0, -1]], ylim=(Q.min() - 3, complete.max() + 1.5))
    ax.set(xlabel=_("blue mean μ"), ylabel=_("complete-data log-likelihood"))
    marks.title(ax, _("All {n} labellings: darker is more probable").format(n=len(labels)))
    marks.legend(ax, "upper right")


def _step(ax: Axes, run: Climb, n: int, low: float, high: float) -> None:
    """After n updates: Q, raised to touch ℓ, and the step to its top, from `low` to `high`."""
    grid, ell, raised = run.grid, run.objective, run.bounds[n]
    old, new = run.path[n : n + 2]
    ell_old, ell_new = run.trace.objectives[n : n + 2]
    ax.plot(grid, ell, color=plot.INK, label="ℓ", gid="ell")
    ax.plot(grid, raised, "--", color=BLUE, linewidth=2.2, label=_("Q + constant"), gid="Q")
    ax.plot([new, new], [raised.max(), ell_new], ":", color=BLUE)
    here, there = _("current mean, {mu:.2f}"), _("top of Q, {mu:.2f}")
    ax.plot(old, ell_old, "o", color=plot.INK, ms=8, label=here.format(mu=old))
    ax.plot(new, raised.max(), "^", color=BLUE, ms=9, label=there.format(mu=new), gid="new")
    ax.plot(grid[ell.argmax()], ell.max(), "*", color=plot.COLOURS[4], ms=13, label=_("top of ℓ"))
    near = (low <= grid) & (grid <= high)
    margin = 0.1 * np.ptp(ell[near])
    ax.set(xlim=(max(low, grid[0]), high), ylim=(ell[near].min() - margin, ell.max() + margin))
    ax.set(xlabel=_("blue mean μ"), ylabel=_("log-likelihood"))
    marks.title(ax, _("Q, raised until it touches ℓ"))
    marks.legend(ax, "best")


def touching(x: Array, params: gmm.GMM) -> Figure:
    """Q where it lies, below ℓ, and then raised to touch it, against the first mean."""
    fig, (left, right) = plot.figure(2, size=(9.2, 3.9))
    run, constant = climb(x, params), entropy(gmm.e_step(x, params))  # (9.74)
    old, ell_old = run.path[0], run.trace.objectives[0]
    low, high = old - 4.5, old + 1
    near = (low <= run.grid) & (run.grid <= high)
    left.plot(run.grid[near], run.objective[near], color=plot.INK, label="ℓ")
    left.plot(run.grid[near], run.bounds[0, near] - constant, "--", color=BLUE, lw=2.2, label="Q")
    marks.arrow(left, [old, ell_old - constant], [old, ell_old], plot.MUTED)
    left.text(old - 0.1, ell_old - constant / 2, _("the constant"), ha="right", size=11)
    left.set(xlim=(low, high), xlabel=_("blue mean μ"), ylabel=_("log-likelihood"))
    marks.title(left, _("Q lies below ℓ"))
    marks.legend(left, "center left")
    _step(right, run, 0, low, high)
    return fig


def expectation(x: Array, params: gmm.GMM) -> Figure:
    """`labellings`, beside the step that their average leads to."""
    fig, (left, right) = plot.figure(2, size=(9.2, 3.5))
    labellings(x, params, left)
    _step(right, climb(x, params), 0, *left.get_xlim())
    return fig


def parabolas(data: Dataset, start: gmm.GMM, iterations: int) -> Flipbook:
    """ℓ and Q above the data of a 1-D mixture, before and after each update of the first mean."""
    run = climb(data, start)

    def draw(n: int) -> Figure:
        fig, (top, bottom) = marks.page(1, 2, (7, 5), sharex=True, height_ratios=[5, 3])
        plot.mixture(data, run.trace[2 * n].params, bottom)
        _step(top, run, n, data.X.min() - 0.5, data.X.max() + 0.5)
        top.set_xlabel("")
        marks.legend(top, "upper right")
        return fig

    pages = range(min(iterations + 1, run.trace.iterations))
    return flipbook(draw, pages, _("updates so far"), still=1)
