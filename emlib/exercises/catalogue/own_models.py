"""Models that are not mixtures, for the reader to derive (lesson 14)."""

from typing import Any

import numpy as np

from ...numerics import Array
from ..examples import PROBLEMS
from ..exercise import Pick
from . import exercise

BULB_HINTS = {
    "censored_as_failed": "A bulb that still burns is counted as if it had failed when the test "
    "ended. It has more life ahead of it, and the E step must say how much.",
    "forgot_time_so_far": "A bulb that still burns is given the mean lifetime alone. That is the "
    "life that remains to it. Its whole life includes the time that it has burned already.",
    "added_to_failed": "The expected remaining life is added to the wrong bulbs. Only those that "
    "have not failed have any.",
    "count_failures": "The total is divided by the number of failures. After the E step every "
    "bulb has a lifetime, so the M step averages over all of them.",
    "rate": "This is the rate. The parameter here is its reciprocal, the mean lifetime.",
}
BLOOD_HINTS = {
    "one_order": "The genotype AO has probability 2 p_A p_O, since the A may come from either "
    "parent, and likewise BO. The E step lacks that 2.",
    "one_copy": "A person of genotype AA carries two A alleles, and the M step counts only one. "
    "Check BB and OO too.",
    "no_AB": "The people of group AB are left out of the M step. Nothing about them is hidden, "
    "but each still carries an A and a B.",
    "count_people": "The allele counts are divided by the number of people. Each carries two.",
    "objective_AB": "In the objective, group AB has probability 2 p_A p_B.",
    "objective_order": "In the objective, group A is AA or AO, with probability p_A² + 2 p_A p_O, "
    "and likewise B.",
    "objective_mean": "The objective is an average. It should be the total over all the people.",
}
T_HINTS = {
    "no_plus_one": "The numerator of E[u] is ν + 1, not ν: observing x adds ½ to the shape of the "
    "gamma distribution.",
    "unscaled": "The squared distance in E[u] is not divided by the variance.",
    "plain_mean": "The mean ignores the weights, so an outlier counts as much as any other point.",
    "mean_over_N": "The weighted sum for the mean is divided by N. A weighted mean is divided by "
    "the total of its weights.",
    "variance_over_weights": "The variance is divided by the total of the weights. That ends at "
    "the same answer, but it is not the maximum of this Q, whose term in ln σ² has no weight.",
    "plain_variance": "The variance ignores the weights, so an outlier still inflates it.",
}
PPCA_HINTS = {
    "squared_mean": "E[z]² is used in place of E[z²]. The two differ by the posterior variance "
    "of z.",
    "no_noise": "The denominator in the E step is wᵀw alone. The prior on z adds σ² to it.",
    "prior_variance": "E[z²] adds the prior variance of z, which is 1. It needs the posterior "
    "variance.",
    "per_point": "The noise variance is divided by N. Each point has D entries, and each entry "
    "has its own noise.",
    "residual_only": "The noise variance is the mean square of x − w E[z]. The expected square "
    "has one more term, for the uncertainty in z.",
}
NU = 4  # the t distribution's degrees of freedom

LIFETIMES = [
    (np.array([2.0, 5, 8, 8, 8]), np.array([1, 1, 0, 0, 0], bool), 4.0),
    (np.array([0.3, 1.9, 0.7, 2.5, 1.1, 0.2]), np.array([1, 0, 1, 1, 0, 1], bool), 1.7),
]
BLOOD_GROUPS = [
    (np.array([40, 20, 10, 30]), np.array([0.3, 0.2, 0.5])),
    (np.array([186, 38, 13, 284]), np.array([0.15, 0.6, 0.25])),
]
WITH_OUTLIERS = [
    (np.array([1.0, 2, 3, 4, 20]), {"mu": 5.0, "var": 4.0}),
    (np.array([0.3, -1.9, 0.7, 2.5, -8.1, 0.2]), {"mu": -0.4, "var": 1.7}),
]
CENTRED = [(X - X.mean(axis=0), {"w": p.mu[1].copy(), "var": 0.5}) for X, p, _ in PROBLEMS[:3]]


