"""Tables that a reader could get wrong without a word: each is read rightly, or gets a question."""

import shlex
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import emlib
from emlib.cli import main
from emlib.data.table.wording import Question

rng = np.random.default_rng(0)
SCORES = pd.DataFrame(
    rng.normal([70, 55, 160], [12, 9, 8], (40, 3)).round(1),
    columns=["maths", "art", "height"],
    index=pd.Index([f"pupil {n}" for n in range(40)], name="name"),
)
STATISTICS = {
    "Mean": SCORES.mean(),
    "Std Dev": SCORES.std(),
    "Standardabweichung": SCORES.std(ddof=0),
    "SEM": SCORES.sem(),
    "Range": SCORES.max() - SCORES.min(),
    "Class average": SCORES.mean(),
    "Varianza": SCORES.var(),
    "Médiane": SCORES.median(),
    "Yhteensä": SCORES.sum(),
    "Highest": SCORES.max(),
}


def with_rows(*names, places=2):
    return pd.concat([SCORES, pd.DataFrame({n: STATISTICS[n] for n in names}).T.round(places)])


def answered(load, table, answer):
    """The table as it is read once its question has been given this answer."""
    with pytest.raises(Question) as asked:
        load(table)
    return load(table, **dict([asked.value.answers[answer]]))


@pytest.mark.parametrize("name", sorted({*STATISTICS} - {"Standardabweichung", "Yhteensä"}))
def test_a_familiar_heading_with_matching_numbers_needs_no_question(load, name):
    data = load(with_rows(name, places=1))
    assert_array_equal(data.X, SCORES)
    assert f"Skipped row 42: totals or other summaries ({name!r})." in data.notes
    assert len(load(with_rows(name), keep_rows=[42])) == 41


@pytest.mark.parametrize("name", ["Standardabweichung", "Yhteensä"])
def test_matching_numbers_under_another_heading_get_a_question(load, name):
    assert_array_equal(answered(load, with_rows(name, places=1), "Summary").X, SCORES)
    assert len(answered(load, with_rows(name, places=1), "Data")) == 41


@pytest.mark.parametrize("name", ["ALL", "Total", "Below average"])
def test_a_familiar_heading_whose_numbers_match_nothing_gets_a_question(load, name):
    text = SCORES.to_csv() + f"{name},61.2,48.3,171.9"
    assert answered(load, text, "Data").X[-1].tolist() == [61.2, 48.3, 171.9]
    assert_array_equal(answered(load, text, "Summary").X, SCORES)


@pytest.mark.parametrize("D", [1, 3])
@pytest.mark.parametrize(
    "table",
    [
        with_rows("Mean", "Std Dev"),
        with_rows("Std Dev", "Mean", "SEM", "Range"),
        pd.concat([SCORES, SCORES.describe()]),
    ],
)
def test_several_statistics_with_headings_or_without(load, table, D):
    table, expected = table.iloc[:, :D], SCORES.iloc[:, :D]
    assert_array_equal(load(table).X, expected)
    assert_array_equal(answered(load, table.to_csv(index=False), "Summary").X, expected)


def test_an_unknown_statistic_in_a_footer_gets_a_question(load):
    table = with_rows("Class average", "Std Dev")
    table.loc["Skewness"] = SCORES.skew()
    assert_array_equal(answered(load, table, "Summary").X, SCORES)


def test_a_first_row_with_a_total_in_one_column_and_rates_in_the_others(load):
    table = SCORES.assign(people=np.random.default_rng(0).lognormal(15, 1, 40).round())
    world = pd.DataFrame([[71.2, 50.5, 158.0, table.people.sum()]], ["World"], table.columns)
    assert_array_equal(answered(load, pd.concat([world, table]), "Summary").X, table)


def test_the_margin_of_a_pivot_table(load):
    assert len(load(SCORES.pivot_table(index="name", margins=True))) == 40
    pivot = SCORES.iloc[[*range(40), 3, 3, 8]].pivot_table(index="name", margins=True)
    assert_array_equal(answered(load, pivot, "Summary").X, pivot[:-1])  # not the rows' own mean


