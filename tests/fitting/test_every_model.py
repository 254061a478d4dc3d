"""One driver does every `fit`, so the same table gets the same treatment from each."""

import copy
import csv
import pickle
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hard_data import blobs
from numpy.testing import assert_allclose, assert_array_equal
from own_models import COINS, HEADS, LINKAGE
from sklearn.datasets import load_wine
from sklearn.metrics import adjusted_rand_score

import emlib
from emlib import bernoulli, gmm, hmm, kmeans, map_em, missing, variational

rng = np.random.default_rng
CONTINUOUS = [gmm, missing, hmm, map_em, variational, kmeans]
EVERY = [*CONTINUOUS, bernoulli]


def names(module):
    return module.__name__


def table_for(module):
    X = blobs(D=3)
    return pd.DataFrame(X > 3 if module is bernoulli else X, columns=["a", "b", "c"])


@pytest.mark.parametrize("module", EVERY, ids=names)
def test_fit_calls_the_m_step_that_the_lessons_teach(module):
    with patch.object(module, "m_step", side_effect=KeyError), pytest.raises(KeyError):
        module.fit(table_for(module), 2)


@pytest.mark.parametrize("module", EVERY, ids=names)
@pytest.mark.parametrize("verb", ["run", "steps"])
def test_a_mistyped_argument_blames_the_function_that_was_called(module, verb):
    with pytest.raises(TypeError, match=rf"^{verb}\(\) got an unexpected keyword argument 'tool'"):
        getattr(module, verb)([1, 2], None, tool=1)


@pytest.mark.parametrize("module", CONTINUOUS, ids=names)
@pytest.mark.parametrize("seed", range(3))
def test_an_outlier_is_named_by_every_fit(module, seed):
    r = rng(seed)
    x = np.r_[r.normal(0, 1, 100), r.normal(5, 1, 100), 40]
    try:
        message = module.fit(x, 2).message
    except emlib.NoSoundFit as refusal:
        message = str(refusal)
    assert "row 200" in message


@pytest.mark.parametrize("module", CONTINUOUS, ids=names)
@pytest.mark.parametrize("n", [5, 20])
def test_a_code_for_a_missing_value_is_named_by_every_fit(module, n):
    X = blobs()
    X[:n, 1] = -999
    try:
        message = module.fit(X, 3, n_starts=4).message
    except emlib.NoSoundFit as refusal:
        message = str(refusal)
    ways = ["-999 in column 'x1' (rows", "x1 = -999 (rows", "stretched by rows"]
    assert any(f"{way} 0, 1, 2, 3, 4" in message for way in ways)


