"""Work out why an answer is wrong, going from the most specific explanation to the least."""

from copy import deepcopy
from dataclasses import dataclass, is_dataclass
from inspect import signature
from itertools import permutations
from typing import Any, Self

import numpy as np

from ..data.dataset import Dataset
from ..runs.parameters import Parameters
from ..runs.parts import leaves
from ..text.language import _
from .attempt import Attempt, attempt, borrowed, explain, is_stub
from .catalogue import exercises
from .exercise import Case, Exercise
from .symptoms import misaligned, symptom
from .values import Parts, agree, close, fits, one_above_another, parts, show
from .verdict import Listing

Hints = dict[str, str]  # by the name of the mistake


@dataclass(frozen=True)
class Trial:
    """The reader's result on one case, beside the right one."""

    case: Case
    result: Attempt
    expected: Any
    got: Parts | None  # None if the result has no numbers to compare
    wanted: Parts
    wrong: list[str]  # the names of the parts that differ

    @classmethod
    def of(cls, exercise: Exercise, function: Any, case: Case) -> Self:
        result = attempt(function, case, small=case is exercise.cases[0])
        expected = exercise.reference(*deepcopy(case))
        got, wanted = parts(result.value, expected), parts(expected, expected)
        if wanted is None:
            problem = _("The reference for {name} must return numbers.")
            raise ValueError(problem.format(name=exercise.name))
        wrong = [k for k in wanted if not (got and close(got[k], wanted[k], exercise.tolerance))]
        return cls(case, result, expected, got, wanted, wrong)

    @property
    def right(self) -> bool:
        if self.wrong or self.result.error or self.result.changed:
            return False
        if is_dataclass(self.expected):  # a model's parameters, for which a tuple will do
            return isinstance(self.result.value, type(self.expected) | tuple | list)
        return True


def explain_failure(
    exercise: Exercise, function: Any, trials: list[Trial]
) -> tuple[Hints, list[str]]:
    """Hints, and then the evidence, for an answer that failed at least one of the trials."""
    trial = next(trial for trial in trials if not trial.right)
    error = trial.result.error
    if hints := _wrong_arguments(exercise, function) or _uses_stub(function):
        return hints, []
    if hints := _uses_wrong_answer(function):
        return hints, []
    if hints := _changes_input(exercise, trial.result):
        return hints, explain(error) if error and not trial.result.changed else []
    if trial.got and trial.wrong:
        if hints := recognise(exercise, trials):
            return hints, []
        if hints := _wrong_order(exercise, trial.got, trial.wanted):
            return hints, []
        for clue in exercise.clues:
            if clue.shows(trial.result.value, *trial.case):
                return {clue.name: clue.hint}, []
        hints, evidence = _compare(exercise, trial, trial.got)
        if "transposed" not in hints:
            hints = _one_column(exercise, function, trials) or hints
        return _from_outside(exercise, function) | hints, evidence
    if error is None:
        return _wrong_type(exercise, trial), []
    hints = _from_outside(exercise, function)
    if not hints:
        hints = _one_column(exercise, function, trials) | misaligned(str(error))
    called = _("It was called with {sizes}.").format(sizes=_sizes(exercise, trial.case))
    return hints, [*explain(error), called]


def _wrong_arguments(exercise: Exercise, function: Any) -> Hints:
    names = exercise.arguments
    try:
        bound = list(signature(function).bind(*names).arguments)
        if bound == names or sorted(bound) != sorted(names):
            return {}
    except ValueError:  # a built-in, whose signature Python does not know
        return {}
    except TypeError:
        pass
    hint = _("The function must take the arguments `({names})`, in that order, and return {what}.")
    return {"signature": hint.format(names=", ".join(names), what=exercise.returns)}


def _uses_stub(function: Any) -> Hints:
    for name, value in borrowed(function).items():
        if is_stub(value):
            hint = _("It calls `{name}`, which is not written yet. Do that one first.")
            return {"uses_stub": hint.format(name=name)}
    return {}


def _uses_wrong_answer(function: Any) -> Hints:
    """The lessons call the answer to each exercise my_NAME, and later answers build on it."""
    for name, helper in reversed(borrowed(function).items()):  # a helper's own helpers first
        earlier = name.startswith("my_") and exercises().get(name.removeprefix("my_"))
        if earlier and helper is not function:
            trials = [Trial.of(earlier, helper, case) for case in earlier.cases]
            if any(trial.got and trial.wrong for trial in trials):
                hint = _(
                    "It calls `{name}`, which is not right yet. Fix that first: "
                    '`emlib.check("{exercise}", {name})` says how.'
                )
                return {"uses_wrong_answer": hint.format(name=name, exercise=earlier.name)}
    return {}


def _changes_input(exercise: Exercise, result: Attempt) -> Hints:
    if not (result.changed or "is read-only" in str(result.error)):
        return {}
    fault = _("It writes to its input, which the caller still needs.")
    if names := ", ".join(f"`{exercise.arguments[i]}`" for i in result.changed):
        fault = _("It writes to its input {names}, which the caller still needs.")
    cure = _(
        "`a -= b`, `a /= b` and `a[i] = b` change the array that was passed in, even under a new "
        "name. Build a new array instead."
    )
    return {"changes_input": f"{fault.format(names=names)} {cure}"}


