import io
import warnings

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest
from mixtures import AWKWARD, awkwardly_named, mahalanobis, random_problem
from numpy.testing import assert_allclose

import emlib
from emlib import plot
from emlib.views.flipbook import flipbook
from emlib.views.scene.palette import tints
from emlib.views.scene.story import scene_for
from emlib.views.stills.filmstrip import sheet
from emlib.views.stills.slides import Slide


@pytest.mark.parametrize("seed", [0, 1, 4, 5])
def test_every_ellipse_lies_at_its_stated_radius(seed):
    X, params = random_problem(seed)
    dims = [X.shape[1] - 1, 0]
    ax = plot.mixture(X, params, columns=dims)
    ellipses = [line for line in ax.lines if line.get_gid()]
    assert len(ellipses) == 2 * len(params.pi)
    for line in ellipses:
        k, radius = map(int, line.get_gid().split("-")[1:])
        Sigma = params.Sigma[k][np.ix_(dims, dims)]
        assert_allclose(mahalanobis(line.get_xydata(), params.mu[k, dims], Sigma), radius)


def test_points_are_tinted_by_responsibility(demo_trace):
    step = demo_trace[1]
    dots = plot.mixture(step).collections
    drawn = np.vstack([np.hstack([d.get_offsets(), d.get_facecolors()[:, :3]]) for d in dots])
    order = np.argsort(step.gamma.argmax(axis=1), kind="stable")
    assert_allclose(drawn, np.hstack([step.data.X, tints(step.gamma)])[order])


def test_stills_draw_on_the_axes_given_and_change_no_setting(demo_trace):
    before = dict(matplotlib.rcParams)
    fig, axes = plt.subplots(2, 4)
    assert plot.points(demo_trace.data, ax=axes[0, 0]).get_xlabel() == "sepal_length (cm)"
    assert plot.components(demo_trace.params, ax=axes[0, 1]) is axes[0, 1]
    curve = plot.objective(demo_trace, ax=axes[0, 2]).lines[1]
    assert_allclose(curve.get_ydata()[::2], demo_trace.objectives)
    gaps = [step.objective - step.bound for step in demo_trace[2::2]]
    assert_allclose(plot.gap(demo_trace, ax=axes[0, 3]).lines[0].get_ydata(), gaps)
    assert plot.filmstrip(demo_trace, ax=axes[1]) is fig
    assert axes[1, 3].get_title("left").startswith("iteration 44, M step")
    assert plt.get_fignums() == [fig.number] and dict(matplotlib.rcParams) == before


def test_names_appear_as_typed_and_have_glyphs():
    ax = plot.mixture(awkwardly_named(), labels=True)
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # a missing glyph is only a warning
        ax.figure.savefig(io.BytesIO())  # and $\frac$ would raise if it were read as TeX
    assert (ax.get_xlabel(), ax.get_ylabel()) == AWKWARD
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["$b$", "<b>a</b>", "_c"]


def test_long_names_lose_their_middle():
    names = ("How satisfied were you with the whole of the course? (1 to 10)", "長" * 30)
    ax = plot.points(emlib.Dataset(np.eye(2), names, [names[1], ""]), labels=True)
    assert ax.get_xlabel() == "How satisfied were …e course? (1 to 10)"
    assert ax.get_ylabel() == ax.get_legend().get_texts()[1].get_text() == f"{'長' * 9}…{'長' * 9}"


def test_the_sheet_of_an_empty_component_shows_it_and_cuts_nothing_off():
    iris, start = emlib.iris_demo()
    fig = sheet(emlib.run(iris, emlib.GMM(start.pi, [[5, 0.3], [6, 2], [90, 90]], start.Sigma)))
    fig.draw_without_rendering()
    ax = fig.axes[0]
    assert ax.get_tightbbox().y1 <= fig.bbox.y1
    assert ax.texts[2].get_text() == "2" and ax.viewLim.contains(*ax.texts[2].xy)


def test_the_lowest_panel_of_each_column_has_an_axis(demo_trace):
    axes = plot.filmstrip(demo_trace, range(5)).axes
    assert [bool(ax.get_xlabel()) for ax in axes[:5]] == [False, False, True, True, True]


