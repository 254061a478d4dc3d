"""An upload button that takes the reader's file straight into the explorer."""

import os
import uuid
from html import escape
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets
from IPython.core.getipython import get_ipython

from ...data.dataset import Table
from ...data.table.options import Options
from ...text.language import _
from ..reading import Reading, opening
from ..web import script
from .explorer import Explorer, explore
from .widget import shown

# The output and the widget are separate scripts, and either may run first.
NOTICE = """<div><p>{text}</p><script>
  ((globalThis.emlibUploads ??= {{}})["{key}"] ??= []).push(document.currentScript.parentElement);
</script></div>"""


class Form(anywidget.AnyWidget):
    """The button and its controls. ipywidgets' FileUpload stops working on a file over 10 MiB."""

    _esm = script("upload.js")
    box = traitlets.Unicode().tag(sync=True)  # the id of the Upload that holds it
    state = traitlets.Dict().tag(sync=True)


class Upload(widgets.VBox):
    """Read `.data` and `.explorer` in a later cell. Both are None until a file is chosen."""

    children: tuple[widgets.Widget, ...]

    def __init__(self, reading: Reading) -> None:
        self.explorer: Explorer | None = None
        self.form = Form(box=uuid.uuid4().hex)
        super().__init__([self.form], model_id=self.form.box)
        self._reading = reading
        self._read()
        self.form.on_msg(self._receive)

    @property
    def message(self) -> str:
        """What is written under the button."""
        return str(self.form.state["message"])

    @property
    def data(self) -> Table | None:
        """The latest file's data. If it was refused this raises, so that no other passes for it."""
        if self._reading.name and self._reading.data is None:
            problem = _("The uploaded file has not been read. {reason}")
            raise ValueError(problem.format(reason=self._reading.message))
        return self._reading.data

    def __repr__(self) -> str:
        return _("Upload button. Run the cell in JupyterLab to choose a file.")

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        """A notice, which upload.js replaces with the button for as long as the kernel lives."""
        bundle = {"text/plain": repr(self)}
        if "EMLIB_VIEWS" in os.environ:
            return bundle, {}
        advice = _("The upload button needs Python. Choose Run ▸ Run All Cells.")
        bundle["text/html"] = NOTICE.format(text=escape(advice), key=self.model_id)
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        metadata = (self.form._repr_mimebundle_(**kwargs) or ({}, {}))[1]  # Colab's, if any
        return shown(bundle, {"application/vnd.jupyter.widget-view+json": view}, metadata)

    _ipython_display_ = None  # ipywidgets 7 would use this in place of the bundle

    def _receive(self, widget: Any, message: dict[str, Any], buffers: list[memoryview]) -> None:
        self._reading.receive(message, b"".join(buffers))
        self.children = (self.form,)
        if self.explorer is not None:
            self.explorer.close()
            self.explorer = None
        self.form.state = self._reading.state
        self._read()

    def _read(self) -> None:
        reading = self._reading
        reading.read()
        if reading.data is not None:
            try:
                arguments, remark = opening(reading.data)
                self.explorer = explore(**arguments)
                self.children = (self.form, self.explorer)
            except ValueError as error:
                remark = _("The explorer cannot show this table. {error}").format(error=error)
            reading.message += f"\n{remark}"
        self.form.state = reading.state


# For each notebook cell, what its buttons hold, and which run of the cell made each.
_HELD: dict[str | None, list[tuple[Any, Reading]]] = {}


def upload(*columns: str, **options: Any) -> Upload:
    """A button that reads a file as `load_table` does, and explores it.

    It takes `load_table`'s arguments without the path, as the first settings for each file.
    When its cell is run again, as by Run All, the new button keeps the file and the choices.
    """
    given = Options(columns, **options)
    request = getattr(get_ipython(), "parent_header", {})
    run = request.get("header", {}).get("msg_id")
    held = _HELD.setdefault(request.get("metadata", {}).get("cellId"), [])
    reading = held.pop(0)[1] if held and held[0][0] != run else Reading(given)
    if reading.given != given:
        reading.start_again(given)
    held.append((run, reading))
    return Upload(reading)
