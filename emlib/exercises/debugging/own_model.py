"""Judge a reader's own model by the identities that correct EM obeys."""

import warnings
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, permutations
from typing import Any

import numpy as np

from ...numerics import Array
from ...runs.parts import numeric_leaves, with_leaves
from ...runs.readers_values import snapshot
from ...runs.trace import Trace
from ...text.language import _
from ..values import one_above_another
from ..verdict import Listing, Verdict
from .probes import Point, Probe, listed

Findings = dict[str, str]  # what was seen, by the name of the diagnosis
THREE = ("e_step", "m_step", "objective")


def diagnose_model(trace: Trace[Any]) -> Verdict:
    """Whether the model's functions belong together, and if not, which of them may be wrong."""
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        if not trace.iterations:
            return _undecided("broke_down", trace.message)
        if not _repeats_itself(trace):
            reason = _(
                "The first iteration gave a different result when it was repeated. A step that is "
                "random, keeps a state of its own or changes X cannot be judged by these tests. "
                "Try the model with an exact E step on a small problem."
            )
            return _undecided("random", reason)
        if name := _truncated(trace):
            headline = _("The M step cuts `{name}` to whole numbers.").format(name=name)
            advice = _(
                "It starts as an array of integers, which drops the fraction of whatever is stored "
                "in it. Start it as floats: write 1.0 for 1."
            )
            return Verdict("failed", headline, (advice,), ("truncated",), ("m_step",))
        probe = Probe(trace)
        seen, top = _evidence(probe)
        doubt = seen.pop("doubt", "")
        seen |= _other_axis(trace)
        verdict = _failed(trace, seen) if seen else _without_evidence(trace, probe, doubt)
        if trace.model.Q is None:
            return verdict
        step = trace[2]  # the probe would hide any error in Q
        trace.model.Q(trace.data, snapshot(step.params, "θ"), snapshot(step.q, "q"))
        return _with_Q(verdict, probe, top)


def _first_iteration(trace: Trace[Any], changes: dict[str, Array]) -> dict[str, Array]:
    """The result of the run's first iteration, with these changes to its start."""
    X, model = trace.data, trace.model
    start = with_leaves(snapshot(trace[0].params, "θ"), changes)
    return numeric_leaves(model.m_step(X, model.e_step(X, start)))


def _repeats_itself(trace: Trace[Any]) -> bool:
    again = _first_iteration(trace, {})
    return all(
        name in again
        and again[name].shape == array.shape
        and np.allclose(again[name], array, rtol=1e-9, atol=0, equal_nan=True)
        for name, array in numeric_leaves(trace[2].params).items()
    )


def _truncated(trace: Trace[Any]) -> str:
    """An array of integers that takes fractions if the same start is written in floats."""
    after = numeric_leaves(trace[2].params)
    for name, array in numeric_leaves(trace[0].params).items():
        with suppress(Exception):  # true integers, such as indices, may not work as floats
            whole = array.ndim and after[name].dtype.kind in "iu"
            if whole and (_first_iteration(trace, {name: array * 1.0})[name] % 1).any():
                return name
    return ""


def _undecided(diagnosis: str, *reasons: str) -> Verdict:
    return Verdict("undecided", _("This run cannot be judged."), reasons, (diagnosis,))


def _evidence(probe: Probe) -> tuple[Findings, Point]:
    """Whatever correct EM cannot do, or else any doubt, and the highest point of that restart."""
    doubt: Findings = {}
    for name, theta in probe.higher_points():
        restart = probe.climb(theta, 10)
        top = max(restart, key=lambda point: point.objective)
        seen = _stuck(probe, name) if probe.fall(restart[:2]) and not probe.broke_down else {}
        if "stuck" in seen or probe.fall(restart[1:]):
            seen = _falls(probe) | seen
            return seen if "never_rises" in seen else seen | _slope(probe, name, top), top
        doubt = doubt or seen
    return _falls(probe) if probe.fall(probe.path[1:]) else doubt, probe.end


