from itertools import islice

import numpy as np
import pytest
from scipy import stats

import emlib
from emlib.fitting import starts
from emlib.fitting.floor import variance_floor

rng = np.random.default_rng


def guesses(X, K, n):
    data = emlib.Dataset(X)
    return np.array(list(islice(starts.guesses(data, K, rng(0), variance_floor(data)), n)))


@pytest.mark.parametrize(
    "X, K",
    [
        (emlib.load_iris().X, 6),
        (rng(0).integers(2, size=(40, 60)), 5),
        (np.column_stack([np.arange(30) % 3, np.full(30, 0.1)]), 3),
        (np.ones((5, 2)), 1),
        (np.eye(4), 4),
    ],
)
def test_every_point_is_shared_out_and_no_group_is_empty(X, K):
    found = guesses(X, K, 12)
    assert found.shape == (12, len(X), K)
    np.testing.assert_allclose(found.sum(axis=2), 1)
    assert found.min() >= 0 and found.sum(axis=1).min() >= 0.5


def test_partitions_of_rounded_data_are_the_same_in_any_units():
    X = emlib.load_iris("petal_width").X
    a, b = (guesses(Y, 5, 40) for Y in (X, X / 2.54 + 100))
    np.testing.assert_allclose(a, b, atol=1e-9)


def test_whitened_data_have_unit_covariance():
    white = starts.whiten(stats.zscore(emlib.load_iris().X))
    np.testing.assert_allclose(np.cov(white.T, bias=True), np.eye(4), atol=1e-12)


def test_a_spare_component_is_carried_to_where_em_cannot_take_it():
    z = np.arange(300) % 3
    data = emlib.Dataset(np.array([0, 40, 48])[z] + rng(0).standard_normal(300))
    stuck = emlib.run(data, emlib.GMM([0.2, 0.2, 0.6], [-0.5, 0.5, 44], [1, 1, 16]))
    assert emlib.compare_labels(stuck, z).misassigned >= 100
    moved = [list(starts.splits(data, stuck.gamma, rng(seed)))[-1] for seed in range(20)]
    np.testing.assert_allclose(np.sum(moved, axis=2), 1)
    ends = [emlib.run(data, emlib.m_step(data, gamma)) for gamma in moved]
    assert sum(emlib.compare_labels(end, z).misassigned == 0 for end in ends) > 10
