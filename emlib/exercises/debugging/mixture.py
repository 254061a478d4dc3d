"""Find where a reader's Gaussian mixture first departs from EM, and name the mistake."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ...gmm import run
from ...numerics import Array
from ...runs.failures import Failure
from ...runs.trace import Trace
from ...text.language import _, ngettext
from ..attempt import explain
from ..catalogue import exercises, gaussian, gaussian_updates
from ..catalogue.one_iteration import ITERATION
from ..diagnosis import Trial, recognise
from ..exercise import Case, Exercise, Slips
from ..symptoms import symptom
from ..values import close, fits, one_above_another
from ..verdict import Listing, Verdict
from .replay import Replay, replay

Call = tuple[Callable[..., Any], Case]  # the reader's function, and its arguments in one iteration

MADE_IN = {
    # A result of the M step can have the symptoms "sign" and "transposed" too.
    "e_step": {*gaussian.HINTS, "variance_as_sd"} - {"sign", "transposed"},
    "m_step": {*gaussian_updates.HINTS, "old_mean"},
}


def diagnose_replay(trace: Replay) -> Verdict:
    """The verdict on a history. In one dimension, it may hold σ where σ² belongs."""
    verdict = _compare_history(trace)
    if verdict.diagnoses == ("sd_recorded",):  # the fault is in the record, and not in the code
        return replace(verdict, headline=verdict.details[0], details=(), suspects=())
    if trace.data.X.shape[1] > 1 or "e_step" not in verdict.suspects:
        return verdict
    squared = replay(trace.data, [(pi, mu, sd**2) for pi, mu, sd in trace.history])
    other = _compare_history(squared)
    if verdict.diagnoses == ("variance_as_sd",):
        # Recording σ has the same effect on the weights and means. Only the variances can tell.
        X, gamma = trace.data.X, squared[1].q
        variances = gaussian_updates.update_Sigma(X, gamma, gaussian_updates.update_mu(X, gamma))
        holds_sd = not close(trace.history[1][2], variances, 0.01)
    else:
        holds_sd = bool(_named_steps(other)) and not _named_steps(verdict)
    if not holds_sd:
        return verdict
    note = _(
        "The history fits better as standard deviations, so they were squared for this. If it does "
        "hold variances, the E step has a bug too: it uses them as standard deviations."
    )
    diagnoses = (*other.diagnoses, "sd_recorded")
    return replace(other, details=(*other.details, note), diagnoses=diagnoses)


def _named_steps(verdict: Verdict) -> tuple[str, ...]:
    """The steps in which the mistakes that were named are made."""
    return tuple(step for step in MADE_IN if MADE_IN[step] & set(verdict.diagnoses))


def _compare_history(trace: Replay) -> Verdict:
    """Compare each entry of the history with one EM iteration from the entry before it."""
    exercise = _for_a_run(ITERATION)
    if all(np.array_equal(a, np.float32(a)) for a in trace.history[-1]):
        exercise = replace(exercise, tolerance=1e-3)  # the code works in single precision
    calls = [
        (lambda X, params, entry=entry: entry, (trace.data.X, step.params))
        for step, entry in zip(trace[1::2], trace.history[1:], strict=False)
    ]
    trials = _trials(exercise, calls)
    if not trials:  # EM itself fails from this start, and its own run says why
        return _no_departure(run(trace.data, trace[0].params, max_iter=1), 0)
    if all(trial.right for trial in trials):
        return _no_departure(trace, len(trials))
    verdict, trial = _departure(exercise, trials)
    suspects = _named_steps(verdict)
    if not suspects and len(trial.wrong) < 3 and verdict.diagnoses != ("nearly",):
        suspects = ("m_step",)  # wrong responsibilities would have spoilt all three parameters
    return replace(verdict, suspects=suspects or ("e_step", "m_step"))


def diagnose_steps(trace: Trace[Any]) -> Verdict:
    """Compare each step that the reader swapped in with the library's, on the run's own inputs."""
    verdicts, compared = {}, 0
    for name, (readers, reference) in trace.model.swapped.items():
        exercise = replace(_for_a_run(exercises()[name]), reference=reference)
        if name == "e_step":
            inputs: Iterable[Any] = (step.params for step in trace[::2])
        else:
            inputs = (step.q for step in trace[1::2])
        trials = _trials(exercise, ((readers, (trace.data.X, given)) for given in inputs))
        compared = min(len(trials), trace.iterations)
        if not all(trial.right for trial in trials):
            verdicts[name], _trial = _departure(exercise, trials)
    if not verdicts:
        return _no_departure(trace, compared)
    first, *others = verdicts.values()
    details = [text for other in others for text in (other.headline, *other.details)]
    diagnoses = tuple(name for verdict in verdicts.values() for name in verdict.diagnoses)
    return Verdict("failed", first.headline, (*first.details, *details), diagnoses, (*verdicts,))


def _for_a_run(exercise: Exercise) -> Exercise:
    """A run's data may be large, so mistakes are tried only one at a time."""
    exercise = exercise.translated()
    mistakes = [replace(m, pairs=False) for m in exercise.mistakes if isinstance(m, Slips)]
    return replace(exercise, mistakes=mistakes, tolerance=1e-6)


