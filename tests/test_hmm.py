from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

import emlib
from emlib import hmm


def random_hmm(seed, N, K=3):
    rng = np.random.default_rng(seed)
    pi, A = rng.dirichlet(np.ones(K)), rng.dirichlet(np.ones(K), K)
    return 2 * rng.normal(size=N), hmm.HMM(pi, A, 2 * rng.normal(size=K), 1 + rng.random(K))


def sum_over_paths(x, p):
    K = len(p.pi)
    z = np.array(list(product(range(K), repeat=len(x))))
    with np.errstate(divide="ignore"):
        log_p = np.log(p.pi[z[:, 0]]) + np.log(p.A[z[:, :-1], z[:, 1:]]).sum(axis=1)
    log_p += stats.norm.logpdf(x, p.mu[z, 0], np.sqrt(p.Sigma[z, 0, 0])).sum(axis=1)
    weight, hot = special.softmax(log_p), np.eye(K)[z]
    xi = np.einsum("p,pnj,pnk->jk", weight, hot[:, :-1], hot[:, 1:])
    return special.logsumexp(log_p), np.tensordot(weight, hot, 1), xi


ONE_WAY = hmm.HMM([1, 0], [[0.9, 0.1], [0, 1]], [0, 50], [1, 1])


@pytest.mark.parametrize(
    ("x", "params"),
    [*(random_hmm(N, N) for N in range(1, 8)), (np.array([0, 50, 0, 0, 0, 50.0]), ONE_WAY)],
)
def test_forward_backward_equals_the_sum_over_all_paths(x, params):
    log_p, gamma, xi = sum_over_paths(x, params)
    q = hmm.e_step(x, params)
    assert_allclose(hmm.log_likelihood(x, params), log_p)
    assert_allclose(q.gamma, gamma, atol=1e-11)
    assert_allclose(q.xi, xi, atol=1e-11)


def test_old_faithful_agrees_with_hmmlearn():
    geyser = emlib.load_geyser("waiting")
    trace = hmm.run(geyser, hmm.fit(geyser, 2, n_starts=2).params, tol=1e-12)  # this frees π
    p, order = trace.params, trace.params.mu[:, 0].argsort()
    assert_allclose(trace.objective, -1092.3995, atol=1e-4)
    assert_allclose(p.mu[order, 0], [59.149, 82.476], atol=1e-3)
    assert_allclose(p.Sigma[order, 0, 0], [84.289, 38.620], atol=5e-3)
    assert_allclose(p.A[order, order[::-1]], [1, 0.7755], atol=1e-4)
    assert trace.gamma.shape == (299, 2)


@pytest.mark.parametrize("seed", range(5))
def test_the_bound_lies_below_the_likelihood_and_never_falls(seed):
    trace = hmm.run(*random_hmm(seed, 80), tol=0, max_iter=6)
    bounds = np.array([step.bound for step in trace[1:]])
    assert trace.falls == [] and np.diff(bounds).min() > -1e-9
    assert (bounds <= [step.objective + 1e-9 for step in trace[1:]]).all()


def test_a_chain_with_no_memory_is_a_mixture_however_long():
    data, p = emlib.iris_demo()
    X, forgetful = np.tile(data.X, (100, 1)), hmm.HMM(p.pi, [p.pi] * 3, p.mu, p.Sigma)
    assert_allclose(hmm.log_likelihood(X, forgetful), emlib.log_likelihood(X, p))
    assert_allclose(hmm.e_step(X, forgetful).gamma, emlib.e_step(X, p), atol=1e-9)


def test_a_state_that_is_never_left_gives_a_sound_result():
    x = np.random.default_rng(0).normal(size=100) + np.repeat([0, 50], 50)
    p = hmm.fit(x, 2, n_starts=2).params
    order = p.mu[:, 0].argsort()
    assert_allclose(p.A[order][:, order], [[0.98, 0.02], [0, 1]], atol=1e-9)


@pytest.mark.parametrize(
    ("last", "A", "status"), [(0, [[1, 0], [0.5, 0.5]], "empty"), (50, ONE_WAY.A, "collapsed")]
)
def test_a_state_that_is_never_or_once_visited_is_a_named_failure(last, A, status):
    x = [*np.random.default_rng(0).normal(size=30), last]
    trace = hmm.run(x, hmm.HMM([1, 0], A, [0, 50], [1, 1]))
    assert (trace.status, trace.failure.component) == (status, 1)
    assert np.isfinite(trace.gamma).all()


