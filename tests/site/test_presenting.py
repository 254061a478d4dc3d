"""Present mode, on a projector and with a clicker."""

from pathlib import Path

import pytest
from playwright.sync_api import expect
from visiting import press, view, write
from website import pages

WALK = Path(__file__).with_name("walk.js").read_text("utf-8")
LESSONS = [
    f"{folder}{lesson.name}.html"
    for language, folder in pages.FOLDERS.items()
    for lesson in pages.lessons(language)
]


@pytest.fixture(autouse=True)
def projector(page):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.emulate_media(reduced_motion="reduce")


def present(page, at=None):
    if at:
        page.locator(at).evaluate("heading => heading.scrollIntoView()")
        page.keyboard.press("Alt+p")
    else:
        page.locator("button.present").click()
    expect(page.locator(".presenter")).to_be_visible()


def press_until(page, target, key="PageDown"):
    for _ in range(400):
        if target.is_visible():
            return
        page.keyboard.press(key)
    pytest.fail(f"{key} never showed {target}")


@pytest.mark.parametrize("path", LESSONS)
def test_page_down_shows_all_of_a_lesson_whole_and_legible(page, visit, path):
    visit(path)
    present(page)
    assert page.evaluate(WALK) == []


@pytest.mark.parametrize(
    ("style", "fault"),
    [
        (".host { height: 110vh !important }", "cut off"),
        (".cm-line { white-space: pre; padding-right: 100vw !important }", "cut off"),
        (".host { font-size: 14px !important }", "small view"),
        (".pictured p { visibility: hidden }", "parted from its picture"),
        ("section:has(> .hint) > :not(.fold) { visibility: hidden }", "nothing to read"),
        ("tr:last-child { visibility: hidden }", "never shown"),
    ],
)
def test_the_walk_would_notice(page, visit, style, fault):
    visit("00_start_here.html")
    page.add_style_tag(content=style)
    present(page)
    assert any(fault in found for found in page.evaluate(WALK))


def test_a_clicker_reveals_a_derivation_line_by_line(page, visit):
    visit("08_why_em_works.html")
    present(page, "#the-gap-is-a-kl-divergence")
    expect(page.locator("article :is(h1, h2, h3):visible")).to_contain_text("The gap is a KL")
    size = page.locator("article p:visible").first.evaluate("p => getComputedStyle(p).fontSize")
    assert float(size.removesuffix("px")) > 26
    lines = page.locator("#the-gap-is-a-kl-divergence .derivation").first.locator(".line")
    reason = lines.nth(1).locator(".reason")
    press_until(page, lines.nth(0))
    for key, shown in [("Shift", False), ("PageDown", True), ("PageUp", False)]:
        page.keyboard.press(key)
        expect(reason).to_be_visible(visible=shown)
    page.keyboard.press("b")
    expect(page.locator("html")).to_contain_class("blank")
    page.keyboard.press("Escape")
    expect(reason).to_be_in_viewport()
    expect(page.locator(".sidebar-tree")).to_be_visible()


def test_an_equation_is_shown_again_whole_with_the_words_about_it(page, visit):
    visit("08_why_em_works.html")
    present(page, "#the-gap-is-a-kl-divergence")
    press_until(page, page.locator("article p", has_text="The last line is called"))
    expect(page.locator("#the-gap-is-a-kl-divergence .line").last).to_be_visible()


def test_a_picture_stays_through_an_answer_and_the_paragraph_after_it(page, visit):
    visit("07_k_means.html")
    present(page, "#in-what-sense-is-k-means-a-limit")
    press_until(page, page.locator("article p", has_text="The pale bands"))
    expect(page.locator("article .host:visible")).to_have_count(1)


def test_a_paragraph_is_not_left_alone_just_before_its_picture(page, visit):
    visit("08_why_em_works.html")
    present(page, "#one-point-and-jensens-inequality")
    press_until(page, page.locator("article p", has_text="The first panel below"))
    expect(page.locator("article .host:visible")).to_have_count(1)


def test_a_derivation_taller_than_the_screen_is_cut_between_its_lines(page, visit):
    visit("08_why_em_works.html")
    page.add_style_tag(content="#the-gap-is-a-kl-divergence .line { min-height: 40vh }")
    present(page)
    assert page.evaluate(WALK) == []


def test_a_small_picture_is_not_blown_up_to_a_blur(page, visit):
    visit("10_bernoulli_mixtures.html")
    present(page, "#digits-out-of-noise")
    picture = page.locator("#digits-out-of-noise img").first
    press_until(page, picture)
    assert picture.bounding_box()["width"] <= 3 * int(picture.get_attribute("width"))


def test_a_rehearsal_gives_nothing_away(page, visit):
    visit("03_the_covariances.html")
    page.locator(".choice.right > summary").first.click()
    page.locator(".fold.answer > summary").first.click()
    player = view(page, "player").locator(".em-player")
    player.press("End")
    present(page, "#section-0")
    expect(page.locator("#cell-play .em-player")).to_have_attribute("data-index", "0")
    for _ in ("the rehearsal", "the talk"):
        page.keyboard.press("Home")
        press_until(page, page.locator("article p", has_text="Predict.").first)
        expect(page.locator(".answer :is(p, img):visible")).to_have_count(0)
        press_until(page, page.locator("#cell-play .em-player"))
        expect(player).to_have_attribute("data-index", "0")
        question = page.locator("div.question").first
        press_until(page, question)
        expect(question.locator("[open]")).to_have_count(0)
        page.keyboard.press("PageDown")
        expect(question.locator("[open]")).to_contain_class("right")
    page.keyboard.press("Escape")
    expect(page.locator("#cell-play .em-player")).to_have_attribute("data-index", "0")
    expect(page.locator("article details[open]")).to_have_count(2)


def test_page_up_goes_back_through_every_screen(page, visit):
    visit("00_start_here.html")
    present(page)
    page.keyboard.press("End")
    press_until(page, page.locator("#section-0"), "PageUp")
    expect(page.locator(".em-explorer")).to_have_attribute("data-index", "0")


def test_a_solution_and_a_verdict_get_room_when_they_appear(page, visit):
    visit("03_the_covariances.html")
    exercise = page.locator("#cell-ex-sigma")
    section = page.locator("section:has(> #cell-ex-sigma)")
    present(page, "section:has(> #cell-ex-sigma)")
    press_until(page, exercise.locator(".cm-content"))
    write(exercise, "def f(X, gamma, mu):\n    return mu\n\nemlib.check('update_Sigma', f)")
    expect(press(exercise).locator(".verdict")).to_be_in_viewport(ratio=1)
    press_until(page, section.locator(".solution > summary"))
    section.locator(".solution > summary").click()
    expect(section.locator(".solution pre")).to_be_in_viewport(ratio=1)
