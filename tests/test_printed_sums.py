"""A student who does a working's arithmetic on its printed numbers gets its printed result."""

import re
from dataclasses import dataclass
from html import unescape

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.frames import NOTATIONS, VIEWPORTS, random_recipe, story_of
from tests.models import dense, model
from webapp.explain.moment import Moment
from webapp.explain.recipe import Viewport

PIECE = re.compile(
    r'<span class="sign">(?P<sign>[^<]*)</span>'
    r'|<div class="term[ "](?P<term>.*?)<span class="shape">(?P<shape>[^<]*)</span>'
    r'|(?P<end><span class="(?:divider|formula)">)'
)
CELL = re.compile(r'class="cell ([^"]*)"[^>]*>([^<]+)<')
# None is steeper than 1, so none makes an error larger.
CURVES = {
    "tanh(": np.tanh,
    "σ(": lambda z: (1 + np.tanh(z / 2)) / 2,
    "ReLU(": lambda z: np.maximum(z, 0),
    "(": lambda z: z,
}


class NotAllNumbers(Exception):
    """A heatmap, a number that is yet to come, or an operation that is no sum."""


@dataclass
class Printed:
    """Numbers as they are read, and how far rounding may have moved each."""

    amounts: np.ndarray
    slack: np.ndarray
    lit: np.ndarray | None = None


def last_digit(text):
    mantissa, _, exponent = text.partition("e")
    if exponent:
        return 10.0 ** int(exponent)
    return 10.0 ** -len(mantissa.partition(".")[2]) if abs(float(text)) >= 10 else 0.01


def read_grid(term, shape):
    cells = CELL.findall(term)
    if not cells or "?" in {text for _, text in cells}:
        raise NotAllNumbers
    texts = [text.replace("−", "-") for _, text in cells]
    across = int(re.search(r"--across:(\d+)", term)[1])
    if "⋯" in term:
        # The dots are a last column or a last row, and as many as that is long.
        dots = term.count("⋯")
        across -= 1 if dots * (across - 1) == len(cells) and not last_row_is_dots(term) else 0
    parts = [[float(t) for t in texts], [last_digit(t) / 2 for t in texts]]
    parts.append(["lit" in look.split() for look, _ in cells])
    grids = [np.reshape(part, (-1, across)) for part in parts]
    return Printed(*(grid.T if "transposed" in shape else grid for grid in grids))


def last_row_is_dots(term):
    return "⋯" not in term[: term.rindex('class="cell')] and term.count("⋯") > 1


def multiplied(a, b):
    # A lone one-hot 1 meets the row that is lit among its neighbours.
    if a.amounts.shape[1] == 1 < len(b.amounts):
        row = [b.lit.any(axis=1).argmax()]
        b = Printed(b.amounts[row], b.slack[row])
    if len(b.amounts) == 1 < a.amounts.shape[1]:
        column = [a.lit.any(axis=0).argmax()]
        a = Printed(a.amounts[:, column], a.slack[:, column])
    slack = (abs(a.amounts) + a.slack) @ b.slack + a.slack @ abs(b.amounts)
    return Printed(a.amounts @ b.amounts, slack)


def factor(pieces):
    first = pieces.pop(0)
    if isinstance(first, Printed):
        return first
    if first in CURVES:
        inside = total(pieces)
        if pieces.pop(0) != ")":
            raise NotAllNumbers
        return Printed(CURVES[first](inside.amounts), inside.slack)
    if first in ("−", "1 −"):
        inside = product(pieces)
        return Printed((0 if first == "−" else 1) - inside.amounts, inside.slack)
    raise NotAllNumbers


def product(pieces):
    a = factor(pieces)
    while pieces and pieces[0] in ("·", "⊙"):
        sign, b = pieces.pop(0), factor(pieces)
        if sign == "·":
            a = multiplied(a, b)
        else:
            slack = (abs(a.amounts) + a.slack) * b.slack + a.slack * abs(b.amounts)
            a = Printed(a.amounts * b.amounts, slack)
    return a


