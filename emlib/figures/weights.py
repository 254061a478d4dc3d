"""Lesson 4: the simplex, and Q and the log-likelihood on it."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.optimize import minimize_scalar

from .. import gmm
from ..data.dataset import Dataset
from ..numerics import Array, log_gaussians
from ..runs.trace import Trace
from ..text.language import _
from ..views import plot
from ..views.flipbook import Flipbook, flipbook
from ..views.stills.draw import pies
from . import marks

CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(3) / 2]])  # pi @ CORNERS lays the simplex flat
DROPS = np.array([160, 80, 40, 20, 10, 4, 1])  # contours lie this far below the top


def _mesh(divisions: int = 90) -> Array:
    """Weights (points, 3) all over the simplex, just clear of its edges, where Q is −∞."""
    steps = range(divisions + 1)
    counts = np.array([(i, j, divisions - i - j) for i in steps for j in steps[: len(steps) - i]])
    return (counts + 0.01) / (divisions + 0.03)


def _triangle(ax: Axes) -> None:
    ax.fill(*CORNERS.T, facecolor="none", edgecolor=plot.MUTED, zorder=3)
    for k, (corner, rise) in enumerate(zip(CORNERS, (-16, -16, 8), strict=True)):
        ax.plot(*corner, "o", color=plot.COLOURS[k], markersize=8, zorder=4)
        name = str(tuple(int(j == k) for j in range(3)))
        ax.annotate(name, tuple(corner), (0, rise), textcoords="offset points", ha="center", size=9)
    ax.set(xlim=(-0.12, 1.12), ylim=(-0.1, 0.97), aspect="equal")
    ax.set_axis_off()


def _contours(ax: Axes, mesh: Array, heights: Array) -> None:
    """The simplex, shaded by `heights`, which has one value for each row of `mesh`."""
    levels = [heights.min() - DROPS[0], *(heights.max() - DROPS), heights.max() + 1]
    greys = [str(shade) for shade in np.linspace(0.99, 0.62, len(levels) - 1)]
    x, y = (mesh @ CORNERS).T
    ax.tricontourf(x, y, heights, levels=levels, colors=greys)
    _triangle(ax)


def _ell(data: Dataset, params: gmm.GMM, mesh: Array) -> Array:
    densities = np.exp(log_gaussians(data.X, params.mu, params.Sigma))
    return np.log(mesh @ densities.T).sum(axis=1)


def _spot(ax: Axes, pi: Array, marker: str, label: str, colour: str = plot.INK) -> None:
    ax.plot(*pi @ CORNERS, marker, color=colour, markersize=9, label=label, gid=label, zorder=6)


def problem(data: Dataset, params: gmm.GMM) -> Figure:
    """The data under three components, and the log-likelihood of every choice of weights."""
    fig, (left, right) = plot.figure(2, size=(9.4, 3.9), width_ratios=[5, 4])
    pies(left, data.X, gmm.e_step(data, params), size=7.5)
    for mu, Sigma, colour in zip(params.mu, params.Sigma, plot.COLOURS, strict=False):
        marks.outline(left, mu, Sigma, 2, color=colour, linewidth=1.5, linestyle="--")
    marks.plane(left, data, margin=0.2)
    mesh = _mesh()
    heights = _ell(data, params, mesh)
    _contours(right, mesh, heights)
    _spot(right, params.pi, "o", _("our guess"))
    _spot(right, mesh[heights.argmax()], "*", _("top of ℓ"), plot.COLOURS[4])
    marks.legend(right, "upper left")
    marks.title(right, _("ℓ for every set of weights: darker is higher"))
    return fig


def simplex(pi: Array) -> Figure:
    """The simplex in the space of three weights, and laid flat, with pi (3,) marked on both."""
    fig, (space, flat) = plot.figure(2, size=(8.4, 3.6))
    view = np.array([[-0.62, -0.42], [1, -0.12], [0, 1]])  # where each axis points on the page
    space.fill(*view.T, facecolor="#e9ebee", edgecolor=plot.MUTED, alpha=0.8)
    for k, axis in enumerate(view):
        space.plot([0, axis[0]], [0, axis[1]], ":", color=plot.MUTED, linewidth=1)
        marks.arrow(space, axis, 1.3 * axis, plot.MUTED)
        space.plot(*axis, "o", color=plot.COLOURS[k], markersize=8, zorder=8)
        space.text(*1.44 * axis, rf"$\pi_{k}$", ha="center", va="center", size=12)
    space.plot(*pi @ view, "o", color=plot.INK)
    space.set(xlim=(-1.1, 1.6), ylim=(-0.7, 1.55), aspect="equal")
    space.set_axis_off()
    marks.title(space, _(r"The plane $\pi_0 + \pi_1 + \pi_2 = 1$"))

    flat.fill(*CORNERS.T, color="#e9ebee", alpha=0.8)
    _triangle(flat)
    for k in range(3):
        # Each weight is the distance to the opposite edge, as a fraction of the height.
        foot = pi + pi[k] * np.where(np.arange(3) == k, -1, 0.5)
        ends = np.array([pi, foot]) @ CORNERS
        flat.plot(*ends.T, color=plot.COLOURS[k], lw=2, label=rf"$\pi_{k}$ = {pi[k]:g}")
    flat.plot(*pi @ CORNERS, "o", color=plot.INK)
    marks.legend(flat, "upper left")
    marks.title(flat, _("Laid flat"))
    return fig


def slopes_at(densities: Array, first: float, counts: Array | None = None) -> Figure:
    """The gradient of ℓ at the weights (first, 1 − first), for two components' densities (N, 2).

    With `counts` (N,), each row counts that many times, and the function is called Q.
    """
    fig, (left, right) = marks.page(2, 1, (8, 3.9))
    name = "ℓ" if counts is None else "Q"
    counts = np.ones(len(densities)) if counts is None else counts
    pi, red = np.array([first, 1 - first]), plot.COLOURS[4]
    gradient = counts / (densities @ pi) @ densities
    step = 0.2 * gradient / counts.sum()
    along = (step[0] - step[1]) / 2 * np.array([1, -1])
    part, rest = np.transpose([pi, pi + along]), np.transpose([pi + along, pi + step])
    left.plot([1, 0], [0, 1], color=plot.MUTED, label=_("the simplex"))
    left.plot(*part, color=red, linewidth=4, label=_("the part along it"), gid="part")
    left.plot(*rest, ":", color=plot.MUTED, linewidth=1)
    marks.arrow(left, pi, pi + step)
    left.plot(*pi, "o", color=plot.INK)
    left.set(xlim=(0, 1.25), ylim=(0, 1.25), aspect="equal")
    left.set(xlabel=_("first weight"), ylabel=_("second weight"))
    marks.legend(left, "upper right")
    slopes = _("slopes {first:.1f} and {second:.1f}")
    marks.title(left, slopes.format(first=gradient[0], second=gradient[1]))

    grid = np.linspace(0.1, 0.98, 100)
    right.plot(grid, counts @ np.log(densities @ [grid, 1 - grid]), color=plot.MUTED)
    right.plot(first, counts @ np.log(densities @ pi), "o", color=plot.INK)
    right.set(xlabel=_("first weight"), ylabel=name)
    marks.title(right, _("{name} along the simplex").format(name=name))
    return fig


def sliding(densities: Array) -> Flipbook:
    """`slopes_at` along the simplex, with a stop at the maximum."""
    top = minimize_scalar(lambda p: -np.log(densities @ [p, 1 - p]).sum(), bounds=(0, 1)).x
    places = [*np.linspace(0.2, top, 8), *np.linspace(top, 0.95, 4)[1:]]
    return flipbook(lambda p: slopes_at(densities, p), places, _("first weight"), still=7)


def sliding_on_Q(N_k: Array) -> Flipbook:
    """The same for Q = Σ N_k ln π_k, which is ℓ for points that each fit one component alone."""
    places = np.arange(2, 10) / 10
    top = int(abs(places - N_k[0] / N_k.sum()).argmin())
    return flipbook(lambda p: slopes_at(np.eye(2), p, N_k), places, _("first weight"), still=top)


def walk(trace: Trace[gmm.GMM], iterations: int) -> Flipbook:
    """The first updates of a run that moves only the weights: on Q, and on ℓ with the path."""
    path, mesh = np.array([step.params.pi for step in trace[::2]]), _mesh()
    ell = _ell(trace.data, trace.params, mesh)

    def draw(i: int) -> Figure:
        fig, (left, right) = marks.page(2, 1, (8.4, 3.8))
        fig.subplots_adjust(left=0.02, bottom=0.02, wspace=0.05)
        N_k = gmm.e_step(trace.data, trace[2 * i - 2].params).sum(axis=0)
        _contours(left, mesh, np.log(mesh) @ N_k)
        _contours(right, mesh, ell)
        right.plot(*(path[: i + 1] @ CORNERS).T, ".-", color=plot.INK, linewidth=1, zorder=5)
        for ax in (left, right):
            _spot(ax, path[i - 1], "o", _("before"))
            _spot(ax, path[i], "^", _("after"), plot.COLOURS[4])
        _spot(right, mesh[ell.argmax()], "*", _("top of ℓ"), plot.COLOURS[4])
        marks.legend(right, "upper left")
        marks.title(left, _("Q for update {i}").format(i=i))
        weights = ", ".join(f"{weight:.2f}" for weight in path[i])
        marks.title(right, _("ℓ; weights now {weights}").format(weights=weights))
        return fig

    shown = range(1, min(iterations, trace.iterations) + 1)
    return flipbook(draw, shown, _("update"), still=len(shown) // 3)
