"""Present mode and handouts."""

import pytest
from playwright.sync_api import expect


def present(page, at=None):
    if at:
        page.locator(at).evaluate("heading => heading.scrollIntoView()")
        page.keyboard.press("Alt+p")
    else:
        page.get_by_role("button", name="Present").click()
    expect(page.locator(".presenter")).to_be_visible()


def test_a_clicker_reveals_a_derivation_line_by_line(page, visit):
    visit("08_why_em_works.html")
    present(page, "#the-gap-is-a-kl-divergence")
    expect(page.locator("article :is(h1, h2, h3):visible")).to_contain_text("The gap is a KL")
    size = page.locator("article p:visible").first.evaluate("p => getComputedStyle(p).fontSize")
    assert float(size.removesuffix("px")) > 26
    lines = page.locator("#the-gap-is-a-kl-divergence .derivation").first.locator(".line")
    reason = lines.nth(1).locator(".reason")
    expect(lines.nth(0)).to_be_visible()
    for key, shown in [("Shift", False), ("PageDown", True), ("PageUp", False)]:
        page.keyboard.press(key)
        expect(reason).to_be_visible(visible=shown)
    page.keyboard.press("b")
    expect(page.locator("html")).to_contain_class("blank")
    page.keyboard.press("Escape")
    expect(reason).to_be_in_viewport()
    expect(page.locator(".sidebar-tree")).to_be_visible()


def test_a_clicker_alone_gets_through_a_lesson_and_back(page, visit):
    page.emulate_media(reduced_motion="reduce")
    visit("00_start_here.html")
    blocks = page.locator("article section > :is(p, h2, h3, .equation, .table-wrapper, ul, ol)")
    present(page)
    counter = page.locator(".presenter span")
    count, seen = int(counter.inner_text().split("/")[1]), set()
    for _ in range(400):
        seen |= set(blocks.evaluate_all("""all => [...all.keys()].filter((i) => {
          const { top, bottom } = all[i].getBoundingClientRect();
          const inSight = top < innerHeight && bottom > 0;
          return inSight && all[i].checkVisibility({ visibilityProperty: true });
        })"""))  # fmt: skip
        if counter.inner_text() == f"{count} / {count}":
            break
        page.keyboard.press("PageDown")
    assert seen == set(range(blocks.count()))
    expect(page.locator(".fold.answer:not([open]), .fold.solution[open]")).to_have_count(0)
    expect(page.locator(".em-explorer")).not_to_have_attribute("data-index", "0")
    for _ in range(400):
        if counter.inner_text().startswith("1 /"):
            break
        page.keyboard.press("PageUp")
    expect(page.locator("article h1:visible")).to_contain_text("Start here")


@pytest.mark.parametrize("solutions", [True, False])
def test_a_handout(page, visit, solutions):
    visit("05_em_on_iris.html")
    page.evaluate("() => { print = () => dispatchEvent(new Event('beforeprint')) }")
    page.get_by_text("Print", exact=True).click()
    page.get_by_role("button", name="With solutions" if solutions else "Without solutions").click()
    expect(page.locator(".fold.hint").first).to_have_attribute("open", "")
    page.emulate_media(media="print")
    expect(page.locator(".fold.solution pre").first).to_be_visible(visible=solutions)
    expect(page.locator(".fold.answer p").first).to_be_visible(visible=solutions)
    expect(page.locator("#cell-explorer .view > img")).to_be_visible()
    furniture = ":is(button, .sidebar-tree, .toc-tree, .skip-to-content, .em-view):visible"
    expect(page.locator(furniture)).to_have_count(0)
    assert page.locator("article img.figure").evaluate_all("all => all.every(i => i.naturalWidth)")
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(page.locator(".fold[open]")).to_have_count(0)
