from dataclasses import replace

import numpy as np
import pytest
from bayesian import assert_climbs, random_problem
from numpy.testing import assert_allclose
from scipy import optimize, special, stats

import emlib
from emlib import GMM, map_em


def scipy_log_prior(params, prior):
    total = stats.dirichlet.logpdf(params.pi, np.full(len(params.pi), prior.alpha_0))
    for mu, Sigma in zip(params.mu, params.Sigma, strict=True):
        total += stats.multivariate_normal.logpdf(mu, prior.m_0, Sigma / prior.beta_0)
        total += stats.invwishart.logpdf(Sigma, prior.nu_0, prior.W_0_inverse)
    return total


def scipy_log_joint(X, params):
    pairs = zip(params.mu, params.Sigma, strict=True)
    return np.log(params.pi) + np.transpose(
        [stats.multivariate_normal.logpdf(X, *p) for p in pairs]
    )


def unpack(v):
    """Two components in two dimensions, from 11 unconstrained numbers."""
    L = [[[np.exp(a), 0], [b, np.exp(c)]] for a, b, c in v[5:].reshape(2, 3)]
    return GMM(special.softmax([v[0], 0]), v[1:5].reshape(2, 2), L @ np.array(L).mT)


def maximise(f, mu):
    start = np.r_[0, mu.ravel(), np.zeros(6)]
    bounds = [(-10, 10)] * 5 + [(-4, 4)] * 6
    options = {"ftol": 1e-14, "gtol": 1e-7}
    return unpack(
        optimize.minimize(lambda v: -f(unpack(v)), start, bounds=bounds, options=options).x
    )


def assert_same(a, b, atol):
    for name, array in a.arrays().items():
        assert_allclose(array, getattr(b, name), atol=atol)


@pytest.mark.parametrize("seed", range(8))
def test_the_objective_is_the_log_likelihood_plus_the_complete_log_prior(seed):
    X, start, prior = random_problem(seed, K=2 + seed % 3)
    expected = special.logsumexp(scipy_log_joint(X, start), axis=1).sum()
    expected += scipy_log_prior(start, prior)
    assert map_em.log_posterior(X, start, prior) == pytest.approx(expected, rel=1e-11)
    assert map_em.run(X, start, prior, max_iter=0).objective == pytest.approx(expected, rel=1e-11)


def test_an_optimiser_lands_on_the_m_step():
    X, start, prior = random_problem(1, D=2, K=2)
    gamma = map_em.e_step(X, start)
    best = maximise(
        lambda p: (gamma * scipy_log_joint(X, p)).sum() + scipy_log_prior(p, prior), start.mu
    )
    assert_same(map_em.m_step(X, gamma, prior), best, atol=2e-4)


def test_an_optimiser_lands_on_the_fit():
    X = emlib.load_faithful().X
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    prior = map_em.default_prior(X, 2)
    fit = map_em.fit(X, 2, tol=1e-12).params

    def log_posterior(p):
        return special.logsumexp(scipy_log_joint(X, p), axis=1).sum() + scipy_log_prior(p, prior)

    assert_same(fit, maximise(log_posterior, fit.mu.round()), atol=1e-5)


@pytest.mark.parametrize("seed", range(20))
def test_the_bound_never_falls(seed):
    X, start, prior = random_problem(seed)
    assert_climbs(map_em.run(X, start, prior if seed % 2 else None, tol=0, max_iter=12))


RNG = np.random.default_rng(0)
BLOB = RNG.standard_normal((200, 2))
BLOBS = BLOB + 6 * (np.arange(200) >= 100)[:, None]
COLLAPSING = {
    "copies of a far point": (np.r_[BLOB, np.full((10, 2), 20)], 2),
    "a wild row": (np.r_[BLOBS, [[1e6, 1e6]]], 2),
    "a far wilder row": (np.r_[BLOBS, [[1e12, 1e12]]], 3),
    "survey answers": (RNG.integers(1, 6, (200, 2)), 4),
    "a column that is a sum": (np.c_[BLOBS, BLOBS.sum(axis=1)], 2),
    "10 rows, 30 columns": (RNG.standard_normal((10, 30)), 2),
    "a component a row": (BLOB[:3], 3),
    "Iris petals": (emlib.load_iris("petal_length", "petal_width").X, 6),
}


@pytest.mark.parametrize("module", [map_em, emlib.variational])
@pytest.mark.parametrize("name", COLLAPSING)
def test_no_start_collapses(module, name):
    X, K = COLLAPSING[name]
    trace = module.fit(X, K, n_starts=5)
    assert trace.status == "converged" and not trace.falls
    assert not trace.restarts.failures
    GMM(trace.params.pi, trace.params.mu, trace.params.Sigma)  # raises if a Σ is singular


def test_the_prior_is_a_floor_under_a_start_that_collapses_without_it():
    X, _ = COLLAPSING["copies of a far point"]
    start = GMM([0.5, 0.5], [[0, 0], [20, 20]], [np.eye(2)] * 2)
    assert emlib.run(X, start).status == "collapsed"
    prior, trace = map_em.default_prior(X, 2), map_em.run(X, start)
    assert trace.status == "converged"
    floor = prior.W_0_inverse / (prior.nu_0 + len(X) + 4)
    assert np.linalg.eigvalsh(trace.params.Sigma - floor).min() > 0


def test_an_empty_component_goes_to_the_priors_mode():
    X, _, prior = random_problem(0, D=2)
    params = map_em.m_step(X, np.tile([1, 0], (len(X), 1)), prior)
    assert_allclose(params.mu[1], prior.m_0)
    assert_allclose(params.Sigma[1], prior.W_0_inverse / (prior.nu_0 + 4))
    flat = replace(prior, alpha_0=1)
    far = GMM([0.5, 0.5], [[0, 0], [1e4, 0]], [np.eye(2)] * 2)
    trace = map_em.run(X, far, flat)
    assert trace.params.pi[1] == 0 and np.isfinite(trace.objectives).all()


def test_steps_are_those_of_run():
    X, start, prior = random_problem(3)
    assert [s.params for s in map_em.steps(X, start, prior)] == [
        s.params for s in map_em.run(X, start, prior)
    ]


def test_identical_components_are_pointed_out():
    start = GMM([0.5, 0.5], [[1, 1]] * 2, [np.eye(2)] * 2)
    assert "cannot separate" in map_em.run(BLOBS, start).message
    assert "cannot separate" in emlib.variational.run(BLOBS, start).message


def test_refusals():
    X, start, prior = random_problem(0, D=2, K=2)
    with pytest.raises(ValueError, match="alpha_0 of 1 or more"):
        map_em.run(X, start, replace(prior, alpha_0=0.5))
    with pytest.raises(ValueError, match=r"pi\[1\] is 0"):
        map_em.run(X, GMM([1, 0], start.mu, start.Sigma))
    with pytest.raises(ValueError, match="Expected a GMM"):
        map_em.run(X, 2)
    with pytest.raises(ValueError, match="must be a Prior"):
        map_em.run(X, start, 1e-6)
    with pytest.raises(ValueError, match="prior is for D = 2"):
        map_em.fit(X[:, 0], 2, prior=prior)
