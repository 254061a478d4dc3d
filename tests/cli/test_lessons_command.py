"""`emlib lessons` and `emlib lab`."""

import json
import os
import socket
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import nbformat
import pytest
from serving import listening

from emlib.cli import copies, lessons, main

NAMES = ["00_a.ipynb", "01_b.ipynb", "iris.gif", "ja/00_a.ipynb", "ja/01_b.ipynb"]


@pytest.fixture
def source(tmp_path, monkeypatch):
    for name in [*NAMES, ".ipynb_checkpoints/00_a-checkpoint.ipynb", "Untitled.ipynb"]:
        path = tmp_path / "source" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(name)
    monkeypatch.setattr(lessons, "originals", lambda: tmp_path / "source")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "source"


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    files = (path for path in files if path.name != copies.RECORD)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


@pytest.mark.parametrize(("lang", "first"), [("en", "00_a.ipynb"), ("ja", "ja/00_a.ipynb")])
def test_both_languages_are_copied_and_the_chosen_one_comes_first(source, capsys, lang, first):
    assert main(["lessons", "new/mine", "--lang", lang]) == 0
    assert contents("new/mine") == {name: name for name in NAMES}
    advice = {"en": "Start with {}", "ja": "{} から始めてください"}[lang]
    assert advice.format(Path("new/mine", first)) in capsys.readouterr().out


def test_work_is_kept_and_only_what_is_missing_comes_back(source, capsys):
    main(["lessons", "mine"])
    Path("mine/00_a.ipynb").write_text("my work")
    Path("mine/01_b.ipynb").unlink()
    capsys.readouterr()
    main(["lessons", "mine", "--lang", "ja"])
    assert contents("mine") == {name: name for name in NAMES} | {"00_a.ipynb": "my work"}
    out = capsys.readouterr().out
    assert "mine に 1 個のファイルをコピーしました。" in out
    assert [line for line in out.splitlines() if line.startswith(" ")] == ["  00_a.ipynb"]


def test_untouched_copies_follow_the_originals_and_others_never_do(source, capsys):
    main(["lessons", "mine"])
    mine = {"01_b.ipynb": "my work", "02_notes.ipynb": "my own notebook"}
    for name, text in mine.items():
        Path("mine", name).write_text(text)
    for release in ("second", "third"):
        for name in NAMES:
            (source / name).write_text(release)
        capsys.readouterr()
        assert main(["lessons", "mine"]) == 0
        assert contents("mine") == dict.fromkeys(NAMES, release) | mine
        out = capsys.readouterr().out
        assert "up to date: 4." in out and "  01_b.ipynb" in out and "02_notes" not in out


def test_a_lesson_that_was_split_goes_only_if_it_is_untouched(source, capsys):
    main(["lessons", "mine"])
    Path("mine/ja/01_b.ipynb").write_text("my work")
    for name in ("01_b.ipynb", "ja/01_b.ipynb"):
        (source / name).rename(source / name.replace("_b", "_c"))
    capsys.readouterr()
    main(["lessons", "mine"])
    found = contents("mine")
    assert "01_b.ipynb" not in found and "01_c.ipynb" in found
    assert found["ja/01_b.ipynb"] == "my work"
    out = capsys.readouterr().out
    assert "replaced them:\n  01_b.ipynb\n" in out and "still run:\n  ja/01_b.ipynb\n" in out


@pytest.mark.parametrize("record", [None, "", "[1]", '{"00_a.ipynb": []}'])
def test_copies_with_no_usable_record_are_kept(source, record):
    held = {"00_a.ipynb": "an old lesson", "11_x.ipynb": "a lesson that has since been split"}
    Path("mine").mkdir()
    for name, text in held.items():
        Path("mine", name).write_text(text)
    if record is not None:
        Path("mine", copies.RECORD).write_text(record)
    assert main(["lessons", "mine"]) == 0
    assert contents("mine") == {name: name for name in NAMES} | held


def test_a_record_from_release_0_2_0_is_understood(source):
    Path("mine").mkdir()
    held = {"00_a.ipynb": b"old\r\n", "01_b.ipynb": b"run\n", "11_x.ipynb": b"old\n"}
    for name, content in held.items():
        Path("mine", name).write_bytes(content)
    record = dict.fromkeys(held, "01d09d19c2139a46aebf")  # what it recorded for "old\n"
    Path("mine/.emlib-copies.json").write_text(json.dumps(record))
    assert main(["lessons", "mine"]) == 0
    assert contents("mine") == {name: name for name in NAMES} | {"01_b.ipynb": "run\n"}


def test_a_protected_or_linked_copy_is_left_alone(source):
    main(["lessons", "mine"])
    Path("mine/00_a.ipynb").chmod(0o444)
    Path("mine/01_b.ipynb").rename("elsewhere")
    Path("mine/01_b.ipynb").symlink_to("../elsewhere")
    for name in NAMES[:2]:
        (source / name).write_text("new")
    assert main(["lessons", "mine"]) == 0
    assert contents("mine") == {name: name for name in NAMES}


def test_a_failed_copy_leaves_no_half_lesson(tmp_path):
    with pytest.raises(TypeError):
        copies._write(tmp_path / "00_a.ipynb", "text, which cannot be written as bytes")
    assert contents(tmp_path) == {}


