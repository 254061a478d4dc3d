import json
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from hard_data import blobs
from scipy.stats import multivariate_normal

import emlib
from emlib.fitting import selection

CASES = json.loads((Path(__file__).parents[1] / "mclust_reference.json").read_text())["cases"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_parameter_counts_and_bic_match_mclust(case):
    load = emlib.load_iris if case["dataset"] == "iris.csv" else emlib.load_faithful
    data, end, kind = load(*case["columns"]), case["converged"], case["covariance"]
    params, M = emlib.GMM(end["pi"], end["mu"], end["Sigma"]), case["free_parameters"]
    assert selection.free_parameters(case["K"], len(data.columns), kind) == M
    assert selection.bic(data, params, kind) == pytest.approx(case["bic"])
    assert selection.aic(data, params, kind) == pytest.approx(2 * M - 2 * end["log_likelihood"])


def test_bic_finds_the_true_k_and_type():
    X = blobs() @ [[1, 0.8], [0, 0.6]]
    result = emlib.choose_k(X, iter([3, 1, 2, 2]), "all", n_starts=5)
    assert len(result.rows) == 12
    assert (result.K, result.covariance) == (2, "tied")
    assert result.best.params == emlib.fit(X, 2, covariance="tied", n_starts=5).params
    assert "largest K" not in result.summary


def test_leave_one_out_matches_a_direct_calculation():
    X = blobs()[::10]
    others = [np.delete(X, n, axis=0) for n in range(20)]
    gaussians = [multivariate_normal(Y.mean(axis=0), np.cov(Y.T, bias=True)) for Y in others]
    expected = sum(gaussian.logpdf(x) for gaussian, x in zip(gaussians, X, strict=True))
    assert emlib.choose_k(X, [1], folds=20).chosen.held_out == pytest.approx(expected)


def test_cross_validation_chooses_on_sorted_data():
    result = emlib.choose_k(blobs(), [1, 2, 6], folds=2, n_starts=3)
    assert result.K == 2
    assert result.rows[2].log_likelihood > result.chosen.log_likelihood
    assert "held-out" in repr(result)


def test_a_failed_fit_is_shown_as_failed_and_never_chosen():
    data = emlib.Dataset(np.append(np.arange(26) % 2, 1000), ["<i>"])
    result = emlib.choose_k(data, [1, 2, 4], n_starts=3)
    assert result.K == 1 and [row.bic for row in result.rows[1:]] == [None, None]
    assert "2 of the 3 candidates failed" in result.summary
    for shown in (repr(result), result._repr_html_()):
        assert "failed" in shown and "collapsed" in shown and "distinct rows" in shown


def test_each_cause_of_failure_is_given_once():
    shown = repr(emlib.choose_k(np.vstack([blobs(), [1e3, 1e3]]), [1, 2, 3, 70, 80], n_starts=3))
    assert shown.count("row 200") == shown.count("needs at least") == 1
    assert "K = 2, 3 (full): Component" in shown and "K = 70, 80 (full): " in shown
    X = np.column_stack([blobs(), blobs().sum(axis=1)])
    assert repr(emlib.choose_k(X, [1, 2], "all", n_starts=1)).count("linearly dependent") == 1


def test_a_candidate_that_fails_on_a_fold_is_not_chosen():
    X = np.append(blobs()[:100, 0], [50, 51])
    assert emlib.choose_k(X, [1, 2], n_starts=2).K == 2
    result = emlib.choose_k(X, [1, 2], folds=5, n_starts=2)
    assert result.K == 1 and result.rows[1].held_out is None
    assert "row 100" in result.rows[1].failure or "row 101" in result.rows[1].failure


def test_the_edge_of_the_range_and_unconverged_fits_are_pointed_out():
    shown = repr(emlib.choose_k(blobs(), [1, 2], max_iter=3, tol=0))
    assert "largest K" in shown and "not converged" in shown


@pytest.mark.parametrize(
    "options, words",
    [
        ({"Ks": 3}, "must list"),
        ({"Ks": []}, "must list"),
        ({"Ks": count(1)}, "must list"),
        ({"Ks": range(3)}, "Each K"),
        ({"covariance": ["full", "round"]}, "no covariance type 'round'"),
        ({"covariance": []}, "no covariance type"),
        ({"folds": 1}, "folds must be"),
        ({"folds": 201}, "more than X has rows"),
        ({"X": np.ones((9, 2))}, "constant"),
        ({"X": np.arange(100_000), "Ks": [1, 900]}, "past the limit"),
    ],
)
def test_bad_arguments_are_named(options, words):
    with pytest.raises(ValueError, match=words):
        emlib.choose_k(**{"X": blobs(), **options})


def test_an_uncontested_choice_says_so():
    result = emlib.choose_k(np.vstack([blobs(), [1e3, 1e3]]), [1, 2, 3], n_starts=6)
    assert result.K == 1 and "no evidence against more groups" in result.summary
    assert "no evidence" not in emlib.choose_k(blobs(), [1, 2, 3], n_starts=6).summary
