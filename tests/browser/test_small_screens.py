"""Views on a phone, and in a notebook on a small laptop."""

import pytest
from mixtures import collapsing
from playwright.sync_api import expect

import emlib
from emlib.views.flipbook import flipbook

PHONE = {"width": 390, "height": 664}  # less the browser's own bars
START = emlib.GMM([0.4, 0.6], [3.4, 3.5], [0.25, 1.3])
VIEWS = {
    "explorer": emlib.explore,
    "stepper": lambda: emlib.tangents(emlib.load_faithful("eruptions"), START),
    "flipbook": lambda: flipbook(lambda n: emlib.plot.points(range(n)), [3, 30]),
}


@pytest.mark.parametrize("kind", VIEWS)
def test_a_phones_buttons_fit_a_fingertip(page, mount, kind):
    page.set_viewport_size(PHONE)
    mount(VIEWS[kind]())
    boxes = [button.bounding_box() for button in page.locator("button:visible").all()]
    assert min(min(box["width"], box["height"]) for box in boxes) >= 44
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_phone_shows_a_collapse_with_the_buttons_and_the_picture(page, mount):
    page.set_viewport_size(PHONE)
    mount(emlib.play(collapsing(), details=True))
    page.get_by_label("To the end").click()
    for part in (".em-transport", ".em-stage", ".em-alarm"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.95, timeout=5000)


@pytest.mark.parametrize("width", [374, 700, 860])  # a phone; JupyterLab with both panels, and one
@pytest.mark.parametrize("K", [3, 4])
def test_a_collapsed_variance_keeps_its_exponent(page, mount, width, K):
    run = collapsing()
    start, order = run[0].params, [0, 1, 2, 1][:K]
    start = emlib.GMM([1 / K] * K, start.mu[order], start.Sigma[order])
    page.set_viewport_size({"width": width + 16, "height": 720})
    mount(emlib.play(emlib.run(run.data, start), details=True))
    page.get_by_label("To the end").click()
    numbers = page.locator(".em-numbers")
    expect(numbers).to_contain_text("×10⁻")
    assert numbers.evaluate("box => box.scrollWidth <= box.clientWidth")