def cells(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    return notebook.cells


def test_no_solutions_drops_those_cells_and_no_others(tmp_path):
    assert main(["lessons", str(tmp_path), "--no-solutions"]) == 0
    dropped = 0
    for name in copies.lesson_files(lessons.originals()):
        if name.endswith(".ipynb"):
            whole, bare = cells(lessons.originals() / name), cells(tmp_path / name)
            assert bare == [c for c in whole if "solution" not in c.metadata.get("tags", [])]
            dropped += len(whole) - len(bare)
    assert dropped > 50


@pytest.fixture
def publish(source):
    def publish(question, names=NAMES):
        answer = nbformat.v4.new_markdown_cell("forty-two", metadata={"tags": ["solution"]})
        lesson = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(question), answer])
        for name in set(names) - {"iris.gif"}:
            nbformat.write(lesson, source / name)

    publish("first")
    return publish


@pytest.mark.parametrize("record_is_lost", [False, True])
def test_the_solutions_do_not_come_back(publish, record_is_lost):
    main(["lessons", "group", "--no-solutions"])
    if record_is_lost:  # as when the notebooks are handed round without the hidden file
        Path("group", copies.RECORD).unlink()
        main(["lessons", "group"])
    Path("group/01_b.ipynb").unlink()
    publish("second", [*NAMES, "02_new.ipynb"])
    assert main(["lessons", "group"]) == 0
    texts = [text for name, text in contents("group").items() if name != "iris.gif"]
    assert len(texts) == 5 and all("second" in t and "forty-two" not in t for t in texts)


def test_solutions_that_cannot_be_taken_out_are_an_error(publish, source, capsys):
    main(["lessons", "mine"])
    work = Path("mine/01_b.ipynb").read_text().replace("first", "my work")
    Path("mine/01_b.ipynb").write_text(work)
    assert main(["lessons", "mine", "--no-solutions"]) == 1
    assert "01_b.ipynb" in capsys.readouterr().err
    assert [text for text in contents("mine").values() if "forty-two" in text] == [work]
    before = contents(source)
    assert main(["lessons", str(source), "--no-solutions"]) == 1
    assert contents(source) == before


@pytest.mark.parametrize(
    ("arguments", "folder", "options"),
    [
        ("", "em-lessons", ""),
        ("--port 9999", "em-lessons", "--port 9999"),
        ("mine --port 9999", "mine", "--port 9999"),
        ("--port 9999 mine", "mine", "--port 9999"),
        ("--port=9999 mine", "mine", "--port=9999"),
        ("--no-browser mine --lang ja", "mine", "--no-browser"),
        ("--lang ja mine --log-level DEBUG -y", "mine", "--log-level DEBUG -y"),
    ],
)
def test_options_are_passed_on(monkeypatch, arguments, folder, options):
    calls = []
    monkeypatch.setattr(lessons, "lab", lambda *arguments: calls.append(arguments))
    assert main(["lab", *arguments.split()]) == 0
    assert calls == [(Path(folder), "ja" if "ja" in arguments else "en", options.split(), False)]


@pytest.mark.parametrize("user", [0, 1000])
def test_root_is_allowed_only_where_needed_and_no_option_is_doubled(monkeypatch, user):
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    first = Path("ja/00_a.ipynb")
    options = lessons.lab_options(Path("mine"), first, [])
    assert ("--allow-root" in options) == (user == 0)
    assert "--LabApp.default_url=/lab/tree/ja/00_a.ipynb" in options
    own = ["--allow-root", "--LabApp.default_url=/lab"]
    assert lessons.lab_options(Path("mine"), first, own)[1:] == own


def test_lab_really_starts_on_loopback_with_a_token_and_this_kernel(tmp_path):
    stale = tmp_path / "data" / "kernels" / "python3"
    stale.mkdir(parents=True)
    (stale / "kernel.json").write_text('{"argv": ["elsewhere"], "display_name": "Stale"}')
    environment = {name: value for name, value in os.environ.items() if "JUPYTER" not in name}
    for name in ("data", "config", "runtime"):
        environment[f"JUPYTER_{name.upper()}_DIR"] = str(tmp_path / name)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "emlib", "lab", "--no-browser", "--port", str(port)]
    log = tmp_path / "log"
    with log.open("w") as file:
        server = subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=file, stderr=file)
    try:
        info = listening(server, tmp_path / "runtime", log)
        assert "is running at" in log.read_text()
        # Node reads our package.json for JupyterLab's scripts too, as .venv lies beneath it.
        assert "node:internal" not in log.read_text()
        assert info["pid"] == server.pid
        assert (info["hostname"], info["port"]) == ("localhost", port)

        def get(path, token=info["token"]):
            connection = HTTPConnection("127.0.0.1", port, timeout=60)
            connection.request("GET", f"{path}?token={token}")
            with connection.getresponse() as response:
                body = response.read()
            connection.close()
            return response.status, body

        first = min(lessons.originals().glob("[0-9]*.ipynb")).name
        assert f"/lab/tree/{first}?token=" in log.read_text()
        assert get(f"/api/contents/{first}")[0] == 200
        assert get(f"/api/contents/{first}", token="")[0] == 403
        kernel = json.loads(get("/api/kernelspecs/python3")[1])["spec"]
        assert "ipykernel_launcher" in kernel["argv"]
    finally:
        server.terminate()
        server.wait(60)
