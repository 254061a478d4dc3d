"""From a file's bytes to a grid of cells, with nothing yet decided about what they mean."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...text.language import N_, _
from ..checks import as_choice
from .parse_numbers import Cell, Cells, is_number
from .wording import Question, listed, quoted

MAX_BYTES = 250_000_000  # of text, or of a workbook once unpacked
MAX_CELLS = 20_000_000
SAMPLE = 200  # the rows that are enough to tell a separator, or a sheet of data from one of notes
ENCODINGS = ["utf-16", "cp932", "cp1252"]
BYTES = N_("It has {count:,} bytes, and the limit is {limit:,}.")
UNPACKED = N_("It has {count:,} bytes once unpacked, and the limit is {limit:,}.")
CELLS = N_("It has {count:,} or more cells, and the limit is {limit:,}.")


class Grid(NamedTuple):
    cells: Cells  # (rows, columns), stripped, "" where empty; blank rows are not among them
    rows: NDArray[np.intp]  # their numbers in the file, from 1
    separator: str  # "" for a workbook
    notes: list[str]

    def describe(self, text: str, rows: Any) -> str:
        """Fill in a sentence about some rows, with their numbers and an example from the first."""
        first = self.cells[np.searchsorted(self.rows, rows[0])]
        return text.format(rows=listed(rows), example=quoted(*first))

    def note(self, text: str, rows: Any) -> None:
        """Add such a sentence to the notes, if there are any rows."""
        if len(rows):
            self.notes.append(self.describe(text, rows))


class Percent(float):
    """A workbook's 0.12 that is shown as 12%. It counts as 12, as it would in a CSV."""

    def __str__(self) -> str:
        return f"{self:g}%"


def read_grid(name: str, content: bytes, sheet: str | None, decimal: str | None) -> Grid:
    """The cells of a text file, or of one sheet of a workbook."""
    suffix = PurePath(name).suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        return _read_workbook(io.BytesIO(content), sheet)
    if suffix in (".xls", ".xlsb", ".ods", ".numbers", ".json", ".parquet", ".gz", ".zip"):
        raise _unreadable(_("{suffix} files cannot be read.").format(suffix=suffix))
    if sheet is not None:
        raise ValueError(_("Only an .xlsx file has sheets to choose from."))
    return _read_text(re.sub("\r\n?", "\n", _decode(content)), decimal)


def _decode(content: bytes) -> str:
    with suppress(UnicodeError):
        return content.decode("utf-8-sig")
    import chardet  # only now, because the site reads UTF-8 without it

    # Among thousands of digits the few letters that tell would be lost, so chardet sees only them.
    lines = islice((line for line in content.splitlines() if not line.isascii()), 1000)
    cells = dict.fromkeys(re.split(b"[,;\t]", b",".join(lines)))
    telling = b"\n".join(cell for cell in cells if not cell.isascii())
    found = chardet.detect(telling, include_encodings=ENCODINGS, no_match_encoding="cp932")
    try:
        return content.decode(str(found["encoding"]))
    except (UnicodeError, LookupError):  # chardet finds no encoding for a binary file
        raise _unreadable(_("It is not UTF-8, UTF-16, Shift-JIS or Windows-1252.")) from None


def refuse_past(count: int, limit: int, problem: str) -> None:
    if count > limit:
        raise ValueError(_(problem).format(count=count, limit=limit) + " " + _("Save a sample."))


def _unreadable(problem: str) -> ValueError:
    return ValueError(problem + " " + _("Save the table as CSV UTF-8 or as .xlsx."))


def _grid(rows: Iterable[list[Any]], separator: str, notes: list[str]) -> Grid:
    """Rows of any lengths as one array, without those that are blank."""
    flat, widths, numbers, widest = [], [], [], 0
    for number, row in enumerate(rows, 1):
        if row.count("") < len(row):
            flat += row
            widths.append(width := len(row))
            numbers.append(number)
            widest = width if width > widest else widest  # max() is slow, once a row
            if widest * len(widths) > MAX_CELLS:
                refuse_past(widest * len(widths), MAX_CELLS, CELLS)
    cells = np.full((len(widths), widest), "", dtype=object)
    cells[np.arange(widest) < np.c_[widths]] = np.fromiter(flat, object, len(flat))
    return Grid(cells, np.array(numbers, dtype=np.intp), separator, notes)


