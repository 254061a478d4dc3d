"""licences.txt: the notices of everything that the site serves a copy of."""

import json
import re
from importlib import metadata

from emlib.views.web import WEB

from .files import ROOT
from .vendor import LOCK, packages


def licences() -> bytes:
    """The notices of what the site serves copies of."""
    modules = packages() / "node_modules"
    texts = {"The lessons and emlib": (ROOT / "LICENSE").read_text("utf-8")}
    texts["STIX Two Math"] = (WEB / "math-font-licence.txt").read_text("utf-8")
    for path, entry in json.loads(LOCK)["packages"].items():
        name = path.removeprefix("node_modules/")
        if name and not re.match("@esbuild|esbuild|axe-core|@types|ws$", name):
            notices = [file.read_text("utf-8") for file in (modules / name).glob("LICENSE*")]
            about = json.loads((modules / name / "package.json").read_text("utf-8"))
            source = about["repository"]
            where = source["url"] if isinstance(source, dict) else source
            texts[f"{name} {entry['version']}"] = "".join(notices) or f"{about['license']}: {where}"
    for name in ("sphinx", "furo", "latex2mathml"):
        notices = [file for file in metadata.files(name) or [] if file.name.startswith("LICENSE")]
        texts[name] = "".join(file.read_text("utf-8") for file in notices)
    texts["NumPy"] = "Its notices are in the dist-info folder of numpy.zip."
    texts["Python"] = "PSF-2.0: https://docs.python.org/3/license.html"
    return "\n\n".join(f"==== {name} ====\n\n{text}" for name, text in texts.items()).encode()
