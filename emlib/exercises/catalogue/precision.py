"""A matrix gradient of the reader's own, judged by finite differences."""

import numpy as np
from numpy.linalg import det, inv

from ...numerics import Array
from ..examples import PROBLEMS
from ..exercise import Exercise, Mistake
from ..gradients import numerical_gradient


def finite_differences(Lambda: Array, S: Array) -> Array:
    return numerical_gradient(lambda M: np.log(det(M)) - np.trace(M @ S), Lambda, symmetric=True)


MISTAKES = [
    Mistake(
        "no_inverse",
        "The first term is not inverted. In one dimension, what is the derivative of ln λ?",
        lambda Lambda, S: Lambda - S,
    ),
    Mistake(
        "elementwise_inverse",
        "1 / Lambda divides entry by entry, which is not the inverse of a matrix.",
        lambda Lambda, S: 1 / Lambda - S,
    ),
    Mistake(
        "no_logarithm",
        "The first term is the gradient of |Λ| itself. The logarithm divides that by |Λ|.",
        lambda Lambda, S: det(Lambda) * inv(Lambda) - S,
    ),
    Mistake(
        "trace_sign",
        "The second term has the wrong sign: the trace is subtracted.",
        lambda Lambda, S: inv(Lambda) + S,
    ),
    Mistake(
        "trace_kept",
        "The second term is one number, taken from every entry. The gradient is the matrix G "
        "inside Tr(GᵀH), not its trace.",
        lambda Lambda, S: inv(Lambda) - np.trace(S),
    ),
    Mistake(
        "sandwich",
        "The second term has an inverse on each side. Those came from differentiating Σ⁻¹, and "
        "Tr(ΛS) has no inverse in it.",
        lambda Lambda, S: inv(Lambda) - inv(Lambda) @ S @ inv(Lambda),
    ),
    Mistake(
        "doubled",
        "The entries off the diagonal are doubled: this is 2G − diag(G), the derivative with "
        "respect to the free entries of a symmetric matrix. Give G, for which f changes by "
        "ε Tr(GᵀH).",
        lambda Lambda, S: (inv(Lambda) - S) * (2 - np.eye(len(S))),
    ),
]

EXERCISES = [
    Exercise(
        "precision_gradient",
        finite_differences,
        [(params.Sigma[0], params.Sigma[1]) for _, params, _ in PROBLEMS],
        "the gradient, (D, D)",
        MISTAKES,
        tolerance=1e-6,
    )
]
