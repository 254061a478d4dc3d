"""What the checker does for any exercise."""

import io
import re
import sys
from pathlib import Path

import numpy as np
import pytest

import emlib
from emlib.exercises.catalogue import exercises
from emlib.exercises.exercise import Exercise, Mistake
from emlib.exercises.verdict import Listing, Verdict
from emlib.text.display import text_width

N = 150  # as a notebook would have it


def docstring_only(X, gamma):
    """Return the new parameters.

    X is (N, D).
    """


def not_implemented(X, gamma):
    raise NotImplementedError


def half_written(X, gamma):
    N_k = gamma.sum(axis=0)
    mu = ...
    return emlib.GMM(N_k / len(X), mu, ...)


def arithmetic_on_dots(X, gamma):
    N_k = ...
    return gamma.T @ X / N_k


@pytest.mark.parametrize(
    "stub", [docstring_only, not_implemented, half_written, arithmetic_on_dots, lambda X, g: ...]
)
def test_a_stub_is_reported_quietly(stub):
    verdict = emlib.check("m_step", stub)
    assert repr(verdict) == "○ m_step: not attempted yet."
    assert not verdict.passed and not verdict


def dots_in_an_array(X, gamma):
    mu = np.zeros((gamma.shape[1], X.shape[1]))
    mu[..., 0] = ...


def test_dots_are_a_gap_only_where_they_stand_for_a_value():
    def wrong_einsum(X, gamma):
        k = 0
        return np.einsum("nk,n->kd", gamma[..., k, None], X[...])

    verdict = emlib.check("update_mu", wrong_einsum)
    assert verdict.status == "failed" and "ellipsis" in verdict.message
    assert emlib.check("update_mu", dots_in_an_array).status == "unattempted"


def test_a_tuple_will_do_for_the_parameters():
    assert emlib.check("m_step", lambda X, g: tuple(emlib.m_step(X, g).arrays().values())).passed


def lesson_0_m_step(x, gamma):
    count = gamma.sum(axis=0)
    mu = (gamma * x).sum(axis=0) / count
    return count / len(x), mu, (gamma * (x - mu) ** 2).sum(axis=0) / count


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("update_mu", lambda X, gamma: gamma.T @ X[:, 0] / gamma.sum(axis=0)),
        ("update_mu", lambda x, gamma: (gamma * x[:, None]).sum(axis=0) / gamma.sum(axis=0)),
        ("m_step", lesson_0_m_step),
        ("m_step", lambda X, gamma: lesson_0_m_step(X[:, :1], gamma)),
    ],
)
def test_right_code_for_one_column_is_told_that_it_handles_only_one(name, answer):
    verdict = emlib.check(name, answer)
    assert verdict.diagnoses[0] == "one_column" and "loop" not in verdict.message


def test_an_answer_that_calls_a_stub_is_sent_back_to_it():
    verdict = emlib.check("m_step", lambda X, gamma: docstring_only(X, gamma).mu)
    assert verdict.diagnoses == ("uses_stub",)
    assert "`docstring_only`" in verdict.message


def test_an_exception_shows_the_readers_line_and_its_shapes():
    def helper(X, params):
        return np.linalg.solve(params.Sigma[0], X)

    message = emlib.check("e_step", lambda X, params: helper(X, params)).message
    assert "in `helper`:\nreturn np.linalg.solve(params.Sigma[0], X)\nValueError" in message
    assert "`params.Sigma` (3, 2, 2), `X` (4, 2)" in message
    assert ".py" not in message


def test_a_size_taken_from_the_notebook_is_pointed_out():
    verdict = emlib.check("update_pi", lambda gamma: gamma.sum(axis=0) / N)
    assert "It reads `N` from the notebook" in verdict.message


def test_an_unknown_mistake_shows_the_input_and_both_values():
    verdict = emlib.check("update_pi", lambda gamma: np.median(gamma, axis=0))
    assert verdict.diagnoses == ()
    assert "gamma = [[0.7, 0.2, 0.1]," in verdict.message
    assert "expected = [ 0.4, 0.35, 0.25]\nyours    = [0.4, 0.3, 0.2]" in verdict.message


def test_an_answer_for_one_size_only_fails():
    verdict = emlib.check("update_mu", lambda X, g: g.T @ X[:, :2] / g.sum(axis=0)[:, None])
    assert verdict.diagnoses == ("shape",)
    verdict = emlib.check("update_pi", lambda gamma: gamma[:4].mean(axis=0))
    assert "It is right on the first test problem" in verdict.message


def test_with_three_mistakes_the_first_part_is_still_diagnosed():
    def m_step(X, gamma):
        return emlib.GMM(gamma.sum(axis=0), gamma.T @ X, [np.eye(X.shape[1])] * gamma.shape[1])

    assert emlib.check("m_step", m_step).diagnoses == ("pi_not_divided",)


