"""What every lesson promises: an honest time, exercises of one form, and a light core."""

import json
import re
import subprocess
import sys
from pathlib import Path
from string import ascii_uppercase

import nbformat
import pytest
import reading_time
import twins

LESSONS = sorted(twins.NOTEBOOKS.glob("*.ipynb"))
FOLDS = {"aside", "answer", "hint", "solution"}
# Views that stand open under a Predict, because their stills do not show what it asks.
OPEN_VIEWS = {("05", "play"), ("08", "jensen"), ("18", "destination")}

every_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def both_languages(path):
    return [nbformat.read(each, as_version=4) for each in (path, twins.twin_of(path))]


def tags(cell):
    return set(cell.metadata.get("tags", []))


@every_lesson
def test_the_stated_time_follows_the_rule(path):
    english, japanese = both_languages(path)
    minutes = reading_time.computed(english)
    assert reading_time.stated(english) == reading_time.stated(japanese) == minutes
    assert minutes <= reading_time.LONGEST


@every_lesson
def test_exercises_are_named_9A_9B_and_each_has_a_hint_and_then_a_solution(path):
    number = "R" if path.stem == "00b_refresher" else int(path.name[:2])
    notebook, names, outline = nbformat.read(path, as_version=4), [], ""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            found = re.findall(r"(?m)^#+ Exercise (.*?):", cell.source)
            names += found
            outline += "E" * len(found)
        outline += "c" * bool(tags(cell) & {"exercise", "mistake"})
        outline += "h" * ("hint" in tags(cell)) + "s" * ("solution" in tags(cell))
    # A review has questions in place of exercises. In a lesson, PRML's own exercises may follow.
    assert re.fullmatch("" if reading_time.is_review(notebook) else "(Ec?hs){2,4}(hs)*", outline)
    for letter, name, parts in zip(ascii_uppercase, names, outline.split("E")[1:], strict=False):
        kind = "code" if "c" in parts else "(code|pen)"
        assert re.fullmatch(rf"{number}{letter} \({kind}\)", name)


@every_lesson
def test_a_fold_is_one_cell_and_a_solution_stands_nowhere_but_in_its_own(path):
    words = [{"hint": "Hint", "solution": "Solution"}, {"hint": "ヒント", "solution": "解答"}]
    for notebook, summaries in zip(both_languages(path), words, strict=True):
        for cell in notebook.cells:
            if cell.cell_type == "code":
                assert cell.metadata.get("collapsed", False) == ("answer" in tags(cell)), cell.id
                continue
            if tags(cell) & FOLDS:
                assert re.fullmatch(r"(?s)<details>((?!<details).)*</details>\s*", cell.source), (
                    cell.id
                )
            for tag, word in summaries.items():
                assert bool(re.search(f"<summary>(<b>)?{word}", cell.source)) == (
                    tag in tags(cell)
                ), cell.id


@every_lesson
def test_no_picture_stands_open_between_a_predict_and_its_answer(path):
    asking = False
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "markdown":
            asking = "**Predict.**" in cell.source
        elif asking and any("image/png" in output.get("data", {}) for output in cell.outputs):
            assert "answer" in tags(cell) or (path.name[:2], cell.id) in OPEN_VIEWS, cell.id


def without_scipy(*paths):
    command = [sys.executable, Path(__file__).with_name("numpy_alone.py"), *paths]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


@pytest.fixture(scope="module")
def failures():
    return without_scipy(*LESSONS)


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_the_exercises_and_their_solutions_need_numpy_alone(failures, path):
    assert not failures[path.name], failures[path.name]


def test_an_exercise_that_needed_more_would_be_noticed(tmp_path):
    setup = nbformat.v4.new_code_cell("import numpy as np\nfrom scipy import stats", id="setup")
    live = nbformat.v4.new_code_cell("np.pi, stats.norm", metadata={"tags": ["live"]})
    nbformat.write(nbformat.v4.new_notebook(cells=[setup, live]), tmp_path / "a.ipynb")
    assert "name 'stats' is not defined" in without_scipy(tmp_path / "a.ipynb")["a.ipynb"]
