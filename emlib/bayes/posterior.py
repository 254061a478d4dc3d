"""`Posterior`: what the variational mixture believes about its parameters (PRML 10.2.1)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..data.checks import as_covariances, as_finite, as_means, check_shape
from ..gmm import GMM
from ..numerics import Array
from ..runs.parameters import Names, Parameters
from ..text.language import _
from .distributions import dirichlet_kl, mahalanobis, wishart_kl
from .priors import Prior, as_prior


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Posterior(Parameters):
    """q(π, μ, Λ) = Dir(π | α) Π_k N(μ_k | m_k, (β_k Λ_k)⁻¹) W(Λ_k | W_k, ν_k), (10.57), (10.59)."""

    alpha: Array  # (K,)
    beta: Array  # (K,)
    m: Array  # (K, D)
    nu: Array  # (K,)
    W_inverse: Array  # (K, D, D)

    def __init__(
        self,
        alpha: ArrayLike,
        beta: ArrayLike,
        m: ArrayLike,
        nu: ArrayLike,
        W_inverse: ArrayLike,
        columns: Names = (),
    ) -> None:
        m = as_means(m, name="m")
        K, D = m.shape
        self._keep(
            columns,
            alpha=_above(0, alpha, "alpha", K),
            beta=_above(0, beta, "beta", K),
            m=m,
            nu=_above(D - 1, nu, "nu", K),
            W_inverse=as_covariances(W_inverse, K, D, "W_inverse"),
        )

    @classmethod
    def around(cls, params: GMM, N: int, prior: Prior) -> "Posterior":
        """The posterior with these ellipses, as sure of them as shares π_k of N points make it."""
        N_k = N * params.pi
        nu = prior.nu_0 + N_k
        W_inverse = nu[:, None, None] * params.Sigma
        return cls(
            prior.alpha_0 + N_k, prior.beta_0 + N_k, params.mu, nu, W_inverse, params.columns
        )

    @property
    def W(self) -> Array:
        """The Wisharts' scale matrices, (K, D, D)."""
        return np.asarray(np.linalg.inv(self.W_inverse), float)

    @property
    def pi(self) -> Array:
        """E[π_k], (10.69): (K,)."""
        return self.alpha / self.alpha.sum()

    @property
    def mu(self) -> Array:
        """E[μ_k]: (K, D)."""
        return self.m

    @property
    def Sigma(self) -> Array:
        """E[Λ_k]⁻¹ = (ν_k W_k)⁻¹, (B.80): (K, D, D)."""
        return self.W_inverse / self.nu[:, None, None]


def kl_from_prior(q: Posterior, prior: Prior) -> float:
    """KL(q(π, μ, Λ) ‖ p(π, μ, Λ)), which is (10.76) + (10.77) − (10.73) − (10.74)."""
    K, D = q.m.shape
    p = as_prior(prior, D)
    weights = dirichlet_kl(q.alpha, np.full(K, p.alpha_0))
    ratio, distance = p.beta_0 / q.beta, mahalanobis(p.m_0[None], q.m, q.Sigma)[0]
    means = D / 2 * (ratio - 1 - np.log(ratio)) + p.beta_0 / 2 * distance
    precisions = wishart_kl(q.W_inverse, q.nu, p.W_0_inverse, p.nu_0)
    return float(weights + means.sum() + precisions.sum())


def _above(floor: int, values: ArrayLike, name: str, K: int) -> Array:
    array = as_finite(values, name)
    check_shape(array, name, "(K,)", (K,))
    if array.min() <= floor:
        problem = _("{name}[{k}] is {value:g}; it must be above {floor}.")
        raise ValueError(
            problem.format(name=name, k=array.argmin(), value=array.min(), floor=floor)
        )
    return array
