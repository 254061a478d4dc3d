"""What a check has to say, as text and as HTML."""

import sys
from dataclasses import dataclass
from html import escape
from textwrap import indent
from typing import Literal

from ..text.wrapping import wrap

Status = Literal["passed", "failed", "unattempted", "undecided"]

# Only the rule at the side is coloured. The text takes the theme's own colours.
LOOK = {
    "passed": ("✓", "#2e9e6b"),
    "failed": ("✗", "#d9822b"),
    "unattempted": ("○", "#999999"),
    "undecided": ("?", "#999999"),
}


class Listing(str):
    """Code or numbers, whose layout must be kept."""


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of a check. It is true if the check passed."""

    status: Status
    headline: str
    details: tuple[str, ...] = ()  # paragraphs, with code between backticks, and Listings
    diagnoses: tuple[str, ...] = ()  # the names of the mistakes that were recognised
    suspects: tuple[str, ...] = ()  # from `diagnose`: the functions that may be wrong

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def message(self) -> str:
        """Everything that the verdict says, with a line for each paragraph."""
        return "\n".join([self.headline, *self.details])

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        blocks = [
            indent(text, "    ") if isinstance(text, Listing) else _wrap(text, "  ")
            for text in self.details
        ]
        # A console may lack some characters. The mark can go, since the headline says the same.
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        mark = LOOK[self.status][0].encode(encoding, "ignore").decode(encoding) or " "
        text = "\n".join([_wrap(self.headline, f"{mark} "), *blocks])
        return text.encode(encoding, "backslashreplace").decode(encoding)

    def _repr_html_(self) -> str:
        mark, colour = LOOK[self.status]
        headline = f"{mark} {_inline(self.headline)}"
        if self.status != "unattempted":
            headline = f"<strong>{headline}</strong>"
        blocks = "".join(
            f'<pre style="margin:6px 0 6px 16px;white-space:pre;overflow:auto">{escape(text)}</pre>'
            if isinstance(text, Listing)
            else f'<div style="margin-top:6px">{_inline(text)}</div>'
            for text in self.details
        )
        # Plain inline styles are all that JupyterLab keeps in a notebook that is not trusted.
        style = f"border-left:4px solid {colour};padding:4px 12px;max-width:720px"
        return f'<div style="{style}"><div>{headline}</div>{blocks}</div>'


def _wrap(text: str, first: str) -> str:
    return first + "\n  ".join(wrap(text, 86))


def _inline(text: str) -> str:
    pieces = escape(text).split("`")
    return "".join(f"<code>{piece}</code>" if i % 2 else piece for i, piece in enumerate(pieces))
