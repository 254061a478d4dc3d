"""The explorer's Python side. tests/browser/ drives the rest."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

import emlib
from emlib.views import live


def send(explorer, **changes):
    """The reply to the setting on the screen with these changes, asked for as the browser would."""
    replies = []
    explorer.send = lambda _, buffers: replies.append(json.loads(buffers[0]))
    request = json.dumps(explorer.json()["reply"]["setting"] | changes)
    explorer._handle_custom_msg({"id": "test", "request": request}, [])
    return replies[0]


def click(at, add, columns=(0, 3)):
    return {"columns": columns, "at": at, "add": add}


def test_it_opens_on_the_demo(demo_trace):
    explorer = emlib.explore()
    assert explorer.start == demo_trace[0].params and explorer.trace.params == demo_trace.params
    assert explorer._repr_mimebundle_()[0]["image/png"].startswith("iVBOR")


@pytest.mark.parametrize("model", ["gmm", "kmeans", "map_em", "variational"])
def test_an_experiment_can_be_continued(model):
    explorer = emlib.explore(emlib.load_faithful(), K=2)
    start = live.gmm_json(explorer.start) | {"mu": [[2, 80], [4, 60]]}
    scene = send(explorer, model=model, start=start)["scene"]
    assert {tex for tex, _ in scene["equations"]["M"]} <= explorer.json()["mathml"].keys()
    assert_allclose(explorer.start.mu, [[2, 80], [4, 60]])
    again = getattr(emlib, model).run(explorer.data, explorer.start, max_iter=300)
    assert again.params == explorer.trace.params
    assert_allclose(
        emlib.explore(explorer.data, explorer.start, model=model).start.mu, explorer.start.mu
    )


def test_an_answer_depends_on_its_request_alone():
    explorer = emlib.explore()
    elsewhere = live.restore(json.loads(json.dumps(explorer.standalone()["recipe"])))
    send(explorer, columns=[1, 2], model="kmeans", start={"K": 2, "seed": 1})
    reply = send(explorer, columns=[3, 0], model="gmm", start={"K": 4, "seed": 7})
    assert json.loads(live.respond(elsewhere, json.dumps(reply["setting"]))) == reply


def test_a_sketch_has_the_ends_and_the_course_of_the_whole_run():
    explorer = emlib.explore()
    sketch, whole = send(explorer, sketch=True), send(explorer)
    frames = whole["scene"]["frames"]
    assert sketch["setting"] == whole["setting"]
    assert sketch["scene"]["frames"] == [frames[0], frames[-1]]
    assert [(f["objective"], f["shapes"]["mu"]) for f in sketch["scene"]["course"]] == [
        (f["objective"], f["shapes"]["mu"]) for f in frames
    ]


def test_edits_belong_to_their_pair_of_columns_either_way_round():
    explorer = emlib.explore()
    edits = [click([7.0, 0.3], True), click([2.0, 7.9], False, (3, 0)), click([7.9, 2.0], False)]
    send(explorer, edits=edits)
    assert len(explorer.data) == 150 and explorer.data.X[-1].tolist() == [7.0, 0.3]
    send(explorer, columns=[0, 1])
    assert (emlib.load_iris().X[:, :2] == explorer.data.X).all()
    send(explorer, columns=[3, 0], start={"K": 1, "seed": 0})
    assert explorer.data.X[-1].tolist() == [0.3, 7.0]


def test_a_needle_through_five_points_is_not_called_a_success():
    X = np.random.default_rng(0).normal(size=(80, 2))
    X[:5] = np.linspace(-2, 2, 5)[:, None] + [[0, 0], [0, 1e-3], [0, -1e-3], [0, 0], [0, 1e-3]]
    needle = [[2, 2], [2, 2 + 1e-5]]
    explorer = emlib.explore(X, emlib.GMM([0.9, 0.1], np.zeros((2, 2)), [np.eye(2), needle]))
    ending = explorer.json()["reply"]["scene"]["ending"]
    assert explorer.trace.status == "converged" and ending["alarm"]
    assert "Component 1 rests on only 5 distinct points" in ending["message"]


def one(**changes):
    return {"start": {"pi": [1], "mu": [[5, 1]], "Sigma": [[[1, 0], [0, 1]]], **changes}}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"code": "1"}, "exactly these parts"),
        ({"model": "os"}, "no model 'os'"),
        *[({"columns": c}, "column") for c in ([0, 0], [0], [0, 4], [0, True], "ab", [[0], 1])],
        ({"start": {"K": 10**9, "seed": 0}}, "up to 10"),
        ({"start": {"K": 2, "seed": "x"}}, "whole number"),
        ({"start": None}, "exactly these parts"),
        *[
            (one(mu=mu), "mu must be finite numbers")
            for mu in ([[5]], [["5", 1]], [[5, np.nan]], [[5, 10**400]], [[5, [1]]], {}, None)
        ],
        (one(pi=[2]), "sum to 1"),
        (one(Sigma=[[[1, 1], [1, 1]]]), "positive definite"),
        ({"edits": [click([1, 1], True)] * 1001}, "at most 1,000"),
        ({"edits": [click([1, 1], "yes")]}, "true or false"),
        ({"edits": [click([1, 1e150], True)]}, "finite number"),
    ],
)
def test_a_bad_request_is_explained_and_changes_nothing(changes, message):
    explorer = emlib.explore(K=1)
    trace, view = explorer.trace, explorer.json()
    assert message in send(explorer, **changes)["problem"]
    assert explorer.trace is trace and explorer.json() == view


@pytest.mark.parametrize("text", ["", "{", "[" * 100_000, "null"], ids=len)
def test_what_is_not_a_setting_is_refused(text):
    assert json.loads(live.respond(emlib.explore(K=1)._logic, text)).keys() == {"problem"}


def test_the_last_point_has_to_stay():
    edits = [click([x], False, [0]) for x in (1, 2)]
    assert "has to stay" in send(emlib.explore([1, 2, 2], K=1), edits=edits)["problem"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"K": 11}, "up to 10"),
        ({"model": "bernoulli"}, "no model 'bernoulli'"),
        ({"start": emlib.GMM([1], np.zeros((1, 4)), [np.eye(4)])}, "columns on the screen"),
        ({"start": 3}, "columns on the screen"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(ValueError, match=message):
        emlib.explore(emlib.load_iris(), **options)
