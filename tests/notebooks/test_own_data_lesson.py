"""Lesson 12 with the reader's file in place of the example."""

from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest

import emlib
from emlib.data.table import EXAMPLE, PENGUINS
from emlib.figures import own_data

LESSON = Path(__file__).parents[2] / "notebooks" / "12_your_own_data.ipynb"
CELLS = {cell.id: cell for cell in nbformat.read(LESSON, as_version=4).cells}
# These never see the reader's file.
OF_THE_EXAMPLE = {"destination", "skew", "jacobian", "errors"}
# Fewer starts, halves and resamples, to keep the test short, and only the quick export.
EDITS = {
    "SAVE = False": "SAVE = True",
    '"diag"])': '"diag"], n_starts=2, tol=1e-3)',
    "range(6)]": "range(1)]",
    "range(200)": "range(3)",
    "em.gif": "em.svg",
}
pytestmark = pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the named cells in an empty folder. `run.scope` holds their variables."""
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")

    def run(*ids):
        for name in ids:
            code = CELLS[name].source
            for old, new in EDITS.items():
                code = code.replace(old, new)
            exec(code, run.scope)

    run.scope = {}
    run("setup", "first-look", "load", "upload")
    yield run
    plt.close("all")


def upload(run, name, text):
    piece = {"name": name, "size": len(text), "offset": 0}
    run.scope["uploaded"]._receive(None, piece, [text.encode()])


@pytest.mark.parametrize(("N", "D", "gap"), [(60, 1, 9), (9, 2, 0), (20, 30, 9)])
def test_it_runs_on_a_table_of_any_width_and_its_fit_works_the_next_day(run, N, D, gap):
    X = np.random.default_rng(0).normal(size=(N, D)) + gap * (np.arange(N) % 2)[:, None]
    frame = pd.DataFrame(X).add_prefix("長さ$_$")
    frame.to_csv("mine.csv", encoding="utf-8-sig")
    for name in ("em.html", "clusters.csv"):
        Path(name).write_text("mine")

    code = [i for i, cell in CELLS.items() if cell.cell_type == "code" and i not in OF_THE_EXAMPLE]
    scope = run.scope
    scope["PATH"] = "mine.csv"
    run(*code[code.index("columns") :])
    for number in plt.get_fignums():
        plt.figure(number).canvas.draw()

    np.testing.assert_array_equal(scope["trace"].data.X, X)
    if gap:
        assert scope["K"] == 2
    assert scope["folder"].name.startswith("mine-")
    clusters = pd.read_csv(scope["folder"] / "clusters.csv")["cluster"]
    assert len(clusters) == N
    assert Path("em.html").read_text() == Path("clusters.csv").read_text() == "mine"

    (scope["folder"] / "fit.npz").rename("fit.npz")
    frame.iloc[:2, ::-1].to_csv("new.csv", index=False)
    exec(
        CELLS["keep-notes"].source.split("```")[1].removeprefix("python"),
        {"emlib": emlib, "np": np},
    )
    assert pd.read_csv("new-clusters.csv")["cluster"].tolist() == clusters[:2].tolist()


def test_the_example_is_not_saved_in_place_of_a_lost_upload(run):
    run("columns")
    with pytest.raises(ValueError, match="No file of yours"):
        run("save")
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("second", "message"),
    [("a\n1.5\nlost\n7\n8", "has not been read"), ("a\n1.5\n3\n7\n8\n2", "has changed")],
)
def test_after_another_upload_no_cell_fits_or_saves_the_previous_file(run, second, message):
    upload(
        run, "first.csv", pd.DataFrame(emlib.load_faithful().X[:40], columns=["a", "b"]).to_csv()
    )
    run("columns", "choose", "incomplete", "keep", "play")
    upload(run, "second.csv", second)
    for name in ("choose", "halves", "bootstrap", "incomplete", "play", "save"):
        with pytest.raises(ValueError, match=message):
            run(name)
    assert not list(Path().iterdir())


def test_a_path_and_an_upload_together_are_refused(run):
    upload(run, "first.csv", "a\n1.5\n3\n7\n8\n2")
    run.scope["PATH"] = PENGUINS
    with pytest.raises(ValueError, match="two files"):
        run("columns")


def test_half_0_is_the_one_that_disagrees_with_the_whole_table(run):
    run("columns")
    X = run.scope["X"]
    half = np.random.default_rng(0).permutation(len(X))[: len(X) // 2]
    clusters = emlib.e_step(X, emlib.fit(X[half], 3).params).argmax(axis=1)
    whole = emlib.fit(X, 3).gamma.argmax(axis=1)
    assert round(emlib.compare_labels(clusters, whole).accuracy, 2) == 0.78


def test_the_example_is_iris_but_for_two_flowers():
    data = emlib.load_table(EXAMPLE, labels="Species", drop_missing=True)
    iris = emlib.load_iris()
    np.testing.assert_array_equal(data.X, np.delete(iris.X, [22, 86], axis=0))
    np.testing.assert_array_equal(data.labels, np.delete(iris.labels, [22, 86]))


def test_each_panel_of_pairs_shows_its_own_two_columns():
    iris = emlib.load_iris()
    fig = own_data.pairs(iris)
    axes = np.reshape(fig.axes, (4, 4))
    drawn = axes[3, 1].collections[0].get_offsets().tolist()
    assert sorted(drawn) == sorted(iris.X[:, [1, 3]].tolist())
    assert axes[3, 1].get_xlabel() == "sepal_width (cm)"
    assert axes[3, 0].get_ylabel() == "petal_width (cm)"
    assert sum(bar.get_height() for bar in axes[2, 2].patches) == 150
    plt.close(fig)


def test_a_refit_s_components_take_the_colours_of_the_clusters_that_they_share():
    trace = emlib.run(*emlib.iris_demo())
    pi, mu, Sigma = trace.params.pi, trace.params.mu, trace.params.Sigma
    extra = emlib.GMM([0.1, *(0.9 * pi[::-1])], [mu[0] - 9, *mu[::-1]], [Sigma[0], *Sigma[::-1]])
    assert own_data._matching_order(trace, extra) == [3, 2, 1, 0]
