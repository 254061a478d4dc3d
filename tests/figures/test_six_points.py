import numpy as np
import pytest
from artists import lines

import emlib
from emlib.figures import means, six_points

SIX = np.array([1.0, 2, 3, 4, 7, 9])
GUESS = emlib.GMM([0.5, 0.5], [2, 6], [4, 4])


def test_an_e_step_cuts_the_pies_and_an_m_step_moves_the_curves():
    e, m = six_points.iteration(SIX, GUESS).axes
    for ax, centres in ((e, [2, 6]), (m, [2.34, 6.49])):
        peaks = [line.get_xdata()[line.get_ydata().argmax()] for line in lines(ax, "component")]
        assert np.allclose(peaks, centres, atol=0.03)
        blue = [line.get_marker().vertices[-4] for line in lines(ax, "pie")[::2]]  # arcs' ends
        turns = [(np.arctan2(y, x) / (2 * np.pi) - 0.25) % 1 for x, y in blue]
        assert np.allclose(turns, emlib.e_step(SIX, GUESS)[:, 0])


def test_the_average_over_labellings_is_q_and_touches_the_log_likelihood():
    left, right = means.expectation(SIX, GUESS).axes
    grid, Q = lines(left, "Q")[0].get_data()
    gamma, moved = emlib.e_step(SIX, GUESS), emlib.GMM([0.5, 0.5], [grid[0], 6], [4, 4])
    assert Q[0] == pytest.approx((gamma * emlib.gmm.log_joint(SIX, moved)).sum())
    grid, ell = lines(right, "ell")[0].get_data()
    gap = ell - lines(right, "Q")[0].get_ydata()
    assert (gap.min(), grid[gap.argmin()]) == pytest.approx((0, 2))
