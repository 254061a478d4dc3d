"""What learners hold from each release still works: its lessons, its docs' examples and its files.

The lessons and the docs are read from git. No kernel starts and no picture is painted here, since
today's lessons test those. To run one lesson of every release: pytest tests/release -k 05_em
"""

import csv
import json
import os
import re
import subprocess
from fnmatch import fnmatch
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from PIL import Image

import emlib
from emlib.cli import main

HERE = Path(__file__).parent
RELEASES = {
    "0.1.0": "8b635ccba1eb2c62bacea3e38d7551800be81cf9",
    "0.2.0": "f009603143df98676fb693494856c1e9d4a71a60",
}
# The Japanese twins compute the same as these.
SOURCES = ["notebooks/[0-9]*.ipynb", "docs/*.md", "README.md"]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
BLANK = Image.new("RGB", (8, 8))


def git(*arguments):
    return subprocess.check_output(["git", *arguments], cwd=HERE, encoding="utf-8")


def code_in(path, text):
    """A page's examples, or a lesson's code cells and then its printed solutions, with names."""
    if path.endswith(".md"):
        return [(f"example {i}", code) for i, code in enumerate(BLOCK.findall(text), 1)]
    cells, solutions = [], []
    for cell in json.loads(text)["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "code":
            cells.append((cell["id"], source))
        elif "solution" in cell["metadata"].get("tags", []):
            solutions += [(cell["id"], code) for code in BLOCK.findall(source)]
    return cells + solutions


def released_code():
    """A test's parameters for each lesson or page that has code, in each release."""
    found = []
    for version, commit in RELEASES.items():
        for path in git("ls-tree", "-r", "--full-tree", "--name-only", commit).splitlines():
            if any(fnmatch(path, pattern) for pattern in SOURCES):
                cells = code_in(path, git("show", f"{commit}:{path}"))
                if cells:
                    found.append(pytest.param(cells, id=f"{version}-{Path(path).name}"))
    return found


try:
    RELEASED_CODE = released_code()
except (FileNotFoundError, subprocess.CalledProcessError):
    RELEASED_CODE = []


def test_the_releases_are_in_the_history():
    if not RELEASED_CODE:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("This needs a clone with its history. In a shallow one, run `git fetch --unshallow`.")
    lessons = [case for case in RELEASED_CODE if case.id.endswith(".ipynb")]
    assert len(lessons) == 14 + 19


@pytest.fixture
def flowers(tmp_path, monkeypatch):
    """A folder with the file that the docs' examples read."""
    monkeypatch.chdir(tmp_path)
    iris = emlib.load_iris("petal_length", "petal_width")
    table = pd.DataFrame(iris.X, columns=["length", "width"]).assign(species=iris.labels)
    table.to_excel("flowers.xlsx", index=False)


@pytest.mark.parametrize("cells", RELEASED_CODE)
def test_its_code_runs(cells, flowers, monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    monkeypatch.setattr(Figure, "savefig", lambda _, file, **options: BLANK.save(file, "png"))
    scope = {"__name__": "__main__", "emlib": emlib}
    with np.printoptions(), plt.rc_context():
        for name, code in cells:
            exec(compile(code, name, "exec"), scope)


def test_its_fit_command_runs(flowers):
    command = "fit flowers.xlsx --labels species --out em.png --csv clusters.csv"
    assert main(command.split()) == 0
    assert Path("em.png").exists() and len(pd.read_csv("clusters.csv")) == 150


def rows(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, quoting=csv.QUOTE_NONNUMERIC))  # so text and numbers differ


@pytest.mark.parametrize("version", RELEASES)
def test_its_clusters_csv_is_still_written(version, tmp_path):
    """Each file is what its release wrote for this run. Columns may only be added at the end."""
    reading = {"labels": "kind", "drop_missing": True}
    data = emlib.load_table(HERE / "survey.csv", "=height", "cluster", **reading)
    start = emlib.GMM([0.5, 0.5], [[2, 11], [5, 20]], [np.diag([2, 9])] * 2)
    emlib.save_clusters(emlib.run(data, start, max_iter=1), tmp_path / "clusters.csv")
    released = rows(HERE / f"clusters-{version}.csv")
    for row, old in zip(rows(tmp_path / "clusters.csv"), released, strict=True):
        assert row[: len(old)] == pytest.approx(old, abs=2e-9)
