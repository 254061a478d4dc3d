"""The page on which a visitor's own EM is diagnosed: two editors, each with a faulty example."""

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from .files import HERE
from .pages import words
from .plans import Json

SHOW = "display(emlib.diagnose(trace))\ndisplay(emlib.play(trace))"
# For each file in examples/: the names that the visitor's code must set, and what then runs.
CELLS = {
    "mixture": (["X", "history"], f"trace = emlib.replay(X, history)\n{SHOW}"),
    "model": (
        ["X", "start", "e_step", "m_step", "objective"],
        'model = emlib.Model(e_step, m_step, objective, Q=globals().get("Q"))\n'
        f"trace = emlib.run(X, start, model=model)\n{SHOW}",
    ),
}


def plan(setup: str) -> Json:
    cells = []
    for name, (needs, after) in CELLS.items():
        code = (HERE / "examples" / f"{name}.py").read_text("utf-8").strip()
        entry = {"id": name, "kind": "live", "label": "", "code": code, "editable": True}
        cells.append({**entry, "check": "", "defines": [], "needs": needs, "after": after})
    return {"name": "debug", "setup": setup, "cells": cells}


def notebook(language: str, cells: list[Json]) -> NotebookNode:
    say = words(language)
    parts = [new_markdown_cell(f"# {say['debugTitle']}\n\n{say['debugLead']}", id="title")]
    for cell in cells:
        name, key = cell["id"], f"debug{cell['id'].title()}"
        before = f"## {say[f'{key}Title']}\n\n{say[f'{key}Text']}"
        after = _fold(say["debugAnswer"], say[f"{key}Answer"])
        after += _fold(say["debugAfter"], f"```python\n{cell['after']}\n```")
        parts += [
            new_markdown_cell(before, id=f"{name}-before"),
            new_code_cell(cell["code"], id=name, metadata={"tags": ["live", "runs", f"id:{name}"]}),
            new_markdown_cell(after, id=f"{name}-after"),
        ]
    return new_notebook(cells=parts, metadata={"language_info": {"name": "python"}})


def _fold(summary: str, text: str) -> str:
    return f'<details class="fold aside"><summary>{summary}</summary>\n\n{text}\n\n</details>\n\n'
