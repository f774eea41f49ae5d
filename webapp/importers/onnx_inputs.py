"""What an ONNX graph declares of its inputs, and what they may then be for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from onnx import ValueInfoProto

from webapp import limits
from webapp.errors import Refusal
from webapp.importers.onnx_decoding import extent, number_type
from webapp.importers.tracing import refusals
from webapp.importers.tracing.graph import Graph
from webapp.importers.tracing.nodes import Numbers, Traced
from webapp.importers.tracing.probing import SEVERAL, Layout

# What an input's axes may be, by their number. See `Layout`.
_AXES = {1: ("t", "d"), 2: ("nt", "tn", "nd", "td"), 3: ("ntd", "tnd")}
_STATE = re.compile(r"hid|state|cell|^[hc]_?[0x]?$", re.IGNORECASE)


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
        raise further_input(self.name)


def further_input(name: str) -> Refusal:
    """One that has no role."""
    return refusals.cannot(
        f"has the further input “{name[:60]}”",
        "Besides its one input, it may take lengths, a mask or a first state.",
    )


def declaration(value: ValueInfoProto) -> Declared:
    """What a graph says of an input."""
    tensor = value.type.tensor_type
    shape = [each.dim_value if each.dim_value > 0 else None for each in tensor.shape.dim]
    return Declared(value.name, number_type(tensor.elem_type), shape)


def layouts_of(declared: Declared) -> list[Layout]:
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


def filled(
    graph: Graph, declared: Declared, layout: Layout, x: Traced, words: int, state: float
) -> Numbers:
    """A further input, for so many words."""
    if declared.role == "lengths":
        return np.full(layout.examples, words, declared.kind)
    if declared.role == "mask":
        steps = np.indices(x.shape[:2])[layout.axes.index("t")]
        return np.asarray(steps < words, declared.kind)
    shape = [size or layout.examples for size in declared.shape]
    graph.spend(extent(shape))
    return np.full(shape, state, declared.kind)
