"""Run EM from many starts, keep the best sound run, and report what the others found."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from ..data.dataset import Dataset
from ..runs import record
from ..runs.failures import Failure
from ..runs.model import AnnotatedModel
from ..runs.trace import P, Step, Trace
from ..text.display import Rows, html_table, text_table
from ..text.language import _, ngettext

LONG_WORK = 30_000_000  # rows × columns × K, summed over the runs: a few seconds or more

T = TypeVar("T")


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


def progress(items: Sequence[T], work: float, label: str) -> Iterable[T]:
    """`items`, with a progress bar if the work is long. Size decides, so outputs are repeatable."""
    if work < LONG_WORK:
        return items
    from tqdm.auto import tqdm  # in a notebook this loads the widgets, so not before it is needed

    return tqdm(items, desc=label, leave=False, disable=None)


def best_run(
    data: Dataset,
    model: AnnotatedModel,
    starts: Iterable[P],
    *,
    tol: float,
    max_iter: int,
    flaw: Callable[[Trace[P]], Failure | None] | None = None,
    vary: Callable[[Trace[P]], P] | None = None,
    work: float | None = None,
    heats: Restarts | None = None,
    advice: str = "",
) -> Trace[P]:
    """The sound run with the highest objective, with a report on them all as its `.restarts`.

    `flaw(trace)` may disqualify a run that finished, by returning the reason.
    `vary(trace)` makes a new start out of the best run so far; these replace the last third.
    `work` overrides the estimate that decides on a progress bar.
    `heats` is the report to give instead, if these starts are the winners of an earlier round.
    `advice` ends the message if no run is sound.
    """
    starts = list(starts)
    assert model.components
    work = work or len(starts) * len(data) * model.components(starts[0]).mu.size
    bar = progress(starts, work, _("EM starts"))
    watch = None if bar is starts else partial(_show_iteration, bar)
    best: Trace[P] | None = None
    ends: list[Optimum] = []
    failures: list[Failure] = []
    for i, start in enumerate(bar):
        varied = vary(best) if vary and best and i >= 2 / 3 * len(starts) else None
        trace = record.run(data, model, varied or start, tol, max_iter, watch)
        if failure := trace.failure or (flaw and flaw(trace)):
            failures.append(failure)
        else:
            ends.append(Optimum(trace.objective, 1, trace.status == "converged", trace.params))
            # The earlier run keeps a tie, so that rounding error never picks the winner.
            margin = _gap(tol) if varied else tol
            if best is None or trace.objective > best.objective + margin * len(data):
                best = trace

    lost = Counter(failure.status for failure in failures)
    optima = _merge(ends, _gap(tol) * len(data))
    name = model.notation.objective
    report = Restarts(optima, lost["collapsed"], lost["empty"], lost["invalid"], name)
    if best is None:
        kinds = [(failure.status, failure.rows) for failure in failures]
        usual = failures[kinds.index(Counter(kinds).most_common(1)[0][0])]
        message = " ".join(
            [_("No sound fit was found."), report.summary, str(usual), advice]
        ).rstrip()
        raise NoSoundFit(message, usual.status, usual.component, usual.rows) from usual
    top = optima[0]._replace(objective=best.objective, params=best.params)
    report = heats or replace(report, optima=(top, *optima[1:]))
    return replace(best, restarts=report, message=f"{best.message} {report.summary}")


def _show_iteration(bar: Any, step: Step[Any]) -> None:
    """A single run can be long, so the bar counts its iterations too."""
    if step.phase == "M" and (step.iteration % 10 == 0 or len(step.data) > 100_000):
        bar.set_postfix_str(_("iteration {iteration}").format(iteration=step.iteration))


def _gap(tol: float) -> float:
    """How far short of its summit, per point, a slow run may stop: some hundred steps of tol."""
    return max(tol, min(100 * tol, 1e-3))


def _merge(ends: list[Optimum], gap: float) -> tuple[Optimum, ...]:
    """Count as one optimum the runs that ended within `gap` below it."""
    optima: list[Optimum] = []
    for end in sorted(ends, key=lambda end: -end.objective):
        if optima and optima[-1].objective - end.objective <= gap + 1e-10 * abs(end.objective):
            top = optima.pop()
            end = top._replace(runs=top.runs + 1, converged=top.converged or end.converged)
        optima.append(end)
    return tuple(optima)
