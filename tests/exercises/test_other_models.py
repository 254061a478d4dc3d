"""The references for the exercises of lessons 7, 10 and 11, against independent calculations."""

import numpy as np
from numpy.testing import assert_allclose
from scipy import stats
from scipy.optimize import minimize
from scipy.special import expit, softmax

from emlib.exercises.catalogue import exercises


def test_no_problem_has_a_tie_for_the_nearest_centre():
    for X, mu, *_ in [*exercises()["nearest"].cases, *exercises()["online_update"].cases]:
        distances = np.sort(((np.atleast_2d(X)[:, None] - mu) ** 2).sum(axis=2))
        assert (distances[:, 1] - distances[:, 0] > 1e-6).all()


def test_online_updates_end_at_the_means():
    mu, counts = np.array([[0.0], [10]]), np.ones(2)
    for x in [1, 12, 2, 14, 5]:
        mu, counts = exercises()["online_update"].reference(np.array([x]), mu, counts)
    assert_allclose([mu[:, 0], counts], [[2, 12], [4, 3]])


def test_the_m_step_with_priors_is_where_an_optimiser_lands():
    exercise = exercises()["bernoulli_map"]
    X, gamma, a, b, alpha = exercise.cases[0]

    def unpack(v):
        return softmax([0, *v[:2]]), expit(v[2:].reshape(3, 2))

    def loss(v):
        pi, mu = unpack(v)
        Q = (gamma * (np.log(pi) + stats.bernoulli.logpmf(X[:, None], mu).sum(axis=2))).sum()
        return -Q - stats.beta.logpdf(mu, a, b).sum() - stats.dirichlet.logpdf(pi, [alpha] * 3)

    found = unpack(minimize(loss, np.zeros(8)).x)
    for ours, theirs in zip(exercise.reference(X, gamma, a, b, alpha), found, strict=True):
        assert_allclose(ours, theirs, atol=1e-4)


def test_relevance_steps_climb_to_the_top_of_the_evidence():
    rng = np.random.default_rng(0)
    Phi = rng.normal(size=(12, 3))
    t = Phi @ [2, -1, 3] + rng.normal(size=12)

    def log_evidence(v):
        covariance = Phi / v[:3] @ Phi.T + np.eye(12) / v[3]
        return stats.multivariate_normal.logpdf(t, cov=covariance)

    path, step = [np.ones(4)], exercises()["relevance_step"].reference
    for _ in range(300):
        path.append(np.append(*step(Phi, t, path[-1][:3], path[-1][3])))
    assert np.diff([log_evidence(v) for v in path]).min() > -1e-10
    top = np.exp(minimize(lambda v: -log_evidence(np.exp(v)), np.zeros(4)).x)
    assert_allclose(path[-1], top, rtol=1e-3)
