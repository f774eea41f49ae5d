"""Every beat can be drawn, stays in its picture, and shows the numbers of the trace."""

import itertools
import re
from html import unescape

import pytest
from msgspec.structs import replace

from tests.frames import (
    NOTATIONS,
    VIEWPORTS,
    faults,
    frames,
    outside,
    overlapping,
    random_recipe,
    story_of,
)
from tests.models import COUNTER, dense, model, rnn
from webapp.drawing.wording import number
from webapp.explain.moment import Moment
from webapp.explain.recipe import StoryboardRequest
from webapp.explain.storyboard import frame, storyboard
from webapp.models.address import Address
from webapp.models.catalogue import TITLES, shipped

READERS = [name for name in TITLES if shipped(name).lexicon.vocabulary]
PLAIN = [name for name in READERS if shipped(name).is_plain]
OTHER_SHAPES = [
    (name, "ma" if name == "names" else "the zz") for name in READERS if name not in PLAIN
]
SENTENCES = ["good", "The food is bad, not good", "zzqx blorf"]
LONG = "It is a <b>x</b> 😀 supercalifragilisticexpialidocious and it is not a good film, is it"


def page_of(name):
    return "recurrent" if shipped(name).network.cell else "feedforward"


def test_the_checks_of_layout_find_a_fault():
    picture = frames(model=COUNTER, sentence="good")[-1].picture
    assert not outside(picture) | overlapping(picture)
    assert outside(replace(picture, width=picture.width // 2))
    assert overlapping(replace(picture, texts=picture.texts * 2))


def check_clean(shown):
    assert not faults(shown, outside, overlapping)
    assert min(text.size for each in shown for text in each.picture.texts) >= 13
    assert all(each.caption.endswith((".", ".”", "!”", "?”")) for each in shown)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "sentence"), [*itertools.product(PLAIN, SENTENCES), ("xor", None), *OTHER_SHAPES]
)
def test_shipped_models_draw_cleanly(name, sentence):
    check_clean(frames(VIEWPORTS, model=name, sentence=sentence, backward=True))


