import re

import numpy as np
import pytest

import emlib
from emlib.exercises.catalogue import exercises
from emlib.exercises.exercise import Mistake
from emlib.exercises.verdict import Verdict
from emlib.text.display import text_width

JAPANESE = re.compile("[ぁ-鿿]")
ENGLISH = re.compile(r"\b(the|It|is|should)\b")


def words(exercise):
    yield exercise.returns
    for item in *exercise.mistakes, *exercise.traps, *exercise.clues, *exercise.side_effects:
        yield from item.hints.values() if hasattr(item, "hints") else [item.hint]


def test_a_wrong_answer_gets_the_same_diagnosis_in_either_language(japanese):
    def divided_by_N(X, gamma):
        return gamma.T @ X / len(X)

    ja = emlib.check("update_mu", divided_by_N)
    emlib.set_language("en")
    en = emlib.check("update_mu", divided_by_N)
    assert (ja.status, ja.diagnoses) == (en.status, en.diagnoses) == ("failed", ("mu_N_for_N_k",))
    assert ja.message.startswith("update_mu：まだ正しくありません。\n平均を N で割っている")
    assert en.message.startswith("update_mu: not right yet.\nThe means are divided by N")


@pytest.mark.parametrize("name", exercises())
def test_every_word_of_an_exercise_is_translated_and_cites_the_same_equations(name, japanese):
    exercise = exercises()[name]
    for en, ja in zip(words(exercise), words(exercise.translated()), strict=True):
        assert JAPANESE.search(ja), en
        assert set(re.findall(r"\(\d+\.\d+\)", ja)) == set(re.findall(r"\(\d+\.\d+\)", en))


@pytest.mark.parametrize(
    "answer",
    [
        lambda X, gamma: ...,
        lambda X: X,
        lambda X, gamma: print(end=""),
        lambda X, gamma: "mu",
        lambda X, gamma: X,
        lambda X, gamma: gamma @ X,
        lambda X, gamma: gamma.T @ X / gamma.sum(axis=0),
        lambda X, gamma: gamma.T @ X**2,
        lambda X, gamma: X.fill(0),
    ],
)
def test_no_english_is_left_around_the_hints(answer, japanese):
    verdict = emlib.check("update_mu", answer)
    prose = [verdict.headline, *(text for text in verdict.details if type(text) is str)]
    assert all(JAPANESE.search(text) and not ENGLISH.search(text) for text in prose), prose


def test_a_teachers_words_stay_as_written_even_where_the_catalogue_has_them(japanese):
    hint = "The sum is right, but its logarithm has not been taken."
    mistakes, cases = [Mistake("no_log", hint, np.sum)], [(np.arange(3.0),)]
    exercise = emlib.Exercise("mine", lambda x: np.log(x.sum()), cases, "one number", mistakes)
    assert emlib.check(exercise, lambda x: x.sum()).details == (hint,)
    assert "one number" in emlib.check(exercise, lambda x: str(x)).message


def test_the_two_gradients_are_printed_in_line(japanese):
    verdict = emlib.check_gradient(lambda A: (A**2).sum(), lambda A: -2 * A, [[1, 2], [3, 4]])
    assert verdict.details[0].startswith("求めた勾配の符号が逆です。")
    rows = verdict.details[1].splitlines()
    assert len(rows) == 4 and len({text_width(row[: row.rindex("[")]) for row in rows}) == 1


def test_japanese_wraps_by_width_and_keeps_its_marks_off_the_ends_of_lines(japanese):
    hints = [text for exercise in exercises().values() for text in words(exercise.translated())]
    text = "".join(dict.fromkeys([*hints, "入力（`a -= b`）：ステップ？" * 40]))
    lines = [line.strip() for line in repr(Verdict("failed", "", (text,))).splitlines()[1:]]
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    for line in lines:
        assert text_width(line) <= 86 and line.count("`") % 2 == 0
        assert line[0] not in "。、）」：？ーッっ" and line[-1] not in "（「"