def total(pieces):
    a = product(pieces)
    while pieces and pieces[0] in ("+", "−"):
        sign, b = pieces.pop(0), product(pieces)
        amounts = a.amounts + b.amounts if sign == "+" else a.amounts - b.amounts
        a = Printed(amounts, a.slack + b.slack)
    return a


def worked_out(working):
    """The printed result of the first equation, and what its right side comes to."""
    pieces = []
    for piece in PIECE.finditer(working):
        if piece["end"]:
            break
        sign = piece["sign"]
        pieces.append(unescape(sign) if sign else read_grid(piece["term"], piece["shape"]))
    if pieces[1:2] != ["="]:
        raise NotAllNumbers
    left, _, *right = pieces
    by_hand = total(right)
    if right:
        raise NotAllNumbers
    return left, by_hand


def check(story, viewport):
    """Check every equation that is all numbers, and return those."""
    checked = []
    for index, beat in enumerate(story.beats):
        working = beat.phase.working(Moment(story, index, viewport))
        for printed, exact in re.findall(
            r"give (\S+?)(?: for unit \d+)?; .* it is (\S+)\.", working
        ):
            assert printed != exact
            assert f">{exact}<" in working
        try:
            left, by_hand = worked_out(working)
        except NotAllNumbers:
            continue
        assert by_hand.amounts.shape == left.amounts.shape, (index, beat.phase.name)
        miss = abs(left.amounts - by_hand.amounts)
        assert (miss <= left.slack + by_hand.slack + 1e-9).all(), (index, beat.phase.name)
        checked.append(working)
    return checked


@pytest.mark.parametrize("notation", NOTATIONS)
@pytest.mark.parametrize(
    "sentence",
    [
        "The staff were friendly and quick",
        "We waited an hour for cold soup, and the the rude waiter never said sorry",
    ],
)
def test_words_that_are_not_printed_are_the_rest(sentence, notation):
    story = story_of(page="feedforward", sentence=sentence, notation=notation, backward=True)
    for viewport in VIEWPORTS:
        assert "the rest" in unescape(check(story, viewport)[0]).replace("\xa0", " ")


def test_examples_that_are_not_printed_are_the_rest_of_a_gradient():
    network = model(dense(2, 1, "sigmoid", W=[[1], [-1]]))
    numbers = "; ".join(f"{k} {k % 3}" for k in range(-4, 5))
    story = story_of(model=network, numbers=numbers, target=[1] * 9, backward=True)
    assert any("other terms" in working for working in check(story, Viewport()))


def test_a_whole_sum_has_no_rest():
    story = story_of(sentence="the food is not good", backward=True)
    checked = check(story, Viewport())
    assert len(checked) > 10
    assert not any("other terms" in working for working in checked)


def test_the_sums_of_any_network_add_up():
    rests = []

    @settings(max_examples=60)
    @given(st.integers(0, 10_000), st.sampled_from(NOTATIONS), st.sampled_from(VIEWPORTS))
    def check_one(seed, notation, viewport):
        recipe = random_recipe(seed, with_loss=seed % 3 > 0)
        if "sentence" in recipe:
            recipe["sentence"] = "good new food word3 word0 good word1 word2 word4"
        story = story_of(notation=notation, backward=True, **recipe)
        rests.extend("other terms" in working for working in check(story, viewport))

    check_one()
    assert rests.count(True) >= 20
    assert rests.count(False) >= 100


@pytest.mark.parametrize(("weight", "noted"), [(4.11, False), (0.104, True)])
def test_rounding_is_noted_only_when_the_printed_numbers_differ(weight, noted):
    """3 × 4.11 is printed as 12.3 either way, but 3 × 0.10 is not 0.31."""
    story = story_of(model=model(dense(1, 1, W=[[weight]])), numbers="3")
    working = story.beats[1].phase.working(Moment(story, 1, Viewport()))
    assert ("Rounding" in working) == noted
