"""Take a value of any type apart, so that its numbers can be shown, checked or compared."""

from collections.abc import Iterator, Mapping, MutableMapping
from dataclasses import fields, is_dataclass
from types import ModuleType
from typing import Any

import numpy as np

DEEPEST = 4  # how far into nested containers to look


def members(value: Any) -> dict[str, Any]:
    """The pieces of a container or an object, under names such as "mu" or "[0]".

    A number, an array and anything else that cannot be taken apart has none.
    """
    if isinstance(value, float | int | ModuleType) or callable(value):
        return {}
    if isinstance(value, Mapping):
        return {key if isinstance(key, str) else f"[{key}]": value[key] for key in value}
    if hasattr(value, "_asdict"):
        return dict(value._asdict())
    if as_numbers(value) is not None:
        return {}
    if isinstance(value, tuple | list):
        return {f"[{i}]": piece for i, piece in enumerate(value)}
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    names = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
    return {name: getattr(value, name) for name in names if hasattr(value, name)}


def member_name(whole: str, member: str, unnamed: str = "θ") -> str:
    """Such as "params.mu" or "params[0]". A position alone is no name, so it follows `unnamed`."""
    if member.startswith("["):
        return (whole or unnamed) + member
    return f"{whole}.{member}" if whole else member


def leaves(value: Any, name: str = "", depth: int = DEEPEST) -> Iterator[tuple[str, Any]]:
    """The members of the members, and so on, down to those that have none."""
    pieces = members(value) if depth else {}
    if not pieces:
        yield name or "θ", value
    for member, piece in pieces.items():
        yield from leaves(piece, member_name(name, member), depth - 1)


def numeric_leaves(value: Any) -> dict[str, np.ndarray]:
    """Those of the leaves that are numbers or arrays of them, each as an array."""
    arrays = {name: as_numbers(leaf) for name, leaf in leaves(value)}
    return {name: array for name, array in arrays.items() if array is not None}


def with_leaves(
    value: Any, arrays: Mapping[str, np.ndarray], name: str = "", depth: int = DEEPEST
) -> Any:
    """`value` with these of its numeric leaves replaced. A dict or an object changes in place."""
    old = members(value) if depth else {}
    if not old and (name or "θ") in arrays:
        array = arrays[name or "θ"]
        if isinstance(value, list):
            return list(array) if isinstance(value[0], np.ndarray) else array.tolist()
        if isinstance(value, float):
            return type(value)(array)
        return value * 0 + array  # keeps the type, such as a pandas Series
    new = {key: with_leaves(old[key], arrays, member_name(name, key), depth - 1) for key in old}
    changed = [member for member in old if new[member] is not old[member]]
    if not changed:
        return value
    if isinstance(value, tuple | list):
        return getattr(value, "_make", type(value))(new.values())
    if isinstance(value, Mapping):
        value = value if isinstance(value, MutableMapping) else dict(value)
        value.update(dict(zip(value, new.values(), strict=True)))
        return value
    for member in changed:
        object.__setattr__(value, member, new[member])  # a frozen dataclass too
    return value


def as_numbers(value: Any) -> np.ndarray | None:
    """`value` as an array, or None if it is not a number, an array or a list of them."""
    if not (isinstance(value, int | float | list) or hasattr(type(value), "__array__")):
        return None
    try:
        array = np.asarray(value)
    except (TypeError, ValueError):  # a ragged list, say
        return None
    return array if array.dtype.kind in "biuf" and array.size else None
