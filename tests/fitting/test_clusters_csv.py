"""The table of clusters: a stored format, to which columns may only be added at the end."""

import csv
from pathlib import Path

import numpy as np
import pytest

import emlib

# What release 0.1.0 wrote for the run below. It is never edited.
RELEASED = Path(__file__).parents[1] / "release" / "clusters-0.1.0.csv"
TABLE = """\
Survey
id,=height,cluster,kind,remark
a1,1.5,10.25,=x,
a2,1.75,11.5,=x,tall
-a3,1.25,9.5,,
a4,NA,10,y,
a5,1.6,12.5,=x,

@a6,5.5,20.5,y,
a7,5.25,23,y,
a8,6.5,21.25,y,
a9,2.9,14.5,y,
"""
START = emlib.GMM([0.5, 0.5], [[2, 11], [5, 20]], [np.diag([2, 9])] * 2)


def read(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, quoting=csv.QUOTE_NONNUMERIC))  # so text and numbers differ


@pytest.fixture
def save(tmp_path):
    def save(text=TABLE, **options):
        (tmp_path / "in.csv").write_text(text)
        reading = {"labels": "kind", "drop_missing": True}
        data = emlib.load_table(tmp_path / "in.csv", "=height", "cluster", **reading)
        emlib.save_clusters(emlib.run(data, START, max_iter=1), tmp_path / "out.csv", **options)
        return read(tmp_path / "out.csv")

    return save


def test_the_id_comes_last_as_text(save):
    assert [line[-1] for line in save()] == [
        "id",
        "a1",
        "a2",
        "'-a3",
        "a5",
        "'@a6",
        "a7",
        "a8",
        "a9",
    ]


def test_every_row_gives_lines_that_stand_level_with_the_original(save):
    _, *lines = save(every_row=True)
    assert [line[0] for line in lines] == list(range(3, 13))
    original = [row.split(",")[0] for row in TABLE.splitlines()[2:]]
    assert [line[-1].lstrip("'") for line in lines] == original
    assert [line[4] for line in lines] == [0, 0, 0, "", 0, "", 1, 1, 1, 0]


@pytest.mark.parametrize(("name", "written"), [("label", "file_label"), ("=id", "'=id")])
def test_the_id_s_name_is_text_and_takes_no_other_column_s(save, name, written):
    header, *_ = save(TABLE.replace("id,", f"{name},"))
    assert header == [*read(RELEASED)[0], written]
