"""`check`: try the reader's function, and answer as a tutor would."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..data.checks import as_choice
from ..em import Model
from ..runs.readers_code import is_stub
from ..text.language import _, ngettext
from .attempt import Endless, unattempted
from .catalogue import exercises
from .diagnosis import Trial, explain_failure
from .exercise import Exercise
from .verdict import Verdict


def check(name: str | Exercise, function: Callable[..., Any] | Model) -> Verdict:
    """Try `function` as an answer to the exercise called `name`, such as "e_step", or to your own.

    The verdict has `.passed` and `.message`. An error in `function` is reported, not raised.
    """
    if not isinstance(name, Exercise):
        name = exercises()[as_choice(name, "exercise", sorted(exercises()))].translated()
    if isinstance(function, Model):
        if any(map(is_stub, (function.e_step, function.m_step, function.objective))):
            return Verdict("unattempted", _("{name}: not attempted yet.").format(name=name.name))
        function = _one_iteration(function)
    try:
        return _judge(name, function)
    except Endless as stop:
        headline = _("{name}: not right yet.").format(name=name.name)
        return Verdict("failed", headline, (str(stop),), ("endless",))


def _one_iteration(model: Model) -> Callable[[Any, Any], dict[str, Any]]:
    """A model is judged by its objective and its new parameters, since its q may be anything."""
    return lambda X, params: {
        "objective": model.objective(X, params),
        "params": model.m_step(X, model.e_step(X, params)),
    }


def _judge(exercise: Exercise, function: Callable[..., Any]) -> Verdict:
    name = exercise.name
    if not callable(function):
        problem = _(
            "check needs the function itself, not a value of type {kind}. "
            "Pass its name with no brackets after it, as in my_{name}."
        )
        raise ValueError(problem.format(kind=type(function).__name__, name=name))
    trials = [Trial.of(exercise, function, case) for case in exercise.cases]
    if unattempted(function, trials[0].result):
        return Verdict("unattempted", _("{name}: not attempted yet.").format(name=name))
    if not all(trial.right for trial in trials):
        hints, evidence = explain_failure(exercise, function, trials)
        headline = _("{name}: not right yet.").format(name=name)
        return Verdict("failed", headline, (*hints.values(), *evidence), tuple(hints))
    for trap in exercise.traps:
        rivals = [exercise, *(replace(exercise, reference=other) for other in trap.excused)]
        if not any(Trial.of(rival, function, trap.case).right for rival in rivals):
            headline = _("{name}: the formula is right, but it fails on one hard case.")
            return Verdict("failed", headline.format(name=name), (trap.hint,), (trap.name,))
    for clue in exercise.side_effects:
        if clue.shows(function):
            headline = _("{name}: the result is right, but something else is not.")
            return Verdict("failed", headline.format(name=name), (clue.hint,), (clue.name,))
    count = len(exercise.cases) + len(exercise.traps)
    headline = ngettext(
        "{name}: correct on the test problem.", "{name}: correct on all {n} test problems.", count
    )
    return Verdict("passed", headline.format(name=name, n=count))
