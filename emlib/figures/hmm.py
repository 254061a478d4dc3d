"""Waits in time order, and the paths of states behind them, as lesson 15 shows them."""

from collections.abc import Mapping
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from ..numerics import Array
from ..text.language import _
from ..views import plot
from ..views.flipbook import Flipbook, flipbook
from .marks import node, page, row, title


def series_and_pairs(waits: Array, short: float) -> Figure:
    """The start of the series, beside each wait against the one before."""
    fig, (left, right) = page(2, 1, (9.6, 3.3), width_ratios=[2.2, 1])
    left.plot(np.arange(1, 61), waits[:60], "-", color=plot.GREY, linewidth=0.8)
    left.plot(np.arange(1, 61), waits[:60], "o", color=plot.INK, markersize=4)
    left.axhspan(35, short, color=plot.COLOURS[0], alpha=0.12, linewidth=0)
    left.set(xlabel=_("eruption number"), ylabel=_("wait (min)"), ylim=(35, 112))
    words = _("The first 60 waits. Those under {short:g} minutes are in the band")
    title(left, words.format(short=short))
    _pairs(right, waits, short)
    title(right, _("All {count} pairs of neighbours").format(count=len(waits) - 1))
    return fig


def pairs(series: Mapping[str, Array], short: float) -> Figure:
    """A titled panel for each series: each wait against the one before."""
    fig, panels = row(series, (9.6, 3.5))
    for ax, waits in panels:
        _pairs(ax, waits, short)
    return fig


def graphs() -> Figure:
    """A mixture and a hidden Markov model, drawn as what depends on what."""
    fig, panels = row({_("A mixture"): False, _("A hidden Markov model"): True}, (8.4, 2.1))
    for ax, chained in panels:
        states: list[Circle] = []
        for n in range(1, 5):
            z = node(ax, 1.7 * n, 1.7, f"z_{n}", parents=states[-1:] if chained else [])
            node(ax, 1.7 * n, 0, f"x_{n}", parents=[z], given=True)
            states.append(z)
        ax.set(xlim=(0.5, 8), ylim=(-0.6, 2.4))
    return fig


def lattice(b: Array, pi: Array, A: Array) -> Flipbook:
    """A slider through the unscaled forward and backward passes, for two states: b (N, 2)."""
    N = len(b)
    alpha, beta = [pi * b[0]], [np.ones(2)]
    for n in range(1, N):
        alpha.append(b[n] * (alpha[-1] @ A))
        beta.insert(0, A @ (b[N - n] * beta[0]))
    # Each page fills in one node: its pass, its step and its state.
    order = [("α", n, k) for n, k in product(range(N), (0, 1))]
    order += [("β", n, k) for n, k in product(reversed(range(N - 1)), (0, 1))]

    def working(name: str, n: int, k: int) -> str:
        if name == "β":
            terms = [f"{A[k, j]:g} × {b[n + 1, j]:g} × {beta[n + 1][j]:g}" for j in (0, 1)]
            total = f"{' + '.join(terms)} = {beta[n][k]:g}"
            return _("Backward:  β = {working}").format(working=total)
        terms = [f"{alpha[n - 1][j]:g} × {A[j, k]:g}" for j in (0, 1)]
        arriving = f"({' + '.join(terms)})" if n else f"{pi[k]:g}"
        total = f"{arriving} × {b[n, k]:g} = {alpha[n][k]:g}"
        return _("Forward:  α = {working}").format(working=total)

    def draw(i: int) -> Figure:
        name, now, state = order[i - 1]
        known = order[:i]
        if name == "β":  # the last two are 1, and need no working
            known += [("β", N - 1, 0), ("β", N - 1, 1)]
        fig, ax = page(1, 1, (7.6, 3.5))
        for n, j, k in product(range(N - 1), (0, 1), (0, 1)):
            used = (now, state) == ((n + 1, k) if name == "α" else (n, j))
            colour = plot.INK if used else plot.GREY
            ax.plot([n, n + 1], [j, k], color=colour, linewidth=2.5 if used else 0.8)
            box = {"facecolor": "white", "edgecolor": "none", "pad": 2}
            place = n + 0.33, j + 0.33 * (k - j)
            ax.text(*place, f"{A[j, k]:g}", ha="center", va="center", color=plot.INK, bbox=box)
        for n, k in product(range(N), (0, 1)):
            ax.plot(n, k, "o", markersize=42, mfc=("#cfe3f5", "#fbe0c4")[k], mec=plot.INK)
            ax.text(n, k, f"b = {b[n, k]:g}", ha="center", va="center", color=plot.INK)
            values = {"α": alpha[n][k], "β": beta[n][k]}
            text = "   ".join(f"{s} = {v:g}" for s, v in values.items() if (s, n, k) in known)
            weight = "bold" if (n, k) == (now, state) else "normal"
            ax.text(n, 1.78 * k - 0.39, text, ha="center", va="center", weight=weight)
        ax.set(xlim=(-0.35, N - 0.65), ylim=(-0.55, 1.6))
        ax.set_xticks(range(N), [_("wait {n}").format(n=n + 1) for n in range(N)])
        ax.set_yticks([0, 1], [_("short"), _("long")])
        ax.spines[:].set_visible(False)
        ax.tick_params(length=0, labelsize=10)
        title(ax, working(name, now, state))
        return fig

    def caption(i: int) -> str:
        return _("calculation {i} of {count}").format(i=i, count=len(order))

    return flipbook(draw, range(1, len(order) + 1), caption)


def _pairs(ax: Axes, waits: Array, short: float) -> None:
    """Each wait against the one before, with a count of the pairs in which both are short."""
    count = ((waits[:-1] < short) & (waits[1:] < short)).sum()
    ax.fill_between([30, short], 30, short, color=plot.COLOURS[0], alpha=0.12, linewidth=0)
    ax.text(32, 32, _("pairs here: {count}").format(count=count), fontsize=9, color=plot.INK)
    ax.plot(waits[:-1], waits[1:], "o", color=plot.INK, markersize=3, alpha=0.55, mew=0)
    ax.set(xlabel=_("this wait (min)"), ylabel=_("the next wait (min)"))
    ax.set(xlim=(30, 112), ylim=(30, 112))
