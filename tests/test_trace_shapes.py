"""POST /api/trace with `words`, an output at every step, and writers."""

import math
import re
from collections import Counter

import numpy as np
import pytest

from tests.models import COUNTER, dense, model, rnn
from tests.shapes import file_of, writer_file
from tests.writers import CHANCES, PAIRS, fixed_writer, writer
from webapp.engine.sampling import landing, lot, tempered
from webapp.models.model import END


@pytest.fixture(scope="module")
def trace(client):
    def post(**request):
        response = client.post("/api/trace", json=request)
        assert response.status_code == 200, response.text
        return response.json

    return post


AFTER_A, AFTER_B, AT_START = CHANCES
HEXADECIMAL = fixed_writer("0123456789abcdef", [0] * 16 + [-1000])
RUNNING_COUNT = COUNTER | {"format": 2, "output": "every step"}


def words_of(reply):
    return [(token["word"], token["status"]) for token in reply["tokens"]]


def test_words_are_looked_up_whole_and_take_a_step_each(trace):
    file = COUNTER | {"vocabulary": ["new york", "isn't", ","]}
    reply = trace(words=["New York", "isn't", "is", "isn't ,", ","], model=file)
    assert words_of(reply) == [
        ("new york", "known"),
        ("isn't", "known"),
        ("is", "unknown"),
        ("isn't ,", "unknown"),
        (",", "known"),
    ]
    assert reply["states"] == [[0], [1], [1], [1], [0]]


@pytest.mark.parametrize(("words", "name"), [(["good"], "lecture"), (["film"], "reviews-rnn")])
def test_auto_chooses_by_the_words(trace, words, name):
    assert trace(words=words) == trace(sentence=words[0], model=name)


def test_every_step_has_a_row_and_its_likeliest_class(trace):
    hesitant = RUNNING_COUNT | {"layers": [COUNTER["layers"][0], dense(1, 1, "sigmoid", W=[[0.1]])]}
    reply = trace(sentence="good is soup bad bad bad", model=hesitant)
    expected = [[1 / (1 + math.exp(-count / 10))] for count in (1, 1, 0, -1, -2)]
    assert reply["outputs"] == [pytest.approx(row, abs=1e-15) for row in expected]
    assert reply["row_labels"] == ["positive"] * 3 + ["negative"] * 2
    assert reply["label"] == "positive"
    assert not {"loss", "written", "gradients"} & reply.keys()


def test_steps_that_give_no_classes_have_no_labels(trace):
    reply = trace(inputs=[[1], [2]], model=model(rnn(1, 2), format=2, output="every step"))
    assert (len(reply["outputs"]), reply["row_labels"]) == (2, [None, None])


def test_a_taggers_target_is_one_for_all_steps_or_one_for_each(trace):
    def loss(target):
        return trace(sentence="good good", model=RUNNING_COUNT, target=target)["loss"]

    first, second = math.log1p(math.exp(-2)), math.log1p(math.exp(-4))
    assert loss(1) == loss([1, 1]) == pytest.approx((first + second) / 2)
    assert loss([-1, 1]) == pytest.approx(second)


def test_a_writer_reads_the_end_mark_first_and_so_has_one_more_row(trace):
    reply = trace(sentence="BA", model=PAIRS)
    assert words_of(reply) == [("b", "known"), ("a", "known")]
    assert reply["states"] == [[0, 0, 1], [0, 1, 0], [1, 0, 0]]
    np.testing.assert_allclose(reply["outputs"], [AT_START, AFTER_B, AFTER_A])
    assert reply["row_labels"] == ["a", END, "b"]
    assert not {"written", "gradients"} & reply.keys()


@pytest.mark.parametrize(
    ("text", "chances"),
    [
        ({"sentence": "ab"}, [0.5, 0.6, 0.7]),
        ({"words": ["a", "b"]}, [0.5, 0.6, 0.7]),
        ({"sentence": ""}, [0.2]),
        ({"words": []}, [0.2]),
        ({}, [0.2]),
        # The step before "?" is left out. After it, this network's three classes are level.
        ({"sentence": "a?b"}, [0.5, 1 / 3, 0.7]),
    ],
)
def test_a_writers_loss_is_the_mean_surprise_with_the_end_mark(trace, text, chances):
    expected = pytest.approx(-np.log(chances).mean(), abs=1e-12)
    assert trace(model=PAIRS, **text)["loss"] == expected
    assert trace(model=PAIRS, write={"temperature": 5}, **text)["loss"] == expected


