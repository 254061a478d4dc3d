"""From Sphinx's pages to the site's: folds, typeset equations, and links to their numbers."""

import json
import posixpath
import re
from copy import copy
from html import escape, unescape

from bs4 import BeautifulSoup, Tag

from . import equations, search, vendor
from .files import Files, digest
from .pages import FOLDERS, words

# A browser may break a line on either side of a formula, so its punctuation goes in its box.
TEX = re.compile(r'([(（「]*)<(span|div) class="tex">(.*?)</\2>([.,;:?!)、。）」]*)', re.DOTALL)
TAG = re.compile(r"\\tag\{(.*?)\}")
NUMBER = re.compile(r"(?<![\w.])(?:\d{1,2}|[A-E])\.\d+")
CITATION = re.compile(rf"[(（]{NUMBER.pattern}(?:(?:, |–|、){NUMBER.pattern})*[)）]")


def numbers(tag: str) -> list[str]:
    """The equations under a tag such as "9.17", "10.57, 10.58" or "10.60–10.63"."""
    if span := re.fullmatch(r"(\w+)\.(\d+)–\1\.(\d+)", tag):
        return [f"{span[1]}.{n}" for n in range(int(span[2]), int(span[3]) + 1)]
    return NUMBER.findall(tag)


def element(html: str) -> Tag:
    return BeautifulSoup(html, "html.parser").contents[0].extract()


class Document:
    def __init__(self, path: str, html: bytes) -> None:
        self.path, self.soup = path, BeautifulSoup(html.decode(), "html.parser")
        self.language = "ja" if path.startswith(FOLDERS["ja"]) else "en"
        self.say = {key: escape(text) for key, text in words(self.language).items()}
        self.article = self.soup.article
        self.equations: dict[str, str] = {}  # each number's anchor on this page

    def arrange(self) -> None:
        self.article["data-pagefind-body"] = ""
        for paragraph in self.article.select("summary > p"):
            paragraph.unwrap()
        for cell in self.article.select(".cell"):
            self.arrange_cell(cell)
        for question in self.article.select("div.question"):
            question.p["id"] = question["aria-labelledby"] = f"{question['id']}-text"
        for tex in self.article.select("div.tex"):
            self.number(tex)
        for i, section in enumerate(self.article.select("section")):
            # The same in both languages, so that the switch keeps the place.
            heading = section.select_one("h1, h2, h3, h4, h5, h6")
            heading["id"] = f"section-{i}"
            for kind in ("pen", "code"):
                if self.say[f"{kind}Mark"] in heading.text:
                    section["class"] = f"{kind}-exercise"
        for header in self.article.select("th"):
            if not header.get_text(strip=True):
                header.name = "td"
        for paragraph in self.article.select("section > p")[-1:]:
            if paragraph.a and re.fullmatch(r"← ?\d.*|\d.*→", paragraph.text):
                paragraph.decompose()  # the theme has its own links to the lessons on either side
        self.arrange_title()
        self.label_theme()

    def arrange_title(self) -> None:
        """A lesson's line of facts loses its link to the twin, and gains the page's tools."""
        tools = self.article.select_one(".tools")
        twin = self.article.select_one(f'p > a[href$="/{posixpath.basename(self.path)}"]')
        if tools and twin:
            facts = twin.parent
            facts["class"] = "facts"
            if isinstance(twin.previous_sibling, str):
                twin.previous_sibling.replace_with(twin.previous_sibling.rstrip(" ·"))
            twin.decompose()
            facts.insert_after(tools)
            for question in facts.find_previous_siblings("p")[-1:]:  # the opening paragraph
                question["class"] = "lead"

    def arrange_cell(self, cell: Tag) -> None:
        marks = {name.removeprefix("tag_") for name in cell["class"]}
        (name,) = (mark.removeprefix("id:") for mark in marks if mark.startswith("id:"))
        cell["class"] = ["cell", *sorted(f"is-{m}" for m in marks - {"cell"} if ":" not in m)]
        cell["id"] = f"cell-{name}"
        code, output = cell.select_one(".cell_input"), cell.select_one(".cell_output")
        how = f'<a href="#in-jupyter">{self.say["howJupyter"]}</a>'
        if marks & {"saved", "drawing"}:
            code.append(element(f'<p class="saved">{self.say["savedOutput"]} {how}</p>'))
        if "folded" in marks:
            kind = "setup"
            if "drawing" in marks:
                kind = "drawing"
            elif "yours" in marks:
                kind = "standIns"
            self.fold(code, "code", self.say[kind])
            cell.append(code.parent)  # under its picture, as a caption is
        if "answer" in marks and output:
            self.fold(output, "fold answer", self.say["result"])

    def fold(self, content: Tag, kind: str, summary: str) -> None:
        content.wrap(element(f'<details class="{kind}"></details>'))
        content.insert_before(element(f"<summary>{summary}</summary>"))

    def number(self, tex: Tag) -> None:
        """The number stands outside the part that scrolls, so that a phone shows it."""
        box = tex.wrap(element('<div class="equation"></div>'))
        found = TAG.findall(tex.string)
        if len(found) > 1:  # MathJax puts each beside its own line
            tex.wrap(element('<div class="lines"></div>'))
            return
        tex.replace_with(element(equations.lines(TAG.sub("", tex.string))))
        if not found:
            return
        if fresh := [n for n in numbers(found[0]) if n not in self.equations]:
            box["id"] = f"eq-{fresh[0]}"
            self.equations |= dict.fromkeys(fresh, box["id"])
        number = element(f'<span class="number">({escape(found[0])})</span>')
        number["data-pagefind-weight"] = "10"  # the equation itself, before any mention of it
        box.append(number)

    def label_theme(self) -> None:
        """Furo's own words are English only, its drawers need names, and it has no languages."""
        for selector, key in [
            (".skip-to-content", "skip"), (".back-to-top span", "top"), (".toc-title", "contents"),
        ]:  # fmt: skip
            for tag in self.soup.select(selector):
                tag.string = unescape(self.say[key])
        for selector, key in [
            (".theme-toggle", "theme"), ("#__navigation, .sidebar-drawer", "menu"),
            ("#__toc, .toc-drawer", "contents"),
        ]:  # fmt: skip
            for tag in self.soup.select(selector):
                tag["aria-label"] = unescape(self.say[key])
        # The sidebar stays in sight on a wide screen, and the header on a narrow one.
        switch = copy(self.soup.select_one("nav.languages"))
        self.soup.select_one(".theme-toggle-header").insert_before(switch)
        for caption in self.soup.select(".caption[role=heading]"):
            caption["aria-level"] = "2"
        for tag in self.soup.select('link[href*="mystnb"]'):
            tag.decompose()

    def stamp(self, site: Files, python: dict[str, object]) -> None:
        """After a release, a new page must not meet an old script in the browser's cache."""
        data = self.soup.select_one("#site-data")
        data["data-python"] = json.dumps({**python, "version": digest(site["assets/worker.js"])})
        for name, attribute in [("site.js", "src"), ("site.css", "href")]:
            tag = self.soup.select_one(f'[{attribute}$="assets/{name}"]')
            tag[attribute] += f"?{digest(site[f'assets/{name}'])}"

    def cite(self, text: str, homes: dict[str, str]) -> str:
        """HTML text, with each equation number in brackets linked here or to its first home."""

        def link(number: re.Match[str]) -> str:
            if number[0] in self.equations:
                target = f"#{self.equations[number[0]]}"
            elif number[0] in homes:
                target = posixpath.relpath(homes[number[0]], posixpath.dirname(self.path) or ".")
            else:
                return number[0]
            return f'<a class="cite" href="{target}">{number[0]}</a>'

        return CITATION.sub(lambda citation: NUMBER.sub(link, citation[0]), text)

    def html(self, homes: dict[str, str]) -> str:
        apart = ".tex, .number, .cell, a, code, pre, summary, h1, h2, h3, h4"
        for text in self.article.find_all(string=CITATION):
            if not text.parent.css.closest(apart):
                text.replace_with(BeautifulSoup(self.cite(escape(text), homes), "html.parser"))
        return str(self.soup)


