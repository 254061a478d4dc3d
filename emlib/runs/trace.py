"""The record of a run: a `Step` for every half-step, collected in a `Trace`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, overload

import numpy as np

from ..data.checks import as_responsibilities
from ..data.dataset import Dataset
from ..em import Phase
from ..numerics import Array
from ..text.display import Rows, Tabular, html_table, text_table
from ..text.language import _
from .failures import Failure, Status
from .model import AnnotatedModel, Components, mixture_bound
from .parameters import table
from .readers_values import MOST_STORED, NOT_STORED, snapshot
from .summary import Summary

P = TypeVar("P")  # the parameters' type


@dataclass(frozen=True, eq=False, repr=False)
class Step(Tabular, Generic[P]):
    """The state after one half-step.

    An E step holds the old parameters with a new q, and an M step holds the new parameters with
    that same q. `q` and `bound` are worked out when asked for, so that a long run takes hardly
    more memory than a short one.
    """

    data: Any  # a Dataset, or the X that came with a reader's model
    model: AnnotatedModel
    iteration: int  # 0 at the start; an iteration is E, then M
    phase: Phase
    params: P
    objective: float  # at this step's own parameters
    e_params: P | None = None  # the parameters that the latest E step used
    stored_q: Any = None  # only from a reader's E step, which may not repeat itself

    @property
    def q(self) -> Any:
        """What the latest E step returned. None at the start."""
        if self.stored_q is NOT_STORED:
            problem = _(
                "A trace stores {most:,} numbers of q at most, and this step came after that. "
                "Use emlib.steps to see each q as it is made."
            )
            raise ValueError(problem.format(most=MOST_STORED))
        if self.phase == "start" or self.stored_q is not None:
            return self.stored_q
        return self.model.e_step(self.data, self.e_params)

    @property
    def gamma(self) -> Array | None:
        """A mixture's responsibilities, (N, K). None at the start, before any E step."""
        return None if self.phase == "start" else _responsibilities(self.q)

    @property
    def bound(self) -> float | None:
        """L(q, θ) of (9.71). `objective - bound` is the KL gap: zero after E, open after M."""
        X, model = self.data, self.model
        if self.phase == "start":
            return None
        if model.Q:  # it touches at e_params, and rises as Q does, (9.74)
            q, old = self.q, self.e_params
            return model.objective(X, old) + model.Q(X, self.params, q) - model.Q(X, old, q)
        if model.log_rho:
            prior_term = model.prior_term(self.params) if model.prior_term else 0  # (9.77)
            return mixture_bound(model.log_rho(X, self.params), self.q) + prior_term
        return None

    @property
    def components(self) -> Components:
        """The parameters as centres, weights and spreads, for the pictures that need those."""
        if self.model.components is None:
            problem = _(
                "This picture is of a mixture's components, and the model describes none. Use "
                "emlib.play, emlib.save or emlib.plot.objective, or your own draw function."
            )
            raise ValueError(problem)
        return self.model.components(self.params)

    @property
    def name(self) -> str:
        """Such as "iteration 3, M step"."""
        if self.phase == "start":
            return _("start")
        return _("iteration {n}, {phase} step").format(n=self.iteration, phase=self.phase)

    def _title(self) -> str:
        return _("Step: {name}; {objective} {value:.6g}").format(
            name=self.name, objective=self.model.notation.objective, value=self.objective
        )

    def table(self) -> Rows:
        return table(self.params)


class Excerpt(tuple[Step[Any], ...]):
    """A slice of a trace: a tuple of steps that knows where it came from, so it can be shown."""

    trace: "Trace[Any]"
    indices: range

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return _excerpt(self.trace, self.indices[index])
        return super().__getitem__(index)


def _excerpt(trace: "Trace[Any]", indices: range) -> Excerpt:
    excerpt = Excerpt(trace.steps[i] for i in indices)
    excerpt.trace, excerpt.indices = trace, indices
    return excerpt


