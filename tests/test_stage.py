"""The stage holds the whole sentence and every unit, and its motion shows what is computed."""

import re
from html import unescape

import numpy as np
import pytest
from defusedxml import ElementTree

from tests.frames import outside, overlapping, story_of
from tests.models import dense, model, rnn
from webapp.drawing.geometry import piped
from webapp.drawing.labels import Shelf
from webapp.drawing.palette import GRADIENTS, SIGNALS
from webapp.drawing.picture import at_rest, at_time
from webapp.drawing.poster import poster
from webapp.drawing.svg import svg
from webapp.drawing.wording import number
from webapp.explain.moment import Moment
from webapp.explain.recipe import Viewport
from webapp.explain.stage.scene import draw
from webapp.explain.storyboard import frame, picking
from webapp.models.address import Address

LAPTOP, PROJECTOR = Viewport(1232, 430), Viewport(900, 330, projected=True)
TWELVE = [
    "the pasta was amazing but the waiter was really rude and slow",
    "honestly I expected something wonderful yet everything tasted absolutely terrible last night",
]


def picture_at(story, phase, step=0, viewport=LAPTOP):
    index = [(beat.phase.name, beat.step) for beat in story.beats].index((phase, step))
    return draw(Moment(story, index, viewport))


def words_in(picture):
    return [unescape(text.markup) for text in at_rest(picture).texts]


def dots_of(picture, name, step):
    """A value's dots in the chain, by unit. The loop's are drawn first, and so replaced here."""
    found = [(Address.parse(dot.address), dot) for dot in at_rest(picture).dots if dot.address]
    wanted = [(at, dot) for at, dot in found if (at.name, at.step) == (name, step)]
    return {at.column: dot for at, dot in wanted if dot.form != "box" or dot.width != 42}


@pytest.mark.parametrize("viewport", [LAPTOP, Viewport(1232, 290), PROJECTOR])
@pytest.mark.parametrize("name", ["reviews-rnn", "reviews-gru", "reviews-lstm", "topics"])
@pytest.mark.parametrize("sentence", TWELVE)
def test_twelve_words_are_all_legible_at_every_step(sentence, name, viewport):
    story = story_of(model=name, sentence=sentence)
    assert story.run.steps == 12
    for phase, step in [("split", 0), *(("encode", t) for t in range(1, 13)), ("verdict", 0)]:
        picture = picture_at(story, phase, step, viewport)
        assert set(sentence.lower().split()) <= {word.rstrip("?") for word in words_in(picture)}
        assert not outside(picture) | overlapping(picture)


@pytest.mark.parametrize("viewport", [Viewport(366, 446), Viewport(366, 244), PROJECTOR])
@pytest.mark.parametrize("name", ["reviews-rnn", "reviews-lstm"])
def test_the_words_that_are_written_read_in_their_order(name, viewport):
    words = ["my", "cousin", "ordered", "the", "soup", "and", "it", "was", "surprisingly", "tasty"]
    story = story_of(model=name, sentence=" ".join(words))
    for step in range(1, 11):
        picture = picture_at(story, "encode", step, viewport)
        # The loop and a cell under the chain repeat the current word.
        found = [text for text in picture.texts if text.markup in words and text.colour != "now"]
        order = [words.index(text.markup) for text in sorted(found, key=lambda text: text.x)]
        by_lines = [words.index(text.markup) for text in sorted(found, key=lambda t: (t.y, t.x))]
        assert len(order) >= 3
        assert sorted(order) in (order, by_lines)


@pytest.mark.parametrize("viewport", [LAPTOP, Viewport(366, 446), Viewport(1232, 292), PROJECTOR])
@pytest.mark.parametrize("name", ["lecture-gru", "lecture-lstm", "reviews-lstm"])
def test_a_gates_caption_names_only_units_whose_numbers_are_written(name, viewport):
    story, named = story_of(model=name, sentence="the food is not good"), 0
    for index, beat in enumerate(story.beats):
        if beat.phase.name in story.views[story.run.passes[0].layer].gates:
            moment = Moment(story, index, viewport)
            gate, written = moment.value(beat.phase.name), words_in(draw(moment))
            for unit in re.findall(r"[Uu]nit (\d+)", " ".join(beat.phase.caption(moment))):
                named += 1
                assert number(gate.data[0, int(unit) - 1]) in written
    assert named


def test_each_word_shows_its_one_hot_vector_when_the_caption_says_it_has_one():
    picture = picture_at(story_of(sentence="the food is good"), "vocabulary")
    hot = [
        {unit for unit, dot in dots_of(picture, "x", t).items() if dot.fill == "p5"}
        for t in (1, 2, 3)
    ]
    assert hot == [{0}, {1}, {2}]


def test_every_unit_keeps_its_row_at_every_step():
    story = story_of(model="reviews-rnn", sentence=TWELVE[0])
    rows = {
        tuple(dot.y for _, dot in sorted(dots_of(picture_at(story, "state", now), "h", t).items()))
        for now in (3, 12)
        for t in range(now + 1)
    }
    (ys,) = rows
    assert len(ys) == 12
    assert list(ys) == sorted(ys)


