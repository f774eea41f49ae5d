"""Reading an ONNX file, with no framework and no runtime."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from onnx import ModelProto, ValueInfoProto

from webapp import limits
from webapp.errors import Refusal
from webapp.importers.found import Found
from webapp.importers.onnx_decoding import damaged, decoded, extent, number_type
from webapp.importers.onnx_running import Runner, body_of, whole_numbers
from webapp.importers.tracing import refusals
from webapp.importers.tracing.graph import Graph, TooLarge
from webapp.importers.tracing.nodes import Numbers, Tensor, Traced
from webapp.importers.tracing.probing import (
    SEVERAL,
    Layout,
    Misfit,
    Program,
    confirmed,
    first_run,
)

# Before this, operations broadcast by rules of their own.
OLDEST_OPSET = 7
# What an input's axes may be, by their number. See `Layout`.
_AXES = {1: ("t", "d"), 2: ("nt", "tn", "nd", "td"), 3: ("ntd", "tnd")}
_STATE = re.compile(r"hid|state|cell|^[hc]_?[0x]?$", re.IGNORECASE)
# What NumPy and Python raise when a graph's parts do not fit together.
_MISFITS = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError)


class Declared(NamedTuple):
    """One of a graph's inputs. An axis of any size has None."""

    name: str
    kind: type[np.generic]
    shape: list[int | None]

    @property
    def role(self) -> str:
        """What it is for, if it is not the first."""
        if len(self.shape) == 2 and (self.kind is np.bool_ or "mask" in self.name.lower()):
            return "mask"
        if issubclass(self.kind, np.integer) and len(self.shape) == 1:
            return "lengths"
        if issubclass(self.kind, np.floating) and (
            len(self.shape) == 3 or _STATE.search(self.name)
        ):
            return "state"
        raise refusals.cannot(
            f"has the further input “{self.name[:60]}”",
            "Besides its one input, it may take lengths, a mask or a first state.",
        )


def read(content: bytes) -> Found:
    """The network that the graph's first output comes from."""
    model = decoded(content)
    try:
        with np.errstate(all="ignore"):
            return _found(model)
    except _MISFITS as error:
        raise damaged() from error


def _found(model: ModelProto) -> Found:
    opset = max(each.version for each in model.opset_import if each.domain in ("", "ai.onnx"))
    if opset < OLDEST_OPSET:
        raise Refusal(f"This file is of ONNX's opset {opset}. Export it with a later one.")
    body = body_of(model.graph, wanted=1)
    names = set(body.inputs)
    first, *others = (_declared(each) for each in model.graph.input if each.name in names)
    roles, thresholds = {each.role for each in others}, whole_numbers(body)

    def program(layout: Layout) -> Program:
        def run(graph: Graph, x: Traced, words: int) -> Tensor:
            try:
                given = [_filled(graph, each, layout, x, words) for each in others]
                return Runner(graph, opset).run(body, [x, *given])[0]
            except _MISFITS as error:
                raise Misfit(str(error)) from error

        return Program(layout, run, not roles <= {"state"}, thresholds)

    found = _first_that_fits(list(map(program, _layouts(first))))
    if "state" in roles:
        if not found.network.cell:
            raise refusals.cannot(
                "takes one step at a time", "Export a model that loops over the whole sentence."
            )
        found.notes.append("The first state that the model is handed is taken to be zeros.")
    return found


def _first_that_fits(programs: list[Program]) -> Found:
    refused = []
    for program in programs:
        try:
            chain, graph = first_run(program)
        except Misfit:
            continue
        except TooLarge:
            raise
        except Refusal as refusal:
            refused.append(refusal)
            continue
        try:
            return confirmed(program, chain, graph, "ONNX").found
        except Misfit:
            break
    raise (
        refused[0]
        if refused
        else Refusal(
            "This ONNX file's operations do not fit the input that it declares: it is damaged, or was "
            "exported for one length while it says any. Export it again, without dynamic axes."
        )
    )


def _declared(value: ValueInfoProto) -> Declared:
    tensor = value.type.tensor_type
    shape = [each.dim_value if each.dim_value > 0 else None for each in tensor.shape.dim]
    return Declared(value.name, number_type(tensor.elem_type), shape)


def _layouts(declared: Declared) -> list[Layout]:
    """One step is the least likely length, as it is more often a batch of one."""
    layouts = sorted(_possible(declared), key=lambda layout: layout.length == 1)
    short = [each for each in layouts if (each.length or 0) <= limits.PADDED_STEPS]
    if layouts and len(short) < len(layouts) and not issubclass(declared.kind, np.floating):
        limits.check(
            max(each.length or 0 for each in layouts), limits.PADDED_STEPS, "The input", "steps"
        )
    if not short:
        raise refusals.cannot(
            f"takes an input of the shape {str(declared.shape)[:60].replace('None', 'any')}",
            "It must take rows of numbers, or a sequence of them or of indices.",
        )
    return short


def _possible(declared: Declared) -> Iterator[Layout]:
    for axes in _AXES.get(len(declared.shape), ()):
        sizes = dict(zip(axes, declared.shape, strict=True))
        width, length = sizes.get("d", 1), sizes.get("t")
        usual = 1 if "t" in axes and length != 1 else SEVERAL
        if width and (width == 1 or issubclass(declared.kind, np.floating)):
            yield Layout(axes, width, sizes.get("n", 1) or usual, length)


def _filled(graph: Graph, declared: Declared, layout: Layout, x: Traced, words: int) -> Numbers:
    """A further input, for so many words."""
    if declared.role == "lengths":
        return np.full(layout.examples, words, declared.kind)
    if declared.role == "mask":
        steps = np.indices(x.shape[:2])[layout.axes.index("t")]
        return np.asarray(steps < words, declared.kind)
    shape = [size or layout.examples for size in declared.shape]
    graph.spend(extent(shape))
    return np.zeros(shape, declared.kind)
