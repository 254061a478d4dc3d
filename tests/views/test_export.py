import re
import shutil
import subprocess

import matplotlib
import numpy as np
import pytest
from mixtures import awkwardly_named, collapsing, every_view
from PIL import Image

import emlib
from emlib.views.scene.story import scene_for
from emlib.views.stills import slides
from emlib.views.stills.filmstrip import sheet

RUNS = every_view()


@pytest.mark.parametrize("name", RUNS)
def test_every_run_has_slides_and_a_filmstrip(name, tmp_path):
    pdf = emlib.save(RUNS[name], tmp_path / "em.pdf").read_bytes()
    assert len(re.findall(rb"/Type /Page\b", pdf)) == len(RUNS[name])
    assert Image.open(emlib.save(RUNS[name], tmp_path / "em.png")).format == "PNG"


def test_a_gif_moves_and_loops(tmp_path, capsys):
    gif = Image.open(emlib.save(awkwardly_named(), tmp_path / "em.GIF", title="$\\frac$ 題"))
    assert (gif.format, gif.n_frames, gif.info["loop"]) == ("GIF", 12, 0)
    assert gif.convert("RGB").getpixel((0, 0)) == (255, 255, 255)
    assert "Drawing" in capsys.readouterr().err


def test_an_svg_keeps_names_as_text(tmp_path):
    svg = emlib.save(awkwardly_named(), tmp_path / "em.svg", title="a -- <b>").read_text("utf-8")
    assert "<svg" in svg and "<b>" not in svg and "</script>" not in svg


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")
def test_an_mp4_lasts_as_long_as_its_timeline(tmp_path):
    path = emlib.save(awkwardly_named(), tmp_path / "-odd: name.mp4", size=(6.005, 4.1))
    ask = ["ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0", path]
    assert float(subprocess.check_output(ask)) == pytest.approx((30 + 30 + 9 + 70) * 0.04)


def test_the_demo_page_is_small(demo_trace, tmp_path):
    assert emlib.save(demo_trace, tmp_path / "em.html").stat().st_size < 500_000


