"""The upload button, given files as the browser would give them."""

from types import SimpleNamespace

import numpy as np
import pytest

import emlib
from emlib.data.table import EXAMPLE
from emlib.views.widgets import upload


def send(widget, name, content):
    for offset in range(0, len(content) or 1, 1000):
        piece = {"name": name, "size": len(content), "offset": offset}
        widget._receive(widget.form, piece, [memoryview(content[offset : offset + 1000])])


@pytest.fixture
def widget():
    widget = emlib.upload()
    yield widget
    widget.close()


def choose(widget, **options):
    widget._receive(widget.form, options, [])


def ticks(widget):
    return {c["name"]: c["ticked"] for c in widget.form.state["columns"] if c["numeric"]}


def test_a_file_goes_into_the_explorer_once_its_gaps_are_dropped(widget):
    assert widget.data is None
    send(widget, "mine.csv", EXAMPLE.read_bytes())
    assert widget.message.startswith("mine.csv: Row 27, column 'Sepal width': the value is missing")
    choose(widget, drop_missing=True)
    choose(widget, labels="Species")
    expected = emlib.load_table(EXAMPLE, labels="Species", drop_missing=True)
    np.testing.assert_array_equal(widget.data.X, expected.X)
    np.testing.assert_array_equal(widget.explorer.data.labels, expected.labels)
    assert widget.children[1:] == (widget.explorer,)
    assert repr(widget.data).startswith("mine.csv") and "Dropped rows 27, 92" in widget.message
    choose(widget, keep_missing=True)
    assert (len(widget.data), len(widget.explorer.data)) == (150, 148)


def test_after_a_refusal_the_next_cell_stops(widget):
    send(widget, "good.csv", b"a\n1.5\n2.5\n7\n8\n3.25\n9")
    assert widget.explorer.data.columns == ("a",)
    send(widget, "bad.csv", b"a\n1.5\nlost\n7\n8")
    assert (widget.explorer, len(widget.children)) == (None, 1)
    with pytest.raises(ValueError, match=r"bad\.csv: Row 3, column 'a': 'lost' is not a number"):
        _ = widget.data


def test_a_column_that_spoils_the_file_can_be_unticked(widget):
    send(widget, "a.csv", b"id,a,b\n1,1.5,2\n2,2.5,lost\n3,7,3\n4,8,9")
    assert widget.form.state["problem"] and ticks(widget) == {"id": False, "a": True, "b": True}
    choose(widget, columns=["a"])
    assert widget.data.columns == ("a",) and ticks(widget) == {"id": False, "a": True, "b": False}
    choose(widget, columns=[])
    assert widget.message == "a.csv: Tick at least one column."


def test_questions_are_controls_and_answers_last_for_one_file(widget):
    send(widget, "a.csv", b"kind;2010;2020\nx;1.200;5\ny;850;7\nx;2.450;3\ny;990;9")
    for answer in ("Names", "1200"):
        assert "=" not in widget.message and "--" not in widget.message
        offered = {
            text: options for text, options, _ in widget.form.state["questions"][-1]["answers"]
        }
        choose(widget, **offered[answer])
    choose(widget, labels="kind")
    assert widget.data.X[:, 0].tolist() == [1200, 850, 2450, 990]
    send(widget, "b.csv", b"Title,\na,b\n1.200,5\n3.125,2\n2.450,9")
    assert widget.data.X[:, 0].tolist() == [1.2, 3.125, 2.45]
    assert widget.data.labels is None and widget.form.state["questions"] == []


def test_the_explorer_opens_on_the_groups_that_are_there(widget):
    z = np.arange(200) % 4
    X = np.array([[0, 0], [12, 0], [0, 12], [12, 12]])[z] + np.random.default_rng(0).normal(
        size=(200, 2)
    )
    send(widget, "a.csv", "\n".join(["a,b", *(f"{a:.2f},{b:.2f}" for a, b in X)]).encode())
    assert len(widget.explorer.start.pi) == 4
    assert emlib.compare_labels(widget.explorer.trace, z).misassigned == 0


def test_the_explorer_does_not_open_on_a_collapse_where_values_are_tied(widget):
    spend = [0] * 60 + np.random.default_rng(0).normal(40, 8, 40).round(2).tolist()
    send(widget, "a.csv", "\n".join(map(str, ["spend", *spend])).encode())
    assert widget.explorer.trace.status == "converged"
    assert emlib.compare_labels(widget.explorer.trace, np.array(spend) > 0).misassigned == 0


