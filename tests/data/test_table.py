"""Text files as people save them: the same numbers as a clean file, or a message with the cause."""

import numpy as np
import pandas as pd
import pytest

import emlib
from emlib.data.table import read_cells as grid

IRIS = emlib.load_iris()
X, SPECIES = IRIS.X[::5], IRIS.labels[::5]
NAMES = IRIS.columns
HEAD = ",".join([*NAMES, "species"]) + "\n"
BODY = "".join(f"{','.join(map(str, x))},{s}\n" for x, s in zip(X, SPECIES, strict=True))
CLEAN = HEAD + BODY
LINES = CLEAN.splitlines()
SUMS = ",".join(f"{total:.1f}" for total in X.sum(axis=0))
MEANS = ",".join(f"{mean:.2f}" for mean in X.mean(axis=0))
SDS = ",".join(f"{sd:.2f}" for sd in X.std(axis=0, ddof=1))
LEAST, MOST = (",".join(map(str, ends)) for ends in (X.min(axis=0), X.max(axis=0)))


def with_first_column(name, values):
    return "\n".join(f"{a},{line}" for a, line in zip([name, *values], LINES, strict=True))


def with_row(row, line):
    return "\n".join([*LINES[: row - 1], line, *LINES[row:]])


SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas and tabs": CLEAN.replace(",", "\t").replace(".", ","),
    "decimal commas in quotes": "\n".join(
        ",".join(f'"{cell.replace(".", ",")}"' for cell in line.split(",")) for line in LINES
    ),
    "aligned with spaces": "\n".join(f"  {line.replace(',', '   ')} " for line in LINES),
    "numpy.savetxt": "# " + CLEAN.replace(",", " "),
    "numpy.savetxt with commas": "# " + CLEAN,
    "R's write.table": with_first_column("", [f'"{n}"' for n in range(1, 31)])[1:].replace(
        ",", " "
    ),
    "Markdown": "\n".join(
        f"| {line.replace(',', ' | ')} |" for line in [LINES[0], "---," * 4 + "---", *LINES[1:]]
    ),
    "a Markdown code block": f"```csv\n{CLEAN}```\n",
    "BOM": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "title": "Irises\n" + CLEAN,
    "title with commas": "Irises, measured, in, cm, by, Anderson, 1935\n\n" + CLEAN,
    "padded title": "Irises,,,,\n,,,,\n" + CLEAN,
    "export details": "Exported,2024-01-31\nRows,30\n\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "headings over the names": "Sepal,,Petal,,\n" + CLEAN,
    "units": HEAD + "cm,cm,cm,cm,\n" + BODY,
    "units in every column": HEAD + "(cm),(cm),(cm),(cm),(name)\n" + BODY,
    "blank rows": "\n\n" + CLEAN.replace("\n", "\n\n  \n,,,,\n"),
    "spaces": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "unnamed index": with_first_column("", range(30)),
    "unnamed index of a sample": with_first_column("", [7 * n % 97 for n in range(30)]),
    "unnamed index of some rows": with_first_column("", [n * n for n in range(30)]),
    "row numbers": with_first_column("flower no.", range(101, 131)),
    "shuffled row numbers": with_first_column("row", [7 * n % 30 for n in range(30)]),
    "row numbers with gaps": with_first_column("#", [n + n // 10 for n in range(30)]),
    "row numbers that restart": with_first_column("sample", [n % 10 for n in range(30)]),
    "serial numbers": with_first_column("Sample No.", [n * n for n in range(30)]),
    "identifiers": with_first_column("PlantID", [n * n // 7 for n in range(30)]),
    "Japanese identifiers": with_first_column("個体番号", [n * n for n in range(30)]),
    "postcodes": with_first_column("postcode", [f"{n * n:05}" for n in range(30)]),
    "dates": with_first_column("when", [f"{n + 1}.01.2024" for n in range(30)]),
    "dates as numbers": with_first_column("date", [45000 + 7 * n for n in range(30)]),
    "totals": CLEAN + SUMS + ",Total\n",
    "names repeated": "\n".join([*LINES[:9], LINES[0], *LINES[9:]]),
    "a second page": "\n".join(["Irises", *LINES[:9], "", "Irises", LINES[0], *LINES[9:]]),
    "totals first": HEAD + SUMS + ",Total\n" + BODY,
    "totals under the row numbers": with_first_column("n", range(30)) + f"\n合計,{SUMS},\n",
    "statistics": CLEAN + f"\n{MEANS},Mean\n{SDS},SD\n",
    "statistics under the row numbers": with_first_column("n", range(30))
    + f"\nMean,{MEANS},\nMin,{LEAST},\nMax,{MOST},\n",
    "subtotals": HEAD
    + "".join(
        "\n".join(LINES[1 + i : 11 + i])
        + "\n"
        + ",".join(map(str, X[i : i + 10].sum(axis=0)))
        + f",{SPECIES[i]} total\n"
        for i in (0, 10, 20)
    )
    + SUMS
    + ",Grand total\n",
    "footnotes": CLEAN + "Source: Anderson 1935\n* rounded\n",
    "words after a gap": CLEAN + "\nMeasured in the Gaspé, by hand\n",
    "totals and a footnote": CLEAN + SUMS + ",Total\n\nSource: Anderson\n",
}


@pytest.mark.parametrize("kind", SAME)
def test_reads_the_same_as_a_clean_file(load, kind):
    data = load(SAME[kind], labels="species")
    np.testing.assert_array_equal(data.X, X)
    assert data.columns == NAMES
    assert data.labels.tolist() == SPECIES.tolist()


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", "がく片の長さ,がく片の幅,花弁の長さ,花弁の幅"),
        ("utf-8-sig", "がく片の長さ,Größe,σ,рост"),
        ("utf-16", "がく片の長さ,Größe,σ,рост"),
        ("cp932", "がく片の長さ,がく片の幅,花弁の長さ,花弁の幅"),
        ("cp1252", "Kelchlänge,Größe,Blütenlänge,Température °C"),
    ],
)
def test_encodings(load, encoding, names):
    data = load(f"{names},species\n{BODY}", encoding=encoding)
    np.testing.assert_array_equal(data.X, X)
    assert data.columns == tuple(names.split(","))


def test_notes_and_file_rows_account_for_everything(load):
    text = "Irises\n\n" + with_first_column("n", range(30)).replace("\n0,5.1", "\n,cm,cm,,,\n0,NA")
    means = f"{X[1:, 0].mean():.2f},{MEANS.partition(',')[2]}"
    data = load(text + f"\nMean,{means},\nSource: Anderson\n", drop_missing=True)
    assert data.file_rows.tolist() == list(range(6, 35))
    assert data.units == ("cm", "cm", "", "")
    assert data.notes == (
        "Skipped row 1, above the table ('Irises').",
        "Skipped row 36, below the table ('Source: Anderson').",
        "Took row 4 as the units.",
        "Skipped row 35: totals or other summaries ('Mean').",
        "Left out column 'n': it looks like row numbers or codes.",
        "Left out column 'species': it holds text, such as 'setosa'.",
        "Dropped row 5, with missing values.",
    )


@pytest.mark.parametrize("title", ["", "Irises\n"])
@pytest.mark.parametrize("header", [None, 0])
def test_no_header_keeps_the_first_row(load, title, header):
    data = load(title + BODY, labels="column 5", header=header)
    np.testing.assert_array_equal(data.X, X)
    assert data.columns == ("column 1", "column 2", "column 3", "column 4")


def test_chosen_columns_come_in_the_order_asked_even_row_numbers(load):
    data = load(with_first_column("n", range(30)), "petal_width", "n")
    np.testing.assert_array_equal(data.X, np.c_[X[:, 3], range(30)])


def test_faults_in_other_columns_do_not_matter(load):
    np.testing.assert_array_equal(load(with_row(3, "oops,,1.5,0.2,a"), NAMES[2]).X[1], [1.5])


def test_capitals_matter_only_where_they_tell_two_names_apart(load):
    data = load("t,T,MASS\n1.5,2.5,3.5\n4,6,5", "T", "mass")
    assert (data.columns, data.X[0].tolist()) == (("T", "MASS"), [2.5, 3.5])


def test_a_single_column_with_a_title_or_a_unit(load):
    assert load("Pupils\n\nage\n11.5\n12\n15.5\n9").columns == ("age",)
    assert load("height\ncm\n11.5\n12\n15.5\n9").title(0) == "height (cm)"


def test_duplicate_names_are_told_apart(load):
    data = load("length,width,length,width,species\n" + BODY, "length (column 3)")
    np.testing.assert_array_equal(data.X[:, 0], X[:, 2])


@pytest.mark.parametrize(
    ("text", "options", "values"),
    [
        ('a,b\n"1,234",0.5\n"12,000",1.5\n7,2.25', {}, [1234, 12000, 7]),
        ('a\n"1,234"\n"1,000,000"\n7', {}, [1234, 1e6, 7]),
        ("a;b\n1.234;0,5\n12.000;1,5\n7;2,25", {}, [1234, 12000, 7]),
        ("a;b\n1,234;0,5\n12,000;1,5\n7;2,25", {}, [1.234, 12, 7]),
        ("a;b\n1.234,5;1\n1 234,5;5\n1\u202f234;3", {}, [1234.5, 1234.5, 1234]),
        ("a;b\n1'234.5;1\n2.5;5\n3;3", {}, [1234.5, 2.5, 3]),
        ("a\tb\n1,234,567.5\t2,345,678.5\n1.5\t2\n3\t9", {}, [1234567.5, 1.5, 3]),
        ("a,b\n1.234,1\n12.000,5\n7,3", {}, [1.234, 12, 7]),
        ("a\tb\n3.600\t79\n1.800\t54\n3.333\t74", {}, [3.6, 1.8, 3.333]),
        ("a;b\n1.234;1\n12.000;5\n7;3", {"decimal": ","}, [1234, 12000, 7]),
        ("a;b\n1.234;1\n12.000;5\n7;3", {"decimal": "."}, [1.234, 12, 7]),
        ("height\n1,75\n1,8\n2", {}, [1.75, 1.8, 2]),
        ("Heights\n\nheight\n1.75\n1.8\n2", {}, [1.75, 1.8, 2]),
        ("a,b\n1,75\n1,8\n2,3", {}, [1, 1, 2]),
        ("1,75\n1,8\n2,3", {"decimal": ","}, [1.75, 1.8, 2.3]),
        ("1,75\n1,8\n2,3", {"decimal": "."}, [1, 1, 2]),
        ("\ufeffa\n−1.5\n１２．５\n+.5\n1E-3\n2.", {}, [-1.5, 12.5, 0.5, 0.001, 2]),
        ("a\n12%\n7.5 %\n30%", {}, [12, 7.5, 30]),
        ('a\n"$1,200.50"\n-$3.00\n$4', {}, [1200.5, -3, 4]),
        ("a,tags\n1.5,x;y\n2.5,x;z\n4,y;z", {}, [1.5, 2.5, 4]),
        ('a,note\n1.5,"two\nlines"\n2.5,5" tall\n4,', {}, [1.5, 2.5, 4]),
        ("country,2019,2020\nA,1.5,2\nB,2.5,9\nC,4,3", {"header": 1}, [1.5, 2.5, 4]),
        ("1\t2\t3\n5\t1\t2\n2\t2\t1", {"header": 0}, [1, 5, 2]),
        ("a,rating\n1.5,average\n2.5,good\n9,average", {}, [1.5, 2.5, 9]),
        ("a,firm\n1.5,Shell\n2.5,Total\n9,Eni", {}, [1.5, 2.5, 9]),
        ("a,name\n1.5,Ann\n2.5,Bo\n9,Max", {}, [1.5, 2.5, 9]),
        ("people\n12\n150\n151\n900\n4000", {}, [12, 150, 151, 900, 4000]),
        ("a,b\n1.5,2", {}, [1.5]),
        ("sparse\n0\n0\n0\n4\n0\n0\n4", {}, [0, 0, 0, 4, 0, 0, 4]),
        ("signed\n3\n-1\n2\n-4\n1\n1\n2", {}, [3, -1, 2, -4, 1, 1, 2]),
    ],
)
def test_first_column(load, text, options, values):
    assert load(text, **options).X[:, 0].tolist() == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (with_row(7, "5,about 3,1,1,a"), "Row 7, column 'sepal_width': 'about 3' is not a number"),
        (with_row(2, "x,y,z,w,a"), "Row 2, column 'sepal_length': 'x' is not a number"),
        (with_row(31, "x,y,z,w,a"), "Row 31, column 'sepal_length': 'x' is not a number"),
        (CLEAN + "\nheight,mass\n1.5,60\n1.7,72", r"Row 33 \('height'\) seems to begin a second"),
        (CLEAN + "\nBirds\na,b,c,d,e,f\n1,2,3,4,5,6", "Row 33 .* a second table"),
        (CLEAN + "height,mass\n1.5,60\n1.7,72", "Row 32 .* a second table"),
        (with_row(7, "lost,lost,lost,lost,a"), "Row 7, .*'lost' is not a number"),
        (with_row(7, "inf,3,1,1,a"), "Row 7, .*'inf' is not a number"),
        (with_row(7, "1_0,3,1,1,a"), "Row 7, .*'1_0' is not a number"),
        (with_row(7, "1e999,3,1,1,a"), "inf in file row 7, column 'sepal_length'"),
        (with_row(7, '"5,1",3,1,1,a'), "Row 7, .*'5,1' has the other decimal mark"),
        (with_row(7, "5%,3,1,1,a"), "Row 7, .*'5%' is not in the same unit"),
        (
            with_row(7, "5,,1,1,a"),
            "Row 7, column 'sepal_width': the value is missing.*keep_missing.*drop_missing",
        ),
        (with_row(2, "NA,NA,NA,NA,a"), "Row 2, column 'sepal_length': the value is missing"),
        (with_row(31, ",,,,a"), "Row 31, column 'sepal_length': the value is missing"),
        (with_row(31, "5.1,3"), "Row 31, column 'petal_length': the value is missing"),
        ("name,a\nAnn\nBo,1.5\nCy,2\nDi,7", "Row 2, column 'a': the value is missing"),
        ("name,a\nAnn,1.5\nBo,2\nCy,7\nDi", "Row 5, column 'a': the value is missing"),
        ("\n\n" + with_row(7, "5,#DIV/0!,1,1,a"), "Row 9, column 'sepal_width': .*missing"),
        (with_row(7, "5,1,3,1,1,a"), "Row 7 has more cells than there are names"),
        (HEAD + BODY * 9 + "5,1,3,1,1,a", "Row 272 has more cells"),
        (CLEAN.replace(".", ","), "Row 2 has more cells than there are names"),
        ("sepal length width\n1.5 2\n2.5 7\n4 1", "more names than columns"),
        (with_row(7, '5,3,1,1,"a'), "quotation mark in row 7"),
        ('a,note\n1.5,x\n2.5,"\n3.5,y\n4.5,"\n9,z', "quotation mark in row 3"),
        ("a,b\n1.5,2\n2,(3.5)\n7,(1)\n4,(8)", r"Row 3, column 'b': '\(3.5\)' is not a number"),
        ("a,b\n1.5,2\n2,<0.5\n7,<0.5\n4,3-", "Row 3, column 'b': '<0.5' is not a number"),
        ("a\nabout 5\n1.5\n2\n7", "Row 2, column 'a': 'about 5' is not a number"),
        ("name,a\nAnn,lost\nBo,1.5\nCy,2\nDi,7", "Row 2, column 'a': 'lost' is not a number"),
        ("a;b\n7;1\n1.234;5\n12.000;3", "Row 3, column 'a': '1.234' may be 1.234 or 1234"),
        ("a\tb\n7\t1\n1.234\t5\n12.000\t3", "'1.234' may be 1.234 or 1234"),
        ('a,b\n"1,234",1\n7,5\n9,3', "'1,234' may be 1234 or 1.234"),
        ("1,75\n1,8\n2,3", "two numbers, or one with a decimal comma"),
        ("country,2019,2020\nA,1.5,2\nB,2.5,9", "names, or data.*header=1"),
        (pd.DataFrame(X).to_csv(), "names, or data.*header=1"),
        ("id,name\n1,a\n2,b\n3,c\n4,d", "no column of measurements.*'id': it looks like row"),
        (HEAD, "no column of numbers"),
        ("", "empty"),
        (",,\n,,\n", "empty"),
        ("a,b\n1\x005,2\n3,4", "Line 2 has a NUL"),
    ],
    ids=lambda value: repr(value[-24:]),
)
def test_refusals_name_the_cause(load, text, message):
    with pytest.raises(ValueError, match=f"(?s)table.csv: .*{message}"):
        load(text)


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        (["petal_lenght"], {}, "Did you mean 'petal_length'"),
        ([], {"labels": "speces"}, "Did you mean 'species'"),
        (["species"], {}, "Row 2, column 'species': 'setosa' is not a number"),
        (["petal_width", "petal_width"], {}, "chosen twice"),
        (["petal_width"], {"labels": "petal_width"}, "both as data and as the labels"),
        ([["petal_width"]], {}, "one by one"),
        ([], {"labels": 4}, "no column '4'"),
        ([], {"sheet": "a"}, "Only an .xlsx"),
        ([], {"header": 99}, "Row 99 is empty"),
        ([], {"header": 31}, "no rows of data"),
        ([], {"header": True}, "whole number"),
        ([], {"skip_rows": [1]}, "has no data in row 1"),
        ([], {"skip_rows": [2.5]}, "whole number"),
        ([], {"skip_rows": range(2, 32)}, "no rows of data"),
        ([], {"skip_columns": ["petal_lenght"]}, "Did you mean 'petal_length'"),
        ([], {"decimal": ";"}, "no decimal mark"),
    ],
)
def test_bad_options(load, columns, options, message):
    with pytest.raises(ValueError, match=message):
        load(CLEAN, *columns, **options)


