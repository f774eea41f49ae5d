"""From what a reader found to a model: words, padding, logits and the check."""

import pickle
from dataclasses import replace

import msgspec
import numpy as np
import pytest

from tests.keras_files import (
    EXPECTED,
    content_of,
    finished,
    found_with,
    imported,
    refusal_of,
    through_door,
    traced,
    zipped,
)
from webapp.engine.cells import CELLS
from webapp.engine.layers import Dense
from webapp.engine.padding import Padding
from webapp.errors import Refusal
from webapp.importers import door
from webapp.importers.options import Options
from webapp.importers.vocabulary import vocabulary_of
from webapp.models.format import dump

SIMPLE = "2-15-simple.h5"
IMDB = {"fawn": 34_701, "the": 1, "and": 2, "a": 3, "isn't": 4, "good": 5, "film": 6}
OFFSET = {"the": 4, "and": 5, "a": 6}


def indices_of(model, sentence):
    return [token.index for token in model.lexicon.tokens(sentence) if token.status != "stop"]


def test_the_imdb_index_is_read_as_keras_reads_it():
    model, notes, options = imported(content_of(SIMPLE), "hw.h5", vocabulary_of(IMDB))
    assert options == Options(
        labels=["negative", "positive"],
        split="punctuation",
        offset=3,
        unknown=2,
        start="none",
        length=6,
        padding="before",
        keep="last",
    )
    assert model.lexicon.vocabulary[:5] == ["[pad]", "[start]", "[unknown]", "[unused 3]", "the"]
    assert indices_of(model, "Good, isn't the film? Fawn zzz") == [8, 7, 4, 2, 2, 2]
    assert EXPECTED[SIMPLE]["inputs"][2] == [2, 0, 7, 4]
    ours = traced(model, [2, 0, 7, 4]).outputs
    np.testing.assert_allclose(ours, [EXPECTED[SIMPLE]["outputs"][2]], atol=1e-6)
    assert "word_index.get(word, 2) + 3, choose 5" in " ".join(notes)


def test_a_notebook_may_differ_from_keras():
    model = finished(IMDB, unknown=5, start=1, split="spaces").model
    assert indices_of(model, "The good, film") == [1, 4, 5, 5]


@pytest.mark.parametrize(
    ("vocabulary", "name", "offset", "unknown"),
    [
        ({"good": 1, "bad": 2}, "simple_rnn_IMDB.h5", 3, 2),
        ({"good": 1, "bad": 2}, "hw.h5", 0, "dropped"),
        ({"the": 1, "and": 2, "a": 3}, "hw.h5", 0, "dropped"),
        ({"the": 1, "and": 2, "a": 3} | {f"w{k}": k for k in range(4, 99)}, "hw.h5", 0, "dropped"),
        # A tokeniser of the student’s own, fitted on the same reviews.
        ({f"w{k}": k for k in range(1, 40_000)}, "imdb_lstm.h5", 0, "dropped"),
        ({"good": 1, "unk": 500, "bad": 999}, "simple_rnn_imdb.h5", 3, 2),
        ({"good": 1, "bad": 2}, "imdb.h5", 0, "dropped"),
        ({"the": 1, "and": 2, "a": 3}, "imdb.h5", 3, 2),
        (OFFSET, "imdb.h5", 0, 2),
        ({"<PAD>": 0, "<START>": 1, "<UNK>": 2} | OFFSET, "imdb.h5", 0, 2),
        ({"<OOV>": 1, "the": 2}, "imdb.h5", 0, 1),
        ({"good": 2, "bad": 3}, "hw.h5", 0, 1),
        (["good", "bad", "UNK"], "imdb.h5", 0, 2),
        (["start", "unknown", "pad"], "hw.h5", 0, "dropped"),
    ],
)
def test_the_offset_and_the_unknown_row_are_worked_out(vocabulary, name, offset, unknown):
    options = through_door(found_with(), vocabulary, name).options
    assert (options.offset, options.unknown) == (offset, unknown)


