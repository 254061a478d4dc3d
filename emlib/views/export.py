"""`save`: a run as a file, in the format that the file's suffix names."""

import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..data.checks import as_floats
from ..data.files import check_writable, replacing
from ..text.language import _
from .scene.climb import Climb
from .scene.payload import Json, payload, typeset
from .scene.stage import Columns
from .scene.story import Run, as_run, scene_for
from .stepper import stepper_page
from .web.output import page

if TYPE_CHECKING:
    from .widgets.tangents import Tangents

FORMATS = (".html", ".gif", ".mp4", ".pdf", ".png", ".svg")
LARGEST = 24  # inches


def check_format(path: str | os.PathLike[str]) -> str:
    """The suffix of `path`, if such a file can be written there."""
    suffix = Path(path).suffix.lower()
    if suffix not in FORMATS:
        problem = _("Cannot write {path}: its name must end in one of {formats}.")
        raise ValueError(problem.format(path=path, formats=", ".join(FORMATS)))
    if suffix == ".mp4" and not shutil.which("ffmpeg"):
        problem = _(
            "Writing .mp4 needs the program ffmpeg, which is not installed. Install it "
            "(https://ffmpeg.org), or save as .gif or .html."
        )
        raise ValueError(problem)
    check_writable(path)
    return suffix


def save(
    trace: "Run | Mapping[str, Run] | Tangents",
    path: str | os.PathLike[str],
    columns: Columns = None,
    *,
    title: str = "",
    size: tuple[float, float] | None = None,
    colors: Sequence[Any] | None = None,
    bare: bool = False,
    progress: bool = True,
) -> Path:
    """Write a run, or a slice of one, to `path`, which is replaced only once all is drawn.

    .html is the player in one offline page, and takes a dict of named runs too. .gif and .mp4
    are movies, .pdf has a half-step a page, and .png and .svg are filmstrips. A name with {} in
    it, as "em-{}.pdf", gives a file for each half-step, numbered from 0. `size` is in inches,
    `colors` are the components', and `bare` writes the picture alone. In place of a run, `trace`
    may be the lower bounds of `emlib.tangents`.
    """
    climb = getattr(trace, "climb", None)
    runs: dict[str, Any] = dict(trace) if isinstance(trace, Mapping) else {"": trace}
    if not isinstance(climb, Climb):
        for run in runs.values():
            as_run(run)  # first, so that swapped arguments are explained
    elif columns is not None or colors is not None:
        raise ValueError(_("The picture of the lower bounds takes no columns or colors."))
    suffix = check_format(path)
    title, path = str(title), Path(path)
    numbered = "{}" in path.name
    if not runs:
        raise ValueError(_("There is no run to save: the dict is empty."))
    if len(runs) > 1 and suffix != ".html":
        problem = _("A {suffix} file holds one run, not {n}; .html holds several.")
        raise ValueError(problem.format(suffix=suffix, n=len(runs)))
    if numbered and suffix not in (".pdf", ".png", ".svg"):
        problem = _("Numbered frames can be .pdf, .png or .svg files, not {suffix}.")
        raise ValueError(problem.format(suffix=suffix))

    if suffix == ".html":
        if size is not None or bare:
            problem = _("A page fills its window with the player, so it takes no size or bare.")
            raise ValueError(problem)
        view = stepper_page(climb, title) if climb else _players(runs, columns, colors, title)
        with replacing(path) as draft:
            draft.write_text(page(view, title), encoding="utf-8")
        return path

    from .stills import bounds, filmstrip, movies, slides  # a page is written without matplotlib

    (run,) = runs.values()
    size = _inches(size)
    if suffix in (".png", ".svg") and not numbered:
        if climb:
            figure = bounds.BoundSlide(climb, title, size, bare).still()
        else:
            figure = filmstrip.sheet(run, columns, title, colors, size, bare)
        with replacing(path) as draft:
            figure.savefig(draft, dpi=160)
        return path
    if climb:
        return movies.write(bounds.BoundSlide(climb, title, size, bare), path, progress)
    scene = scene_for(run, columns, colors, slides=True)
    slide = slides.Slide(scene, title, size, bare, detailed=suffix not in (".gif", ".mp4"))
    return movies.write(slide, path, progress)


def _players(runs: Mapping[str, Run], columns: Columns, colors: Any, title: str) -> Json:
    """The view for a page of players, with a button for each named run."""
    players = []
    for name, run in runs.items():
        has_labels = getattr(run[0].data, "labels", None) is not None
        scene = scene_for(run, columns, colors, labels=has_labels)
        players.append({"name": str(name), "scene": payload(scene, title)})
    mathml = typeset(*(run[0].model.notation for run in runs.values()))
    return {"kind": "page", "runs": players, "mathml": mathml}


def _inches(size: Any) -> tuple[float, float] | None:
    if size is None:
        return None
    sides = as_floats(size, "size")
    if sides.shape != (2,) or not np.all((sides >= 1) & (sides <= LARGEST)):
        problem = _("size must be (width, height), each 1 to {largest} inches, not {size!r}.")
        raise ValueError(problem.format(largest=LARGEST, size=size))
    return float(sides[0]), float(sides[1])