def test_refusals(demo_trace, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    (tmp_path / "folder.gif").mkdir()
    for what, name, message in [
        (demo_trace, "em.mp4", "ffmpeg, which is not installed"),
        (demo_trace, "em.avi", r"\.html, \.gif"),
        (demo_trace, "missing/em.gif", "no folder"),
        (demo_trace, "folder.gif", "is a folder"),
        ({"a": demo_trace, "b": demo_trace}, "em.gif", r"\.html holds several"),
        ({}, "em.html", "no run"),
        (demo_trace[5:5], "em.gif", "slice is empty"),
        (demo_trace[5], "em.png", "take a slice"),
        (demo_trace, "em-{}.gif", "Numbered frames"),
    ]:
        with pytest.raises(ValueError, match=message):
            emlib.save(what, tmp_path / name)
    for name, options, message in [
        ("em.gif", {"size": (800, 600)}, "inches"),
        ("em.png", {"size": 8}, "inches"),
        ("em.pdf", {"size": (2, 1)}, "no room"),
        ("em.html", {"bare": True}, "no size or bare"),
        ("em.gif", {"colors": ["teel"]}, "not a colour"),
    ]:
        with pytest.raises(ValueError, match=message):
            emlib.save(demo_trace, tmp_path / name, **options)
    assert [path.name for path in tmp_path.iterdir()] == ["folder.gif"]


def written(fig):
    return [text for text in fig.texts if text.get_visible() and text.get_text()]


def test_a_slice_has_an_ending_only_if_it_reaches_it(demo_trace):
    def last_words(run):
        scene = scene_for(run)
        fig = slides.Slide(scene).show(len(scene.frames) - 1)
        return " ".join(text.get_text().replace("\n", " ") for text in written(fig))

    assert "rises by" in last_words(demo_trace[:7]) and "onverged" not in last_words(demo_trace[:7])
    assert "onverged" not in last_words(RUNS["plane"][1:])  # max_iter cut this run short
    assert "Converged after 44" in last_words(demo_trace[-2:])
    assert "29 points tied" in last_words(collapsing()[-1:])
    frames = scene_for(demo_trace[4:11:2]).frames
    assert [frame.index for frame in frames] == [4, 6, 8, 10]
    np.testing.assert_array_equal(frames[1].shares.gamma, demo_trace[6].gamma)
    assert sum(bool(ax.get_title("left")) for ax in sheet(demo_trace[:7]).axes) == 7


def test_size_colours_and_the_picture_alone(demo_trace, tmp_path):
    options = {"size": (4, 3), "colors": ["red", "lime", "blue"], "bare": True, "progress": False}
    gif = Image.open(emlib.save(demo_trace[2:4], tmp_path / "em.gif", **options))
    png = Image.open(emlib.save(demo_trace[2:3], tmp_path / "em.png", **options))
    assert (gif.size, png.size) == ((360, 270), (640, 480))
    for picture in (gif, png):
        pixels = np.asarray(picture.convert("RGB"), int).reshape(-1, 1, 3)
        assert ((abs(pixels - 255 * np.eye(3)).max(axis=2) < 40).sum(axis=0) > 50).all()
    fig = slides.Slide(scene_for(demo_trace), bare=True, detailed=True).show(2)
    assert len(fig.axes) == 1 and written(fig) == []


@pytest.mark.parametrize("name", ["collapse", "variational", "hmm", "own"])
def test_a_lecture_hall_s_font_fits_the_usual_slide(name):
    with matplotlib.rc_context({"font.size": 18}):
        fig = slides.Slide(scene_for(RUNS[name][-1:]), "A title", detailed=True).show(0)
    assert min(text.get_fontsize() for text in written(fig)) >= 10.5


def test_numbered_frames(demo_trace, tmp_path):
    first = emlib.save(demo_trace[3:6], tmp_path / "em-{}.pdf", bare=True, progress=False)
    assert sorted(tmp_path.iterdir()) == [first, tmp_path / "em-1.pdf", tmp_path / "em-2.pdf"]
    assert first.name == "em-0.pdf"
    with pytest.warns(UserWarning, match="em-1.pdf is left from before"):
        emlib.save(demo_trace[3:4], tmp_path / "em-{}.pdf", bare=True, progress=False)


@pytest.mark.parametrize(("font", "size"), [(10, None), (14, (10, 7.5))])
def test_text_follows_the_font_size_and_wraps(font, size):
    title = "A long title, WITH WIDE WORDS, " * 4 + "長い題名" * 12
    scene = scene_for(collapsing()[-1:])
    with matplotlib.rc_context({"font.size": font}):
        slide = slides.Slide(scene, title, size, detailed=True)
        fig = slide.show(0)
    fig.draw_without_rendering()
    sizes = {text.get_text()[:7]: text.get_fontsize() / font for text in written(fig)}
    assert (sizes["A long "], sizes["Stopped"]) == pytest.approx((1.2, 1.05))
    assert slide.picture.get_xticklabels()[0].get_fontsize() == pytest.approx(0.9 * font)
    boxes = [text.get_window_extent() for text in written(fig)] + [slide.picture.bbox]
    for box in boxes:
        assert fig.bbox.count_contains(box.corners()) == 4 and box.count_overlaps(boxes) == 1


@pytest.mark.parametrize("suffix", [".gif", ".pdf"])
def test_an_interrupted_export_leaves_the_old_file(suffix, demo_trace, tmp_path, monkeypatch):
    show = slides.Slide.show

    def interrupt(self, i, t=1):
        if i == 2:
            raise KeyboardInterrupt
        return show(self, i, t)

    monkeypatch.setattr(slides.Slide, "show", interrupt)
    path = tmp_path / f"em{suffix}"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        emlib.save(demo_trace, path)
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_a_slice_of_a_slice_plays_and_saves(demo_trace, tmp_path):
    player = emlib.play(demo_trace[1:9][:4])
    assert [frame["index"] for frame in player.scene["frames"]] == [1, 2, 3, 4]
    assert player.still() == emlib.play(demo_trace[1:5]).still()
    assert emlib.save(demo_trace[1:9][::2][-2:], tmp_path / "em-{}.svg", progress=False).exists()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["em-0.svg", "em-1.svg"]
