"""Offers a phone the stacked pictures that kernel.py adds to a cell's outputs."""

import io
import json
from base64 import b64decode
from collections.abc import Callable
from typing import Any

from PIL import Image

STACKED = "application/vnd.emlib.stacked+json"  # a PNG for each page; empty for a grid of panels
NARROW = "(max-width: 32rem)"  # as in reading.js and phone.css

Store = Callable[[bytes, str], str]  # takes a file's content and suffix, and gives its address


def figure(image: str, data: dict[str, Any], store: Store) -> str:
    """`image` is the HTML of the figure as the lesson drew it."""
    if not data.get(STACKED):
        return image
    png = b64decode(data[STACKED][0])
    width, height = Image.open(io.BytesIO(png)).size
    source = f'srcset="{store(png, ".png")}" width="{width}" height="{height}"'
    return f'<picture><source media="screen and {NARROW}" {source}>{image}</picture>'


def attribute(view: dict[str, Any], data: dict[str, Any], store: Store) -> str:
    """For a flipbook's element: the address of the same view with stacked pages."""
    if not data.get(STACKED):
        return ""
    pairs = zip(view["pages"], data[STACKED], strict=True)
    pages = [{**page, "picture": picture} for page, picture in pairs]
    return f' data-stacked="{store(json.dumps({**view, "pages": pages}).encode(), ".json")}"'
