"""Tables with holes, as lesson 13 shows them."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from .. import missing
from ..density import gaussian
from ..gmm import GMM
from ..numerics import Array
from ..text.language import _
from ..views import plot
from .marks import legend, outline, page, row, title

Mask = NDArray[np.bool_]
BLUE, ORANGE = plot.COLOURS[:2]


def remedies(marks: Array, X: Array) -> Figure:
    """Three ways to fit a Gaussian to X, which is `marks` (N, 2) with second marks missing."""
    holed = np.isnan(X[:, 1])
    flat = np.where(np.isnan(X), np.nanmean(X, axis=0), X)
    tables = {_("Drop the incomplete rows"): X[~holed], _("Fill in the mean"): flat, "EM": X}
    fig, panels = row(tables, (9.6, 3.7))
    for ax, table in panels:
        _compare(ax, marks, holed, table)
    fig.axes[1].plot(*flat[holed].T, "o", color=ORANGE, markersize=3)
    legend(fig.axes[0], "upper left")
    return fig


def mechanisms(marks: Array, holes: Mapping[str, Mask]) -> Figure:
    """EM's fit for each named choice, (N,), of the rows that lose their second mark."""
    fig, panels = row(holes, (9.6, 3.7))
    for ax, holed in panels:
        X = marks.copy()
        X[holed, 1] = np.nan
        _compare(ax, marks, holed, X)
    legend(fig.axes[0], "upper left")
    return fig


def iteration(X: Array, guess: GMM) -> Figure:
    """One E and one M step of a single Gaussian, on rows whose holes are in the second column."""
    holed, q = np.isnan(X[:, 1]), missing.e_step(X, guess)
    new, sd = missing.m_step(X, q), np.sqrt(q.C[0, 1, 1] / holed.sum())
    fig, (left, right) = page(2, 1, (8.4, 3.9), sharey=True)
    y = np.linspace(-3.2, 3.2, 80)
    for ax, fit in (left, guess), (right, new):
        outline(ax, fit.mu[0], fit.Sigma[0], 2, color=BLUE)
        ax.plot(*X[~holed].T, "o", color=plot.INK)
        for x, mean in q.imputed[holed]:
            ax.axvline(x, color=plot.GREY, linewidth=0.8)
            bell = x + 0.7 * np.exp(-(y**2) / 2)
            ax.fill_betweenx(mean + sd * y, x, bell, color=ORANGE, alpha=0.3, linewidth=0)
            ax.plot(x, mean, "o", color=ORANGE, zorder=5)
        ax.set(xlabel="$x_1$", ylabel="$x_2$", xlim=(-1.5, 8), ylim=(-0.5, 9))
        ax.label_outer()
    left.axline(*q.imputed[holed][:2], color=ORANGE, linewidth=1, linestyle=":")
    outline(right, guess.mu[0], guess.Sigma[0], 2, color=plot.MUTED, linewidth=1, linestyle="--")
    title(left, _("E: each hole gets a distribution"))
    title(right, _("M: the ellipse fits the dots and the bells"))
    return fig


def two_answers(X: Array, params: GMM, known: float) -> Figure:
    """A mixture's belief about the first column of a row whose second column is `known`."""
    fig, (left, right) = page(2, 1, (9.2, 3.3), sharex=True)
    x = np.linspace(np.nanmin(X[:, 0]) - 0.4, np.nanmax(X[:, 0]) + 0.4, 300)
    along = np.column_stack([x, np.full_like(x, known)])
    total = np.exp(missing.log_likelihood([[np.nan, known]], params))
    left.plot(*X.T, "o", color=plot.GREY, markersize=3)
    left.axhline(known, color=plot.INK, linewidth=1)
    for k, (pi, mu, Sigma) in enumerate(zip(params.pi, params.mu, params.Sigma, strict=True)):
        outline(left, mu, Sigma, 2, color=plot.COLOURS[k])
        density = pi * gaussian(along, mu, Sigma) / total
        right.fill_between(x, density, color=plot.COLOURS[k], alpha=0.45, linewidth=0)
    mean = missing.impute([[np.nan, known]], params)[0, 0]
    words = _("imputed: {mean:.1f}").format(mean=mean)
    right.axvline(mean, color=plot.INK, linestyle="--", label=words)
    left.set(xlabel=_("eruption (min)"), ylabel=_("wait (min)"))
    right.set(xlabel=_("eruption (min)"), ylabel=_("density"), ylim=(0, None))
    title(left, _("All that we know is a wait of {known:g} minutes").format(known=known))
    title(right, _("Where on that line is the point?"))
    legend(right, "upper right")
    return fig


def _compare(ax: Axes, marks: Array, holed: Mask, X: Array) -> None:
    """The Gaussian that fits X, over the one that fits all the marks."""
    fit = missing.fit(X, 1).params
    ax.plot(*marks[~holed].T, "o", color=plot.INK, markersize=2.5, alpha=0.7)
    ax.plot(*marks[holed].T, "o", color=plot.GREY, markersize=3.5, mfc="none", mew=0.7)
    whole = marks.mean(axis=0), np.cov(marks.T, bias=True)
    outline(ax, fit.mu[0], fit.Sigma[0], 2, color=BLUE, label=_("the fit"))
    outline(ax, *whole, 2, color=plot.INK, linewidth=1.2, linestyle="--", label=_("with no holes"))
    ax.set(xlabel=_("first test"), ylabel=_("second test"), xlim=(8, 84), ylim=(8, 84))
