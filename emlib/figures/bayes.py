"""Figures for lessons 16 and 17: priors, MAP-EM and the mean-field idea."""

import numpy as np
from matplotlib.figure import Figure
from scipy import stats

from ..bayes.priors import Prior
from ..data.dataset import Dataset
from ..gmm import GMM, log_likelihood
from ..numerics import Array
from ..runs.trace import Trace
from ..text.language import _
from ..views import plot
from .marks import legend, outline, page, plane, row, title


def with_and_without(plain: Trace[GMM], with_prior: Trace[GMM]) -> Figure:
    """Where EM and MAP-EM end on Iris, side by side, in a close-up of the smallest flowers."""
    endings = {"converged": _("converged"), "collapsed": _("collapsed")}
    first, second = (endings.get(trace.status, trace.status) for trace in (plain, with_prior))
    traces = {
        _("With no prior: {status}").format(status=first): plain,
        _("With a prior: {status}").format(status=second): with_prior,
    }
    fig, panels = row(traces, (9.2, 2.6))
    for ax, trace in panels:
        plot.mixture(trace, ax=ax)
        ax.set(xlim=(4.15, 6.05), ylim=(-0.08, 0.72))
    return fig


def weight_posterior(N_1: int, N_2: int, alpha_0: float) -> Figure:
    """Prior, likelihood and posterior of the first of two weights, given the two counts."""
    fig, ax = page(1, 1, (6.4, 3.0))
    pi = np.linspace(0, 1, 401)
    posterior = stats.beta.pdf(pi, alpha_0 + N_1, alpha_0 + N_2)
    likelihood = stats.beta.pdf(pi, 1 + N_1, 1 + N_2)
    ax.plot(pi, stats.beta.pdf(pi, alpha_0, alpha_0), color=plot.MUTED, ls=":", label=_("prior"))
    ax.plot(
        pi, likelihood, color=plot.COLOURS[1], ls="--", label=_("likelihood (scaled to area 1)")
    )
    ax.plot(pi, posterior, color=plot.COLOURS[0], linewidth=2, label=_("posterior"))
    ax.fill_between(pi, posterior, color=plot.COLOURS[0], alpha=0.12, linewidth=0)
    mode = pi[posterior.argmax()]
    ax.plot(mode, posterior.max(), "o", color=plot.COLOURS[0], label=f"MAP: {mode:.2f}")
    ax.set(
        xlabel=_("weight of the first component"), ylabel=_("density"), xlim=(0, 1), ylim=(0, 9.5)
    )
    title(
        ax, _("{n} of {total} points came from the first component").format(n=N_1, total=N_1 + N_2)
    )
    legend(ax, "upper left")
    return fig


def variance_posterior(x: Array, c_0: float, R_0: float) -> Figure:
    """The points x (N,) about a known mean of 0, and the log-likelihood and log posterior of v."""
    fig, (left, right) = page(2, 1, (9.2, 3.0))
    v, grid = np.geomspace(1e-4, 2.5, 600), np.linspace(-4, 4, 601)
    estimates = (
        (_("maximum\nlikelihood"), _("log-likelihood"), len(x), x @ x, plot.COLOURS[1], "--"),
        ("MAP", _("log posterior"), c_0 + len(x), R_0 + x @ x, plot.COLOURS[0], "-"),
    )
    for name, objective, count, scatter, ink, dashes in estimates:
        peak = scatter / count
        heights = -count / 2 * np.log(v) - scatter / (2 * v)
        heights += scatter / 2  # zero at v = 1, so that the curves stay in view
        right.plot(v, heights, ls=dashes, lw=2, label=objective, color=ink)
        right.plot(v[heights.argmax()], heights.max(), "o", color=ink)
        shape = (grid, stats.norm.pdf(grid, 0, peak**0.5)) if peak else ([0, 0], [0, 9])
        left.plot(*shape, ls=dashes, lw=2, label=f"{name}: {peak:.2f}", color=ink)
    left.plot(x, np.zeros(len(x)), "o", color=plot.INK, clip_on=False, zorder=5)
    left.set(xlabel="x", ylabel=_("density"), xlim=(-4, 4), ylim=(0, 1.6))
    right.set(xlabel=_("variance v"), xlim=(-0.05, 2.5), ylim=(-4, 7))
    title(left, _("The points, and two estimates of their variance"))
    title(right, _("What each maximises (shifted to 0 at v = 1)"))
    legend(left, "upper right")
    legend(right, "upper right")
    return fig


