"""Text that has to fit: wrapped paragraphs, equations and tables. Lengths are in inches."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, ScaledTranslation

from ...text.display import Rows
from ...text.wrapping import wrap
from .style import INK, MUTED, RULE, as_typed, pt

LEADING = 1.3 / 72  # the height of a line, for each point of font size
GAP = 1 / 72  # and the space between two columns


@lru_cache(4096)
def breadth(text: str) -> float:
    """The width of the longest line, for each point of font size."""
    font = FontProperties(family=as_typed()["fontfamily"], size=10)
    measure = text_to_path.get_text_width_height_descent
    return max(measure(line, font, ismath=False)[0] for line in text.split("\n")) / 720


def wrapped(text: str, width: float, size: float) -> str:
    """`text`, broken into lines that are at most `width` wide at this font size."""

    def measure(piece: str) -> float:
        return (breadth(f"|{piece}|") - breadth("||")) * size  # between bars, spaces count too

    # The margin is for letters that come out wider when they are snapped to pixels.
    return "\n".join(wrap(" ".join(text.split()), 0.92 * width, measure))


def height(text: str, size: float) -> float:
    """The room that these lines need."""
    return len(text.splitlines()) * size * LEADING


def write_equations(text: Text, equations: Sequence[tuple[str, str]], width: float) -> None:
    """Fill `text` with (TeX, number) pairs, in as few lines of this width as keep them legible."""
    parts = []
    for tex, number in equations:
        tex = tex.replace(r"\frac", r"\dfrac")
        tex = re.sub(r"(\\(sum|prod)_\w)", r"\1\\,", tex)  # mathtext leaves no space there
        parts.append(f"${tex}$  ({number})" if number else f"${tex}$")
    text.set(fontsize=pt(14), math_fontfamily="stix")
    for count in range(1, len(parts) + 1):
        ends = [n * len(parts) // count for n in range(count + 1)]
        text.set_text("\n".join((" " * 8).join(parts[a:b]) for a, b in pairwise(ends)))
        fitting_size = pt(14) * width * text.figure.dpi / text.get_window_extent().width
        if fitting_size >= min(pt(11), 11):
            break
    text.set_fontsize(min(fitting_size, pt(14) if count == 1 else pt(12)))


def extent(rows: Rows) -> tuple[float, float]:
    """The width and height of a table, for each point of font size."""
    return sum(_widths(rows)), (sum(map(_line_count, rows)) + 0.3) * LEADING


def write_table(
    ax: Axes, rows: Rows, size: float, down: float = 0, stretch: float = 1, plain: bool = False
) -> None:
    """A table `down` from the top left of `ax`. A `plain` one has no head, and is flush left."""
    top_left = ScaledTranslation(0, 1, ax.transAxes)  # type: ignore[arg-type]
    scaled = Affine2D().scale(size, size * stretch).translate(0, -down)
    placed = {"transform": scaled + ax.figure.dpi_scale_trans + top_left, "in_layout": False}
    pen = {"fontsize": size, "va": "baseline", **placed, **as_typed()}
    y, widths = 0.0, _widths(rows)
    for i, row in enumerate(rows):
        is_head = i == 0 and not plain
        ink = MUTED if is_head else INK
        for j, cell in enumerate(row):
            if j == 0:
                x, side = 0.0, "left"
            elif plain:
                x, side = sum(widths[:j]) + GAP, "left"
            else:
                x, side = sum(widths[: j + 1]), "right"
            for n, line in enumerate(cell.splitlines()):
                ax.text(x, y - (n + 0.75) * LEADING, line, ha=side, color=ink, **pen)
        y -= _line_count(row) * LEADING
        if is_head:
            y -= 0.3 * LEADING
            rule = Line2D([0, sum(widths)], [y + 0.2 * LEADING] * 2, color=RULE, lw=0.8)
            ax.add_artist(rule).set(clip_on=False, **placed)


def _line_count(row: Sequence[str]) -> int:
    return max(cell.count("\n") for cell in row) + 1


def _widths(rows: Rows) -> list[float]:
    columns = enumerate(zip(*rows, strict=True))
    return [max(map(breadth, cells)) + (GAP if j else 0) for j, cells in columns]
