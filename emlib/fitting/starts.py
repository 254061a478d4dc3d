"""Guesses at who belongs with whom, as responsibilities (N, K) for EM to start from."""

from collections.abc import Iterator
from itertools import cycle, islice

import numpy as np
from numpy.typing import NDArray

from ..data.dataset import Dataset
from ..numerics import Array, squared_distances
from .tied import Tied, tied_fit

# The view of the data in which K-means++ picks its seeds, and what is then done to the groups.
# No one way suits all data, so these take turns.
WAYS = [
    ("standardised", "diagonal fit"),
    ("standardised", "blur"),
    ("whitened", "tied fit"),
    ("standardised", "tied fit"),
    ("whitened", "nothing"),
    ("whitened", "blur"),
    ("standardised", "nothing"),
]


def guesses(data: Dataset, K: int, rng: np.random.Generator, floor: Array) -> Iterator[Array]:
    """Guesses without end. None leaves a group empty, or depends on a column's unit or offset."""
    Z = (data.X - data.X.mean(axis=0)) * inverse_spread(data)
    # Rounded data are full of equal distances. A trace of noise settles those ties, which would
    # otherwise be left to rounding error, and so to the units.
    noise = 1e-8 * rng.standard_normal(Z.shape)
    views = {"standardised": Z + noise, "whitened": whiten(Z) + noise}
    for view, then in cycle(WAYS):
        gamma = k_means_plus_plus(np.asfortranarray(views[view]), K, rng)
        if then == "blur":
            gamma = blur(gamma, 0.3)
        elif then != "nothing":
            gamma = tied_fit(data.X, gamma, floor, diagonal=then == "diagonal fit").gamma
        yield gamma


def best_tied_fit(data: Dataset, K: int, rng: np.random.Generator, floor: Array, n: int) -> Tied:
    """The likeliest of the tied fits from n guesses."""
    gammas = islice(guesses(data, K, rng, floor), n)
    best, *others = (tied_fit(data.X, gamma, floor, diagonal=False) for gamma in gammas)
    for other in others:  # the earlier keeps a near tie, so that rounding never picks the winner
        if other.log_likelihood > best.log_likelihood + 1e-3:
            best = other
    return best


def guesses_in_data_units(data: Dataset, K: int, rng: np.random.Generator) -> Iterator[Array]:
    """K-means++ on the columns as they come, without end."""
    Z = data.X - np.median(data.X, axis=0)
    Z /= abs(Z).max() or 1
    Z += 1e-6 * Z * Z  # a slight bend settles ties, where noise could outweigh a gap that is real
    while True:
        yield k_means_plus_plus(Z, K, rng, tries=3 + int(np.log(K)))


def k_means_plus_plus(Z: Array, K: int, rng: np.random.Generator, tries: int = 1) -> Array:
    """Each row goes to the nearest of K seeds. Every seed tends to be far from the earlier ones.

    Of several `tries` at a seed, the one that leaves the rows nearest to a seed is kept.
    """
    nearest = squared_distances(Z, Z[[rng.integers(len(Z))]])[:, 0]
    labels = np.zeros(len(Z), int)
    for k in range(1, K):
        tried = squared_distances(Z, Z[far_rows(nearest, rng, tries)]).T
        distances = tried[np.minimum(nearest, tried).sum(axis=1).argmin()]
        labels[distances < nearest] = k
        nearest = np.minimum(nearest, distances)
    return (labels == np.arange(K)[:, None]).T.astype(float)


def far_rows(distances: Array, rng: np.random.Generator, n: int) -> NDArray[np.intp]:
    """n rows, drawn in proportion to their squared distances, (N,), from the nearest centre."""
    return rng.choice(len(distances), n, p=distances / distances.sum())


def move_one(X: Array, gamma: Array, scale: Array, rng: np.random.Generator | None) -> Array:
    """A fit's responsibilities (N, K), with one component moved to where it may do more good.

    A typical poor optimum has two components on one group, and one across two groups. EM cannot
    carry the spare one over, because the likelihood would fall on the way. So we merge two close
    components, and seed the spare one at a far row. Without `rng`, these are the closest two and
    nearly the farthest row. Distances are taken after multiplying the columns by `scale` (D,).
    """
    K, D, scaling = gamma.shape[1], X.shape[1], np.diag(scale)[None]
    N_k = gamma.sum(axis=0).clip(1e-100)
    centres = gamma.T @ X / N_k[:, None]
    # What merging each pair would add to the sum of the squared distances.
    cost = squared_distances(centres, centres, scaling) / (1 / N_k + 1 / N_k[:, None])
    if rng:
        cost *= rng.exponential(size=(K, K))
    cost[np.tril_indices(K)] = np.inf
    kept, spare = np.unravel_index(cost.argmin(), (K, K))
    gamma[:, kept] += gamma[:, spare]
    gamma[:, spare] = 0
    centres[[kept, spare]] = gamma[:, kept] @ X / (N_k[kept] + N_k[spare])

    nearest = squared_distances(X, centres, scaling).min(axis=1)
    # The very farthest rows may be lone outliers, too few to give a component its covariance.
    seed = far_rows(nearest, rng, 1)[0] if rng else np.argpartition(-nearest, D + 1)[D + 1]
    gamma[squared_distances(X, X[[seed]], scaling)[:, 0] < nearest] = np.eye(K)[spare]
    return gamma


def blur(gamma: Array, share: float) -> Array:
    """gamma (N, K), once each row has spread this share of itself evenly over the groups."""
    return (1 - share) * gamma + share / gamma.shape[1]


def inverse_spread(data: Dataset) -> Array:
    """One over each column's standard deviation, (D,). It is 0 for a constant column."""
    sd = data.X.std(axis=0)
    return 1 / np.where(sd > data.rounding_error, sd, np.inf)


def whiten(Z: Array) -> Array:
    """Standardised data (N, D), stretched to variance 1 in every direction that has any."""
    U, s, Vt = np.linalg.svd(Z, full_matrices=False)
    kept = s > 1e-7 * s[0]
    return np.sqrt(len(Z)) * U[:, kept] @ Vt[kept]
