"""A view as HTML that holds all it needs: a notebook's output, or a page of its own."""

import base64
import json
import os
import re
from html import escape
from string import Template
from typing import Any

from ...text.language import _
from ..scene.payload import Json
from . import WEB, script
from .wording import words

MIME = "application/vnd.emlib.view+json"


class View:
    """Something for `mount` in views.js to draw, with a still for readers who run no scripts."""

    def json(self) -> Json:
        """The view's `kind`, and whatever that kind draws from."""
        raise NotImplementedError

    def still(self) -> bytes:
        """A PNG."""
        raise NotImplementedError

    def at_rest(self) -> Json:
        """What a notebook keeps for those readers, by MIME type."""
        return {"image/png": base64.b64encode(self.still()).decode()}

    def standalone(self) -> Json:
        """All that `mount` takes, for a page that has no kernel behind it."""
        return {**self.json(), "words": words()}

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """EMLIB_VIEWS=still leaves the script out, and EMLIB_VIEWS=json puts JSON in its place."""
        bundle = {**self.at_rest(), "text/plain": repr(self)}
        form = os.environ.get("EMLIB_VIEWS")
        if form == "json":
            bundle[MIME] = self.standalone()
        elif form != "still":
            bundle["text/html"] = _output({**self.json(), "words": words()}, bundle)
        return bundle


def _output(view: Json, at_rest: Json) -> str:
    # An untrusted notebook shows this HTML without its script, so the still is in here too.
    code = re.sub("^export ", "", script("notebook.js", "mathml" in view), flags=re.MULTILINE)
    if "image/png" in at_rest:
        still = f'<img alt="" src="data:image/png;base64,{at_rest["image/png"]}">'
        advice = _("This is a still picture. To make it move, choose Run ▸ Run All Cells.")
    else:
        still = at_rest["text/html"]
        advice = _("To type your answers in and check them, choose Run ▸ Run All Cells.")
    return (
        f"<div>{still}<p>{escape(advice)}</p>"
        f'<script>(() => {{"use strict";\n{code}\n'
        f"showInNotebook(document.currentScript.parentElement, JSON.parse({_literal(view)}));"
        "})()</script></div>"
    )


def page(view: Json, title: str = "") -> str:
    """A view as an offline page."""
    table = words()
    data = _literal({**view, "words": table})
    return Template((WEB / "page.html").read_text(encoding="utf-8")).substitute(
        language=table["language"],
        title=escape(title or table["pageTitle"]),
        noscript=escape(table["noScript"]),
        script=f"{script('views.js')}\nmount(document.body, JSON.parse({data}));",
    )


def _literal(view: Json) -> str:
    """JSON as a JavaScript string. With "<" spelt \\x3c, no name can close the script element."""
    text = json.dumps(view, separators=(",", ":"), allow_nan=False)
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("<", r"\x3c") + "'"
