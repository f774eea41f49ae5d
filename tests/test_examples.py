"""Every built-in example shows what its title claims."""

import re
from urllib.parse import urlencode

import numpy as np
import pytest

from tests.claims import Shown, answer
from tests.frames import story_of
from tests.test_compare_cells import ask, figures
from webapp.models.catalogue import shipped
from webapp.web import compare_page, pages

# What a reader would say of each sentence. A feedforward network cannot tell the order.
READINGS = {
    "recurrent": ["negative", "negative", "negative", "positive"],
    "feedforward": ["negative", "unsure", "unsure", "positive"],
}


@pytest.mark.parametrize("page", pages.EXAMPLES)
def test_the_sentences_get_a_readers_verdict(page):
    labels = [story_of(page=page, sentence=s).prediction.label for s in pages.EXAMPLES[page]]
    assert labels == READINGS[page]


def test_the_questions_get_their_topics():
    labels = [
        story_of(model="topics", sentence=s).prediction.label for s in pages.OWN_EXAMPLES["topics"]
    ]
    assert labels == ["banking", "travel", "kitchen_and_dining"]


def gradient_example(title):
    return Shown("recurrent", urlencode(pages.GRADIENT_EXAMPLES[title] | {"backward": 1}))


def test_the_gradient_vanishes_explodes_and_is_saved_by_clipping():
    vanishing, exploding, clipped = map(gradient_example, pages.GRADIENT_EXAMPLES)
    assert vanishing.factors == pytest.approx([0.5] * 13, abs=0.01)
    assert re.match("The gradient vanishes.* It shrinks at every step back", vanishing.said)
    assert exploding.factors == pytest.approx([1.6] * 13, abs=0.07)
    assert re.match("The gradient explodes.* It grows at every step back", exploding.said)
    assert exploding.largest_change > 50
    assert exploding.loss_after > 5 * exploding.loss
    assert clipped.said.startswith("Clipping cuts the gradient’s length from 865 to 1")
    assert clipped.largest_change < 0.1
    assert clipped.loss_after < clipped.loss / 5
    assert clipped.prints("1.dW.0") == 4


PAIRS = {
    # The feedforward network's headline, and the RNN's reason.
    "Same words, other order": ("Cannot tell them apart", "so order counts"),
    "One more word": ("Tells them apart", "part at step 3, “good” against “not”. The memory"),
    "Either side of “but”": ("Cannot tell them apart", "so order counts"),
    "Long ago": ("Tells them apart", "step 1, “awful” against “superb”. The memory carries"),
}


@pytest.mark.parametrize("title", compare_page.EXAMPLES)
def test_the_rnn_tells_each_pair_apart_and_says_why(client, title):
    sentences, (headline, reason) = compare_page.EXAMPLES[title], PAIRS[title]
    counting, recurrent = client.post("/api/compare", json={"sentences": sentences}).json["models"]
    assert counting["headline"].startswith(headline)
    assert reason in recurrent["reason"]
    low, high = sorted(answer(recurrent["name"], sentence) for sentence in sentences)
    assert low < 0.2 < 0.8 < high


COURSES = {
    "Only the five words": lambda course: course[-1] > 0.8,
    "A change of mind": lambda course: course[3] > 0.8 and course[-1] < 0.2,
    "An early opinion": lambda course: len(course) > 10 and max(course) < 0.2,
}


@pytest.mark.parametrize("title", compare_page.CELL_EXAMPLES)
def test_all_three_cells_take_the_course_that_the_title_names(client, title):
    cells = ask(client, compare_page.CELL_EXAMPLES[title])["cells"]
    courses = [figures(cell["chart"])[0]["data"][0]["y"] for cell in cells]
    assert [COURSES[title](course) for course in courses] == [True] * 3
    assert not any("Unknown" in cell["reason"] for cell in cells)


def test_a_remembered_opinion_is_named_even_if_it_is_also_the_networks_default(client):
    sentence = "awful" + " and then we paid" * 7
    cells = ask(client, sentence, models=["memory-gru", "memory-lstm", "memory-gru"])["cells"]
    assert ["No single word" in cell["reason"] for cell in cells] == [False] * 3


@pytest.mark.parametrize(
    ("weight", "start"),
    [
        (0.3, "The gradient vanishes: it shrinks 412-fold over 5 steps. It shrinks at every"),
        (0.5, "The gradient fades: it shrinks 32-fold"),
        (0.72, "The gradient holds: over 5 steps it is multiplied by 0.193."),
        (2, "The gradient grows 32-fold"),
        (3, "The gradient explodes: it grows 243-fold"),
    ],
)
def test_only_a_gradient_that_is_lost_is_said_to_vanish_or_explode(weight, start):
    edits = f"1.W.0.0.0:0 0 0|1.b.0.0.0:0 0 0|1.U.0.0.0:{weight} 0 0;0 {weight} 0;0 0 {weight}"
    link = {"model": "lecture", "sentence": "the " * 6, "edits": edits, "backward": 1}
    last = len(Shown("recurrent", urlencode(link)).story.beats) - 1
    assert Shown("recurrent", urlencode(link | {"beat": last - 1})).said.startswith(start)


def test_a_cliff_is_not_called_a_steady_fall():
    link = {
        "model": "lecture",
        "sentence": "good food" + " the food" * 4,
        "target": 0,
        "backward": 1,
    }
    last = len(Shown("recurrent", urlencode(link)).story.beats) - 1
    shown = Shown("recurrent", urlencode(link | {"beat": last - 1}))
    assert np.log(shown.factors[-1]) < 0.6 * np.log(shown.factors.prod())
    assert "Most of that happens in one step, back from “food”." in shown.said


def test_the_writers_examples_come_to_their_end_mark_with_something_added():
    examples = [(name, text) for name, texts in pages.OWN_EXAMPLES.items() for text in texts]
    runs = [
        story_of(model=name, sentence=text).run
        for name, text in examples
        if " " not in name and shipped(name).writes
    ]
    assert len(runs) >= 9
    for run in runs:
        assert run.following[-1].place == run.model.lexicon.end
        assert run.steps > run.typed + 1
        assert all(token.status == "known" for token in run.tokens)


def test_the_family_examples_have_the_shapes_that_they_name():
    invents, reviews, tags, stacks = map(shipped, pages.FAMILY_EXAMPLES.values())
    assert (invents.writes, invents.lexicon.noun, reviews.writes) == (True, "letter", True)
    assert (tags.network.both_ways, tags.network.every_step) == (True, True)
    assert len(stacks.network.passes(1)) == 2
