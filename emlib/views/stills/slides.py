"""One half-step as a slide: the pages of a PDF, and the frames of a movie."""

import re
from dataclasses import replace
from itertools import pairwise
from math import ceil
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from ...runs.parameters import table
from ...text.language import _
from ..blackboard import Blackboard
from ..scene.shapes import between, borders
from ..scene.story import Scene
from ..worked import MOST_POINTS, refusal, worked
from . import any_model, draw
from .lettering import extent, height, wrapped, write_table
from .style import ALARM, INK, MUTED, Lettered, as_typed, dress, inches, look, pt

SIZE = (9.6, 5.4)
BOARD = 0.64  # the most of the width that worked numbers may take
GAP = " " * 8  # between equations

Box = tuple[float, float, float, float]  # left, bottom, right and top, in inches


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
        self.scene, self.bare, self.detailed = scene, bare, detailed and not bare
        self.figure = Lettered(figsize=size or SIZE, facecolor="white")
        self.width, top = map(float, self.figure.get_size_inches())
        self.em = em = pt(10) / 72
        self.left, self.right = 0.03 * self.width, 0.975 * self.width
        floor, top = 0.5 * em, top - 0.9 * em  # of the room that is still free
        if title:
            top -= self._paragraph(title, top, pt(12), color=INK) + 0.6 * em
        if not bare:
            self.heading = top
            captions = [self._caption(i) for i in range(len(scene.frames))]
            top -= 2.1 * em + max(height(*caption) for caption in captions) + 0.8 * em
            notes = " ".join(scene.notes)
            floor += self._paragraph(notes, floor, pt(8.5), color=MUTED, va="bottom") + 0.2 * em
        for most in range(MOST_POINTS, 2, -1):  # as many of the points as can be read
            self.boards = _boards(scene, most) if self.detailed else []
            if self._board_size(top - floor) >= pt(8.5):
                break
        else:
            self.boards = []
        self.equations: dict[str, Text] = {}
        if self.detailed:
            floor = self._set_equations(floor, top)
        self.board_size = self._board_size(top - floor)
        self._divide(floor, top)
        self._fixed = set(self._artists())

    @property
    def steps(self) -> list[tuple[str, bool]]:
        """Each frame's phase, and whether anything glides on the way to it."""
        stage, steps = self.scene.stage, list[tuple[str, bool]]()
        for i, frame in enumerate(self.scene.frames):
            # An E step moves only the expected places of incomplete rows.
            moves = frame.step.phase == "M" or (len(stage.holed) > 0 and i > 1)
            steps.append((frame.step.phase, moves and stage.kind != "blank"))
        return steps

    def _board_size(self, room: float) -> float:
        """The font size at which every frame's numbers fit beside the picture."""
        sizes = [pt(11)]
        for board in self.boards:
            widths, heights = zip(extent(board.rows), extent(board.results), strict=True)
            sizes += [BOARD * self.width / max(widths), room / sum(heights)]
        return min(sizes)

    def _set_equations(self, floor: float, top: float) -> float:
        """Put the equations on the floor if the rest still has room, and return the new floor."""
        words = self.scene.trace.model.notation
        steps = {"E": words.E, "M": words.M}
        texts = {
            phase: self._equations(equations) for phase, equations in steps.items() if equations
        }
        heights = [text.get_window_extent().height / self.figure.dpi for text in texts.values()]
        needed = max(heights, default=-self.em) + self.em
        for text in texts.values():
            text.set(y=floor + needed / 2, visible=False)
        room = top - floor - needed
        if room < 9 * self.em or self._board_size(room) < min(pt(9), self._board_size(top - floor)):
            return floor
        self.equations = texts
        return floor + needed

    def _divide(self, floor: float, top: float) -> None:
        """Share out the room among the picture, the curve, and any numbers under the curve."""
        scene, em, A = self.scene, self.em, self.scene.frames[0].shapes.A
        split = 0.61 * self.width
        if self.bare:
            split = self.right if A is None else 0.75 * self.width
        elif self.boards:
            widest = max(extent(rows)[0] for b in self.boards for rows in (b.rows, b.results))
            split = self.right - widest * self.board_size - 1.5 * em
        self.picture_box: Box = (0.1 * em, floor, split, top)
        if scene.stage.kind != "blank":
            self.picture = self._plot(self.picture_box, 0 if scene.stage.kind == "tiles" else 4.9)
            draw.axes(self.picture, scene.stage)

        self.top = top
        numbers = 0.0 if A is None else (2 * len(A) + 4) * em  # the height that they would like
        if scene.stage.kind == "blank":
            numbers = extent(table(scene.trace.params))[1] * pt(10) + 1.2 * em
        under = min(numbers, 0.45 * (top - floor))
        ceiling = top - (3.2 if self.detailed and scene.bounded else 1.7) * em  # of the curve
        self.has_curve = not (self.bare or self.boards) and ceiling - floor - under > 5 * em
        if self.has_curve:
            self.chart = self._plot((split, floor + under, self.right, ceiling), 6.3)
            draw.curve_axes(self.chart, scene)
            self.chart.set_ylabel("")  # the reading above the curve names it
        else:
            under = min(numbers, top - floor - 1.7 * em)
        self.numbers_box: Box = (
            split + 3 * em,
            floor + 0.5 * em,
            self.right,
            floor + under - 0.6 * em,
        )
        if A is not None:
            left = split + (6.3 if self.has_curve else 2.5) * em
            self.numbers_box = (left, floor + 0.5 * em, self.right, floor + under - 3 * em)
        elif self.boards:
            self.numbers_box = (split + 1.5 * em, floor, self.right, top)

    def _axes(self, box: Box) -> Axes:
        left, bottom, right, top = box
        if min(right - left, top - bottom) < self.em:
            problem = _(
                "The text leaves no room for the picture. Give a larger size or a shorter "
                "title, lower matplotlib's font.size, or write the picture alone with "
                "bare=True."
            )
            raise ValueError(problem)
        width, height = self.figure.get_size_inches()
        place = left / width, bottom / height, (right - left) / width, (top - bottom) / height
        with look():
            return dress(self.figure.add_axes(place))

    def _plot(self, box: Box, margin: float) -> Axes:
        """Axes with their labels inside `box`: `margin` ems are left for those on the left."""
        left, bottom, right, top = box
        return self._axes((left + margin * self.em, bottom + 3.2 * self.em, right, top))

    def _text(self, x: float, y: float, text: str, size: float, **pen: Any) -> Text:
        pen = {"va": "top", "transform": self.figure.dpi_scale_trans, **pen}
        return self.figure.text(x, y, text, fontsize=size, **pen)

    def _paragraph(self, text: str, y: float, size: float, **pen: Any) -> float:
        text = wrapped(text, self.right - self.left, size)
        self._text(self.left, y, text, size, **pen, **as_typed())
        return height(text, size)

    def _caption(self, i: int, reached: bool = True) -> tuple[str, float]:
        """Frame i's caption and its font size, which shrinks towards 10.5 if the text is long."""
        frame, trace = self.scene.frames[i], self.scene.trace
        ending = trace.message if reached and frame.index == len(trace) - 1 else ""
        for size in np.linspace(pt(10.5), min(pt(10.5), 10.5), 6):
            text = wrapped(ending or frame.caption, self.right - self.left, size)
            if height(text, size) <= self.figure.get_figheight() / 6:
                break
        return text, size

    def _equations(self, equations: tuple[tuple[str, str], ...]) -> Text:
        """The equations, in as few lines as keep them legible."""
        parts = []
        for tex, number in equations:
            tex = tex.replace(r"\frac", r"\dfrac")
            tex = re.sub(r"(\\(sum|prod)_\w)", r"\1\\,", tex)  # mathtext leaves no space there
            parts.append(f"${tex}$  ({number})" if number else f"${tex}$")
        text = self._text(self.width / 2, 0, "", pt(14), ha="center", va="center", color=INK)
        text.set_math_fontfamily("stix")
        for count in range(1, len(parts) + 1):
            ends = [n * len(parts) // count for n in range(count + 1)]
            text.set_text("\n".join(GAP.join(parts[a:b]) for a, b in pairwise(ends)))
            excess = text.get_window_extent().width / (0.95 * self.figure.bbox.width)
            if pt(14) / excess >= min(pt(11), 11):
                break
        text.set_fontsize(pt(14) / max(excess, 1 if count == 1 else 1.17))
        return text

    def _artists(self) -> list[Artist]:
        parts = [child for ax in self.figure.axes for child in ax.get_children()]
        return [*self.figure.axes, *self.figure.texts, *self.figure.legends, *parts]

    def show(self, i: int, t: float = 1) -> Figure:
        """Draw the moment a fraction t of the way from frame i − 1 to frame i."""
        for ax in reversed(self.figure.axes):
            if ax not in self._fixed and ax in self.figure.axes:
                ax.remove()
        for artist in set(self._artists()) - self._fixed:
            artist.remove()
        scene, trace, frame = self.scene, self.scene.trace, self.scene.frames[i]
        reached = i if t == 1 else i - 1
        ended = scene.frames[reached].index == len(trace) - 1
        if scene.stage.kind == "blank":
            self._any_model(i)
        else:
            self._mixture(i, t)
            if ended:
                draw.ring_collapse(self.picture, scene)
        if self.bare:
            return self.figure

        if self.boards:
            self._board(self.boards[i])
        else:
            self._curve(reached)
        heading = frame.step.name[0].upper() + frame.step.name[1:]
        self._text(self.left, self.heading, heading, pt(15), color=INK, weight="bold")
        ink = ALARM if ended and trace.message and (trace.failure or trace.falls) else MUTED
        caption = self._caption(i, t == 1)
        self._text(self.left, self.heading - 2.1 * self.em, *caption, color=ink, **as_typed())
        for phase, text in self.equations.items():
            text.set_visible(phase == frame.step.phase)
        return self.figure

    def _board(self, board: Blackboard) -> None:
        size, ax = self.board_size, self._axes(self.numbers_box)
        ax.set_axis_off()
        rows, results = size * extent(board.rows)[1], size * extent(board.results)[1]  # heights
        stretch = min(inches(ax)[1] / (rows + results), 1.35)
        write_table(ax, board.rows, size, 0, stretch)
        write_table(ax, board.results, size, stretch * (rows + 0.3 * self.em), stretch, plain=True)

    def _curve(self, reached: int) -> None:
        scene, bound = self.scene, self.detailed and self.scene.bounded
        if self.has_curve:
            draw.curve(self.chart, scene, reached, bound)
        if self.has_curve and bound:
            dashed = self.chart.get_legend_handles_labels()[0][1:]  # the reading names the other
            pen: Any = {"frameon": False, "fontsize": pt(8.5), "borderpad": 0.1, "borderaxespad": 0}
            self.chart.legend(handles=dashed, loc="lower right", bbox_to_anchor=(1, 1), **pen)
        reading = scene.reading(scene.frames[reached].step)
        self._text(self.right, self.top, reading, pt(10), ha="right", color=INK)

    def _mixture(self, i: int, t: float) -> None:
        scene, stage = self.scene, self.scene.stage
        frame, before = scene.frames[i], scene.frames[max(i - 1, 0)]
        shapes, shares = frame.shapes, frame.shares
        if t < 1:
            shapes = between(before.shapes, shapes, t)
            if shapes.borders is not None:  # a blend of two borders is not the blend's border
                shapes = replace(shapes, borders=borders(shapes.mu, stage.limits))
            shares = between(before.shares, shares, t) if before.shares and shares else shares
        draw.picture(self.picture, scene, shapes, shares)
        if stage.kind == "plane":
            centres = scene.path(i if t == 1 else i - 1)
            draw.paths(self.picture, centres, shapes.opacity, stage.colours)
        if shapes.A is not None:
            draw.transitions(self._axes(self.numbers_box), shapes.A, stage.colours)

    def _any_model(self, i: int) -> None:
        frame, tracks = self.scene.frames[i], self.scene.tracks
        left, floor, right, top = self.picture_box
        if not self.bare:
            any_model.parameters(self._axes(self.numbers_box), frame.step, pt(10))
        if frame.step.model.draw:
            ax = self._plot((left, floor, right, top - 1.5 * self.em), 4.9)
            any_model.picture(ax, frame.step)
            return
        across = 2 if len(tracks) > 2 else 1
        down = max(ceil(len(tracks) / across), 1)
        wide, tall = (right - left) / across, (top - floor) / down
        for n, track in enumerate(tracks):
            x, y = left + wide * (n % across), top - tall * (n // across)
            ax = self._plot((x, y - tall, x + wide - 1.5 * self.em, y - 1.7 * self.em), 4.4)
            any_model.track(ax, self.scene, track, frame.index)


def _boards(scene: Scene, most: int) -> list[Blackboard]:
    if refusal(scene.trace[0]) or len(scene.trace.data) > MOST_POINTS:
        return []
    boards = [worked(frame.step, range(min(most, len(scene.trace.data)))) for frame in scene.frames]
    for board, frame in zip(boards, scene.frames, strict=True):
        if frame.step.phase == "M":  # the rest of the new objective's working is on the next slide
            del board.parts[-1].rows[:-2]
    return boards