def test_the_opening_sentence_is_open_from_end_to_end():
    picture = picture_at(story_of(sentence="the food is good"), "verdict")
    loop_wires = [wire for wire in picture.wires if wire.address.startswith("1.U.")]
    assert len(loop_wires) == 9 * (3 + 1)  # three steps, and the loop beside them
    assert len({(wire.address, wire.colour, wire.width) for wire in loop_wires}) == 9


def test_the_answer_so_far_is_what_each_beginning_would_get(client):
    words = TWELVE[0].split()
    picture = picture_at(story_of(model="reviews-rnn", sentence=TWELVE[0]), "verdict")
    points = sorted((dot.x, dot.y) for dot in at_rest(picture).dots if dot.stroke == "paper")
    answers = [
        client.post("/api/trace", json={"model": "reviews-rnn", "sentence": text})
        for text in (" ".join(words[:end]) for end in range(1, 13))
    ]
    answers = [reply.json["outputs"][0][0] for reply in answers]
    assert np.corrcoef(answers, [y for _, y in points])[0, 1] == pytest.approx(-1, abs=1e-4)
    assert [x for x, _ in points] == [dots_of(picture, "h", t)[0].x for t in range(1, 13)]


def test_three_hundred_words_of_sixty_four_units_are_a_heatmap_of_the_states(client):
    rng = np.random.default_rng(0)
    cell = rnn(3, 64, W=rng.normal(size=(3, 64)).tolist(), U=(np.eye(64) / 2).tolist())
    network = model(cell, dense(64, 1, "sigmoid"), vocabulary=["a", "b", "c"])
    recipe = {"model": network, "sentence": " ".join(rng.choice(["a", "b", "c"], 300))}
    picture = picture_at(story_of(**recipe), "verdict")
    (raster,) = picture.rasters
    drawn = np.array([[int(digit, 36) for digit in row] for row in raster.rows]) / 5 - 1
    states = np.array(client.post("/api/trace", json=recipe).json["states"]).T
    assert np.abs(drawn[:, 1:] - states).max() <= 0.1 + 1e-9
    assert len(ElementTree.fromstring(svg(picture)).findall(".//{*}g/{*}path")) == 11


def test_each_step_slides_out_of_the_loop():
    picture = picture_at(story_of(sentence="the food is good"), "encode", 2)
    in_loop, copy = (dot for dot in at_rest(picture).dots if dot.address == "1.h.2.0.0")
    assert copy.x + picture.motions[copy.motion].slide.dx == pytest.approx(in_loop.x, abs=0.2)
    assert copy.x - in_loop.x > 300


def test_the_opening_travels_from_where_the_last_beat_left_it():
    story = story_of(model="reviews-rnn", sentence=TWELVE[0])
    before, after = picture_at(story, "state", 6), picture_at(story, "encode", 7)
    starts = []
    for step in range(7):
        dot = dots_of(after, "h", step)[0]
        slide = after.motions[dot.motion].slide
        starts.append(dot.x * slide.sx + slide.dx if slide else dot.x)
    assert starts == pytest.approx([dots_of(before, "h", t)[0].x for t in range(7)], abs=0.2)
    assert dots_of(after, "h", 6)[0].x < starts[6] - 100


def test_a_sum_is_seen_before_its_activation_takes_its_place():
    picture = picture_at(story_of(sentence="the food is good"), "state", 2)
    seen = []
    for seconds in np.linspace(picture.held, picture.seconds, 40):
        held = [dot for dot in at_time(picture, seconds).dots if dot.address.endswith(".2.0.1")]
        last = [dot for dot in held if dot.address.startswith("1.")][-1]
        seen.append((last.address.split(".")[1], last.fill != "paper"))
    assert list(dict.fromkeys(seen)) == [("h", False), ("z", True), ("h", True)]


@pytest.mark.parametrize(("name", "gates"), [("lecture-lstm", "figo"), ("reviews-gru", "rzn")])
def test_the_word_and_the_last_state_are_wired_to_every_gate_at_every_beat(name, gates):
    story = story_of(model=name, sentence="the food is not good")
    beats = [index for index, beat in enumerate(story.beats) if beat.step == 3]
    assert len(beats) >= 5
    for index in beats:
        wires = at_rest(draw(Moment(story, index, LAPTOP))).wires
        wired = {Address.parse(wire.address).name for wire in wires if wire.address}
        assert {f"{part}_{gate}" for part in "WU" for gate in gates} <= wired


def test_predict_finds_no_answer_on_the_stage_before_the_verdict():
    story = story_of(sentence="the food is good")
    predicting = Viewport(1232, 430, predicting=True)
    assert "98% positive" in words_in(picture_at(story, "score"))
    asked = picture_at(story, "verdict", viewport=predicting)
    asked = [text.markup for text in at_time(asked, asked.held).texts]
    assert "?" in asked
    for texts in (asked, words_in(picture_at(story, "score", viewport=predicting))):
        assert not [text for text in texts if "98%" in text]