def _from_outside(exercise: Exercise, function: Any) -> Hints:
    names = [
        f"`{name}`"
        for name, value in borrowed(function).items()
        if isinstance(value, int | np.ndarray | Parameters | Dataset)
    ]
    hint = _(
        "It reads {names} from the notebook, not from its arguments "
        "`({arguments})`. The test problems have their own data and sizes."
    ).format(names=", ".join(names), arguments=", ".join(exercise.arguments))
    return {"global": hint} if names else {}


def _one_column(exercise: Exercise, function: Any, trials: list[Trial]) -> Hints:
    """Whether it is right only for an X of one column, given as (N, 1) or as (N,)."""
    if exercise.arguments[0] != "X":
        return {}
    narrow = [trial for trial in trials if np.shape(trial.case[0])[1:] == (1,)]
    if not narrow or any(trial.right and trial.case[0].shape[1] > 1 for trial in trials):
        return {}
    trial = narrow[0]
    flat = tuple(a.squeeze() if isinstance(a, np.ndarray) else a for a in trial.case)
    got = parts(attempt(function, flat).value, trial.expected)
    if not (trial.right or agree(got, trial.wanted, exercise.tolerance)):
        return {}
    hint = _(
        "It is right for data with one column, but it handles only one. Here X is (N, D), with D "
        "numbers for each point, so a mean is a vector and a variance becomes a D × D matrix."
    )
    return {"one_column": hint}


def _wrong_type(exercise: Exercise, trial: Trial) -> Hints:
    value = trial.result.value
    if value is None:
        return {"no_return": _should(exercise, _("It returns nothing: is a `return` missing?"))}
    if isinstance(value, tuple):
        fault = _("It returns a tuple of {n} things.").format(n=len(value))
    elif trial.got:
        fault = _("The numbers are right, but they come in a value of type `{kind}`.")
    else:
        fault = _("It returns a value of type `{kind}`.")
    return {"wrong_type": _should(exercise, fault.format(kind=type(value).__name__))}


def _should(exercise: Exercise, fault: str) -> str:
    return " ".join([fault, _("It should return {what}.").format(what=exercise.returns)])


def _wrong_order(exercise: Exercise, got: Parts, wanted: Parts) -> Hints:
    if len(got) > 5:  # too many orders to try
        return {}
    for order in permutations(got.values()):
        if agree(dict(zip(wanted, order, strict=True)), wanted, exercise.tolerance):
            fault = _("The numbers are right, but in the wrong order.")
            return {"result_order": _should(exercise, fault)}
    return {}


def recognise(exercise: Exercise, trials: list[Trial]) -> Hints:
    """The simplest known mistake that gives the reader's result in every trial."""
    # A failed trial goes first, since it rules out the most.
    seen = sorted((trial for trial in trials if trial.got), key=lambda trial: trial.right)

    def explains(compute: Any, trial: Trial, names: tuple[str, ...]) -> bool:
        known = parts(attempt(compute, trial.case).value, trial.expected)
        if known is None:
            return False
        return agree(trial.got, {name: known[name] for name in names}, exercise.tolerance)

    # With more mistakes than can be matched at once, settle for explaining the first wrong part.
    for names in dict.fromkeys([tuple(seen[0].wanted), tuple(seen[0].wrong[:1])]):
        for hints, compute in exercise.variants():
            if all(explains(compute, trial, names) for trial in seen):
                return hints
    return {}


def _compare(exercise: Exercise, trial: Trial, got: Parts) -> tuple[Hints, list[str]]:
    """The first part that is wrong, beside the right one."""
    name, sizes = trial.wrong[0], _sizes(exercise, trial.case)
    yours, expected = got[name], trial.wanted[name]
    what = f"`{name}`" if name else _("the result")
    hints = symptom(what, yours, expected, exercise.tolerance)
    right = ", ".join(f"`{part}`" for part in got if part not in trial.wrong)
    evidence = [_("Right so far: {right}.").format(right=right)] if right else []
    if "transposed" in hints or not fits(yours, expected):
        should = _("Given {sizes}, it should return {what}.")
        return hints, [*evidence, should.format(sizes=sizes, what=exercise.returns)]

    if trial.case is not exercise.cases[0]:
        first = _sizes(exercise, exercise.cases[0])
        evidence.append(
            _(
                "It is right on the first test problem, which has {first}. Does the code rely on "
                "one of those sizes, or on something else that is special to that problem?"
            ).format(first=first)
        )
    inputs = "\n".join(map(show, exercise.arguments, trial.case))
    evidence += [_("For this input,"), Listing(inputs), _("{what} differs:").format(what=what)]
    digits = 10 if "nearly" in hints else 4
    pair = one_above_another({_("expected"): expected, _("yours"): yours}, digits)
    return hints, [*evidence, Listing(pair)]


def _sizes(exercise: Exercise, case: Case) -> str:
    """Such as "`X` (4, 2), `gamma` (4, 3)"."""
    sizes = []
    for argument, value in zip(exercise.arguments, case, strict=True):
        for name, piece in leaves(value, argument):
            shape = np.shape(piece)
            sizes.append(f"`{name}` {shape}" if shape else f"`{show(name, piece)}`")
    return ", ".join(sizes)