def prior_draws(data: Dataset, priors: dict[str, Prior], n: int = 8) -> Figure:
    """A panel for each titled prior: n components drawn from it, over the data."""
    fig, panels = row(priors, (9.6, 3.0))
    for ax, prior in panels:
        rng = np.random.default_rng(1)
        ax.scatter(data.X[:, 0], data.X[:, 1], s=6, color=plot.GREY, linewidths=0)
        for Sigma in stats.invwishart.rvs(prior.nu_0, prior.W_0_inverse, n, rng):
            offset = np.linalg.cholesky(Sigma / prior.beta_0) @ rng.standard_normal(2)
            outline(ax, prior.m_0 + offset, Sigma, color=plot.COLOURS[0], linewidth=1)
        plane(ax, data, margin=0.7)
    return fig


def two_objectives(plain: Trace[GMM], with_prior: Trace[GMM], k: int) -> Figure:
    """Component k's narrowest width in both runs, and what MAP-EM does to each objective."""
    fig, (left, middle, right) = plot.figure(3, size=(9.6, 2.9))
    for trace, name, ink in (plain, "EM", 1), (with_prior, "MAP-EM", 0):
        widths = [np.linalg.eigvalsh(step.params.Sigma[k])[0] ** 0.5 for step in trace[::2]]
        left.semilogy(widths, color=plot.COLOURS[ink], linewidth=2, label=name)
    legend(left, "lower right")
    title(left, _("Narrowest width of component {k}").format(k=k))
    likelihoods = [log_likelihood(with_prior.data, step.params) for step in with_prior[::2]]
    panels = (
        (middle, with_prior.objectives, _("log posterior")),
        (right, likelihoods, _("log-likelihood")),
    )
    for ax, values, name in panels:
        ax.plot(range(4, len(values)), values[4:], color=plot.COLOURS[0], linewidth=2)
        title(ax, f"MAP-EM: {name}")
        ax.set_xlabel(_("iteration (from 4)"))
    left.set_xlabel(_("iteration"))
    return fig


def mean_and_precision(mu: Array, lam: Array, posterior: Array, q: Array | None = None) -> Figure:
    """A posterior (L, M) on a grid of means (M,) and precisions (L, 1), its marginals, and q's."""
    fig, (joint, of_mu, of_lam) = page(3, 1, (9.6, 3.1), width_ratios=[1.3, 1, 1])
    lam = lam.ravel()
    levels = np.exp(-(np.array([2.5, 1.75, 1]) ** 2) / 2)  # a Gaussian's, at so many sds
    for density, name, ink in (posterior, _("posterior"), plot.MUTED), (q, "q", plot.COLOURS[0]):
        if density is not None:
            joint.contour(mu, lam, density / density.max(), levels, colors=ink, linewidths=1.5)
            of_mu.plot(mu, np.trapezoid(density, lam, axis=0), color=ink, lw=2)
            of_lam.plot(lam, np.trapezoid(density, mu, axis=1), color=ink, lw=2, label=name)
    centre = mu[posterior.sum(axis=0).argmax()]
    joint.set(
        xlabel=_("mean μ"), ylabel=_("precision λ"), xlim=(centre - 5, centre + 5), ylim=(0, 1)
    )
    of_mu.set(xlabel="μ", xlim=joint.get_xlim(), ylim=(0, 0.6))
    of_lam.set(xlabel="λ", xlim=(0, 1), ylim=(0, 3.6))
    for ax, name in (joint, _("Both unknowns")), (of_mu, _("μ alone")), (of_lam, _("λ alone")):
        title(ax, name)
    legend(of_lam, "upper right")
    return fig


def mean_field(Sigma: Array, means: Array, variances: Array) -> Figure:
    """A Gaussian N(0, Sigma), and a factorised one at the last of `means` (steps, 2)."""
    fig, ax = page(1, 1, (4.4, 4.4))
    for name, mu, covariance, ink in [
        (_("posterior"), np.zeros(2), Sigma, plot.MUTED),
        (_("factorised q"), means[-1], np.diag(variances), plot.COLOURS[0]),
    ]:
        outline(ax, mu, covariance, color=ink, label=name)
        outline(ax, mu, covariance, 2, color=ink, linewidth=1, ls="--")
    ax.plot(*means.T, ".-", color=plot.COLOURS[1], linewidth=1, markersize=4, label=_("q's centre"))
    ax.set(xlabel="z₁", ylabel="z₂", xlim=(-3, 3), ylim=(-3, 3), aspect="equal")
    legend(ax, "lower right")
    return fig
