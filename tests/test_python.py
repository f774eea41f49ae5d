"""`import unrolled`: `load` and `trace`, with models that need no framework."""

import gc
import json
import subprocess
import sys
from base64 import b64decode
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest
from bs4 import BeautifulSoup

import unrolled
from unrolled._scene import scene_of
from webapp.errors import Refusal
from webapp.models.held import KEPT_MODELS

# It counts: a start mark 100, padding 10, an unknown word 0.5, “good” 1 and “bad” −1.
COUNTER = {
    "format": 2,
    "vocabulary": ["<pad>", "<start>", "<unk>", "good", "bad", "so-so"],
    "preprocessing": {"separators": " <>-", "start": 1, "unknown": 2, "most": 5},
    "padding": {"length": 5},
    "layers": [
        {"type": "embedding", "W": [[10], [100], [0.5], [1], [-1], [0]]},
        {"type": "rnn", "activation": "linear", "W": [[1]], "U": [[1]], "b": [0]},
    ],
}
SUM = {
    "format": 1,
    "layers": [{"type": "rnn", "activation": "linear", "W": [[1]], "U": [[1]], "b": [0]}],
}


@pytest.fixture
def from_json(tmp_path):
    def load(content):
        (tmp_path / "model.json").write_text(json.dumps(content))
        return unrolled.load(tmp_path / "model.json")

    return load


def python(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True).strip()


def test_importing_it_loads_nothing_heavy():
    loaded = set(python("import sys, unrolled; print(*sys.modules)").split())
    assert "unrolled" in loaded
    assert not loaded & {"numpy", "flask", "msgspec", "jinja2", "torch", "keras", "IPython"}


def test_using_it_leaves_the_process_as_it_was():
    code = """
import gc, logging, os, sys, threading, warnings, numpy
def settings():
    return (dict(os.environ), gc.get_threshold(), gc.get_freeze_count(), list(warnings.filters),
            list(logging.root.handlers), logging.root.level, numpy.geterr(),
            numpy.get_printoptions(), threading.active_count(), sys.getrecursionlimit())
before = settings()
import unrolled
repr(unrolled.load("lecture")), unrolled.trace("reviews-lstm", "good", target=1)
print(settings() == before, "flask" in sys.modules)
"""
    assert python(code) == "True False"


@pytest.mark.parametrize(
    ("model", "given", "field", "keywords"),
    [
        ("lecture", "The food is not good", "sentence", {}),
        ("auto", "What a film", "sentence", {}),
        ("lecture-lstm", ["not", "bad"], "words", {"target": 0}),
        ("lecture", "good", "sentence", {"initial_state": {"h": [0.5, 0, -0.5]}}),
        ("names", "", "sentence", {"write": {"seed": 3, "tokens": 5}}),
        ("xor", [[0, 1], [1, 1]], "inputs", {}),
    ],
)
def test_trace_is_the_reply_of_the_route(client, model, given, field, keywords):
    reply = client.post("/api/trace", json={"model": model, field: given, **keywords})
    assert reply.status_code == 200
    assert unrolled.trace(model, given, **keywords) == reply.json


@pytest.mark.parametrize(
    "rows",
    [
        ((1, 0), (1, 1)),
        np.array([[1, 0], [1, 1]], np.float32),
        np.array([[[1, 0], [1, 1]]]),
        [np.array([1, 0]), [np.float32(1), np.int64(1)]],
    ],
)
def test_rows_may_be_arrays_or_a_batch_of_one(rows):
    expected = unrolled.trace("xor", [[1, 0], [1, 1]])
    assert unrolled.trace("xor", rows) == expected


def test_a_flat_list_of_numbers_is_a_series_or_else_one_row(from_json):
    assert unrolled.trace(from_json(SUM), np.arange(4))["states"] == [[0], [1], [3], [6]]
    assert unrolled.trace("xor", [0, 1]) == unrolled.trace("xor", [[0, 1]])


@pytest.mark.parametrize(
    ("given", "total"),
    [
        ("good splendid", 121.5),
        (["good", "splendid"], 121.5),
        (np.array(["good", "splendid"]), 121.5),
        ([1, 3, 2], 121.5),
        ([0, 0, 1, 3, 2], 121.5),
        (np.array([[0, 0, 1, 3, 2]]), 121.5),
        ([3, 3, 3, 3, 4], 3),  # cut, so that it has lost its start mark
    ],
)
def test_indices_are_read_as_the_framework_reads_them(from_json, given, total):
    assert unrolled.trace(from_json(COUNTER), given)["outputs"] == [[total]]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([3, 4], "begin with the index 1"),
        ([1, 6], "no word at index 6"),
        ([1, -1], "no word at index -1"),
        ([1, 3, 3, 3, 3, 3], "up to 5 indices"),
        ([[1, 3], [1, 4]], "batch of 2"),
        ([1, "good"], "not all words"),
        ([], "no text"),
        ({"good"}, "type set"),
        (None, "type NoneType"),
        ([[object()] * 6], "Only text, numbers"),
    ],
)
def test_an_input_that_cannot_be_read_is_an_error(from_json, given, message):
    with pytest.raises(unrolled.UnrolledError, match=message):
        unrolled.trace(from_json(COUNTER), given)


