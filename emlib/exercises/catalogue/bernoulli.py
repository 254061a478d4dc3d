"""The Bernoulli mixture: its E step, and its M step under priors."""

from typing import Any

import numpy as np

from ... import bernoulli
from ...numerics import Array
from ..examples import PROBLEMS
from ..exercise import Pick, Trap
from . import exercise

HINTS = {
    "ink_only": "Only the pixels that are on are counted, so a prototype that is black all over "
    "beats all the others. A pixel that is off contributes a factor of 1 − μ.",
    "swapped": "The factors μ and 1 − μ are the wrong way round: μ is the probability that a pixel "
    "is on.",
    "pixels_added": "The pixels' probabilities are added. Within a component the pixels are "
    "independent, so their probabilities are multiplied.",
    "no_weights": "The mixing weights are missing. Multiply each component's probability by its "
    "π_k before you divide by the total.",
    "wrong_axis": "Each column sums to 1. In (9.56) the denominator sums over the components, so "
    "each row does.",
    "mu_no_prior": "The prototypes ignore the prior. It adds to both counts: the pictures that "
    "have a pixel on, and those that have it off.",
    "mu_posterior_mean": "The prototypes add a and b to the two counts, which gives the "
    "posterior's mean. The M step finds its peak: look at the exponents in the beta prior.",
    "mu_total": "The prototypes have the right numerator and the wrong denominator. It should be "
    "the sum of the two counts, on and off, with what the prior adds to each.",
    "pi_no_prior": "The weights ignore the prior. It adds the same amount to every N_k.",
    "pi_posterior_mean": "The weights add α to each N_k, which gives the posterior's mean. The M "
    "step finds its peak: look at the exponents in the Dirichlet prior.",
    "pi_total": "The weights do not sum to 1. The prior adds to all K counts, so the denominator "
    "must include all K additions.",
}


# The Gaussian problems, turned into patterns and probabilities.
BINARY = [
    (1.0 * (X > 1), params.pi, (0.5 + 0.4 * np.tanh(params.mu - 1)).round(1), gamma)
    for X, params, gamma in PROBLEMS
]
PRIORS = [(2, 4, 3), (1.5, 3.2, 2.5), (4, 2, 1.5), (3, 1.5, 5)]
COUNTS = [(X, gamma, *prior) for (X, _, _, gamma), prior in zip(BINARY, PRIORS, strict=True)]
LONG = Trap(
    "underflow",
    "With 2,000 pixels, the product in (9.44) underflows to 0 for every component, and γ is 0/0. "
    "Add logarithms, and subtract each row's largest before exponentiating.",
    (np.ones((1, 2000)), np.array([0.4, 0.6]), np.repeat([[0.5], [0.5001]], 2000, axis=1)),
)
CERTAIN = Trap(
    "zero_log_zero",
    "It fails when a prototype has a pixel of exactly 0 or 1, as the fitted digits do. NumPy makes "
    "0 × ln 0 NaN. Choose μ or 1 − μ with `np.where`, and then take the logarithm.",
    (np.array([[0.0, 1, 1]]), np.array([0.4, 0.6]), np.array([[0, 1, 0.5], [0.2, 0.7, 0.9]])),
)


def bernoulli_e_step(X: Array, pi: Array, mu: Array) -> Array:
    return bernoulli.e_step(X, bernoulli.BernoulliMixture(pi, mu))


def joint(pick: Pick, X: Array, pi: Array, mu: Array) -> Any:
    """The numerator of (9.56)."""
    factors = np.where(X[:, None] == pick(1, swapped=0), mu, pick(1 - mu, ink_only=1))
    return pick(pi, no_weights=1) * pick(factors.prod(axis=2), pixels_added=factors.sum(axis=2))


@exercise(
    "bernoulli_e_step",
    "the responsibilities, (N, K)",
    [(X, pi, mu) for X, pi, mu, _ in BINARY],
    HINTS,
    reference=bernoulli_e_step,
    traps=[LONG, CERTAIN],
)
def responsibilities(pick: Pick, X: Array, pi: Array, mu: Array) -> Any:
    """(9.56)."""
    rho = joint(pick, X, pi, mu)
    return rho / rho.sum(axis=pick(1, wrong_axis=0), keepdims=True)


@exercise("bernoulli_map", "the pair `pi, mu`, with shapes (K,) and (K, D)", COUNTS, HINTS)
def peak(pick: Pick, X: Array, gamma: Array, a: float, b: float, alpha: float) -> Any:
    """(9.59) and (9.60), with imaginary counts."""
    (N, K), N_k = gamma.shape, gamma.sum(axis=0)
    on, off = pick((a - 1, b - 1), mu_no_prior=(0, 0), mu_posterior_mean=(a, b))
    members = pick(alpha - 1, pi_no_prior=0, pi_posterior_mean=alpha)
    patterns = pick(on + off, mu_total=[0, on, off, on + off + 1, on + off + 2])
    everyone = pick(K * members, pi_total=[0, members, K * alpha, K * alpha - 1])
    return (N_k + members) / (N + everyone), (gamma.T @ X + on) / (N_k[:, None] + patterns)
