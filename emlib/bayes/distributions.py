"""What the Bayesian models need of the Dirichlet, Wishart and Student's t (PRML Appendix B).

A Wishart is given by W⁻¹, which is what its updates produce. Matrices may be stacked, (K, D, D).
"""

import numpy as np

from ..numerics import Array, squared_distances
from .special import digamma, log_gamma, log_multigamma


def log_det(A: Array) -> Array:
    """ln |A| for positive definite A."""
    return 2 * np.log(np.linalg.cholesky(A).diagonal(axis1=-2, axis2=-1)).sum(axis=-1)


def trace_of_ratio(A: Array, B: Array) -> Array:
    """Tr(A B⁻¹) for positive definite A and B: with A = R Rᵀ and B = L Lᵀ, it is |L⁻¹ R|²."""
    return ((np.linalg.inv(np.linalg.cholesky(B)) @ np.linalg.cholesky(A)) ** 2).sum(axis=(-2, -1))


def mahalanobis(X: Array, m: Array, A: Array) -> Array:
    """(x_n − m_k)ᵀ A_k⁻¹ (x_n − m_k): X (N, D), m (K, D), A (K, D, D) -> (N, K)."""
    return squared_distances(X, m, np.linalg.inv(np.linalg.cholesky(A)))


def log_C(alpha: Array) -> float:
    """The log of the Dirichlet's normalising constant, (B.23)."""
    return float(log_gamma(alpha.sum()) - log_gamma(alpha).sum())


def expected_log_pi(alpha: Array) -> Array:
    """E[ln π_k] under Dir(π | α), (10.66)."""
    return digamma(alpha) - digamma(alpha.sum())


def dirichlet_kl(alpha: Array, alpha_0: Array) -> float:
    """KL(Dir(α) ‖ Dir(α₀)), which is (10.76) − (10.73)."""
    return log_C(alpha) - log_C(alpha_0) + float((alpha - alpha_0) @ expected_log_pi(alpha))


def log_B(W_inverse: Array, nu: Array | float) -> Array:
    """The log of the Wishart's normalising constant, (B.79)."""
    D = W_inverse.shape[-1]
    return nu / 2 * (log_det(W_inverse) - D * np.log(2)) - log_multigamma(nu / 2, D)


def expected_log_det(W_inverse: Array, nu: Array) -> Array:
    """E[ln |Λ_k|] under W(Λ_k | W_k, ν_k), (10.65): (K,)."""
    D = W_inverse.shape[-1]
    digammas = digamma((nu[:, None] + 1 - np.arange(1, D + 1)) / 2).sum(axis=1)
    return digammas + D * np.log(2) - log_det(W_inverse)


def wishart_kl(W_inverse: Array, nu: Array, W_0_inverse: Array, nu_0: float) -> Array:
    """KL(W(W_k, ν_k) ‖ W(W₀, ν₀)): (K,)."""
    return (
        log_B(W_inverse, nu)
        - log_B(W_0_inverse, nu_0)
        + (nu - nu_0) / 2 * expected_log_det(W_inverse, nu)
        + nu / 2 * (trace_of_ratio(W_0_inverse, W_inverse) - len(W_0_inverse))
    )


def log_inverse_wishart(Sigma: Array, W_inverse: Array, nu: float) -> Array:
    """ln p(Σ_k) where Σ_k⁻¹ ~ W(W, ν): (B.78) times the Jacobian |Σ|^−(D+1). (K,)."""
    return (
        log_B(W_inverse, nu)
        - (nu + len(W_inverse) + 1) / 2 * log_det(Sigma)
        - trace_of_ratio(W_inverse, Sigma) / 2
    )


def log_students(X: Array, m: Array, L_inverse: Array, dof: Array) -> Array:
    """ln St(x_n | m_k, L_k, dof_k), (B.68): X (N, D), m (K, D), L⁻¹ (K, D, D) -> (N, K)."""
    D = m.shape[1]
    log_peak = log_gamma((dof + D) / 2) - log_gamma(dof / 2) - D / 2 * np.log(dof * np.pi)
    log_peak -= log_det(L_inverse) / 2
    return log_peak - (dof + D) / 2 * np.log1p(mahalanobis(X, m, L_inverse) / dof)
