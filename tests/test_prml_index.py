"""The PRML index and the teaching guides say true things about the lessons."""

import re
from functools import cache
from pathlib import Path

import nbformat
import pytest
from reading_time import stated
from website import lecture

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
GUIDES = ["teaching.md", "teaching.ja.md"]
LINK = re.compile(r"\[([^\]]+)\]\(\.\./(notebooks/[^#)]+)(?:#([^)]+))?\)")
NUMBER = r"\d+\.\d+"


def span(first, last):
    chapter, low = first.split(".")
    return [f"{chapter}.{n}" for n in range(int(low), int(last.split(".")[1]) + 1)]


# Everything that the book numbers in chapter 9 and section 10.2.
BOOK = {
    "Equations": span("9.1", "9.85") + span("10.37", "10.86"),
    "Figures": span("9.1", "9.14") + span("10.5", "10.7"),
    "Exercises": span("9.1", "9.27") + span("10.12", "10.25"),
}


def numbers(text):
    """'(9.1)–(9.3), (9.7)' gives 9.1, 9.2, 9.3 and 9.7."""
    ranges = re.findall(rf"({NUMBER})(?:\)?–\(?({NUMBER}))?", text)
    return [number for first, last in ranges for number in span(first, last or first)]


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def rows(text):
    """The table rows that begin with a number, as (first cell, the rest)."""
    return re.findall(r"^\| (\(?\d[^|]*?) \|(.*)$", text, re.M)


def lessons_in(text):
    return {ROOT / path for _, path, _ in LINK.findall(text)}


def index(table):
    """(number, the row's text) for each number in one of the index's tables."""
    section = page("prml.md").split(f"\n## {table}\n")[1].split("\n## ")[0]
    return [(number, rest) for first, rest in rows(section) for number in numbers(first)]


@cache
def cells(lesson):
    return nbformat.read(lesson, as_version=4).cells


def prose(lesson):
    return "\n".join(cell.source for cell in cells(lesson) if cell.cell_type == "markdown")


def printed(lesson):
    outputs = [output for cell in cells(lesson) for output in cell.get("outputs", [])]
    return "\n".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)


def headings(lesson):
    return re.findall(r"^#{2,} (.+)$", prose(lesson), re.M)


def named_exercises(text):
    lists = re.findall(rf"PRML\b[^·\n]*?\bexercises? ({NUMBER}(?:(?:, | and |–){NUMBER})*)", text)
    return numbers(" ".join(lists))


def tagged_equations(text):
    return numbers(" ".join(re.findall(r"\\tag\{([^}]+)\}", text)))


@pytest.mark.parametrize("table", BOOK)
def test_the_index_lists_each_of_the_books_numbers_once(table):
    assert sorted(number for number, _ in index(table)) == sorted(BOOK[table])
    for number, row in index(table):
        assert lessons_in(row) or "not covered" in row, number


@pytest.mark.parametrize(
    ("table", "find"), [("Equations", tagged_equations), ("Exercises", named_exercises)]
)
def test_what_a_lesson_takes_from_the_book_is_indexed_to_that_lesson(table, find):
    indexed = {(number, lesson) for number, row in index(table) for lesson in lessons_in(row)}
    taken = {(n, lesson) for lesson in LESSONS for n in find(prose(lesson)) if n in BOOK[table]}
    assert len(taken) > 20, "the pattern no longer matches the lessons"
    assert sorted((number, lesson.name) for number, lesson in taken - indexed) == []


def test_an_exercise_after_one_of_the_books_is_indexed_by_its_own_number():
    entries = dict(index("Exercises"))
    pattern = rf"^### Exercise (\S+) .*\n+\*After PRML exercise ({NUMBER})"
    pairs = [pair for lesson in LESSONS for pair in re.findall(pattern, prose(lesson), re.M)]
    assert pairs
    for ours, theirs in pairs:
        assert f"[exercise {ours}]" in entries[theirs]


