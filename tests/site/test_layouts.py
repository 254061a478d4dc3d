"""The two ways in which the build makes things narrow: equations in pieces, and stacked panels."""

import io
import re

import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image
from website import equations, pages, stacking

from emlib import plot


def pieces(tex):
    return [each.text for each in BeautifulSoup(equations.lines(tex), "html.parser").select(".tex")]


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        ("a = -b + c", ["a", "{}= -b", "{}+ c"]),
        (r"a = 1, \qquad b \le 2", ["a", "{}= 1,", "b", r"{}\le 2"]),
        (r"p(z = 1) - |A + B| - x^{a+b}", ["p(z = 1)", "{}- |A + B|", "{}- x^{a+b}"]),
        (r"\left[ a + b \right) \not= x^- < -y", [r"\left[ a + b \right) \not= x^- < -y"]),
        (r"\begin{aligned} a &= b & c &= d \end{aligned}",
         [r"\begin{aligned} a &= b & c &= d \end{aligned}"]),
        (r"\begin{aligned} a &= b && \text{as } x^\text{old} \\[2pt] &= c \end{aligned}",
         ["a", "{}= b", r"x^\text{old}", "{}= c"]),
    ],
)  # fmt: skip
def test_where_an_equation_is_cut(tex, expected):
    assert pieces(tex) == expected


@pytest.mark.parametrize("language", pages.FOLDERS)
def test_cutting_loses_and_adds_nothing_in_any_lesson(language):
    def symbols(text):
        return re.sub(
            r"\\(begin|end)\{aligned\}|\\\\(\[.*?\])?|\\q?quad|\\text\b|[\s&{}]", "", text
        )

    for lesson in pages.lessons(language):
        prose = [c.source for c in pages.notebook(lesson).cells if c.cell_type == "markdown"]
        for tex in re.findall(r"\$\$(.*?)\$\$", "\n".join(prose), re.DOTALL):
            cut = BeautifulSoup(equations.lines(tex), "html.parser").get_text(" ")
            assert symbols(cut) == symbols(tex)


def drawn(columns, top=1.0):
    figure, axes = plot.figure(columns, sharey=True)
    for ax in axes:
        ax.plot([0, 1], [0, top])
        ax.set(ylabel="height", title="a title that is far too long for one line of a phone " * 2)
        ax.label_outer()
    return figure, axes


def stack(*figures):
    for figure in figures:
        figure.draw_without_rendering()
    return [Image.open(io.BytesIO(png)) for png in stacking.stack(figures, dpi=100)]


def test_panels_go_one_under_another_each_with_its_labels():
    figure, (first, second) = drawn(2)
    twin = first.twinx()
    bar = figure.colorbar(second.scatter([0], [0], c=[1])).ax
    (picture,) = stack(figure)
    assert picture.width < 110 * stacking.WIDTH
    assert second.get_tightbbox().y1 < first.get_tightbbox().y0
    assert second.get_yticklabels() and second.yaxis.label.get_visible()
    assert second.get_ylabel() == "height"
    np.testing.assert_allclose(twin.bbox.bounds, first.bbox.bounds)
    assert bar.bbox.x0 > second.bbox.x1 and bar.bbox.y0 == pytest.approx(second.bbox.y0, abs=1)


def test_a_flipbooks_axes_stay_still():
    (one, before), (other, after) = drawn(2), drawn(2, top=50_000)
    assert len({picture.size for picture in stack(one, other)}) == 1
    np.testing.assert_allclose(before[1].bbox.bounds, after[1].bbox.bounds)


def test_a_wide_panels_legend_moves_off_the_data():
    figure, ax = plot.figure(size=(7, 3))
    ax.plot([0, 1], label="a line")
    ax.set_xlabel("x")
    legend = ax.legend(loc="upper right")
    stack(figure)
    assert legend.get_window_extent().y1 <= ax.xaxis.label.get_window_extent().y0


def test_a_grid_is_left_alone():
    assert stack(plot.figure(3, 3)[0]) == []