def test_a_write_to_the_parameters_is_named():
    def e_step(X, params):
        params.pi[0] = 1

    assert emlib.check("e_step", e_step).diagnoses == ("changes_input",)


def test_bad_arguments_are_refused():
    with pytest.raises(ValueError, match="Did you mean 'e_step'"):
        emlib.check("estep", emlib.e_step)
    with pytest.raises(ValueError, match="no brackets"):
        emlib.check("e_step", np.ones(3))


def test_a_new_exercise_takes_a_few_lines_whatever_it_returns():
    def moments(x):
        return {"mean": x.mean(), "spread": (x.var(), np.ptp(x))}

    def unbiased(x):
        return {"mean": x.mean(), "spread": (x.var(ddof=1), np.ptp(x))}

    mistakes = [Mistake("unbiased", "Divide by N.", unbiased)]
    exercise = Exercise("moments", moments, [(np.array([1.0, 2, 6]),)], "a dict", mistakes)
    assert emlib.check(exercise, moments).passed
    assert emlib.check(exercise, unbiased).diagnoses == ("unbiased",)
    assert emlib.check(exercise, lambda x: "three").diagnoses == ("wrong_type",)


def test_a_teachers_slips_are_refused_or_made_harmless():
    x = np.array([1.0, 2, 6])
    for cases in ([], [x]):
        with pytest.raises(ValueError, match="tuple of arguments"):
            emlib.Exercise("mean", lambda x: x.mean(), cases, "a number")
    with pytest.raises(ValueError, match="must return numbers"):
        emlib.check(emlib.Exercise("mean", lambda x: None, [(x,)], "a number"), np.mean)

    def centre_in_place(x):
        x -= x.mean()
        return x

    exercise = emlib.Exercise("centre", centre_in_place, [(x,)], "an array")
    assert emlib.check(exercise, lambda x: x - x.mean()).passed
    assert not emlib.check(exercise, lambda x: x + 0).passed


# The others' formulas are their references, and tests/notebooks tries the solutions against those.
WITH_A_REFERENCE = [e for e in exercises().values() if not hasattr(e.reference, "__wrapped__")]


@pytest.mark.parametrize("exercise", WITH_A_REFERENCE, ids=lambda exercise: exercise.name)
def test_a_formula_with_no_slip_chosen_is_the_right_answer(exercise):
    assert emlib.check(exercise, exercise.reference).passed
    (slips,) = exercise.mistakes
    unslipped = emlib.check(exercise, lambda *case: slips.formula(first, *case))
    assert unslipped.passed or unslipped.diagnoses[0] in {t.name for t in exercise.traps}


def first(right, **wrong):
    return right


def test_the_text_does_not_depend_on_numpys_print_options():
    def text():
        return repr(emlib.check("update_mu", lambda X, gamma: gamma.T @ X**2))

    usual = text()
    with np.printoptions(precision=1, linewidth=20, threshold=2, suppress=True):
        assert text() == usual


@pytest.mark.parametrize("encoding", ["cp932", "cp1252", "ascii"])
@pytest.mark.parametrize("status", ["passed", "failed", "unattempted"])
def test_a_verdict_prints_on_any_console(monkeypatch, encoding, status):
    console = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr(sys, "stdout", console)
    print(Verdict(status, "e_step: a headline.", ("Σ⁻¹ is missing.",)), flush=True)
    first, second = console.buffer.getvalue().decode(encoding).splitlines()
    assert first[1:] == " e_step: a headline." and second.endswith(" is missing.")


@pytest.mark.parametrize(
    "sentence",
    ["Divide `a / b` by the count, (N, K). ", "負担率 `a / b` の「和」で割ります、(N, K)。"],
)
def test_lines_are_wrapped_by_their_width_on_the_screen(sentence):
    lines = repr(Verdict("failed", "headline", (sentence * 40,))).splitlines()[1:]
    assert all(70 < text_width(line) <= 88 for line in lines[:-1]) and len(lines) > 10
    assert not any(line.lstrip()[0] in "、。」" or line[-1] == "「" for line in lines)
    assert sum(line.count("`a / b`") + line.count("(N, K)") for line in lines) == 80
    assert "".join("".join(lines).split()) == "".join((sentence * 40).split())


def test_html_is_escaped_and_sets_no_text_colour():
    text = "<b>x</b> & y"
    html = Verdict("failed", text, (text, f"`{text}`", Listing(text)))._repr_html_()
    assert html.count("&lt;b&gt;x&lt;/b&gt; &amp; y") == 4
    assert not re.search("<b>|color|background|<style", html)


def test_the_manuals_examples_do_what_it_says():
    page = (Path(__file__).parents[2] / "docs" / "exercises.md").read_text(encoding="utf-8")
    scope = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), scope)
    assert repr(emlib.check("update_mu", scope["my_update_mu"])) in page
    assert "Your E step" in scope["trace"].message
    assert emlib.check(scope["counts"], lambda g: g.sum(axis=1)).diagnoses == ("wrong_axis",)
