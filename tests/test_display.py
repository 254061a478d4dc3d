from emlib.text.display import html_table, text_table
from emlib.text.wrapping import wrap


def test_japanese_characters_count_as_two_columns():
    assert text_table([["name", "n"], ["花弁の", "12"]]) == "  name     n\n花弁の    12"


def test_text_stays_text_in_html():
    assert "<b>" not in html_table([["<b>"], ["<b>"]], "<b>")


def test_lines_break_between_words_but_not_in_code_or_a_shape():
    assert wrap("use `a @ b` for (N, K) too", 9) == ["use", "`a @ b`", "for", "(N, K)", "too"]
    assert wrap("abcdefg", 3) == ["abc", "def", "g"]


def test_japanese_marks_stay_with_their_neighbours():
    lines = wrap("負担率、つまり「重み」です。", 6)
    assert lines == [
        "負担",
        "率、つ",
        "まり",
        "「重",
        "み」で",
        "す。",
    ]
