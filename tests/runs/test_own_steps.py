import numpy as np
import pytest

import emlib

DATA, START = emlib.iris_demo()


def without_weights(X, params):
    return emlib.e_step(X, emlib.GMM(np.full(3, 1 / 3), params.mu, params.Sigma))


def too_soft(X, params):
    return emlib.e_step(X, emlib.GMM(params.pi, params.mu, 4 * params.Sigma))


def divided_by_N(X, gamma):
    right = emlib.m_step(X, gamma)
    return emlib.GMM(right.pi, right.mu, right.Sigma * right.pi[:, None, None])


def test_right_steps_give_the_librarys_run_and_no_remark():
    own = emlib.run(DATA, START, e_step=emlib.e_step, m_step=emlib.m_step)
    plain = emlib.run(DATA, START)
    np.testing.assert_allclose(own.objectives, plain.objectives)
    assert (own.status, own.message, own.falls) == ("converged", plain.message, [])


@pytest.mark.parametrize(
    ("steps", "guilty", "innocent"),
    [({"e_step": too_soft}, "E", "M"), ({"m_step": divided_by_N}, "M", "E")],
)
def test_a_fall_is_located_and_the_guilty_half_step_is_named(steps, guilty, innocent):
    best = emlib.run(DATA, START).params
    trace = emlib.run(DATA, best, **{"e_step": emlib.e_step, "m_step": emlib.m_step} | steps)
    assert trace.falls[0] == 2
    assert trace[2].objective < trace[1].objective
    assert "in iteration 1 (trace[2])" in trace.message
    assert f"Your {guilty} step first departs from EM's in iteration 1" in trace.message
    assert f"Your {innocent} step" not in trace.message


def test_a_bug_is_noticed_in_the_first_iteration_where_it_matters():
    trace = emlib.run(DATA, START, e_step=without_weights)  # the start's weights are equal
    gap = trace[3].objective - trace[3].bound
    assert f"in iteration 2, where it leaves a KL gap of {gap:.3g}" in trace.message


def test_the_trace_holds_the_readers_own_responsibilities():
    trace = emlib.run(DATA, START, max_iter=1, e_step=too_soft)
    np.testing.assert_array_equal(trace[1].gamma, too_soft(DATA, START))
    assert trace[2].params == emlib.m_step(DATA, trace[1].gamma)


def test_steps_that_write_to_their_inputs_harm_nothing():
    def careless(X, gamma):
        params = emlib.m_step(X, gamma)
        X[:], gamma[:] = 0, 0
        return params

    trace = emlib.run(DATA, START, max_iter=3, e_step=emlib.e_step, m_step=careless)
    np.testing.assert_allclose(trace.objectives, emlib.run(DATA, START, max_iter=3).objectives)
    np.testing.assert_allclose(trace[-1].gamma.sum(axis=1), 1)


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ({"e_step": lambda X, p: None}, "Your E step returns nothing yet"),
        ({"m_step": lambda X, g: ...}, "Your M step returns nothing yet"),
        ({"m_step": lambda X, g: g.T @ X / ...}, "Your M step returns nothing yet"),
        ({"m_step": lambda X, g: emlib.GMM(..., ..., ...)}, "Your M step returns nothing yet"),
        ({"e_step": lambda X, p: emlib.e_step(X, p).T}, "(N, K) = (150, 3), not (3, 150)"),
        ({"e_step": lambda X, p: 2 * emlib.e_step(X, p)}, "sums to 2"),
        ({"e_step": lambda X, p: np.full((150, 3), np.nan)}, "nan"),
        ({"e_step": lambda X, p: np.full((150, 2), 0.5)}, "(N, K) = (150, 3), not (150, 2)"),
        ({"m_step": lambda X, g: (1, 2)}, "Expected a GMM(pi, mu, Sigma), not a tuple"),
        ({"m_step": lambda X, g: (1, 2, 3)}, "did not return valid parameters"),
        ({"m_step": lambda X, g: emlib.m_step(X[:, :1], g)}, "(K, D) = (3, 2), not (3, 1)"),
        ({"m_step": lambda X, g: emlib.GMM(g.sum(0), START.mu, START.Sigma)}, "sum to 150"),
    ],
)
def test_an_unusable_result_ends_the_run_with_the_good_steps_kept(steps, words):
    trace = emlib.run(DATA, START, **steps)
    assert trace.status == "invalid"
    assert words in trace.message
    assert [step.phase for step in trace] == ["start"] + ["E"] * ("m_step" in steps)


def test_a_collapse_is_not_blamed_on_the_reader():
    start = emlib.GMM([0.5, 0.5], [1, 50], [1, 1])
    trace = emlib.run([0, 1, 2, 50], start, m_step=emlib.m_step)
    assert trace.status == "collapsed"
    assert "Your" not in trace.message


def test_a_slip_in_the_code_raises_with_its_own_traceback():
    with pytest.raises(AttributeError, match="sigma"):
        emlib.run(DATA, START, e_step=lambda X, params: params.sigma)


def test_a_result_in_place_of_a_function_is_refused():
    with pytest.raises(ValueError, match="e_step must be a function"):
        emlib.run(DATA, START, e_step=emlib.e_step(DATA, START))
