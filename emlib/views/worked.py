"""`worked`: every number of a half-step, in the order of a blackboard."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from ..numerics import Array, log_sum_exp
from ..runs.trace import Step
from ..text import bernoulli, gaussian, kmeans
from ..text.language import _
from .blackboard import LOWERED, Blackboard, Part
from .scene.story import SUPERSCRIPTS, signed

MOST_POINTS = 10
MOST_MEANS = 30  # K × D
KINDS = {
    bernoulli.NOTATION: "bernoulli",
    kmeans.NOTATION: "kmeans",
    **{notation: covariance for covariance, notation in gaussian.NOTATION.items()},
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
    shown = np.arange(N if N <= MOST_POINTS else 5) if rows is None else np.ravel(rows)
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
    def __init__(self, step: Step[Any], shown: Any) -> None:
        self.step, self.shown, self.kind = step, shown, KINDS[step.model.notation]
        self.X, self.params = step.data.X, step.params
        self.K, self.D = self.params.mu.shape
        self.more = ["…"] * (len(shown) < len(self.X))
        # The entries of Σ that the covariance type leaves free.
        pairs = combinations_with_replacement(range(self.D), 2)
        self.entries = [
            (d, e)
            for d, e in pairs
            if self.kind in ("full", "tied") or (d == e and self.kind in ("diag", "spherical"))
        ]

    def board(self) -> Blackboard:
        step, head = self.step, [["n", *map(str, self.shown), *self.more, "∑ₙ"]]
        for d, x in enumerate(self.X.T):
            head.append([f"xₙ{self.at(d)}", *(signed(v, 7) for v in x[self.shown]), *self.more, ""])
        if step.phase == "M":
            parts = [*self.updates(), self.score()]
        else:
            parts = [self.given(), self.score(), *([self.shares()] if step.phase == "E" else [])]
        title = {
            "start": _("Start"),
            "E": _("Iteration {n}, E step"),
            "M": _("Iteration {n}, M step"),
        }
        return Blackboard(title[step.phase].format(n=step.iteration), head, parts)

    def at(self, *columns: int) -> str:
        """Subscripts for columns. One column needs none."""
        return _low(*columns) if self.D > 1 else ""

    def row(self, formula: str, values: Any, total: bool = True) -> list[str]:
        cells = map(_number, values[self.shown])
        return [formula, *cells, *self.more, _number(values.sum()) if total else ""]

    def row_from_logs(self, formula: str, logs: Array) -> list[str]:
        """A density may be too small for a float, and still decide a responsibility."""
        return [formula, *(_number(Decimal(log).exp()) for log in logs[self.shown]), *self.more, ""]

    def each(self) -> Iterable[tuple[int, str]]:
        return [(k, _low(k)) for k in range(self.K)]

    def given(self) -> Part:
        p, lines = self.params, []
        if self.kind != "kmeans":
            lines.append([f"π{sub} = {_number(p.pi[k])}" for k, sub in self.each()])
        for d in range(self.D):
            lines.append([f"μ{sub}{self.at(d)} = {_number(p.mu[k, d])}" for k, sub in self.each()])
        # A start need not be of the covariance type, so any entry may matter.
        for d, e in combinations_with_replacement(range(self.D), 2) if self.entries else ():
            if (d, e) in self.entries or p.Sigma[:, d, e].any():
                lines.append(
                    [
                        f"Σ{sub}{self.at(d, e)} = {_number(p.Sigma[k, d, e])}"
                        for k, sub in self.each()
                    ]
                )
        return Part(_("Begin with these parameters."), [], lines)

    def score(self) -> Part:
        """The objective at the step's parameters, by way of all that the E step needs."""
        step, p, log_rho = self.step, self.params, self.step.model.log_rho
        assert log_rho
        logs = log_rho(step.data, p)
        if self.kind == "kmeans":
            rows = [self.row(f"‖xₙ − μ{sub}‖²", -logs[:, k], False) for k, sub in self.each()]
            if step.phase == "M":
                rows.append(self.row("∑ₖ rₙₖ ‖xₙ − μₖ‖²", -(step.q * logs).sum(axis=1)))
            rows.append(self.row("minₖ ‖xₙ − μₖ‖²", -logs.max(axis=1)))
            does = _(
                "Square the distances to the centres. The least of each point's add up to J (9.1)."
            )
            return Part(does, rows, [[f"J = {signed(-step.objective)}"]])
        alone = log_rho(step.data, p.unchecked(**p.arrays() | {"pi": np.ones(self.K)}))
        density = "p(xₙ | μ{0})" if self.kind == "bernoulli" else "N(xₙ | μ{0}, Σ{0})"
        rows = [
            self.row_from_logs(formula.format(sub), values[:, k])
            for formula, values in ((density, alone), ("π{0} " + density, logs))
            for k, sub in self.each()
        ]
        log_p = log_sum_exp(logs)
        rows += [self.row_from_logs("p(xₙ)", log_p), self.row("ln p(xₙ)", log_p)]
        does = _(
            "Weigh each component by its π, and add them to get p(x). Its logarithms add up to ℓ."
        )
        return Part(does, rows, [[f"ℓ = {signed(step.objective)}"]])

    def shares(self) -> Part:
        gamma = self.step.q
        if self.kind == "kmeans":
            does = _("Give each point to its nearest centre (9.2).")
        else:
            does = _("Divide each weighted component by p(x), to get the responsibilities.")
        return Part(does, [self.row(self.share(k), gamma[:, k]) for k in range(self.K)], [])

    def share(self, k: int) -> str:
        return f"{'r' if self.kind == 'kmeans' else 'γ'}ₙ{_low(k)}"

    def updates(self) -> list[Part]:
        X, p, gamma = self.X, self.params, self.step.q
        N_k, sums = gamma.sum(axis=0), gamma.T @ X
        counts = self.shares().rows
        if self.kind == "kmeans":
            parts = [Part(_("Count each centre's points."), counts, [])]
        else:
            weights = [_quotient(f"π{sub}", N_k[k], len(X), p.pi[k]) for k, sub in self.each()]
            parts = [
                Part(
                    _("Add up each component's responsibilities, and divide by N."),
                    counts,
                    [weights],
                )
            ]

        rows = [
            self.row(f"{self.share(k)} xₙ{self.at(d)}", gamma[:, k] * X[:, d])
            for k, d in np.ndindex(p.mu.shape)
        ]
        means = [
            [
                _quotient(f"μ{sub}{self.at(d)}", sums[k, d], N_k[k], p.mu[k, d], abs(X[:, d]).max())
                for k, sub in self.each()
            ]
            for d in range(self.D)
        ]
        parts.append(
            Part(_("Add up the weighted points, and divide by the component's count."), rows, means)
        )
        return [*parts, self.spreads(gamma)] if self.entries else parts

    def spreads(self, gamma: Array) -> Part:
        N_k, Sigma = gamma.sum(axis=0), self.params.Sigma
        rows, S = [], np.zeros_like(Sigma)
        for k, sub in self.each():
            gaps = self.X - self.params.mu[k]
            gaps[abs(gaps) < self.step.data.rounding_error] = 0
            for d, e in self.entries:
                first, second = (f"(xₙ{self.at(i)} − μ{sub}{self.at(i)})" for i in (d, e))
                terms = gamma[:, k] * gaps[:, d] * gaps[:, e]
                rows.append(self.row(f"{self.share(k)} {first}{'²' if d == e else second}", terms))
                S[k, d, e] = terms.sum()
        does = _("Add up the weighted squares about the new means, and divide by the count.")
        if self.kind == "tied":
            does = _(
                "Add up the weighted squares about the new means, pool the components, "
                "and divide by N."
            )
            S[:], N_k = S.sum(axis=0), np.full(self.K, len(self.X))
        elif self.kind == "spherical":
            does = _(
                "Add up the weighted squares about the new means, pool the columns, "
                "and divide by D times the count."
            )
            S[:], N_k = S.trace(axis1=1, axis2=2)[:, None, None], self.D * N_k
        lines = [
            [
                _quotient(
                    f"Σ{sub}{self.at(d, e)}",
                    S[k, d, e],
                    N_k[k],
                    Sigma[k, d, e],
                    np.sqrt(Sigma[k, d, d] * Sigma[k, e, e]),
                )
                for k, sub in self.each()
            ]
            for d, e in self.entries
        ]
        return Part(does, rows, lines)


def _quotient(name: str, above: float, below: float, value: float, scale: float = 1) -> str:
    """A reader's M step, or the floor that `fit` keeps to, may give another value."""
    division = f"{_number(above)} / {_number(below)}"
    if abs(above / below - value) <= 1e-6 * scale:
        return f"{name} = {division} = {_number(value)}"
    return f"{name} = {_number(value)} ≠ {division}"


def _number(value: Any) -> str:
    """Four digits. Three, if it needs a power of ten, as it may far beyond a float's range."""
    if value in (0, -np.inf) or 0.001 <= abs(value) < 1e6:
        return signed(float(f"{value:.4g}"))
    mantissa, power = f"{Decimal(value):.2e}".split("e")
    return f"{signed(float(mantissa))}×10{str(int(power)).translate(SUPERSCRIPTS)}"


def _low(*numbers: int) -> str:
    return "".join(LOWERED[int(digit)] for number in numbers for digit in str(number))
