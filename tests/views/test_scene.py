from itertools import combinations

import numpy as np
import pytest
from mixtures import random_problem
from numpy.testing import assert_allclose

import emlib
from emlib.text.display import signed
from emlib.views.scene.shapes import Shapes, bells, between, borders
from emlib.views.scene.story import scene_for, spaced


def test_frames_follow_the_trace(demo_trace):
    scene = scene_for(demo_trace)
    assert [frame.index for frame in scene.frames] == list(range(89)) and scene.notes == []
    for frame in scene.frames[1:6]:
        assert_allclose(frame.shares.gamma, frame.step.gamma)
        assert_allclose(frame.bound, frame.step.bound)
    assert scene.frames[2].caption.endswith("The log-likelihood rises by 245.")
    assert scene.curve.start_is_below and scene.curve.limits[0] > -300


def test_a_marginal_is_the_sub_matrix_and_says_so():
    trace = emlib.fit(emlib.load_iris(), 2)
    scene = scene_for(trace, ["petal_width", "sepal_width"])
    L = scene.frames[-1].shapes.L
    assert_allclose(L @ L.mT, trace.params.Sigma[:, [3, 1]][:, :, [3, 1]])
    assert scene.stage.titles == ["petal_width (cm)", "sepal_width (cm)"]
    assert "Marginal on 2 of 4" in scene.notes[0]


def test_large_and_long_runs_are_sampled_and_say_so():
    X, start = random_problem(0)
    scene = scene_for(emlib.run(np.tile(X, (20, 1)), start, max_iter=1))
    assert len(scene.stage.points) == 2000 and "2,000 of 6,000 points" in scene.notes[-1]
    assert_allclose(scene.frames[1].shares.N_k.sum(), 6000)
    scene = scene_for(emlib.run(*emlib.iris_demo(), tol=0, max_iter=1000))
    assert len(scene.frames) == 201 and scene.frames[-1].index == 2000
    assert "100 of 1,000 iterations" in scene.notes[0]


def test_a_sample_keeps_the_point_of_a_collapse():
    x = np.append(np.random.default_rng(0).normal(size=50_000), 30)
    trace = emlib.run(x, emlib.GMM([0.5, 0.5], [0, 29], [1, 1]))
    assert 50_000 in scene_for(trace).stage.rows


def test_histogram_and_curves_are_densities():
    scene = scene_for(emlib.fit(emlib.load_faithful("waiting"), 2))
    frame, widths = scene.frames[-1], np.diff(scene.stage.edges)
    assert_allclose(widths @ frame.shares.bars, frame.shares.N_k / 272)
    assert widths[0] == round(widths[0])  # whole minutes, like the data
    x, densities = bells(frame.shapes, np.array([0, 150]))
    assert_allclose(np.trapezoid(densities, x, axis=0), frame.shapes.pi, rtol=1e-3)


def test_an_ellipse_whose_axes_swap_does_not_turn():
    wide, tall = (
        Shapes(np.zeros((1, 2)), np.ones(1), L=np.diag(d)[None]) for d in ([2, 1], [1, 2])
    )
    for t in np.linspace(0, 1, 9):
        assert_allclose(between(wide, tall, t).L[0], np.diag([2 - t, 1 + t]))


@pytest.mark.parametrize("seed", range(10))
def test_borders_are_where_the_nearest_centre_changes(seed):
    mu = np.random.default_rng(seed).normal(size=(5, 2))
    found = borders(mu, np.array([[-30, 30], [-30, 30]]))
    assert np.isfinite(found).all(axis=(1, 2)).sum() >= 7
    for (j, k), ends in zip(combinations(range(5), 2), found, strict=True):
        for end in ends[np.isfinite(ends).all(axis=1)]:
            distances = np.linalg.norm(end - mu, axis=1)
            assert_allclose(distances[[j, k]], distances.min())


def test_spacing_has_both_ends_and_no_repeats():
    for last in range(1, 150):
        for count in (2, 4, 20, 100):
            chosen = spaced(last, count)
            assert chosen == sorted(set(chosen)) and len(chosen) == min(last, count)
            assert (chosen[0], chosen[-1]) == (1, last)


def test_numbers_are_typeset():
    assert [signed(-190.6401, 5), signed(3.44e-7, 3)] == ["−190.64", "3.44×10⁻⁷"]
