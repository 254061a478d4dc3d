"""licences.txt: the notices of everything that the site serves a copy of.

notices/ holds the licence texts that their own packages leave out.
"""

import io
import json
import re
import zipfile
from importlib import metadata

from emlib.views.web import WEB

from .files import HERE, ROOT, Files
from .vendor import LOCK, packages

# These only build or test the site, or have their notices in notices/.
NOT_FROM_NPM = re.compile("(@esbuild|@pagefind|@types|@mathjax)/.*|esbuild|axe-core|ws|pyodide")
DIGITS = """\
E. Alpaydin and C. Kaynak (1998), Optical Recognition of Handwritten Digits, UCI Machine Learning
Repository, https://archive.ics.uci.edu/dataset/80/optical+recognition+of+handwritten+digits
Licensed under CC BY 4.0, https://creativecommons.org/licenses/by/4.0/
This copy holds only the test set, with each cell rounded to 0 or 1. The site's page "Data and
credits" credits the other data sets.
"""
CREDITS = {
    "Python": "Its standard library is compiled to bytecode here.",
    "Pyodide": "Its source is at https://github.com/pyodide/pyodide",
    "MathJax fonts": (
        "Copyright (c) 2024 MathJax, Inc. From New Computer Modern, (C) 2019-2021 Antonis "
        "Tsolomitis.\nThe LaTeX Project Public License is at https://www.latex-project.org/lppl.txt"
    ),
    "latex2mathml": (
        "Its unimathsymbols.txt is (C) 2011 Günter Milde, under the LaTeX Project Public License."
    ),
}


def npm_notices() -> dict[str, str]:
    texts = {}
    for path, entry in json.loads(LOCK)["packages"].items():
        name = path.removeprefix("node_modules/")
        if name and not NOT_FROM_NPM.fullmatch(name):
            folder = packages() / path
            files = [*folder.glob("LICENSE*"), *folder.glob("LICENSE/*")]
            found = [file.read_text("utf-8") for file in sorted(files) if file.is_file()]
            texts[f"{name} {entry['version']}"] = "\n".join(found)
    return texts


def numpy_notices(python: Files) -> str:
    (packed,) = (data for name, data in python.items() if name.endswith("/numpy.zip"))
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        names = [name for name in archive.namelist() if ".dist-info/licenses/" in name]
        return "\n".join(f"---- {name} ----\n\n{archive.read(name).decode()}" for name in names)


def licences(python: Files) -> bytes:
    """`python` is the worker's files, which hold NumPy's notices."""
    texts = {
        "The lessons and emlib": (ROOT / "LICENSE").read_text("utf-8"),
        "Handwritten digits": DIGITS,
        "STIX Two Math": (WEB / "math-font-licence.txt").read_text("utf-8"),
    }
    for name, credit in CREDITS.items():
        file = HERE / "notices" / f"{name.lower().replace(' ', '-')}.txt"
        texts[name] = f"{credit}\n\n{file.read_text('utf-8')}"
    for name in ("Sphinx", "Furo"):
        files = [file for file in metadata.files(name) or [] if "LICENSE" in file.name]
        texts[name] = "\n".join(file.read_text("utf-8") for file in files)
    texts |= npm_notices()
    texts["NumPy"] = numpy_notices(python)
    if missing := [name for name, text in texts.items() if not text.strip()]:
        raise ValueError(f"No licence text was found for {missing}. Add it to {HERE / 'notices'}.")
    sections = (f"==== {name} ====\n\n{text}" for name, text in texts.items())
    return "\n\n".join(sections).encode("utf-8-sig")  # few servers name a text file's encoding
