"""The search finds the right lesson, and opens it at the right place."""

import re

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect


@pytest.fixture
def search(page, visit):
    """Searches from a page's sidebar, and returns the link to each page that was found."""

    def search(query, folder=""):
        visit(f"{folder}explorer.html")
        page.locator(".sidebar-search").fill(query)
        page.keyboard.press("Enter")
        page.wait_for_selector("form.search + .note:not(:empty)")
        return page.locator("#search-results h2 a")

    return search


@pytest.mark.parametrize(("folder_", "query"), [("", "9.19"), ("ja/", "（9.19）")])
def test_an_equations_number_opens_the_equation(page, search, folder_, query):
    search(query, folder_).first.click()
    expect(page).to_have_url(re.compile(f"where/{folder_}03_the_covariances.html"))
    expect(page.locator(".equation:target .number")).to_have_text("(9.19)")
    expect(page.locator(".equation:target")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("folder_", "query", "lesson"),
    [("", "K-means", "07"), ("", "Jensen", "08"), ("ja/", "下界", "08")],
)
def test_the_lesson_about_a_topic_comes_before_the_others(search, folder_, query, lesson):
    links = " ".join(search(query, folder_).evaluate_all("all => all.map((a) => a.pathname)"))
    assert re.findall(rf"where/{folder_}(\d\d)", links)[0] == lesson


def test_a_result_opens_at_its_section(page, search):
    search("exercise 3A").first.click()
    expect(page.get_by_role("heading", name="Exercise 3A")).to_be_in_viewport()


def test_a_japanese_word_is_found_in_every_lesson_that_has_it(folder, search):
    texts = {path.name: path.read_text("utf-8") for path in folder.glob("ja/[0-9]*.html")}
    texts = {name: BeautifulSoup(html, "html.parser").article.text for name, html in texts.items()}
    wanted = {name for name, text in texts.items() if "負担率" in text}
    found = search("負担率", "ja/").evaluate_all("all => all.map((a) => a.pathname)")
    assert wanted and wanted <= {path.rpartition("/")[2] for path in found}


def test_an_unknown_word_finds_nothing_and_stays_text(page, search):
    expect(search("<b>zzzqx</b>")).to_have_count(0)
    expect(page.locator("article .note")).to_contain_text("Nothing was found")
    expect(page.get_by_role("searchbox")).to_have_value("<b>zzzqx</b>")
