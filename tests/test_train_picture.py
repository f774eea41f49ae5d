"""The diagram of a network in training."""

import msgspec
import pytest

from tests.frames import outside, overlapping, random_recipe
from tests.models import dense, model, rnn
from webapp.explain.recipe import Recipe, Viewport
from webapp.explain.running import model_of
from webapp.training.fitted import SHOWN_WORDS
from webapp.training.picture import draw

SIZES = [(483, 323), (340, 304), (280, 230), (760, 520)]
MOST_WIRES = 500


def drawn(name, size=SIZES[0]):
    chosen = model_of(msgspec.convert({"model": name}, Recipe)).model
    words = list(enumerate(chosen.lexicon.vocabulary[:SHOWN_WORDS]))
    classes = list(chosen.labels or ["no", "yes"])
    return chosen.network, draw(chosen.network, words, classes, Viewport(*size))


def test_wires_are_weights_and_numbers_are_biases():
    cell = rnn(1, 2, "tanh", W=[[3, -0.1]], U=[[-3, 0.1], [0, 3]], b=[0.25, -0.5])
    output = dense(2, 1, "sigmoid", W=[[-3], [0.1]], b=[2])
    _, picture = drawn(model(cell, output, vocabulary=["up"]))
    weights = [(wire.colour, wire.width > 1) for wire in picture.wires if len(wire.curve) == 8]
    assert weights == [
        *[("pos", True), ("neg", False)],
        *[("neg", True), ("pos", False), ("line", False), ("pos", True)],
        *[("neg", True), ("pos", False)],
    ]
    assert {"+0.25", "−0.50", "+2.00", "above 0"} <= {text.markup for text in picture.texts}


def test_each_state_leaves_on_the_right_and_returns_on_the_left():
    _, picture = drawn("lecture")
    ways = [wire.curve for wire in picture.wires if len(wire.curve) > 8]
    rights = {(dot.x + dot.width / 2, dot.y) for dot in picture.dots}
    lefts = {(dot.x - dot.width / 2, dot.y) for dot in picture.dots}
    assert len(ways) == 3
    assert all(way[:2] in rights and way[-2:] in lefts and way[-2] < way[0] for way in ways)


@pytest.mark.parametrize("name", ["reviews-rnn", "reviews-lstm", "topics"])
def test_every_unit_is_drawn(name):
    network, picture = drawn(name)
    memory, key = network.cell.units, 2
    units = sum(layer.units for layer in network.layers)
    assert len(picture.dots) == SHOWN_WORDS + units + memory + key


@pytest.mark.parametrize(
    "name",
    [
        "lecture",
        "lecture-lstm",
        "lecture-feedforward",
        "reviews-gru",
        "reviews-feedforward",
        "topics",
    ]
    + [random_recipe(seed, with_loss=True)["model"] for seed in range(1, 40, 2)],
)
def test_it_fits_and_keeps_to_a_few_hundred_wires(name):
    for size in SIZES:
        _, picture = drawn(name, size)
        assert (outside(picture), overlapping(picture)) == (set(), set()), size
        assert len(picture.wires) <= MOST_WIRES
