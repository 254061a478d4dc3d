"""What a model tells the fitter about itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..numerics import Array
from ..runs.model import AnnotatedModel
from ..runs.trace import Trace

Run = Callable[[Any, int], Trace[Any]]  # EM on the fit's data: (start, max_iter) -> its trace


def _gamma_alone(X: Array, gamma: Array) -> Array:
    return gamma


@dataclass(frozen=True)
class Recipe:
    """Every start is a guess at the responsibilities γ, which the model's M step then fits."""

    model: Callable[[Array | None], AnnotatedModel]  # from the floor (D,), or None for no floor
    covariance: str | None = None  # the type of Σ, if the model has any
    has_prior: bool = False  # then no Σ can collapse, whatever the data
    as_q: Callable[[Array, Array], Any] = _gamma_alone  # (X with no holes, γ) -> the M step's q
    in_order: bool = False  # whether the rows are a series
    in_data_units: bool = False  # whether the objective is a squared distance, as in K-means
    finish: Callable[[Trace[Any], Run], Trace[Any]] | None = None  # improves on the best run
