import inspect
import pickle
import subprocess
import sys
from itertools import islice
from unittest.mock import patch

import numpy as np
import pytest
from mixtures import random_problem
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import rel_entr

import emlib


def test_the_demo(demo_trace):
    assert (demo_trace.status, demo_trace.iterations) == ("converged", 44)
    assert_allclose([demo_trace[0].objective, demo_trace.objective], [-503.93, -190.64], atol=0.01)


def test_what_each_half_step_holds(demo_trace):
    X = demo_trace.data
    start, E, M, next_E = demo_trace[:4]
    assert [(s.iteration, s.phase) for s in demo_trace[:4]] == [
        (0, "start"), (1, "E"), (1, "M"), (2, "E"),
    ]  # fmt: skip
    assert start.gamma is None and start.bound is None
    assert E.params == start.params and E.objective == start.objective
    assert_array_equal(E.gamma, emlib.e_step(X, start.params))
    assert_array_equal(M.gamma, E.gamma)
    assert M.params == emlib.m_step(X, E.gamma) == next_E.params
    assert M.objective == emlib.log_likelihood(X, M.params)
    assert_allclose(M.objective - M.bound, rel_entr(M.gamma, next_E.gamma).sum())


@pytest.mark.parametrize("covariance", ["full", "tied", "diag", "spherical"])
@pytest.mark.parametrize("seed", range(10))
def test_the_bound_never_falls_and_each_E_step_closes_the_gap(seed, covariance):
    X, params = random_problem(seed)
    start = emlib.m_step(X, emlib.e_step(X, params), covariance)
    trace = emlib.run(X, start, 0, 15, covariance)
    bounds = [step.bound for step in trace[1:]]
    assert np.diff(bounds).min() > -1e-9
    assert_allclose(bounds[::2], [step.objective for step in trace[1::2]])
    assert trace.falls == []


def test_steps_are_lazy_and_the_same_as_a_run(demo_trace):
    endless = emlib.steps(*emlib.iris_demo(), tol=0, max_iter=10**12)
    assert [s.params for s in islice(endless, 9)] == [s.params for s in demo_trace[:9]]
    assert len(list(emlib.steps(*emlib.iris_demo()))) == len(demo_trace)


def test_stopping(demo_trace):
    changes = np.diff(demo_trace.objectives) / 150
    assert changes[-1] < 1e-6 <= changes[:-1].min()
    exact = emlib.run(*emlib.iris_demo(), tol=0, max_iter=300)
    assert (exact.status, len(exact)) == ("max_iter", 601)
    assert emlib.run(*emlib.iris_demo(), max_iter=44).status == "converged"
    assert len(emlib.run(*emlib.iris_demo(), max_iter=0)) == 1


def test_a_trace_is_safe_from_later_changes_to_its_data():
    X, start = random_problem(0)
    trace = emlib.run(X, start, max_iter=2)
    gamma = trace[1].gamma.copy()
    X[:] = 0
    trace[1].gamma[:] = 0
    assert_array_equal(trace[1].gamma, gamma)


def test_a_trace_stores_no_responsibilities():
    X, start = random_problem(0)
    X = np.tile(X, (30, 1))
    short, long = (pickle.dumps(emlib.run(X, start, 0, n)) for n in (1, 21))
    assert len(long) - len(short) < 8 * len(X)
    assert pickle.loads(long).iterations == 21


def test_a_start_of_another_covariance_type_is_pointed_out(demo_trace):
    trace = emlib.run(demo_trace.data, demo_trace.params, covariance="spherical")
    assert trace.falls == [2]
    assert "not spherical" in trace.message and "in iteration 1 (trace[2])" in trace.message


def test_displays(demo_trace):
    assert "Converged after 44 iterations" in repr(demo_trace)
    assert "iteration 1, M step" in demo_trace[2]._repr_html_()
    assert "5.006" in repr(demo_trace.params) and "5.006" in demo_trace.params._repr_html_()


def test_importing_and_fitting_load_no_views():
    program = (
        "import sys, emlib; emlib.fit(emlib.load_iris(), 2); assert 'explore' in dir(emlib);"
        "print([m for m in ('matplotlib', 'ipywidgets', 'sklearn') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


def every_model():
    data, start = emlib.iris_demo()
    bits = data.X.mean(axis=0) < data.X
    coins = emlib.bernoulli.BernoulliMixture([0.5, 0.5], [[0.2, 0.3], [0.6, 0.9]])
    return [
        (emlib.gmm, data, start, "log_likelihood"),
        (emlib.kmeans, data, emlib.kmeans.Centres(start.mu), "distortion"),
        (emlib.bernoulli, bits, coins, "log_likelihood"),
        (emlib.map_em, data, start, "log_posterior"),
        (emlib.variational, data, start, "lower_bound"),
    ]


@pytest.mark.parametrize(("module", "X", "start", "objective"), every_model())
def test_the_loop_calls_the_functions_that_the_lessons_teach(module, X, start, objective):
    for name in ("e_step", "m_step", objective):
        with patch.object(module, name, side_effect=KeyError(name)), pytest.raises(KeyError):
            module.run(X, start)
    assert pickle.loads(pickle.dumps(module.run(X, start, max_iter=2)))[-1].bound < np.inf


@pytest.mark.parametrize("module", [emlib.gmm, emlib.map_em, emlib.variational])
def test_an_iteration_pays_for_the_densities_once(module):
    user = emlib.gmm if module is emlib.map_em else module
    with patch.object(user, "log_gaussians", wraps=user.log_gaussians) as densities:
        module.run(*emlib.iris_demo(), tol=0, max_iter=7)
    assert densities.call_count == 1 + 7


def test_shared_work_is_never_stale():
    data, start = emlib.iris_demo()
    right, other = emlib.e_step(data, start), emlib.run(data, start, max_iter=1).params
    emlib.log_likelihood(data, other)
    assert_array_equal(emlib.e_step(data, start), right)
    emlib.log_likelihood(data, start)
    emlib.e_step(data, start)[:] = 0
    assert_array_equal(emlib.e_step(data, start), right)
    X = data.X[::-1].copy()
    emlib.log_likelihood(X, start)
    X[:] = data.X
    assert_array_equal(emlib.e_step(X, start), right)


def test_the_help_for_a_step_opens_on_a_short_signature():
    assert len(str(inspect.signature(emlib.m_step))) < 100
    assert "model" in inspect.signature(emlib.run).parameters
