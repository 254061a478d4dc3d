"""The site's pages: where each comes from, where it goes, and how a link finds it."""

import posixpath
import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
from nbformat import NotebookNode

from .files import HERE, ROOT

FOLDERS = {"en": "", "ja": "ja/"}  # each language's place in notebooks/, and in the site
PICTURES = (".gif", ".png", ".svg")
LINK = re.compile(r"(?<=\]\()(?!\w+:)[^)\s]+(?=\))|(?<=\]: )(?!\w+:)[\w./-]+\.\w+(?:#\S+)?$", re.M)
CODE_AND_MATHS = re.compile(r"(```.*?```|\$\$.*?\$\$|\$[^$\n]+\$)", re.DOTALL)
ROUTE = re.compile(r"^\|([^|]*)\|\s*\[[^]|]+\]\((\d\w*)\.ipynb\)\s*\|([^|]*)\|", re.MULTILINE)
JUPYTER_TEXT = re.compile(r'<span class="jupyter">.*?</span>', re.DOTALL)
SITE_TEXT = re.compile(r"<!-- site: ?(.*?) ?-->", re.DOTALL)


@dataclass(frozen=True)
class Page:
    name: str  # the path in its language's folder, without ".html"
    source: Path
    language: str  # of the site; a page with no translation keeps its English text

    @property
    def is_lesson(self) -> bool:
        return self.source.suffix == ".ipynb"

    @property
    def translated(self) -> bool:
        return self.language == locate(self.source)[1]


@cache
def words(language: str) -> dict[str, str]:
    table = tomllib.loads((HERE / "words.toml").read_text("utf-8"))
    return {key: entry[language] for key, entry in table.items()}


def notebook(page: Page) -> NotebookNode:
    return nbformat.read(page.source, as_version=4)


def tags(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get("tags", []))


def site_text(markdown: str) -> str:
    """Without the words that are marked for Jupyter alone, and with those for the site alone."""
    return SITE_TEXT.sub(r"\1", JUPYTER_TEXT.sub("", markdown))


def locate(source: Path) -> tuple[str, str]:
    """The name of the page that shows a file of the project, and the file's language."""
    path = source.relative_to(ROOT).as_posix()
    if lesson := re.fullmatch(r"notebooks/(?:(\w+)/)?(\w+)\.ipynb", path):
        return lesson[2], lesson[1] or "en"
    if doc := re.fullmatch(r"(.+?)(?:\.(ja))?\.md", path):
        return "docs/" + doc[1].removeprefix("docs/").lower(), doc[2] or "en"
    if made := re.fullmatch(r"scripts/website/(debug|lecture|sheets)\.py", path):
        return made[1], "en"  # these pages have no source but the module that makes them
    return f"source/{path.lstrip('.')}", "en"


def lessons(language: str) -> list[Page]:
    found = []
    for english in sorted((ROOT / "notebooks").glob("*.ipynb")):
        twin = english.parent / FOLDERS[language] / english.name
        found.append(Page(english.stem, twin if twin.exists() else english, language))
    return found


def docs(language: str) -> list[Page]:
    """The README, then the pages in the order of its table, then any others."""
    readme = (ROOT / "README.md").read_text("utf-8")
    listed = re.findall(r"^\| \[.*?\]\((docs/[\w-]+\.md)\)", readme, re.MULTILINE)
    paths = [ROOT / name for name in ["README.md", *listed]]
    paths += [*sorted((ROOT / "docs").glob("*.md")), ROOT / "CHANGELOG.md"]
    found = []
    for english in dict.fromkeys(path for path in paths if locate(path)[1] == "en"):
        twin = english.with_suffix(f".{language}.md")
        found.append(Page(locate(english)[0], twin if twin.exists() else english, language))
    return found


def route(language: str) -> dict[str, tuple[str, str]]:
    """Each lesson's part and question, from the table in lesson 0."""
    first, *others = lessons(language)
    text = "\n".join(cell.source for cell in notebook(first).cells)
    rows = {name: (part.strip(" *"), ask.strip()) for part, name, ask in ROUTE.findall(text)}
    part = next((part for part, _ in rows.values() if part), words(language)["lessons"])
    found = {first.name: (part, words(language)["firstQuestion"])}
    for page in others:
        heading, question = rows.get(page.name, ("", ""))
        part = heading or part
        found[page.name] = (part, question)
    return found


def slug(heading: str) -> str:
    """The same for a heading, for Jupyter's anchor of it, and for GitHub's."""
    text = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
    return text if text[:1].isalpha() else f"s-{text}"  # the search uses it as a CSS selector


def address(page: Page, name: str, language: str | None = None) -> str:
    """The way from a page to a file in a language's folder, by default its own."""
    here = posixpath.dirname(f"/{FOLDERS[page.language]}{page.name}")
    return posixpath.relpath(f"/{FOLDERS[language or page.language]}{name}", here)


def relink(text: str, page: Page, wanted: set[Path]) -> str:
    """Points Markdown's links at the site's pages. Other files that it needs join `wanted`."""

    def convert(link: re.Match[str]) -> str:
        url = urlsplit(link[0])
        file, anchor = unquote(url.path), unquote(url.fragment)
        query = f"?{url.query}" if url.query else ""
        fragment = f"#{slug(anchor)}" if anchor else ""
        if not file:
            return fragment
        target = (page.source.parent / file).resolve()
        name, language = locate(target)
        if target.suffix in PICTURES:
            wanted.add(target)
            return posixpath.relpath(f"/{name}", posixpath.dirname(f"/{page.name}"))
        if name.startswith("source/"):
            wanted.add(target)
        # Stay in the reader's language, unless the link is to a twin or to a heading in one.
        crosses = anchor or name == page.name or language != "en"
        return address(page, f"{name}.html", language if crosses else None) + query + fragment

    pieces = CODE_AND_MATHS.split(text)
    return "".join(piece if i % 2 else LINK.sub(convert, piece) for i, piece in enumerate(pieces))
