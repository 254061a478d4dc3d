"""What is particular to JupyterLab: its keys, its kernel, and a notebook that is opened again."""

import json

import nbformat
import numpy as np
import pytest
from browsing import assert_ellipses, centre, command, drag, watched_page
from playwright.sync_api import expect

import emlib


@pytest.fixture(scope="module")
def notebook(browser, server):
    """One notebook and kernel for all these tests: starting them takes longer than any test."""
    page, errors = watched_page(browser, height=1500)
    server.open(page, server.write(""))
    yield page, errors
    server.close(page)


@pytest.fixture
def page(notebook):
    page, errors = notebook
    yield page
    found, errors[:] = errors[:], []
    assert found == []


@pytest.fixture
def run(page):
    def run(*cells):
        page.evaluate("""sources => {
          const shared = jupyterapp.shell.currentWidget.content.model.sharedModel;
          const old = shared.cells.length;
          shared.insertCells(old, sources.map((source) => ({ cell_type: "code", source })));
          shared.deleteCellRange(0, old);
        }""", cells)  # fmt: skip
        expect(page.locator(".em-view")).to_have_count(0)
        command(page, "notebook:run-all-cells")
        page.wait_for_selector(".em-view")
        return page.locator(".em-player")

    return run


def ask(page, expression):
    """The value of a Python expression in the notebook's kernel, by way of JSON."""
    code = f"import json; print(json.dumps({expression}))"
    return json.loads(page.evaluate("""async code => {
      const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
      const future = kernel.requestExecute({ code });
      let text = "";
      future.onIOPub = ({ content }) => { text += content.text ?? content.evalue ?? "" };
      await future.done;
      return text;
    }""", code))  # fmt: skip


def parameters(page, of):
    expect(page.locator(".em-player")).to_have_attribute("aria-busy", "false")
    return emlib.GMM(*ask(page, f"[a.tolist() for a in {of}.arrays().values()]"))


EXPLORE = "import emlib\nx = emlib.explore()\nx"
STEPPER = """import emlib
t = emlib.tangents(emlib.load_faithful("eruptions"), emlib.GMM([0.4, 0.6], [3.4, 3.5], [0.25, 1.3]))
t"""
FLIPBOOK = """from emlib.views.flipbook import flipbook
flipbook(lambda n: emlib.plot.points(range(n)), [3, 30], "$N$")"""
PLAY = "import emlib\np = emlib.play(emlib.run(*emlib.iris_demo()))\np"


def test_players_step_on_their_own_and_keep_keys_from_jupyterlab(run, page, demo_trace):
    first, second = run(PLAY, PLAY).first, page.locator(".em-player").nth(1)
    expect(second).to_have_attribute("data-index", "0")
    first.get_by_label("Step forward").click()
    for key in ["ArrowRight", "ArrowDown", "a", "d", "d"]:  # JupyterLab: next cell, insert, delete
        page.keyboard.press(key)
    assert_ellipses(first, demo_trace[2].params)
    assert_ellipses(second, demo_trace[0].params)
    assert page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex") == 0
    expect(page.locator(".jp-CodeCell")).to_have_count(2)
    for _ in range(2):
        page.keyboard.press("Escape")
    expect(page.locator(".jp-CodeCell").first).to_be_focused()
    page.locator(".cm-content").first.click()
    page.keyboard.press("End")
    expect(first).to_have_attribute("data-index", "2")


def test_ctrl_s_saves_after_a_click_in_a_view_and_ctrl_z_stays_in_it(run, page):
    explorer = run(EXPLORE)
    explorer.get_by_label("K", exact=True).select_option("2")
    expect(page.locator(".em-mean")).to_have_count(2)
    explorer.get_by_label("Step forward").click()
    unsaved = "jupyterapp.shell.currentWidget.context.model.dirty"
    assert page.evaluate(unsaved)
    page.keyboard.press("ControlOrMeta+s")
    page.wait_for_function(f"!{unsaved}")
    page.keyboard.press("ControlOrMeta+z")
    expect(page.locator(".em-mean")).to_have_count(3)
    page.keyboard.press("a")  # JupyterLab would insert a cell
    expect(page.locator(".jp-CodeCell")).to_have_count(1)


def test_a_cleared_player_stops_drawing(run, page):
    player = run(PLAY)
    player.get_by_label("Play").click()
    page.evaluate("""() => {
      const request = requestAnimationFrame;
      window.ticks = 0;
      window.requestAnimationFrame = (f) => { ticks += f.name === "tick"; return request(f) };
    }""")
    page.wait_for_function("ticks > 3")
    command(page, "notebook:clear-all-cell-outputs")
    expect(player).to_have_count(0)
    page.evaluate("ticks = 0")
    page.wait_for_timeout(500)
    assert page.evaluate("ticks") == 0


HOLD = """import os, time
fits, answer = [], x._receive
def hold(message):
    fits.append(message)
    while not os.path.exists("released"):
        time.sleep(0.05)
    answer(message)
x._receive = hold"""


def test_a_fast_drag_skips_stale_starts_and_ends_on_the_last(run, server, page):
    player = run(EXPLORE, HOLD)  # the kernel is held up, so the drag is sure to outrun it
    mean = page.locator('.em-mean[data-k="1"]')
    target = drag(page, mean, 90, -60, steps=30)
    expect(page.get_by_text("Waiting for Python")).to_be_visible()
    (server.folder / "released").touch()
    start = parameters(page, "x.start")
    assert start.mu[1, 0] > 7 and ask(page, "len(fits)") == 2  # the first start, and the last
    np.testing.assert_allclose(centre(mean), target, atol=1)
    assert_ellipses(player, start)
    page.keyboard.press("End")
    assert_ellipses(player, emlib.run(emlib.iris_demo()[0], start, max_iter=300).params)


