"""The look of every matplotlib picture, set on the figure and never globally."""

import io
from functools import cache
from importlib.metadata import files
from typing import Any

from matplotlib import font_manager, rc_context, rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text
from PIL import Image

from ...text.display import text_width
from ..scene.palette import COLOURS

INK = "#23272e"
MUTED = "#666d78"
RULE = "#b9bec6"  # axes and ruled lines
FAINT = "#d5d9de"
ALARM = "#c62f2f"


@cache
def _families() -> list[str]:
    # Importing matplotlib_fontja would change the global font, so only its file is borrowed.
    font = next(file for file in files("matplotlib-fontja") or () if file.suffix == ".ttf")
    font_manager.fontManager.addfont(str(font.locate()))
    return ["DejaVu Sans", font_manager.FontProperties(fname=str(font.locate())).get_name()]


def letter(artist: Any) -> None:
    """Give a font that has the glyphs to any Japanese text that `artist` holds."""
    fallback = _families()[-1]
    for text in artist.findobj(Text):
        words, families = text.get_text(), text.get_fontfamily()
        if text_width(words) > len(words) and fallback not in families:
            text.set(fontfamily=[*families, fallback], fontweight="normal")  # it has no bold


class Lettered(Figure):
    """A figure that can show Japanese in text added at any time, such as a legend."""

    def draw(self, renderer: Any) -> None:
        letter(self)
        super().draw(renderer)

    def __repr__(self) -> str:
        return super().__repr__().replace("Lettered", "Figure")  # a notebook stores this


def pt(size: float) -> float:
    """A font size that is `size` by default, and follows matplotlib's font.size."""
    return size * rcParams["font.size"] / 10


def inches(ax: Axes) -> tuple[float, float]:
    """The width and height of `ax`, as it stands."""
    return ax.bbox.width / ax.figure.dpi, ax.bbox.height / ax.figure.dpi


def as_typed() -> dict[str, Any]:
    """Keywords for text that comes from the user: `$x$` stays as typed, and Japanese has glyphs."""
    return {"parse_math": False, "usetex": False, "fontfamily": _families()}


def dress(ax: Axes) -> Axes:
    """Give `ax` light axes and quiet labels."""
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[:].set_color(RULE)
    ax.tick_params(color=RULE, labelcolor=MUTED, labelsize=pt(9), length=3)
    return ax


def figure(
    ncols: int = 1, nrows: int = 1, size: tuple[float, float] | None = None, **options: Any
) -> tuple[Figure, Any]:
    """Like `plt.subplots`, in the lessons' style. `size` is in inches."""
    import matplotlib.pyplot as plt  # only here: exports and widgets need no window

    if size is None:
        size = (6.0, 4.0) if ncols * nrows == 1 else (min(4.6 * ncols, 9.6), 3.3 * nrows)
    fig = plt.figure(figsize=size, layout="constrained", FigureClass=Lettered)
    return grid(fig, ncols, nrows, **options)


def look() -> Any:
    """A context in which new axes, and what is drawn on them, have the lessons' style."""
    settings: Any = {
        "axes.prop_cycle": cycler(color=COLOURS),
        "axes.labelcolor": INK,
        "axes.facecolor": "white",
        "font.family": _families(),
    }
    return rc_context(settings)


def grid(fig: Any, ncols: int = 1, nrows: int = 1, **options: Any) -> tuple[Figure, Any]:
    """Fill a figure or subfigure with dressed axes."""
    fig.set_facecolor("white")
    with look():
        axes = fig.subplots(nrows, ncols, **options)
    for ax in fig.axes:
        dress(ax)
    return fig, axes


def png(fig: Figure, dpi: float = 90) -> bytes:
    """The figure as a small PNG."""
    buffer = io.BytesIO()
    fig.savefig(buffer, format="png", dpi=dpi)
    return shrink(buffer.getvalue())


def shrink(picture: bytes) -> bytes:
    """A PNG cut down to 256 colours, which look the same in a third of the size."""
    buffer = io.BytesIO()
    few_colours(Image.open(io.BytesIO(picture)).convert("RGB")).save(buffer, "png")
    return buffer.getvalue()


def few_colours(image: Image.Image) -> Image.Image:
    """`image` in 255 colours (a GIF needs one spare), spread out and then settled by K-means."""
    return image.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3000, dither=Image.Dither.NONE)
