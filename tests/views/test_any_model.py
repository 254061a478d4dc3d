"""The scene and the stills of a reader's model, of data with holes, and of a series."""

import io
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from mixtures import AWKWARD, CHAIN, DRAWN_COINS, with_holes
from numpy.testing import assert_allclose
from own_models import COINS, HEADS, LINKAGE
from PIL import Image

import emlib
from emlib import plot
from emlib.views.scene.palette import tints
from emlib.views.scene.story import scene_for
from emlib.views.stills.slides import Slide

THETA = np.array([0.6, 0.5])


def texts(fig):
    return [
        text.get_text().strip() for text in fig.findobj(lambda artist: hasattr(artist, "get_text"))
    ]


def by_gid(ax, gid):
    return next(artist for artist in ax.collections if artist.get_gid() == gid)


def test_an_own_model_has_its_parameters_and_no_bound():
    trace = emlib.run(HEADS, THETA, tol=0, max_iter=2000, model=COINS)
    scene = emlib.play(trace).scene
    (track,) = scene["tracks"]
    assert_allclose(track["values"], [trace[index].params for index in track["indices"]])
    assert len(scene["frames"]) == 201 and scene["frames"][-1]["table"][1] == [
        "θ",
        "0.7968  0.5196",
    ]
    assert not scene["curve"]["bounded"] and {f["bound"] for f in scene["frames"]} == {None}
    assert_allclose(plot.objective(trace).lines[1].get_ydata()[::2], trace.objectives)
    for refused in (lambda: plot.gap(trace), lambda: plot.objective(trace, bound=True)):
        with pytest.raises(ValueError, match="no bound or gap"):
            refused()
    with pytest.raises(ValueError, match="no columns to choose"):
        emlib.play(trace, [0])


@pytest.mark.parametrize("model", [COINS, DRAWN_COINS])
def test_an_own_model_s_slides_and_movies(model, tmp_path):
    trace = emlib.run(HEADS, THETA, max_iter=1, model=model)
    slide = Slide(scene_for(trace), detailed=True)
    assert "0.6  0.5" in texts(slide.show(0))
    written = texts(slide.show(2))
    assert "0.713  0.5813" in written and "0.6  0.5" not in written
    assert ("share of heads" in written) == (model is DRAWN_COINS)
    assert not [text for text in written if "bound" in text]
    assert Image.open(emlib.save(trace, tmp_path / "a.gif", progress=False)).n_frames == 3


def test_a_picture_that_adds_axes_leaves_none_behind():
    def draw(ax, X, step):
        ax.figure.colorbar(ax.twinx().imshow([step.params]), ax=ax)

    slide = Slide(scene_for(emlib.run(HEADS, THETA, max_iter=1, model=replace(COINS, draw=draw))))
    assert len(slide.show(0).axes) == len(slide.show(1).axes) == 5


def test_own_pictures_are_few_and_small():
    trace = emlib.run(HEADS, THETA, tol=0, max_iter=2000, model=DRAWN_COINS)
    scene = emlib.play(trace).scene
    pictures = scene["pictures"]
    assert len(pictures["of"]) == len(scene["frames"]) == 41
    assert 10 < len(pictures["png"]) < 41 and sum(map(len, pictures["png"])) < 400_000


def test_an_error_in_draw_names_its_line():
    def draw(ax, X, step):
        ax.plot(step.q[:, 0])

    trace = emlib.run(HEADS, THETA, max_iter=1, model=replace(COINS, draw=draw))
    for show in (emlib.play, plot.filmstrip):
        with pytest.raises(TypeError) as caught:
            show(trace)
        line, hint = caught.value.__notes__
        assert line.endswith("in draw: ax.plot(step.q[:, 0])") and "step.q is None" in hint


@pytest.mark.parametrize(
    "pack",
    [
        lambda theta: {"t": theta, AWKWARD[0]: AWKWARD[1], "rest": np.full((30, 30), np.nan)},
        lambda theta: {"t": theta, "grows": [1.0] * int(1 + 5 * theta), "far": np.inf},
        lambda theta: {"t": theta, **{f"p{i}": np.arange(20) * theta for i in range(30)}},
    ],
)
def test_odd_parameters_and_a_hopeless_start(pack):
    model = emlib.Model(
        lambda y, p: LINKAGE.e_step(y, p["t"]),
        lambda y, q: pack(LINKAGE.m_step(y, q)),
        lambda y, p: LINKAGE.objective(y, p["t"]) if p["t"] else -np.inf,
    )
    trace = emlib.run(np.array([125, 18, 20, 34]), pack(0.0), max_iter=2, model=model)
    scene = json.loads(json.dumps(emlib.play(trace).scene, allow_nan=False))
    assert (
        scene["frames"][2]["caption"].endswith("rises by ∞.") and scene["curve"]["start_is_below"]
    )
    assert scene["tracks"][0]["name"] == "t" and len(scene["tracks"]) <= 4
    plot.filmstrip(trace, [0, -1]).savefig(io.BytesIO(), dpi=30)  # $\frac$ would raise as TeX
    assert "objective −∞" in texts(Slide(scene_for(trace)).show(0))