def test_an_error_is_a_value_error_in_the_words_of_the_route(client):
    reply = client.post("/api/trace", json={"model": "xor", "inputs": [[1, 2, 3]]})
    with pytest.raises(ValueError, match="layer 1 takes 2") as raised:
        unrolled.trace("xor", [[1, 2, 3]])
    assert str(raised.value) == reply.json["error"]
    with pytest.raises(unrolled.UnrolledError, match="finite"):
        unrolled.trace("xor", [[1, float("nan")]])


@pytest.mark.parametrize(
    ("source", "keywords", "message"),
    [
        ("lectur", {}, "no file or shipped model.*lecture-gru"),
        ("missing.keras", {}, "Cannot read missing.keras"),
        (Path(), {}, "Cannot read"),
        ({"weight": [1]}, {}, "not a model"),
        ("lecture", {"vocabulary": ["a"]}, "only labels"),
        ("lecture", {"length": 9}, "only labels"),
        ("lecture", {"padding": "pre"}, "padding"),
        ("lecture", {"labels": ["a", "b", "c"]}, "labels"),
        ("lecture", {"labels": "ab"}, "labels"),
    ],
)
def test_a_model_that_cannot_be_loaded_is_an_error(source, keywords, message):
    with pytest.raises(unrolled.UnrolledError, match=message):
        unrolled.load(source, **keywords)


def test_a_missing_reader_says_what_to_install(monkeypatch):
    def from_file(*_):
        raise ModuleNotFoundError(name="pyfive")

    monkeypatch.setattr("webapp.importers.door.from_file", from_file)
    with pytest.raises(unrolled.UnrolledError, match=r'pyfive.*pip install ".\[import\]"'):
        unrolled.load(__file__)


def test_labels_change_a_copy_only():
    model = unrolled.load("lecture", labels=("no", "yes"))
    assert unrolled.trace(model, "good")["label"] == "yes"
    assert unrolled.trace("lecture", "good")["label"] == "positive"


def test_a_model_prints_its_layers():
    assert repr(unrolled.load("lecture")).splitlines() == [
        "Five-word RNN: 31 parameters, 5 words",
        "  rnn        5 → 3, tanh",
        "  dense      3 → 1, sigmoid",
        "Labels: negative, positive",
    ]


def test_a_saved_model_answers_the_same(tmp_path):
    unrolled.load("tags-both-ways").save(tmp_path / "tags.json")
    again = unrolled.trace(str(tmp_path / "tags.json"), "Study the map")
    assert again == unrolled.trace("tags-both-ways", "Study the map") | {"model": None}


def test_a_save_that_fails_changes_nothing(tmp_path, monkeypatch):
    def fill_the_disk(path, content):
        path.write_text(content[:10].decode())
        raise OSError(28, "No space left on device")

    model, file = unrolled.load("lecture"), tmp_path / "model.json"
    file.write_text("as it was")
    with pytest.raises(unrolled.UnrolledError, match=r"End the name in \.json"):
        model.save(tmp_path / "homework.keras")
    with pytest.raises(unrolled.UnrolledError, match="Cannot write"):
        model.save(tmp_path)
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(unrolled.UnrolledError, match="No space left"):
        model.save(file)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["as it was"]


def test_a_model_works_however_many_come_after_it(from_json):
    first = from_json(SUM)
    for k in range(KEPT_MODELS + 1):
        from_json(SUM | {"name": str(k)})
    gc.collect()
    assert unrolled.trace(first, [2, 3])["outputs"] == [[5]]


@pytest.mark.parametrize(
    ("model", "given", "target", "page", "fields"),
    [
        ("lecture", ["not", "good"], 1, "recurrent", {"sentence": "not good", "target": "1"}),
        ("names", list("ma"), None, "recurrent", {"sentence": "ma"}),
        ("lecture-feedforward", "a & b#", None, "feedforward", {"sentence": "a & b#"}),
        ("tags", "a map", np.array([1, 2]), "recurrent", {"sentence": "a map", "target": "1,2"}),
        ("xor", np.eye(2), None, "feedforward", {"numbers": "1 0; 0 1"}),
    ],
)
def test_show_opens_the_page_that_the_model_needs(model, given, target, page, fields):
    scene = scene_of(model, given, target)
    assert scene.page == page
    assert dict(parse_qsl(scene.fragment[1:])) == {"model": model, **fields}


def test_show_never_puts_other_words_in_the_box(from_json):
    model = from_json(COUNTER)
    assert scene_of(model, [0, 0, 1, 3, 2], None).state["sentence"] == "good <unk>"
    with pytest.raises(Refusal, match="“so-so” would be dropped or split"):
        scene_of(model, ["good", "so-so"], None)


@pytest.mark.parametrize(
    ("model", "given", "message"), [("lecture", "", "no text"), ("xor", "good", "no vocabulary")]
)
def test_show_raises_what_the_page_would_refuse(model, given, message):
    with pytest.raises(unrolled.UnrolledError, match=message):
        unrolled.show(model, given)


def test_a_notebook_without_anywidget_gets_the_still_picture_and_advice(monkeypatch):
    shown = []
    monkeypatch.setattr("unrolled._cell._kernel", object)
    monkeypatch.setattr("IPython.display.display", lambda data, **_: shown.append(data))
    monkeypatch.setitem(sys.modules, "anywidget", None)
    unrolled.show("lecture", 'good "><b>')
    (output,) = shown
    still = BeautifulSoup(output["text/html"], "html.parser")
    assert 'pip install ".[notebook]"' in still.text
    assert 'good "><b>' in still.img["alt"]
    assert "The verdict is positive" in b64decode(still.img["src"].partition(",")[2]).decode()
