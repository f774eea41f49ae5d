"""The picture of two runs: it holds both runs' numbers, and everything in it has room."""

import msgspec
import numpy as np
import pytest

from tests.frames import outside, overlapping, random_recipe
from tests.models import dense, model, rnn
from tests.test_compare import BAD, GOOD, HALVING
from webapp.compare.sentences import ComparisonRequest, compare
from webapp.drawing.palette import SHADES, heat

LAPTOP, PHONE = (585, 459), (352, 416)
SIZES = [LAPTOP, PHONE, (280, 340), (480, 340), (457, 420), (900, 700)]
TWELVE = "the soup was wonderful but our waitress seemed bored and terribly slow"
OTHER_TWELVE = "the soup was dreadful but our waitress seemed kind and very helpful"
PAIRS = [
    (GOOD, BAD),
    (TWELVE, OTHER_TWELVE),
    ("good", f"{TWELVE} {OTHER_TWELVE}"),
    ("zzqx", "👍 " + "w" * 60),
    (f"{TWELVE} " * 25, f"{OTHER_TWELVE} " * 20),
]


def picture_of(name, a, b, size=LAPTOP):
    viewport = dict(zip(("width", "height"), size, strict=True))
    asked = {"sentences": [a, b], "models": [name, HALVING], "viewport": viewport}
    return compare(msgspec.convert(asked, ComparisonRequest)).models[0].picture


def traced(client, name, sentence):
    return client.post("/api/trace", json={"model": name, "sentence": sentence}).json


def lit(picture):
    return [text.markup for text in picture.texts if text.colour == "now" and text.markup.isalpha()]


@pytest.mark.parametrize("name", ["reviews-rnn", "reviews-lstm"])
def test_every_unit_of_every_step_has_its_colour_and_keeps_its_row(client, name):
    picture = picture_of(name, TWELVE, OTHER_TWELVE)
    states = np.array([traced(client, name, each)["states"] for each in (TWELVE, OTHER_TWELVE)])
    units = [dot for dot in picture.dots if dot.fill.startswith(("h", "wash"))][: states.size]
    assert [dot.fill for dot in units] == [heat(amount) for amount in states.flat]
    places = np.reshape([(dot.x, dot.y) for dot in units], (*states.shape, 2))
    assert (places[0, ..., 0] == places[1, ..., 0]).all()
    assert (places[..., 1] == places[:, :1, :, 1]).all()


def test_long_sentences_are_heatmaps_on_one_axis(client):
    random = np.random.default_rng(0)
    weights = {"W": random.normal(size=(2, 64)).tolist(), "U": (np.eye(64) / 2).tolist()}
    wide = model(rnn(2, 64, "tanh", **weights), dense(64, 1, "sigmoid"), vocabulary=["up", "down"])
    sentences = ["up down down " * 100, "down up " * 75]
    a, b = rasters = picture_of(wide, *sentences).rasters
    assert a.left == b.left
    assert a.width / b.width == pytest.approx(2, abs=0.01)
    for raster, sentence in zip(rasters, sentences, strict=True):
        shades = np.array([[int(digit, 36) for digit in row] for row in raster.rows])
        states = np.array(traced(client, wide, sentence)["states"])
        assert np.allclose(shades.T / SHADES - 1, states, atol=0.51 / SHADES)


def test_the_answer_so_far_and_the_verdict_have_the_verdicts_colours():
    picture = picture_of(HALVING, "up up", "up down down")
    points = [dot for dot in picture.dots if dot.stroke == "paper"]
    assert [dot.fill for dot in points] == ["yes", "yes", "yes", "no", "no"]
    chances = 1 / (1 + np.exp([-1, 0.5, 1.25]))
    rises = np.diff([-dot.y for dot in points[2:]]) / np.diff(chances)
    assert rises[0] == pytest.approx(rises[1], rel=0.05)
    assert rises[0] > 0
    words = {(text.markup, text.colour) for text in picture_of("lecture", GOOD, BAD).texts}
    assert {("positive", "yes"), ("negative", "no"), ("0.97", "paper"), ("0.03", "paper")} <= words


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_twelve_words_are_all_written(size):
    written = [text.markup for text in picture_of("reviews-rnn", TWELVE, OTHER_TWELVE, size).texts]
    for word in set(f"{TWELVE} {OTHER_TWELVE}".split()):
        assert written.count(word) == f"{TWELVE} {OTHER_TWELVE}".split().count(word)


@pytest.mark.parametrize(
    ("a", "b", "words"),
    [
        (GOOD, BAD, ["good", "bad", "bad", "good"]),
        ("the food good", "the food not good", ["not"]),
        ("good good", "good good good", ["good"]),
        ("good", "Good!", []),
        ("the food good bad", "not the food good", ["bad", "not"]),
    ],
)
def test_the_words_that_differ_are_lit(a, b, words):
    assert lit(picture_of("lecture", a, b)) == words


def test_the_distances_are_those_at_each_step_and_between_the_last_states():
    picture = picture_of(HALVING, "up up", "down on on")
    distances = sorted((text.x, text.markup) for text in picture.texts if text.colour == "now")
    written = [markup for _, markup in distances if not markup.isalpha()]
    assert written == ["2.00", "2.00", "ends 1.75", "0.38 apart"]


def test_every_feedforward_unit_holds_its_number():
    layers = dense(2, 2, "relu", W=[[1, -1], [0.25, 3]]), dense(2, 1, "sigmoid", W=[[1], [-1]])
    picture = picture_of(model(*layers, vocabulary=["up", "down"]), "up up", "down")
    inside = {(text.x, text.y): text.markup for text in picture.texts}
    held = [inside.get((round(dot.x), round(dot.y))) for dot in picture.dots]
    assert [each for each in held if each] == [
        *("2", "0", "0", "1"),
        *("0.88", "2.00", "0.00"),
        *("0.06", "0.25", "3.00"),
    ]


@pytest.mark.parametrize("name", ["lecture", "lecture-feedforward"])
def test_words_stay_text(name):
    labelled = HALVING | {"labels": ["<i>no", "<b>yes"]}
    for picture in (picture_of(labelled, "up up", "down"), picture_of(name, "<b>a&b</b>", "good")):
        assert not any("<" in text.markup for text in picture.texts)


@pytest.mark.parametrize(
    "name", ["lecture", "lecture-feedforward", "reviews-gru", "reviews-feedforward", "topics"]
)
@pytest.mark.parametrize("sentences", PAIRS, ids=range(len(PAIRS)))
def test_nothing_overlaps_or_is_clipped(name, sentences):
    for size in SIZES:
        picture = picture_of(name, *sentences, size)
        assert (outside(picture), overlapping(picture)) == (set(), set()), size
        assert min(text.size for text in picture.texts) >= 13


@pytest.mark.parametrize("seed", range(1, 40, 2))
def test_any_network_fits(seed):
    recipe = random_recipe(seed, with_loss=seed % 3 == 0)
    for size in SIZES:
        picture = picture_of(recipe["model"], recipe["sentence"], "food good", size)
        assert (outside(picture), overlapping(picture)) == (set(), set()), size
