"""How well a sentiment model does on sentences that it was not trained on."""

from collections.abc import Sequence

import numpy as np

from scripts.shipped.examples import NEUTRAL, Example
from webapp.engine.values import Array
from webapp.models.model import Model
from webapp.runs.predictions import SURE_ABOVE, SURE_BELOW


def outputs(model: Model, examples: Sequence[Example]) -> Array:
    """P(positive) for each example."""
    index = model.lexicon.index
    sentences = [[index.get(word, -1) for word in example.words] for example in examples]
    return model.network.read(sentences).outputs[:, 0]


def accuracy(model: Model, examples: Sequence[Example], *, strict: bool = False) -> float:
    """The share on the right side of 0.5, or with `strict` given the right verdict.

    A neutral example is right when it reads "unsure".
    """
    p, y = outputs(model, examples), np.array([example.target for example in examples])
    unsure = (p > SURE_BELOW) & (p < SURE_ABOVE)
    right = ((p > NEUTRAL) == (y > NEUTRAL)) & ~(unsure & strict)
    return float(np.where(y == NEUTRAL, unsure, right).mean())


def swap_shifts(model: Model, examples: Sequence[Example]) -> Array:
    """How far each output moves when a name of one word becomes a name of two.

    The name goes at the start, in the middle and at the end of each sentence in turn.
    """

    def named(*name: str) -> Array:
        rows = [
            Example((*words[:place], *name, *words[place:]), target)
            for words, target in examples
            for place in (0, len(words) // 2, len(words))
        ]
        return outputs(model, rows)

    return np.abs(named("mary") - named("mary", "jones"))
