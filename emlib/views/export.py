"""`save`: a run as a file, in the format that the file's suffix names."""

import os
import shutil
import warnings
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..data.checks import as_floats
from ..data.files import check_writable, replacing
from ..text.language import _
from .scene.climb import Climb
from .scene.stage import Columns
from .scene.story import Run, as_run, scene_for
from .stepper import stepper_page
from .web.output import page, players

if TYPE_CHECKING:
    from .stills.movies import Slide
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
        if climb:
            view = stepper_page(climb, title)
        else:
            view = players({name: scene_for(runs[name], columns, colors) for name in runs}, title)
        with replacing(path) as draft:
            draft.write_text(page(view, title), encoding="utf-8")
        return path

    from .stills import bounds, filmstrip, slides  # a page is written without matplotlib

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
        return _write_slides(bounds.BoundSlide(climb, title, size, bare), path, progress)
    scene = scene_for(run, columns, colors, slides=True)
    slide = slides.Slide(scene, title, size, bare, detailed=suffix not in (".gif", ".mp4"))
    return _write_slides(slide, path, progress)


def _write_slides(slide: "Slide", path: Path, progress: bool) -> Path:
    """A movie, a PDF, or a numbered file for each frame. Returns the first file."""
    from .stills import movies

    if "{}" not in path.name:
        with replacing(path) as draft:
            movies.WRITERS[path.suffix.lower()](draft, slide, progress)
        return path
    count = len(slide.steps)
    *paths, next_path = (path.with_name(path.name.replace("{}", str(i))) for i in range(count + 1))
    with ExitStack() as stack:
        movies.write_numbered([stack.enter_context(replacing(p)) for p in paths], slide, progress)
    if next_path.exists():
        warning = _(
            "{stale} is left from before, and Beamer would show it after the new frames. "
            "Delete it, and any that follow it."
        )
        warnings.warn(warning.format(stale=next_path), stacklevel=3)
    return paths[0]


def _inches(size: Any) -> tuple[float, float] | None:
    if size is None:
        return None
    sides = as_floats(size, "size")
    if sides.shape != (2,) or not np.all((sides >= 1) & (sides <= LARGEST)):
        problem = _("size must be (width, height), each 1 to {largest} inches, not {size!r}.")
        raise ValueError(problem.format(largest=LARGEST, size=size))
    return float(sides[0]), float(sides[1])
