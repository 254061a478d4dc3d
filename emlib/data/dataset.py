"""`Dataset`: a checked, read-only table of numbers that remembers what its columns are called."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..numerics import EPSILON, Array
from ..text.language import _, ngettext
from ..text.numbering import numbered
from .checks import as_choice, as_floats, short_list

LARGEST = 1e100  # squares and their sums must stay well inside the range of a float
NO_LABEL = "(no label)"  # stands for an empty cell in a column of labels


def as_names(names: Any) -> tuple[str, ...]:
    """Several names, or one, or none."""
    if names is None:
        return ()
    return (names,) if isinstance(names, str) else tuple(map(str, names))


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """N points in D dimensions."""

    X: Array  # (N, D); NaN is a missing value, which `as_dataset` lets through only on request
    columns: tuple[str, ...] = ()  # (D,) names; x0, x1, … if none are given
    labels: NDArray[Any] | None = None  # (N,) known classes, which no fit ever looks at
    units: tuple[str, ...] = ()  # (D,) such as "cm"; "" where there is none
    file_rows: NDArray[np.intp] | None = None  # (N,) where each point stands in its file, from 1
    image_shape: tuple[int, int] | None = None  # (height, width), if each point is a picture
    notes: tuple[str, ...] = ()  # what was left out in reading the file, and why
    translated: tuple[str, ...] = ()  # the names, units and labels that are emlib's own words
    origin: NDArray[np.intp] | None = None  # (N,) where each point stands, if this is a `subset`

    def __post_init__(self) -> None:
        X = as_floats(self.X, "X")
        X = X[:, None] if X.ndim == 1 else X
        if X.ndim != 2 or X.size == 0:
            problem = _("X must have shape (N, D), a row a point, not {shape}.")
            raise ValueError(problem.format(shape=np.shape(self.X)))
        N, D = X.shape
        names = as_names(self.columns) or as_names(getattr(self.X, "columns", None))
        # Column-major, because the numerics run along each column.
        self._keep("X", np.array(X, order="F"), N)
        self._keep("columns", names or tuple(f"x{d}" for d in range(D)), D)
        self._keep("units", as_names(self.units) or ("",) * D, D)
        for name in ("labels", "file_rows"):
            if getattr(self, name) is not None:
                self._keep(name, np.array(getattr(self, name), ndmin=1), N)
        if np.fmin.reduce(X, None) < -LARGEST or np.fmax.reduce(X, None) > LARGEST:
            n, d = np.argwhere(abs(X) > LARGEST)[0]
            problem = _(
                "X has {value:g} in {rows}, column {column!r}. Every value must be a finite "
                "number, at most {largest:g} in size."
            )
            raise ValueError(
                problem.format(
                    value=X[n, d], rows=self.name_rows([n]), column=self.columns[d], largest=LARGEST
                )
            )

    def _keep(self, name: str, value: Any, length: int) -> None:
        if len(value) != length:
            problem = _("{name} has {n} entries, but X calls for {length}.")
            raise ValueError(problem.format(name=name, n=len(value), length=length))
        if isinstance(value, np.ndarray):
            value.flags.writeable = False
        object.__setattr__(self, name, value)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()  # a copy is read-only too

    def __len__(self) -> int:
        return len(self.X)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.X, dtype=dtype, copy=copy)

    def __repr__(self) -> str:
        names = short_list(self.columns, 8)
        N, D = self.X.shape
        title = ngettext(
            "Dataset: {N:,} rows × {D} column ({names})",
            "Dataset: {N:,} rows × {D} columns ({names})",
            D,
        ).format(N=N, D=D, names=names)
        if self.labels is not None:
            title = _("{dataset}, with labels").format(dataset=title)
        return "\n".join([title, *self.notes])

    @cached_property
    def given_columns(self) -> tuple[str, ...]:
        """The columns' names, or () if they are only numbered, as x0, x1, … or 0, 1, …"""
        numbered = all(name in (f"x{d}", str(d)) for d, name in enumerate(self.columns))
        return () if numbered else self.columns

    @cached_property
    def complete(self) -> bool:
        """Whether no value is missing."""
        return not np.isnan(self.X.min())

    @cached_property
    def binary(self) -> bool:
        """Whether every value is 0 or 1."""
        return bool(((self.X == 0) | (self.X == 1)).all())

    @cached_property
    def rounding_error(self) -> Array:
        """(D,) how far floating-point rounding alone can move a mean of each column."""
        return 8 * np.sqrt(len(self)) * EPSILON * np.fmax.reduce(abs(self.X), axis=0)

    def known_labels(self) -> NDArray[Any]:
        """The labels, for those who cannot do without them."""
        if self.labels is None:
            raise ValueError(_("This needs a data set with labels, and this one has none."))
        return self.labels

    def shown(self, word: str) -> str:
        """A column's name, a unit or a label, for display. The reader's own stay as they are."""
        return _(word) if word in self.translated else word

    def title(self, d: int) -> str:
        """Column d's name with its unit, for an axis."""
        name, unit = self.shown(self.columns[d]), self.shown(self.units[d])
        if not self.given_columns:
            name = f"x{numbered(d)}" if len(self.columns) > 1 else "x"
        return f"{name} ({unit})" if unit else name

    def column_index(self, column: str | int) -> int:
        """The position of a column that is given by name or by position."""
        if isinstance(column, int | np.integer) and 0 <= column < len(self.columns):
            return int(column)
        return self.columns.index(as_choice(column, "column", self.columns))

    def select(self, *columns: str | int) -> "Dataset":
        """The same points with only these columns, in this order."""
        chosen = [self.column_index(column) for column in columns]
        if len(set(chosen)) < len(chosen):
            raise ValueError(_("A column is chosen twice in {columns}.").format(columns=columns))
        return replace(
            self,
            X=self.X[:, chosen],
            columns=tuple(self.columns[d] for d in chosen),
            units=tuple(self.units[d] for d in chosen),
            image_shape=None,
        )

    def complete_rows(self) -> "Dataset":
        """The points that have no missing value."""
        whole = np.flatnonzero(~np.isnan(self.X).any(axis=1))
        if not len(whole):
            raise ValueError(_("Every row has a missing value."))
        return replace(subset(self, whole), origin=None)  # a table in its own right

    def positions(self, rows: Sequence[int] | NDArray[np.intp]) -> NDArray[np.intp]:
        """Where these rows stand in the table that the reader gave, of which this may be a part."""
        return np.asarray(rows) if self.origin is None else self.origin[rows]

    def name_rows(self, rows: Sequence[int] | NDArray[np.intp]) -> str:
        """Rows for a message: indices into X, or the file's own row numbers if there are any."""
        n = len(rows)
        if self.file_rows is None:
            phrase = ngettext("row {rows}", "rows {rows}", n)
            numbers = numbered(self.positions(rows))
        else:
            phrase = ngettext("file row {rows}", "file rows {rows}", n)
            numbers = self.file_rows[rows]
        phrase = phrase.format(rows=", ".join(map(str, numbers[:12])))
        return _("{rows} and {n:,} more").format(rows=phrase, n=n - 12) if n > 12 else phrase


