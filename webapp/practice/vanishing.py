"""What is left of a gradient after some steps back through a loop of one unit."""

import math

from webapp.models.format import LayerFile
from webapp.practice.dice import Dice
from webapp.practice.question import Mistake, Question
from webapp.practice.scene import Scene

WORDS = ["not", "very", "good", "food"]
SENTENCES = {3: "not good food", 4: "not very good food", 5: "not very very good food"}
# The loop's weight and tanh's slope, whose product is a round number.
LOOPS = [(0.5, 0.8), (0.8, 0.5), (0.8, 0.75), (0.4, 0.75), (1.2, 0.5), (1.25, 0.4), (2, 0.25)]


def _scene(words: int, weight: float, slope: float, gradient: float) -> Scene:
    """A network whose state stays where tanh has this slope, and ends with this gradient."""
    state = math.sqrt(1 - slope)
    # The first word sets the state, and each later one tops the memory up to the same sum.
    first = math.atanh(state)
    W = [first, *[first - weight * state] * (len(WORDS) - 1)]
    loop = LayerFile("rnn", "tanh", W=[[w] for w in W], U=[[weight]], b=[0])
    # The score is 0, so the error ŷ − y is a half, and the gradient half the output's weight.
    V = 2 * gradient
    output = LayerFile("dense", "sigmoid", W=[[V]], b=[-V * state])
    return Scene([loop, output], ("time", 1, 2), SENTENCES[words], WORDS, backward=True, target="0")


def gradient_left(dice: Dice) -> Question:
    """The same factor at every step."""
    words, (weight, slope) = dice.pick([*SENTENCES]), dice.pick(LOOPS)
    gradient, steps, factor = dice.pick((4, 5, 8, 10)), words - 1, weight * slope
    path = [round(gradient * factor**k, 6) for k in range(words)]
    slips = {
        "You forgot tanh’s slope. Each step back goes through tanh as well as $W′$.": weight**steps,
        "You forgot $W′$. Each step back goes through the loop as well as tanh.": slope**steps,
        "That is after one step. The same factor applies again at every step.": factor,
        f"That is one step too many: from word {words} to word 1 there are {steps}.": factor**words,
        f"You multiplied the factor by {steps}. Raise it to that power instead.": factor * steps,
    }
    return Question(
        title="A vanishing gradient",
        text=f"An RNN with one tanh unit reads {words} words. Its loop’s weight is "
        f"$W′ = {weight:g}$, and tanh’s slope is {slope:g} at every step. Going backward, the "
        f"gradient at the last state, $o_{{{words}}}$, is {gradient}. "
        "What is left of it at $o_{1}$? Two decimals are plenty.",
        form="numbers",
        answer=[path[-1]],
        mistakes=[Mistake([gradient * share], advice) for advice, share in slips.items()],
        hint="Each step back multiplies the gradient by tanh’s slope and by $W′$.",
        reason=f"Each step back multiplies it by {slope:g} × {weight:g} = {factor:g}, so it "
        f"goes {' → '.join(f'{left:g}' for left in path)}. "
        f"Its last step is {path[-2]:g} × {slope:g} = {path[-2] * slope:g}, then × {weight:g}.",
        scene=_scene(words, weight, slope, gradient),
    )
