import pickle
import re
from dataclasses import replace

import numpy as np
import pytest

import emlib
from emlib.fitting import limits, progress, restarts

DATA = emlib.Dataset([0, 0.5, 1, 1.5, 10, 11, 12, 30, 32, 35])


def start(mu, variances=(1, 1)):
    return emlib.GMM([0.5, 0.5], mu, variances)


HIGH, LOW = start([5, 32], [25, 4]), start([1, 20], [1, 99])
COLLAPSES, EMPTIES = start([5, 35], [99, 1e-4]), start([5, 1e4])


def best(starts):
    report = restarts.Restarts("log-likelihood", 1e-6, len(DATA))
    winner = None
    for trace in (emlib.run(DATA, start) for start in starts):
        if trace.failure:
            report.failures.append(trace.failure)
        elif report.add(trace):
            winner = trace
    if winner is None:
        raise report.no_sound_fit()
    return replace(winner, restarts=report)


def test_reports_every_run_and_keeps_the_best():
    low, high = sorted((emlib.run(DATA, s) for s in (LOW, HIGH)), key=lambda run: run.objective)
    trace = best(iter([low[0].params, COLLAPSES, high[0].params, EMPTIES, low[0].params]))
    assert trace.params == high.params and len(trace) == len(high)
    optima = [(o.objective, o.runs, o.params) for o in trace.restarts.optima]
    assert optima == [(high.objective, 1, high.params), (low.objective, 2, low.params)]
    assert trace.restarts.summary == (
        "Of 5 starts, 1 ended at the best optimum found, 2 ended lower, 1 collapsed and "
        "1 lost a component."
    )
    assert f"{low.objective:.6g}" in repr(trace.restarts)
    assert f"{low.objective:.6g}" in trace.restarts._repr_html_()


def test_with_no_sound_run_the_commonest_failure_is_raised():
    with pytest.raises(restarts.NoSoundFit, match=r"2 collapsed.*single point \(row 9\)") as caught:
        best([EMPTIES, COLLAPSES, COLLAPSES])
    failure = pickle.loads(pickle.dumps(caught.value))  # as from a parallel grid search
    assert (failure.status, failure.component, failure.rows) == ("collapsed", 1, (9,))


def test_distinct_rows_are_counted_beyond_the_first_few():
    data = emlib.Dataset(np.append(np.zeros(1000), [1, 2]))
    assert len(emlib.kmeans.fit(data, np.int64(3)).params.mu) == 3
    with pytest.raises(ValueError, match=r"distinct rows \(3\)"):
        limits.check_size(data, 4)


def test_the_limit_on_rows_times_components():
    data = emlib.Dataset(np.arange(100_000))
    limits.check_size(data, 500)
    with pytest.raises(ValueError, match="past the limit of 50,000,000"):
        limits.check_size(data, 501)


@pytest.mark.parametrize(
    "model", ["gmm", "map_em", "variational", "missing", "hmm", "kmeans", "bernoulli"]
)
def test_every_fit_shows_a_bar_once_it_has_taken_a_while(model, capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    fit, X = getattr(emlib, model).fit, np.random.default_rng(0).integers(2, size=(60, 3))
    monkeypatch.setattr(progress, "PATIENCE", 1e9)
    fit(X, 2, n_starts=3)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(progress, "PATIENCE", 0)
    trace = fit(X, 2, n_starts=3)
    assert re.search("EM starts.*iteration", capsys.readouterr().err)
    assert pickle.loads(pickle.dumps(trace)).params == trace.params
