"""POST /api/trace, as docs/api.md describes it."""

import copy
import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.models import COUNTER, dense, filled, model, rnn


@pytest.fixture(scope="module")
def trace(client):
    def post(**request):
        response = client.post("/api/trace", json=request)
        assert response.status_code == 200, response.text
        return response.json

    return post


def sigmoid(z):
    return 1 / (1 + math.exp(-z))


def test_a_sentence_gives_tokens_states_output_and_label(trace):
    reply = trace(sentence="Food is GOOD, good soup!", model=COUNTER)
    assert reply["tokens"] == [
        {"word": "food", "status": "known"},
        {"word": "is", "status": "stop"},
        {"word": "good", "status": "known"},
        {"word": "good", "status": "known"},
        {"word": "soup", "status": "unknown"},
    ]
    assert reply["states"] == [[0], [1], [2], [2]]
    assert reply["outputs"] == [[pytest.approx(sigmoid(4), abs=1e-15)]]
    assert (reply["label"], reply["parameters"]) == ("positive", 7)
    assert not {"loss", "gradients"} & reply.keys()


def test_only_unknown_words_get_no_label(trace):
    assert trace(sentence="soup is hot", model=COUNTER)["label"] is None


def test_the_initial_state_is_where_memory_starts(trace):
    reply = trace(sentence="good", model=COUNTER, initial_state={"h": [-3]})
    assert (reply["states"], reply["label"]) == ([[-2]], "negative")


@pytest.mark.parametrize(
    ("p", "label"), [(0.19, "no"), (0.21, "unsure"), (0.79, "unsure"), (0.81, "yes")]
)
def test_a_sigmoid_is_unsure_in_the_middle(trace, p, label):
    network = model(dense(1, 1, "sigmoid", W=[[1]]), labels=["no", "yes"])
    assert trace(inputs=[[math.log(p / (1 - p))]], model=network)["label"] == label


@pytest.mark.parametrize(("p", "label"), [(0.49, "unsure"), (0.51, "b")])
def test_a_softmax_is_unsure_without_a_majority(trace, p, label):
    scores = [math.log(share) for share in (0.3, p, 0.7 - p)]
    network = model(dense(1, 3, "softmax", b=scores), labels=["a", "b", "c"])
    assert trace(inputs=[[0]], model=network)["label"] == label


def test_feedforward_rows_are_examples_and_the_loss_is_their_mean(trace):
    network = model(dense(1, 1, "sigmoid", W=[[1]]))
    reply = trace(inputs=[[2], [-3]], model=network, target=[1, 0])
    assert (reply["states"], reply["row_labels"]) == ([], ["1", "0"])
    assert reply["loss"] == pytest.approx(-(math.log(sigmoid(2)) + math.log(sigmoid(3))) / 2)


def test_an_embeddings_gradient_holds_only_the_rows_used(trace):
    embedding = {"type": "embedding", "W": filled(4, 1)}
    layers = embedding, rnn(1, 1, "linear", W=[[1]], U=[[1]]), dense(1, 1, "sigmoid", W=[[1]])
    network = model(*layers, vocabulary=["red", "green", "blue", "pink"])
    reply = trace(sentence="pink green grey pink", model=network, target=1)
    # The output is ½, so each use of a word adds p − y = −½.
    assert reply["gradients"][0] == {"W": {"rows": [1, 3], "values": [[-0.5], [-1.0]]}}


@pytest.mark.parametrize(
    ("sentence", "name"), [("The food is good.", "lecture"), ("The film is good.", "reviews-rnn")]
)
def test_auto_is_the_default_model(trace, sentence, name):
    assert trace(sentence=sentence) == trace(sentence=sentence, model=name)


def test_input_at_the_limits_is_read_whole(trace):
    assert trace(sentence=("good " * 300).ljust(4000), model=COUNTER)["states"][-1] == [300]
    assert trace(inputs=[[0, 1, 0]] * 300, model=COUNTER)["states"][-1] == [300]


