"""Two sentences through two models: the numbers drawn, the captions, and the refusals."""

import math

import pytest

GOOD, BAD = "the food is good, not bad", "the food is bad, not good"
# With these weights the state is the sum of the words so far, each halved at every later step.
HALVING = {
    "format": 1,
    "vocabulary": ["up", "down", "on"],
    "layers": [
        {"type": "rnn", "activation": "linear", "W": [[1], [-1], [0]], "U": [[0.5]], "b": [0]},
        {"type": "dense", "activation": "sigmoid", "W": [[1]], "b": [0]},
    ],
}


def post(client, a, b, models=("auto", "auto"), **more):
    return client.post("/api/compare", json={"sentences": [a, b], "models": models, **more})


def halves(client, *arguments, **more):
    response = post(client, *arguments, **more)
    assert response.status_code == 200, response.json
    assert len(response.json["models"]) == 2
    return response.json["models"]


def texts(half):
    return [text[2] for text in half["picture"]["texts"]]


def test_only_the_recurrent_network_sees_order(client):
    counts, states = halves(client, GOOD, BAD)
    assert (counts["name"], states["name"]) == ("lecture-feedforward", "lecture")
    assert counts["headline"] == "Cannot tell them apart."
    assert texts(counts).count("same") == 4
    assert states["headline"] == "Tells them apart: A is “positive”, B “negative”."
    assert "step 3, “good” against “bad”" in states["reason"]


def test_the_numbers_are_those_of_the_public_api(client):
    a, b = (client.post("/api/trace", json={"sentence": s}).json["states"] for s in (GOOD, BAD))
    drawn = texts(halves(client, GOOD, BAD)[1])
    assert {f"{x:.2f}".replace("-", "−") for row in a + b for x in row} <= set(drawn)
    assert f"{math.dist(a[-1], b[-1]):.2f}" in drawn


@pytest.mark.parametrize("sentences", [("good food", "lovely food"), ("lovely food", "good food")])
def test_auto_suits_both_sentences(client, sentences):
    names = [half["name"] for half in halves(client, *sentences)]
    assert names == ["reviews-feedforward", "reviews-rnn"]


@pytest.mark.parametrize(
    ("model", "a", "b", "said"),
    [
        ("lecture-feedforward", "good", "not good", "The counts of “not” differ"),
        ("lecture-feedforward", "good", "is good pizza", "drops or does not know"),
        ("lecture", "Good!", "good", "same words in the same order"),
        ("lecture", "good pizza", "good pasta", "agree at every step"),
        (HALVING, "up", "up down", "A ends, and B goes on with “down”"),
        (HALVING, "up down", "down up", "they end 1.00 apart"),
        (HALVING, "up" + " on" * 6, "down" + " on" * 6, "0.03 apart: the difference has faded"),
        (HALVING, "up" + " on" * 99, "down" + " on" * 99, "no trace"),
    ],
)
def test_the_caption_follows_the_numbers(client, model, a, b, said):
    for half in halves(client, a, b, [model, model]):
        assert said in half["reason"]


def test_random_weights_pass_no_judgement(client):
    half = halves(client, "up up up", "down down down", [HALVING | {"untrained": True}] * 2)[0]
    assert half["headline"].startswith("Untrained")
    assert texts(half).count("untrained") == 2


def test_a_network_may_end_in_its_recurrent_layer(client):
    half = halves(client, "up", "down", [HALVING | {"layers": HALVING["layers"][:1]}] * 2)[0]
    assert half["headline"] == "The outputs are 2.00 apart."


@pytest.mark.parametrize(
    ("a", "b", "model", "cause"),
    [
        ("", "good", "auto", "Sentence A: There is no text"),
        ("good", "is", "auto", "Sentence B: There are only stop words"),
        ("good", "good " * 301, "auto", "300"),
        ("good" * 1001, "good", "auto", "4,000"),
        ("good", "bad", "xor", "reads numbers"),
        ("good", "bad", "nothing", "no model called"),
    ],
)
def test_refusals_name_the_cause(client, a, b, model, cause):
    response = post(client, a, b, ["auto", model])
    assert 400 <= response.status_code < 500
    assert cause in response.json["error"]
