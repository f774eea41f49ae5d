"""Layers in a row, which run over sentences or rows of numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from webapp.engine.batching import Batch, step_slices
from webapp.engine.bulk import BulkTape
from webapp.engine.cells import CELLS
from webapp.engine.layers import Cell, Dense, Embedding, Layer, State, Weights
from webapp.engine.run import Pass, Run
from webapp.engine.tape import Tape
from webapp.engine.values import Array, Indices, Role, Value, Weight, Words

LAYER_TYPES: dict[str, type[Layer]] = {"embedding": Embedding, "dense": Dense, **CELLS}


@dataclass
class Network:
    """Layers up to the last recurrent one run at every step; the rest read its last state."""

    layers: list[Layer]

    @property
    def depth_in_time(self) -> int:
        """How many layers run at every step: 0 for a feedforward network."""
        cells = (k for k, layer in enumerate(self.layers, 1) if isinstance(layer, Cell))
        return max(cells, default=0)

    @property
    def cell(self) -> Cell | None:
        """The last recurrent layer."""
        return next((layer for layer in self.layers[::-1] if isinstance(layer, Cell)), None)

    @property
    def parameters(self) -> int:
        """The count of trainable numbers."""
        return sum(array.size for layer in self.layers for array in layer.arrays.values())

    def passes(self, steps: int) -> list[Pass]:
        """Each recurrent layer's way through an input of so many steps, lowest layer first."""
        numbered = enumerate(self.layers, 1)
        forward = range(1, steps + 1)
        return [Pass(k, layer, forward) for k, layer in numbered if isinstance(layer, Cell)]

    def read(
        self,
        sentences: Sequence[Sequence[int]],
        first_state: Mapping[str, Array] | None = None,
        *,
        in_bulk: bool = False,
    ) -> Run:
        """Run sentences of at least one word each, given as vocabulary places (-1: unknown).

        `in_bulk` is quicker and gives the same results, but a tape that cannot be shown by step.
        """
        batch, width = Batch.of(sentences), self.layers[0].width
        order, first = batch.order, first_state or {}
        if not self.cell:
            return self._run(Tape(), [batch.counts(width)], [len(order)], order, first)
        ids, sizes = batch.by_step()
        if in_bulk:
            x = Words(0, ids, (len(ids), width))
            return self._run(BulkTape(sizes), [x], sizes, order, first)
        inputs: list[Value] = [
            Words(step, ids[rows], (sizes[step - 1], width))
            for step, rows in enumerate(step_slices(sizes), 1)
        ]
        return self._run(Tape(), inputs, sizes, order, first)

    def feed(self, rows: Array, first_state: Mapping[str, Array] | None = None) -> Run:
        """Run rows of numbers: time steps for a recurrent network, examples for any other."""
        if not self.cell:
            x = Value(0, "x", 0, rows).marked(Role.INPUT)
            return self._run(Tape(), [x], [len(rows)], np.arange(len(rows)), {})
        steps = enumerate(rows, 1)
        inputs = [Value(0, "x", step, row[None]).marked(Role.INPUT) for step, row in steps]
        return self._run(Tape(), inputs, [1] * len(rows), np.arange(1), first_state or {})

    def _run(
        self,
        tape: Tape,
        signals: list[Value],
        sizes: list[int],
        order: Indices,
        first: Mapping[str, Array],
    ) -> Run:
        """`sizes[t]` examples are running at step t + 1."""
        tape.values += signals
        weights: list[Weights] = []
        states: list[Value] = []
        last_in_time = self.depth_in_time
        with np.errstate(all="ignore"):
            for number, layer in enumerate(self.layers, 1):
                weights.append(w := _weights(tape, number, layer))
                tape.layer, tape.step = number, 0
                if number > last_in_time:
                    signals = [layer.step(tape, w, signals[-1], ())[0]]
                elif not isinstance(layer, Cell):
                    signals = _at_each_step(tape, layer, w, signals)
                else:
                    given = first if number == last_in_time else {}
                    signals = states = _unroll(tape, layer, w, signals, sizes, given)
                    if isinstance(tape, BulkTape) and number < last_in_time:
                        signals = [tape.join(states)]
        passes = self.passes(len(sizes))
        return Run(self.layers, passes, tape, weights, states, signals[-1], order)


def _weights(tape: Tape, number: int, layer: Layer) -> Weights:
    return {
        name: Weight(number, name, tape.prepared(block.of(layer.arrays)), block.role, block.gate)
        for name, block in layer.blocks().items()
    }


def _at_each_step(tape: Tape, layer: Layer, w: Weights, signals: list[Value]) -> list[Value]:
    """A layer without a state. On a `BulkTape`, one signal holds all the steps."""
    outputs = []
    for x in signals:
        tape.step = x.step
        outputs.append(layer.step(tape, w, x, ())[0])
    return outputs


def _unroll(
    tape: Tape,
    cell: Cell,
    w: Weights,
    signals: list[Value],
    sizes: list[int],
    first: Mapping[str, Array],
) -> list[Value]:
    """A cell's output at every step."""
    zeros = np.zeros((sizes[0], cell.units))
    state: State = tuple(
        tape.record(name, zeros + first.get(name, 0.0)).marked(Role.STATE)
        for name in cell.state_names
    )
    if isinstance(tape, BulkTape):
        tape.begin(signals[0])
        signals = signals * len(sizes)
    outputs = []
    for step, (x, size) in enumerate(zip(signals, sizes, strict=True), 1):
        tape.step = step
        if size != len(state[0].data):
            state = tuple(tape.widen(part, size) for part in state)
        state = cell.step(tape, w, x, state)
        for part in state:
            part.role = Role.STATE
        if step == 1 and isinstance(tape, BulkTape):
            tape.check("the new state", *state)
        outputs.append(state[0])
    if isinstance(tape, BulkTape):
        tape.end()
    return outputs
