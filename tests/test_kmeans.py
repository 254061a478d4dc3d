import pickle
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import KMeans

import emlib
from emlib import kmeans
from emlib.kmeans import Centres

IRIS = emlib.load_iris().X


def test_one_iteration_by_hand():
    X, start = [0, 1, 2, 10], Centres([0, 3])
    r = kmeans.e_step(X, start)
    assert r.tolist() == [[1, 0], [1, 0], [0, 1], [0, 1]]
    assert kmeans.m_step(X, r) == Centres([0.5, 6])
    assert kmeans.distortion(X, start) == 0 + 1 + 1 + 49

    _, e, m = kmeans.run(X, start, max_iter=1)
    assert (e.objective, e.bound) == (-51, -51)
    assert m.bound == -(0.25 + 0.25 + 16 + 16)  # with the old assignments
    assert m.objective == -(0.25 + 0.25 + 2.25 + 16)  # with the best ones


def test_a_tie_goes_to_the_first_centre_only():
    assert kmeans.e_step([1], Centres([5, 0, 2])).tolist() == [[0, 1, 0]]


@pytest.mark.parametrize(("N", "D", "K"), [(200, 1, 2), (300, 2, 5), (9000, 6, 4)])
def test_agrees_with_scikit_learn_from_the_same_start(N, D, K):
    rng = np.random.default_rng(N)
    X = rng.normal(size=(N, D)) + 2 * rng.integers(3, size=(N, 1))
    for max_iter in (1, 3, 1000):
        theirs = KMeans(K, init=X[:K], n_init=1, tol=0, max_iter=max_iter).fit(X)
        trace = kmeans.run(X, Centres(X[:K]), max_iter=max_iter)
        assert_allclose(trace.params.mu, theirs.cluster_centers_, atol=1e-10)
        assert_array_equal(trace.gamma.argmax(axis=1), theirs.labels_)
        assert -trace.objective == pytest.approx(theirs.inertia_, rel=1e-10)
    assert trace.status == "converged"


@pytest.mark.parametrize("seed", range(25))
def test_the_bound_never_falls_and_touches_after_each_e_step(seed):
    rng = np.random.default_rng(seed)
    D, K = rng.integers(1, 5), rng.integers(1, 7)
    X = 10.0 ** rng.integers(-6, 7) * rng.normal(size=(60, D)).round(seed % 3 + 1)
    trace = kmeans.run(X, Centres(rng.permutation(np.unique(X, axis=0))[:K]))
    slack = 1e-12 * abs(trace[0].objective)
    assert len(trace) >= 3 and not trace.falls
    assert (np.diff([step.bound for step in trace[1:]]) >= -slack).all()
    for step in trace[1:]:
        gap = step.objective - step.bound
        assert gap >= -slack and (step.phase == "M" or gap <= slack)


@pytest.mark.parametrize("scale", [1e-60, 1e-6, 1e6, 1e60])
@pytest.mark.parametrize("options", [{}, {"tol": 1e-3}])
def test_stopping_does_not_depend_on_units(scale, options):
    X = np.random.default_rng(0).normal(size=(500, 2))
    usual = kmeans.run(X, Centres(X[:5]), **options)
    scaled = kmeans.run(scale * X, Centres(scale * X[:5]), **options)
    assert scaled.iterations == usual.iterations > 3
    assert_allclose(scaled.params.mu / scale, usual.params.mu)
    assert len(list(kmeans.steps(scale * X, Centres(scale * X[:5]), **options))) == len(usual)


def test_a_distant_group_does_not_stop_the_others_early():
    X = np.r_[np.random.default_rng(0).normal(size=500), 1e9]
    trace = kmeans.run(X, Centres(X[-4:]))
    assert trace.iterations > 3
    assert kmeans.m_step(X, trace.gamma) == trace.params


