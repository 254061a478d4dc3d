"""Where the table stands in a grid of cells: its names, its units and its rows of data."""

import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from ...text.language import _
from .parse_numbers import Cells, count, decimal_mark, hold_numbers, is_missing, is_number, numbers
from .read_cells import SAMPLE, Grid
from .wording import Question, quoted, tidy

Mask = NDArray[np.bool_]

# A mistyped number, such as "about 5" or "inf", which must not be taken for a name or a unit.
MISTYPED = re.compile(r"^[^(\[/]*\b\d[^/]*$|^[+-]?inf(inity)?$", re.I)


def find_table(grid: Grid, header: int | None) -> tuple[list[str], list[str], Grid]:
    """Names ("" for none), units and rows of data. `header` is as in `load_table`.

    From the top, a grid holds titles, names, units, data and footnotes. All but data may be absent.
    """
    cells, rows, separator, notes = grid
    # A very short table has more titles and names than numbers, so look at its lower half too.
    numeric = hold_numbers(cells) | hold_numbers(cells[len(cells) // 2 :])
    if not numeric.any():
        problem = _("It has no column of numbers.") if len(rows) else _("The file is empty.")
        raise ValueError(problem)

    # The head is the rows from `top` to `start`, and the data are those from `start` to `end`.
    if header is None:
        header = _find_header(grid, numeric)
    if header:
        top, start, names = _read_names(grid, numeric, header)
    else:
        top = start = _count_titles(cells)
        names = [""] * len(numeric)
        note = _("There is no row of names: the data begin in row {row}.")
        notes.append(note.format(row=rows[start]))
    units = _read_units(cells[start], numeric) if header and start < len(rows) else []
    if units:
        start += 1
    end = _find_end(grid, numeric, start)
    if start == end:
        raise ValueError(_("It has names, but no rows of data."))
    repeats = _repeats_of_the_head(grid, numeric, start, end)

    grid.note(_("Skipped {rows}, above the table ({example})."), rows[:top])
    grid.note(_("Skipped {rows}, where the names are repeated ({example})."), rows[repeats])
    grid.note(_("Skipped {rows}, below the table ({example})."), rows[end:])
    if units:
        notes.append(_("Took row {row} as the units.").format(row=rows[start - 1]))
    blank = (rows[end - 1] + 1 - rows[start]) - (end - start)
    if blank and len(names) == 1:
        note = _("Empty rows, which may be missing values, were skipped: {blank:,}.")
        notes.append(note.format(blank=blank))

    body = np.setdiff1d(np.arange(start, end), repeats) if repeats else slice(start, end)
    table = Grid(cells[body], rows[body], separator, notes)
    if separator and any(names):
        names = _aligned(names, table)
    return _told_apart(names), units or [""] * len(names), table


def _find_header(grid: Grid, numeric: Mask) -> int:
    """The number of the row of names, or 0. They are the last words above the first numbers."""
    cells, rows = grid.cells, grid.rows
    found, words = np.transpose([count(row) for row in cells[:SAMPLE, numeric]])
    clean = (words == 0) & (2 * found > found.max())  # mostly filled, and with numbers alone
    start = np.argmax(clean if clean.any() else found > 0)
    # Rows with gaps or stray words may come before the first clean one; they are data too.
    wordy = [i for i in range(start) if words[i] > found[i] and not _is_title(cells[i])]
    if wordy:
        i = wordy[-1]
        adjoining = i > 0 and rows[i - 1] == rows[i] - 1 and not _is_title(cells[i - 1])
        if adjoining and _upper_has_the_names(cells[i - 1], cells[i]):
            return int(rows[i - 1])
        return int(rows[i])
    first = _count_titles(cells)
    if _may_be_names(cells[first : first + SAMPLE, numeric]):
        answers = {_("Names"): ("header", int(rows[first])), _("Data"): ("header", 0)}
        text = _("Does row {row} hold the columns' names, or data?")
        raise Question(text.format(row=rows[first]), answers)
    return 0


def _is_title(row: Cells) -> bool:
    """Words in the first of several cells, and nothing else."""
    return len(row) > 1 and not (row[1:] != "").any() and count(row) == (0, 1)


def _count_titles(cells: Cells) -> int:
    return next((i for i, row in enumerate(cells) if not _is_title(row)), 0)


def _upper_has_the_names(upper: Cells, lower: Cells) -> bool:
    """Of two rows of words, the fuller has the names. In a tie, the lower is taken for units."""
    above, below = upper[upper != ""].tolist(), lower[lower != ""].tolist()
    if len(above) == len(below) == 1:  # "height" over "cm", or "Pupils" over "age"
        word = str(below[0])
        return not re.match(r"\w..", word) or bool(MISTYPED.search(word))
    return (len(above), len(set(above))) >= (len(below), len(set(below)))


def _may_be_names(cells: Cells) -> bool:
    """Years, wavelengths and pandas's 0, 1, 2 run in order, and are unlike what is below them."""
    X = np.transpose([numbers(column, decimal_mark(column) or ".") for column in cells.T])
    x, below = X[0], X[1:]
    steps = np.diff(x[~np.isnan(x)])
    in_order = (steps > 0).all() or (steps < 0).all()
    if not (len(below) and in_order):
        _found, words = count(cells[0])
        return words > 0
    if np.isnan(x).any():
        return True

    low, high = np.fmin.reduce(below), np.fmax.reduce(below)
    if len(below) > 2 and (abs(x - (low + high) / 2) > high - low).all():
        return True  # each is far from its column's values
    if not all(str(cell).isdigit() for cell in cells[0]):
        return False
    evenly_spaced = len(set(steps)) == 1 and (steps[0] == 1 or len(steps) > 1)
    years = len(x) > 1 and (abs(x - 2000) <= 100).all()
    over_fractions = np.mean(below % 1 > 0) > 0.8
    return bool(evenly_spaced or years or over_fractions)


def _read_names(grid: Grid, numeric: Mask, header: int) -> tuple[int, int, list[str]]:
    """The start and stop of the one or two rows of names at row `header`, and those names."""
    if header not in grid.rows:
        problem = _("Row {header} is empty, so it cannot hold the names.")
        raise ValueError(problem.format(header=header))
    cells, i = grid.cells, int(np.searchsorted(grid.rows, header))
    if i > 0 and (joined := _two_rows_of_names(cells[i - 1], cells[i])):
        return i - 1, i + 1, joined
    words_below = i + 1 < len(cells) and _read_units(cells[i + 1], numeric)
    if words_below and (joined := _two_rows_of_names(cells[i], cells[i + 1])):
        return i, i + 2, joined
    return i, i + 1, _names(cells[i])


def _names(row: Cells) -> list[str]:
    return [re.sub("^# (?!of )", "", tidy(cell)) for cell in row]  # numpy.savetxt writes "# "


def _two_rows_of_names(upper: Cells, lower: Cells) -> list[str]:
    """Before,,After, over a,b,a,b gives "Before a" to "After b". Empty if one row will do."""

    def distinct(names: list[str]) -> bool:
        used = [name for name, cell in zip(names, lower, strict=True) if cell != ""]
        return all(used) and len(set(used)) == len(used)

    above, below = _names(upper), _names(lower)
    joined, group = [], ""
    for over, name in zip(above, below, strict=True):
        group = over or group  # a merged cell has its text in its first column
        joined.append(f"{group} {name}".strip() if name else over)
    needed = not distinct(above) and not distinct(below)
    return joined if needed and distinct(joined) else []


def _told_apart(names: list[str]) -> list[str]:
    """The names, with its position added to each that is used twice."""
    repeated = {name for name, times in Counter(names).items() if name and times > 1}
    return [f"{a} (column {j})" if a in repeated else a for j, a in enumerate(names, 1)]


def _read_units(row: Cells, numeric: Mask) -> list[str]:
    """The units, if the row has words or dashes over the numbers, and nothing that may be data."""
    over, beside = list(map(str, row[numeric])), list(map(str, row[~numeric]))
    wordy = any(not is_missing(cell) or "-" in cell for cell in over)
    plain = all(re.fullmatch(r"(?i)\W*|[(\[（].*|units?|単位", cell) for cell in beside)
    if not (wordy and plain) or any(is_number(cell) or MISTYPED.search(cell) for cell in over):
        return []
    # Brackets are no part of a unit, and nor are the dashes under a Markdown table's names.
    return [re.sub(r"^[(\[（](.*)[)\]）]$|^[:-]+$", r"\1", tidy(cell)) for cell in row]


def _find_end(grid: Grid, numeric: Mask, start: int) -> int:
    """The index after the last row of data. Footnotes follow it, or words after a blank row."""
    cells, rows, end = grid.cells, grid.rows, len(grid.rows)
    for i in range(end - 1, start, -1):
        found, words = count(cells[i, numeric])
        if found:
            break
        remark = _is_title(cells[i]) if len(numeric) > 1 else words > 0
        # One bare word is more likely the name of a row whose values are missing.
        footnote = remark and re.search(r"\W", cells[i, 0]) and end == i + 1
        after_gap = rows[i] > rows[i - 1] + 1
        if footnote or (after_gap and (words or remark)):
            end = i
    return end


def _repeats_of_the_head(grid: Grid, numeric: Mask, start: int, end: int) -> list[int]:
    """Rows that repeat one from above the data. Other names among the data are refused."""
    cells, rows = grid.cells, grid.rows
    head = {tuple(row) for row in cells[:start]}
    column = cells[:, numeric.argmax()]
    worth_a_look = np.char.isalpha(column.astype("U1"))  # counting every row would be slow
    for cell in {*column[:start]}:
        worth_a_look |= column == cell
    repeats = []
    for i in (start + 1 + np.flatnonzero(worth_a_look[start + 1 : end])).tolist():
        found, words = count(cells[i, numeric])
        after_gap = rows[i] > rows[i - 1] + 1
        only_words = words > 0 and not found
        different = words > 1 and len({*cells[i, numeric]} - {""}) > 1  # not "absent" throughout
        if tuple(cells[i]) in head:
            repeats.append(i)
        elif only_words and (after_gap or different) and i < end - 1:
            problem = _(
                "Row {row} ({example}) seems to begin a second table. Save each table in a file "
                "or a sheet of its own."
            )
            raise ValueError(problem.format(row=rows[i], example=quoted(*cells[i])))
    return repeats


def _aligned(names: list[str], table: Grid) -> list[str]:
    """In a text file, one separator too many moves every later cell under the wrong name."""
    last = max(j for j, name in enumerate(names) if name)
    if table.separator == " " and not (table.cells[:, last] != "").any():
        raise ValueError(_("Spaces separate its columns, but there are more names than columns."))
    too_long = (table.cells[:, last + 1 : last + 2] != "").any(axis=1)
    if not too_long.any():
        return names
    first = table.cells[:, 0]
    row_names = len({*first}) == len(first) and all(c.isdigit() or not is_number(c) for c in first)
    if too_long.all() and last + 2 == len(names) and row_names and table.separator != ",":
        return ["", *names[:-1]]  # R's write.table gives the row names no heading
    problem = _(
        "Row {row} has more cells than there are names. Name the column after {name!r}, or put "
        "quotation marks round any value with {separator!r} in it."
    )
    row = table.rows[too_long.argmax()]
    raise ValueError(problem.format(row=row, name=names[last], separator=table.separator))
