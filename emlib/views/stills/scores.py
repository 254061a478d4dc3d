"""The picture of a `choose_k` result."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy

from ...data.checks import as_choice
from ...fitting.selection import Selection
from ...gmm import TYPES
from ...text.language import N_, _
from ..scene.palette import colour
from .style import INK, MUTED, figure, letter, pt

TITLES = {
    "bic": N_("BIC (lower is better)"),
    "aic": N_("AIC (lower is better)"),
    "held_out": N_("held-out log-likelihood (higher is better)"),
    "log_likelihood": N_("log-likelihood of the fitted data"),
}


def scores(selection: Selection, ax: Axes | None = None, *, score: str | None = None) -> Axes:
    """A score against K for each covariance type, with the best ringed and failed fits crossed.

    `score` is one of TITLES: by default, the one that made the choice.
    """
    score = as_choice(score or ("held_out" if selection.folds else "bic"), "score", list(TITLES))
    scored = [row for row in selection.rows if getattr(row, score) is not None]
    if not scored:
        raise ValueError(_("There are no held-out scores: give choose_k a number of folds."))
    ax = ax or figure()[1]
    kinds = list(dict.fromkeys(row.covariance for row in selection.rows))
    for i, kind in enumerate(kinds):
        rows = [row for row in selection.rows if row.covariance == kind]
        Ks = np.array([row.K for row in rows])
        values = np.array([getattr(row, score) for row in rows], dtype=float)  # None leaves a gap
        ink, marker = colour(TYPES.index(kind)), "osD^"[TYPES.index(kind)]
        ax.plot(Ks, values, marker=marker, markersize=5, color=ink, label=kind, gid=kind)
        failed = Ks[np.isnan(values)]
        if len(failed):  # a failed fit has no height, so its cross sits in a strip above the axes
            fig, y = ax.get_figure(root=True), 4 + 8 * i
            strip = offset_copy(ax.get_xaxis_transform(), fig, y=y, units="points")
            pen: Any = {"color": ink, "transform": strip, "clip_on": False, "gid": f"{kind} failed"}
            ax.plot(failed, np.ones(len(failed)), "x", markeredgewidth=1.6, **pen)
    if len(scored) < len(selection.rows):
        ax.plot([], [], "x", color=MUTED, markeredgewidth=1.6, label=_("failed"))
    if score != "log_likelihood":
        sign = -1 if score == "held_out" else 1
        best = min(scored, key=lambda row: sign * getattr(row, score))
        ax.plot(best.K, getattr(best, score), "o", ms=14, mfc="none", color=INK, gid="best")
    Ks = np.array([row.K for row in selection.rows])
    ax.set(xlabel=_("number of components K"), ylabel=_(TITLES[score]))
    ax.set_xlim(Ks.min() - 0.4, Ks.max() + 0.4)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.legend(frameon=False, fontsize=pt(9))
    letter(ax)
    return ax
