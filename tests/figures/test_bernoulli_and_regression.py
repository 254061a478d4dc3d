import matplotlib.pyplot as plt
import numpy as np
from artists import drawn
from numpy.testing import assert_allclose, assert_array_equal

from emlib.figures import regression
from emlib.figures.bernoulli import tiles


def test_tiles_lie_side_by_side_the_right_way_up():
    pictures = np.arange(12).reshape(2, 6) / 12
    fig = tiles({"both": pictures, "one": pictures[:1]}, shape=(2, 3))
    both, one = (ax.images[0].get_array() for ax in fig.axes)
    plt.close(fig)
    assert_array_equal(both[:, 4:7], pictures[1].reshape(2, 3))
    assert both.mask[:, 3].all() and one.mask[:, 3:].all()


def test_climb_draws_the_curve_and_the_path_so_far(monkeypatch):
    monkeypatch.setattr(regression, "flipbook", lambda draw, values, label: draw(values[0]))
    x, path = np.linspace(0, 1, 5), [(4.0, 1.0), (2.0, 4.0), (1.0, 5.0)]
    fig = regression.climb(
        x,
        x,
        basis=lambda x: x[:, None],
        posterior=lambda alpha, beta: (np.array([alpha]), np.zeros((1, 1))),
        log_evidence=lambda alpha, beta: -alpha - beta,
        path=path,
        iterations=[1],
    )
    left, right = fig.axes
    plt.close(fig)
    assert_allclose(left.lines[0].get_ydata(), 2 * left.lines[0].get_xdata())
    assert_allclose(left.lines[2].get_ydata(), 4 * left.lines[2].get_xdata())  # the start's curve
    band = left.collections[0].get_paths()[0].vertices
    assert_allclose(abs(band[:, 1] - 2 * band[:, 0]), 1)  # two standard deviations of 1/2
    assert_allclose(right.lines[0].get_xydata(), path[:2])


def test_a_fit_is_ridge_regression_with_its_own_precisions():
    x = np.array([1.0, 2.0])
    fig = regression.fits(x, 3 * x, lambda x: x[:, None], {"half": (10, 2), "all": (1e-9, 1)})
    plt.close(fig)
    for ax, slope in zip(fig.axes, [1.5, 3], strict=True):
        assert_allclose(ax.lines[0].get_ydata(), slope * ax.lines[0].get_xdata())


def test_the_true_curve_is_drawn_beside_a_fit():
    x = np.array([1.0, 2.0])
    fig = regression.fits(x, 3 * x, lambda x: x[:, None], {"fit": (1, 1)}, truth=np.square)
    plt.close(fig)
    places, heights = drawn(fig.axes[0], "truth").T
    assert_allclose(heights, places**2)


def test_the_weighted_basis_functions_add_up_to_the_curve():
    x = np.linspace(0, 1, 5)
    fig = regression.basis_and_readings(x, 3 * x, lambda x: np.vander(x, 3))
    plt.close(fig)
    right = fig.axes[1]
    assert_allclose(drawn(right, "sum")[:, 1], sum(line.get_ydata() for line in right.lines[:3]))
