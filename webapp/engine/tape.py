"""A tape that records each operation, so that it can be explained and run backward."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from webapp.engine.activations import ACTIVATIONS, ONE
from webapp.engine.values import (
    GIVEN,
    Array,
    Average,
    Indices,
    Operation,
    Role,
    Target,
    Value,
    Weight,
    Words,
)

# A longer block than the second is a table of words, of which a run reads only a few rows.
_NARROW, _LONGEST_WIDE = 64, 512


def _operation(name: str) -> Callable[[Callable[[Value, Array], None]], Operation]:
    return lambda backward: Operation(name, backward)


@_operation("matmul")
def _matmul(product: Value, grad: Array) -> None:
    W: Weight
    x, W = product.inputs  # type: ignore[assignment]
    W.signals.append(x)
    W.arrived.append(grad)
    if not isinstance(x, Words):
        x.receive(grad.dot(W.transposed))


@_operation("add")
def _add(total: Value, grad: Array) -> None:
    for term in total.inputs:
        term.receive(grad)


@_operation("multiply")
def _multiply(product: Value, grad: Array) -> None:
    a, b = product.inputs
    a.receive(grad * b.data)
    b.receive(grad * a.data)


@_operation("complement")
def _complement(rest: Value, grad: Array) -> None:
    rest.inputs[0].receive(-grad)


@_operation("widen")
def _widen(wider: Value, grad: Array) -> None:
    (state,) = wider.inputs
    state.receive(grad[: len(state.data)])


@_operation("beside")
def _beside(both: Value, grad: Array) -> None:
    left, right = both.inputs
    left.receive(grad[:, : left.data.shape[1]])
    right.receive(grad[:, left.data.shape[1] :])


@_operation("carry")
def _carry(copy: Value, grad: Array) -> None:
    copied, *unread = copy.inputs
    copied.receive(grad)
    for value in unread:
        value.receive(np.zeros_like(value.data))


@_operation("average")
def _average(mean: Value, grad: Array) -> None:
    assert isinstance(mean, Average)
    for term in mean.inputs:
        term.receive(grad / mean.count)


@_operation("mean")
def _mean(mean: Value, grad: Array) -> None:
    for term in mean.inputs:
        term.receive(grad / len(mean.inputs))


def _activation(name: str) -> Operation:
    derivative = ACTIVATIONS[name].backward
    return Operation(name, lambda a, grad: a.inputs[0].receive(derivative(a.data, grad)))


_ACTIVATE = {name: _activation(name) for name in ACTIVATIONS}


@_operation("cross_entropy")
def _cross_entropy(loss: Value, grad: Array) -> None:
    z, p, y = loss.inputs
    z.receive((p.data - y.data) * (grad / len(z.data)))


def _as_rows(targets: Indices | Array, classes: int) -> Array:
    """(examples, classes): a class becomes a one-hot row."""
    if targets.ndim == 2:
        return targets.astype(np.float64)
    rows = np.zeros((len(targets), classes))
    rows[np.arange(len(targets)), targets.astype(np.intp)] = 1.0
    return rows


def _log_total(z: Array) -> Array:
    """ln Σ eᶻ for each row, with the largest z taken out so that nothing overflows."""
    largest = z.max(axis=1, keepdims=True)
    total: Array = largest + np.log(np.exp(z - largest).sum(axis=1, keepdims=True))
    return total


class Tape:
    """The values of one run, in the order they were computed.

    `layer` and `step` say where the network is now; each new value takes them as its address.
    """

    def __init__(self) -> None:
        self.values: list[Value] = []
        # Values that are computed but never shown, by how many shown ones came before them.
        self.closed: dict[int, list[Value]] = {}
        self.layer = 0
        self.step = 0

    def __del__(self) -> None:
        # Freeing a long chain of values link by link overflows a browser's stack.
        for value in self.everything():
            value.inputs = ()

    @contextmanager
    def closing(self) -> Iterator[None]:
        """What is recorded meanwhile has no address, but takes part in the backward pass."""
        shown = self.values
        self.values = self.closed.setdefault(len(shown), [])
        try:
            yield
        finally:
            self.values = shown

    def everything(self) -> list[Value]:
        """The shown and the closed values, in the order in which they were computed."""
        values = list(self.values)
        for place, closed in reversed(self.closed.items()):
            values[place:place] = closed
        return values

    def record(
        self, name: str, data: Array, op: Operation = GIVEN, inputs: tuple[Value, ...] = ()
    ) -> Value:
        """Put a value on the tape."""
        value = Value(self.layer, name, self.step, data, op, inputs)
        self.values.append(value)
        return value

    def prepared(self, block: Array) -> Array:
        """A block of a layer's stored arrays, as the equations are to use it.

        A wide gate's is copied once here, or NumPy would copy it for every product.
        """
        is_wide = block.shape[1] > _NARROW and len(block) <= _LONGEST_WIDE
        return np.ascontiguousarray(block) if is_wide else block

    def matmul(self, name: str, x: Value, W: Weight) -> Value:
        """x·W: (examples, in)·(in, out) → (examples, out)."""
        product = x.times(W.data) if isinstance(x, Words) else x.data.dot(W.data)
        value = self.record(name, product, _matmul, (x, W))
        value.gate = W.gate
        return value

    def add(self, name: str, *terms: Value) -> Value:
        """A sum. A bias is one row, broadcast to every example."""
        total = terms[0].data + terms[1].data if len(terms) > 1 else terms[0].data
        if len(terms) > 2:
            for term in terms[2:]:
                total = total + term.data
        return self.record(name, total, _add, terms)

    def multiply(self, name: str, a: Value, b: Value) -> Value:
        """a ⊙ b, unit by unit."""
        return self.record(name, a.data * b.data, _multiply, (a, b))

    def complement(self, name: str, a: Value) -> Value:
        """1 − a."""
        return self.record(name, ONE - a.data, _complement, (a,))

    def activate(self, name: str, activation: str, z: Value) -> Value:
        """g(z)."""
        return self.record(
            name, ACTIVATIONS[activation].forward(z.data), _ACTIVATE[activation], (z,)
        )

    def widen(self, state: Value, examples: int) -> Value:
        """Give a state zero rows for the shorter sentences of a batch, which start at this step."""
        wider = np.zeros((examples, state.data.shape[1]))
        wider[: len(state.data)] = state.data
        return self.record(state.name, wider, _widen, (state,))

    def beside(self, name: str, left: Value, right: Value) -> Value:
        """Two vectors as one: (examples, units) twice → (examples, 2 × units)."""
        both = np.hstack(np.broadcast_arrays(left.data, right.data))
        return self.record(name, both, _beside, (left, right))

    def carry(self, name: str, value: Value, *unread: Value) -> Value:
        """A copy, as of a value that enters or leaves the closed part of the tape.

        Any that are `unread` get a gradient of zeros, so that the backward pass goes through them.
        """
        return self.record(name, value.data, _carry, (value, *unread))

    def average(self, name: str, terms: list[Value], count: int) -> Value:
        """The terms' sum over `count`. One term may itself be the sum of many steps."""
        total = sum((term.data for term in terms[1:]), terms[0].data)
        mean = Average(self.layer, name, self.step, total / count, _average, tuple(terms))
        mean.count = count
        self.values.append(mean)
        return mean

    def mean(self, losses: list[Value]) -> Value:
        """The mean of the steps' losses."""
        mean = np.mean([loss.data for loss in losses], axis=0)
        return self.record("L", mean, _mean, tuple(losses)).marked(Role.LOSS)

    def cross_entropy(self, p: Value, targets: Indices | Array, steps: int = 1) -> Value:
        """The mean of −ln p(true class), taken from the scores so that large ones stay exact.

        `p` is a one-unit sigmoid or a softmax. A target is a class, or what `p` should be.
        `steps` is how many such losses will be averaged.
        """
        z = p.inputs[0]
        y: Array
        if p.op.name == "sigmoid":
            y = targets.astype(np.float64)[:, None]
            losses = y * np.logaddexp(0.0, -z.data) + (1.0 - y) * np.logaddexp(0.0, z.data)
        else:
            y = _as_rows(targets, z.data.shape[1])
            losses = y * (_log_total(z.data) - z.data)
        mean = losses.sum(keepdims=True) / len(y)
        target = Target(self.layer, self.step, y, len(y) * steps)
        self.values.append(target)
        return self.record("L", mean, _cross_entropy, (z, p, target)).marked(Role.LOSS)

    def backward(self, result: Value) -> None:
        """Give every value the derivative of `result` with respect to it, last value first."""
        result.grad = np.ones(result.data.shape)
        for value in reversed(self.everything()):
            if value.grad is not None:
                value.op.backward(value, value.grad)


class Forgetful(Tape):
    """For when only the outputs are wanted: a value lasts only while something needs it."""

    def record(
        self,
        name: str,
        data: Array,
        op: Operation = GIVEN,
        inputs: tuple[Value, ...] = (),  # noqa: ARG002
    ) -> Value:
        return Value(self.layer, name, self.step, data, op)
