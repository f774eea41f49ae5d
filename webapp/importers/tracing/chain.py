"""Walking back from the output to the input, a layer at a time."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from webapp import limits
from webapp.engine.layers import Cell, Dense, Embedding, Layer
from webapp.engine.network import Network
from webapp.importers.tracing import causes, refusals
from webapp.importers.tracing.cells import as_layer
from webapp.importers.tracing.graph import Graph, pieces, whole_row
from webapp.importers.tracing.means import check_mean, weighted_terms
from webapp.importers.tracing.nodes import (
    Activation,
    CellStep,
    CellWeights,
    Codes,
    Constant,
    Input,
    Lookup,
)
from webapp.importers.tracing.steps import is_close, is_same, is_step_of, step_of
from webapp.importers.tracing.sums import activated, affine, expanded

NO_BIAS = "A dense layer that has no bias is shown with biases of zero."
LONE_ACTIVATION = (
    "An activation that stands alone is shown as a dense layer, whose weights pass each number on."
)


@dataclass
class Chain:
    """The layers that one run went through."""

    network: Network
    reads_words: bool = False
    padding_row: int | None = None
    ends_in_log_softmax: bool = False
    has_steps_last: bool = False
    # Whether a cell was pieced together from sums and products.
    written_out: bool = False
    notes: list[str] = field(default_factory=list)


class _Pass(NamedTuple):
    """A cell's inputs and states, in the order in which it went through them."""

    weights: CellWeights
    inputs: list[Codes]
    states: list[Codes]


def chain_of(graph: Graph, inputs: list[Codes], outputs: list[Codes], *, every_step: bool) -> Chain:
    """`inputs` has a vector for each step, and so has `outputs` if there is one at `every_step`."""
    return _Walk(graph, inputs, every_step=every_step).back_from(outputs)


