"""The part of a picture that stands still: which columns, which points, and the axes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ...data.dataset import Dataset
from ...data.holes import empty_rows
from ...numerics import Array
from ...runs.model import Components
from ...text.display import text_width
from ...text.language import _
from .palette import MARKERS, Colours, as_colours

MOST_POINTS = 2000  # more would slow the player, and the ink would only overlap
HANDFUL = 20  # up to this many points on a line are drawn one by one, with no histogram
MOST_TILES = 300
MOST_STEPS = 400  # of a series; more could not be told apart along the axis
LONGEST_NAME = 40  # in Latin letters; a Japanese character is as wide as two

Columns = Sequence[str | int] | NDArray[Any] | str | int | None


@dataclass(frozen=True)
class Labels:
    """The known labels of the drawn points. Name i has marker i."""

    names: list[str]
    of: NDArray[np.intp]  # (n,) which name each point has


@dataclass(frozen=True)
class Stage:
    """Data along a line or against time (d = 1), on a plane (d = 2), or as pictures (d = D).

    A model that describes no components has a "blank" stage (d = 0), for its own picture.
    """

    kind: Literal["line", "series", "plane", "tiles", "blank"]
    dims: list[int]  # (d,) the columns of X that are drawn
    rows: NDArray[np.intp]  # (n,) the rows of X that are drawn
    points: Array  # (n, d), with NaN for a missing value
    limits: Array  # (d, 2)
    colours: Colours
    titles: list[str] = field(default_factory=list)  # (d,) the columns' names and units
    notes: list[str] = field(default_factory=list)  # what is left out, for the picture to say
    equal: bool = False  # whether a unit is equally long on both axes
    borders: bool = False  # whether to draw where the nearest centre changes
    labels: Labels | None = None  # if they are to shape the points
    edges: Array | None = None  # on a line of more than a handful: the histogram's bins
    density: Array | None = None  # (bins,) and its heights
    tile: tuple[int, int] | None = None  # as pictures: height and width

    @property
    def handful(self) -> bool:
        """Whether the points are few and on a line, so that each is drawn as a pie."""
        return self.kind == "line" and self.edges is None

    @property
    def holed(self) -> NDArray[np.intp]:
        """Which of the points lack a drawn column."""
        return np.flatnonzero(np.isnan(self.points).any(axis=1))


def blank_stage(columns: Columns = None, colors: Any = None) -> Stage:
    """The stage of a model whose X may be anything."""
    if columns is not None:
        raise ValueError(_("This model describes no components, so it has no columns to choose."))
    nothing = np.empty((0, 0))
    return Stage("blank", [], np.arange(0), nothing, nothing, as_colours(colors))


def make_stage(
    data: Dataset,
    columns: Columns = None,
    around: Components | None = None,
    keep: Sequence[int] = (),
    colors: Any = None,
) -> Stage:
    """Lay out `data`, with room for the components `around`. A sample includes the rows `keep`."""
    N, D = data.X.shape
    colours = as_colours(colors)
    in_order = around is not None and around.A is not None
    tile = data.image_shape or ((1, D) if D > 2 and data.binary else None)
    if tile and columns is None and data.complete and not in_order:
        rows, X = _sample(np.arange(N), MOST_TILES, keep), data.X
        limits = np.tile([X.min(), max(X.max(), X.min() + 1e-9)], (D, 1))
        return Stage("tiles", list(range(D)), rows, X[rows], limits, colours, equal=True, tile=tile)

    dims = [0] if in_order and columns is None else chosen_columns(data, columns)
    X, units = data.X[:, dims], [data.units[d] for d in dims]
    for d in dims:
        if np.isnan(data.X[:, d]).all():
            problem = _("Column {name!r} is empty, so it cannot be drawn.")
            raise ValueError(problem.format(name=data.columns[d]))
    kind: Any = "plane"
    if len(dims) == 1:
        kind = "series" if in_order else "line"
    rows, notes = _stretch(N, keep) if kind == "series" else _scattered_rows(data, keep)
    if len(dims) < D:
        note = _("Marginal on {shown} of {D} columns; the fit uses all {D}.")
        notes.insert(0, note.format(shown=len(dims), D=D))
    handful = kind == "line" and N <= HANDFUL
    limits = _limits(X, dims, around, margin=0.2 if handful else 0.08)
    spans = np.ptp(limits, axis=1)
    edges = density = None
    if kind == "line" and not handful:
        edges = _bins(X[~np.isnan(X)])
        density = np.histogram(X, edges, density=True)[0]
    nearest_wins = around is not None and around.pi is None and around.Sigma is None
    return Stage(
        kind=kind,
        dims=dims,
        titles=[shortened(data.title(d)) for d in dims],
        rows=rows,
        points=X[rows],
        limits=limits,
        equal=len(dims) == 2 and units[0] == units[1] and bool(0.6 < spans[0] / spans[1] < 2.5),
        borders=nearest_wins and len(dims) == D,  # a hidden column could change which is nearest
        notes=notes,
        edges=edges,
        density=density,
        colours=colours,
    )


def with_labels(stage: Stage, data: Dataset, first: Any = ()) -> Stage:
    """The stage with its points' known labels. Those among `first` take the first markers."""
    texts = data.known_labels()[stage.rows].astype(str).tolist()
    leading = np.unique(np.asarray(first).astype(str))[: len(MARKERS)].tolist()
    index = {name: i for i, name in enumerate(dict.fromkeys(leading + sorted(texts)))}
    names = [shortened(data.shown(name)) for name in index]
    return replace(stage, labels=Labels(names, np.array([index[text] for text in texts])))


