import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.stats import norm

import emlib
from emlib.views.scene.climb import caption, climb
from emlib.views.stepper import stepper_page

DATA = emlib.load_faithful("eruptions")
START = emlib.GMM([0.4, 0.5, 0.1], [3.4, 3.5, 2], [0.25, 1.3, 0.1])


@pytest.fixture(scope="module", params=[("mu", 0), ("mu", 2), ("pi", 0), ("pi", 2)], ids=str)
def run(request):
    return climb(DATA, START, *request.param)


def test_the_curve_is_the_log_likelihood(run):
    for value, height in list(zip(run.grid, run.objective, strict=True))[::40]:
        p = run.free.params(value)
        assert p.pi.sum() == pytest.approx(1)
        density = norm.pdf(DATA.X, p.mu.ravel(), np.sqrt(p.Sigma.ravel())) @ p.pi
        assert height == pytest.approx(np.log(density).sum())


def test_each_bound_lies_below_touches_at_the_old_value_and_peaks_at_the_new(run):
    assert (run.bounds <= run.objective + 1e-9).all()
    at = np.searchsorted(run.grid, run.path)
    for i, bound in enumerate(run.bounds):
        assert bound[at[i]] == pytest.approx(run.objective[at[i]], abs=1e-9)
        assert bound.argmax() == at[i + 1]
        assert bound.max() == pytest.approx(run.trace[2 * i + 2].bound, abs=1e-9)


def test_it_ends_at_a_peak(run):
    def depth(value):
        return -emlib.log_likelihood(DATA, run.free.params(value))

    end = run.path[-1]
    best = minimize_scalar(depth, bounds=(0.9 * end, min(1.1 * end, run.grid[-1])))
    assert depth(end) - best.fun < 0.01


def test_the_bars_share_out_a_density(run):
    scene = stepper_page(run, "")["reply"]["scene"]
    areas = np.diff(scene["edges"]) @ scene["shares"]
    np.testing.assert_allclose(areas, [step.gamma.mean(axis=0) for step in run.trace[1::2]])


def test_a_slow_climb_is_not_called_converged():
    run = climb(DATA, START, "pi", 1)  # the best weight is 1, at the edge
    assert "Still climbing" in caption(run, len(run.trace) - 1)


def test_a_start_beyond_the_data_says_that_the_component_is_empty():
    run = climb(DATA, emlib.GMM([0.5, 0.5], [100, 3], [0.1, 1]))
    assert "Component 0 is empty" in caption(run, len(run.trace) - 1)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((emlib.load_faithful(), START), "one column"),
        ((DATA, emlib.iris_demo()[1]), "D = 2"),
        ((DATA, [1, 2]), "Expected a GMM"),
        ((DATA, START, "Sigma"), "no parameter"),
        ((DATA, START, "mu", 3), "no component 3"),
        ((DATA, emlib.GMM([1], [3], [1]), "pi"), "strictly between"),
        ((np.arange(10_001), START), "limit"),
    ],
)
def test_bad_input_is_refused(arguments, words):
    with pytest.raises(ValueError, match=words):
        climb(*arguments)
