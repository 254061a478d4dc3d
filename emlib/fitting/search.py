"""The search for the best run: fresh starts, then repairs of the best so far."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..data.dataset import Dataset, subset
from ..numerics import Array
from ..runs import record
from ..runs.failures import Failure
from ..runs.model import AnnotatedModel
from ..runs.trace import Step, Trace
from ..text.language import _
from . import starts
from .limits import check_size
from .progress import Progress
from .restarts import Restarts
from .soundness import spurious

SAMPLE = 2000  # the fewest rows that a large table's starts are tried on
SHAKES = 20
STRETCH = 100  # a series is sampled in stretches of this many steps

Run = Callable[[Any, int], Trace[Any]]  # EM on a fit's data: (start, max_iter) -> its trace
Result = tuple[Trace[Any], Restarts]  # the best run, and where all the runs ended


def filled(trace: Trace[Any]) -> Dataset:
    """A run's data, with each hole filled by what the last parameters expect there."""
    data = trace.data
    if data.complete:
        return data
    return Dataset(np.where(np.isnan(data.X), trace.q.imputed, data.X), data.columns)


@dataclass(frozen=True)
class Search:
    """The settings of one fit, and the ways in which it looks for the best run."""

    data: Dataset
    table: Dataset  # the same rows, with any holes filled
    K: int
    model: AnnotatedModel
    floor: Array | None
    rng: np.random.Generator
    tol: float
    max_iter: int
    progress: Progress

    def best(self, n_starts: int) -> Result:
        """The best sound run. On a large table, the starts compete on a random sample first."""
        size = max(SAMPLE, 30 * self.K * (len(self.data.columns) + 1))
        if len(self.data) > 4 * size and n_starts > 1:
            with suppress(ValueError):  # a sample can fail where the whole table does not
                return self._best_by_sample(n_starts, size)
        return self._best_of_starts(n_starts)

    def run(self, start: Any, max_iter: int) -> Trace[Any]:
        """EM from `start`, with a sign of life if it takes long."""

        def show(step: Step[Any]) -> None:
            self.progress.show(_("iteration {iteration}").format(iteration=step.iteration))

        return record.follow(self.data, self.model, start, self.tol * self._unit, max_iter, show)

    def _best_of_starts(self, n_starts: int) -> Result:
        """Half of the starts are fresh. The rest each move a component of the best run."""
        restarts = Restarts(self.model.notation.objective, self.tol, self._unit * len(self.data))
        best: Trace[Any] | None = None
        if self.floor is None:
            fresh = starts.guesses_in_data_units(self.table, self.K, self.rng)
        else:
            fresh = starts.guesses(self.table, self.K, self.rng, self.floor)
        for i in range(n_starts):
            late = i >= n_starts / 2
            try:
                if self._is_short_of_rows and (best or not late):
                    start = self._start(self._shaken(self._tied_gamma))
                elif best and late:
                    start = self._repaired(best)
                else:
                    start = self._start(next(fresh))
                trace = self._sound(self.run(start, self.max_iter))
                if restarts.add(trace):
                    best = trace
            except Failure as failure:
                restarts.failures.append(failure.with_traceback(None))
            self.progress.advance()
        if best is None:
            raise restarts.no_sound_fit()
        return best, restarts

    def _best_by_sample(self, n_starts: int, size: int) -> Result:
        stretch = STRETCH if self.model.in_order else 1
        firsts = stretch * self.rng.choice(
            len(self.data) // stretch, size // stretch, replace=False
        )
        rows = (np.sort(firsts)[:, None] + np.arange(stretch)).ravel()
        sample = replace(
            self,
            data=subset(self.data, rows),
            table=subset(self.table, rows),
            tol=max(self.tol, 0.05 / size),  # more digits would be the sample's own noise
        )
        check_size(sample.table, self.K)
        _best_on_sample, restarts = sample._best_of_starts(n_starts)
        restarts.sample = len(rows)

        trials = [self.run(optimum.params, 1) for optimum in restarts.optima[:5]]
        best = max(trials, key=lambda trial: (trial.failure is None, trial.objective))
        with suppress(Failure):
            for _attempt in range(self.K - 1):  # a rare group may be missing from the sample
                moved = self.run(self._moved_to_far_rows(best), 1)
                if moved.failure or moved.objective <= best.objective:
                    break
                best = moved
        return self._sound(self.run(best[0].params, self.max_iter)), restarts

    def _start(self, gamma: Array) -> Any:
        return self.model.first_guess(self.data, self.table.X, gamma)

    def _moved_to_far_rows(self, trace: Trace[Any]) -> Any:
        table = filled(trace)
        return self.model.first_guess(self.data, table.X, starts.to_far_rows(table, trace.gamma))

    def _repaired(self, trace: Trace[Any]) -> Any:
        """The most promising start that merges two of a run's components, and splits another."""
        table, best, highest = filled(trace), trace.params, -np.inf
        noise = self.tol * self._unit * len(table)
        for gamma in starts.splits(table, trace.gamma, self.rng):
            with suppress(Failure):
                params = self.model.first_guess(self.data, table.X, gamma)
                objective = self.model.objective(self.data, params)
                if objective > highest + noise:
                    best, highest = params, objective
        return best

    def _shaken(self, gamma: Array) -> Array:
        """The average γ over some iterations that each leave out a random quarter of the rows.

        Any one of those iterations misplaces a few rows by chance, and the average does not.
        """
        params, total = self._start(gamma), gamma.copy()
        with suppress(ValueError):  # too few rows were left
            for _round in range(SHAKES):
                rows = self.rng.random(len(self.data)) < 0.75
                part = subset(self.data, rows)
                q = self.model.e_step(part, params)
                params = self.model.m_step(part, q)
                total[rows] += getattr(q, "gamma", q)
                self.progress.show()
        return total / total.sum(axis=1, keepdims=True)

    def _sound(self, trace: Trace[Any]) -> Trace[Any]:
        """`trace`, unless it failed or ended at a fluke. Then the reason is raised."""
        failure = trace.failure
        if not failure and self.model.covariance and not self.model.prior_term:
            failure = spurious(trace, self.model.covariance, self.floor)
        if failure:
            raise failure
        return trace

    @property
    def _is_short_of_rows(self) -> bool:
        """Whether the covariances have more entries than there are rows.

        Each row then stretches its own component enough to stay in it, so almost any partition is
        a local maximum, and the likeliest mean little. So every start comes from one tied fit,
        which has few parameters, and is shaken to set free the rows that it has misplaced.
        """
        N, D = self.data.X.shape
        return self.K > 1 and self.model.covariance == "full" and self.K * D * D > N

    @cached_property
    def _tied_gamma(self) -> Array:
        assert self.floor is not None
        return starts.best_tied_fit(self.table, self.K, self.rng, self.floor, 14).gamma

    @cached_property
    def _unit(self) -> float:
        """The size of one row's part of the objective, of which `tol` is a fraction."""
        return self.model.unit(self.data) if self.model.unit else 1
