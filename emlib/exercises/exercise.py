"""What an exercise is made of: a right answer, some inputs, and the mistakes that people make."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from inspect import signature
from itertools import combinations
from typing import Any, Self

import numpy as np

from ..text.language import _

Case = tuple[Any, ...]  # the arguments of one call
Pick = Callable[..., Any]  # see `Slips`


@dataclass(frozen=True)
class Mistake:
    """A wrong answer, recognised because the reader's function returns what `compute` does."""

    name: str
    hint: str  # points at the equation, and never gives the code away
    compute: Callable[..., Any]  # takes the exercise's arguments


@dataclass(frozen=True)
class Clue:
    """A family of wrong answers, known by a property. It is tried if no one mistake fits."""

    name: str
    hint: str
    shows: Callable[..., bool]  # takes the reader's result, then the exercise's arguments


@dataclass(frozen=True)
class Trap:
    """An input that defeats a right formula. It is tried once the ordinary ones have passed."""

    name: str
    hint: str
    case: Case
    excused: Sequence[Callable[..., Any]] = ()  # formulas that may differ from the reference here


@dataclass(frozen=True)
class Slips:
    """Many mistakes at once, marked at the places in one formula where people make them.

    `formula(pick, *arguments)` calls `pick(right, name=wrong, ...)` at each such place; a list
    gives several forms of one mistake. Each is tried alone, and then together with one other.
    """

    formula: Callable[..., Any]
    hints: Mapping[str, str]
    pairs: bool = True  # whether two mistakes are tried together

    def variants(self, case: Case) -> Iterator[tuple[dict[str, str], Callable[..., Any]]]:
        """The hints, by name, and the function for each way of going wrong; the simplest first."""
        forms: dict[tuple[str, int], None] = {}

        def survey(right: Any, **wrong: Any) -> Any:
            for name, value in wrong.items():
                forms.update({(name, i): None for i in range(len(_listed(value)))})
            return right

        with np.errstate(all="ignore"):
            self.formula(survey, *case)
        choices: list[Any] = list(combinations(forms, 1))
        if self.pairs:
            choices += combinations(forms, 2)
        for chosen in map(dict, choices):
            hints = {name: self.hints[name] for name in chosen}
            yield hints, partial(self.formula, partial(_pick, chosen))


def rightly(right: Any, **wrong: Any) -> Any:
    """The `pick` that always takes the right value, so a formula can be its own reference."""
    return right


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _pick(chosen: dict[str, int], right: Any, **wrong: Any) -> Any:
    for name, form in chosen.items():
        if name in wrong:
            return _listed(wrong[name])[form]
    return right


@dataclass(frozen=True)
class Exercise:
    """One function for the reader to write.

    `reference` may return a number, an array, a model's parameters, or a tuple or dict of these.
    """

    name: str  # as in emlib.check(name, f)
    reference: Callable[..., Any]  # its required arguments are the ones that the reader's takes
    cases: Sequence[Case]  # the first is small, with round numbers: a failure prints it
    returns: str  # finishes "It should return …", as in "the responsibilities, (N, K)"
    mistakes: Sequence[Mistake | Slips] = ()
    traps: Sequence[Trap] = ()
    tolerance: float = 1e-8  # relative
    clues: Sequence[Clue] = ()
    side_effects: Sequence[Clue] = ()  # tried last; their `shows` takes the reader's function

    def __post_init__(self) -> None:
        if not len(self.cases) or not all(isinstance(case, tuple) for case in self.cases):
            problem = _(
                "cases must list a tuple of arguments for each test problem, as in "
                "[(X, gamma)]. A tuple of one needs its comma: [(X,)]."
            )
            raise ValueError(problem)

    @property
    def arguments(self) -> list[str]:
        """The names of the arguments."""
        return list(signature(self.reference).parameters)[: len(self.cases[0])]

    def translated(self) -> Self:
        """A copy in the language in use. Only the catalogue's exercises have translations."""

        def reworded(item: Any) -> Any:
            if isinstance(item, Slips):
                return replace(item, hints={name: _(hint) for name, hint in item.hints.items()})
            return replace(item, hint=_(item.hint))

        return replace(
            self,
            returns=_(self.returns),
            mistakes=list(map(reworded, self.mistakes)),
            traps=list(map(reworded, self.traps)),
            clues=list(map(reworded, self.clues)),
            side_effects=list(map(reworded, self.side_effects)),
        )

    def variants(self) -> Iterator[tuple[dict[str, str], Callable[..., Any]]]:
        """The hints, by name, and the function for each known wrong answer."""
        for mistake in self.mistakes:
            if isinstance(mistake, Slips):
                yield from mistake.variants(self.cases[0])
            else:
                yield {mistake.name: mistake.hint}, mistake.compute
