from dataclasses import dataclass, replace
from threading import Lock
from typing import NamedTuple

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from own_models import COINS, DEATHS, HEADS, LINKAGE, POISSONS, PPCA, Subspace

import emlib

START = np.array([0.6, 0.5])


def test_the_two_coins_of_do_and_batzoglou():
    trace = emlib.run(HEADS, START, tol=0, max_iter=10, model=COINS)
    assert_allclose(trace[2].params, [0.713, 0.581], atol=5e-4)
    assert_allclose(trace.params, [0.797, 0.520], atol=5e-4)
    assert (trace.status, trace.falls, trace[0].q, trace[2].bound) == ("max_iter", [], None, None)
    assert_array_equal(trace[2].q, COINS.e_step(HEADS, START))
    assert_array_equal(trace[1].gamma, trace[1].q)


def test_the_two_poissons_of_hasselblad():
    start = {"weight": 0.3, "means": np.array([1.0, 2.5])}
    trace = emlib.run(DEATHS, start, tol=1e-12, max_iter=10_000, model=POISSONS)
    assert (trace.status, trace.falls) == ("converged", [])
    assert_allclose(trace.objective, -1989.946, atol=1e-3)
    assert_allclose(trace.params["weight"], 0.3599, atol=2e-4)
    assert_allclose(trace.params["means"], [1.2561, 2.6634], atol=2e-4)


def test_probabilistic_pca_reaches_its_closed_form():
    X = emlib.load_iris().X - emlib.load_iris().X.mean(axis=0)
    start = Subspace(np.random.default_rng(0).normal(size=(4, 2)), 1.0)
    trace = emlib.run(X, start, tol=1e-13, max_iter=5000, model=PPCA)
    lam, U = np.linalg.eigh(X.T @ X / len(X))
    noise = lam[:2].mean()  # (12.46)
    W = U[:, 2:] * np.sqrt(lam[2:] - noise)  # (12.45), up to a rotation
    assert (trace.status, trace.falls) == ("converged", [])
    assert_allclose(trace.params.noise, noise, rtol=1e-6)
    assert_allclose(trace.params.W @ trace.params.W.T, W @ W.T, atol=1e-4)
    with pytest.raises(AttributeError, match=r"Use \.q"):
        _ = trace[1].gamma


def test_one_float_will_do():
    trace = emlib.run([125, 18, 20, 34], 0.5, tol=1e-12, model=LINKAGE)
    assert_allclose(trace.params, (15 + np.sqrt(53809)) / 394, atol=1e-6)  # the quadratic's root
    assert "0.6268" in repr(trace) and "Converged" in repr(trace)
    lazily = emlib.steps([125, 18, 20, 34], 0.5, tol=1e-12, model=LINKAGE)
    assert [step.params for step in lazily] == [step.params for step in trace]


def test_X_and_start_are_passed_on_untouched():
    X, start, seen = ["any", "thing"], object(), []
    model = emlib.Model(lambda *a: seen.append(a) or "q", lambda X, q: start, lambda X, p: 0)
    trace = emlib.run(X, start, model=model)
    assert seen[0][0] is X and seen[0][1] is start and trace.data is X and trace[1].q == "q"


@dataclass
class Fields:
    rate: float
    label: str


class Pair(NamedTuple):
    rate: float
    cube: np.ndarray


class Slotted:
    __slots__ = ("rate",)

    def __init__(self):
        self.rate = 0.125


@pytest.mark.parametrize(
    "params",
    [0.125, [0.125, [1, 2]], (np.ones(2), 0.125), {"<b>": {"rate": 0.125}, 3: None}, Slotted(),
     Fields(0.125, "<b>"), Pair(0.125, np.zeros((9, 9, 9))), {"rate": 0.125, "module": np}],
)  # fmt: skip
def test_any_parameters_are_shown_readably_and_as_text(params):
    model = emlib.Model(lambda X, p: 1, lambda X, q: params, lambda X, p: 0)
    trace = emlib.run([1], params, model=model)
    for shown in (repr(trace), repr(trace[1]), trace._repr_html_()):
        assert "0.125" in shown and len(shown) < 4000
    assert "<b>" not in trace._repr_html_()


def test_parameters_changed_in_place_keep_their_history():
    def m_step(X, q):
        q["theta"][:] = COINS.m_step(X, COINS.e_step(X, q["theta"]))
        return q

    model = emlib.Model(lambda X, p: p, m_step, lambda X, p: COINS.objective(X, p["theta"]))
    trace = emlib.run(HEADS, {"theta": START.copy()}, model=model)
    plain = emlib.run(HEADS, START, model=COINS)
    assert_array_equal([s.params["theta"] for s in trace], [s.params for s in plain])


def test_each_q_is_what_the_e_step_returned_however_large():
    heads, returned = np.tile(HEADS, 2000), []

    def tempered(X, theta):  # the first two calls agree, as if it never changed
        q = COINS.e_step(X, theta) ** (0.5 if len(returned) < 2 else 1)
        returned.append(q / q.sum(axis=1, keepdims=True))
        return returned[-1]

    trace = emlib.run(heads, START, 0, 4, model=replace(COINS, e_step=tempered))
    assert_array_equal([step.q for step in trace[1::2]], returned)


