"""Lessons 0 and 1: the flowers, ellipses, sampling, the graph, responsibilities and ℓ."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle
from numpy.typing import NDArray

from .. import gmm
from ..data.dataset import Dataset
from ..numerics import Array
from ..text.display import signed
from ..text.language import _
from ..views import plot
from ..views.flipbook import Flipbook, flipbook
from . import marks


def _blade(ax: Axes, degrees: float, length: float, width: float, colour: str) -> Array:
    """A sepal or petal that grows from the origin. Returns its tip and its two widest points."""
    t = np.linspace(0, 1, 201)
    half_width = width / 2 * np.sin(np.pi * t**2.2) ** 0.6
    # As complex numbers, points are turned by one multiplication.
    sides = (length * t + np.outer([1j, -1j], half_width)) * np.exp(1j * np.radians(degrees))
    edge = np.concatenate([sides[0], sides[1, ::-1]])
    ax.fill(edge.real, edge.imag, facecolor=colour, edgecolor="#54428e")
    for vein in np.linspace(0.2, 0.8, 5):
        line = vein * sides[0, :185] + (1 - vein) * sides[1, :185]
        ax.plot(line.real, line.imag, color="#54428e", linewidth=0.5, alpha=0.3)
    ends = np.array([sides[0, -1], *sides[:, half_width.argmax()]])
    return np.column_stack([ends.real, ends.imag])


def flowers(data: Dataset) -> Figure:
    """An iris from above, with its sepal length and petal width marked, beside those columns."""
    fig, (left, right) = plot.figure(2, size=(9, 4), width_ratios=[4, 5])
    petals = [_blade(left, degrees, 4.2, 1.4, "#ddd3f5") for degrees in (210, 330, 90)]
    sepals = [_blade(left, degrees, 5.8, 3, "#b3a0e8") for degrees in (30, 150, 270)]
    left.plot(0, 0, "o", color="#f2c94c", markeredgecolor="#54428e", markersize=11)
    for ends in (np.array([[0, 0], sepals[-1][0]]), petals[-1][1:]):
        marks.arrow(left, ends.mean(axis=0), ends[0])
        marks.arrow(left, ends.mean(axis=0), ends[1])
    left.text(1.7, -4.2, _("sepal length"), size=12)
    left.text(0, 4.5, _("petal width"), size=12, ha="center")
    left.set(ylim=(-6, 5.3), aspect="equal")
    left.set_axis_off()
    right.scatter(*data.X.T, s=20, color=plot.GREY, edgecolors="white", linewidths=0.4)
    marks.plane(right, data)
    return fig


def side_by_side(data: Dataset, fits: Mapping[str, gmm.GMM]) -> Figure:
    """Several named fits to the same two columns, each with its log-likelihood."""
    fig, axes = plot.figure(len(fits), size=(9, 3.4), squeeze=False)
    for ax, (name, params) in zip(axes[0], fits.items(), strict=True):
        plot.mixture(data, params, ax)
        marks.plane(ax, data, margin=0.5)
        ell = gmm.log_likelihood(data, params)
        marks.title(ax, _("{name}: log-likelihood {ell:.1f}").format(name=name, ell=ell))
    return fig


def _rings(ax: Axes, Sigma: Array) -> None:
    """A sample from a Gaussian at the origin, and its 1σ and 2σ ellipses."""
    points = np.random.default_rng(0).standard_normal((300, 2)) @ np.linalg.cholesky(Sigma).T
    ax.scatter(points[:, 0], points[:, 1], s=7, color=plot.GREY, alpha=0.5, linewidths=0)
    marks.outline(ax, [0, 0], Sigma, color=plot.COLOURS[0])
    marks.outline(ax, [0, 0], Sigma, 2, color=plot.COLOURS[0], linewidth=1, dashes=(4, 2.5))
    ax.set(xlabel="$x_1$", ylabel="$x_2$", aspect="equal")


def distances(Sigma: Array, points: Array) -> Figure:
    """Points (n, 2) and their Mahalanobis distances from a Gaussian at the origin."""
    fig, ax = plot.figure(size=(5.6, 3.7))
    _rings(ax, Sigma)
    for x in points:
        ax.plot(*x, "o", color=plot.INK, markersize=8, markeredgecolor="white", zorder=7)
        Delta = np.sqrt(x @ np.linalg.solve(Sigma, x))
        words = f"({signed(x[0])}, {signed(x[1])}): Δ = {Delta:.2f}"
        ax.text(x[0] + 0.55, x[1] - 0.1, words, size=12, backgroundcolor="white", zorder=6)
    ax.set(xlim=(-4.6, 4.6), ylim=(-3, 3))
    return fig


def tilting(variances: tuple[float, float], covariances: Iterable[float]) -> Flipbook:
    """A page for each covariance: the ellipses, with the inner one's axes and bounding box."""
    w, h = np.sqrt(variances)

    def draw(c: float) -> Figure:
        Sigma = np.array([[variances[0], c], [c, variances[1]]])
        fig, ax = marks.page(1, 1, (6.4, 3.7))
        _rings(ax, Sigma)
        ax.plot([-w, w, w, -w, -w], [-h, -h, h, h, -h], color=plot.INK, linewidth=1, linestyle=":")
        eigenvalues, directions = np.linalg.eigh(Sigma)
        short, long = np.sqrt(eigenvalues)
        for length, u, side in zip((short, long), directions.T, (1, 0), strict=True):
            marks.arrow(ax, [0, 0], length * u * np.copysign(1, u[side]))  # up, or to the right
        ax.set(xlim=(-2.5 * w, 2.5 * w), ylim=(-2.5 * h, 2.5 * h))
        sizes = _("Σ₁₂ = {c:.1f}: arrow lengths {long:.2f} and {short:.2f}, |Σ| = {det:.2f}")
        marks.title(ax, sizes.format(c=c, long=long, short=short, det=eigenvalues.prod()))
        return fig

    return flipbook(draw, covariances, "Σ₁₂", still=-3)