def _plain_header(header: re.Match[str]) -> str:
    """A table's header is read out as a name, and MathML gives none."""
    return re.sub("<math.*?</math>", lambda maths: re.sub("<.*?>", "", maths[0]), header[0])


def finish(site: Files, python: dict[str, object]) -> Files:
    """`python` tells the pages where the worker's files are."""
    documents = [Document(p, html) for p, html in sorted(site.items()) if p.endswith(".html")]
    homes: dict[str, dict[str, str]] = {language: {} for language in FOLDERS}
    for document in documents:
        document.arrange()
        document.stamp(site, python)
        for number, anchor in document.equations.items():
            homes[document.language].setdefault(number, f"{document.path}#{anchor}")
    pages = [document.html(homes[document.language]) for document in documents]

    formulas = sorted({found[1:3] for page in pages for found in TEX.findall(page)})
    typeset, fonts = vendor.typeset([(unescape(tex), tag == "div") for tag, tex in formulas])
    drawn = dict(zip(formulas, typeset, strict=True))

    def boxed(formula: re.Match[str]) -> str:
        before, tag, tex, after = formula.groups()
        return f'<{tag} class="maths">{before}{drawn[tag, tex]}{after}</{tag}>'

    sheet = f"assets/maths.css?{digest(fonts['maths.css'])}"
    finished = {}
    for document, page in zip(documents, pages, strict=True):
        page = TEX.sub(boxed, page.replace('assets/maths.css"', f'{sheet}"', 1))
        page = re.sub(r"<th[ >].*?</th>", _plain_header, page, flags=re.DOTALL)
        finished[document.path] = page.encode()
    assets = {f"assets/{name}": data for name, data in fonts.items()}
    return site | finished | assets | search.index(finished)
