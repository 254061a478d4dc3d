"""Lesson 9: fits of growing size, and how they do on points that they have not seen."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from .. import gmm
from ..numerics import Array
from ..runs.trace import Trace
from ..text.language import _
from ..views import plot
from ..views.flipbook import Flipbook, flipbook
from . import marks


def panels(
    traces: Mapping[str, Trace[gmm.GMM]], *, to_scale: bool = False, labels: bool = False
) -> Figure:
    """The end of each run under its name, in a row, on shared axes."""
    fig, row = marks.row(traces, (9.6, 3), sharex=True)
    for ax, trace in row:
        plot.mixture(trace, ax=ax, labels=labels)
        if to_scale:
            ax.set_aspect("equal")
    return fig


def overfit(fits: Mapping[int, Trace[gmm.GMM]], fresh: Array) -> Flipbook:
    """A page for each K: its fit, and ln p per point on the fits' data and on `fresh`, up to K."""
    Ks = np.array(list(fits))
    training = np.array([fit.objective / len(fit.data) for fit in fits.values()])
    validation = np.array([gmm.log_likelihood(fresh, fit.params) for fit in fits.values()])

    def draw(K: int) -> Figure:
        fig, (left, right) = marks.page(2, 1, (8.8, 3.6))
        left.scatter(*fresh[:1000].T, s=5, color="#d3d6db", linewidths=0, zorder=0)
        plot.mixture(fits[K], ax=left)
        marks.plane(left, fits[K].data, margin=1)
        for name, ell, ink in [
            (_("training"), training, plot.INK),
            (_("validation"), validation / len(fresh), plot.COLOURS[4]),
        ]:
            right.plot(Ks, ell, alpha=0)  # holds the axes still from page to page
            right.plot(Ks[Ks <= K], ell[Ks <= K], "o-", color=ink, label=name, gid=name)
        right.set(xlabel=_("number of components K"), xticks=Ks)
        right.set_ylabel(_("log-likelihood per point"))
        marks.legend(right, "upper left")
        marks.title(left, _("K = {K}; the validation points are grey").format(K=K))
        return fig

    return flipbook(draw, fits, "K")


def peaks(grid: Array, curves: Mapping[int, Array]) -> Figure:
    """Log-likelihoods on a grid, by N, drawn as likelihoods scaled to the same height."""
    fig, ax = plot.figure(size=(6.4, 2.8))
    for N, ell in curves.items():
        (line,) = ax.plot(grid, np.exp(ell - ell.max()), label=f"N = {N:,}", gid=str(N))
        ax.fill_between(grid, np.exp(ell - ell.max()), color=line.get_color(), alpha=0.12)
    ax.set(xlabel=_("the unknown mean μ"), ylabel=_("likelihood / its maximum"), xlim=(1, 5))
    marks.legend(ax, "upper right")
    return fig
