"""Typing code, checking it in Pyodide, and finding it again."""

import json
import re
from pathlib import Path

import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect
from visiting import cell, press, progress, write
from website import pages, plans

import emlib

LESSONS = {page.name: page for page in pages.lessons("en")}
VERSION_1 = json.loads(Path(__file__).with_name("answers-1.json").read_text("utf-8"))
RIGHT = "def my_update_mu(X, gamma):\n    return gamma.T @ X / gamma.sum(axis=0)[:, None]\n"
WRONG = "def my_update_mu(X, gamma):\n    return gamma.T @ X / len(X)\n"
BROKEN = "def my_update_mu(X, gamma):\n    return gamma @ X\n"
MARKUP = "<img src=x onerror=alert(1)><b id=injected>"


def squeezed(text):
    return "".join(text.replace("`", "").split())


def answer(page, name, code):
    """Writes an answer that has to pass."""
    write(cell(page, name), code)
    results = press(cell(page, name))
    assert results.locator(".verdict.passed").count() == 1, results.inner_text()


def solve(page, name):
    """Gives each exercise on the page its printed solution."""
    solutions = plans.solutions(LESSONS[name])
    for entry in plans.plan(LESSONS[name])["cells"]:
        if entry["check"]:
            stub = entry["code"].replace(entry["check"], "")
            answer(page, entry["id"], f"{stub}\n{solutions[entry['id']]}")
        elif entry["editable"]:
            results = press(cell(page, entry["id"]), "Run")
            assert not results.locator(".error").count(), results.inner_text()


@pytest.mark.parametrize("name", LESSONS)
def test_every_printed_solution_passes(page, visit, name):
    visit(f"{name}.html")
    solve(page, name)


def test_verdicts_are_jupyters_and_the_answer_is_kept(page, visit, server, tmp_path):
    server.sent.clear()
    visit("02_the_means.html")
    exercise = cell(page, "ex-mu")
    expect(exercise.locator(".cm-content")).to_be_visible()
    assert not [path for path, _ in server.sent if "python" in path or "worker" in path]
    exercise.get_by_role("button", name="Check").click()
    expect(page.locator(".python progress")).to_be_visible()
    expect(exercise.locator(".verdict.unattempted")).to_be_visible()
    expect(page.locator(".python")).to_have_count(0)

    for i, (code, status) in enumerate([(WRONG, "failed"), (BROKEN, "failed"), (RIGHT, "passed")]):
        file, scope = tmp_path / f"{i}.py", {"__name__": "__main__"}
        file.write_text(code)
        exec(compile(code, file, "exec"), scope)
        native = emlib.check("update_mu", scope["my_update_mu"])
        write(exercise, code)
        shown = press(exercise).locator(f".verdict.{status}").inner_text()
        assert squeezed(shown)[1:] == squeezed(native.message)

    for path in ("02_the_means.html", "ja/02_the_means.html"):
        visit(path)
        expect(cell(page, "ex-mu").locator(".cm-content")).to_contain_text("gamma.sum(axis=0)")
        expect(page.locator(".sidebar-tree .done")).to_have_text(progress("02_the_means", 1))


def test_a_planted_mistake_runs_before_it_is_checked(page, visit):
    visit("ja/02_the_means.html")
    exercise = cell(page, "mistake")
    saved = exercise.locator(".cell_output").inner_text()
    assert squeezed(press(exercise, "実行").inner_text()) == squeezed(saved)
    verdict = press(exercise, "答え合わせ").locator(".verdict.failed")
    expect(verdict).to_contain_text(re.compile("[ぁ-ん]"))


def test_an_endless_loop_is_stopped(page, visit):
    visit("02_the_means.html")
    exercise = cell(page, "ex-mu")
    write(exercise, "while True:\n    print('again')")
    exercise.get_by_role("button", name="Check").click()
    expect(exercise).to_contain_text("The rest of the output is not shown.")
    exercise.get_by_role("button", name="Stop").click()
    expect(exercise).to_contain_text("Stopped.")

    write(exercise, "def my_update_mu(X, gamma):\n    while True:\n        pass")
    expect(press(exercise).locator(".verdict.failed")).to_contain_text("never ends")
    write(exercise, RIGHT)
    expect(press(exercise).locator(".verdict.passed")).to_be_visible()


def test_errors_are_explained_and_text_stays_text(page, visit):
    visit("01_mixtures.html")
    first, second = cell(page, "ex-gaussian"), cell(page, "ex-e-step")
    rich = f"class A:\n    _repr_html_ = __repr__ = lambda self: {MARKUP!r}\ndisplay(A())"
    raising = f"def my_gaussian(X, mu, Sigma):\n    raise ValueError({MARKUP!r})"
    for code in (f"print({MARKUP!r})", f"exit({MARKUP!r})", MARKUP, rich, raising):
        write(first, code)
        expect(press(first)).to_contain_text(MARKUP)
        expect(page.locator("#injected")).to_have_count(0)
    for code in ("import scipy", "plt.plot([1])"):
        write(first, code)
        expect(press(first).get_by_role("link", name="How to run it in Jupyter")).to_be_visible()
    write(first, "def f():\n    f()\nf()")
    expect(press(first)).to_contain_text("RecursionError")

    write(first, "def my_gaussian(:")
    write(second, "def my_e_step(X, params):\n    return emlib.e_step(X, params)")
    expect(press(second).locator(".verdict.passed")).to_be_visible()
    write(second, "def my_e_step(X, params):\n    return my_gaussian")
    expect(press(second)).to_contain_text("needs an earlier one")


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("link", name="Download notebook").click()
    notebook = nbformat.read(download.value.path(), as_version=4)
    nbformat.validate(notebook)
    return {each.id: each for each in notebook.cells}


