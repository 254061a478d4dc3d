"""The docs' links lead somewhere, the names in them exist, and their examples run."""

import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pandas as pd
import pytest

import emlib

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
LESSONS = sorted([*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("notebooks/ja/*.ipynb")])


def name(path):
    return path.relative_to(ROOT).as_posix()


def prose(path):
    if path.suffix == ".md":
        text = path.read_text("utf-8")
    else:
        cells = nbformat.read(path, as_version=4).cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return re.sub(r"```.*?```|\$\$.*?\$\$", "", text, flags=re.DOTALL)


def anchors(path):
    """GitHub's anchors for a page's headings, and Jupyter's for a notebook's."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(path))
    if path.suffix == ".md":
        headings = [re.sub(r"[^\w\- ]", "", heading.lower()) for heading in headings]
    return {heading.replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("path", PAGES + LESSONS, ids=name)
def test_links_are_alive(path):
    text = re.sub(r"\$[^$\n]*\$|`[^`\n]*`", "", prose(path))
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)|(?m:^\[[^]]+\]: (?!https?:)(\S+))", text):
        url = urlsplit("".join(link))
        file, anchor = unquote(url.path), unquote(url.fragment)
        target = (path.parent / file).resolve() if file else path
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
        if path in LESSONS:  # a learner's copies come without the rest of the project
            assert ROOT / "notebooks" in target.parents, link


@pytest.mark.parametrize(
    "path", [p for p in PAGES if "```python" in p.read_text("utf-8")], ids=name
)
def test_examples_run(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    iris = emlib.load_iris("petal_length", "petal_width")
    flowers = pd.DataFrame(iris.X, columns=["length", "width"]).assign(species=iris.labels)
    flowers.to_excel("flowers.xlsx", index=False)
    scope = {"emlib": emlib}
    for block in re.findall(r"```python\n(.*?)```", path.read_text("utf-8"), re.DOTALL):
        exec(block, scope)


RESOLVE = """
import sys

for name in sys.argv[1:]:
    # Start afresh, or one name's imports could provide the next.
    for module in [module for module in sys.modules if module.partition(".")[0] == "emlib"]:
        del sys.modules[module]
    import emlib

    try:
        eval(name)
    except AttributeError:
        print(name)
"""


def test_every_dotted_name_resolves_after_a_bare_import():
    pages = [path for path in PAGES if path.name != "CHANGELOG.md"]  # it names what has gone
    text = "\n".join(path.read_text("utf-8") for path in pages)
    names = set(re.findall(r"(?<![\w./])emlib(?:\.[A-Za-z]\w*)+", text, re.ASCII))
    assert len(names) > 50
    command = [sys.executable, "-c", RESOLVE, *sorted(names), "emlib.views.absent"]
    assert subprocess.check_output(command, text=True).split() == ["emlib.views.absent"]
