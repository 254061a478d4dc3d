import numpy as np
from artists import drawn, page

import emlib
from emlib.figures import failures


def test_the_spike_lifts_a_mixture_and_sinks_one_gaussian():
    def spiked(sigma):
        return emlib.GMM([0.5, 0.5], [0, 3], [1, sigma**2])

    ax = page(failures.spike, np.array([-1.0, 0, 3]), spiked, at=0.1).axes[1]
    sigma, ell = drawn(ax, "the mixture")[-20:].T
    np.testing.assert_allclose(np.diff(ell), -np.diff(np.log(sigma)), rtol=1e-3)
    assert drawn(ax, "that Gaussian alone")[-1, 1] < -1e9


def test_the_saddle_s_paths_are_the_ones_named():
    ax = failures.saddle(lambda delta, v: 5 + v).axes[1]
    delta, change = drawn(ax, "v = 1 − δ²").T
    np.testing.assert_allclose(change, -(delta**2), atol=1e-12)
    assert not drawn(ax, "v = 1")[:, 1].any()


def test_the_plateau_marks_where_run_really_stops():
    data, start = emlib.iris_demo()
    ax = failures.plateau({"demo": emlib.run(data, start)}, 1e-3).axes[0]
    early = emlib.run(data, start, tol=1e-3)
    assert drawn(ax, "demo").tolist() == [[early.iterations, early.objective]]


def test_the_close_up_shows_component_0_after_the_iteration_named():
    data, start = emlib.iris_demo()
    for ax, n in zip(failures.flattening(emlib.run(data, start), [2, 9]).axes, [2, 9], strict=True):
        params = emlib.run(data, start, max_iter=n).params
        d = ax.lines[0].get_xydata() - params.mu[0]
        assert np.allclose(np.sum(d @ np.linalg.inv(params.Sigma[0]) * d, axis=1), 2**2)


def test_a_collapsed_component_is_drawn_flat_on_the_tied_flowers():
    data, start = emlib.iris_demo()
    run = emlib.run(data, emlib.GMM(start.pi, [[5, 0.2], [5.1, 0.2], [5.2, 1.4]], start.Sigma))
    ax = failures.gallery({"one": run, "two": run}, close_up=True).axes[0]
    assert np.allclose(ax.lines[0].get_ydata(), 0.2, atol=0.02)
    assert np.ptp(ax.lines[0].get_xdata()) > np.ptp(ax.get_xlim()) / 2


def test_underflow_is_shaded_only_where_there_is_nan():
    e_steps = {"lost": lambda X: np.where(X > 5, np.nan, 1), "kept": np.ones_like}
    lost, kept = failures.underflow(e_steps, np.arange(10.0)).axes
    assert [(patch.get_x(), patch.get_width()) for patch in lost.patches] == [(6, 3)]
    assert not kept.patches
