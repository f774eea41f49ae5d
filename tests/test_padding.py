"""Padding, summaries and a notebook's preprocessing: what is drawn and said of them."""

import re

import msgspec
import numpy as np
import pytest
from bs4 import BeautifulSoup

from tests.frames import (
    NOTATIONS,
    VIEWPORTS,
    assert_draws_cleanly,
    story_of,
)
from tests.shapes import PADDED, WORDS, padded_file
from webapp.errors import Refusal
from webapp.explain.moment import Moment
from webapp.explain.storyboard import frame, picking
from webapp.models.format import ModelFile, load
from webapp.panels import PANELS
from webapp.runs.derived import gradient_key
from webapp.runs.operations import summed, terms
from webapp.runs.terms import Number

KINDS = ["rnn", "gru", "rnn", "lstm", "rnn"]
# The mask of these ends at the first recurrent layer.
MASKED = [
    ("stack", "before", "last step"),
    ("stack", "after", "last step"),
    ("plain", "after", "mean of steps"),
    ("both ways", "before", "mean of steps"),
    ("deep both ways", "after", "last step"),
]
every_case = pytest.mark.parametrize(("k", "case"), list(enumerate(PADDED + MASKED)), ids=str)


def recipe_for(k, case):
    sizes = {"units": (3, 9, 2, 70)[k % 4], "embedding": 2 * (k % 3), "classes": (1, 3)[k % 7 // 5]}
    file = padded_file(*case, KINDS[k % 5], length=(60, 4, 9)[k % 3], **sizes)
    if k >= len(PADDED):
        file["padding"]["skipped_at_first"] = True
    return {
        "model": file,
        "sentence": "good new food",
        "backward": True,
        "notation": NOTATIONS[k % 4],
    }


@pytest.mark.slow
@every_case
def test_every_beat_draws_cleanly(k, case):
    assert_draws_cleanly(story_of(**recipe_for(k, case)))


@pytest.mark.slow
@every_case
def test_every_number_that_a_sum_leads_to_adds_up_and_can_be_picked(k, case):
    story = story_of(**recipe_for(k, case))
    weights = [weight for layer in story.run.weights for weight in layer.values()]
    values = [story.get(*key) for beat in story.beats for key in beat.computed]
    values += [story.get(*gradient_key(weight)) for weight in weights]
    for value in values:
        number = summed(Number(value, 0, value.matrix().shape[1] - 1))
        addends = terms(number)
        if addends:
            assert sum(term.amount for term in addends) == pytest.approx(number.amount, abs=1e-12)
        leads = {f.value for term in addends for f in term.factors if isinstance(f, Number)}
        values += [lead for lead in leads if lead not in values]
        assert story.find(*value.key) is value
    outside_time = [value for value in values if not value.step]
    assert len(outside_time) > 10
    for place, value in enumerate(outside_time):
        moment = Moment(story, place * 7 % len(story.beats), VIEWPORTS[place % 2])
        assert frame(picking(moment, Number(value, 0, 0).address)).selected


@every_case
def test_the_gradients_shown_are_those_of_the_update(k, case):
    story = story_of(**recipe_for(k, case) | {"notation": "rows"})
    layers = zip(story.layers, story.run.weights, story.backward.gradients, strict=True)
    for layer, weights, gradients in layers:
        whole = {key: g.dense(layer.arrays[key].shape) for key, g in gradients.items()}
        for name, block in layer.blocks().items():
            shown = story.get(*gradient_key(weights[name])).data
            assert shown == pytest.approx(block.of(whole), abs=1e-12)


@pytest.mark.slow
@every_case
def test_every_panel_and_export_takes_it(client, k, case):
    for route in [
        *(f"panel/{name}" for name in PANELS),
        "export/csv",
        "update",
        "customise/settings",
    ]:
        reply = client.post(f"/api/{route}", json=recipe_for(k, case))
        has_no_program = route == "panel/code" and k >= len(PADDED)
        assert reply.status_code == (400 if has_no_program else 200), (route, reply.json)


@pytest.mark.parametrize("case", [case for case in PADDED if case[2] != "every step"], ids=str)
def test_many_sentences_at_once_give_what_each_gives_alone(case):
    network = load(msgspec.convert(padded_file(*case, "gru"), ModelFile)).network
    sentences = [[0, 1], [2, 3], [1], [3, 2, 1], [0] * 12]
    alone = np.vstack([network.read([sentence]).outputs for sentence in sentences])
    assert network.outputs(sentences) == pytest.approx(alone, abs=1e-12)


def counter(side, keeps, drift, length=12, **preprocessing):
    """One linear unit: each "good" adds 1, padding adds `drift`, and a step `keeps` so much."""
    return {
        "format": 2,
        "vocabulary": ["[pad]", "[start]", "[unknown]", "good", "Good", "don't"],
        "labels": ["negative", "positive"],
        "preprocessing": preprocessing,
        "padding": {"length": length, "side": side},
        "layers": [
            {
                "type": "rnn",
                "activation": "linear",
                "W": [[drift], [0.5], [-0.25], [1], [2], [-1]],
                "U": [[keeps]],
                "b": [0],
            },
            {"type": "dense", "activation": "sigmoid", "W": [[2]], "b": [0]},
        ],
    }


def captions(model, sentence="good", **recipe):
    story = story_of(model=model, sentence=sentence, **recipe)
    moments = [Moment(story, beat, VIEWPORTS[0]) for beat in range(len(story.beats))]
    return {m.beat.phase.name: " ".join(m.beat.phase.caption(m)[:2]) for m in moments}


def test_padding_in_front_is_told_by_where_it_leaves_the_state():
    # The state is 1 − 2⁻ᵗ: within 0.005 of 1 from step 8, and σ(2) is 88%.
    said = captions(counter("before", keeps=0.5, drift=0.5, length=41))
    assert "first reads 40 steps of padding, to make 41" in said["padding"]
    assert "stops moving after 8." in said["padding"]
    assert "finds it at 88% positive" in said["padding"]
    assert "The memory of the padding" in said["memory"]


def test_a_state_that_keeps_growing_is_not_said_to_settle():
    assert "still moving" in captions(counter("before", keeps=1, drift=0.01))["padding"]


def test_padding_behind_that_washes_the_words_out_is_said_to():
    said = captions(counter("after", keeps=0.5, drift=0), backward=True)
    assert "from 88% positive to 50%" in said["padding"]
    assert "the words are lost" in said["padding"]
    assert "After the last word it stood at 88% positive" in said["verdict"]
    assert "vanishes in the padding" in said["reach"]


def test_padding_behind_that_changes_nothing_is_not_blamed():
    said = captions(counter("after", keeps=1, drift=0), backward=True)
    assert "is still 88% positive" in said["padding"]
    assert "lost" not in said["padding"]
    assert "padding" not in said["verdict"] + said["reach"]


@pytest.mark.parametrize(
    ("preprocessing", "sentence", "statuses", "state"),
    [
        ({}, "GOOD good! don't", "known unknown known", 0),
        ({"lower": "none"}, "Good good", "known known", 3),
        ({"removed": "!", "unknown": 2}, "go!od é", "known unknown", 0.75),
        ({"separators": " ,"}, "good,good", "known known", 2),
        ({"unknown": "dropped"}, "so good", "stop known", 1),
        ({"unknown": 0, "mask": 0}, "so good", "stop known", 1),
        ({"start": 1}, "good", "known known", 1.5),
        ({"most": 2}, "don't good good", "stop known known", 2),
        ({"most": 2, "keep": "first"}, "don't good good", "known known stop", 0),
    ],
)
def test_text_is_read_as_the_notebook_reads_it(client, preprocessing, sentence, statuses, state):
    request = {"model": counter("before", 1, 0, **preprocessing), "sentence": sentence}
    reply = client.post("/api/trace", json=request).json
    assert [token["status"] for token in reply["tokens"]] == statuses.split()
    assert reply["states"][-1] == [state]


def test_captions_say_what_becomes_of_unknown_and_surplus_words():
    said = captions(counter("before", 1, 0, unknown=2, most=2), "good good soup")
    assert "any other becomes index 2" in said["vocabulary"]
    assert "reads only the last 2" in said["stop"]
    assert "zeros" not in said["vocabulary"] + said["encode"] + said["verdict"]
    said = captions(counter("before", 1, 0, unknown="dropped"), "good soup")
    assert "skips words that it does not know" in said["stop"]


@pytest.mark.parametrize(("returns", "output"), [("logits", 2), ("log-probabilities", -0.126928)])
def test_the_outputs_are_what_the_framework_returns(client, returns, output):
    model = counter("before", 1, 0) | {"returns": returns}
    reply = client.post("/api/trace", json={"model": model, "sentence": "good"}).json
    assert reply["outputs"] == [[pytest.approx(output)]]
    assert reply["probabilities"] == [[pytest.approx(0.880797)]]
    assert reply["label"] == "positive"


def test_masked_rows_of_numbers_are_skipped(client):
    layer = {"type": "rnn", "activation": "linear", "W": [[1], [1]], "U": [[2]], "b": [1]}
    model = {"format": 2, "preprocessing": {"mask": 0}, "layers": [layer]}
    reply = client.post("/api/trace", json={"model": model, "inputs": [[1, 0], [0, 0], [0, 1]]})
    assert reply.json["states"] == [[2], [6]]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"padding": {"length": 9, "row": 6}}, "padding has the index 6"),
        ({"padding": {"length": 2001}}, "at most 2,000"),
        ({"preprocessing": {"unknown": 6}}, "unknown words has the index 6"),
        ({"preprocessing": {"stem": True}}, "must not have the field"),
    ],
)
def test_what_does_not_fit_is_refused(client, change, cause):
    request = {"model": counter("before", 1, 0) | change, "sentence": "good"}
    assert cause in client.post("/api/trace", json=request).json["error"]


