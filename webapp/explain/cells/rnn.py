"""The simple RNN's beats: the word, the memory, then their sum."""

import numpy as np

from webapp.drawing.wording import number, quote
from webapp.engine.layers import Layer
from webapp.engine.values import Words
from webapp.explain.cells.view import CellCode, CellView
from webapp.explain.diagrams.rnn import DIAGRAM
from webapp.explain.moment import Moment
from webapp.explain.notation import CellSymbols, Letters
from webapp.explain.script import gradients
from webapp.explain.stage.columns import drawn_units
from webapp.explain.story import Phase
from webapp.explain.working.chain_rule import ChainRule
from webapp.explain.working.equations import Equation
from webapp.runs.operations import ACTIVATION_WORDS

SYMBOLS: CellSymbols = {
    "rows": [Letters({"U": "W′", "h": "o"})],
    "goodfellow": [Letters({"W": "U", "U": "W", "z": "a"})],
    "ng": [
        Letters(
            {"W": "W_{ax}", "U": "W_{aa}", "b": "b_{a}", "h": "a"}, joined={("U", "W"): "W_{a}"}
        )
    ],
    "d2l": [Letters({"W": "W_{xh}", "U": "W_{hh}", "b": "b_{h}", "z": "Z", "h": "H"})],
}


def _word_caption(moment: Moment) -> str:
    x, token, W = moment.value("xW").inputs[0], moment.word, moment.name("W")
    subject = quote(token.word) if token else "The input"
    if not x.data.any():
        return f"{subject} is all zeros, so nothing flows through {W}: it adds nothing of its own."
    if isinstance(x, Words):
        return (
            f"{subject} flows through {W}. Multiplying by a one-hot "
            "vector picks out the word’s own weights."
        )
    subject = f"The vector of {subject}" if token else subject
    return f"{subject} flows through {W}, the same weights at every step."


def _memory_caption(moment: Moment) -> str:
    step, words, units = moment.beat.step, moment.story.words, moment.layer.units
    before = moment.previous("h")
    if not moment.value("U").data.any():
        return (
            f"The loop is cut: {moment.name('U')} is all zeros, "
            "so nothing of the past gets through."
        )
    if step == 1 and not before.data.any():
        return (
            "There is nothing to remember yet: the first state, "
            f"{moment.name(before)}, is all zeros."
        )
    past = "the first state" if step == 1 else "the earlier rows"
    if words and step > 1:
        recent = " ".join(token.word for token in words[max(0, step - 4) : step - 1])
        past = quote(f"… {recent}" if step > 4 else recent, 28)
    others = {1: "", 2: " and the other", 3: " and both of the others"}.get(
        units, " and all the others"
    )
    return f"The memory of {past} comes round the loop: every neuron feeds itself{others}."


def _state_caption(moment: Moment) -> str:
    now, before = moment.value("h").data[0], moment.previous("h").data[0]
    drawn = drawn_units(moment, moment.beat.layer)
    unit = drawn[np.abs(now / 2 - before / 2)[drawn].argmax()]
    subject = quote(moment.word.word, 16) if moment.word else "Input"
    activation = moment.layer.activation
    then = "" if activation == "linear" else f", then {ACTIVATION_WORDS[activation].title}"
    whole, was, new = len(drawn) == len(now), number(before[unit]), number(now[unit])
    change = f"Unit {unit + 1} {'moves most,' if whole else 'moves'} from {was} to {new}."
    if was == new:
        change = "It hardly moves." if whole else "The large units hardly move."
    return f"{subject} + memory + bias{then}: the new state. {change}"


def _torch_options(layer: Layer) -> list[str] | None:
    return {"tanh": [], "relu": ['nonlinearity="relu"']}.get(layer.activation)


def _word_share_caption(moment: Moment) -> str:
    subject = quote(moment.word.word) if moment.word else "This input"
    return (
        f"There is only one {moment.name('W')}, so the steps’ shares add up. "
        f"{subject} adds its own: input × gradient."
    )


def _memory_share_caption(moment: Moment) -> str:
    before, U = moment.previous("h"), moment.name("U")
    if not before.data.any():
        return (
            f"The memory {moment.name(before)} was all zeros, "
            f"so this step adds nothing to the gradient of {U}."
        )
    return (
        f"The one {U} gets a share from this step too: "
        f"the cached memory {moment.name(before)} × the gradient."
    )


VIEW = CellView(
    title="Simple RNN",
    diagram=DIAGRAM,
    phases=(
        Phase("word", _word_caption, Equation("h", ("z", "xW"), "xW"), ("xW",)),
        Phase("memory", _memory_caption, Equation("h", ("z", "hU"), "hU"), ("hU",)),
        Phase("state", _state_caption, Equation("h", ("z",), "z"), ("z", "h")),
    ),
    symbols=SYMBOLS,
    code=CellCode(
        step=lambda layer: [f"h = {layer.activation}(x @ W + h @ U + b)"],
        keras_class="SimpleRNN",
        keras_options=lambda _: [],
        torch_class="RNN",
        torch_options=_torch_options,
    ),
    backward=(
        Phase("slope", gradients.slope_caption, ChainRule(), ("dz",)),
        Phase("word share", _word_share_caption, ChainRule(), ("dW", "db"), ("xW",)),
        Phase("memory share", _memory_share_caption, ChainRule(), ("dU",), ("hU",)),
    ),
    through_time=gradients.through_time(gradients.through_time_caption, "hU"),
)
