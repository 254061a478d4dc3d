from dataclasses import replace

import numpy as np
import pytest
from bayesian import random_problem
from hard_data import UNEQUAL_WIDTHS, round_groups
from numpy.testing import assert_allclose
from sklearn.datasets import load_wine

import emlib
from emlib import map_em, variational

both = pytest.mark.parametrize("module", [map_em, variational])
Z, GROUP = np.random.default_rng(0).standard_normal((200, 2)), np.arange(200) // 100
BLOBS = Z + 6 * GROUP[:, None]
TWO_GROUPS = {
    "far from zero": (BLOBS + 1e9, 2),
    "beside loud noise": (np.c_[Z[:, 0] + 8 * GROUP, 1000 * Z[:, 1]], 2),
    "tilted cigars": (np.c_[10 * Z[:, 0], 0.3 * Z[:, 1] + 3 * GROUP] @ [[1, 1], [-1, 1]], 2),
    "far apart": (Z + 1e6 * GROUP[:, None], 2),
    "one column": (Z[:, 0] + 8 * GROUP, 2),
    "a wild row, and a component for it": (np.r_[BLOBS, [[1e6, 1e6]]], 3),
}


@both
@pytest.mark.parametrize("name", TWO_GROUPS)
def test_the_default_prior_lets_the_groups_show(module, name):
    found = module.fit(*TWO_GROUPS[name], n_starts=4).gamma.argmax(axis=1)
    first, second = (np.bincount(found[:200][g == GROUP]) for g in (0, 1))
    assert first.argmax() != second.argmax() and first.max() + second.max() >= 198


@both
@pytest.mark.parametrize("scale", [(1e-6, 1e-6), (60, 1e-3), (1e8, 1e-8)])
def test_results_do_not_depend_on_units(module, scale):
    X = emlib.load_faithful().X
    plain, scaled = module.fit(X, 3, n_starts=2), module.fit((X - 100) * scale, 3, n_starts=2)
    assert_allclose(scaled.gamma, plain.gamma, atol=1e-8)
    assert_allclose(scaled.params.mu / scale + 100, plain.params.mu)


@both
@pytest.mark.parametrize("far", [100, 10_000])
def test_a_distant_group_neither_merges_nor_widens_the_others(module, far):
    z = np.arange(200) % 3
    trace = module.fit(Z + np.array([[0, 0], [7, 0], [far, far]])[z], 3, n_starts=3)
    assert emlib.compare_labels(trace, z).misassigned == 0
    assert np.linalg.eigvalsh(trace.params.Sigma).max() < 2


@both
@pytest.mark.parametrize("name", UNEQUAL_WIDTHS)
@pytest.mark.parametrize("seed", range(2))
def test_groups_of_unequal_width_are_not_merged(module, name, seed):
    X, z = round_groups(seed, *UNEQUAL_WIDTHS[name])
    assert emlib.compare_labels(module.fit(X, z.max() + 1), z).misassigned <= 1


@both
def test_nor_are_groups_that_differ_in_width_in_one_column(module):
    x, z = round_groups(0, 1, [0, 100, 110], [20, 1, 1], [100, 100, 100])
    X = np.c_[x, np.random.default_rng(1).normal(size=(300, 3))]
    assert emlib.compare_labels(module.fit(X, 3), z).misassigned <= 1


def test_narrow_groups_near_each_other_give_a_narrow_prior():
    X, _ = round_groups(0, 2, [0, 500, 510], [30, 1, 1], [100, 100, 100])
    prior = variational.default_prior(X)
    assert_allclose(prior.W_0_inverse / prior.nu_0, np.eye(2), atol=0.2)


def test_a_heap_of_ties_does_not_narrow_the_prior():
    prior = map_em.default_prior(np.r_[np.full(50, -5), Z[:, 0]], 2)
    assert prior.W_0_inverse[0, 0] / 6 == pytest.approx(Z[:, 0].var(), rel=0.01)


def test_ties_that_differ_by_rounding_are_not_taken_for_tight_groups():
    ratings = np.arange(200) % 5 / 10
    blurred = (100 + ratings + Z[:, 0]) - Z[:, 0]
    assert len(np.unique(blurred)) > 5
    assert_allclose(*(variational.default_prior(x).W_0_inverse for x in (ratings, blurred)))


def test_the_defaults_expect_the_covariance_within_groups():
    X = Z + 20 * GROUP[:, None]
    S = np.mean([np.cov(X[g == GROUP].T, bias=True) for g in (0, 1)], axis=0)
    for_map, for_bound = map_em.default_prior(X, 2), variational.default_prior(X, 8)
    assert_allclose(for_map.W_0_inverse / (for_map.nu_0 + 2 + 2), S)  # the prior's mode
    assert_allclose(for_bound.W_0_inverse / for_bound.nu_0, S)  # E[Λ]⁻¹
    assert_allclose(for_bound.m_0, X.mean(axis=0))
    offset = X[:100].mean(axis=0) - X.mean(axis=0)
    assert for_bound.beta_0 == pytest.approx(2 / (offset @ np.linalg.solve(S, offset)))


@pytest.mark.parametrize(("module", "K"), [(map_em, 3), (variational, 3), (variational, 6)])
@pytest.mark.parametrize(("N", "D"), [(300, 10), (300, 20), (300, 30), (36, 10)])
def test_groups_are_found_among_many_columns(module, K, N, D):
    z = np.arange(N) % 3
    X = np.random.default_rng(0).normal(size=(N, D)) + 6 * np.eye(3, D)[z]
    assert emlib.compare_labels(module.fit(X, K), z).misassigned == 0


@pytest.mark.parametrize("seed", range(10))
def test_the_mode_on_wine_is_about_the_cultivars(seed):
    wine = load_wine()
    assert emlib.compare_labels(map_em.fit(wine.data, 3, seed), wine.target).accuracy > 0.93


@both
def test_a_constant_column_needs_a_prior_of_ones_own(module):
    data = emlib.Dataset(np.c_[BLOBS[:, 0], np.full(200, 0.1)], ("length", "dose"))
    with pytest.raises(ValueError, match="'dose' is constant"):
        module.fit(data, 2)
    assert module.fit(data, 2, prior=random_problem(0, D=2)[2]).status == "converged"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"alpha_0": 0}, "alpha_0 must be one number, above 0"),
        ({"alpha_0": [1, 2]}, "alpha_0 must be one number"),
        ({"beta_0": np.nan}, "beta_0 is nan"),
        ({"nu_0": 1}, "nu_0 must be one number, above 1"),
        ({"m_0": [[0, 0]]}, "m_0 must have shape"),
        ({"W_0_inverse": 1}, "W_0_inverse must have shape"),
        ({"W_0_inverse": [[1, 2], [2, 1]]}, "^W_0_inverse is not positive definite"),
    ],
)
def test_a_bad_prior_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        replace(random_problem(0, D=2)[2], **change)