def _trials(exercise: Exercise, calls: Iterable[Call]) -> list[Trial]:
    """A trial for each iteration, up to the third wrong one. Three tell similar mistakes apart."""
    trials: list[Trial] = []
    for function, case in calls:
        try:
            trial = Trial.of(exercise, function, case)
        except Failure:  # EM itself collapses here, so there is nothing more to compare with
            break
        trials.append(replace(trial, result=replace(trial.result, changed=())))
        if sum(not trial.right for trial in trials) == 3:
            break
    return trials


def _no_departure(trace: Trace[Any], compared: int) -> Verdict:
    if not compared:
        headline = _("There is no iteration to compare with EM.")
        return Verdict("undecided", headline, (trace.message,))
    headline = ngettext(
        "No bug found: the one iteration agrees with EM.",
        "No bug found: all {n} iterations agree with EM.",
        compared,
    )
    advice = _(
        "If the fit is poor, try other starts or more iterations. Correct EM can pause, collapse, "
        "or end at a poor local maximum."
    )
    return Verdict("passed", headline.format(n=compared), (advice,))


def _error(got: Array, wanted: Array) -> float:
    """The largest difference, as a fraction of the largest entry. It is at most 1."""
    if not fits(got, wanted):
        return 1
    return np.fmin(abs(got.reshape(wanted.shape) - wanted).max() / abs(wanted).max(), 1)


def _first_to_matter(trials: list[Trial]) -> tuple[int, str, float]:
    """The trial, the name and the error of the first wrong quantity that is not dwarfed by another.

    A small number that is added for safety would otherwise hide a real bug.
    """
    errors = []
    for i, trial in enumerate(trials):
        if trial.got and trial.wrong:
            errors += [(i, k, _error(trial.got[k], trial.wanted[k])) for k in trial.wrong]
        elif not trial.right:  # it raised an error, or returned the wrong kind of thing
            errors.append((i, "", 1))
    least = min(0.01, max(error for _i, _name, error in errors) / 10)
    return next((i, name, error) for i, name, error in errors if error >= least)


def _departure(exercise: Exercise, trials: list[Trial]) -> tuple[Verdict, Trial]:
    """The verdict on trials that are not all right, and the trial that it is about."""
    i, name, error = _first_to_matter(trials)
    trial = trials[i]
    what = f"`{name or exercise.name}`"
    headline = _("The code first departs from EM in iteration {n}, in {what}.")
    headline = headline.format(n=i + 1, what=what)
    if not (trial.got and trial.wrong):
        should = _("It should return {what}.").format(what=exercise.returns)
        details = explain(trial.result.error) if trial.result.error else [should]
        return Verdict("failed", headline, tuple(details)), trial
    yours, expected = trial.got[name], trial.wanted[name]
    hints: dict[str, str] = {}
    if np.isfinite(yours).all():  # many different mistakes end in NaN
        # A mistake is named if it explains the quantity exactly, or all but a little of its error.
        focus = replace(trial, wrong=[name])
        neighbours = trials[i + 1 : i + 3] + trials[max(i - 1, 0) : i]
        loosely = replace(exercise, tolerance=max(exercise.tolerance, min(error / 30, 0.003)))
        hints = recognise(exercise, [focus, *neighbours]) or recognise(loosely, [focus])
    hints = hints or symptom(what, yours, expected, exercise.tolerance)
    digits = 9 if hints.keys() & {"nearly", "ridge", "padded_denominator"} else 4
    pair = one_above_another({"EM": expected.squeeze(), _("yours"): yours.squeeze()}, digits)
    return Verdict("failed", headline, (*hints.values(), Listing(pair)), tuple(hints)), trial
