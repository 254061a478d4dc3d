"""What a run shows, as the JSON that outputs.js draws."""

import io
import json
import traceback
from collections.abc import Callable
from typing import Any

from emlib.exercises.verdict import Listing, Verdict
from emlib.views.web.output import View

MOST_CHARACTERS = 20_000
MOST_RESULTS = 50


class Output(io.TextIOBase):
    """Sends each piece as it comes, so what an endless loop printed is there after Stop."""

    def __init__(self, send: Callable[[str], object]) -> None:
        self.send, self.room, self.results = send, MOST_CHARACTERS, 0

    def emit(self, kind: str, **parts: Any) -> None:
        self.send(json.dumps({"kind": kind, **parts}))

    def write(self, text: str) -> int:
        if self.room > 0:
            self.emit("text", text=text[: self.room])
            self.room -= len(text)
            if self.room <= 0:
                self.emit("cut")
        return len(text)

    def display(self, value: Any) -> None:
        """Never as HTML: the visitor's code may have made the value."""
        self.results += 1
        if isinstance(value, Verdict) and self.results <= MOST_RESULTS:
            details = [{"text": d, "listing": isinstance(d, Listing)} for d in value.details]
            self.emit("verdict", status=value.status, headline=value.headline, details=details)
        elif isinstance(value, View) and self.results <= MOST_RESULTS:
            self.emit("view", view=value.standalone())
        elif value is not None:
            self.write(f"{value!r}\n")

    def fail(self, error: BaseException, missing: set[str], cell: str) -> None:
        """`missing` are the names that need another package, and `cell` is an earlier cell's id."""
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [f for f in report.stack if f.filename.startswith(("<cell", "<your"))]
        absent = isinstance(error, NameError) and error.name in missing
        jupyter = absent or isinstance(error, ModuleNotFoundError)
        text = "".join(report.format())[-MOST_CHARACTERS:]
        self.emit("error", text=text, jupyter=jupyter, cell=cell)
