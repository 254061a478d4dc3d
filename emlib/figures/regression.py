"""EM for the two precisions of a Bayesian regression, as lesson 11 shows it."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..numerics import Array
from ..text.language import _
from ..views import plot
from ..views.flipbook import Flipbook, flipbook
from .marks import page, row, title

Posterior = Callable[[float, float], tuple[Array, Array]]  # α, β -> mean (M,), covariance (M, M)
Basis = Callable[[Array], Array]  # places (N,) -> Φ (N, M)


def fits(
    x: Array,
    t: Array,
    basis: Basis,
    settings: Mapping[str, tuple[float, float]],
    truth: Callable[[Array], Array] | None = None,
) -> Figure:
    """A titled panel for each (α, β): the curve that it makes of the readings, and the true one."""
    titled = {f"{name}\nα = {a:g}, β = {b:g}": (a, b) for name, (a, b) in settings.items()}
    fig, panels = row(titled, (9.6, 3.3))
    Phi, fine = basis(x), np.linspace(x.min(), x.max(), 200)
    for ax, (alpha, beta) in panels:
        S = np.linalg.inv(alpha * np.eye(Phi.shape[1]) + beta * Phi.T @ Phi).astype(float)  # (3.54)
        _curve(ax, x, t, basis, beta * S @ Phi.T @ t, S, beta)
        if truth:
            ax.plot(fine, truth(fine), "--", color=plot.COLOURS[4], linewidth=1.3, gid="truth")
    return fig


def basis_and_readings(x: Array, t: Array, basis: Basis) -> Figure:
    """The basis functions, and beside them a weighted sum that roughly follows the readings."""
    fig, (left, right) = plot.figure(2, size=(8.4, 3), sharey=True)
    Phi, fine = basis(x), np.linspace(x.min(), x.max(), 300)
    M = Phi.shape[1]
    w = np.linalg.solve(np.eye(M) + Phi.T @ Phi, Phi.T @ t)  # (3.53), with α = β
    for ax, curves in [(left, basis(fine)), (right, basis(fine) * w)]:
        ax.plot(fine, curves, color=plot.GREY, linewidth=0.8)
        ax.plot(fine, curves[:, M // 3], color=plot.COLOURS[1], linewidth=2)
        ax.set_xlabel("x")
    right.plot(fine, basis(fine) @ w, color=plot.COLOURS[0], linewidth=2, gid="sum")
    right.plot(x, t, "o", color=plot.INK, markersize=4)
    title(left, _("M = {M} basis functions").format(M=M))
    title(right, _("each times its weight, and their sum"))
    return fig


def climb(
    x: Array,
    t: Array,
    basis: Basis,
    posterior: Posterior,
    log_evidence: Callable[[float, float], float],
    path: Sequence[tuple[float, float]],
    iterations: Sequence[int],
) -> Flipbook:
    """A slider along a path of (α, β): the curve that each implies, beside the log evidence."""
    visited = np.array(path)
    alphas = np.geomspace(visited[:, 0].min() / 6, visited[:, 0].max() * 3, 36)
    betas = np.geomspace(visited[:, 1].min() / 2, visited[:, 1].max() * 3, 36)
    heights = np.array([[log_evidence(alpha, beta) for alpha in alphas] for beta in betas])
    levels = heights.max() - np.array([64, 32, 16, 8, 4, 2, 1, 0.25])
    fine = np.linspace(x.min(), x.max(), 200)
    first = basis(fine) @ posterior(*path[0])[0]

    def draw(i: int) -> Figure:
        alpha, beta = path[i]
        fig, (left, right) = page(2, 1, (8.4, 3.3))
        _curve(left, x, t, basis, *posterior(alpha, beta), beta)
        left.plot(fine, first, color=plot.GREY, linewidth=1.2)
        title(left, f"α = {alpha:.3g},  β = {beta:.3g}")
        right.contour(alphas, betas, heights, levels, colors=plot.GREY, linestyles="-")
        right.plot(*visited[: i + 1].T, ".-", color=plot.COLOURS[1])
        right.plot(alpha, beta, "o", color=plot.INK)
        right.set(xscale="log", yscale="log", xlabel=_("α (weights)"), ylabel=_("β (noise)"))
        right.minorticks_off()
        right.locator_params(subs=(1, 3))
        right.xaxis.set_major_formatter("{x:g}")
        right.yaxis.set_major_formatter("{x:g}")
        title(right, _("log evidence {value:.2f}").format(value=log_evidence(alpha, beta)))
        return fig

    return flipbook(draw, iterations, _("iteration"))


def _curve(ax: Axes, x: Array, t: Array, basis: Basis, m: Array, S: Array, beta: float) -> None:
    """The readings, the curve whose weights are m, and two standard deviations of a new reading."""
    fine = np.linspace(x.min(), x.max(), 200)
    Phi = basis(fine)
    y = Phi @ m  # (3.58)
    sd = np.sqrt((Phi @ S * Phi).sum(axis=1) + 1 / beta)  # (3.59)
    margin = 0.25 * np.ptp(t)
    ax.fill_between(fine, y - 2 * sd, y + 2 * sd, alpha=0.18, linewidth=0)
    ax.plot(fine, y, linewidth=2)
    ax.plot(x, t, "o", color=plot.INK, markersize=4)
    ax.set(xlabel="x", ylabel="t", ylim=(t.min() - margin, t.max() + margin))
