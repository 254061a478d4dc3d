import sys

import pytest

import emlib
from emlib.exercises import attempt

SOURCE = """
def my_log_likelihood(X, params):
    return emlib.log_likelihood(X, params)

def my_em(X, start, tol, callback=lambda params: None):
    params, old = start, my_log_likelihood(X, start)
    for _ in range(100):
        before, params = params, emlib.m_step(X, emlib.e_step(X, params))
        callback(params)
        new = my_log_likelihood(X, params)
        if abs(new - old) / len(X) < tol:
            break
        old = new
    return params
"""
FORGETS = {"old = new": ""}
WRONG_LIKELIHOOD = {"return emlib.log_likelihood(X, params)": "return params.mu.sum() * len(X)"}


def verdict(edits):
    source, scope = SOURCE, {"emlib": emlib}
    for old, new in edits.items():
        assert old in source
        source = source.replace(old, new)
    exec(source, scope)
    return emlib.check("em", scope["my_em"])


def test_a_right_loop_passes():
    assert verdict({}).passed and verdict({"for _ in range(100)": "while True"}).passed
    assert verdict({", callback=lambda params: None": "", "callback(params)": ""}).passed


@pytest.mark.parametrize(
    ("diagnosis", "edits"),
    [
        ("start_returned", {"return params\n": "return start\n"}),
        ("one_iteration", {"e_step(X, params)": "e_step(X, start)"}),
        ("total_change", {" / len(X)": ""}),
        ("never_stops", FORGETS),
        ("never_stops", FORGETS | {"100": "37"}),
        ("never_stops", FORGETS | {"100": "600"}),
        ("stops_early", {"100": "2"}),
        ("one_behind", {"return params\n": "return before\n"}),
        (
            "one_too_many",
            {"= my_log_likelihood(X, params)": "= my_log_likelihood(X, before) - 9 * (_ < 1)"},
        ),
        ("no_callback", {"callback(params)": ""}),
        ("early_callback", {"callback(params)": "callback(before)"}),
        ("wrong_callbacks", {"callback(params)": "", "old = new": "old = new; callback(params)"}),
        ("wrong_callbacks", {"callback(params)": "callback(emlib.e_step(X, params))"}),
        ("uses_wrong_answer", WRONG_LIKELIHOOD),
    ],
)
def test_a_faulty_loop_is_diagnosed(diagnosis, edits):
    result = verdict(edits)
    assert result.diagnoses == (diagnosis,), result.message


def test_the_earlier_answer_that_is_wrong_is_named():
    assert 'check("log_likelihood", my_log_likelihood)' in verdict(WRONG_LIKELIHOOD).message


def spins(*arguments):
    while True: pass  # fmt: skip  # noqa: E701


def ignores_errors(*arguments):
    while True:
        try:
            spins()
        except Exception:
            continue


def test_an_endless_loop_is_stopped_and_a_debugger_keeps_its_place(monkeypatch):
    monkeypatch.setattr(attempt, "PATIENCE", 0.05)
    before = sys.gettrace()
    for result in (
        verdict(FORGETS | {"for _ in range(100)": "while True"}),
        emlib.check("em", spins),
        emlib.check("em", ignores_errors),
        emlib.check_gradient(abs, spins, 1.0),
    ):
        assert result.diagnoses == ("endless",) and "never ends" in result.message
    assert sys.gettrace() is before
