"""Test a gradient against finite differences."""

from collections.abc import Callable
from math import log
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..data.checks import as_finite, as_floats
from ..numerics import EPSILON, Array
from ..text.language import _
from .attempt import Endless, attempt, explain, unattempted
from .symptoms import symptom
from .values import one_above_another, parts
from .verdict import Listing, Verdict

Function = Callable[[Any], Any]

TOLERANCE = 1e-6


def numerical_gradient(f: Function, at: ArrayLike, symmetric: bool = False) -> Array:
    """The gradient of f (array -> number) at `at`, by central differences. It has `at`'s shape.

    With `symmetric`, only changes that keep the matrix symmetric are tried, and the result is the
    symmetric G for which df = Tr(G dΣ). `at` may also be a stack of matrices, (K, D, D).
    """
    return _differences(f, _as_point(at, symmetric), symmetric)[0]


def check_gradient(
    f: Function, gradient: Function | ArrayLike, at: ArrayLike, symmetric: bool = False
) -> Verdict:
    """Compare `gradient`, a function or its value at `at`, with `numerical_gradient`."""
    point = _as_point(at, symmetric)
    headline = _("gradient: not right yet.")
    try:
        result = attempt(gradient if callable(gradient) else lambda at: gradient, (point[()],))
        if unattempted(gradient, result) or unattempted(f, attempt(f, (point[()],))):
            return Verdict("unattempted", _("gradient: not attempted yet."))
    except Endless as stop:
        return Verdict("failed", headline, (str(stop),), ("endless",))
    if result.error:
        return Verdict("failed", headline, tuple(explain(result.error)))
    numbers = parts(result.value, point)
    if numbers is None:
        wanted = _(
            "It should be an array of shape {shape}, like the point. Is it returned?"
        ).format(shape=point.shape)
        return Verdict("failed", headline, (wanted,), ("wrong_type",))

    got = numbers[""]
    if got.size == point.size == 1:
        got = got.reshape(point.shape)
    slope, error = _differences(f, point, symmetric)
    allowed = TOLERANCE * abs(slope) + 10 * error

    def matches(candidate: Array) -> bool:
        return candidate.shape == slope.shape and bool((abs(candidate - slope) <= allowed).all())

    if matches(got):
        return Verdict("passed", _("gradient: agrees with finite differences."))
    slope = np.where(abs(slope) <= allowed, 0, slope)  # so that no rounding error is printed
    hints = _symmetry(got, matches) if symmetric and got.shape == slope.shape else {}
    hints = hints or symptom(_("your gradient"), got, slope, 10 * TOLERANCE)
    digits = 7 if "nearly" in hints else 4
    pair = one_above_another({_("finite differences"): slope, _("your gradient"): got}, digits)
    return Verdict("failed", headline, (*hints.values(), Listing(pair)), tuple(hints))


def _symmetry(got: Array, matches: Callable[[Array], bool]) -> dict[str, str]:
    if matches(got / (2 - np.eye(got.shape[-1]))):
        return {
            "doubled": _(
                "The entries off the diagonal are twice as large as they should be. Yours is the "
                "derivative with respect to Σ_ij when Σ_ji moves with it. In df = Tr(G dΣ) the two "
                "are counted separately, so each gets half."
            )
        }
    if matches((got + got.mT) / 2):
        return {
            "asymmetric": _(
                "It predicts every symmetric change correctly, but is not symmetric "
                "itself. Only the symmetric part of a matrix counts in Tr(G dΣ): give that part."
            )
        }
    return {}


def _as_point(at: ArrayLike, symmetric: bool) -> Array:
    point = as_finite(at, "at")
    square = point.ndim >= 2 and point.shape[-1] == point.shape[-2]
    if symmetric and not (square and abs(point - point.mT).max() <= 1e-9 * abs(point).max()):
        problem = _("With symmetric=True, `at` must be a symmetric matrix or a stack of them.")
        raise ValueError(problem)
    return point


def _value(f: Function, point: Array) -> float:
    value = as_floats(f(point.copy()[()]), _("The result of f"))
    if value.size != 1:
        problem = _("f must return one number, not an array of shape {shape}.")
        raise ValueError(problem.format(shape=value.shape))
    return float(value.item())


def _differences(f: Function, point: Array, symmetric: bool) -> tuple[Array, Array]:
    """The gradient, and an estimate of each entry's error."""
    if not callable(f):
        raise ValueError(_("f must be a function, not a {kind}.").format(kind=type(f).__name__))
    if not np.isfinite(_value(f, point)):
        raise ValueError(_("f is not a finite number at `at`, so it has no gradient there."))
    slope, error = np.zeros(point.shape), np.zeros(point.shape)
    for index in np.ndindex(point.shape):
        direction = np.zeros(point.shape)
        direction[index] = 1
        if symmetric:
            direction = (direction + direction.mT) / 2
        size = abs(point[index]) or abs(point).max() or 1  # an entry of 0 has no scale of its own
        log_size = log(max(size, 1e-30))
        h = np.exp(np.arange(log_size - 27, max(log_size, 0) - 1))  # from about 1e-12 of the size
        slope[index], error[index] = _slope(f, point, direction, h[::-1])
    return slope, error


def _slope(f: Function, point: Array, direction: Array, h: Array) -> tuple[float, float]:
    """The derivative along `direction`, and its error.

    A long step is spoilt by curvature or leaves f's domain, and a short one is spoilt by rounding.
    So try each step in h, which shrinks by a factor of e, and keep the one with the least error.
    """
    ends = np.full((len(h), 2), np.nan)
    for i, side in np.ndindex(ends.shape):
        try:
            with np.errstate(all="ignore"):
                ends[i, side] = _value(f, point + (-1) ** side * h[i] * direction)
        except ValueError:  # such as a covariance that is no longer positive definite
            continue
    with np.errstate(all="ignore"):
        central = (ends[:, 0] - ends[:, 1]) / (2 * h)
        better = central[1:] + np.diff(central) / (np.e**2 - 1)  # the errors in h² cancel
        change = abs(np.diff(better))
        # If f subtracts large numbers, its rounding error shows only as noise at the least steps.
        jitter = np.ptp(ends[-4:].mean(axis=1))
        rounding = (8 * EPSILON * abs(ends).max(axis=1) + jitter) / h
        error = np.maximum(change[:-1], change[1:]) + rounding[2:-1]
    if not np.isfinite(error).any():
        raise ValueError(_("f is not defined on both sides of `at`, so it has no gradient there."))
    slopes = better[1:-1]
    clear = slopes[error < 1e-5 * abs(slopes)]
    if len(clear):  # long steps that jump over a narrow peak agree too, so trust the shortest
        error[abs(slopes - clear[-1]) > 1e-3 * abs(clear[-1])] = np.inf
    best = np.nanargmin(error)
    return slopes[best], error[best]
