"""A progress bar that appears only once the work has taken a while."""

import os
from contextlib import suppress
from time import monotonic
from typing import Any, Self

PATIENCE = 1.5  # seconds


class Progress:
    """Use it in a `with` block. Call `advance` after each piece of work, and `show` within one."""

    def __init__(self, label: str, total: int) -> None:
        self._label, self._total, self._done = label, total, 0
        self._next_update = monotonic() + PATIENCE
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def advance(self) -> None:
        self._done += 1
        self.show()

    def show(self, detail: str = "") -> None:
        if monotonic() < self._next_update or os.environ.get("TQDM_DISABLE"):
            return
        self._next_update = monotonic() + 0.2
        with suppress(ImportError):  # Python in the browser has no tqdm
            from tqdm.auto import tqdm  # in a notebook this loads the widgets, so not earlier

            if self._bar is None:
                self._bar = tqdm(
                    desc=self._label,
                    total=self._total,
                    initial=self._done,
                    leave=False,
                    disable=None,
                )
            self._bar.n = self._done
            self._bar.set_postfix_str(detail)
