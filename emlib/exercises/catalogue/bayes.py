"""MAP-EM, the mean-field update and the variational mixture."""

from typing import Any

import numpy as np

from ... import map_em
from ...bayes.distributions import expected_log_det, expected_log_pi, log_det, log_students
from ...bayes.posterior import Posterior
from ...bayes.priors import Prior, outer
from ...numerics import Array, log_gaussians, normalise, weighted_scatter
from ..examples import PROBLEMS
from ..exercise import Case, Pick
from . import exercise

HINTS = {
    "prior_added_last": "W₀⁻¹ is added after the division, so its effect does not shrink as the "
    "points grow in number. It is a sum, like the data's scatter, and belongs with that in the "
    "numerator.",
    "no_pull": "The imaginary points at m₀ are left out of the scatter. They count towards the "
    "covariance as well as the mean, with weight β₀.",
    "wrong_count": "The divisor is not the whole coefficient of −½ ln |Σ|. The data, the prior on "
    "the mean and the prior on the covariance each contribute to it.",
    "log_of_average": "This averages p and then takes the logarithm. (10.9) averages ln p, so a "
    "value is ruled out if it goes badly with any likely value of the other variable.",
    "unweighted": "The average over the other variable ignores its factor. In (10.9) the "
    "expectation is taken under that factor.",
    "not_exponentiated": "(10.9) gives the logarithm of the factor. Exponentiate the average, and "
    "only then divide by the total.",
    "not_normalised": "The result does not sum to 1. The constant in (10.9) makes it do so.",
    "log_of_expected_pi": "This uses ln E[π_k]. (10.46) has E[ln π_k], (10.66), which is far lower "
    "for a component with few points.",
    "log_of_expected_Lambda": "This uses ln |E[Λ_k]|. (10.46) has E[ln |Λ_k|], (10.65).",
    "sure_of_mu": "The mean is treated as known. Its uncertainty adds D/β_k to the expected "
    "squared distance, (10.64).",
    "plugged_in": "This is the ordinary E step at the expected parameters. (10.46) is the "
    "expectation of the logarithm, which is lower for a component whose parameters are uncertain: "
    "see (10.64) to (10.66).",
    "gaussian_tails": "These are the expected Gaussians. Averaging over the mean and precision "
    "gives each the heavier tails of Student's t, (10.81).",
    "wrong_freedom": "The t has ν_k degrees of freedom. In (10.81) it has ν_k + 1 − D.",
    "no_widening": "The factor β_k/(1 + β_k) of (10.82) is missing, so uncertainty about the mean "
    "does not widen the prediction.",
    "precision_as_shape": "L_k of (10.82) is used as if it were a covariance. It is a precision.",
    "W_not_inverted": "W_k and its inverse are exchanged. (10.82) has W_k, and the field "
    "`W_inverse` holds W_k⁻¹.",
    "log_density": "This is the logarithm of the density. Return the density itself.",
    "no_weights": "The components are not weighted. In (10.81) each has the weight E[π_k].",
}


def _prior(D: int) -> Prior:
    return Prior(2, 0.5, np.arange(1.0, D + 1), D + 1, 2 * np.eye(D) + 0.5)


def _means_under_a_prior(X: Array, gamma: Array) -> Case:
    prior = _prior(X.shape[1])
    return X, gamma, map_em.m_step(X, gamma, prior).mu, prior


MEANS = [_means_under_a_prior(X, gamma) for X, _, gamma in PROBLEMS]
POSTERIORS = [(X, Posterior.around(p, 10, _prior(X.shape[1]))) for X, p, _ in PROBLEMS]
TABLES = [(np.log(gamma / len(gamma)), params.pi) for _, params, gamma in PROBLEMS]


@exercise("map_Sigma", "the covariances, (K, D, D)", MEANS, HINTS)
def covariances(pick: Pick, X: Array, gamma: Array, mu: Array, prior: Prior) -> Any:
    D, count = X.shape[1], prior.nu_0 + gamma.sum(axis=0)[:, None, None]
    scatter = weighted_scatter(X, gamma, mu) + pick(prior.beta_0, no_pull=0) * outer(mu - prior.m_0)
    count = count + pick(D + 2, wrong_count=[0, D + 1, -D, -prior.nu_0])
    late = scatter / count + prior.W_0_inverse
    return pick((prior.W_0_inverse + scatter) / count, prior_added_last=late)


@exercise(
    "mean_field", "the first variable's factor, a probability for each row of log_p", TABLES, HINTS
)
def factor(pick: Pick, log_p: Array, q_2: Array) -> Any:
    q_2 = pick(q_2, unweighted=[np.ones_like(q_2), np.full_like(q_2, 1 / len(q_2))])
    q_1 = pick(np.exp(log_p @ q_2), log_of_average=np.exp(log_p) @ q_2)
    log_q = log_p @ q_2
    logs = [log_q, log_q / log_q.sum(), log_q - np.logaddexp.reduce(log_q)]
    return pick(q_1 / pick(q_1.sum(), not_normalised=1), not_exponentiated=logs)


@exercise("variational_e_step", "the responsibilities, (N, K)", POSTERIORS, HINTS)
def responsibilities(pick: Pick, X: Array, q: Posterior) -> Any:
    log_pi, D = expected_log_pi(q.alpha), X.shape[1]
    doubt = -log_det(q.Sigma) - expected_log_det(q.W_inverse, q.nu)
    doubt = pick(doubt, log_of_expected_Lambda=0) + pick(D / q.beta, sure_of_mu=0)
    log_weight = pick(log_pi, log_of_expected_pi=np.log(q.pi)) - doubt / 2
    log_weight = pick(log_weight, plugged_in=np.log(q.pi))
    return normalise(log_weight + log_gaussians(X, q.m, q.Sigma))[0]


@exercise("predictive", "the predictive density at each point, (N,)", POSTERIORS, HINTS)
def students(pick: Pick, X: Array, q: Posterior) -> Any:
    dof = pick(q.nu + 1 - X.shape[1], wrong_freedom=q.nu)
    W_inverse = pick(q.W_inverse, W_not_inverted=q.W)
    shape = (pick(1 + 1 / q.beta, no_widening=1) / dof)[:, None, None] * W_inverse
    log_t = log_students(X, q.m, pick(shape, precision_as_shape=np.linalg.inv(shape)), dof)
    log_t = pick(log_t, gaussian_tails=log_gaussians(X, q.m, q.Sigma))
    ones = np.ones_like(q.pi)
    density = np.exp(log_t) @ pick(q.pi, no_weights=[ones, ones / len(ones)])
    return pick(density, log_density=np.log(density))
