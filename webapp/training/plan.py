"""What a run of training will do, as a numbered list of tasks that no clock can change."""

import math
from typing import Annotated, Literal, NamedTuple

import msgspec
import numpy as np
from msgspec import Meta

from webapp.engine.values import Indices
from webapp.models.design import LARGEST_SEED

MOST_EPOCHS = 1000
MOST_RATE = 1000
POINTS = 40
Optimiser = Literal["adam", "sgd"]
Seed = Annotated[int, Meta(ge=0, le=LARGEST_SEED)]
Rate = Annotated[float, Meta(gt=0, le=MOST_RATE)]
Epochs = Annotated[int, Meta(ge=1, le=MOST_EPOCHS)]
Count = Annotated[int, Meta(ge=0, le=10_000_000)]
Size = Annotated[int, Meta(ge=1, le=10_000_000)]
Few = Annotated[int, Meta(ge=1, le=250)]


class LayerPlan(msgspec.Struct):
    """A layer without its numbers."""

    type: str
    activation: str
    shapes: dict[str, list[Size]]


class Plan(msgspec.Struct):
    """Rows are numbered from 0, with the training rows first and the held-out rows after them."""

    layers: list[LayerPlan]
    optimiser: Optimiser
    rate: Rate
    seed: Seed
    epochs: Epochs
    batch: Few
    # How many rows are read at once when nothing is learned from them.
    sample: Few
    training: Size
    held_out: Count


class Task(NamedTuple):
    """Learn from rows, measure a sample of them for the curves, or check them at the end."""

    kind: Literal["learn", "training", "held_out", "check"]
    rows: Indices
    # How many updates come before it.
    step: int


class Schedule:
    """Measure, learn for a while, measure again, and so on; then check every held-out row."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.per_epoch = math.ceil(plan.training / plan.batch)
        self.steps = self.per_epoch * plan.epochs
        self.interval = math.ceil(self.steps / POINTS)
        self.first_check = self.steps + 2 * (math.ceil(self.steps / self.interval) + 1)
        self.held = np.arange(plan.held_out) + plan.training
        self.checked = self.held if plan.held_out else np.arange(plan.training)
        self.length = self.first_check + math.ceil(len(self.checked) / plan.sample)
        self._orders: dict[int, Indices] = {}

    def __getitem__(self, number: int) -> Task:
        plan = self.plan
        if number >= self.first_check:
            start = (number - self.first_check) * plan.sample
            return Task("check", self.checked[start : start + plan.sample], self.steps)
        period, place = divmod(number, self.interval + 2)
        step = period * self.interval + max(0, place - 2)
        if number >= self.first_check - 2:
            step, place = self.steps, number - self.first_check + 2
        if place == 0:
            return Task("training", np.arange(min(plan.sample, plan.training)), step)
        if place == 1:
            return Task("held_out", self.held[: plan.sample], step)
        epoch, batch = divmod(step, self.per_epoch)
        if epoch not in self._orders:
            rng = np.random.default_rng([plan.seed, epoch])
            self._orders = {epoch: rng.permutation(plan.training)}
        return Task("learn", self._orders[epoch][batch * plan.batch :][: plan.batch], step)

    def rows_from(self, number: int, tasks: int) -> list[int]:
        """The rows that some tasks read, each once."""
        numbers = range(number, min(number + tasks, self.length))
        return sorted({row for k in numbers for row in self[k].rows.tolist()})
