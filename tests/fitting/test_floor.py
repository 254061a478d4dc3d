"""Tied values, and the floor under Σ that every `fit` keeps to."""

import numpy as np
import pytest
from hard_data import three_blobs
from numpy.testing import assert_allclose
from scipy import optimize

import emlib
from emlib import map_em, variational
from emlib.fitting.floor import on_floor, raise_to_floor, variance_floor
from emlib.gmm import TYPES, constrain

rng = np.random.default_rng


def steps(*columns):
    return np.sqrt(2 * np.pi * variance_floor(emlib.Dataset(np.transpose(columns))))


def test_the_step_is_the_smallest_gap():
    grid = np.arange(60) % 12
    columns = [
        grid > 2,
        grid / 10 + 7,
        5 * grid,
        (100 + 0.1 * grid + np.arange(60)) - np.arange(60),
    ]
    assert_allclose(steps(*columns), [np.sqrt(np.pi / 2), 0.1, 5, 0.1])  # two values: h²/4
    assert_allclose(steps((grid / 10).astype("f4")), 0.1, rtol=1e-5)


def test_missing_values_are_passed_over():
    nan = np.nan
    assert_allclose(steps([nan, 2, 4, nan, 6], [nan] * 5, [0] * 5), [2, 0, 0])


def test_a_continuous_column_has_next_to_no_floor():
    x = rng(0).normal(size=20_000)
    assert steps(x[:20]) < 1e-4
    assert steps(x + 1e10 * (np.arange(len(x)) % 2)) < 0.1  # most gaps are under rounding error


@pytest.mark.parametrize("covariance", TYPES)
def test_an_optimiser_lands_on_the_raised_covariance(covariance):
    floor, S = np.array([0.5, 2]), np.array([[[1.1, 0.95], [0.95, 0.9]]])

    def cost(Sigma):
        return np.linalg.slogdet(Sigma)[1] + np.trace(np.linalg.solve(Sigma, S[0]))

    def allowed(v):
        if covariance == "spherical":
            return (floor.max() + v[0] ** 2) * np.eye(2)
        L = np.array([[v[0], 0], [v[1] * (covariance != "diag"), v[2]]])
        return np.diag(floor) + L @ L.T

    best = allowed(optimize.minimize(lambda v: cost(allowed(v)), np.ones(3), tol=1e-10).x)
    raised = raise_to_floor(constrain(S, np.ones(1), covariance), floor, covariance)
    assert_allclose(raised[0], best, atol=1e-5)
    assert on_floor(np.array([3 * np.eye(2), raised[0]]), floor) == [1]


def test_a_floor_far_below_the_other_variances_is_met_exactly():
    Sigma = np.array([[[1, 0, 0.5], [0, 0, 0], [0.5, 0, 1]]])
    raised = raise_to_floor(Sigma, np.full(3, 1e-24))
    assert_allclose(raised, Sigma + np.diag([0, 1e-24, 0]), rtol=1e-12, atol=1e-36)


@pytest.mark.parametrize("kind", [*TYPES, map_em, variational])
def test_the_objective_never_falls_on_the_floor(kind):
    z = rng(0).integers(3, size=150)
    X = np.c_[z + (rng(1).random(150) < 0.1), z, rng(2).random(150) < 0.1]
    options = {"n_starts": 1, "tol": 0, "max_iter": 25}
    if kind in TYPES:
        trace = emlib.fit(X, 3, covariance=kind, **options)
        Sigma = trace.params.Sigma
        assert_allclose(Sigma, constrain(Sigma, trace.params.pi, kind), atol=1e-14)
    else:
        trace = kind.fit(X, 3, **options)
    assert not trace.falls and "variance floor" in trace.message
    assert np.linalg.eigvalsh(trace.params.Sigma).min() == pytest.approx(1 / 4)  # few levels: h²/4


@pytest.mark.parametrize("module", [emlib, map_em, variational])
def test_off_the_floor_a_fit_is_a_plain_run(module):
    trace = module.fit(emlib.load_faithful(), 2, n_starts=2)
    assert module.run(trace.data, trace[0].params).params == trace.params


@pytest.mark.parametrize("share", [0.1, 0.5])
@pytest.mark.parametrize("seed", range(2))
def test_an_unrelated_yes_or_no_column_does_not_hide_the_groups(share, seed):
    X, z, generator = three_blobs(seed)
    X = np.c_[X, generator.random(300) < share]
    choice = emlib.choose_k(X, [2, 3, 4], n_starts=4)
    assert choice.K == 3
    for trace in choice.best, map_em.fit(X, 3, n_starts=4), variational.fit(X, 5, n_starts=2):
        assert emlib.compare_labels(trace, z).misassigned <= 2
        # One sentence for each answer that is the commonest in some component.
        assert 1 <= trace.message.count("in column 'x2'") <= (1 if share == 0.1 else 2)


@pytest.mark.parametrize("share", [0.25, 0.5])
def test_nor_does_it_pay_to_split_on_that_column_in_a_large_table(share):
    generator, z = rng(0), np.arange(6000) % 2
    X = np.c_[8 * z + generator.normal(size=6000), generator.random(6000) < share]
    assert emlib.choose_k(X, [2, 4], n_starts=3, tol=1e-4).K == 2


