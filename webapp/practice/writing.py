"""Questions on a network that writes: its temperature, and its loss on a given text."""

import math

import numpy as np

from webapp.drawing.wording import number
from webapp.engine.sampling import tempered
from webapp.models.format import LayerFile
from webapp.practice.dice import Dice
from webapp.practice.question import Mistake, Question
from webapp.practice.scene import Scene

END = "[end]"
TOKENS = ["good", "food", END]
# What three true tokens are given. The perplexity of each set is a round number.
CHANCES = [
    (0.8, 0.8, 0.1),
    (0.8, 0.4, 0.2),
    (0.5, 0.25, 0.125),
    (0.8, 0.1, 0.1),
    (0.4, 0.2, 0.1),
    (0.8, 0.2, 0.05),
    (0.4, 0.4, 0.05),
    (0.5, 0.1, 0.02),
]


def _writer(scores: list[list[float]]) -> list[LayerFile]:
    """A network that answers each token with its row of scores. The end mark also starts a text."""
    size = len(TOKENS)
    W, U = np.eye(size).tolist(), np.zeros((size, size)).tolist()
    return [
        LayerFile("rnn", "relu", W=[*W], U=[*U], b=[0] * size),
        LayerFile("dense", "softmax", W=[*scores], b=[0] * size),
    ]


def _listed(numbers: list[float], decimals: int = 2) -> str:
    *others, last = (number(each, decimals) for each in numbers)
    return f"{', '.join(others)} and {last}"


def at_a_temperature(dice: Dice) -> Question:
    """Softmax, of scores that are divided first."""
    scores: list[float] = [*dice.shuffled((-1, 0, 1, 2, 3))[:3]]
    temperature = dice.pick((0.5, 2))
    z = np.array([scores])
    powers, answer = np.exp(z / temperature), tempered(z, temperature)[0].tolist()
    slips = {
        "That is at temperature 1. Divide each score by $T$ before the softmax.": tempered(z, 1),
        "You multiplied the scores by $T$. Divide them: a higher temperature flattens the bars.": (
            tempered(z, 1 / temperature)
        ),
        "You divided after the softmax, so these do not add up to 1. Divide the scores.": (
            tempered(z, 1) / temperature
        ),
        "Those are the powers of $e$. Divide each by their sum, so that they add up to 1.": powers,
        "Those are the scores over $T$. Now apply the softmax.": z / temperature,
    }
    return Question(
        title="Turn the temperature",
        text="After “good”, a writer gives its three tokens, “good”, “food” and the end mark, "
        f"the scores {_listed(scores, 0)}. What are their probabilities at the temperature "
        f"$T = {temperature:g}$? Two decimals are plenty.",
        form="numbers",
        labels=["“good”", "“food”", "End"],
        answer=answer,
        mistakes=[Mistake(slip[0].tolist(), advice) for advice, slip in slips.items()],
        hint="Divide each score by $T$, raise $e$ to it, and divide by the sum of all three.",
        reason=f"Over $T$ the scores are {_listed((z / temperature)[0].tolist(), 1)}, and $e$ to "
        f"those is {_listed(powers[0].tolist())}. Dividing by their sum, {number(powers.sum())}, "
        f"gives {_listed(answer)}.",
        scene=Scene(
            _writer([scores, [0, 0, 5], [5, 0, 0]]),
            ("next token", 2, 2),
            "good",
            TOKENS,
            end_mark=END,
            temperature=temperature,
        ),
    )


def _scores_giving(token: str, chance: float) -> list[float]:
    """The other two tokens share what is left."""
    return [math.log(chance if each == token else (1 - chance) / 2) for each in TOKENS]


def mean_loss(dice: Dice) -> Question:
    """From what each true token was given to the loss and the perplexity."""
    first, second, last = chances = dice.shuffled(dice.pick(CHANCES))
    surprises = [-math.log(chance) for chance in chances]
    loss = sum(surprises) / 3
    slips = {
        "That is the sum of the surprises. The loss is their mean: divide by 3.": 3 * loss,
        "You averaged the probabilities first. Take −ln of each, and then the mean.": (
            -math.log(sum(chances) / 3)
        ),
        "You left out the end mark. When to stop is a guess too.": sum(surprises[:2]) / 2,
        "You forgot the minus. The ln of a probability is negative, and a surprise is not.": -loss,
        "You took logarithms to base 10. Use ln, the natural one.": loss / math.log(10),
    }
    in_bits = Mistake(
        [loss / math.log(2), math.exp(loss)],
        "The perplexity is right, but that loss is in bits. Use ln, which gives nats.",
    )
    after = [_scores_giving("food", second), _scores_giving(END, last)]
    return Question(
        title="Loss and perplexity",
        text=f"A writer is scored on “good food”. Step by step, it gives {first:g} to “good”, "
        f"{second:g} to “food” and {last:g} to the end mark. What is its mean loss, in nats, to "
        "two decimals? And its perplexity, to one?",
        form="numbers",
        labels=["Loss", "Perplexity"],
        answer=[loss, math.exp(loss)],
        mistakes=[
            *(Mistake([slip, math.exp(slip)], advice) for advice, slip in slips.items()),
            in_bits,
        ],
        hint="The loss $L$ is the mean of −ln of each probability, and the perplexity is $e^{L}$.",
        reason=f"The surprises, −ln of each probability, are {_listed(surprises)}. Their mean is "
        f"$L = {number(loss)}$, and the perplexity is $e^{{L}} = {number(math.exp(loss), 1)}$.",
        scene=Scene(
            _writer([*after, _scores_giving("good", first)]),
            ("loss", 3, 0),
            "good food",
            TOKENS,
            end_mark=END,
            write=False,
        ),
    )