@dataclass(frozen=True, eq=False, repr=False)
class Table(Dataset):
    """A Dataset that remembers its file, so that results can be joined back to it."""

    file: str = ""
    table_rows: Any = ()  # the file's row number for each row of data, dropped or not
    ids: Any = None  # {name: a cell for each of those rows}, if a column tells them apart

    def __repr__(self) -> str:
        return f"{self.file}\n{super().__repr__()}"


def subset(data: Dataset, rows: NDArray[np.intp] | NDArray[np.bool_]) -> Dataset:
    """Some of the points. Messages still call each row by its number in the whole table."""
    return replace(
        data,
        X=data.X[rows],
        labels=None if data.labels is None else data.labels[rows],
        file_rows=None if data.file_rows is None else data.file_rows[rows],
        origin=data.positions(np.arange(len(data))[rows]),
    )


Data = Dataset | ArrayLike  # what is accepted wherever a function takes X


def as_dataset(X: Data, D: int | None = None, *, missing: bool = False) -> Dataset:
    """A Dataset from a Dataset, DataFrame, array or nested lists, with D columns if D is given.

    NaN is refused, unless the caller says that it can work with `missing` values.
    """
    given: Any = X.to_frame() if hasattr(X, "to_frame") else X
    if isinstance(given, Dataset):
        data = given
    elif hasattr(given, "columns"):
        names = tuple(map(str, given.columns))
        values = np.asarray(given)
        if values.dtype == object and hasattr(given, "isna"):  # pandas's own NA is no float
            values = np.where(given.isna(), np.nan, values)
        columns = [as_floats(values[:, d], f"X[{name!r}]") for d, name in enumerate(names)]
        data = Dataset(np.transpose(columns), names)
    else:
        data = Dataset(given)
    if D is not None and len(data.columns) != D:
        problem = ngettext(
            "X has shape {shape}, a row a point, but the parameters are for D = {D} column.",
            "X has shape {shape}, a row a point, but the parameters are for D = {D} columns.",
            D,
        )
        raise ValueError(problem.format(shape=data.X.shape, D=D))
    if not (missing or data.complete):
        n, d = np.argwhere(np.isnan(data.X))[0]
        problem = _(
            "X has NaN in {rows}, column {column!r}. To fit data with missing values, use "
            "emlib.missing.fit; or leave out the incomplete rows."
        )
        raise ValueError(problem.format(rows=data.name_rows([n]), column=data.columns[d]))
    return data
