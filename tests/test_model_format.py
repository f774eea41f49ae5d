"""Reading and writing model files."""

import json
from pathlib import Path

import msgspec
import pytest

from tests.models import COUNTER, dense, filled, gated, model, rnn
from webapp.errors import Refusal
from webapp.models.format import dump, loads
from webapp.models.idle_parts import idle_parts

EMBEDDING = {"type": "embedding", "W": filled(2, 2)}
MALFORMED = {
    "later format": (model(dense(1, 1), format=3), "format 3"),
    "no format": ({"layers": [dense(1, 1)]}, "format"),
    "not an object": ([1, 2], "not a model file"),
    "no layers": (model(), "no layers"),
    "nine layers": (model(*[dense(1, 1)] * 9), "9 layers.*limit is 8"),
    "257 units": (model(dense(1, 257), dense(257, 1)), "Layer 1.*257 units.*limit is 256"),
    "10,001 classes": (model(dense(1, 10_001)), "Layer 1.*10,001 units.*limit is 10,000"),
    "unknown type": (model(dense(1, 1, type="conv")), "Layer 1.*conv.*dense"),
    "unknown activation": (model(dense(1, 1, "gelu")), "Layer 1.*gelu.*tanh"),
    "misspelt weight": (model(dense(1, 1, bias=[0])), "bias"),
    "missing U": (model(dense(2, 3, type="rnn")), "Layer 1.*needs.*U"),
    "U on a dense layer": (model(dense(1, 1, U=[[1]])), "Layer 1.*has W, U, b"),
    "flat W": (model(dense(2, 1, W=[1, 2])), "Layer 1.*list of rows"),
    "ragged W": (model(dense(2, 2, W=[[1, 2], [3]])), "Layer 1.*different lengths"),
    "empty W": (model(dense(1, 1, W=[[]])), "Layer 1.*empty"),
    "text in W": (model(dense(1, 1, W=[["1"]])), "“W” in item 1 of “layers” must be a number"),
    "NaN in W": (model(dense(1, 1, W=[[float("nan")]])), "not a model file"),
    "U not square": (model(rnn(5, 3, U=filled(3, 2))), "Layer 1.*U is 3×2.*3×3"),
    "short bias": (model(rnn(5, 3, b=[0, 0])), "Layer 1.*b is 2.*should be 3"),
    "GRU with a square U": (model(gated("gru", U=filled(3, 3))), r"Layer 1 \(gru\).*3×3.*3×9"),
    "GRU with three biases": (model(gated("gru", b=filled(3, 9))), "Layer 1.*3×9.*2×9 or 9"),
    "LSTM with two biases": (model(gated("lstm", b=filled(2, 12))), r"1 \(lstm\).*2×12.*be 12"),
    "LSTM with three gates": (model(gated("lstm", W=filled(5, 9))), "Layer 1.*5×9.*4 × units"),
    "layers do not meet": (model(rnn(5, 3), dense(4, 1)), "Layer 2.*4×1.*3×1"),
    "vocabulary too short": (model(rnn(5, 3), vocabulary=["a", "b"]), "Layer 1.*5×3.*2×3"),
    "word twice": (model(rnn(2, 3), vocabulary=["good", "Good"]), "Good.*twice"),
    "late embedding": (model(dense(2, 2), EMBEDDING), "Layer 2.*first layer"),
    "too few labels": (model(dense(1, 3, "softmax"), labels=["a", "b"]), "2 labels.*needs 3"),
}


@pytest.mark.parametrize(("file", "message"), MALFORMED.values(), ids=MALFORMED)
def test_a_malformed_model_is_refused_with_its_cause(file, message):
    with pytest.raises(Refusal, match=message):
        loads(json.dumps(file))


@pytest.mark.parametrize("file", [COUNTER, model(EMBEDDING, rnn(2, 3))])
def test_a_model_is_written_as_it_was_read(file):
    assert msgspec.to_builtins(dump(loads(json.dumps(file)))) == file


def test_a_model_at_the_limits_loads():
    largest = model(dense(1000, 64), *[dense(64, 64)] * 7)
    assert loads(json.dumps(largest)).network.parameters == 1001 * 64 + 7 * 65 * 64


def test_activations_default_as_in_keras():
    layers = [rnn(1, 1), dense(1, 1)]
    for layer in layers:
        del layer["activation"]
    network = loads(json.dumps(model(*layers))).network
    assert [layer.activation for layer in network.layers] == ["tanh", "linear"]


@pytest.mark.parametrize(("version", "words"), [(1, ["很好"]), (2, ["很", "好"])])
def test_only_format_2_splits_unspaced_scripts(version, words):
    file = model(dense(1, 1), vocabulary=["好"], format=version, split_unspaced=True)
    loaded = loads(json.dumps(file))
    assert [token.word for token in loaded.lexicon.tokens("很好")] == words
    assert msgspec.to_builtins(dump(loaded))["format"] == version


def test_parts_that_can_have_no_effect_are_named():
    text = (Path(__file__).parent / "data/inputs/model-ignored-parts.json").read_text()
    keys, vocabulary, stop_words = idle_parts(text, loads(text))
    assert "ignores “stopwords”, “classes”." in keys
    assert "“don't” is read as “do” + “not”" in vocabulary
    assert "“is ” in the stop words" in stop_words
    assert idle_parts(json.dumps(COUNTER), loads(json.dumps(COUNTER))) == []
