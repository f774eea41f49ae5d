"""One number taken apart into the terms that add up to it, read off the tape."""

from typing import NamedTuple

import numpy as np

from webapp.engine.activations import ACTIVATIONS
from webapp.engine.values import Value, Weight, Words
from webapp.explain.address import address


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
    return [Term((number,))]


def _as_terms(number: Number) -> list[Term]:
    opens = number.value.op.name in ("matmul", "multiply", "add")
    return terms(number) if opens else [Term((number,))]
