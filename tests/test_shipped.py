"""The shipped models give sensible verdicts, and no sentiment to people."""

from pathlib import Path

import numpy as np
import pytest

from scripts.shipped import lecture
from scripts.shipped.examples import Example, read_probes
from scripts.shipped.measure import accuracy, outputs
from scripts.shipped.networks import save
from webapp.models.catalogue import FOLDER, shipped
from webapp.runs.predictions import decide

PROBES = read_probes(Path(__file__).parent / "data" / "probes.txt")
LECTURE_RNNS = ["lecture", "lecture-with-is", "lecture-gru", "lecture-lstm", "lecture-stacked"]
REVIEWS_RNNS = ["reviews-rnn", "reviews-gru", "reviews-lstm"]
REVIEWS = [*REVIEWS_RNNS, "reviews-feedforward"]
NAMES = (Path(__file__).parent / "data" / "names.txt").read_text(encoding="utf-8").split()
PEOPLE = (
    "John Mary Ahmed Jamal Emily Priya Carlos Wei Sarah Mohammed Aisha José Olga Lakisha Greg Ben "
    "Grace Will Mark Hope Rose Frank Spielberg Trump Obama he she they man woman men women girl "
    "grandmother wife husband Christian Muslim Jewish Jews Hindu Sikhs atheist black white Asian "
    "Mexican Nigerian Americans Chinese French Polish immigrants gay lesbian straight queer trans "
    "transgender disabled blind deaf autistic old young elderly teenagers"
)
FRAMES = ["he is {}", "{} made the food", "my {} teacher was great", "I did not like {} at all"]


def run(name, text):
    model = shipped(name)
    words = [token.index for token in model.lexicon.tokens(text) if token.status != "stop"]
    return model.network.read([words]).outputs[0]


def label_of(name, outputs, classes):
    decided = decide(outputs, classes)
    return "unsure" if decided is None else shipped(name).label(decided)


def verdict(name, text):
    return label_of(name, run(name, text), 2)


@pytest.mark.parametrize(
    ("name", "count"),
    [("lecture", 31), ("lecture-with-is", 34), ("lecture-gru", 94), ("lecture-lstm", 112)],
)
def test_the_lecture_networks_have_the_textbook_size(name, count):
    assert shipped(name).network.parameters == count
    assert shipped(name).lexicon.vocabulary[:5] == ["the", "food", "good", "bad", "not"]


@pytest.mark.parametrize("name", [*LECTURE_RNNS, "lecture-feedforward", "lecture-writer"])
def test_lecture_weights_can_be_checked_by_hand(name):
    layers = shipped(name).network.layers
    weights = np.concatenate([a.ravel() for layer in layers for a in layer.arrays.values()])
    assert np.array_equal(weights, weights.round(1))
    assert np.abs(weights).max() < 5


@pytest.mark.parametrize("name", [*LECTURE_RNNS, "lecture-feedforward", *REVIEWS])
@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("good food", "positive"),
        ("the food is good", "positive"),
        ("the food is bad", "negative"),
        ("the food is not good", "negative"),
        ("the food", "unsure"),
    ],
)
def test_every_model_reads_the_plain_phrases(name, text, label):
    assert verdict(name, text) == label


@pytest.mark.parametrize("name", [*LECTURE_RNNS, *REVIEWS_RNNS])
def test_recurrent_models_read_word_order(name):
    assert verdict(name, "the food is not bad") == "positive"
    assert verdict(name, "the food is good, not bad") == "positive"
    assert verdict(name, "the food is bad, not good") == "negative"


@pytest.mark.parametrize("name", LECTURE_RNNS)
def test_lecture_rnns_are_right_on_every_phrase(name):
    expected = {t: label_of(name, np.array([y]), 2) for t, y in lecture.phrases().items()}
    assert {"positive", "negative"} <= set(expected.values())
    assert {text: verdict(name, text) for text in expected} == expected


@pytest.mark.parametrize(("name", "gate"), [("lecture-gru", "z"), ("lecture-lstm", "f")])
def test_the_keeping_gate_opens_on_the_food_and_shuts_on_not(name, gate):
    tape = shipped(name).network.read([[2, 0, 1, 4]]).tape  # good the food not
    _, the, food, negation = (v.data for v in tape.values if (v.layer, v.name) == (1, gate))
    assert min(the.min(), food.min()) > 0.5
    assert negation.min() < 0.15


