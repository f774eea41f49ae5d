"""What the stage and captions say of writers and taggers, against the trace and by hand."""

import itertools
import math
import re

import numpy as np
import pytest

from tests.frames import VIEWPORTS, story_of
from tests.shapes import file_of
from webapp.drawing.picture import at_rest
from webapp.explain.badges import badges
from webapp.explain.moment import Moment
from webapp.explain.recipe import Viewport
from webapp.explain.storyboard import frame
from webapp.models.catalogue import shipped
from webapp.panels import code

WIDE = Viewport(1232, 452)


def shown(story, phase, step=0, viewport=WIDE):
    beats = (
        k for k, beat in enumerate(story.beats) if (beat.phase.name, beat.step) == (phase, step)
    )
    return frame(Moment(story, next(beats), viewport))


def texts(each):
    return [text.markup for text in at_rest(each.picture).texts]


@pytest.mark.parametrize(
    ("name", "sentence"), [("names", "jo"), ("reviews-writer", "the soup"), ("lecture-writer", "")]
)
@pytest.mark.parametrize("temperature", [0.5, 1.0])
def test_the_page_writes_what_the_api_does_with_tempered_bars(client, name, sentence, temperature):
    how = {"tokens": 40, "temperature": temperature, "seed": 7}
    trace = client.post("/api/trace", json={"model": name, "sentence": sentence, "write": how}).json
    story = story_of(model=name, sentence=sentence, temperature=temperature, draw=7)
    typed, vocabulary = len(trace["tokens"]), shipped(name).lexicon.vocabulary
    assert [token.word for token in story.words[typed + 1 :]] == trace["written"] != []
    for step, word in enumerate(trace["written"][:4], typed + 1):
        powers = np.array(trace["outputs"][step - 1]) ** (1 / temperature)
        chance = powers[vocabulary.index(word)] / powers.sum()
        caption = shown(story, "next token", step).caption
        said = re.search(r"gives “(.+)” (?:over |under )?(\d+)%, and the draw lands", caption)
        assert said[1] == word
        assert int(said[2]) == pytest.approx(100 * chance, abs=1)


def test_the_random_number_lies_in_the_stretch_of_the_token_drawn():
    story = story_of(model="names", sentence="", draw=3, temperature=1.5)
    for step in range(1, story.run.steps + 1):
        working = shown(story, "next token", step).working
        lot = float(re.search(r'"cell paper">([\d.e−]+)<', working)[1].replace("−", "-"))
        start, end = re.search(r"runs from (\S+) to (\S+)\.<", working.replace("−", "-")).groups()
        assert float(start) <= lot <= float(end)


def test_a_token_is_not_on_the_stage_before_it_is_drawn():
    story = story_of(model="lecture-writer", sentence="the", chosen=[3, 4, 2])

    def under_the_chain(each):
        lowest = each.picture.height - 30
        return sorted(t.markup for t in each.picture.texts if t.y > lowest and t.size > 15)

    assert under_the_chain(shown(story, "guess", 2)) == ["[start]", "the"]
    assert sorted(under_the_chain(shown(story, "next token", 2))) == ["[start]", "bad", "the"]
    assert "is chosen, not drawn" in shown(story, "next token", 2).caption


def test_surprise_mean_and_perplexity_are_those_of_the_trace(client):
    trace = client.post("/api/trace", json={"model": "names", "sentence": "zoe"}).json
    story, vocabulary = (
        story_of(model="names", sentence="zoe", write=False),
        shipped("names").lexicon.vocabulary,
    )
    pairs = zip(trace["outputs"], [*"zoe", "[end]"], strict=True)
    surprises = [-math.log(row[vocabulary.index(letter)]) for row, letter in pairs]
    for step, surprise in enumerate(surprises, 1):
        each = shown(story, "next token", step)
        assert f"a surprise of {surprise:.2f}" in each.caption
        assert f"{surprise:.2f}" in texts(each)
    mean, last = sum(surprises) / 4, shown(story, "loss")
    assert mean == pytest.approx(trace["loss"])
    assert f"{mean:.2f}, a perplexity of {math.exp(mean):.1f}" in last.caption
    assert {f"{n:.2f}" for n in [*surprises, mean]} <= set(texts(last))


def test_an_unknown_token_is_said_to_be_left_out():
    story = story_of(model="lecture-writer", sentence="the food is good", write=False)
    assert "left out of the loss" in shown(story, "next token", 3).detail
    assert "over 4 steps" in shown(story, "loss").caption