def _falls(probe: Probe) -> Findings:
    path = probe.path
    if not (n := probe.fall(path)):
        return {}
    text = _("The objective falls in iteration {n}, from {before:.8g} to {after:.8g}.")
    seen = {"falls": text.format(n=n, before=path[n - 1].objective, after=path[n].objective)}
    if all(b.objective <= a.objective + probe.rounding for a, b in pairwise(path)):
        seen["never_rises"] = _("It never rises. Is its sign reversed?")
    return seen


def _stuck(probe: Probe, name: str) -> Findings:
    """A fall in a restart's first iteration counts if the M step is stuck at a total or a value."""
    places = probe.parameters[name]
    start, first, end = (probe.path[i].theta[places] for i in (0, 1, -1))
    if probe.keeps_total(places) and np.isclose(start.sum(), 1) and not np.isclose(end.sum(), 1):
        text = _("{name} sums to 1 at the start, but to {end:.6g} after every M step.")
        return {"stuck": text.format(name=name, end=end.sum())}
    if not np.allclose(first, end, rtol=1e-12, atol=0) or np.allclose(start, end):
        return {}
    if np.allclose(end, [float(f"{value:.2g}") for value in end], rtol=1e-12, atol=0):
        text = _(
            "Every iteration gives {name} the same round value, although another is better. If you "
            "fix it or limit it on purpose, start it at that value. If not, there is a bug."
        )
        return {"doubt": text.format(name=name)}
    text = _("Every iteration gives {name} the same value, whatever the parameters were.")
    return {"stuck": text.format(name=name)}


def _other_axis(trace: Trace[Any]) -> Findings:
    """Normalising along the wrong axis is correct EM for another model. Only the start shows it."""
    start, early, last = (numeric_leaves(trace[i].params) for i in (0, 2, -1))
    for name, array in [*early.items(), *last.items()]:
        first = start.get(name, array)
        before = [axis for axis in range(first.ndim) if np.allclose(first.sum(axis), 1)]
        after = [axis for axis in (*range(array.ndim), None) if np.allclose(array.sum(axis), 1)]
        if before and after and set(before).isdisjoint(after):
            text = _(
                "`{name}` sums to 1 with `axis={a}` at the start, but with `axis={b}` after the M "
                "step."
            )
            return {"other_axis": text.format(name=name, a=before[0], b=after[0])}
    return {}


def _slope(probe: Probe, name: str, top: Point) -> Findings:
    rise, places = top.objective - probe.end.objective, probe.parameters[name]
    if probe.broke_down or not rise > probe.rounding:
        return {"slope": _("EM goes down when it is restarted near its end.")}
    text = _(
        "Where EM ends, the objective still has a slope in {name}. It is {rise:.3g} higher at "
        "the value below, and EM restarted from there goes down. Correct EM never does that."
    )
    values = {_("at the end"): probe.end.theta[places], _("higher at"): top.theta[places]}
    shown = one_above_another({label: a.squeeze() for label, a in values.items()}, 5)
    return {"slope": text.format(name=name, rise=rise), "": Listing(shown)}


def _failed(trace: Trace[Any], seen: Findings) -> Verdict:
    advice = _(
        "Check that the E step gives the expectation of everything that the M step needs: "
        "E[z²] is not E[z]². Check the M step on complete data, where you know the answer, and "
        "the objective against a library's density. Give the model its `Q` to narrow this down."
    )
    headline = _("The E step, the M step and the objective do not belong together.")
    details = [*seen.values(), advice] if trace.model.Q is None else seen.values()
    return Verdict("failed", headline, tuple(details), tuple(k for k in seen if k), THREE)


