"""Two sentences through one model, lined up in columns that can be compared."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from webapp.engine.values import Array
from webapp.explain.story import Story
from webapp.runs.partial_outputs import outputs_so_far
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
    """The stories of sentences A and B in the same model."""

    stories: list[Story]

    @property
    def loop(self) -> int:
        """The recurrent layer's number, or 0."""
        return self.stories[0].loop

    @cached_property
    def states(self) -> list[list[Array]]:
        """Each sentence's state after each word."""
        return [[state.data[0] for state in story.reading.run.states] for story in self.stories]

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
        return [story.signal(number).matrix()[0] for story in self.stories]

    def slots(self, most: int) -> list[Slot]:
        """At most `most` columns, and then the output."""
        layers = self.stories[0].layers
        slots = self._steps(most) if self.loop else self._layers(most)
        outputs = [story.reading.run.outputs[0] for story in self.stories]
        ranked = np.argsort(-np.maximum(*outputs), kind="stable").tolist()
        joined = len(layers) == (self.loop + 1 if self.loop else len(slots))
        weights = layers[-1].arrays["W"] if joined else None
        return [*slots, Slot("output", [*outputs], ranked, weights)]

    def _layers(self, most: int) -> list[Slot]:
        a, b = self.layer(0)
        read = [t.index for story in self.stories for t in story.reading.kept if t.index >= 0]
        words = sorted(dict.fromkeys(read), key=lambda word: bool(a[word] == b[word]))
        slots = [Slot("counts", [a, b], words)]
        for number, layer in enumerate(self.stories[0].layers[:-1][: most - 1], 1):
            values, ranked = self.layer(number), self._ranked(number)
            slots.append(Slot(f"layer {number}", [*values], ranked, layer.arrays["W"]))
        return slots

    def _steps(self, most: int) -> list[Slot]:
        """Where the runs part, where each ends, and as many steps around the parting as fit."""
        lengths = [len(states) for states in self.states]
        start = max(0, self.parting - 1)
        wanted = [n - 1 for n in lengths] + [*range(start, max(lengths)), *range(start)[::-1]]
        steps = sorted(list(dict.fromkeys(wanted))[:most])
        ranked, memory = self._ranked(self.loop), self._memory()
        words = [[token.word for token in story.reading.kept] for story in self.stories]
        verdicts = [_verdicts_so_far(story) for story in self.stories]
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
        layers = self.stories[0].layers
        signals = [
            value
            for story in self.stories
            for value in (story.reading.run.states if self.loop else [story.signal(number)])
        ]
        return ranking(signals, layers[number].arrays["W"] if number < len(layers) else None)

    def _memory(self) -> Array:
        """The weight from each unit to each unit: the strongest, where each gate has one."""
        cell = self.stories[0].layers[self.loop - 1]
        gates = cell.arrays["U"].reshape(cell.units, cell.gate_count, cell.units)
        return np.take_along_axis(gates, np.abs(gates).argmax(axis=1)[:, None], axis=1)[:, 0]


def _verdicts_so_far(story: Story) -> list[str]:
    reading = story.reading
    silent = reading.model.untrained or reading.knows_nothing or reading.run.classes < 2
    classes = 0 if silent else reading.run.classes
    return [reading.model.verdict(row, classes) or "" for row in outputs_so_far(reading)]
