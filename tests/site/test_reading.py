"""Every page: its links, its width on a phone, and axe. Then getting about."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from visiting import DESKTOP, PHONE, cell, press, write
from website import pages, vendor

PAGES = [
    f"{folder}{name}.html"
    for language, folder in pages.FOLDERS.items()
    for name in ["index", "sheets", "explorer"]
    + [p.name for p in pages.lessons(language) + pages.docs(language) if p.translated]
]
OPEN_ALL = "document.querySelectorAll('article details:not(.menu)').forEach(d => d.open = true)"


def wake(page):
    page.evaluate(OPEN_ALL)
    page.keyboard.press("Tab")
    expect(page.locator(".view:not(.awake), .is-runs:not(:has(.cm-editor))")).to_have_count(0)
    page.evaluate("document.fonts.ready.then(() => new Promise(r => setTimeout(r, 300)))")


def violations(page):
    page.add_script_tag(path=vendor.packages() / "node_modules" / "axe-core" / "axe.min.js")
    # An equation's glyphs are most of the page, and a screen reader takes the MathML beside them.
    found = page.evaluate("""() => axe.run({exclude: ["mjx-math"]},
      {resultTypes: ["violations"]}).then((results) => results.violations)""")
    return "\n".join(
        f"{r['id']}: {node['html'][:99]} {node['failureSummary']}"
        for r in found
        for node in r["nodes"][:3]
    )


def test_every_link_leads_somewhere_in_the_site(folder):
    @cache
    def read(path):
        text = re.sub(r"<mjx-assistive.*?</mjx-assistive-mml>", "", path.read_text("utf-8"))
        return set(re.findall(r' id="(.*?)"', text)), re.findall(r' (href|src)="(.*?)"', text)

    dead = set()
    for path in folder.rglob("*.html"):
        for attribute, link in read(path)[1]:
            url = urlsplit(link)
            if url.scheme in ("https", "data") and attribute == "href":
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            there = target.is_file() and target.is_relative_to(folder) and not url.netloc
            if not there or (url.fragment and unquote(url.fragment) not in read(target)[0]):
                dead.add((path.relative_to(folder).as_posix(), link))
    assert not dead


# The paragraphs in which a line begins with the punctuation that follows a formula.
STRANDED = """(all) => all.filter((p) => [...p.querySelectorAll("mjx-container")].some((tex) => {
  const text = tex.nextSibling ?? tex.parentNode.nextSibling;
  if (!/^[.,、。]/.test(text?.data ?? "") || !p.checkVisibility()) return false;
  const mark = new Range();
  mark.setStart(text, 0);
  mark.setEnd(text, 1);
  return mark.getBoundingClientRect().left < p.getBoundingClientRect().left + 1;
})).map((p) => p.textContent)"""


@pytest.mark.parametrize("path", PAGES)
def test_a_page_is_typeset_and_fits_a_phone(page, visit, path):
    page.set_viewport_size(PHONE)
    visit(path)
    expect(page.locator("article details[open]")).to_have_count(0)
    wake(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert page.locator("article p:has(.maths)").evaluate_all(STRANDED) == []
    prose = page.evaluate("""() => {
      const copy = document.querySelector("article").cloneNode(true);
      copy.querySelectorAll("pre, code, .cell, .maths").forEach((each) => each.remove());
      return copy.textContent;
    }""")
    assert not re.findall(r".{0,30}(?:\$|\*\*|\\[a-z]+|\]\().{0,30}", prose)


@pytest.mark.parametrize(
    ("path", "size", "colours"),
    [
        ("index.html", DESKTOP, "light"), ("ja/index.html", PHONE, "dark"),
        ("00_start_here.html", PHONE, "light"), ("05_em_on_iris.html", DESKTOP, "dark"),
        ("ja/08_why_em_works.html", DESKTOP, "light"), ("explorer.html", DESKTOP, "light"),
        ("sheets.html?lessons=3,8&questions=1", PHONE, "light"),
        ("docs/api.html", PHONE, "dark"), ("search.html?q=Jensen", DESKTOP, "light"),
    ],
)  # fmt: skip
def test_axe_finds_nothing(page, visit, path, size, colours):
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=colours, reduced_motion="reduce")
    visit(path)
    wake(page)
    assert not violations(page)


def test_axe_finds_nothing_in_a_verdict_or_while_presenting(page, visit):
    visit("02_the_means.html")
    write(cell(page, "ex-mu"), "def my_update_mu(X, gamma):\n    return gamma.T @ X")
    press(cell(page, "ex-mu"))
    assert not violations(page)
    page.get_by_role("button", name="Present").click()
    expect(page.locator(".presenter")).to_be_visible()
    assert not violations(page)


def test_an_equations_number_leads_to_it(page, visit):
    visit("08_why_em_works.html")
    page.locator("p > a.cite:visible", has_text="9.71").last.click()
    expect(page.locator(".equation:target .number")).to_have_text("(9.71)")
    expect(page.locator(".equation:target")).to_be_in_viewport()
    visit("ja/docs/teaching.html")
    page.locator("a.cite").first.focus()
    expect(page.locator(".preview .lines")).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.locator(".equation:target")).to_be_in_viewport()
    expect(page.locator("html")).to_have_attribute("lang", "ja")


@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_the_language_switch_keeps_the_page_and_the_place(page, visit, size):
    page.set_viewport_size(size)
    visit("02_the_means.html#exercises")
    expect(page.locator("a.language:visible")).to_be_in_viewport()
    page.locator("a.language:visible").click()
    expect(page.get_by_role("heading", name="演習", level=2)).to_be_in_viewport()
    page.locator("a[rel=next]").click()
    expect(page).to_have_url(re.compile("/ja/03_the_covariances.html"))


def test_a_lesson_by_keyboard_alone(page, visit):
    def tab_to(target):
        for _ in range(200):
            page.keyboard.press("Tab")
            if target.evaluate_all("found => found.some((each) => each.matches(':focus'))"):
                return
        pytest.fail(f"Tab never reaches {target}.")

    visit("index.html")
    tab_to(page.get_by_role("link", name=re.compile("The means")))
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("The means")
    tab_to(page.get_by_role("link", name="Skip to content"))
    page.keyboard.press("Enter")
    exercise = page.locator("#cell-ex-mu")
    tab_to(exercise.locator(".cm-content"))
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("def my_update_mu(X, gamma):\n")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Tab")  # these two outdent and indent, and do not leave
    page.keyboard.type("return gamma.T @ X / gamma.sum(axis=0)[:, None]")
    page.keyboard.press("Shift+Enter")
    expect(exercise.locator(".verdict.passed")).to_be_visible()
    page.keyboard.press("Escape")
    tab_to(page.locator(".fold.solution > summary"))
    page.keyboard.press("Enter")
    expect(page.locator(".fold.solution[open]")).to_have_count(1)
    tab_to(page.locator("a[rel=next]"))  # through another editor, which is left as it was
    expect(page.locator("#cell-mistake").get_by_text("Start again")).to_be_hidden()


def test_a_lesson_reads_without_scripts(folder):
    soup = BeautifulSoup((folder / "05_em_on_iris.html").read_text("utf-8"), "html.parser")
    assert soup.select("mjx-container math") and soup.select(".view > img")
    assert "def my_em" in soup.select_one("#cell-ex-loop").text
    assert soup.select_one("#cell-geyser details.answer .view")


def test_a_figure_is_described_in_its_own_words(folder):
    soup = BeautifulSoup((folder / "01_mixtures.html").read_text("utf-8"), "html.parser")
    assert "(cm)" in soup.select_one("#cell-destination img")["alt"]


def test_the_words_have_the_same_blanks_in_both_languages():
    english, japanese = pages.words("en"), pages.words("ja")
    for key in english:
        assert set(re.findall("{.*?}", english[key])) == set(re.findall("{.*?}", japanese[key]))
