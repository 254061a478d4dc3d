import numpy as np
import pytest
from artists import drawn, lines, page

import emlib
from emlib.figures import weights

IRIS, START = emlib.iris_demo()


@pytest.fixture(scope="module")
def trace():
    def only_the_weights(X, gamma):
        return emlib.GMM(gamma.mean(axis=0), START.mu, START.Sigma)

    return emlib.run(IRIS, START, m_step=only_the_weights)


def test_each_weight_is_drawn_as_its_share_of_the_height():
    pi = np.array([0.5, 0.1, 0.4])
    flat = weights.simplex(pi).axes[1]
    ends = np.array([line.get_xydata() for line in flat.get_legend_handles_labels()[0]])
    assert np.allclose(np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1), pi * np.sqrt(3) / 2)


def test_the_marked_top_is_where_em_ends(trace):
    top = drawn(weights.problem(IRIS, START).axes[1], "top of ℓ")
    assert np.allclose(top, trace.params.pi @ weights.CORNERS, atol=0.01)


def test_an_update_lands_inside_the_highest_contour_of_its_Q(trace):
    on_Q = page(weights.walk, trace, 1, at=1).axes[0]
    summit = on_Q.collections[0].get_paths()[-1]
    assert summit.contains_point(drawn(on_Q, "after")[0])
    assert not summit.contains_point(drawn(on_Q, "before")[0])


@pytest.mark.parametrize(("first", "sign"), [(0.3, 1), (0.75, 0), (0.9, -1)])
def test_the_part_along_the_simplex_points_to_the_maximum(first, sign):
    densities = np.eye(2)[[0, 0, 0, 1]]  # ℓ = 3 ln π₀ + ln π₁
    tail, tip = drawn(weights.slopes_at(densities, first).axes[0], "part")
    assert tip.sum() == pytest.approx(1)
    assert np.sign(round(tip[0] - tail[0], 9)) == sign


def test_the_slopes_of_Q_are_the_counts_over_the_weights():
    figures = [weights.slopes_at(np.eye(2), first, np.array([7, 3])) for first in (0.5, 0.7)]
    titles = [fig.axes[0].get_title() for fig in figures]
    assert titles == ["slopes 14.0 and 6.0", "slopes 10.0 and 10.0"]


def test_shared_flowers_are_cut_into_pure_colours_and_never_blended():
    basket = weights.problem(IRIS, START).axes[0]
    wedges = lines(basket, "pie")
    assert len(wedges) > len(IRIS)
    assert {wedge.get_color() for wedge in wedges} == set(emlib.plot.COLOURS[:3])
