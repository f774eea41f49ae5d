"""The beats of layers outside time: Z, then A."""

from webapp.drawing.typeset import mathml
from webapp.drawing.wording import count, decimals_for, number
from webapp.explain.moment import Moment
from webapp.explain.story import Phase
from webapp.explain.working.equations import Equation
from webapp.explain.working.pieces import DIVIDER, Piece, classes, term
from webapp.models.address import address
from webapp.runs.operations import ACTIVATION_WORDS


def _score_caption(moment: Moment) -> str:
    story, layer = moment.story, moment.beat.layer
    z = moment.value("z")
    W, last = moment.name("W"), layer == len(story.layers)
    if layer == 1:
        source = "the word counts" if story.words else "the inputs"
    elif story.run.in_time(layer - 1):
        source = "the last state"
    else:
        source = moment.name(story.run.into(layer))
    if last and z.data.size == 1:
        score = number(z.data.item())
        return (
            f"The output weighs {source} with its own weights {W} "
            f"and adds its bias: the score is {score}."
        )
    if last:
        return f"Each output unit weighs {source} with {W} and adds its bias, to get a score."
    units = count(moment.layer.units, "unit")
    return f"{moment.name(z)}: the layer’s {units} weigh {source} with {W} and add their biases."


def _activation_caption(moment: Moment) -> str:
    a, activation = moment.value("a"), moment.layer.activation
    caption = f"{moment.name(a)}: {ACTIVATION_WORDS[activation].effect}."
    if activation == "relu" and len(a.data) == 1:
        caption += f" Still on: {int((a.data > 0).sum())} of {count(a.data.size, 'unit')}."
    if a is moment.story.run.output and a.data.size <= 6:
        caption += (
            f" The output: {', '.join(number(n, decimals_for(a.data.flat)) for n in a.data.flat)}."
        )
    return caption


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
    lambda _: "Each word picks its row of the embedding, and the rows are added up.",
    Equation("e"),
    ("e",),
)