def test_a_slide_keeps_its_legend_off_the_curve_and_its_equations_legible():
    trace = emlib.variational.run(*emlib.iris_demo(), max_iter=1)
    slide = Slide(scene_for(trace), detailed=True)
    slide.show(2)
    assert slide.chart.get_legend().get_window_extent().y0 >= slide.chart.bbox.y1 - 1
    assert slide.equations["M"].get_fontsize() >= 11


def test_borders_stay_true_between_the_steps_of_a_movie():
    iris, start = emlib.iris_demo()
    trace = emlib.kmeans.run(iris, emlib.kmeans.Centres(start.mu), max_iter=1)
    slide = Slide(scene_for(trace))
    slide.show(2, 0.5)
    ends = np.vstack([line.get_xydata() for line in slide.picture.lines[:3]])
    mu = (start.mu + trace.params.mu) / 2
    distances = np.sort(np.linalg.norm(ends[np.isfinite(ends[:, 0]), None] - mu, axis=2))
    assert len(distances) >= 4
    assert_allclose(distances[:, 0], distances[:, 1])


@pytest.mark.parametrize(
    ("columns", "titles"),
    [
        (0, ["sepal_length (cm)", "density"]),
        (np.int64(1), ["petal_width (cm)", "density"]),
        (np.array([1, 0]), ["petal_width (cm)", "sepal_length (cm)"]),
        (np.array(["petal_width"]), ["petal_width (cm)", "density"]),
        (["petal_width", 0], ["petal_width (cm)", "sepal_length (cm)"]),
    ],
)
def test_columns_as_a_number_or_an_array(demo_trace, columns, titles):
    ax = plot.mixture(demo_trace, columns=columns)
    assert [ax.get_xlabel(), ax.get_ylabel()] == titles


@pytest.mark.parametrize("columns", [2, 0.5, [], [0, 0], [True, False], np.eye(2, dtype=int)])
def test_other_columns_are_refused(demo_trace, columns):
    with pytest.raises(ValueError, match="column"):
        plot.mixture(demo_trace, columns=columns)


def test_stills_take_colours(demo_trace):
    colors = ["red", "#00ff00"]
    for ax in (
        plot.mixture(demo_trace, colors=colors),
        plot.components(demo_trace.params, colors=colors),
        plot.filmstrip(demo_trace, [2], colors=colors).axes[0],
    ):
        assert [line.get_color() for line in ax.lines[::2]] == [
            "#ff0000",
            "#00ff00",
            plot.COLOURS[2],
        ]
    dots = plot.points(np.eye(2), np.eye(2), colors=colors).collections
    assert_allclose([d.get_facecolors()[0, :3] for d in dots], np.eye(3)[:2])


def test_k_means_shows_its_distortion():
    iris, start = emlib.iris_demo()
    trace = emlib.kmeans.run(iris, emlib.kmeans.Centres(start.mu))
    J = [emlib.kmeans.distortion(iris, step.params) for step in trace]
    ax = plot.objective(trace)
    assert_allclose(ax.lines[1].get_ydata(), J)
    assert ax.get_ylabel() == "distortion J" and 0 < ax.get_ylim()[0] < J[-1] < ax.get_ylim()[1]
    assert sheet(trace).axes[0].get_title("left") == "start\ndistortion J 148.53"
    assert (
        emlib.play(trace).scene["frames"][2]["caption"].endswith(f"J falls by {J[0] - J[2]:.0f}.")
    )


def test_bad_requests_are_explained(demo_trace):
    with pytest.raises(ValueError, match="Did you mean 'petal_width'"):
        plot.mixture(demo_trace, columns="petal_widht")
    with pytest.raises(ValueError, match="has none"):
        plot.points([1, 2, 3], labels=True)
    with pytest.raises(ValueError, match="Expected a trace"):
        emlib.play(demo_trace.params)
    with pytest.raises(ValueError, match="89 steps"):
        plot.filmstrip(demo_trace, [0, 200])


def test_a_flipbook_has_a_page_a_value_and_leaves_no_figure_open():
    book = flipbook(lambda n: plot.points(np.arange(n)), [3, 30], "N")
    assert [page["caption"] for page in book.pages] == ["N = 3", "N = 30"]
    assert book._repr_mimebundle_()["image/png"] == book.pages[1]["picture"]
    assert book.pages[0]["picture"] != book.pages[1]["picture"] and not plt.get_fignums()
