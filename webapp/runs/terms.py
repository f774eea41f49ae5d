"""One number taken apart into the terms that add up to it, read off the tape."""

from typing import NamedTuple

import numpy as np

from webapp.engine.activations import ACTIVATIONS
from webapp.engine.values import Value, Weight, Words
from webapp.models.address import address
from webapp.runs.derivatives import Derived


class Number(NamedTuple):
    """One cell of a value."""

    value: Value
    row: int
    column: int

    @property
    def amount(self) -> float:
        return float(self.value.matrix()[self.row, self.column])

    @property
    def address(self) -> str:
        return address(self.value, self.row, self.column)

    def of(self, other: Value) -> "Number":
        """The same place in a value that goes into this one. A bias has only one row."""
        return Number(other, 0 if isinstance(other, Weight) else self.row, self.column)


class Term(NamedTuple):
    """A product of numbers. A plain float is a constant, which leads nowhere."""

    factors: tuple[Number | float, ...]
    # The x·W that this term is part of, if any, so that its wire can be lit.
    product: Value | None = None

    @property
    def amount(self) -> float:
        amount = 1.0
        for factor in self.factors:
            amount *= factor.amount if isinstance(factor, Number) else factor
        return amount


def summed(number: Number) -> Number:
    """The sum behind a number: itself, or for a neuron the z that its activation took."""
    return number.of(number.value.inputs[0]) if number.value.op.name in ACTIVATIONS else number


def terms(number: Number) -> list[Term]:
    """The terms of a sum, with its products opened. Words that are absent add no term."""
    value = number.value
    match value.op.name:
        case "matmul":
            x, W = value.inputs
            signals = x.matrix()[number.row]
            sources = (
                np.flatnonzero(signals).tolist() if isinstance(x, Words) else range(len(signals))
            )
            return [
                Term((Number(x, number.row, i), Number(W, i, number.column)), value)
                for i in sources
            ]
        case "multiply":
            return [Term(tuple(number.of(part) for part in value.inputs))]
        case "complement":
            return [Term((1.0,)), Term((-1.0, number.of(value.inputs[0])))]
        case "add":
            return [term for part in value.inputs for term in _as_terms(number.of(part))]
    return _gradient_terms(number)


def _gradient_terms(number: Number) -> list[Term]:
    """The rules of `derivatives.py`, for one cell."""
    value, row, column = number
    first, last = value.inputs[0], value.inputs[-1]
    examples, units = range(len(last.data)), range(last.data.shape[1])
    match value.op.name:
        case "error":
            mean = (1 / len(examples),) if len(examples) > 1 else ()
            return [Term((number.of(first), *mean)), Term((-1.0, number.of(last), *mean))]
        case "back":
            return [Term((Number(first, row, j), Number(last, column, j))) for j in units]
        case "outer":
            return [Term((Number(first, k, row), Number(last, k, column))) for k in examples]
        case "rows":
            return [Term((Number(last, k, column),)) for k in examples]
        case "negate":
            return [Term((-1.0, number.of(first)))]
        case "unmix":
            own = number.of(last)
            others = [(-1.0, own, Number(last, row, j), Number(first, row, j)) for j in units]
            return [Term((own, number.of(first))), *map(Term, others)]
        case "running":
            shares = [last]
            while len(value.inputs) > 1:
                value = value.inputs[0]
                shares.append(value.inputs[-1])
            return [term for share in shares[::-1] for term in terms(number.of(share))]
    a = number.of(first)
    slopes = {
        "tanh": [Term((1.0,)), Term((-1.0, a, a))],
        "sigmoid": [Term((a,)), Term((-1.0, a, a))],
    }
    return slopes.get(first.op.name, [Term((number.amount,))])


def _as_terms(number: Number) -> list[Term]:
    value = number.value
    opens = value.op.name in ("matmul", "multiply", "add")
    if isinstance(value, Derived):
        opens = value.letter[0] == "p"
    return terms(number) if opens else [Term((number,))]
