"""The working for one picked number: its whole sum, and its point on the activation curve."""

from decimal import Decimal
from html import escape
from typing import NamedTuple

import numpy as np

from webapp.drawing.charts import chart
from webapp.drawing.palette import tone
from webapp.drawing.typeset import label_width, mathml
from webapp.drawing.wording import capitalised, count, fit, parse, precise, quote, text_width
from webapp.engine.activations import ACTIVATIONS
from webapp.engine.values import Role, Value, Weight, Words
from webapp.explain.caption import Caption
from webapp.explain.chances import is_tempered
from webapp.explain.moment import Moment
from webapp.explain.script.phrases import class_name
from webapp.explain.script.portraits import portrait
from webapp.explain.selection import Selection
from webapp.explain.working.grids import grid, hues_of
from webapp.explain.working.pieces import DIVIDER, Piece, boxed, row, row_width, sign
from webapp.runs.derived import Derived, is_bias, is_matrix
from webapp.runs.operations import ACTIVATION_WORDS, summed
from webapp.runs.responses import responses
from webapp.runs.terms import Number, Term

# The widths of a factor on a card, and of a factor and an amount in the table.
CARD_FACTOR, LISTED_FACTOR, LISTED_AMOUNT = 66, 60, 76
# The heights of the table, of a line in it, and of a line with raised indices.
LISTED_HEIGHT, LINE, RAISED_LINE = 134, 19, 33

# From the first, terms are listed by size. Past the second, the smallest are added up.
SORTED_TERMS, MOST_TERMS = 150, 320
_ORIGINS = {
    **dict.fromkeys(
        ("beside", "first half", "second half"),
        ": a copy, as the two directions’ numbers stand side by side",
    ),
    "slope": ": the activation’s slope where the forward pass left it",
    "carry": ": a copy of the state at the last position",
    "unread": ": the output does not read this state",
}


class Source(NamedTuple):
    """The label of a term, and whether it has a raised index."""

    html: str
    width: float
    raised: bool


def called(moment: Moment, value: Value) -> str:
    """A value's symbol, or the words that its cell has for it."""
    story = moment.story
    if not story.run.pass_of(value.layer) or isinstance(value, Derived):
        return moment.name(value)
    meaning = story.views[value.layer].meanings.get(value.name, "{}")
    return meaning.format(moment.name(value), **story.gate_words(value.layer))


def describe(moment: Moment, number: Number, *, opening: bool = False) -> str:
    """A number in words: `unit 2 of o₃`. At the `opening` of a sentence, it has a capital."""
    name = called(moment, number.value)
    if is_matrix(number.value):
        noun = "The cell" if opening else "the weight"
        return f"{noun} from {number.row + 1} to {number.column + 1} in {name}"
    rows, columns = map(int, number.value.matrix().shape)
    example = f" for example {number.row + 1}" if rows > 1 else ""
    if columns > 1:
        return f"{'Unit' if opening else 'unit'} {number.column + 1} of {name}{example}"
    if opening and name != moment.name(number.value):
        name = capitalised(name)
    return name + example


def _word_of(moment: Moment, number: Number) -> str:
    return moment.story.run.model.lexicon.shown(number.column)


def sum_caption(moment: Moment, selection: Selection) -> Caption:
    """What the picked number is, and for a neuron what it responds to."""
    value, _, unit = selection.number
    run, detail = moment.story.run, ""
    if 0 < value.layer <= len(run.layers) and value.name == run.layers[value.layer - 1].output_name:
        if value.layer == len(run.layers) and run.every_step and run.classes:
            name = class_name(moment.story, unit if value.data.shape[1] > 1 else 1)
            at = ", at temperature 1" if is_tempered(moment.story, value.step) else ""
            detail = f"It is the probability that this step gives to {name}{at}."
        elif layer := responses(run.model)[value.layer - 1]:
            said = portrait(run.model, layer[unit])
            detail = f"In general: {said[0].lower()}{said[1:]}"
    return Caption(_what_it_is(moment, selection), detail)