def test_a_page_of_an_own_model_needs_no_matplotlib(tmp_path):
    code = """import sys, emlib
sys.modules["matplotlib"] = sys.modules["latex2mathml"] = None
model = emlib.Model(lambda X, m: m, lambda X, q: q / 2, lambda X, m: -m * m)
emlib.save(emlib.run([0], 1.0, model=model), sys.argv[1])"""
    subprocess.run([sys.executable, "-c", code, tmp_path / "a.html"], check=True)
    assert '"kind":"blank"' in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_an_incomplete_row_is_a_line_with_a_ring_where_it_is_expected():
    iris, start = emlib.iris_demo()
    trace = emlib.missing.run(with_holes(iris), start, max_iter=2)
    X = trace.data.X
    rows = np.flatnonzero(np.isnan(X).sum(axis=1) == 1)
    for step in (trace[1], trace[3]):
        ax = plot.mixture(step)
        assert_allclose(by_gid(ax, "expected").get_offsets(), step.q.imputed[rows])
    for x, ends in zip(X[rows], by_gid(ax, "known").get_segments(), strict=True):
        across = np.transpose([ax.get_xlim(), ax.get_ylim()])
        assert_allclose(ends, np.where(np.isnan(x), across, x))
    ax = plot.mixture(X, trace.params)
    assert_allclose(
        by_gid(ax, "expected").get_offsets(), emlib.missing.impute(X, trace.params)[rows]
    )
    assert len(by_gid(plot.points(X), "known").get_segments()) == len(rows)
    scene = scene_for(trace)
    assert scene.notes[0] == "Empty rows are left out: 2 of 150."
    assert_allclose(scene.frames[2].shares.N_k / 148, trace[2].params.pi)


@pytest.mark.parametrize("columns", ["ozone", ["ozone", "solar"], ["wind", "temperature"]])
def test_holes_in_any_choice_of_columns(columns):
    air = emlib.load_airquality()
    columns = [air.columns[2], air.columns[3]] if columns[0] == "wind" else columns
    trace = emlib.missing.fit(air, 1, max_iter=1)
    scene = scene_for(trace, columns)
    dims, shares = scene.stage.dims, scene.frames[1].shares
    holed = np.isnan(air.X[:, dims]).any(axis=1)
    if holed.any():
        assert_allclose(shares.expected, trace[1].q.imputed[holed][:, dims])
    else:
        assert shares.expected is None and len(scene.notes) == 1
    if len(dims) == 1:
        assert_allclose(shares.bars[:, 0], scene.stage.density)
    json.dumps(emlib.play(trace, columns).scene, allow_nan=False)
    Slide(scene).show(2, 0.5)


def test_one_column_with_empty_rows_and_an_empty_column():
    x = np.array([1, 2, np.nan, 4, 7])
    scene = scene_for(emlib.missing.fit(x, 1))
    assert scene.stage.rows.tolist() == [0, 1, 3, 4] and scene.frames[1].shares.N_k == [4]
    with pytest.raises(ValueError, match="'x1' is empty"):
        plot.points(np.column_stack([x, x * np.nan]))


def test_a_series_is_coloured_by_gamma_beside_its_transitions():
    waits = emlib.load_geyser("waiting")
    trace = emlib.hmm.run(waits, CHAIN, max_iter=3)
    ax = plot.mixture(waits, trace.params)
    drawn = np.vstack(
        [np.hstack([d.get_offsets(), d.get_facecolors()[:, :3]]) for d in ax.collections]
    )
    wanted = np.column_stack([np.arange(299), waits.X, tints(trace.gamma)])
    assert_allclose(drawn[drawn[:, 0].argsort()], wanted)
    cells = [float(text.get_text()) for text in ax.child_axes[0].texts]
    assert_allclose(cells, trace.params.A.ravel(), atol=0.005)
    ax.figure.draw_without_rendering()
    assert ax.figure.bbox.count_contains(ax.child_axes[0].get_tightbbox().corners()) == 4


def test_a_long_series_shows_a_stretch_and_two_columns_a_plane():
    X = np.tile(emlib.load_geyser().X, (3, 1))
    trace = emlib.hmm.fit(X, 2, n_starts=1, max_iter=1)
    stage = scene_for(trace).stage
    assert stage.kind == "series" and stage.rows.tolist() == list(range(400))
    assert stage.notes[1] == "400 of the 897 steps; the fit uses all."
    plane = scene_for(trace, [0, 1])
    assert plane.stage.kind == "plane"
    assert_allclose(plane.frames[2].shapes.A, trace.params.A)