def sampling(X: Array, labels: NDArray[np.intp], params: gmm.GMM, like: Dataset) -> Flipbook:
    """A sample X (N, 2) growing, with and without its labels (N,), on the axes of `like`."""
    frame = replace(like, X=X, labels=None)

    def draw(n: int) -> Figure:
        fig, (known, hidden) = marks.page(2, 1, (8.4, 3.3))
        for ax, ink in ((known, np.take(plot.COLOURS, labels[:n])), (hidden, plot.GREY)):
            ax.scatter(*X[:n].T, s=16, c=ink, edgecolors="white", linewidths=0.3)
            ax.scatter(*X[n - 1], s=110, facecolors="none", edgecolors=plot.INK, zorder=7)
            marks.plane(ax, frame)
        plot.components(params, known)
        complete = _("Complete data (the latest, ringed, has label {k})")
        marks.title(known, complete.format(k=labels[n - 1]))
        marks.title(hidden, _("Incomplete data: no labels"))
        return fig

    counts = [n for n in (1, 2, 3, 4, 5, 10, 30, 100) if n < len(X)]
    return flipbook(draw, [*counts, len(X)], _("points drawn"))


def graph() -> Figure:
    """The mixture as a directed graph: written out for three points, and with a plate."""
    fig, panels = marks.row({_("Three points"): "123", _("N points, for short"): "n"}, (7.4, 3.6))
    for ax, subscripts in panels:
        pi, gaussians = Circle((0, 3.3), 0.09), Circle((0, -1.5), 0.09)
        for dot in pi, gaussians:
            ax.add_patch(dot).set_color(plot.INK)
        ax.text(0, 3.6, r"$\pi$", ha="center", va="center", size=14)
        ax.text(0, -1.85, r"$\mu, \Sigma$", ha="center", va="center", size=14)
        for i, n in enumerate(subscripts):
            across = 1.6 * (i - len(subscripts) // 2)
            z = marks.node(ax, across, 1.8, rf"\mathbf{{z}}_{n}", parents=[pi])
            marks.node(ax, across, 0, rf"\mathbf{{x}}_{n}", parents=[z, gaussians], given=True)
        ax.set(xlim=(-2.4, 2.4), ylim=(-2.2, 3.9))
    short = fig.axes[1]
    short.add_patch(Rectangle((-0.9, -0.8), 1.8, 3.4, fill=False, edgecolor=plot.MUTED))
    short.text(0.8, -0.72, "$N$", ha="right", va="bottom", size=13)
    notes = _("weights"), _("label: latent"), _("point: observed"), _("means, covariances")
    for height, note in zip((3.3, 1.8, 0, -1.5), notes, strict=True):
        short.text(1.2, height, note, va="center", color=plot.MUTED)
    short.set_xlim(-1.2, 4.2)
    return fig


def sharing(params: gmm.GMM, places: Array) -> Flipbook:
    """A 1-D mixture's weighted densities above its responsibilities, marked at each of `places`."""
    grid = np.linspace(min(places) - 0.5, max(places) + 5, 300)  # with room for the legends

    def draw(x: float) -> Figure:
        fig, (top, bottom) = marks.page(1, 2, (7, 4.4), sharex=True, height_ratios=[3, 2])
        products, gamma = np.exp(gmm.log_joint(grid, params)), gmm.e_step(grid, params)
        product_here, gamma_here = np.exp(gmm.log_joint([x], params)), gmm.e_step([x], params)
        panels = (top, products, product_here, ".3g"), (bottom, gamma, gamma_here, ".3f")
        for ax, curves, here, digits in panels:
            ax.axvline(x, color=plot.GREY, linewidth=1)
            for k, value in enumerate(here[0]):
                label = _("component {k}: {value}").format(k=k, value=format(value, digits))
                ax.plot(grid, curves[:, k], color=plot.COLOURS[k], label=label)
                ax.plot(x, value, "o", color=plot.COLOURS[k], markeredgecolor="white", gid="here")
        marks.legend(top, "upper right")
        marks.legend(bottom, "center right")
        top.set(ylabel=_("weight × density"))
        bottom.set(xlabel="x", ylabel=_("responsibility γ"), xlim=(grid[0], grid[-1]))
        return fig

    return flipbook(draw, places, "x", start=-1, still=0)


def landscapes(curves: Mapping[str, Callable[[float], float]], low: float, high: float) -> Figure:
    """Named log-likelihoods as functions of one mean, with their peaks marked."""
    fig, axes = plot.figure(len(curves), size=(8.4, 3), squeeze=False)
    grid = np.linspace(low, high, 200)
    for ax, (name, f) in zip(axes[0], curves.items(), strict=True):
        values = np.array([f(mu) for mu in grid])
        peaks = 1 + np.flatnonzero((values[1:-1] > values[:-2]) & (values[1:-1] > values[2:]))
        ax.plot(grid, values, color=plot.INK)
        ax.plot(grid[peaks], values[peaks], "o", color=plot.COLOURS[0], gid="peaks")
        ax.set(xlabel=_("mean μ (cm)"), ylabel=_("log-likelihood ℓ"))
        marks.title(ax, name)
    return fig
