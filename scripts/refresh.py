"""Re-execute lessons and their Japanese twins, and clean them for committing.

python scripts/refresh.py [--lang en|ja] [NOTEBOOK ...]     with no names, every lesson
"""

import argparse
import os
import tempfile
import time
from base64 import b64decode, b64encode
from pathlib import Path

import nbformat
import twins
from nbclient import NotebookClient
from nbformat import NotebookNode
from traitlets.config import Config

from emlib.views.stills.style import shrink

NOTEBOOKS = Path(__file__).resolve().parent.parent / "notebooks"
BLANK_LINE = " \n"  # JupyterLab would pass over an empty one
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def clean(notebook: NotebookNode) -> None:
    """Remove what differs between machines or needs a kernel to display, and fold the answers."""
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        for key in ("execution", "collapsed", "jupyter"):
            cell.metadata.pop(key, None)
        if cell.cell_type == "code" and "answer" in tags:  # out of sight until clicked, or run
            cell.metadata.update(collapsed=True, jupyter={"outputs_hidden": True})
            # JupyterLab shows a folded output's first line, which would give the answer away.
            if cell.outputs and "text" in (first := cell.outputs[0]):
                first.text = BLANK_LINE + first.text.removeprefix(BLANK_LINE)
        for output in cell.get("outputs", []):
            # With this entry, a widget such as the upload button shows "model not found".
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)


def execute(notebook: NotebookNode, views: str) -> None:
    """Run it in place. `views` is the value of EMLIB_VIEWS."""
    config = Config(KernelManager={"transport_encryption": "auto"})  # or each kernel warns
    client = NotebookClient(notebook, kernel_name="python3", coalesce_streams=True, config=config)
    # A progress bar appears by the clock, so it would make the saved outputs differ between runs.
    env = {**os.environ, "EMLIB_VIEWS": views, "TQDM_DISABLE": "1"}
    with tempfile.TemporaryDirectory() as folder:  # for any file that a lesson writes
        client.execute(cwd=folder, env=env)
    for cell in notebook.cells:
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            if "image/png" in data and "full-colour" not in cell.metadata.get("tags", []):
                data["image/png"] = b64encode(shrink(b64decode(data["image/png"]))).decode()


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    began = time.perf_counter()
    execute(notebook, "still")  # a view's HTML would triple the size of a lesson
    clean(notebook)
    nbformat.write(notebook, path)
    seconds, kB = time.perf_counter() - began, path.stat().st_size / 1000
    print(f"{path.relative_to(NOTEBOOKS)!s:45} {seconds:5.1f} s {kB:5.0f} kB")


def main() -> None:
    parser = argparse.ArgumentParser(description="Run lessons, and save their outputs.")
    parser.add_argument("notebooks", nargs="*", type=Path, help="by default, every lesson")
    parser.add_argument("--lang", choices=["en", "ja"], help="by default, both")
    options = parser.parse_args()
    for name in options.notebooks or sorted(NOTEBOOKS.glob("*.ipynb")):
        path = NOTEBOOKS / name.name
        if options.lang != "ja":
            refresh(path)
        twins.update(path)
        if options.lang != "en" and twins.twin_of(path).exists():
            refresh(twins.twin_of(path))
        for fault in twins.out_of_step(path):
            print(f"  ja/{path.name}: {fault}")


if __name__ == "__main__":
    main()
