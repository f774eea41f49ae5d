"""The beats of layers outside time: Z, then A."""

from webapp.explain.story import Moment, Phase
from webapp.explain.wording import count, number
from webapp.explain.working.equations import Equation

EFFECTS = {
    "linear": "a linear activation leaves each number as it is",
    "sigmoid": "the sigmoid squeezes each number to between 0 and 1",
    "tanh": "tanh squeezes each number to between −1 and 1",
    "relu": "ReLU keeps positive numbers and turns the rest to 0",
    "softmax": "softmax turns the numbers into shares that add up to 1",
}


def _score_caption(moment: Moment) -> str:
    story, layer = moment.story, moment.beat.layer
    z = moment.value("z")
    W, last = moment.name("W"), layer == len(story.layers)
    if layer == 1:
        source = "the word counts" if story.words else "the inputs"
    else:
        source = "the last state" if layer - 1 == story.loop else moment.name(story.into(layer))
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
    caption = f"{moment.name(a)}: {EFFECTS[activation]}."
    if activation == "relu" and len(a.data) == 1:
        caption += f" Still on: {int((a.data > 0).sum())} of {count(a.data.size, 'unit')}."
    return caption


SCORE = Phase("score", _score_caption, Equation("z", ("xW",)), ("xW", "z"))
ACTIVATE = Phase("activation", _activation_caption, Equation("a"), ("a",))
SUM_VECTORS = Phase(
    "vectors",
    lambda _: "Each word picks its row of the embedding, and the rows are added up.",
    Equation("e"),
    ("e",),
)
