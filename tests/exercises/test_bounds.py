"""The references for the exercises on the bound, against independent calculations."""

import numpy as np
import pytest

import emlib
from emlib.exercises.catalogue import exercises
from emlib.exercises.examples import PROBLEMS

kl_gap, revise = exercises()["kl_gap"].reference, exercises()["revise"].reference


@pytest.mark.parametrize(("X", "params", "q"), PROBLEMS)
def test_the_gap_is_what_the_bound_lacks(X, params, q):
    bound = (q * (emlib.gmm.log_joint(X, params) - np.log(q))).sum()
    assert bound + kl_gap(X, q, params) == pytest.approx(emlib.log_likelihood(X, params))


@pytest.mark.parametrize(("X", "params", "old"), PROBLEMS)
def test_revising_one_point_equals_a_whole_m_step(X, params, old):
    new = np.vstack([emlib.e_step(X[:1], params), old[1:]])
    before, after = emlib.m_step(X, old), emlib.m_step(X, new)
    N_k, mu = revise(X[0], old[0], new[0], old.sum(axis=0), before.mu)
    np.testing.assert_allclose(N_k / len(X), after.pi)
    np.testing.assert_allclose(mu, after.mu)
    # The covariance update that the lesson's last exercise derives.
    r, d = ((new[0] - old[0]) / N_k)[:, None, None], (X[0] - before.mu)[:, :, None]
    np.testing.assert_allclose((1 - r) * (before.Sigma + r * d @ d.mT), after.Sigma)
