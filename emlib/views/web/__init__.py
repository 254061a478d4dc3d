"""The browser's renderer, as one script that a page, an output or a widget can hold."""

import base64
import json
import re
from functools import cache
from importlib.resources import files

WEB = files(__name__)
IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)
STYLES = (
    "controls.css",
    "player.css",
    "explorer.css",
    "tangents.css",
    "practice.css",
    "filling.css",
)


@cache
def script(entry: str, font: bool = True) -> str:
    """A module with its imports placed before it, and the styles and the equations' font inside.

    `script("views.js")` is the whole renderer for a site: a module that exports `mount`.
    """
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        source = (WEB / name).read_text(encoding="utf-8")
        for imported in IMPORT.findall(source):
            add(imported)
        sources.setdefault(name, IMPORT.sub("", source))

    add(entry)
    css = "\n".join((WEB / name).read_text(encoding="utf-8") for name in STYLES)
    woff2 = base64.b64encode((WEB / "math.woff2").read_bytes()).decode() if font else ""
    joined = "\n".join(sources.values())
    return joined.replace('"$styles"', json.dumps(css)).replace('"$font"', json.dumps(woff2))
