"""Figures for lesson 18: the variational mixture."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from scipy import stats
from scipy.special import digamma

from .. import gmm
from ..bayes.posterior import Posterior
from ..bayes.priors import Prior
from ..numerics import Array
from ..runs.trace import Trace
from ..text.language import _
from ..variational import log_predictive, log_rho
from ..views import plot
from ..views.scene.palette import colour
from .marks import legend, page, title

DRAWS = 25


def before_and_after(trace: Trace[Posterior]) -> Figure:
    """The start of a run beside its end."""
    fig, (left, right) = plot.figure(2, size=(9.2, 3.4), sharey=True)
    title(plot.mixture(trace[0], ax=left), _("The start"))
    title(plot.mixture(trace, ax=right), _("After {n} iterations").format(n=trace.iterations))
    right.label_outer()
    return fig


def beliefs(x: Array, q: Posterior, prior: Prior) -> Figure:
    """Mixtures drawn from a one-dimensional q, over the points x, beside each component's count."""
    fig, (left, right) = page(2, 1, (9.2, 3.1), width_ratios=[3, 1])
    grid = np.linspace(x.min() - np.ptp(x) / 3, x.max() + np.ptp(x) / 3, 400)
    for k, curves in enumerate(np.exp(_drawn(grid, q))):
        left.plot(grid, curves, color=colour(k), linewidth=0.9, alpha=0.45)
    left.plot(x, np.zeros(len(x)), "o", color=plot.INK, clip_on=False, zorder=5)
    left.set(xlabel="x", ylabel=_("weight × density"), xlim=grid[[0, -1]], ylim=(0, 0.55))
    title(left, _("{n} mixtures drawn from the posterior").format(n=DRAWS))
    ks = range(len(q.m))
    right.bar_label(right.bar(ks, q.alpha - prior.alpha_0, color=list(map(colour, ks))), fmt="%.2f")
    right.set(xlabel=_("component"), xticks=ks, ylim=(0, 0.65 * len(x)))
    title(right, _("Points held"))
    return fig


def averaged_logarithm(q: Posterior, prior: Prior, components: Sequence[int]) -> Figure:
    """ln π_k N(x | μ_k, 1/λ_k): for draws from q, averaged over q, and at q's average θ."""
    fig, axes = plot.figure(len(components), size=(9.2, 3.3), sharey=True, squeeze=False)
    for ax, k in zip(axes[0], components, strict=True):
        grid = q.m[k, 0] + np.linspace(-3.5, 3.5, 201)
        averaged = log_rho(grid, q)[:, k]
        plugged = gmm.log_joint(grid, gmm.GMM(q.pi, q.mu, q.Sigma))[:, k]
        ax.plot(grid, _drawn(grid, q)[k], color=colour(k), linewidth=0.7, alpha=0.3)
        ax.plot(grid, plugged, color=plot.INK, ls="--", label=_("at the average parameters"))
        ax.plot(grid, averaged, color=colour(k), linewidth=3, label=_("the average, ln ρ"))
        ax.set(xlabel="x", ylabel=_("ln (weight × density)"), xlim=grid[[0, -1]], ylim=(-8, 1.5))
        ax.label_outer()
        held, drop = q.alpha[k] - prior.alpha_0, (plugged - averaged).mean()
        words = _("Component {k} (count {held:.3g}): a penalty of {drop:.2f}")
        title(ax, words.format(k=k, held=held, drop=drop))
        legend(ax, "upper left")
    return fig


