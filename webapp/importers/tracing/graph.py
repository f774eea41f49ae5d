"""The record of what a program does to its input."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from webapp.errors import Refusal
from webapp.importers.tracing import refusals
from webapp.importers.tracing.nodes import (
    PLACE_BITS,
    ZERO,
    Activation,
    CellStep,
    CellWeights,
    Codes,
    Constant,
    Input,
    Lookup,
    MatMul,
    Node,
    Numbers,
    Product,
    Sum,
    Tensor,
    Traced,
)

# For one run. Each number takes up to 8 bytes.
MOST_NUMBERS = 30_000_000
# For all runs of a program together. Each operation takes some microseconds.
MOST_OPERATIONS = 1_500_000
# How many numbers are read, and how many made, in the time of one operation.
READ_AN_OPERATION, MADE_AN_OPERATION = 10_000, 500
MOST_MATRICES = 256


class TooLarge(Refusal):
    """A run that would take too much time or memory."""

    def __init__(self) -> None:
        super().__init__(
            "This model takes too many operations to follow. Make it smaller, or export it with "
            "one short sentence as its example, rather than a batch."
        )


@dataclass
class Budget:
    """The time that is left, counted in operations so that every machine gives the same answer."""

    operations: int = MOST_OPERATIONS


class Graph:
    """Operations take tensors of either kind, of which at least one is traced."""

    def __init__(self, budget: Budget, pad: float | None = None) -> None:
        self._budget = budget
        self.nodes: list[Node] = [Constant(np.zeros(1))]
        # For each node, a bit for each matrix that has had a part in its results.
        self.upstream = [0]
        # The nodes whose results have gone into a matrix, and into an activation.
        self.multiplied: set[int] = set()
        self.activated: set[int] = set()
        # The value that this run's padding has, and those that the input was compared with.
        self.pad = pad
        self.marks: set[float] = set()
        # Whether something was done that leaves the indices of words alone, but not other numbers.
        self.needs_words = False
        self.numbers = self.operations = 0
        self._matrices: dict[bytes, int] = {}

    def spend(self, numbers: int = 0, operations: int = 1) -> None:
        """Count an operation and the numbers that it will make, before it makes them."""
        self.numbers += max(numbers, 0)
        self.operations += operations
        self._budget.operations -= operations + max(numbers, 0) // MADE_AN_OPERATION
        if self.numbers > MOST_NUMBERS or self._budget.operations < 0:
            raise TooLarge

    def spend_reading(self, count: int) -> None:
        """Count the time that it takes to go through numbers that are already there."""
        self.spend(operations=1 + count // READ_AN_OPERATION)

    def source(self, codes: Codes) -> tuple[Node | None, Codes]:
        """The node that made all of these, if one did, and their places among its results."""
        self.spend_reading(codes.size)
        numbers, places = codes >> PLACE_BITS, codes & ((1 << PLACE_BITS) - 1)
        first = numbers.flat[0]
        return self.nodes[first] if (numbers == first).all() else None, places

    def input(self, padded: NDArray[np.bool_]) -> Traced:
        """An input of this shape."""
        return self._add(Input(padded.ravel()), padded.shape)

    def codes(self, tensor: Tensor) -> Codes:
        """Constants get codes too, when they meet what is traced."""
        if isinstance(tensor, Traced):
            return tensor.codes
        self.spend(tensor.size)
        if not tensor.any():
            return np.full(tensor.shape, ZERO, np.int64)
        return self._add(Constant(tensor.astype(float).ravel()), tensor.shape).codes

    def add(self, a: Tensor, b: Tensor) -> Traced:
        """a + b. Adding zero leaves no trace."""
        left, right = self._paired(a, b)
        if not left.any() or not right.any():
            return Traced(left + right)
        made = self._add(Sum(np.stack([left.ravel(), right.ravel()])), left.shape, left, right)
        return Traced(np.where((left == ZERO) | (right == ZERO), left + right, made.codes))

    def subtract(self, a: Tensor, b: Tensor) -> Traced:
        """a − b."""
        return self.add(a, self.multiply(b, np.array(-1.0)) if isinstance(b, Traced) else -1.0 * b)

    def multiply(self, a: Tensor, b: Tensor) -> Traced:
        """a ⊙ b. A mask of ones and zeros leaves no trace."""
        for mask, other in (a, b), (b, a):
            if not isinstance(mask, Traced) and ((mask == 0) | (mask == 1)).all():
                return self.choose(mask == 1, other, np.zeros(()))
        left, right = self._paired(a, b)
        made = self._add(Product(np.stack([left.ravel(), right.ravel()])), left.shape, left, right)
        return Traced(np.where((left == ZERO) | (right == ZERO), ZERO, made.codes))

    def divide(self, a: Tensor, b: Tensor) -> Traced:
        """a ÷ b, for a constant b."""
        if isinstance(b, Traced):
            raise refusals.cannot("divides by one of its own results, as a normalisation does")
        with np.errstate(all="ignore"):
            return self.multiply(a, np.asarray(1.0 / b.astype(float)))

    def choose(self, condition: Tensor, a: Tensor, b: Tensor) -> Traced:
        """a where the condition holds, and else b."""
        if isinstance(condition, Traced):
            raise refusals.unknown_operation("where")
        self.spend(prod(np.broadcast_shapes(condition.shape, a.shape, b.shape)))
        return Traced(np.where(condition, self.codes(a), self.codes(b)))

    def total(self, x: Traced, axes: list[int], *, keep: bool, mean: bool) -> Traced:
        """The sum or the mean along some axes."""
        moved = np.moveaxis(x.codes, axes, range(len(axes)))
        shape = moved.shape[len(axes) :]
        terms = moved.reshape(-1, prod(shape))
        self.spend(terms.size)
        made = self._add(Sum(terms), shape, terms) if len(terms) > 1 else Traced(moved[0])
        made = Traced(made.codes.reshape(shape))
        if mean:
            made = self.divide(made, np.array(len(terms)))
        return Traced(np.expand_dims(made.codes, tuple(axes))) if keep else made

    def activate(self, name: str, x: Traced, axis: int | None = None) -> Traced:
        """A function of each number, or of all those along an axis."""
        codes = x.codes if axis is None else np.moveaxis(x.codes, axis, -1)
        self.activated.update(makers(codes))
        node = Activation(name, codes.ravel(), 1 if axis is None else codes.shape[-1])
        made = self._add(node, codes.shape, codes)
        return made if axis is None else Traced(np.moveaxis(made.codes, -1, axis))

    def logarithm(self, x: Traced) -> Traced:
        """That of a softmax."""
        node, places = self.source(x.codes)
        if not isinstance(node, Activation) or node.name != "softmax":
            raise refusals.unknown_operation("log")
        made = self._add(node._replace(name="log_softmax"), node.x.shape, node.x)
        return Traced(made.codes[places])

    def matmul(self, a: Tensor, b: Tensor) -> Traced:
        """The product of what is traced with a matrix of weights, on either side."""
        if isinstance(a, Traced) and isinstance(b, Traced):
            raise refusals.attention()
        if isinstance(b, Traced) and not isinstance(a, Traced) and len(b.shape) <= 2:
            return Traced(self.matmul(Traced(b.codes.T), a.T).codes.T)
        if not isinstance(a, Traced) or isinstance(b, Traced) or prod(b.shape[:-2]) != 1:
            raise refusals.cannot("multiplies by a whole stack of matrices")
        W = b[:, None] if b.ndim == 1 else b.reshape(b.shape[-2:])
        if a.shape[-1] != len(W):
            raise ValueError(f"{a.shape[-1]} numbers meet a matrix of {len(W)} rows")
        self.spend(a.codes.size)
        self.multiplied.update(makers(a.codes))
        node = MatMul(a.codes.reshape(-1, len(W)), W, self._bit(W))
        made = self._add(node, (*a.shape[:-1], *b.shape[1:][-1:]), a.codes)
        self.upstream[-1] |= node.matrix
        return Traced(made.codes.reshape((1,) * (b.ndim - len(made.shape)) + made.shape))

    def look_up(self, words: Traced, table: Numbers, padding_row: int | None = None) -> Traced:
        """A row of an embedding for each word."""
        if table.ndim != 2:
            raise refusals.cannot("looks words up in a table that is not a matrix")
        node = Lookup(words.codes.ravel(), table, table.shape[1], padding_row)
        return self._add(node, (*words.shape, node.width))

    def one_hot(self, words: Traced, width: int) -> Traced:
        """A row for each word, with a single one in it."""
        return self._add(Lookup(words.codes.ravel(), None, width, None), (*words.shape, width))

    def step(self, weights: CellWeights, x: Codes, state: Codes, *, backward: bool) -> Codes:
        """One step of a cell. x is (rows, inputs), and a state is (rows, h and c, units)."""
        h, c = state[:, 0], state[:, -1]
        if state.shape[1] == 2 and not (c == np.where(h == ZERO, ZERO, h + h.shape[1])).all():
            raise refusals.FirstState
        return self._add(CellStep(weights, x, h, backward), state.shape, x, h).codes

    def as_whole_numbers(self, x: Traced, name: str) -> Traced:
        """A conversion to integers, which only the indices of words come through unchanged."""
        node, _ = self.source(x.codes)
        if isinstance(node, Lookup) and node.table is None:
            return x
        if not isinstance(node, Input):
            raise refusals.unknown_operation(name)
        self.needs_words = True
        return x

    def compare(self, name: str, test: Callable[[Any, Any], Any], a: Tensor, b: Tensor) -> Numbers:
        """A comparison that finds padding in the input. Any other is refused."""
        if not isinstance(a, Traced):
            return self.compare(name, lambda x, y: test(y, x), b, a)
        node, places = self.source(a.codes)
        if isinstance(b, Traced) or not isinstance(node, Input) or (b != b.flat[0]).any():
            raise refusals.unknown_operation(name)
        mark = float(b.flat[0])
        if test(mark - 1, mark) != test(mark + 1, mark):
            # Of the indices 0, 1, 2 and so on, an order may set only 0 apart.
            self.needs_words = True
            if test(1, mark) != test(np.inf, mark):
                raise refusals.unknown_operation(name)
            if_mark, if_other, mark = test(0, mark), test(1, mark), 0.0
        else:
            if_mark, if_other = test(mark, mark), test(mark + 1, mark)
        if if_mark != if_other:
            self.marks.add(mark)
        self.spend(prod(shape := np.broadcast_shapes(a.shape, b.shape)))
        answers = np.where(node.padded[places] & (mark == self.pad), if_mark, if_other)
        return np.broadcast_to(answers, shape)

    def _paired(self, a: Tensor, b: Tensor) -> tuple[Codes, Codes]:
        self.spend(2 * prod(shape := np.broadcast_shapes(a.shape, b.shape)))
        return np.broadcast_to(self.codes(a), shape), np.broadcast_to(self.codes(b), shape)

    def _bit(self, W: Numbers) -> int:
        """Exporters may store a copy of a matrix for each step, so its edges stand for it."""
        edges = W[0].tobytes() + W[:, 0].tobytes()
        if len(self._matrices) > MOST_MATRICES:
            raise TooLarge
        return 1 << self._matrices.setdefault(edges, len(self._matrices))

    def _add(self, node: Node, shape: tuple[int, ...], *operands: Codes) -> Traced:
        self.spend(prod(shape))
        upstream = 0
        for operand in operands:
            for number in makers(operand):
                upstream |= self.upstream[number]
        first = len(self.nodes) << PLACE_BITS
        self.nodes.append(node)
        self.upstream.append(upstream)
        return Traced(np.arange(first, first + prod(shape), dtype=np.int64).reshape(shape))


def makers(codes: Codes) -> list[int]:
    """The numbers of the nodes that made these."""
    numbers = codes >> PLACE_BITS
    if numbers.size and (numbers == numbers.flat[0]).all():
        return [int(numbers.flat[0])]
    return list(map(int, np.unique(numbers)))


def pieces(vector: Codes) -> list[slice]:
    """The stretches of a vector that each come from one node."""
    changes = np.flatnonzero(np.diff(vector >> PLACE_BITS)) + 1
    return [slice(*ends) for ends in pairwise([0, *map(int, changes), len(vector)])]


def whole_row(places: Codes, width: int) -> int | None:
    """Which row of a node's results these places are, if they are all of it, in order."""
    row = int(places[0]) // width
    return row if np.array_equal(places, row * width + np.arange(width)) else None
