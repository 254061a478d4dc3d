"""What a view hands to a notebook or a site, and what it needs in order to do so."""

import json
import re
import subprocess
import sys
from types import SimpleNamespace

import pytest
from mixtures import awkwardly_named

import emlib
from emlib.views.web import WEB, output
from emlib.views.web.wording import words

WIDGET = "application/vnd.jupyter.widget-view+json"


@pytest.fixture
def explorer(monkeypatch):
    monkeypatch.delenv("EMLIB_VIEWS")
    monkeypatch.setenv("JPY_SESSION_NAME", "lesson.ipynb")  # as Jupyter's server does
    explorer = emlib.explore(emlib.Dataset([[1, 2, 987654], [2, 1, 0], [4, 4, 0], [0, 3, 0]]), K=1)
    monkeypatch.setattr(explorer, "still", lambda: b"")
    return explorer


def test_jupyterlab_gets_no_widget_that_could_go_missing(explorer):
    bundle, _ = explorer._repr_mimebundle_()
    assert bundle.keys() == {"text/html", "image/png", "text/plain"}
    assert "987654" not in bundle["text/html"]  # a column that is not drawn is not saved


def test_other_front_ends_get_the_widget(explorer, monkeypatch):
    monkeypatch.delenv("JPY_SESSION_NAME")
    assert explorer._repr_mimebundle_()[0][WIDGET]["model_id"] == explorer.model_id


def test_colab_gets_the_widget_and_its_metadata(explorer, monkeypatch):
    colab = SimpleNamespace(
        enable_custom_widget_manager=lambda: None, _widgets=SimpleNamespace(_installed_url="here")
    )
    monkeypatch.setitem(sys.modules, "google.colab.output", colab)
    bundle, metadata = explorer._repr_mimebundle_()
    assert WIDGET in bundle and metadata[WIDGET]["colab"]["custom_widget_manager"]["url"] == "here"


def test_a_site_gets_json(explorer, monkeypatch):
    monkeypatch.setenv("EMLIB_VIEWS", "json")
    bundle, _ = explorer._repr_mimebundle_()
    assert bundle.keys() == {output.MIME, "image/png", "text/plain"}
    view = json.loads(json.dumps(bundle[output.MIME]))
    assert view["kind"] == "explorer" and view["recipe"]["data"]["X"][0] == [1, 2, 987654]


def test_no_name_becomes_markup(monkeypatch):
    monkeypatch.delenv("EMLIB_VIEWS")
    html = emlib.play(awkwardly_named(), labels=True, title="<!--")._repr_mimebundle_()["text/html"]
    assert re.findall(r"<([a-z/!]+)", html) == [
        "div",
        "img",
        "p",
        "/p",
        "script",
        "/script",
        "/div",
    ]


@pytest.mark.parametrize(("colors", "message"), [("red", "a list"), (["red", "url(x)"], "url")])
def test_bad_colours_are_refused(demo_trace, colors, message):
    with pytest.raises(ValueError, match=message):
        emlib.play(demo_trace, colors=colors)


def test_the_javascript_asks_only_for_words_that_there_are():
    source = "".join(path.read_text("utf-8") for path in WEB.iterdir() if path.name.endswith(".js"))
    asked = set(re.findall(r'(?:say|iconButton|textButton)\("(\w+)"', source))
    assert len(asked) > 25 and asked <= words().keys()


LIGHT = """
import json, sys
for name in "scipy pandas matplotlib ipywidgets anywidget PIL latex2mathml".split():
    sys.modules[name] = None
import emlib
from emlib.views import live
from emlib.views.scene.payload import payload
from emlib.views.scene.story import scene_for

trace = emlib.run(*emlib.iris_demo())
print(len(payload(scene_for(trace))["frames"]))
explorer, stepper = map(live.restore, json.load(sys.stdin))
for logic, changes in [(explorer, {}), (explorer, {"model": "kmeans"}), (stepper, {"at": 3})]:
    print(*json.loads(live.respond(logic, json.dumps(logic.setting | changes))))
del sys.modules["latex2mathml"]
emlib.save(trace, sys.argv[1])
"""


def test_scenes_answers_and_pages_need_no_heavy_package(tmp_path):
    stepper = emlib.tangents([1, 2, 4, 5], emlib.GMM([0.5, 0.5], [1, 4], [1, 1]))
    recipes = json.dumps([view.standalone()["recipe"] for view in (emlib.explore(), stepper)])
    command = [sys.executable, "-c", LIGHT, tmp_path / "em.html"]
    printed = subprocess.check_output(command, input=recipes, text=True)
    assert printed == "89\n" + "setting scene\n" * 3
    assert "math" in (tmp_path / "em.html").read_text("utf-8")