def run_lesson_5(cells):
    scope = {"__name__": "__main__"}
    with np.printoptions():
        for name in ("setup", "pieces", "ex-m-step", "ex-loop", "own-run"):
            exec(cells[name].source, scope)
    return scope


def test_lesson_5_plays_the_readers_own_em_and_downloads_it(page, visit, capsys):
    visit("04_the_mixing_weights.html")
    own = "from math import *\nAXIS = 0\nX = None\n\ndef mean(a):\n    print('mine', end='')\n"
    own += "    return [fsum(column) / a.shape[AXIS] for column in a.T]\n\n"
    write(cell(page, "ex-pi"), f"{own}def my_update_pi(gamma):\n    return np.array(mean(gamma))")
    expect(press(cell(page, "ex-pi")).locator(".verdict.passed")).to_be_visible()

    visit("05_em_on_iris.html")
    solve(page, "05_em_on_iris")
    played = cell(page, "own-run").locator(".results")
    expect(played).to_contain_text("mine" * 44 + "Your loop took 44 iterations to ℓ = -190.64")
    played.locator(".em-player").press("End")
    expect(played.locator(".em-phase")).to_contain_text("iteration 44")

    cells, original = downloaded(page), pages.notebook(LESSONS["05_em_on_iris"]).cells
    assert list(cells) == [each.id for each in original]
    run_lesson_5(cells)
    assert "mineYour loop took 44 iterations" in capsys.readouterr().out

    page.get_by_label("Use your answer to 4A").uncheck()
    assert "mine" not in press(cell(page, "own-run"), "Run").locator(".printed").inner_text()


LOG_JOINT = (
    "np.log(params.pi) + np.transpose([emlib.log_gaussian(X, m, S) "
    "for m, S in zip(params.mu, params.Sigma)])"
)
# Each passes alone. They share their helpers' names, return lists, and hold awkward quotes.
STYLES = {
    "01_mixtures": {
        "ex-e-step": "def logsumexp(a):\n    return np.logaddexp.reduce(a, axis=1)[:, None]\n"
        f"def my_e_step(X, params):\n    a = {LOG_JOINT}\n    return np.exp(a - logsumexp(a))",
        "ex-likelihood": "def logsumexp(a):\n    return np.logaddexp.reduce(a)\n"
        f"def my_log_likelihood(X, params):\n    return sum(map(logsumexp, {LOG_JOINT}))",
    },
    "02_the_means": {
        "ex-mu": "def Nk(gamma):\n    r'''\\sum_n \"γ\"'''\n    return gamma.sum(0)[:, None]\n"
        "def my_update_mu(X, gamma):\n    return (gamma.T @ X / Nk(gamma)).tolist()",
    },
    "04_the_mixing_weights": {
        "ex-pi": "tools = {}\ntools['sum'] = np.sum\nNk = lambda gamma: tools['sum'](gamma, 0)\n"
        "def my_update_pi(gamma):\n    return Nk(gamma) / len(gamma)",
    },
}


def test_answers_that_passed_work_together_whatever_their_style(page, visit, capsys):
    for lesson, codes in STYLES.items():
        visit(f"{lesson}.html")
        for name, code in codes.items():
            answer(page, name, code)
    visit("05_em_on_iris.html")
    solve(page, "05_em_on_iris")
    expect(page.get_by_text("no longer passes")).to_have_count(0)
    row = page.locator(".yours li", has_text="my_update_mu")
    row.get_by_text("Code", exact=True).click()
    expect(row.locator("pre")).to_contain_text("Nk(gamma)).tolist()")

    scope = run_lesson_5(downloaded(page))
    printed = capsys.readouterr()
    assert "44 iterations" in printed.out and not printed.err
    assert emlib.check("m_step", scope["my_m_step"]).passed


def store(page, lesson, name, **fields):
    stored = {f"emlib/answers/1/{lesson}/{name}": json.dumps(fields)}
    page.evaluate("stored => Object.assign(localStorage, stored)", stored)


def test_answers_stored_by_the_last_release_work_together_or_give_way(page, visit):
    visit("index.html")
    for lesson, codes in STYLES.items():
        for name, code in codes.items():
            store(page, lesson, name, definitions=code)
    wrong = "def my_update_Sigma(X, gamma, mu):\n    return 0"  # saved beside a right second try
    store(page, "03_the_covariances", "ex-sigma", definitions=wrong)
    visit("05_em_on_iris.html")
    solve(page, "05_em_on_iris")
    expect(cell(page, "ex-m-step").locator(".printed")).to_have_text(
        "Your saved my_update_Sigma no longer passes its check, so the stand-in is used."
    )