class _Walk:
    def __init__(self, graph: Graph, inputs: list[Codes], *, every_step: bool) -> None:
        self._graph, self._inputs = graph, inputs
        self._chain = Chain(Network([], every_step))
        # Whether there is a vector for each step by now, rather than one that sums them up.
        self._in_time = every_step

    def back_from(self, vectors: list[Codes]) -> Chain:
        while not self._begins_with(vectors):
            vectors = self._recurrent(vectors) or self._mean(vectors) or self._dense_layer(vectors)
        if self._graph.needs_words and not self._chain.reads_words:
            raise refusals.cannot("rounds or compares the numbers that it reads")
        return self._chain

    def _put(self, layer: Layer) -> None:
        network = self._chain.network
        network.layers.insert(0, layer)
        limits.check(len(network.layers), limits.LAYERS, "The model", "layers or more")
        limits.check(network.parameters, limits.WEIGHTS, "The model", "weights or more")

    def _begins_with(self, vectors: list[Codes]) -> bool:
        """Whether these are the input, or its words looked up."""
        graph, chain = self._graph, self._chain
        node, _ = graph.source(vectors[-1])
        if not isinstance(node, Input | Lookup):
            return False
        if not chain.network.cell and (isinstance(node, Lookup) or len(self._inputs) > 1):
            raise causes.no_recurrent_layer()
        if isinstance(node, Lookup):
            vectors = [self._word(v, node) for v in vectors]
            chain.reads_words, chain.padding_row = True, node.padding_row
            if node.table is not None:
                limits.check(node.table.size, limits.WEIGHTS, "The embedding", "weights")
                self._put(Embedding({"W": node.table.astype(float)}, "linear"))
        if not chain.network.layers or len(vectors[-1]) != len(self._inputs[-1]):
            raise causes.cause(graph, vectors[-1])
        if not _all_same(vectors, self._inputs):
            backward = _all_same(vectors[::-1], self._inputs)
            raise causes.backward_alone() if backward else causes.some_steps()
        return True

    def _word(self, v: Codes, last: Lookup) -> Codes:
        node, places = self._graph.source(v)
        if not isinstance(node, Lookup) or (row := whole_row(places, last.width)) is None:
            raise causes.cause(self._graph, v)
        if node.width != last.width or node.table is not last.table:
            raise refusals.cannot("uses different embeddings at different steps")
        return node.words[row : row + 1]

    def _recurrent(self, vectors: list[Codes]) -> list[Codes] | None:
        """If a recurrent layer made these, one way or both, then its inputs."""
        sides = pieces(vectors[-1])
        step = step_of(self._graph, vectors[-1][sides[0]])
        if not step or len(sides) > 2 or (step.written_out and step.previous is None):
            return None
        node, _ = self._graph.source(vectors[-1][sides[0]])
        if isinstance(node, CellStep) and node.backward:
            raise causes.backward_alone()
        forward = self._pass([v[sides[0]] for v in vectors])
        if not forward or len(forward.inputs) != len(self._inputs):
            raise causes.some_steps()
        layer = as_layer(forward.weights, backward=False)
        if len(sides) == 2:
            backward = self._pass([v[sides[1]] for v in vectors[::-1]])
            if not backward:
                raise causes.cause(self._graph, vectors[-1])
            if not self._in_time and len(backward.inputs) == 1 < len(forward.inputs):
                self._chain.network.summary = "last position"
                wanted = forward.inputs[-1:]
            else:
                wanted = forward.inputs[::-1]
            partner = as_layer(backward.weights, backward=True)
            if not _all_same(backward.inputs, wanted) or not _are_alike(layer, partner):
                raise causes.cause(self._graph, vectors[-1])
            self._put(partner)
        self._put(layer)
        self._in_time = True
        return forward.inputs

    def _pass(self, states: list[Codes]) -> _Pass | None:
        """The whole way that a cell took to the last of these states, if they lie along it."""
        last = step_of(self._graph, states[-1])
        if not last or (last.written_out and last.previous is None):
            return None
        self._chain.written_out |= last.written_out
        found = _Pass(last.weights, [last.x], [states[-1]])
        h = last.previous
        while h is not None:
            step = step_of(self._graph, h)
            if not step or not is_step_of(step, last.weights):
                raise self._broken_pass(h, at_start=len(found.states) >= len(self._inputs) - 1)
            found.inputs.append(step.x)
            found.states.append(h)
            h = step.previous
        found.inputs.reverse()
        found.states.reverse()
        return found if not self._in_time or _all_same(found.states, states) else None

    def _broken_pass(self, h: Codes, *, at_start: bool) -> Exception:
        if at_start or isinstance(self._graph.source(h)[0], Constant):
            return refusals.FirstState()
        return refusals.cannot(
            "changes its state or its weights between one step and the next",
            "Hand each state straight on to the next step of the same cell.",
        )

    def _mean(self, vectors: list[Codes]) -> list[Codes] | None:
        """If this is the mean of a recurrent layer's states, then that layer's inputs."""
        steps = len(self._inputs)
        if self._in_time or steps == 1:
            return None
        terms = weighted_terms(self._graph, vectors[0])
        # With a bias among them, they are rather the parts of a dense layer's sum.
        sources = (self._graph.source(v)[0] for _, v in terms)
        if len(terms) != steps or any(isinstance(node, Constant) for node in sources):
            return None
        check_mean(self._graph, terms)
        self._in_time, self._chain.network.summary = True, "mean of steps"
        inputs = self._recurrent([v for _, v in terms])
        if not inputs:
            raise causes.mean_of_other_things()
        return inputs

    def _dense_layer(self, vectors: list[Codes]) -> list[Codes]:
        graph, chain = self._graph, self._chain
        activations, sums = zip(*map(self._activated, vectors), strict=True)
        activation, last = activations[-1], affine(graph, expanded(graph, sums[-1]))
        if len(set(activations)) > 1:
            raise causes.cause(graph, np.concatenate(vectors))
        if activation == "log_softmax":
            if chain.network.layers:
                raise refusals.cannot("has a log-softmax before its last layer")
            chain.ends_in_log_softmax, activation = True, "linear"
        if not last or last.h is not None:
            if activations[-1] == "linear":
                raise causes.cause(graph, vectors[-1])
            units = len(sums[-1])
            limits.check(units, limits.UNITS, f"The {activations[-1]} that stands alone", "units")
            self._put(Dense({"W": np.eye(units), "b": np.zeros(units)}, activation))
            chain.notes.append(LONE_ACTIVATION)
            return list(sums)
        W, b = np.array(last.W, float, order="C"), last.b
        if b is None:
            b = np.zeros(W.shape[1])
            chain.notes.append(NO_BIAS)
        inputs = []
        for z in sums:
            each = affine(graph, expanded(graph, z))
            if not each or each.h is not None or not is_close(each.W, last.W):
                raise causes.some_steps()
            if not is_close(np.zeros_like(b) if each.b is None else each.b, b):
                raise refusals.cannot("adds something different at each step")
            inputs.append(each.x)
        self._put(Dense({"W": W, "b": b}, activation))
        return inputs

    def _activated(self, v: Codes) -> tuple[str, Codes]:
        node, places = self._graph.source(v)
        if not isinstance(node, Activation) or "softmax" not in node.name:
            return activated(self._graph, v)
        if whole_row(places, node.width) is None:
            raise refusals.cannot(
                "takes a softmax along something other than its classes, or returns a part of one",
                "Take it along the last axis, with dim=-1, and return all of it.",
            )
        return node.name, node.x[places]


def _all_same(found: list[Codes], wanted: list[Codes]) -> bool:
    return len(found) == len(wanted) and all(map(is_same, found, wanted, strict=True))


def _are_alike(forward: Cell, backward: Cell) -> bool:
    return (forward.kind, forward.units) == (backward.kind, backward.units)