def _stretch(N: int, keep: Sequence[int]) -> tuple[NDArray[np.intp], list[str]]:
    """The rows of a series to draw, centred on the first of `keep`, and a note of the rest."""
    if N <= MOST_STEPS:
        return np.arange(N), []
    first = np.clip(min(keep, default=0) - MOST_STEPS // 2, 0, N - MOST_STEPS)
    note = _("{shown} of the {N:,} steps; the fit uses all.").format(shown=MOST_STEPS, N=N)
    return first + np.arange(MOST_STEPS), [note]


def _scattered_rows(data: Dataset, keep: Sequence[int]) -> tuple[NDArray[np.intp], list[str]]:
    """The rows to draw where their order does not matter, and notes of those left out."""
    seen, N = np.flatnonzero(~empty_rows(data)), len(data)
    rows, notes = _sample(seen, MOST_POINTS, keep), []
    if len(rows) < len(seen):
        note = _("A sample of {shown:,} of {N:,} points; the fit uses all.")
        notes.append(note.format(shown=len(rows), N=len(seen)))
    if len(seen) < N:
        note = _("Empty rows are left out: {empty:,} of {N:,}.")
        notes.append(note.format(empty=N - len(seen), N=N))
    return rows, notes


def shortened(name: str) -> str:
    """A name that fits along an axis. It loses its middle, as names often differ at the end."""
    widths = np.array([text_width(letter) for letter in name])
    if widths.sum() <= LONGEST_NAME:
        return name
    head, tail = ((np.cumsum(w) < LONGEST_NAME // 2).sum() for w in (widths, widths[::-1]))
    return f"{name[:head]}…{name[-tail:]}"


def chosen_columns(data: Dataset, columns: Columns = None) -> list[int]:
    """The positions of the one or two columns to draw: by default, the first."""
    if columns is None:
        return list(range(min(len(data.columns), 2)))
    given = np.ravel(np.array(columns, dtype=object))
    if any(isinstance(column, bool | np.bool_) for column in given):
        problem = _("Choose columns by name or position, not by True and False: {columns!r}.")
        raise ValueError(problem.format(columns=columns))
    dims = [data.column_index(column) for column in given]
    if len(dims) not in (1, 2) or len(set(dims)) < len(dims):
        problem = _("A picture shows one column or two different ones, not {columns!r}.")
        raise ValueError(problem.format(columns=columns))
    return dims


def _sample(rows: NDArray[np.intp], most: int, keep: Sequence[int]) -> NDArray[np.intp]:
    if most >= len(rows):
        return rows
    kept = np.array(keep[: most // 10], dtype=np.intp)
    others = np.random.default_rng(0).choice(rows, most, replace=False)
    return np.sort(np.concatenate([kept, others[~np.isin(others, kept)]])[:most])


def _limits(X: Array, dims: list[int], around: Components | None, margin: float) -> Array:
    low, high = np.nanmin(X, axis=0), np.nanmax(X, axis=0)
    span = np.where(high > low, high - low, np.maximum(abs(high), 1))
    if around is not None:
        mu = around.mu[:, dims]
        sd = 0 if around.Sigma is None else np.sqrt(around.Sigma[:, dims, dims])
        reach = np.minimum(sd, span / 5)
        # A start that is very far away must not shrink the data to a dot.
        low = np.clip((mu - reach).min(axis=0), low - span, low)
        high = np.clip((mu + reach).max(axis=0), high, high + span)
    return np.column_stack([low - margin * span, high + margin * span])


def _bins(x: Array) -> Array:
    """Bins a whole number of the data's rounding steps wide. Others would alternate in height."""
    values = np.unique(x)
    if len(values) == 1:
        return values[0] + np.array([-0.02, 0.02]) * max(abs(values[0]), 1)
    width = np.ptp(values) / np.clip(2 * np.sqrt(len(x)), 12, 60)
    step = min(np.diff(values).min(), 3 * width)
    if step > width / 100:
        width = step * np.ceil(width / step)
    first = values[0] - step / 2
    return first + width * np.arange((values[-1] - first) // width + 2)