def test_arguments_reach_the_reader():
    widget = emlib.upload("b", decimal=",", labels="k")
    send(widget, "a.csv", b"a;b;k\n1;1.234;x\n5;7;y\n3;2.000;x\n9;50;y")
    assert widget.data.X[:, 0].tolist() == [1234, 7, 2000, 50]
    assert widget.data.labels.tolist() == list("xyxy")


def test_without_a_kernel_it_says_what_it_is(widget):
    assert widget._repr_mimebundle_()[0]["text/plain"].startswith("Upload button.")


def test_an_empty_file_and_a_huge_one_are_refused(widget):
    send(widget, "empty.csv", b"")
    assert widget.message == "empty.csv: The file is empty."
    widget._receive(widget.form, {"name": "huge.csv", "size": 10**9, "offset": 0}, [])
    choose(widget, drop_missing=True)
    assert widget.message.startswith("huge.csv: It has 1,000,000,000 bytes, and the limit is")


def offered(widget):
    answers = widget.form.state["questions"][-1]["answers"]
    return {text: options for text, options, _ in answers}


def test_a_row_or_a_column_in_doubt_is_a_question(widget):
    rows = [f"{4 + n},{n * n % 7}.5,p{n}" for n in range(15)]
    send(widget, "a.csv", "\n".join(["age,b,who", *rows, "19,9.25,ALL"]).encode())
    choose(widget, **offered(widget)["Data"])
    assert widget.form.state["problem"]
    choose(widget, **offered(widget)["Leave out"])
    assert widget.data.X.shape == (16, 1) and ticks(widget) == {"age": False, "b": True}
    choose(widget, **offered(widget)["Take"])
    assert widget.data.X.shape == (16, 2) and ticks(widget) == {"age": True, "b": True}


def test_an_answer_about_one_row_leaves_that_about_another_standing(widget):
    send(widget, "a.csv", b"who,a\nAl,ill\nBo,7.5\nCy,2\nDi,4\nTotal,3")
    choose(widget, **offered(widget)["Data"])
    choose(widget, **offered(widget)["Leave out"])
    assert widget.data.X[:, 0].tolist() == [7.5, 2, 4, 3]


def test_a_summary_that_was_left_out_can_be_brought_back(widget):
    send(widget, "a.csv", b"who,a\nAl,1.5\nBo,7\nCy,2\nTotal,10.5")
    assert len(widget.data) == 3
    choose(widget, **offered(widget)["Data"])
    assert len(widget.data) == 4
    choose(widget, **offered(widget)["Summary"])
    assert len(widget.data) == 3 and "totals or other summaries" in widget.message
    assert [chosen for *_, chosen in widget.form.state["questions"][0]["answers"]] == [False, True]


def test_the_arguments_outlast_a_question_about_the_names():
    widget = emlib.upload(skip_rows=[3], skip_columns=["2020"])
    send(widget, "a.csv", b"kind,2010,2020\nx,1.5,5\ny,8.5,7\nx,2.5,3\ny,9.5,9")
    choose(widget, **offered(widget)["Names"])
    assert widget.data.X.tolist() == [[1.5], [2.5], [9.5]]


def test_a_cell_that_is_run_again_keeps_its_files_and_answers(monkeypatch):
    def run(cell, buttons=1, **options):
        request = {"header": {"msg_id": object()}, "metadata": {"cellId": cell}}
        monkeypatch.setattr(upload, "get_ipython", lambda: SimpleNamespace(parent_header=request))
        return [emlib.upload(**options) for _ in range(buttons)]

    first, second = run("one", 2)
    send(first, "a.csv", b"a,b\n1.5,2\n,9\n7,3\n8,5")
    choose(first, drop_missing=True)
    send(second, "bad.csv", b"a\n1.5\nlost\n7\n8")
    assert run("another")[0].data is None
    first, second = run("one", 2)
    assert first.data.X.tolist() == [[1.5, 2], [7, 3], [8, 5]] and first.explorer is not None
    with pytest.raises(ValueError, match=r"bad\.csv"):
        _ = second.data
    first, _ = run("one", 2, keep_missing=True)  # new arguments replace the old answers
    assert len(first.data) == 4
    send(first, "", b"")  # as from "Remove the file"
    assert first.data is None and run("one", 2)[0].data is None
