"""Exports that draw a slide many times: GIF, MP4, PDF and numbered frames."""

import subprocess
import tempfile
import warnings
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image
from tqdm import tqdm

from ...data.files import replacing
from ...text.language import _
from .bounds import BoundSlide
from .slides import Slide
from .style import few_colours

TICK = 40  # milliseconds; every frame of a movie lasts a whole number of these
DPI = {".gif": 90, ".mp4": 200}


def write(slide: Slide | BoundSlide, path: Path, progress: bool) -> Path:
    """A movie, a PDF, or a numbered file for each frame. Returns the first file."""
    suffix, count = path.suffix.lower(), len(slide.steps)
    moments = [(i, 1.0, 0) for i in range(count)]
    if suffix in DPI:
        slide.figure.set(dpi=DPI[suffix], canvas=FigureCanvasAgg(slide.figure))
        moments = timeline(slide.steps)
    bar = tqdm(moments, _("Drawing"), leave=False, unit=_("frame"), disable=not progress)
    figures = (slide.show(i, t) for i, t, _held in bar)  # one figure, redrawn as it is asked for
    ticks = [held for _i, _t, held in moments]
    if "{}" in path.name:
        return _write_numbered(path, figures, count)
    with replacing(path) as draft:
        if suffix == ".gif":
            _write_gif(draft, list(map(_pixels, figures)), ticks)
        elif suffix == ".mp4":
            _write_mp4(draft, map(_pixels, figures), ticks, slide.figure.canvas.get_width_height())
        else:
            with PdfPages(draft) as pdf:
                for figure in figures:
                    pdf.savefig(figure)
    return path


def timeline(steps: Sequence[tuple[str, bool]]) -> list[tuple[int, float, int]]:
    """(frame, t, ticks to hold it): slow enough to read at first, then faster."""
    moments, last = [], len(steps) - 1
    for i, (phase, moves) in enumerate(steps):
        late = i > 18
        glide, rest = (10, 30) if i <= 4 else (4, 6)
        if late:
            glide, rest = 1, 3
        if i > 0 and moves:
            fractions = [n / glide for n in range(1, glide)]
            moments += [(i, t * t * (3 - 2 * t), 1) for t in fractions]  # eased at both ends
        if i == last:
            moments.append((i, 1, 70))
        elif not (late and phase == "E"):  # the two captions would only flicker
            moments.append((i, 1, rest))
    return moments


def _pixels(figure: Figure) -> Image.Image:
    canvas: Any = figure.canvas
    canvas.draw()
    size = canvas.get_width_height()
    return Image.frombytes("RGBA", size, bytes(canvas.buffer_rgba())).convert("RGB")


def _write_gif(path: Path, pictures: list[Image.Image], ticks: list[int]) -> None:
    # With one palette for all frames, only the pixels that change are stored.
    sample = [pictures[i * (len(pictures) - 1) // 5] for i in range(6)]
    width, height = sample[0].size
    swatch = Image.new("RGB", (width, height * len(sample)))
    for i, picture in enumerate(sample):
        swatch.paste(picture, (0, i * height))
    palette = few_colours(swatch)
    frames = [picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures]
    first, *rest = frames
    # Pillow matches colours only roughly, and off-white paper would show as a box on a slide.
    colours, paper = palette.getpalette() or [], first.tobytes()[0]
    colours[3 * paper : 3 * paper + 3] = 255, 255, 255
    for frame in frames:
        frame.putpalette(colours)
    first.save(path, save_all=True, append_images=rest, duration=[n * TICK for n in ticks], loop=0)


def _write_mp4(
    path: Path, pictures: Iterable[Image.Image], ticks: list[int], size: tuple[int, int]
) -> None:
    width, height = size
    source = f"-f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {1000 // TICK} -i -"
    even = f"-vf crop={width // 2 * 2}:{height // 2 * 2} -pix_fmt yuv420p"  # as H.264 needs
    command = ["ffmpeg", "-y", "-v", "error", *source.split(), *even.split(), str(path)]
    with tempfile.TemporaryFile() as log:
        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=log, bufsize=0) as ffmpeg:
            assert ffmpeg.stdin is not None
            try:
                for picture, held in zip(pictures, ticks, strict=True):
                    ffmpeg.stdin.writelines([picture.tobytes()] * held)
            except BrokenPipeError:
                pass  # ffmpeg has stopped, and its log says why
        if ffmpeg.returncode:
            log.seek(0)
            problem = _("ffmpeg could not write the movie: {reason}")
            raise OSError(problem.format(reason=log.read().decode().strip()))


def _write_numbered(path: Path, figures: Iterable[Figure], count: int) -> Path:
    *paths, next_path = (path.with_name(path.name.replace("{}", str(i))) for i in range(count + 1))
    with ExitStack() as stack:  # no file is replaced until all are drawn
        for figure, numbered in zip(figures, paths, strict=True):
            figure.savefig(stack.enter_context(replacing(numbered)), dpi=200)
    if next_path.exists():
        warning = _(
            "{stale} is left from before, and Beamer would show it after the new frames. "
            "Delete it, and any that follow it."
        )
        warnings.warn(warning.format(stale=next_path), stacklevel=4)
    return paths[0]
