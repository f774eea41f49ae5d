"""What the tape records: signals, words and weights. Examples are rows throughout."""

from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from collections.abc import Callable

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
# A layer, a name and a step, which find one value of a run.
Key = tuple[int, str, int]


class Role(Enum):
    """What a value is to the network. Its name is only for finding it."""

    INPUT = auto()
    STATE = auto()
    # Whatever else a layer computes.
    SIGNAL = auto()
    INPUT_WEIGHTS = auto()
    LOOP_WEIGHTS = auto()
    BIAS = auto()
    TARGET = auto()
    LOSS = auto()
    # Any value of the backward pass, once it is written out.
    GRADIENT = auto()


_SIGNAL = Role.SIGNAL  # a plain name is quicker to look up, for each of a million values


class Operation(NamedTuple):
    """How a value was made, and how it hands its gradient back to its inputs."""

    name: str
    backward: Callable[[Value, Array], None]


GIVEN = Operation("given", lambda *_: None)


class Value:
    """A matrix of numbers with its address (layer, name, step) and its history.

    `gate` names the gate whose weight, product or sum it is, and is otherwise empty.
    """

    __slots__ = ("data", "gate", "grad", "inputs", "layer", "name", "op", "role", "step")

    def __init__(
        self,
        layer: int,
        name: str,
        step: int,
        data: Array,
        op: Operation = GIVEN,
        inputs: tuple[Value, ...] = (),
    ) -> None:
        self.layer = layer
        self.name = name
        self.step = step
        self.data = data
        self.op = op
        self.inputs = inputs
        self.grad: Array | None = None
        self.role = _SIGNAL
        self.gate = ""

    @property
    def key(self) -> Key:
        """Its layer, name and step."""
        return self.layer, self.name, self.step

    def marked(self, role: Role) -> Self:
        """This value, with its role set."""
        self.role = role
        return self

    def receive(self, grad: Array) -> None:
        """Add one more path's share of ∂L/∂(this value)."""
        self.grad = grad if self.grad is None else self.grad + grad

    def matrix(self) -> Array:
        """Every number of the value: (examples, units)."""
        return self.data


class Words(Value):
    """One-hot rows, or rows of word counts, kept as the places of their ones.

    Word k stands in column `ids[k]` of row `rows[k]`; without `rows`, of row k.
    `data[k]` is 1 for a known word and 0 for an unknown one, whose id is -1.
    """

    __slots__ = ("ids", "rows", "shape")

    def __init__(
        self, step: int, ids: Indices, shape: tuple[int, int], rows: Indices | None = None
    ) -> None:
        super().__init__(0, "x", step, (ids >= 0).astype(np.float64)[:, None])
        self.role = Role.INPUT
        self.ids = ids
        self.rows = rows
        self.shape = shape

    def times(self, W: Array) -> Array:
        """x·W without the zeros: each word picks its row of W."""
        # `take` is the faster, but would first copy the whole of one gate's columns.
        picked = W.take(self.ids, axis=0) if W.flags.c_contiguous else W[self.ids]
        if np.count_nonzero(self.data) < len(self.ids):
            picked *= self.data
        if self.rows is None:
            return picked
        total = np.zeros((self.shape[0], W.shape[1]))
        np.add.at(total, self.rows, picked)
        return total

    def matrix(self) -> Array:
        """The one-hot rows or counts written out: (examples, vocabulary)."""
        counts = np.zeros(self.shape)
        rows = np.arange(len(self.ids)) if self.rows is None else self.rows
        np.add.at(counts, (rows, self.ids), self.data[:, 0])
        return counts


class Target(Value):
    """What an output should be. Its loss is one of `among` that are averaged."""

    __slots__ = ("among",)

    def __init__(self, layer: int, step: int, data: Array, among: int) -> None:
        super().__init__(layer, "y", step, data)
        self.role, self.among = Role.TARGET, among


class Average(Value):
    """The mean of a state over `count` steps."""

    __slots__ = ("count",)
    count: int


class Gradient(NamedTuple):
    """∂L/∂W. When words picked rows of W, only those rows: the others are zero."""

    values: Array
    rows: Indices | None = None

    def dense(self, shape: tuple[int, ...]) -> Array:
        """The gradient with a row for every row of W."""
        if self.rows is None:
            return self.values
        whole = np.zeros(shape)
        whole[self.rows] = self.values
        return whole


class Weight(Value):
    """A matrix or bias that every time step shares.

    The backward pass only notes each use. Their shares are summed in one product at the end.
    """

    __slots__ = ("arrived", "signals", "transposed")

    def __init__(self, layer: int, name: str, data: Array, role: Role, gate: str = "") -> None:
        super().__init__(layer, name, 0, data)
        self.role, self.gate = role, gate
        self.transposed = data.T
        self.signals: list[Value] = []
        self.arrived: list[Array] = []

    def receive(self, grad: Array) -> None:
        """Note the gradient that arrived at one use of this weight."""
        self.arrived.append(grad)

    def take_gradient(self) -> Gradient:
        """The gradient of the uses noted, which are then forgotten.

        Their signals lead back to this weight, so the run could otherwise be freed only by the
        garbage collector.
        """
        signals, arrived = self.signals, self.arrived
        self.signals, self.arrived = [], []
        return self.gradient(signals, arrived)

    def gradient(self, signals: list[Value], arrived: list[Array]) -> Gradient:
        """Sum over some uses: signalᵀ·gradient for a matrix, the gradient itself for a bias."""
        if not arrived:
            return Gradient(np.zeros_like(self.data))
        if not signals:
            rows = _stack(arrived)
            return Gradient(np.ones((1, len(rows))).dot(rows))
        if not isinstance(signals[0], Words):
            return Gradient(_stack([x.data for x in signals]).T.dot(_stack(arrived)))
        words = [x for x in signals if isinstance(x, Words)]
        uses = zip(words, arrived, strict=True)
        per_word = _stack([grad if x.rows is None else grad[x.rows] for x, grad in uses])
        return _sum_by_word(_stack([x.ids for x in words]), per_word, len(self.data))


def _stack[Number: (np.float64, np.intp)](parts: list[NDArray[Number]]) -> NDArray[Number]:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _sum_by_word(ids: Indices, per_word: Array, vocabulary: int) -> Gradient:
    """Add up the rows that belong to one word. Unknown words fall in a spare last row."""
    used = np.zeros(vocabulary + 1, bool)
    used[ids] = True
    (rows,) = used[:-1].nonzero()
    count, width = len(rows), per_word.shape[1]
    place = np.empty(vocabulary + 1, np.intp)
    place[rows], place[-1] = np.arange(count), count
    cells = np.arange((count + 1) * width).reshape(-1, width).take(place[ids], axis=0)
    sums = np.bincount(cells.ravel(), per_word.ravel(), count * width)[: count * width]
    return Gradient(sums.astype(np.float64, copy=False).reshape(count, width), rows)
