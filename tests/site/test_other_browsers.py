"""A player, a check and a drag in Firefox, and in WebKit, which is Safari's engine."""

import base64
import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

import browsing
import pytest
from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

import emlib

RIGHT = "def my_update_mu(X, gamma): return gamma.T @ X / gamma.sum(axis=0)[:, None]"


def program(name):
    path = browsing.find(name) if name in browsing.PROGRAMS else shutil.which(name)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


@contextmanager
def webkit():
    """WebKitGTK has no headless mode, so it gets a virtual screen."""
    path = program("WebKitWebDriver")
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            # WebKitGTK 2.50 sometimes crashes in this WebAssembly interpreter, so do without it.
            environment["JSC_useWasmIPInt"] = "false"
            service = webdriver.WebKitGTKService(path, env=environment)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request):
    with request.param() as driver:
        driver.set_window_size(1366, 900)
        yield driver


def until(driver, condition):
    return WebDriverWait(driver, 120).until(lambda _: condition())


def find(driver, selector, within=None):
    """The first element that matches, once there is one."""
    found = until(driver, lambda: (within or driver).find_elements(By.CSS_SELECTOR, selector))
    return found[0]


def scroll_to(driver, element):
    driver.execute_script("arguments[0].scrollIntoView({behavior: 'instant'})", element)


def in_shadow(driver, view, selector):
    """A view draws itself in a shadow root, once it is near the screen."""
    script = """return [arguments[0], ...arguments[0].querySelectorAll("*")]
        .map((host) => host.shadowRoot?.querySelector(arguments[1])).find(Boolean)"""
    return until(driver, lambda: driver.execute_script(script, view, selector))


def drag(driver, handle, dx, dy):
    """By its place on the screen, as WebKit's driver cannot aim at SVG in a shadow root."""
    box = driver.execute_script("return arguments[0].getBoundingClientRect().toJSON()", handle)
    actions = ActionBuilder(driver)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    actions.pointer_action.move_to_location(x, y).pointer_down().move_by(dx, dy).pointer_up()
    actions.perform()


def assert_ellipses(driver, player, params):
    class Evaluating:
        def evaluate(self, function):
            return driver.execute_script(f"return ({function})(arguments[0])", player)

    browsing.assert_ellipses(Evaluating(), params)


def open_explorer(driver, server):
    driver.get(server.url + "explorer.html")
    view = find(driver, '.view[data-kind="explorer"]')
    scroll_to(driver, view)
    return view, in_shadow(driver, view, ".em-player")


def test_a_player_steps_to_the_fit(driver, server):
    _, player = open_explorer(driver, server)
    player.send_keys(Keys.END)
    assert_ellipses(driver, player, emlib.run(*emlib.iris_demo()).params)


def test_a_drag_runs_em_from_the_new_start(driver, server):
    view, player = open_explorer(driver, server)
    handle = find(driver, '.em-mean[data-k="1"]', player)
    drag(driver, handle, -90, -20)
    until(driver, lambda: player.get_attribute("aria-busy") == "false")
    view.find_element(By.XPATH, ".//button[. = 'Link to this start']").click()
    link = until(driver, lambda: find(driver, "input[readonly]", view).get_property("value"))
    (encoded,) = parse_qs(urlsplit(link).fragment)["start"]
    start = emlib.GMM(**json.loads(base64.urlsafe_b64decode(encoded + "=="))["start"])
    iris, usual = emlib.iris_demo()
    assert start.mu[1, 0] < usual.mu[1, 0] - 0.5
    player.send_keys(Keys.END)
    assert_ellipses(driver, player, emlib.run(iris, start, max_iter=300).params)


def test_a_check_judges_what_was_typed(driver, server):
    driver.get(server.url + "02_the_means.html")
    exercise = find(driver, "#cell-ex-mu")
    scroll_to(driver, exercise)
    editor = find(driver, ".cm-content", exercise)
    editor.send_keys(Keys.CONTROL, "a")
    editor.send_keys(RIGHT)
    exercise.find_element(By.XPATH, ".//button[. = 'Check']").click()
    assert "passed" in find(driver, ".verdict", exercise).get_attribute("class")
