"""`emlib fit`."""

import csv
import os
import subprocess
import sys

import numpy as np
import pytest

import emlib
from emlib.cli import main

FAITHFUL = emlib.load_faithful().X[:100]
TEXT = "n,eruptions,waiting,kind\n" + "".join(
    f"{n},{a},{b},{'long' if a > 3 else 'short'}\n" for n, (a, b) in enumerate(FAITHFUL)
)


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text(TEXT)
    return tmp_path / "in.csv"


def written(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_bic_chooses_k_and_the_summary_holds_the_fit(capsys):
    assert main(["fit", "in.csv", "--max-k", "2", "--labels", "kind"]) == 0
    out = capsys.readouterr().out
    trace = emlib.fit(FAITHFUL, 2)
    assert (
        "Columns used: eruptions, waiting\nLeft out column 'n': it looks like row numbers or codes."
        in out
    )
    assert "BIC chooses K = 2" in out
    assert f"log-likelihood {trace.objective:.3f}" in out
    assert f"{trace.params.mu[0, 1]:.2f} ± {trace.params.Sigma[0, 1, 1] ** 0.5:.2f}" in out
    assert "of 100 points misassigned" in out


def test_options_reach_the_reader_and_the_fit(table, capsys):
    table.write_text(TEXT + "100,NA,50,short\n")
    options = "-k 2 --covariance spherical --columns waiting eruptions --drop-missing --csv out.csv"
    assert main(["fit", "in.csv", *options.split()]) == 0
    assert "Dropped row 102, with missing values." in capsys.readouterr().out
    header, *rows = written("out.csv")
    assert header[:4] == ["file_row", "waiting", "eruptions", "cluster"]
    gamma = emlib.fit(FAITHFUL[:, ::-1], 2, covariance="spherical").gamma
    expected = np.c_[range(2, 102), FAITHFUL[:, ::-1], gamma.argmax(axis=1), gamma, range(100)]
    np.testing.assert_allclose(np.array(rows, float), expected, atol=1e-8)


def test_incomplete_rows_can_be_kept_and_each_gets_a_cluster(table, capsys):
    table.write_text(TEXT + "100,NA,48,short\n101,4.6,,long\n")
    options = "--keep-missing --max-k 2 --labels kind --csv out.csv --out em.html"
    assert main(["fit", "in.csv", *options.split()]) == 0
    data = emlib.load_table(table, keep_missing=True)
    bic = -2 * emlib.missing.fit(data, 2).objective + 11 * np.log(102)
    assert f"{bic:.1f}    ← best" in capsys.readouterr().out
    _, long, short, *_, no_length, no_wait = written("out.csv")
    assert (no_length[1], no_wait[2]) == ("", "")
    assert (no_length[4], no_wait[4]) == (short[4], long[4]) and short[4] != long[4]
    assert main(["fit", "in.csv", "--keep-missing", "--covariance", "diag"]) == 1
    assert "only with full covariances" in capsys.readouterr().err


def test_the_animation_is_written(table):
    assert main(["fit", "in.csv", "-k", "2", "--out", "em.html"]) == 0
    assert "eruptions" in table.with_name("em.html").read_text(encoding="utf-8")


def test_the_animation_travels_and_names_its_file(monkeypatch):
    saved = []
    monkeypatch.setattr(emlib, "save", lambda run, _, title: saved.append((run.iterations, title)))
    assert main(["fit", "in.csv", "-k", "2", "--out", "em.html"]) == 0
    assert saved[0][0] >= 8 and saved[0][1] == "in.csv"


def test_the_verdict_and_a_refusal_are_said_once(table, capsys):
    table.write_text("a,b\n1.5,2\n2.5,7\n4.25,1\n3,3.5\n")
    assert main(["fit", "in.csv"]) == 0
    out = capsys.readouterr().out
    assert out.count("BIC chooses") == out.count("candidates failed") == 1
    failures = [row.failure for row in emlib.choose_k(emlib.load_table(table)).rows if row.failure]
    assert len(failures) > 2 and out.count(failures[0]) == 1 and failures[-1] not in out


def test_text_stays_text_in_a_spreadsheet(table):
    text = TEXT.replace("eruptions", "=1+1").replace("waiting", "cluster")
    table.write_text(text.replace("long", "@SUM(A1)").replace("short", '"-2+3,""x"""'))
    options = "-k 2 --columns =1+1 cluster --labels kind --csv out.csv"
    assert main(["fit", "in.csv", *options.split()]) == 0
    header, *rows = written("out.csv")
    assert header[:5] == ["file_row", "'=1+1", "cluster", "label", "em_cluster"]
    assert {row[3] for row in rows} == {"'@SUM(A1)", '\'-2+3,"x"'}


@pytest.mark.parametrize("option", ["--csv", "--out"])
@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_the_input_is_never_overwritten(table, capsys, option, link):
    name = str(table) if link is None else f"other.{'csv' if option == '--csv' else 'gif'}"
    if link:
        link(table, name)
    assert main(["fit", "in.csv", "-k", "2", "--overwrite", option, name]) == 1
    assert "is the file being read" in capsys.readouterr().err
    assert table.read_text() == TEXT


def test_another_table_is_replaced_only_on_request(table):
    table.with_name("out.csv").write_text("mine")
    assert main(["fit", "in.csv", "-k", "1", "--csv", "out.csv"]) == 1
    assert written("out.csv") == [["mine"]]
    assert main(["fit", "in.csv", "-k", "1", "--csv", "out.csv", "--overwrite"]) == 0
    assert len(written("out.csv")) == 101


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("fit absent.csv", "no such file"),
        ("fit in.csv --columns wating", "Did you mean 'waiting'"),
        ("fit in.csv --out em.jpg", "must end in one of"),
        ("fit in.csv --csv out.xlsx", "must end in .csv"),
        ("fit in.csv --csv nowhere/out.csv", "no folder"),
        ("demo --out em.jpg", "must end in one of"),
        ("lessons in.csv", "is a file"),
        ("lessons in.csv/inside", "in.csv"),
        ("lab one two", "Name one folder"),
    ],
)
def test_an_error_is_one_line_and_comes_before_any_work(capsys, arguments, message):
    assert main(arguments.split()) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert err.startswith("emlib: ") and message in err
    assert os.listdir() == ["in.csv"]


def test_a_failed_fit_writes_nothing(capsys):
    assert main(["fit", "in.csv", "-k", "500", "--csv", "out.csv"]) == 1
    assert "more components than" in capsys.readouterr().err
    assert os.listdir() == ["in.csv"]


@pytest.mark.parametrize("arguments", ["fit in.csv -k 0", "fit in.csv --colums a", "lessons", "x"])
def test_bad_arguments(arguments):
    with pytest.raises(SystemExit, match="2"):
        main(arguments.split())


def test_a_terminal_that_cannot_show_the_names(table):
    table.write_text(TEXT.replace("waiting", "待ち時間"), encoding="utf-8-sig")
    command = [sys.executable, "-m", "emlib", "fit", "in.csv", "-k", "1"]
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert r"eruptions, \u5f85" in result.stdout


def test_the_demo_does_not_replace_an_animation_that_was_not_named(table, capsys):
    table.with_name("em.gif").write_text("mine")
    assert main(["demo"]) == 1
    assert "--out em.gif" in capsys.readouterr().err
    assert table.with_name("em.gif").read_text() == "mine"
