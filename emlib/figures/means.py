"""Lesson 2: the pull of the points on a mean, and Q beside the log-likelihood."""

from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .. import gmm
from ..data.dataset import Dataset
from ..numerics import Array
from ..text.language import _
from ..views import plot
from ..views.flipbook import Flipbook, flipbook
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


def _moved(params: gmm.GMM, mean: float) -> gmm.GMM:
    return gmm.GMM(params.pi, [mean, *params.mu[1:, 0]], params.Sigma)


def labellings(x: Array, params: gmm.GMM, ax: Axes | None = None) -> None:
    """Q as the average over every labelling of a few points x (N,), against the first mean."""
    ax = ax or plot.figure(size=(6.2, 3.7))[1]
    rows, labels = np.arange(len(x)), list(product(range(len(params.pi)), repeat=len(x)))
    grid = params.mu[0, 0] + np.linspace(-2.5, 3.5, 121)
    log_joints = np.array([gmm.log_joint(x, _moved(params, mean)) for mean in grid])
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


def _heights(x: Array, params: gmm.GMM, means: ArrayLike) -> tuple[Array, Array]:
    """ℓ and Q at each of `means` for the first component, with gamma frozen at `params`."""
    log_joints = np.array([gmm.log_joint(x, _moved(params, mean)) for mean in np.ravel(means)])
    ell = np.logaddexp.reduce(log_joints, axis=2).sum(axis=1)
    return ell, (gmm.e_step(x, params) * log_joints).sum(axis=(1, 2))


def _step(ax: Axes, x: Array, params: gmm.GMM, grid: Array) -> None:
    """Q, raised to touch ℓ at the current mean, and the step to its top."""
    old, new = params.mu[0, 0], gmm.m_step(x, gmm.e_step(x, params)).mu[0, 0]
    (ell_old, ell_new), (Q_old, Q_new) = _heights(x, params, [old, new])
    grid, lift = np.union1d(grid, [old]), ell_old - Q_old
    ell, Q = _heights(x, params, grid)
    ax.plot(grid, ell, color=plot.INK, label="ℓ", gid="ell")
    ax.plot(grid, Q + lift, "--", color=BLUE, linewidth=2.2, label=_("Q + constant"), gid="Q")
    ax.plot([new, new], [Q_new + lift, ell_new], ":", color=BLUE)
    here, there = _("current mean, {mu:.2f}"), _("top of Q, {mu:.2f}")
    ax.plot(old, ell_old, "o", color=plot.INK, ms=8, label=here.format(mu=old))
    ax.plot(new, Q_new + lift, "^", color=BLUE, ms=9, label=there.format(mu=new), gid="new")
    ax.plot(grid[ell.argmax()], ell.max(), "*", color=plot.COLOURS[4], ms=13, label=_("top of ℓ"))
    margin = 0.1 * np.ptp(ell)
    ax.set(xlim=grid[[0, -1]], ylim=(ell.min() - margin, ell.max() + margin))
    ax.set(xlabel=_("blue mean μ"), ylabel=_("log-likelihood"))
    marks.title(ax, _("Q, raised until it touches ℓ"))
    marks.legend(ax, "best")


def touching(x: Array, params: gmm.GMM) -> Figure:
    """Q where it lies, below ℓ, and then raised to touch it, against the first mean."""
    fig, (left, right) = plot.figure(2, size=(9.2, 3.9))
    old = params.mu[0, 0]
    grid = old + np.linspace(-4.5, 1, 111)
    ell, Q = _heights(x, params, grid)
    left.plot(grid, ell, color=plot.INK, label="ℓ")
    left.plot(grid, Q, "--", color=BLUE, linewidth=2.2, label="Q")
    (ell_old,), (Q_old,) = _heights(x, params, old)
    marks.arrow(left, [old, Q_old], [old, ell_old], plot.MUTED)
    left.text(old - 0.1, (Q_old + ell_old) / 2, _("the constant"), ha="right", size=11)
    left.set(xlim=grid[[0, -1]], xlabel=_("blue mean μ"), ylabel=_("log-likelihood"))
    marks.title(left, _("Q lies below ℓ"))
    marks.legend(left, "center left")
    _step(right, x, params, grid)
    return fig


def expectation(x: Array, params: gmm.GMM) -> Figure:
    """`labellings`, beside the step that their average leads to."""
    fig, (left, right) = plot.figure(2, size=(9.2, 3.5))
    labellings(x, params, left)
    low, high = left.get_xlim()
    _step(right, x, params, np.linspace(low, high, 121))
    return fig


def parabola(data: Dataset, params: gmm.GMM) -> Figure:
    """ℓ and Q against the first mean of a 1-D mixture, above the data."""
    fig, (top, bottom) = marks.page(1, 2, (7, 5), sharex=True, height_ratios=[5, 3])
    plot.mixture(data, params, bottom)
    _step(top, data.X, params, np.linspace(data.X.min() - 0.5, data.X.max() + 0.5, 200))
    top.set_xlabel("")
    marks.legend(top, "upper right")
    return fig


def parabolas(data: Dataset, start: gmm.GMM, iterations: int) -> Flipbook:
    """`parabola` at the start and after each update of the first mean."""

    def only_the_first_mean(X: Array, gamma: Array) -> gmm.GMM:
        return _moved(start, gmm.m_step(X, gamma).mu[0, 0])

    steps = gmm.run(data, start, tol=0, max_iter=iterations, m_step=only_the_first_mean)[::2]
    return flipbook(
        lambda i: parabola(data, steps[i].params), range(len(steps)), _("updates so far"), still=1
    )