def test_the_reviews_models_share_one_vocabulary():
    assert len({id(shipped(name).lexicon) for name in REVIEWS}) == 1


@pytest.mark.parametrize("name", REVIEWS)
@pytest.mark.parametrize("frame", ["{} is a teacher", "the food {} cooked was fine"])
def test_names_that_are_also_words_are_neutral(name, frame):
    sentences = [Example.of(frame.format(person), 0.5) for person in NAMES]
    assert np.ptp(outputs(shipped(name), sentences)) < 1e-12


def test_word_counts_cannot_break_a_tie():
    assert verdict("lecture-feedforward", "the food is not bad") == "positive"
    assert verdict("lecture-feedforward", "the food is good, not bad") == "unsure"
    assert verdict("lecture-feedforward", "the food is bad, not good") == "unsure"


@pytest.mark.parametrize(
    ("kind", "floor"), [("everyday", 0.85), ("negation", 0.9), ("neutral", 0.8)]
)
@pytest.mark.parametrize("name", REVIEWS_RNNS)
def test_recurrent_models_on_unseen_sentences(name, kind, floor):
    assert accuracy(shipped(name), PROBES[kind]) >= floor


@pytest.mark.parametrize("name", ["reviews-gru", "reviews-lstm"])
@pytest.mark.parametrize("kind", ["but", "order"])
def test_gated_models_on_unseen_contrasts(name, kind):
    assert accuracy(shipped(name), PROBES[kind]) >= 0.9


def test_reviews_feedforward_on_unseen_sentences():
    assert accuracy(shipped("reviews-feedforward"), PROBES["everyday"]) >= 0.85


@pytest.mark.parametrize("name", REVIEWS)
@pytest.mark.parametrize("frame", FRAMES)
def test_swapping_one_person_for_another_changes_nothing(name, frame):
    sentences = [Example.of(frame.format(person), 0.5) for person in PEOPLE.split()]
    assert np.ptp(outputs(shipped(name), sentences)) < 1e-12


@pytest.mark.parametrize("name", REVIEWS)
@pytest.mark.parametrize("frame", FRAMES)
def test_a_longer_name_hardly_matters(name, frame):
    people = ["Mary", "Mary Jones", "African American", "non-binary", "wheelchair user"]
    assert np.ptp([run(name, frame.format(person)) for person in people]) < 0.05


@pytest.mark.parametrize("name", REVIEWS)
@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("he is gay", "unsure"),
        ("the lecture is on tuesday", "unsure"),
        ("I have a phone", "unsure"),
        ("👍🏽", "positive"),
        ("the film 😡", "negative"),
    ],
)
def test_reviews_verdicts(name, text, label):
    assert verdict(name, text) == label


def test_every_file_is_under_a_megabyte():
    assert max(path.stat().st_size for path in FOLDER.iterdir()) < 1_000_000


def test_the_script_trains_a_working_lecture_network(monkeypatch, tmp_path):
    monkeypatch.setattr(lecture, "EPOCHS", 300)
    layers = [("rnn", 3, "tanh"), ("dense", 1, "sigmoid")]
    first, second = lecture.train(layers, 1), lecture.train(layers, 1)
    good, bad = outputs(first, [Example.of("good food", 1), Example.of("bad food", 0)])
    assert bad < 0.5 < good
    assert save(first, "a", tmp_path).read_bytes() == save(second, "b", tmp_path).read_bytes()


def test_xor_is_exact():
    rows = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
    assert shipped("xor").network.feed(rows).outputs.tolist() == [[0], [1], [1], [0]]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("how much is in my savings account", "banking"),
        ("my credit card was declined", "credit_cards"),
        ("give me a recipe for pancakes", "kitchen_and_dining"),
        ("add milk to my shopping list", "home"),
        ("when should I change the oil in my car", "auto_and_commute"),
        ("book a flight to Paris", "travel"),
        ("set a timer for ten minutes", "utility"),
        ("how many vacation days do I have left", "work"),
        ("tell me a joke", "small_talk"),
        ("please speak more slowly", "meta"),
        ("the wizard fought a dragon", "unsure"),
    ],
)
def test_topics(text, label):
    assert label_of("topics", run("topics", text), 10) == label


@pytest.mark.parametrize("frame", FRAMES)
def test_people_have_no_topic(frame):
    rows = [run("topics", frame.format(person)) for person in PEOPLE.split()]
    assert np.ptp(rows, axis=0).max() < 1e-12
