"""`load_table`: a Dataset from the reader's own CSV, TSV or xlsx file. See docs/tables.md."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from ...text.language import _
from ..dataset import Table
from .options import Options
from .read_cells import BYTES, MAX_BYTES, refuse_past
from .sheet import Sheet
from .wording import Question

# Two tables as a spreadsheet might save them, for lesson 12 and its earlier copies.
PENGUINS = Path(__file__).with_name("penguins_spreadsheet.csv")
EXAMPLE = Path(__file__).with_name("iris_spreadsheet.csv")


def load_table(
    path: str | PathLike[str],
    *columns: str,
    labels: str | None = None,
    drop_missing: bool = False,
    keep_missing: bool = False,
    sheet: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    skip_rows: Sequence[int] = (),
    keep_rows: Sequence[int] = (),
    skip_columns: Sequence[str] = (),
    keep_columns: Sequence[str] = (),
) -> Table:
    """Read a CSV, TSV or xlsx file. The result's `notes` say what was left out, and why.

    columns       the names of the columns to take; with none, every column of measurements
    labels        the name of a column of known classes, which is kept apart from X
    drop_missing  leave out rows with a missing value, where the default is to ask
    keep_missing  keep those rows, with NaN in X, for `emlib.missing`
    sheet         the sheet's name, if several hold numbers
    header        the row of names, counted from 1, or 0 for none; by default it is looked for
    decimal       "." or ",", if a column leaves it open whether 1,234 is more than a thousand
    skip_rows     rows to leave out, besides totals and other summaries
    keep_rows     rows that are data, though they look like summaries, units or footnotes
    skip_columns  columns to leave out, besides text and identifiers
    keep_columns  columns that are measurements, though they look like identifiers
    """
    if not isinstance(path, str | PathLike):
        problem = _("path must be a file's name, not a {kind}.")
        raise ValueError(problem.format(kind=type(path).__name__))
    options = Options(
        columns, labels, drop_missing, keep_missing, sheet, header, decimal,
        skip_rows, keep_rows, skip_columns, keep_columns,
    )  # fmt: skip
    try:
        if not (file := Path(path).expanduser()).is_file():
            problem = _("This is a folder.") if file.is_dir() else _("There is no such file.")
            raise ValueError(problem)
        refuse_past(file.stat().st_size, MAX_BYTES, BYTES)
        return Sheet(file.name, file.read_bytes(), options).dataset(options)
    except Question as question:
        raise Question(f"{path}: {question.text}", question.answers) from None
    except (ValueError, OSError) as error:
        raise ValueError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
