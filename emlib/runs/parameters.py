"""Parameters: the read-only kind that our models use, and how to show those of any model."""

from dataclasses import dataclass, fields
from reprlib import repr as short_repr
from typing import Any, Self, cast

import numpy as np

from ..numerics import Array
from ..text.display import Rows, html_table, numbers, text_table
from ..text.language import _
from .parts import as_numbers, leaves

MOST_ROWS = 20


@dataclass(frozen=True, eq=False, repr=False)
class Parameters:
    """A value made of read-only arrays, each with one entry a component on its first axis."""

    def _keep(self, **arrays: Array) -> None:
        for name, array in arrays.items():
            copy = array.copy()
            copy.setflags(write=False)
            object.__setattr__(self, name, copy)

    @classmethod
    def unchecked(cls, **arrays: Array) -> Self:
        """For an M step, whose results are valid by construction and need no second check."""
        params = object.__new__(cls)
        params._keep(**arrays)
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

    def arrays(self) -> dict[str, Array]:
        """The fields, by name."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __eq__(self, other: Any) -> bool:
        return type(other) is type(self) and all(
            map(np.array_equal, self.arrays().values(), other.arrays().values())
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(self.arrays().values())  # a copy is read-only too

    def table(self) -> Rows:
        """A header, then a row of text for each component."""
        components = enumerate(zip(*self.arrays().values(), strict=True))
        return [["k", *self.arrays()], *([str(k), *map(numbers, row)] for k, row in components)]

    def __repr__(self) -> str:
        return f"{type(self).__name__}\n{text_table(self.table())}"

    def _repr_html_(self) -> str:
        return html_table(self.table(), type(self).__name__)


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
