"""Carrying out a plan, a bounded piece at a time.

Every update ends by rounding to the 32 bits that travel between requests, so the result does not
depend on where a run was cut.
"""

import math
from collections.abc import Mapping

import msgspec
import numpy as np

from webapp.engine.network import Network
from webapp.errors import Refusal
from webapp.training.checkpoint import DAMAGED, WIRE, Checkpoint
from webapp.training.fitted import readers
from webapp.training.objectives import Example, Objective, objective_of
from webapp.training.plan import Count, Plan, Schedule, Task
from webapp.training.samples import KEPT_STEPS, Samples, draw_samples

# The work of a small network’s piece, which takes 10 to 20 ms.
WORK = 40_000
# Carrying the memory to the page and back costs time too, so a large one buys a longer piece.
WORK_PER_NUMBER = 0.5
LARGEST_PIECE = 6 * WORK
# Batches are sized for rows of the usual length, so only freak rows come near this.
LARGEST_TASK = 5 * WORK
MOST_TASKS = 100
LARGEST_WEIGHT = 1e4
# A step that moves a weight further than this is checked for what it did to the loss.
LONG_STEP = 0.25


class Progress(msgspec.Struct):
    """All that changes during a run."""

    memory: bytes
    task: Count = 0
    step: Count = 0
    # Over the rows or tokens that the final check has counted: how many are right, and their loss.
    counted: Count = 0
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
    samples: list[Samples] = []
    # The loss of the last batch, before the update that it led to.
    loss: float | None = None
    divergence: str = ""


def work(network: Network, longest: float, words: float) -> float:
    """The cost of reading a batch. Learning from it costs about three times as much."""
    tables = [layer.arrays["W"] for layer in readers(network)]
    per_word = network.parameters + sum(40 * table.shape[1] - table.size for table in tables)
    if network.every_step:
        per_word += 60 * network.layers[-1].units  # a softmax for each word
    per_step = sum(7 * layer.gate_count for layer in network.layers[: network.depth_in_time])
    return float(30 * len(network.layers) + longest * per_step + words * (0.3 + per_word / 2500))


def advance(
    plan: Plan, progress: Progress, examples: Mapping[int, Example], most_steps: int = MOST_TASKS
) -> WorkDone:
    """Do tasks until the work, the examples or the steps run out. With no steps, do nothing."""
    trainer = _Trainer(plan, progress)
    schedule, piece, now = trainer.schedule, trainer.piece, trainer.piece.progress
    budget = min(WORK + WORK_PER_NUMBER * trainer.good.size, LARGEST_PIECE)
    spent, done = 0.0, 0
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
        objective = objective_of(self.plan, examples)
        sentences, last_target = objective.sentences, max(target for _, target in examples)
        first, last = self.network.layers[0], self.network.layers[-1]
        if max(map(max, sentences)) >= first.width or last_target >= max(2, last.units):
            raise Refusal(DAMAGED)
        lengths = list(map(len, sentences))
        cost = work(self.network, max(lengths), sum(lengths))
        if cost > LARGEST_TASK:
            raise Refusal(
                f"One batch has {sum(lengths):,} words, too many for a network of this size. "
                "Shorten the longest rows, or use fewer units."
            )
        step = self.piece.progress.step
        with np.errstate(all="ignore"):
            if task.kind == "learn":
                self._learn(objective)
                cost = 3 * cost + 100 + self.good.size / 500
            else:
                self._measure(task, objective)
                cost += 60
            has_reached_kept_step = self.piece.progress.step > step and step + 1 in KEPT_STEPS
            if task.kind == "training" or has_reached_kept_step:
                cost += self._write()
        return cost

    def _write(self) -> float:
        """Have a writer write its samples, and return the work that it took."""
        writing = self.plan.writing
        if not writing:
            return 0.0
        self.piece.samples.append(draw_samples(self.network, writing, self.piece.progress.step))
        return writing.longest * 3 * work(self.network, 1, writing.samples)

    def _learn(self, objective: Objective) -> None:
        checkpoint, now = self.checkpoint, self.piece.progress
        sentences = self._with_words_hidden(objective.sentences)
        run = self.network.read(sentences, in_bulk=True)
        batch_loss = objective.loss_to_descend(run)
        loss, rate = batch_loss.data.item(), self.plan.rate_at(now.step / self.schedule.steps)
        checkpoint.descend(run.backward(batch_loss), rate)
        rounded, weights = checkpoint.numbers.astype(WIRE), len(checkpoint.weights)
        checkpoint.set_to(rounded)
        moved = float(np.abs(rounded[:weights] - self.good[:weights]).max())
        symptom = ""
        if not (math.isfinite(loss) and moved < LARGEST_WEIGHT and np.isfinite(rounded).all()):
            symptom = "the numbers grew out of range"
        elif moved > LONG_STEP:
            after = objective.loss(self.network.read(sentences, in_bulk=True)).data.item()
            if not after < max(objective.hopeless, loss):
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

    def _measure(self, task: Task, objective: Objective) -> None:
        score = objective.score(self.network.read(objective.sentences, in_bulk=True))
        if task.kind != "check":
            self._plot(score.loss, score.right / score.counted, held_out=task.kind == "held_out")
            return
        for row, favoured in zip(task.rows.tolist(), score.favoured, strict=False):
            self.piece.answers.append(Answer(row, *favoured))
        now = self.piece.progress
        now.counted += score.counted
        now.right += score.right
        now.loss += score.loss * score.counted if math.isfinite(score.loss) else 0.0
        if now.task == self.schedule.length and self.plan.held_out:
            self._plot(now.loss / now.counted, now.right / now.counted, held_out=True)

    def _plot(self, loss: float, accuracy: float, *, held_out: bool) -> None:
        if math.isfinite(loss):
            epoch = self.piece.progress.step / self.schedule.per_epoch
            self.piece.measurements.append(Measurement(held_out, epoch, loss, accuracy))
