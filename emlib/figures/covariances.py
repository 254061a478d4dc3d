"""Lesson 3: what the covariance update does, and what every other covariance loses."""

import numpy as np
from matplotlib.figure import Figure

from .. import gmm
from ..data.dataset import Dataset
from ..density import log_gaussian
from ..numerics import Array
from ..text.language import _
from ..views import plot
from ..views.flipbook import Flipbook, flipbook
from . import marks

Gaussian = tuple[Array, Array]  # mu (2,), Sigma (2, 2)


def reshaping(data: Dataset, params: gmm.GMM) -> Figure:
    """A panel for each component: its old and its new 1σ ellipse, both about the new mean."""
    gamma = gmm.e_step(data, params)
    new = gmm.m_step(data, gamma)
    fig, axes = plot.figure(len(params.pi), size=(9.6, 2.9), sharey=True, squeeze=False)
    for k, ax in enumerate(axes[0]):
        marks.shaded(ax, data, gamma[:, k], k)
        marks.outline(ax, new.mu[k], params.Sigma[k], color=plot.MUTED, linewidth=1.3, ls="--")
        marks.outline(ax, new.mu[k], new.Sigma[k], color=plot.INK)
        marks.title(ax, _("component {k}").format(k=k))
        ax.label_outer()
    return fig


def contest(s: float) -> Figure:
    """The two terms of Q / N_k against a variance v, where the weighted variance is s."""
    fig, ax = plot.figure(size=(6.4, 3.4))
    v = np.linspace(0.1 * s, 4 * s, 300)
    peak, reach, best = -np.log(v) / 2, -s / (2 * v), -(np.log(s) + 1) / 2
    ax.plot(v, peak, "--", color=plot.MUTED, label="−½ ln v")
    ax.plot(v, reach, ":", color=plot.MUTED, label="−s / (2v)")
    ax.plot(v, peak + reach, color=plot.INK, linewidth=2.2, label=_("their sum"), gid="sum")
    for name, place in {"s / 2": s / 2, "s": s, "2s": 2 * s}.items():
        spot = place, -np.log(place) / 2 - s / (2 * place)
        ax.plot(*spot, "o", color=plot.INK)
        ax.annotate(name, spot, (5, -16), textcoords="offset points", size=11)
    ax.set(xlabel=_("variance v"), ylabel=_("$Q / N_k$, less a constant"))
    ax.set(xlim=(0, v[-1]), ylim=(best - 0.6, best + 1))
    marks.legend(ax, "upper right")
    return fig


def which_mean(data: Dataset, weights: Array, old: Gaussian, new: Gaussian) -> Figure:
    """The covariances about the old and the new mean, both drawn where the component now is."""
    fig, ax = plot.figure(size=(6, 4))
    marks.shaded(ax, data, weights, 0)
    marks.outline(ax, *new, color=plot.INK, label=_("measured from the new mean"))
    wrong = _("measured from the old mean")
    marks.outline(ax, new[0], old[1], color=plot.COLOURS[4], ls="--", label=wrong)
    marks.arrow(ax, old[0], new[0])
    ax.annotate("δ", (2 * old[0] + new[0]) / 3, (2, 5), textcoords="offset points", weight="bold")
    marks.legend(ax, "lower right")
    return fig


def rival(data: Dataset, weights: Array, best: Gaussian, Sigma: Array) -> Figure:
    """A rival covariance beside the best one, and what each of its variance ratios costs."""
    mu, S = best
    fig, (left, right) = marks.page(2, 1, (8.2, 3.8))
    red = plot.COLOURS[4]
    marks.shaded(left, data, weights, 0)
    marks.outline(left, mu, S, color=plot.INK, label="S")
    marks.outline(left, mu, Sigma, color=red, ls="--", label=_("the candidate, Σ"))
    reach = np.sqrt(np.linalg.eigvalsh(S)[-1]) * np.array([-1.7, 2.3])
    left.set(xlim=mu[0] + reach, ylim=mu[1] + 0.85 * reach)
    marks.legend(left, "upper left")
    loss = weights @ (log_gaussian(data, mu, S) - log_gaussian(data, mu, Sigma))
    marks.title(left, _("Q(S) − Q(Σ), from the points: {loss:.1f}").format(loss=abs(loss)))

    ratios = np.sort(np.linalg.eigvals(np.linalg.solve(Sigma, S)).real)
    r = np.geomspace(0.05, 1.15 * np.linalg.cond(S), 200)
    costs = ratios - 1 - np.log(ratios)
    right.plot(r, r - 1 - np.log(r), color=plot.INK)
    right.vlines(ratios, 0, costs, color=red, linewidth=2)
    right.plot(ratios, costs, "o", color=red)
    right.axhline(0, color=plot.GREY, linewidth=0.8)
    right.set(xlabel=_("ratio of variances, r"), ylabel="r − 1 − ln r", xlim=(0, r[-1]))
    loss = weights.sum() / 2 * costs.sum()
    marks.title(right, _("from the two ratios: {loss:.1f}").format(loss=abs(loss)))
    return fig


def turning(data: Dataset, weights: Array, mu: Array, S: Array) -> Flipbook:
    """`rival`, for S turned through half a circle."""

    def draw(degrees: int) -> Figure:
        c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        R = np.array([[c, -s], [s, c]])
        return rival(data, weights, (mu, S), R @ S @ R.T)

    caption = _("turned by {degrees}°")
    return flipbook(draw, range(0, 181, 15), lambda angle: caption.format(degrees=angle), still=3)