def test_gradients_look_unlike_signals():
    story = story_of(model="reviews-rnn", sentence=TWELVE[0], backward=True)
    picture = picture_at(story, "time", 6)
    signals, gradients = dots_of(picture, "h", 2).values(), dots_of(picture, "dh", 9).values()
    assert ({dot.form for dot in signals}, {dot.form for dot in gradients}) == (
        {"round"},
        {"pointed"},
    )
    assert {dot.fill for dot in signals} <= set(SIGNALS.heats)
    assert {dot.fill for dot in gradients} <= set(GRADIENTS.heats)
    assert {pulse.colour for pulse in picture.pulses} == {"gpos", "gneg"}


def test_the_stage_says_when_it_leaves_wires_out():
    note = "only the strongest wires"
    assert note in words_in(picture_at(story_of(sentence=TWELVE[0]), "memory", 2))
    assert note not in words_in(picture_at(story_of(sentence="good food"), "memory", 2))


def test_the_poster_has_all_that_stays_and_moves_the_words():
    picture = picture_at(story_of(sentence="the food is good"), "split")
    layers = ElementTree.fromstring(f"<div>{poster(picture)}</div>")
    texts = [["".join(text.itertext()) for text in layer.iterfind("{*}text")] for layer in layers]
    assert sorted(text for layer in texts for text in layer) == sorted(words_in(picture))
    moving = [found for layer, found in zip(layers, texts, strict=True) if layer.get("style")]
    assert sorted(word for layer in moving for word in layer) == ["food", "good", "is", "the"]


def test_a_label_moves_aside_only_as_far_as_it_may():
    shelf = Shelf(0, 100)
    assert shelf.claim(0, 20) == 10
    assert shelf.claim(28, 20) is None
    assert shelf.claim(28, 20, play=7) == 35


def test_strands_keep_their_distance_round_a_corner():
    inner, outer = (piped([(0, 0), (100, 0), (100, 100)], 20, offset) for offset in (4, -4))
    assert (inner[:2], inner[-2:]) == ((0, 4), (96, 100))
    assert (outer[:2], outer[-2:]) == ((0, -4), (104, 100))


def test_a_cut_loop_carries_nothing_round():
    picture = picture_at(story_of(sentence="the food is not good", cut=True), "encode", 3)
    ways = [wire for wire in picture.wires if not wire.address]
    assert [wire.colour for wire in ways] == ["line"] * 3
    assert not picture.pulses
    assert "cut" in words_in(picture)


def test_a_picked_loop_weight_is_lit_at_every_step_even_the_closed_ones():
    story = story_of(sentence="the food is not good not bad good")
    moment = picking(Moment(story, len(story.beats) - 1, Viewport(876, 292)), "1.U.0.2.1")
    lit = [wire.address for wire in draw(moment).wires if wire.opacity == 1]
    assert lit == ["1.U.0.2.1"] * (7 + 1)  # each step, and the loop beside them


def test_a_small_cell_beside_a_lesson_has_all_its_numbers():
    story = story_of(model="lecture-lstm", sentence="the food is not good")
    written = words_in(picture_at(story, "f", 4, Viewport(876, 292)))
    assert {number(amount) for amount in story.get(1, "f", 4).data[0]} <= set(written)


@pytest.mark.parametrize("model", ["lecture", "reviews-rnn"])
def test_what_a_unit_is_said_to_get_is_written_beside_it(model):
    story, checked = story_of(model=model, sentence="the food is not good"), 0
    for index, beat in enumerate(story.beats):
        shown = frame(Moment(story, index, Viewport(1232, 452)))
        if said := re.search(r"Unit (\d+) gets (\S+) from it", shown.detail):
            name = {"word": "xW", "memory": "hU"}[beat.phase.name]
            address = f"{beat.layer}.{name}.{beat.step}.0.{int(said[1]) - 1}"
            picture = at_rest(shown.picture)
            (tag,) = (dot for dot in picture.dots if dot.address == address)
            on_it = [t.markup for t in picture.texts if abs(t.x - tag.x) + abs(t.y - tag.y) < 2]
            assert on_it == [said[2]]
            checked += 1
    assert checked >= 7


def test_a_way_back_leaves_in_the_new_states_colour_and_returns_in_the_memorys():
    story = story_of(model="lecture", sentence="the food is good")
    picture = at_rest(draw(Moment(story, 10, Viewport(1232, 452))))
    top = min(dot.y for dot in picture.dots if dot.address)
    ways = [w for w in picture.wires if min(w.curve[1::2]) < top and w.colour != "line"]
    leaving = [way.colour for way in ways if way.curve[1] > way.curve[-1]]
    returning = [way.colour for way in ways if way.curve[1] < way.curve[-1]]
    # After “the” the state is −0.54, −0.98, −0.38, and after “food” −0.12, 0.99, 0.88.
    assert (returning, leaving) == (["neg"] * 3, ["neg", "pos", "pos"])


def test_with_the_loop_cut_no_band_passes_a_state_on():
    def bands(**recipe):
        story = story_of(model="lecture", sentence="the food is not good", **recipe)
        picture = draw(Moment(story, len(story.beats) - 1, Viewport(600, 400)))
        return [panel for panel in picture.panels if panel.width > 2]

    assert bands()
    assert not bands(cut=True)
