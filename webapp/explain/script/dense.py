"""The beats of layers outside time: Z, then A."""

from webapp.drawing.typeset import mathml
from webapp.drawing.wording import capitalised, count, decimals_for, number, quote, signed
from webapp.engine.values import Average, Words
from webapp.explain.caption import Caption
from webapp.explain.moment import Moment
from webapp.explain.script.phrases import class_name, word_at
from webapp.explain.story import Phase
from webapp.explain.working.equations import Equation
from webapp.explain.working.pieces import DIVIDER, Piece, classes, term
from webapp.models.address import address
from webapp.runs.course import set_at
from webapp.runs.operations import ACTIVATION_WORDS
from webapp.runs.shares import Share, heaviest_word, leading_share

LISTED_OUTPUTS = 6


def _score_caption(moment: Moment) -> Caption:
    story, layer = moment.story, moment.beat.layer
    sums = moment.value("z").data[story.focus.example]
    if layer == 1:
        source = "the word counts" if story.words else "the inputs"
    elif story.layers[layer - 2].backward:
        source = "both directions’ states"
    elif summary := story.run.summary(layer - 1):
        is_mean = isinstance(summary, Average)
        source = "the mean of the hidden states" if is_mean else "the state that the padding leaves"
    elif story.run.pass_of(layer - 1):
        source = "this step’s hidden state" if moment.beat.step else "the last hidden state"
    else:
        source = f"layer {layer - 1}"
    if layer < len(story.layers):
        (unit,) = moment.units(layer, 1)
        total = f"Unit {unit + 1} of {moment.name('z')} comes to {number(sums[unit])}."
        headline = f"Layer {layer} weighs {source} and adds its biases."
    elif len(sums) == 1:
        unit, total = 0, f"The score is {number(sums[0])}."
        headline = f"The output weighs {source}."
    else:
        unit = int(sums.argmax())
        name = class_name(story, unit) if story.run.classes else f"unit {unit + 1}"
        total = f"The top score is {number(sums[unit])}, for {name}."
        headline = f"Each output weighs {source}."
    if len(moment.value("z").data) > 1:
        total = f"Take example {story.focus.example + 1}. {total}"
    return Caption(headline, f"{total} {_cause(moment, unit)}".strip())


def _cause(moment: Moment, unit: int) -> str:
    story, layer, step = moment.story, moment.beat.layer, moment.beat.step
    if not isinstance(x := story.run.into(layer, step), Words):
        share = leading_share(story.run, layer, unit, story.focus.example, step)
        return _leader(moment, share) if share else ""
    share = heaviest_word(x, moment.value("W").data, unit)
    if share is None or share.source is None or not round(share.amount, 2):
        return "These words add nothing to its bias."
    word = quote(story.run.model.lexicon.vocabulary[share.source], 16)
    return f"Of the words, {word} counts most: {signed(share.amount)}."


def _leader(moment: Moment, share: Share) -> str:
    """The term that does most for a sum."""
    story, layer = moment.story, moment.beat.layer
    pulls = "raises it most" if share.amount > 0 else "lowers it most"
    signal, weight = number(share.signal), number(share.weight)
    if share.source is None:
        return f"The bias {pulls}, by {number(abs(share.weight))}."
    if layer == 1:
        return f"Input {share.source + 1} {pulls}: its {signal} meets a weight of {weight}."
    unit = f"Unit {share.source + 1}"
    if story.layers[layer - 2].backward:
        side, place = divmod(share.source, story.run.width(layer - 1))
        unit = f"{('Forward', 'Backward')[side]} unit {place + 1}"
    if story.run.pass_of(layer - 1) and (story.run.summaries or not story.course.exists):
        return f"{unit} {pulls}: its {signal} meets a weight of {weight}."
    if not story.run.pass_of(layer - 1):
        return f"{unit} of layer {layer - 1} {pulls}: its {signal} meets a weight of {weight}."
    meets = f"meets {'an output' if layer == len(story.layers) else 'a'} weight of {weight}"
    since = set_at(story.run, moment.shown_pass, "h", share.source, story.run.steps)
    if since is None:
        return f"{unit} {pulls}: it ends at {signal}, and {meets}."
    if since == story.run.steps:
        return f"{unit} {pulls}: it jumped to {signal} on {word_at(story, since)}, and {meets}."
    return f"{unit} {pulls}: it jumped on {word_at(story, since)}, held, and {meets}."


def _activation_caption(moment: Moment) -> Caption:
    story, a, activation = moment.story, moment.value("a"), moment.layer.activation
    effect = ACTIVATION_WORDS[activation].effect
    # “tanh” is a symbol, and keeps its small letter.
    headline = f"{effect if activation == 'tanh' else capitalised(effect)}."
    if a.layer == len(story.layers) and a.data.size <= LISTED_OUTPUTS:
        outputs = ", ".join(number(n, decimals_for(a.data.flat)) for n in a.data.flat)
        return Caption(headline, f"The output: {outputs}.")
    if len(a.data) > 1:
        return Caption(headline, f"That gives {moment.name(a)}, for every example at once.")
    values = a.data[0]
    unit = int(abs(values).argmax())
    if not values.any():
        return Caption(headline, f"All of {moment.name(a)} is 0, so this layer passes nothing on.")
    detail = f"The strongest in {moment.name(a)} is unit {unit + 1}, at {number(values[unit])}."
    if activation == "relu":
        detail = f"Still on: {int((values > 0).sum())} of {count(len(values), 'unit')}. {detail}"
    return Caption(headline, detail)


def cache(moment: Moment) -> list[Piece]:
    """What the forward pass has kept for the backward pass: each layer's input, and its Z."""
    story = moment.story
    if story.run.recurrent:
        return []
    layers = range(1, moment.beat.layer + 1)
    kept = [v for k in layers for v in (story.run.into(k), story.run.values.get((k, "z", 0))) if v]
    chips = "".join(
        f'<button aria-label="Cached {moment.name(v)}" '
        f'class="{classes("kept", fresh=moment.fresh(v))}" '
        f'data-address="{address(v, 0, 0)}">'
        f"{mathml(moment.symbol(v))}</button>"
        for v in kept[-6:]
    )
    body = Piece(f'<div class="cache">{chips}</div>', 90)
    return [DIVIDER, term(r"\text{cache}", body, "kept for later")]


SCORE = Phase("score", _score_caption, Equation("z", ("xW",), aside=cache), ("xW", "z"))
ACTIVATE = Phase("activation", _activation_caption, Equation("a", aside=cache), ("a",))
SUM_VECTORS = Phase(
    "vectors",
    lambda _: Caption("The words’ vectors are added up.", "Each picks its row of the embedding."),
    Equation("e"),
    ("e",),
)
