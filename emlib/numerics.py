"""The arithmetic that EM spends its time in.

Each helper works on a block of points at a time, so that its temporaries stay in the processor's
cache, and keeps the points on the last axis, so that NumPy's inner loops are long. The (N, K)
results are transposed views of (K, N) arrays.
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

EPSILON = float(np.finfo(float).eps)
LOG_2PI = float(np.log(2 * np.pi))


class ZeroProbability(ValueError):
    """No component could have produced some point, so it has no responsibilities."""


def blocks(N: int, numbers_per_point: int) -> list[slice]:
    """Cut range(N) into slices that hold about 65,000 numbers each."""
    size = max(2**16 // numbers_per_point, 128)
    return [slice(n, n + size) for n in range(0, N, size)]


def log_weights(pi: Array) -> Array:
    """ln π, where a weight of zero gives −∞ without a warning."""
    with np.errstate(divide="ignore"):
        return np.log(pi)


def expectation(q: Array, log_p: Array) -> float:
    """Σ q ln p over all the entries of q, with 0 ln 0 = 0."""
    return float((q * np.where(q > 0, log_p, 0)).sum())


def entropy(q: Array) -> float:
    """−Σ q ln q over all the entries of q, with 0 ln 0 = 0."""
    return -float((q * np.log(np.where(q > 0, q, 1))).sum())


def squared_distances(X: Array, mu: Array, A: Array | None = None) -> Array:
    """|A_k (x_n − μ_k)|²: X (N, D), mu (K, D), A (K, D, D) or the identity -> (N, K)."""
    result = np.empty((len(mu), len(X)))
    for block in blocks(len(X), mu.size):
        y = X[block].T - mu[:, :, None]  # (K, D, points)
        y = y if A is None else A @ y
        np.einsum("kdn,kdn->kn", y, y, out=result[:, block])
    return result.T


def log_gaussians(X: Array, mu: Array, Sigma: Array) -> Array:
    """ln N(x_n | μ_k, Σ_k), (2.43): X (N, D), mu (K, D), Sigma (K, D, D) -> (N, K).

    With Σ = L Lᵀ, the quadratic form is |L⁻¹ (x − μ)|², and ½ ln |Σ| = Σ_d ln L_dd.
    """
    D, L = mu.shape[1], np.linalg.cholesky(Sigma)
    log_peak = -D / 2 * LOG_2PI - np.log(L.diagonal(axis1=1, axis2=2)).sum(axis=1)
    result = squared_distances(X, mu, np.linalg.inv(L))
    result *= -0.5
    result += log_peak
    return result


def normalise(log_rho: Array) -> tuple[Array, Array]:
    """ρ_nk / Σ_j ρ_nj and ln Σ_j ρ_nj, from ln ρ: (N, K) -> (N, K), (N,).

    Each row is first divided by its largest entry, so that its sum cannot underflow to zero.
    The result overwrites `log_rho`: with a million points, fresh memory costs more than the sums.
    """
    N, K = log_rho.shape
    log_total = log_rho.max(axis=1)
    if not np.isfinite(log_total).all():
        row = np.flatnonzero(~np.isfinite(log_total))[0]
        raise ZeroProbability(f"X[{row}] has probability zero under every component.")
    for block in blocks(N, K):
        rho = np.exp(log_rho[block].T - log_total[block])
        total = rho.sum(axis=0)
        np.divide(rho, total, out=log_rho[block].T)
        log_total[block] += np.log(total)
    return log_rho, log_total


def log_sum_exp(log_rho: Array) -> Array:
    """ln Σ_k ρ_nk alone, (N, K) -> (N,). It is −∞ for a row of zeros."""
    largest = log_rho.max(axis=1).clip(-1e300)
    return largest + log_weights(np.exp(log_rho.T - largest).sum(axis=0))


def weighted_scatter(X: Array, gamma: Array, mu: Array) -> Array:
    """Σ_n γ_nk (x_n − μ_k)(x_n − μ_k)ᵀ: X (N, D), gamma (N, K), mu (K, D) -> (K, D, D).

    The mean comes off before squaring: expanding the square would lose data with a large offset.
    X may also be (K, N, D), if each component has its own version of the points.
    """
    K, D = mu.shape
    scatter = np.zeros((K, D, D))
    for block in blocks(len(gamma), K * D):
        deviation = X[..., block, :].mT - mu[:, :, None]  # (K, D, points)
        scatter += (gamma[block].T[:, None, :] * deviation) @ deviation.mT
    return (scatter + scatter.mT) / 2  # rounding leaves the two triangles slightly different


def inverse_and_log_det(A: Array) -> tuple[Array, Array]:
    """A⁻¹ and ln |A| for many small positive definite matrices: A (M, M, …) -> (M, M, …), (…).

    This is Gauss–Jordan elimination on all of them at once, which overwrites A. LAPACK takes the
    matrices one at a time, and is several times slower.
    """
    log_det = np.zeros(A.shape[2:])
    for i in range(len(A)):
        pivot, column = A[i, i].copy(), A[:, i].copy()
        log_det += np.log(pivot)
        column[i], A[:, i], A[i, i] = 0, 0, 1
        A[i] /= pivot
        A -= column[:, None] * A[i]
    return A, log_det
