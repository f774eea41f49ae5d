"""Questions to work out by hand. Each mistake's answer comes from a network that makes it."""

from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from webapp.explain.working.pieces import sign
from webapp.practice.dice import Dice
from webapp.practice.display import sketch
from webapp.practice.question import Mistake, Question
from webapp.practice.scene import HALVES, WHOLE, Scene, at_output, dense, recurrent, typed
from webapp.runs.operations import ACTIVATION_WORDS

WORDS = ["food", "good", "bad"]
NO_BIAS = "It looks as if you forgot the bias. Each unit adds its own number from $b$ to its sum."
REMINDERS = {
    "relu": "ReLU turns negative numbers into zero.",
    "tanh": "Use a calculator for tanh; two decimals are plenty.",
    "sigmoid": r"Use $\text{σ}(z) = 1/(1 + e^{-z})$; two decimals are plenty.",
}


def _changed(scene: Scene, **changes: Any) -> Scene:
    first, *rest = scene.layers
    return replace(scene, layers=[msgspec.structs.replace(first, **changes), *rest])


def _working(scene: Scene, parts: list[str], result: str, step: int = 0) -> list[str]:
    """The sum, then its activation."""
    function, z = ACTIVATION_WORDS[str(scene.layers[0].activation)].symbol, scene.shown("z", step)
    total = sign("+").html.join(parts) + sign("=").html + z
    return [total, sign(f"{function} (").html + z + sign(") =").html + scene.shown(result, step)]


def _no_activation(z: list[float], activation: str) -> Mistake:
    title = ACTIVATION_WORDS[activation].title
    return Mistake(z, f"That is the sum, but you forgot the activation: apply {title}.")


def layer_output(dice: Dice, activation: str, units: int) -> Question:
    """One dense layer, forward."""
    values = WHOLE if activation == "relu" else HALVES
    layer = dense(dice, 3, units, activation, values)
    numbers = typed(dice.matrix(1, 3, (-1, 1, 2)))
    scene = Scene([layer], ("activation", 1, 0), numbers=numbers)
    if units == 1:
        scene = at_output([layer], numbers)
    y = scene.story.notation.symbol(scene.story.get(1, "a", 0))
    x, W, b = (
        scene.story.notation.symbol(scene.story.get(k, name, 0))
        for k, name in ((0, "x"), (1, "W"), (1, "b"))
    )
    return Question(
        title="Through one layer" if units > 1 else "From a score to a probability",
        text=rf"This layer computes "
        rf"${y} = \text{{{ACTIVATION_WORDS[activation].symbol}}}({x}{W} + {b})$. "
        f"What is ${y}$? {REMINDERS[activation]}",
        given=scene.shown("x", layer=0) + scene.shown("W") + scene.shown("b"),
        sketch=sketch([3, units]),
        form="numbers",
        answer=scene.row(1, "a"),
        mistakes=[
            Mistake(_changed(scene, b=[0] * units).row(1, "a"), NO_BIAS.replace("$b$", f"${b}$")),
            _no_activation(scene.row(1, "z"), activation),
        ],
        hint=f"For each unit, multiply the inputs by its column of ${W}$, add them up with "
        "its bias, then apply the activation.",
        reason="Each unit weighs the inputs, adds its bias, then applies the activation.",
        working=_working(scene, [scene.shown("xW"), scene.shown("b")], "a"),
        scene=scene,
    )


def next_state(dice: Dice, activation: str) -> Question:
    """One step of a simple RNN, from a state that is not zero."""
    whole = activation == "relu"
    layer = recurrent(dice, len(WORDS), 2, activation, WHOLE if whole else HALVES)
    word, before = dice.pick(WORDS), dice.matrix(1, 2, (1, 2) if whole else (-0.5, 0.5, 1))
    scene = Scene(
        [layer, dense(dice, 2, 1, "sigmoid")], ("state", 1, 1), word, WORDS, first=typed(before)
    )
    slips = {
        NO_BIAS: _changed(scene, b=[0, 0]),
        "It looks as if you forgot the memory. Add $o_{0}W′$: it carries the earlier words.": (
            replace(scene, first="")
        ),
        "It looks as if you transposed $W′$. A new unit takes its column of $W′$, not its row.": (
            _changed(scene, U=np.array(layer.U).T.tolist())
        ),
    }
    mistakes = [Mistake(slip.row(1, "h", 1), advice) for advice, slip in slips.items()]
    given = [scene.shown("x", 1, layer=0), scene.shown("W"), scene.shown("h")]
    parts = [scene.shown("xW", 1), scene.shown("hU", 1), scene.shown("b")]
    return Question(
        title=f"The next state, with {ACTIVATION_WORDS[activation].title}",
        text=f"An RNN holds the state $o_{{0}}$ and reads “{word}”, the one-hot row $x_{{1,1}}$. "
        "What is its next state, "
        rf"$o_{{1}} = \text{{{ACTIVATION_WORDS[activation].symbol}}}(x_{{1,1}}W + o_{{0}}W′ + b)$? "
        + REMINDERS[activation],
        given="".join([*given, scene.shown("U"), scene.shown("b")]),
        sketch=sketch([len(WORDS), 2, 1], loop=True),
        form="numbers",
        answer=scene.row(1, "h", 1),
        mistakes=[*mistakes, _no_activation(scene.row(1, "z", 1), activation)],
        hint="Take the word’s row of $W$, add $o_{0}W′$ and $b$, then apply the activation.",
        reason=f"“{word}” picks its row of $W$; memory and bias join it before the activation.",
        working=_working(scene, parts, "h", 1),
        scene=scene,
    )
