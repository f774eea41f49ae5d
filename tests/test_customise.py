"""Building, pasting over, saving and opening networks."""

import json
from pathlib import Path

import msgspec
import pytest

from tests.models import dense, model, rnn, upload
from webapp.engine.cells import CELLS
from webapp.models.catalogue import TITLES, shipped
from webapp.models.design import Design, build, design_of
from webapp.models.format import dump
from webapp.models.model import Lexicon

LECTURE = {"model": "lecture", "sentence": "the food is good"}
KEPT = (Path(__file__).parent / "data/kept/format-1.json").read_text(encoding="utf-8")


def ask(client, route, body):
    response = client.post(f"/api/customise/{route}", json=body)
    assert response.status_code < 500
    return response.json


def redesign(client, recipe=LECTURE, **fields):
    before = ask(client, "settings", recipe)["design"]
    return ask(client, "design", {"recipe": recipe, "before": before, "after": before | fields})


def paste(client, place, text, recipe=LECTURE):
    return ask(client, "paste", {"recipe": recipe, "place": place, "text": text})


@pytest.mark.parametrize("name", TITLES)
def test_a_models_design_builds_one_of_the_same_size(name):
    model = shipped(name)
    built = build(design_of(model), model.lexicon)
    assert built.network.parameters == model.network.parameters
    assert built.labels == model.labels


@pytest.mark.parametrize("cell", CELLS)
def test_the_seed_decides_the_weights(cell):
    one, again, other = (
        dump(build(Design(cell=cell, hidden=[(3, "tanh")], seed=seed), Lexicon(["a", "b"])))
        for seed in (1, 1, 2)
    )
    assert one == again != other
    assert one.untrained
    assert all(round(n, 1) == n for row in one.layers[0].W for n in row)


def test_an_activation_is_an_edit(client):
    change = redesign(client, hidden=[[3, "relu"]])
    assert (change["edits"], change["model"]) == (["1.activation:relu"], None)


def test_stop_words_and_names_keep_weights_and_edits(client):
    recipe = LECTURE | {"edits": ["1.b.0.0.0:9"]}
    change = redesign(client, recipe, stop_words="is, The", pair="yuck, yum")
    assert change["model"]["layers"] == msgspec.to_builtins(dump(shipped("lecture")).layers)
    assert change["model"]["stop_words"] == ["is", "the"]
    assert change["model"]["labels"] == ["yuck", "yum"]
    assert change["edits"] == recipe["edits"]


def test_typed_text_gives_the_vocabulary_and_keeps_negations(client):
    change = redesign(client, source="typed", sentences="Tea isn't hot.\nHot tea!")
    assert change["model"]["vocabulary"] == ["tea", "not", "hot"]
    assert change["sentence"] == "Tea isn't hot."


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"hidden": [[257, "tanh"]]}, "limit is 256"),
        ({"hidden": [[0, "tanh"]]}, "0 units"),
        ({"hidden": [[3, "tanh"]] * 8}, "limit is 8"),
        ({"hidden": [[3, "swish"]]}, "needs one of"),
        ({"hidden": [], "output": "state"}, "no layers"),
        ({"cell": "other"}, "no cell"),
        ({"seed": -1}, "seed"),
        ({"pair": "one"}, "two names"),
        ({"output": "several", "classes": "a, a"}, "same name"),
        ({"source": "typed", "sentences": "is"}, "no words"),
        ({"source": "numbers", "width": 10**9}, "limit is 64"),
    ],
)
def test_a_bad_design_names_its_cause(client, fields, cause):
    assert cause in redesign(client, **fields)["error"]


@pytest.mark.parametrize(
    ("notation", "stored"),
    [
        ("rows", "1 2 3;4 5 6;7 8 9"),
        ("d2l", "1 2 3;4 5 6;7 8 9"),
        ("goodfellow", "1 4 7;2 5 8;3 6 9"),
        ("ng", "1 4 7;2 5 8;3 6 9"),
    ],
)
def test_a_paste_is_read_as_the_notation_displays_it(client, notation, stored):
    change = paste(client, "1.U.0.0.0", "1 2 3\n4 5 6\n7 8 9", LECTURE | {"notation": notation})
    assert change["edits"] == [f"1.U.0.0.0:{stored}"]


def test_a_wrong_shape_names_both(client):
    assert "is 2×2, but W of layer 1 is 5×3" in paste(client, "1.W.0.0.0", "1 2;3 4")["error"]


def test_a_network_is_random_until_its_last_matrix_is_pasted(client):
    model = redesign(client, source="numbers", width=1, hidden=[[1, "tanh"]])["model"]
    recipe = {"model": model, "edits": ["1.W.0.0.0:1"]}
    change = paste(client, "1.U.0.0.0", "2", recipe)
    assert change["model"] is None
    change = paste(client, "2.W.0.0.0", "3", recipe | {"edits": change["edits"]})
    board = client.post("/api/storyboard", json=recipe | {"edits": change["edits"]}).json
    assert "untrained" not in [badge["name"] for badge in board["outline"]["badges"]]
    outline = client.post("/api/storyboard", json=recipe).json["outline"]
    assert outline["badges"][0]["name"] == "untrained"


def test_a_saved_file_has_the_edits(client):
    model = ask(client, "save", LECTURE | {"edits": ["2.b.0.0.0:7"], "cut": True})
    assert model["layers"][1]["b"] == [7]
    assert model["layers"][0]["U"] == [[0, 0, 0]] * 3


def test_a_format_1_file_keeps_opening(client):
    opened = ask(client, "open", {"file": upload(KEPT.encode())})
    assert (opened["model"], opened["notes"]) == (json.loads(KEPT), [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b", "not a model file"),
        (KEPT.replace('"format": 1', '"format": 3'), "format 3"),
        (KEPT.replace("[[2]]", "[[2], [2]]"), "should be 1×1"),
    ],
)
def test_a_wrong_file_names_its_cause(client, text, cause):
    assert cause in ask(client, "open", {"file": upload(text.encode())})["error"]


@pytest.mark.parametrize("vocabulary", [[], ["is", "."]])
def test_a_file_that_the_stage_refuses_does_not_open(client, vocabulary):
    def opened(*layers):
        file = model(*layers, dense(2, 1, "sigmoid"), vocabulary=vocabulary, stop_words=["is"])
        return ask(client, "open", {"file": upload(file)})

    assert "up to 3 recurrent layers" in opened(*[rnn(2, 2)] * 4)["error"]
    assert "up to 3 recurrent layers" in opened(dense(2, 2), rnn(2, 2))["error"]
    assert "beyond 10¹⁵⁰" in opened(rnn(2, 2, W=[[1e200, 0], [0, 0]]))["error"]
    assert len(opened(rnn(2, 2))["model"]["layers"]) == 2