def test_a_target_takes_the_place_of_the_next_tokens(trace):
    reply = trace(sentence="a", model=PAIRS, target=[1, 0])
    assert reply["loss"] == pytest.approx(-np.log([0.3, 0.1]).mean())
    assert len(reply["gradients"]) == 2


@pytest.mark.parametrize(
    ("text", "tokens", "written"),
    [("", 20, "ab"), ("", 1, "a"), ("", 0, ""), ("ba", 20, "b"), ("b", 20, "")],
)
def test_writing_goes_on_to_the_end_mark_or_that_many_tokens(trace, text, tokens, written):
    reply = trace(sentence=text, model=PAIRS, write={"tokens": tokens, "temperature": 0})
    assert reply["written"] == list(written)
    assert [word for word, _ in words_of(reply)] == list(text)
    whole = trace(sentence=text + written, model=PAIRS)
    for key in ("states", "outputs", "row_labels"):
        assert reply[key] == whole[key]


@pytest.mark.parametrize("kind", ["rnn", "gru", "lstm"])
def test_each_token_is_drawn_from_the_row_before_it(trace, kind):
    file = writer_file("stacked tagger", kind)
    file["layers"][-1]["b"][-1] = -9
    how, first = {"tokens": 12, "temperature": 0.5, "seed": 3}, {"h": [2, -2, 1]}
    reply = trace(sentence="good", model=file, write=how, initial_state=first)
    chances = np.array(reply["outputs"][1:-1]) ** 2
    ends = chances.cumsum(axis=1) / chances.sum(axis=1, keepdims=True)
    places = [np.searchsorted(row, lot(3, step)) for step, row in enumerate(ends, 2)]
    assert len(places) == 12
    assert reply["written"] == [file["vocabulary"][place] for place in places]


@pytest.mark.parametrize(
    ("given", "how", "expected"),
    [
        ([], {}, "55d1716bb5e781b949fb"),
        (["7", "stranger"], {"tokens": 12, "seed": 2027}, "a427a0529878"),
        ([], {"tokens": 8, "seed": 2**63 - 1, "temperature": 0.3}, "e20509c3"),
    ],
)
def test_the_draws_never_change(trace, given, how, expected):
    """Links replay them. Among 16 equal chances, each is the first digit that this prints:

    printf "SEED STEP" | sha256sum
    """
    assert trace(words=given, model=HEXADECIMAL, write=how)["written"] == list(expected)


def test_a_lot_is_the_first_53_bits_of_that_digest():
    assert lot(0, 1) == (0x5CC3A6551605A0B4 >> 11) / 2**53


@pytest.mark.parametrize(
    ("temperature", "weights"), [(1, [1, 4, 9]), (2, [1, 2, 3]), (0.5, [1, 16, 81])]
)
def test_draws_follow_the_tempered_probabilities(trace, temperature, weights):
    file = fixed_writer("abc", [*np.log([1, 4, 9]).tolist(), -1000])
    drawn = Counter()
    for seed in range(10):
        how = {"tokens": 300, "temperature": temperature, "seed": seed}
        drawn.update(trace(model=file, write=how)["written"])
    assert drawn.total() == 3000
    expected = np.array(weights) / sum(weights) * 3000
    misfit = ((np.array([drawn[token] for token in "abc"]) - expected) ** 2 / expected).sum()
    assert misfit < 13.8  # chi-squared with two degrees of freedom passes this once in 1,000


@pytest.mark.parametrize("temperature", [0, 5e-324, 1e-9])
def test_no_temperature_is_too_low(trace, temperature):
    reply = trace(model=PAIRS, write={"temperature": temperature})
    assert reply["written"] == ["a", "b"]


