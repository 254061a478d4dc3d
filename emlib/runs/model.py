"""A model's optional extras: what a trace and its pictures know beyond the three functions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..em import Model
from ..numerics import Array, entropy
from ..text.notation import OWN, Notation


class Components(NamedTuple):
    """Parameters in the terms that pictures are drawn from. What a model lacks is None."""

    mu: Array  # (K, D) centres
    pi: Array | None = None  # (K,) weights
    Sigma: Array | None = None  # (K, D, D) spreads; without them, the nearest centre wins
    log_weight: Array | None = None  # (K,) the part of ln ρ_nk that does not depend on x_n
    A: Array | None = None  # (K, K) transitions, if the rows are in time order


def no_remarks(start: Any, end: Any) -> list[str]:
    return []


@dataclass(frozen=True, kw_only=True)
class AnnotatedModel(Model):
    """A model with its words, geometry and bound. The loop looks at none of these."""

    notation: Notation = OWN
    components: Callable[[Any], Components] | None = None  # params -> what is drawn
    log_rho: Callable[[Any, Any], Array] | None = None  # (X, params) -> (N, K), γ before (9.13)
    bound: Callable[[Any, Any, Any], float] | None = None  # (X, params, q) -> L(q, θ) of (9.71)
    remarks: Callable[[Any, Any], list[str]] = no_remarks  # (start, end) -> for a run's message
    readers_e_step: bool = False  # it may not give the same q twice, so a trace has to store q
    readers_objective: bool = False  # and with it, parameters of the reader's own type
    swapped: Mapping[str, Any] = field(default_factory=dict, compare=False)  # name: (theirs, ours)


def mixture_bound(log_rho: Callable[[Any, Any], Array], X: Any, params: Any, gamma: Array) -> float:
    """L(q, θ) = Σ_nk γ_nk (ln ρ_nk − ln γ_nk), (9.74), for independent rows and gamma (N, K)."""
    return float((gamma * np.where(gamma > 0, log_rho(X, params), 0)).sum()) + entropy(gamma)
