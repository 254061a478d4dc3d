import numpy as np
import pytest
from mixtures import collapsing

import emlib

BLOB = np.random.default_rng(0).normal(size=(100, 2))


def two(mu, variance=1.0):
    return emlib.GMM([0.5, 0.5], [[0, 0], mu], [np.eye(2), variance * np.eye(2)])


@pytest.mark.parametrize("distance", [12, 100, 1e8])
def test_a_far_mean_is_empty(distance):
    trace = emlib.run(BLOB, two([distance, distance]))
    assert trace.status == "empty" and "Component 1 is empty" in trace.message
    assert [step.phase for step in trace] == ["start", "E"]
    assert trace.params.mu[1, 0] == distance


def test_a_weight_of_zero_is_empty():
    trace = emlib.run([1, 2, 4], emlib.GMM([1, 0], [1, 2], [1, 1]))
    assert trace.status == "empty" and np.isfinite(trace[1].bound)


def test_identical_components_cannot_separate():
    assert "0 and 1 are identical" in emlib.run(BLOB, two([0, 0])).message
    assert "cannot separate" in emlib.run(BLOB, two([0, 0])).message
    assert "identical" not in emlib.run(BLOB, two([0, 0], variance=2)).message


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-8, 0), (1e8, 0), (1, 1e7)])
@pytest.mark.parametrize(
    ("extra", "shape"),
    [
        ([[8, 8]], "a single point (row 100)"),
        ([[8.1, 8.1]] * 10, "10 tied copies of one point (rows 100, 101,"),
        ([[8 + t, 8 + 0.7 * t] for t in (-0.3, 0.1, 0.2, 0.9)], "4 points on a line (rows 100,"),
    ],
)
def test_a_collapse_is_named_whatever_the_units(extra, shape, scale, offset):
    start = two([7, 7])
    start = emlib.GMM(start.pi, start.mu * scale + offset, start.Sigma * scale**2)
    trace = emlib.run(np.vstack([BLOB, extra]) * scale + offset, start)
    assert trace.status == "collapsed"
    assert f"Component 1 collapsed onto {shape}" in trace.message
    assert trace.failure.rows == tuple(range(100, 100 + len(extra)))
    assert trace[-1].phase == "E" and trace.falls == []


def test_ties_in_one_column_are_named():
    trace = collapsing()
    assert "29 points tied at petal_width = 0.2" in trace.message
    with pytest.warns(RuntimeWarning, match="collapsed"):
        assert len(list(emlib.steps(trace.data, trace[0].params))) == len(trace) > 2


@pytest.mark.parametrize("value", [0.0, 0.1, 1e9 + 0.7])
def test_a_million_ties_collapse(value):
    with pytest.raises(emlib.Failure, match="tied copies"):
        emlib.m_step(np.full(1_000_000, value), np.ones((1_000_000, 1)))


def test_tight_groups_far_apart_are_not_collapsed():
    X = np.vstack([BLOB, BLOB + 1e6])
    assert emlib.run(X, two([1e6, 1e6])).status == "converged"
    assert emlib.run(X, emlib.GMM([1], [[0, 0]], [np.eye(2)])).status == "converged"


def test_three_points_never_lose_likelihood():
    trace = emlib.run([1, 2, 3], emlib.GMM([0.5, 0.5], [1, 3], [1, 1]), tol=0, max_iter=200)
    assert np.diff(trace.objectives).min() > -1e-12


def test_random_starts_on_iris_end_soundly_or_say_why():
    iris, rng, statuses = emlib.load_iris(), np.random.default_rng(0), []
    for _ in range(60):
        X, K = iris.X[:, rng.choice(4, 2, replace=False)], rng.integers(2, 7)
        start = emlib.GMM(np.full(K, 1 / K), rng.choice(X, K), [0.25 * np.eye(2)] * K)
        trace = emlib.run(X, start, max_iter=300)
        statuses.append(trace.status)
        assert trace.falls == []
        if trace.status == "converged":
            assert np.linalg.eigvalsh(trace.params.Sigma).min() > 1e-12
    assert {"converged", "collapsed"} <= set(statuses)


def test_identical_components_that_hold_no_points_are_no_fault():
    far = emlib.GMM(np.full(3, 1 / 3), [[0, 0], [99, 99], [99, 99]], [np.eye(2)] * 3)
    trace = emlib.map_em.run(BLOB, far, emlib.Prior(2, 1, [99, 99], 4, np.eye(2)))
    assert np.array_equal(trace.params.mu[1], trace.params.mu[2])
    assert "identical" not in trace.message
