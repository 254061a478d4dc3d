import numpy as np
import pytest
from artists import page

import emlib
from emlib.figures import mixtures


def drawn(ax, gid):
    return [line.get_xydata() for line in ax.lines if line.get_gid() == gid]


def test_each_fit_is_titled_with_its_own_log_likelihood():
    iris, start = emlib.iris_demo()
    fig = mixtures.side_by_side(iris, {"start": start, "end": emlib.run(iris, start).params})
    assert [ax.get_title().split()[-1] for ax in fig.axes] == ["−503.9", "−190.6"]


@pytest.mark.parametrize("covariance", [0, 1.2, -1.8])
def test_the_ellipses_lie_at_one_and_two_sigma_and_the_arrows_are_the_axes(covariance):
    Sigma = np.array([[4, covariance], [covariance, 1]])
    (ax,) = page(mixtures.tilting, (4, 1), [covariance], at=covariance).axes
    for radius, ring in zip((1, 2), drawn(ax, "ellipse"), strict=True):
        assert np.allclose((ring @ np.linalg.inv(Sigma) * ring).sum(axis=1), radius**2)
    tips = np.array([arrow.xy for arrow in ax.texts])
    assert np.allclose(tips.T @ tips, Sigma)
    assert tips[0] @ tips[1] == pytest.approx(0)


def test_the_marked_values_are_those_worked_by_hand():
    toy = emlib.GMM([0.6, 0.4], [0, 3], [1, 4])
    top, bottom = page(mixtures.sharing, toy, np.arange(-5, 8), at=1).axes
    assert np.allclose(np.vstack(drawn(top, "here")), [[1, 0.145], [1, 0.048]], atol=5e-4)
    assert np.allclose(np.vstack(drawn(bottom, "here")), [[1, 0.75], [1, 0.25]])


def test_every_peak_is_marked_and_nothing_else():
    (ax,) = mixtures.landscapes({"waves": lambda mu: np.cos(2 * np.pi * mu)}, -0.5, 2.9).axes
    assert np.allclose(drawn(ax, "peaks")[0][:, 0], [0, 1, 2], atol=0.01)


def test_a_short_sample_ends_with_all_its_points():
    iris, start = emlib.iris_demo()
    book = mixtures.sampling(*emlib.sample(start, 3), start, iris)
    assert [page["caption"][-1] for page in book.pages] == ["1", "2", "3"]


def test_a_point_against_the_trend_is_marked_as_further_away():
    (ax,) = mixtures.distances(np.array([[2, 1.6], [1.6, 2]]), np.array([[1, 1], [1, -1]])).axes
    written = [text.get_text() for text in ax.texts if text.get_text()]
    along, against = np.sqrt(2 / 3.6), np.sqrt(2 / 0.4)
    assert written == [f"(1, 1): Δ = {along:.2f}", f"(1, −1): Δ = {against:.2f}"]


def test_the_flower_is_measured_along_a_sepal_and_across_a_petal():
    iris = emlib.load_iris("sepal_length", "petal_width")
    drawing, data = mixtures.flowers(iris).axes
    ends = np.array([arrow.xy for arrow in drawing.texts[:4]])
    petal, sepal = (drawing.patches[i].get_xy() for i in (2, 5))
    assert np.allclose(ends[:2], [[0, 0], [0, sepal[:, 1].min()]])
    assert np.allclose(sorted(ends[2:, 0]), [petal[:, 0].min(), petal[:, 0].max()])
    assert np.array_equal(data.collections[0].get_offsets(), iris.X)
