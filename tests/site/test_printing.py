"""Handouts and problem sheets, as they are laid out for paper."""

import re

import pytest
from playwright.sync_api import expect
from visiting import cell, write
from website import pages

import emlib

PAPER = {"width": 673, "height": 1000}  # A4, less its margins
CLIPPED = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.textContent)"
WIDE = "article :is(pre, .cm-scroller, .lines, .table-wrapper):visible"


def print_with(page, button):
    """Presses a button that prints, and leaves the page as the printer has it."""
    page.evaluate("""() => { window.printed = false
      print = () => (window.printed = dispatchEvent(new Event("beforeprint"))) }""")
    page.get_by_role("button", name=button, exact=True).click()
    page.wait_for_function("printed")
    page.emulate_media(media="print")
    page.set_viewport_size(PAPER)


def handout(page, button, code=True):
    page.get_by_text("Print", exact=True).click()
    page.get_by_label("Leave out the code").set_checked(not code)
    print_with(page, button)


def back_to_the_screen(page):
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    page.emulate_media(media="screen")


def count_pages(page, paper="A4"):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper)))


@pytest.mark.parametrize("solutions", [True, False])
def test_a_handout(page, visit, solutions):
    visit("05_em_on_iris.html")
    handout(page, "With solutions" if solutions else "Without solutions")
    expect(page.locator(".fold.hint").first).to_have_attribute("open", "")
    for answer in (".fold.solution pre", ".fold.answer p", ".choice.right p"):
        expect(page.locator(answer).first).to_be_visible(visible=solutions)
    expect(page.locator("#cell-explorer .view > img")).to_be_visible()
    furniture = ":is(button, .sidebar-tree, .toc-tree, .skip-to-content, .em-view):visible"
    expect(page.locator(furniture)).to_have_count(0)
    assert page.locator("article img.figure").evaluate_all("all => all.every(i => i.naturalWidth)")
    back_to_the_screen(page)
    expect(page.locator("article details[open], .on-paper")).to_have_count(0)


def test_a_handout_has_the_lessons_own_code_whole_and_none_of_the_leaders_answers(page, visit):
    visit("03_the_covariances.html")
    original = page.evaluate("JSON.parse(document.getElementById('site-data').text).plan.cells")
    write(cell(page, "ex-sigma"), "my_secret_answer = 1")
    page.locator(".choice:not(.right) > summary").first.click()
    cell(page, "practice-covariance").locator("input").first.fill("0.123")
    page.keyboard.press("Tab")  # wakes every editor, as scrolling through the lesson does
    expect(page.locator(".is-runs:not(:has(.cm-editor))")).to_have_count(0)
    handout(page, "Without solutions")
    text = page.locator("article").inner_text()
    assert "my_secret_answer" not in text
    assert all(each["code"] in text for each in original if each["editable"])
    expect(page.locator("article :is(input, .choice p, .working):visible")).to_have_count(0)
    expect(page.locator(".em-blank:visible")).not_to_have_count(0)
    assert page.locator(WIDE).evaluate_all(CLIPPED) == []
    back_to_the_screen(page)
    expect(cell(page, "ex-sigma")).to_contain_text("my_secret_answer")


def test_a_handout_without_code_keeps_the_results(page, visit):
    visit("03_the_covariances.html")
    handout(page, "With solutions", code=False)
    expect(page.locator("article pre:not(.cell_output *):visible")).to_have_count(0)
    expect(page.locator("article h3:visible", has_text="(code)")).to_have_count(0)
    for kept in ("h3:has-text('(pen)')", ".cell_output pre", "img.figure", ".working .em-boxes"):
        expect(page.locator(f"article {kept}").first).to_be_visible()


def test_a_handout_without_code_has_no_heading_for_exercises_that_are_all_code(page, visit):
    visit("05_em_on_iris.html")
    handout(page, "Without solutions", code=False)
    expect(page.locator("#exercises")).to_be_hidden()
    expect(page.locator("#going-further")).to_be_visible()


def test_paper_is_not_wasted(page, visit):
    visit("08_why_em_works.html")
    handout(page, "Without solutions", code=False)
    assert count_pages(page) <= 12
    visit("sheets.html?lessons=6,7,8,9,10")
    back_to_the_screen(page)
    print_with(page, "Print the sheet")
    assert count_pages(page) <= 3


