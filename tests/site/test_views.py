"""Players, the explorer and the stepper, and links to a start."""

import base64
import json
from urllib.parse import parse_qs, urlsplit

import pytest
from browsing import assert_ellipses, drag
from playwright.sync_api import expect
from visiting import DESKTOP, PHONE, view

import emlib
from emlib.views.experiment import MODELS, Experiments

IRIS, START = emlib.iris_demo()
FIRST = {"columns": [0, 1], "model": "gmm", "start": {"K": 2, "seed": 1}, "edits": []}


def link(setting, cell="explorer"):
    text = setting if isinstance(setting, str) else json.dumps(setting)
    return f"explorer.html#view={cell}&start={base64.urlsafe_b64encode(text.encode()).decode()}"


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
@pytest.mark.parametrize("path", ["", "ja/"], ids=["en", "ja"])
def test_em_moves_in_the_first_screen(page, visit, size, path):
    page.set_viewport_size(size)
    visit(path)
    expect(page.locator(".em-stage")).to_be_in_viewport(ratio=0.8)
    expect(page.locator(".ways a").first).to_be_in_viewport(ratio=1)
    expect(page.locator(".em-player")).not_to_have_attribute("data-index", "0")


def test_players_and_sliders_need_no_python(page, visit, server):
    server.sent.clear()
    visit("05_em_on_iris.html")
    player = view(page, "player").locator(".em-player")
    player.press("End")
    assert_ellipses(player, emlib.run(IRIS, START).params)
    visit("00_start_here.html")
    flipbook = view(page, "flipbook")
    before = flipbook.locator(".em-view img").get_attribute("src")
    flipbook.get_by_role("slider").fill("3")
    expect(flipbook.locator(".em-view img")).not_to_have_attribute("src", before)
    assert not [path for path, _ in server.sent if "python" in path or "worker" in path]


def test_a_drag_runs_emlib_and_can_be_shared(page, context, visit):
    visit("explorer.html")
    explorer = view(page, "explorer")
    drag(page, explorer.locator('.em-mean[data-k="1"]'), -90, -20)
    expect(explorer.locator(".em-player")).to_have_attribute("aria-busy", "false")
    explorer.get_by_role("button", name="Link to this start").click()
    url = explorer.get_by_role("textbox").input_value()
    setting = json.loads(
        base64.urlsafe_b64decode(parse_qs(urlsplit(url).fragment)["start"][0] + "==")
    )
    start = emlib.GMM(**setting["start"])
    assert start.mu[1, 0] < START.mu[1, 0] - 0.5
    explorer.locator(".em-player").press("End")
    assert_ellipses(explorer.locator(".em-player"), emlib.run(IRIS, start, max_iter=300).params)

    page.close()
    friend = context.new_page()
    friend.goto(url)
    expect(friend.locator(".python")).to_be_visible()
    expect(friend.locator(".python")).to_have_count(0)
    assert_ellipses(view(friend, "explorer").locator(".em-player"), start)


def test_a_malformed_link_gives_the_default_and_a_note(page, visit):
    markup = "<img id=injected src=x onerror=alert(1)>"
    singular = {"pi": [1], "mu": [[0, 0]], "Sigma": [[[0, 0], [0, 0]]]}
    note = page.get_by_text("That link does not hold a start")
    for bad in [
        "explorer.html#view=explorer&start=%%%", "explorer.html#start=", link("{"), link("7"),
        link(FIRST, cell="%22%5D"), link(FIRST | {"model": markup}), link(FIRST | {"code": "1/0"}),
        link(FIRST | {"start": singular}), link(FIRST | {"start": {"K": 10**6, "seed": 0}}),
        link(FIRST | {"sketch": True}),
    ]:  # fmt: skip
        visit(link(FIRST))
        expect(page.locator(".em-mean")).to_have_count(2)
        expect(note).to_have_count(0)
        visit(bad)
        expect(note).to_be_visible()
        assert_ellipses(page.locator(".em-player"), START)
        expect(page.locator("#injected")).to_have_count(0)


def test_the_stepper_starts_again_where_it_is_told(page, visit):
    visit("08_why_em_works.html")
    stepper = view(page, "stepper")
    total = stepper.locator(".em-view > p").first
    before = total.inner_text()
    stepper.locator(".em-restart input").fill("10")
    expect(stepper.locator(".em-view")).to_have_attribute("aria-busy", "false")
    expect(total).not_to_have_text(before, use_inner_text=True)
    expect(stepper.locator(".em-notice:visible")).to_have_count(0)


@pytest.mark.parametrize("model", MODELS)
def test_every_model_of_the_explorer_runs(page, visit, model):
    setting = FIRST | {"model": model}
    visit(link(setting))
    expect(page.locator(".cover")).to_have_count(0)
    expect(page.locator(".em-mean")).to_have_count(2)
    page.locator(".em-player").press("End")
    trace = Experiments(emlib.load_iris(), setting).trace
    expect(page.locator(".em-player")).to_have_attribute("data-index", str(len(trace) - 1))