def test_long_padding_through_many_wide_layers_is_refused():
    file = padded_file("both ways", "before", "last step", "lstm", length=2000, units=132)
    with pytest.raises(Refusal, match="limit is 2,100,000"):
        load(msgspec.convert(file, ModelFile))


def test_the_gradient_through_a_mask_is_the_slope_of_the_loss(client):
    file = padded_file("stack", "after", "last step")
    file["padding"]["skipped_at_first"] = True

    def traced(change):
        file["layers"][1]["U"][0][1] += change
        return client.post("/api/trace", json={"model": file, "words": WORDS[:3], "target": 1}).json

    gradient = traced(0)["gradients"][1]["U"][0][1]
    assert gradient == pytest.approx(
        (traced(1e-6)["loss"] - traced(-2e-6)["loss"]) / 2e-6, rel=1e-4
    )


def test_the_paddings_beat_prints_the_units_that_it_moves_most():
    story = story_of(model=padded_file("plain", "before", "last step", units=70), sentence="good")
    largest = np.abs(story.run.signal(2, 0).data).argmax()
    working = frame(Moment(story, story.script.padding_beat(2), VIEWPORTS[0])).working
    assert f'data-address="2.h.0.0.{largest}"' in working


def test_a_picked_weight_stands_under_its_own_units_heading():
    story = story_of(model=padded_file("plain", None, "last step", units=70), sentence="good")
    working = frame(picking(Moment(story, 3, VIEWPORTS[0]), "2.U.0.30.1")).working
    grid = BeautifulSoup(working, "html.parser").select_one(".grid.sided")
    cells, across = list(grid.children), int(re.search(r"--across:(\d+)", grid["style"])[1]) + 1
    row, column = divmod(cells.index(grid.select_one("[aria-current]")), across)
    assert (cells[row * across].text, cells[column].text) == ("#31", "#2")


def test_a_series_may_be_typed_on_one_line():
    layer = {"type": "rnn", "activation": "linear", "W": [[1]], "U": [[2]], "b": [0]}
    story = story_of(model={"format": 1, "layers": [layer]}, numbers="1, 2, 3")
    assert story.run.outputs.tolist() == [[11]]


def test_train_and_compare_refuse_what_they_would_get_wrong(client):
    model = counter("after", 1, 0)
    assert "notebook" in client.post("/api/train/suited", json={"model": model}).json["error"]
    request = {"sentences": ["good", "don't"], "models": ["auto", model]}
    assert "padding" in client.post("/api/compare", json=request).json["error"]
    request["models"][1] = counter("before", 1, 0)
    assert client.post("/api/compare", json=request).status_code == 200
