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
Names = list[str]

# A row of words is left out only if it reads as units or as a note. Any other stays among the data.
UNIT = re.compile(
    r"[(\[（].*|\D*[%％°℃$€£¥円].*|[歳人個点回秒分日年]|:?-+:|:-+|---+"  # dashes are from Markdown
    r"|[kMcmµμun]?([mgslLJWV]|Hz|Pa|mol|cal)[23²³]?(/.*)?|mmHg|ppm|USD|EUR"
    r"|(sec|second|min|minute|h|hour|day|week|month|yr|year|in|ft|lb|point)s?"
)
NOTE = re.compile(r"[*†※`]|# |(sources?|notes?|出典|出所|資料|備考|注)\d* ?[:：)）]", re.I)
# What people write in place of a number.
NO_VALUE = re.compile(
    r"[<>≤≥(] ?[\d.,]+[%)]?|\(?(n\.?d\.?|missing|absent|not \w+|欠[測席])\)?", re.I
)


def find_table(grid: Grid, header: int | None, settled: list[int]) -> tuple[Names, Names, Grid]:
    """Names ("" for none), units and rows of data. `header` is as in `load_table`.

    From the top, a grid holds titles, names, units, data and footnotes. All but data may be absent.
    The `settled` rows, which the user keeps or skips by number, always count as data here.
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
        top = _count_titles(cells)
        if not numeric[0] and not _after_a_gap(grid)[top]:
            top = 0  # directly above a column of names, these may be rows with missing values
        start, names = top, [""] * len(numeric)
        note = _("There is no row of names: the data begin in row {row}.")
        notes.append(note.format(row=rows[start]))
    free = ~np.isin(rows, settled)
    units = []
    if header and start < len(rows) and free[start]:
        units = _read_units(cells[start], numeric)
    if units:
        start += 1
    end = _find_end(grid, numeric, start)
    if start == end:
        raise ValueError(_("It has names, but no rows of data."))
    repeats = _repeats_of_the_head(grid, numeric, free, start, end)

    body = np.ones_like(free)
    body[top:start] = False
    skipped: list[tuple[str, slice | list[int]]] = [
        (_("Skipped {rows}, above the table ({example})."), slice(top)),
        (_("Skipped {rows}, where the names are repeated ({example})."), repeats),
        (_("Skipped {rows}, below the table ({example})."), slice(end, None)),
    ]
    for note, part in skipped:
        body[part] = ~free[part]
        grid.note(note, rows[part][free[part]])
    if units:
        notes.append(_("Took row {row} as the units.").format(row=rows[start - 1]))
    blank = (rows[end - 1] + 1 - rows[start]) - (end - start)
    if blank and len(names) == 1:
        note = _("Empty rows, which may be missing values, were skipped: {blank:,}.")
        notes.append(note.format(blank=blank))

    table = Grid(cells[body], rows[body], separator, notes)
    if separator and any(names):
        names = _aligned(names, table)
    return _told_apart(names), units or [""] * len(names), table


def _find_header(grid: Grid, numeric: Mask) -> int:
    """The number of the row of names, or 0. Of several rows of words it is the first full one."""
    cells, rows = grid.cells, grid.rows
    found, words = np.transpose([count(row) for row in cells[:SAMPLE, numeric]])
    clean = (words == 0) & (2 * found > found.max())  # mostly filled, and with numbers alone
    start = np.argmax(clean if clean.any() else found > 0)
    # Rows with gaps or stray words may come before the first clean one; they are data too.
    wordy = [i for i in range(start) if words[i] > found[i] and not _is_title(cells[i])]
    if wordy:
        block = np.cumsum(_after_a_gap(grid))
        i = max(wordy, key=lambda j: (block[j], words[j]))
        earlier = [j for j in wordy if j < i and not found[j:i].any()]
        # Over a blank row, words that fit the columns may be the names as well as a title.
        filled = (cells[: start + 1] != "").sum(axis=1)
        rivals = [j for j in earlier if words[j] >= words[i] and 1 < filled[j] <= filled[i:].max()]
        if not rivals and not _may_be_data(cells[i:SAMPLE], numeric):
            return int(rows[i])
        otherwise = rows[max(earlier, key=lambda j: words[j])] if earlier else 0
    else:
        i, otherwise = _count_titles(cells), 0
        if not _may_be_names(cells[i : i + SAMPLE, numeric]):
            return 0
    answers = {_("Names"): ("header", int(rows[i])), _("Data"): ("header", int(otherwise))}
    text = _("Does row {row} hold the columns' names, or data?")
    raise Question(text.format(row=rows[i]), answers)


def _after_a_gap(grid: Grid) -> Mask:
    """For each row, whether blank rows set it apart. Those of a double-spaced file do not."""
    steps = np.diff(grid.rows)
    return np.r_[False, steps > steps.min(initial=2)]


def _has_values(cells: Cells) -> bool:
    return any(is_number(cell) or NO_VALUE.fullmatch(cell) for cell in cells)


def _may_be_data(cells: Cells, numeric: Mask) -> bool:
    """Whether the first row has a value, one word throughout, or a word like one in the data."""
    row = cells[0]
    if _has_values(row[numeric]) or (numeric.sum() > 1 and len({*row[numeric]}) == 1):
        return True
    data = cells[[any(map(is_number, other)) for other in cells[:, numeric]]]
    return any(
        word in column or re.sub(r"\d+", "0", str(word)) == re.sub(r"\d+", "0", str(column[0]))
        for word, column in zip(row, data.T, strict=True)  # S1 is like S2
        if not is_missing(word)
    )


def _is_title(row: Cells) -> bool:
    """Words in the first of several cells, and nothing else."""
    alone = len(row) > 1 and not (row[1:] != "").any()
    return alone and not is_missing(row[0]) and not _has_values(row)


def _count_titles(cells: Cells) -> int:
    return next((i for i, row in enumerate(cells) if not _is_title(row)), 0)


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
    words_below = i + 1 < len(cells) and not _has_values(cells[i + 1, numeric])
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
    """The units, if one of them is familiar, and the row has no value and no name of its own."""
    plain = all(re.fullmatch(r"(?i)\W*|[(\[（].*|units?|単位", str(cell)) for cell in row[~numeric])
    if not plain or _has_values(row[numeric]) or not any(map(UNIT.fullmatch, row[numeric])):
        return []
    # Brackets are no part of a unit, and nor are the dashes under a Markdown table's names.
    return [re.sub(r"^[(\[（](.*)[)\]）]$|^[:-]+$", r"\1", tidy(cell)) for cell in row]


def _find_end(grid: Grid, numeric: Mask, start: int) -> int:
    """The index after the last row of data. Footnotes begin like a note, or after a blank row."""
    cells, after_gap, end = grid.cells, _after_a_gap(grid), len(grid.rows)
    for i in range(end - 1, start, -1):
        if _has_values(cells[i, numeric]):
            break
        _found, words = count(cells[i, numeric])
        remark = words or _is_title(cells[i])
        if NOTE.match("".join(map(str, cells[i]))) or (remark and after_gap[i]):
            end = i
    return end


def _repeats_of_the_head(grid: Grid, numeric: Mask, free: Mask, start: int, end: int) -> list[int]:
    """Rows that repeat one from above the data. Other names among the data are refused."""
    cells, rows = grid.cells, grid.rows
    head = {tuple(row) for row in cells[:start]}
    column = cells[:, numeric.argmax()]
    worth_a_look = np.char.isalpha(column.astype("U1"))  # counting every row would be slow
    for cell in {*column[:start]}:
        worth_a_look |= column == cell
    repeats, after_gap = [], _after_a_gap(grid)
    for i in (start + 1 + np.flatnonzero((worth_a_look & free)[start + 1 : end])).tolist():
        row = cells[i, numeric]
        _found, words = count(row)
        different = words > 1 and len({*row} - {""}) > 1  # not "ill" throughout
        like_names = words and not _has_values(row) and (after_gap[i] or different)
        if tuple(cells[i]) in head:
            repeats.append(i)
        elif (
            like_names and any(map(is_number, column[start:i])) and any(map(is_number, column[i:]))
        ):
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