@pytest.mark.parametrize(
    "code",
    [
        "def my_update_pi(gamma):\n    return gamma.sum(axis=0)\n"
        "def second_try(gamma):\n    print('mine')\n    return my_update_pi(gamma) / len(gamma)\n"
        "emlib.check('update_pi', my_update_pi)\nemlib.check('update_pi', second_try)",
        "def weights(gamma):\n    print('mine')\n    return gamma.mean(axis=0)\n"
        "emlib.check('update_pi', weights)\nweights = None",
        "def weights(gamma):\n    print('mine')\n    return gamma.mean(axis=0)\n"
        "print(emlib.check('update_pi', weights))",
    ],
    ids=["second try", "renamed", "printed"],
)
def test_the_function_that_was_checked_is_the_one_that_is_kept(page, visit, code):
    visit("04_the_mixing_weights.html")
    answer(page, "ex-pi", code)
    visit("05_em_on_iris.html")
    write(cell(page, "own-run"), "print(my_update_pi(np.eye(2)))")
    expect(press(cell(page, "own-run"), "Run")).to_have_text("mine [0.50 0.50]")


def test_passing_another_exercises_check_does_not_count(page, visit):
    visit("02_the_means.html")
    write(cell(page, "ex-mu"), f"{WRONG}emlib.check('gaussian', emlib.gaussian)")
    expect(press(cell(page, "ex-mu")).locator(".verdict.failed")).to_be_visible()
    expect(page.locator(".sidebar-tree .done")).to_have_count(0)


@pytest.mark.parametrize(
    "trouble",
    [
        "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('No') }})",
        "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }",
    ],
    ids=["forbidden", "full"],
)
def test_without_storage_the_page_says_so_and_works(page, visit, trouble):
    page.add_init_script(trouble)
    page.emulate_media(color_scheme="light")
    visit("02_the_means.html")
    exercise = cell(page, "ex-mu")
    expect(exercise.get_by_text("not letting the site keep your answers")).to_be_visible()
    write(exercise, RIGHT)
    expect(press(exercise).locator(".verdict.passed")).to_be_visible()
    assert downloaded(page)["ex-mu"].source == RIGHT
    page.locator(".theme-toggle:visible").click()
    expect(page.locator("body")).to_have_attribute("data-theme", "dark")


def test_answers_in_format_1_are_read_and_others_are_left_alone(page, visit):
    others = {
        "emlib/answers/2/02_the_means/ex-mu": "?",
        "emlib/answers/1/02_the_means/mistake": "{",
    }
    stored = VERSION_1["stored"] | others
    visit("index.html")
    page.evaluate("stored => Object.assign(localStorage, stored)", stored)
    visit("01_mixtures.html")
    expect(cell(page, "ex-gaussian")).to_contain_text("# not finished, γ")
    visit("02_the_means.html")
    expect(cell(page, "mistake").locator(".cm-content")).to_contain_text("def suspect")
    visit("05_em_on_iris.html")
    expect(page.locator(".yours label")).to_have_text([f"Use your answer to {n}A" for n in (2, 4)])
    assert page.evaluate("({...localStorage})") == stored


def test_the_ids_that_answers_are_kept_under_are_still_there():
    for name, ids in VERSION_1["ids"].items():
        assert set(ids) <= {each["id"] for each in plans.plan(LESSONS[name])["cells"]}, name


def test_starting_again_can_be_undone_and_another_tab_follows(page, context, visit):
    visit("02_the_means.html")
    other = context.new_page()
    other.goto(page.url)
    mirror = cell(other, "ex-mu").locator(".cm-content")
    page.bring_to_front()
    exercise = cell(page, "ex-mu")
    write(exercise, "# an hour's work")
    exercise.get_by_role("button", name="Start again").click()
    expect(exercise.locator(".cm-content")).to_contain_text("def my_update_mu")
    exercise.get_by_role("button", name="Bring my code back").click()
    other.bring_to_front()
    expect(mirror).to_have_text("# an hour's work")


def test_bringing_code_back_leaves_another_tabs_newer_work(page, context, visit):
    visit("02_the_means.html")
    exercise = cell(page, "ex-mu")
    write(exercise, "# older")
    exercise.get_by_role("button", name="Start again").click()
    other = context.new_page()
    other.goto(page.url)
    write(cell(other, "ex-mu"), "# newer")
    page.bring_to_front()
    expect(exercise.locator(".cm-content")).to_have_text("# newer")
    exercise.get_by_role("button", name="Bring my code back").click()
    for tab in (page, other):
        expect(cell(tab, "ex-mu").locator(".versions pre")).to_have_text("# older")
        expect(cell(tab, "ex-mu").locator(".cm-content")).to_have_text("# newer")
