"""How a table is to be read: the arguments of `load_table`, checked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...text.language import _
from ..checks import as_choice, as_count


@dataclass
class Options:
    columns: Sequence[str] = ()
    labels: str | None = None
    drop_missing: bool = False
    keep_missing: bool = False
    sheet: str | None = None
    header: int | None = None
    decimal: str | None = None
    skip_rows: Any = ()
    keep_rows: Any = ()
    skip_columns: Any = ()
    keep_columns: Any = ()

    def __post_init__(self) -> None:
        if not all(isinstance(name, str) for name in self.columns):
            raise ValueError(_('Give the columns by name, one by one: load_table(path, "a", "b").'))
        if self.drop_missing and self.keep_missing:
            raise ValueError(_("Rows with a missing value can be dropped or kept, but not both."))
        self.drop_missing, self.keep_missing = bool(self.drop_missing), bool(self.keep_missing)
        if self.decimal is not None:
            as_choice(self.decimal, "decimal mark", (".", ","))
        if self.header is not None:
            self.header = as_count(self.header, "header", least=0)
        self.skip_rows = [as_count(row, "skip_rows") for row in np.ravel(self.skip_rows).tolist()]
        self.keep_rows = [as_count(row, "keep_rows") for row in np.ravel(self.keep_rows).tolist()]
        self.skip_columns = list(map(str, np.ravel(self.skip_columns)))
        self.keep_columns = list(map(str, np.ravel(self.keep_columns)))
