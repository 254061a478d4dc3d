"""The other models beside their peers, as the tables of docs/benchmark.md.

uv run --with hmmlearn python scripts/benchmark_models.py
"""

import logging
import warnings
from collections.abc import Callable
from functools import partial
from time import process_time
from typing import Any

import numpy as np
from benchmark_fit import groups, header, row
from hmmlearn.hmm import GaussianHMM
from sklearn.cluster import KMeans
from sklearn.mixture import BayesianGaussianMixture, GaussianMixture
from threadpoolctl import threadpool_limits

import emlib
from emlib.numerics import Array

ITERATIONS = 10
# Steps, states, and the least speed-up that we accept.
SERIES = [
    (2000, 2, 1),
    (100_000, 3, 1),
    (2000, 5, 1.5),
    (20_000, 5, 1.5),
    (8000, 12, 2),
    (2000, 30, 2),
]
# Rows, columns, the share of holes, and the most that an iteration may cost against a complete one.
HOLES = [(100_000, 5, 0.1, 5), (500, 24, 0.1, 15), (2000, 30, 0.1, 15), (20_000, 30, 0.1, 15)]


def seconds(*works: Callable[[], object], repeats: int = 1) -> list[float]:
    """The least processor time of each, taking turns."""
    times = np.empty((repeats, len(works)))
    for repeat, i in np.ndindex(times.shape):
        began = process_time()
        works[i]()
        times[repeat, i] = process_time() - began
    return times.min(axis=0).tolist()


def series(N: int, K: int) -> Array:
    """A chain that jumps to a random state once in ten steps. Its means are 3 deviations apart."""
    rng = np.random.default_rng(0)
    z = rng.integers(K, size=N)[np.cumsum(rng.random(N) < 0.1)]
    return (3 * z + rng.normal(size=N))[:, None]


def with_holes(X: Array, share: float) -> Array:
    return np.where(np.random.default_rng(1).random(X.shape) < share, np.nan, X)


def hmmlearn_run(X: Array, start: emlib.hmm.HMM) -> GaussianHMM:
    no_prior = {"min_covar": 0, "covars_prior": 0, "covars_weight": 0}
    peer = GaussianHMM(len(start.pi), n_iter=ITERATIONS, tol=-np.inf, init_params="", **no_prior)
    peer.startprob_, peer.transmat_, peer.means_ = start.pi, start.A, start.mu
    peer.covars_ = start.Sigma[:, 0]
    return peer.fit(X)


def hmm_iterations() -> None:
    header("steps, states", "emlib, ms", "hmmlearn, ms", "speed-up", "target")
    for N, K, target in SERIES:
        X, even = series(N, K), np.full(K, 1 / K)
        start = emlib.hmm.HMM(even, [even] * K, 3 * np.arange(K) + 0.3, np.ones(K))
        ours = partial(emlib.hmm.run, X, start, 0, ITERATIONS)
        theirs = partial(hmmlearn_run, X, start)
        np.testing.assert_allclose(ours().params.mu, theirs().means_, atol=1e-6)
        a, b = 1000 * np.array(seconds(ours, theirs, repeats=3)) / ITERATIONS
        row(f"{N:,}, {K}", f"{a:.3g}", f"{b:.3g}", f"{b / a:.1f}×", f"{target}×")


def iterations_with_holes() -> None:
    header("rows × columns, K = 3", "holes", "complete, ms", "with holes, ms", "cost", "target")
    for N, D, share, target in HOLES:
        mu = np.random.default_rng(0).normal(size=(3, D))
        start = emlib.GMM(np.full(3, 1 / 3), mu, [np.eye(D)] * 3)
        X, _ = emlib.sample(start, N)
        complete = partial(emlib.run, X, start, 0, ITERATIONS)
        holed = partial(emlib.missing.run, with_holes(X, share), start, 0, ITERATIONS)
        a, b = 1000 * np.array(seconds(complete, holed, repeats=3)) / ITERATIONS
        row(f"{N:,} × {D}", f"{share:.0%}", f"{a:.3g}", f"{b:.3g}", f"{b / a:.1f}×", f"{target}×")


def ten_hmmlearn_starts(X: Array, K: int) -> None:
    for seed in range(10):
        GaussianHMM(K, n_iter=1000, tol=1e-6 * len(X), random_state=seed).fit(X)


def whole_fits() -> None:
    header("model", "rows, columns, K", "`fit`, s", "peer", "peer, s", "speed-up")

    def compare(name: str, X: Array, K: int, peer_name: str, peer: Callable[[], Any]) -> None:
        repeats = 5 if len(X) < 1000 else 1  # a first call's set-up would swamp a small fit
        a, b = seconds(partial(getattr(emlib, name).fit, X, K), peer, repeats=repeats)
        size = f"{len(X):,}, {X.shape[1]}, {K}"
        row(f"`{name}`", size, f"{a:.3g}", peer_name, f"{b:.3g}", f"{b / a:.1f}×")

    for N, D, K in (400, 3, 4), (60_000, 6, 5):
        X = groups(N, D, K, 3)
        ten = {"n_init": 10, "max_iter": 1000, "random_state": 0}
        mixture = GaussianMixture(K, tol=1e-6, **ten)
        bayesian = BayesianGaussianMixture(n_components=K + 2, tol=1e-6 * N, **ten)
        bits = np.tile(X, 4) + np.random.default_rng(0).normal(size=(N, 4 * D)) > 0
        diagonal = GaussianMixture(K, covariance_type="diag", reg_covar=0.05, tol=1e-6, **ten)
        compare("kmeans", X, K, "`KMeans`", partial(KMeans(K, tol=0, **ten).fit, X))
        compare("bernoulli", bits, K, "diagonal mixture", partial(diagonal.fit, 1.0 * bits))
        compare("map_em", X, K, "`GaussianMixture`", partial(mixture.fit, X))
        compare("missing", with_holes(X, 0.1), K, "the same, no holes", partial(mixture.fit, X))
        compare("variational", X, K + 2, "`BayesianGaussianMixture`", partial(bayesian.fit, X))
    for N, K in (500, 3), (8000, 12):
        X = series(N, K)
        compare("hmm", X, K, "hmmlearn", partial(ten_hmmlearn_starts, X, K))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    with threadpool_limits(1):
        hmm_iterations()
        iterations_with_holes()
        whole_fits()