def test_a_token_with_no_chance_is_never_drawn():
    chances = tempered(np.array([[-1e4, 0, 0, -1e4]] * 2), 1.0)
    assert landing(chances, np.array([0, 1 - 2**-53])).tolist() == [1, 2]


def many_tokens(count):
    scores = [0.0] * count
    scores[-2] = 1.0
    return fixed_writer([f"w{k}" for k in range(count - 1)], scores)


def test_a_writer_may_have_10_000_tokens(trace):
    reply = trace(sentence="w7", model=many_tokens(10_000), write={"tokens": 2, "temperature": 0})
    assert np.shape(reply["outputs"]) == (4, 10_000)
    assert reply["written"] == ["w9998"] * 2
    assert reply["loss"] == pytest.approx(math.log(9999 + math.e))


def test_a_classifier_may_have_10_000_classes(trace):
    file = file_of("both ways", "gru", classes=10_000)
    reply = trace(sentence="good food", model=file, target=9999)
    (row,) = reply["outputs"]
    assert reply["loss"] == pytest.approx(-math.log(row[9999]))
    np.testing.assert_allclose(reply["gradients"][-1]["b"], [*row[:-1], row[-1] - 1])


EXPLODING = writer("a", rnn(2, 1, "linear", U=[[1e99]], b=[1]), dense(1, 2, "softmax", W=[[1, 0]]))
REFUSED = {
    "sentence and words": ({"sentence": "a", "words": ["a"]}, "sentence and words"),
    "words and inputs": ({"words": ["a"], "inputs": [[0, 0, 0]]}, "only one"),
    "no words": ({"words": [], "model": COUNTER}, "no text"),
    "words as text": ({"words": "a b"}, "“words” must be a list"),
    "a number as a word": ({"words": ["a", 1]}, "Item 2 of “words” must be text"),
    "301 words": ({"words": ["a"] * 301}, "301 words.*300"),
    "301 letters": ({"sentence": "a" * 301}, "301 letters.*300"),
    "long words": ({"words": ["a" * 2001] * 2}, "4,002 characters.*4,000"),
    "no vocabulary": ({"words": ["a"], "model": model(rnn(1, 1))}, "no vocabulary"),
    "no writer": ({"sentence": "good", "write": {}, "model": COUNTER}, "does not write"),
    "writing from inputs": ({"inputs": [[0, 0, 1]], "write": {}}, "Leave the inputs out"),
    "misspelt field": ({"write": {"temp": 1}}, "“write” must not have the field “temp”"),
    "tokens below 0": ({"write": {"tokens": -1}}, "“tokens”.*at least 0"),
    "301 tokens": ({"write": {"tokens": 301}}, "“tokens”.*at most 300"),
    "301 in all": ({"sentence": "ab", "write": {"tokens": 299}}, "301 letters.*300"),
    "too cold": ({"write": {"temperature": -0.1}}, "“temperature”.*at least 0"),
    "too hot": ({"write": {"temperature": 101}}, "“temperature”.*at most 100"),
    "seed below 0": ({"write": {"seed": -1}}, "“seed”.*at least 0"),
    "broken seed": ({"write": {"seed": 0.5}}, "“seed”.*whole number"),
    "writing overflows": ({"model": EXPLODING, "write": {"temperature": 0}}, "overflows"),
    "too few targets": ({"sentence": "ab", "target": [0, 1]}, "2 targets for 3 steps"),
    "no step counts": ({"sentence": "a", "target": [-1, -1]}, "class from 0 to 2"),
    "target below −1": ({"sentence": "a", "target": [0, -2]}, "class from 0 to 2"),
    "first state, both ways": (
        {"sentence": "good", "model": file_of("both ways", "rnn"), "initial_state": {"h": [0] * 3}},
        "both ways starts from zeros",
    ),
    "too many outputs": (
        {"words": ["w1"] * 100, "model": many_tokens(10_000)},
        "1,010,000 outputs.*1,000,000",
    ),
}


@pytest.mark.parametrize(("fields", "message"), REFUSED.values(), ids=REFUSED)
def test_a_refusal_names_its_cause(client, fields, message):
    response = client.post("/api/trace", json={"model": PAIRS} | fields)
    assert response.status_code == 400
    assert re.search(message, response.json["error"])
