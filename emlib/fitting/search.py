"""`fit`: a Gaussian mixture from data alone. It returns a sound fit, or says why there is none."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle

import numpy as np

from .. import gmm
from ..data.checks import as_tolerance, random_generator
from ..data.dataset import Data, Dataset, as_dataset
from ..em import MAX_ITER, TOL
from ..gmm import GMM, as_type, constrain
from ..numerics import Array, weighted_scatter
from ..runs import record
from ..runs.failures import Failure, refuse_collapsed
from ..runs.model import AnnotatedModel
from ..runs.trace import Trace
from ..text.language import N_, _
from .floor import raise_to_floor, variance_floor
from .floored import m_step
from .limits import as_starts, check_size
from .remarks import with_remarks
from .restarts import Restarts, best_run
from .soundness import check_columns, check_components, spurious
from .starts import merge_and_split, partitions, reseed, subset

STARTS = 36
SAMPLE = 2000  # the fewest rows that a large table's starts are tried on
ADVICE = N_(
    "Check those rows, use fewer components or columns, or use emlib.map_em.fit, whose prior keeps "
    "components from collapsing."
)


def fit(
    X: Data,
    K: int,
    seed: int | None = 0,
    covariance: str = "full",
    *,
    tol: float = TOL,
    max_iter: int = MAX_ITER,
    n_starts: int = STARTS,
) -> Trace[GMM]:
    """Fit K Gaussians to X (N, D), and return the likeliest sound run out of several starts.

    `covariance` is "full", "tied", "diag" or "spherical". `trace.restarts` tells where the other
    runs ended. No Σ goes below the floor that the columns' resolution sets: see floor.py.
    """
    data, covariance, rng = as_dataset(X), as_type(covariance), random_generator(seed)
    K, n_starts = check_size(data, K), as_starts(n_starts)
    check_columns(data, covariance)
    check_components(data, K, covariance)

    floor = variance_floor(data)
    search = _Search(K, covariance, floor, rng, as_tolerance(tol), max_iter)
    return with_remarks(search.run(data, n_starts if K > 1 else 1), floor)


def effort(data: Dataset, K: int, starts: int) -> int:
    """The size of a fit, for `restarts.progress`. Below a few thousand rows, all cost the same."""
    return starts * max(data.X.size, 8000) * K if K > 1 else 1


@dataclass(frozen=True)
class _Search:
    """The settings of one fit, and the ways in which it looks for the best run."""

    K: int
    covariance: str
    floor: Array
    rng: np.random.Generator
    tol: float
    max_iter: int

    @property
    def model(self) -> AnnotatedModel:
        floored = partial(m_step, covariance=self.covariance, floor=self.floor)
        return replace(gmm.as_model(self.covariance), m_step=floored)

    def run(self, data: Dataset, n: int) -> Trace[GMM]:
        """The best of n starts. On a large table, they compete on a random sample first."""
        size = max(SAMPLE, 30 * self.K * (len(data.columns) + 1))
        if len(data) > 4 * size and n > 1:
            with suppress(ValueError):  # a sample can fail or be refused where the whole is sound
                return self.through_sample(data, n, size)
        return self.best(data, self.starts(data, n))

    def through_sample(self, data: Dataset, n: int, size: int) -> Trace[GMM]:
        """The best of n starts on `size` random rows, then run to its end on all of them."""

        def trial(start: GMM) -> Trace[GMM]:
            return record.run(data, self.model, start, self.tol, 1)

        sample = subset(data, self.rng.choice(len(data), size, replace=False))
        check_size(sample, self.K)
        heats = replace(self, tol=max(self.tol, 0.05 / size))  # more digits would be sampling noise
        report = replace(heats.best(sample, self.starts(sample, n)).restarts, sample=size)
        trials = [trial(optimum.params) for optimum in report.optima[:5]]
        trials.sort(key=lambda run: (run.failure is not None, -run.objective))

        for _attempt in range(self.K - 1):  # a rare group may be missing from the sample
            gamma = reseed(data, *gmm.posterior(data, trials[0].params))
            moved = trial(m_step(data, gamma, self.covariance, self.floor))
            if moved.failure or moved.objective <= trials[0].objective:
                break
            trials.insert(0, moved)

        close = trials[0].objective - 0.005 * len(data)
        finalists = [run[0].params for run in trials[:2] if run.objective >= close]
        return self.best(data, finalists, report)

    def best(
        self, data: Dataset, starts: Sequence[GMM], heats: Restarts | None = None
    ) -> Trace[GMM]:
        return best_run(
            data,
            self.model,
            starts,
            tol=self.tol,
            max_iter=self.max_iter,
            flaw=partial(spurious, covariance=self.covariance, floor=self.floor),
            vary=self.vary,
            work=effort(data, self.K, max(len(starts), STARTS)),  # one run can be long too
            heats=heats,
            advice=_(ADVICE),
        )

    def vary(self, trace: Trace[GMM]) -> GMM:
        """A new start near the end of a good run."""
        data, gamma = trace.data, trace.gamma
        if len(data.columns) > 4 and self.rng.random() < 0.6:
            # In many dimensions a point stretches its own component enough to stay in it, right
            # or wrong. Leaving points out of one M step sets them free.
            kept = self.rng.permutation(len(data))[: int(self.rng.uniform(0.5, 0.8) * len(data))]
            data, gamma = subset(data, kept), gamma[kept]
        else:
            gamma = merge_and_split(data, gamma, self.rng)
        try:
            return m_step(data, gamma, self.covariance, self.floor)
        except Failure:  # a component was left with too few points
            return self.starts(trace.data, 1)[0]

    def starts(self, data: Dataset, n: int) -> list[GMM]:
        ways = cycle([self.pooled_start, self.blurred_start])
        return [next(ways)(data, gamma) for gamma in partitions(data, self.K, self.rng, n)]

    def pooled_start(self, data: Dataset, gamma: Array) -> GMM:
        """Each group's mean and share, from gamma (N, K), and one covariance for all of them.

        A group's own covariance could be singular, or so narrow that it never wins another point.
        """
        N_k = gamma.sum(axis=0)
        mu = gamma.T @ data.X / N_k[:, None]
        pooled = weighted_scatter(data.X, gamma, mu).sum(axis=0, keepdims=True) / len(data)
        Sigma = constrain(pooled, np.ones(1), self.covariance)
        try:
            refuse_collapsed(data, gamma, Sigma)
        except Failure:  # the groups are cut along ties, or one wild row makes a line of the rest
            Sigma = constrain(np.diag(data.X.var(axis=0))[None], np.ones(1), self.covariance)
        Sigma = raise_to_floor(Sigma, self.floor, self.covariance).repeat(self.K, axis=0)
        return GMM.unchecked(pi=N_k / len(data), mu=mu, Sigma=Sigma)

    def blurred_start(self, data: Dataset, gamma: Array) -> GMM:
        """An M step from gamma (N, K), once each point has spread some of itself over every group.

        The components begin wide and overlapping, and find optima that tight starts do not.
        """
        try:
            return m_step(data, 0.7 * gamma + 0.3 / self.K, self.covariance, self.floor)
        except Failure:  # the groups are so far apart that the whole looks like a line
            return self.pooled_start(data, gamma)
