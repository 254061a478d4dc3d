"""Judge a reader's own model by the identities that correct EM obeys."""

import warnings
from copy import deepcopy
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from ...numerics import Array
from ...runs.parts import numeric_leaves
from ...runs.trace import Trace
from ...text.language import _
from ..values import one_above_another
from ..verdict import Listing, Verdict
from .probes import Point, Probe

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
        probe = Probe(trace)
        seen, top = _evidence(probe)
        seen |= _other_axis(trace)
        verdict = _failed(trace, seen) if seen else _without_evidence(trace, probe)
        if trace.model.Q is None:
            return verdict
        float(trace.model.Q(trace.data, deepcopy(trace[2].params), trace[2].q))  # show any error
        return _with_Q(verdict, probe, top)


def _repeats_itself(trace: Trace[Any]) -> bool:
    X, model = trace.data, trace.model
    again = numeric_leaves(model.m_step(X, model.e_step(X, deepcopy(trace[0].params))))
    return all(
        name in again
        and again[name].shape == array.shape
        and np.allclose(again[name], array, rtol=1e-9, atol=0, equal_nan=True)
        for name, array in numeric_leaves(trace[2].params).items()
    )


def _undecided(diagnosis: str, reason: str) -> Verdict:
    return Verdict("undecided", _("This run cannot be judged."), (reason,), (diagnosis,))


def _evidence(probe: Probe) -> tuple[Findings, Point]:
    """Whatever correct EM cannot do, and the highest point of the restart that did it."""
    for name, theta in probe.higher_points():
        restart = probe.climb(theta, 10)
        stuck = _stuck(probe, name) if probe.fall(restart) and not probe.broke_down else {}
        if stuck or probe.fall(restart[1:]):
            top = max(restart, key=lambda point: point.objective)
            seen = _falls(probe) | stuck
            return seen if "never_rises" in seen else seen | _slope(probe, name, top), top
    return _falls(probe) if probe.fall(probe.path[1:]) else {}, probe.end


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
    """A fall in a restart's first iteration counts if the M step is stuck at a value or a total."""
    places = probe.parameters()[name]
    start, first, end = (probe.path[i].theta[places] for i in (0, 1, -1))
    if np.allclose(first, end, rtol=1e-12, atol=0) and not np.allclose(start, end):
        text = _("Every iteration gives `{name}` the same value, whatever the parameters were.")
    elif probe.keeps_total(places) and np.isclose(start.sum(), 1) and not np.isclose(end.sum(), 1):
        text = _("`{name}` sums to {start:.6g} at the start, but to {end:.6g} after every M step.")
    else:
        return {}
    return {"stuck": text.format(name=name, start=start.sum(), end=end.sum())}


def _other_axis(trace: Trace[Any]) -> Findings:
    """Normalising along the wrong axis is correct EM for another model. Only the start shows it."""
    start = numeric_leaves(trace[0].params)
    for name, array in numeric_leaves(trace.params).items():
        before, after = (
            {axis for axis in range(a.ndim) if np.allclose(a.sum(axis), 1)}
            for a in (start.get(name, array), array)
        )
        if before and after and before.isdisjoint(after):
            text = _(
                "`{name}` sums to 1 along axis {a} at the start, but along axis {b} at the end."
            )
            return {"other_axis": text.format(name=name, a=min(before), b=min(after))}
    return {}


def _slope(probe: Probe, name: str, top: Point) -> Findings:
    rise, places = top.objective - probe.end.objective, probe.parameters()[name]
    if probe.broke_down or not rise > probe.rounding:
        return {"slope": _("EM goes down when it is restarted near its end.")}
    text = _(
        "Where EM ends, the objective still has a slope in `{name}`. It is {rise:.3g} higher at "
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


def _without_evidence(trace: Trace[Any], probe: Probe) -> Verdict:
    """A pass, unless the run gave the tests nothing to work on."""
    if probe.broke_down:
        reason = _(
            "The objective never fell, but the run breaks down before it comes to rest. A bug can "
            "do that, and so can correct EM when a variance collapses. Try another start."
        )
        return _undecided("broke_down", f"{reason} {trace.failure or ''}".strip())
    if np.allclose(probe.start.theta, probe.end.theta, rtol=1e-6, atol=0):
        reason = _(
            "No parameter moved. Start further from the answer, and check that the M step returns "
            "the new values."
        )
        return _undecided("never_moved", reason)
    if probe.fall(probe.path):
        reason = _(
            "The objective falls in the first iteration, and never after it. That can happen if "
            "the start breaks a constraint of yours, such as a fixed value, a floor or a unit "
            "length. If it breaks none, there is a bug."
        )
        return _undecided("constraint", reason)

    notes = [
        _(
            "The objective never fell, in your run or in restarts around its end. That does not "
            "show that the model suits the data, or that no other start ends higher."
        )
    ]
    names = [f"`{name}`" for name, at in probe.parameters().items() if probe.held[at].all()]
    if names:
        note = _("The M step holds {names} still, which is taken to be on purpose.")
        notes.append(note.format(names=", ".join(names)))
    gain = probe.end.objective - trace.objective
    if gain > 1e5 * probe.rounding:
        note = _("Your run stopped early: {n:,} more iterations raise the objective by {gain:.3g}.")
        notes.append(note.format(n=len(probe.path) - 1 - trace.iterations, gain=gain))
    return Verdict("passed", _("No bug found: the functions belong together."), tuple(notes))


def _with_Q(verdict: Verdict, probe: Probe, top: Point) -> Verdict:
    """Narrow the verdict down by the two identities that involve Q."""
    early = [point.theta for point in probe.path[:3]]
    segments = [*pairwise(early), (probe.end.theta, top.theta)]
    slopes_differ = any(_slopes_differ(probe, *segment) for segment in segments)
    below_top = len(early) == 3 and _below_top(probe, *early)

    suspects: tuple[str, ...]
    if not slopes_differ and verdict.status != "failed":
        if not below_top:
            return verdict
        note = _(
            "The M step does not reach the maximum of Q, which is allowed in a generalised EM. If "
            "you did not mean that, look in it for an old value where a new one belongs."
        )
        diagnoses = (*verdict.diagnoses, "partial_m_step")
        return replace(verdict, details=(*verdict.details, note), diagnoses=diagnoses)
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


def _slopes_differ(probe: Probe, one: Array, other: Array) -> bool:
    """Fisher's identity: at the parameters that made q, Q and the objective have one gradient."""
    middle, h = (one + other) / 2, 1e-3 * (other - one)
    q, points = probe.q(middle), (middle - h, middle, middle + h)
    objective = np.array([probe.objective(theta) for theta in points])
    gap = objective - [probe.Q(theta, q) for theta in points]
    curvature = abs(np.diff(gap, 2)[0])  # a bound on the central difference's own error
    return bool(abs(gap[2] - gap[0]) > 0.05 * curvature + probe.rounding / 10)


def _below_top(probe: Probe, start: Array, first: Array, second: Array) -> bool:
    """Whether, for the second iteration's q, another M step's result has a higher Q."""
    nearby = [first + s * (other - first) for other in (start, second) for s in (0.01, 0.1, 1)]
    rivals = [probe.climb(theta, 1)[-1] for theta in nearby]
    q = probe.q(first)
    top = probe.Q(second, q) + probe.rounding
    return any(probe.Q(rival.theta, q) > top for rival in rivals if not np.isnan(rival.objective))