@pytest.mark.parametrize(
    ("A", "words"),
    [
        ([[1, 0]], r"\(K, K\)"),
        ([[1, 0], [0.5, 0.6]], r"A\[1\] must sum to 1"),
        ([[2, -1]] * 2, "negative"),
    ],
)
def test_a_bad_transition_matrix_is_refused(A, words):
    with pytest.raises(ValueError, match=words):
        hmm.HMM([1, 0], A, [0, 1], [1, 1])


def test_too_many_moves_are_refused():
    with pytest.raises(ValueError, match="past the limit"):
        hmm.fit(np.arange(10_000), 100)


def test_dry_spells_of_exactly_zero_are_a_state_and_are_said_to_be():
    wet = np.arange(200) // 10 % 2
    trace = hmm.fit((wet * np.random.default_rng(0).normal(20, 4, 200)).round(1), 2, n_starts=3)
    assert trace.falls == [] and "100 of 100 rows are exactly 0" in trace.message
    assert_allclose(trace.params.A.diagonal(), 0.9, atol=0.011)


def test_a_fit_labels_the_first_steps_of_a_new_series_rightly():
    noise = np.random.default_rng(0).normal(size=400)
    z = np.arange(400) // 20 % 2
    params = hmm.fit(6 * z + noise, 2, n_starts=2).params
    high = params.mu[:, 0].argmax()
    assert (hmm.e_step(6 * (1 - z) + noise, params).gamma[:20, high] > 0.9).all()


@pytest.mark.parametrize("N", [2, 17, 64, 65, 66, 401])
@pytest.mark.parametrize("K", [2, 7])
def test_scaling_in_blocks_equals_the_recursions_taken_step_by_step(N, K):
    x, p = random_hmm(N, N, K)
    A = p.A * (np.arange(K * K).reshape(K, K) % 3 > 0)  # with some moves ruled out
    p = hmm.HMM(p.pi, A / A.sum(axis=1, keepdims=True), p.mu, p.Sigma)
    log_e = stats.norm.logpdf(x[:, None], p.mu[:, 0], np.sqrt(p.Sigma[:, 0, 0]))
    with np.errstate(divide="ignore"):
        log_A = np.log(p.A)
    alpha, beta = [np.log(p.pi) + log_e[0]], [np.zeros(K)]
    for n in range(1, N):
        alpha.append(log_e[n] + special.logsumexp(alpha[-1][:, None] + log_A, axis=0))
        beta.insert(0, special.logsumexp(log_A + log_e[N - n] + beta[0], axis=1))
    alpha, beta, log_p = np.array(alpha), np.array(beta), special.logsumexp(alpha[-1])
    xi = np.exp(alpha[:-1, :, None] + log_A + (log_e + beta)[1:, None] - log_p).sum(axis=0)
    q = hmm.e_step(x, p)
    assert_allclose(hmm.log_likelihood(x, p), log_p)
    assert_allclose(q.gamma, np.exp(alpha + beta - log_p), atol=1e-11)
    assert_allclose(q.xi, xi, rtol=1e-9)


def test_a_state_that_falls_far_behind_in_both_directions_still_wins():
    never_moves = hmm.HMM([0.5, 0.5], np.eye(2), [0, 50], [1, 1])
    x = np.array([0, 50, 50, 50, 0.0])
    assert_allclose(hmm.e_step(x, never_moves).gamma, [[0, 1]] * 5, atol=1e-300)
    assert_allclose(hmm.log_likelihood(x, never_moves), sum_over_paths(x, never_moves)[0])


def test_a_long_series_is_fitted_in_full_after_a_sample():
    rng = np.random.default_rng(0)
    z = np.cumsum(rng.random(12_000) < 0.05) % 3
    trace = hmm.fit(4 * z + rng.normal(size=12_000), 3, n_starts=3)
    assert trace.restarts.sample == 2000 and emlib.compare_labels(trace, z).accuracy > 0.99
    assert_allclose(trace.params.A.diagonal(), 0.95, atol=0.01)
