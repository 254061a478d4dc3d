"""EM's climb along its lower bounds in one parameter, as a still or as slides."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ...text.language import _
from ..scene.climb import Climb, caption
from ..scene.palette import colour
from .lettering import wrapped
from .style import INK, MUTED, Lettered, as_typed, grid, pt

BOUND, GAP = colour(6), colour(4)
MOST_BOUNDS = 6  # in a still; later ones would lie on top of each other


class BoundSlide:
    """The log-likelihood against the free parameter, and the climb as far as any half-step."""

    def __init__(
        self,
        climb: Climb,
        title: str = "",
        size: tuple[float, float] | None = None,
        bare: bool = False,
    ) -> None:
        self.climb, self.title, self.bare = climb, title, bare
        self.figure = Lettered(figsize=size or (9.6, 5.4), layout="constrained")
        self.ax = grid(self.figure)[1]
        self.steps = [(step.phase, step.phase != "start") for step in climb.trace]

    def still(self) -> Figure:
        """The first few bounds, and every point that EM visits."""
        last = len(self.steps) - 1
        self._draw(min(2 * MOST_BOUNDS + 1, last), 1, visited=last)
        self._label(self.title)
        return self.figure

    def show(self, i: int, t: float = 1) -> Figure:
        """Draw the moment a fraction t of the way through half-step i."""
        self._draw(i, t, visited=i if t == 1 else i - 1)
        width = self.figure.get_figwidth() - 0.8
        lines = wrapped(caption(self.climb, i), width, pt(11)).split("\n")
        lines += [" "] * (3 - len(lines))  # so that the axes stand still from frame to frame
        self._label(self.title, "\n".join(lines))
        return self.figure

    def _draw(self, until: int, t: float, visited: int) -> None:
        climb, ax = self.climb, self.ax
        for line in list(ax.lines):
            line.remove()
        ax.plot(climb.grid, climb.objective, color=INK, lw=2, label=_("log-likelihood ℓ"))
        ax.plot([], [], color=BOUND, lw=1, alpha=0.5, label=_("bounds"))
        ax.plot([], [], color=BOUND, lw=2.5, label=_("M: to the top of the bound"))
        ax.plot([], [], color=GAP, lw=2.5, label=_("E: close the gap"))
        for index in range(1, until + 1):
            draw = self._e_step if index % 2 else self._m_step
            draw((index - 1) // 2, t if index == until else 1)
        points = visited // 2 + 1
        ax.plot(climb.path[:points], climb.trace.objectives[:points], "o", color=INK, ms=4)
        ax.set(xlim=climb.grid[[0, -1]], ylim=climb.heights, xlabel=climb.free.symbol)

    def _e_step(self, n: int, t: float) -> None:
        """Bound n appears, and the gap that the bound before it left is closed."""
        climb, at = self.climb, self.climb.path[n]
        self.ax.plot(climb.grid, climb.bounds[n], color=BOUND, lw=1, alpha=0.5 * t, gid="bound")
        if n:
            low, high = (np.interp(at, climb.grid, bound) for bound in climb.bounds[n - 1 : n + 1])
            self.ax.plot([at, at], [low, low + t * (high - low)], color=GAP, lw=2.5, gid="gap")

    def _m_step(self, n: int, t: float) -> None:
        """The parameter moves along bound n to its top."""
        climb = self.climb
        old, new = climb.path[n : n + 2]
        way = np.linspace(old, old + t * (new - old), 50)
        heights = np.interp(way, climb.grid, climb.bounds[n])
        self.ax.plot(way, heights, color=BOUND, lw=2.5, gid="ascent")

    def _label(self, title: str, words: str = "") -> None:
        if self.bare:
            return
        if title:
            title = wrapped(title, self.figure.get_figwidth() - 0.4, pt(12))
            self.figure.suptitle(title, color=INK, fontsize=pt(12), **as_typed())
        self.ax.set_title(words, loc="left", color=MUTED, fontsize=pt(11), **as_typed())
        if not self.figure.legends:
            across = 4 if self.figure.get_figwidth() > pt(7) else 2
            place: Any = {"loc": "outside lower center", "ncols": across}
            self.figure.legend(frameon=False, fontsize=pt(9), labelcolor=MUTED, **place)