def test_a_text_vectorizations_list_is_read_as_that_layer_reads():
    model, _, options = through_door(found_with(length=6), ["", "[UNK]", "dont", "its", "wellmade"])
    assert (options.padding, options.keep) == ("after", "first")
    tokens = model.lexicon.tokens("Don't! It's well-made, sir")
    assert [token.index for token in tokens] == [2, 3, 4, 1]


@pytest.mark.parametrize(
    ("words", "tokens"),
    [
        (["<pad>", "it's", "ok"], ["it's", "ok"]),
        (["<pad>", "it's", "ok!"], ["it's", "ok!"]),
        (["It's", "OK"], ["It's", "OK"]),
        (["<unk>", "i", "!"], list("it's ok!")),
    ],
)
def test_the_vocabulary_suggests_how_to_split(words, tokens):
    assert finished(words).model.lexicon.split("It's OK!") == tokens


def test_placeholders_differ_from_every_word():
    words = finished(
        {"[pad]": 3, "[unused 1]": 2, "ok": 4}, rows=5, unknown="zeros"
    ).model.lexicon.vocabulary
    assert words == ["[unused 0]", "[[unused 1]]", "[unused 1]", "[pad]", "ok"]


@pytest.mark.parametrize(
    ("count", "remark"),
    [(2, "7 rows have no word"), (8, "raise the offset by 1"), (12, "last 3 count as unknown")],
)
def test_a_list_of_another_length_is_noted(count, remark):
    assert remark in " ".join(finished([f"w{k}" for k in range(count)]).notes)


@pytest.mark.parametrize(
    ("vocabulary", "options", "message"),
    [
        ({"good": 50}, {}, "No word of the vocabulary has an index below 9"),
        (IMDB, {"unknown": 9}, "index 9"),
        (IMDB, {"start": 9}, "index 9"),
        (IMDB, {"offset": -1}, "“offset” must be"),
        (IMDB, {"split": "words"}, "“split” must be"),
        (IMDB, {"labels": ["a", "b", "c"]}, "3 labels"),
        (["a" * 4001], {}, "4,001 characters"),
    ],
)
def test_what_does_not_fit_is_refused(vocabulary, options, message):
    with pytest.raises(Refusal, match=message):
        finished(vocabulary, **options)


@pytest.mark.parametrize(
    ("said", "options", "padding", "most"),
    [
        ({}, {}, None, None),
        ({"length": 5}, {}, Padding(5), 5),
        ({"length": 5}, {"length": "any"}, None, None),
        ({"padding_row": 8}, {"length": 4, "padding": "after"}, Padding(4, "after", 8), 4),
        ({"length": 5, "mask": 0}, {}, None, 5),
        ({"length": 5000, "mask": 0}, {}, None, None),
        ({"length": 5, "every_step": True}, {}, Padding(5), 5),
        ({"length": 5, "every_step": True}, {"padding": "after"}, None, 5),
    ],
)
def test_padding_is_kept_only_where_it_counts(said, options, padding, most):
    model = through_door(found_with(**said), **options).model
    assert (model.network.padding, model.lexicon.preprocessing.most) == (padding, most)


def test_padding_beyond_the_limit_is_refused():
    with pytest.raises(Refusal, match="pads to 5,000 steps"):
        through_door(found_with(length=5000))


@pytest.mark.parametrize(
    ("units", "scores", "logits", "activation", "returns"),
    [
        (1, None, None, "sigmoid", "logits"),
        (3, None, None, "softmax", "logits"),
        (3, None, False, "linear", "outputs"),
        (3, "numbers", None, "linear", "outputs"),
        (3, "numbers", True, "softmax", "logits"),
        (3, "log-probabilities", False, "softmax", "log-probabilities"),
    ],
)
def test_a_linear_last_layer_may_give_scores(units, scores, logits, activation, returns):
    model = through_door(found_with(9, units, "linear", scores=scores), logits=logits).model
    assert (model.network.layers[-1].activation, model.returns) == (activation, returns)


def test_an_output_for_each_word_is_labelled_with_it():
    assert through_door(found_with(3, 3, "softmax"), list("abc")).model.labels == list("abc")


