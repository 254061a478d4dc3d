"""A fit as a table that can be read: a column for each cluster, and a row for each variable."""

from html import escape

import numpy as np
from numpy.typing import NDArray

from ..data.dataset import Dataset
from ..data.holes import empty_rows
from ..numerics import Array
from ..text.display import html_table, text_table
from ..text.language import _
from ..text.numbering import numbered
from .model import Components

SHOWN = 30  # columns of the data
NO_CLUSTER = -1


def clusters(data: Dataset, gamma: Array) -> NDArray[np.intp]:
    """Each row's most responsible component, (N,), or NO_CLUSTER if nothing of it is observed."""
    z = gamma.argmax(axis=1)
    z[empty_rows(data)] = NO_CLUSTER
    return z


class Summary:
    """The table, and the notes that go below it."""

    def __init__(self, data: Dataset, parts: Components, gamma: Array) -> None:
        K, z = len(parts.mu), clusters(data, gamma)
        self.rows = [["", *(_("cluster {k}").format(k=numbered(k)) for k in range(K))]]
        if parts.pi is not None:
            self.rows.append([_("weight"), *(f"{pi:.3f}" for pi in parts.pi)])
        self.rows.append([_("rows"), *(f"{(z == k).sum():,}" for k in range(K))])
        for d, name in enumerate(data.columns[:SHOWN]):
            self.rows.append([data.shown(name), *(_entry(parts, k, d) for k in range(K))])
        if parts.A is not None:
            for k, into in enumerate(parts.A.T):
                name = _("chance that {k} is next").format(k=numbered(k))
                self.rows.append([name, *(f"{chance:.3f}" for chance in into)])

        self.notes = []
        if len(data.columns) > SHOWN:
            self.notes.append(
                _("… and {more:,} more columns").format(more=len(data.columns) - SHOWN)
            )
        if parts.Sigma is None:
            self.notes.append(_("Each entry is a mean."))
        else:
            self.notes.append(_("Each entry is a mean ± a standard deviation."))
        if parts.pi is not None:
            note = _("Rows with no responsibility of 0.9 or more: {doubtful:,} of {n:,}.")
            self.notes.append(note.format(doubtful=(gamma.max(axis=1) < 0.9).sum(), n=len(data)))

    def text(self) -> str:
        # Names go last, where wide characters cannot push the numbers out of line.
        numbers = text_table([row[1:] for row in self.rows]).splitlines()
        lines = [
            f"{line}    {row[0]}".rstrip() for line, row in zip(numbers, self.rows, strict=True)
        ]
        return "\n".join([*lines, "", *self.notes])

    def html(self, title: str) -> str:
        return html_table(self.rows, title) + f"<p>{escape(' '.join(self.notes))}</p>"


def _entry(parts: Components, k: int, d: int) -> str:
    """A mean and its deviation, both to the deviation's third digit, whatever the mean's size."""
    mean = parts.mu[k, d]
    if parts.Sigma is None:
        return f"{mean:z.6g}" if abs(mean) >= 1000 else f"{mean:z.4g}"
    sd = np.sqrt(parts.Sigma[k, d, d])
    places = 2 - int(np.floor(np.log10(sd)))
    if -9 <= places <= 8:
        return f"{mean:z.{max(places, 0)}f} ± {sd:.{max(places, 0)}f}"
    return f"{mean:z.6g} ± {sd:.3g}"
