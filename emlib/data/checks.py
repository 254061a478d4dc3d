"""Checks on numbers that come from outside. Each error says what is wrong, and where."""

from collections.abc import Sequence
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..numerics import EPSILON, Array
from ..text.language import N_, _

# What `as_choice` is asked to choose, for translators.
CHOICES = (
    N_("column"),
    N_("covariance type"),
    N_("decimal mark"),
    N_("digit"),
    N_("exercise"),
    N_("model"),
    N_("parameter"),
    N_("score"),
    N_("sheet"),
)


def as_floats(values: Any, name: str) -> Array:
    """`values` as a float array, copied only if it is not one yet."""
    try:
        array = np.asanyarray(values)
    except ValueError:
        problem = _("{name} is ragged: its rows differ in length.")
        raise ValueError(problem.format(name=name)) from None
    if array.dtype.kind in "cmM":
        problem = _("{name} must hold real numbers, not {kind}.")
        raise ValueError(problem.format(name=name, kind=array.dtype))
    try:
        return np.asarray(np.ma.filled(array.astype(float, copy=False), np.nan))
    except (TypeError, ValueError):
        for index, value in np.ndenumerate(array.astype(object)):
            try:
                float(value)
            except (TypeError, ValueError):
                problem = _("{name}{index} is {value!r}, not a number.")
                raise ValueError(
                    problem.format(name=name, index=list(index) or "", value=value)
                ) from None
        raise


def as_finite(values: ArrayLike, name: str) -> Array:
    """`values` as a float array with no NaN or infinity in it."""
    array = as_floats(values, name)
    if not np.isfinite(array).all():
        index = np.argwhere(~np.isfinite(array))[0].tolist()
        problem = _("{name}{index} is {value}; it must be a finite number.")
        raise ValueError(problem.format(name=name, index=index or "", value=array[*index]))
    return array


def check_shape(array: Array, name: str, symbols: str, wanted: tuple[int, ...]) -> None:
    """Raise unless `array` has the shape `wanted`, which `symbols` writes as, say, "(K, D)"."""
    if array.shape != wanted:
        problem = _("{name} must have shape {symbols} = {wanted}, not {shape}.")
        raise ValueError(
            problem.format(name=name, symbols=symbols, wanted=wanted, shape=array.shape)
        )


