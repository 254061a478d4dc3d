"""A lesson's plan: the cells that its page can run, and what each one needs."""

import ast
import re
from functools import cache
from typing import Any

from .pages import Page, lessons, notebook, tags

Json = dict[str, Any]
EDITABLE = ("exercise", "mistake", "live")
CHECK = re.compile(r"^(?:# )?(emlib\.check\(.*?\))(?:\s*#.*)?$", re.MULTILINE)
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def functions(code: str) -> list[str]:
    body = ast.parse(code).body
    return [node.name for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)]


@cache
def plan(page: Page) -> Json:
    found: Json = {"name": page.name, "lesson": True, "setup": "", "cells": []}
    label = ""
    for cell in notebook(page).cells:
        if cell.cell_type == "markdown":
            for heading in re.findall(r"^#+ (.*)", cell.source, re.MULTILINE):
                label = "".join(re.findall(r"\b(?:\d+|R)[A-Z]\b", heading)[:1])
        elif "jupyter" in tags(cell):
            continue
        elif cell.id == "setup":
            found["setup"] = cell.source
        elif kind := next((k for k in (*EDITABLE, "yours", "given") if k in tags(cell)), None):
            check = CHECK.search(cell.source)
            entry = {"id": cell.id, "kind": kind, "label": label, "code": cell.source}
            entry |= {"editable": kind in EDITABLE, "check": check[1] if check else ""}
            entry["defines"] = functions(cell.source) if kind in EDITABLE else []
            if kind == "yours":
                entry["from"] = _sources(page, cell.source)
            found["cells"].append(entry)
    return found


def _sources(page: Page, code: str) -> list[Json]:
    """The earlier exercises that the stand-ins in a `yours` cell stand for."""
    names = {*functions(code), *re.findall(r"^(\w+) =", code, re.MULTILINE)}
    found = {}
    for other in (lesson for lesson in lessons(page.language) if lesson.name < page.name):
        for cell in plan(other)["cells"]:
            for name in sorted(names & set(cell["defines"])):
                place = {"lesson": other.name, "id": cell["id"], "label": cell["label"]}
                found[name] = {**place, "name": name, "exercise": cell["check"].split('"')[1]}
    return list(found.values())


def solutions(page: Page) -> dict[str, str]:
    """The code of each exercise's printed solution, by the exercise's id."""
    found, last = {}, None
    for cell in notebook(page).cells:
        if tags(cell) & {"exercise", "mistake"}:
            last = cell.id
        elif "solution" in tags(cell) and last:
            found[last], last = "\n".join(BLOCK.findall(cell.source)), None
    return found
