"""The search's index, which Pagefind makes from the finished pages. browser/search.js reads it."""

import re
from pathlib import Path

from . import vendor
from .files import HERE, Files, cached, digest, read, write

UNLISTED = re.compile(r"(^|/)(source/|(search|index)\.html$)")
UNUSED = re.compile(r"-(ui|highlight)\.(js|css)$")  # Pagefind's own interface


def index(pages: Files) -> Files:
    """Its files, by their paths in the site."""
    listed = {path: html for path, html in pages.items() if not UNLISTED.search(path)}

    def make(folder: Path) -> None:
        write(folder / "pages", listed)
        vendor.node("index.js", folder / "pages", folder / "index")

    folder = cached("search", digest(vendor.LOCK, listed, read(HERE / "node")), make)
    files = read(folder / "index")
    return {f"assets/search/{name}": files[name] for name in files if not UNUSED.search(name)}
