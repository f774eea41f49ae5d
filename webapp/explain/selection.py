"""A number that the user has picked, and everything that lights up with it."""

from dataclasses import dataclass
from functools import cached_property

from webapp.engine.values import Role, Value, Weight
from webapp.errors import Refusal
from webapp.explain.story import Story
from webapp.models.address import Address
from webapp.runs.derived import source_of
from webapp.runs.operations import summed, terms
from webapp.runs.terms import Number, Term


@dataclass
class Selection:
    """The picked number with the terms of its sum."""

    number: Number

    @classmethod
    def find(cls, story: Story, at: Address) -> Selection:
        """Look an address up among a story's values."""
        value = story.find(at.layer, at.name, at.step)
        rows, columns = value.matrix().shape if value else (0, 0)
        if value is None or at.row >= rows or at.column >= columns:
            raise Refusal("The selected number is not part of this run. Pick another.")
        return cls(Number(value, at.row, at.column))

    @property
    def is_weight(self) -> bool:
        return isinstance(self.number.value, Weight)

    @cached_property
    def terms(self) -> list[Term]:
        value = self.number.value
        return terms(summed(self.number)) if value.inputs and value.role is not Role.LOSS else []

    @cached_property
    def numbers(self) -> set[tuple[Value, int]]:
        """The units that stay bright: the picked one and those that feed it."""
        own = {self.number, summed(self.number)}
        if self.number.value.op.name == "cross_entropy":
            output = self.number.value.inputs[1]
            own |= {Number(output, 0, unit) for unit in range(output.data.shape[1])}
        feeding = {f for term in self.terms for f in term.factors if isinstance(f, Number)}
        return {(number.value, number.column) for number in own | feeding}

    @cached_property
    def _products(self) -> set[Value | None]:
        return {term.product for term in self.terms}

    def lights_wire(self, product: Value, i: int, j: int) -> bool:
        """Whether the wire from unit i to unit j of x·W is part of the sum, or is the weight."""
        if self.is_weight:
            return self.number == (product.inputs[1], i, j)
        W = product.inputs[1]
        if source_of(self.number.value) is W:
            return self.number[1:] == (i, j) and product.step >= self.number.value.step
        if self.number.value is not source_of(self.number.value):
            return source_of(self.number.value) is product.inputs[0] and i == self.number.column
        return j == self.number.column and product in self._products

    def involves(self, product: Value) -> bool:
        """Whether any wire of x·W is lit."""
        return product in self._products or source_of(self.number.value) is product.inputs[1]

    def lights_bias(self, total: Value) -> bool:
        """Whether a sum's bias, for the picked unit, is part of the sum or is the weight."""
        if self.is_weight:
            return self.number.value in total.inputs
        return summed(self.number).value is total