def _read_text(text: str, decimal: str | None) -> Grid:
    if "\0" in text:
        problem = _("Line {line} has a NUL character, so this is not plain text.")
        raise _unreadable(problem.format(line=text.count("\n", 0, text.index("\0")) + 1))
    lines = [line[0] for line in islice(re.finditer(r"(?m)^.*\S.*", text), SAMPLE)]
    separator = _separator(lines, decimal)
    if separator == " ":  # numpy.savetxt puts "# " before the names
        text = re.sub(r"(?m)^ *# *(?=[^\W\d])|^ +| +$", "", text)
    else:
        refuse_past(text.count(separator), MAX_CELLS, CELLS)
    source = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")  # a quarter of StringIO's size
    return _grid(_split(source, separator), separator, [])


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    reader, number, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0, 0
    try:
        for row in reader:
            # A cell may hold several lines, but after a stray quotation mark they are whole rows.
            if reader.line_num > line + 1:
                inner = [cell.split("\n")[1].split(separator) for cell in row if "\n" in cell]
                if any(len(cells) >= len(row) and any(map(is_number, cells)) for cells in inner):
                    raise csv.Error
            number, line = number + 1, reader.line_num
            yield list(map(str.strip, row))
    except csv.Error:
        problem = _("A quotation mark in row {row} is not closed, or a cell there is over 128 kB.")
        raise ValueError(problem.format(row=number + 1)) from None


def _separator(lines: list[str], decimal: str | None) -> str:
    """The separator that leaves the most digits standing in cells that are numbers.

    A table of one column has none, and gets the tab.
    """
    digits, splitting = {}, []
    for separator in "\t;|, ":
        rows = [next(_split([line[:5000]], separator)) for line in lines]
        numerals = "".join(cell for row in rows for cell in row if is_number(cell))
        digits[separator] = sum(map(str.isdigit, numerals))
        if sum(len(row) > 1 for row in rows) >= len(rows) / 2:
            splitting.append(separator)

    # Spaces come last, because they also stand within names and between thousands.
    best = max((s for s in splitting if s != " "), key=digits.__getitem__, default="\t")
    if best not in splitting or not digits[best]:
        return " " if " " in splitting and digits[" "] > digits[best] else best
    if best == "," and digits["\t"] >= digits[","]:
        return "," if _commas_separate(lines, decimal) else "\t"
    return best


def _commas_separate(lines: list[str], decimal: str | None) -> bool:
    """Whether 1,75 on a line of its own is two numbers. The names above it can tell."""
    words = [line for line in lines if not is_number(line.strip())]
    if lines[0].startswith(",") or (words and "," in words[-1]):
        return True
    if not words and decimal is None:
        problem = _("Is {line!r} two numbers, or one with a decimal comma?")
        answers = {_("Two numbers"): ("decimal", "."), _("One number"): ("decimal", ",")}
        raise Question(problem.format(line=lines[0].strip()), answers)
    return decimal == "."


def _read_workbook(file: io.BytesIO, sheet: str | None) -> Grid:
    import openpyxl  # slow to load, and most files are text

    try:
        size = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
        refuse_past(size, MAX_BYTES, UNPACKED)
        with warnings.catch_warnings(action="ignore"):  # of styles that openpyxl skips
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            pages = {page.title: page for page in book.worksheets}
            name = _data_sheet(pages) if sheet is None else as_choice(sheet, "sheet", list(pages))
            note = _("Read sheet {name!r}, one of {n}.").format(name=name, n=len(pages))
            return _grid(_sheet_rows(pages[name]), "", [note] if len(pages) > 1 else [])
    except (zipfile.BadZipFile, KeyError, SyntaxError, TypeError, OSError):
        raise _unreadable(_("It is damaged, locked, or not really a workbook.")) from None


def _data_sheet(pages: dict[str, Any]) -> str:
    """The one visible sheet that has rows of numbers."""
    visible = [name for name in pages if pages[name].sheet_state == "visible"] or list(pages)
    samples = {name: islice(_sheet_rows(pages[name]), SAMPLE) for name in visible}
    rows = {name: sum(any(map(is_number, row)) for row in samples[name]) for name in visible}
    if len(tables := [name for name in rows if rows[name] >= 3]) > 1:
        answers = {name: ("sheet", name) for name in tables}
        raise Question(_("Several sheets hold numbers. Which should be read?"), answers)
    return max(rows, key=rows.__getitem__)


def _sheet_rows(page: Any) -> Iterator[list[Cell]]:
    page.reset_dimensions()  # the size that a sheet declares counts cells that are only formatted
    for row in page.rows:
        cells = list(map(_as_cell, row))
        while cells and cells[-1] == "":
            cells.pop()
        yield cells


def _as_cell(cell: Any) -> Cell:
    if type(cell.value) not in (int, float):
        return "" if cell.value is None else str(cell.value).strip()  # dates and TRUE too
    shown = re.sub(r'".*?"|\\.', "", cell.number_format)  # a % in quotes is only a label
    return Percent(f"{100 * cell.value:.15g}") if "%" in shown else cell.value
