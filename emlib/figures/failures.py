"""Lesson 6: spikes, poor optima, the saddle, and where densities run out."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.stats import norm

from .. import gmm
from ..data.dataset import Dataset
from ..numerics import Array
from ..runs.trace import Trace
from ..text.language import _
from ..views import plot
from ..views.flipbook import Flipbook, flipbook
from ..views.stills.draw import pies
from . import marks


def gallery(traces: Mapping[str, Trace[gmm.GMM]], close_up: bool = False) -> Figure:
    """The end of each run side by side, or with `close_up` only Iris's lower clump in each."""
    titled = {f"{name}: ℓ = {trace.objective:.1f}": trace for name, trace in traces.items()}
    fig, panels = marks.row(titled, (9.6, 2.9), sharex=True)
    for ax, trace in panels:
        if close_up:
            _lower_clump(ax, trace.data, trace.params)
        else:
            plot.mixture(trace.data, trace.params, ax=ax)
    return fig


def spike(x: Array, spiked: Callable[[float], gmm.GMM]) -> Flipbook:
    """The mixture `spiked(sigma)` over the points x (N,), and ℓ, as its last component narrows."""
    centre, widths = spiked(1).mu[-1, 0], np.geomspace(10, 1e-6, 200)

    def mixture(sigma: float) -> float:
        return gmm.log_likelihood(x, spiked(sigma))

    def alone(sigma: float) -> float:
        return float(norm.logpdf(x, centre, sigma).sum())

    def draw(sigma: float) -> Figure:
        fig, (left, right) = marks.page(2, 1, (8.6, 3.3))
        grid = np.union1d(np.linspace(-4, 5, 400), centre + sigma * np.linspace(-5, 5, 81))
        densities = np.exp(gmm.log_joint(grid, spiked(sigma)))
        left.plot(grid, np.minimum(densities, 1), linewidth=2)
        left.plot(x, 0 * x, "o", color=plot.INK, markersize=4, clip_on=False, zorder=5)
        left.set(xlim=(-4, 5), ylim=(0, 0.5), xlabel="x", ylabel=_("weight × density"))
        for ell, ink, name in [
            (mixture, plot.INK, _("the mixture")),
            (alone, plot.COLOURS[1], _("that Gaussian alone")),
        ]:
            right.plot(widths, [ell(s) for s in widths], color=ink, label=name, gid=name)
            right.plot(sigma, ell(sigma), "o", color=ink)
        right.set(xscale="log", xlim=(10, 1e-6), ylim=(-40, 0))
        right.set(xlabel=_("σ, shrinking →"), ylabel="ℓ")
        right.set_xticks([1, 1e-2, 1e-4], ["1", "0.01", "0.0001"])
        right.minorticks_off()
        marks.legend(right, "lower right")
        marks.title(left, f"σ = {sigma:g}")
        marks.title(right, _("the mixture has ℓ = {ell:.1f}").format(ell=mixture(sigma)))
        return fig

    return flipbook(draw, [3, 2, 1.3, 0.5, 0.1, 0.01, 1e-3, 1e-5], "σ", still=4)


def flattening(trace: Trace[gmm.GMM], iterations: Sequence[int]) -> Figure:
    """Iris's lower clump after each of `iterations`, with component 0's σ in petal width."""
    fig, axes = marks.page(len(iterations), 1, (4.4 + 1.7 * len(iterations), 3.4), sharey=True)
    for ax, n in zip(np.ravel(axes), iterations, strict=True):
        step = trace[2 * n]
        _lower_clump(ax, trace.data, step.params)
        ax.label_outer()
        marks.title(ax, f"σ = {np.sqrt(step.params.Sigma[0, 1, 1]):.3f}, ℓ = {step.objective:.1f}")
    return fig


def _lower_clump(ax: Axes, data: Dataset, params: gmm.GMM) -> None:
    """The narrow-petalled flowers as pies, and each component at two standard deviations."""
    marks.plane(ax, data)
    for mu, Sigma, colour in zip(params.mu, params.Sigma, plot.COLOURS, strict=False):
        if mu[1] < 0.7:
            marks.outline(ax, mu, Sigma, 2, color=colour, linewidth=1.6)
    places = np.unique(data.X[data.X[:, 1] < 0.7], axis=0)
    pies(ax, places, gmm.e_step(places, params), 7.5)
    ax.set(xlim=(4.1, 5.95), ylim=(0, 0.7), aspect="auto")