def test_describe_under_row_numbers_where_its_quartiles_are_headed_by_numbers(load):
    table = SCORES.reset_index(drop=True).assign(id=range(1, 41))
    assert_array_equal(answered(load, pd.concat([table, table.describe()]), "Summary").X, SCORES)


@pytest.mark.parametrize("above", [False, True])
def test_each_group_may_have_its_own_summary(load, above):
    def table(heading, statistic):
        groups = [SCORES[n : n + 10] for n in range(0, 40, 10)]
        pairs = [[g, g.agg(statistic).to_frame(heading.format(n)).T] for n, g in enumerate(groups)]
        return pd.concat([part for pair in pairs for part in pair[:: -1 if above else 1]])

    assert_array_equal(load(table("Subtotal", "sum")).X, SCORES)
    assert_array_equal(load(table("class {} mean", "mean")).X, SCORES)
    assert_array_equal(answered(load, table("region {}", "sum"), "Summary").X, SCORES)


@pytest.mark.parametrize("name", ["Max", "Min", "SD", "Total", "average"])
def test_one_row_inside_the_table_is_data_whatever_it_is_called(load, name):
    text = f"who,mark\nAl,3\nBo,3\n{name},3\nCy,1\nDi,5\nEd,2\nFay,4\nMax,5\n"
    assert len(load(text)) == 8


@pytest.mark.parametrize(
    "X",
    [
        np.random.default_rng(57).integers(1, 11, (20, 2)),
        np.random.default_rng(264).random((30, 3)).round(2),
    ],
)
def test_rows_that_equal_a_statistic_by_chance_stay(load, X):
    assert_array_equal(load(pd.DataFrame(X).add_prefix("x").to_csv(index=False)).X, X)


def test_a_clean_table_loses_nothing_and_seldom_gets_a_question(load):
    rng, asked, tables = np.random.default_rng(0), 0, 600
    for trial in range(tables):
        shape = rng.integers(5, 41), rng.integers(1, 5)
        kinds = [
            rng.integers(1, 6, shape),
            rng.integers(1, 11, shape),
            rng.poisson(1.5, shape),
            rng.random(shape).round(2),
            rng.normal(170, 8, shape).round(trial % 5 // 2),
            rng.lognormal(3, 1.5, shape).round(trial % 5 // 2),
        ]
        table = pd.DataFrame(X := kinds[trial % 6]).add_prefix("x")
        text = table.add_prefix("item ", axis=0).to_csv(index=rng.random() < 0.5)
        try:
            data = load(text)
        except Question:
            asked += 1
            data = load(text, keep_rows=range(2, len(X) + 2), keep_columns=table.columns)
        assert_array_equal(data.X, X, text)
    assert asked < 0.02 * tables


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("age", range(4, 44)),
        ("age", np.sort(np.random.default_rng(0).choice(np.arange(18, 90), 40, replace=False))),
        ("where", [f"{n * n % 97:05}" for n in range(40)]),
        ("Reynolds number", np.random.default_rng(0).permutation(9000)[:40]),
        ("target", np.random.default_rng(0).integers(25, 350, 40)),
        ("year", [1935] * 40),
        ("", np.linspace(0, 1, 40)),
    ],
)
def test_a_column_that_only_half_looks_like_an_identifier_gets_a_question(load, name, values):
    table = SCORES.set_axis(pd.Index(values, name=name))
    assert_array_equal(answered(load, table, "Take").X, np.c_[np.array(values, float), SCORES])
    assert_array_equal(answered(load, table, "Leave out").X, SCORES)
    assert_array_equal(load(table, *SCORES).X, SCORES)  # naming the columns settles it too


def test_what_is_skipped_on_request_brings_no_total_or_identifier_back(load):
    table = with_rows("Mean").assign(id=[*range(40), ""])
    data = load(table, skip_rows=2, skip_columns="art")
    assert_array_equal(data.X, SCORES[["maths", "height"]][1:])
    assert load(table, keep_columns=["ID"]).columns == (*SCORES, "id")


