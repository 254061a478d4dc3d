"""The page where a visitor's own EM gets a verdict and an animation."""

import pytest
from playwright.sync_api import expect
from visiting import cell, press, write
from website import debug, pages

import emlib

EXAMPLES = {entry["id"]: entry["code"] for entry in debug.plan("")["cells"]}
DEVIATIONS, MEAN = "        d = X - mu[k]\n", "        mu[k] = gamma[:, k] @ X / N_k\n"


@pytest.mark.parametrize(
    ("name", "blamed", "wrong", "right"),
    [
        ("mixture", "old mean", DEVIATIONS + MEAN, MEAN + DEVIATIONS),
        ("model", "look at the E step", "z**2}", "z**2 + share}"),
    ],
    ids=list(EXAMPLES),
)
def test_an_examples_bug_is_found_and_its_fix_passes(page, visit, name, blamed, wrong, right):
    visit("index.html")
    page.get_by_role("link", name="Debug your own EM", exact=True).first.click()
    results = press(cell(page, name), "Diagnose")
    expect(results.locator(".verdict.failed")).to_contain_text(blamed)
    results.locator(".em-player").press("End")
    expect(results.locator(".em-player")).not_to_have_attribute("data-index", "0")
    write(cell(page, name), EXAMPLES[name].replace(wrong, right))
    expect(press(cell(page, name), "Diagnose").locator(".verdict.passed")).to_be_visible()


def test_the_mixtures_bug_still_ends_in_the_right_place_as_the_page_says():
    scope = {}
    exec(EXAMPLES["mixture"], scope)
    end = emlib.replay(scope["X"], scope["history"]).objective
    assert end == pytest.approx(emlib.fit(scope["X"], 2).objective, abs=0.01)


def test_what_the_code_lacks_is_named_and_the_code_is_kept(page, visit):
    say = pages.words("ja")
    visit("ja/debug.html")
    write(cell(page, "model"), "X = start = [1]")
    expect(press(cell(page, "model"), say["diagnose"])).to_contain_text("e_step, m_step, objective")
    write(cell(page, "mixture"), "from scipy.stats import norm")
    expect(press(cell(page, "mixture"), say["diagnose"])).to_contain_text(say["needsJupyter"])
    visit("debug.html")
    expect(cell(page, "model").locator(".cm-content")).to_have_text("X = start = [1]")
