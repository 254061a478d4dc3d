"""A file's columns as numbers, and the data set that a choice of them makes."""

from typing import Any
from unicodedata import normalize

import numpy as np

from ...text.language import _
from ..checks import as_choice
from ..dataset import NO_LABEL, Table
from . import parse_numbers as parse
from .find_header import find_table
from .identifiers import ID, as_words, signs_of_identifier
from .options import Options
from .parse_numbers import SIGN, is_missing, is_number
from .read_cells import Grid, read_grid
from .summary_rows import find_summaries
from .wording import Question, at_most, listed, quoted, tidy


def keep_or_drop(text: str) -> Question:
    """The question about rows with a missing value."""
    return Question(text, {_("Keep"): ("keep_missing", True), _("Drop"): ("drop_missing", True)})


class Sheet:
    """A table's rows, as cells and as numbers X. Of the options, it reads only the layout."""

    @np.errstate(all="ignore")  # Dataset refuses a huge value by its row
    def __init__(self, file: str, content: bytes, options: Options) -> None:
        grid = read_grid(file, content, options.sheet, options.decimal)
        settled = options.keep_rows + options.skip_rows
        names, self.units, grid = find_table(grid, options.header, settled)
        self.cells, self.rows, self.separator, self.notes = grid
        self.file = file
        self.names = [name or f"column {j}" for j, name in enumerate(names, 1)]
        numeric = np.flatnonzero(parse.hold_numbers(self.cells)).tolist()
        # For each column of numbers, the decimal mark that its own cells show, or None.
        self.marks = {j: parse.decimal_mark(self.cells[:, j]) for j in numeric}
        shown = set(self.marks.values()) - {None}
        # The mark for the other columns, or None if the file leaves it open.
        self.usual = options.decimal or (shown.pop() if len(shown) == 1 else None)
        self.X = np.full(self.cells.shape, np.nan, order="F")
        for j, mark in self.marks.items():
            self.X[:, j] = parse.numbers(self.cells[:, j], mark or self.usual or ".")

        self._given_names = names if any(names) else [None] * len(names)
        self.summaries = self._skip_rows(grid, options.skip_rows, options.keep_rows)
        self.why_not: dict[int, str] = {}  # for each column that is no measurement
        self.doubts: dict[int, str] = {}  # for each column that may be none
        for j in range(len(names)):
            self._judge(j)

    def _signs(self, j: int) -> int:
        first = len(self.marks) > 1 and j == min(self.marks)
        return signs_of_identifier(self._given_names[j], self.cells[:, j], self.X[:, j], first)

    def _skip_rows(self, grid: Grid, skip: list[int], keep: list[int]) -> list[int]:
        """Leave out the rows in `skip`, and the summaries not in `keep`. Returns the latter."""
        if absent := np.setdiff1d(skip + keep, self.rows).astype(int).tolist():
            raise ValueError(_("The table has no data in {rows}.").format(rows=listed(absent)))
        measured = [j for j in self.marks if self._signs(j) < 2]
        wordy = np.isnan(self.X).any(axis=0)
        words = np.where(np.isnan(self.X[:, wordy]), self.cells[:, wordy], "")
        found = find_summaries(words, self.X[:, measured])
        sure, doubtful = (np.setdiff1d(self.rows[i], skip + keep).tolist() for i in found)
        if doubtful:
            text = _("Is there data in {rows} ({example}), or a summary such as a total?")
            answers = {
                _("Data"): ("keep_rows", keep + doubtful),
                _("Summary"): ("skip_rows", skip + doubtful),
            }
            raise Question(grid.describe(text, doubtful), answers)
        grid.note(_("Skipped {rows}: totals or other summaries ({example})."), sure)
        grid.note(_("Skipped {rows}, as asked ({example})."), skip)
        kept = ~np.isin(self.rows, sure + skip)
        if not kept.any():
            raise ValueError(_("It has names, but no rows of data."))
        if not kept.all():
            self.cells, self.X, self.rows = self.cells[kept], self.X[kept], self.rows[kept]
        return sure

    def _judge(self, j: int) -> None:
        """Record why column j is no measurement, or may be none."""
        x = self.X[:, j]
        if np.isnan(x).all():
            text = (c for c in self.cells[:, j] if not is_missing(c) and not is_number(c))
            if word := next(text, None):
                self.why_not[j] = _("it holds text, such as {example}").format(example=quoted(word))
            else:  # an empty margin needs no mention
                self.why_not[j] = _("it is empty") if self._given_names[j] else ""
        elif (signs := self._signs(j)) == 2:
            self.why_not[j] = _("it looks like row numbers or codes")
        elif self._given_names[j] == "":
            self.doubts[j] = _("it has no name")
        elif len(x) > 2 and x.min() == x.max():
            self.doubts[j] = _("every value is {value:g}").format(value=x[0])
        elif signs:
            self.doubts[j] = _("it looks like row numbers or codes")

    def position(self, name: str) -> int:
        """Where a column is. Capitals matter only if two names differ in nothing else."""
        name, names = tidy(name), self.names
        alike = [j for j, other in enumerate(names) if other.casefold() == name.casefold()]
        return alike[0] if len(alike) == 1 else names.index(as_choice(name, "column", names))

    def _measurements(self, options: Options, label: int | None, notes: list[str]) -> list[int]:
        """The columns to take when none is named. Those left out are added to `notes`."""
        names, settled = self.names, {label, *map(self.position, options.keep_columns)}
        out = {j: why for j, why in self.why_not.items() if j not in settled}
        out |= {self.position(name): _("as asked") for name in options.skip_columns}
        if doubts := [j for j in self.doubts if j not in settled and j not in out]:
            asked = [names[j] for j in doubts]
            answers = {
                _("Take"): ("keep_columns", options.keep_columns + asked),
                _("Leave out"): ("skip_columns", options.skip_columns + asked),
            }
            text = _("Column {name!r} may not be a measurement: {why}.")
            reasons = [text.format(name=names[j], why=self.doubts[j]) for j in doubts]
            raise Question(" ".join(at_most(5, reasons)), answers)
        note = _("Left out column {name!r}: {why}.")
        reasons = [note.format(name=names[j], why=why) for j, why in sorted(out.items()) if why]
        notes += at_most(20, reasons)
        if chosen := [j for j in range(len(names)) if j != label and j not in out]:
            return chosen
        raise ValueError(" ".join([_("It has no column of measurements."), *reasons[:5]]))

    def dataset(self, options: Options) -> Table:
        """The chosen columns, or else all the measurements, and the rows that are kept."""
        notes = list(self.notes)
        label = None if options.labels is None else self.position(options.labels)
        chosen = list(map(self.position, options.columns))
        if len(set(chosen)) < len(chosen) or label in chosen:
            raise ValueError(_("A column is chosen twice, or both as data and as the labels."))
        chosen = chosen or self._measurements(options, label, notes)
        for j in chosen:
            self._refuse_words(j, options)
            if options.decimal is None:
                self._settle_mark(j, notes)
        units = tuple(map(self._unit, chosen))
        kept = self._kept_rows(chosen, options, notes)
        return Table(
            self.X[:, chosen][kept],
            columns=tuple(self.names[j] for j in chosen),
            labels=None if label is None else _labels(self.cells[kept, label], notes),
            units=units,
            file_rows=self.rows[kept],
            notes=tuple(notes),
            file=self.file,
            table_rows=self.rows,
            ids=self._ids([*chosen, label]),
        )

    def _kept_rows(self, chosen: list[int], options: Options, notes: list[str]) -> Any:
        """Whether to keep each row, given the answer about missing values."""
        holes = np.isnan(self.X[:, chosen])
        whole = ~holes.any(axis=1)
        if whole.all():
            return whole
        where = listed(self.rows[~whole])
        if options.keep_missing:
            notes.append(_("Kept {where}, with missing values.").format(where=where))
            return np.ones_like(whole)
        if not options.drop_missing:
            i, d = np.argwhere(holes)[0]
            text = _("{cell}: the value is missing. Keep or drop {where}?")
            raise keep_or_drop(text.format(cell=self._at(i, chosen[d]), where=where))
        if not whole.any():
            raise ValueError(_("Every row has a missing value. Keep them, or take fewer columns."))
        notes.append(_("Dropped {where}, with missing values.").format(where=where))
        return whole

    def _ids(self, taken: list[int | None]) -> dict[str, Any] | None:
        """The spare column that tells the rows apart best. One that is called an id comes first."""
        spare = [j for j in sorted({*self.why_not, *self.doubts}) if j not in taken]
        distinct = {j: len({*self.cells[:, j]}) for j in spare}
        if not (keys := [j for j in spare if distinct[j] > 0.9 * len(self.rows)]):
            return None
        key = max(keys, key=lambda j: (bool(ID.fullmatch(as_words(self.names[j]))), distinct[j]))
        return {self.names[key]: self.cells[:, key].copy()}

    def _at(self, i: Any, j: int) -> str:
        return _("Row {row}, column {name!r}").format(row=self.rows[i], name=self.names[j])

    def _refuse_words(self, j: int, options: Options) -> None:
        cells, unread = self.cells[:, j], np.flatnonzero(np.isnan(self.X[:, j])).tolist()
        stray = [i for i in unread if not is_missing(cells[i])]
        if not stray:
            return
        if words := [i for i in stray if not is_number(cells[i])]:
            i, cause = words[0], _("{cell}: {text} is not a number.")
        else:
            i, cause = stray[0], _("{cell}: {text} has the other decimal mark.")
        cause = cause.format(cell=self._at(i, j), text=quoted(cells[i]))
        numbered = ~np.isnan(self.X).all(axis=1)
        first, last = numbered.argmax(), len(numbered) - 1 - numbered[::-1].argmax()
        if first <= i <= last or not words:
            cure = _("Correct or empty the cells like it ({rows}), or leave out the column.")
            raise ValueError(f"{cause} {cure.format(rows=listed(self.rows[stray]))}")
        # Words above or below all the numbers may be unfamiliar units, a note, or the true names.
        rows = [int(self.rows[k]) for k in words if k < first] or self.rows[words].tolist()
        answers: dict[str, Any] = {_("Leave out"): ("skip_rows", options.skip_rows + rows)}
        if i < first:
            answers[_("Names")] = ("header", rows[-1])
        cure = _("There are only words in {rows}. If they are data, correct or empty the cells.")
        raise Question(f"{cause} {cure.format(rows=listed(rows))}", answers)

    def _settle_mark(self, j: int, notes: list[str]) -> None:
        """Ask about a cell such as 1,200, or note how the rest of the file has settled it."""
        cells = self.cells[:, j]
        if self.marks.get(j) or not (cell := parse.first_ambiguous(cells)):
            return
        if self.usual == "," or (self.usual and "." not in cell):
            note = _("Read {cell!r} in column {name!r} as {value:g}.")
            value = parse.number(cell, self.usual)
            notes.append(note.format(cell=cell, name=self.names[j], value=value))
        elif "." not in cell or self._point_in_doubt(cell, cells):
            at = self._at((cells == cell).argmax(), j)
            one, other = (f"{parse.number(cell, mark):g}" for mark in ".,")
            text = _("{at}: {cell!r} may be {one} or {other}. Which?")
            answers = {one: ("decimal", "."), other: ("decimal", ",")}
            raise Question(text.format(at=at, cell=cell, one=one, other=other), answers)

    def _point_in_doubt(self, cell: str, column: parse.Cells) -> bool:
        """1.200 is 1.2, unless it stands beside numbers such as 850, or the file looks European."""
        unsigned = (SIGN.sub("", str(other)).strip() for other in column)
        lengths = {len(text) for text in unsigned if text.isdigit()}
        european = self.separator == ";" or (lengths and self.separator != ",")
        money = SIGN.search(cell.rstrip("%"))
        return 3 in lengths or (not self.usual and bool(european or money))

    def _unit(self, j: int) -> str:
        """The sign, such as % or $, that every number in column j has, or else its given unit."""
        cells = self.cells[:, j]
        if not SIGN.search("".join(cells if self.separator else map(str, cells))):
            return self.units[j]
        signs = {"".join(SIGN.findall(str(c))): i for i, c in enumerate(cells) if not is_missing(c)}
        if len(signs) > 1:
            i, k = sorted(signs.values())[:2]
            odd, other = quoted(cells[i]), quoted(cells[k])
            problem = _("{cell}: {odd} is not in the same unit as {other}.")
            raise ValueError(problem.format(cell=self._at(i, j), odd=odd, other=other))
        return next(iter(signs))


def _labels(cells: parse.Cells, notes: list[str]) -> Any:
    """The labels as text. A doubt about them is added to `notes`."""
    text = {cell: tidy(cell) or NO_LABEL for cell in dict.fromkeys(cells)}
    seen: dict[str, str] = {}
    for label in text.values():
        first = seen.setdefault(normalize("NFKC", label).casefold().rstrip("."), label)
        if first != label:
            note = _("The labels {first!r} and {label!r} count as different classes.")
            notes.append(note.format(first=first, label=label))
            break
    return np.array([text[cell] for cell in cells])