@dataclass(frozen=True, eq=False, repr=False)
class Trace(Sequence[Step[P]]):
    """Every good half-step of a run, and how the run ended. Index it or loop over it."""

    steps: tuple[Step[P], ...]
    status: Status
    message: str
    failure: Failure | None = None  # if the run was cut short: its .component and .rows
    restarts: Any = None  # from a `fit`: the restarts.Restarts that it chose among

    def __len__(self) -> int:
        return len(self.steps)

    @overload
    def __getitem__(self, index: int) -> Step[P]: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Step[P], ...]: ...
    def __getitem__(self, index: int | slice) -> Step[P] | tuple[Step[P], ...]:
        if isinstance(index, slice):
            return _excerpt(self, range(len(self))[index])
        return self.steps[index]

    @property
    def data(self) -> Any:
        return self[0].data

    @property
    def model(self) -> AnnotatedModel:
        return self[0].model

    @property
    def params(self) -> P:
        """The last parameters."""
        return self[-1].params

    @property
    def objective(self) -> float:
        """The last objective."""
        return self[-1].objective

    @property
    def q(self) -> Any:
        """What one more E step returns, at the last parameters."""
        params = snapshot(self.params, "θ") if self.model.readers_objective else self.params
        return self.model.e_step(self.data, params)

    @property
    def gamma(self) -> Array:
        """A mixture's responsibilities at the last parameters, (N, K)."""
        return _responsibilities(self.q)

    @property
    def objectives(self) -> Array:
        """The objective at the start and after each iteration, (iterations + 1,)."""
        return np.array([step.objective for step in self[::2]])

    @property
    def iterations(self) -> int:
        """How many iterations were completed."""
        return (len(self) - 1) // 2

    @property
    def falls(self) -> list[int]:
        """The indices of the steps that lowered the objective by more than rounding explains."""
        values = np.array([step.objective for step in self])
        slack = 1e-9 * abs(values[:-1]) + 1e-10 * len(self.data)
        if isinstance(self.data, Dataset):
            # A mean's rounding error costs more where the data sit far from zero for their spread.
            spread = np.fmax.reduce(self.data.X) - np.fmin.reduce(self.data.X)
            coarseness = (self.data.rounding_error[spread > 0] / spread[spread > 0]).sum()
            slack += len(self.data) * 1e4 * coarseness**2
        return (np.flatnonzero(values[1:] < values[:-1] - slack) + 1).tolist()

    def _title(self) -> str:
        words = self.model.notation
        title = _("Trace: {name}, {n} steps; {objective} {first:.6g} → {last:.6g}").format(
            name=words.name,
            n=len(self),
            objective=words.objective,
            first=self[0].objective,
            last=self.objective,
        )
        return f"{title}\n{self.message}"

    @property
    def summary(self) -> Summary:
        """The last components, with the names of the data's columns."""
        return Summary(self.data, self[-1].components, self.gamma)

    def __repr__(self) -> str:
        if self.restarts:  # a fit is read for its clusters, and a run for its parameters
            return f"{self._title()}\n\n{self.summary.text()}"
        return f"{self._title()}\n{text_table(self[-1].table())}"

    def _repr_html_(self) -> str:
        if self.restarts:
            return self.summary.html(self._title())
        return html_table(self[-1].table(), self._title())


def _responsibilities(q: Any) -> Array:
    gamma = getattr(q, "gamma", q)  # a q that holds more than γ has it under that name
    if not isinstance(gamma, np.ndarray):
        raise AttributeError(_("This model's E step does not return responsibilities. Use .q."))
    return gamma


def as_trace(trace: Any) -> Trace[Any]:
    """`trace`, which must be a Trace."""
    if not isinstance(trace, Trace):
        problem = _("Expected a trace, as from emlib.run, not a {kind}.")
        raise ValueError(problem.format(kind=type(trace).__name__))
    return trace


def responsibilities_of(trace: Trace[Any]) -> Array:
    """`trace.gamma`, (N, K), for a function that cannot do without clusters."""
    q = trace.q
    try:
        return as_responsibilities(getattr(q, "gamma", q), len(trace.data))
    except (TypeError, ValueError):
        problem = _(
            "This needs clusters, and this model has none: its E step does not return "
            "responsibilities, (N, K)."
        )
        raise ValueError(problem) from None