def test_past_its_limit_a_trace_says_that_q_was_not_stored(monkeypatch):
    monkeypatch.setattr("emlib.runs.record.MOST_STORED", 25)
    trace = emlib.run(HEADS, START, 0, 4, model=COINS)
    assert trace[4].q.shape == (5, 2) and trace.iterations == 4
    with pytest.raises(ValueError, match=r"Use emlib\.steps"):
        _ = trace[5].q
    assert [step.q.shape for step in emlib.steps(HEADS, START, 0, 4, model=COINS) if step.iteration]


def test_parameters_beside_a_module_keep_their_history():
    def m_step(X, q):
        q["theta"][:] = COINS.m_step(X, COINS.e_step(X, q["theta"]))
        return q

    model = emlib.Model(lambda X, p: p, m_step, lambda X, p: COINS.objective(X, p["theta"]))
    trace = emlib.run(HEADS, {"theta": START.copy(), "xp": np}, model=model)
    assert_array_equal(trace[0].params["theta"], START)


def test_what_cannot_be_copied_is_refused():
    with pytest.raises(ValueError, match="copy of θ at each step, and yours cannot be copied"):
        emlib.run(HEADS, {"theta": START, "lock": Lock()}, model=COINS)
    lazy = replace(COINS, e_step=lambda X, theta: (row for row in COINS.e_step(X, theta)))
    trace = emlib.run(HEADS, START, model=lazy)
    assert trace.status == "invalid" and "copy of q" in trace.message


def test_nan_is_invalid_even_if_the_objective_skips_it():
    model = emlib.Model(COINS.e_step, lambda X, q: START * [1, np.nan], lambda X, p: np.nansum(p))
    assert emlib.run(HEADS, START, model=model).status == "invalid"


@pytest.mark.parametrize(
    ("heads", "objective"),
    [
        (HEADS, lambda X, theta: np.exp(COINS.objective(X, theta))),
        (np.tile(HEADS, 2000), lambda X, theta: COINS.objective(X, theta) / len(X)),
        (HEADS, lambda X, theta: 1e-30 * COINS.objective(X, theta)),
    ],
    ids=["the likelihood", "the mean log-likelihood", "tiny units"],
)
def test_an_objective_on_another_scale_does_not_stop_the_run_early(heads, objective):
    trace = emlib.run(heads, START, model=replace(COINS, objective=objective))
    assert trace.status == "converged"
    assert_allclose(trace.params, [0.797, 0.520], atol=1e-3)


def test_a_counter_or_a_parameter_that_shrinks_to_zero_does_not_hold_up_convergence():
    def m_step(X, q):
        return {"x": q["x"] / 2, "calls": q["calls"] + 1}

    model = emlib.Model(lambda X, p: p, m_step, lambda X, p: -(p["x"] ** 2))
    assert emlib.run([0], {"x": 1.0, "calls": 0}, model=model).iterations < 15


def test_a_wrong_m_step_shows_as_a_fall():
    wrong = replace(COINS, m_step=lambda X, q: X @ q / (10 * len(X)))
    trace = emlib.run(HEADS, START, model=wrong)
    assert trace.falls[0] == 2 and "The objective fell" in trace.message


def test_an_error_is_raised_with_the_readers_line():
    def my_m_step(heads, q):
        return q @ heads

    with pytest.raises(ValueError, match="matmul") as raised:
        emlib.run(HEADS, START, model=replace(COINS, m_step=my_m_step))
    line = my_m_step.__code__.co_firstlineno + 1
    assert raised.value.__notes__ == [
        f"It was raised in your M step. See line {line}, in my_m_step: return q @ heads"
    ]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"e_step": lambda X, p: ...}, "Your E step returns nothing yet. See <lambda>"),
        ({"m_step": lambda X, q: None}, "Your M step returns nothing yet"),
        ({"m_step": lambda X, q: np.array([0.5, np.nan])}, "the parameters hold NaN in θ"),
    ],
)
def test_an_unusable_result_ends_the_run(change, words):
    trace = emlib.run(HEADS, START, model=replace(COINS, **change))
    assert trace.status == "invalid" and words in trace.message
    assert_array_equal(trace.params, START)


@pytest.mark.parametrize(
    ("X", "options", "words"),
    [
        (HEADS, {"model": replace(COINS, objective=lambda X, p: p)}, "must return one number"),
        (HEADS, {"model": replace(COINS, objective=lambda X, p: np.nan)}, "objective is nan"),
        (HEADS, {"model": replace(COINS, m_step=START)}, "m_step must be a function"),
        (HEADS, {"model": COINS.e_step}, "must be an emlib.Model"),
        (HEADS, {"model": COINS, "covariance": "diag"}, "not for model="),
        (7, {"model": COINS}, "must count the points"),
    ],
)
def test_a_model_that_cannot_start_is_refused(X, options, words):
    with pytest.raises(ValueError, match=words):
        emlib.run(X, START, **options)
