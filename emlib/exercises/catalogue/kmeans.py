"""K-means: the assignment step, and the update for one point at a time."""

from typing import Any

import numpy as np

from ... import kmeans
from ...numerics import Array
from ..examples import PROBLEMS
from ..exercise import Pick, Trap
from . import exercise

HINTS = {
    "farthest": "Each point goes to its farthest centre. It should go to the nearest.",
    "city_block": "The sizes of the differences are added. K-means adds their squares, and the two "
    "do not always agree on which centre is nearest.",
    "summed_first": "The differences are added up before they are squared, so a positive one can "
    "cancel a negative one. Square each, and then add.",
    "wrong_axis": "It finds the nearest point for each centre. The E step, (9.2), finds the "
    "nearest centre for each point.",
    "old_count": "The step is divided by the count before this point joined. The centre becomes "
    "the mean of all its points only if the new one is counted too.",
    "total_count": "The step is divided by the number of points in all the clusters. Each centre "
    "is the mean of its own points, so it has its own count.",
    "full_step": "The centre jumps all the way to the new point, so the earlier points no longer "
    "count. The update, (9.5), moves it only a fraction η of the way.",
    "away": "The centre moves away from the point. The update, (9.5), moves it along x − μ.",
    "all_move": "Every centre moves. Only the nearest one has gained a point.",
    "not_counted": "The centres are right, but the nearest centre's count has not gone up.",
}


CROWD = np.random.default_rng(0).normal(size=(66, 3))
ARRIVALS = [(X[-2], params.mu, np.arange(2, len(params.mu) + 2)) for X, params, _ in PROBLEMS]
BYTES = Trap(
    "wraps_round",
    "It fails on the pixels of an image, which have type `uint8`. Those hold only 0 to 255, and "
    "arithmetic on them wraps round with no warning: 10 − 20 is 246, and 16² is 0. Convert to "
    "float before subtracting.",
    (np.array([[10, 10], [200, 90]], np.uint8), np.array([[20, 15], [202, 106]], np.uint8)),
)


def nearest(X: Array, mu: Array) -> Any:
    return kmeans.e_step(X, kmeans.Centres(mu)).argmax(axis=1)


def distances(pick: Pick, X: Array, mu: Array) -> Any:
    d = X[:, None] - mu
    return pick((d**2).sum(axis=2), city_block=abs(d).sum(axis=2), summed_first=d.sum(axis=2) ** 2)


@exercise(
    "nearest",
    "the index of each point's nearest centre, (N,)",
    [(X + 0.5, params.mu) for X, params, _ in PROBLEMS] + [(CROWD[6:], CROWD[:6])],
    HINTS,
    reference=nearest,
    traps=[BYTES],
)
def assigned(pick: Pick, X: Array, mu: Array) -> Any:
    """(9.2)."""
    distance = distances(pick, X, mu)
    return pick(distance, farthest=-distance).argmin(axis=pick(1, wrong_axis=0))


@exercise("online_update", "the pair `mu, counts`, with shapes (K, D) and (K,)", ARRIVALS, HINTS)
def nudged(pick: Pick, x: Array, mu: Array, counts: Array) -> Any:
    """(9.5)."""
    distance = ((x - mu) ** 2).sum(axis=1)
    r = np.eye(len(mu))[pick(distance.argmin(), farthest=distance.argmax())]
    count = pick(counts + r, old_count=counts, total_count=counts.sum() + 1, full_step=1)
    eta = pick(r, all_move=np.ones_like(r), away=-r) / count
    return mu + eta[:, None] * (x - mu), pick(counts + r, not_counted=counts)
