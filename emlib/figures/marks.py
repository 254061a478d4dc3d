"""Marks that the lessons' figures share."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from numpy.typing import ArrayLike

from ..data.dataset import Dataset
from ..numerics import Array
from ..views import plot
from ..views.scene.shapes import ellipse
from ..views.scene.stage import make_stage

T = TypeVar("T")


def page(ncols: int, nrows: int, size: tuple[float, float], **options: Any) -> tuple[Figure, Any]:
    """A figure with fixed margins, so that the axes stay still as a flipbook's pages turn."""
    fig, axes = plot.figure(ncols, nrows, size, **options)
    fig.set_layout_engine(None)
    w, h = size
    fig.subplots_adjust(0.75 / w, 0.55 / h, 1 - 0.15 / w, 1 - 0.35 / h, wspace=0.22, hspace=0.12)
    return fig, axes


def row(
    named: Mapping[str, T], size: tuple[float, float], **options: Any
) -> tuple[Figure, list[tuple[Axes, T]]]:
    """Panels that share a y axis, one under each name, and each paired with what it is to show."""
    fig = plot.figure(len(named), size=size, sharey=True, **options)[0]
    for ax, name in zip(fig.axes, named, strict=True):
        title(ax, name)
        ax.yaxis.label.set_visible(ax is fig.axes[0])
    return fig, list(zip(fig.axes, named.values(), strict=True))


def arrow(ax: Axes, tail: ArrayLike, tip: ArrayLike, colour: str = plot.INK, **pen: Any) -> None:
    """An arrow between two points of the plane."""
    pen |= {"arrowstyle": "-|>", "color": colour, "linewidth": 1.8, "shrinkA": 0, "shrinkB": 0}
    ends: Any = np.array([tip, tail], dtype=float)
    ax.annotate("", ends[0], ends[1], arrowprops=pen, annotation_clip=False, zorder=7)


def node(
    ax: Axes, x: float, y: float, tex: str, parents: Sequence[Circle] = (), given: bool = False
) -> Circle:
    """A variable of a graphical model, shaded if it is given, with an arrow from each parent."""
    circle = Circle((x, y), 0.4, fc="#d3d6db" if given else "white", ec=plot.INK, linewidth=1.3)
    ax.add_patch(circle)
    ax.text(x, y, f"${tex}$", ha="center", va="center", size=13, color=plot.INK)
    for parent in parents:
        arrow(ax, parent.center, circle.center, patchA=parent, patchB=circle)
    ax.axis("scaled")
    ax.set_axis_off()
    return circle


def outline(ax: Axes, mu: ArrayLike, Sigma: ArrayLike, radius: float = 1, **pen: Any) -> None:
    """The ellipse at a Mahalanobis radius."""
    ring = ellipse(np.asarray(mu), np.linalg.cholesky(np.asarray(Sigma, dtype=float)), radius)
    ax.plot(*ring.T, **{"linewidth": 2, "gid": "ellipse", "zorder": 4, **pen})


def plane(ax: Axes, data: Dataset, margin: float = 0.4) -> None:
    """Axes to scale, named after the data's two columns."""
    x, y = make_stage(data, [0, 1]).titles
    limits = np.column_stack([data.X.min(axis=0) - margin, data.X.max(axis=0) + margin])
    ax.set(xlabel=x, ylabel=y, xlim=limits[0], ylim=limits[1], aspect="equal")


def shaded(ax: Axes, data: Dataset, weights: Array, k: int) -> None:
    """The points, each filled as strongly as component k is responsible for it: weights (N,)."""
    plane(ax, data)
    ink = to_rgba_array([plot.COLOURS[k]] * len(data), alpha=0.8 * weights)
    x, y = data.X.T
    ax.scatter(x, y, s=16, facecolors=ink, edgecolors="#c4c8ce", linewidths=0.5, zorder=2)


def title(ax: Axes, text: str) -> None:
    """A quiet title, with true minus signs."""
    ax.set_title(text.replace(" -", " −"), fontsize=10.5, color=plot.INK)


def legend(ax: Axes, where: Any) -> None:
    """A legend without a frame."""
    ax.legend(frameon=False, fontsize=9, loc=where)
