"""An IPython extension for the kernels that run the lessons: what the site needs of a figure."""

import copy
from base64 import b64decode, b64encode
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.formatters import JSONFormatter
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.figure import Figure

from emlib.views import flipbook
from emlib.views.stills.style import Lettered, png

from .phone import STACKED
from .stacking import stack

_pages: dict[bytes, Figure] = {}  # the figure behind each page of a flipbook


def _describe(figure: Figure, printer: Any, _: bool) -> None:
    """In the words of its own titles and axes."""
    labels = [
        label
        for ax in figure.axes
        for label in (ax.get_title("left"), ax.get_title(), ax.get_xlabel(), ax.get_ylabel())
    ]
    printer.text("; ".join(dict.fromkeys(label for label in labels if label)))


def _stacked(figures: list[Figure], dpi: float) -> list[str]:
    copies = [copy.deepcopy(figure) for figure in figures]  # a lesson may show one again
    for figure in copies:
        plt.close(figure)
    return [b64encode(picture).decode() for picture in stack(copies, dpi)]


def _keep_page(figure: Figure, dpi: float) -> bytes:
    picture = png(figure, dpi)
    _pages[picture] = figure
    return picture


def _stacked_pages(book: flipbook.Flipbook) -> list[str]:
    return _stacked([_pages[b64decode(page["picture"])] for page in book.pages], dpi=150)


def load_ipython_extension(shell: InteractiveShell) -> None:
    """Pictures get twice the pixels, a description, and a second drawing for phones."""
    shell.run_line_magic("config", 'InlineBackend.figure_formats = ["retina"]')
    shell.run_line_magic("matplotlib", "inline")  # now, as it clears the formatters of Figure
    formatters = shell.display_formatter.formatters
    for kind in (Figure, Lettered):  # or Lettered's own repr would win
        formatters["text/plain"].for_type(kind, _describe)
    formatters[STACKED] = JSONFormatter(format_type=STACKED, print_method="_repr_stacked_")
    formatters[STACKED].for_type(Figure, lambda figure: _stacked([figure], dpi=190))
    formatters[STACKED].for_type(flipbook.Flipbook, _stacked_pages)
    flipbook.png = _keep_page  # a flipbook itself keeps only its pictures
