"""Rows and columns of data that look like something else: each is kept, or gets a question."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from emlib.data.table.wording import Question

rng = np.random.default_rng(0)
X = rng.normal([70, 55], [12, 9], (12, 2)).round(1)
PLAIN = "".join(f"{a},{b}\n" for a, b in X)
NAMED = "".join(f"S{n},{a},{b}\n" for n, (a, b) in enumerate(X, 2))
SINGLE = "".join(f"{a}\n" for a in X[:, 0])
FAMILIAR = ["ND", "n.d.", "<0.5", "missing", "absent", "not measured", "(missing)", "<5%", "(3.5)"]


def answers(load, text, **options):
    with pytest.raises(Question) as asked:
        load(text, **options)
    return {answer: dict([option]) for answer, option in asked.value.answers.items()}


@pytest.mark.parametrize("word", [*FAMILIAR, "ill", "x"])
@pytest.mark.parametrize(
    ("head", "row", "body"),
    [
        ("a,b", "{0},{0}", PLAIN),
        ("a,b", "{0},lost", PLAIN),
        ("a,b", ",{0}", PLAIN),
        ("a,b\ncm,kg", "{0},{0}", PLAIN),
        ("Title\n\na,b", "{0},lost", PLAIN),
        ("name,a,b", "Ann,{0},lost", NAMED),
        (",a,b", "Ann,{0},lost", NAMED),
        ("a", "{0}", SINGLE),
    ],
    ids=lambda text: text[:12],
)
def test_words_in_the_first_or_last_row_are_not_names_units_or_notes(load, head, row, body, word):
    row, first = row.format(word), head.count("\n") + 2
    for text, n in [(f"{head}\n{row}\n{body}", first), (f"{head}\n{body}{row}", first + 12)]:
        leave_out = answers(load, text)["Leave out"]
        assert leave_out == {"skip_rows": [n]}
        data = load(text, **leave_out)
        assert data.columns[0] == "a"
        assert_array_equal(data.X[:, 0], X[:, 0])


@pytest.mark.parametrize(
    "text",
    [
        *(f"{word}\n{SINGLE}" for word in FAMILIAR),
        *(f"{word},\n{PLAIN}" for word in FAMILIAR),
        f"ill,ill\n{PLAIN}",
        f"ill,lost\n{PLAIN}ill,3\n",
        f"S1,ill,lost\n{NAMED}",
    ],
    ids=lambda text: text[:14],
)
def test_a_first_row_of_words_that_may_be_data_gets_a_question(load, text):
    assert answers(load, text) == {"Names": {"header": 1}, "Data": {"header": 0}}
    with pytest.raises(ValueError, match=r"Row 1, .* is not a number"):
        load(text, header=0)


def test_of_two_rows_of_words_that_fit_the_columns_either_may_be_the_names(load):
    text = f"a,b\n\nill,lost\n{PLAIN}"
    assert answers(load, text) == {"Names": {"header": 3}, "Data": {"header": 1}}
    assert answers(load, f"name,a,b\n\n,cm,kg\n{NAMED}")["Data"] == {"header": 1}
    assert load(f"Exported,2024-01-31\nRows,12\n\na,b\n{PLAIN}").columns == ("a", "b")
    for text in (f"Pupils, by class\na,b\n{PLAIN}", f"Pupils\na\n{SINGLE}"):
        data = load(text, **answers(load, text)["Names"])
        assert data.columns[0] == "a"
        assert_array_equal(data.X[:, 0], X[:, 0])


@pytest.mark.parametrize(
    "units", ["cm,kg", "(a.u.),", "%,-", "°C,count", "mg/L,NTU", "years,score", "m²,m2", "歳,点"]
)
def test_one_familiar_unit_makes_a_row_of_units(load, units):
    data = load(f"a,b\n{units}\n{PLAIN}")
    assert_array_equal(data.X, X)
    assert data.units[0] == units.split(",")[0].strip("()")


@pytest.mark.parametrize("name", ["St. John's", "New York", "Alien: Resurrection", "Note 10"])
@pytest.mark.parametrize(
    ("head", "values"), [("name,a,b\n", ",-,-"), ("name,a,b\n", ""), ("", ",,")]
)
@pytest.mark.parametrize("line_end", ["\n", "\n\n"])
def test_a_first_or_last_row_with_only_a_name_is_data(load, name, values, head, line_end):
    text = f"{head}{name}{values}\n{NAMED}{name} 2{values}\n".replace("\n", line_end)
    assert_array_equal(load(text, keep_missing=True).X, [[np.nan] * 2, *X, [np.nan] * 2])


def test_a_first_row_of_dashes_is_missing_values(load):
    assert_array_equal(load(f"a,b\n-,-\n{PLAIN}", keep_missing=True).X, [[np.nan] * 2, *X])


@pytest.mark.parametrize(
    "note", ["Source: ONS", "Notes:", "* rounded", "出典：総務省", "\nBy hand"]
)
def test_a_footnote_needs_no_question(load, note):
    assert_array_equal(load(f"name,a,b\n{NAMED}{note}\nand its second line\n").X, X)


def test_keep_rows_brings_back_a_title_a_footnote_or_units(load):
    text = f"St. John's\n\n{NAMED}\nSt. Ives\nSource: ONS"
    assert load(text).file_rows.tolist() == [*range(3, 15)]
    data = load(text, keep_rows=[1, 16], keep_missing=True)
    assert data.file_rows.tolist() == [1, *range(3, 15), 16]
    assert "Skipped row 17, below the table ('Source: ONS')." in data.notes
    with pytest.raises(ValueError, match=r"Row 2, .*'m' is not a number"):
        load(f"a,b\nm,m\n{PLAIN}", keep_rows=[2])


def test_values_in_words_do_not_begin_a_second_table(load):
    with pytest.raises(ValueError, match=r"Row 14, .*'ND' is not a number"):
        load(f"a,b\n{PLAIN}ND,<0.5\n{PLAIN}")


DIFFERENT, REPEATING = rng.permutation(900)[:12] + 20, rng.choice([20, 35, 50], 12)


@pytest.mark.parametrize(
    ("name", "values", "position"),
    [
        *product(["code", "date", "group", "target", "pipe id"], [DIFFERENT, REPEATING], [0, 1]),
        ("", REPEATING, 0),
        ("", REPEATING, 1),
        ("", DIFFERENT, 1),  # in front of the others, this is the index of a shuffled DataFrame
    ],
)
def test_a_name_alone_drops_no_column(load, name, values, position):
    table = pd.DataFrame(X, columns=["a", "b"])
    table.insert(position, name, values)
    text = table.to_csv(index=False)
    offered = answers(load, text)
    assert_array_equal(load(text, **offered["Take"]).X, table)
    assert_array_equal(load(text, **offered["Leave out"]).X, X)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("CustomerID", rng.integers(15_000_000, 16_000_000, 12)),
        ("id", rng.permutation(12)),
        ("subject id", np.repeat([3, 8, 9, 14], 3)),
        ("date", 20240100 + rng.integers(1, 29, 12)),
        ("target", rng.integers(0, 3, 12)),
        ("class", rng.choice([-1, 1], 12)),
    ],
)
def test_a_name_and_its_numbers_together_need_no_question(load, name, values):
    assert_array_equal(load(pd.DataFrame(X, pd.Index(values, name=name), ["a", "b"])).X, X)


def with_row_inside(name, values):
    lines = NAMED.splitlines()
    return "\n".join(
        ["name,a,b", *lines[:4], f"{name},{values[0]:.1f},{values[1]:.1f}", *lines[4:]]
    )


@pytest.mark.parametrize("name", ["Subtotal", "Sub-total", "North total", "小計"])
def test_a_lone_subtotal_is_left_out_if_its_numbers_match(load, name):
    assert_array_equal(load(with_row_inside(name, X[:4].sum(axis=0))).X, X)
    assert answers(load, with_row_inside(name, [300, 200]))["Summary"] == {"skip_rows": [6]}


def test_a_lone_total_may_be_a_name_so_matching_numbers_get_a_question(load):
    assert answers(load, with_row_inside("Total", X[:4].sum(axis=0)))["Data"] == {"keep_rows": [6]}
    assert len(load(with_row_inside("Total", [300, 200]))) == 13


def test_a_lone_max_is_a_person_unless_the_numbers_match(load):
    a, b = X.max(axis=0)
    assert answers(load, f"name,a,b\n{NAMED}Max,{a},{b}")["Summary"] == {"skip_rows": [14]}
    assert len(load(f"name,a,b\n{NAMED}Max,{a},50")) == 13
