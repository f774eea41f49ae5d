"""Drawing frames without a browser, random recipes, and checks on a picture's layout."""

import html
import json
import re
from functools import cache

import msgspec
import numpy as np

from tests.models import dense, model, rnn
from webapp.drawing.picture import at_rest
from webapp.drawing.wording import text_width
from webapp.explain.moment import Moment
from webapp.explain.recipe import Recipe, Viewport
from webapp.explain.running import model_of
from webapp.explain.stories import build_story
from webapp.explain.storyboard import frame

VIEWPORTS = [
    Viewport(1232, 430),
    Viewport(366, 400),
    Viewport(366, 336, "folded"),
    Viewport(714, 290),
    Viewport(1232, 290),
    Viewport(900, 330, projected=True),
]
NOTATIONS = ["rows", "goodfellow", "ng", "d2l"]
CELLS = [("rnn", 1, ()), ("gru", 3, (2,)), ("lstm", 4, ()), ("gru", 3, ()), ("rnn", 1, ())]
ACTIVATIONS = ["linear", "sigmoid", "tanh", "relu", "softmax"]


def story_of(**fields):
    recipe = msgspec.convert(fields, Recipe)
    return build_story(recipe, model_of(recipe).model)


def computed_by(story):
    return [story.get(*key) for beat in story.beats for key in beat.computed]


def frames(viewports=(VIEWPORTS[0],), **fields):
    story = story_of(**fields)
    return [
        frame(Moment(story, beat, viewport))
        for viewport in viewports
        for beat in range(len(story.beats))
    ]


@cache
def markup_width(markup, size, face):
    """Indices are smaller than their symbol."""
    return sum(
        text_width(html.unescape(part), size * (0.7 if k % 2 else 1), bold=face == "bold")
        for k, part in enumerate(re.split(r"</?su[bp]>", markup))
    )


def extent(text):
    """A text's left, top, right and bottom."""
    width = markup_width(text.markup, text.size, text.face)
    left = text.x - width * {"start": 0, "middle": 0.5, "end": 1}[text.anchor]
    return left, text.y - 0.4 * text.size, left + width, text.y + 0.4 * text.size


def outside(picture):
    extents = [(text.markup, extent(text)) for text in picture.texts] + [
        (d.address, (d.x - d.width / 2, d.y - d.height / 2, d.x + d.width / 2, d.y + d.height / 2))
        for d in picture.dots
    ]
    return {
        name
        for name, (left, top, right, bottom) in extents
        if min(left, top, picture.width - right, picture.height - bottom) < -1
    }


def overlapping(picture):
    texts = at_rest(picture).texts
    from_the_left = sorted((*extent(text), text.markup) for text in texts)
    found = set()
    for k, (_, top, right, bottom, markup) in enumerate(from_the_left, 1):
        for other_left, other_top, other_right, other_bottom, other in from_the_left[k:]:
            if right - other_left <= 1:
                break
            if other_right - other_left > 1 and min(bottom, other_bottom) - max(top, other_top) > 1:
                found.add((markup, other))
    return found


def faults(shown, *checks):
    assert shown
    assert all(each.picture.texts for each in shown)
    return {
        fault: (each.beat, each.picture.width)
        for each in shown
        for check in checks
        for fault in check(each.picture)
    }


def assert_draws_cleanly(story):
    """Every beat, forward and back, on a laptop and on one other stage."""
    shown = [
        frame(Moment(story, beat, viewport))
        for beat in range(len(story.beats))
        for viewport in (VIEWPORTS[0], VIEWPORTS[1 + beat % 5])
    ]
    assert shown[-1].picture.backward
    assert not faults(shown, outside, overlapping)
    assert all(each.caption.endswith(".") for each in shown)
    assert not any(re.search(r"\b(nan|inf)\b", each.caption + each.working) for each in shown)


def random_recipe(seed, *, with_loss=False):
    """Twenty seeds in a row give every cell, and none, with words and with numbers.

    Only a network that ends in a probability has a loss and a backward pass. Few do by chance.
    """
    rng = np.random.default_rng(seed)
    words, recurrent = seed % 2, seed % 4 < 2

    def size():
        return int(rng.choice([1, 2, 3, 5, 6, 7, 16, 64]))

    def weights(*shape):
        # Saturated units would pass back gradients of exactly zero.
        spread = shape[0] ** -0.5 if with_loss else 1
        return rng.normal(0, spread, shape).round(2).tolist()

    def layer(make, width):
        units, activation = size(), str(rng.choice(ACTIVATIONS))
        made = make(width, units, activation, W=weights(width, units), b=weights(units))
        if make is not rnn:
            return made
        kind, gates, bias = CELLS[seed // 4 % 5]
        W, U = weights(width, gates * units), weights(units, gates * units)
        return made | {"type": kind, "W": W, "U": U, "b": weights(*bias, gates * units)}

    width = size()
    vocabulary = ["good", "food", *(f"word{k}" for k in range(62))][:width]
    layers = [{"type": "embedding", "W": weights(width, size())}] if words and seed % 3 else []
    most = 7 if with_loss else 8
    wanted = len(layers) + 1 + int(rng.integers(most - len(layers)))

    def last_width():
        return len(layers[-1].get("U") or layers[-1]["W"][0]) if layers else width

    for make in [rnn] * recurrent + [dense] * 8:
        if len(layers) < wanted:
            layers.append(layer(make, last_width()))
    if with_loss:
        units = int(rng.choice([1, 1, 2, 3, 16]))
        activation = "sigmoid" if units == 1 else "softmax"
        W = weights(last_width(), units)
        layers.append(dense(last_width(), units, activation, W=W, b=weights(units)))
    if words:
        return {"model": model(*layers, vocabulary=vocabulary), "sentence": "good new food word3"}
    return {"model": model(*layers), "numbers": json.dumps(weights(int(rng.integers(1, 8)), width))}
