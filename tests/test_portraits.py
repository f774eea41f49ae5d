"""What a unit is said to respond to is what it responds to."""

import re

import numpy as np
import pytest

from tests.frames import random_recipe, story_of
from webapp import limits
from webapp.explain.recipe import StoryboardRequest
from webapp.explain.script.portraits import portraits
from webapp.explain.storyboard import storyboard
from webapp.models.catalogue import TITLES, shipped
from webapp.models.model import END, START


def after(model, word, layer):
    run = model.network.read([[model.lexicon.token(END if word == START else word).index]])
    return run.signal(layer, run.steps_of(layer)[0]).data[0]


@pytest.mark.parametrize("name", [name for name in TITLES if name != "xor"])
def test_the_words_named_push_a_unit_further_than_other_common_words(name):
    model, named = shipped(name), 0
    common = model.lexicon.vocabulary[:30]
    for layer, units in enumerate(portraits(model)[1:], 1):
        if model.network.layers[layer - 1].units > limits.UNITS:
            assert not units
            continue
        blank = after(model, "zzqx", layer)
        others = np.array([after(model, word, layer) for word in common]) - blank
        assert len(units) == len(blank)
        for unit, text in enumerate(units):
            for way, word in re.findall(r"(up|down) by “([^”]+)”", text):
                sign, named = (1 if way == "up" else -1), named + 1
                push = sign * (after(model, word, layer) - blank)[unit]
                assert push > 0
                assert push >= (sign * others[:, unit]).max() - 1e-9
    assert named >= 6


@pytest.mark.parametrize("name", ["lecture", "reviews-lstm", "reviews-feedforward", "topics"])
def test_raising_a_unit_raises_the_class_that_it_favours(name):
    model = shipped(name)
    output = type(model.network)(model.network.layers[-1:])
    for unit, text in enumerate(portraits(model)[-2]):
        rows = np.zeros((2, output.layers[0].width))
        rows[1, unit] = 1
        before, raised = output.feed(rows).outputs
        if len(before) == 1:
            before, raised = (np.append(1 - p, p) for p in (before, raised))
        label = re.search(r"favours “([^”…]+)", text)[1]
        assert model.labels[(raised / before).argmax()].startswith(label)


def test_an_edit_changes_the_portrait_and_a_picked_neuron_gives_it():
    request = {"sentence": "good", "model": "lecture", "select": "1.h.1.0.0", "beats": [0]}
    plain = storyboard(StoryboardRequest(**request))
    edited = storyboard(StoryboardRequest(**request, edits=["1.W.0.1.0:9", "2.W.0.0.0:1"]))
    assert plain.frames[0].detail == f"In general: p{plain.outline.portraits[1][0][1:]}"
    assert re.match(
        "In general: pushed up by “not”, .* −4.20, favours “negative”.", plain.frames[0].detail
    )
    assert re.fullmatch(
        "In general: pushed up by “food”.* favours “positive”.", edited.frames[0].detail
    )


@pytest.mark.parametrize("seed", range(20))
def test_every_unit_of_any_network_has_one(seed):
    story = story_of(**random_recipe(seed))
    widths = [len(units) for units in portraits(story.run.model)]
    assert widths == [0, *(layer.units for layer in story.layers)]


def test_a_unit_is_said_to_be_outvoted_where_its_word_moves_the_answer_the_other_way():
    model, outvoted = shipped("reviews-rnn"), 0
    for unit, text in enumerate(portraits(model)[-2]):
        if said := re.search("On “(.+)” alone, other units outvote it", text):
            push, gain = (after(model, said[1], k) - after(model, "zzqx", k) for k in (2, 3))
            assert push[unit] * model.network.layers[-1].arrays["W"][unit, 0] * gain[0] < 0
            outvoted += 1
    assert 0 < outvoted < 6
