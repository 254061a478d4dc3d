"""Pictures for lesson 7, on K-means."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib import cbook
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image

from .. import gmm, kmeans
from ..data.dataset import Dataset
from ..fitting.labels import compare_labels
from ..numerics import Array
from ..runs.trace import Trace
from ..text.language import _
from ..views import plot
from ..views.scene.palette import colour
from . import marks


def descent(trace: Trace[kmeans.Centres]) -> Axes:
    """J after every half-step, with that step's own assignments and centres."""
    J = -np.array([step.bound for step in trace[1:]])
    x = np.arange(1, len(trace)) / 2
    ax = plot.figure(size=(6.4, 3.2))[1]
    ax.plot(x, J, color=plot.GREY, linewidth=1.2)
    ax.plot(x[::2], J[::2], "o", color=plot.COLOURS[6], label=_("after assigning (E)"))
    ax.plot(x[1::2], J[1::2], "s", color=plot.INK, markersize=5, label=_("after moving (M)"))
    ax.set(xlabel=_("iteration"), ylabel=_("distortion J"), xticks=range(trace.iterations + 1))
    ax.legend(frameon=False)
    return ax


def portrait() -> NDArray[np.uint8]:
    """A public-domain photograph that matplotlib ships, shrunk to (150, 128, 3)."""
    with Image.open(str(cbook.get_sample_data("grace_hopper.jpg", asfileobj=False))) as image:
        return np.asarray(image.reduce(4))


def palettes(image: NDArray[np.uint8], fits: Mapping[int, Trace[kmeans.Centres]]) -> Figure:
    """The image painted with each fit's centres, above those colours, and then the original."""
    fig, axes = plot.figure(len(fits) + 1, size=(8, 2.9))
    for ax, (K, fit) in zip(axes, fits.items(), strict=False):
        colours = fit.params.mu / 255
        ax.imshow((fit.gamma @ colours).reshape(image.shape), interpolation="nearest")
        marks.title(ax, f"K = {K}")
        strip = ax.inset_axes((0, -0.12, 1, 0.08), xticks=[], yticks=[], frame_on=False)
        dark_to_light = colours[colours.sum(axis=1).argsort()]
        strip.imshow(dark_to_light[None], aspect="auto")
    axes[-1].imshow(image, interpolation="nearest")
    marks.title(axes[-1], _("original"))
    for ax in axes:
        ax.set_axis_off()
    return fig


def softness(mu: Array, epsilon: float, hard: Trace[kmeans.Centres]) -> Figure:
    """Equally weighted Gaussians of covariance εI at mu (K, 2), beside the end of a K-means run.

    The shading deepens where a responsibility passes 0.6, 0.9 and 0.99.
    """
    K = len(mu)
    soft = gmm.GMM(np.full(K, 1 / K), mu, [epsilon * np.eye(2)] * K)
    fig, (left, right) = marks.page(2, 1, (8.4, 3.3))
    plot.mixture(hard, ax=right)
    plot.mixture(hard.data, soft, ax=left)
    marks.title(right, "K-means")
    marks.title(left, _("EM with ε = {epsilon:.3g}").format(epsilon=epsilon))
    x, y = right.get_xlim(), right.get_ylim()
    mesh = np.meshgrid(np.linspace(x[0], x[1], 200), np.linspace(y[0], y[1], 140))
    gamma = gmm.e_step(np.reshape(mesh, (2, -1)).T, soft)
    for k, share in enumerate(gamma.T):
        inks = [to_rgba(colour(k), alpha) for alpha in (0.08, 0.17, 0.3)]
        left.contourf(*mesh, share.reshape(140, 200), [0.6, 0.9, 0.99, 2], colors=inks, zorder=0)
    left.set(xlim=x, ylim=y)
    return fig


def contest(fits: Mapping[str, tuple[Trace[Any], Trace[Any]]]) -> Figure:
    """A column for each labelled data set, with one fit above another."""
    fig, axes = plot.figure(len(fits), 2, size=(9, 5.6), squeeze=False)
    for column, (name, pair) in zip(axes.T, fits.items(), strict=True):
        X = pair[0].data.X
        x, y = (X.min(axis=0) + X.max(axis=0)) / 2
        half = 0.55 * np.ptp(X, axis=0).max()
        for ax, trace in zip(column, pair, strict=True):
            plot.mixture(trace, ax=ax)
            wrong = compare_labels(trace).misassigned
            score = _("{model}: {n} wrong").format(model=_(trace.model.notation.name), n=wrong)
            marks.title(ax, f"{name}\n{score}")
            ax.set(xlim=(x - half, x + half), ylim=(y - half, y + half), aspect="equal")
            ax.set_axis_off()
    return fig


def awkward_pairs() -> dict[str, Dataset]:
    """Three labelled samples of two groups. Each breaks one of K-means's assumptions."""
    eye = np.eye(2)
    mixtures = {
        _("stretched"): gmm.GMM([0.5, 0.5], [[0.0, -1.8], [0.0, 1.8]], [np.diag([9, 0.25])] * 2),
        _("unequal spreads"): gmm.GMM([0.5, 0.5], [[0, 0], [4, 0]], [3 * eye, 0.08 * eye]),
        _("unequal sizes"): gmm.GMM([0.97, 0.03], [[0.0, 0.0], [4.2, 0.0]], [eye, eye]),
    }
    samples = {name: gmm.sample(mixture, 400) for name, mixture in mixtures.items()}
    return {name: Dataset(X, labels=z) for name, (X, z) in samples.items()}
