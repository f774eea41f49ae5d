"""Model files of format 2, and format 1 beside them."""

import json
import re
from itertools import product

import msgspec
import pytest

from tests.models import COUNTER, dense, filled, model, rnn
from tests.shapes import SHAPES, WORDS, file_of, writer_file
from webapp.errors import Refusal
from webapp.models.format import dump, loads
from webapp.models.idle_parts import idle_parts


def second(*layers, **fields):
    return model(*layers, format=2, **fields)


def backward(layer):
    return layer | {"direction": "backward"}


def without(file, key):
    return {name: value for name, value in file.items() if name != key}


def rewritten(file):
    return msgspec.to_builtins(dump(loads(json.dumps(file))))


WRITER = writer_file()
GRU = dense(2, 9, "tanh", type="gru", U=filled(3, 9))
BOTH_WAYS = rnn(2, 3), backward(rnn(2, 3))
NO_PARTNER = "reads backward, so it must be a recurrent layer that follows a forward one"
MALFORMED = {
    "unknown key": (second(rnn(1, 1), outputs="every step"), "not have the field “outputs”"),
    "unknown key in a layer": (
        second(rnn(1, 1), rnn(1, 1, reverse=True)),
        "Item 2 of “layers”.* must not have the field “reverse”",
    ),
    "a direction in format 1": (model(*BOTH_WAYS), "must not have the field “direction”"),
    "unknown tokeniser": (second(rnn(1, 1), tokeniser="bytes"), "“tokeniser”.*“bytes”"),
    "unknown output": (second(rnn(1, 1), output="all"), "“output”.*“all”"),
    "unknown direction": (second(rnn(1, 1, direction="both")), "“direction”.*“both”"),
    "every step, no loop": (second(dense(1, 1), output="every step"), "needs a recurrent layer"),
    "backward alone": (second(backward(rnn(2, 3))), f"Layer 1.*{NO_PARTNER}"),
    "backward after dense": (second(dense(2, 3), backward(rnn(2, 3))), NO_PARTNER),
    "backward dense": (second(dense(2, 3), backward(dense(2, 3))), NO_PARTNER),
    "backward twice": (second(*BOTH_WAYS, backward(rnn(2, 3))), f"Layer 3.*{NO_PARTNER}"),
    "backward of another type": (second(rnn(2, 3), backward(GRU)), NO_PARTNER),
    "backward of another size": (second(rnn(2, 3), backward(rnn(2, 4))), NO_PARTNER),
    "backward on other inputs": (
        second(rnn(2, 3), backward(rnn(3, 3))),
        "3×3.*2×3.*the same 2 numbers as layer 1",
    ),
    "one direction read": (second(*BOTH_WAYS, dense(3, 1)), "3×1.*6×1.*layers 1 and 2"),
    "labels for one direction": (second(*BOTH_WAYS, labels=list("abc")), "3 labels.*needs 6"),
    "labels too long": (
        second(dense(1, 51, "softmax"), labels=["x" * 4000] * 50 + ["y"]),
        "200,001 characters.*200,000",
    ),
    "a wide last loop": (second(rnn(1, 257)), "257 units.*limit is 256"),
    "a letter twice": (
        second(rnn(2, 1), tokeniser="letters", vocabulary=["a", "A"]),
        r"“A” twice \(capitals do not count",
    ),
    "a word twice": (second(rnn(2, 1), vocabulary=["e", "é"]), "“é” twice.*capitals and accents"),
    "end mark missing": (WRITER | {"end_mark": "."}, "needs its end mark in the vocabulary"),
    "writer with one output": (without(WRITER, "output"), "needs an output at every step"),
    "writer both ways": (writer_file("tagger both ways"), "needs no backward layer"),
    "writer of other classes": (
        WRITER | {"layers": [rnn(5, 3), dense(3, 4, "softmax")]},
        "softmax of 5 units",
    ),
    "writer with no softmax": (WRITER | {"layers": [rnn(5, 3), dense(3, 5)]}, "softmax of 5 units"),
    "writer with no head": (WRITER | {"layers": [rnn(5, 5, "softmax")]}, "a dense last layer"),
    "writer with labels": (WRITER | {"labels": WORDS}, "needs no labels"),
    "writer with stop words": (WRITER | {"stop_words": ["is"]}, "needs no stop words"),
}


@pytest.mark.parametrize(("file", "message"), MALFORMED.values(), ids=MALFORMED)
def test_a_malformed_model_is_refused_as_a_file_and_in_a_request(client, file, message):
    with pytest.raises(Refusal, match=f"(?i){message}"):
        loads(json.dumps(file))
    response = client.post("/api/trace", json={"model": file, "inputs": [[0]]})
    assert response.status_code == 400
    assert re.search(f"(?i){message}", response.json["error"])


@pytest.mark.parametrize(("shape", "kind"), list(product(SHAPES, ["rnn", "gru", "lstm"])))
def test_each_shape_is_written_as_it_was_read_in_the_earliest_format(shape, kind):
    file, (levels, every_step) = file_of(shape, kind), SHAPES[shape]
    assert rewritten(file) == file
    assert file["format"] == (1 if shape == "stack" else 2)
    assert file.get("output") == ("every step" if every_step else None)
    assert sum(layer.get("direction") == "backward" for layer in file["layers"]) == sum(levels)


@pytest.mark.parametrize(
    ("fields", "tokens"),
    [
        ({}, ["go", "on", "很好"]),
        ({"split_unspaced": True}, ["go", "on", "很", "好"]),
        ({"tokeniser": "words and punctuation"}, ["go", "on", "!", "很好"]),
        ({"tokeniser": "letters"}, [*"go on!! 很好"]),
    ],
)
def test_the_tokeniser_travels_in_the_file(client, fields, tokens):
    file = WRITER | fields | {"name": "Mine", "untrained": True}
    assert rewritten(file) == file
    reply = client.post("/api/trace", json={"model": file, "sentence": " Go  on!! 很好"}).json
    assert [token["word"] for token in reply["tokens"]] == tokens


def test_among_letters_an_accent_counts_where_the_vocabulary_has_it():
    file = second(rnn(2, 1), tokeniser="letters", vocabulary=["e", "é"])
    assert [token.index for token in loads(json.dumps(file)).lexicon.tokens("eÉè")] == [0, 1, 0]


def test_format_2_with_its_defaults_is_format_1():
    defaults = {"format": 2, "tokeniser": "words", "output": "last step", "end_mark": ""}
    layers = [layer | {"direction": "forward"} for layer in COUNTER["layers"]]
    assert rewritten(COUNTER | defaults | {"layers": layers}) == COUNTER


def test_format_1_ignores_the_keys_of_format_2_and_says_so(client):
    file = COUNTER | {"tokeniser": "letters", "output": "every step", "end_mark": "bad"}
    assert rewritten(file) == COUNTER
    (note,) = idle_parts(json.dumps(file), loads(json.dumps(file)))
    assert "Format 1 ignores “tokeniser”, “output”, “end_mark”" in note
    with_keys, plain = (
        client.post("/api/trace", json={"model": each, "sentence": "good food"}).json
        for each in (file, COUNTER)
    )
    assert with_keys == plain
    assert plain["label"] == "positive"
