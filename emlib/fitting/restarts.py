"""Count the runs of a fit, and report where they ended."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..runs.failures import Failure
from ..runs.trace import Trace
from ..text.display import Rows, Tabular
from ..text.language import _, ngettext


class Optimum(NamedTuple):
    """A height at which some runs ended."""

    objective: float
    runs: int
    converged: bool  # False if all of these runs were cut short by max_iter
    params: Any  # where one of them ended


class NoSoundFit(Failure):
    """No sound fit was found. `status`, `component` and `rows` are the commonest failure's."""


@dataclass(repr=False)
class Restarts(Tabular):
    """Where the runs of a fit ended."""

    objective: str  # what the model calls it
    tol: float
    size: float  # what `tol` is a fraction of: usually the number of rows
    ends: list[Optimum] = field(default_factory=list)  # one for each sound run, the best first
    failures: list[Failure] = field(default_factory=list)  # one for each of the others
    sample: int | None = None  # if the starts were tried on a sample of the rows, its size

    def add(self, trace: Trace[Any]) -> bool:
        """Count a sound run, and say whether it is the best so far."""
        end = Optimum(trace.objective, 1, trace.status == "converged", trace.params)
        # The earlier run keeps a tie, so that rounding never picks the winner.
        noise = self.tol * self.size + 1e-12 * abs(end.objective)
        is_best = not self.ends or end.objective > self.ends[0].objective + noise
        self.ends.insert(0 if is_best else len(self.ends), end)
        return is_best

    @property
    def runs(self) -> int:
        return len(self.ends) + len(self.failures)

    @property
    def optima(self) -> list[Optimum]:
        """The different heights at which the sound runs ended, the best first."""
        shortfall = max(self.tol, min(100 * self.tol, 1e-3)) * self.size  # of a slow run
        optima = self.ends[:1]
        for end in sorted(self.ends[1:], key=lambda end: -end.objective):
            if optima[-1].objective - end.objective <= shortfall + 1e-10 * abs(end.objective):
                same = optima.pop()
                end = same._replace(runs=same.runs + 1, converged=same.converged or end.converged)
            optima.append(end)
        return optima

    @property
    def lost(self) -> dict[str, int]:
        """How many runs failed in each way."""
        ways = {
            "collapsed": _("collapsed"),
            "empty": _("lost a component"),
            "invalid": _("ended at a spurious optimum"),
        }
        counts = Counter[str](failure.status for failure in self.failures)
        return {how: counts[status] for status, how in ways.items() if counts[status]}

    @property
    def summary(self) -> str:
        """Such as "Of 20 starts, 12 ended at the best optimum found, 5 ended lower, …"."""
        reached = self.optima[0].runs if self.ends else 0
        counts = {
            _("ended at the best optimum found"): reached,
            _("ended lower"): len(self.ends) - reached,
            **self.lost,
        }
        # Translators: {ended_how} is a phrase such as "ended lower", which also names a row.
        clause = _("{n} {ended_how}")
        *first, last = (clause.format(n=n, ended_how=how) for how, n in counts.items() if n)
        listed = (
            _("{first} and {last}").format(first=_(", ").join(first), last=last) if first else last
        )
        if self.sample:
            return _(
                "Of {n} starts on a sample of {sample:,} rows, {listed}. The most promising "
                "went on to all the rows."
            ).format(n=self.runs, sample=self.sample, listed=listed)
        summary = ngettext("Of {n} start, {listed}.", "Of {n} starts, {listed}.", self.runs)
        return summary.format(n=self.runs, listed=listed)

    def table(self) -> Rows:
        """A header, a row for each optimum, and a row for each way in which runs failed."""
        rows = [[self.objective, _("starts")]]
        for objective, runs, converged, _params in self.optima:
            height = (
                f"{objective:.6g}"
                if converged
                else _("{objective:.6g} (not converged)").format(objective=objective)
            )
            rows.append([height, str(runs)])
        return rows + [[how, str(n)] for how, n in self.lost.items()]

    def _title(self) -> str:
        return self.summary

    def no_sound_fit(self) -> NoSoundFit:
        """The error for a fit whose every run failed."""
        kinds = [(failure.status, failure.rows) for failure in self.failures]
        usual = self.failures[kinds.index(Counter(kinds).most_common(1)[0][0])]
        advice = _(
            "Check those rows, use fewer components or columns, or use emlib.map_em.fit, whose "
            "prior keeps components from collapsing."
        )
        message = " ".join([_("No sound fit was found."), self.summary, str(usual), advice])
        error = NoSoundFit(message, usual.status, usual.component, usual.rows)
        error.__cause__ = usual
        return error