@pytest.mark.slow
@pytest.mark.parametrize("name", READERS)
def test_a_long_sentence_draws_cleanly(name):
    """Every step has the same phases, so the beats within time take turns at the viewports."""
    story = story_of(model=name, sentence=LONG[:22] if name == "names" else LONG, backward=True)
    shown = []
    for index, beat in enumerate(story.beats):
        viewports = [VIEWPORTS[index % len(VIEWPORTS)]] if beat.step else VIEWPORTS
        shown += [frame(Moment(story, index, viewport)) for viewport in viewports]
    check_clean(shown)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_any_network_draws_inside_the_picture(seed):
    rooms = [VIEWPORTS[0], VIEWPORTS[1 + seed // 4 % 4]]
    with_loss = seed >= 40
    recipe = random_recipe(seed, with_loss=with_loss)
    shown = frames(rooms, backward=True, notation=NOTATIONS[seed // 3 % 4], **recipe)
    assert shown[-1].picture.backward or not with_loss
    assert not faults(shown, outside)
    assert not any(re.search(r"\b(nan|inf)\b", each.caption + each.working) for each in shown)


def printed(each):
    """Each number on the stage or in the working, with its address."""
    written = {(t.x, t.y, t.motion): t.markup for t in each.picture.texts}
    pairs = re.findall(r'data-address="([^"]+)"[^>]*>([^<]+)<', each.working) + [
        (dot.address, written[place])
        for dot in each.picture.dots
        if (place := (round(dot.x), round(dot.y), dot.motion)) in written
        and dot.address
        and re.search(r"\d$", written[place])
    ]
    return [(Address.parse(where), float(text.replace("−", "-"))) for where, text in pairs]


@pytest.mark.parametrize("notation", NOTATIONS)
@pytest.mark.parametrize("name", [name for name in READERS if not shipped(name).network.every_step])
def test_numbers_shown_are_those_of_the_trace(client, name, notation):
    recipe = {"model": name, "sentence": "The food is not good", "target": [1]}
    trace = client.post("/api/trace", json=recipe).json
    last = len(shipped(name).network.layers)
    expected = {(last, "a", 0): trace["outputs"][0]} | {
        (last - 1, "h", step): state for step, state in enumerate(trace["states"], 1)
    }
    shown = frames(notation=notation, **recipe)
    seen = set()
    for where, amount in itertools.chain.from_iterable(map(printed, shown)):
        if (key := where[:3]) in expected:
            assert amount == pytest.approx(expected[key][where.column], abs=0.00501), where
            seen.add(key)
    assert seen == set(expected)
    assert shown[-1].caption.endswith(f"{trace['loss']:.2f}.")
    assert trace["label"] in shown[-2].caption


def test_a_pulse_has_the_sign_of_weight_times_signal_and_zero_sends_none():
    shown = frames(model=COUNTER, sentence="bad food good")
    pulses = [
        {
            each.picture.wires[pulse.wire].address: pulse.colour
            for pulse in each.picture.pulses
            if each.picture.wires[pulse.wire].address
        }
        for each in shown
        if "flows through" in each.caption
    ]
    assert pulses == [{"1.W.0.2.0": "neg"}, {}, {"1.W.0.1.0": "pos"}]


def test_a_neuron_is_empty_until_its_value_is_computed():
    shown = frames(model=COUNTER, sentence="good good")
    filled = [(1, "h", 2, 0, 0) in {where[:5] for where, _ in printed(each)} for each in shown]
    assert filled.index(True) == 9  # two opening beats, then four for each word


@pytest.mark.parametrize("name", ["lecture-lstm", "reviews-rnn", "reviews-gru", "reviews-lstm"])
def test_a_caption_names_only_units_that_the_stage_numbers(name):
    story = story_of(model=name, sentence="we waited but honestly not good")
    named = 0
    for state in story.run.states:
        shown = frame(Moment(story, story.script.beat_of(state), VIEWPORTS[0]))
        written = " ".join(text.markup for text in shown.picture.texts)
        for unit in re.findall(r"[Uu]nit (\d+)", f"{shown.caption} {shown.detail}"):
            named += 1
            assert number(state.data[0, int(unit) - 1]) in written
    assert named


def test_words_never_become_markup():
    hostile = COUNTER | {"vocabulary": ["<i>", "good", "bad"], "labels": ["<u>", "<s>"]}
    shown = frames(model=hostile, sentence="good <b>x</b>")
    working = "".join(each.working for each in shown)
    stage = "".join(text.markup for each in shown for text in each.picture.texts)
    for drawn in (working, stage):
        assert {"<i>", "<s>"} <= set(re.findall(r"<\w>", unescape(re.sub("<.*?>", "", drawn))))
        assert not re.search(r"<[us]>|<i>|<b>x", drawn)


@pytest.mark.parametrize("name", READERS)
def test_three_hundred_words_stay_within_the_drawing_budget(name):
    sentence = "ann" * 100 if name == "names" else "not good food " * 100
    request = StoryboardRequest(
        page=page_of(name), model=name, sentence=sentence, beats=[0, 5, 600, 9999]
    )
    shown = storyboard(request).frames
    assert not faults(shown, outside, overlapping)
    assert max(len(each.picture.wires) for each in shown) < 500


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"model": model(rnn(1, 2), dense(3, 1)), "numbers": "1"}, "(?i)layer 2.*3×1.*2×1"),
        ({"model": model(rnn(1, 1, "linear", U=[[1e200]], b=[1])), "numbers": "1;1;1;1"}, "overfl"),
        ({"model": model(dense(1, 1), rnn(1, 1)), "numbers": "1"}, "no dense layer before"),
        ({"sentence": "good", "pinned": ["nonsense"]}, "not the address"),
        ({"sentence": "good", "target": [7]}, "from 0 to 1"),
    ],
)
def test_what_cannot_be_drawn_is_refused_with_the_reason(client, fields, message):
    reply = client.post("/api/storyboard", json=fields | {"beats": [0]})
    assert 400 <= reply.status_code < 500
    assert re.search(message, reply.json["error"])
