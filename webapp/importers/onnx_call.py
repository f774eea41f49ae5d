"""One operation of an ONNX graph, as its rule gets it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from webapp.importers.onnx_decoding import extent
from webapp.importers.tracing import refusals
from webapp.importers.tracing.graph import Graph
from webapp.importers.tracing.nodes import Numbers, Tensor, Traced

# No list of axes or sizes is longer. One that splits an input has an entry for each step.
LONGEST_LIST = 10_000


class Call(NamedTuple):
    """An input that was left out is None."""

    graph: Graph
    name: str
    inputs: list[Tensor | None]
    attributes: dict[str, Any]
    outputs: int
    opset: int

    def has(self, place: int) -> bool:
        """Whether an optional input was given."""
        return place < len(self.inputs) and self.inputs[place] is not None

    def tensor(self, place: int = 0) -> Tensor:
        """An input of either kind."""
        if (tensor := self.inputs[place]) is None:
            raise ValueError(f"{self.name} lacks an input")
        return tensor

    def constant(self, place: int = 0) -> Numbers:
        """An input that must not depend on the model's own."""
        if isinstance(tensor := self.tensor(place), Traced):
            raise refusals.unknown_operation(self.name)
        return tensor

    def integers(self, place: int, attribute: str = "") -> list[int]:
        """A list that is an input, or in older versions of ONNX an attribute."""
        found = self.constant(place) if self.has(place) else self.attributes.get(attribute, [])
        if np.size(found) > LONGEST_LIST:
            raise ValueError(f"{self.name} has too long a list")
        self.graph.spend(operations=np.size(found) // 20)
        return [int(number) for number in np.ravel(found)]

    def make_room(self, shape: Any) -> None:
        """Before an array is made that may be larger than those that it is made from."""
        self.graph.spend(extent(shape))

    def moved(self, move: Callable[[Numbers], Numbers]) -> Tensor:
        """The first input with its numbers rearranged, or else their codes."""
        x = self.tensor()
        before = x.codes if isinstance(x, Traced) else x
        after = np.asarray(move(before))
        if not np.may_share_memory(before, after):
            self.make_room(after.shape)
        return Traced(after) if isinstance(x, Traced) else after


Rule = Callable[[Call], Tensor | list[Tensor]]