def _what_it_is(moment: Moment, selection: Selection) -> str:
    number = selection.number
    value, amount = number.value, precise(number.amount)
    what = describe(moment, number, opening=True)
    if isinstance(value, Words):
        word = quote(_word_of(moment, number))
        if not value.step:
            return (
                f"This is where it starts: {word} is in the sentence "
                f"{count(int(number.amount), 'time')}."
            )
        verb = "is" if number.amount else "is not"
        return (
            f"This is where it starts: {moment.story.noun} {value.step} {verb} {word}, "
            f"so its place holds a {amount}."
        )
    if origin := _origin(moment, selection):
        return f"{what} is {amount}{origin}."
    parts = count(len(selection.terms), "term")
    if not selection.terms:
        return f"{what} is 0: an unknown word is all zeros, so it picks no weights."
    if value.op.name in ACTIVATIONS and value.op.name != "linear":
        return (
            f"{what} is {amount}: the sum of {parts}, "
            f"put through {ACTIVATION_WORDS[value.op.name].title}."
        )
    first = selection.terms[0].factors[0]
    if len(selection.terms) == 1 and isinstance(first, Number) and isinstance(first.value, Words):
        word = quote(_word_of(moment, first))
        return f"{what} is {amount}: a single product, as {word} picks out its own weight."
    how = f"the sum of {parts}" if len(selection.terms) > 1 else "a single product"
    return f"{what} is {amount}: {how}."


def _origin(moment: Moment, selection: Selection) -> str:
    """How the sentence ends for a number that is no ordinary sum of products."""
    value, terms = selection.number.value, len(selection.terms)
    operation = value.op.name
    if operation in ("carry", "padding") and not terms:
        return ". It comes out of the padding, whose steps stay closed"
    if operation in _ORIGINS:
        return _ORIGINS[operation]
    if not value.inputs:
        roles = {Role.INPUT: "the input", Role.TARGET: "the true label"}
        part = "part of " if value.data.size > 1 else ""
        return f". It is {part}{roles.get(value.role, 'the first state')}: given, not computed"
    if operation == "running" and value.inputs[-1].op.name == "padding":
        return f": each {moment.story.noun}’s share and the padding’s, added up"
    if operation == "running" and terms > 1:
        return f": one share from each of {count(terms, 'step')}, added up"
    return ""


def _factor(moment: Moment, factor: Number | float) -> str:
    if not isinstance(factor, Number):
        return f'<span class="cell paper">{precise(factor)}</span>'
    amount = factor.amount
    kind = "weight" if isinstance(factor.value, Weight) else "signal"
    what = called(moment, factor.value) if kind == "weight" else describe(moment, factor)
    return (
        f'<button class="cell {kind} {tone(amount, hues=hues_of(factor.value))}" '
        f'data-address="{factor.address}" '
        f'title="{escape(what)}">{precise(amount)}</button>'
    )


def _source(moment: Moment, addend: Term) -> Source:
    """Where a term comes from."""
    numbers = [factor for factor in addend.factors if isinstance(factor, Number)]
    if not numbers:
        return _words("")
    first = numbers[0]
    if (
        isinstance(numbers[-1].value, Derived)
        and numbers[-1].value.step
        and len(numbers) > 1
        and is_matrix(moment.selection.number.value if moment.selection else first.value)
    ):
        return _words(f"step {numbers[-1].value.step}")
    if isinstance(first.value, Words):
        return _words(quote(fit(_word_of(moment, first), 64, 13)[0]))
    if is_bias(first.value) and first.value.op.name != "padding":
        return _words("bias ", moment.symbol(first.value))
    if addend.product or is_matrix(numbers[-1].value):
        return _words("", moment.symbol(first.value), f" #{first.column + 1}")
    return _words("", "⋅".join(moment.symbol(number.value) for number in numbers))


def _words(before: str, tex: str = "", after: str = "") -> Source:
    html = escape(before) + (mathml(tex) if tex else "") + escape(after)
    return Source(html, text_width(before + after, 14) + label_width(tex), "^" in tex)


