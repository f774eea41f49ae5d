"""Everything that a network computed on one input, and where to find each value."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from webapp.engine.layers import Cell, Layer, Weights
from webapp.engine.tape import Tape
from webapp.engine.values import Array, Gradient, Indices, Key, Value


class Pass(NamedTuple):
    """A recurrent layer going through the input in one direction."""

    layer: int
    cell: Cell
    # In the order in which it takes them.
    steps: range

    def previous(self, step: int) -> int:
        """The step whose state comes into this one; 0 is the first state."""
        return 0 if step == self.steps[0] else step - self.steps.step

    def following(self, step: int) -> int | None:
        """The step that this one's state goes into, if any."""
        return None if step == self.steps[-1] else step + self.steps.step


@dataclass(eq=False)
class Run:
    """Layers count from 1 on the tape, with the input as layer 0.

    Time steps count from 1. Step 0 is the first state, and everything outside time.
    """

    layers: list[Layer]
    passes: list[Pass]
    tape: Tape
    weights: list[Weights]
    # What the last pass puts out at each step.
    states: list[Value]
    output: Value
    # Row k of every value belongs to example order[k].
    order: Indices

    @property
    def recurrent(self) -> bool:
        """Whether anything runs in time."""
        return bool(self.passes)

    @property
    def steps(self) -> int:
        """How many time steps there are."""
        return len(self.states)

    @cached_property
    def head(self) -> range:
        """The layers that run once, after the last step: all of a feedforward network's."""
        first = self.passes[-1].layer + 1 if self.passes else 1
        return range(first, len(self.layers) + 1)

    def in_time(self, layer: int) -> bool:
        """Whether a layer, or the input, has a value at every step."""
        return self.recurrent and layer < self.head.start

    def steps_of(self, layer: int) -> range:
        """The steps at which a layer has values."""
        return range(1, self.steps + 1) if self.in_time(layer) else range(1)

    def pass_of(self, layer: int) -> Pass | None:
        """The layer's pass, if it is a recurrent one."""
        return next((each for each in self.passes if each.layer == layer), None)

    def width(self, layer: int) -> int:
        """How many numbers a layer passes on."""
        return self.layers[layer - 1].units if layer else self.layers[0].width

    @cached_property
    def values(self) -> dict[Key, Value]:
        """Every signal and weight so far, by layer, name and step."""
        weights = [weight for layer in self.weights for weight in layer.values()]
        return {(v.layer, v.name, v.step): v for v in self.tape.values + weights}

    def signal(self, layer: int, step: int = 0) -> Value:
        """What a layer passes on."""
        return self.values[layer, self.layers[layer - 1].output_name if layer else "x", step]

    def into(self, layer: int, step: int = 0) -> Value:
        """What a layer takes in. The head takes the last state."""
        if self.recurrent and layer == self.head.start:
            step = self.passes[-1].steps[-1]
        return self.signal(layer - 1, step)

    def remembered(self, layer: int, step: int) -> Value:
        """What a recurrent layer put out at the step before this one."""
        (own,) = (each for each in self.passes if each.layer == layer)
        return self.signal(layer, own.previous(step))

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
        part = weights[name].take_gradient()
        shape = layer.arrays[block.key].shape
        if weights[name].data.size == layer.arrays[block.key].size:
            gathered[block.key] = part if len(shape) == 2 else Gradient(part.values[0])
            continue
        if block.key not in gathered:
            shape = shape if part.rows is None else (len(part.rows), shape[1])
            gathered[block.key] = Gradient(np.zeros(shape), part.rows)
        block.of({block.key: gathered[block.key].values})[:] = part.values
    return gathered
