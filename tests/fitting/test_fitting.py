import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hard_data import GROUPS, blobs, noise, three_blobs
from sklearn.datasets import load_wine
from sklearn.mixture import GaussianMixture

import emlib
from emlib.fitting.restarts import NoSoundFit
from emlib.gmm import STARTS, TYPES, constrain

CASES = json.loads((Path(__file__).parents[1] / "mclust_reference.json").read_text())["cases"]
CASES = [case for case in CASES if not case["id"].startswith("demo")]  # same data, same optima


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_at_least_as_likely_as_mclust(case):
    load = emlib.load_iris if case["dataset"] == "iris.csv" else emlib.load_faithful
    trace = emlib.fit(load(*case["columns"]), case["K"], covariance=case["covariance"])
    assert "floor" not in trace.message
    assert trace.status == "converged"
    assert trace.objective > case["converged"]["log_likelihood"] - 0.01  # tol stops a little short
    Sigma, pi = trace.params.Sigma, trace.params.pi
    np.testing.assert_allclose(Sigma, constrain(Sigma, pi, case["covariance"]))


@pytest.mark.parametrize("covariance", TYPES)
def test_at_least_as_likely_as_scikit_learn(covariance):
    X = load_wine().data
    theirs = GaussianMixture(3, covariance_type=covariance, random_state=0).fit(X)
    assert emlib.fit(X, 3, covariance=covariance).objective > theirs.score(X) * len(X) - 0.01


def test_at_least_as_likely_as_mclust_on_wine():
    # mclust 6.1.3: Mclust(X, G = 3, modelNames = "VVV")$loglik
    assert emlib.fit(load_wine().data, 3).objective > -2788.43


@pytest.mark.parametrize("covariance", ["full", "tied", "diag"])
def test_units_and_offsets_change_nothing(covariance):
    X, scale, offset = emlib.load_iris().X, np.array([1e-6, 2.54, -1, 1e5]), [0, 1000, -7, 1e6]
    plain, changed = (emlib.fit(Y, 4, 1, covariance, n_starts=15) for Y in (X, X * scale + offset))
    np.testing.assert_allclose(changed.gamma, plain.gamma, atol=1e-6)
    assert changed.message == plain.message.replace("exactly 0.2 ", "exactly 1020000 ")
    assert changed.objective == pytest.approx(plain.objective - 150 * np.log(abs(scale)).sum())


def test_the_seed_decides_everything():
    first, again, other = (emlib.fit(blobs(), 3, seed, n_starts=3) for seed in (5, 5, 6))
    assert first.params == again.params
    assert first[0].params != other[0].params


def test_the_trace_is_a_plain_run_from_its_own_start():
    trace = emlib.fit(emlib.load_faithful(), 2)
    assert emlib.run(trace.data, trace[0].params).params == trace.params
    assert trace.restarts.runs == STARTS
    assert trace.restarts.optima[0].objective == pytest.approx(-1130.264, abs=1e-3)  # mclust


def test_one_component_is_the_sample_mean_and_covariance():
    X = blobs()
    params = emlib.fit(X, 1).params
    np.testing.assert_allclose(params.mu[0], X.mean(axis=0))
    np.testing.assert_allclose(params.Sigma[0], np.cov(X.T, bias=True))


def test_an_unconverged_fit_says_so():
    trace = emlib.fit(emlib.load_iris(), 3, max_iter=2, n_starts=3)
    assert trace.status == "max_iter"
    assert "not converged" in trace.message
    assert "not converged" in repr(trace.restarts)


def test_a_tied_component_on_one_wild_row_is_pointed_out():
    trace = emlib.fit(np.vstack([blobs(), [1e6, 1e6]]), 2, covariance="tied", n_starts=4)
    assert "holds only row 200" in trace.message


def test_groups_that_show_only_in_a_small_difference():
    began = 1.7e9 + 1e6 * noise(0)[:, 0]
    X = np.column_stack([began, began + 100 + 80 * GROUPS + 5 * noise(0)[:, 1]])
    assert emlib.compare_labels(emlib.fit(X, 2, n_starts=6), GROUPS).misassigned == 0


def test_many_groups_are_all_found():
    rng = np.random.default_rng(0)
    z = np.arange(640) % 16
    X = 10 * np.column_stack(divmod(z, 4)) + rng.standard_normal((640, 2))
    assert emlib.compare_labels(emlib.fit(X, 16, n_starts=9), z).misassigned == 0


def large(rare=0):
    rng = np.random.default_rng(1)
    z = np.concatenate([np.arange(30_000 - rare) % 2, np.full(rare, 2)])
    return np.array([[0, 0], [9, 9], [50, -40]])[z] + rng.standard_normal((30_000, 2)), z


