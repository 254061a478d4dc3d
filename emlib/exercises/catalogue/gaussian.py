"""The Gaussian density, the log-likelihood and the E step, which share their mistakes."""

from typing import Any

import numpy as np

from ... import gmm
from ...density import gaussian
from ...gmm import GMM
from ...numerics import Array
from ..examples import APART, FAR, PROBLEMS
from ..exercise import Pick, Trap
from . import exercise

HINTS = {
    "no_inverse": "The exponent uses Σ where (2.43) has its inverse. A wider Gaussian should fall "
    "off more slowly with distance, and yours falls off faster.",
    "elementwise_inverse": "Σ is inverted entry by entry. (2.43) needs the matrix inverse: the "
    "matrix whose product with Σ is the identity.",
    "diagonal_only": "Only the diagonal of Σ has any effect, so the ellipses cannot tilt. The "
    "quadratic form in (2.43) also has a term for each pair of different coordinates.",
    "no_covariance": "The exponent is a plain squared distance. In (2.43), Σ sets the units in "
    "which that distance is measured.",
    "wrong_triangle": "The Cholesky factor is transposed. If Σ = L Lᵀ, write out Σ⁻¹ and see "
    "which of L⁻¹ and its transpose meets x − μ first.",
    "inverse_twice": "Σ⁻¹ is applied to both copies of x − μ. In (2.43) it appears once, between "
    "them.",
    "squared_twice": "The quadratic form is squared. It is already the square of a distance, and "
    "goes into the exponent of (2.43) as it is.",
    "one_covariance": "Every component uses the first one's covariance. In (9.7) each has its own.",
    "no_mean": "The density is centred on the origin. In (2.43), distance is measured from μ.",
    "no_half": "The exponent is twice what it should be. Look at the factor in front of the "
    "quadratic form in (2.43).",
    "exponent_sign": "The density grows with distance from the mean. Look at the sign of the "
    "exponent in (2.43).",
    "distance_not_squared": "The exponent holds the Mahalanobis distance Δ, where (2.43) has Δ². "
    "The quadratic form is already that square: it needs no root.",
    "no_determinant": "The determinant of Σ is missing from the factor in front, (2.43). Without "
    "it, a wide Gaussian is as tall as a narrow one, and holds more than probability 1.",
    "diagonal_determinant": "|Σ| is taken to be the product of the diagonal entries. That holds "
    "for a diagonal or triangular matrix, and correlation makes the determinant smaller.",
    "determinant_power": "The determinant of Σ has the wrong power. Compare (2.43) with one "
    "dimension, where |Σ| = σ² and the density is divided by σ.",
    "two_pi": "The constant in front is wrong. In (2.43), each of the D dimensions brings its own "
    "factor of √(2π) to the denominator. Check the power, and the brackets round it.",
    "log_density": "This is the logarithm of the density, where the density itself is needed.",
    "no_weights": "The mixing weights π play no part. Each component's density counts in "
    "proportion to its prior probability: see (9.7) and (9.13).",
    "weights_not_logged": "π is added to a log-density. A product of π and a density becomes a "
    "sum only when both are logarithms.",
    "weights_times_log": "π multiplies a log-density. In logarithms, the product of π and a "
    "density is a sum.",
    "unnormalised": "These are the joint probabilities p(x_n, z_nk = 1), the numerator of (9.13). "
    "Bayes' rule has a denominator too, which makes each row sum to 1.",
    "wrong_axis": "Each column sums to 1, so this is normalised over the points n. Each point is "
    "divided among the components, so the denominator of (9.13) sums over the K components.",
    "grand_total": "The whole table sums to 1. Each point needs a denominator of its own in "
    "(9.13), so that each row sums to 1.",
    "denominator_weights": "The weights π are in only one of the numerator and the denominator, so "
    "the rows do not sum to 1. The denominator of (9.13) is the sum of its K possible numerators.",
    "padded_denominator": "A small number is added to the denominator, so each row sums to less "
    "than 1, and a point far from every component hardly counts. (9.13) has no such number. To "
    "avoid 0/0, work with logarithms and use log-sum-exp.",
    "running_total": "The denominator is used before it is complete. In (9.13) it sums over all K "
    "components, and is the same for every component of a point.",
    "hard_assignment": "Each point goes wholly to its likeliest component, as in K-means. A "
    "responsibility, (9.13), is a probability, and is usually between 0 and 1.",
    "ratio_of_logs": "Logarithms are divided by their sum. (9.13) is a ratio of probabilities, "
    "and the logarithm of a ratio is a difference.",
    "log_responsibilities": "These are the logarithms of the responsibilities, so they still have "
    "to be exponentiated.",
    "softmax_of_densities": "The densities are exponentiated before they are normalised. A softmax "
    "expects logarithms; (9.13) is a plain ratio of the weighted densities.",
    "transposed": "The result is transposed. It should have a row for each point and a column for "
    "each component, (N, K).",
    "normalised_first": "The result is 0, because each point's terms are normalised to sum to 1 "
    "before the logarithm. (9.14) needs the sum that they had before: the denominator of (9.13).",
    "sign": "The sign is reversed. This is a loss to minimise; (9.14) is to be maximised.",
    "log_inside_sum": "The logarithm is inside the sum over components. In (9.14) the components "
    "are added first, and the logarithm of a sum is not the sum of the logarithms.",
    "log_outside_sum": "The points' densities are added before the logarithm is taken. Independent "
    "points multiply, so in (9.14) it is their logarithms that add.",
    "sum_over_points": "The sum inside the logarithm runs over the points. In (9.14) the inner "
    "sum is over the components k, and the outer one over the points n.",
    "best_component": "Only each point's likeliest component is counted. In (9.14) all K add to "
    "its density.",
    "shift_not_restored": "The largest term is taken out of each row, as log-sum-exp asks, but is "
    "never put back. It cancels in a ratio; here there is no ratio.",
    "no_logarithm": "No logarithm is taken. (9.14) adds up the logarithm of each point's density.",
    "log_base": "The logarithm has the wrong base. The book's ln is the natural logarithm.",
    "mean_not_total": "This is the mean over the points. (9.14) is their total, N times as large.",
    "n_times": "This is N times too large. Adding an (N, 1) array to an (N,) one gives (N, N): "
    "check the shapes just before the last sum.",
    "per_point": "There is one term for each point. (9.14) adds them up into a single number.",
}

