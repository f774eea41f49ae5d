"""One number of a run, and the terms that add up to one."""

from typing import NamedTuple

from webapp.engine.values import Value, Weight
from webapp.models.address import address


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

    def of(self, other: Value) -> Number:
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
