"""An E step and an M step together, which is all that a history of parameters shows."""

from typing import Any

import numpy as np

from ... import gmm
from ...gmm import GMM
from ...numerics import Array
from ..examples import PROBLEMS
from ..exercise import Exercise, Pick, Slips
from . import gaussian, gaussian_updates

HINTS = {
    "old_mean": "The covariances measure spread about the old means. (9.25) uses the new ones, so "
    "update μ first. The log-likelihood still rises with the old means, but the covariances come "
    "out too large until the means stop moving.",
    "variance_as_sd": "The E step uses the variance where its density expects the standard "
    "deviation. `scipy.stats.norm` takes σ, so it needs the square root of the variance.",
    "sd_recorded": "The history holds standard deviations where the variances belong. Square the "
    "third part of each entry, and diagnose it again.",
}


def em_iteration(X: Array, params: GMM) -> GMM:
    return gmm.m_step(X, gmm.e_step(X, params))


def iteration(pick: Pick, X: Array, params: GMM) -> Any:
    """(9.23) to (9.26)."""
    squared = GMM.unchecked(pi=params.pi, mu=params.mu, Sigma=params.Sigma**2)
    used = pick(params, variance_as_sd=squared, sd_recorded=squared)
    gamma = gaussian.responsibilities(pick, X, used) * 1.0
    pi, mu, Sigma = gaussian_updates.parameters(pick, X, gamma)
    Sigma = pick(Sigma, old_mean=gaussian_updates.update_Sigma(X, gamma, params.mu))
    return pi, mu, pick(Sigma, sd_recorded=np.sqrt(Sigma))


# No lesson sets this, so it is not among the exercises: it is for `diagnose`.
ITERATION = Exercise(
    "iteration",
    em_iteration,
    [(X, params) for X, params, _ in PROBLEMS],
    "an `emlib.GMM(pi, mu, Sigma)`, with shapes (K,), (K, D) and (K, D, D)",
    [Slips(iteration, gaussian_updates.HINTS | gaussian.HINTS | HINTS)],
)
