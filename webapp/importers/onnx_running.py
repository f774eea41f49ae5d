"""Going through an ONNX graph's operations, its branches and loops included."""

from collections import ChainMap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from onnx import AttributeProto, GraphProto, NodeProto, helper

from webapp import limits
from webapp.importers.onnx_arithmetic import ARITHMETIC
from webapp.importers.onnx_call import LONGEST_LIST, Call
from webapp.importers.onnx_cells import CELLS
from webapp.importers.onnx_decoding import array_of, damaged
from webapp.importers.onnx_moving import MOVING, joined
from webapp.importers.tracing import refusals
from webapp.importers.tracing.graph import Graph
from webapp.importers.tracing.nodes import Numbers, Tensor, Traced

RULES = MOVING | ARITHMETIC | CELLS
Scope = ChainMap[str, Tensor]


class Operation(NamedTuple):
    """A node, read once, as a loop goes through it many times."""

    name: str
    inputs: list[str]
    outputs: list[str]
    attributes: dict[str, Any]


@dataclass
class Body:
    """A graph: the whole model's, a loop's or a branch's."""

    inputs: list[str]
    outputs: list[str]
    constants: dict[str, Tensor]
    operations: list[Operation]

    def parts(self) -> Iterator[Body]:
        """Itself, and all that lie in it."""
        yield self
        for operation in self.operations:
            for value in operation.attributes.values():
                if isinstance(value, Body):
                    yield from value.parts()


def body_of(graph: GraphProto, wanted: int | None = None) -> Body:
    """With only those operations that the first so many outputs need."""
    outputs = [each.name for each in graph.output][:wanted]
    needed, operations = set(outputs), []
    for node in reversed(graph.node):
        if needed.isdisjoint(filter(None, node.output)):
            continue
        operations.append(operation := _operation(node))
        needed.update(operation.inputs)
        for part in Body([], [], {}, [operation]).parts():
            needed.update(part.outputs, *(each.inputs for each in part.operations))
    if graph.sparse_initializer:
        raise refusals.cannot("has sparse weights", "Export it with ordinary ones.")
    constants: dict[str, Tensor] = {
        each.name: array_of(each) for each in graph.initializer if each.name in needed
    }
    stored = {each.name for each in graph.initializer}
    inputs = [each.name for each in graph.input if each.name not in stored]
    return Body(inputs, outputs, constants, operations[::-1])


def _operation(node: NodeProto) -> Operation:
    name = node.op_type if node.domain in ("", "ai.onnx") else f"{node.domain}.{node.op_type}"
    attributes = {each.name: _attribute(each) for each in node.attribute}
    return Operation(name, list(node.input), list(node.output), attributes)


def _attribute(attribute: AttributeProto) -> Any:
    if max(len(attribute.ints), len(attribute.floats), len(attribute.strings)) > LONGEST_LIST:
        raise damaged()
    match attribute.type:
        case AttributeProto.TENSOR:
            return array_of(attribute.t)
        case AttributeProto.GRAPH:
            return body_of(attribute.g)
        case AttributeProto.STRING:
            return attribute.s[:100].decode(errors="replace")
        case AttributeProto.STRINGS:
            return [each[:100].decode(errors="replace") for each in attribute.strings]
        case AttributeProto.FLOATS:
            return np.array(attribute.floats)
    return helper.get_attribute_value(attribute)


class Runner:
    """Every operation is counted by the graph, which ends a loop that would not."""

    def __init__(self, graph: Graph, opset: int) -> None:
        self._graph, self._opset = graph, opset

    def run(self, body: Body, inputs: list[Tensor], outer: Scope | None = None) -> list[Tensor]:
        """The body's outputs."""
        self._graph.spend(operations=2 + len(inputs) + len(body.outputs))
        given = dict(zip(body.inputs, inputs, strict=True))
        scope = ChainMap(given, body.constants, *(outer.maps if outer is not None else []))
        for name, names, outputs, attributes in body.operations:
            self._graph.spend(operations=2 + len(names) + len(outputs))
            tensors = [scope[each] if each else None for each in names]
            call = Call(self._graph, name, tensors, attributes, len(outputs), self._opset)
            made = self._made(call, scope)
            scope.update(zip(outputs, made if isinstance(made, list) else [made], strict=False))
        return [scope[name] for name in body.outputs]

    def _made(self, call: Call, scope: Scope) -> Tensor | list[Tensor]:
        if call.name == "If":
            branch = "then_branch" if _holds(call.tensor()) else "else_branch"
            return self.run(call.attributes[branch], [], scope)
        if call.name == "Loop":
            return self._loop(call, scope)
        if call.name == "Scan":
            return self._scan(call, scope)
        if call.name not in RULES:
            raise refusals.unknown_operation(call.name)
        return RULES[call.name](call)

    def _loop(self, call: Call, scope: Scope) -> list[Tensor]:
        turns = range(call.integers(0)[0]) if call.has(0) else count()
        goes_on: Tensor = call.tensor(1) if call.has(1) else np.array(True)
        carried = [call.tensor(place) for place in range(2, len(call.inputs))]
        gathered = []
        for turn in turns:
            if call.has(1) and not _holds(goes_on):
                break
            limits.check(turn + 1, limits.PADDED_STEPS, "A loop in this model", "turns or more")
            given: list[Tensor] = [np.array(turn), goes_on, *carried]
            goes_on, *made = self.run(call.attributes["body"], given, scope)
            carried = made[: len(carried)]
            gathered.append(made[len(carried) :])
        columns = zip(*gathered, strict=True)
        return carried + [joined(call, list(column), 0, is_new=True) for column in columns]

    def _scan(self, call: Call, scope: Scope) -> list[Tensor]:
        settings, tensors = call.attributes, list(map(call.tensor, range(len(call.inputs))))
        scans = settings["num_scan_inputs"]
        carried, gathered = tensors[:-scans], []

        def setting(name: str, place: int) -> int:
            return int(settings[name][place]) if name in settings else 0

        def at(step: int, place: int) -> Tensor:
            axis = setting("scan_input_axes", place)
            index = -1 - step if setting("scan_input_directions", place) else step
            one = call._replace(inputs=[tensors[len(carried) + place]])
            return one.moved(lambda x: np.moveaxis(x, axis, 0)[index])

        for step in range(tensors[-scans].shape[setting("scan_input_axes", 0)]):
            given = carried + [at(step, place) for place in range(scans)]
            made = self.run(settings["body"], given, scope)
            carried = made[: len(carried)]
            gathered.append(made[len(carried) :])
        for place, column in enumerate(zip(*gathered, strict=True)):
            parts = list(column[::-1] if setting("scan_output_directions", place) else column)
            carried.append(joined(call, parts, setting("scan_output_axes", place), is_new=True))
        return carried


def _holds(condition: Tensor) -> bool:
    if isinstance(condition, Traced):
        raise refusals.unknown_operation("If")
    return bool(condition.item())


def whole_numbers(body: Body) -> set[int]:
    """Those in the graph's sizes and indices, with which it might compare a length."""
    values: list[Numbers | Traced] = []
    for part in body.parts():
        values += part.constants.values()
        for operation in part.operations:
            if operation.name == "Constant":
                values += map(np.asarray, operation.attributes.values())
    arrays = (value for value in values if not isinstance(value, Traced))
    short = (array for array in arrays if array.size <= 3 and array.dtype.kind == "i")
    return {int(number) for array in short for number in array.flat}
