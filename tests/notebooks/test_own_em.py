"""What lessons 5 and 14 claim of code that the lessons themselves do not run."""

import re

import nbformat
import numpy as np
import pytest
import twins

import emlib


def sources(name):
    """Each cell's code by its id. For a Markdown cell, that is its blocks of Python."""
    cells = nbformat.read(twins.NOTEBOOKS / name, as_version=4).cells
    return {cell.id: "\n".join(twins.programs(cell)) for cell in cells}


def run(name, *ids):
    scope, cells = {"__name__": "__main__"}, sources(name)
    with np.printoptions():
        for id in ("setup", *ids):
            exec(cells[id], scope)
    return scope


def test_the_scikit_learn_call_reaches_the_same_fit(capsys):
    run("05_em_on_iris.ipynb", "four", "scikit-learn")
    assert re.findall(r"-\d+\.\d+", capsys.readouterr().out) == ["-180.19", "-180.19"]


def test_the_solutions_loop_is_replayed_and_passes(capsys):
    run("05_em_on_iris.ipynb", "pieces", "ex-m-step-solution", "ex-loop-solution", "own-run")
    printed = capsys.readouterr().out
    assert "44 iterations to ℓ = -190.64" in printed and "No bug found" in printed


def test_the_t_distribution_resists_the_outlier():
    trace = run("14_your_own_model.ipynb", "ex-t-solution")["trace"]
    assert 1 < trace.params["mu"] < 4 and trace.q[-1] < trace.q[:-1].min() / 5
    assert emlib.diagnose(trace).passed


def test_one_hidden_factor_is_the_first_principal_component():
    scope = run("14_your_own_model.ipynb", "ex-ppca-solution")
    model = emlib.Model(scope["ppca_e_step"], scope["ppca_m_step"], scope["ppca_objective"])
    X = emlib.load_iris().X - emlib.load_iris().X.mean(axis=0)
    w = emlib.run(X, {"w": np.ones(4), "var": 1.0}, model=model).params["w"]
    assert abs(w @ np.linalg.svd(X)[2][0]) == pytest.approx(np.linalg.norm(w))
