"""One language's edition of the site: its sources for Sphinx, from the notebooks and the docs."""

import io
import json
import re
from base64 import b64decode
from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial
from html import escape
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from emlib.views.web.output import MIME

from . import debug, execute, pages, phone, plans, sheets
from .files import ROOT, Files, digest
from .pages import FOLDERS, Page, address, notebook, relink, tags, words

FOLDS = {"aside", "answer", "hint", "solution"}
REPLIES = {"question", "practice"}  # the tags of what counts as progress, besides code
OWN_DATA = '<div class="own-data"></div>'  # the place of the form in table.js
OPENING = ("emlib.play(emlib.run(*emlib.iris_demo()))", "emlib.explore()")


def opening(language: str) -> NotebookNode:
    """The front page's player and the explorer, after the set-up of lesson 0."""
    setup = plans.plan(pages.lessons(language)[0])["setup"]
    return new_notebook(cells=[new_code_cell(code) for code in (setup, *OPENING)])


@dataclass
class Edition:
    language: str
    lessons: list[Page]
    draft: bool
    sources: Files = field(default_factory=dict)  # for Sphinx
    assets: Files = field(default_factory=dict)  # for the site, as they are
    context: dict[str, plans.Json] = field(default_factory=dict)  # for each page's template
    wanted: set[Path] = field(default_factory=set)  # other files that a page links to

    def fill(self) -> None:
        for page in self.lessons:
            self.add_lesson(page)
        docs = pages.docs(self.language)
        for page in docs:
            self.add(page, relink(page.source.read_text("utf-8"), page, self.wanted))
        self.add_front(docs)
        for path in sorted(self.wanted):
            self.add_file(path)

    def add(self, page: Page, text: str, **context: object) -> None:
        self.sources[page.name + (".ipynb" if page.is_lesson else ".md")] = text.encode()
        self.context[page.name] = {"translated": page.translated, **context}

    def asset(self, page: Page, content: bytes, suffix: str) -> str:
        name = f"assets/outputs/{digest(content)}{suffix}"
        self.assets[name] = content
        return address(page, name, "en")

    def picture(self, page: Page, cell: str, output: NotebookNode) -> str:
        """A figure, or a view with its still for paper and for readers without scripts."""
        data, say = output.data, words(self.language)
        png = b64decode(data["image/png"])
        width, height = Image.open(io.BytesIO(png)).size
        shown = output.metadata.get("image/png", {}).get("width", width)
        text = data.get("text/plain", "")
        alt = say["figure"].format(labels=text) if text and MIME not in data else say["picture"]
        image = (
            f'<img class="figure" src="{self.asset(page, png, ".png")}" alt="{escape(alt)}" '
            f'width="{shown}" height="{round(height * shown / width)}" loading="lazy">'
        )
        if MIME not in data:
            return phone.figure(image, data, partial(self.asset, page))
        return self.view(page, cell, data, image)

    def view(self, page: Page, cell: str, data: NotebookNode, still: str) -> str:
        store = partial(self.asset, page)
        view = {name: part for name, part in data[MIME].items() if name != "key"}
        source = self.asset(page, json.dumps(view, separators=(",", ":")).encode(), ".json")
        return (
            f'<div class="view" data-kind="{view["kind"]}" data-cell="{cell}" '
            f'data-source="{source}"{phone.attribute(view, data, store)}>{still}</div>'
        )

    def outputs(self, page: Page, cell: str, outputs: list[NotebookNode]) -> list[NotebookNode]:
        shown = []
        for output in outputs:
            data = output.get("data", {})
            if "image/png" in data:
                html = self.picture(page, cell, output)
                output = new_output("display_data", {"text/html": html})
            elif MIME in data:
                # A practice problem. Its working is for Present mode and for handouts.
                working = (
                    f'<div class="working answer">{data[MIME]["problems"][0]["solution"]}</div>'
                )
                html = self.view(page, cell, data, data["text/html"] + working)
                output = new_output("display_data", {"text/html": html})
            elif "application/vnd.jupyter.widget-view+json" in data:
                html = f'<p class="note">{escape(words(self.language)["widget"])}</p>'
                output = new_output("display_data", {"text/html": html})
            shown.append(output)
        return shown

    def add_lesson(self, page: Page) -> None:
        lesson, plan = notebook(page), plans.plan(page)
        results = execute.outputs(page.name, lesson, self.draft)
        for cell, outputs in zip(execute.code_cells(lesson), results, strict=True):
            pictures = outputs and all("image/png" in o.get("data", {}) for o in outputs)
            marks = tags(cell)
            if marks & set(plans.EDITABLE):
                marks.add("runs")
            elif cell.id == "setup" or "yours" in marks:
                marks.add("folded")
            elif pictures and "given" not in marks and not re.search("^def ", cell.source, re.M):
                marks |= {"folded", "drawing"}
            elif re.search(r"\b(plt|scipy|sklearn|pandas)\b", cell.source):
                marks.add("saved")
            cell.metadata = nbformat.from_dict({"tags": [*sorted(marks), f"id:{cell.id}"]})
            cell.outputs = self.outputs(page, cell.id, outputs)
        lesson.cells = [self.for_site(page, c) for c in lesson.cells if "jupyter" not in tags(c)]
        self.add(page, nbformat.writes(lesson), plan=plan)
        self.assets[f"{FOLDERS[self.language]}{page.name}.ipynb"] = page.source.read_bytes()

    def for_site(self, page: Page, cell: NotebookNode) -> NotebookNode:
        if "own-data" in tags(cell):
            return new_markdown_cell(OWN_DATA, id=cell.id)
        if cell.cell_type == "markdown":
            text = relink(pages.site_text(cell.source), page, self.wanted)
            cell.source = _fold(text, tags(cell) & FOLDS)
        if "question" in tags(cell):
            opening = f'<div class="question" id="cell-{cell.id}" role="group">'
            cell.source = f"{opening}\n\n{cell.source}\n\n</div>"
        return cell

    def add_front(self, docs: list[Page]) -> None:
        say, route = words(self.language), pages.route(self.language)
        parts = defaultdict(list)
        for page in self.lessons:
            title = re.search(r"^# (?:(\d\w*)\. )?(.*)", notebook(page).cells[0].source)
            cells = self.context[page.name]["plan"]["cells"]
            card = {"name": page.name, "number": title[1], "title": title[2]}
            card["exercises"] = [cell["id"] for cell in cells if cell["check"]]
            card["exercises"] += [c.id for c in notebook(page).cells if tags(c) & REPLIES]
            parts[route[page.name][0]].append({**card, "question": route[page.name][1]})
        trees = {part: [card["name"] for card in cards] for part, cards in parts.items()}
        about = f"{say['about']} <{docs[0].name}>"
        trees[say["reference"]] = [
            "explorer",
            "debug",
            "sheets",
            about,
            *(p.name for p in docs[1:]),
        ]
        text = f"# {say['title']}\n" + "".join(
            "\n```{toctree}\n:hidden:\n" + f":caption: {part}\n\n" + "\n".join(names) + "\n```\n"
            for part, names in trees.items()
        )
        views = opening(self.language)
        _, [player], [explorer] = execute.outputs("opening", views, self.draft)
        plan = {"setup": views.cells[0].source, "cells": []}
        front = Page("index", ROOT / "README.md", self.language)
        self.add(front, text, parts=parts, player=self.picture(front, "front", player), plan=plan)
        text = f"# {say['explorerTitle']}\n\n{say['explorerLead']}\n\n"
        text += f"{self.picture(front, 'explorer', explorer)}\n\n{say['explorerText']}\n"
        text += f"\n## {say['tableTitle']}\n\n{say['tableLead']}\n\n{OWN_DATA}\n"
        self.add(Page("explorer", front.source, self.language), text, plan=plan)
        self.add(Page("sheets", front.source, self.language), sheets.page(self.language, parts))
        for name in ("index", "explorer", "sheets"):
            self.context[name]["translated"] = True
        self.add_debug(plan["setup"])

    def add_debug(self, setup: str) -> None:
        plan = debug.plan(setup)
        text = nbformat.writes(debug.notebook(self.language, plan["cells"]))
        self.sources["debug.ipynb"] = text.encode()
        self.context["debug"] = {"plan": plan}

    def add_file(self, path: Path) -> None:
        """A picture as it is, source code as a page, and a folder as a list."""
        name, shown = pages.locate(path)[0], path.relative_to(ROOT).as_posix()
        if path.suffix in pages.PICTURES:
            self.sources[name] = path.read_bytes()
            return
        if path.is_dir():
            text = "\n".join(sorted(p.name for p in path.iterdir() if p.name != "__pycache__"))
        else:
            text = path.read_text("utf-8")
        lexer = "python" if path.suffix in (".py", ".pyi") else "text"
        text = f"---\norphan: true\n---\n# `{shown}`\n\n``````{lexer}\n{text}\n``````\n"
        self.add(Page(name, path, self.language), text)


def _fold(text: str, kinds: set[str]) -> str:
    """Names a fold's kind, and sets its summary apart so that it is read as Markdown."""
    opened = f'<details class="{" ".join(["fold", *sorted(kinds)])}"><summary>\n\n'
    return re.sub(
        r"<details>\s*<summary>(.*?)</summary>", lambda m: f"{opened}{m[1]}\n\n</summary>", text
    )