def test_a_large_table_is_fitted_in_full_after_a_sample():
    X, z = large()
    trace = emlib.fit(X, 2)
    assert trace.restarts.sample == 2000
    assert "36 starts on a sample of 2,000 rows" in trace.message
    assert trace.objective == pytest.approx(emlib.log_likelihood(X, emlib.m_step(X, np.eye(2)[z])))


@pytest.mark.parametrize("seed", range(3))
def test_a_group_too_rare_for_the_sample_is_found(seed):
    X, z = large(rare=12)
    assert emlib.compare_labels(emlib.fit(X, 3, seed, n_starts=6), z).misassigned == 0


@pytest.mark.parametrize("seed", range(4))
def test_small_distant_groups_in_a_large_table_are_found(seed):
    X, _, rng = three_blobs(seed, 30_000)
    sizes = [40, 15][: 1 + seed % 2]
    X[:40] = rng.normal(15, 0.5, (40, 2))
    if len(sizes) > 1:
        X[40:55] = rng.normal(-12, 0.5, (15, 2))
    trace = emlib.fit(X, 3 + len(sizes), seed, n_starts=3, tol=1e-4)
    assert sorted((30_000 * trace.params.pi).round())[:-3] == sorted(sizes)


def test_a_column_that_is_constant_only_in_the_sample():
    X, z = large()
    X[:, 1] = np.arange(len(X)) == 5
    trace = emlib.fit(X, 2, covariance="tied", n_starts=2)
    assert trace.restarts.sample == 2000
    assert emlib.compare_labels(trace, z).misassigned == 0


def test_a_failure_in_a_large_table_names_the_table_s_own_row():
    X, _ = large()
    X[23_456] = 1e7
    data = replace(emlib.Dataset(X), file_rows=np.arange(len(X)) + 2)
    with pytest.raises(NoSoundFit, match="file row 23458") as caught:
        emlib.fit(data, 2, n_starts=6)
    assert caught.value.rows == (23_456,)


@pytest.mark.parametrize(
    "options, words",
    [
        ({"K": 0}, "K must be a whole number"),
        ({"K": 2.5}, "K must be a whole number"),
        ({"K": 70}, "at least 210 rows"),
        ({"seed": "full"}, "seed must be a whole number"),
        ({"covariance": "diagonal"}, "Did you mean 'diag'"),
        ({"n_starts": 0}, "starts must be a whole number"),
        ({"n_starts": 10**9}, "past the limit"),
        ({"tol": -1}, "tol must be"),
        ({"tol": "small", "X": large()[0]}, "tol must be"),
        ({"max_iter": 1.5}, "max_iter must be"),
        ({"X": [[1, 2, 3]], "K": 1}, "only one row"),
        ({"X": blobs() * 1e-200}, "smaller unit"),
        ({"X": noise(0, 2000), "covariance": "diag"}, "past the limit"),
    ],
)
def test_bad_arguments_are_named(options, words):
    with pytest.raises(ValueError, match=words):
        emlib.fit(**{"X": blobs(), "K": 2, **options})


@pytest.mark.parametrize("seed", range(8))
def test_a_yes_or_no_column_that_follows_the_groups_is_fitted_and_named(seed):
    z = np.arange(200) >= 100
    X = np.random.default_rng(seed).normal(size=(200, 2)) + 6 * z[:, None]
    trace = emlib.fit(np.column_stack([X, z]), 2, n_starts=4)
    assert emlib.compare_labels(trace, z).misassigned == 0
    for value in (0, 1):
        assert f"100 of 100 rows are exactly {value} in column 'x2'" in trace.message


def test_a_yes_or_no_column_that_ignores_the_groups_does_no_harm():
    rng, z = np.random.default_rng(0), np.arange(200) >= 100
    X = np.column_stack([rng.normal(size=(200, 2)) + 6 * z[:, None], rng.integers(2, size=200)])
    assert emlib.compare_labels(emlib.fit(X, 2, n_starts=6), z).misassigned <= 2


def test_a_transposed_table_is_suspected():
    with pytest.raises(ValueError, match=r"components\. Each point is a row: is X transposed"):
        emlib.fit(blobs().T, 2, covariance="diag")


def test_arguments_in_the_wrong_order_are_explained(demo_trace, tmp_path):
    for call, message in [
        (lambda: emlib.save(tmp_path / "em.gif", demo_trace), "Expected a trace"),
        (lambda: emlib.save_clusters(tmp_path / "em.csv", demo_trace), "Expected a trace"),
        (lambda: emlib.compare_labels(demo_trace.data.labels, demo_trace), "fit comes first"),
        (lambda: emlib.sample(demo_trace.params, 5, seed=1.5), "seed must be a whole number"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
