import math

import pytest

from emlib.figures import bounds, hmm, marks, mixtures


def arrows(ax):
    """Each arrow as its two ends' labels. A parameter's dot is nearest to its own label."""
    labels = {text.get_text(): text.get_position() for text in ax.texts if text.get_text()}

    def nearest(place):
        name = min(labels, key=lambda name: math.dist(labels[name], place))
        return name.replace("mathbf", "").translate(str.maketrans("", "", "$\\{}_, "))

    return {f"{nearest(a.xyann)}>{nearest(a.xy)}" for a in ax.texts if not a.get_text()}


@pytest.mark.parametrize(
    ("panel", "expected"),
    [
        (lambda: mixtures.graph().axes[1], "pi>zn zn>xn muSigma>xn"),
        (bounds.two_points, "pi>z1 pi>z2 z1>x1 z2>x2 mu>x1 mu>x2 Sigma>x1 Sigma>x2"),
        (lambda: hmm.graphs().axes[0], "z1>x1 z2>x2 z3>x3 z4>x4"),
        (lambda: hmm.graphs().axes[1], "z1>x1 z2>x2 z3>x3 z4>x4 z1>z2 z2>z3 z3>z4"),
    ],
)
def test_a_graph_has_its_models_arrows_and_no_others(panel, expected):
    assert arrows(panel()) == set(expected.split())


def test_a_row_pairs_each_panel_with_its_value_and_names_the_y_axis_once():
    _, panels = marks.row({"a": 1, "b": 2}, (4, 2))
    for ax, _ in panels:
        ax.set_ylabel("y")
    found = [(ax.get_title(), value, ax.yaxis.label.get_visible()) for ax, value in panels]
    assert found == [("a", 1, True), ("b", 2, False)]
