"""Pictures of the lower bound, for the lesson on why EM works."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from scipy.special import entr

from ..data.dataset import Data
from ..gmm import GMM
from ..numerics import Array
from ..text.language import _
from ..views.flipbook import Flipbook, flipbook
from ..views.scene.climb import climb
from ..views.scene.palette import colour
from ..views.stills.bounds import BOUND, GAP
from ..views.stills.style import INK, MUTED, figure
from . import marks


def _label(ax: Axes, text: str, at: Any, offset: tuple[int, int], tint: str = INK) -> None:
    """`text` at an offset in points, with a thin line back to `at`."""
    line = {"arrowstyle": "-", "color": tint, "lw": 0.7, "shrinkB": 4}
    side = "center"
    if offset[0]:
        side = "left" if offset[0] > 0 else "right"
    label = ax.annotate(text, at, offset, textcoords="offset points", arrowprops=line)
    label.set(color=tint, fontsize=10, ha=side, va="center")


def one_iteration(X: Data, start: GMM) -> Axes:
    """One E step and one M step on component 0's mean, labelled. X has one column."""
    run = climb(X, start)
    old, new = run.path[:2]
    before, after = run.trace.objectives[:2]
    top = np.interp(new, run.grid, run.bounds[0])
    move, gain = abs(new - old), after - before
    ax = figure(size=(6.4, 3.8))[1]
    ax.plot(run.grid, run.objective, color=INK, lw=2, label=_("log-likelihood ℓ"))
    ax.plot(run.grid, run.bounds[0], color=BOUND, lw=2, label=_("lower bound"))
    ax.plot([new, new], [top, after], color=GAP, lw=3)
    ax.plot([old, new], [before, after], "o", color=INK)
    ax.plot(new, top, "o", color=BOUND)
    _label(ax, _("1. The E step\nbuilds a bound\nthat touches"), (old, before), (-1, 62))
    _label(ax, _("2. The M step\ngoes to its top"), (new, top), (0, -45), BOUND)
    _label(ax, _("3. ℓ rises\neven more"), (new, (top + after) / 2), (16, 0), GAP)
    ax.set(xlim=(old - 2.2 * move, old + 3.6 * move), ylim=(before - gain, before + 2.7 * gain))
    ax.set(xlabel=_("one mean of a mixture"), ylabel=_("log-likelihood"))
    ax.legend(frameon=False, loc="upper left")
    return ax


def _bound(rho: Array, share: ArrayLike) -> Array:
    """One point's L for each `share` (M,) that q gives to the first of two components: (M,)."""
    q = np.column_stack([share, np.subtract(1, share)])
    return np.asarray(q @ np.log(rho) + entr(q).sum(axis=1))


def jensen(rho: Array) -> Flipbook:
    """The chord between the ratios ρ_k / q_k, and the bound L, as q₁ grows from page to page."""
    shares = np.array([0.25, 0.35, 0.5, 0.65, 0.75, 0.85, 0.92])
    total = np.sum(rho)
    log_p, u = np.log(total), np.linspace(0.2, 3.3, 200) * total

    def draw(share: float) -> Figure:
        q, so_far = np.array([share, 1 - share]), shares[shares <= share]
        ratios, bounds = rho / q, _bound(rho, so_far)
        fig, (left, right) = marks.page(2, 1, (8.6, 3.6), sharey=True, width_ratios=[3, 2])
        left.plot(u, np.log(u), color=MUTED, lw=1.5)
        left.plot(ratios, np.log(ratios), color=BOUND, lw=1.2, gid="chord")
        for k, ratio in enumerate(ratios):
            name = f"ρ{'₁₂'[k]} / q{'₁₂'[k]} = {ratio:.2f}"
            left.plot(ratio, np.log(ratio), "o", color=colour(k), ms=5 + 8 * q[k], label=name)
        right.axhline(log_p, color=INK, lw=1.5)
        right.plot(so_far, bounds, "o", color=BOUND, alpha=0.35)
        for ax, at in [(left, total), (right, share)]:
            ax.plot([at, at], [bounds[-1], log_p], color=GAP, lw=3, gid="gap")
            ax.plot(at, bounds[-1], "o", color=BOUND)
        left.plot(total, log_p, "o", color=INK)
        _label(left, _("log of the average"), (total, log_p), (0, 62))
        _label(left, _("average of the logs"), (total, bounds[-1]), (28, -24), BOUND)
        right.text(0.02, log_p + 0.05, "ln p(x)", color=INK, fontsize=10)
        left.set(xlim=(0, u[-1]), ylim=(log_p - 1.3, log_p + 1.25), xlabel="u", ylabel="ln u")
        right.set(xlim=(0, 1), xlabel="q₁")
        marks.legend(left, "lower right")
        chord = _("q = ({q_1:g}, {q_2:g}): the chord lies under the curve")
        marks.title(left, chord.format(q_1=q[0], q_2=q[1]))
        split = _("bound {bound:.3f}, gap {gap:z.3f}")
        marks.title(right, split.format(bound=bounds[-1], gap=log_p - bounds[-1]))
        return fig

    return flipbook(draw, shares, "q₁", start=2, still=2)