@exercise("bulbs_step", "the new mean lifetime, a number", LIFETIMES, BULB_HINTS)
def bulbs(pick: Pick, t: Array, failed: Any, mean: float) -> float:
    life = np.where(failed, t, pick(t + mean, censored_as_failed=t, forgot_time_so_far=mean))
    life = pick(life, added_to_failed=[t + mean, t + mean * failed])
    new = life.sum() / pick(len(t), count_failures=failed.sum())
    return pick(new, rate=1 / new)


@exercise(
    "blood_groups",
    "a number from the objective, and the three allele frequencies from the M step",
    BLOOD_GROUPS,
    BLOOD_HINTS,
)
def blood(pick: Pick, counts: Array, p: Array) -> dict[str, Any]:
    """One iteration, and the objective before it."""
    n_AB, n_O = pick(counts[2], no_AB=0), counts[3]
    p_pure = p[:2] ** 2  # of AA and of BB
    pure = counts[:2] * p_pure / (p_pure + pick(2, one_order=1) * p[:2] * p[2])
    mixed = counts[:2] - pure  # the expected numbers of AO and of BO
    in_pure, in_OO = pick((2, 2), one_copy=[(1, 1), (1, 2)])  # copies of the same allele
    alleles = np.append(in_pure * pure + mixed + n_AB, mixed.sum() + in_OO * n_O)
    groups = p_pure + pick(2, objective_order=1) * p[:2] * p[2]
    total = counts @ np.log([*groups, pick(2, objective_AB=1) * p[0] * p[1], p[2] ** 2])
    return {
        "objective": pick(total, objective_mean=total / counts.sum()),
        "params": alleles / (pick(2, count_people=1) * counts.sum()),
    }


@exercise(
    "student_t",
    'a number from the objective, and a dict with "mu" and "var" from the M step',
    WITH_OUTLIERS,
    T_HINTS,
)
def student(pick: Pick, x: Array, p: dict[str, float]) -> dict[str, Any]:
    """One iteration for the t distribution, and the objective before it."""
    square = (x - p["mu"]) ** 2
    u = pick(NU + 1, no_plus_one=NU) / (NU + square / pick(p["var"], unscaled=1))
    mu = pick(u @ x / u.sum(), plain_mean=x.mean(), mean_over_N=u @ x / len(x))
    var = u @ (x - mu) ** 2 / pick(len(x), variance_over_weights=u.sum())
    return {
        "objective": -(np.log(p["var"]) + (NU + 1) * np.log1p(square / p["var"] / NU)).sum() / 2,
        "params": {"mu": mu, "var": pick(var, plain_variance=((x - mu) ** 2).mean())},
    }


@exercise(
    "ppca",
    'a number from the objective, and a dict with "w" and "var" from the M step',
    CENTRED,
    PPCA_HINTS,
)
def ppca(pick: Pick, X: Array, p: dict[str, Any]) -> dict[str, Any]:
    """(12.54) to (12.57) for one latent dimension, and the objective before them."""
    M = p["w"] @ p["w"] + pick(p["var"], no_noise=0)
    z = X @ p["w"] / M
    zz = z**2 + pick(p["var"] / M, squared_mean=0, prior_variance=1)
    w = z @ X / zz.sum()
    squares = (X**2).sum() - 2 * z @ X @ w + pick(zz, residual_only=z**2).sum() * (w @ w)
    C = np.outer(p["w"], p["w"]) + p["var"] * np.eye(len(w))
    return {
        "objective": -(len(X) * np.linalg.slogdet(C)[1] + (X @ np.linalg.inv(C) * X).sum()) / 2,
        "params": {"w": w, "var": squares / pick(X.size, per_point=len(X))},
    }