def _without_evidence(trace: Trace[Any], probe: Probe, doubt: str) -> Verdict:
    """A pass, unless the run gave the tests nothing to work on."""
    if any(point.objective == -np.inf for point in probe.path[1:]):
        reason = _(
            "The objective is −∞ after an M step. Either the data are impossible there, which is a "
            "bug, or a probability has underflowed to 0. Add logarithms in place of multiplying."
        )
        return _undecided("infinite", reason)
    if probe.broke_down:
        reason = _(
            "The run breaks down before it comes to rest. A bug can do that, and so can correct EM "
            "when a variance collapses. Try another start."
        )
        reason = f"{reason} {trace.failure or ''}".strip()
        return _undecided("broke_down", *_falls(probe).values(), reason)
    if np.allclose(probe.start.theta, probe.end.theta, rtol=1e-6, atol=0):
        reason = _(
            "No parameter was seen to move. Start further from the answer, and check that the M "
            "step returns the new values, as floats in arrays, lists, dicts or attributes."
        )
        return _undecided("never_moved", reason)
    if probe.fall(probe.path):
        reason = _(
            "The objective falls in the first iteration, and never after it. That can happen if "
            "the start breaks a constraint of yours, such as a fixed value, a floor or a unit "
            "length. If it breaks none, there is a bug."
        )
        return _undecided("constraint", reason)
    start = numeric_leaves(trace[0].params)
    for name, array in numeric_leaves(trace.params).items():
        moved = not np.array_equal(array, start.get(name, array))
        if moved and array.ndim and array.dtype.kind in "iu":
            reason = _(
                "The M step returns `{name}` as integers, which these tests cannot vary. If it "
                "should hold fractions, store it in an array of floats."
            )
            return _undecided("integers", reason.format(name=name))
    if doubt:
        return _undecided("constraint", doubt)
    if name := probe.died_out():
        reason = _(
            "Part of {name} shrinks to 0 and stops mattering, so it cannot be tested. Look for a "
            "sum that is divided by N in place of its own weights' total, or try another start."
        )
        return _undecided("died_out", reason.format(name=name))
    if probe.cut_short:
        reason = _("Time ran out before every test was made. Try the model on a smaller problem.")
        return _undecided("too_slow", reason)

    notes = [
        _(
            "The objective never fell, in your run or in restarts around its end. That does not "
            "show that the model suits the data, or that no other start ends higher."
        )
    ]
    gain = probe.end.objective - trace.objective
    if gain > 1e5 * probe.rounding:
        note = _("Your run stopped early: {n:,} more iterations raise the objective by {gain:.3g}.")
        notes.append(note.format(n=len(probe.path) - 1 - trace.iterations, gain=gain))
    headline = _("No bug found: the functions belong together.")
    if held := [name for name, at in probe.places.items() if probe.held[at].all()]:
        headline = _("No bug found, if you mean the M step to hold {names} still.")
    return Verdict("passed", headline.format(names=listed(held)), tuple(notes))