EXPLODING = model(rnn(1, 1, "relu", W=[[1]], U=[[1e10]]))
STEEP = model(dense(1, 1, W=[[1e-300]]), dense(1, 1, "sigmoid", W=[[1e300]]))
REFUSED = {
    "nothing": ({}, "no text"),
    "blank": ({"sentence": " \n"}, "no text"),
    "punctuation": ({"sentence": "?!"}, "no words"),
    "stop words": ({"sentence": "is is"}, "only stop words"),
    "301 words": ({"sentence": "good " * 301}, "301 words.*300"),
    "4,001 characters": ({"sentence": "a" * 4001}, "4,001 characters.*4,000"),
    "301 rows": ({"inputs": [[0, 0, 0]] * 301}, "301 rows.*300"),
    "both inputs": ({"sentence": "good", "inputs": [[0, 0, 0]]}, "only one"),
    "no rows": ({"inputs": []}, "empty"),
    "ragged rows": ({"inputs": [[0, 0, 0], [0]]}, "different lengths"),
    "narrow rows": ({"inputs": [[0, 0]]}, "1×2.*1×3"),
    "number as sentence": ({"sentence": 5}, "sentence"),
    "unknown model": ({"sentence": "good", "model": "../lecture"}, "no model.*reviews-rnn"),
    "shapes": ({"inputs": [[0]], "model": model(rnn(1, 3), dense(4, 1))}, "Layer 2.*4×1.*3×1"),
    "no vocabulary": ({"sentence": "good", "model": EXPLODING}, "no vocabulary"),
    "long state": ({"sentence": "good", "initial_state": {"h": [0, 0]}}, "2 numbers.*1"),
    "cell state": ({"sentence": "good", "initial_state": {"c": [0]}}, "only h"),
    "no memory": ({"inputs": [[0]], "model": STEEP, "initial_state": {"h": [0]}}, "no recurrent"),
    "target too high": ({"sentence": "good", "target": 2}, "0 to 1"),
    "target below zero": ({"sentence": "good", "target": -1}, "0 to 1"),
    "target, no classes": ({"inputs": [[0]], "model": EXPLODING, "target": 0}, "sigmoid or"),
    "values overflow": ({"inputs": [[1]] * 40, "model": EXPLODING}, "Layer 1 at step 32 overflows"),
    "gradient overflows": (
        {"inputs": [[1e300]], "model": STEEP, "target": 0},
        "gradient overflows",
    ),
}


@pytest.mark.parametrize(("fields", "message"), REFUSED.values(), ids=REFUSED)
def test_a_refusal_names_its_cause(client, fields, message):
    response = client.post("/api/trace", json={"model": COUNTER} | fields)
    assert response.status_code == 400
    assert re.search(message, response.json["error"])


NUMBERS = st.floats() | st.integers() | st.sampled_from([1e308, -1e308, 10**400])
JSON = st.recursive(
    NUMBERS | st.none() | st.booleans() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=6,
)


def places(value):
    """Every (container, key) inside a JSON value."""
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(child, dict | list):
            yield from places(child)


@st.composite
def damaged_requests(draw):
    source = draw(st.sampled_from([{"sentence": "good food"}, {"inputs": [[1, 2, 3], [4, 5, 6]]}]))
    request = copy.deepcopy({"model": COUNTER, "initial_state": {"h": [1]}, "target": 1} | source)
    for _ in range(draw(st.integers(1, 2))):
        container, key = draw(st.sampled_from(list(places(request))))
        container[key] = draw(NUMBERS | JSON)
    return request


def assert_answered(response):
    """A refusal, or a reply whose numbers are all finite: msgspec writes the others as null."""
    if response.status_code != 200:
        assert response.status_code == 400
        assert response.json["error"]
        return
    numbers = [response.json.get(key, 0) for key in ("states", "outputs", "loss", "gradients")]
    assert all(container[key] is not None for container, key in places(numbers))


@settings(max_examples=400)
@given(damaged_requests())
def test_any_damaged_request_is_answered(client, request_):
    assert_answered(client.post("/api/trace", json=request_))


@given(st.text(st.characters()))
def test_any_sentence_is_answered(client, sentence):
    assert_answered(client.post("/api/trace", json={"sentence": sentence, "target": 0}))


@given(st.binary())
def test_any_bytes_are_answered(client, body):
    assert_answered(client.post("/api/trace", data=b'{"sentence": "' + body + b'"}'))
