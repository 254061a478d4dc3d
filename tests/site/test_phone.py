"""Lessons 0 to 5 at 390 pixels: figures, equations and tables that can be read without pinching."""

import pytest
from playwright.sync_api import expect
from visiting import DESKTOP, cell, press, view, write
from website import pages, stacking

PHONE = {"width": 390, "height": 664}
LESSONS = [
    f"{folder}{lesson.name}.html"
    for language, folder in pages.FOLDERS.items()
    for lesson in pages.lessons(language)
    if lesson.name < "06"
]
SETTLE = """async () => {
  document.querySelectorAll("article details:not(.menu)").forEach((fold) => (fold.open = true));
  document.body.offsetHeight;  // so that the folds' fonts are asked for
  await document.fonts.ready;
  for (let frame = 0; frame < 6; frame++) await new Promise(requestAnimationFrame);
}"""
# What is cut off at the side, with no strip of arrows to say so.
UNMARKED = """() => [...document.querySelectorAll("article *:not(.maths *, .cm-editor *)")]
  .filter((each) => each.scrollWidth > each.offsetWidth + 1 && !each.matches(".scrolls"))
  .filter((each) => getComputedStyle(each).overflowX === "auto")
  .map((each) => each.outerHTML.slice(0, 200))"""
# How many inches of a stacked figure lie across the screen; null for one that is not stacked.
INCHES = """(all) => all.map((image) =>
  image.parentNode.querySelector("source")?.getAttribute("width") / 190 || null)"""


@pytest.fixture
def read(page, visit):
    def read(path):
        page.set_viewport_size(PHONE)
        visit(path)
        page.evaluate(SETTLE)

    return read


@pytest.mark.parametrize("path", LESSONS)
def test_a_lesson_is_legible(page, read, path):
    read(path)
    inches = page.locator(":not(.view) > img.figure").evaluate_all(INCHES)
    assert inches or "review" in path  # only a review has no figures
    assert all(each and each < 1.2 * stacking.WIDTH for each in inches)  # 9 pt is over 9 pixels
    assert page.locator('.view[data-kind="flipbook"]:not([data-stacked])').count() == 0
    assert page.locator(".lines.scrolls").all_text_contents() == []
    assert page.evaluate(UNMARKED) == []


def test_only_a_phone_gets_the_stacked_pictures(page, read, visit):
    def shapes():
        figure = cell(page, "destination").locator("img")
        book = view(page, "flipbook").locator(".em-flipbook img")
        shape = "image => image.decode().then(() => image.naturalWidth > image.naturalHeight)"
        return ["wide" if image.evaluate(shape) else "tall" for image in (figure, book)]

    read("00_start_here.html")
    assert shapes() == ["tall", "tall"]
    page.set_viewport_size(DESKTOP)
    page.reload()
    assert shapes() == ["wide", "wide"]


def test_a_reason_is_under_its_line_on_a_phone_and_beside_it_elsewhere(page, read):
    read("03_the_covariances.html")
    line = page.locator(".line:has(.reason)").first
    for size, under in [(PHONE, True), (DESKTOP, False)]:
        page.set_viewport_size(size)
        formula = line.locator(".right .maths").last.bounding_box()
        reason = line.locator(".reason").bounding_box()
        assert (reason["y"] >= formula["y"] + formula["height"] - 1) == under


def test_an_equation_that_cannot_fit_scrolls_by_itself_and_keeps_its_number(page, read):
    read("01_mixtures.html")
    page.set_viewport_size({"width": 220, "height": 664})
    equation = page.locator('[id="eq-2.43"]')
    expect(equation.locator(".lines")).to_contain_class("scrolls")
    equation.scroll_into_view_if_needed()
    expect(equation.locator(".number")).to_be_in_viewport(ratio=0.99)
    equation.locator(".lines").press("ArrowRight")
    page.wait_for_function("document.activeElement.scrollLeft > 0")


def test_a_wide_table_shows_which_way_there_is_more(page, read):
    read("docs/benchmark.html")
    table = page.locator(".table-wrapper.scrolls").first
    onward = table.evaluate("box => getComputedStyle(box).backgroundImage")
    assert "svg" in onward
    table.evaluate("box => box.scrollTo(box.scrollWidth, 0)")
    expect(table).not_to_have_css("background-image", onward)


def test_output_that_is_printed_here_gets_the_cue_too(page, read):
    read("02_the_means.html")
    write(cell(page, "ex-mu"), "print('0123456789' * 9)")
    printed = press(cell(page, "ex-mu")).locator("pre", has_text="0123456789").first
    expect(printed).to_contain_class("scrolls")


def test_so_does_the_fit_to_a_visitors_table(page, read):
    read("explorer.html")
    page.locator(".own-data").scroll_into_view_if_needed()
    page.get_by_role("button", name="Old Faithful").click()
    page.get_by_role("button", name="Fit", exact=True).click()
    expect(page.locator(".fitting .printed")).to_contain_class("scrolls")


def test_a_row_of_numbers_is_not_made_tall_by_a_column_that_is_out_of_sight(page, read):
    read("00_start_here.html")
    rows = page.locator("table", has_text="new parameter").first.locator("tbody tr")
    assert max(row.bounding_box()["height"] for row in rows.all()) < 45
