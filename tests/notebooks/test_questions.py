"""The quick questions: their form, their twins, and that nothing but thought finds the answer."""

import re
from collections import Counter
from functools import cache
from html import unescape

import nbformat
import pytest
import twins

from emlib.exercises.by_hand.topics import TOPICS

LESSONS = sorted(twins.NOTEBOOKS.glob("*.ipynb"))
CHOICE = re.compile(
    r'<details class="choice( right)?"><summary>([^\n]+)</summary>\n\n(.+?)\n\n</details>\s*',
    re.DOTALL,
)
ENGLISH = {"number": "**Question {}.** ", True: "**Right.** ", False: "**Not quite.** "}
JAPANESE = {"number": "**問 {}.** ", True: "**正解**：", False: "**不正解**："}

every_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


@cache
def cells(path):
    return nbformat.read(path, as_version=4).cells


def tagged(path, tag):
    return [cell for cell in cells(path) if tag in cell.metadata.get("tags", [])]


def questions(path):
    return tagged(path, "question")


def choices(cell):
    """For each: whether it is right, its summary, and its explanation."""
    return [(bool(right), *texts) for right, *texts in CHOICE.findall(cell.source)]


def right_one(cell):
    return [right for right, _, _ in choices(cell)].index(True)


def shown(summary):
    return unescape(re.sub("</?su[bp]>", "", summary))


def is_longest(cell):
    """Whether the right choice is clearly the longest, as a reader who guesses would see it."""
    lengths = [len(shown(summary)) for _, summary, _ in choices(cell)]
    return lengths.pop(right_one(cell)) > 1.1 * max(lengths)


@every_lesson
def test_a_lesson_has_three_or_four_questions_and_a_review_has_more(path):
    count = len(questions(path))
    assert count > 4 if path.stem.endswith("review") else count in (3, 4)


@every_lesson
def test_each_question_has_the_form_that_the_site_makes_a_quiz_of(path):
    for each, words in ((path, ENGLISH), (twins.twin_of(path), JAPANESE)):
        named = [cell for cell in cells(each) if cell.id.startswith("question-")]
        assert questions(each) == named == [c for c in cells(each) if '"choice' in c.source]
        for number, cell in enumerate(named, 1):
            text, first, rest = cell.source.partition("<details")
            assert cell.cell_type == "markdown", cell.id
            assert text.startswith(words["number"].format(number)), cell.id
            assert text.endswith("\n\n") and not CHOICE.sub("", first + rest), cell.id
            rights, summaries, explanations = zip(*choices(cell), strict=True)
            assert len(set(summaries)) == len(summaries) in (3, 4), cell.id
            assert sum(rights) == 1, cell.id
            assert not re.search(r"[$`\\]|\*\*|<[a-z/]", "".join(map(shown, summaries))), cell.id
            for right, explanation in zip(rights, explanations, strict=True):
                assert explanation.startswith(words[right]), cell.id
                assert len(explanation) > len(words[right]) + 10, cell.id


@every_lesson
def test_the_twin_has_the_same_right_choices(path):
    english, japanese = (
        [(cell.id, len(choices(cell)), right_one(cell)) for cell in questions(each)]
        for each in (path, twins.twin_of(path))
    )
    assert english == japanese


@every_lesson
def test_no_lesson_has_its_right_choices_all_in_one_place_or_all_the_longest(path):
    for asked in (questions(path), questions(twins.twin_of(path))):
        assert len({right_one(cell) for cell in asked}) != 1
        assert {is_longest(cell) for cell in asked} != {True}


@pytest.mark.parametrize("folder", ["", "ja"])
def test_over_the_course_neither_place_nor_length_is_much_better_than_a_guess(folder):
    asked = [cell for path in LESSONS for cell in questions(path.parent / folder / path.name)]
    assert max(Counter(map(right_one, asked)).values()) < 0.45 * len(asked)
    assert sum(map(is_longest, asked)) < 0.35 * len(asked)


@every_lesson
def test_a_problem_to_work_by_hand_is_tagged_so_that_it_counts(path):
    problems = [cell for cell in cells(path) if cell.source.startswith("emlib.practice(")]
    assert tagged(path, "practice") == problems


def test_each_topic_is_set_in_a_lesson():
    lessons = [path for path in LESSONS if not path.stem.endswith("review")]
    topics = [cell.source.split('"')[1] for path in lessons for cell in tagged(path, "practice")]
    assert sorted(topics) == sorted(TOPICS)
