"""All of a visitor's answers in one file, taken to another device."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect
from visiting import cell, press, progress, write

VERSION_1 = Path(__file__).with_name("work-1.json")
RIGHT = "def my_update_mu(X, gamma):\n    return gamma.T @ X / gamma.sum(axis=0)[:, None]"


def load(page, file):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Load saved work").click()
    chooser.value.set_files(file)
    return page.locator(".work [role=status]")


def stored(page):
    return page.evaluate("({...localStorage})")


def test_work_goes_to_another_device_whole(page, visit, browser, server):
    page.add_init_script("navigator.storage.persist = async () => (window.asked = true)")
    visit("02_the_means.html")
    write(cell(page, "mistake"), "# γ <b>")
    write(cell(page, "ex-mu"), RIGHT)
    expect(press(cell(page, "ex-mu")).locator(".verdict.passed")).to_be_visible()
    assert page.evaluate("window.asked")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save my work").click()

    with browser.new_page() as phone:
        phone.goto(server.url)
        expect(load(phone, download.value.path())).to_have_text("Answers loaded: 2.")
        expect(phone.locator(".cards .done")).to_have_text(progress("02_the_means", 1))
        assert stored(phone) == stored(page)


def test_loading_keeps_what_is_there_and_what_is_in_the_file(page, visit):
    visit("02_the_means.html")
    exercise = cell(page, "ex-mu")
    write(exercise, "# here")
    expect(load(page, VERSION_1).get_by_role("link")).to_have_count(1)
    expect(exercise.locator(".cm-content")).to_have_text("# here")
    versions = exercise.locator(".versions pre")
    expect(versions).to_have_text(["# from the file, γ", "# set aside"])
    once = stored(page)
    visit("02_the_means.html")
    expect(load(page, VERSION_1)).to_contain_text("Answers loaded: 2.")
    assert stored(page) == once

    exercise.get_by_role("button", name="Swap it").first.click()
    expect(exercise.locator(".cm-content")).to_have_text("# from the file, γ")
    exercise.get_by_role("button", name="Delete this version").last.click()
    expect(versions).to_have_text(["# here"])
    visit("05_em_on_iris.html")
    expect(page.locator(".yours label")).to_have_text("Use your answer to 2A")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "damaged"),
        (VERSION_1.read_text("utf-8")[:-9], "damaged"),
        ('{"cells": []}', "damaged"),
        (VERSION_1.read_text("utf-8").replace("04_the_mixing_weights", "//elsewhere"), "damaged"),
        (json.dumps({"format": "emlib-work", "version": 3}), "newer version"),
    ],
    ids=["empty", "cut short", "a notebook", "a bad place", "newer"],
)
def test_any_other_file_changes_nothing(page, visit, text, said):
    visit("index.html")
    before = stored(page)
    file = {"name": "work.json", "mimeType": "application/json", "buffer": text.encode()}
    expect(load(page, file)).to_contain_text(said)
    assert stored(page) == before


def test_with_full_storage_the_file_has_both_the_stored_work_and_the_new(page, visit):
    visit("index.html")
    expect(load(page, VERSION_1)).to_contain_text("Answers loaded: 2.")
    page.add_init_script("Storage.prototype.setItem = () => { throw new DOMException('Full') }")
    visit("02_the_means.html")
    write(cell(page, "mistake"), "# new")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save my work").click()
    old, new = (json.loads(path.read_bytes()) for path in (VERSION_1, download.value.path()))
    assert new["answers"] == old["answers"] | {"02_the_means/mistake": {"code": "# new"}}
