"""EM for Bayesian linear regression, with a prior precision for each weight (PRML 9.3.4)."""

from typing import Any

import numpy as np

from ...numerics import Array
from ..examples import PROBLEMS
from ..exercise import Pick
from . import exercise

HINTS = {
    "alpha_no_variance": "α treats the posterior mean as if it were the weight itself. The mean of "
    "w² is the squared mean plus the variance.",
    "alpha_shared": "Every weight gets the same α, as in the lesson. Here each has its own.",
    "alpha_whole_trace": "Each α_i uses the whole trace of S. The variance of one weight is one "
    "entry of the diagonal.",
    "alpha_variance": "α comes out as a variance. It is a precision, the reciprocal of one.",
    "beta_no_variance": "β uses only the residuals of the posterior mean. The expected squared "
    "residual has a second term, a trace, for the uncertainty in w.",
    "beta_weight_trace": "β adds the trace of S, which is the uncertainty in the weights. It needs "
    "the uncertainty in the curve's heights Φw, whose covariance is not S.",
    "beta_count": "β uses M, the number of weights. The noise is averaged over the N readings.",
    "beta_variance": "β comes out as a variance. It is a precision, the reciprocal of one.",
    "mean_no_beta": "The posterior mean lacks its factor β: see (3.53).",
    "precision_no_beta": "The posterior precision lacks the factor β in its data term: see (3.54).",
    "alpha_broadcast": "α is added to every row of the posterior precision. It belongs on the "
    "diagonal only, so use `np.diag`.",
    "direct_update": "These are the updates that come from differentiating the evidence. They stop "
    "at the same places as EM, but take different steps. Maximise Q instead, as for (9.63).",
}


@exercise(
    "relevance_step",
    "the pair `alpha, beta`: an array (M,) and a number",
    [(X, 10 * gamma[:, 0], np.arange(X.shape[1]) + 2.0, 0.5) for X, _, gamma in PROBLEMS],
    HINTS,
)
def updated(pick: Pick, Phi: Array, t: Array, alpha: Array, beta: float) -> Any:
    """(9.67) and (9.68)."""
    prior = pick(np.diag(alpha), alpha_broadcast=alpha)
    S = np.linalg.inv(prior + pick(beta, precision_no_beta=1) * Phi.T @ Phi)
    m = pick(beta, mean_no_beta=1) * S @ Phi.T @ t
    w2 = m**2 + pick(S.diagonal(), alpha_no_variance=0, alpha_whole_trace=S.trace())
    w2 = pick(w2, alpha_shared=[np.full_like(w2, w2.mean()), w2.mean()])
    doubt = pick(np.trace(Phi @ S @ Phi.T), beta_no_variance=0, beta_weight_trace=S.trace())
    squares = ((t - Phi @ m) ** 2).sum()
    noise = (squares + doubt) / pick(len(t), beta_count=len(m))
    by_em = pick(1 / w2, alpha_variance=w2), pick(1 / noise, beta_variance=noise)
    gamma = 1 - alpha * S.diagonal()  # as in PRML 7.2.1, which differentiates the evidence
    return pick(by_em, direct_update=(gamma / m**2, (len(t) - gamma.sum()) / squares))
