"""Layers in a row, and one run of them over sentences or rows of numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat

import numpy as np

from webapp.engine.bulk import BulkTape
from webapp.engine.cells import CELLS
from webapp.engine.layers import Cell, Dense, Embedding, Layer, State, Weights
from webapp.engine.tape import Tape
from webapp.engine.values import Array, Gradient, Indices, Value, Words

LAYER_TYPES: dict[str, type[Layer]] = {"embedding": Embedding, "dense": Dense, **CELLS}


@dataclass
class Run:
    """Everything that one pass computed.

    Layers count from 1 on the tape, with the input as layer 0. Time steps count from 1;
    step 0 is the first state, and everything outside time.
    """

    layers: list[Layer]
    tape: Tape
    weights: list[Weights]
    states: list[Value]
    output: Value
    # Row k of every value belongs to example order[k].
    order: Indices

    @property
    def outputs(self) -> Array:
        """The last layer's values, a row per example in the order given."""
        return self.output.data[np.argsort(self.order)]

    @property
    def classes(self) -> int:
        """How many classes the output tells apart; 0 when it is not a probability."""
        units = int(self.output.data.shape[1])
        if self.output.op.name == "softmax":
            return units
        return 2 if self.output.op.name == "sigmoid" and units == 1 else 0

    def loss(self, targets: Sequence[float] | Array | Indices) -> Value:
        """Cross-entropy in nats against a class per example, as the mean over examples."""
        self.tape.layer, self.tape.step = len(self.layers) + 1, 0
        with np.errstate(all="ignore"):
            return self.tape.cross_entropy(self.output, np.asarray(targets)[self.order])

    def backward(self, result: Value) -> list[dict[str, Gradient]]:
        """The gradient of `result` for each layer's stored arrays."""
        with np.errstate(all="ignore"):
            self.tape.backward(result)
            return [_gather(*pair) for pair in zip(self.layers, self.weights, strict=True)]


def _gather(layer: Layer, weights: Weights) -> dict[str, Gradient]:
    """Lay the gradients of a layer's blocks side by side, as its arrays are."""
    gathered: dict[str, Gradient] = {}
    for name, block in layer.blocks().items():
        part = weights[name].gradient()
        shape = layer.arrays[block.key].shape
        if weights[name].data.size == layer.arrays[block.key].size:
            gathered[block.key] = part if len(shape) == 2 else Gradient(part.values[0])
            continue
        if block.key not in gathered:
            shape = shape if part.rows is None else (len(part.rows), shape[1])
            gathered[block.key] = Gradient(np.zeros(shape), part.rows)
        block.of({block.key: gathered[block.key].values})[:] = part.values
    return gathered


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
        lengths = np.fromiter(map(len, sentences), np.intp, len(sentences))
        order = (-lengths).argsort(kind="stable")
        lengths = lengths[order]
        ends = lengths.cumsum()
        words = chain.from_iterable([sentences[k] for k in order.tolist()])
        ids = np.fromiter(words, np.intp, ends[-1])
        rows = np.arange(len(order)).repeat(lengths)
        width = self.layers[0].width
        if not self.depth_in_time:
            counts = Words(0, ids, _known(ids), (len(order), width), rows)
            return self._run(Tape(), [counts], [len(order)], order, {})
        # Sentences end together, longest first, so that no step computes any padding.
        steps = np.arange(len(ids)) + (lengths[0] - ends)[rows]
        running = np.bincount(steps)
        ids[(running.cumsum() - running)[steps] + rows] = ids.copy()
        known = _known(ids)
        sizes: list[int] = running.tolist()
        if in_bulk:
            x = Words(0, ids, known, (len(ids), width), None)
            return self._run(BulkTape(sizes), [x], sizes, order, first_state or {})
        inputs: list[Value] = []
        start = 0
        for step, size in enumerate(sizes, 1):
            now = slice(start, start := start + size)
            inputs.append(Words(step, ids[now], known[now], (size, width), None))
        return self._run(Tape(), inputs, sizes, order, first_state or {})

    def feed(self, rows: Array, first_state: Mapping[str, Array] | None = None) -> Run:
        """Run rows of numbers: time steps for a recurrent network, examples for any other."""
        if not self.cell:
            x = Value(0, "x", 0, rows)
            return self._run(Tape(), [x], [len(rows)], np.arange(len(rows)), {})
        inputs = [Value(0, "x", step, row[None]) for step, row in enumerate(rows, 1)]
        return self._run(Tape(), inputs, [1] * len(rows), np.arange(1), first_state or {})

    def _run(
        self,
        tape: Tape,
        signals: list[Value],
        sizes: list[int],
        order: Indices,
        first: Mapping[str, Array],
    ) -> Run:
        tape.values += signals
        weights: list[Weights] = []
        states: list[Value] = []
        in_time = self.depth_in_time
        with np.errstate(all="ignore"):
            for number, layer in enumerate(self.layers, 1):
                blocks = layer.blocks()
                w = {n: tape.weight(number, n, b.of(layer.arrays)) for n, b in blocks.items()}
                weights.append(w)
                tape.layer, tape.step = number, 0
                if number > in_time:
                    signals = [layer.step(tape, w, signals[-1], ())[0]]
                    continue
                state = _first_state(tape, layer, sizes[0], first if number == in_time else {})
                if not isinstance(tape, BulkTape):
                    signals = states = _unroll(tape, layer, w, signals, sizes, state)
                elif state:
                    tape.begin(signals[0])
                    states = _unroll(tape, layer, w, signals * len(sizes), sizes, state)
                    tape.begin(None)
                    signals = states if number == in_time else [tape.join(states)]
                else:
                    signals = [layer.step(tape, w, signals[0], ())[0]]
        return Run(self.layers, tape, weights, states, signals[-1], order)


def _unroll(
    tape: Tape, layer: Layer, w: Weights, signals: list[Value], sizes: list[int], state: State
) -> list[Value]:
    """A layer's output at every step."""
    outputs = []
    running = sizes[0]
    for step, (x, size) in enumerate(zip(signals, sizes, strict=True), 1):
        tape.step = step
        if size != running:
            state, running = tuple(map(tape.widen, state, repeat(size))), size
        new = layer.step(tape, w, x, state)
        outputs.append(new[0])
        state = state and new
    return outputs


def _known(ids: Indices) -> Array:
    return (ids >= 0).astype(np.float64)[:, None]


def _first_state(tape: Tape, layer: Layer, examples: int, given: Mapping[str, Array]) -> State:
    if not isinstance(layer, Cell):
        return ()
    zeros = np.zeros((examples, layer.units))
    return tuple(tape.record(name, zeros + given.get(name, 0.0)) for name in layer.state_names)
