"""Parameters: the read-only kind that our models use, and how to show those of any model."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from reprlib import repr as short_repr
from typing import Any, ClassVar, Self, cast

import numpy as np

from ..data.checks import short_list
from ..data.dataset import Data, Dataset, as_dataset, as_names
from ..numerics import Array
from ..text.display import Rows, Tabular, numbers
from ..text.language import _
from ..text.numbering import numbered
from .parts import as_numbers, leaves

MOST_ROWS = 20

Names = Iterable[str]


@dataclass(frozen=True, eq=False, repr=False)
class Parameters(Tabular):
    """A value made of read-only arrays, each with one entry a component on its first axis.

    `columns` names the columns that they were fitted to, if those had names.
    """

    columns: ClassVar[tuple[str, ...]] = ()

    def _keep(self, columns: Names, **arrays: Array) -> None:
        for name, array in arrays.items():
            copy = array.copy()
            copy.setflags(write=False)
            object.__setattr__(self, name, copy)
        names = as_names(columns)
        if names and len(names) != self.dimension(self):
            problem = _("{name} has {n} entries, but the means have {D}.")
            raise ValueError(problem.format(name="columns", n=len(names), D=self.dimension(self)))
        object.__setattr__(self, "columns", names)

    @classmethod
    def unchecked(cls, data: Dataset | None = None, **arrays: Array) -> Self:
        """For an M step on `data`, whose results are valid already and need no second check."""
        params = object.__new__(cls)
        params._keep(() if data is None else data.given_columns, **arrays)
        return params

    @classmethod
    def dimension(cls, params: Any) -> int:
        """D, the length of each mean `mu`, for parameters that must be of this type."""
        if not isinstance(params, cls):
            names = ", ".join(field.name for field in fields(cls))
            problem = _("Expected a {kind}({names}), not a {given}.")
            raise ValueError(
                problem.format(kind=cls.__name__, names=names, given=type(params).__name__)
            )
        return cast(Any, params).mu.shape[1]

    @classmethod
    def data_for(cls, X: Data, params: Any, *, missing: bool = False) -> Dataset:
        """X as a Dataset, which must have the columns that `params` are for."""
        data = as_dataset(X, cls.dimension(params), missing=missing)
        if params.columns and data.given_columns not in ((), params.columns):
            problem = _(
                "X has the columns {given}, but the parameters were fitted to {fitted}. Select "
                "those columns, in that order."
            )
            raise ValueError(problem.format(given=list(data.columns), fitted=list(params.columns)))
        return data

    def arrays(self) -> dict[str, Array]:
        """The fields, by name."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __eq__(self, other: Any) -> bool:
        return type(other) is type(self) and all(
            map(np.array_equal, self.arrays().values(), other.arrays().values())
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (*self.arrays().values(), self.columns)  # a copy is read-only too

    def table(self) -> Rows:
        """A header, then a row of text for each component."""
        rows = [["k", *self.arrays()]]
        for k, values in enumerate(zip(*self.arrays().values(), strict=True)):
            rows.append([str(numbered(k)), *map(numbers, values)])
        return rows

    def _title(self) -> str:
        if not self.columns:
            return type(self).__name__
        return f"{type(self).__name__} ({short_list(self.columns, 8)})"


def table(params: Any) -> Rows:
    """Any model's parameters as a header and rows of text."""
    if isinstance(params, Parameters):
        return params.table()
    rows = []
    for name, leaf in leaves(params):
        array = as_numbers(leaf)
        rows.append([name, short_repr(leaf) if array is None else numbers(array)])
    if len(rows) > MOST_ROWS:
        rows[MOST_ROWS:] = [["…", ""]]
    return [[_("parameter"), _("value")], *rows]
