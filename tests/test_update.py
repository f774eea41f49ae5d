"""The update beat shows the weights that change most, with enough digits to see it."""

import re

import numpy as np
import pytest

from tests.frames import NOTATIONS, random_recipe, story_of
from webapp.drawing.wording import parse
from webapp.explain.moment import Moment
from webapp.explain.recipe import Viewport
from webapp.explain.storyboard import frame
from webapp.explain.update import descend

LINE = re.compile(r'class="which">.*?</span></span>' + r"<\w+ [^>]*>([^<]*)</\w+>" * 4)
RECIPES = [
    {"sentence": "The food is good."},
    {"sentence": "The food is not good", "cut": True, "target": [0]},
    {"sentence": "a dull film", "model": "reviews-lstm", "clip": 0.01},
    {"sentence": "a dull film", "model": "reviews-feedforward"},
    *(
        {"sentence": "not good", "model": "lecture-gru", "target": [1], "notation": n}
        for n in NOTATIONS
    ),
    *(random_recipe(seed, with_loss=True) for seed in range(6)),
]


def last_frame(story):
    return frame(Moment(story, len(story.beats) - 1, Viewport()))


@pytest.mark.parametrize("recipe", RECIPES, ids=range(len(RECIPES)))
def test_the_lines_are_the_largest_changes_and_add_up(recipe):
    story = story_of(**recipe | {"backward": True})
    pairs = zip(story.layers, descend(story).model.network.layers, strict=True)
    changes = [abs(new.arrays[key] - old.arrays[key]) for old, new in pairs for key in old.arrays]
    largest = np.sort(np.concatenate(changes, axis=None))[::-1]
    lines = [list(map(parse, line)) for line in LINE.findall(last_frame(story).working)]
    assert len(lines) == min(4, np.count_nonzero(largest)) > 0
    for (gradient, old, change, new), expected in zip(lines, largest, strict=False):
        assert abs(change) == pytest.approx(expected, rel=0.11)
        assert old + change == pytest.approx(new, abs=1e-12)
        assert gradient * change < 0


def test_the_first_update_of_the_opening_changes_the_loss_that_is_printed():
    shown = last_frame(story_of(sentence="The food is good.", backward=True))
    before, after = map(parse, re.findall(r'<b class="cell paper">([^<]*)', shown.working))
    assert after < before
    assert "the output already matches the label" in shown.detail


def test_a_grus_first_step_has_a_bias_and_no_memory():
    story = story_of(sentence="the food", model="lecture-gru")
    reset, candidate = (frame(Moment(story, beat, Viewport())) for beat in (3, 4))
    assert "still empty, so it filters only a bias" in reset.detail
    assert "memory + bias" in candidate.working.replace("\xa0", " ").replace("&#x000A0;", " ")
