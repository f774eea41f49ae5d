"""What a run of training will do, as a numbered list of tasks that no clock can change."""

import math
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple

import msgspec
import numpy as np
from msgspec import Meta

from webapp import limits
from webapp.engine.values import Indices
from webapp.models.model import Tokeniser

POINTS = 40
# Each point takes a task for the training rows and one for the held-out rows.
_MEASURES = 2
Optimiser = Literal["adam", "sgd"]
Seed = Annotated[int, Meta(ge=0, le=limits.SEED)]
Rate = Annotated[float, Meta(gt=0, le=limits.RATE)]
Epochs = Annotated[int, Meta(ge=1, le=limits.EPOCHS)]
Count = Annotated[int, Meta(ge=0, le=10_000_000)]
Size = Annotated[int, Meta(ge=1, le=10_000_000)]
Share = Annotated[float, Meta(ge=0, le=1)]
Few = Annotated[int, Meta(ge=1, le=250)]


class LayerPlan(msgspec.Struct):
    """A layer without its numbers."""

    type: str
    activation: str
    shapes: dict[str, list[Size]]
    # The share of the rate at which it learns.
    pace: Annotated[float, Meta(ge=0, le=10)] = 1.0
    backward: bool = False


class Borrowed(msgspec.Struct):
    """Rows of a `word_source` that follow the first layer's own, and are not learned."""

    source: str
    places: Annotated[list[Count], Meta(max_length=limits.TRAINED_WORDS)]


class Writing(msgspec.Struct):
    """A writer's tokens, and the samples that it writes as it learns."""

    vocabulary: Annotated[list[str], Meta(min_length=1, max_length=limits.OUTPUT_UNITS)]
    tokeniser: Tokeniser
    # The end mark's place.
    end: Count
    # How many samples there are, and after how many tokens one is cut off.
    samples: Annotated[int, Meta(ge=1, le=8)]
    longest: Annotated[int, Meta(ge=1, le=100)]


class Learning(msgspec.Struct, kw_only=True):
    """What learns, and by which rule."""

    layers: list[LayerPlan]
    borrowed: Borrowed | None = None
    # Without this, it learns to label.
    writing: Writing | None = None
    optimiser: Optimiser
    rate: Rate


class Plan(Learning, kw_only=True):
    """Rows are numbered from 0, with the training rows first and the held-out rows after them."""

    # Whether `rate`, the automatic one, falls to zero over the run. The user's own stays put.
    falls: bool = False
    chosen_rate: Rate | None = None
    # The share of the words that each step hides.
    dropout: Share = 0.0
    # The share of each label that is spread over all the classes.
    smoothing: Share = 0.0
    seed: Seed
    epochs: Epochs
    batch: Few
    # How many rows are read at once when nothing is learned from them.
    sample: Few
    training: Size
    held_out: Count

    def rate_at(self, share_done: float) -> float:
        """The learning rate when this share of the steps is done."""
        if self.chosen_rate is not None:
            return self.chosen_rate
        return self.rate * (1 - share_done) if self.falls else self.rate


class Task(NamedTuple):
    """Learn from rows, measure a sample of them for the curves, or check them at the end."""

    kind: Literal["learn", "training", "held_out", "check"]
    rows: Indices


class Schedule:
    """Measure, learn for a while, measure again, and so on; then check every held-out row."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.per_epoch = math.ceil(plan.training / plan.batch)
        self.steps = self.per_epoch * plan.epochs
        self.interval = math.ceil(self.steps / POINTS)
        self.last_measure = self.steps + _MEASURES * math.ceil(self.steps / self.interval)
        self.first_check = self.last_measure + _MEASURES
        self.held = np.arange(plan.held_out) + plan.training
        self.checked = self.held if plan.held_out else np.arange(plan.training)
        self.length = self.first_check + math.ceil(len(self.checked) / plan.sample)

    def __getitem__(self, number: int) -> Task:
        plan = self.plan
        if number >= self.first_check:
            start = (number - self.first_check) * plan.sample
            return Task("check", self.checked[start : start + plan.sample])
        if number > self.last_measure:
            return Task("held_out", self.held[:0])  # the check gives the curve its last point
        period, place = divmod(number, self.interval + _MEASURES)
        if place == 0 or number == self.last_measure:
            return Task("training", np.arange(min(plan.sample, plan.training)))
        if place == 1:
            return Task("held_out", self.held[: plan.sample])
        epoch, batch = divmod(period * self.interval + place - _MEASURES, self.per_epoch)
        order = _shuffled(plan.training, plan.seed, epoch)
        return Task("learn", order[batch * plan.batch :][: plan.batch])

    def rows_from(self, number: int, tasks: int) -> list[int]:
        """The rows that some tasks read, each once."""
        numbers = range(number, min(number + tasks, self.length))
        return sorted({row for k in numbers for row in self[k].rows.tolist()})


@lru_cache(maxsize=4)
def _shuffled(rows: int, seed: int, epoch: int) -> Indices:
    return np.random.default_rng([seed, epoch]).permutation(rows)
