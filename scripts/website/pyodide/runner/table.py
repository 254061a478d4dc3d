"""The visitor's own table: read it as the upload button does, then explore it or fit it."""

from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import emlib
from emlib.data.dataset import Table
from emlib.data.table.options import Options
from emlib.fitting.journey import journey
from emlib.views.experiment import Experiments
from emlib.views.live import gmm_json
from emlib.views.reading import Reading, opening
from emlib.views.web.wording import words

from .output import Output

Json = dict[str, Any]


def read(name: str, content: bytes, choices: list[Json]) -> Reading:
    """The file, after each of the choices that were made in the form."""
    reading = Reading(Options())
    reading.receive({"name": name, "size": len(content), "offset": 0}, content)
    reading.read()
    for choice in choices:
        reading.receive(choice)
        reading.read()
    return reading


def explore(data: Table, output: Output) -> None:
    arguments, remark = opening(data)
    start = arguments.get("start")
    first = {
        "columns": [0, 1][: len(data.columns)],
        "model": arguments.get("model", "gmm"),
        "start": {"K": arguments["K"], "seed": 0} if start is None else gmm_json(start),
        "edits": [],
    }
    logic = Experiments(arguments["data"], first)
    if remark:
        output.emit("note", text=remark)
    parts = {"reply": logic.answer(logic.setting), "recipe": logic.recipe(), "words": words()}
    output.emit("view", view={**logic.view(), **parts, "seed": 0, "sandbox": False})


def fit(data: Table, Ks: list[int], output: Output) -> str:
    """Shows the best fit to all the chosen columns, and returns its clusters as a CSV."""
    selection = emlib.choose_k(data, Ks, model="gmm" if data.complete else "missing")
    if len(Ks) > 1:
        output.write(f"{selection}\n\n")
    output.write(repr(selection.best))
    output.emit("view", view=emlib.play(journey(selection.best)).standalone(), ended=True)
    with TemporaryDirectory() as folder:
        path = Path(folder, "clusters.csv")
        emlib.save_clusters(selection.best, path, every_row=True)
        return path.read_bytes().decode()


def answer_table(request: Json, content: bytes | None, output: Output) -> Json:
    """With no `content`, the table is Old Faithful. With `Ks`, it is fitted and not explored."""
    if content is None:
        content = files("emlib.data").joinpath("faithful.csv").read_bytes()
    try:
        reading = read(request["name"], content, request["choices"])
        if "Ks" in request:
            return {"clusters": fit(reading.data, request["Ks"], output)}
        output.emit("form", state=reading.state)
        if reading.data is not None:
            explore(reading.data, output)
    except ModuleNotFoundError:  # for a workbook, or for text that is not UTF-8
        output.emit("unreadable")
    except (ValueError, MemoryError) as error:
        output.emit("note", text=str(error))
    return {}
