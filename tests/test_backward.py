"""The backward pass shows the engine's gradients, and an update is one step of gradient descent."""

import math

import numpy as np
import pytest

from tests.frames import computed_by, frames, random_recipe, story_of
from tests.models import COUNTER
from webapp.explain.update import update
from webapp.explain.verdicts import verdict
from webapp.models.catalogue import TITLES
from webapp.runs.derivatives import Derived
from webapp.runs.influence import influence
from webapp.runs.operations import terms
from webapp.runs.terms import Number

# COUNTER reads "good good" to a state of 2 and a score of 4, so against class 0 the error is σ(4).
ERROR = 1 / (1 + math.exp(-4))
TWICE = {"model": COUNTER, "sentence": "good good", "target": [0], "backward": True}
RECIPES = {f"seed {seed}": random_recipe(seed, with_loss=True) for seed in range(60)} | {
    name: {"model": name, "sentence": "The food is not good"} for name in TITLES if name != "xor"
}


def test_the_random_networks_have_every_cell_and_both_forms_of_the_gru():
    layers = [layer for seed in range(60) for layer in RECIPES[f"seed {seed}"]["model"]["layers"]]
    # The default GRU resets after the product, and so has two rows of biases.
    kinds = {(layer["type"], np.ndim(layer["b"])) for layer in layers if "U" in layer}
    assert kinds == {("rnn", 1), ("lstm", 1), ("gru", 1), ("gru", 2)}


@pytest.mark.parametrize("name", RECIPES)
def test_every_gradient_is_exactly_the_sum_of_its_terms(name):
    story = story_of(backward=True, **RECIPES[name])
    waiting, seen = {v for v in computed_by(story) if isinstance(v, Derived)}, set()
    nonzero = 0
    while waiting:
        seen.add(value := waiting.pop())
        waiting |= {v for v in value.inputs if isinstance(v, Derived)} - seen
        largest = np.unravel_index(np.abs(value.data).argmax(), value.data.shape)
        last = [size - 1 for size in value.data.shape]
        for row, column in (largest, last):
            number = Number(value, int(row), int(column))
            amounts = [term.amount for term in terms(number)]
            slack = 1e-11 * sum(map(abs, amounts))
            assert sum(amounts) == pytest.approx(number.amount, abs=slack + 1e-15), number.address
        nonzero += bool(value.data.any())
    assert {value.layer for value in seen} >= set(range(1, len(story.layers) + 1))
    assert nonzero >= 3


def test_the_shares_of_the_steps_add_up_in_the_shared_weight():
    story = story_of(**TWICE)
    assert story.get(1, "dW", 2).data[1, 0] == pytest.approx(2 * ERROR)
    assert story.get(1, "dW", 1).data[1, 0] == pytest.approx(4 * ERROR)
    assert story.get(1, "sU", 1).data.item() == 0
    assert story.get(1, "dU", 0).data.item() == pytest.approx(2 * ERROR)


def test_the_timeline_goes_on_from_the_loss_and_pulses_run_backward():
    forward, whole = frames(**TWICE | {"backward": False}), frames(**TWICE)
    assert whole[: len(forward)] == forward
    rest = whole[len(forward) :]
    assert all(each.picture.backward for each in rest)
    (back,) = (each for each in rest if each.caption.startswith("Back in time"))
    assert {back.picture.wires[pulse.wire].address for pulse in back.picture.pulses} == {
        "1.U.0.0.0"
    }


@pytest.mark.parametrize("clip", [0, 1])
def test_an_update_steps_against_the_gradient(clip):
    # In order: W[good], U, b, then the output's W and b.
    gradient = np.array([4, 2, 4, 2, 1]) * ERROR
    expected = [1, 1, 0, 2, 0] - 0.01 * gradient / (np.linalg.norm(gradient) if clip else 1)
    edits = update(story_of(rate=0.01, clip=clip, **TWICE)).edits
    cell, output = (layer.arrays for layer in story_of(edits=edits, **TWICE).layers)
    found = [cell["W"][1], cell["U"], cell["b"], output["W"], output["b"]]
    assert len(edits) == 1
    assert [part.item() for part in found] == pytest.approx(expected, abs=1e-9)


def test_many_updates_of_a_large_model_keep_the_link_short_and_lower_the_loss():
    recipe = {"sentence": "a dull film", "target": [1], "backward": True, "rate": 0.01}
    edits, losses = [], []
    for _ in range(12):
        story = story_of(edits=edits, **recipe)
        losses.append(story.loss.data.item())
        edits = update(story).edits
    assert losses[-1] < losses[0] / 2
    assert sum(map(len, edits)) < 30_000


def test_influence_is_what_leaving_a_word_out_takes_away():
    story = story_of(model=COUNTER, sentence="good food bad")
    away = 1 / (1 + math.exp(-2)) - 0.5
    assert influence(story.run).tolist() == pytest.approx([away, 0, -away])


def test_one_update_leaves_a_random_network_marked_untrained():
    recipe = TWICE | {"model": COUNTER | {"untrained": True}, "sentence": "food good bad"}
    assert (
        verdict(story_of(edits=update(story_of(**recipe)).edits, **recipe).prediction)
        == "untrained"
    )
