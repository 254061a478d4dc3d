"""How long each lesson's main path takes a student, beside the time that its title cell states.

    python scripts/reading_time.py [NOTEBOOK ...]     with no names, every lesson

The main path is the prose outside folds, "Quick questions", "Exercises" and "Going further".
A formula in a line of text counts as one word.

Someone who knows the subject reads about 100 words a minute, and an equation in 90 seconds.
A student also checks the numbers, answers each Predict and tries the pictures, so we allow twice as
long. The factor is a model's estimate from a first reading: no students have been timed.

A review is made of questions and problems, so they count towards its time.
"""

import math
import re
import sys
from pathlib import Path

import nbformat
from nbformat import NotebookNode

NOTEBOOKS = Path(__file__).resolve().parent.parent / "notebooks"
WORDS_A_MINUTE = 50
MINUTES_AN_EQUATION = 3
MINUTES_IN_A_REVIEW = {"question": 2, "practice": 8}  # for a cell with this tag
LONGEST = 90

FOLD = re.compile(r"<details\b(?:(?!<details\b).)*?</details>", re.DOTALL)  # an innermost one
OPTIONAL = re.compile(r"(?ms)^## (?:Quick questions|Exercises|Going further)\b.*?(?=^## |\Z)")
DISPLAY = re.compile(r"\$\$.*?\$\$", re.DOTALL)


def main_path(notebook: NotebookNode) -> str:
    text = "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    while FOLD.search(text):
        text = FOLD.sub("", text)
    return OPTIONAL.sub("", text)


def count(notebook: NotebookNode) -> tuple[int, int]:
    """The words and the displayed equations on the main path."""
    text, equations = DISPLAY.subn("", main_path(notebook))
    text = re.sub(r"\$.*?\$", "x", text, flags=re.DOTALL)
    text = re.sub(r"<[a-z/][^<>]*>", " ", text)
    return sum(bool(re.search(r"\w", word)) for word in text.split()), equations


def is_review(notebook: NotebookNode) -> bool:
    """Whether its title is like "5b. Review of lessons 0 to 5"."""
    return bool(re.match(r"# \w+\. Review\b", notebook.cells[0].source))


def minutes(notebook: NotebookNode) -> float:
    words, equations = count(notebook)
    total = words / WORDS_A_MINUTE + equations * MINUTES_AN_EQUATION
    if is_review(notebook):
        tags = [tag for cell in notebook.cells for tag in cell.metadata.get("tags", [])]
        total += sum(MINUTES_IN_A_REVIEW.get(tag, 0) for tag in tags)
    return total


def computed(notebook: NotebookNode) -> int:
    """The time to state: the minutes, rounded up to a multiple of 5."""
    return 5 * math.ceil(minutes(notebook) / 5)


def stated(notebook: NotebookNode) -> int | None:
    """The first number after **Time**, or after **所要時間** in a Japanese twin."""
    found = re.search(r"\*\*(?:Time|所要時間)\*\*\D*(\d+)", notebook.cells[0].source)
    return int(found[1]) if found else None


if __name__ == "__main__":
    print(f"{'lesson':36} words  equations  minutes  computed  stated")
    for path in [Path(name) for name in sys.argv[1:]] or sorted(NOTEBOOKS.glob("*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        (words, equations), time, said = count(notebook), computed(notebook), stated(notebook)
        note = "  too long" if time > LONGEST else "" if time == said else "  differs"
        row = f"{words:5} {equations:10} {minutes(notebook):8.1f} {time:9} {said or '-':>7}"
        print(f"{path.stem:36} {row}{note}")