MINUS_INFINITY = (
    "At a point far from every component, each density underflows: it is too small for a float, "
    "so the computer stores 0, and the logarithm of their sum is −∞. Work with "
    "`ln π_k + ln N(x_n | μ_k, Σ_k)` from the start, and use log-sum-exp: before exponentiating, "
    "take out each row's own largest entry, not the whole table's. Adding a small number to the "
    "sum only hides the problem."
)
NAN = (
    "At a point far from every component, each density underflows: it is too small for a float, "
    "so the computer stores 0, and the responsibilities are 0/0, which is NaN. Work with "
    "`ln π_k + ln N(x_n | μ_k, Σ_k)` from the start, and use log-sum-exp: before exponentiating, "
    "take out each row's own largest entry, not the whole table's. Adding a small number to the "
    "sum only hides the problem."
)
OVERFLOW = Trap(
    "wrong_shift",
    "It overflows when one component is far likelier than another. Only a shift by each row's "
    "largest entry keeps every exponential at 1 or below.",
    APART,
)
GAUSSIANS = [(X, params.mu[1].copy(), params.Sigma[1].copy()) for X, params, _ in PROBLEMS]
MIXTURES = [(X, params) for X, params, _ in PROBLEMS]


def mahalanobis(pick: Pick, X: Array, mu: Array, Sigma: Array) -> Any:
    """Δ², (2.44), for one Gaussian or, along a first axis, for several."""
    D, inverse = X.shape[1], np.linalg.inv(Sigma)
    L, inverse_diagonal = np.linalg.cholesky(Sigma), np.linalg.inv(Sigma * np.eye(D))
    d = X - pick(mu, no_mean=0 * mu)[..., None, :]
    A = pick(
        inverse,
        no_inverse=Sigma,
        elementwise_inverse=1 / Sigma,
        diagonal_only=[inverse * np.eye(D), inverse_diagonal, inverse_diagonal],
        inverse_twice=inverse @ inverse,
        no_covariance=np.eye(D),
        wrong_triangle=np.linalg.inv(L.mT @ L),
    )
    square = (d @ A * d).sum(axis=-1)
    return pick(square, distance_not_squared=np.sqrt(square), squared_twice=square**2)


def determinant(pick: Pick, Sigma: Array) -> Any:
    diagonal = Sigma * np.eye(Sigma.shape[-1])
    return np.linalg.det(pick(Sigma, diagonal_determinant=diagonal))[..., None]


