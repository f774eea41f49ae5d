"""What saves time on long runs changes no answer."""

import numpy as np
import pytest

from webapp.explain import story_cache
from webapp.explain.recipe import StoryboardRequest
from webapp.explain.storyboard import storyboard
from webapp.models.catalogue import shipped
from webapp.runs.checked import run_model
from webapp.runs.influence import influence

WORDS = ["the", "food", "not", "good", "bad", "good", "food"] * 13


def test_a_kept_story_draws_what_a_fresh_one_does(monkeypatch):
    changes = [
        {},
        {"pinned": ["2.h.40.0.13"]},
        {"select": "2.h.41.0.7"},
        {},
        {"edits": ["2.U.0.0.0:2"]},
        {"notation": "ng"},
        {"target": [0]},
        {"target": [1]},
    ]
    run = {"model": "reviews-rnn", "sentence": " ".join(WORDS), "backward": True}
    requests = [StoryboardRequest(**run, beats=[165, 600, 9999], **change) for change in changes]
    with_kept = list(map(storyboard, requests))
    monkeypatch.setattr(story_cache, "FRAMES", 0)
    monkeypatch.setattr(story_cache, "_kept", {})
    assert with_kept == list(map(storyboard, requests))


@pytest.mark.parametrize(
    ("name", "first"),
    [("lecture", {"h": [1.0, -1.0, 0.5]}), ("memory-lstm", {}), ("reviews-feedforward", {})],
)
@pytest.mark.parametrize("length", [2, 31, 70])
def test_influence_is_the_change_when_a_word_is_left_out(name, first, length):
    def reading(words):
        return run_model(shipped(name), " ".join(words), None, first)

    whole = reading(WORDS[:length])
    words = [token.word for token in whole.words]
    without = [reading(words[:k] + words[k + 1 :]).outputs.item() for k in range(len(words))]
    assert np.allclose(influence(whole), whole.outputs.item() - np.array(without), atol=1e-12)
