"""A lecturer's own example: a handful of points, saved bounds, and numbering from 1."""

import csv

import numpy as np
import pytest
from matplotlib.patches import StepPatch
from PIL import Image

import emlib
from emlib.views.stills.bounds import BoundSlide

SIX = [1, 2, 3, 4, 7, 9]
GUESS = emlib.GMM([0.5, 0.5], [2, 6], [4, 4])


def marked(ax, gid):
    return [line for line in ax.lines if line.get_gid() == gid]


def has_histogram(ax):
    return any(isinstance(patch, StepPatch) for patch in ax.patches)


def test_a_handful_is_drawn_as_pies_under_curves_that_fill_the_picture():
    ax = emlib.plot.mixture(emlib.run(SIX, GUESS)[1])
    assert not has_histogram(ax)
    assert {pie.get_xdata()[0] for pie in marked(ax, "pie")} == set(SIX)
    tallest = max(max(line.get_ydata()) for line in ax.lines if line.get_gid() != "pie")
    assert 0.8 < tallest / ax.get_ylim()[1] < 1


def test_tied_points_are_all_seen():
    ax = emlib.plot.points([1, 4, 4, 4])
    assert len({tuple(pie.get_xydata()[0]) for pie in marked(ax, "pie")}) == 4


def test_more_than_a_handful_is_a_histogram():
    ax = emlib.plot.mixture(np.linspace(0, 9, 21), GUESS)
    assert has_histogram(ax) and not marked(ax, "pie")


@pytest.fixture(scope="module")
def bounds():
    return emlib.tangents(SIX, emlib.GMM([0.5, 0.5], [4, 6], [4, 4]))


def test_each_slide_of_the_bounds_adds_its_half_step(bounds):
    slide, path = BoundSlide(bounds.climb), bounds.climb.path
    for index, counts in enumerate([(0, 0, 0), (1, 0, 0), (1, 1, 0), (2, 1, 1), (2, 2, 1)]):
        ax = slide.show(index).axes[0]
        assert tuple(len(marked(ax, gid)) for gid in ("bound", "ascent", "gap")) == counts
    assert marked(ax, "ascent")[1].get_xdata()[[0, -1]] == pytest.approx(path[1:3])
    step = bounds.climb.trace[2]
    assert marked(ax, "gap")[0].get_ydata() == pytest.approx([step.bound, step.objective])


def test_the_bounds_are_saved_like_a_run(bounds, tmp_path):
    emlib.save(bounds, tmp_path / "b.png", size=(5, 3))
    assert Image.open(tmp_path / "b.png").size == (800, 480)
    emlib.save(bounds, tmp_path / "b{}.svg", size=(3, 2), bare=True)
    assert len(list(tmp_path.glob("b*.svg"))) == len(bounds.climb.trace)
    page = emlib.save(bounds, tmp_path / "b.html", title="</script>").read_text("utf-8")
    assert page.count("</script>") == 1 and '"kind":"stepper"' in page
    with pytest.raises(ValueError, match="no columns or colors"):
        emlib.save(bounds, tmp_path / "b.pdf", colors=["red"])


@pytest.fixture
def from_one():
    emlib.set_numbering(1)
    yield
    emlib.set_numbering(0)


def test_numbering_from_one_agrees_everywhere(from_one, tmp_path):
    trace = emlib.run([1, 2, 3, 4, 9], emlib.GMM([0.5, 0.5], [2, 9], [2, 0.5]))
    assert "Component 2 collapsed onto a single point (row 5)" in trace.message
    assert trace.failure.component == 1 and trace.failure.rows == (4,)

    board = emlib.worked(trace[1])
    assert board.head[0][1:6] == ["1", "2", "3", "4", "5"]
    assert "μ₂ = 9" in repr(board) and "₀" not in repr(board)
    assert [text.get_text() for text in emlib.plot.mixture(trace[1]).texts] == ["1", "2"]
    assert [row[0] for row in trace.params.table()] == ["k", "1", "2"]

    emlib.save_clusters(trace, tmp_path / "c.csv")
    *_, last = csv.DictReader((tmp_path / "c.csv").read_text("utf-8-sig").splitlines())
    assert (last["row"], last["cluster"]) == ("5", "2")
    assert float(last["responsibility_2"]) == pytest.approx(1)


def test_no_other_numbering_is_taken():
    with pytest.raises(ValueError, match="0 or at 1"):
        emlib.set_numbering(2)
