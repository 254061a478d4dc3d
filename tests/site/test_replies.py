"""Quick questions and problems to work by hand: marked with no Python, counted, and kept."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect
from visiting import cell, progress, view

import emlib

LESSON = "08_why_em_works"
VERSION_2 = Path(__file__).with_name("work-2.json")
LOOK = """choice => [choice, choice.firstElementChild].flatMap((each) => [null, "::before"].map(
  (part) => ["color", "background", "border"].map((name) => getComputedStyle(each, part)[name])))"""


def done(page):
    return page.locator(".sidebar-tree .done")


def solve(page, seed=0):
    boxes = view(page, "practice").get_by_role("textbox")
    for i, box in enumerate(emlib.practice("bound", seed).calculation.boxes):
        boxes.nth(i).fill(f"{box.value:.2f}")
    boxes.last.press("Enter")


def load(page, file):
    page.locator(".work input[type=file]").set_input_files(file)
    expect(page.locator(".work [role=status]")).to_contain_text("Answers loaded")


def test_a_question_gives_nothing_away_and_counts_once_it_is_right(page, visit):
    visit(f"{LESSON}.html")
    question = page.get_by_role("group", name="Question 1.")
    right, wrong = question.locator(".choice.right"), question.locator(".choice:not(.right)").first
    assert right.evaluate(LOOK) == wrong.evaluate(LOOK)
    wrong.locator("summary").press("Enter")
    expect(wrong.get_by_text("Not quite.")).to_be_visible()
    expect(done(page)).to_have_count(0)
    right.locator("summary").click()
    expect(done(page)).to_have_text(progress(LESSON, 1))
    assert right.evaluate(LOOK) != wrong.evaluate(LOOK)

    visit(f"ja/{LESSON}.html")
    expect(page.locator(".choice[open]")).to_have_count(2)
    page.locator(".choice.right[open] > summary").click()
    page.reload()
    expect(page.locator(".choice[open]")).to_have_count(1)
    expect(done(page)).to_have_text(progress(LESSON, 1))


def test_a_choice_that_the_browser_opens_is_no_answer(page, visit):
    visit(f"{LESSON}.html")
    page.locator(".choice.right").first.evaluate("choice => { choice.open = true }")
    page.pdf()
    assert not [key for key in page.evaluate("Object.keys(localStorage)") if "emlib/" in key]


def test_a_problem_is_solved_with_no_python_and_kept_in_both_languages(page, visit, server):
    server.sent.clear()
    visit(f"{LESSON}.html")
    solve(page)
    expect(done(page)).to_have_text(progress(LESSON, 1))
    page.get_by_role("button", name="Another problem").click()
    page.keyboard.type("1/7")
    assert not [path for path, _ in server.sent if path.endswith(".wasm")]

    visit(f"ja/{LESSON}.html")
    problem = view(page, "practice")
    expect(problem.get_by_role("textbox").first).to_have_value("1/7")
    expect(problem.locator(".em-actions")).to_contain_text("全 10 問中 2 問目")
    expect(problem.get_by_role("status")).to_contain_text("最初に間違っているのは p(x)")
    expect(done(page)).to_have_text(progress(LESSON, 1))


def test_paper_has_the_statement_and_nothing_that_was_typed(page, visit):
    visit(f"{LESSON}.html")
    solve(page)
    page.emulate_media(media="print")
    expect(cell(page, "practice-bound").locator(".em-blank:visible")).to_have_count(6)
    expect(page.locator(".em-practice")).to_be_hidden()


def test_replies_travel_in_the_file(page, visit):
    visit(f"{LESSON}.html")
    problem = view(page, "practice")
    load(page, VERSION_2)
    expect(page.locator(".choice[open]")).to_have_count(2)
    expect(problem.get_by_role("textbox").first).to_have_value("1/7")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save my work").click()
    assert json.loads(download.value.path().read_bytes()) == json.loads(VERSION_2.read_bytes())


def test_a_file_replaces_no_reply_and_adds_what_it_has_solved(page, visit):
    visit(f"{LESSON}.html")
    solve(page)
    page.locator(".choice:not(.right) > summary").first.click()
    load(page, VERSION_2)
    expect(done(page)).to_have_text(progress(LESSON, 2))
    expect(page.locator(".choice[open]")).to_have_count(1)
    expect(page.locator(".em-verdict")).to_contain_text("Well done")


@pytest.mark.parametrize("stored", ["{", '{"variant": 99, "typed": 7, "chosen": "<b>"}'])
def test_a_damaged_reply_leaves_the_problem_usable(page, visit, stored):
    key = f"emlib/replies/1/{LESSON}/practice-bound"
    page.add_init_script(f"localStorage.setItem({key!r}, {stored!r})")
    visit(f"{LESSON}.html")
    solve(page)
    expect(done(page)).to_have_text(progress(LESSON, 1))
