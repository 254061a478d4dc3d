"""Runs the lessons, so that each view comes as the JSON that the browser draws."""

import json
from functools import cache
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from refresh import execute

from .files import HERE, ROOT, cached, digest, read

PRELUDE = f"import sys; sys.path.append({str(HERE.parent)!r})\n%load_ext website.kernel"
EXTENSION = {name: (HERE / name).read_bytes() for name in ("kernel.py", "stacking.py")}


@cache
def emlib_digest() -> str:
    """Of all that can change a cell's output: the views' scripts and styles cannot."""
    files = read(ROOT / "emlib")
    kept = {name: data for name, data in files.items() if not name.endswith((".js", ".css"))}
    return digest(kept, (ROOT / "pins" / "pyproject.toml").read_bytes())


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def code_digest(notebook: NotebookNode) -> str:
    return digest(EXTENSION, *(cell.source for cell in code_cells(notebook)))


def outputs(name: str, notebook: NotebookNode, draft: bool) -> list[list[NotebookNode]]:
    """Each code cell's outputs. A draft takes those of an earlier emlib, if it has them."""

    def run(folder: Path) -> None:
        cells = [nbformat.v4.new_code_cell(PRELUDE), *code_cells(notebook)]
        copy = nbformat.from_dict({**notebook, "cells": cells})
        execute(copy, "json")
        (folder / "outputs.json").write_text(json.dumps([c.outputs for c in copy.cells[1:]]))

    key = None if draft else emlib_digest()
    folder = cached(f"runs/{name}-{code_digest(notebook)}", key, run)
    return nbformat.from_dict(json.loads((folder / "outputs.json").read_text()))
