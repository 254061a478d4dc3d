"""Kinds of input that people who fit mixtures run into. A few starts must be enough."""

import os
from functools import partial

import numpy as np
import pytest
from hard_data import GROUPS, UNEQUAL_WIDTHS, beside_loud_noise, blobs, cigars, noise, round_groups

import emlib
from emlib.fitting.restarts import NoSoundFit
from emlib.gmm import TYPES

# EMLIB_SEEDS=50 pytest tests/fitting/test_fitting_hard_inputs.py tries many more.
SEEDS = int(os.environ.get("EMLIB_SEEDS", "2"))
seeds = pytest.mark.parametrize("seed", range(SEEDS))
fit = partial(emlib.fit, n_starts=6)


def misassigned(X, seed, covariance="full"):
    return emlib.compare_labels(fit(X, 2, seed, covariance), GROUPS).misassigned


@seeds
@pytest.mark.parametrize(
    "make",
    [
        pytest.param(lambda seed: blobs(seed) * 1e-6, id="tiny units"),
        pytest.param(lambda seed: blobs(seed) * 1e8, id="huge units"),
        pytest.param(lambda seed: blobs(seed) * [1e-40, 1e40], id="mixed units"),
        beside_loud_noise,
        cigars,
        pytest.param(lambda seed: blobs(seed, apart=1e6), id="1e6 apart"),
        pytest.param(lambda seed: blobs(seed, apart=1e10), id="1e10 apart"),
        pytest.param(lambda seed: blobs(seed, apart=8)[:, 0], id="shape (N,)"),
    ],
)
def test_finds_the_groups(make, seed):
    assert misassigned(make(seed), seed) <= 2


@seeds
@pytest.mark.parametrize("covariance", TYPES)
def test_a_large_offset_does_no_harm(covariance, seed):
    assert misassigned(blobs(seed) + 1e9, seed, covariance) <= 2


@pytest.mark.parametrize(
    "X", [(blobs() * 10).astype(int), (blobs() * 9 + 99).astype("u1"), (blobs() + 1e4).astype("f4")]
)
def test_other_number_types_fit_as_float64_does(X):
    trace, exact = fit(X, 2), fit(X.astype(float), 2)
    assert (trace.params, trace.objective) == (exact.params, exact.objective)
    assert emlib.compare_labels(trace, GROUPS).misassigned <= 2


@seeds
def test_densities_that_underflow(seed):
    X = blobs(seed, D=80) * 1e4
    trace = fit(X, 2, seed)
    assert emlib.gaussian(X, trace.params.mu[0], trace.params.Sigma[0]).max() == 0
    assert np.isfinite(trace.objective) and np.isfinite(trace.gamma).all()
    assert emlib.compare_labels(trace, GROUPS).misassigned <= 2


@seeds
def test_every_row_twice(seed):
    once, twice = (fit(np.tile(blobs(seed), (n, 1)), 2, seed) for n in (1, 2))
    assert twice.objective == pytest.approx(2 * once.objective)
    a, b = (trace.params.mu[:, 0].argsort() for trace in (once, twice))
    for name, values in once.params.arrays().items():
        np.testing.assert_allclose(twice.params.arrays()[name][b], values[a], atol=1e-4)


@seeds
@pytest.mark.parametrize("name", UNEQUAL_WIDTHS)
def test_groups_of_unequal_width(name, seed):
    X, z = round_groups(seed, *UNEQUAL_WIDTHS[name])
    assert emlib.compare_labels(fit(X, z.max() + 1, n_starts=12), z).misassigned <= 1


@seeds
@pytest.mark.parametrize(("D", "sizes"), [(30, [900, 60, 60]), (15, [400, 300, 40, 35, 35])])
def test_small_groups_among_many_columns(D, sizes, seed):
    K = len(sizes)
    X, z = round_groups(seed, D, 7 * np.eye(K), [1] * K, sizes)
    assert emlib.compare_labels(fit(X, K), z).misassigned <= 2


def sound_or_failure(X, K, seed):
    """None if the fit is sound, judged here from scratch, and otherwise the error."""
    try:
        params = fit(X, K, seed).params
    except NoSoundFit as failure:
        assert f"Component {failure.component} " in str(failure)
        assert "emlib.map_em.fit" in str(failure)
        return failure
    assert np.linalg.eigvalsh(params.Sigma).min() > 1e-3
    assert params.pi.min() * len(X) > 3
    return None


@seeds
def test_copies_of_a_far_point(seed):
    failure = sound_or_failure(np.vstack([noise(seed), np.full((10, 2), 20)]), 2, seed)
    assert failure.rows == tuple(range(200, 210))
    assert "10 tied copies of one point (rows 200, 201" in str(failure)


@seeds
@pytest.mark.parametrize("far", [1e6, 1e10])
def test_one_wild_row(far, seed):
    failure = sound_or_failure(np.vstack([blobs(seed), [far, far]]), 2, seed)
    assert 200 in failure.rows
    assert "row 200" in str(failure)


@seeds
@pytest.mark.parametrize("D", [1, 2, 3])
def test_survey_answers(D, seed):
    X = np.random.default_rng(seed).integers(1, 6, size=(200, D))
    failure = sound_or_failure(X, 4, seed)
    assert failure is None or "tied" in str(failure)


@pytest.mark.parametrize("seed", range(SEEDS // 2))
def test_bic_on_iris_petals_is_not_fooled_by_ties(seed):
    selection = emlib.choose_k(
        emlib.load_iris("petal_length", "petal_width"), seed=seed, n_starts=12
    )
    assert selection.K == 3
    assert selection.chosen.bic == pytest.approx(353.5, abs=0.05)


@pytest.mark.parametrize("covariance", TYPES)
@pytest.mark.parametrize("column", [np.zeros(200), np.full(200, 0.1), np.tile([0.3, 0.1 * 3], 100)])
def test_a_constant_column_is_named(column, covariance):
    data = emlib.Dataset(np.column_stack([blobs(), column]), ("a", "b", "year"))
    with pytest.raises(ValueError, match="'year' is constant"):
        fit(data, 2, covariance=covariance)


@pytest.mark.parametrize(
    "change",
    [lambda X: X, lambda X: X + 1e9, lambda X: X * [1e-9, 1, 1e9, 1], lambda X: X.astype("f4")],
)
def test_a_sum_of_columns_is_named(change):
    X = blobs(D=3)
    data = emlib.Dataset(change(np.column_stack([X, X[:, 0] + X[:, 2]])), ("a", "b", "c", "sum"))
    for covariance in ("full", "tied"):
        with pytest.raises(ValueError, match="Columns 'a', 'c', 'sum' are linearly dependent"):
            fit(data, 2, covariance=covariance)
    assert misassigned(data, 0, "diag") <= 2


def test_more_columns_than_rows():
    X = blobs(D=30)[::20]
    with pytest.raises(ValueError, match=r"at least 62 rows.*'diag' or 'spherical'"):
        fit(X, 2)
    for covariance in ("diag", "spherical"):
        trace = fit(X, 2, covariance=covariance)
        assert emlib.compare_labels(trace, GROUPS[::20]).misassigned == 0


def test_more_components_than_distinct_rows():
    with pytest.raises(ValueError, match=r"K = 5 .* distinct rows \(3\)"):
        fit(np.tile([[0, 0], [1, 0], [0, 1]], (50, 1)), 5)


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
def test_a_value_that_is_not_finite_is_located(value):
    X = blobs()
    X[17, 1] = value
    with pytest.raises(ValueError, match="row 17, column 'x1'"):
        fit(X, 2)
