"""Everything that a network computed on one input, and where to find each value."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from webapp.engine.batching import Batch, rows_by_sentence
from webapp.engine.bulk import BulkTape
from webapp.engine.layers import Cell, Layer, Weights
from webapp.engine.padding import Stretch
from webapp.engine.tape import Tape
from webapp.engine.values import Array, Gradient, Indices, Key, Value

# The name of a forward layer's output beside its backward partner's. It belongs to the second.
BOTH = "both"
# What a head reads of a layer where that is no word's state, and the padding's part of a mean.
SUMMARY, PADDING_TOTAL = "read", "filled"
# A backward layer's last step is the first word. At the last position, it has only just begun.
Summary = Literal["last step", "last position", "mean of steps"]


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
    every_step: bool
    tape: Tape
    weights: list[Weights]
    # What the last pass puts out at each step.
    states: list[Value]
    # The last layer's values: one, or one for each step.
    answers: list[Value]
    # Row k of every value belongs to example order[k].
    order: Indices
    # How many examples are running at each step.
    sizes: list[int]
    stretch: Stretch | None

    @property
    def output(self) -> Value:
        """The last of the answers."""
        return self.answers[-1]

    @property
    def both_ways(self) -> bool:
        """Whether any layer reads backward."""
        return any(each.cell.backward for each in self.passes)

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
        """The layers after the last recurrent one: all of a feedforward network's."""
        first = self.passes[-1].layer + 1 if self.passes else 1
        return range(first, len(self.layers) + 1)

    def in_time(self, layer: int) -> bool:
        """Whether a layer, or the input, has a value at every step."""
        return self.every_step or (self.recurrent and layer < self.head.start)

    def steps_of(self, layer: int) -> range:
        """The steps at which a layer has values."""
        return range(1, self.steps + 1) if self.in_time(layer) else range(1)

    def pass_of(self, layer: int) -> Pass | None:
        """The layer's pass, if it is a recurrent one."""
        return next((each for each in self.passes if each.layer == layer), None)

    def width(self, layer: int) -> int:
        """How many units a layer has."""
        return self.layers[layer - 1].units if layer else self.layers[0].width

    @cached_property
    def values(self) -> dict[Key, Value]:
        """Every signal and weight so far, by layer, name and step."""
        weights = [weight for layer in self.weights for weight in layer.values()]
        return {(v.layer, v.name, v.step): v for v in self.tape.values + weights}

    def signal(self, layer: int, step: int = 0) -> Value:
        """What a layer puts out."""
        return self.values[layer, self.layers[layer - 1].output_name if layer else "x", step]

    def source(self, layer: int) -> int:
        """The layer that feeds this one. A backward layer shares its partner's."""
        return layer - 2 if self.layers[layer - 1].backward else layer - 1

    def into(self, layer: int, step: int = 0) -> Value:
        """What a layer takes in. A head that runs once takes a summary, or the last state."""
        source = self.source(layer)
        if source and self.layers[source - 1].backward:
            return self.values[source, BOTH, step]
        if self.in_time(source) and not self.in_time(layer):
            return self.summary(source) or self.signal(source, self.steps)
        return self.signal(source, step)

    def summary(self, layer: int) -> Value | None:
        """What the head reads of a recurrent layer, unless that is its state after the words."""
        return self.values.get((layer, SUMMARY, 0))

    @property
    def summaries(self) -> list[Value]:
        """Those of one direction, of both, or none."""
        return [value for each in self.passes if (value := self.summary(each.layer))]

    def is_padded_first(self, layer: int) -> bool:
        """Whether a recurrent layer reads padding before the words, which leaves its step 0."""
        backward = self.layers[layer - 1].backward
        return self.stretch is not None and self.stretch.comes_first(backward=backward)

    def remembered(self, layer: int, step: int) -> Value:
        """What a recurrent layer put out at the step before this one."""
        (own,) = (each for each in self.passes if each.layer == layer)
        return self.signal(layer, own.previous(step))

    @property
    def outputs(self) -> Array:
        """The last layer's values: a row per example in the order given, or else per step."""
        if self.every_step:
            return np.concatenate([answer.data for answer in self.answers])
        return self.output.data[np.argsort(self.order)]

    def outputs_by_sentence(self) -> list[Array]:
        """With an output at every step: (steps, outputs) for each sentence, in the order given."""
        outputs, rows = self.outputs, rows_by_sentence(self.sizes)
        return [outputs[rows[row]] for row in np.argsort(self.order)]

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

    def loss_by_step(self, targets: Sequence[Sequence[int]]) -> Value:
        """The mean cross-entropy against a class for each step of each sentence.

        A step whose class is −1 does not count. Only a `BulkTape` takes several sentences.
        """
        classes, _ = Batch.of(targets).by_step()
        tape, losses = self.tape, []
        tape.layer, tape.step = len(self.layers) + 1, 0
        with np.errstate(all="ignore"):
            if isinstance(tape, BulkTape):
                return tape.surprise(self.output, classes)
            counted = np.flatnonzero(classes >= 0).tolist()
            for place in counted:
                tape.step = place + 1
                true = classes[place : place + 1]
                losses.append(tape.cross_entropy(self.answers[place], true, len(counted)))
            tape.step = 0
            return tape.mean(losses)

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
