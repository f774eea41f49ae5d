"""Three cells learn the task from the same batches. The page carries their weights."""

from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from webapp.engine.network import Network
from webapp.engine.training import train_step
from webapp.memory.task import CELLS, SPREAD, Start, Task, examples
from webapp.training.checkpoint import WIRE, Checkpoint, describe, pack
from webapp.training.outputs import outputs_of
from webapp.training.plan import Learning, Share

STEPS, BATCH, RATE = 200, 16, 0.02
# Every so many steps, a network is tested on so many newly drawn sentences.
TESTED_EVERY, TESTS = 5, 100
LEARNED = 0.95
# Random numbers come in streams of their own, beside the seed's for the first weights.
TRAINING_STREAM, TEST_STREAM = 1, 2


class Runner(msgspec.Struct):
    """A network with its optimiser's memory, and its accuracy at each test so far."""

    memory: bytes
    accuracy: Annotated[list[Share], Meta(min_length=1, max_length=STEPS // TESTED_EVERY + 1)]

    @property
    def learned_at(self) -> int | None:
        """The step since which it has passed every test, if it passed the last."""
        if self.accuracy[-1] < LEARNED:
            return None
        failed = [test for test, accuracy in enumerate(self.accuracy) if accuracy < LEARNED]
        return (max(failed, default=-1) + 1) * TESTED_EVERY


class Race(msgspec.Struct):
    """How far it has got. The runners are in the order of `CELLS`."""

    step: Annotated[int, Meta(ge=0, le=STEPS, multiple_of=TESTED_EVERY)]
    runners: Annotated[list[Runner], Meta(min_length=len(CELLS), max_length=len(CELLS))]

    @property
    def is_over(self) -> bool:
        """Whether the budget is spent."""
        return self.step == STEPS

    def networks(self, task: Task) -> list[Network]:
        """The runners' weights as they are now."""
        pairs = zip(task.starts, self.runners, strict=True)
        return [_unpacked(start, runner, self.step).network for start, runner in pairs]


def line_up(task: Task) -> Race:
    """The race before its first step."""
    networks = [start.network() for start in task.starts]
    return Race(0, [Runner(pack(network), [_accuracy(network, task)]) for network in networks])


def take_turn(task: Task, race: Race) -> Race:
    """The race at its next test."""
    if race.is_over:
        return race
    steps = range(race.step + 1, race.step + TESTED_EVERY + 1)
    batches = [
        examples(
            BATCH,
            task.gap + step % SPREAD,
            np.random.default_rng([TRAINING_STREAM, task.seed, step]),
        )
        for step in steps
    ]
    runners = []
    for start, runner in zip(task.starts, race.runners, strict=True):
        learner = _unpacked(start, runner, race.step)
        for batch in batches:
            train_step(learner.network, learner.optimiser, *batch)
        accuracy = [*runner.accuracy, _accuracy(learner.network, task)]
        runners.append(Runner(learner.numbers.astype(WIRE).tobytes(), accuracy))
    return Race(steps[-1], runners)


def whole_race(task: Task) -> Race:
    """Every turn, as the page would take them."""
    race = line_up(task)
    while not race.is_over:
        race = take_turn(task, race)
    return race


def _unpacked(start: Start, runner: Runner, step: int) -> Checkpoint:
    learning = Learning(layers=describe(start.network()), optimiser="adam", rate=RATE)
    return Checkpoint(learning, runner.memory, step)


def _accuracy(network: Network, task: Task) -> float:
    sentences, classes = examples(TESTS, task.gap, np.random.default_rng([TEST_STREAM, task.gap]))
    positive = outputs_of(network, sentences)[:, 0] > 1 / 2
    return float(np.mean(positive == classes))
