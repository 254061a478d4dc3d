"""Compare and print results of any type, by taking them apart into named arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..numerics import Array
from ..runs.parts import leaves, member_name, members
from ..text.display import text_width

Parts = dict[str, Array]  # a lone number or array has the name ""


def parts(value: Any, like: Any, name: str = "") -> Parts | None:
    """`value`'s numbers, named as those of the right answer `like` are; None if they do not fit."""
    wanted = members(like)
    if not wanted:
        try:
            array = np.asarray(value)
        except (ValueError, TypeError):
            return None
        return {name: array.astype(float)} if array.dtype.kind in "biuf" else None
    given = members(value)
    if isinstance(value, tuple | list) and len(value) == len(wanted):
        given = dict(zip(wanted, value, strict=True))
    if given.keys() != wanted.keys():
        return None
    found = {}
    for member in wanted:
        inner = parts(given[member], wanted[member], member_name(name, member, "result"))
        if inner is None:
            return None
        found.update(inner)
    return found


def fits(got: Array, wanted: Array) -> bool:
    """Whether the shapes agree. An axis of length 1 may be missing, as NumPy and SciPy drop it."""
    return got.shape in (wanted.shape, wanted.squeeze().shape)


def off(got: Array, wanted: Array, tolerance: float) -> Any:
    """Which entries differ by more than rounding. An entry near zero is judged by the largest."""
    scale = abs(wanted[np.isfinite(wanted)]).max(initial=0) or 1
    got = got.reshape(wanted.shape)
    return ~np.isclose(got, wanted, tolerance, tolerance * scale / 1000, equal_nan=True)


def close(got: Array, wanted: Array, tolerance: float) -> bool:
    return fits(got, wanted) and not off(got, wanted, tolerance).any()


def agree(got: Parts | None, wanted: Parts | None, tolerance: float) -> bool:
    if got is None or wanted is None:
        return False
    return all(close(got[name], wanted[name], tolerance) for name in wanted)


def show(name: str, value: Any, digits: int = 4) -> str:
    """Lines of the form `name = value`, the same whatever NumPy's print options are."""
    return "\n".join(_show_leaf(*leaf, digits) for leaf in leaves(value, name))


def _show_leaf(name: str, value: Any, digits: int) -> str:
    array, prefix = np.asarray(value), f"{name} = "
    if array.dtype.kind not in "biuf":
        return prefix + (repr(value) if isinstance(value, str) else f"a {type(value).__name__}")
    width = max((len(f"{x + 0.0:.{digits}g}") for x in array.flat), default=0)
    text = np.array2string(
        array.astype(float),
        max_line_width=84,
        separator=", ",
        prefix=" " * text_width(prefix),
        formatter={"float_kind": lambda x: f"{x + 0.0:{width}.{digits}g}"},
        threshold=60,
        edgeitems=2,
    )
    return prefix + text.replace("\n\n", "\n")


def one_above_another(values: Mapping[str, Array], digits: int) -> str:
    """`show` for each, with the equals signs in line."""
    width = max(map(text_width, values))
    return "\n".join(
        show(name + " " * (width - text_width(name)), value, digits)
        for name, value in values.items()
    )
