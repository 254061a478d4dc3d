"""How components are told apart: by colour, and by shape for those who cannot rely on colour."""

import re
from typing import Any

import numpy as np

from ...numerics import Array
from ...text.language import _

Colours = tuple[str, ...]

# After Okabe and Ito's colour-blind safe set, adjusted to show on both white and black.
COLOURS = (
    "#1f7fcb", "#e08a00", "#009e73", "#cc79a7", "#d5451b",
    "#56b4e9", "#8e6bd0", "#a6a020", "#a0673c", "#5f7a8c",
)  # fmt: skip
GREY = "#9298a1"  # a point before its first E step


def _polygon(corners: int, degrees: float, radius: float, dent: float = 1) -> Array:
    angles = np.radians(degrees) + 2 * np.pi * np.arange(corners) / corners
    radii = radius * np.where(np.arange(corners) % 2, dent, 1)
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])


# Outlines (corners, 2) of about equal area.
MARKERS = (
    _polygon(20, 0, 1.0),  # circle
    _polygon(4, 45, 1.22),  # square
    _polygon(3, 90, 1.45),  # triangle
    _polygon(4, 0, 1.28),  # diamond
    _polygon(3, 270, 1.45),
    _polygon(10, 90, 1.5, dent=0.5),  # star
    _polygon(3, 0, 1.45),
    _polygon(8, 45, 1.55, dent=0.45),  # cross
    _polygon(3, 180, 1.45),
    _polygon(8, 0, 1.55, dent=0.45),
)


def colour(k: int, colours: Colours = COLOURS) -> str:
    """Component k's colour."""
    return colours[k % len(colours)]


def as_colours(colors: Any) -> Colours:
    """Any matplotlib colours as codes such as "#1f7fcb", filled up with the usual ones."""
    if colors is None:
        return COLOURS
    if isinstance(colors, str) or not np.iterable(colors):
        problem = _("colors must be a list, a colour for each component, not {colors!r}.")
        raise ValueError(problem.format(colors=colors))
    codes = tuple(map(_code, colors))
    return codes + COLOURS[len(codes) :]


def _code(given: Any) -> str:
    if isinstance(given, str) and re.fullmatch("#[0-9a-fA-F]{6}", given):
        return given.lower()
    from matplotlib.colors import is_color_like, to_hex  # a page of plain codes needs no matplotlib

    if not is_color_like(given):
        problem = _("{given!r} is not a colour. Give a name such as 'teal', or '#1f7fcb'.")
        raise ValueError(problem.format(given=given))
    return to_hex(given)


def rgb(code: str) -> Array:
    """A colour such as "#1f7fcb" as three numbers from 0 to 1."""
    return np.array(list(bytes.fromhex(code[1:]))) / 255


def tints(gamma: Array, colours: Colours = COLOURS) -> Array:
    """The components' colours mixed in the proportions gamma: (N, K) -> (N, 3)."""
    return np.clip(gamma @ [rgb(colour(k, colours)) for k in range(gamma.shape[1])], 0, 1)
