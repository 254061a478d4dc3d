import numpy as np
import pytest
from numpy.testing import assert_allclose

import emlib
from emlib import map_em, variational
from emlib.figures import bayes
from emlib.figures import variational as figures

IRIS, START = emlib.iris_demo()


def test_the_weights_posterior_is_a_density_that_peaks_at_the_map_estimate():
    *_, curve, dot = bayes.weight_posterior(3, 0, alpha_0=2).axes[0].lines
    x, y = curve.get_data()
    assert dot.get_label() == "MAP: 0.80"
    assert x[y.argmax()] == pytest.approx(4 / 5)
    assert np.trapezoid(y, x) == pytest.approx(1, abs=1e-3)


def test_each_run_is_drawn_under_its_own_name():
    plain, with_prior = emlib.run(IRIS, START, max_iter=8), map_em.run(IRIS, START)
    titles = [ax.get_title() for ax in bayes.with_and_without(plain, with_prior).axes]
    assert titles == ["With no prior: max_iter", "With a prior: converged"]
    _, middle, right = bayes.two_objectives(plain, with_prior, 0).axes
    assert middle.lines[0].get_ydata()[-1] == with_prior.objective
    assert right.lines[0].get_ydata()[-1] == emlib.log_likelihood(IRIS, with_prior.params)


def test_draws_from_a_firm_prior_all_lie_on_its_ellipse():
    firm = map_em.Prior(1, 1e8, [6, 1], 1e8, 1e8 * 0.25 * np.eye(2))
    (ax,) = bayes.prior_draws(IRIS, {"firm": firm}, n=3).axes
    radii = [np.hypot(*(line.get_xydata() - [6, 1]).T) for line in ax.lines]
    assert len(radii) == 3
    assert_allclose(radii, 0.5, atol=1e-3)


def test_the_factorised_q_is_drawn_at_the_last_mean():
    fig = bayes.mean_field(np.eye(2), np.array([[2.0, 2], [1, 0]]), np.array([0.25, 0.25]))
    assert_allclose(np.hypot(*(fig.axes[0].lines[2].get_xydata() - [1, 0]).T), 0.5)


def test_the_counts_add_up_to_n_at_every_iteration():
    trace = variational.run(IRIS, START, max_iter=5)
    counts = [line.get_ydata() for line in figures.fading(trace).axes[1].lines]
    assert_allclose(np.sum(counts, axis=0), [150] * 5)
    assert figures.before_and_after(trace).axes[1].get_title() == "After 5 iterations"


def test_the_predictive_density_has_the_heavier_tails():
    x = IRIS.X[:8, 0]
    q = variational.m_step(x, np.ones((8, 1)))
    plugged, averaged = (
        line.get_ydata() for line in figures.predictive(x, q, (3, 7), "x").axes[1].lines
    )
    assert averaged[0] > 100 * plugged[0] and averaged.max() < plugged.max()


@pytest.mark.parametrize(("d", "likeliest", "mode"), [(1, 2 / 3, 4 / 7), (0, 0, 2 / 7)])
def test_a_variances_two_curves_peak_at_scatter_over_count(d, likeliest, mode):
    _, right = bayes.variance_posterior(np.array([-d, 0, d]), c_0=4, R_0=2).axes
    peaks = [line.get_xdata()[0] for line in right.lines[1::2]]
    assert_allclose(peaks, [likeliest, mode], atol=0.01)


def test_each_marginal_sums_out_the_other_unknown():
    mu, lam = np.linspace(-6, 6, 121), np.linspace(0, 1, 51)[:, None]
    gaussian = emlib.gaussian(mu, 0, 1)
    _, of_mu, of_lam = bayes.mean_and_precision(mu, lam, 2 * lam * gaussian).axes
    assert_allclose(of_mu.lines[0].get_ydata(), gaussian)
    assert_allclose(of_lam.lines[0].get_ydata(), 2 * lam.ravel(), atol=1e-6)


def test_the_drawn_parabolas_average_to_the_thick_one(monkeypatch):
    monkeypatch.setattr(figures, "DRAWS", 4000)
    x, prior = np.array([1.0, 2, 3, 7, 8, 9]), emlib.Prior(0.01, 0.1, 5, 2, 2)
    q = variational.m_step(x, np.eye(3)[[0, 0, 0, 1, 2, 2]], prior)
    near = np.array([6.0, 7, 8])
    assert_allclose(
        figures._drawn(near, q)[1].mean(1), variational.log_rho(near, q)[:, 1], atol=0.1
    )

    monkeypatch.undo()
    (ax,) = figures.averaged_logarithm(q, prior, [1]).axes
    plugged, averaged = (line.get_ydata() for line in ax.lines[-2:])
    assert_allclose(plugged - averaged, 1.12, atol=0.01)  # 0.486 + 0.184 + 0.455, by hand
    bars = figures.beliefs(x, q, prior).axes[1].patches
    assert_allclose([bar.get_height() for bar in bars], [3, 1, 2])
