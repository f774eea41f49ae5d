"""The simple RNN's beats: the word, the memory, then their sum."""

import numpy as np

from webapp.drawing.wording import capitalised, number
from webapp.engine.layers import Layer
from webapp.engine.values import Words
from webapp.explain.caption import Caption
from webapp.explain.cells.view import CellCode, CellView
from webapp.explain.diagrams.rnn import DIAGRAM
from webapp.explain.moment import Moment
from webapp.explain.notation import CellSymbols, Letters
from webapp.explain.script import gradients
from webapp.explain.script.phrases import (
    already_read,
    incoming,
    input_noun,
    numbers,
    strongest,
    subject,
)
from webapp.explain.script.step import movement, step_caption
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


def _word_caption(moment: Moment) -> Caption:
    x, W, word = moment.value("xW").inputs[0], moment.name("W"), capitalised(incoming(moment))
    if not x.data.any():
        return Caption(f"{word} is all zeros.", f"Nothing of its own can flow through {W}.")
    pushes = numbers(moment, "xW")
    unit = strongest(moment, np.abs(pushes))
    how = f"{W} is the same at every step."
    if isinstance(x, Words):
        how = f"A one-hot vector picks out the {moment.story.noun}’s own weights."
    return Caption(
        f"{word} flows through {W}.", f"{how} Unit {unit + 1} gets {number(pushes[unit])} from it."
    )


def _memory_caption(moment: Moment) -> Caption:
    is_first = not moment.shown_pass.previous(moment.beat.step)
    before, U = moment.previous("h"), moment.name("U")
    if not moment.value("U").data.any():
        return Caption(
            "The loop is cut.", f"{U} is all zeros, so nothing of the past gets through."
        )
    if is_first and not before.data.any():
        return Caption(
            "There is no memory yet.",
            f"The hidden state starts as all zeros: {moment.name(before)}.",
        )
    past = already_read(moment) if not is_first else "the first state"
    if is_first and moment.story.run.is_padded_first(moment.beat.layer):
        past = "the padding"
    return Caption(
        f"The memory of {past} comes round the loop.",
        f"It feeds every unit through {U}. {_memory_against_word(moment)}",
    )


def _memory_against_word(moment: Moment) -> str:
    """Where the memory overrules the word, if it does in a numbered unit."""
    memory, word = numbers(moment, "hU"), numbers(moment, "xW")
    overruled = np.where((memory * word < 0) & (abs(memory) > abs(word)), abs(word), 0)
    unit = strongest(moment, overruled)
    if round(overruled[unit], 1):
        verb = "outweighs"
    else:
        unit, verb = strongest(moment, abs(memory)), "joins"
    return (
        f"Unit {unit + 1} gets {number(memory[unit])} from it, which {verb} "
        f"the {number(word[unit])} from {incoming(moment)}."
    )


def _state_caption(moment: Moment) -> Caption:
    activation = moment.layer.activation
    then = "" if activation == "linear" else f", then {ACTIVATION_WORDS[activation].title}"
    first = input_noun(moment)
    how = f"The new hidden state is {first} + memory + bias{then}. {movement(moment)}"
    return step_caption(moment, how)


def _torch_options(layer: Layer) -> list[str] | None:
    return {"tanh": [], "relu": ['nonlinearity="relu"']}.get(layer.activation)


def _word_share_caption(moment: Moment) -> Caption:
    return Caption(
        f"There is only one {moment.name('W')}, so the steps’ shares add up.",
        f"{capitalised(subject(moment))} adds its own: input × gradient.",
    )


def _memory_share_caption(moment: Moment) -> Caption:
    before, U = moment.previous("h"), moment.name("U")
    if not before.data.any():
        return Caption(
            f"This step adds nothing to the gradient of {U}.",
            f"The memory {moment.name(before)} was all zeros.",
        )
    return Caption(
        f"The one {U} gets a share from this step too.",
        f"It is the cached memory {moment.name(before)} × the gradient.",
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