@pytest.mark.parametrize("decimals", [2, 16])
def test_a_heap_of_zeros_is_a_component(decimals):
    spend = np.r_[np.zeros(300), rng(0).normal(40, 8, 150).round(decimals)]
    choice = emlib.choose_k(emlib.Dataset(spend, ["spend"]), [1, 2, 3], n_starts=3)
    assert choice.K == 2 and "← best, on the floor" in repr(choice)
    assert "300 of 300 rows are exactly 0 in column 'spend'" in choice.best.message
    assert choice.best.params.Sigma.max() == pytest.approx(spend[300:].var())


def test_a_heap_at_full_precision_in_a_large_table():
    x = np.r_[np.full(30_000, 255 / 7), rng(0).normal(0, 8, 30_000)]
    trace = emlib.fit(x, 2, n_starts=3)
    assert trace.status == "converged" and not trace.falls
    assert "30,000 of 30,000 rows are exactly 36.42857143" in trace.message


def test_clipped_grey_levels():
    levels = rng(0).normal([60, 150, 262], [15, 20, 10], (200, 3)).round().clip(0, 255).ravel()
    assert "rows are exactly 255 in column 'x0'" in emlib.fit(levels, 3).message


def test_ratings_from_one_gaussian_are_one_group():
    X = rng(0).multivariate_normal([3, 3], [[1, 0.6], [0.6, 1]], 300).round().clip(1, 5)
    assert emlib.choose_k(X, [1, 2, 3, 5], n_starts=3, tol=1e-4).K == 1


def second_column(kind, r):
    if kind == "log1p of counts":
        return np.log1p(r.poisson(1, 300))
    share, holes = kind
    column = (r.random(300) < share).astype(float)
    column[:holes] = column[holes:].mean()
    return column


@pytest.mark.parametrize("kind", [(0.5, 1), (0.1, 1), (0.03, 1), (0.5, 20), "log1p of counts"])
@pytest.mark.parametrize("seed", range(4))
def test_filled_in_or_uneven_values_do_not_make_a_column_hide_the_groups(kind, seed):
    r = rng(seed)
    z = r.integers(2, size=300)
    X = np.c_[r.normal(size=300) + 5 * z, second_column(kind, r)]
    assert emlib.compare_labels(emlib.fit(X, 2, n_starts=12), z).misassigned <= 8


HEAPED = {
    "clipped to 0 and 100": lambda r: r.normal(50, 60, 300).clip(0, 100),
    "mostly clipped": lambda r: r.normal(50, 130, 300).clip(0, 100).round(1),
    "clipped and rounded": lambda r: r.normal(50, 60, 300).clip(0, 100).round(),
    "counts with extra zeros": lambda r: (r.random(300) < 0.4) * r.poisson(3, 300),
    "log1p of skewed counts": lambda r: np.log1p(r.negative_binomial(0.5, 0.1, 300)),
}


@pytest.mark.parametrize("name", HEAPED)
@pytest.mark.parametrize("seed", range(3))
def test_nor_do_heaps_at_the_ends_of_a_column(name, seed):
    r = rng(seed)
    z = r.integers(2, size=300)
    X = np.c_[r.normal(size=300) + 5 * z, HEAPED[name](r)]
    assert emlib.compare_labels(emlib.fit(X, 2, n_starts=12), z).misassigned <= 8


def test_groups_in_a_clipped_column_keep_their_widths():
    z = np.arange(600) % 3
    x = rng(0).normal(np.array([5, 50, 95])[z], np.array([8, 4, 8])[z]).clip(0, 100)
    trace = emlib.fit(x, 3, n_starts=12)
    assert emlib.compare_labels(trace, z).misassigned == 0
    assert trace.params.Sigma.min() == pytest.approx(x[z == 1].var(), rel=0.01)


@pytest.mark.parametrize("module", [emlib, map_em, variational, emlib.missing, emlib.hmm])
def test_nor_do_our_own_imputed_values_in_any_model(module):
    r = rng(0)
    z = r.integers(2, size=300)
    X = np.c_[r.normal(size=300) + 5 * z, r.integers(2, size=300)]
    X[:10, 1] = np.nan
    X = emlib.missing.impute(X, emlib.missing.fit(X, 1).params)
    assert emlib.compare_labels(module.fit(X, 2), z).misassigned <= 8


@pytest.mark.parametrize("seed", range(6))
def test_three_groups_beside_a_yes_or_no_column_are_found(seed):
    r = rng(seed)
    z = r.integers(3, size=300)
    X = np.c_[r.normal(size=300) + 5 * z, second_column((0.5, 1), r)]
    assert emlib.compare_labels(emlib.fit(X, 3), z).misassigned <= 10


def test_one_odd_rating_makes_no_groups():
    ratings = rng(0).normal(3, 1, 300).round().clip(1, 5)
    ratings[0] = 3.5
    assert emlib.choose_k(ratings, range(1, 5), n_starts=6, tol=1e-4).K == 1


def test_the_space_between_groups_or_beside_a_heap_is_no_step():
    two_groups = np.tile([10, 11, 11, 12, 50, 51, 51, 52], 25)
    heap = np.r_[np.zeros(170), [20] * 4, 5 + np.arange(26)]
    assert_allclose(steps(two_groups, heap), [np.sqrt(np.pi / 2), 1])
    assert_allclose(steps(emlib.load_tone().X[:, 0]), 0.01)