def test_the_command_takes_the_answers_as_its_questions_give_them(tmp_path, capsys):
    table = with_rows("Yhteensä").assign(**{"age in $": range(4, 45)})
    table.assign(people=table.maths * 100).to_csv(tmp_path / "in.csv")
    command = ["fit", str(tmp_path / "in.csv"), "-k", "1", "--covariance", "diag"]
    for expected in ("--skip-rows 42", "--skip-columns 'age in $'"):
        assert main(command) == 1
        assert capsys.readouterr().err.endswith(f" or {expected}\n")
        command += shlex.split(expected)
    assert main(command) == 0
    assert "40 rows\nColumns used: maths, art, height, people" in capsys.readouterr().out


@pytest.mark.parametrize("ids", [[f"C{n:03}" for n in range(40)], list(range(900, 100, -20))])
@pytest.mark.parametrize(
    "left",
    [
        {"Name": [f"person {min(n, 37)}" for n in range(40)]},
        {"Timestamp": [f"2024-01-05 10:{n:02}" for n in range(40)]},
    ],
)
def test_the_clusters_file_carries_the_id(load, tmp_path, left, ids):
    table = pd.DataFrame({**left, "Customer ID": ids, **SCORES.reset_index(drop=True)})
    emlib.save_clusters(emlib.fit(load(table.to_csv(index=False)), 1), tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv")["Customer ID"].tolist() == ids


@pytest.mark.parametrize(
    "head",
    [
        ",Before,,After,\nname,mass,length,mass,length",
        "name,Before,,After,\n,mass,length,mass,length",
        "name,Before,Before,After,After\n,mass,length,mass,length",
        "Mice\n\n,Before,Before,After,After\n,mass,length,mass,length",
    ],
)
@pytest.mark.parametrize("units", ["", ",g,cm,g,cm\n"])
def test_two_rows_of_names_are_joined(load, head, units):
    table = SCORES.assign(more=SCORES.art[::-1].to_numpy())
    data = load(f"{head}\n{units}{table.to_csv(header=False)}")
    assert data.units == (("g", "cm", "g", "cm") if units else ("",) * 4)
    assert data.columns == ("Before mass", "Before length", "After mass", "After length")
    assert_array_equal(data.X, table)


@pytest.mark.parametrize("start", [b"", b"\x89PNG\r\n\x1a\n", b"PK\x03\x04", b"%PDF-1.7"])
def test_a_binary_file_gets_the_usual_refusal(tmp_path, capsys, start):
    (tmp_path / "in.csv").write_bytes(start + np.random.default_rng(0).bytes(5000))
    assert main(["fit", str(tmp_path / "in.csv")]) == 1
    assert "Save the table as CSV UTF-8" in capsys.readouterr().err


def test_utf_8_is_read_with_numpy_alone(load, monkeypatch):
    monkeypatch.setitem(sys.modules, "chardet", None)
    assert load(SCORES.rename(columns={"art": "美術"})).columns[1] == "美術"


@pytest.mark.parametrize("seed", range(60))
def test_rows_of_data_are_not_taken_for_statistics(load, seed):
    rng = np.random.default_rng(seed)
    shape = rng.choice([6, 15, 40]), rng.integers(1, 5)
    kinds = rng.integers(1, 6, shape), rng.normal(50, 9, shape), rng.lognormal(3, 1.5, shape)
    X = kinds[seed % 3].round(seed % 2)
    table = pd.DataFrame(np.sort(X, axis=0) if seed % 5 == 0 else X).add_prefix("x")
    assert_array_equal(load(table.add_prefix("row ", axis=0), *table.columns).X, table)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Country,2010,2020\nA,1.5,2.5\nB,3.5,1.5\nC,2.25,7", ("2010", "2020")),
        ("Country,2020,2010\nA,1500,2500\nB,3500,1500\nC,2250,700", ("2020", "2010")),
        ("ID,2019,2020\n1,1.5,2.5\n2,3.5,1.5\n3,2.25,7", ("2019", "2020")),
        ("age,2019,2020\n31,1.5,2.5\n52,3.5,1.5\n23,2.25,7", ("age", "2019", "2020")),
        ("400.5,402.1,403.9\n.1,.5,.2\n.3,.1,.6\n.2,.7,.4", ("400.5", "402.1", "403.9")),
        (pd.Series([5, 2, 9, 4]).to_csv(), ("0",)),
        (pd.Series([0.5, -1.2, 0.9, 4.1]).to_csv(index=False), ("0",)),
    ],
)
def test_numbers_that_may_be_names_get_a_question(load, text, names):
    with pytest.raises(Question) as asked:
        load(text)
    assert list(asked.value.answers.values()) == [("header", 1), ("header", 0)]
    assert load(text, header=1).columns == names


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("other", ["7", "7.5"])
@pytest.mark.parametrize("sign", [" €", ""])
def test_a_point_that_may_mark_thousands_gets_a_question(load, separator, other, sign):
    rows = [f"{cost}{sign}{separator}{other}" for cost in ("850", "990", "1.200", "2.450")]
    text = "\n".join([f"rent{separator}rooms", *rows])
    with pytest.raises(Question, match=r"may be 1\.2 or 1200"):
        load(text, "rent", "rooms")
    expected = [[cost, float(other)] for cost in (850, 990, 1200, 2450)]
    assert load(text, "rent", "rooms", decimal=",").X.tolist() == expected


