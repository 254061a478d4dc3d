"""A visitor's own table: opened or pasted, explored, fitted, and downloaded as clusters."""

import csv
import io
import re

import numpy as np
import pytest
from browsing import drag
from playwright.sync_api import expect

import emlib
from emlib.data.table import EXAMPLE

MARKUP = "<b id=injected>"
X = np.random.default_rng(0).normal(size=(60, 2)).round(3) + np.repeat([0, 8], 30)[:, None]


@pytest.fixture
def form(page, visit):
    visit("explorer.html")
    page.locator(".own-data").scroll_into_view_if_needed()
    return page.locator(".own-data")


def give(form, name, content):
    form.locator("input[type=file]").first.set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": content}
    )


def paste(form, text):
    form.get_by_role("button", name="Paste numbers").click()
    form.get_by_role("textbox").fill(text)
    form.get_by_role("button", name="Use these numbers").click()


def clusters(form, K=""):
    form.locator(".fitting select").first.select_option(K)
    form.get_by_role("button", name="Fit", exact=True).click()
    with form.page.expect_download() as download:
        form.get_by_role("button", name="Download the clusters").click()
    text = download.value.path().read_text("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def test_pasted_numbers_are_explored_and_fitted_and_go_nowhere(page, context, form):
    asked = []
    context.on("request", lambda request: asked.append(request))
    paste(form, f"=size\t{MARKUP}\n" + "\n".join(f"{a}\t{b}" for a, b in X))
    expect(form.locator(".em-mean")).to_have_count(2)
    form.locator(".em-stage").scroll_into_view_if_needed()
    drag(page, form.locator('.em-mean[data-k="1"]'), -30, -20)
    expect(form.get_by_role("button", name="Undo")).to_be_enabled()
    rows = clusters(form)
    assert [float(row["'=size"]) for row in rows] == X[:, 0].tolist()
    found = [row["cluster"] for row in rows]
    assert len({*found[:30]}) == len({*found[30:]}) == 1 and found[0] != found[-1]

    expect(page.locator("#injected")).to_have_count(0)
    expect(form.get_by_role("button", name="Link to this start")).to_have_count(0)
    assert {request.method for request in asked} == {"GET"}
    traces = [page.url, str(page.evaluate("[{...localStorage}, {...sessionStorage}]"))]
    assert "size" not in "".join(traces + [request.url for request in asked])


def test_old_faithful_gives_the_librarys_clusters_in_lesson_12(page, visit):
    visit("12_your_own_data.html")
    form = page.locator(".own-data")
    form.scroll_into_view_if_needed()
    form.get_by_role("button", name="Old Faithful").click()
    found = [int(row["cluster"]) for row in clusters(form, "2")]
    assert found == emlib.fit(emlib.load_faithful(), 2).gamma.argmax(axis=1).tolist()
    expect(form.locator(".fitting .em-player")).not_to_have_attribute("data-index", "0")


def test_an_untidy_file_gets_the_readers_questions(form):
    give(form, EXAMPLE.name, EXAMPLE.read_bytes())
    expect(form.locator(".em-refusal")).to_be_visible()
    expect(form.locator(".fitting")).to_be_hidden()
    form.get_by_role("group", name="Rows with a missing value").get_by_label("Keep").check()
    form.get_by_role("group", name="Columns to fit").locator(":checked").first.click()
    expect(form.locator(".em-explorer")).to_be_visible()
    table = emlib.load_table(EXAMPLE, keep_missing=True)
    rows = [row for row in clusters(form, "2") if row["cluster"]]
    assert len(rows) == len(table)
    assert [name in rows[0] for name in table.columns] == [False, True, True, True]


def test_a_refused_table_leaves_nothing_of_the_last_one(form):
    for name, content, said in [
        ("large.csv", b"1\n" * 10_000_001, "reads up to 20 MB"),
        ("windows.csv", "身長,体重\n1,2\n3,4\n".encode("cp932"), "CSV UTF-8"),
        ("book.xlsx", b"PK", "book.xlsx|CSV UTF-8"),
        ("words.csv", b"some\nwords\nonly\n", "words.csv: "),
    ]:
        paste(form, "\n".join(map(str, X[:, 0])))
        expect(form.locator(".em-explorer")).to_be_visible()
        give(form, name, content)
        expect(form).to_contain_text(re.compile(said))
        expect(form.locator(".em-view")).to_have_count(0)
        expect(form.locator(".fitting")).to_be_hidden()
