"""Layers in a row, which run over sentences or rows of numbers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import batched, groupby

import numpy as np

from webapp.engine.batching import Batch, step_slices
from webapp.engine.bulk import BulkTape
from webapp.engine.cells import CELLS
from webapp.engine.layers import Cell, Dense, Embedding, Layer, Weights
from webapp.engine.padding import Padding, Stretch
from webapp.engine.run import Pass, Run, Summary
from webapp.engine.tape import Forgetful, Tape
from webapp.engine.unrolling import Passed, Signals, Unrolling
from webapp.engine.values import Array, Indices, Role, Value, Weight, Words

LAYER_TYPES: dict[str, type[Layer]] = {"embedding": Embedding, "dense": Dense, **CELLS}
# A run holds each layer’s outputs at every step, so many sentences are read in parts.
SENTENCES_AT_ONCE = 40


@dataclass
class Network:
    """Layers up to the last recurrent one run at every step.

    The rest read one `summary` of its states, unless there is an output at `every_step`.
    """

    layers: list[Layer]
    every_step: bool = False
    summary: Summary = "last step"
    padding: Padding | None = None

    @property
    def depends_on_length(self) -> bool:
        """Whether a sentence's length counts, so that it shares a batch only with its equals."""
        return self.padding is not None or self.summary != "last step"

    @property
    def both_ways(self) -> bool:
        """Whether any layer reads backward."""
        return any(layer.backward for layer in self.layers)

    @property
    def depth_in_time(self) -> int:
        """How many layers run at every step: 0 for a feedforward network."""
        cells = (k for k, layer in enumerate(self.layers, 1) if isinstance(layer, Cell))
        return max(cells, default=0)

    @property
    def cell(self) -> Cell | None:
        """The last recurrent layer."""
        return next((layer for layer in self.layers[::-1] if isinstance(layer, Cell)), None)

    def level(self, number: int) -> int:
        """How many recurrent layers there are up to this layer. Two directions count as one."""
        return sum(isinstance(each, Cell) and not each.backward for each in self.layers[:number])

    @property
    def parameters(self) -> int:
        """The count of trainable numbers."""
        return sum(array.size for layer in self.layers for array in layer.arrays.values())

    def passes(self, steps: int) -> list[Pass]:
        """Each recurrent layer's way through an input of so many steps, lowest layer first."""
        forward = range(1, steps + 1)
        return [
            Pass(k, layer, forward[::-1] if layer.backward else forward)
            for k, layer in enumerate(self.layers, 1)
            if isinstance(layer, Cell)
        ]

    def read(
        self,
        sentences: Sequence[Sequence[int]],
        first_state: Mapping[str, Array] | None = None,
        *,
        in_bulk: bool = False,
    ) -> Run:
        """Run sentences of at least one word each, given as vocabulary places (-1: unknown).

        `in_bulk` is quicker and gives the same results, but a tape that cannot be shown by step.
        Only so can sentences of different lengths be read backward. A network that
        `depends_on_length` reads one sentence at a time, and not in bulk: see `outputs`.
        """
        batch, width = Batch.of(sentences), self.layers[0].width
        order, first = batch.order, first_state or {}
        if not self.cell:
            return self._run(Tape(), [batch.counts(width)], [len(order)], order, first)
        ids, sizes = batch.by_step()
        if in_bulk or (self.both_ways and sizes[0] < sizes[-1]):
            x = Words(0, ids, (len(ids), width))
            return self._run(BulkTape(sizes), [x], sizes, order, first)
        return self._run(Tape(), self._by_step(ids, sizes), sizes, order, first)

    def outputs(
        self, sentences: Sequence[Sequence[int]], first_state: Mapping[str, Array] | None = None
    ) -> Array:
        """The outputs alone, a row for each sentence, in little memory."""
        if not self.depends_on_length:
            parts = batched(sentences, SENTENCES_AT_ONCE, strict=False)
            return np.vstack([self.read(part, first_state, in_bulk=True).outputs for part in parts])
        rows = []
        for _, equally_long in groupby(sentences, len):
            for part in batched(equally_long, SENTENCES_AT_ONCE, strict=False):
                batch = Batch.of(part)
                ids, sizes = batch.by_step()
                inputs = self._by_step(ids, sizes)
                run = self._run(Forgetful(), inputs, sizes, batch.order, first_state or {})
                rows.append(run.outputs)
        return np.vstack(rows)

    def _by_step(self, ids: Indices, sizes: list[int]) -> list[Value]:
        return [
            Words(step, ids[rows], (sizes[step - 1], self.layers[0].width))
            for step, rows in enumerate(step_slices(sizes), 1)
        ]

    def feed(self, rows: Array, first_state: Mapping[str, Array] | None = None) -> Run:
        """Run rows of numbers: time steps for a recurrent network, examples for any other."""
        if not self.cell:
            x = Value(0, "x", 0, rows).marked(Role.INPUT)
            return self._run(Tape(), [x], [len(rows)], np.arange(len(rows)), {})
        steps = enumerate(rows, 1)
        inputs = [Value(0, "x", step, row[None]).marked(Role.INPUT) for step, row in steps]
        return self._run(Tape(), inputs, [1] * len(rows), np.arange(1), first_state or {})

    def stepper(
        self, rows: int = 1, first_state: Mapping[str, Array] | None = None
    ) -> Callable[[Indices], Array]:
        """A function that takes one word for each row, carries the states on, and gives the scores.

        The scores are the last layer's sums, before its activation: (rows, classes).
        """
        weights = [_weights(Tape(), k, layer) for k, layer in enumerate(self.layers, 1)]
        states: list[list[Array]] = [[] for _ in self.layers]
        for number, cell, _ in self.passes(0):
            given = (first_state or {}) if number == self.depth_in_time else {}
            zeros = np.zeros((rows, cell.units))
            states[number - 1] = [zeros + given.get(name, 0.0) for name in cell.state_names]

        def step(ids: Indices) -> Array:
            tape = Tape()
            x: Value = Words(0, ids, (rows, self.layers[0].width))
            with np.errstate(all="ignore"):
                for layer, w, state in zip(self.layers, weights, states, strict=True):
                    new = layer.step(tape, w, x, tuple(tape.record("", part) for part in state))
                    x, state[:] = new[0], [part.data for part in new[: len(state)]]
            return x.inputs[0].data

        return step

    def _run(
        self,
        tape: Tape,
        inputs: list[Value],
        sizes: list[int],
        order: Indices,
        first: Mapping[str, Array],
    ) -> Run:
        """`sizes[t]` examples are running at step t + 1."""
        tape.values += inputs
        weights = [_weights(tape, k, layer) for k, layer in enumerate(self.layers, 1)]
        top = self.depth_in_time
        stretch, signals = self._padded(inputs)
        unrolling = Unrolling(tape, sizes, stretch)
        passes: list[Passed] = []
        with np.errstate(all="ignore"):
            for number, (layer, w) in enumerate(zip(self.layers, weights, strict=True), 1):
                tape.layer, tape.step = number, 0
                at_every_step = number < top or (self.every_step and top > 0)
                if not isinstance(layer, Cell):
                    signals = unrolling.at_each_step(layer, w, signals, in_time=at_every_step)
                    continue
                coming = passes[-1].inputs if layer.backward else signals
                passes.append(unrolling.through(layer, w, coming, first if number == top else {}))
                if number < top and self.layers[number].backward:
                    continue
                sides = passes[-2:] if layer.backward else passes[-1:]
                if not at_every_step:
                    signals = unrolling.summed_up(sides, self.summary)
                    continue
                signals = unrolling.every_step(sides)
                if number == top:
                    signals = signals._replace(padding=[])
        return Run(
            layers=self.layers,
            passes=self.passes(len(sizes)),
            every_step=self.every_step,
            tape=tape,
            weights=weights,
            states=passes[-1].outputs.words if passes else [],
            answers=signals.words,
            order=order,
            sizes=sizes,
            stretch=stretch,
        )

    def _padded(self, inputs: list[Value]) -> tuple[Stretch | None, Signals]:
        """Only words are padded."""
        padding = self.padding if isinstance(inputs[0], Words) else None
        if padding is None or not (count := padding.count(len(inputs))):
            return None, Signals(inputs, [])
        filler = Words(0, np.array([padding.row]), (1, self.layers[0].width))
        lowest = [each.layer for each in self.passes(0) if self.level(each.layer) == 1]
        stretch = Stretch(
            count, padding.side == "before", lowest if padding.skipped_at_first else []
        )
        return stretch, Signals(inputs, [filler] * count)


def _weights(tape: Tape, number: int, layer: Layer) -> Weights:
    return {
        name: Weight(number, name, tape.prepared(block.of(layer.arrays)), block.role, block.gate)
        for name, block in layer.blocks().items()
    }
