"""Two sentences through one model, lined up in columns that can be compared."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from webapp.engine.values import Array
from webapp.runs.checked import CheckedRun
from webapp.runs.predictions import Prediction, predictions, predictions_so_far
from webapp.runs.prominence import ranking

NAMES = ("A", "B")


def distance(a: Array, b: Array) -> float:
    """The length of a − b. Sums taken in another order differ by rounding, which counts as 0."""
    if np.allclose(a, b, rtol=1e-10, atol=1e-12):
        return 0.0
    return float(np.linalg.norm(a.clip(-1e100, 1e100) - b.clip(-1e100, 1e100)))


@dataclass
class Slot:
    """A layer or a time step. Lists have an entry for each sentence."""

    title: str
    # None where the sentence has already ended.
    values: list[Array | None]
    # Units, those most worth drawing first.
    ranked: list[int]
    # From the slot before to this one; None when something between them is left out.
    weights: Array | None = None
    words: list[str] = field(default_factory=list)
    so_far: list[str] = field(default_factory=list)

    @property
    def gap(self) -> float | None:
        """How far apart the two runs are here, if both reach it."""
        a, b = self.values
        return None if a is None or b is None else distance(a, b)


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

    def slots(self, most: int) -> list[Slot]:
        """At most `most` columns, and then the output."""
        layers = self.runs[0].layers
        slots = self._steps(most) if self.recurrent else self._layers(most)
        outputs = [run.outputs[0] for run in self.runs]
        ranked = np.argsort(-np.maximum(*outputs), kind="stable").tolist()
        joined = len(self.runs[0].head) == (1 if self.recurrent else len(slots))
        weights = layers[-1].arrays["W"] if joined else None
        return [*slots, Slot("output", [*outputs], ranked, weights)]

    def _layers(self, most: int) -> list[Slot]:
        a, b = self.layer(0)
        read = [t.index for run in self.runs for t in run.words if t.index >= 0]
        words = sorted(dict.fromkeys(read), key=lambda word: bool(a[word] == b[word]))
        slots = [Slot("counts", [a, b], words)]
        for number, layer in enumerate(self.runs[0].layers[:-1][: most - 1], 1):
            values, ranked = self.layer(number), self._ranked(number)
            slots.append(Slot(f"layer {number}", [*values], ranked, layer.arrays["W"]))
        return slots

    def _steps(self, most: int) -> list[Slot]:
        """Where the runs part, where each ends, and as many steps around the parting as fit."""
        lengths = [len(states) for states in self.states]
        start = max(0, self.parting - 1)
        wanted = [n - 1 for n in lengths] + [*range(start, max(lengths)), *range(start)[::-1]]
        steps = sorted(list(dict.fromkeys(wanted))[:most])
        layer, cell, _ = self.runs[0].passes[-1]
        ranked, memory = self._ranked(layer), cell.strongest("U")
        words = [[token.word for token in run.words] for run in self.runs]
        verdicts = [_verdicts_so_far(run) for run in self.runs]
        return [
            Slot(
                f"step {step + 1}",
                [row[step] if step < len(row) else None for row in self.states],
                ranked,
                memory if step - 1 in steps else None,
                [row[step] if step < len(row) else "" for row in words],
                [row[step] if step < len(row) else "" for row in verdicts],
            )
            for step in steps
        ]

    def _ranked(self, number: int) -> list[int]:
        """One order for both runs, so that neurons in the same place are the same unit."""
        layers = self.runs[0].layers
        signals = [
            value
            for run in self.runs
            for value in (run.states if self.recurrent else [run.signal(number)])
        ]
        return ranking(signals, layers[number].arrays["W"] if number < len(layers) else None)


def _verdicts_so_far(run: CheckedRun) -> list[str]:
    silent = run.model.untrained or run.knows_nothing or run.classes < 2
    return ["" if silent else each.label or "" for each in predictions_so_far(run)]