def test_tol_zero_runs_to_the_limit_and_constant_data_converge():
    assert kmeans.run(IRIS, Centres(IRIS[::50]), tol=0, max_iter=30).iterations == 30
    assert kmeans.fit(np.ones((5, 2)), 1).status == "converged"


def test_a_centre_that_wins_no_point_ends_the_run():
    trace = kmeans.run([0, 1, 2], Centres([1, 50]))
    assert (trace.status, trace.failure.component) == ("empty", 1)
    assert trace.params == Centres([1, 50])


def test_fit_finds_the_least_distortion_of_all_partitions():
    X = np.random.default_rng(1).normal(size=(7, 2))
    partitions = map(np.array, product(range(3), repeat=7))
    least = min(sum(X[z == k].var(0).sum() * sum(z == k) for k in set(z)) for z in partitions)
    assert -kmeans.fit(X, 3).objective == pytest.approx(least)


@pytest.mark.parametrize("seed", range(4))
def test_fit_finds_sixteen_groups_among_columns_of_faint_noise(seed):
    rng = np.random.default_rng(0)
    groups = np.repeat(8.0 * np.array(list(np.ndindex(4, 4))), 20, axis=0)
    X = np.c_[groups + rng.normal(size=(320, 2)), 1e-3 * rng.normal(size=(320, 10))]
    trace = kmeans.fit(X, 16, seed)
    assert emlib.compare_labels(trace, np.repeat(range(16), 20)).misassigned == 0


@pytest.mark.parametrize("K", [3, 6])
@pytest.mark.parametrize(("scale", "offset"), [(0.01, 0), (1e7 / 3, 0), (1, 1000)])
def test_fit_does_not_depend_on_units_or_origin(K, scale, offset):
    for seed in range(3):
        moved = kmeans.fit(scale * IRIS + offset, K, seed)
        assert_array_equal(moved.gamma, kmeans.fit(IRIS, K, seed).gamma)


def test_fit_separates_near_groups_beside_a_very_distant_point():
    found = kmeans.fit([0, 0.2, 5, 5.2, 9, 9.2, 1e15], 4)
    assert_allclose(np.sort(found.params.mu.ravel()), [0.1, 5.1, 9.1, 1e15])
    assert not found.restarts.failures


def test_fit_with_a_centre_for_each_distinct_row():
    assert sorted(kmeans.fit([1, 1, 1, 2, 2, 7], 3).params.mu.ravel()) == [1, 2, 7]


def test_it_is_the_limit_of_narrow_gaussians():
    start = Centres(IRIS[::50] + 0.013)
    narrow = emlib.GMM([0.9, 0.09, 0.01], start.mu, [1e-6 * np.eye(4)] * 3)
    assert_allclose(emlib.e_step(IRIS, narrow), kmeans.e_step(IRIS, start), atol=1e-12)


def test_centres_are_a_read_only_copy():
    mu = np.zeros((2, 2))
    centres = Centres(mu)
    mu[0] = 1
    assert pickle.loads(pickle.dumps(centres)) == Centres(np.zeros((2, 2)))
    assert not centres.mu.flags.writeable


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Centres([[0, np.nan]]), r"mu\[0, 1\] is nan"),
        (lambda: kmeans.run(IRIS, IRIS[:2]), "Expected a Centres"),
        (lambda: kmeans.run(IRIS, Centres([0, 1])), "D = 1"),
        (lambda: kmeans.run([0, 1], Centres([0]), tol=-1), "tol must be .* not -1"),
        (lambda: kmeans.steps([0, 1], Centres([0]), tol="small"), "tol must be"),
        (lambda: kmeans.m_step([0, 1], [[1, 1], [0, 1]]), "row 0 sums to 2"),
        (lambda: kmeans.fit([1, 1, 2], 3), "distinct rows"),
        (lambda: kmeans.fit(IRIS, 2.5), "K must be"),
        (lambda: kmeans.fit(IRIS, 2, n_starts=0), "n_starts must be"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
