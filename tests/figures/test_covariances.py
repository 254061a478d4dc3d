import numpy as np
import pytest

import emlib
from emlib.figures import covariances

IRIS, START = emlib.iris_demo()
GAMMA = emlib.e_step(IRIS, START)
NEW = emlib.m_step(IRIS, GAMMA)
BEST = NEW.mu[0], NEW.Sigma[0]


def assert_ellipses(ax, mu, *Sigmas):
    rings = [line.get_xydata() - mu for line in ax.lines if line.get_gid() == "ellipse"]
    for ring, Sigma in zip(rings, Sigmas, strict=True):
        assert np.allclose((ring @ np.linalg.inv(Sigma) * ring).sum(axis=1), 1)


def test_old_and_new_ellipses_are_both_about_the_new_mean():
    for k, ax in enumerate(covariances.reshaping(IRIS, START).axes):
        assert_ellipses(ax, NEW.mu[k], START.Sigma[k], NEW.Sigma[k])
    old = START.mu[0], np.array([[0.5, -0.1], [-0.1, 0.4]])
    (ax,) = covariances.which_mean(IRIS, GAMMA[:, 0], old, BEST).axes
    assert_ellipses(ax, *BEST, old[1])


def test_the_contest_is_won_at_the_weighted_variance():
    (ax,) = covariances.contest(s=2.5).axes
    ((v, total),) = [line.get_data() for line in ax.lines if line.get_gid() == "sum"]
    assert v[total.argmax()] == pytest.approx(2.5, abs=0.05)


@pytest.mark.parametrize("Sigma", [BEST[1], 3 * BEST[1], np.array([[0.3, -0.1], [-0.1, 0.2]])])
def test_the_loss_from_the_points_equals_the_loss_from_the_ratios(Sigma):
    left, right = covariances.rival(IRIS, GAMMA[:, 0], BEST, Sigma).axes
    assert_ellipses(left, *BEST, Sigma)
    direct, formula = (float(ax.get_title().split()[-1]) for ax in (left, right))
    assert direct == formula
    assert (direct == 0) == (Sigma is BEST[1])