def addends(moment: Moment, terms: list[Term], width: float) -> tuple[Piece, bool]:
    """Terms as cards in a row if they fit, or else as a table; and whether that must scroll."""
    factors = max(2, *(len(addend.factors) for addend in terms))
    sources = [_source(moment, addend) for addend in terms]
    widest = max(source.width for source in sources)
    items = "".join(
        f'<div class="addend"><span class="source">{source.html}</span>'
        f'<span class="factors">{"×".join(_factor(moment, f) for f in addend.factors)}</span>'
        f'<b class="amount">{"+" if addend.amount >= 0 else ""}{precise(addend.amount)}</b></div>'
        for addend, source in zip(terms, sources, strict=True)
    )
    cards = len(terms) * max(factors * CARD_FACTOR, widest + 16)
    if cards <= width:
        return Piece(f'<div class="addends cards">{items}</div>', cards), False
    column = round(widest + factors * LISTED_FACTOR + LISTED_AMOUNT)
    line = RAISED_LINE if any(source.raised for source in sources) else LINE
    html = f'<div class="addends listed" style="--wide:{column};--high:{line}">{items}</div>'
    in_view = max(1, width // column) * (LISTED_HEIGHT // line)
    return Piece(html, width), width > 0 and len(terms) > in_view


def result(head: str, amount: float, foot: str, kind: str) -> Piece:
    """A number that a sum arrives at."""
    return boxed(head, precise(amount), foot, f"{kind} {tone(amount)}")


def rounding(terms: list[Term], total: float) -> str:
    """Say so when the printed terms do not quite give the printed total."""
    # In binary, 0.1 + 0.2 − 0.3 would leave a remainder that no reader gets.
    printed = (Decimal(repr(parse(precise(addend.amount)))) for addend in terms)
    by_hand = precise(float(sum(printed)))
    if parse(by_hand) == parse(precise(total)):
        return ""
    return f"Rounding: the printed terms give {by_hand}; with every decimal it is {precise(total)}."


def sum_working(moment: Moment, selection: Selection) -> str:
    """Term by term to the sum, then through the activation."""
    number = selection.number
    if not selection.terms:
        return row(moment, [grid(moment, number.value, 6, now=True)])
    z, activation = summed(number), number.value.op.name
    ending = [sign("="), result(moment.symbol(z.value), z.amount, "the sum", "total")]
    if z != number and activation != "linear":
        function = rf"\text{{{ACTIVATION_WORDS[activation].symbol}}}({moment.symbol(z.value)})"
        ending += [DIVIDER, _curve(number), result(function, number.amount, "the value", "final")]
    width = row_width(moment) - sum(piece.width + 8 for piece in ending) - 16
    invitation = "" if moment.viewport.fixed else "Click a number to see where it came from."
    terms = _largest_and_rest(selection.terms)
    notes = [rounding(terms, z.amount) or invitation]
    listed, scrolls = addends(moment, terms, width)
    if len(terms) < len(selection.terms):
        notes.insert(
            0, f"The last term is the {len(selection.terms) - MOST_TERMS:,} smallest, added up."
        )
    elif scrolls:
        notes.insert(0, f"Scroll the list for all {len(selection.terms)} terms.")
    if activation == "softmax":
        scores = z.value.data[z.row]
        powers = np.exp(scores - scores.max())
        notes[0] = (
            f"Softmax: exp(this sum − the largest sum) = {precise(powers[z.column])}, divided by "
            f"the same for all {len(powers):,} units added up, {precise(powers.sum())}."
        )
    elif any(t.product and isinstance(t.product.inputs[0], Words) for t in selection.terms):
        notes.append("Every other word’s input is 0, and adds nothing.")
    return row(moment, [listed, *ending], " ".join(notes).strip())


def _largest_and_rest(terms: list[Term]) -> list[Term]:
    """A sum over a whole vocabulary has too many terms to list."""
    if len(terms) < SORTED_TERMS:
        return terms
    by_size = sorted(terms, key=lambda term: -abs(term.amount))
    if len(terms) <= MOST_TERMS + 1:
        return by_size
    return [*by_size[:MOST_TERMS], Term((sum(term.amount for term in by_size[MOST_TERMS:]),))]


def _curve(number: Number) -> Piece:
    """The activation as this unit's own sum varies and the others stay put."""
    activation, z = number.value.op.name, summed(number)
    reach = min(max(3.0, abs(z.amount) * 1.25), 1e300)
    along = np.linspace(-reach, reach, 61)
    sums = np.repeat(z.value.data[z.row][None], len(along), axis=0)
    sums[:, z.column] = along
    with np.errstate(all="ignore"):
        curve = ACTIVATIONS[activation].forward(sums)[:, z.column]
    x, y = z.amount, number.amount
    data = [
        {
            "x": along.tolist(),
            "y": curve.tolist(),
            "mode": "lines",
            "line": {"color": "var(--ink)"},
        },
        {
            "x": [x, x, 0],
            "y": [0, y, y],
            "mode": "lines+markers",
            "line": {"color": "var(--now)", "dash": "dot", "width": 1.5},
            "marker": {"size": [0, 11, 0], "opacity": 1},
            "cliponaxis": False,
        },
    ]
    axis = {"nticks": 4, "showgrid": False}
    layout = {"margin": {"l": 30, "r": 8, "t": 8, "b": 20}, "xaxis": axis, "yaxis": axis}
    words = (
        f"The {ACTIVATION_WORDS[activation].title} curve, with the point {precise(x)}, {precise(y)}"
    )
    return Piece(chart(data, layout, words, height=7.25, width=11), 176)
