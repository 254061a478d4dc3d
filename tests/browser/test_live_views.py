"""The explorer, the stepper and the player on a plain page, with this process as their Python."""

import numpy as np
import pytest
from browsing import assert_ellipses, centre, drag
from mixtures import AWKWARD, collapsing
from playwright.sync_api import expect

import emlib

# A page in Firefox is slow to open, so it gets the tests that depend on the browser's own ways.
in_both = pytest.mark.parametrize("engine", ["chromium", "firefox"])


def settled(page, logic):
    expect(page.locator(".em-view")).to_have_attribute("aria-busy", "false")
    return logic.trace


def mean(page, k):
    return page.locator(f'.em-mean[data-k="{k}"]')


def squares(page, k):
    return page.locator(f'.em-axis[data-k="{k}"]').all()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


@in_both
def test_stretching_turning_and_the_keyboard(page, mount):
    logic = mount(emlib.explore())
    handle = squares(page, 0)[0]
    target = drag(page, handle, 30, -110)
    start = settled(page, logic)[0].params
    assert start.Sigma[0, 0, 1] > 0.05
    assert np.linalg.eigvalsh(start.Sigma[0])[0] == pytest.approx(0.25)  # the other axis
    np.testing.assert_allclose(centre(handle), target, atol=1)
    assert_ellipses(page.locator(".em-player"), start)

    mean(page, 2).focus()
    page.keyboard.press("Shift+ArrowLeft")
    moved = settled(page, logic)[0].params.mu[2]
    assert moved[0] < 7.4 and moved[1] == pytest.approx(2.5)


def test_a_drag_asks_python_once_for_each_place_and_before_it_draws(page, mount):
    mount(emlib.explore())
    page.evaluate("""() => {
      const { session, player } = view, { afterDraw } = player;
      window.seen = [];
      session.request = () => seen.push("ask");
      player.afterDraw = () => { seen.push("draw"); afterDraw() };
    }""")
    x, y = centre(mean(page, 1))
    page.mouse.move(x, y)
    page.mouse.down()
    page.evaluate("seen.length = 0")
    for dx in (20, 40):
        page.mouse.move(x + dx, y)
    assert page.evaluate("seen") == ["ask", "draw"] * 2


def test_touch(page, mount):
    logic = mount(emlib.explore())
    x, y = centre(mean(page, 1))
    screen = page.context.new_cdp_session(page)
    for kind, dy in [("Start", 0), ("Move", 30), ("Move", 60), ("Move", 120), ("End", None)]:
        points = [] if dy is None else [{"x": x, "y": y - dy}]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    assert settled(page, logic)[0].params.mu[1, 1] > 1.3


def test_a_collapsed_component_can_be_carried_back_and_that_undone(page, mount):
    logic = mount(emlib.explore(sandbox=True))
    x, y = centre(mean(page, 1))
    page.mouse.click(x + 170, y + 30)
    assert len(settled(page, logic).data) == 151
    drag(page, mean(page, 1), 172, 31)
    for handle in squares(page, 1):
        drag(page, handle, *(0.6 * np.subtract(centre(mean(page, 1)), centre(handle))))
    collapse = settled(page, logic)
    assert np.linalg.eigvalsh(collapse.params.Sigma[1])[0] < 1e-6
    expect(page.locator(".em-alarm")).to_contain_text("Component 1 collapsed onto a single point")

    page.keyboard.press("End")
    for handle in squares(page, 1):  # in reach, however small the ellipse
        assert np.hypot(*np.subtract(centre(handle), centre(mean(page, 1)))) > 25
    drag(page, mean(page, 1), -200, -110)
    revived = settled(page, logic)
    assert revived.status == "converged" and revived[0].params.Sigma[1].diagonal().min() > 0.01
    expect(page.locator(".em-alarm")).to_be_hidden()

    page.keyboard.press("Control+z")
    assert settled(page, logic)[0].params == collapse[0].params
    for _ in range(4):  # a whole drag is one step back
        press(page, "Undo")
    assert settled(page, logic)[0].params == emlib.iris_demo()[1] and len(logic.trace.data) == 150
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()


@in_both
def test_the_sandbox(page, mount):
    iris, start = emlib.iris_demo()
    on_a_point = emlib.GMM(start.pi, [*start.mu[:2], [7.9, 2.0]], start.Sigma)
    logic = mount(emlib.explore(iris, on_a_point, sandbox=True))
    page.get_by_label("true labels").check()
    species = ["setosa", "versicolor", "virginica"]
    expect(page.locator(".em-legend span")).to_have_text(species)
    x, y = centre(mean(page, 2))
    page.mouse.click(x, y)
    assert settled(page, logic).data.X[:, 0].max() == 7.7
    page.mouse.dblclick(x, y + 150)
    assert len(settled(page, logic).data) == 150
    expect(page.locator(".em-legend span")).to_have_text([*species, "added"])  # markers in order
    press(page, "Reset")
    assert (settled(page, logic).data.X == iris.X).all()


@in_both
def test_a_clicker_steps_the_run_even_from_a_menu(page, mount):
    logic = mount(emlib.explore())
    player, K = page.locator(".em-player"), page.get_by_label("K", exact=True)
    K.focus()
    page.keyboard.press("ArrowDown")
    start = settled(page, logic)[0].params
    page.keyboard.press("PageDown")
    expect(player).to_have_attribute("data-index", "1")
    expect(K).to_have_value("4")
    assert settled(page, logic)[0].params == start
    for control in (page.get_by_text("true labels"), page.get_by_text("Random start")):
        control.click()
        expect(player).to_be_focused()


