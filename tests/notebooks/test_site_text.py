"""No lesson tells a visitor of the site to do what only Jupyter can. docs/site.md has the marks."""

import re

import pytest
from website import pages

ONLY_IN_JUPYTER = re.compile(
    r"\b(?:(?:re)?run|running|edit|change|click|select|add|in a|in a new)\b[^.:,\n]{0,30}\bcells?\b"
    r"|\bcell\b[^.\n]{0,20}\bto edit|\bpaste (?:it|them|your)\b[^.\n]{0,20}\b(?:end|cell|below)"
    r"|Run ▸|Run All|Shift\+Enter|file browser|\b(?:the|a|your) kernel (?:is|has|restarts)"
    r"|\brestart the kernel|beside this notebook"
    r"|セル[をでも][^。、\n]{0,12}(?:実行|編集|書き換|クリック|追加)|(?:末尾|セル)に貼り付け"
    r"|ファイルブラウザ|カーネルを再起動|ノートブックと同じ",
    re.IGNORECASE,
)
LESSONS = [page for language in pages.FOLDERS for page in pages.lessons(language)]


def unmarked(markdown):
    return ONLY_IN_JUPYTER.findall(pages.site_text(markdown))


@pytest.mark.parametrize("page", LESSONS, ids=lambda page: f"{page.language}-{page.name}")
def test_text_for_jupyter_is_marked(page):
    found = {}
    for cell in pages.notebook(page).cells:
        if cell.cell_type == "markdown" and "jupyter" not in pages.tags(cell):
            found[cell.id] = unmarked(cell.source)
            # A mark that is misspelt or left open would show its text on the site.
            found[cell.id] += re.findall(r"<span[^>]*jupyter|<!--", pages.site_text(cell.source))
    assert {name: phrases for name, phrases in found.items() if phrases} == {}


@pytest.mark.parametrize(
    "text",
    [
        "Begin with **Run ▸ Run All Cells**.",
        "To use your own, paste them at the end of it.",
        "Run the cell, and press E step.",
        "**The next cell is the one to edit.**",
        "セルを実行し、ボタンを押してください。",
    ],
)
def test_such_text_is_found_until_it_is_marked(text):
    assert unmarked(text)
    assert not unmarked(f'The next cell prints it. <span class="jupyter">{text}</span>')
