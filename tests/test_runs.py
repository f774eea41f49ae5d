"""What a run says of its own shape, its values' roles and its predictions."""

from dataclasses import FrozenInstanceError

import numpy as np
import pytest

from tests.frames import computed_by
from webapp.engine.cells import CELLS
from webapp.engine.layers import Dense, Embedding
from webapp.engine.network import Network
from webapp.engine.run import Pass
from webapp.engine.values import Role
from webapp.explain.recipe import Recipe
from webapp.explain.stories import build_story
from webapp.models.address import Address
from webapp.models.catalogue import shipped
from webapp.runs.checked import run_model
from webapp.runs.operations import RULES
from webapp.runs.predictions import Standing, predictions, predictions_so_far


def test_a_stack_has_a_pass_for_each_recurrent_layer():
    rng = np.random.default_rng(0)
    kinds = [Embedding, CELLS["gru"], CELLS["rnn"], Dense]
    run = Network([kind.random(3, 3, "tanh", rng) for kind in kinds]).read([[0, 1, 2]])
    assert [(each.layer, list(each.steps)) for each in run.passes] == [
        (2, [1, 2, 3]),
        (3, [1, 2, 3]),
    ]
    assert list(run.head) == [4]
    assert run.into(4) is run.signal(3, 3)
    assert run.remembered(2, 3) is run.signal(2, 2)


def test_a_pass_can_run_backward():
    backward = Pass(1, shipped("lecture").network.cell, range(3, 0, -1))
    assert [backward.previous(step) for step in (3, 2, 1)] == [0, 3, 2]
    assert [backward.following(step) for step in (3, 2, 1)] == [2, 1, None]


@pytest.mark.parametrize(
    ("name", "step", "role", "gate"),
    [
        ("c", 1, Role.STATE, ""),
        ("h", 0, Role.STATE, ""),
        ("hU_f", 1, Role.SIGNAL, "f"),
        ("a_o", 1, Role.SIGNAL, "o"),
        ("W_i", 0, Role.INPUT_WEIGHTS, "i"),
        ("U_g", 0, Role.LOOP_WEIGHTS, "g"),
        ("b_f", 0, Role.BIAS, "f"),
    ],
)
def test_a_value_knows_its_role_and_gate(name, step, role, gate):
    value = run_model(shipped("lecture-lstm"), "good", None).values[1, name, step]
    assert (value.role, value.gate) == (role, gate)


def test_no_prediction_is_a_judgement_before_the_first_known_word():
    run = run_model(shipped("lecture"), "zzz good", None)
    first, last = predictions_so_far(run)
    assert first.standing is Standing.UNKNOWN_WORDS
    assert last.is_judgement
    assert last.probabilities == pytest.approx(predictions(run)[0].probabilities)


@pytest.mark.parametrize("name", ["lecture", "lecture-gru", "lecture-lstm", "topics", "xor"])
def test_every_operation_on_the_tape_has_a_rule(name):
    story = build_story(Recipe(sentence="good food", backward=True), shipped(name))
    used = {value.op.name for value in [*story.run.tape.values, *computed_by(story)]}
    assert {"matmul", "cross_entropy", "outer"} & used
    assert used <= set(RULES)


def test_a_story_does_not_change():
    story = build_story(Recipe(sentence="lovely soup"), shipped("reviews-rnn"))
    ranking = list(story.focus.ranking(2))
    pinned = story.pinning([Address(2, "h", 1, 0, ranking[-1])])
    assert pinned.focus.ranking(2)[0] == ranking[-1]
    assert story.focus.ranking(2) == ranking
    with pytest.raises(FrozenInstanceError):
        story.pinned = ()
