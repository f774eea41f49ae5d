"""Carrying out a plan, a bounded piece at a time.

Every update ends by rounding to the 32 bits that travel between requests, so the result does not
depend on where a run was cut.
"""

import math
from collections.abc import Mapping
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from webapp import limits
from webapp.engine.network import Network
from webapp.engine.values import Array
from webapp.errors import Refusal
from webapp.training.checkpoint import DAMAGED, WIRE, Checkpoint
from webapp.training.plan import Count, Plan, Schedule, Task

# The work of a small network’s piece, which takes 10 to 20 ms.
WORK = 40_000
# Carrying the memory to the page and back costs time too, so a large one buys a longer piece.
WORK_PER_NUMBER = 0.5
# Batches are sized for rows of the usual length, so only freak rows come near this.
LARGEST_TASK = 5 * WORK
MOST_TASKS = 100
LARGEST_WEIGHT = 1e4
# In nats. Guessing among 64 classes costs 4.2.
HOPELESS_LOSS = 8.0
# A step that moves a weight further than this is checked for what it did to the loss.
LONG_STEP = 0.25

Words = Annotated[list[Annotated[int, Meta(ge=-1)]], Meta(min_length=1, max_length=limits.WORDS)]
Example = tuple[Words, Count]


class Progress(msgspec.Struct):
    """All that changes during a run."""

    memory: bytes
    task: Count = 0
    step: Count = 0
    # Over the rows that the final check has reached: how many are right, and their total loss.
    right: Count = 0
    loss: float = 0.0


class Measurement(msgspec.Struct):
    """A point on the curves."""

    held_out: bool
    epoch: float
    loss: float
    accuracy: float


class Answer(msgspec.Struct, array_like=True):
    """The class that the finished network favours for a row, and its probability."""

    row: int
    favoured: int
    probability: float


class WorkDone(msgspec.Struct):
    """What came of some tasks, and the rows that the next ones need. None means it is over."""

    progress: Progress
    wanted: list[int] = []
    measurements: list[Measurement] = []
    answers: list[Answer] = []
    # The loss of the last batch, before the update that it led to.
    loss: float | None = None
    divergence: str = ""


def work(network: Network, longest: float, words: float) -> float:
    """The cost of reading a batch. Learning from it costs about three times as much."""
    first = network.layers[0]
    per_word = network.parameters - first.arrays["W"].size + 40 * first.arrays["W"].shape[1]
    per_step = sum(7 * layer.gate_count for layer in network.layers[: network.depth_in_time])
    return float(30 * len(network.layers) + longest * per_step + words * (0.3 + per_word / 2500))


def advance(
    plan: Plan, progress: Progress, examples: Mapping[int, Example], most_steps: int = MOST_TASKS
) -> WorkDone:
    """Do tasks until the work, the examples or the steps run out. With no steps, do nothing."""
    trainer = _Trainer(plan, progress)
    schedule, piece, now = trainer.schedule, trainer.piece, trainer.piece.progress
    budget, spent, done = WORK + WORK_PER_NUMBER * trainer.good.size, 0.0, 0
    while most_steps and now.task < schedule.length and spent < budget and done < MOST_TASKS:
        task = schedule[now.task]
        rows = task.rows.tolist()
        enough = task.kind == "learn" and now.step - progress.step >= most_steps
        if enough or not all(row in examples for row in rows):
            break
        now.task, done = now.task + 1, done + 1
        if rows:
            spent += trainer.do(task, [examples[row] for row in rows])
    now.memory = trainer.good.tobytes()
    # Ask for about as many rows as the next piece can use.
    tasks = min(math.ceil(done * budget / spent) + 1, MOST_TASKS) if spent else 8
    piece.wanted = schedule.rows_from(now.task, tasks)
    return piece


