"""What a network is to learn from its examples: each one's label, or each next token."""

import math
from abc import ABC, abstractmethod
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta

from webapp import limits
from webapp.engine.batching import Batch
from webapp.engine.run import Run
from webapp.engine.values import Value
from webapp.training.plan import Count, Plan

Words = Annotated[list[Annotated[int, Meta(ge=-1)]], Meta(min_length=1, max_length=limits.WORDS)]
# A line to write has no label, and says 0.
Example = tuple[Words, Count]


class Score(NamedTuple):
    """How a batch went. What is counted is rows, or a writer's known tokens."""

    loss: float
    right: int
    counted: int
    # For each labelled row: the class that the network favours, and its probability.
    favoured: list[tuple[int, float]]


class Objective(ABC):
    """A batch of examples, as what goes into a network and what should come out."""

    sentences: list[list[int]]
    # In nats: a loss that only a run which has diverged has.
    hopeless: float

    @abstractmethod
    def loss(self, run: Run) -> Value:
        """The mean cross-entropy of a run on `sentences`."""

    def loss_to_descend(self, run: Run) -> Value:
        """The loss that a step lowers."""
        return self.loss(run)

    @abstractmethod
    def score(self, run: Run) -> Score:
        """Measure a run on `sentences`."""


def objective_of(plan: Plan, examples: list[Example]) -> Objective:
    """The plan's kind of objective, for these examples."""
    if plan.writing:
        return _NextTokens(examples, plan.writing.end, len(plan.writing.vocabulary))
    return _Labels(examples, plan.smoothing)


class _Labels(Objective):
    # Guessing among 64 classes costs 4.2.
    hopeless = 8.0

    def __init__(self, examples: list[Example], smoothing: float) -> None:
        self.sentences = [words for words, _ in examples]
        self._targets = [target for _, target in examples]
        self._smoothing = smoothing

    def loss(self, run: Run) -> Value:
        return run.loss(self._targets)

    def loss_to_descend(self, run: Run) -> Value:
        """Against smoothed labels: a row for each sentence, or a number for a lone sigmoid."""
        units = run.layers[-1].units
        classes = max(2, units)
        wanted = np.eye(classes)[self._targets] * (1 - self._smoothing) + self._smoothing / classes
        return run.loss(wanted[:, 1] if units == 1 else wanted)

    def score(self, run: Run) -> Score:
        p = np.nan_to_num(run.outputs)
        p = np.hstack([1 - p, p]) if p.shape[1] == 1 else p
        favoured = p.argmax(axis=1)
        answers = list(zip(favoured.tolist(), p.max(axis=1).round(3).tolist(), strict=True))
        right = int(np.sum(favoured == self._targets))
        return Score(self.loss(run).data.item(), right, len(answers), answers)


class _NextTokens(Objective):
    """The end mark goes in first and should come out last. An unknown token is not counted."""

    def __init__(self, examples: list[Example], end: int, tokens: int) -> None:
        self.sentences = [[end, *line] for line, _ in examples]
        self._targets = [[*line, end] for line, _ in examples]
        # Guessing costs ln(tokens).
        self.hopeless = max(_Labels.hopeless, 2 * math.log(tokens))

    def loss(self, run: Run) -> Value:
        return run.loss_by_step(self._targets)

    def score(self, run: Run) -> Score:
        true, _ = Batch.of(self._targets).by_step()
        right = int(np.sum(run.outputs.argmax(axis=1) == true))
        return Score(self.loss(run).data.item(), right, int(np.sum(true >= 0)), [])
