"""What a run's outputs say: which class, and whether that is a judgement at all."""

import math
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from webapp.engine.network import Network
from webapp.engine.padding import Stretch
from webapp.engine.values import Array
from webapp.runs.checked import CheckedRun

UNSURE = "unsure"
_LARGEST_POWER = 700
# A sigmoid between these is no verdict, nor is a softmax with no class above a half.
SURE_BELOW, SURE_ABOVE = 0.2, 0.8
# Short of that, a sigmoid outside these still leans one way.
LEANS_BELOW, LEANS_ABOVE = 0.4, 0.6


class Standing(Enum):
    """How far an output can be taken as an answer. The first that applies counts."""

    OVERFLOWS = auto()
    UNTRAINED = auto()
    ONE_CLASS = auto()
    NO_CLASSES = auto()
    UNKNOWN_WORDS = auto()
    UNSURE = auto()
    SURE = auto()


class Prediction(NamedTuple):
    """One row of outputs. `step` is 0 for an output that comes once, at the end."""

    step: int
    outputs: Array
    # Of each class: a lone sigmoid p stands for 1 − p and p. Empty if the outputs are no classes.
    probabilities: list[float]
    # The likeliest class, and the same again if it passes the threshold.
    favoured: int
    decided: int | None
    # What `/api/trace` calls `decided`. None if the outputs are no classes.
    label: str | None
    standing: Standing
    favoured_label: str

    @property
    def is_judgement(self) -> bool:
        """Whether a trained network has chosen among classes, on something that it knows."""
        return self.standing in (Standing.SURE, Standing.UNSURE)

    @property
    def is_binary(self) -> bool:
        """Whether one sigmoid stands for two classes."""
        return len(self.outputs) < len(self.probabilities)

    @property
    def leans(self) -> bool:
        """Whether a sigmoid that is not sure is still clearly on one side of a half."""
        if self.standing is not Standing.UNSURE or not self.is_binary:
            return False
        return not LEANS_BELOW < self.probabilities[1] < LEANS_ABOVE

    @property
    def side(self) -> int | None:
        """The class that the network is sure of or leans to, if any."""
        return self.favoured if self.standing is Standing.SURE or self.leans else None

    @property
    def followed(self) -> int:
        """The class whose probability is quoted: a sigmoid's own, or else the likeliest."""
        return 1 if self.is_binary else self.favoured

    def agrees_with(self, other: Prediction) -> bool:
        """Whether the two come to the same verdict."""
        return self.standing is other.standing and self.side == other.side


def predictions(run: CheckedRun) -> list[Prediction]:
    """One for each example, or for each step that has an output."""
    if run.every_step:
        return [predict(run, step, row, heard=True) for step, row in enumerate(run.outputs, 1)]
    return [predict(run, run.output.step, row, heard=not run.knows_nothing) for row in run.outputs]


def predictions_so_far(run: CheckedRun) -> list[Prediction]:
    """What the network would have answered after each step, had the input stopped there."""
    found, heard = [], not run.words
    for step, row in enumerate(outputs_so_far(run), 1):
        heard = heard or run.words[step - 1].status == "known"
        found.append(predict(run, step, row, heard=heard))
    return found


def outputs_so_far(run: CheckedRun) -> Array:
    """The output after each word that was read, or each row of numbers: (steps, outputs).

    A feedforward network reads each beginning of the sentence afresh. Its rows of numbers are
    separate examples, so each keeps its own output. Only the last row is sure to be finite.
    """
    network = run.model.network
    if run.every_step:
        return run.outputs
    if run.recurrent:
        start = run.stretch.count if run.stretch and run.stretch.before else 0
        return _at_every_position(run)[start : start + run.steps]
    ids = [token.index for token in run.words]
    if not ids:
        return run.outputs
    return network.read([ids[:end] for end in range(1, len(ids) + 1)]).outputs


def outputs_in_padding(run: CheckedRun, stretch: Stretch) -> Array:
    """The same after each step of the padding."""
    outputs = _at_every_position(run)
    return outputs[: stretch.count] if stretch.before else outputs[run.steps :]


def _at_every_position(run: CheckedRun) -> Array:
    """What the head makes of the last layer's state, or of its mean up to there."""
    network, states = run.model.network, run.states
    if run.stretch:
        padded = [state[0] for state in run.stretch.states[run.passes[-1].layer]]
        states = padded + states if run.stretch.before else states + padded
    read = np.concatenate([state.data for state in states])
    if network.summary == "mean of steps":
        read = read.cumsum(axis=0) / np.arange(1, len(read) + 1)[:, None]
    return Network([network.layers[layer - 1] for layer in run.head]).feed(read).outputs


def assumed_targets(run: CheckedRun, given: list[int]) -> list[int]:
    """The true labels: a writer's next tokens, those given, or else the classes that it favours."""
    if run.following:
        targets = [place for place, _ in run.following] + [-1] * (run.steps - len(run.following))
        return targets if max(targets) >= 0 else []
    if not run.classes or not run.head or (run.knows_nothing and not run.every_step):
        return []
    return given or [prediction.favoured for prediction in predictions(run)]


def perplexity(loss: float) -> float:
    """e to the mean loss: among how many equally likely tokens a guess would be as unsure."""
    return math.exp(min(loss, _LARGEST_POWER))


def decide(outputs: Array, classes: int) -> int | None:
    """The class that a row of probabilities is sure enough of, if any."""
    if len(outputs) < classes:
        p = outputs[0]
        if SURE_BELOW < p < SURE_ABOVE:
            return None
        return 1 if p > SURE_BELOW else 0
    return int(outputs.argmax()) if outputs.max() > 1 / 2 else None


def predict(run: CheckedRun, step: int, outputs: Array, *, heard: bool) -> Prediction:
    """What one row of outputs says. `heard` is whether any word up to then was known."""
    probabilities: list[float] = []
    favoured, decided, label = int(outputs.argmax()), None, None
    if run.classes:
        probabilities, decided = outputs.tolist(), decide(outputs, run.classes)
        label = UNSURE if decided is None else run.model.label(decided)
    if len(outputs) < run.classes:
        (p,) = probabilities
        probabilities, favoured = [1 - p, p], (1 if p >= 1 / 2 else 0)
    causes = {
        Standing.OVERFLOWS: not np.isfinite(outputs).all(),
        Standing.UNTRAINED: run.model.untrained,
        Standing.ONE_CLASS: run.classes == 1,
        Standing.NO_CLASSES: not run.classes,
        Standing.UNKNOWN_WORDS: not heard,
        Standing.UNSURE: decided is None,
    }
    standing = next((cause for cause, applies in causes.items() if applies), Standing.SURE)
    name = run.model.label(favoured) if run.classes else ""
    return Prediction(step, outputs, probabilities, favoured, decided, label, standing, name)
