import numpy as np
import pytest
from artists import drawn, page

import emlib
from emlib.figures import means


def test_each_arrow_ends_where_its_springs_balance():
    iris, start = emlib.iris_demo()
    for ax, mu in zip(means.pulls(iris, start).axes, start.mu, strict=True):
        stiffness, (arrow,) = ax.collections[0].get_alpha(), ax.texts
        assert np.allclose(arrow.xyann, mu)
        assert np.allclose(stiffness @ (iris.X - arrow.xy), 0)


@pytest.mark.parametrize("mean", [5.0, 3.9, 1.7])
def test_the_parabola_touches_the_curve_from_below_and_its_top_is_marked(mean):
    params = emlib.GMM([0.5, 0.5], [mean, 4.9], [1, 1])
    top = page(means.parabolas, emlib.load_iris("petal_length"), params, 1, at=0).axes[0]
    lines = {line.get_gid(): line.get_xydata() for line in top.lines}
    (grid, ell), Q = lines["ell"].T, lines["Q"][:, 1]
    assert (ell - Q).min() == pytest.approx(0, abs=1e-9)
    assert grid[(ell - Q).argmin()] == mean
    a, b, _ = np.polyfit(grid, Q, 2)
    assert lines["new"][0, 0] == pytest.approx(-b / (2 * a))


def test_the_arrow_lifts_Q_to_the_log_likelihood_and_the_two_tops_are_far_apart():
    six, params = np.array([1.0, 2, 3, 4, 7, 9]), emlib.GMM([0.5, 0.5], [5, 6], [4, 4])
    apart, raised = means.touching(six, params).axes
    Q = (emlib.e_step(six, params) * emlib.gmm.log_joint(six, params)).sum()
    arrow = apart.texts[0]
    assert np.allclose([arrow.xyann, arrow.xy], [[5, Q], [5, emlib.log_likelihood(six, params)]])
    grid, ell = drawn(raised, "ell").T
    assert grid[ell.argmax()] + 1 < drawn(raised, "new")[0, 0] < 5 - 1


def test_the_average_of_the_labellings_has_its_top_marked_at_the_new_mean():
    six, params = np.array([1.0, 2, 3, 4, 7, 9]), emlib.GMM([0.5, 0.5], [2, 6], [4, 4])
    _, ax = emlib.plot.figure()
    means.labellings(six, params, ax)
    new = emlib.m_step(six, emlib.e_step(six, params))
    assert drawn(ax, "top")[0, 0] == pytest.approx(new.mu[0, 0], abs=0.025)
