"""Every beat of every shape can be drawn, stays in its picture, and can be picked apart."""

import itertools

import pytest

from tests.frames import (
    NOTATIONS,
    VIEWPORTS,
    assert_draws_cleanly,
    story_of,
)
from tests.shapes import SHAPES, file_of, writer_file
from webapp.explain.moment import Moment
from webapp.explain.storyboard import frame, picking
from webapp.models.address import address
from webapp.runs.operations import summed, terms
from webapp.runs.terms import Number

KINDS = ["rnn", "gru", "lstm"]
CASES = list(enumerate(itertools.product([*SHAPES, "writer", "stacked writer"], KINDS)))


def story_for(k, shape, kind):
    sizes = {"units": (3, 9, 2)[k % 5 % 3], "embedding": 2 * (k % 2)}
    if "writer" in shape:
        file = writer_file("tagger" if shape == "writer" else "stacked tagger", kind, **sizes)
    else:
        file = file_of(shape, kind, classes=(3, 1)[k % 4 // 3], **sizes)
    recipe = {"sentence": "good new food", "chosen": [0, 4], "write": k % 3 != 1}
    return story_of(model=file, backward=True, notation=NOTATIONS[k % 4], **recipe)


@pytest.mark.slow
@pytest.mark.parametrize(("k", "case"), CASES, ids=[" ".join(case) for _, case in CASES])
def test_every_beat_draws_cleanly(k, case):
    assert_draws_cleanly(story_for(k, *case))


@pytest.mark.slow
@pytest.mark.parametrize(("k", "case"), CASES, ids=[" ".join(case) for _, case in CASES])
def test_each_number_is_the_sum_of_its_terms_and_can_be_picked(k, case):
    story = story_for(k, *case)
    values = [story.get(*key) for beat in story.beats for key in beat.computed]
    values += [weight for layer in story.run.weights for weight in layer.values()]
    added = 0
    for place, value in enumerate(values):
        number = summed(Number(value, 0, value.matrix().shape[1] - 1))
        if addends := terms(number):
            assert sum(term.amount for term in addends) == pytest.approx(number.amount, abs=1e-12)
            added += 1
        if place % 3 == k % 3:
            moment = Moment(story, place * 7 % len(story.beats), VIEWPORTS[place % 2])
            assert frame(picking(moment, address(value, 0, number.column))).selected
    assert added > 10