def as_count(value: Any, name: str, least: int = 1) -> int:
    """`value` as a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        problem = _("{name} must be a whole number, {least} or more, not {value!r}.")
        raise ValueError(problem.format(name=name, least=least, value=value))
    return int(value)


def as_tolerance(tol: Any) -> float:
    """`tol` as a threshold for stopping."""
    if not (isinstance(tol, Real) and 0 <= float(tol) < np.inf):
        raise ValueError(_("tol must be a finite number, 0 or more, not {tol!r}.").format(tol=tol))
    return float(tol)


def random_generator(seed: int | None) -> np.random.Generator:
    """The same numbers for the same seed, and fresh ones for None."""
    return np.random.default_rng(None if seed is None else as_count(seed, "seed", least=0))


def short_list(names: Sequence[str], most: int) -> str:
    """Such as "a, b, c, …"."""
    listed = ", ".join(names[:most])
    return f"{listed}, …" if len(names) > most else listed


def as_choice(value: Any, name: str, choices: Sequence[str]) -> str:
    """`value`, which must be one of `choices`; a near miss is pointed out."""
    if isinstance(value, str) and value in choices:
        return value
    nearest = get_close_matches(str(value), choices, n=1)
    listed = short_list([repr(choice) for choice in choices], 20)
    problem = (
        _("There is no {name} {value!r}. Did you mean {guess!r}? The choices are {choices}.")
        if nearest
        else _("There is no {name} {value!r}. The choices are {choices}.")
    )
    raise ValueError(
        problem.format(name=_(name), value=value, guess="".join(nearest), choices=listed)
    )


def as_weights(values: ArrayLike, name: str = "pi") -> Array:
    """Mixing weights, (K,): none negative (9.8), and summing to one (9.9)."""
    pi = as_finite(values, name)
    if pi.ndim != 1 or len(pi) == 0:
        problem = _("pi must have shape (K,), one weight a component, not {shape}.")
        raise ValueError(problem.format(shape=pi.shape))
    if pi.min() < 0:
        problem = _("{name}[{k}] is {value:g}; a weight cannot be negative.")
        raise ValueError(problem.format(name=name, k=pi.argmin(), value=pi.min()))
    total = pi.sum()
    if abs(total - 1) > 1e-6:
        problem = _("The weights {name} must sum to 1, but they sum to {total:.8g}.")
        raise ValueError(problem.format(name=name, total=total))
    # Thirds typed to seven digits would otherwise show up as a jump in the log-likelihood.
    return pi / total if abs(total - 1) > 1e-14 else pi


def as_transitions(values: ArrayLike, K: int) -> Array:
    """A transition matrix, (K, K): each row a probability distribution over the next state."""
    A = as_finite(values, "A")
    check_shape(A, "A", "(K, K)", (K, K))
    return np.array([as_weights(row, f"A[{j}]") for j, row in enumerate(A)])


def as_means(values: ArrayLike, K: int | None = None, name: str = "mu") -> Array:
    """One vector a component, (K, D). Shape (K,) stands for D = 1."""
    given = as_finite(values, name)
    mu = given[:, None] if given.ndim == 1 else given
    if mu.ndim != 2 or mu.size == 0 or K not in (None, len(mu)):
        wanted = "(K, D)" if K is None else _("(K, D) with K = {K}").format(K=K)
        problem = _("{name} must have shape {wanted}, a row a component, not {shape}.")
        raise ValueError(problem.format(name=name, wanted=wanted, shape=given.shape))
    return mu


def as_covariances(values: ArrayLike, K: int, D: int, name: str = "Sigma") -> Array:
    """Symmetric positive definite matrices, (K, D, D). Shape (K,) will do where D = 1."""
    Sigma = as_finite(values, name)
    if D == 1 and Sigma.shape in ((K,), (K, 1)):
        Sigma = Sigma.reshape(K, 1, 1)
    check_shape(Sigma, name, "(K, D, D)", (K, D, D))
    return _positive_definite(Sigma, [f"{name}[{k}]" for k in range(K)])


def as_gaussian(mean: ArrayLike, spread: ArrayLike, names: tuple[str, str]) -> tuple[Array, Array]:
    """A new vector (D,) and positive definite matrix (D, D). Numbers will do where D = 1."""
    mu = np.array(as_finite(mean, names[0]), ndmin=1)
    Sigma = np.atleast_2d(as_finite(spread, names[1]))
    D = max(mu.shape[-1], 1)
    check_shape(mu, names[0], "(D,)", (D,))
    check_shape(Sigma, names[1], "(D, D)", (D, D))
    return mu, _positive_definite(Sigma[None], [names[1]])[0]


def _positive_definite(Sigma: Array, names: list[str]) -> Array:
    variances = Sigma.diagonal(axis1=1, axis2=2)
    if variances.min() <= 0:
        k, d = np.argwhere(variances <= 0)[0]
        problem = _("{name} is not positive definite: its entry [{d}, {d}] is {value:g}.")
        raise ValueError(problem.format(name=names[k], d=d, value=variances[k, d]))
    sd = np.sqrt(variances)
    correlation = Sigma / (sd[:, :, None] * sd[:, None, :])  # judged free of the columns' units
    asymmetry = abs(correlation - correlation.mT)
    if asymmetry.max() > 1e-6:
        k, i, j = np.argwhere(asymmetry > 1e-6)[0]
        problem = _(
            "{name} is not symmetric: its entry [{i}, {j}] is {one:.8g}, but [{j}, {i}] is "
            "{other:.8g}."
        )
        raise ValueError(
            problem.format(name=names[k], i=i, j=j, one=Sigma[k, i, j], other=Sigma[k, j, i])
        )
    smallest = np.linalg.eigvalsh(correlation)[:, 0]
    if smallest.min() <= Sigma.shape[-1] * EPSILON:
        problem = _(
            "{name} is not positive definite: in some direction its variance is zero or negative. "
            "Its off-diagonal entries are too large for its diagonal."
        )
        raise ValueError(problem.format(name=names[smallest.argmin()]))
    return (Sigma + Sigma.mT) / 2


def as_responsibilities(values: ArrayLike, N: int) -> Array:
    """γ, (N, K): each row a probability distribution over the components."""
    gamma = as_floats(values, "gamma")
    if gamma.ndim != 2 or len(gamma) != N or gamma.size == 0:
        problem = _("gamma must have shape (N, K) with N = {N}, not {shape}.")
        raise ValueError(problem.format(N=N, shape=gamma.shape))
    totals = gamma.sum(axis=1)
    if gamma.min() >= 0 and totals.min() > 1 - 1e-6 and totals.max() < 1 + 1e-6:
        return gamma
    if (as_finite(gamma, "gamma") < 0).any():
        n, k = np.argwhere(gamma < 0)[0]
        problem = _("gamma[{n}, {k}] is {value:g}; a responsibility is never negative.")
        raise ValueError(problem.format(n=n, k=k, value=gamma[n, k]))
    n = abs(totals - 1).argmax()
    problem = _("Each row of gamma must sum to 1, but row {n} sums to {total:.8g}.")
    raise ValueError(problem.format(n=n, total=totals[n]))
