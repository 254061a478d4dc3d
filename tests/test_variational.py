from dataclasses import replace

import numpy as np
import pytest
from bayesian import assert_climbs, random_problem, three_groups
from numpy.testing import assert_allclose
from scipy import integrate, special, stats
from sklearn.mixture import BayesianGaussianMixture

import emlib
from emlib import variational
from emlib.bayes.posterior import Posterior


def in_use(trace):
    return variational.in_use(trace.params, variational.default_prior(trace.data))


def log_evidence(X, prior):
    """ln p(X) for one Gaussian, as the product of p(x_n | x_1, …, x_n−1)."""
    beta, m, nu, scatter = prior.beta_0, prior.m_0, prior.nu_0, prior.W_0_inverse
    total = 0
    for x in X:
        dof = nu + 1 - len(x)
        total += stats.multivariate_t.logpdf(x, m, scatter * (beta + 1) / (beta * dof), dof)
        scatter = scatter + beta / (beta + 1) * np.outer(x - m, x - m)
        beta, m, nu = beta + 1, (beta * m + x) / (beta + 1), nu + 1
    return total


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("seed", range(6))
def test_parameters_equal_scikit_learns_from_the_same_start(seed):
    X, start, prior = random_problem(seed, K=2 + seed % 3)
    prior = replace(prior, alpha_0=0.01) if seed % 2 else prior
    gamma = emlib.e_step(X, start)

    class FromGamma(BayesianGaussianMixture):
        def _initialize_parameters(self, X, *args, **kwargs):
            self._initialize(X, gamma)

    theirs = FromGamma(
        n_components=gamma.shape[1],
        weight_concentration_prior_type="dirichlet_distribution",
        weight_concentration_prior=prior.alpha_0,
        mean_precision_prior=prior.beta_0,
        mean_prior=prior.m_0,
        degrees_of_freedom_prior=prior.nu_0,
        covariance_prior=prior.W_0_inverse,
        reg_covar=0,
        tol=0,
        max_iter=15,
    ).fit(X)
    q = variational.run(X, variational.m_step(X, gamma, prior), prior, tol=0, max_iter=15).params
    assert_allclose(q.alpha, theirs.weight_concentration_, rtol=1e-8)
    assert_allclose(q.beta, theirs.mean_precision_, rtol=1e-8)
    assert_allclose(q.nu, theirs.degrees_of_freedom_, rtol=1e-8)
    assert_allclose(q.mu, theirs.means_, rtol=1e-8)
    assert_allclose(q.Sigma, theirs.covariances_, rtol=1e-8)
    assert_allclose(q.nu[:, None, None] * q.W, theirs.precisions_, rtol=1e-8)
    assert_allclose(variational.e_step(X, q), theirs.predict_proba(X), atol=1e-9)


@pytest.mark.parametrize("D", [1, 2, 4])
def test_with_one_component_the_bound_is_the_log_evidence(D):
    X, _, prior = random_problem(D, D=D)
    trace = variational.fit(X, 1, prior=prior, n_starts=1)
    assert trace.objective == pytest.approx(log_evidence(X, prior), rel=1e-11)


@pytest.mark.parametrize("seed", range(4))
def test_with_hard_assignments_the_bound_is_the_log_joint_of_x_and_z(seed):
    X, _, prior = random_problem(seed)
    z = np.random.default_rng(seed).integers(3, size=len(X))  # and a fourth that stays empty
    counts, expected = np.full(4, prior.alpha_0), 0
    for k in z:  # Pólya's urn
        expected += np.log(counts[k] / counts.sum())
        counts[k] += 1
    expected += sum(log_evidence(X[z == k], prior) for k in range(3))
    gamma = np.eye(4)[z]
    q = variational.m_step(X, gamma, prior)
    assert variational.lower_bound(X, q, prior, gamma) == pytest.approx(expected, rel=1e-11)


def test_the_bound_is_the_average_of_log_p_minus_log_q_at_any_q():
    X, start, prior = random_problem(2, D=2, K=2, N=5)
    q, rng, S = Posterior.around(start, len(X), prior), np.random.default_rng(0), 4000
    gamma = rng.dirichlet([1, 1], len(X))
    pi = rng.dirichlet(q.alpha, S)
    f = stats.dirichlet.logpdf(pi.T, [prior.alpha_0] * 2) - stats.dirichlet.logpdf(pi.T, q.alpha)
    f += np.log(pi) @ gamma.sum(axis=0) + special.entr(gamma).sum()

    def log_normal(x, mean, Lambda):
        form = np.einsum("si,sij,sj->s", x - mean, Lambda, x - mean)
        return (np.linalg.slogdet(Lambda / (2 * np.pi))[1] - form) / 2

    for k in range(2):
        wishart = stats.wishart(q.nu[k], q.W[k])
        Lambda = wishart.rvs(S, rng)
        L = np.linalg.cholesky(np.linalg.inv(q.beta[k] * Lambda))
        mu = q.m[k] + (L @ rng.standard_normal((S, 2, 1)))[..., 0]
        f += stats.wishart.logpdf(Lambda.T, prior.nu_0, np.linalg.inv(prior.W_0_inverse))
        f += log_normal(mu, prior.m_0, prior.beta_0 * Lambda)
        f -= wishart.logpdf(Lambda.T) + log_normal(mu, q.m[k], q.beta[k] * Lambda)
        f += sum(g * log_normal(x, mu, Lambda) for g, x in zip(gamma[:, k], X, strict=True))
    error = variational.lower_bound(X, q, prior, gamma) - f.mean()
    assert abs(error) < 4 * f.std() / np.sqrt(S)