def destination(label, path, anchor):
    """A link's lesson, its heading's position there, and the exercise that it names."""
    anchors = ["", *(heading.replace(" ", "-") for heading in headings(ROOT / path))]
    return Path(path).name, anchors.index(anchor), re.findall(r"^(?:exercise|演習) (\w+)", label)


def test_the_japanese_index_has_the_same_rows_numbers_and_lessons():
    def outline(name):
        return [
            (
                line.count("|"),
                sorted(numbers(LINK.sub("", line))),
                [destination(*link) for link in LINK.findall(line)],
            )
            for line in page(name).splitlines()
            if line.startswith("|")
        ]

    assert len(outline("prml.md")) > 100
    assert outline("prml.ja.md") == outline("prml.md")


@pytest.mark.parametrize("name", ["prml.md", "prml.ja.md", *GUIDES])
def test_each_link_names_a_lesson_heading_or_exercise_that_exists(name):
    links = LINK.findall(page(name))
    assert links
    for label, path, anchor in links:
        lesson = ROOT / path
        assert (lesson.parent.name == "ja") == name.endswith(".ja.md"), label
        assert re.search(r"\d+", label)[0] == re.match(r"0?(\d+)", lesson.name)[1], label
        if re.match("exercise |演習 ", label):
            start = re.escape(label[0].upper() + label[1:]) + r"(?!\d)"
            assert any(re.match(start, heading) for heading in headings(lesson)), label
        elif cited := re.fullmatch(r"\w+: (.+)|第 \w+ 回「(.+)」", label):
            # A label may stop at the heading's colon, and drops its dollar signs.
            found = [
                heading.replace(" ", "-")
                for heading in headings(lesson)
                if cited[cited.lastindex]
                in (heading.replace("$", ""), re.split("[:：]", heading)[0])
            ]
            assert found and anchor in ["", *found], label
        else:
            assert re.fullmatch(r"lesson \w+|第 \w+ 回", label), label


@pytest.mark.parametrize("name", GUIDES)
def test_the_minutes_of_each_plan_add_up_with_and_without_its_optional_rows(name):
    lengths = []
    for plan in filter(None, map(rows, page(name).split("\n#"))):
        clock = spare = 0
        for minutes, row in plan:
            start, end = map(int, minutes.split("–"))
            assert clock == start < end
            clock = end
            if re.search("Optional|省略可", row):
                spare += end - start
        lengths.append((clock, clock - spare))
    assert lengths == [(15, 15), (120, 90), (120, 90), (90, 90)]


@pytest.mark.parametrize("name", GUIDES)
def test_a_parts_reading_time_is_the_one_that_its_lesson_states(name):
    parts = re.findall(r"^\| (\[.*?\)).*\| (\d+) (?:min|分) \|", page(name), re.M)
    assert len(parts) == 12
    for link, minutes in parts:
        (lesson,) = lessons_in(link)
        assert int(minutes) == stated(nbformat.read(lesson, as_version=4)), link


def decimals(text):
    """The measured values in a text: no links, and no equation numbers."""
    return re.findall(NUMBER, re.sub(rf"\({NUMBER}\)", "", LINK.sub("", text)))


@pytest.mark.parametrize("name", GUIDES)
def test_a_value_in_a_plan_comes_from_its_lesson_or_the_lecture_page(name):
    good, poorer, collapse, cured = runs = lecture.runs("en").values()
    assert [run.status == "converged" for run in runs] == [True, True, False, True]
    assert poorer.objective < good.objective < collapse.objective
    assert "Component 0 collapsed onto 29 points" in collapse.message
    assert good.iterations == 44
    assert (cured[0].params.mu == collapse[0].params.mu).all()

    on_the_page = " ".join(f"{run.objectives[i]:.1f}" for run in runs for i in (0, 1, -1))
    for minutes, row in rows(page(name)):
        source = " ".join(prose(p) + printed(p) for p in lessons_in(row)) or on_the_page
        assert set(decimals(row)) <= set(re.findall(NUMBER, source)), minutes