def test_the_stepper_and_python_follow_each_other(run, page):
    run(STEPPER)
    page.locator(".em-climb").click(position={"x": 250, "y": 100})
    expect(page.locator(".em-caption")).to_contain_text("Start at μ₀ = 2.")
    assert 2 < ask(page, "t.at") < 3
    ask(page, "setattr(t, 'at', 4.5)")
    expect(page.locator(".em-caption")).to_contain_text("Start at μ₀ = 4.5.")


def test_shown_as_a_widget_it_is_the_same_explorer(run, page):
    """As in Colab, and inside the upload button."""
    players = run(EXPLORE, "import ipywidgets\nipywidgets.VBox([x])")
    expect(players).to_have_count(2)
    players.last.get_by_label("K", exact=True).select_option("2")
    expect(page.locator(".em-mean")).to_have_count(4)
    assert ask(page, "len(x.start.pi)") == 2


def test_shift_enter_leaves_the_explorer_in_sight(run, page):
    run(FLIPBOOK.replace("from", "import emlib\nfrom", 1))
    page.set_viewport_size({"width": 1280, "height": 720})
    page.evaluate("""code => {
      const { content } = jupyterapp.shell.currentWidget;
      const prose = { cell_type: "markdown", source: "words\\n\\n".repeat(14) };
      content.model.sharedModel.insertCells(0, [prose, { cell_type: "code", source: code }, prose]);
    }""", EXPLORE)  # fmt: skip
    page.locator(".jp-CodeCell .cm-content").first.click()
    page.keyboard.press("Shift+Enter")
    page.wait_for_selector(".em-explorer")
    page.wait_for_timeout(500)  # for any scrolling to end
    expect(page.locator(".em-explorer")).to_be_in_viewport(ratio=0.95, timeout=5000)
    page.set_viewport_size({"width": 1280, "height": 1500})


# Holds up the loading of each widget's script until anywidget has given up on it.
STALL = """() => {
  const create = URL.createObjectURL;
  URL.createObjectURL = (blob) => {
    URL.createObjectURL = create;
    const wait = "await new Promise((resolve) => setTimeout(resolve, 2500));";
    return create(new Blob([wait, blob], { type: blob.type }));
  };
}"""


def test_a_widget_that_loads_late_still_hears_the_kernel(run, page, notebook):
    page.evaluate(STALL)
    run(EXPLORE)
    page.wait_for_function("Object.values(emlibLines).at(-1).model")
    page.get_by_label("K", exact=True).select_option("4")
    expect(page.locator(".em-mean")).to_have_count(4)
    expect(page.locator(".em-session")).to_be_hidden()
    errors = notebook[1]
    assert errors and all("Failed to initialize model" in error for error in errors)
    errors.clear()


def test_views_outlast_a_reload_a_restart_and_a_shutdown(server, browser):
    page, _ = watched_page(browser, height=2600)
    name = server.write("import emlib", "emlib.explore()", PLAY, STEPPER, FLIPBOOK)
    server.open(page, name)
    command(page, "notebook:run-all-cells")
    explorer, notices = page.locator(".em-explorer"), page.locator(".em-session")
    explorer.get_by_label("K", exact=True).select_option("2")
    expect(page.locator(".em-mean")).to_have_count(2)
    page.wait_for_selector(".em-flipbook")
    command(page, "docmanager:save")

    server.open(page, name)  # the kernel still holds K = 2, which the saved output does not
    expect(page.locator(".em-mean")).to_have_count(2)
    explorer.get_by_label("K", exact=True).select_option("4")
    expect(page.locator(".em-mean")).to_have_count(4)

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(notices).to_contain_text(["Run All Cells"] * 2)
    before = explorer.locator(".em-window").inner_html()
    drag(page, explorer.locator(".em-mean").last, 60, 40)
    expect(explorer).to_have_attribute("aria-busy", "false")
    assert explorer.locator(".em-window").inner_html() == before
    page.get_by_role("menuitem", name="Run", exact=True).click()  # the advice works
    page.get_by_text("Run All Cells", exact=True).click()
    expect(page.locator(".em-mean")).to_have_count(3)
    explorer.get_by_label("K", exact=True).select_option("1")
    expect(page.locator(".em-mean")).to_have_count(1)

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    explorer.get_by_label("K", exact=True).select_option("2")
    expect(notices.first).to_contain_text("Run All Cells")
    expect(explorer.get_by_label("K", exact=True)).to_have_value("1")
    server.close(page)

    page, _ = watched_page(browser, height=2600)
    server.open(page, name)
    expect(page.locator(".em-session")).to_contain_text(["Run All Cells"] * 2)
    for view in page.locator(".em-view").all():
        view.get_by_label("Step forward").click()
        expect(view.get_by_label("Step", exact=True)).to_have_value("1")
    expect(page.locator(".em-view")).to_have_count(4)
    expect(page.locator(".em-flipbook p")).to_have_text("$N$ = 30")
    assert "model not found" not in page.locator(".jp-Notebook").inner_text()

    notebook = nbformat.read(server.folder / name, as_version=4)
    notebook.cells[0].source += " "  # from someone else, and so not trusted
    nbformat.write(notebook, server.folder / "untrusted.ipynb")
    server.open(page, "untrusted.ipynb")
    expect(page.locator(".jp-OutputArea img:visible")).to_have_count(4)
    expect(page.locator(".em-view")).to_have_count(0)
    for text in page.locator(".jp-OutputArea-output").all_inner_texts():
        assert "Run All Cells" in text and len(text) < 80
    server.close(page)
