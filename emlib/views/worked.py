"""`worked`: every number of a half-step, in the order of a blackboard."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from ..numerics import Array, log_sum_exp
from ..runs.trace import Step
from ..text.display import RAISED, signed, subscript
from ..text.language import _
from ..text.models import BERNOULLI, GAUSSIAN, KMEANS
from ..text.numbering import numbered
from .blackboard import Blackboard, Part

MOST_POINTS = 10
MOST_MEANS = 30  # K × D
DIAGONAL = ("diag", "spherical")
KINDS = {
    BERNOULLI: "bernoulli",
    KMEANS: "kmeans",
    **{notation: covariance for covariance, notation in GAUSSIAN.items()},
}


def worked(step: Step[Any], rows: Sequence[int] | None = None) -> Blackboard:
    """One step of a Gaussian mixture, a Bernoulli mixture or K-means, worked out in numbers.

    It shows up to ten points: these `rows`, or else the first five of a larger data set. The sums
    are always over all the points.
    """
    if not isinstance(step, Step):
        problem = _("worked takes one step of a trace, such as trace[1], not a {kind}.")
        raise ValueError(problem.format(kind=type(step).__name__))
    if problem := refusal(step):
        raise ValueError(problem)
    N = len(step.data)
    if rows is None:
        rows = range(N if N <= MOST_POINTS else 5)
    shown = np.ravel(rows)
    if (
        shown.dtype.kind not in "iu"
        or not 0 < len(shown) <= MOST_POINTS
        or not np.all((shown >= 0) & (shown < N))
    ):
        problem = _("rows must be 1 to {most} whole numbers, each from 0 to {last}.")
        raise ValueError(problem.format(most=MOST_POINTS, last=N - 1))
    return _Working(step, np.unique(shown)).board()


def refusal(step: Step[Any]) -> str:
    """Why this step cannot be worked, if it cannot."""
    if step.model.notation not in KINDS:
        return _(
            "worked is for K-means, and for Gaussian and Bernoulli mixtures with no prior and no "
            "missing values. For this model, print the step and its q."
        )
    if step.params.mu.size > MOST_MEANS:
        problem = _(
            "{K} components in {D} columns would not fit a blackboard: K × D is at most {most}."
        )
        return problem.format(K=len(step.params.mu), D=step.params.mu.shape[1], most=MOST_MEANS)
    return ""


class _Working:
    """The parts of one step's blackboard, for the points `shown`."""

    def __init__(self, step: Step[Any], shown: Any) -> None:
        self.step, self.shown, self.kind = step, shown, KINDS[step.model.notation]
        self.X, self.params = step.data.X, step.params
        self.K, self.D = self.params.mu.shape
        self.ellipsis = ["…"] if len(shown) < len(self.X) else []

    def board(self) -> Blackboard:
        head = [["n", *map(str, numbered(self.shown)), *self.ellipsis, "∑ₙ"]]
        for d, x in enumerate(self.X[self.shown].T):
            head.append([self.x(d), *(signed(value, 7) for value in x), *self.ellipsis, ""])
        if self.step.phase == "start":
            return Blackboard(_("Start"), head, [self.given(), self.objective()])
        if self.step.phase == "E":
            title, parts = (
                _("Iteration {n}, E step"),
                [self.given(), self.objective(), self.shares()],
            )
        else:
            title, parts = _("Iteration {n}, M step"), [self.counts(), self.means()]
            if self.kind in GAUSSIAN:
                parts.append(self.covariances())
            parts.append(self.objective())
        return Blackboard(title.format(n=self.step.iteration), head, parts)

    def name(self, symbol: str, k: int, *columns: int) -> str:
        """Such as "μ₁₀" for mu[1, 0]. Data with one column need no subscript for it."""
        return symbol + (subscript(k, *columns) if self.D > 1 else subscript(k))

    def x(self, d: int) -> str:
        return "xₙ" + subscript(d) if self.D > 1 else "xₙ"

    def share(self, k: int) -> str:
        return self.name("rₙ" if self.kind == "kmeans" else "γₙ", k)

    def row(self, formula: str, values: Any, total: bool = True) -> list[str]:
        cells = map(_number, values[self.shown])
        return [formula, *cells, *self.ellipsis, _number(values.sum()) if total else ""]

    def row_from_logs(self, formula: str, logs: Array) -> list[str]:
        """A density may be too small for a float, and still decide a responsibility."""
        cells = (_number(Decimal(log).exp()) for log in logs[self.shown])
        return [formula, *cells, *self.ellipsis, ""]

    def line(self, symbol: str, values: Array, *columns: int) -> list[str]:
        """An equation for each component, from `values` (K,)."""
        return [f"{self.name(symbol, k, *columns)} = {_number(v)}" for k, v in enumerate(values)]

    def quotients(
        self, symbol: str, values: Array, above: Array, below: Any, scale: Any, *columns: int
    ) -> list[str]:
        """The same, with the division that gives each value to within 1e-6 of `scale`.

        A reader's M step, or the floor that `fit` keeps to, may have given another value.
        """
        line = []
        for k, (value, a, b, unit) in enumerate(np.broadcast(values, above, below, scale)):
            name, division = self.name(symbol, k, *columns), f"{_number(a)} / {_number(b)}"
            if abs(a / b - value) <= 1e-6 * unit:
                line.append(f"{name} = {division} = {_number(value)}")
            else:
                line.append(f"{name} = {_number(value)} ≠ {division}")
        return line

    def entries(self, diagonal: bool) -> list[tuple[int, int]]:
        """The places (d, e) on Σ's diagonal, or in its whole upper triangle."""
        pairs = combinations_with_replacement(range(self.D), 2)
        return [(d, e) for d, e in pairs if d == e or not diagonal]

    def given(self) -> Part:
        p = self.params
        lines = [] if self.kind == "kmeans" else [self.line("π", p.pi)]
        lines += [self.line("μ", p.mu[:, d], d) for d in range(self.D)]
        if self.kind in GAUSSIAN:
            # A start need not be of the covariance type, so its Σ may not be diagonal.
            diagonal = self.kind in DIAGONAL and not np.triu(p.Sigma, 1).any()
            lines += [self.line("Σ", p.Sigma[:, d, e], d, e) for d, e in self.entries(diagonal)]
        return Part(_("Begin with these parameters."), [], lines)

    def objective(self) -> Part:
        """The objective at the step's parameters, by way of all that the E step needs."""
        step, p, log_rho = self.step, self.params, self.step.model.log_rho
        assert log_rho
        logs, subs = log_rho(step.data, p), [subscript(k) for k in range(self.K)]
        if self.kind == "kmeans":
            rows = [self.row(f"‖xₙ − μ{sub}‖²", -logs[:, k], False) for k, sub in enumerate(subs)]
            if step.phase == "M":
                rows.append(self.row("∑ₖ rₙₖ ‖xₙ − μₖ‖²", -(step.q * logs).sum(axis=1)))
            rows.append(self.row("minₖ ‖xₙ − μₖ‖²", -logs.max(axis=1)))
            does = _(
                "Square the distances to the centres. The least of each point's add up to J (9.1)."
            )
            return Part(does, rows, [[f"J = {signed(-step.objective)}"]])
        unweighted = log_rho(step.data, p.unchecked(**p.arrays() | {"pi": np.ones(self.K)}))
        density = "p(xₙ | μ{0})" if self.kind == "bernoulli" else "N(xₙ | μ{0}, Σ{0})"
        rows = [
            self.row_from_logs(formula.format(sub), values[:, k])
            for formula, values in ((density, unweighted), ("π{0} " + density, logs))
            for k, sub in enumerate(subs)
        ]
        log_p = log_sum_exp(logs)
        rows += [self.row_from_logs("p(xₙ)", log_p), self.row("ln p(xₙ)", log_p)]
        does = _(
            "Weigh each component by its π, and add them to get p(x). Its logarithms add up to ℓ."
        )
        return Part(does, rows, [[f"ℓ = {signed(step.objective)}"]])

    def shares(self) -> Part:
        rows = [self.row(self.share(k), gamma) for k, gamma in enumerate(self.step.q.T)]
        if self.kind == "kmeans":
            return Part(_("Give each point to its nearest centre (9.2)."), rows, [])
        does = _("Divide each weighted component by p(x), to get the responsibilities.")
        return Part(does, rows, [])

    def counts(self) -> Part:
        rows = self.shares().rows
        if self.kind == "kmeans":
            return Part(_("Count each centre's points."), rows, [])
        weights = self.quotients("π", self.params.pi, self.step.q.sum(axis=0), len(self.X), 1)
        does = _("Add up each component's responsibilities, and divide by N.")
        return Part(does, rows, [weights])

    def means(self) -> Part:
        X, mu, gamma = self.X, self.params.mu, self.step.q
        rows = [
            self.row(f"{self.share(k)} {self.x(d)}", gamma[:, k] * X[:, d])
            for k, d in np.ndindex(mu.shape)
        ]
        lines = [
            self.quotients("μ", mu[:, d], x @ gamma, gamma.sum(axis=0), abs(x).max(), d)
            for d, x in enumerate(X.T)
        ]
        does = _("Add up the weighted points, and divide by the component's count.")
        return Part(does, rows, lines)

    def covariances(self) -> Part:
        gamma, Sigma = self.step.q, self.params.Sigma
        entries = self.entries(diagonal=self.kind in DIAGONAL)
        rows, sums, count = [], np.zeros_like(Sigma), gamma.sum(axis=0)
        for k, mu in enumerate(self.params.mu):
            deviations = self.X - mu
            deviations[abs(deviations) < self.step.data.rounding_error] = 0
            for d, e in entries:
                first, second = (f"({self.x(i)} − {self.name('μ', k, i)})" for i in (d, e))
                terms = gamma[:, k] * deviations[:, d] * deviations[:, e]
                rows.append(self.row(f"{self.share(k)} {first}{'²' if d == e else second}", terms))
                sums[k, d, e] = terms.sum()
        does = _("Add up the weighted squares about the new means, and divide by the count.")
        if self.kind == "tied":
            does = _(
                "Add up the weighted squares about the new means, pool the components, "
                "and divide by N."
            )
            sums[:], count = sums.sum(axis=0), len(self.X)
        elif self.kind == "spherical":
            does = _(
                "Add up the weighted squares about the new means, pool the columns, "
                "and divide by D times the count."
            )
            sums[:], count = sums.trace(axis1=1, axis2=2)[:, None, None], self.D * count
        sd = np.sqrt(Sigma.diagonal(axis1=1, axis2=2))
        lines = [
            self.quotients("Σ", Sigma[:, d, e], sums[:, d, e], count, sd[:, d] * sd[:, e], d, e)
            for d, e in entries
        ]
        return Part(does, rows, lines)


def _number(value: Any) -> str:
    """Four digits, or three with a power of ten. `value` may be a Decimal too small for a float."""
    if value in (0, -np.inf) or 0.001 <= abs(value) < 1e6:
        return signed(float(f"{value:.4g}"))
    mantissa, power = f"{Decimal(value):.2e}".split("e")
    return f"{signed(float(mantissa))}×10{str(int(power)).translate(RAISED)}"
