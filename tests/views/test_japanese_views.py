import json
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest

import emlib
from emlib import plot
from emlib.views.flipbook import flipbook
from emlib.views.live import restore
from emlib.views.scene.story import scene_for
from emlib.views.stills.lettering import breadth, wrapped
from emlib.views.stills.slides import Slide
from emlib.views.web.wording import words

pytestmark = [pytest.mark.usefixtures("japanese"), pytest.mark.filterwarnings("error:Glyph")]

NOT_WORDS = {"mathml", "equations", "shares", "recipe", "pages"}
SIX = [1.0, 2, 3, 4, 7, 9]
START = emlib.GMM([0.5, 0.5], [[2.0], [6.0]], [[[4.0]], [[4.0]]])


def texts(value):
    if isinstance(value, dict):
        value = [part for name, part in value.items() if name not in NOT_WORDS]
    if isinstance(value, list | tuple):
        return [text for part in value for text in texts(part)]
    return [value] if isinstance(value, str) else []


VIEWS = {
    "player": lambda: emlib.play(emlib.run(*emlib.iris_demo()), labels=True),
    "K-means": lambda: emlib.play(emlib.kmeans.run(SIX, emlib.kmeans.Centres(START.mu))),
    "holes": lambda: emlib.play(emlib.missing.fit(emlib.load_airquality(), 1, n_starts=1)),
    "explorer": emlib.explore,
    "variational": lambda: emlib.explore(SIX, START, model="variational"),
    "stepper": lambda: emlib.tangents(SIX, START),
    "flipbook": lambda: flipbook(lambda x: plot.points([x, 0]), [1]),
}


@pytest.mark.parametrize("kind", VIEWS)
def test_a_view_holds_no_english(kind):
    view = VIEWS[kind]()
    shown = [repr(view), *texts(view.standalone())]
    assert [text for text in shown if re.search("[A-Za-z]{2,} [a-z]{2,}", text)] == []
    assert view.still().startswith(b"\x89PNG")


def test_the_browser_is_given_every_word_in_japanese():
    table = words()
    assert table.pop("language") == "ja"
    assert [text for text in table.values() if text.isascii()] == []


def test_only_the_bundled_names_are_translated():
    iris = emlib.load_iris("sepal_length", "petal_width")
    ax = plot.points(iris, labels=True)
    assert ax.get_xlabel() == "がく片の長さ (cm)"
    assert ax.get_legend().get_texts()[0].get_text() == "セトサ"
    assert (iris.columns[0], iris.labels[0]) == ("sepal_length", "setosa")
    ax = plot.points(emlib.Dataset(iris.X, iris.columns, iris.labels), labels=True)
    assert ax.get_xlabel() == "sepal_length"
    assert ax.get_legend().get_texts()[0].get_text() == "setosa"
    plt.close("all")


def test_tables_translate_only_the_bundled_names():
    iris, start = emlib.iris_demo()
    own = emlib.Dataset(iris.X, iris.columns, iris.labels)
    for data, species, column in [(iris, "セトサ", "花弁の幅"), (own, "setosa", "petal_width")]:
        trace = emlib.run(data, start)
        comparison = emlib.compare_labels(trace)
        assert comparison.table()[1][0] == species
        assert comparison.labels[0] == "setosa"
        assert trace.summary.rows[-1][0] == column


def test_an_explorer_restored_from_its_recipe_keeps_the_translations():
    logic = restore(json.loads(json.dumps(emlib.explore().standalone()["recipe"])))
    assert logic.view()["columns"][0] == "がく片の長さ"


@pytest.mark.parametrize("name", ["a.pdf", "a.png", "a.svg", "a.gif", "a-{}.png"])
def test_every_format_has_its_glyphs(name, tmp_path, caplog):
    trace = emlib.run(SIX, START)[1:2]
    assert emlib.save(trace, tmp_path / name, title="六つの点", progress=False).stat().st_size
    assert "findfont" not in caplog.text


def test_axes_of_the_readers_own_have_the_glyphs():
    fig, (left, right) = plt.subplots(1, 2)
    trace = emlib.run(SIX, START)
    plot.objective(trace, left, bound=True)
    plot.mixture(trace, ax=right)
    fig.canvas.draw()
    assert (left.get_ylabel(), right.get_ylabel()) == ("対数尤度", "密度")
    plt.close(fig)


def test_a_slide_of_few_points_still_has_its_worked_numbers():
    assert Slide(scene_for(emlib.run(SIX, START)[:2]), detailed=True).boards


def test_a_page_declares_its_language(tmp_path):
    page = emlib.save(emlib.run(SIX, START), tmp_path / "em.html").read_text(encoding="utf-8")
    assert '<html lang="ja">' in page and "<title>EM を" in page


def test_lines_are_filled_by_width_and_never_begin_with_punctuation():
    text = "各点を、混合要素に分けます。 対数尤度は 12.5 増えます。" * 4
    for width in np.linspace(1.5, 4, 12):
        lines = wrapped(text, width, 10).split("\n")
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")
        assert all(width - 0.9 < breadth(line) * 10 <= width for line in lines[:-1])
        assert not any(line[0] in "、。." for line in lines)
