"""One Gaussian's density, for trying things out by hand."""

import numpy as np
from numpy.typing import ArrayLike

from .data.checks import as_gaussian
from .data.dataset import Data, as_dataset
from .numerics import Array, log_gaussians


def log_gaussian(X: Data, mu: ArrayLike, Sigma: ArrayLike) -> Array:
    """ln N(x_n | μ, Σ), (2.43): X (N, D), mu (D,), Sigma (D, D) -> (N,).

    Where D = 1, mu and the variance Sigma may be plain numbers.
    """
    mu, Sigma = as_gaussian(mu, Sigma, ("mu", "Sigma"))
    return log_gaussians(as_dataset(X, len(mu)).X, mu[None], Sigma[None])[:, 0]


def gaussian(X: Data, mu: ArrayLike, Sigma: ArrayLike) -> Array:
    """N(x_n | μ, Σ), (2.43): X (N, D), mu (D,), Sigma (D, D) -> (N,)."""
    return np.exp(log_gaussian(X, mu, Sigma))
