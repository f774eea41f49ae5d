"""Recognising one step of a cell, be it a framework's own or written out in sums and products."""

from collections.abc import Mapping
from itertools import permutations
from typing import NamedTuple

import numpy as np

from webapp.engine.cells.gru import GRU
from webapp.engine.cells.lstm import LSTM
from webapp.engine.cells.rnn import SimpleRNN
from webapp.engine.layers import Cell, of_gate
from webapp.importers.tracing.cells import shape_of
from webapp.importers.tracing.graph import Graph, whole_row
from webapp.importers.tracing.nodes import CellStep, CellWeights, Codes, Numbers
from webapp.importers.tracing.sums import (
    Affine,
    Terms,
    activated,
    affine,
    expanded,
    is_just,
    vector,
)


class Step(NamedTuple):
    """A step written out from a state of zeros has no `previous`, nor weights that act on it."""

    weights: CellWeights
    x: Codes
    previous: Codes | None
    written_out: bool = True


def step_of(graph: Graph, h: Codes) -> Step | None:
    """The step that made this state. A simple cell's first step is also a dense layer."""
    node, places = graph.source(h)
    if isinstance(node, CellStep):
        row = whole_row(places, shape_of(node.weights)[1])
        states = len(node.weights.kind.state_names)
        if row is None or row % states:
            return None
        previous = node.previous[row // states]
        x = node.x[row // states]
        return Step(node.weights, x, previous if previous.any() else None, written_out=False)
    return _simple(graph, h) or _lstm(graph, h) or _gru(graph, h)


def _simple(graph: Graph, h: Codes) -> Step | None:
    """h = f(xW + h₋U + b)."""
    activation, z = activated(graph, h)
    return _step(SimpleRNN, activation, {"": affine(graph, expanded(graph, z))})


def _lstm(graph: Graph, h: Codes) -> Step | None:
    """h = o ⊙ tanh(c), where c = f ⊙ c₋ + i ⊙ g."""
    parts = _output_and_memory(graph, h)
    if not parts:
        return None
    output, activation, c = parts
    terms = expanded(graph, c, graph.activated)
    if any(len(factors) != 2 or (constant != 1).any() for factors, constant in terms.items()):
        return None
    gates = {"o": output}
    before = None if output.h is None else _output_and_memory(graph, output.h)
    if before:
        old = before[2].tobytes()
        kept = next((factors for factors in terms if old in factors), None)
        if not kept or not (forget := _gate(graph, kept[1 - kept.index(old)], state=output.h)):
            return None
        gates["f"] = forget
        del terms[kept]
    if len(terms) != 1 or (output.h is not None and not before):
        return None
    for i, g in permutations(next(iter(terms))):
        found = gates | {"i": _gate(graph, i), "g": _gate(graph, g, activation)}
        if step := _step(LSTM, activation, found):
            return step
    return None


def _output_and_memory(graph: Graph, h: Codes) -> tuple[Affine, str, Codes] | None:
    terms = expanded(graph, h, graph.activated)
    factors = next(iter(terms), ())
    if len(factors) != 2 or not is_just(terms, (1, list(factors))):
        return None
    for gate, squashed in permutations(factors):
        activation, c = activated(graph, vector(squashed))
        if activation != "linear" and (output := _gate(graph, gate)):
            return output, activation, c
    return None


def _gru(graph: Graph, h: Codes) -> Step | None:
    """h = z ⊙ h₋ + n − z ⊙ n."""
    terms = expanded(graph, h)
    n = next((factors[0] for factors in terms if len(factors) == 1), None)
    zn = next((factors for factors in terms if len(factors) == 2 and n in factors), None)
    if n is None or zn is None or not (update := _gate(graph, z := zn[1 - zn.index(n)])):
        return None
    kept = [] if update.h is None else [(1.0, [z, update.h.tobytes()])]
    if not is_just(terms, (1, [n]), (-1, [z, n]), *kept):
        return None
    activation, total = activated(graph, vector(n))
    terms = expanded(graph, total)
    found = _reset_after(graph, terms, update.h) or _reset_before(graph, terms, update.h)
    if not found:
        return None
    gates, blocks = found
    return _step(GRU, activation, {"z": update} | gates, blocks)


_Candidate = tuple[dict[str, Affine | None], dict[str, Numbers]]


def _reset_after(graph: Graph, terms: Terms, h: Codes | None) -> _Candidate | None:
    """xW + b + r ⊙ (h₋U + b′)."""
    names = (name for factors in terms for name in factors)
    r = next((name for name in names if activated(graph, vector(name))[0] == "sigmoid"), None)
    if r is None or any(factors.count(r) > 1 for factors in terms):
        return None
    outside = {factors: constant for factors, constant in terms.items() if r not in factors}
    inside = {
        tuple(name for name in factors if name != r): constant
        for factors, constant in terms.items()
        if r in factors
    }
    b2 = inside.pop((), np.zeros(len(vector(r))))
    word, both = affine(graph, outside), affine(graph, outside | inside, h)
    if not word or not both or word.h is not None or len(word.x) != len(both.x):
        return None
    return {"r": _gate(graph, r, state=h), "n": both}, {"b2_n": b2}


def _reset_before(graph: Graph, terms: Terms, h: Codes | None) -> _Candidate | None:
    """xW + (r ⊙ h₋)U + b. From a state of zeros, r has no part."""
    candidate = affine(graph, terms)
    if not candidate or candidate.h is None or h is None:
        return {"n": candidate}, {}
    reset = expanded(graph, candidate.h)
    for r in next(iter(reset), ()):
        if is_just(reset, (1, [r, h.tobytes()])):
            return {"r": _gate(graph, r, state=h), "n": candidate._replace(h=h)}, {}
    return None


def _gate(
    graph: Graph, name: bytes, activation: str = "sigmoid", state: Codes | None = None
) -> Affine | None:
    found, total = activated(graph, vector(name))
    return affine(graph, expanded(graph, total), state) if found == activation else None


def _step(
    kind: type[Cell],
    activation: str,
    gates: Mapping[str, Affine | None],
    more: dict[str, Numbers] | None = None,
) -> Step | None:
    """If every gate was found, and all read the same input and the same state."""
    first, blocks = next(iter(gates.values())), dict(more or {})
    if not first:
        return None
    for name, gate in gates.items():
        if not gate or not is_same(gate.x, first.x) or not is_same(gate.h, first.h):
            return None
        blocks[of_gate("W", name)] = gate.W
        blocks[of_gate("b", name)] = np.zeros(gate.W.shape[1]) if gate.b is None else gate.b
        if gate.U is not None:
            blocks[of_gate("U", name)] = gate.U
    if first.U is not None and (len(gates) != kind.gate_count or len(first.U) != len(first.U.T)):
        return None
    return Step(CellWeights(kind, activation, blocks), first.x, first.h)


def is_same(a: Codes | None, b: Codes | None) -> bool:
    """Whether two vectors are one and the same, or both missing."""
    return a is b if a is None or b is None else np.array_equal(a, b)


def is_step_of(step: Step, weights: CellWeights) -> bool:
    """Whether the step is one of the cell that has these weights."""
    if step.weights is weights:
        return True
    found, wanted = step.weights.blocks, weights.blocks
    if step.previous is not None:
        complete = found.keys() == wanted.keys()
    else:
        complete = "b2_n" in found or not np.any(wanted.get("b2_n", 0))
    return (
        complete
        and step.weights[:2] == weights[:2]
        and all(name in wanted and is_close(found[name], wanted[name]) for name in found)
    )


def is_close(a: Numbers, b: Numbers) -> bool:
    """An exporter may have added the first step's biases up, in single precision."""
    if a.shape != b.shape:
        return False
    return np.array_equal(a, b, equal_nan=True) or np.allclose(a, b, rtol=2e-7, atol=2e-7)
