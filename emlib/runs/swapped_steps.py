"""Put a reader's own E or M step into the Gaussian mixture, to watch what it does."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..data.checks import as_finite, as_responsibilities, check_shape
from ..data.dataset import Dataset
from ..numerics import Array
from ..text.language import _
from .checked_model import ReadersFunction, call, check_callable, where
from .failures import Failure
from .model import AnnotatedModel, mixture_bound


def with_swapped_steps(
    model: AnnotatedModel,
    start: Any,
    e_step: ReadersFunction | None,
    m_step: ReadersFunction | None,
) -> AnnotatedModel:
    """`model` with these functions in place of its own. They are handed copies of the arrays."""
    if e_step is None and m_step is None:
        return model
    swapped = {}
    for name, function in (("e_step", e_step), ("m_step", m_step)):
        if function is not None:
            check_callable(name, function)
            swapped[name] = function, getattr(model, name)
    # A wrong E step shows only at the next M step, if at all, so note where each first goes wrong.
    shortfalls: dict[str, str] = {}
    iteration = 1

    def bound(data: Dataset, params: Any, gamma: Array) -> float:
        """With θ fixed, this is ℓ less the KL gap. With γ fixed, it is Q plus a constant."""
        assert model.log_rho
        return mixture_bound(model.log_rho(data, params), gamma)

    def own_e_step(e_step: ReadersFunction, data: Dataset, params: Any) -> Array:
        gamma, least = _checked_e_step(e_step, len(start.mu), data, params)
        if least < 1 - 1e-6 and "total" not in shortfalls:
            shortfalls["total"] = _(
                "In iteration {n}, a row of your responsibilities sums to {total:.6g}. Is "
                "something added to the denominator? The rows were rescaled, so that the run could "
                "go on."
            ).format(n=iteration, total=least)
        if "E" not in shortfalls:
            gap = model.objective(data, params) - bound(data, params, gamma)
            if gap > 1e-6 * len(data):
                shortfalls["E"] = _(
                    "Your E step first departs from EM's in iteration {n}, where it leaves a KL "
                    "gap of {gap:.3g}."
                ).format(n=iteration, gap=gap)
        return gamma

    def own_m_step(data: Dataset, gamma: Array) -> Any:
        nonlocal iteration
        best = model.m_step(data, gamma)  # first, because a collapse is not the reader's fault
        params = best if m_step is None else _checked_m_step(m_step, start, data, gamma)
        if m_step is not None and "M" not in shortfalls:
            gap = bound(data, best, gamma) - bound(data, params, gamma)
            if gap > 1e-6 * len(data):
                shortfalls["M"] = _(
                    "Your M step first departs from EM's in iteration {n}, where it leaves Q "
                    "{gap:.3g} below its maximum."
                ).format(n=iteration, gap=gap)
        iteration += 1
        return params

    return replace(
        model,
        e_step=model.e_step if e_step is None else partial(own_e_step, e_step),
        m_step=own_m_step,
        remarks=lambda trace: [*shortfalls.values(), *model.remarks(trace)],
        readers_e_step=e_step is not None,
        swapped=swapped,
    )


def _call(name: str, function: ReadersFunction, data: Dataset, argument: Any) -> Any:
    try:
        return call(name, function, data.X.copy(), argument)
    except Failure:
        raise
    except ValueError as error:  # such as a GMM's refusal of weights that sum to N
        problem = _("Your {name} raised {kind}: {error}").format(
            name=_(name), kind=type(error).__name__, error=error
        )
        raise Failure(f"{problem} {where(error)}") from error


def _checked_e_step(
    e_step: ReadersFunction, K: int, data: Dataset, params: Any
) -> tuple[Array, float]:
    """γ (N, K), with any row that sums to less than 1 rescaled, and the least such sum."""
    result = _call("E step", e_step, data, params)
    try:
        gamma = as_finite(result, "gamma")
        check_shape(gamma, "gamma", "(N, K)", (len(data), K))
        totals = gamma.sum(axis=1, keepdims=True)
        gamma = gamma / np.where((totals > 0) & (totals < 1 - 1e-12), totals, 1)
        return as_responsibilities(gamma, len(data)), float(totals.min())
    except ValueError as error:
        problem = _("Your E step did not return responsibilities. {error}")
        raise Failure(problem.format(error=error)) from None


def _checked_m_step(m_step: ReadersFunction, start: Any, data: Dataset, gamma: Array) -> Any:
    """Parameters like `start`. The reader may also return a tuple of their arrays."""
    params, kind = _call("M step", m_step, data, gamma.copy()), type(start)
    try:
        if isinstance(params, tuple | list) and len(params) == len(start.arrays()):
            params = kind(*params)
        kind.dimension(params)  # refuses any other type
        check_shape(params.mu, "mu", "(K, D)", start.mu.shape)
    except ValueError as error:
        problem = _("Your M step did not return valid parameters. {error}")
        raise Failure(problem.format(error=error)) from None
    return params