def _with_Q(verdict: Verdict, probe: Probe, top: Point) -> Verdict:
    """Narrow the verdict down by the two identities that involve Q."""
    early = [point.theta for point in probe.path[:3]]
    segments = [*pairwise(early), (probe.end.theta, top.theta)]
    slopes = {_slopes_differ(probe, *ends) for ends in segments if not np.array_equal(*ends)}
    slopes_differ = True in slopes
    shortfall = _shortfall(probe, *early) if len(early) == 3 else 0
    below_top = shortfall > probe.rounding

    if slopes == {None} or (slopes_differ and np.isnan(shortfall)):
        note = _(
            "Q was not used, because it or the objective is not finite where they were compared. "
            "Look for 0 * log(0), which is NaN. `scipy.special.xlogy` makes it 0."
        )
        return replace(verdict, details=(*verdict.details, note))
    # Between two iterates, σ and σ² may contradict each other. So check at valid points too.
    if not slopes or (slopes_differ and not _bound_breaks(probe, segments)):
        return verdict
    if not slopes_differ and verdict.status != "failed":
        if not below_top:
            return verdict
        if verdict.diagnoses not in [("constraint",), ("died_out",)]:  # Q settles those doubts
            note = _(
                "The M step does not reach the maximum of Q, which is allowed in a generalised EM. "
                "If you did not mean that, look in it for an old value where a new one belongs."
            )
            diagnoses = (*verdict.diagnoses, "partial_m_step")
            return replace(verdict, details=(*verdict.details, note), diagnoses=diagnoses)

    suspects: tuple[str, ...]
    if not slopes_differ:
        suspects, headline = ("m_step",), _("The M step is wrong: it does not maximise Q.")
        advice = _(
            "Q and the objective have the same slope at the parameters that made q, so the E step, "
            "the objective and Q agree. Set each derivative of Q to zero again, and compare the "
            "result with the M step. Look first at its divisors."
        )
    elif below_top:
        suspects = ("Q",) if verdict.passed else (*THREE, "Q")
        headline = _("Q agrees with neither the M step nor the objective.")
        advice = _(
            "Check that Q has every term that holds a parameter, including any prior, and that the "
            "probabilities in q sum to 1. Then try again."
        )
    else:
        suspects = ("e_step", "objective", "Q") if verdict.passed else ("e_step", "objective")
        headline = _("The M step maximises Q, so look at the E step and the objective.")
        advice = _(
            "At the parameters that made q, Q and the objective should have the same slope, and "
            "they do not. Check that the E step gives the expectation of each quantity in Q (E[z²] "
            "is not E[z]²), and that the objective has every term, on the same scale as Q. If both "
            "are right, the mistake is in Q, and the M step may share it."
        )
    seen = verdict if verdict.status == "failed" else Verdict("failed", "")
    diagnosis = "slopes_differ" if slopes_differ else "not_maximum"
    return Verdict(
        "failed", headline, (*seen.details, advice), (*seen.diagnoses, diagnosis), suspects
    )


def _slopes_differ(probe: Probe, one: Array, other: Array) -> bool | None:
    """Fisher's identity: at the parameters that made q, Q and the objective have one gradient."""
    middle, h = (one + other) / 2, 1e-3 * (other - one)
    gap = _gaps(probe, middle, [middle - h, middle + h])
    if not np.isfinite(gap).all():
        return None
    curvature = abs(gap.sum())  # a bound on the central difference's own error
    return bool(abs(gap[1] - gap[0]) > 0.05 * curvature + probe.rounding / 10)


def _gaps(probe: Probe, old: Array, others: list[Array]) -> Array:
    """KL of (9.72) at each of `others`, for the q that `old` makes."""
    q = probe.q(old)
    gaps = np.array([probe.objective(theta) - probe.Q(theta, q) for theta in (old, *others)])
    return gaps[1:] - gaps[0]


def _bound_breaks(probe: Probe, segments: list[tuple[Array, Array]]) -> bool:
    """Whether KL is negative anywhere among the run's iterates and other results of the M step."""
    groups = [[point.theta for point in probe.path[:3]]]
    for one, other in segments:
        line = [one + s * (other - one) for s in (0.3, 0.499, 0.5, 0.52)]
        groups.append([point.theta for point in probe.after(line)])
    gaps = (_gaps(probe, old, [new])[0] for group in groups for old, new in permutations(group, 2))
    return any(-np.inf < gap < -probe.rounding / 10 for gap in gaps)


def _shortfall(probe: Probe, start: Array, first: Array, second: Array) -> float:
    """For the second iteration's q, how much higher Q is at another result of the M step."""
    nearby = [first + s * (other - first) for other in (start, second) for s in (0.01, 0.1, 1)]
    q = probe.q(first)
    rivals = [probe.Q(rival.theta, q) for rival in probe.after(nearby)]
    return float(np.nanmax([-np.inf, *rivals])) - probe.Q(second, q)
