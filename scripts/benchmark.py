"""Time and memory of an EM iteration beside scikit-learn's, as the tables of docs/benchmark.md."""

import time
import tracemalloc
import warnings
from collections.abc import Callable

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

import emlib

# N, D, K, iterations in a run, and the least speed-up that we accept.
SIZES = [
    (150, 2, 3, 200, 2.5),
    (100_000, 2, 5, 20, 5),
    (1_000_000, 2, 5, 20, 5),
    (100_000, 10, 8, 20, 2),
    (20_000, 50, 10, 20, 1.1),
]
REPEATS = 3

Run = Callable[[int], np.ndarray]  # from a number of iterations to the last means


def contestants(N: int, D: int, K: int) -> tuple[Run, Run]:
    """emlib and scikit-learn, on the same overlapping groups from the same start."""
    mu = np.random.default_rng(0).normal(size=(K, D)) * np.sqrt(18 / D)
    pi, identity = np.full(K, 1 / K), np.tile(np.eye(D), (K, 1, 1))
    X, _ = emlib.sample(emlib.GMM(pi, mu, identity), N)
    start = emlib.GMM(pi, mu + 0.3, identity)

    def ours(iterations: int) -> np.ndarray:
        trace = emlib.run(X, start, tol=0, max_iter=iterations)
        assert trace.iterations == iterations, trace.message
        return trace.params.mu

    def theirs(iterations: int) -> np.ndarray:
        given = {"weights_init": pi, "means_init": start.mu, "precisions_init": identity}
        options = {"tol": 0, "reg_covar": 0, "init_params": "random_from_data"}  # no K-means first
        return GaussianMixture(K, max_iter=iterations, **given, **options).fit(X).means_

    return ours, theirs


def milliseconds(run: Callable[[int], object], iterations: int) -> float:
    began = time.perf_counter()
    run(iterations)
    return 1000 * (time.perf_counter() - began) / iterations


def megabytes(run: Run, iterations: int) -> float:
    tracemalloc.start()
    run(iterations)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    print("| N, D, K | emlib, ms | scikit-learn, ms | speed-up | target |\n|---|--:|--:|--:|--:|")
    for N, D, K, iterations, target in SIZES:
        both = contestants(N, D, K)
        np.testing.assert_allclose(both[0](3), both[1](3), atol=1e-8)
        times = [[milliseconds(run, iterations) for run in both] for _ in range(REPEATS)]
        ours, theirs = np.min(times, axis=0)
        print(f"| {N:,}, {D}, {K} | {ours:.3g} | {theirs:.3g} | {theirs / ours:.1f}× | {target}× |")

    print("\n| iterations | emlib, MB | scikit-learn, MB |\n|---|--:|--:|")
    both = contestants(1_000_000, 2, 5)
    for iterations in (3, 30):
        print(
            f"| {iterations} | {' | '.join(f'{megabytes(run, iterations):.0f}' for run in both)} |"
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    with threadpool_limits(1):
        main()
