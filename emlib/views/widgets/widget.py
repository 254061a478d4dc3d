"""A view's line to the kernel. The other end is in web/notebook.js."""

import json
import os
import uuid
from typing import Any

import anywidget
import traitlets

from ..live import Logic, respond
from ..scene.payload import Json
from ..web import script
from ..web.output import View
from ..web.wording import words


def shown(bundle: Json, widget: Json, metadata: Json) -> tuple[Json, Json]:
    """What to display, given a bundle with HTML and that of the widget which the HTML uses.

    JupyterLab starts a widget that is not shown, so there the HTML alone will do, and is still
    there when the kernel has gone. Other front ends have to be shown the widget itself.
    """
    if "JPY_SESSION_NAME" in os.environ and not metadata:
        return bundle, {}
    return {**widget, **bundle}, metadata


class Live(View, anywidget.AnyWidget):
    """A view whose requests `logic` answers."""

    _esm = script("widget.js")
    opening = traitlets.Unicode().tag(sync=True)  # JSON, for a browser that has only the widget

    def __init__(self, logic: Logic, **options: Any) -> None:
        self._logic, self._options, self._key = logic, options, uuid.uuid4().hex
        self._reply: Json | None = None  # for the logic's setting, once it has been needed
        super().__init__(model_id=self._key)
        self.on_msg(lambda _, message, __: self._receive(message))

    def json(self) -> Json:
        self._reply = self._reply or self._logic.answer(self._logic.setting)
        return {**self._logic.view(), **self._options, "key": self._key, "reply": self._reply}

    def standalone(self) -> Json:
        # The recipe holds every row and column, which a notebook's output must not.
        return {**super().standalone(), "recipe": self._logic.recipe()}

    def get_state(self, *args: Any, **kwargs: Any) -> Json:
        """A browser that is reloaded gets the latest run, which is not sent twice on each drag."""
        state = super().get_state(*args, **kwargs)
        if "opening" in state:
            state["opening"] = json.dumps({**self.json(), "words": words()})
        return state

    def _receive(self, message: Json) -> None:
        reply, self._reply = respond(self._logic, message["request"]), None
        # As bytes, the reply passes through Jupyter without being parsed and written again.
        self.send({"id": message["id"]}, [reply.encode()])

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        bundle = super()._repr_mimebundle_(**kwargs)
        if "text/html" not in bundle:
            return bundle, {}
        return shown(bundle, *anywidget.AnyWidget._repr_mimebundle_(self, **kwargs) or ({}, {}))

    _ipython_display_ = None  # ipywidgets 7 would use this in place of the bundle
