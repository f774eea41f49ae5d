"""Questions about shapes and parameter counts. The ledger lists both, so it opens with them."""

from dataclasses import replace

from webapp.practice.dice import Dice
from webapp.practice.display import sketch
from webapp.practice.question import Mistake, Question
from webapp.practice.scene import Scene, dense, lstm, recurrent, typed

WORDS = ["the", "food", "good", "bad", "not", "very"]
SENTENCES = {
    2: "good food",
    3: "the good food",
    4: "good food, bad food",
    5: "the food: good, good, good",
}
NO_BIASES = "You counted the weights but forgot the biases: every unit has one, outputs too."
SHAPE_HINT = (
    "With row vectors, a weight matrix has a row for each number in and a column for each out."
)


def feedforward(dice: Dice, at: tuple[str, int, int]) -> tuple[list[int], Scene]:
    """A network with two hidden layers, and its sizes, inputs first."""
    d, first, second = dice.shuffled(range(2, 7))[:3]
    layers = [
        dense(dice, d, first, "tanh"),
        dense(dice, first, second, "tanh"),
        dense(dice, second, 1, "sigmoid"),
    ]
    return [d, first, second, 1], Scene(layers, at, numbers=typed(dice.matrix(1, d, (-1, 1, 2))))


def looped(dice: Dice, phase: str) -> tuple[int, int, int, Scene]:
    """The words known, units and time steps of an RNN, all different; and its last step."""
    known = dice.pick((4, 5, 6))
    units, steps = dice.shuffled([n for n in range(2, 6) if n != known])[:2]
    layers = [recurrent(dice, known, units, "tanh"), dense(dice, units, 1, "sigmoid")]
    sentence = SENTENCES[steps]
    return known, units, steps, Scene(layers, (phase, 1, steps), sentence, WORDS[:known])


def _shape(scene: Scene, layer: int, name: str) -> list[float]:
    return list(scene.story.get(layer, name, 0).data.shape)


def dense_shape(dice: Dice) -> Question:
    """The second layer's weights."""
    sizes, scene = feedforward(dice, ("score", 2, 0))
    d, first, second, _ = sizes
    return Question(
        title="The shape of a layer",
        text=f"A network has {d} inputs, hidden layers of {first} and {second} units, and one "
        "output. With row vectors, the second hidden layer computes $Z_{2} = A_{1}W_{2} + b_{2}$. "
        "What shape is $W_{2}$?",
        sketch=sketch(sizes),
        form="shape",
        answer=_shape(scene, 2, "W"),
        mistakes=[
            Mistake([second, first], f"That is transposed. {SHAPE_HINT}"),
            Mistake(
                [d, second],
                "Only the first matrix has a row for each input. Layer 2 reads layer 1.",
            ),
            Mistake([d, first], "That is $W_{1}$. Look one layer further on."),
        ],
        hint=SHAPE_HINT,
        reason=f"{first} numbers come in and {second} go out, so $W_{{2}}$ is {first} × {second}.",
        scene=replace(scene, panel="ledger"),
    )


def recurrent_shape(dice: Dice) -> Question:
    """The word's weights, or the memory's."""
    name, symbol, phase = dice.pick([("W", "W", "word"), ("U", "W′", "memory")])
    known, units, steps, scene = looped(dice, phase)
    answer = _shape(scene, 1, name)
    by_step = (
        "The sentence’s length is in no weight’s shape: every time step uses the same weights."
    )
    slips = [
        Mistake([known, units], "That is $W$, which reads the word. $W′$ reads the old state."),
        Mistake([units, units], "That is $W′$, which reads the old state. $W$ reads the word."),
        Mistake([units, known], f"That is $W$ transposed. {SHAPE_HINT}"),
        Mistake([1, units], "That is the state’s shape. Every number coming in feeds every unit."),
        Mistake([steps, units], by_step),
        Mistake([steps, steps], by_step),
    ]
    source = {"W": f"A one-hot word has {known} numbers", "U": f"The old state has {units} numbers"}
    return Question(
        title="Shapes in the loop",
        text=f"An RNN with {units} units knows {known} words, each a one-hot row. It reads a "
        f"sentence of {steps} words with $o_{{t}} = f(x_{{t}}W + o_{{t-1}}W′ + b)$. "
        f"What shape is ${symbol}$?",
        sketch=sketch([known, units, 1], loop=True),
        form="shape",
        answer=answer,
        mistakes=[slip for slip in slips if slip.answer != answer],
        hint=SHAPE_HINT,
        reason=f"{source[name]}, and each feeds all {units} units: {answer[0]} × {answer[1]}.",
        scene=replace(scene, panel="ledger"),
    )


