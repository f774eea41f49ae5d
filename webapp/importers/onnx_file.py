"""Reading an ONNX file, with no framework and no runtime."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

import numpy as np
from onnx import ModelProto

from webapp import limits
from webapp.errors import Refusal
from webapp.importers.found import Found
from webapp.importers.onnx_decoding import damaged, decoded
from webapp.importers.onnx_inputs import Declared, declaration, filled, further_input, layouts_of
from webapp.importers.onnx_running import Body, Runner, body_of, whole_numbers
from webapp.importers.tracing import refusals
from webapp.importers.tracing.graph import Budget, Graph, TooLarge
from webapp.importers.tracing.nodes import Tensor, Traced
from webapp.importers.tracing.probing import (
    Layout,
    Misfit,
    Program,
    confirmed,
    first_run,
    runs,
)

# Before this, operations broadcast by rules of their own.
OLDEST_OPSET = 7
LENGTHS_TRIED = 16
# What NumPy and Python raise when a graph's parts do not fit together.
_MISFITS = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RuntimeError)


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
    first, *others = (declaration(each) for each in model.graph.input if each.name in names)
    file = _File(body, opset, first, others, whole_numbers(body), Budget())
    program, found = _first_that_fits(file, layouts_of(first))
    if any(each.role == "state" for each in others):
        _check_is_state(file, program.layout, found)
        found.notes.append("The first state that the model is handed is taken to be zeros.")
    return found


class _File(NamedTuple):
    """A graph that is ready to run, with its `first` input and the `others`."""

    body: Body
    opset: int
    first: Declared
    others: list[Declared]
    thresholds: set[int]
    budget: Budget

    def program(self, layout: Layout, state: float = 0) -> Program:
        def run(graph: Graph, x: Traced, words: int) -> Tensor:
            try:
                given = [filled(graph, each, layout, x, words, state) for each in self.others]
                return Runner(graph, self.opset).run(self.body, [x, *given])[0]
            except _MISFITS as error:
                raise Misfit(str(error)) from error

        is_told_length = any(each.role != "state" for each in self.others)
        takes_any_batch = ("n", None) in zip(layout.axes, self.first.shape, strict=True)
        return Program(layout, run, is_told_length, self.thresholds, takes_any_batch, self.budget)


def _first_that_fits(file: _File, layouts: list[Layout]) -> tuple[Program, Found]:
    refused = []
    for layout in chain(layouts, _at_hidden_lengths(file, layouts)):
        program = file.program(layout)
        try:
            found = first_run(program)
        except Misfit:
            continue
        except TooLarge:
            raise
        except Refusal as refusal:
            refused.append(refusal)
        else:
            with suppress(Misfit):
                return program, confirmed(program, *found, "ONNX").found
    if refused:
        raise refused[0]
    raise Refusal(
        "This ONNX file's operations do not fit the input that it declares. It is damaged, or it "
        "was exported for one length though it says any. Export it again, without dynamic axes."
    )


def _at_hidden_lengths(file: _File, layouts: list[Layout]) -> Iterator[Layout]:
    """An exporter may write out the steps of its example, and still declare any length."""
    near = {each + more for each in file.thresholds for more in (0, 1)}
    lengths = sorted((each for each in near if 2 < each <= limits.PADDED_STEPS), reverse=True)
    for layout in (each for each in layouts if "t" in each.axes and not each.length):
        program = file.program(layout)
        with suppress(Refusal):
            if runs(program, 2):
                continue
            for length in lengths[:LENGTHS_TRIED]:
                if runs(program, length) and not runs(program, length - 1):
                    yield layout._replace(length=length)
                    break


def _check_is_state(file: _File, layout: Layout, found: Found) -> None:
    """Zeros would hide an input that is really something else, so try ones."""
    if not found.network.cell:
        raise refusals.cannot(
            "takes one step at a time", "Export a model that loops over the whole sentence."
        )
    try:
        first_run(file.program(layout, state=1))
    except refusals.FirstState:
        return
    except Refusal, Misfit:
        pass
    raise further_input(next(each.name for each in file.others if each.role == "state"))