def saddle(ell: Callable[[float, float], float]) -> Figure:
    """Contours of ell(δ, v) about (0, 1), and its value along two paths through that point."""
    fig, (left, right) = plot.figure(2, size=(9, 3.5))
    deltas, variances = np.linspace(-0.9, 0.9, 61), np.linspace(0.2, 1.4, 41)
    gain = np.array([[ell(delta, v) for delta in deltas] for v in variances]) - ell(0, 1)
    levels = [-1e9, -40, -20, -10, -3, -0.5, 0, 0.5, 3, 10, 1e9]
    greys = ["1", "0.96", "0.92", "0.87", "0.82", "0.77"]
    oranges = ["#fbe3b8", "#f7cd85", "#f0b04d", "#e08e1b"]
    left.contourf(deltas, variances, gain, levels=levels, colors=greys + oranges)
    near = np.linspace(-0.75, 0.75, 61)
    paths = [("v = 1", 1 + 0 * near, plot.COLOURS[0]), ("v = 1 − δ²", 1 - near**2, plot.INK)]
    for name, path, ink in paths:
        left.plot(near, path, color=ink)
        heights = [ell(delta, v) - ell(0, 1) for delta, v in zip(near, path, strict=True)]
        right.plot(near, heights, color=ink, label=name, gid=name)
    left.plot(0, 1, "o", color=plot.INK)
    right.plot(0, 0, "o", color=plot.INK)
    left.set(xlabel=_("half the distance between the means, δ"), ylabel=_("variance v"))
    right.set(xlabel="δ", ylabel=_("change in ℓ"))
    marks.title(left, _("Orange is higher than the dot; grey is lower"))
    marks.title(right, _("Along the two paths"))
    marks.legend(right, "upper center")
    return fig


def plateau(traces: Mapping[str, Trace[gmm.GMM]], tol: float) -> Figure:
    """Each run's log-likelihood and gain per point, with a dot where `tol` would stop it."""
    fig, (left, right) = plot.figure(2, size=(9, 3.3))
    for (name, trace), ink in zip(traces.items(), plot.COLOURS, strict=False):
        ell = trace.objectives
        gains = np.diff(ell) / len(trace.data)
        stop = int(np.argmax(gains < tol)) + 1
        left.plot(ell, color=ink, label=name)
        left.plot(stop, ell[stop], "o", color=ink, gid=name, zorder=3)
        right.semilogy(np.arange(1, len(ell)), gains, color=ink)
        right.plot(stop, gains[stop - 1], "o", color=ink)
    right.axhline(tol, color=plot.MUTED, linestyle="--", linewidth=1)
    left.set(xlabel=_("iteration"), ylabel=_("log-likelihood ℓ"))
    right.set(xlabel=_("iteration"), ylabel=_("gain in ℓ per point"))
    marks.title(left, _("Each dot is where the threshold stops a run"))
    marks.title(right, _("The dashed line is the threshold"))
    marks.legend(left, "lower right")
    return fig


def underflow(e_steps: Mapping[str, Callable[[Array], Array]], x: Array) -> Figure:
    """The last component's responsibility over x (N,) by each E step, with NaN shaded."""
    fig, panels = marks.row(e_steps, (9.4, 2.6))
    for ax, e_step in panels:
        with np.errstate(all="ignore"):
            gamma = e_step(x[:, None])[:, -1]
        ax.plot(x, gamma, color=plot.COLOURS[1], linewidth=2, gid="gamma")
        if np.isnan(gamma).any():
            lost = x[np.isnan(gamma)]
            ax.axvspan(lost.min(), lost.max(), color="#e9ebee")
            ax.text(lost.mean(), 0.5, "NaN", ha="center", color=plot.MUTED)
        ax.set(xlabel="x", ylabel=_("responsibility"), xlim=(x.min(), x.max()), ylim=(-0.05, 1.05))
    return fig
