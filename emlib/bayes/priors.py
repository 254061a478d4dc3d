"""The conjugate prior of a Gaussian mixture, which MAP-EM and variational Bayes share."""

from dataclasses import dataclass

import numpy as np

from ..data.checks import as_finite, as_gaussian
from ..numerics import Array
from ..text.display import numbers, text_table
from ..text.language import _

SMALLEST, LARGEST = 1e-10, 1e10  # outside these, rounding in the constants swamps the objective


@dataclass(frozen=True, eq=False, repr=False)
class Prior:
    """π ~ Dir(α₀, …, α₀), Λ_k ~ W(W₀, ν₀) and μ_k ~ N(m₀, (β₀ Λ_k)⁻¹), (10.39) and (10.40).

    For Σ_k = Λ_k⁻¹ this is the normal-inverse-Wishart. Each number stands for imaginary data
    that every component has seen already. To change one: `dataclasses.replace(prior, beta_0=2)`.
    """

    alpha_0: float  # points that count towards the weight
    beta_0: float  # points that count towards the mean
    m_0: Array  # (D,) their mean
    nu_0: float  # points that count towards the covariance; more than D − 1
    W_0_inverse: Array  # (D, D) their scatter

    def __post_init__(self) -> None:
        m_0, scatter = as_gaussian(self.m_0, self.W_0_inverse, ("m_0", "W_0_inverse"))
        for name, array in ("m_0", m_0), ("W_0_inverse", scatter):
            array.flags.writeable = False
            object.__setattr__(self, name, array)
        for name, floor in ("alpha_0", 0), ("beta_0", 0), ("nu_0", len(m_0) - 1):
            value = as_finite(getattr(self, name), name)
            smallest = 1e-300 if name == "beta_0" else SMALLEST
            if value.ndim or not floor + smallest <= value <= LARGEST:
                problem = _(
                    "{name} must be one number, above {floor} by at least {smallest:g} and at most "
                    "{largest:g}, not {value}."
                )
                raise ValueError(
                    problem.format(
                        name=name, floor=floor, smallest=smallest, largest=LARGEST, value=value
                    )
                )
            object.__setattr__(self, name, float(value))

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Prior, tuple(vars(self).values())  # a copy is read-only too

    def __repr__(self) -> str:
        values = [numbers(np.asarray(value)) for value in vars(self).values()]
        return f"Prior\n{text_table([list(vars(self)), values])}"


def as_prior(prior: Prior, D: int) -> Prior:
    """`prior`, which must be a Prior for D columns."""
    if not isinstance(prior, Prior):
        problem = _("prior must be a Prior, such as default_prior gives, not a {kind}.")
        raise ValueError(problem.format(kind=type(prior).__name__))
    if len(prior.m_0) != D:
        problem = _("The prior is for D = {wanted}, but the data have D = {D}.")
        raise ValueError(problem.format(wanted=len(prior.m_0), D=D))
    return prior


def outer(v: Array) -> Array:
    """v_k v_kᵀ for each row: (K, D) -> (K, D, D)."""
    return v[:, :, None] * v[:, None, :]
