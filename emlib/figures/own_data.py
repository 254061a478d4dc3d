"""The figures of lesson 12. They take a table of any width."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure
from scipy.optimize import linear_sum_assignment

from .. import gmm
from ..data.dataset import Dataset
from ..numerics import Array
from ..runs.trace import Trace
from ..text.language import _
from ..views import plot
from ..views.flipbook import Flipbook, flipbook
from ..views.scene.palette import colour
from ..views.scene.stage import make_stage
from ..views.stills.style import as_typed
from . import marks

MOST_COLUMNS = 5
MOST_POINTS = 2000


def pairs(data: Dataset, gamma: Array | None = None) -> Figure:
    """Each column's histogram, and below them each pair; coloured by cluster if gamma is given."""
    N, D = len(data), min(len(data.columns), MOST_COLUMNS)
    z = np.zeros(N, int) if gamma is None else gamma.argmax(axis=1)
    inks = [plot.MUTED] if gamma is None else [colour(k) for k in range(gamma.shape[1])]
    shown = np.random.default_rng(0).permutation(N)[:MOST_POINTS]
    size = (max(1.9 * D, 5), max(1.45 * D, 3.2))
    fig, axes = plot.figure(D, D, size, squeeze=False, sharex="col")
    for (i, j), ax in np.ndenumerate(axes):
        x, y = data.X[:, j], data.X[:, i]
        if j > i:
            ax.set_axis_off()
        elif j == i:
            groups, edges = [x[z == k] for k in range(len(inks))], make_stage(data, [j]).edges
            ax.hist(groups, edges, stacked=True, color=inks, alpha=0.8)
            ax.set_yticks([])
            ax.spines["left"].set_visible(False)
        else:
            ax.scatter(x[shown], y[shown], 9, np.take(inks, z[shown]), alpha=0.7, linewidths=0)
            ax.tick_params(labelleft=j == 0)
    for d in range(D):
        name, unit = data.shown(data.columns[d]), data.shown(data.units[d])
        title = (name if len(name) <= 22 else name[:21] + "…") + (f" ({unit})" if unit else "")
        axes[-1, d].set_xlabel(title, fontsize=9, **as_typed())
        if d > 0:  # the first row is a histogram
            axes[d, 0].set_ylabel(title, fontsize=9, **as_typed())
    notes = []
    if len(data.columns) > D:
        notes.append(_("The first {n} of {total} columns.").format(n=D, total=len(data.columns)))
    if N > MOST_POINTS and D > 1:
        notes.append(_("The dots are a sample of {n:,} rows.").format(n=MOST_POINTS))
    return _signed(fig, data, *notes)


def _signed(fig: Figure, data: Dataset, *notes: str) -> Figure:
    """The figure, with the name of the data's file and any notes at its foot."""
    if text := "   ".join([getattr(data, "file", ""), *notes]).strip():
        fig.supxlabel(text, fontsize=8.5, color=plot.MUTED, **as_typed())
    return fig


def refits(trace: Trace[gmm.GMM], fits: Sequence[Sequence[gmm.GMM | None]]) -> Flipbook:
    """A page for each refit. `fits` has a list for each panel, with None for a failure."""

    def draw(page: int) -> Figure:
        fig, axes = marks.page(len(fits), 1, (8.6, 3.4), squeeze=False)
        for ax, panel in zip(axes.flat, fits, strict=True):
            plot.points(trace.data, ax=ax)
            ax.set_autoscale_on(False)
            if (params := panel[page]) is None:
                marks.title(ax, _("no sound fit"))
                continue
            order = _matching_order(trace, params)
            plot.components(gmm.GMM(params.pi[order], params.mu[order], params.Sigma[order]), ax)
            marks.title(ax, f"K = {len(order)}")
        return _signed(fig, trace.data)

    return flipbook(draw, range(len(fits[0])), _("half"), still=0)


def _matching_order(trace: Trace[gmm.GMM], params: gmm.GMM) -> list[int]:
    """A refit's components, ordered so that each gets the colour of the cluster that it shares."""
    K = len(params.pi)
    shared = trace.gamma.T @ gmm.e_step(trace.data, params)  # rows in common, (fit's K, refit's K)
    matched = list(linear_sum_assignment(shared[:K], maximize=True)[1])
    return matched + [k for k in range(K) if k not in matched]


def real_and_simulated(trace: Trace[gmm.GMM], simulated: Array) -> Figure:
    """The data beside points (N, D) drawn from their fit, on the same axes."""
    both = {_("The data"): trace.data, _("Drawn from the fit"): replace(trace.data, X=simulated)}
    fig, panels = marks.row(both, (9.2, 3.3), sharex=True)
    limits = []
    for ax, data in panels:
        plot.points(data, ax=ax)
        ax.set_aspect("auto")
        limits.append([ax.get_xlim(), ax.get_ylim()])
    low, high = np.min(limits, axis=(0, 2)), np.max(limits, axis=(0, 2))
    fig.axes[0].set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    return _signed(fig, trace.data)