@pytest.mark.parametrize("vocabulary", [None, IMDB, ["a", "b"]])
@pytest.mark.parametrize("name", [SIMPLE, "3-10-masked.h5", "3-16-text.keras"])
def test_the_options_as_used_give_the_same_again(name, vocabulary):
    words = vocabulary and vocabulary_of(vocabulary)
    first = imported(content_of(name), name, words)
    options = msgspec.json.decode(msgspec.json.encode(first.options), type=Options)
    again = door.from_file(content_of(name), name, words, options)
    assert (dump(again.model), again.options) == (dump(first.model), first.options)


def test_an_option_that_does_not_apply_is_noted():
    _, notes, options = imported(content_of("2-15-numbers.h5"), offset=3)
    assert (options.offset, "offset that was given" in notes[-2]) == (None, True)


def test_a_model_without_an_embedding_may_read_one_hot_words():
    content = content_of("2-15-numbers.h5")
    model = imported(content, vocabulary=vocabulary_of(["a", "b"])).model
    assert traced(model, "ba").outputs == traced(model, [[0, 1], [1, 0]]).outputs
    assert "rows of 2 numbers" in refusal_of(content, vocabulary=vocabulary_of(list("abc")))


def plain_loop(found, wrong_row=None):
    """The network in a few lines of NumPy, as a framework."""
    table, loop, head = (layer.arrays for layer in found.network.layers)

    def call(indices):
        h = np.zeros(4)
        for index in indices[indices != found.mask]:
            x = table["W"][index] + 0.01 * (index == wrong_row)
            h = np.tanh(x @ loop["W"] + h @ loop["U"] + loop["b"])
        return (h @ head["W"] + head["b"])[None]

    return replace(found, call=call)


@pytest.mark.parametrize("said", [{}, {"length": 4}, {"length": 1}, {"length": 20, "mask": 0}])
def test_a_framework_that_agrees_is_noted(said):
    notes = through_door(plain_loop(found_with(900, 2, "linear", **said)), IMDB).notes
    assert notes[-1].startswith("Checked against Keras on 6 inputs")


@pytest.mark.parametrize("row", [0, 2], ids=["padding", "unknown"])
def test_the_check_reaches_the_special_rows(row):
    with pytest.raises(Refusal, match="differ from Keras’s"):
        through_door(plain_loop(found_with(900, 2, "linear", length=20), row), IMDB)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: np.full((1, 1), np.nan), "differ"),
        (lambda _: np.zeros((2, 1)), "shape"),
        (lambda _: 1 / 0, "raised ZeroDivisionError"),
    ],
)
def test_a_framework_that_fails_is_refused(call, message):
    with pytest.raises(Refusal, match=message):
        through_door(found_with(call=call))


def test_a_loop_that_magnifies_rounding_is_noted():
    found, rng = found_with(length=500), np.random.default_rng(0)
    loop = CELLS["rnn"].random(3, 64, "tanh", rng)
    found.network.layers[1:] = [loop, Dense.random(64, 1, "sigmoid", rng)]
    assert "magnifies" not in through_door(found).notes[-1]
    loop.arrays["U"] *= 3
    assert "magnifies" in through_door(found).notes[-1]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (b"anything", "net.pth", 'unrolled.load(net, vocabulary)\nmodel.save("model.json")'),
        (zipped({"net/data.pkl": b""}), "net.keras", "is a PyTorch file"),
        (pickle.dumps({}), "net.h5", "is a pickle"),
        (zipped({"net/saved_model.pb": b""}), "net.zip", "SavedModel"),
        (b"\x08\x01\x12\x00", "saved_model.pb", "SavedModel"),
        (b"version https://git-lfs.github.com/spec/v1", "net.h5", "Download the raw file"),
        (b'{"class_name": "Sequential"}', "net.json", "holds no weights"),
        (b'{"format": 1}', "net.json", "already a model file"),
        (b"", "net.keras", "is empty"),
        (b"hello", "net.keras", "not a Keras or ONNX model"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_kind_of_file_gets_its_own_advice(content, name, message):
    assert message in refusal_of(content, name)


def test_an_object_that_is_no_model_is_refused():
    with pytest.raises(Refusal, match="“dict”, and not a model"):
        door.from_live({}, None, Options())