@exercise("gaussian", "the density at each point, (N,)", GAUSSIANS, HINTS, reference=gaussian)
def density(pick: Pick, X: Array, mu: Array, Sigma: Array) -> Any:
    """(2.43)."""
    D, square = X.shape[1], mahalanobis(pick, X, mu, Sigma)
    # The third form of diagonal_only drops the correlations from the determinant as well.
    det = determinant(pick, pick(Sigma, diagonal_only=[Sigma, Sigma, Sigma * np.eye(D)]))
    exponent = pick(-1, exponent_sign=1) * pick(0.5, no_half=1) * square
    volume = det ** pick(0.5, no_determinant=0, determinant_power=[1, -0.5, -1, 0.25])
    powers = [(2 * np.pi) ** power for power in (0, 0.5, 1, D, D // 2, -D / 2, len(X) / 2)]
    brackets = [2 * np.pi ** (D / 2), (2 * np.pi) ** D / 2, np.pi ** (D / 2)]
    p = np.exp(exponent) / (volume * pick((2 * np.pi) ** (D / 2), two_pi=powers + brackets))
    return pick(p, log_density=np.log(p))


def joint(pick: Pick, X: Array, params: GMM) -> tuple[Array, Array]:
    """The densities, and their products with the weights: (N, K) each."""
    pi, Sigma = params.pi, pick(params.Sigma, one_covariance=params.Sigma[:1])
    p = density(pick, X, params.mu, Sigma).T
    weights = pick(pi, no_weights=[1, 1 / len(pi), np.pi], weights_not_logged=np.exp(pi))
    return p, pick(p * weights, weights_times_log=p**pi)


@exercise(
    "e_step",
    "the responsibilities, (N, K)",
    MIXTURES,
    HINTS,
    reference=gmm.e_step,
    traps=[OVERFLOW, Trap("underflow", NAN, FAR)],
)
def responsibilities(pick: Pick, X: Array, params: GMM) -> Any:
    """(9.13)."""
    p, rho = joint(pick, X, params)
    total = rho.sum(axis=1, keepdims=True)
    gamma = pick(
        rho / total,
        unnormalised=[rho, rho / rho.max(axis=1, keepdims=True), np.log(rho)],
        wrong_axis=rho / rho.sum(axis=0),
        grand_total=rho / rho.sum(),
        denominator_weights=[rho / p.sum(axis=1, keepdims=True), p / total],
        padded_denominator=[rho / (total + 10.0**-power) for power in (5, 6, 7, 8, 9, 10, 12)],
        running_total=rho / rho.cumsum(axis=1),
        hard_assignment=[rho == rho.max(axis=1, keepdims=True), rho.argmax(axis=1)],
        ratio_of_logs=np.log(rho) / np.log(rho).sum(axis=1, keepdims=True),
        softmax_of_densities=np.exp(rho) / np.exp(rho).sum(axis=1, keepdims=True),
        log_responsibilities=np.log(rho / total),
    )
    return pick(gamma, transposed=gamma.T)


@exercise(
    "log_likelihood",
    "one number, the total over all points",
    MIXTURES,
    HINTS,
    reference=gmm.log_likelihood,
    traps=[OVERFLOW, Trap("underflow", MINUS_INFINITY, FAR)],
)
def likelihood(pick: Pick, X: Array, params: GMM) -> Any:
    """(9.14)."""
    p, rho = joint(pick, X, params)
    log_rho, total = np.log(rho), rho.sum(axis=1)
    terms = pick(
        np.log(total),
        log_inside_sum=[
            log_rho.sum(axis=1),
            np.log(p) @ params.pi,
            (rho * log_rho).sum(axis=1) / total,
        ],
        log_outside_sum=np.log(total.sum(keepdims=True)),
        sum_over_points=np.log(rho.sum(axis=0)),
        best_component=log_rho.max(axis=1),
        shift_not_restored=np.log(total) - log_rho.max(axis=1),
        no_logarithm=[total, total.prod(keepdims=True)],
        log_base=[np.log10(total), np.log2(total)],
        normalised_first=0 * total,
    )
    terms = pick(terms, sign=-terms)
    ell = terms.sum()
    return pick(ell, mean_not_total=terms.mean(), n_times=len(X) * ell, per_point=terms)