def fading(trace: Trace[Posterior]) -> Figure:
    """What a count is worth in the E step, and each component's count along a run."""
    fig, (left, right) = plot.figure(2, size=(9.2, 3.3))
    alpha = np.linspace(0.01, 3, 300)
    left.plot(alpha, alpha, color=plot.MUTED, ls="--", label="α")
    left.plot(alpha, np.exp(digamma(alpha)), color=plot.INK, lw=2, label="exp ψ(α)")
    left.plot([0.5, 3], [0, 2.5], color=plot.COLOURS[1], ls=":", lw=2, label="α − ½")
    left.set(xlabel="α", xlim=(0, 3))
    title(left, _("The count that the E step uses"))
    legend(left, "upper left")
    counts = np.array([step.gamma for step in trace[1::2]]).sum(axis=1)  # after each E step
    for k, N_k in enumerate(counts.T):
        right.semilogy(range(1, len(N_k) + 1), N_k, color=colour(k), linewidth=2, label=str(k))
    right.set(xlabel=_("iteration"), ylabel=_("points (log scale)"), ylim=(0.1, 300))
    right.yaxis.set_major_formatter("{x:g}")
    right.minorticks_off()
    right.legend(frameon=False, fontsize=9, loc="center left", bbox_to_anchor=(1, 0.5))
    title(right, _("The points that each component holds"))
    return fig


def predictive(
    x: Array, q: Posterior, limits: tuple[float, float], name: str, top: float = 0.7
) -> Figure:
    """The predictive density from the points x (N,), against the expected components' mixture."""
    fig, axes = page(2, 1, (9.2, 3.0))
    grid = np.linspace(*limits, 400)
    plugged = np.exp(gmm.log_joint(grid, gmm.GMM(q.pi, q.mu, q.Sigma))).sum(axis=1)
    averaged = np.exp(log_predictive(grid, q))
    for ax in axes:
        ax.plot(grid, plugged, color=plot.COLOURS[1], ls="--", label=_("plug-in"))
        ax.plot(grid, averaged, color=plot.COLOURS[0], linewidth=2, label=_("predictive"))
        ax.set(xlabel=name, xlim=limits)
    axes[0].plot(x, np.full(len(x), -top / 35), "|", color=plot.INK, alpha=0.6)
    axes[0].set(ylabel=_("density"), ylim=(-top / 14, top))
    axes[1].set(yscale="log", ylim=(1e-6, 2))
    axes[1].minorticks_off()
    title(axes[0], _("From {n} points").format(n=len(x)))
    title(axes[1], _("The same, on a log scale"))
    legend(axes[0], "upper left")
    return fig


def against_K(Ks: Sequence[int], likelihoods: Array, bounds: Array, corrected: Array) -> Figure:
    """EM's log-likelihood for each K, beside the bound with and without ln K!."""
    fig, (left, right) = page(2, 1, (9.2, 3.3))
    left.plot(Ks, likelihoods, "o-", color=plot.COLOURS[1])
    right.plot(Ks, bounds, "o-", color=plot.COLOURS[0], label=_("bound"))
    right.plot(Ks, corrected, "s--", color=plot.MUTED, markersize=4, label=_("bound + ln K!"))
    for ax, name in (left, _("Log-likelihood after EM")), (right, _("Variational bound")):
        ax.set(xlabel="K", xticks=Ks)
        title(ax, name)
    legend(right, "upper right")
    return fig


def _drawn(x: Array, q: Posterior) -> Array:
    """ln π_k N(x | μ_k, 1/λ_k) for draws from a one-dimensional q: (K, len(x), DRAWS).

    Every q gets the same quantiles, so that a curve moves smoothly as a slider does.
    """
    u = np.random.default_rng(0).random((3, len(q.m), 1, DRAWS))
    alpha, beta, m, nu, R = (a.reshape(-1, 1, 1) for a in (q.alpha, q.beta, q.m, q.nu, q.W_inverse))
    shares = stats.gamma.ppf(u[0], alpha).clip(1e-300)  # normalised, these are Dirichlet
    lam = stats.gamma.ppf(u[1], nu / 2, scale=2 / R)
    mu = stats.norm.ppf(u[2], m, (beta * lam) ** -0.5)
    log_pi = np.log(shares / shares.sum(axis=0))
    return np.asarray(log_pi + stats.norm.logpdf(x[:, None], mu, lam**-0.5))
