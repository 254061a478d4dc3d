"""What the page asks of Python. It runs in Pyodide, and worker.js calls `handle`.

An answer depends on its request alone, so a stopped worker loses nothing.
"""

import json
import warnings
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from emlib.views import live

from .cells import run_cell, set_up
from .output import Output


@lru_cache(maxsize=4)
def logic(setup: str, recipe: str) -> live.Logic:
    set_up(setup, {})  # it may choose the language
    return live.restore(json.loads(recipe))


def handle(text: str, send: Callable[[str], object], file: Any = None) -> str:
    """JSON in and JSON out. Outputs go to `send` on the way. `file` is an ArrayBuffer."""
    request = json.loads(text)
    with np.printoptions(), np.errstate(), warnings.catch_warnings():
        if "cell" in request:
            return json.dumps(run_cell(request, Output(send)))
        if "table" in request:
            from .table import answer_table  # the table reader would slow every other start

            set_up(request["setup"], {})
            content = None if file is None else file.to_bytes()
            return json.dumps(answer_table(request["table"], content, Output(send)))
        try:
            answerer = logic(request["setup"], request["recipe"])
        except ValueError as error:
            return json.dumps({"problem": str(error)})
        return live.respond(answerer, request["setting"])