@pytest.mark.parametrize("seed", range(20))
def test_the_bound_never_falls(seed):
    X, start, prior = random_problem(seed)
    prior = prior if seed % 2 else None
    trace = variational.run(X, start, prior, tol=0, max_iter=12)
    assert_climbs(trace)
    assert variational.lower_bound(X, trace.params, prior) == pytest.approx(trace.objective)


def test_the_predictive_density_is_a_ratio_of_evidences():
    X, _, prior = random_problem(0, D=3)
    q = variational.m_step(X[:-1], np.ones((len(X) - 1, 1)), prior)
    expected = log_evidence(X, prior) - log_evidence(X[:-1], prior)
    assert variational.log_predictive(X[-1:], q)[0] == pytest.approx(expected, rel=1e-10)


def test_the_predictive_density_of_a_mixture_integrates_to_one():
    X, start, prior = random_problem(0, D=1, K=3)
    q = variational.run(X, start, prior).params
    area, _ = integrate.quad(
        lambda x: np.exp(variational.log_predictive([x], q)[0]), -np.inf, np.inf
    )
    assert area == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize("seed", range(15))
def test_surplus_components_fade_and_under_a_broad_prior_within_one_run(seed):
    for X, K, left in (three_groups(seed), 8, 3), (emlib.load_faithful(), 6, 2):
        assert in_use(variational.fit(X, K, seed, n_starts=1)) == left
        points = np.asarray(X)
        broad = emlib.Prior(1e-3, 1, points.mean(axis=0), 2, np.cov(points.T))
        trace = variational.fit(X, K, seed, broad, n_starts=1)
        assert in_use(trace) == left
        assert trace[0].params.pi.min() > 1e-3  # so the player shows them fading
        assert f"faded, leaving {left}." in trace.message and "identical" not in trace.message


@pytest.mark.parametrize(("N", "D"), [(300, 10), (5000, 2)])
def test_fit_empties_components_that_a_run_leaves(N, D):
    trace = variational.fit(three_groups(0, N, D, apart=10), 8, n_starts=1, max_iter=100)
    assert in_use(trace) == 3 and trace.status == "converged"
    assert trace.objective > trace.restarts.optima[0].objective
    assert "surplus components emptied" in trace.message


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("N", [30, 60])
def test_small_clear_groups_are_not_emptied(N, seed):
    assert in_use(variational.fit(three_groups(seed, N, apart=6), 8, seed, n_starts=3)) == 3


def test_many_small_groups_are_kept():
    z = np.arange(180) % 9
    X = 7 * np.column_stack(divmod(z, 3)) + np.random.default_rng(0).standard_normal((180, 2))
    trace = variational.fit(X, 12, n_starts=1)
    assert in_use(trace) == 9
    assert variational.lower_bound(X, trace.params) == pytest.approx(trace.objective)


def test_a_gmm_start_keeps_its_ellipses():
    data, start = emlib.iris_demo()
    first = next(variational.steps(data, start))
    drawn = first.components
    assert_allclose(drawn.mu, start.mu)
    assert_allclose(drawn.Sigma, start.Sigma)
    assert_allclose(drawn.pi, start.pi)


def test_refusals():
    X, start, prior = random_problem(0, D=2, K=2)
    q = Posterior.around(start, len(X), prior)
    with pytest.raises(ValueError, match="Expected a Posterior"):
        variational.e_step(X, start)
    with pytest.raises(ValueError, match="gamma has 1 columns"):
        variational.lower_bound(X, q, prior, np.ones((len(X), 1)))
    with pytest.raises(ValueError, match=r"nu\[1\] is 1; it must be above 1"):
        Posterior(q.alpha, q.beta, q.m, [3, 1], q.W_inverse)
    with pytest.raises(ValueError, match="alpha must have shape"):
        Posterior([1], q.beta, q.m, q.nu, q.W_inverse)
