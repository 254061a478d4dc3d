"""A file on its way into the explorer: the logic behind the upload button and the site's form.

It needs NumPy alone. web/upload.js draws `state`, and sends the messages that `receive` takes.
"""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ..data.dataset import Dataset, Table
from ..data.table.options import Options
from ..data.table.read_cells import BYTES, MAX_BYTES, refuse_past
from ..data.table.sheet import Sheet, keep_or_drop
from ..data.table.wording import Question, listed
from ..fitting.selection import choose_k
from ..gmm import GMM, run
from ..text.language import N_, _

WORDS = {
    "upload": N_("Upload a table"),
    "remove": N_("Remove the file"),
    "columns": N_("Columns to fit"),
    "labels": N_("Known labels"),
    "noLabels": N_("none"),
    "header": N_("Row of names"),
    "anyHeader": N_("auto"),
    "noHeader": N_("0 for none"),
}


class Reading:
    """The latest file, and what has been chosen for it. `given` is how each file starts."""

    def __init__(self, given: Options) -> None:
        self.name, self._size, self._content = "", 0, bytearray()
        self.start_again(given)
        self.read()

    def start_again(self, given: Options) -> None:
        """Forget what was chosen for the file. Call `read` next."""
        self.given = self._options = given
        self._ticked = list(given.columns) or None  # None leaves the choice to the reader
        self._questions: dict[str, Question] = {}  # by the option that answers each
        self._sheet: Sheet | None = None

    def receive(self, message: dict[str, Any], piece: bytes = b"") -> None:
        """Take a piece of a file, as {name, size, offset}, or new options. Call `read` next."""
        if "offset" not in message:
            self._choose(dict(message))
        elif message["offset"] == 0:
            self.name, self._size, self._content = message["name"], message["size"], bytearray()
            self.start_again(self.given)
        self._content += piece
        self.data: Table | None = None
        self.message, self.problem = _("Reading {name} …").format(name=self.name), False

    def _choose(self, changes: dict[str, Any]) -> None:
        """Set some options, and take back the answers that they overrule."""
        given, chosen = vars(self.given), vars(self._options)
        pairs = [("keep_rows", "skip_rows"), ("keep_columns", "skip_columns")]
        for one, other in [*pairs, *map(reversed, pairs)]:
            if "sheet" in changes or "header" in changes:  # it is another table
                self._questions.pop(one, None)
                changes.setdefault(one, given[one])
            elif one in changes and other not in changes:
                changes[other] = [item for item in chosen[other] if item not in changes[one]]
        if "keep_missing" in changes or "drop_missing" in changes:
            changes = {"keep_missing": False, "drop_missing": False} | changes
        if "skip_rows" in changes or "decimal" in changes:
            self._sheet = None  # it must be read again
        if "skip_columns" in changes:
            self._ticked = list(self.given.columns) or None
        self._ticked = changes.pop("columns", self._ticked)
        self._options = replace(self._options, **changes)

    def read(self) -> None:
        """Set `data`, which is None unless the whole file has come and is sound, and `message`."""
        self.data, self.problem = None, False
        if not self.name:
            self.message = _("Choose a CSV, TSV or xlsx file.")
        elif len(self._content) == self._size or self._size > MAX_BYTES:
            try:
                self.data = self._table()
                self.message = repr(self.data)
            except ValueError as error:
                reason = self._ask(error) if isinstance(error, Question) else error
                self.message, self.problem = f"{self.name}: {reason}", True

    def _ask(self, question: Question) -> str:
        """Put a question among the controls. Returns what to say below them."""
        option = next(iter(question.answers.values()))[0]
        if option == "keep_missing":
            self._questions[option] = keep_or_drop(_("Rows with a missing value"))
            return question.text
        self._questions[option] = question
        return _("Answer the question above.")

    def _table(self) -> Table:
        refuse_past(self._size, MAX_BYTES, BYTES)
        if self._sheet is None:
            self._sheet = Sheet(self.name, bytes(self._content), self._options)
        sheet, labels = self._sheet, None
        if self._options.labels is not None:
            with suppress(ValueError):  # the name was meant for another file
                labels = sheet.names[sheet.position(self._options.labels)]
        self._options = replace(self._options, labels=labels)
        if (rows := sheet.summaries) and "keep_rows" not in self._questions:  # so it can be undone
            keep = self._options.keep_rows
            answers = {_("Data"): ("keep_rows", keep + rows), _("Summary"): ("keep_rows", keep)}
            self._ask(Question(listed(rows).capitalize(), answers))
        columns = [name for name in self._ticked or () if name != labels]
        if self._ticked is not None and not columns:
            raise ValueError(_("Tick at least one column."))
        data = sheet.dataset(replace(self._options, columns=columns))
        if not data.complete or len(data) < len(sheet.rows):
            self._ask(keep_or_drop(""))  # answered in advance, but the answer can be changed
        return data

    @property
    def state(self) -> dict[str, Any]:
        chosen = vars(self._options)
        questions = [
            {
                "text": q.text,
                "answers": [[a, {k: v}, chosen[k] == v] for a, (k, v) in q.answers.items()],
            }
            for q in self._questions.values()
        ]
        return {
            "limit": MAX_BYTES,
            "message": self.message,
            "problem": self.problem,
            "columns": self._columns(self._sheet) if self._sheet else [],
            "questions": questions,
            "labels": chosen["labels"],
            "header": chosen["header"],
            "chosen": bool(self.name),
            "words": {key: _(text) for key, text in WORDS.items()},
        }

    def _columns(self, sheet: Sheet) -> list[dict[str, Any]]:
        ticked = self._ticked
        if ticked is None:
            ticked = [sheet.names[j] for j in sheet.marks if j not in sheet.why_not]
            ticked = [*{*ticked, *self._options.keep_columns} - {*self._options.skip_columns}]
        folded = {name.casefold() for name in ticked}
        return [
            {"name": name, "ticked": name.casefold() in folded, "numeric": j in sheet.marks}
            for j, name in enumerate(sheet.names)
            if sheet.why_not.get(j) != ""
        ]


def opening(data: Dataset) -> tuple[dict[str, Any], str]:
    """Arguments for `explore`, from a quick search in the first two columns, and a remark."""
    remark = "" if data.complete else _("It shows only the complete rows.")
    data = data.complete_rows()
    sample = np.random.default_rng(0).permutation(data.X[:, :2])[:2000]
    try:
        choice = choose_k(sample, range(1, 9), n_starts=4, tol=1e-4)
    except ValueError:  # too few rows, say, which the explorer will show better
        return {"data": data, "K": 1}, remark
    best = choice.best.params
    start = GMM(best.pi, best.mu, 2 * best.Sigma)  # a little wide, so that EM has work to do
    # Where only the floor on Σ holds a component open, plain EM would collapse at once.
    model = "map_em" if run(sample, start, max_iter=20).failure else "gmm"
    why = _("The explorer opens on K = {K}, BIC's choice for the columns in view.")
    arguments = {"data": data, "start": start, "model": model}
    return arguments, f"{why.format(K=choice.K)} {remark}".strip()
