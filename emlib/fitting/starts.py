"""Guesses at who belongs with whom, as responsibilities (N, K) for EM to start from."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice

import numpy as np
from numpy.typing import NDArray

from ..data.dataset import Dataset, subset
from ..numerics import Array, squared_distances, weighted_scatter
from .tied import Tied, likeliest, tied_fit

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
    Z = standardised(data)
    noise = tie_breaker(Z, rng)
    views = {"standardised": Z + noise, "whitened": whiten(Z) + noise}
    for view, then in cycle(WAYS):
        gamma = k_means_plus_plus(np.asfortranarray(views[view]), K, rng)
        if then == "blur":
            gamma = blur(gamma, 0.3)
        elif then != "nothing":
            gamma = tied_fit(data.X, gamma, floor, diagonal=then == "diagonal fit").gamma
        yield gamma


def best_tied_fit(data: Dataset, K: int, rng: np.random.Generator, floor: Array, n: int) -> Tied:
    """The likeliest tied fit from n guesses, and from n / 2 rounds of splits of the best."""
    refine = partial(tied_fit, data.X, floor=floor, sizes=True)
    best = likeliest(map(refine, islice(guesses(data, K, rng, floor), n)))
    for _round in range(n // 2):
        repaired = map(refine, splits(data, best.gamma, rng))
        best = likeliest([best, *repaired])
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
        seeds = rng.choice(len(Z), tries, p=nearest / nearest.sum())
        tried = squared_distances(Z, Z[seeds]).T
        distances = tried[np.minimum(nearest, tried).sum(axis=1).argmin()]
        labels[distances < nearest] = k
        nearest = np.minimum(nearest, distances)
    return (labels == np.arange(K)[:, None]).T.astype(float)


def splits(data: Dataset, gamma: Array, rng: np.random.Generator) -> Iterator[Array]:
    """A fit's responsibilities (N, K), with two components merged and each one in turn split.

    A typical poor optimum has two components on one group, and one across two groups. EM cannot
    carry the spare one over, because the likelihood would fall on the way.
    """
    K = gamma.shape[1]
    chance = rng.rayleigh(size=(K, K))  # so that it is not always the same pair
    merged = gamma.copy(order="F")
    spare = _merge_cheapest(merged, chance * _loss_by_merging(data, gamma))
    z = merged.argmax(axis=1)
    for k in np.flatnonzero(np.bincount(z) > 1):
        rows = np.flatnonzero(z == k)
        split = merged.copy(order="F")
        split[rows[_one_side(subset(data, rows), rng)]] = np.eye(K)[spare]
        yield split


def to_far_rows(data: Dataset, gamma: Array) -> Array:
    """A fit's responsibilities (N, K), with two components merged and the spare one on far rows.

    The table may be large, so gamma is changed in place, and the rows are never copied.
    """
    X, K, scaling = data.X, gamma.shape[1], np.diag(inverse_spread(data))[None]
    spare = _merge_cheapest(gamma, _loss_by_merging(data, gamma))
    centres = gamma.T @ X / gamma.sum(axis=0).clip(1e-100)[:, None]
    nearest = squared_distances(X, np.delete(centres, spare, axis=0), scaling).min(axis=1)
    # The very farthest rows may be lone outliers, too few to give a component its covariance.
    passed_over = X.shape[1] + 1
    seed = np.argpartition(-nearest, passed_over)[passed_over]
    gamma[squared_distances(X, X[[seed]], scaling)[:, 0] < nearest] = np.eye(K)[spare]
    return gamma


def _loss_by_merging(data: Dataset, gamma: Array) -> Array:
    """Twice the log-likelihood that merging each pair would lose, were they diagonal: (K, K)."""
    N_k, scale = gamma.sum(axis=0).clip(1e-100)[:, None], inverse_spread(data)
    mu = gamma.T @ data.X / N_k
    scatter = weighted_scatter(data.X, gamma, mu).diagonal(axis1=1, axis2=2)
    mean, variance = mu * scale, (scatter / N_k * scale**2).clip(1e-10)
    loss = np.full((len(N_k), len(N_k)), np.inf)
    for k in range(1, len(N_k)):  # with each of the components before it
        share = N_k[k] / (N_k[k] + N_k[:k])
        within = share * variance[k] + (1 - share) * variance[:k]
        merged = within + share * (1 - share) * (mean[k] - mean[:k]) ** 2
        by_column = N_k[k] * np.log(merged / variance[k]) + N_k[:k] * np.log(merged / variance[:k])
        loss[k, :k] = by_column.sum(axis=1)
    return loss


def _merge_cheapest(gamma: Array, loss: Array) -> int:
    """Merge the pair of least loss in gamma, and return the component that this leaves spare."""
    spare, kept = divmod(int(loss.argmin()), len(loss))
    gamma[:, kept] += gamma[:, spare]
    gamma[:, spare] = 0
    return spare


def _one_side(group: Dataset, rng: np.random.Generator) -> NDArray[np.bool_]:
    """One of the two parts into which a few steps of K-means cut a group's rows."""
    Z = standardised(group) + tie_breaker(group.X, rng)
    side = k_means_plus_plus(Z, 2, rng, tries=3)[:, 1] == 1
    for _step in range(3):
        centres = np.array([Z[~side].mean(axis=0), Z[side].mean(axis=0)])
        side = squared_distances(Z, centres).argmin(axis=1) == 1
    return side


def blur(gamma: Array, share: float) -> Array:
    """gamma (N, K), once each row has spread this share of itself evenly over the groups."""
    return (1 - share) * gamma + share / gamma.shape[1]


def inverse_spread(data: Dataset) -> Array:
    """One over each column's standard deviation, (D,). It is 0 for a constant column."""
    sd = data.X.std(axis=0)
    return 1 / np.where(sd > data.rounding_error, sd, np.inf)


def standardised(data: Dataset) -> Array:
    """The rows (N, D), with mean 0 and variance 1 in each column."""
    return (data.X - data.X.mean(axis=0)) * inverse_spread(data)


def tie_breaker(Z: Array, rng: np.random.Generator) -> Array:
    """A trace of noise to add to Z, which settles the equal distances in rounded data.

    Those ties would otherwise be left to rounding error, and so to the units.
    """
    return 1e-8 * rng.standard_normal(Z.shape)


def whiten(Z: Array) -> Array:
    """Standardised data (N, D), stretched to variance 1 in every direction that has any."""
    U, s, Vt = np.linalg.svd(Z, full_matrices=False)
    kept = s > 1e-7 * s[0]
    return np.sqrt(len(Z)) * U[:, kept] @ Vt[kept]
