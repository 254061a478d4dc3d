"""Draws a figure again for a phone: its panels one under another, and its text as large as before.

Lengths are in inches. Nothing is known of what a panel shows: each keeps its Axes, and is moved.
"""

import io
from collections.abc import Sequence

import numpy as np
from matplotlib.artist import getp
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox, BboxTransform, ScaledTranslation

from emlib.views.stills.lettering import wrapped
from emlib.views.stills.style import shrink

WIDTH = 4.0  # across 358 pixels, 9 pt text is 11 pixels high
TALLEST = 2.6  # of a panel, so that a flipbook's two fit on a screen
GAP = 0.15
LABELS = 0.4  # the height of an x axis's numbers and name
SMALLEST_TEXT = 9  # points
MOST_PANELS = 8  # any more are a grid, whose rows and columns mean something


def _inches(box: Bbox, figure: Figure) -> Bbox:
    return box.transformed(figure.dpi_scale_trans.inverted()).frozen()


def _shown(text: Text) -> bool:
    return text.get_visible() and bool(text.get_text())


def _wrap(text: Text, width: float) -> None:
    if "$" not in text.get_text():  # a formula cannot be cut in two
        lines = text.get_text().split("\n")
        text.set_text("\n".join(wrapped(line, width, text.get_fontsize()) for line in lines))


class Panel:
    """An Axes, with any that belong to it: twins, insets and colour bars."""

    def __init__(self, figure: Figure, axes: list[Axes]) -> None:
        self.figure, self.axes, self.main = figure, axes, axes[0]
        self.boxes = [_inches(ax.bbox, figure) for ax in axes]
        self.box = Bbox.union(self.boxes)

    def label(self, others: Sequence["Panel"]) -> None:
        """Gives the panel the labels that it used to read from its neighbours."""
        for name, side in (("x", "labelbottom"), ("y", "labelleft")):
            own = getattr(self.main, f"{name}axis")
            for other in others:
                theirs = getattr(other.main, f"{name}axis")
                same_scale = np.allclose(own.get_view_interval(), theirs.get_view_interval())
                if same_scale and theirs.get_ticklabels() and not own.get_ticklabels():
                    own.set_tick_params(**{side: True})
                if same_scale and _shown(theirs.label) and not _shown(own.label):
                    copied = ("text", "visible", "color", "fontproperties", "parse_math")
                    own.label.set(**{key: getp(theirs.label, key) for key in copied})

    def clear_legend(self) -> None:
        """In a panel that loses much of its width, a legend would cover the data. It goes below."""
        legend = self.main.get_legend()
        if legend and self.box.width > 1.1 * WIDTH:
            drop = LABELS if self.main.axison else 0
            below = self.main.transAxes + ScaledTranslation(0, -drop, self.figure.dpi_scale_trans)
            legend.set_loc("upper center")
            legend.set_bbox_to_anchor((0.5, 0), below)

    def overhang(self) -> list[float]:
        """How far its labels reach to the left, below, to the right and above."""
        inner = _inches(Bbox.union([ax.bbox for ax in self.axes]), self.figure)
        reach = [ax.get_tightbbox(for_layout_only=True) for ax in self.axes]
        outer = _inches(Bbox.union(reach), self.figure)
        return [*(inner.min - outer.min), *(outer.max - inner.max)]

    def size(self, room: float) -> tuple[float, float]:
        if self.main.get_aspect() == "auto":
            return room, min(self.box.height, TALLEST)
        scale = min(room / self.box.width, TALLEST / self.box.height)
        return scale * self.box.width, scale * self.box.height

    def fit_text(self, room: float) -> None:
        """Titles wrap. Text that is part of the drawing shrinks with it, while it stays legible."""
        scale = min(self.size(room)[0] / self.box.width, 1)
        for text in self.main.texts:
            size = text.get_fontsize()
            text.set_fontsize(max(scale * size, min(size, SMALLEST_TEXT)))
        for child in self.main.get_children():
            if isinstance(child, Text) and child not in self.main.texts:
                _wrap(child, room + 0.4)

    def place(self, left: float, top: float, room: float) -> None:
        width, height = self.size(room)
        target = Bbox.from_bounds(left + (room - width) / 2, top - height, width, height)
        for ax, box in zip(self.axes, self.boxes, strict=True):
            to_parent = self.figure.dpi_scale_trans + ax.figure.transSubfigure.inverted()
            ax.set_axes_locator(None)
            ax.set_box_aspect(None)  # a colour bar keeps its panel's height
            ax.set_position(box.transformed(BboxTransform(self.box, target) + to_parent))


def panels(figure: Figure) -> list[Panel]:
    """In reading order, where they were last drawn. The figure's own layout is switched off."""
    figure.set_layout_engine("none")
    groups: list[list[Axes]] = []
    for ax in figure.axes:
        hosts = [group for group in groups if group[0].bbox.fully_overlaps(ax.bbox)]
        if ax.get_label() == "<colorbar>":
            hosts = sorted(groups, key=lambda group: abs(group[0].bbox.max - ax.bbox.max).sum())
        if hosts:
            hosts[0].append(ax)
        elif ax.get_visible() and (ax.axison or ax.has_data() or ax.texts):
            groups.append([ax])
    return [Panel(figure, group) for group in groups]


def _captions(figure: Figure, bottom: float) -> None:
    """The figure's own title goes above the stack, and its other texts and legends below."""
    inches = figure.dpi_scale_trans
    for text in figure.texts:
        _wrap(text, WIDTH)
        text.set(transform=inches, x=WIDTH / 2, ha="center", rotation=0)
        if text.get_text().split() == figure.get_suptitle().split():
            text.set(y=0, va="bottom")
        else:
            text.set(y=bottom, va="top")
            bottom -= _inches(text.get_window_extent(), figure).height + GAP
    for legend in figure.legends:
        legend.set_loc("upper center")
        legend.set_bbox_to_anchor((WIDTH / 2, bottom), inches)
        bottom -= _inches(legend.get_window_extent(), figure).height + GAP


def stack(figures: Sequence[Figure], dpi: float) -> list[bytes]:
    """A PNG of each, or none if they cannot be stacked. The figures are changed.

    A flipbook's pages get the same margins, so that the axes stay still as the pages turn.
    """
    pages = [panels(figure) for figure in figures]
    counts = {len(page) for page in pages}
    if len(counts) > 1 or not 0 < max(counts) <= MOST_PANELS:
        return []
    every = [panel for page in pages for panel in page]
    for page in pages:
        for panel in page:
            panel.label(page)
            panel.clear_legend()
    left, _, right, _ = np.max([panel.overhang() for panel in every], axis=0)
    room = max(WIDTH - left - right, WIDTH / 2)
    for panel in every:
        panel.fit_text(room)
        panel.place(left, 0, room)

    top = 0.0
    for row in zip(*pages, strict=True):
        _, below, _, above = np.max([panel.overhang() for panel in row], axis=0)
        top -= GAP + above
        for panel in row:
            panel.place(left, top, room)
        top -= max(panel.size(room)[1] for panel in row) + below
    for figure in figures:
        _captions(figure, top - GAP)

    frame = Bbox.union([figure.get_tightbbox() for figure in figures]).padded(0.05)
    frame = frame.padded(max(WIDTH - frame.width, 0) / 2, 0)
    return [_png(figure, frame, dpi) for figure in figures]


def _png(figure: Figure, frame: Bbox, dpi: float) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=dpi, bbox_inches=frame)
    return shrink(buffer.getvalue())
