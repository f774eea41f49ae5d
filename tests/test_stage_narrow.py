"""However narrow the stage, its labels are all there and nothing runs through them."""

import re

import pytest

from tests.crossings import crossed
from tests.frames import outside, overlapping, story_of
from tests.models import dense, model
from webapp.drawing.canvas import Canvas
from webapp.drawing.geometry import line
from webapp.drawing.picture import at_rest
from webapp.explain.moment import Moment
from webapp.explain.recipe import Viewport
from webapp.explain.stage.scene import draw
from webapp.explain.storyboard import picking

PHONE, OVER_ARITHMETIC, ON_ITS_SIDE = Viewport(366, 446), Viewport(366, 244), Viewport(316, 270)
LAPTOP = Viewport(1232, 452)
PHONES = [PHONE, OVER_ARITHMETIC, ON_ITS_SIDE]
SHORT_WORDS = "the pasta was amazing but the waiter was really rude and slow"
LONG_WORDS = (
    "honestly expected something wonderful although everything tasted absolutely terrible "
    "yesterday evening unfortunately"
)


def size_of(viewport):
    return f"{viewport.width}x{viewport.height}"


def pictures(story, viewport, *phases):
    """At every beat, or at those of some phases."""
    beats = [k for k, beat in enumerate(story.beats) if not phases or beat.phase.name in phases]
    assert beats
    return [at_rest(draw(Moment(story, k, viewport))) for k in beats]


def texts(picture):
    return [text.markup for text in picture.texts]


def row(picture, heading):
    """What stands in one row of the table of examples, from left to right."""
    *_, first = sorted((text for text in picture.texts if text.markup == heading), key=height_of)
    found = [text for text in picture.texts if text.y == first.y and text.anchor == "middle"]
    return [text.markup for text in sorted(found, key=lambda text: text.x)]


def height_of(text):
    return text.y


def test_the_check_finds_a_line_through_a_label():
    canvas = Canvas(100, 100)
    canvas.text((50, 20), "hit")
    canvas.text((50, 80), "missed")
    canvas.path(line((0, 0), (100, 40)), "", "ink")
    assert crossed(canvas.finish()) == {"hit"}


@pytest.mark.parametrize("viewport", [*PHONES, LAPTOP], ids=size_of)
@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("lecture", "The food is good"),
        ("lecture", "is the food is not is good is"),
        ("reviews-rnn", SHORT_WORDS),
        ("reviews-gru", LONG_WORDS),
        ("topics", SHORT_WORDS),
    ],
)
def test_no_line_or_arrow_crosses_a_label(name, sentence, viewport):
    story = story_of(model=name, sentence=sentence, backward=True)
    for picture in pictures(story, viewport, "split", "state", "score", "verdict", "time"):
        assert not crossed(picture)


@pytest.mark.parametrize("viewport", [*PHONES, LAPTOP, Viewport(1872, 800)], ids=size_of)
@pytest.mark.parametrize("sentence", ["The food is good", LONG_WORDS])
def test_no_wire_crosses_the_verdict(sentence, viewport):
    (picture,) = pictures(story_of(sentence=sentence), viewport, "verdict")
    assert picture.wires
    assert not crossed(picture, wires=True)


def test_labels_move_out_of_the_way_rather_than_go():
    story = story_of(sentence="The food is good")
    (picture,) = pictures(story, PHONE, "score")
    assert {"98% positive", "positive", "negative"} <= set(texts(picture))
    assert all("is" in texts(each) for size in PHONES for each in pictures(story, size))


@pytest.mark.parametrize("viewport", PHONES, ids=size_of)
def test_hidden_layers_are_headed_by_what_they_hold(viewport):
    story = story_of(model="lecture-feedforward", sentence="The food is good")
    sums = pictures(story, viewport, "score")
    assert "Z<sub>1</sub>" in texts(sums[0])
    assert {"A<sub>1</sub>", "Z<sub>2</sub>"} <= set(texts(sums[1]))


@pytest.mark.parametrize("sentence", [SHORT_WORDS, LONG_WORDS], ids=["short", "long"])
@pytest.mark.parametrize(
    ("name", "viewport"),
    [
        *((name, PHONE) for name in ("reviews-gru", "reviews-lstm")),
        *((name, size) for name in ("reviews-rnn", "reviews-feedforward") for size in PHONES),
        ("topics", PHONE),
    ],
    ids=lambda value: value if isinstance(value, str) else size_of(value),
)
def test_all_of_twelve_words_are_legible_on_a_phone(name, viewport, sentence):
    story = story_of(model=name, sentence=sentence)
    for picture in pictures(story, viewport, "split", "encode", "count", "verdict"):
        written = [text.markup.rstrip("?") for text in picture.texts if text.size >= 13]
        assert all(written.count(word) >= sentence.split().count(word) for word in sentence.split())
        assert not outside(picture) | overlapping(picture)


@pytest.mark.parametrize("viewport", [*PHONES, LAPTOP], ids=size_of)
def test_xor_ends_on_its_answer_to_every_example_and_not_before(viewport):
    *_, before, last = pictures(story_of(model="xor"), viewport)
    assert row(last, "input") == ["0, 0", "0, 1", "1, 0", "1, 1"]
    assert row(last, "output") == ["0.00", "1.00", "1.00", "0.00"]
    assert not row(before, "output")


def test_an_output_in_the_table_brings_its_example_up():
    story = story_of(model="xor")
    moment = Moment(story, len(story.beats) - 1, PHONE)
    assert "2.a.0.1.0" in [dot.address for dot in draw(moment).dots]
    assert picking(moment, "2.a.0.1.0").story.focus.example == 1


@pytest.mark.parametrize("viewport", [PHONE, OVER_ARITHMETIC, LAPTOP], ids=size_of)
def test_examples_that_do_not_fit_are_counted_and_the_rest_have_verdicts(viewport):
    network = model(dense(1, 1, "sigmoid", W=[[5]], b=[0])) | {"labels": ["low", "high"]}
    story = story_of(model=network, numbers="; ".join(["1", "-1"] * 15))
    (picture,) = pictures(story, viewport, "verdict")
    verdicts = row(picture, "verdict")
    (more,) = re.findall(r"\+ (\d+) more", " ".join(texts(picture)))
    assert verdicts == (["high", "low"] * 15)[: 30 - int(more)]
    assert len(verdicts) >= 2
    assert not outside(picture) | overlapping(picture)
