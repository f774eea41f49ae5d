"""Questions on an LSTM's gates and cell state, to work out by hand."""

import numpy as np

from webapp.drawing.wording import decimals_for, number
from webapp.engine.cells.lstm import LSTM
from webapp.engine.values import Array
from webapp.explain.working.pieces import sign
from webapp.models.format import LayerFile
from webapp.practice.dice import Dice
from webapp.practice.question import Mistake, Question
from webapp.practice.scene import Scene, dense, lstm, typed
from webapp.practice.sums import REMINDERS, WORDS

OPENINGS = (0.1, 0.2, 0.5, 0.8, 0.9)
FORGETS = "Despite its name, $f$ is the share that is kept, not the share that is forgotten."


def _sigmoid(z: float) -> float:
    return float(1 / (1 + np.exp(-z)))


def _logit(p: Array) -> Array:
    return np.log(p / (1 - p))


def forget_gate(dice: Dice) -> Question:
    """How far one gate opens, and what it then keeps."""
    word, h, c = dice.pick(WORDS), dice.pick((-0.5, 0.5)), dice.pick((1.5, 2))
    # The hidden state is a share of tanh(c), so the two have one sign.
    c = c if h > 0 else -c
    scene = Scene(
        [lstm(dice, len(WORDS), 1, (-2, -1, -0.5, 0.5, 1, 2)), dense(dice, 1, 1, "sigmoid")],
        ("c", 1, 1),
        word,
        WORDS,
        first=typed([[h], [c]]),
        select="1.kept.1.0.0",
    )
    (z,), (f,), (kept,), (memory,) = (scene.row(1, n, 1) for n in ("a_f", "f", "kept", "hU_f"))
    (bias,) = scene.row(1, "b_f")
    gates = {
        "It looks as if you forgot the bias. A gate adds its own, $b_{f}$.": _sigmoid(z - bias),
        "It looks as if you forgot the memory. A gate reads $h_{0}$ too.": _sigmoid(z - memory),
        "That is the sum, but you forgot the sigmoid. A gate lies between 0 and 1.": z,
        "You applied tanh. A gate takes a sigmoid, so it lies between 0 and 1.": float(np.tanh(z)),
    }
    show = scene.shown
    total = [show("xW_f", 1), show("hU_f", 1), show("b_f")]
    return Question(
        title="What a gate keeps",
        text=f"An LSTM with one unit reads “{word}”, the one-hot row $x_{{1,1}}$. What is its "
        r"forget gate, $f_{1} = \text{σ}(x_{1,1}W_{f} + h_{0}U_{f} + b_{f})$, and what does that "
        f"keep of the cell state $c_{{0}}$? {REMINDERS['sigmoid']}",
        given=show("x", 1, layer=0) + "".join(map(show, ("W_f", "h", "U_f", "b_f", "c"))),
        form="numbers",
        labels=["Gate", "Kept"],
        answer=[f, kept],
        mistakes=[
            *(Mistake([gate, gate * c], advice) for advice, gate in gates.items()),
            Mistake([f, (1 - f) * c], f"The gate is right. {FORGETS}"),
            Mistake([f, f * h], "The gate is right, but it filters $c_{0}$, not $h_{0}$."),
        ],
        hint="Add the word’s row of $W_{f}$, $h_{0}U_{f}$ and $b_{f}$, and apply the sigmoid. "
        "Then multiply $c_{0}$ by the gate.",
        reason=f"The sum is {number(z, decimals_for([z]))}, so the gate is {f:.0%} open, "
        "and keeps that share of $c_{0}$.",
        working=[
            sign("σ (").html + sign("+").html.join(total) + sign(") =").html + show("f", 1),
            _product(scene, "f", show("c")) + sign("=").html + show("kept", 1),
        ],
        scene=scene,
    )


def _product(scene: Scene, gate: str, other: str) -> str:
    return scene.shown(gate, 1) + sign("⊙").html + other


def _layer_giving(dice: Dice, word: str, f: Array, i: Array, g: Array) -> LayerFile:
    """An LSTM whose gates take these values on the word, while its hidden state is zero."""
    units = len(f)
    layer = lstm(dice, len(WORDS), units)
    sums = {"f": _logit(f), "i": _logit(i), "g": np.arctanh(g), "o": np.ones(units)}
    W = np.array(layer.W, dtype=float)
    W[WORDS.index(word)] = np.concatenate([sums[gate] for gate in LSTM.gates]) - np.array(layer.b)
    layer.W = W.tolist()
    return layer


def cell_state(dice: Dice) -> Question:
    """One step of the cell state, from gates that are given."""
    f, i = np.array(dice.matrix(2, 2, OPENINGS))
    (g,) = np.array(dice.matrix(1, 2, (-0.8, -0.5, 0.5, 0.8)))
    (c,) = np.array(dice.matrix(1, 2, (-2, -1, 1, 2)))
    word = dice.pick(WORDS)
    scene = Scene(
        [_layer_giving(dice, word, f, i, g), dense(dice, 2, 1, "sigmoid")],
        ("c", 1, 1),
        word,
        WORDS,
        first=typed([[0, 0], c.tolist()]),
    )
    slips = {
        "You swapped the gates: $f$ filters the old cell state, and $i$ the candidate.": (
            i * c + f * g
        ),
        FORGETS: (1 - f) * c + i * g,
        "That is only what is written. Add what the forget gate keeps of $c_{0}$.": i * g,
        "That is only what is kept. Add what the input gate admits of the candidate.": f * c,
        "You forgot the input gate: it admits only a share of the candidate.": f * c + g,
        "You applied tanh. That comes later, on the way to $h$: $c$ itself is not squashed.": (
            np.tanh(f * c + i * g)
        ),
    }
    show = scene.shown
    products = [_product(scene, "f", show("c")), _product(scene, "i", show("g", 1))]
    return Question(
        title="One step of the cell state",
        text="An LSTM with two units holds the cell state $c_{0}$. On the next word its forget "
        "gate is $f_{1}$, its input gate $i_{1}$ and its candidate $g_{1}$. What is its new "
        "cell state, $c_{1}$?",
        given=show("c") + show("f", 1) + show("i", 1) + show("g", 1),
        form="numbers",
        answer=(f * c + i * g).round(2).tolist(),
        mistakes=[Mistake(slip.tolist(), advice) for advice, slip in slips.items()],
        hint="Work out $c_{1} = f_{1} ⊙ c_{0} + i_{1} ⊙ g_{1}$, one unit at a time.",
        reason="Each unit keeps a share $f$ of its old value, and adds a share $i$ of the "
        "candidate.",
        working=[
            sign("+").html.join(products),
            "".join(
                sign(before).html + show(name, 1)
                for before, name in (("=", "kept"), ("+", "written"), ("=", "c"))
            ),
        ],
        scene=scene,
    )