def test_a_failure_is_told_beside_the_picture_and_can_be_dismissed(page, mount):
    trace = collapsing()
    logic = mount(emlib.explore(trace.data, trace[0].params))
    alarm, stage = page.locator(".em-alarm"), page.locator(".em-stage").bounding_box()
    assert alarm.bounding_box()["x"] >= stage["x"] + stage["width"]
    expect(page.locator(".em-badge").last).to_have_class("em-badge em-failed")  # on top
    alarm.get_by_label("Dismiss").click()
    expect(alarm).to_be_hidden()
    last = len(logic.trace) - 1
    for key, index in [("ArrowRight", 1), ("End", last), ("ArrowLeft", last - 1)]:
        page.keyboard.press(key)
        expect(page.locator(".em-player")).to_have_attribute("data-index", str(index))
        expect(alarm).to_be_visible(visible=index == last)


def test_a_refusal_changes_nothing_and_goes_with_the_next_step(page, mount):
    mount(emlib.explore([1.0, 2.0, 4.0], K=1))
    page.get_by_label("K", exact=True).select_option("5")
    expect(page.locator(".em-session")).to_contain_text("K = 5 needs as many different points")
    expect(page.get_by_label("K", exact=True)).to_have_value("1")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    page.get_by_label("Step forward").click()
    expect(page.locator(".em-session")).to_be_hidden()

    page.evaluate("view.session.request({ '<b>': 1 })")  # as from a malformed link
    expect(page.locator(".em-session")).to_contain_text("Nothing was changed.")
    page.get_by_label("K", exact=True).select_option("2")
    expect(page.locator(".em-mean")).to_have_count(2)


def test_controls_and_awkward_names(page, mount):
    iris = emlib.load_iris()
    logic = mount(emlib.explore(emlib.Dataset(iris.X, ("a", "b", *AWKWARD), iris.labels)))
    player = page.locator(".em-player")
    for axis, index in (("x", 2), ("y", 3)):
        page.get_by_label(axis, exact=True).select_option(index=index)
    page.get_by_label("K", exact=True).select_option("4")
    before = settled(page, logic)
    expect(page.locator(".em-stage .em-axis-title")).to_have_text(list(AWKWARD))
    assert_ellipses(player, before[0].params)
    page.get_by_label("x", exact=True).select_option(index=3)  # the other axis's column
    np.testing.assert_allclose(settled(page, logic).params.mu, before.params.mu[:, ::-1])
    page.get_by_label("model").select_option(label="K-means")
    expect(page.locator(".em-border").first).to_be_attached()
    expect(page.locator(".em-axis")).to_have_count(0)
    page.get_by_label("model").select_option(label="Variational")
    expect(page.locator(".em-key-bound")).to_have_text("γ held")


@pytest.mark.parametrize("offered", [True, False], ids=["desktop", "iPhone"])
@in_both
def test_full_screen(page, mount, offered):
    page.evaluate(
        "on => Object.defineProperty(document, 'fullscreenEnabled', {value: on})", offered
    )
    page.add_style_tag(content="body { contain: strict; width: 900px; height: 700px }")
    mount(emlib.explore())
    player = page.locator(".em-player")
    page.get_by_label("Full screen").click()
    expect(player).not_to_have_css("font-size", "14px")
    page.wait_for_function("""() => {
      const { x, y, width, height } = view.root.getBoundingClientRect();
      return !x && !y && width === innerWidth && height === innerHeight;
    }""")
    before = page.locator(".em-stage").bounding_box()
    page.locator(".em-notes").evaluate("e => e.textContent = '100 of 112 iterations'")
    assert page.locator(".em-stage").bounding_box() == pytest.approx(before, abs=0.1)
    page.keyboard.press("f")
    expect(player).to_have_css("font-size", "14px")


def test_the_player_takes_colours(page, mount, demo_trace):
    mount(emlib.play(demo_trace, colors=["teal", (1, 0, 0)]))
    colours = [part.get_attribute("color") for part in page.locator(".em-component").all()]
    assert colours == ["#008080", "#ff0000", "#009e73"]


@in_both
def test_stepping_along_the_bounds_and_restarting(page, mount):
    start = emlib.GMM([0.4, 0.6], [3.4, 3.5], [0.25, 1.3])
    step = mount(emlib.tangents(emlib.load_faithful("eruptions"), start)).climb.trace[2]
    caption, picture = page.locator(".em-caption"), page.locator(".em-climb")
    expect(page.get_by_role("button", name="M step")).to_be_disabled()
    press(page, "E step")
    expect(page.locator("b.em-gap")).to_have_text("0.00")
    expect(page.locator("path.em-bound")).to_have_css("stroke-dasharray", "none")
    press(page, "M step")
    expect(page.locator("b.em-gap")).to_have_text(f"{step.objective - step.bound:.2f}")
    page.keyboard.press("End")
    expect(caption).to_contain_text("at 4.3")

    picture.click(position={"x": 0.35 * picture.bounding_box()["width"], "y": 100})
    expect(caption).to_contain_text("Start at μ₀ = 2.")
    page.keyboard.press("End")
    expect(caption).to_contain_text("at 2.01")
    page.get_by_label("Start of μ₀").press("ArrowRight")
    expect(caption).to_contain_text("Start at μ₀ = 2.")