def test_labels_stay_text(load):
    data = load("\ufeffa,k\n1.5,NA\n2,007\n7,\n3,é\n9,e\u0301\n4,na", labels="k")
    assert data.labels.tolist() == ["NA", "007", "(no label)", "é", "é", "na"]
    assert "The labels 'NA' and 'na' count as different classes." in data.notes


def test_what_is_no_table(tmp_path):
    (tmp_path / "old.xls").write_text(CLEAN)
    for name, message in [("", "folder"), ("absent.csv", "no such file"), ("old.xls", "Save")]:
        with pytest.raises(ValueError, match=message):
            emlib.load_table(tmp_path / name)


def test_limits(load, tmp_path, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(grid.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="limit is 250,000,000"):
        emlib.load_table(tmp_path / "huge.csv")
    monkeypatch.setattr(grid, "MAX_CELLS", 100)
    with pytest.raises(ValueError, match="cells, and the limit is 100"):
        load(CLEAN)


@pytest.mark.parametrize("seed", range(40))
def test_random_tables_come_back_exactly(load, seed):
    rng = np.random.default_rng(seed)
    N, D = rng.integers(3, 300), rng.integers(1, 7)
    values = (rng.normal(size=(N, D)) + rng.normal(size=D)) * 10.0 ** rng.integers(-8, 9, size=D)
    separator, decimal = [",.", ";,", ";.", "\t.", "\t,"][seed % 5]
    frame = pd.DataFrame(values).add_prefix("x")
    data = load(frame.to_csv(sep=separator, decimal=decimal, index=seed % 2))
    np.testing.assert_array_equal(data.X, values)
    assert data.columns == tuple(frame.columns)


@pytest.mark.parametrize("names", ["Stärke,Länge (µm),b,price €", "数学,price €,b,c"])
def test_utf_8_is_never_taken_for_shift_jis(tmp_path, names):
    path = tmp_path / "table.csv"
    path.write_text(f"{names}\n0.5,2.5,1.1,7.2\n0.7,1.5,3.1,2.2\n0.1,4.5,2.2,3.3\n", "utf-8")
    assert emlib.load_table(path).columns == tuple(names.split(","))
