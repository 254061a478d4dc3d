"""Workbooks."""

from datetime import date

import openpyxl
import pytest

import emlib
from emlib.data.table import read_cells as grid

ROWS = [["a", "b"], [1.234, 7], [2.5, 1], [12.125, 4]]
NOTES = [["Read me"], ["Version", 2]]


@pytest.fixture
def book(tmp_path):
    def book(hidden=(), **sheets):
        workbook = openpyxl.Workbook()
        workbook.remove(workbook.active)
        for name, rows in sheets.items():
            sheet = workbook.create_sheet(name)
            sheet.sheet_state = "hidden" if name in hidden else "visible"
            for row in rows:
                sheet.append(row)
        workbook.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return book


def test_an_untidy_sheet(book):
    rows = [
        [],
        [None, "測定結果"],
        [None, "日", "身長", "体重", "済", "組"],
        [None, date(2024, 1, 1), 1.234, "60,5", True, 1, None, "remark"],
        [],
        [None, date(2024, 1, 2), 1.5, "70,25", False, 2],
        [None, date(2024, 1, 9), 2, "80", True, 1],
        [None, "平均", 1.578, 70.25],
    ]
    data = emlib.load_table(book(data=rows), labels="組")
    assert data.X.tolist() == [[1.234, 60.5], [1.5, 70.25], [2, 80]]
    assert data.columns == ("身長", "体重")
    assert data.labels.tolist() == ["1", "2", "1"]
    assert data.file_rows.tolist() == [4, 6, 7]


def test_a_stored_number_is_never_read_as_thousands(book):
    assert emlib.load_table(book(data=ROWS), decimal=",").X.tolist() == ROWS[1:]


def test_sheets_of_notes_and_hidden_sheets_are_passed_over(book):
    old = [["a", "b"], *[[9.5, 9]] * 9]
    data = emlib.load_table(book(["old"], notes=NOTES, old=old, empty=[], data=ROWS))
    assert data.X.tolist() == ROWS[1:]
    assert data.notes == ("Read sheet 'data', one of 4.",)


def test_two_sheets_of_data_need_a_choice(book):
    path = book(spring=ROWS, autumn=[*ROWS, [5, 5]])
    with pytest.raises(ValueError, match=r'(?s)Several sheets.*sheet="spring".*sheet="autumn"'):
        emlib.load_table(path)
    with pytest.raises(ValueError, match="Did you mean 'autumn'"):
        emlib.load_table(path, sheet="Autumn")
    assert len(emlib.load_table(path, sheet="autumn")) == 4


@pytest.mark.parametrize(
    ("cell", "message"),
    [("#DIV/0!", "is missing"), (None, "is missing"), (date(2024, 5, 1), "is not a number")],
)
def test_a_spoilt_cell_is_located(book, cell, message):
    with pytest.raises(ValueError, match=f"Row 5, column 'a': .*{message}"):
        emlib.load_table(book(data=[*ROWS, [cell, 2], [3.5, 8]]))


def test_an_empty_workbook(book):
    with pytest.raises(ValueError, match="empty"):
        emlib.load_table(book(data=[]))


def test_what_is_no_workbook(book):
    path = book(data=ROWS)
    for content in (path.read_bytes()[:900], b"a,b\n1,2\n", b""):
        path.write_bytes(content)
        with pytest.raises(ValueError, match="not really a workbook"):
            emlib.load_table(path)


def test_limits_count_what_is_inside(book, monkeypatch):
    with pytest.raises(ValueError, match="cells, and the limit is 20,000,000"):
        emlib.load_table(book(data=[*ROWS, *[[1, 2]] * 2000, {16000: "stray"}]))
    path = book(data=ROWS)
    monkeypatch.setattr(grid, "MAX_BYTES", path.stat().st_size)
    with pytest.raises(ValueError, match="bytes once unpacked"):
        emlib.load_table(path)


def test_a_formatted_empty_cell_in_the_last_row_is_no_data(book):
    path = book(data=ROWS)
    workbook = openpyxl.load_workbook(path)
    workbook["data"]["T1048576"].number_format = "0.00"  # so the sheet declares A1:T1048576
    workbook.save(path)
    assert emlib.load_table(path).X.tolist() == ROWS[1:]


def test_a_percentage_is_what_the_sheet_shows_as_in_a_csv(book):
    path = book(data=[["share", "rate"], [0.12, 3], [0.07, 9], [0.12345, 4]])
    workbook = openpyxl.load_workbook(path)
    for share, rate in workbook["data"]["A2:B4"]:
        share.number_format, rate.number_format = "0.0%", '0"%"'
    workbook["data"].auto_filter.ref = "A1:B4"
    workbook["data"].auto_filter.add_filter_column(1, ["3", "9"])
    workbook.save(path)
    data = emlib.load_table(path, decimal=",")
    assert (data.X.tolist(), data.units[0]) == ([[12, 3], [7, 9], [12.345, 4]], "%")


def test_a_column_of_text_may_hold_a_stored_number(book):
    rows = [[*row, remark] for row, remark in zip(ROWS, ["remark", "wet", 2.5, "dry"], strict=True)]
    assert emlib.load_table(book(data=rows)).X.tolist() == ROWS[1:]