class _Trainer:
    def __init__(self, plan: Plan, progress: Progress) -> None:
        self.plan = plan
        self.schedule = Schedule(plan)
        self.checkpoint = Checkpoint(plan, progress.memory, progress.step)
        self.network = self.checkpoint.network
        self.good = self.checkpoint.numbers.astype(WIRE)
        self.piece = WorkDone(msgspec.structs.replace(progress))

    def do(self, task: Task, examples: list[Example]) -> float:
        """Carry out a task, and return the work that it took."""
        sentences, targets = [words for words, _ in examples], [target for _, target in examples]
        first, last = self.network.layers[0], self.network.layers[-1]
        if max(map(max, sentences)) >= first.width or max(targets) >= max(2, last.units):
            raise Refusal(DAMAGED)
        lengths = list(map(len, sentences))
        cost = work(self.network, max(lengths), sum(lengths))
        if cost > LARGEST_TASK:
            raise Refusal(
                f"One batch has {sum(lengths):,} words, too many for a network of this size. "
                "Shorten the longest rows, or use fewer units."
            )
        with np.errstate(all="ignore"):
            if task.kind == "learn":
                self._learn(sentences, targets)
                return 3 * cost + 100 + self.good.size / 500
            self._measure(task, sentences, targets)
        return cost + 60

    def _learn(self, sentences: list[list[int]], targets: list[int]) -> None:
        checkpoint, now = self.checkpoint, self.piece.progress
        sentences = self._with_words_hidden(sentences)
        run = self.network.read(sentences, in_bulk=True)
        batch_loss = run.loss(self._smoothed(targets))
        loss, rate = batch_loss.data.item(), self.plan.rate_at(now.step / self.schedule.steps)
        checkpoint.descend(run.backward(batch_loss), rate)
        rounded, weights = checkpoint.numbers.astype(WIRE), len(checkpoint.weights)
        checkpoint.set_to(rounded)
        moved = float(np.abs(rounded[:weights] - self.good[:weights]).max())
        symptom = ""
        if not (math.isfinite(loss) and moved < LARGEST_WEIGHT and np.isfinite(rounded).all()):
            symptom = "the numbers grew out of range"
        elif moved > LONG_STEP:
            after = self.network.read(sentences).loss(targets).data.item()
            if not after < max(HOPELESS_LOSS, loss):
                symptom = f"the loss on its batch leapt from {loss:.2f} to {after:.3g}"
        if not symptom:
            self.good, self.piece.loss, now.step = rounded, loss, now.step + 1
            return
        checkpoint.set_to(self.good)
        now.task = self.schedule.last_measure
        self.piece.divergence = (
            f"Training diverged at step {now.step + 1:,}: {symptom}. A step that is too long "
            "overshoots the valley and lands higher up. The weights from before that step "
            f"are kept. Try a rate below {rate:.2g}, or smaller first weights."
        )

    def _with_words_hidden(self, sentences: list[list[int]]) -> list[list[int]]:
        """A hidden word reads as an unknown one. The seed and the step decide which are."""
        if not self.plan.dropout:
            return sentences
        rng = np.random.default_rng([self.plan.seed, self.piece.progress.step, 2])
        hidden = iter((rng.random(sum(map(len, sentences))) < self.plan.dropout).tolist())
        return [[-1 if next(hidden) else word for word in words] for words in sentences]

    def _smoothed(self, targets: list[int]) -> Array:
        """What the output should be: a row for each sentence, or a number for a lone sigmoid."""
        units, smoothing = self.network.layers[-1].units, self.plan.smoothing
        classes = max(2, units)
        wanted: Array = np.eye(classes)[targets] * (1 - smoothing) + smoothing / classes
        return wanted[:, 1] if units == 1 else wanted

    def _measure(self, task: Task, sentences: list[list[int]], targets: list[int]) -> None:
        run = self.network.read(sentences, in_bulk=True)
        p = np.nan_to_num(run.outputs)
        p = np.hstack([1 - p, p]) if p.shape[1] == 1 else p
        favoured = p.argmax(axis=1)
        right, loss = int(np.sum(favoured == targets)), run.loss(targets).data.item()
        if task.kind != "check":
            self._plot(loss, right / len(targets), held_out=task.kind == "held_out")
            return
        answers = task.rows.tolist(), favoured.tolist(), p.max(axis=1).round(3).tolist()
        self.piece.answers += map(Answer, *answers)
        now, held_out = self.piece.progress, self.plan.held_out
        now.right += right
        now.loss += loss * len(targets) if math.isfinite(loss) else 0.0
        if now.task == self.schedule.length and held_out:
            self._plot(now.loss / held_out, now.right / held_out, held_out=True)

    def _plot(self, loss: float, accuracy: float, *, held_out: bool) -> None:
        if math.isfinite(loss):
            epoch = self.piece.progress.step / self.schedule.per_epoch
            self.piece.measurements.append(Measurement(held_out, epoch, loss, accuracy))