def dense_count(dice: Dice) -> Question:
    """The parameters of a feedforward network."""
    sizes, scene = feedforward(dice, ("score", 3, 0))
    d, first, second, _ = sizes
    total = scene.story.run.model.network.parameters
    return Question(
        title="Count the parameters",
        text=f"A network has {d} inputs, dense hidden layers of {first} and {second} units, and "
        "one output. How many parameters does it have, weights and biases together?",
        sketch=sketch(sizes),
        form="count",
        answer=[total],
        mistakes=[
            Mistake([total - first - second - 1], NO_BIASES),
            Mistake(
                [total - first - second + 2],
                "You gave each layer one bias. Every unit has its own.",
            ),
            Mistake(
                [total + d], "You gave the inputs biases. They are only numbers, and have none."
            ),
        ],
        hint="Count a weight for each wire, and a bias for each circle that is not an input.",
        reason=f"{d}×{first} + {first}×{second} + {second}×1 weights and "
        f"{first} + {second} + 1 biases make {total}.",
        scene=replace(scene, panel="ledger"),
    )


def recurrent_count(dice: Dice) -> Question:
    """The parameters of a simple RNN with one output."""
    known, units, steps, scene = looped(dice, "memory")
    total = scene.story.run.model.network.parameters
    output = units + 1
    slips = {
        f"You are {output} short: you forgot either the biases or the output layer.": total
        - output,
        "You forgot the memory’s weights, $W′$.": total - units**2,
        "Each unit feeds all the units, not only itself, so $W′$ is a square matrix.": (
            total - units**2 + units
        ),
        "That is PyTorch’s count: it keeps two biases for each hidden unit. Here there is one.": (
            total + units
        ),
        "You counted the weights once per time step. All steps share the same ones.": (
            (total - output) * steps + output
        ),
        "You counted the whole network once per time step. All steps share one.": total * steps,
    }
    return Question(
        title="Count an RNN’s parameters",
        text=f"A simple RNN has {known} one-hot inputs, {units} units and one sigmoid output, with "
        f"one bias for each unit and output. It reads {steps} words. "
        "How many parameters are there?",
        sketch=sketch([known, units, 1], loop=True),
        form="count",
        answer=[total],
        mistakes=[Mistake([amount], advice) for advice, amount in slips.items()],
        hint="Add up $W$, $W′$, the output’s weights $V$, and the biases.",
        reason=f"{known}×{units} + {units}×{units} + {units}×1 weights and {units} + 1 biases "
        f"make {total}, however long the sentence is.",
        scene=replace(scene, panel="ledger"),
    )


def lstm_count(dice: Dice) -> Question:
    """The parameters of an LSTM with one output."""
    known, units = dice.pick((4, 5, 6)), dice.pick((2, 3, 4, 5))
    layers = [lstm(dice, known, units), dense(dice, units, 1, "sigmoid")]
    scene = Scene(layers, ("c", 1, 2), SENTENCES[2], WORDS[:known], panel="ledger")
    total = scene.story.run.model.network.parameters
    block, output = (known + units + 1) * units, units + 1
    slips = {
        "That is one block, as in a simple RNN. An LSTM has four: three gates and the candidate.": (
            block + output
        ),
        "You counted three blocks. The candidate has weights too, so with the gates it is four.": (
            3 * block + output
        ),
        "You forgot the LSTM’s biases: each of the four blocks has one for every unit.": (
            total - 4 * units
        ),
        NO_BIASES: total - 4 * units - 1,
        "That is PyTorch’s count: it keeps a second bias in every block. Here there is one.": (
            total + 4 * units
        ),
        "That is the LSTM alone. Add the output’s weights and its bias.": total - output,
        "You forgot the memory’s weights. Every block reads the old hidden state too.": (
            total - 4 * units**2
        ),
    }
    return Question(
        title="Count an LSTM’s parameters",
        text=f"A network has {known} one-hot inputs, an LSTM of {units} units and one sigmoid "
        "output. Every weighted sum has one bias, as in Keras. How many parameters are there?",
        sketch=sketch([known, units, 1], loop=True),
        form="count",
        answer=[total],
        mistakes=[Mistake([amount], advice) for advice, amount in slips.items()],
        hint="Each gate, and the candidate, has its own $W$, $U$ and $b$. Then add the output’s.",
        reason=f"Four blocks of {known}×{units} + {units}×{units} weights and {units} biases, "
        f"and {units} + 1 for the output, make 4×{block} + {output} = {total}.",
        scene=scene,
    )
