"""Whether what emlib shows is numbered from 0, as arrays are, or from 1, as on a blackboard."""

from typing import Any

from .language import _

_first = 0


def set_numbering(first: int) -> None:
    """From now on, number components, points and columns from `first`, which is 0 or 1.

    This is for all that people read: pictures, tables, messages and the clusters file. Arrays and
    arguments always count from 0.
    """
    global _first
    if first not in (0, 1):
        raise ValueError(_("Numbering begins at 0 or at 1, not at {first!r}.").format(first=first))
    _first = int(first)


def numbered(index: Any) -> Any:
    """The number under which an index, or each of an array of them, is shown."""
    return index + _first
