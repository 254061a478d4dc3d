import numpy as np
import pytest
from hard_data import noise, three_blobs

import emlib
from emlib.fitting.soundness import spurious
from emlib.gmm import TYPES


def run_with_a_component_on(extra, copies=1):
    X = np.tile(np.vstack([noise(0), extra]), (copies, 1))
    z = np.tile(np.arange(200 + len(extra)) >= 200, copies).astype(int)
    trace = emlib.run(X, emlib.m_step(X, np.eye(2)[z]))
    assert trace.status == "converged"
    return trace


LINE = np.array([[0, 0], [1, 1.001], [2, 1.999], [3, 3.001]])
BENT = np.array([[0, 4], [1, 5.35], [2, 6]])
SPECK = np.array([[0, 0], [0.01, 0], [0, 0.01], [0.01, 0.012]])


@pytest.mark.parametrize("copies", [1, 5])
@pytest.mark.parametrize("extra", [LINE, LINE[:3], BENT, LINE + 30, SPECK + 1])
def test_a_thin_component_on_a_few_points_is_spurious(extra, copies):
    reason = str(spurious(run_with_a_component_on(extra, copies)))
    assert "Component 1" in reason and "200, 201, 202" in reason


@pytest.mark.parametrize(
    "extra",
    [SPECK + 30, 100 * SPECK + 30, noise(1)[:40] * 0.001, noise(1)[:40] * [1, 0.001]],
    ids=["tight and far", "few but wide", "tight but many", "thin but many"],
)
def test_a_real_group_is_not(extra):
    assert spurious(run_with_a_component_on(extra)) is None


def test_a_likelier_fluke_does_not_win():
    fluke = run_with_a_component_on(LINE + np.array([2, 0]))
    trace = emlib.fit(fluke.data, 2)
    assert trace.restarts.lost["ended at a spurious optimum"] > 0
    assert trace.objective < fluke.objective
    assert np.linalg.eigvalsh(trace.params.Sigma).min() > 1e-3


def test_three_points_beside_a_thin_neighbour_are_no_group():
    X, z, _ = three_blobs(7, 30)
    assert emlib.compare_labels(emlib.fit(X, 3), z).misassigned == 0


@pytest.mark.parametrize("module", [emlib, emlib.map_em, emlib.variational])
def test_a_wild_row_is_named(module):
    X, _, _ = three_blobs(3)
    assert "row" not in module.fit(X, 3, n_starts=3).message
    X[0, 0] = 60
    assert " row 0," in module.fit(X, 3).message


@pytest.mark.parametrize("covariance", TYPES)
def test_wild_rows_cannot_hide_behind_each_other(covariance):
    X = noise(0)
    X[:5] += 40
    assert "by rows 0, 1, 2, 3, 4, far" in emlib.fit(X, 1, covariance=covariance).message


@pytest.mark.parametrize(("N", "D"), [(8, 1), (15, 3), (40, 20), (200, 2), (200, 80)])
def test_no_row_of_a_gaussian_sample_is_called_wild(N, D):
    for seed in range(20):
        assert "stretched" not in emlib.fit(noise(seed, D)[:N], 1).message


@pytest.mark.parametrize(
    "model", ["gmm", "map_em", "variational", "missing", "hmm", "kmeans", "bernoulli"]
)
def test_every_model_has_the_same_limits(model):
    fit = emlib.fit if model == "gmm" else getattr(emlib, model).fit
    X = np.random.default_rng(0).integers(2, size=(50, 20_000))
    with pytest.raises(ValueError, match="n_starts = 1,000,000 is past the limit"):
        fit(X[:, :2], 2, n_starts=10**6)
    if model not in ("kmeans", "bernoulli"):  # these have no covariances
        with pytest.raises(ValueError, match="past the limit of 250,000 covariance entries"):
            fit(X, 2)
