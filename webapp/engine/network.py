"""Layers in a row, which run over sentences or rows of numbers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from webapp.engine.batching import Batch, mirrored, step_slices
from webapp.engine.bulk import BulkTape
from webapp.engine.cells import CELLS
from webapp.engine.layers import Cell, Dense, Embedding, Layer, State, Weights
from webapp.engine.run import BOTH, Pass, Run
from webapp.engine.tape import Tape
from webapp.engine.values import Array, Indices, Role, Value, Weight, Words

LAYER_TYPES: dict[str, type[Layer]] = {"embedding": Embedding, "dense": Dense, **CELLS}


@dataclass
class Network:
    """Layers up to the last recurrent one run at every step.

    The rest read its last state, unless there is an output at `every_step`.
    """

    layers: list[Layer]
    every_step: bool = False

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
        Only so can sentences of different lengths be read backward.
        """
        batch, width = Batch.of(sentences), self.layers[0].width
        order, first = batch.order, first_state or {}
        if not self.cell:
            return self._run(Tape(), [batch.counts(width)], [len(order)], order, first)
        ids, sizes = batch.by_step()
        if in_bulk or (self.both_ways and sizes[0] < sizes[-1]):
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
        signals: list[Value],
        sizes: list[int],
        order: Indices,
        first: Mapping[str, Array],
    ) -> Run:
        """`sizes[t]` examples are running at step t + 1."""
        tape.values += signals
        weights = [_weights(tape, k, layer) for k, layer in enumerate(self.layers, 1)]
        top = self.depth_in_time
        passes: list[_Passed] = []
        with np.errstate(all="ignore"):
            for number, (layer, w) in enumerate(zip(self.layers, weights, strict=True), 1):
                tape.layer, tape.step = number, 0
                at_every_step = number < top or (self.every_step and top > 0)
                if not isinstance(layer, Cell):
                    signals = _at_each_step(tape, layer, w, signals, in_time=at_every_step)
                    continue
                inputs = passes[-1].inputs if layer.backward else signals
                given = first if number == top else {}
                passes.append(_Passed(inputs, _pass(tape, layer, w, inputs, sizes, given), layer))
                if number < top and self.layers[number].backward:
                    continue
                sides = passes[-2:] if layer.backward else passes[-1:]
                signals = _passed_on(tape, sides, sizes, at_every_step=at_every_step)
        states = passes[-1].in_step_order if passes else []
        return Run(
            layers=self.layers,
            passes=self.passes(len(sizes)),
            every_step=self.every_step,
            tape=tape,
            weights=weights,
            states=states,
            answers=signals,
            order=order,
            sizes=sizes,
        )


class _Passed(NamedTuple):
    """What a recurrent layer took in, and what it put out in the order in which it did."""

    inputs: list[Value]
    outputs: list[Value]
    cell: Cell

    @property
    def in_step_order(self) -> list[Value]:
        return self.outputs[::-1] if self.cell.backward else self.outputs


def _weights(tape: Tape, number: int, layer: Layer) -> Weights:
    return {
        name: Weight(number, name, tape.prepared(block.of(layer.arrays)), block.role, block.gate)
        for name, block in layer.blocks().items()
    }


def _at_each_step(
    tape: Tape, layer: Layer, w: Weights, signals: list[Value], *, in_time: bool
) -> list[Value]:
    """A layer without a state. On a `BulkTape`, one signal holds all the steps."""
    outputs = []
    for x in signals:
        tape.step = x.step if in_time else 0
        outputs.append(layer.step(tape, w, x, ())[0])
    return outputs


def _pass(
    tape: Tape,
    cell: Cell,
    w: Weights,
    signals: list[Value],
    sizes: list[int],
    first: Mapping[str, Array],
) -> list[Value]:
    """A cell's output at every step, in the order in which it takes them."""
    zeros = np.zeros((sizes[0], cell.units))
    state: State = tuple(
        tape.record(name, zeros + first.get(name, 0.0)).marked(Role.STATE)
        for name in cell.state_names
    )
    if isinstance(tape, BulkTape):
        # Read backward, a batch is that of the sentences turned round.
        whole = tape.reordered(signals[0], mirrored(sizes)) if cell.backward else signals[0]
        tape.begin(whole)
        outputs = _unroll(tape, cell, w, state, enumerate([whole] * len(sizes), 1), sizes)
        tape.end()
        return outputs
    steps = list(enumerate(signals, 1))
    return _unroll(tape, cell, w, state, steps[::-1] if cell.backward else steps, sizes)


def _unroll(
    tape: Tape,
    cell: Cell,
    w: Weights,
    state: State,
    steps: Iterable[tuple[int, Value]],
    sizes: list[int],
) -> list[Value]:
    outputs = []
    for (step, x), size in zip(steps, sizes, strict=True):
        tape.step = step
        if size != len(state[0].data):
            state = tuple(tape.widen(part, size) for part in state)
        state = cell.step(tape, w, x, state)
        for part in state:
            part.role = Role.STATE
        if step == 1 and isinstance(tape, BulkTape):
            tape.check("the new state", *state)
        outputs.append(state[0])
    return outputs


def _passed_on(
    tape: Tape, sides: list[_Passed], sizes: list[int], *, at_every_step: bool
) -> list[Value]:
    """What the next layer gets from one direction or from both: each step's, or the last."""
    if not at_every_step:
        signals = [[side.outputs[-1]] for side in sides]
    elif isinstance(tape, BulkTape):
        signals = [[tape.join(side.outputs)] for side in sides]
        if len(sides) == 2:
            signals[1] = [tape.reordered(signals[1][0], mirrored(sizes))]
    else:
        signals = [side.in_step_order for side in sides]
    if len(sides) == 1:
        return signals[0]
    both = []
    for forward, backward in zip(*signals, strict=True):
        tape.step = forward.step if at_every_step else 0
        both.append(tape.beside(BOTH, forward, backward))
    return both
