"""The scale of the default priors: how wide the groups in the data are, and how far apart."""

from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from .. import gmm
from ..data.dataset import Dataset
from ..fitting.floor import on_floor, raise_to_floor, variance_floor
from ..fitting.limits import check_entries
from ..fitting.starts import guesses
from ..fitting.tied import likeliest, tied_fit
from ..numerics import Array
from ..text.language import _
from .distributions import mahalanobis

SAMPLE = 2000  # rows
GUESSES = 3  # for each fit with one shared covariance
STARTS = 9  # for each fit with full covariances


class Groups(NamedTuple):
    """What one quick fit says of the groups."""

    mu: Array  # (K, D)
    S: Array  # (D, D)
    bic: float


def scale_of_groups(data: Dataset, Ks: range) -> tuple[Array, Array, float]:
    """m (D,), S (D, D) and β: groups have the covariance S, and means that lie as N(m, S / β).

    These come from a quick fit of Gaussians that share one covariance. BIC picks their number
    among Ks.
    """
    X, D = data.X, len(data.columns)
    check_entries(1, D)
    constant = np.flatnonzero(X.std(axis=0) <= data.rounding_error + 1e-140)
    if len(constant):
        problem = _(
            "Column {name!r} is constant, so it gives the default prior no scale. Leave it out, or "
            "pass a prior of your own."
        )
        raise ValueError(problem.format(name=data.columns[constant[0]]))
    # Rounding must not lose the prior when it is added to the scatter of all the rows.
    floor = np.maximum(variance_floor(data), 1e-13 * len(X) * X.var(axis=0))
    sample = X if len(X) <= SAMPLE else np.random.default_rng(0).choice(X, SAMPLE, replace=False)
    mu, S = _means_and_covariance(sample.tobytes(), tuple(floor), Ks)
    m = X.mean(axis=0)
    apart = mahalanobis(mu, m[None], S[None]).mean()
    return m, S, D / max(apart, 1e-10)


@lru_cache(8)  # every step and objective asks for the default prior again, if it is given none
def _means_and_covariance(rows: bytes, floor: tuple[float, ...], Ks: range) -> tuple[Array, Array]:
    data = Dataset(np.frombuffer(rows).reshape(-1, len(floor)))
    distinct = len(np.unique(data.X, axis=0))
    possible = sorted({min(K, distinct) for K in Ks})
    found = [_sharing_a_covariance(data, K, np.array(floor)) for K in possible]
    for K in possible:
        with suppress(ValueError):  # the rows do not support K covariances
            found.append(_with_their_own_covariances(data, K, np.array(floor)))
    best = min(found, key=lambda groups: groups.bic)
    return best.mu, best.S


def _sharing_a_covariance(data: Dataset, K: int, floor: Array) -> Groups:
    gammas = islice(guesses(data, K, np.random.default_rng(0), floor), GUESSES)
    fit = likeliest(tied_fit(data.X, gamma, floor) for gamma in gammas)
    return Groups(fit.mu, fit.Sigma[0], _bic(data, K, "tied", fit.log_likelihood))


def _with_their_own_covariances(data: Dataset, K: int, floor: Array) -> Groups:
    """S is the inverse of the rows' average precision, which the narrow groups decide.

    A prior that is too wide swamps a narrow group, while a wide group outweighs a narrow prior.
    """
    fit = gmm.fit(data, K, n_starts=STARTS, tol=1e-3)
    mu, Sigma = fit.params.mu, fit.params.Sigma
    counts, resting = fit.gamma.sum(axis=0), on_floor(Sigma, floor)
    if counts.min() < 2 * (len(data.columns) + 1):
        raise ValueError("A group has too few rows for BIC to judge its covariance.")
    if len(resting) < K:
        counts[resting] = 0  # a heap of ties says nothing of how wide groups are
    S = np.linalg.inv(np.average(np.linalg.inv(Sigma), axis=0, weights=counts))
    S = raise_to_floor((S + S.T)[None] / 2, floor)[0]
    return Groups(mu, S, _bic(data, K, "full", fit.objective))


def _bic(data: Dataset, K: int, covariance: str, log_likelihood: float) -> float:
    N, D = data.X.shape
    return -2 * log_likelihood + gmm.free_parameters(K, D, covariance) * np.log(N)
