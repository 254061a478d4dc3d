"""Keep the best of many runs, and report what the others found."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..runs.failures import Failure
from ..runs.trace import Trace
from ..text.display import Rows, html_table, text_table
from ..text.language import _, ngettext


class Optimum(NamedTuple):
    """A height at which some runs ended."""

    objective: float
    runs: int
    converged: bool  # False if all of these runs were cut short by max_iter
    params: Any  # where one of them ended


@dataclass(frozen=True, repr=False)
class Restarts:
    """Where the runs of a fit ended."""

    optima: tuple[Optimum, ...]  # of the sound runs, best first
    collapsed: int = 0
    empty: int = 0
    spurious: int = 0  # finished, but disqualified by a flaw
    objective: str = "objective"  # what the model calls it
    sample: int | None = None  # if the starts were tried on a sample of the rows, its size

    @property
    def runs(self) -> int:
        return sum(o.runs for o in self.optima) + self.collapsed + self.empty + self.spurious

    def _lost(self) -> dict[str, int]:
        counts = {
            _("collapsed"): self.collapsed,
            _("lost a component"): self.empty,
            _("ended at a spurious optimum"): self.spurious,
        }
        return {how: n for how, n in counts.items() if n}

    @property
    def summary(self) -> str:
        """Such as "Of 20 starts, 12 ended at the best optimum found, 5 ended lower, …"."""
        reached = self.optima[0].runs if self.optima else 0
        lower = sum(o.runs for o in self.optima[1:])
        counts = {
            _("ended at the best optimum found"): reached,
            _("ended lower"): lower,
            **self._lost(),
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
        return rows + [[how, str(n)] for how, n in self._lost().items()]

    def __repr__(self) -> str:
        return f"{self.summary}\n{text_table(self.table())}"

    def _repr_html_(self) -> str:
        return html_table(self.table(), self.summary)


class NoSoundFit(Failure):
    """No sound fit was found. `status`, `component` and `rows` are the commonest failure's."""


@dataclass
class Tally:
    """The runs of a search so far."""

    objective: str  # what the model calls it
    tol: float
    size: float  # what `tol` is a fraction of: usually the number of rows
    best: Trace[Any] | None = None
    ends: list[Optimum] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)

    def add(self, trace: Trace[Any]) -> None:
        """Count a sound run. The earlier keeps a tie, so that rounding never picks the winner."""
        self.ends.append(Optimum(trace.objective, 1, trace.status == "converged", trace.params))
        if self.best is None or trace.objective > self.best.objective + self._noise(trace):
            self.best = trace

    def winner(self) -> Trace[Any]:
        """The best run, with a report on them all as its `.restarts`."""
        lost = Counter(failure.status for failure in self.failures)
        report = Restarts(
            self._optima(), lost["collapsed"], lost["empty"], lost["invalid"], self.objective
        )
        if self.best is None:
            raise self._no_sound_fit(report)
        return replace(self.best, restarts=report, message=f"{self.best.message} {report.summary}")

    def _noise(self, trace: Trace[Any]) -> float:
        return self.tol * self.size + 1e-12 * abs(trace.objective)

    def _is_higher(self, objective: float, other: float) -> bool:
        """Whether two runs ended at different optima. A slow run stops some 100 tol short."""
        shortfall = max(self.tol, min(100 * self.tol, 1e-3)) * self.size
        return objective - other > shortfall + 1e-10 * abs(other)

    def _optima(self) -> tuple[Optimum, ...]:
        optima: list[Optimum] = []
        for end in sorted(self.ends, key=lambda end: -end.objective):
            if optima and not self._is_higher(optima[-1].objective, end.objective):
                top = optima.pop()
                end = top._replace(runs=top.runs + 1, converged=top.converged or end.converged)
            optima.append(end)
        if self.best is not None:
            optima[0] = optima[0]._replace(objective=self.best.objective, params=self.best.params)
        return tuple(optima)

    def _no_sound_fit(self, report: Restarts) -> NoSoundFit:
        kinds = [(failure.status, failure.rows) for failure in self.failures]
        usual = self.failures[kinds.index(Counter(kinds).most_common(1)[0][0])]
        advice = _(
            "Check those rows, use fewer components or columns, or use emlib.map_em.fit, whose "
            "prior keeps components from collapsing."
        )
        message = " ".join([_("No sound fit was found."), report.summary, str(usual), advice])
        error = NoSoundFit(message, usual.status, usual.component, usual.rows)
        error.__cause__ = usual
        return error
