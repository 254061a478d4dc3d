"""Step E and M along real lower bounds, in one parameter."""

import json

from ...data.dataset import Data
from ...gmm import GMM
from ...text.language import _
from ..scene.climb import Climb
from ..stepper import Stepper
from ..stills.bounds import BoundSlide
from ..stills.style import png
from .widget import Live


class Tangents(Live):
    """The stepper in a notebook. Set `.at` to start somewhere else."""

    _logic: Stepper

    @property
    def climb(self) -> Climb:
        """The curves and the trace that are on the screen."""
        return self._logic.climb

    @property
    def at(self) -> float:
        """The value that the free parameter starts at."""
        return float(self.climb.path[0])

    @at.setter
    def at(self, value: float) -> None:
        self._logic.answer({"at": float(value)})  # raises, where a request would only be refused
        self._receive({"id": None, "request": json.dumps(self._logic.setting)})

    def still(self) -> bytes:
        return png(BoundSlide(self.climb, size=(7.2, 3.9)).still(), dpi=100)

    def __repr__(self) -> str:
        text = _("Tangent bounds in {symbol}. Run the cell to step along them.")
        return text.format(symbol=self.climb.free.symbol)


def tangents(X: Data, start: GMM, parameter: str = "mu", component: int = 0) -> Tangents:
    """The log-likelihood against one parameter, and the lower bound that each E step builds.

    X has one column. Only this component's mean ("mu") or weight ("pi") is fitted; the rest of
    `start` is held still. Click the curve to start from another value.
    """
    return Tangents(Stepper(X, start, parameter, component))