def one_point(rho: ArrayLike) -> Axes:
    """ln p(x) split into L and KL for every q, given x's two joint probabilities rho (2,)."""
    rho = np.asarray(rho)
    share, log_p = np.linspace(0, 1, 401), np.log(rho.sum())
    bound = _bound(rho, share)
    ax = figure(size=(6.4, 3.4))[1]
    ax.fill_between(share, bound, log_p, color=GAP, alpha=0.18, lw=0, label=_("KL gap"))
    ax.plot(share, bound, color=BOUND, lw=2, label=_("lower bound"))
    ax.plot([0, 1], [log_p, log_p], color=INK, lw=2, label="ln p(x)")
    touch = (rho[0] / rho.sum(), log_p)
    ax.plot(*touch, "o", color=INK)
    _label(ax, _("q is the posterior"), touch, (14, 16))
    ax.set(xlim=(0, 1), xlabel=_("q₁, the probability that q gives to the first component"))
    ax.set_ylim(top=log_p + 0.2 * np.ptp(bound))
    ax.legend(frameon=False, loc="lower center", reverse=True)
    return ax


def two_points() -> Axes:
    """The mixture's graph written out for two points, with the given variables shaded."""
    ax = figure(size=(4.4, 2.5))[1]
    pi = marks.node(ax, 0, 1.75, r"\pi", given=True)
    mu = marks.node(ax, 0, 0.55, r"\mu", given=True)
    Sigma = marks.node(ax, 0, -0.55, r"\Sigma", given=True)
    for n, across in (1, -2.5), (2, 2.5):
        z = marks.node(ax, across, 1.75, rf"\mathbf{{z}}_{n}", parents=[pi])
        marks.node(ax, across, 0, rf"\mathbf{{x}}_{n}", parents=[z, mu, Sigma], given=True)
    return ax


def race(X: Data, start: GMM, paths: Mapping[str, Sequence[float]]) -> Figure:
    """A panel for each named path of component 0's mean, drawn on the log-likelihood."""
    run, rows = climb(X, start), (len(paths) + 1) // 2
    fig, axes = figure(2, rows, size=(8, 2.5 * rows), sharex=True, sharey=True)
    for ax, (name, path) in zip(axes.flat, paths.items(), strict=False):
        heights = np.interp(path, run.grid, run.objective)
        ax.plot(run.grid, run.objective, color=MUTED, lw=1.2)
        ax.plot(path, heights, ".-", color=BOUND if name == "EM" else colour(0), lw=1, ms=8)
        ax.plot(path[-1], heights[-1], "o", color=INK, mfc="none", ms=11)
        marks.title(ax, name)
        ax.set(xlim=run.grid[[0, -1]], xlabel=run.free.symbol, ylabel=_("log-likelihood"))
        ax.label_outer()
    return fig
