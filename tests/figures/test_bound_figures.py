import numpy as np
import pytest
from artists import page

import emlib
from emlib.figures import bounds

DATA = emlib.load_faithful("eruptions")
START = emlib.GMM([0.4, 0.6], [3.4, 3.5], [0.25, 1.3])


def test_the_marked_gap_runs_from_the_top_of_the_bound_to_the_curve():
    curve, bound, gap = bounds.one_iteration(DATA, START).lines[:3]
    top = bound.get_ydata().argmax()
    np.testing.assert_allclose(gap.get_xydata(), [bound.get_xydata()[top], curve.get_xydata()[top]])


def test_one_points_bound_touches_at_the_posterior():
    share, bound = bounds.one_point([0.06, 0.02]).lines[0].get_data()
    assert (share[bound.argmax()], bound.max()) == pytest.approx((0.75, np.log(0.08)))


def test_a_path_is_drawn_on_the_log_likelihood():
    ax = bounds.race(DATA, START, {"EM": [3.4, 4]}).axes[0]
    assert ax.lines[1].get_ydata()[0] == pytest.approx(emlib.log_likelihood(DATA, START))


def test_jensens_gap_runs_from_the_chord_to_the_logarithm_and_is_the_divergence():
    ax = page(bounds.jensen, np.array([0.06, 0.02]), at=0.5).axes[0]
    lines = {line.get_gid(): line.get_xydata() for line in ax.lines}
    np.testing.assert_allclose(lines["gap"], [lines["chord"].mean(axis=0), [0.08, np.log(0.08)]])
    assert np.ptp(lines["gap"][:, 1]) == pytest.approx(np.log(4 / 3) / 2)
