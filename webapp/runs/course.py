"""How a recurrent network's answer and hidden state move from word to word."""

from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from webapp.engine.run import Pass
from webapp.engine.values import Array
from webapp.runs.checked import CheckedRun
from webapp.runs.predictions import Prediction, outputs_so_far, predict
from webapp.runs.shares import onward_weights, output_weights

# Changes in a probability: the least that counts, and the least that turns an answer.
NOTICEABLE, TURNING = 0.05, 0.2
# A unit jumps by at least the one, and holds while it stays within the other.
JUMP, HOLD = 0.4, 0.25


class Movement(Enum):
    """What one step does to the answer so far."""

    TURNS = auto()
    RISES = auto()
    FALLS = auto()
    STAYS = auto()


class Swing(NamedTuple):
    """One class's probability before and after a step."""

    movement: Movement
    followed: int
    before: float
    after: float


class Course:
    """The answer so far, at each step of a run."""

    def __init__(self, run: CheckedRun) -> None:
        self._run = run
        self._movers: dict[tuple[int, int], list[int]] = {}

    @property
    def exists(self) -> bool:
        """Whether there is one answer, at the end, which each beginning could be asked for."""
        run = self._run
        return run.recurrent and bool(run.head) and not (run.every_step or run.both_ways)

    def follows(self, layer: int) -> bool:
        """Whether the answer so far is read from this layer's state."""
        return self.exists and layer == self._run.passes[-1].layer

    @cached_property
    def outputs(self) -> Array:
        """The output after each step: (steps, outputs)."""
        return outputs_so_far(self._run)

    def answer(self, step: int) -> Prediction:
        """What the network would answer if the input ended at this step."""
        read = self._run.words[:step]
        heard = not read or any(token.status == "known" for token in read)
        return predict(self._run, step, self.outputs[step - 1], heard=heard)

    def swing(self, step: int) -> Swing | None:
        """None unless there is a judgement both before and after the step."""
        if step < 2:
            return None
        old, new = self.answer(step - 1), self.answer(step)
        if not (old.is_judgement and new.is_judgement):
            return None
        followed = new.followed
        changes = np.abs(np.subtract(new.probabilities, old.probabilities))
        # Among several classes, the leader may stand still while the others change places.
        if changes[followed] < NOTICEABLE <= changes.max() and not new.is_binary:
            followed = int(changes.argmax())
        before, after = old.probabilities[followed], new.probabilities[followed]
        if abs(after - before) >= TURNING and new.side not in (None, old.side):
            movement = Movement.TURNS
        elif abs(after - before) < NOTICEABLE:
            movement = Movement.STAYS
        else:
            movement = Movement.RISES if after > before else Movement.FALLS
        return Swing(movement, followed, before, after)

    @cached_property
    def decisive_step(self) -> int | None:
        """The step that does most for the class that wins in the end, if it does anything."""
        if not self.exists:
            return None
        final = self.answer(self._run.steps)
        if self._run.steps < 2 or not final.is_judgement:
            return None
        gains = np.diff(np.nan_to_num(self.outputs[:, final.outputs.argmax()]))
        if final.is_binary and final.favoured == 0:
            gains = -gains
        return int(gains.argmax()) + 2 if gains.max() >= NOTICEABLE else None

    def pushes(self, step: int, followed: int) -> Array | None:
        """How far each unit moves a class's score at a step; None if layers lie between them."""
        run = self._run
        weights = output_weights(run, followed)
        if weights is None:
            return None
        layer = run.passes[-1].layer
        moved = run.signal(layer, step).data[0] - run.remembered(layer, step).data[0]
        pushes: Array = moved * weights
        return pushes

    def movers(self, layer: int, step: int) -> list[int]:
        """A state's units, those that do most of what a step does to the answer first."""
        if (layer, step) not in self._movers:
            self._movers[layer, step] = self._ranked_movers(layer, step)
        return self._movers[layer, step]

    def _ranked_movers(self, layer: int, step: int) -> list[int]:
        run = self._run
        swing = self.swing(step) if self.follows(layer) else None
        pushes = self.pushes(step, swing.followed) if swing else None
        if swing and pushes is not None and swing.movement is not Movement.STAYS:
            moved = pushes if swing.after > swing.before else -pushes
        else:
            moved = np.abs(run.signal(layer, step).data[0] - run.remembered(layer, step).data[0])
            if (onward := onward_weights(run, layer)) is not None:
                moved = moved * np.abs(onward).sum(axis=1)
        ranked: list[int] = np.argsort(-moved, kind="stable").tolist()
        return ranked


def set_at(run: CheckedRun, each: Pass, name: str, unit: int, step: int) -> int | None:
    """The step at which a unit of a state jumped to about what it has held up to this step."""
    now = later = run.values[each.layer, name, step].data[0, unit]
    while step:
        amount = run.values[each.layer, name, each.previous(step)].data[0, unit]
        if abs(amount - now) > HOLD:
            return step if abs(later - amount) >= JUMP else None
        later, step = amount, each.previous(step)
    return None
