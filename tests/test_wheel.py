"""The wheel, built for real and run from outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
LESSONS = {
    path.relative_to(ROOT / "notebooks").as_posix()
    for pattern in ("[0-9]*.ipynb", "ja/[0-9]*.ipynb", "*.gif", "ja/*.gif")
    for path in (ROOT / "notebooks").glob(pattern)
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The unpacked wheel of a copy of the checkout in which Jupyter has left a checkpoint."""
    home = tmp_path_factory.mktemp("wheel")
    copy = home / "checkout"
    for name in ("emlib", "notebooks", "docs"):
        shutil.copytree(ROOT / name, copy / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    (copy / "notebooks" / ".ipynb_checkpoints").mkdir(exist_ok=True)
    (copy / "notebooks" / ".ipynb_checkpoints" / "00-checkpoint.ipynb").write_text("{}")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", str(home)]
    subprocess.run(build, cwd=copy, check=True, capture_output=True)
    with zipfile.ZipFile(next(home.glob("*.whl"))) as wheel:
        wheel.extractall(home / "site")
    shutil.rmtree(copy)
    return home / "site"


def files(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {p.relative_to(folder).as_posix() for p in paths if "__pycache__" not in p.parts}


def emlib(site, folder, *arguments):
    # The checkout is installed too, so make sure that it is the wheel's copy that runs.
    code = f"import emlib.cli as c; assert c.__file__.startswith({str(site)!r}); exit(c.main())"
    environment = {**os.environ, "PYTHONPATH": str(site)}
    command = [sys.executable, "-c", code, *arguments]
    subprocess.run(command, cwd=folder, env=environment, check=True)


def test_it_carries_the_data_the_player_and_the_lessons(site):
    carried = files(site / "emlib")
    needed = {"__init__.pyi", "py.typed", "data/iris.csv", "data/table/iris_spreadsheet.csv"}
    needed |= {f"data/{path.name}" for path in (ROOT / "emlib/data").glob("*.csv")}
    needed |= {f"views/web/{name}" for name in files(ROOT / "emlib/views/web")}
    needed |= {f"notebooks/{name}" for name in LESSONS}
    assert needed <= carried
    assert not [name for name in carried if "checkpoint" in name]
    assert {path.name.split("-")[0] for path in site.iterdir()} == {"emlib", "prml_em"}
    assert "emlib = emlib.cli:main" in next(site.glob("*/entry_points.txt")).read_text()


def test_it_declares_and_credits_other_people_s_work(site):
    (info,) = site.glob("*.dist-info")
    metadata = (info / "METADATA").read_text(encoding="utf-8").splitlines()
    assert "License-Expression: MIT AND OFL-1.1 AND CC-BY-4.0" in metadata
    for name, words in {
        "LICENSE": ["MIT"],
        "docs/data.md": ["Alpaydin", "creativecommons.org/licenses/by/4.0", "with these changes"],
        "emlib/views/web/math-font-licence.txt": ["STIX Fonts Project", "Open Font License"],
    }.items():
        text = (info / "licenses" / name).read_text(encoding="utf-8")
        assert f"License-File: {name}" in metadata and all(word in text for word in words)


def test_lessons(site, tmp_path):
    emlib(site, tmp_path, "lessons", "mine")
    assert files(tmp_path / "mine") == {*LESSONS, ".emlib-copies.json"}
    assert "12_your_own_data.ipynb" in LESSONS


def test_demo(site, tmp_path):
    emlib(site, tmp_path, "demo", "--out", "em.html")
    assert "petal_width" in (tmp_path / "em.html").read_text(encoding="utf-8")
    emlib(site, tmp_path, "demo", "--out", "em.png")
    with Image.open(tmp_path / "em.png") as picture:
        assert picture.width > 1000
