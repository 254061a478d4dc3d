"""Lessons 0 to 5: the arithmetic that is written out by hand, and the reader's own loop."""

import re
from pathlib import Path

import nbformat
import numpy as np
import pytest
from scipy.stats import binom, norm

import emlib

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
SIX = np.array([1.0, 2, 3, 4, 7, 9])
GUESS = emlib.GMM([0.5, 0.5], [2, 6], [4, 4])


def sources(lesson):
    (path,) = NOTEBOOKS.glob(f"{lesson}_*.ipynb")
    return {cell.id: cell.source for cell in nbformat.read(path, as_version=4).cells}


def assert_tables_show(text, wanted):
    """Each table row's decimals, after its label, are `wanted` to the digits that are shown."""
    rows = [line.split("|", 2)[2] for line in text.splitlines() if line.startswith("|")]
    shown = [found for row in rows if (found := re.findall(r"−?\d+\.\d+", row))]
    for row, values in zip(shown, wanted, strict=True):
        for number, value in zip(row, values, strict=True):
            digits = len(number.partition(".")[2])
            assert float(number.replace("−", "-")) == round(value, digits), row


def iteration(params):
    """The rows of lesson 0's two tables, and the new parameters."""
    heights = params.pi[:, None] * norm.pdf(SIX, params.mu, np.sqrt(params.Sigma[:, 0]))
    gamma = heights / heights.sum(axis=0)
    new, rows = emlib.m_step(SIX, gamma.T), [*heights, heights.sum(axis=0), *gamma]
    for g, pi, mu, var in zip(gamma, new.pi, new.mu.ravel(), new.Sigma.ravel(), strict=True):
        rows.append([*g, g.sum(), g.sum(), pi])
        for terms, result in ((g * SIX, mu), (g * (SIX - mu) ** 2, var)):
            rows.append([*terms, terms.sum(), terms.sum(), g.sum(), result])
    return rows, new


@pytest.mark.parametrize("folder", ["", "ja/"])
def test_every_number_in_the_tables_is_right(folder):
    first, once = iteration(GUESS)
    second, _ = iteration(once)
    assert_tables_show(sources(folder + "00")["first-iteration"], first)
    assert_tables_show(sources(folder + "00")["second-iteration-answer"], second)

    mu, var = once.mu.ravel(), once.Sigma.ravel()
    density = norm.pdf(4, mu, np.sqrt(var))
    joint, total = once.pi * density, np.full(2, once.pi @ density)
    columns = [mu, var, once.pi, density, joint, joint, total, joint / total]
    assert_tables_show(sources(folder + "01")["bayes"], np.transpose(columns))

    g, d = emlib.e_step(SIX, GUESS)[:, 0], SIX - mu[0]
    count, old, new, squares = ([*t, t.sum()] for t in (g, g * (SIX - 2), g * d, g * d**2))
    assert_tables_show(sources(folder + "02")["by-hand"], [count, old, new])
    assert_tables_show(sources(folder + "03")["plan"], [count, d, squares])


@pytest.mark.parametrize("folder", ["", "ja/"])
def test_the_scatter_by_hand_is_right(folder):
    X, g = np.array([[1, 1], [4, 4], [6, 2]]), np.array([1, 0.5, 0.5])
    d = X - np.average(X, axis=0, weights=g)
    rows = g[:, None] * np.column_stack([np.ones(3), d[:, 0] ** 2, d.prod(axis=1), d[:, 1] ** 2])
    assert_tables_show(sources(folder + "03")["guess"], [*rows, rows.sum(axis=0)])


def test_the_two_coins_end_where_the_text_says_and_that_is_the_maximum():
    cells, scope = sources("00"), {"np": np}
    exec(cells["coins-loop"], scope)
    assert "about {:.2f} and {:.2f}".format(*scope["mu"]) in cells["flowers-text"]
    grid = np.arange(1, 100) / 100
    chance = binom.pmf(scope["heads"], 10, grid)  # (rounds, grid)
    ell = np.log(chance[:, :, None] + chance[:, None, :]).sum(axis=0)
    best = grid[sorted(np.unravel_index(ell.argmax(), ell.shape))]
    assert np.allclose(best, scope["mu"], atol=0.01)


def loop(means):
    scope = {}
    source = sources("00")["loop"].replace("[2.0, 6.0]", str(means))
    with np.printoptions(), np.errstate(all="ignore"):
        exec(source, scope)
    return scope


def test_the_twenty_lines_stand_alone_and_agree_with_the_library():
    source = sources("00")["loop"]
    assert len(source.splitlines()) == 20 and "emlib" not in source
    ours = loop([2.0, 6.0])
    end = emlib.run(SIX, GUESS, tol=0, max_iter=ours["i"]).params
    assert np.allclose(
        [ours["pi"], ours["mu"], ours["var"]], [end.pi, end.mu[:, 0], end.Sigma.ravel()]
    )


def test_other_guesses_end_as_exercise_0B_says():
    usual, slow = loop([2.0, 6.0]), loop([1.0, 2.0])
    assert slow["i"] > usual["i"] and np.allclose(slow["mu"], usual["mu"], atol=0.01)
    assert np.allclose(loop([4.0, 4.0])["mu"], SIX.mean())
    assert np.isnan(loop([6.0, 12.0])["ell"])


def solved_lesson_5(*changes):
    cells, scope = sources("05"), {"__name__": "__main__"}
    names = ("ex-m-step-solution", "ex-loop-solution", "ex-class-solution")
    code = "".join(re.search(r"```python\n(.*?)```", cells[name], re.S)[1] for name in names)
    for old, new in changes:
        assert old in code
        code = code.replace(old, new)
    with np.printoptions():
        exec("\n".join([cells["setup"], cells["pieces"], code, cells["own-run"]]), scope)
    return scope


def test_lesson_5_plays_the_readers_own_loop(capsys):
    scope = solved_lesson_5()
    assert "44 iterations to ℓ = -190.64" in capsys.readouterr().out
    assert scope["mine"].status == "converged"
    assert np.allclose(scope["mine"].objectives, emlib.run(*emlib.iris_demo()).objectives)
    assert solved_lesson_5(("range(1000)", "range(3)"))["mine"].iterations == 3


@pytest.mark.parametrize(
    ("diagnosis", "old", "new"),
    [
        ("not_fitted", "self.params = my_em(X, self.start, self.tol)", "self.params = self.start"),
        ("wrong_axis", "argmax(axis=1)", "argmax(axis=0)"),
        ("total", "self.params) / len(X)", "self.params)"),
        ("training_points", "name)(new)", "name)(X)"),
    ],
)
def test_a_faulty_class_is_diagnosed(diagnosis, old, new):
    verdict = emlib.check("mixture_class", solved_lesson_5((old, new))["use_mixture"])
    assert list(verdict.diagnoses) == [diagnosis], verdict.message