@pytest.mark.parametrize("folder_", pages.FOLDERS.values())
def test_the_formula_sheet_is_one_page(page, visit, folder_):
    visit(f"{folder_}docs/formulas.html")
    assert [count_pages(page, paper) for paper in ("A4", "Letter")] == [1, 1]


@pytest.mark.parametrize(("language", "folder_"), pages.FOLDERS.items())
def test_a_sheet_and_its_key_have_every_problem_and_need_no_python(page, visit, language, folder_):
    english = [c for lesson in pages.lessons("en") for c in pages.notebook(lesson).cells]
    exercises = re.findall(r"Exercise (\w+) \(pen\)", "\n".join(c.source for c in english))
    practice, questions = (
        sum(t in pages.tags(c) for c in english) for t in ("practice", "question")
    )
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    numbers = ",".join(lesson.name.split("_")[0] for lesson in pages.lessons(language))
    visit(f"{folder_}sheets.html?lessons={numbers}&questions=1")
    say = pages.words(language)
    for button, is_key in [("sheetsPrint", False), ("sheetsPrintKey", True)]:
        print_with(page, say[button])
        paper = page.locator(".sheet:visible")
        expect(paper).to_have_class("sheet key" if is_key else "sheet")
        expect(paper.locator(".item")).to_have_count(len(exercises) + practice + questions)
        titles = paper.locator("h4", has_text=say["penMark"]).all_inner_texts()
        assert [re.search(r"[0-9A-Z]+[A-Z]\b", title, re.A)[0] for title in titles] == exercises
        expect(paper.locator(".item:not(:has(p, li)), details")).to_have_count(0)
        assert (paper.locator(".em-blank").count() == 0) == is_key
        expect(page.locator("article :is(h1, form, summary):visible")).to_have_count(0)
        assert page.locator(WIDE).evaluate_all(CLIPPED) == []
        back_to_the_screen(page)
    assert not [url for url in asked if re.search(r"worker|\.wasm", url)]


def test_fresh_numbers_change_the_sheet_and_the_key_together(page, visit):
    visit("sheets.html")
    expect(page.get_by_role("button", name="Print the sheet")).to_be_disabled()
    page.get_by_label("3. The covariances").check()
    page.get_by_role("button", name="Fresh numbers").click()
    assert page.url.endswith("sheets.html?lessons=3&set=2")
    page.reload()
    problem = emlib.practice("covariance", seed=1)
    for paper, solution in [(".sheet:not(.key)", False), (".key", True)]:
        expect(page.locator(f"{paper} h2")).to_contain_text("set 2")
        text = re.sub("<.*?>", "", problem.html(solution))
        expect(page.locator(f"{paper} .em-problem")).to_have_text(text)
    expect(page.locator(".key")).to_be_hidden()


def test_only_the_key_has_the_hint_whose_notation_a_solution_uses(page, visit):
    visit("sheets.html?lessons=8")
    expect(page.locator(".key .item", has_text="Exercise 8A")).to_contain_text("Hint Let")
    expect(page.locator(".sheet:not(.key)")).not_to_contain_text("Hint")


def test_the_key_names_the_right_choice(page, visit):
    visit("03_the_covariances.html")
    right = page.locator(".choice.right > summary").all_text_contents()
    visit("sheets.html?lessons=3&questions=1")
    lists = page.locator(".sheet ol[type=a]")
    expect(lists).to_have_count(len(right))
    letters = re.findall(r"Question \d\. \((\w)\)", page.locator(".key").text_content())
    chosen = [lists.nth(i).locator("li").nth("abcd".index(x)) for i, x in enumerate(letters)]
    assert [choice.text_content() for choice in chosen] == right


def test_a_bad_address_or_a_lost_connection_is_explained(context, server):
    page = context.new_page()
    page.goto(f"{server.url}sheets.html?lessons=<b>,77&set=-3")
    expect(page.locator("article .note")).to_contain_text("Tick a lesson")
    page.route("**/03_*.html", lambda route: route.abort(), times=1)
    page.get_by_label("3. The covariances").check()
    expect(page.locator("article .note")).to_contain_text("could not be loaded")
    page.get_by_label("Include the quick questions").check()
    expect(page.locator(".sheet h2").first).to_contain_text("set 1")