@pytest.mark.parametrize("name", ["Sample", "participant", "customerid", "患者No.", "ＩＤ"])
@pytest.mark.parametrize("widest", [4, 500])
def test_rising_whole_numbers_with_gaps_are_left_out(load, name, widest):
    ids = 100 + np.random.default_rng(1).integers(1, widest, 40).cumsum()
    assert load(SCORES.set_axis(pd.Index(ids, name=name))).columns == tuple(SCORES)


@pytest.mark.parametrize("name", ["Lines of code", "Sales to date", "Price index", "lipid"])
def test_a_name_that_ends_like_a_code_may_be_a_measurement(load, name):
    values = np.random.default_rng(2).permutation(900)[:40] + 100
    assert load(SCORES.set_axis(pd.Index(values, name=name))).columns[0] == name


def test_a_running_total_and_a_sorted_measurement_stay(load):
    values = np.random.default_rng(2).lognormal(10, 1, 40).astype(int)
    assert load(SCORES.set_axis(pd.Index(values.cumsum(), name="Sales to date"))).X.shape[1] == 4
    table = SCORES.set_axis(pd.Index(np.sort(values), name="income"))
    assert answered(load, table, "Take").columns[0] == "income"


def test_money_as_spreadsheets_write_it(load):
    data = load("a,b\n20.10 $, $ -   \n3.50 $, $ 12.25 \n7.00 $, $ (4.00)")
    assert (data.X.tolist(), data.units) == ([[20.1, 0], [3.5, 12.25], [7, -4]], ("$", "$"))


@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
def test_holes_can_be_kept(load, encoding):
    text = "a,b\n1.5,－\n2.5,7\nNA,3\n9,4"
    data = load(text, keep_missing=True, encoding=encoding)
    assert_array_equal(data.X, [[1.5, np.nan], [2.5, 7], [np.nan, 3], [9, 4]])
    assert data.file_rows.tolist() == [2, 3, 4, 5]
    assert data.notes == ("Kept rows 2, 4, with missing values.",)
    with pytest.raises(ValueError, match="not both"):
        load(text, keep_missing=True, drop_missing=True)


@pytest.mark.parametrize("name", ["Temp °C", "Año", "Höhe", "Länge (µm)", "Prix €", "Área m²"])
def test_one_accent_is_enough_to_tell_windows_1252(load, name):
    assert load(SCORES.rename(columns={"art": name}), encoding="cp1252").columns[1] == name