@pytest.mark.parametrize("column", [np.arange(200) // 100, np.log1p(np.arange(200) // 70)])
def test_a_level_of_a_scale_is_not_taken_for_a_code(column):
    assert "code" not in kmeans.fit(np.c_[blobs(), column], 2).message


@pytest.mark.parametrize("module", [gmm, missing, hmm], ids=names)
def test_a_total_column_is_named(module):
    X = blobs(D=3)
    X = np.c_[X, X[:, 0] + X[:, 2]]
    if module is missing:
        X[rng(0).random(X.shape) < 0.15] = np.nan
    with pytest.raises(ValueError, match="Columns 'a', 'c', 'total' are linearly dependent"):
        module.fit(emlib.Dataset(X, ["a", "b", "c", "total"]), 2)


def test_only_observed_values_can_be_called_wild():
    for seed in range(20):
        X = rng(seed).normal(size=(300, 3))
        X[30:, 2] = np.nan
        assert "stretched" not in missing.fit(X, 1).message
    X[5, 2] = 40
    assert "stretched by row 5," in missing.fit(X, 1).message


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("share", [0.02, 0.1])
def test_wine_with_holes_gives_about_the_cultivars(share, seed):
    wine = load_wine()
    X = np.where(rng(seed).random(wine.data.shape) < share, np.nan, wine.data)
    assert adjusted_rand_score(wine.target, missing.fit(X, 3).gamma.argmax(axis=1)) > 0.8


@pytest.mark.parametrize("module", EVERY, ids=names)
def test_new_rows_with_their_columns_in_another_order_are_refused(module):
    table = table_for(module)
    params = module.fit(table, 2, n_starts=2).params
    for kept in params, pickle.loads(pickle.dumps(params)), copy.deepcopy(params):
        for call in module.e_step, module.run:
            with pytest.raises(ValueError, match=r"\['c', 'a', 'b'\].*fitted to \['a', 'b', 'c'\]"):
                call(table[["c", "a", "b"]], kept)
    named, bare = (module.run(X, params, max_iter=0) for X in (table, table.to_numpy()))
    assert_array_equal(named.gamma, bare.gamma)


def test_a_fit_is_kept_without_its_rows(tmp_path):
    params = emlib.fit(emlib.load_faithful(), 2, n_starts=2).params
    np.savez(tmp_path / "fit.npz", columns=params.columns, **params.arrays())
    with np.load(tmp_path / "fit.npz") as saved:
        kept = emlib.GMM(**saved)
    assert kept.columns == ("eruptions", "waiting") and "eruptions, waiting" in repr(kept)
    assert_allclose(kept.Sigma, params.Sigma)
    with pytest.raises(ValueError, match="columns has 1 entries, but the means have 2"):
        emlib.GMM(**params.arrays(), columns=["waiting"])


@pytest.mark.parametrize("module", EVERY, ids=names)
def test_a_fit_prints_as_a_table_with_its_columns_names(module):
    X = np.tile(table_for(module), 3) if module is bernoulli else blobs(D=9)
    trace = module.fit(emlib.Dataset(X, [f"<v{d}>" for d in range(9)]), 2, n_starts=2)
    assert repr(trace).count("<v") == 9 and "cluster 1" in repr(trace) and "…" not in repr(trace)
    assert trace._repr_html_().count("&lt;v") == 9 and "<v" not in trace._repr_html_()


def test_a_row_with_nothing_observed_gets_no_cluster(tmp_path):
    X = blobs()
    X[7] = np.nan
    trace = missing.fit(X, 2, n_starts=2)
    assert "Nothing is observed in row 7." in trace.message
    assert sorted(trace.summary.rows[2][1:]) == ["100", "99"]
    emlib.save_clusters(trace, tmp_path / "clusters.csv")
    with (tmp_path / "clusters.csv").open(encoding="utf-8-sig") as file:
        assert [n for n, row in enumerate(csv.DictReader(file)) if not row["cluster"]] == [7]


def test_one_new_row_is_scored():
    params = missing.fit(blobs(), 2, n_starts=2).params
    gamma = missing.run([[6, np.nan]], params, max_iter=0).gamma
    assert gamma[0, params.mu[:, 0].argmax()] > 0.999


def test_choose_k_with_holes():
    X = np.where(rng(0).random((200, 3)) < 0.1, np.nan, blobs(D=3))
    X[0] = np.nan
    choice = emlib.choose_k(X, range(1, 4), model="missing", n_starts=3)
    N = (~np.isnan(X)).any(axis=1).sum()
    assert choice.K == 2
    assert choice.chosen.bic == pytest.approx(-2 * choice.best.objective + 19 * np.log(N))
    assert emlib.choose_k(X, [1, 2], folds=3, model="missing", n_starts=2).K == 2
    with pytest.raises(ValueError, match="only full covariances"):
        emlib.choose_k(X, [1, 2], "diag", model="missing")


def test_choose_k_for_a_series():
    z = np.cumsum(rng(0).random(600) < 0.1) % 3
    x = 4 * z + rng(1).normal(size=600)
    choice = emlib.choose_k(x, range(2, 5), model="hmm", n_starts=3, tol=1e-4)
    assert (choice.K, choice.chosen.parameters) == (3, 6 + 3 + 3)
    assert emlib.choose_k(x, [2, 3], folds=3, model="hmm", n_starts=3, tol=1e-4).K == 3
    with pytest.raises(ValueError, match="Did you mean 'hmm'"):
        emlib.choose_k(x, model="hm")


def test_the_clusters_of_a_readers_own_model(tmp_path):
    coins = emlib.run(HEADS, np.array([0.6, 0.5]), model=COINS)
    assert emlib.compare_labels(coins, list("BAABA")).misassigned == 0
    with pytest.raises(ValueError, match="no labels"):
        emlib.compare_labels(coins)
    emlib.save_clusters(coins, tmp_path / "coins.csv")
    assert pd.read_csv(tmp_path / "coins.csv")["cluster"].tolist() == [1, 0, 0, 1, 0]

    linkage = emlib.run([125, 18, 20, 34], 0.5, model=LINKAGE)
    with pytest.raises(ValueError, match="this model has none"):
        emlib.compare_labels(linkage, list("abab"))
    with pytest.raises(ValueError, match="this model has none"):
        emlib.save_clusters(linkage, tmp_path / "linkage.csv")
