"""A slider over pictures that are drawn beforehand, so that it answers at once."""

import base64
from collections.abc import Callable, Iterable
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..text.language import _
from .scene.payload import Json
from .stills.style import png
from .web.output import View


class Flipbook(View):
    def __init__(self, pages: list[Json], first: int, still: int) -> None:
        self.pages, self._still = pages, pages[still]
        self.first = range(len(pages))[first]  # a negative position counts from the end

    def json(self) -> Json:
        return {"kind": "flipbook", "pages": self.pages, "first": self.first}

    def still(self) -> bytes:
        return base64.b64decode(self._still["picture"])

    def __repr__(self) -> str:
        text = _("Flipbook: {n} pictures. Run the cell to get the slider.")
        return text.format(n=len(self.pages))


def flipbook(
    draw: Callable[[Any], Figure | Axes | None],
    values: Iterable[Any],
    label: str | Callable[[Any], str] = "",
    *,
    start: int = 0,
    still: int = -1,
) -> Flipbook:
    """A slider over `draw(value)`, which makes one figure for each of `values`.

    `label` is the quantity's name, or a function from a value to its caption. The slider opens
    at position `start`, and a reader who runs no scripts sees position `still`.
    """
    pages = []
    for value in values:
        drawn = draw(value)
        fig: Any = plt.gcf() if drawn is None else drawn.get_figure(root=True)
        picture = base64.b64encode(png(fig, dpi=100)).decode()
        plt.close(fig)
        pages.append({"picture": picture, "caption": _caption(label, value)})
    if not pages:
        raise ValueError(_("A flipbook needs at least one value."))
    return Flipbook(pages, start, still)


def _caption(label: str | Callable[[Any], str], value: Any) -> str:
    if callable(label):
        return label(value)
    shown = f"{value:.3g}" if isinstance(value, float) else str(value)
    return f"{label} = {shown}" if label else shown
