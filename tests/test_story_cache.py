"""What saves time on long runs changes no answer."""

import gc
import weakref

import numpy as np
import pytest

from tests.frames import story_of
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


@pytest.mark.parametrize("name", ["lecture", "reviews-lstm", "reviews-gru", "reviews-feedforward"])
def test_the_script_finds_each_value_at_the_beat_that_computes_it(name):
    script = story_of(model=name, sentence="food not good", backward=True).script
    computing = {key: index for index, beat in enumerate(script) for key in beat.computed}
    assert {key: script.beat_at(key) for key in computing} == computing
    assert script[-1] == script[len(script) - 1]


def test_a_run_that_has_gone_backward_is_freed_without_the_collector():
    run = run_model(shipped("reviews-lstm"), "food not good", None)
    run.gradients(run.checked_loss(1))
    first_state = weakref.ref(run.states[0].data)
    gc.disable()
    try:
        del run
        assert first_state() is None
    finally:
        gc.enable()
