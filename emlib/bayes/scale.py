"""The scale of the default priors: how wide the groups in the data are, and how far apart."""

from functools import lru_cache

import numpy as np

from ..data.dataset import Dataset
from ..fitting.floor import variance_floor
from ..fitting.limits import check_entries
from ..fitting.starts import best_tied_fit
from ..numerics import Array
from ..text.language import _
from .distributions import mahalanobis

SAMPLE = 2000  # rows
GUESSES = 3  # for each number of groups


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
    (N, D), rng = data.X.shape, np.random.default_rng(0)
    distinct = len(np.unique(data.X, axis=0))
    possible = sorted({min(K, distinct) for K in Ks})
    fits = (best_tied_fit(data, K, rng, np.array(floor), GUESSES) for K in possible)
    best = max(fits, key=lambda fit: fit.log_likelihood - len(fit.mu) * D / 2 * np.log(N))
    return best.mu, best.S
