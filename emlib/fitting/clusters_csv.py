"""Each row's cluster and responsibilities, as a CSV for a spreadsheet."""

import csv
import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..data.dataset import Dataset, Table, as_dataset
from ..data.files import check_writable, replacing
from ..numerics import Array
from ..runs.summary import NO_CLUSTER, clusters
from ..runs.trace import Trace, as_trace, responsibilities_of
from ..text.language import _
from ..text.numbering import numbered

FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


def check_csv(path: Path, overwrite: bool) -> None:
    """Raise if `save_clusters` would refuse this path."""
    if path.suffix.lower() != ".csv":
        raise ValueError(_("Cannot write {path}: the name must end in .csv.").format(path=path))
    if check_writable(path).exists() and not overwrite:
        problem = _(
            "{path} exists already. Choose another name, or say overwrite=True or --overwrite."
        )
        raise ValueError(problem.format(path=path))


def save_clusters(
    trace: Trace[Any],
    path: str | PathLike[str],
    overwrite: bool = False,
    *,
    every_row: bool = False,
) -> None:
    """Write a line for each point: its row, values, label, cluster, responsibilities and id.

    With `every_row`, the file's rows that were not fitted get a line too, with no cluster, so
    that the result can be pasted beside the original.
    """
    gamma, data = responsibilities_of(as_trace(trace)), as_dataset(trace.data, missing=True)
    path = Path(path).expanduser()
    check_csv(path, overwrite)

    names = [_as_text(name) for name in data.columns]
    results = _results(data, gamma)
    first = "row" if data.file_rows is None else "file_row"
    header = [_unlike(first, names), *names, *(_unlike(name, names) for name in results)]
    values = [_blank_where(np.isnan(column), column) for column in data.X.T]
    rows = numbered(np.arange(len(data))) if data.file_rows is None else data.file_rows
    lines: Iterable[tuple[Any, ...]] = zip(rows, *values, *results.values(), strict=True)

    table = data if isinstance(data, Table) and data.file_rows is not None else None
    if every_row:
        span = table.table_rows if table else rows
        fitted, blank = {line[0]: line for line in lines}, (None,) * (len(header) - 1)
        lines = (fitted.get(row, (row, *blank)) for row in range(min(span), max(span) + 1))
    if table and table.ids:  # the id goes last, so that no other column moves
        [(name, cells)] = table.ids.items()
        header.append(_unlike(_as_text(name), header, "file_"))
        ids = dict(zip(table.table_rows, map(_as_text, cells), strict=True))
        lines = ((*line, ids.get(line[0])) for line in lines)

    # With the byte-order mark, Excel knows that the file is UTF-8.
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(header)
        writer.writerows(lines)


def _results(data: Dataset, gamma: Array) -> dict[str, Any]:
    """The columns that follow the data's own, by name."""
    results: dict[str, Any] = {}
    if data.labels is not None:
        results["label"] = (_as_text(str(label)) for label in data.labels)
    z = clusters(data, gamma)
    results["cluster"] = _blank_where(z == NO_CLUSTER, numbered(z))
    for k, column in enumerate(np.round(gamma.T, 9)):
        results[f"responsibility_{numbered(k)}"] = column
    return results


def _blank_where(blank: np.ndarray, column: np.ndarray) -> np.ndarray:
    return np.where(blank, np.array(None), column) if blank.any() else column


def _as_text(cell: Any) -> Any:
    """A spreadsheet would run =1+1 as a formula; after an apostrophe it is text."""
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def _unlike(name: str, taken: list[str], prefix: str = "em_") -> str:
    while name in taken:
        name = prefix + name
    return name
