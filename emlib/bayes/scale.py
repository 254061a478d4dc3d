"""The scale of the default priors: how wide the groups in the data are, and how far apart."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from .. import gmm
from ..data.dataset import Dataset
from ..fitting.floor import on_floor, raise_to_floor, variance_floor
from ..fitting.limits import check_entries
from ..fitting.starts import best_tied_fit, guesses
from ..fitting.tied import likeliest, tied_fit
from ..numerics import Array
from ..text.language import _
from .distributions import mahalanobis

SAMPLE = 2000  # rows
GUESSES = 3  # for a fit whose groups share a covariance, or its shape
STARTS = 9  # for a fit with full covariances
PATIENCE = 3  # how many more groups are tried, after the best number so far
APART = 6  # standard deviations between means, beyond which a prior cannot blur two groups


class Groups(NamedTuple):
    """What one quick fit has found."""

    N_k: Array  # (K,)
    mu: Array  # (K, D)
    Sigma: Array  # (K, D, D)
    log_likelihood: float
    parameters: int

    @property
    def bic(self) -> float:
        return float(-2 * self.log_likelihood + self.parameters * np.log(self.N_k.sum()))


def scale_of_groups(data: Dataset, Ks: range) -> tuple[Array, Array, float]:
    """m (D,), S (D, D) and β: groups have the covariance S, and means that lie as N(m, S / β).

    These come from quick fits, among which BIC chooses. The number of groups is one of Ks.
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
    groups = _best_groups(sample.tobytes(), tuple(floor), Ks)

    Sigma, N_k = raise_to_floor(groups.Sigma, floor), groups.N_k.copy()
    resting = on_floor(Sigma, floor)
    if len(resting) < len(Sigma):
        N_k[resting] = 0  # a heap of ties says nothing of how wide groups are
    S = _expected_covariance(N_k, groups.mu, Sigma)
    m = X.mean(axis=0)
    apart = mahalanobis(groups.mu, m[None], S[None]).mean()
    return m, S, D / max(apart, 1e-10)


def _expected_covariance(N_k: Array, mu: Array, Sigma: Array) -> Array:
    """The groups' average covariance (D, D), unless a prior that wide could blur some together.

    Those groups' average precision is then taken instead, which the narrowest of them decide.
    """
    S = np.average(Sigma, axis=0, weights=N_k)
    distances = np.sqrt(mahalanobis(mu, mu, S[None]))
    np.fill_diagonal(distances, np.inf)
    crowded = N_k * (distances.min(axis=1) < APART)
    if crowded.any():
        S = np.linalg.inv(np.average(np.linalg.inv(Sigma), axis=0, weights=crowded))
    return (S + S.T) / 2


@lru_cache(8)  # every step and objective asks for the default prior again, if it is given none
def _best_groups(rows: bytes, floor: tuple[float, ...], Ks: range) -> Groups:
    D = len(floor)
    data = Dataset(np.frombuffer(rows).reshape(-1, D))
    distinct = len(np.unique(data.X, axis=0))
    best: Groups | None = None
    for K in sorted({min(K, distinct) for K in Ks}):
        if best and len(best.mu) + PATIENCE < K:
            break
        shared = _sharing_a_covariance(data, K, np.array(floor))
        # A group of only a few rows may look thin by chance.
        own = [fit for fit in _of_own_widths(data, K, np.array(floor)) if fit.N_k.min() > 2 * D + 2]
        best = min(best or shared, shared, *own, key=lambda fit: fit.bic)
    assert best
    return best


def _sharing_a_covariance(data: Dataset, K: int, floor: Array) -> Groups:
    gammas = islice(guesses(data, K, np.random.default_rng(0), floor), GUESSES)
    gamma, mu, S, log_likelihood = likeliest(tied_fit(data.X, gamma, floor) for gamma in gammas)
    M = gmm.free_parameters(K, len(floor), "tied")
    return Groups(gamma.sum(axis=0), mu, S.repeat(K, axis=0), log_likelihood, M)


def _of_own_widths(data: Dataset, K: int, floor: Array) -> Iterator[Groups]:
    """A fit whose groups share only a shape, and one whose groups share nothing."""
    if K == 1:
        return
    D, rng = len(floor), np.random.default_rng(0)
    gamma, mu, Sigma, log_likelihood = best_tied_fit(data, K, rng, floor, GUESSES)
    M = gmm.free_parameters(K, D, "tied") + K - 1
    yield Groups(gamma.sum(axis=0), mu, Sigma, log_likelihood, M)
    with suppress(ValueError):  # there may be no sound fit
        trace = gmm.fit(data, K, n_starts=STARTS, tol=1e-3)
        mu, Sigma, M = trace.params.mu, trace.params.Sigma, gmm.free_parameters(K, D)
        yield Groups(trace.gamma.sum(axis=0), mu, Sigma, trace.objective, M)
