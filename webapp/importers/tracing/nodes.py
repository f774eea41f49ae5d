"""The kinds of operation that a graph records.

Each number that depends on the input is stood for by a code: which node made it, and its place
among that node's results. Reshaping, slicing and joining only move codes about, so they need no
node, and however they are spelled they come to the same.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from webapp.engine.layers import Cell

Codes = NDArray[np.int64]
Numbers = NDArray[Any]
# A code's lower bits are its place, and the rest its node's number.
PLACE_BITS = 32
# The code of a number that is zero whatever the input, such as a first state.
ZERO = 0


@dataclass(frozen=True)
class Traced:
    """A tensor that depends on the input."""

    codes: Codes

    @property
    def shape(self) -> tuple[int, ...]:
        """That of the tensor."""
        return self.codes.shape


Tensor = Traced | Numbers


class CellWeights(NamedTuple):
    """A cell's weights by the names in its equations, such as `W_f`, with the inputs as rows."""

    kind: type[Cell]
    activation: str
    blocks: dict[str, Numbers]


class Constant(NamedTuple):
    """Numbers that do not depend on the input."""

    values: Numbers


class Input(NamedTuple):
    """The input itself. Where `padded` is true, it holds the value that marks padding."""

    padded: NDArray[np.bool_]


class Sum(NamedTuple):
    """`terms` is (terms, results)."""

    terms: Codes


class Product(NamedTuple):
    """`factors` is (2, results)."""

    factors: Codes


class Activation(NamedTuple):
    """A function of each number, or for a softmax, of each `width` numbers together."""

    name: str
    x: Codes
    width: int


class MatMul(NamedTuple):
    """xW, where x is (rows, inputs). `matrix` has the one bit that stands for W."""

    x: Codes
    W: Numbers
    matrix: int


class Lookup(NamedTuple):
    """A row of the table for each word. With no table, the rows are one-hot."""

    words: Codes
    table: Numbers | None
    width: int
    padding_row: int | None


class CellStep(NamedTuple):
    """One step of a framework's own cell. Its results are (rows, states, units)."""

    weights: CellWeights
    x: Codes
    previous: Codes
    backward: bool


Node = Constant | Input | Sum | Product | Activation | MatMul | Lookup | CellStep
