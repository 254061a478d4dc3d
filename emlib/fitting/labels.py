"""Compare clusters with known labels, whichever way round the components came out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import linear_sum_assignment

from ..data.checks import as_responsibilities
from ..data.dataset import NO_LABEL, Dataset
from ..runs.trace import Trace, responsibilities_of
from ..text.display import Rows, Tabular
from ..text.language import _
from ..text.numbering import numbered

MAX_CELLS = 1_000_000  # labels × clusters


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Tabular):
    """Labels against clusters, paired one to one so that as many points as possible agree."""

    labels: tuple[Any, ...]  # the table's rows
    clusters: tuple[Any, ...]  # its columns, ordered so that the pairs lie on the diagonal
    confusion: NDArray[np.intp]  # (labels, clusters) counts of points
    matching: dict[Any, Any]  # cluster -> label; a surplus cluster has no entry
    rows: NDArray[np.intp]  # the points whose cluster is not paired with their label
    unlabelled: int = 0  # points with no label, which count neither way
    shown: Callable[[str], str] = str  # how the table writes a label

    @property
    def misassigned(self) -> int:
        """How many points are in a cluster that is not paired with their label."""
        return len(self.rows)

    @property
    def accuracy(self) -> float:
        """The fraction of the labelled points that are not misassigned."""
        return 1 - self.misassigned / int(self.confusion.sum())

    def table(self) -> Rows:
        """A header, then a row of counts for each label."""
        rows = zip(self.labels, self.confusion, strict=True)
        header = ["", *(_("cluster {k}").format(k=k) for k in self.clusters)]
        return [header, *([self.shown(str(label)), *map(str, counts)] for label, counts in rows)]

    def _title(self) -> str:
        title = _(
            "{wrong:,} of {n:,} points misassigned under the best matching (accuracy "
            "{accuracy:.1%})"
        )
        title = title.format(wrong=self.misassigned, n=self.confusion.sum(), accuracy=self.accuracy)
        if not self.unlabelled:
            return title
        text = _("{title}. Points with no label, counted apart: {n:,}.")
        return text.format(title=title, n=self.unlabelled)


def compare_labels(fit: Trace[Any] | ArrayLike, labels: ArrayLike | None = None) -> Comparison:
    """How well a fit's clusters agree with known labels (N,), under the best one-to-one matching.

    `fit` is a trace, responsibilities (N, K) or each point's cluster (N,). A point's cluster is
    its most responsible component. A trace of labelled data brings its own labels. Points whose
    label is None, NaN or an empty cell are counted apart.
    """
    if isinstance(labels, Trace):
        raise ValueError(_("The fit comes first, and then the labels."))
    shown: Callable[[str], str] = str
    if isinstance(fit, Trace):
        if labels is None and isinstance(fit.data, Dataset):
            labels, shown = fit.data.labels, fit.data.shown
        fit = responsibilities_of(fit)
    if labels is None:
        raise ValueError(_("There are no labels to compare with: pass one for each point."))
    given = np.asarray(fit)
    if given.ndim == 2:
        given = numbered(as_responsibilities(given, len(given)).argmax(axis=1))
    column, clusters = _encode(given, "clusters")
    row, names = _encode(labels, "labels")
    if len(row) != len(column):
        problem = _("There are {n:,} labels for {N:,} points.")
        raise ValueError(problem.format(n=len(row), N=len(column)))
    if column.min() < 0:
        problem = _("clusters[{n}] is missing; every point needs one.")
        raise ValueError(problem.format(n=column.argmin()))
    if not (known := row >= 0).any():
        raise ValueError(_("There are no labels to compare with: every one is missing."))
    if len(names) * len(clusters) > MAX_CELLS:
        problem = _(
            "{n:,} different labels × {K:,} clusters is past the limit of {limit:,}. Labels "
            "should name classes, not single points."
        )
        raise ValueError(problem.format(n=len(names), K=len(clusters), limit=MAX_CELLS))

    counts = np.zeros((len(names), len(clusters)), dtype=np.intp)
    np.add.at(counts, (row[known], column[known]), 1)
    paired_rows, paired_columns = linear_sum_assignment(counts, maximize=True)
    partner = np.full(len(clusters), -1)
    partner[paired_columns] = paired_rows

    down = [*paired_rows, *np.setdiff1d(range(len(names)), paired_rows)]
    across = [*paired_columns, *np.flatnonzero(partner < 0)]
    return Comparison(
        labels=tuple(names[i] for i in down),
        clusters=tuple(clusters[j] for j in across),
        confusion=counts[np.ix_(down, across)],
        matching={clusters[j]: names[i] for j, i in enumerate(partner) if i >= 0},
        rows=np.flatnonzero(known & (partner[column] != row)),
        unlabelled=int((~known).sum()),
        shown=shown,
    )


def _encode(values: ArrayLike, name: str) -> tuple[NDArray[np.intp], list[Any]]:
    """Each value's position among the distinct values (−1 if missing), and those in order."""
    array = np.asarray(values, dtype=object)
    if array.ndim != 1 or len(array) == 0:
        problem = _("The {name} must have shape (N,), one a point, not {shape}.")
        raise ValueError(problem.format(name=name, shape=array.shape))
    empty = pd.Series(array).isin(["", NO_LABEL]).to_numpy()
    codes, distinct = pd.factorize(np.where(empty, np.array(None), array), sort=True)
    return codes, distinct.tolist()
