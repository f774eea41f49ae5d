"""A tape for training, which does at once whatever need not wait for the previous step.

A cell's equations are the same as when they are shown. But x holds the words of all steps, so xW,
and xW + b, are computed once. Each step then takes its own rows, where a sum meets the state.
So a cell may use x only in products with a weight, and those only in sums. Any other use would
mix all steps' rows into one step, so it raises.
"""

from collections.abc import Iterator

import numpy as np

from webapp.engine.batching import step_slices
from webapp.engine.tape import Tape
from webapp.engine.values import Array, Indices, Operation, Role, Value, Weight, Words


def _join(whole: Value, grad: Array) -> None:
    start = 0
    for part in whole.inputs:
        part.receive(grad[start : (start := start + len(part.data))])


_JOIN = Operation("join", _join)


# A longer block is a table of words, of which a batch reads only a few rows.
_LONGEST_COPIED = 64


class CellBreaksRule(Exception):
    """A cell's equations use x in a way that cannot be computed ahead."""


class BulkTape(Tape):
    """`sizes[t]` sentences are running at step t, and their rows lie step after step."""

    def __init__(self, sizes: list[int]) -> None:
        super().__init__()
        self._steps = step_slices(sizes)
        # By name, within a layer: the values for all steps, and those that are dealt out.
        self._wholes: dict[str, Value] = {}
        self._dealt: dict[str, tuple[Iterator[Value], list[int]]] = {}
        self._x: Value | None = None

    def begin(self, x: Value) -> None:
        """Start a recurrent layer whose input at all steps is `x`."""
        self._x = x

    def end(self) -> None:
        """End that layer."""
        self._x, self._wholes, self._dealt = None, {}, {}

    def multiply(self, name: str, a: Value, b: Value) -> Value:
        self.check(name, a, b)
        return Tape.multiply(self, name, a, b)

    def complement(self, name: str, a: Value) -> Value:
        self.check(name, a)
        return Tape.complement(self, name, a)

    def activate(self, name: str, activation: str, z: Value) -> Value:
        self.check(name, z)
        return Tape.activate(self, name, activation, z)

    def join(self, parts: list[Value]) -> Value:
        """The values of all steps as one, for the next layer."""
        data = np.concatenate([part.data for part in parts])
        return self.record(parts[0].name, data, _JOIN, tuple(parts))

    def reordered(self, whole: Value, order: Indices) -> Value:
        """The rows of all steps in another order, which must be its own inverse."""
        if isinstance(whole, Words):
            return Words(0, whole.ids[order], whole.shape)
        back = Operation("reorder", lambda _, grad: whole.receive(grad[order]))
        return self.record(whole.name, whole.data[order], back, (whole,))

    def surprise(self, p: Value, classes: Indices) -> Value:
        """The cross-entropy of a softmax or a lone sigmoid, over the rows whose class is not −1.

        It writes out no one-hot rows, which for a vocabulary would take most of the time.
        """
        z, counted = p.inputs[0], classes >= 0
        rows, true = np.flatnonzero(counted), classes[counted]
        # `ones` are the rows and columns at which p should be 1.
        if p.op.name == "sigmoid":
            losses = np.logaddexp(0.0, np.where(true, -1, 1) * z.data[rows, 0])
            ones = np.nonzero(classes[:, None] == 1)
        else:
            # ln p(true) from the likeliest class, whose probability cannot underflow.
            top = p.data.argmax(axis=1)[rows]
            losses = z.data[rows, top] - z.data[rows, true] - np.log(p.data[rows, top])
            ones = rows, true
        among = max(len(rows), 1)

        def back(_: Value, grad: Array) -> None:
            error = p.data * (counted[:, None] * grad / among)
            error[ones] -= grad.item() / among
            z.receive(error)

        mean = np.full((1, 1), losses.sum() / among)
        return self.record("L", mean, Operation("surprise", back), (z,)).marked(Role.LOSS)

    def prepared(self, block: Array) -> Array:
        """A gate's block is copied once here, or NumPy would copy it for every product."""
        return np.ascontiguousarray(block) if len(block) <= _LONGEST_COPIED else block

    def matmul(self, name: str, x: Value, W: Weight) -> Value:
        """x·W, which for the layer's input is the same value at every step."""
        if name in self._wholes:
            return self._wholes[name]
        product = Tape.matmul(self, name, x, W)
        if x is self._x:
            self._wholes[name] = product
        else:
            self.check(name, x)
        return product

    def add(self, name: str, *terms: Value) -> Value:
        """A sum of this step's terms and this step's rows of the others."""
        if name in self._dealt:
            rows, places = self._dealt[name]
            if len(places) == 1:
                return Tape.add(self, name, next(rows), terms[places[0]])
            return Tape.add(self, name, next(rows), *[terms[k] for k in places])
        if name in self._wholes:
            return self._wholes[name]
        if self._x in terms:
            raise CellBreaksRule(f"“{name}” adds x itself, not a product of x with a weight.")
        if self.step > 1 or not any(term in self._wholes.values() for term in terms):
            return Tape.add(self, name, *terms)
        ahead = [
            term for term in terms if term in self._wholes.values() or isinstance(term, Weight)
        ]
        whole = Tape.add(self, name, *ahead)
        if len(ahead) == len(terms):
            self._wholes[name] = whole
        else:
            places = [k for k, term in enumerate(terms) if term not in ahead]
            self._dealt[name] = self._deal(whole), places
        return self.add(name, *terms)

    def backward(self, result: Value) -> None:
        """Uses the tape up. Letting go of each value in turn keeps the memory in use small."""
        result.grad = np.ones(result.data.shape)
        values = self.values
        while values:
            value = values.pop()
            if value.grad is not None:
                value.op.backward(value, value.grad)
            value.grad, value.inputs = None, ()

    def check(self, name: str, *operands: Value) -> None:
        """Raise if an operand holds all steps' rows. Only the first step need be checked."""
        if self.step == 1 and not {self._x, *self._wholes.values()}.isdisjoint(operands):
            raise CellBreaksRule(
                f"“{name}” takes x, or a product of x, outside a sum with the state."
            )

    def _deal(self, whole: Value) -> Iterator[Value]:
        """Each step's rows. On the way back their gradients are put together again."""
        parts = [Value(self.layer, whole.name, 0, whole.data[rows]) for rows in self._steps]

        def collect(_: Value, __: Array) -> None:
            grads = [np.zeros_like(p.data) if p.grad is None else p.grad for p in parts]
            whole.receive(np.concatenate(grads))

        marker = self.record(whole.name, whole.data, Operation("deal", collect))
        marker.grad = whole.data  # any gradient at all, so that the backward pass stops here
        return iter(parts)
