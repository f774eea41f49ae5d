"""The parameter counts of a stack, and of a layer that reads both ways."""

from webapp.practice.dice import Dice
from webapp.practice.question import Mistake, Question
from webapp.practice.scene import Scene, dense, recurrent, turned
from webapp.practice.sizes import NO_BIASES, SENTENCES, WORDS

ASKED = "Each unit and the output has one bias. How many parameters are there?"
PYTORCH = "That is PyTorch’s count: it keeps two biases for each hidden unit. Here there is one."


def stack_count(dice: Dice) -> Question:
    """Two simple RNN layers, one over the other."""
    known = dice.pick((4, 5, 6))
    first, second = dice.shuffled([n for n in range(2, 6) if n != known])[:2]
    layers = [
        recurrent(dice, known, first, "tanh"),
        recurrent(dice, first, second, "tanh"),
        dense(dice, second, 1, "sigmoid"),
    ]
    scene = Scene(layers, ("rise", 2, 2), SENTENCES[2], WORDS[:known], panel="ledger")
    total = scene.story.run.model.network.parameters
    lower, upper = (known + first + 1) * first, (first + second + 1) * second
    slips = {
        f"Layer 2 does not read the word. It reads layer 1’s state, of {first} numbers.": (
            total + (known - first) * second
        ),
        "You forgot layer 2’s loop. Each layer has its own $W′$.": total - second**2,
        "You forgot both loops. Each layer has a square $W′$.": total - first**2 - second**2,
        "That is the two layers alone. Add the output’s weights and its bias.": lower + upper,
        NO_BIASES: total - first - second - 1,
        PYTORCH: total + first + second,
    }
    return Question(
        title="Count a stack’s parameters",
        text=f"A network has {known} one-hot inputs, a simple RNN layer of {first} units, another "
        f"of {second} stacked on that, and one sigmoid output. {ASKED}",
        form="count",
        answer=[total],
        mistakes=[Mistake([amount], advice) for advice, amount in slips.items()],
        hint="Each layer has its own $W$, $W′$ and $b$, and reads what is just below it.",
        reason=f"Layer 1 has {known}×{first} + {first}×{first} + {first} = {lower}, layer 2 has "
        f"{first}×{second} + {second}×{second} + {second} = {upper}, and the output has "
        f"{second} + 1. That makes {total}.",
        scene=scene,
    )


def both_ways_count(dice: Dice) -> Question:
    """A simple RNN in each direction, and one output that reads both."""
    known, units = dice.pick((4, 5, 6)), dice.pick((2, 3, 4, 5))
    layers = [
        recurrent(dice, known, units, "tanh"),
        turned(recurrent(dice, known, units, "tanh")),
        dense(dice, 2 * units, 1, "sigmoid"),
    ]
    scene = Scene(layers, ("join", 3, 0), SENTENCES[2], WORDS[:known], panel="ledger")
    total = scene.story.run.model.network.parameters
    one_way, output = (known + units + 1) * units, 2 * units + 1
    slips = {
        "That is one direction. The backward one is a second layer.": one_way + units + 1,
        "The two directions share no weights: each has its own $W$, $W′$ and $b$.": (
            one_way + output
        ),
        f"The output reads the two states joined: {2 * units} numbers, not {units}.": total - units,
        "You doubled the whole network. There is one output, with one bias.": total + 1,
        f"That is one layer of {2 * units} units. Neither direction reads the other’s state.": (
            total + 2 * units**2
        ),
        "You forgot either the biases or the output layer.": total - output,
        PYTORCH: total + 2 * units,
    }
    return Question(
        title="Count both directions",
        text=f"A simple RNN has {known} one-hot inputs and reads both ways, with {units} units in "
        f"each direction. One sigmoid output reads their last states, joined. {ASKED}",
        form="count",
        answer=[total],
        mistakes=[Mistake([amount], advice) for advice, amount in slips.items()],
        hint="Count $W$, $W′$ and $b$ for each direction. The output has a weight for every unit.",
        reason=f"Each direction has {known}×{units} + {units}×{units} + {units} = {one_way}, and "
        f"the output has {2 * units} + 1. That makes 2×{one_way} + {output} = {total}.",
        scene=scene,
    )