@pytest.mark.parametrize("name", ["tags", "tags-both-ways"])
@pytest.mark.parametrize("viewport", [WIDE, VIEWPORTS[1]])
def test_each_tag_is_the_traces_and_stands_over_its_word(client, name, viewport):
    sentence = "Cats chase mice"
    labels = client.post("/api/trace", json={"model": name, "sentence": sentence}).json[
        "row_labels"
    ]
    story = story_of(model=name, sentence=sentence)
    picture = shown(story, "tags", viewport=viewport).picture
    marked = sorted(
        (text.x, text.markup)
        for text in picture.texts
        if text.face == "bold" and text.markup.isupper()
    )
    assert [tag for _, tag in marked] == labels
    for step, label in enumerate(labels, 1):
        assert f"is tagged {label}" in shown(story, "tag", step).caption


def test_a_backward_layer_reads_from_the_last_word_and_remembers_later_ones():
    story = story_of(model=file_of("tagger both ways", "rnn"), sentence="the good food")
    backward = [
        (k, beat)
        for k, beat in enumerate(story.beats)
        if beat.phase.name == "memory" and beat.layer == 3
    ]
    assert [beat.step for _, beat in backward] == [3, 2, 1]
    last = frame(Moment(story, backward[-1][0], WIDE))
    assert last.caption == "The memory of “good food” comes round the loop."
    ways = [last.picture.wires[pulse.wire].curve for pulse in last.picture.pulses]
    in_chain = [curve for curve in ways if curve[0] > last.picture.step_edges[0]]
    assert in_chain
    assert all(curve[-2] < curve[0] for curve in in_chain)


def test_each_layer_of_a_stack_has_a_row_above_the_one_that_feeds_it():
    picture = shown(story_of(model="lecture-stacked", sentence="not good"), "verdict").picture
    lower, upper = (
        [
            dot.y
            for dot in picture.dots
            if dot.address.startswith(f"{k}.h.1.") and dot.x > picture.step_edges[0]
        ]
        for k in (1, 2)
    )
    assert len(lower) == len(upper) == 3
    assert max(upper) < min(lower)


@pytest.mark.parametrize("shape", ["stack", "tagger"])
def test_ten_thousand_classes_are_drawn_and_explained_in_a_small_reply(client, shape):
    recipe = {
        "model": file_of(shape, "rnn", classes=10_000),
        "sentence": "good food",
        "backward": True,
    }
    outline = client.post("/api/storyboard", json=recipe).json["outline"]
    beats = list(range(outline["verdict_beat"] - 2, outline["verdict_beat"] + 8))
    for select in (None, "2.dh.2.0.0"):
        reply = client.post(
            "/api/storyboard",
            json=recipe | {"beats": beats[: 1 if select else None], "select": select},
        )
        assert reply.status_code == 200
        assert len(reply.data) < 400_000


@pytest.mark.parametrize("chosen", [[], [14, 5], [14, 26]])
def test_the_exported_program_writes_the_pages_text(capsys, chosen):
    story = story_of(model="names", sentence="zo", temperature=0.6, draw=2, chosen=chosen)
    exec(code.context(story)["programs"]["NumPy"], {})
    printed = capsys.readouterr().out.splitlines()[-1]
    assert shown(story, "text").caption == f"It wrote “{printed}”."
    assert [badge.text for badge in badges(story)] == ["Temperature 0.6"]


def test_a_perplexity_past_the_vocabulary_is_not_called_a_choice_among_it():
    last = shown(story_of(model="lecture-writer", sentence="pizza", write=False), "loss")
    assert last.detail.startswith("That is worse than a fair choice among all its 6 tokens.")
    assert "unknown" in last.detail


def test_on_a_phone_no_column_of_surprise_runs_under_the_bars():
    story, pairs = story_of(model="reviews-writer", sentence="My pizza", draw=3), 0
    for width, step in itertools.product(range(330, 400, 6), range(2, 6)):
        picture = at_rest(shown(story, "next token", step, Viewport(width, 400)).picture)
        columns = [panel.path for panel in picture.panels if panel.fill == "line"]
        for path, bar in itertools.product(columns, picture.bars):
            xs = [int(x) for x in re.findall(r"(\d+),", path)]
            assert max(xs) <= bar.left or min(xs) >= bar.left + bar.width
            pairs += 1
    assert pairs > 50


@pytest.mark.parametrize("backward", [False, True])
def test_a_text_in_which_no_step_has_a_loss_is_drawn(client, backward):
    asked = {"model": "lecture-writer", "sentence": "zzq " * 300, "backward": backward}
    reply = client.post("/api/storyboard", json=asked | {"beats": [0, 30, 100_000]})
    assert reply.status_code == 200
    assert len(reply.json["frames"]) == 3
