import numpy as np
import pandas as pd
import pytest
from mixtures import random_problem
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import emlib
from emlib import missing


def holed(seed, share=0.25):
    X, params = random_problem(seed)
    return np.where(np.random.default_rng(seed).random(X.shape) < share, np.nan, X), params


def test_one_gaussian_on_the_air_quality_data_agrees_with_lavaan():
    air = emlib.load_airquality()
    assert np.isnan(air.X).sum() == 44
    found = missing.fit(air, 1, tol=1e-13).params
    assert_allclose(found.mu[0], [41.8711, 184.8468, 9.9575, 77.8824], atol=2e-4)
    assert_allclose(found.Sigma[0].diagonal(), [1044.02, 8090.70, 12.3304, 89.0058], rtol=1e-5)
    assert_allclose(found.Sigma[0, 0, 3], 209.563, atol=1e-3)


@pytest.mark.parametrize("seed", range(6))
def test_the_steps_agree_with_a_row_by_row_calculation_from_the_precision(seed):
    X, p = holed(seed)
    X = X[~np.isnan(X).all(axis=1)]
    (N, D), K = X.shape, len(p.pi)
    rho, x_hat, C = np.empty((N, K)), np.tile(X, (K, 1, 1)), np.zeros((N, K, D, D))
    for n, k in np.ndindex(N, K):
        m, o, Lambda = np.isnan(X[n]), ~np.isnan(X[n]), np.linalg.inv(p.Sigma[k])
        rho[n, k] = p.pi[k] * stats.multivariate_normal.pdf(
            X[n, o], p.mu[k, o], p.Sigma[k][o][:, o]
        )
        doubt = C[n, k][np.ix_(m, m)] = np.linalg.inv(Lambda[m][:, m])  # (2.73)
        x_hat[k, n, m] = p.mu[k, m] - doubt @ Lambda[m][:, o] @ (X[n, o] - p.mu[k, o])  # (2.75)
    gamma = rho / rho.sum(axis=1, keepdims=True)
    assert_allclose(missing.log_likelihood(X, p), np.log(rho.sum(axis=1)).sum())
    assert_allclose(missing.impute(X, p), (gamma.T[:, :, None] * x_hat).sum(axis=0))
    new = missing.m_step(X, missing.e_step(X, p))
    for k, weights in enumerate(gamma.T):
        assert_allclose(new.mu[k], np.average(x_hat[k], axis=0, weights=weights))
        filled = np.cov(x_hat[k].T, aweights=weights, bias=True)
        assert_allclose(new.Sigma[k], filled + np.average(C[:, k], axis=0, weights=weights))


@pytest.mark.parametrize("seed", range(6))
def test_the_bound_lies_below_the_likelihood_and_never_falls(seed):
    trace = missing.run(*holed(seed), tol=0, max_iter=6)
    bounds = np.array([step.bound for step in trace[1:]])
    assert trace.falls == [] and np.diff(bounds).min() > -1e-9
    assert (bounds <= [step.objective + 1e-9 for step in trace[1:]]).all()


def test_without_holes_it_is_the_ordinary_mixture():
    ours, plain = missing.run(*emlib.iris_demo()), emlib.run(*emlib.iris_demo())
    assert_allclose(ours.objectives, plain.objectives)
    assert_allclose([ours[4].bound, ours.gamma[70, 1]], [plain[4].bound, plain.gamma[70, 1]])


def test_an_empty_row_adds_nothing():
    air = emlib.load_airquality("ozone", "temperature").X
    padded = np.vstack([np.full((300, 2), np.nan), air])
    with_, without = missing.fit(padded, 2, n_starts=2), missing.fit(air, 2, n_starts=2)
    assert_allclose(with_.objectives, without.objectives)
    assert_allclose(with_.gamma[0], with_.params.pi)
    assert_allclose(missing.impute(padded, with_.params)[0], with_.params.pi @ with_.params.mu)


def test_it_finds_the_groups_when_no_row_is_complete():
    truth = emlib.GMM([0.5, 0.5], [[0, 0, 0], [5, 5, 5]], [0.5 + 0.5 * np.eye(3)] * 2)
    X, z = emlib.sample(truth, 900)
    X[np.arange(900), np.arange(900) % 3] = np.nan
    trace = missing.fit(X, 2, n_starts=2)
    order = trace.params.mu[:, 0].argsort()
    assert_allclose(trace.params.mu[order], truth.mu, atol=0.2)
    assert_allclose(trace.params.Sigma, truth.Sigma, atol=0.25)
    assert (trace.gamma[:, order].argmax(axis=1) == z).mean() > 0.98


def test_columns_that_are_never_seen_together_are_pointed_out():
    X = np.random.default_rng(0).normal(size=(40, 2))
    X[:20, 0] = X[20:, 1] = np.nan
    assert "No row has both 'x0' and 'x1'" in missing.fit(X, 1).message


def test_impute_leaves_the_known_values_exactly_and_takes_a_single_row():
    X, params = holed(1)
    filled = missing.impute(X, params)
    assert_array_equal(filled[~np.isnan(X)], X[~np.isnan(X)])
    assert_allclose(missing.impute(X[3:4], params), filled[3:4])


@pytest.mark.parametrize(
    ("b", "words"), [(np.nan, "'b' is empty"), (7, r"'b' is constant \(always 7")]
)
def test_a_column_with_nothing_to_fit_is_refused_by_name(b, words):
    with pytest.raises(ValueError, match=words):
        missing.fit(pd.DataFrame({"a": [1, 2, np.nan, 5], "b": b}), 1)


def test_fit_points_here():
    with pytest.raises(ValueError, match=r"emlib\.missing\.fit"):
        emlib.fit(emlib.load_airquality(), 2)


def test_a_yes_or_no_column_does_not_hide_the_groups():
    rng, z = np.random.default_rng(0), np.arange(300) % 3
    X = np.array([[0, 0], [6, 0], [3, 6.0]])[z] + rng.normal(size=(300, 2))
    X = np.column_stack([X, rng.random(300) < 0.1])
    X[rng.random(X.shape) < 0.05] = np.nan
    found = missing.fit(X, 3).gamma.argmax(axis=1)
    assert all(np.bincount(z[found == k]).max() > 92 for k in range(3))


def test_a_heap_of_zeros_is_a_component_and_is_said_to_be():
    rng = np.random.default_rng(0)
    X = np.column_stack([np.r_[np.zeros(100), rng.normal(40, 8, 50)], rng.normal(size=150)]).round(
        2
    )
    X[::10, 1] = np.nan
    trace = missing.fit(X, 2, n_starts=3)
    assert trace.falls == [] and "100 of 100 rows are exactly 0 in column 'x0'" in trace.message
