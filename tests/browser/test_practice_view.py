"""A problem to work by hand, filled in as a learner would."""

import nbformat
import pytest
from browsing import command, watched_page
from playwright.sync_api import expect

import emlib

FULL_WIDTH = str.maketrans("0123456789.-/", "０１２３４５６７８９．－／")


def answers(topic, seed=0):
    return [f"{box.value:.3f}" for box in emlib.practice(topic, seed).calculation.boxes]


def enter(page, *numbers):
    """Types each over whatever the focused box holds."""
    for number in numbers:
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(number)
        page.keyboard.press("Enter")


def test_the_keyboard_alone_solves_one_and_then_another(page, mount):
    mount(emlib.practice("e_step"))
    page.evaluate("solved = []; addEventListener('emlib-work', e => solved.push(e.detail.solved))")
    page.keyboard.press("Tab")
    enter(page, *answers("e_step")[:-1])
    expect(page.get_by_role("status")).to_have_text("Right so far. The next box is γ₂.")
    assert not any(page.evaluate("solved"))
    enter(page, answers("e_step")[-1])
    expect(page.get_by_role("status")).to_contain_text("Well done")
    assert page.evaluate("solved.at(-1)")

    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".em-practice")).to_contain_text("Problem 2 of 10")
    expect(page.get_by_role("textbox").last).to_have_value("")
    enter(page, *answers("e_step", 1))
    expect(page.get_by_role("status")).to_contain_text("Well done")


def test_the_first_wrong_number_is_found_and_its_slip_named(page, mount):
    mount(emlib.practice("m_step"))
    boxes, numbers = page.get_by_role("textbox"), answers("m_step")
    over_N = float(numbers[4]) * float(numbers[0]) / 4
    for i, number in {0: numbers[0], 4: f"{over_N:.2f}", 5: numbers[5], 9: "99"}.items():
        boxes.nth(i).fill(number)
    page.get_by_role("button", name="Check").click()
    expect(page.get_by_role("status")).to_contain_text("The first wrong number is μ₁.")
    expect(page.get_by_role("status")).to_contain_text("The means are divided by N,")
    expect(page.locator("input[aria-invalid=true]")).to_be_focused()
    expect(page.locator("input.em-right")).to_have_count(1)
    enter(page, "77")
    expect(page.get_by_role("status")).to_contain_text("Try it again")


def test_numbers_are_read_as_people_type_them(page, mount):
    mount(emlib.practice("bound"))
    numbers = answers("bound")
    lower, thousandths = page.get_by_label("ℒ"), numbers[3].replace(".", "")
    for typed in [
        numbers[3].replace(".", ","), numbers[3].replace("-", "−"), f" {numbers[3]}　",
        numbers[3].translate(FULL_WIDTH), numbers[3].replace("-", "ー").replace(".", "。"),
        f"{thousandths} / 1000", f"{thousandths[1:]}/-1000".translate(FULL_WIDTH),
    ]:  # fmt: skip
        lower.fill(typed)
        lower.press("Enter")
        expect(lower).to_have_class("em-right")
    for typed in ["-", "1/0", "1.2.3", "1 2", "2²", "<b>x</b>", "0x10"]:
        lower.fill(typed)
        lower.press("Enter")
        expect(page.get_by_role("status")).to_contain_text("ℒ is not a number")


def test_copying_the_working_does_not_solve_it(page, mount):
    mount(emlib.practice("bic"))
    page.evaluate("solved = []; addEventListener('emlib-work', e => solved.push(e.detail.solved))")
    expect(page.locator(".em-solution:visible")).to_have_count(0)
    page.get_by_role("button", name="Show the working").click()
    expect(page.locator(".em-solution:visible")).to_have_count(3)
    page.get_by_role("textbox").first.click()
    enter(page, *answers("bic"))
    expect(page.get_by_role("status")).to_contain_text("Now try another")
    assert not any(page.evaluate("solved"))


@pytest.mark.parametrize("topic", ["e_step_2d", "covariance", "log_likelihood", "bernoulli"])
def test_it_fits_a_phone_with_its_working(page, mount, topic):
    page.set_viewport_size({"width": 350, "height": 700})
    mount(emlib.practice(topic))
    page.get_by_role("button", name="Show the working").click()
    assert page.locator(".em-practice").evaluate("root => root.scrollWidth <= root.clientWidth")


def test_it_works_in_a_notebook_that_is_opened_again_with_no_kernel(server, browser):
    page, _ = watched_page(browser)  # JupyterLab's debugger logs an error at a shutdown
    name = server.write("import emlib\nemlib.practice('bound')")
    server.open(page, name)
    command(page, "notebook:run-all-cells")
    page.wait_for_selector(".em-practice")
    command(page, "docmanager:save")
    page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
    assert (
        "em-problem" in nbformat.read(server.folder / name, 4).cells[0].outputs[0].data["text/html"]
    )
    server.open(page, name)
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    page.locator(".em-practice input").first.click()
    for number in answers("bound"):  # JupyterLab would take 1 as "make this cell a heading"
        page.keyboard.type(number + "\n")
    expect(page.locator(".em-verdict")).to_contain_text("Well done")
    expect(page.locator(".jp-CodeCell")).to_have_count(1)
    server.close(page)
