"""The lecture page, as the teaching guide tells a leader to use it."""

import re

import pytest
from browsing import assert_ellipses
from playwright.sync_api import expect
from website import lecture, pages


@pytest.mark.parametrize("language", pages.FOLDERS)
def test_the_guide_leads_to_four_runs_that_answer_the_keys(page, visit, language):
    visit(f"{pages.FOLDERS[language]}docs/teaching.html")
    page.locator('article a[href$="lecture.html"]').first.click()
    expect(page.locator("html")).to_have_attribute("lang", language)
    player = page.locator(".em-player")
    expect(player).to_be_focused()
    for key, (name, run) in enumerate(lecture.runs(language).items(), start=1):
        page.keyboard.press(str(key))
        expect(page.get_by_role("button", name=name, pressed=True)).to_be_visible()
        page.keyboard.press("Home")
        page.keyboard.press("PageDown")
        page.keyboard.press("PageDown")
        assert_ellipses(player, run[2].params)


def test_a_saved_copy_needs_no_server_and_the_japanese_one_has_no_english(browser, folder):
    with browser.new_page(offline=True) as page:
        page.goto((folder / "ja" / "lecture.html").as_uri())
        for key in "1234":
            page.keyboard.press(key)
            page.keyboard.press("End")
            text = page.locator(".em-player").inner_text()
            assert "対数" in text
            assert re.findall(r"[a-z]{4,}", text) == []


@pytest.mark.parametrize("folder_", pages.FOLDERS.values())
def test_the_homework_does_not_have_the_numbers_that_the_screens_work(page, visit, folder_):
    visit(f"{folder_}docs/teaching.html")
    for first_lesson in (0, 6):
        link = page.locator(f'article a[href*="sheets.html?lessons={first_lesson},"]')
        expect(link).to_have_attribute("href", re.compile("&set=2$"))


def test_presenting_begins_at_the_heading_that_the_guide_links_to(page, visit):
    visit("docs/teaching.html")
    page.get_by_role("link", name="8: EM climbs the bound").click()
    heading = page.get_by_role("heading", name="EM climbs the bound")
    expect(page.get_by_role("button", name="Present")).to_be_attached()
    heading.evaluate("heading => scrollBy(0, heading.getBoundingClientRect().top - 450)")
    page.keyboard.press("Alt+p")
    expect(page.locator("html")).to_contain_class("presenting")
    expect(heading).to_be_in_viewport()
