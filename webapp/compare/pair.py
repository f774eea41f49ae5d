"""Two sentences through one model, and where their runs differ."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from webapp.engine.values import Array
from webapp.errors import Refusal
from webapp.models.model import Model
from webapp.runs.checked import CheckedRun
from webapp.runs.predictions import Prediction, predictions

NAMES = ("A", "B")


def distance(a: Array, b: Array) -> float:
    """The length of a − b. Sums taken in another order differ by rounding, which counts as 0."""
    if np.allclose(a, b, rtol=1e-10, atol=1e-12):
        return 0.0
    return float(np.linalg.norm(a.clip(-1e100, 1e100) - b.clip(-1e100, 1e100)))


@dataclass
class Pair:
    """The runs of sentences A and B in the same model."""

    runs: list[CheckedRun]

    @property
    def recurrent(self) -> bool:
        """Whether the model reads word by word."""
        return self.runs[0].recurrent

    @cached_property
    def predictions(self) -> list[Prediction]:
        """Each sentence's answer."""
        return [predictions(run)[0] for run in self.runs]

    @cached_property
    def states(self) -> list[list[Array]]:
        """Each sentence's state after each word."""
        return [[state.data[0] for state in run.states] for run in self.runs]

    @cached_property
    def gaps(self) -> list[float]:
        """How far apart the states are, for as long as both sentences last."""
        return [distance(a, b) for a, b in zip(*self.states, strict=False)]

    @property
    def parting(self) -> int:
        """How many steps the two states have in common before they first differ."""
        return next((step for step, gap in enumerate(self.gaps) if gap), len(self.gaps))

    def layer(self, number: int) -> list[Array]:
        """What a layer outside time passes on for each sentence; layer 0 is the word counts."""
        return [run.signal(number).matrix()[0] for run in self.runs]

    @cached_property
    def differing(self) -> list[set[int]]:
        """The steps, from 0, of the words that each sentence has and the other has not.

        One more word does not make all those after it differ. Sentences of one length are
        compared word by word, unless lining them up leaves fewer words over.
        """
        a, b = ([token.word for token in run.words] for run in self.runs)
        left_over = _unmatched(a, b)
        if len(a) == len(b):
            steps = {step for step in range(len(a)) if a[step] != b[step]}
            if len(steps) <= len(left_over[0]):
                return [steps, steps]
        return left_over


def _unmatched(a: list[str], b: list[str]) -> list[set[int]]:
    """The places in each list that lie outside a longest common subsequence."""
    # The length of that subsequence for a[:i] and b[:j].
    common, others = np.zeros((len(a) + 1, len(b) + 1), int), np.array(b)
    for i, word in enumerate(a):
        extended = np.where(others == word, common[i, :-1] + 1, common[i, 1:])
        common[i + 1, 1:] = np.maximum.accumulate(extended)
    in_a, in_b, i, j = set(range(len(a))), set(range(len(b))), len(a), len(b)
    while i and j:
        if common[i, j] == common[i - 1, j]:
            i -= 1
        elif common[i, j] == common[i, j - 1]:
            j -= 1
        else:
            i, j = i - 1, j - 1
            in_a.remove(i)
            in_b.remove(j)
    return [in_a, in_b]


def check_comparable(model: Model, title: str) -> None:
    """Refuse a network whose shape this page does not draw."""
    padding = model.network.padding
    if model.network.summary == "mean of steps" or (padding and padding.side == "after"):
        raise Refusal(
            f"Compare follows the answer from word to word, but “{title[:60]}” answers only after "
            "its padding, or from a mean. Open it on the Recurrent page, or choose another model."
        )
    if not model.is_plain:
        raise Refusal(
            f"Compare draws one recurrent layer with one answer at the end, and “{title[:60]}” "
            "has another shape. Choose another model, or open this one on the Recurrent page."
        )
