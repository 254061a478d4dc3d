"""What traces, pictures and `fit` know of a model, beyond its three functions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..em import Model
from ..numerics import Array, entropy, expectation, log_weights
from ..text.notation import OWN, Notation


class Components(NamedTuple):
    """Parameters in the terms that pictures are drawn from. What a model lacks is None."""

    mu: Array  # (K, D) centres
    pi: Array | None = None  # (K,) weights
    Sigma: Array | None = None  # (K, D, D) spreads; without them, the nearest centre wins
    log_weight: Array | None = None  # (K,) the part of ln ρ_nk that does not depend on x_n
    A: Array | None = None  # (K, K) transitions, if the rows are in time order


def components_of(params: Any) -> Components:
    """The centres `mu` of a mixture, with its `pi` and `Sigma` if it has them."""
    pi, Sigma = getattr(params, "pi", None), getattr(params, "Sigma", None)
    return Components(params.mu, pi, Sigma, None if pi is None else log_weights(pi))


def no_remarks(trace: Any) -> list[str]:
    return []


@dataclass(frozen=True, kw_only=True)
class AnnotatedModel(Model):
    """A model with its words, geometry and needs. The loop looks at none of these."""

    # For traces and pictures.
    notation: Notation = OWN
    components: Callable[[Any], Components] | None = components_of  # params -> what is drawn
    log_rho: Callable[[Any, Any], Array] | None = None  # (X, params) -> (N, K), γ before (9.13)
    prior_term: Callable[[Any], float] | None = None  # params -> a prior's part of the objective
    unit: Callable[[Any], float] | None = None  # X -> what `tol` is a fraction of, if not 1
    remarks: Callable[[Any], list[str]] = no_remarks  # trace -> sentences for its message

    # For `fit`, whose every start is a guess at γ that the M step then fits.
    covariance: str | None = None  # the type of Σ. If there is one, the M step takes a `floor`.
    as_q: Callable[[Array, Array], Any] | None = None  # (X with no holes, γ) -> q, if not just γ
    in_order: bool = False  # whether the rows are a series

    # For a reader's own functions.
    readers_e_step: bool = False  # it may not give the same q twice, so a trace has to store q
    readers_objective: bool = False  # and with it, parameters of the reader's own type
    swapped: Mapping[str, Any] = field(default_factory=dict, compare=False)  # name: (theirs, ours)

    def first_guess(self, X: Any, filled: Array, gamma: Array) -> Any:
        """The parameters that suit gamma (N, K), taking X's holes as they are in `filled`."""
        return self.m_step(X, self.as_q(filled, gamma) if self.as_q else gamma)


def mixture_bound(log_rho: Array, gamma: Array) -> float:
    """L(q, θ) = Σ_nk γ_nk (ln ρ_nk − ln γ_nk), (9.74), for independent rows. Both are (N, K)."""
    return expectation(gamma, log_rho) + entropy(gamma)
