"""While Python is on its way, when it stalls, and when the site has changed under an open page."""

import base64
import json
import threading
from urllib.parse import parse_qs, urlsplit

import pytest
from browsing import assert_ellipses, drag
from playwright.sync_api import expect
from visiting import Handler, cell, press, view

import emlib

START = emlib.iris_demo()[1]


@pytest.fixture
def held(monkeypatch):
    """An event for each request for Python's largest file. The server answers once it is set."""
    events, answer = [], Handler.do_GET

    def hold(handler):
        if handler.path.endswith("/wasm.bin"):
            events.append(event := threading.Event())
            event.wait()
        answer(handler)

    monkeypatch.setattr(Handler, "do_GET", hold)
    yield events
    for event in events:
        event.set()


def nth_request(page, held, n):
    for _ in range(1200):
        if len(held) >= n:
            break
        page.wait_for_timeout(50)
    return held[n - 1]


def wait_for_the_other_files(page, folder):
    """Each piece of them that arrives starts the page's wait afresh."""
    (wasm,) = folder.glob("assets/*/wasm.bin")
    total = json.loads(page.locator("#site-data").get_attribute("data-python"))["size"]
    for _ in range(1200):
        arrived = round(total * page.locator(".python progress").evaluate("bar => bar.value"))
        if arrived > total - wasm.stat().st_size:
            return
        page.wait_for_timeout(50)
    pytest.fail("Python's other files did not arrive.")


def stop_time(page):
    page.clock.install(time=0)
    page.clock.pause_at(60)


def forgive(page, status):
    page.errors[:] = [error for error in page.errors if status not in error]


def test_a_link_is_of_the_dragged_start_and_shows_no_other_first(
    page, context, visit, held, monkeypatch
):
    visit("explorer.html")
    explorer = view(page, "explorer")
    drag(page, explorer.locator('.em-mean[data-k="1"]'), -90, -20)
    explorer.get_by_role("button", name="Link to this start").click()
    url = explorer.get_by_role("textbox").input_value()
    text = parse_qs(urlsplit(url).fragment)["start"][0]
    start = emlib.GMM(**json.loads(base64.urlsafe_b64decode(text + "=="))["start"])
    assert start.mu[1, 0] < START.mu[1, 0] - 0.5

    visit("index.html")
    page.goto(url)
    expect(page.get_by_text("Opening the shared start")).to_be_visible()
    expect(page.locator(".em-mean")).to_have_count(3)
    for selector in (".em-mean", ".share button", ".view img"):
        expect(page.locator(f"{selector}:visible")).to_have_count(0)
    context.route("**/wasm.bin", lambda route: route.fulfill(status=503))
    page.reload()
    expect(page.locator(".cover")).to_contain_text("Python could not be loaded")
    context.unroute("**/wasm.bin")
    monkeypatch.undo()
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".cover")).to_have_count(0)
    assert_ellipses(page.locator(".em-player"), start)
    forgive(page, "503")


def test_a_stalled_download_is_tried_again(page, visit, held, folder):
    visit("02_the_means.html")
    stop_time(page)
    exercise = cell(page, "ex-mu")
    check = exercise.get_by_role("button", name="Check")
    check.click()
    exercise.get_by_role("button", name="Stop").click()
    expect(exercise.locator(".results")).to_contain_text("Python was still loading")
    check.click()
    nth_request(page, held, 1)
    wait_for_the_other_files(page, folder)
    page.clock.fast_forward(16_000)
    expect(page.locator(".python")).to_contain_text("The download stalled")
    nth_request(page, held, 2).set()
    expect(exercise.locator(".verdict")).to_be_visible()


def test_a_download_that_keeps_stalling_is_given_up(page, visit, held, folder):
    visit("02_the_means.html")
    stop_time(page)
    exercise = cell(page, "ex-mu")
    exercise.get_by_role("button", name="Check").click()
    for n in (1, 2, 3):
        nth_request(page, held, n)
        wait_for_the_other_files(page, folder)
        page.clock.fast_forward(61_000)
    expect(exercise.locator(".results")).to_contain_text("Check your connection")


def test_python_that_fails_to_load_is_tried_again(page, context, visit):
    context.route("**/wasm.bin", lambda route: route.fulfill(status=503))
    visit("02_the_means.html")
    expect(press(cell(page, "ex-mu"))).to_contain_text("Python could not be loaded")
    context.unroute("**/wasm.bin")
    expect(press(cell(page, "ex-mu")).locator(".verdict")).to_be_visible()
    forgive(page, "503")


def test_after_a_new_release_an_open_page_asks_to_be_reloaded(page, context, visit, folder):
    visit("05_em_on_iris.html")
    newer = (folder / "05_em_on_iris.html").read_text("utf-8").replace("emlib-", "emlib-0")
    context.route("**/05_em_on_iris.html", lambda route: route.fulfill(body=newer))
    for gone in ("**/emlib-*.zip", "**/outputs/*.json"):
        context.route(gone, lambda route: route.fulfill(status=404))
    expect(press(cell(page, "ex-m-step"))).to_contain_text("The site has been updated")
    explorer = cell(page, "explorer").locator(".view")
    explorer.scroll_into_view_if_needed()
    expect(explorer.locator("xpath=preceding-sibling::p")).to_contain_text("has been updated")
    forgive(page, "404")
