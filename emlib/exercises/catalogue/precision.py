"""A matrix gradient of the reader's own, judged by finite differences."""

from typing import Any

import numpy as np
from numpy.linalg import det, inv

from ...numerics import Array
from ..examples import PROBLEMS
from ..exercise import Pick
from ..gradients import numerical_gradient
from . import exercise

HINTS = {
    "no_inverse": "The first term is not inverted. In one dimension, what is the derivative of "
    "ln λ?",
    "elementwise_inverse": "1 / Lambda divides entry by entry, which is not the inverse of a "
    "matrix.",
    "no_logarithm": "The first term is the gradient of |Λ| itself. The logarithm divides that by "
    "|Λ|.",
    "trace_sign": "The second term has the wrong sign: the trace is subtracted.",
    "trace_kept": "The second term is one number, taken from every entry. The gradient is the "
    "matrix G inside Tr(GᵀH), not its trace.",
    "sandwich": "The second term has an inverse on each side. Those came from differentiating Σ⁻¹, "
    "and Tr(ΛS) has no inverse in it.",
    "doubled": "The entries off the diagonal are doubled: this is 2G − diag(G), the derivative "
    "with respect to the free entries of a symmetric matrix. Give G, for which f changes by "
    "ε Tr(GᵀH).",
}


def finite_differences(Lambda: Array, S: Array) -> Array:
    return numerical_gradient(lambda M: np.log(det(M)) - np.trace(M @ S), Lambda, symmetric=True)


@exercise(
    "precision_gradient",
    "the gradient, (D, D)",
    [(params.Sigma[0], params.Sigma[1]) for _, params, _ in PROBLEMS],
    HINTS,
    reference=finite_differences,
    tolerance=1e-6,
)
def gradient(pick: Pick, Lambda: Array, S: Array) -> Any:
    """Of ln |Λ| − Tr(ΛS), with respect to Λ."""
    Sigma = inv(Lambda)
    first = pick(
        Sigma, no_inverse=Lambda, elementwise_inverse=1 / Lambda, no_logarithm=det(Lambda) * Sigma
    )
    second = pick(S, trace_sign=-S, trace_kept=np.trace(S), sandwich=Sigma @ S @ Sigma)
    return (first - second) * pick(1, doubled=2 - np.eye(len(S)))
