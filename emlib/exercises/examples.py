"""Test problems for mixtures. No symmetry in them lets a wrong formula give the right answer."""

from typing import NamedTuple

import numpy as np

from ..gmm import GMM
from ..numerics import Array


class Example(NamedTuple):
    X: Array  # (N, D)
    params: GMM
    gamma: Array  # (N, K), soft, and unrelated to params


def _example(N: int, D: int, K: int) -> Example:
    """Overlapping components with unequal weights and correlated covariances."""
    rng = np.random.default_rng([N, D, K, 4])
    A = rng.normal(size=(K, D, D))
    Sigma = (A @ A.mT / D + 0.5 * np.eye(D)).round(2)
    # Hundredths, so that a failure can print the input exactly.
    shares = (1 + rng.multinomial(100 - K, rng.dirichlet(np.full(K, 3), N + 1))) / 100
    params = GMM(shares[0], rng.normal(0.5, 1, (K, D)).round(1), Sigma)
    return Example(rng.normal(0.5, 1.3, (N, D)).round(1), params, shares[1:])


SMALL = Example(
    np.array([[0.0, 1], [1, 3], [2, 0], [4, 2]]),
    GMM(
        pi=[0.5, 0.3, 0.2],
        mu=[[0, 2], [2, 1], [3, 3]],
        Sigma=np.array([[[2, 1], [1, 3]], [[1, -0.5], [-0.5, 2]], [[4, 1], [1, 1]]]),
    ),
    np.array([[0.7, 0.2, 0.1], [0.6, 0.1, 0.3], [0.2, 0.7, 0.1], [0.1, 0.4, 0.5]]),
)

PROBLEMS = (SMALL, _example(7, 3, 2), _example(11, 4, 5), _example(6, 1, 3))

# Every density at the last point is below 1e-600, yet two of the components share it.
FAR = (
    np.array([[0.0, 1], [1, 3], [2, 0], [1, 2], [1.2, 90]]),
    GMM([0.5, 0.3, 0.2], [[0, 2], [2, 2], [3, 3]], np.eye(2) * [[[2, 2]], [[1, 2]], [[1, 1]]]),
)
# Each component is, at some point, less likely than another by a factor above 1e1000.
APART = (np.array([[0.0], [100], [200]]), GMM([0.5, 0.3, 0.2], [0, 100, 200], [1, 1, 1]))
