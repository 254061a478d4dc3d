"""The player: a whole trace goes to the browser once, and plays there with no kernel."""

from collections.abc import Sequence
from typing import Any

from ..text.language import _
from .scene.payload import Json, payload, typeset
from .scene.stage import Columns
from .scene.story import Run, scene_for
from .web.output import View


class Player(View):
    def __init__(
        self, run: Run, columns: Columns, title: str, labels: bool, details: bool, colors: Any
    ) -> None:
        scene = scene_for(run, columns, colors, labels=labels)
        self.trace, self.details = scene.trace, details
        self.scene = payload(scene, title)
        self._sheet_arguments = run, columns, self.scene["title"], scene.stage.colours

    def json(self) -> Json:
        mathml = typeset(self.trace.model.notation)
        return {"kind": "player", "scene": self.scene, "details": self.details, "mathml": mathml}

    def still(self) -> bytes:
        from .stills.filmstrip import sheet  # matplotlib loads only if the player is displayed
        from .stills.style import png

        return png(sheet(*self._sheet_arguments))

    def __repr__(self) -> str:
        text = _("Player: {name}. Run the cell to step through it.")
        return text.format(name=self.scene["words"]["name"])


def play(
    trace: Run,
    columns: Columns = None,
    *,
    title: str = "",
    labels: bool = False,
    details: bool = False,
    colors: Sequence[Any] | None = None,
) -> Player:
    """Step through a run, or a slice of one, in the notebook.

    `columns` chooses one or two columns to draw, `labels` shapes the points by their known
    labels, `details` opens the parameters and equations from the start, and `colors` gives the
    components' colours.
    """
    return Player(trace, columns, title, labels, bool(details), colors)
