"""Exports that draw a slide many times: GIF, MP4, PDF and numbered frames."""

import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Protocol, TypeVar

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image
from tqdm import tqdm

from ...text.language import _
from .style import few_colours

TICK = 40  # milliseconds; every frame of a movie lasts a whole number of these

T = TypeVar("T")


class Slide(Protocol):
    """A figure that can be redrawn for any moment of a run."""

    @property
    def figure(self) -> Figure: ...

    @property
    def steps(self) -> Sequence[tuple[str, bool]]:
        """Each frame's phase, and whether anything glides on the way to it."""

    def show(self, i: int, t: float = 1) -> Figure:
        """Draw the moment a fraction t of the way from frame i − 1 to frame i."""


def _progress(items: Iterable[T], total: int, shown: bool) -> Iterable[T]:
    return tqdm(items, _("Drawing"), total, leave=False, unit=_("frame"), disable=not shown)


def timeline(slide: Slide) -> list[tuple[int, float, int]]:
    """(frame, t, ticks to hold it): slow enough to read at first, then faster."""
    moments, last = [], len(slide.steps) - 1
    for i, (phase, moves) in enumerate(slide.steps):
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


def _film(slide: Slide, dpi: int, progress: bool) -> Iterator[tuple[Image.Image, int]]:
    """A picture for each moment of the timeline, and the ticks to hold it."""
    slide.figure.set_dpi(dpi)
    canvas, moments = FigureCanvasAgg(slide.figure), timeline(slide)
    for i, t, ticks in _progress(moments, len(moments), progress):
        slide.show(i, t)
        canvas.draw()
        picture = Image.frombytes("RGBA", canvas.get_width_height(), bytes(canvas.buffer_rgba()))
        yield picture.convert("RGB"), ticks


def write_gif(path: Path, slide: Slide, progress: bool) -> None:
    pictures, ticks = zip(*_film(slide, 90, progress), strict=True)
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


def write_mp4(path: Path, slide: Slide, progress: bool) -> None:
    slide.figure.set_dpi(200)
    width, height = slide.figure.canvas.get_width_height()
    source = f"-f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {1000 // TICK} -i -"
    even = f"-vf crop={width // 2 * 2}:{height // 2 * 2} -pix_fmt yuv420p"  # as H.264 needs
    command = ["ffmpeg", "-y", "-v", "error", *source.split(), *even.split(), str(path)]
    with tempfile.TemporaryFile() as log:
        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=log, bufsize=0) as ffmpeg:
            assert ffmpeg.stdin is not None
            try:
                for picture, ticks in _film(slide, 200, progress):
                    ffmpeg.stdin.writelines([picture.tobytes()] * ticks)
            except BrokenPipeError:
                pass  # ffmpeg has stopped, and its log says why
        if ffmpeg.returncode:
            log.seek(0)
            problem = _("ffmpeg could not write the movie: {reason}")
            raise OSError(problem.format(reason=log.read().decode().strip()))


def write_pdf(path: Path, slide: Slide, progress: bool) -> None:
    count = len(slide.steps)
    with PdfPages(path) as pdf:
        for i in _progress(range(count), count, progress):
            pdf.savefig(slide.show(i))


def write_numbered(paths: list[Path], slide: Slide, progress: bool) -> None:
    for i, path in _progress(enumerate(paths), len(paths), progress):
        slide.show(i).savefig(path, dpi=200)


WRITERS = {".gif": write_gif, ".mp4": write_mp4, ".pdf": write_pdf}
