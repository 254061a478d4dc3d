"""One half-step as a slide: the pages of a PDF, and the frames of a movie.

Places on a slide are in inches from its bottom left corner. Margins are in ems, so that they
grow with the text.
"""

from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from ...runs.parameters import table
from ...text.language import _
from ..blackboard import Blackboard
from ..scene.palette import colour
from ..scene.shapes import between
from ..scene.story import Frame, Scene
from ..worked import MOST_POINTS, refusal, worked
from . import any_model, draw
from .lettering import extent, height, wrapped, write_equations, write_table
from .style import ALARM, INK, MUTED, Lettered, as_typed, dress, inches, look, pt

SIZE = (9.6, 5.4)


class Slide:
    """A figure whose moving parts can be redrawn for any moment of a scene.

    The text takes the room that it needs on any frame, and the pictures share the rest. A
    `detailed` slide adds the bound and the equations, or for a handful of points the worked
    numbers. A `bare` one is the picture alone.
    """

    def __init__(
        self,
        scene: Scene,
        title: str = "",
        size: tuple[float, float] | None = None,
        bare: bool = False,
        detailed: bool = False,
    ) -> None:
        self.scene, self.bare, detailed = scene, bare, detailed and not bare
        self.shows_bound = detailed and scene.bounded
        self.figure = Lettered(figsize=size or SIZE, facecolor="white")
        self.width, tall = size or SIZE
        # What is still free. Each part in turn takes its share from the top or the bottom.
        self.room = Bbox([[0.03 * self.width, em(0.5)], [0.975 * self.width, tall - em(0.9)]])
        if title:
            self.room.y1 -= self._paragraph(title, self.room.y1, pt(12), color=INK) + em(0.6)
        if not bare:
            self._place_words()
        self.boards = self._legible_boards() if detailed else []
        self.equations = self._place_equations() if detailed else {}
        self._place_pictures()
        self._fixed = set(self._artists())

    def _place_words(self) -> None:
        """The heading and the caption at the top, and the notes at the bottom."""
        room, frames = self.room, self.scene.frames
        self.heading = self._text(room.x0, room.y1, pt(15), color=INK, weight="bold")
        room.y1 -= em(2.1)
        self.caption = self._text(room.x0, room.y1, pt(10.5), **as_typed())
        captions = [self._fitted(self._ending(frame) or frame.caption) for frame in frames]
        room.y1 -= max(height(text, size) for text, size in captions) + em(0.8)
        notes = " ".join(self.scene.notes)
        room.y0 += self._paragraph(notes, room.y0, pt(8.5), color=MUTED, va="bottom") + em(0.2)

    def _legible_boards(self) -> list[Blackboard]:
        """Each frame's worked numbers, for as many of a handful of points as can be read."""
        trace = self.scene.trace
        if refusal(trace[0]) or len(trace.data) > MOST_POINTS:
            return []
        N = len(trace.data)
        for count in range(N, min(N, 3) - 1, -1):
            boards = [_board(frame, count) for frame in self.scene.frames]
            if self._board_size(boards, self.room.height) >= pt(8.5):
                return boards
        return []

    def _board_size(self, boards: list[Blackboard], room: float) -> float:
        """The font size at which every board fits this height, and 64% of the slide's width."""
        sizes = [pt(11)]
        for wide, tall in map(_board_extent, boards):
            sizes += [0.64 * self.width / wide, room / tall]
        return min(sizes)

    def _place_equations(self) -> dict[str, Text]:
        """Each phase's equations along the bottom, unless they would crowd out the rest."""
        notation, texts = self.scene.trace.model.notation, dict[str, Text]()
        for phase, equations in (("E", notation.E), ("M", notation.M)):
            if equations:
                texts[phase] = self._text(self.width / 2, 0, ha="center", va="center", color=INK)
                write_equations(texts[phase], equations, 0.95 * self.width)
        heights = [text.get_window_extent().height / self.figure.dpi for text in texts.values()]
        needed = max(heights) + em(1) if heights else 0
        for text in texts.values():
            text.set(y=self.room.y0 + needed / 2, visible=False)
        left = self.room.height - needed
        before, after = (self._board_size(self.boards, room) for room in (self.room.height, left))
        if left < em(9) or after < min(before, pt(9)):
            return {}
        self.room.y0 += needed
        return texts

    def _place_pictures(self) -> None:
        """The picture on the left. At its side go the worked numbers, or the curve and a table."""
        stage, room, A = self.scene.stage, self.room, self.scene.frames[0].shapes.A
        self.board_size = self._board_size(self.boards, room.height)
        if self.bare:
            split = room.x1 if A is None else 0.75 * self.width
        elif self.boards:
            widest = max(wide for wide, _tall in map(_board_extent, self.boards))
            split = room.x1 - widest * self.board_size - em(1.5)
        else:
            split = 0.61 * self.width
        self.picture_box = Bbox.from_extents(em(0.1), room.y0, split, room.y1)
        if stage.kind != "blank":
            left = 0 if stage.kind == "tiles" else 4.9
            self.picture = self._axes(self.picture_box, left=left, bottom=3.2)
            draw.axes(self.picture, stage)
        side = Bbox.from_extents(split, room.y0, room.x1, room.y1)
        if self.boards:
            self.numbers = self._axes(side, left=1.5)
        else:
            self._place_curve(side)

    def _place_curve(self, side: Bbox) -> None:
        """The curve, if there is room, above the transitions or an own model's parameters."""
        scene, A = self.scene, self.scene.frames[0].shapes.A
        has_table = scene.stage.kind == "blank" and not self.bare
        wanted = 0.0 if A is None else em(2 * len(A) + 4)  # the height for the numbers
        if has_table:
            wanted = extent(table(scene.trace.params))[1] * pt(10) + em(1.2)
        under = min(wanted, 0.45 * side.height)
        above = 3.2 if self.shows_bound else 1.7  # ems, for the reading and the legend
        self.has_curve = not self.bare and side.height - under - em(above) > em(5)
        if self.has_curve:
            box = Bbox.from_extents(side.x0, side.y0 + under, side.x1, side.y1)
            self.chart = self._axes(box, left=6.3, bottom=3.2, top=above)
            draw.curve_axes(self.chart, scene)
            self.chart.set_ylabel("")  # the reading above the curve names it
        else:
            under = min(wanted, side.height - em(1.7))
        side.y1 = side.y0 + under
        if has_table:
            self.numbers = self._axes(side, left=3, bottom=0.5, top=0.6)
        elif A is not None:
            self.numbers = self._axes(side, left=6.3 if self.has_curve else 2.5, bottom=0.5, top=3)

    def _axes(
        self, box: Bbox, left: float, bottom: float = 0, right: float = 0, top: float = 0
    ) -> Axes:
        """Axes inside `box`, with margins of so many ems for their labels."""
        corners = box.get_points() + em(1) * np.array([[left, bottom], [-right, -top]])
        if min(Bbox(corners).size) < em(1):
            problem = _(
                "The text leaves no room for the picture. Give a larger size or a shorter "
                "title, lower matplotlib's font.size, or write the picture alone with "
                "bare=True."
            )
            raise ValueError(problem)
        with look():
            return dress(self.figure.add_axes(Bbox(corners / self.figure.get_size_inches()).bounds))

    def _text(self, x: float, y: float, size: float | None = None, **pen: Any) -> Text:
        """An empty text, which hangs from this place."""
        pen = {"va": "top", "transform": self.figure.dpi_scale_trans, **pen}
        return self.figure.text(x, y, "", fontsize=size, **pen)

    def _paragraph(self, words: str, y: float, size: float, **pen: Any) -> float:
        """Write across the slide, and return the height that this took."""
        words = wrapped(words, self.room.width, size)
        self._text(self.room.x0, y, size, **pen, **as_typed()).set_text(words)
        return height(words, size)

    def _fitted(self, caption: str) -> tuple[str, float]:
        """A wrapped caption and its font size, which shrinks towards 10.5 if the text is long."""
        for size in np.linspace(pt(10.5), min(pt(10.5), 10.5), 6):
            text = wrapped(caption, self.room.width, size)
            if height(text, size) <= self.figure.get_figheight() / 6:
                break
        return text, size

    def _ending(self, frame: Frame) -> str:
        """How the run ended, if it ended at this frame."""
        trace = self.scene.trace
        return trace.message if frame.index == len(trace) - 1 else ""

    def _artists(self) -> list[Artist]:
        parts = [child for ax in self.figure.axes for child in ax.get_children()]
        return [*self.figure.axes, *self.figure.texts, *self.figure.legends, *parts]

    @property
    def steps(self) -> list[tuple[str, bool]]:
        """Each frame's phase, and whether anything glides on the way to it."""
        stage, steps = self.scene.stage, list[tuple[str, bool]]()
        for i, frame in enumerate(self.scene.frames):
            # An E step moves only the expected places of incomplete rows.
            moves = frame.step.phase == "M" or (len(stage.holed) > 0 and i > 1)
            steps.append((frame.step.phase, moves and stage.kind != "blank"))
        return steps

    def show(self, i: int, t: float = 1) -> Figure:
        """Draw the moment a fraction t of the way from frame i − 1 to frame i."""
        for ax in reversed(self.figure.axes):  # a colour bar has to go before its axes
            if ax not in self._fixed and ax in self.figure.axes:
                ax.remove()
        for artist in set(self._artists()) - self._fixed:
            artist.remove()
        reached = i if t == 1 else i - 1
        if self.scene.stage.kind == "blank":
            self._show_any_model(self.scene.frames[i])
        else:
            self._show_mixture(reached, t)
        if self.bare:
            return self.figure
        if self.boards:
            self._show_board(self.boards[i])
        else:
            self._show_curve(reached)
        self._show_words(self.scene.frames[i], self._ending(self.scene.frames[reached]))
        return self.figure

    def _show_words(self, frame: Frame, ending: str) -> None:
        trace, name = self.scene.trace, frame.step.name
        self.heading.set_text(name[0].upper() + name[1:])
        text, size = self._fitted(ending or frame.caption)
        is_alarming = ending and (trace.failure or trace.falls)
        self.caption.set(text=text, fontsize=size, color=ALARM if is_alarming else MUTED)
        for phase, equations in self.equations.items():
            equations.set_visible(phase == frame.step.phase)

    def _show_board(self, board: Blackboard) -> None:
        ax, size = self.numbers, self.board_size
        ax.set_axis_off()
        stretch = min(inches(ax)[1] / (size * _board_extent(board)[1]), 1.35)
        write_table(ax, board.rows, size, 0, stretch)
        down = stretch * (size * extent(board.rows)[1] + em(0.3))
        write_table(ax, board.results, size, down, stretch, plain=True)

    def _show_curve(self, reached: int) -> None:
        scene = self.scene
        if self.has_curve:
            draw.curve(self.chart, scene, reached, self.shows_bound)
        if self.has_curve and self.shows_bound:
            dashed = self.chart.get_legend_handles_labels()[0][1:]  # the reading names the other
            pen: Any = {"frameon": False, "fontsize": pt(8.5), "borderpad": 0.1, "borderaxespad": 0}
            self.chart.legend(handles=dashed, loc="lower right", bbox_to_anchor=(1, 1), **pen)
        reading = self._text(self.room.x1, self.room.y1, pt(10), ha="right", color=INK)
        reading.set_text(scene.reading(scene.frames[reached].step))

    def _show_mixture(self, reached: int, t: float) -> None:
        """Frame `reached` or, if t < 1, that much of the way on to the next."""
        stage, frames = self.scene.stage, self.scene.frames
        frame = frames[reached]
        if t < 1:
            goal = frames[reached + 1]
            shares = goal.shares
            if frame.shares and shares:
                shares = between(frame.shares, shares, t)
            frame = replace(frame, shapes=between(frame.shapes, goal.shapes, t), shares=shares)
        draw.picture(self.picture, self.scene, frame)
        if stage.kind == "plane":  # where the centres have been
            centres = np.array([past.shapes.mu for past in frames[: reached + 1]])
            for k, opacity in enumerate(frame.shapes.opacity):
                ink = colour(k, stage.colours)
                self.picture.plot(*centres[:, k].T, c=ink, lw=1, alpha=0.7 * opacity, zorder=2.5)
        if frame.shapes.A is not None:
            draw.transitions(self.numbers, frame.shapes.A, stage.colours)

    def _show_any_model(self, frame: Frame) -> None:
        if not self.bare:
            any_model.parameters(self.numbers, frame.step, pt(10))
        box, tracks = self.picture_box, self.scene.tracks
        if frame.step.model.draw:
            any_model.picture(self._axes(box, left=4.9, bottom=3.2, top=1.5), frame.step)
            return
        across = 2 if len(tracks) > 2 else 1
        down = ceil(len(tracks) / across)
        rows = reversed(box.splity(*np.arange(1, down) / down))
        cells = [cell for row in rows for cell in row.splitx(*np.arange(1, across) / across)]
        for track, cell in zip(tracks, cells, strict=False):
            ax = self._axes(cell, left=4.4, bottom=3.2, right=1.5, top=1.7)
            any_model.track(ax, self.scene, track, frame.index)


def em(count: float) -> float:
    """So many ems of the ordinary text, in inches."""
    return count * pt(10) / 72


def _board(frame: Frame, count: int) -> Blackboard:
    board = worked(frame.step, range(count))
    if frame.step.phase == "M":  # the rest of the new objective's working is on the next slide
        del board.parts[-1].rows[:-2]
    return board


def _board_extent(board: Blackboard) -> tuple[float, float]:
    """The width and height of its table above its results, for each point of font size."""
    widths, heights = zip(extent(board.rows), extent(board.results), strict=True)
    return max(widths), sum(heights)
