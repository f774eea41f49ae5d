"""A framework's recurrent layers: their weights in our layout, and their way through the steps."""

import numpy as np

from webapp.engine.cells.gru import GRU
from webapp.engine.layers import Cell, GatedCell, of_gate
from webapp.importers.tracing.graph import Graph
from webapp.importers.tracing.nodes import ZERO, CellWeights, Codes, Numbers


def stored_weights(
    kind: type[Cell],
    activation: str,
    gates: str,
    arrays: list[Numbers],
    *,
    reset_after: bool = True,
) -> CellWeights:
    """From W, U and perhaps two biases, as PyTorch and ONNX store them: a row for each unit.

    `gates` has a letter for each block of rows, in the framework's order.
    """
    W, U, *biases = arrays
    rows = kind.gate_count * U.shape[1]
    if W.ndim != 2 or U.ndim != 2 or any(len(array) != rows for array in arrays):
        raise ValueError("a recurrent layer's weights do not fit each other")
    b, b2 = (bias.astype(float) for bias in biases or np.zeros((2, rows)))
    stacked = {"W": W, "U": U, "b": b + b2}
    if kind is GRU and reset_after:
        stacked |= {"b": b, "b2": b2}
    blocks = {
        of_gate(name, gate): block.T
        for name, array in stacked.items()
        for gate, block in zip(gates or [""], np.split(array, kind.gate_count), strict=True)
    }
    return CellWeights(kind, activation, blocks)


def shape_of(weights: CellWeights) -> tuple[int, int]:
    """How many numbers come in, and how many units there are."""
    width, units = next(block.shape for name, block in weights.blocks.items() if name[0] == "W")
    return width, units


def as_layer(weights: CellWeights, *, backward: bool) -> Cell:
    """The engine's layer."""
    kind, activation, blocks = weights
    gates = kind.gates if issubclass(kind, GatedCell) else ("",)
    zeros = np.zeros(shape_of(weights)[1])

    def side_by_side(name: str) -> Numbers:
        parts = [blocks.get(of_gate(name, gate), zeros) for gate in gates]
        return np.ascontiguousarray(np.hstack(parts), dtype=float)

    arrays = {name: side_by_side(name) for name in ("W", "U", "b")}
    if "b2_n" in blocks:
        arrays["b"] = np.stack([arrays["b"], side_by_side("b2")])
    return kind(arrays, activation, backward)


def run_through(
    graph: Graph, weights: CellWeights, x: Codes, state: Codes, lengths: Numbers, *, backward: bool
) -> tuple[Codes, Codes]:
    """The output at each step, (steps, examples, units), and the state at the end.

    x is (steps, examples, inputs). Past an example's length its state rests, and its output is 0.
    """
    width, units = shape_of(weights)
    steps, examples, inputs = x.shape
    if inputs != width or state.shape != (examples, len(weights.kind.state_names), units):
        raise ValueError("a recurrent layer's weights do not fit its input")
    graph.spend(steps * examples * (units + width))
    outputs = np.zeros((steps, examples, units), np.int64)
    for t in reversed(range(steps)) if backward else range(steps):
        new, running = graph.step(weights, x[t], state, backward=backward), (t < lengths)[:, None]
        outputs[t] = np.where(running, new[:, 0], ZERO)
        state = np.where(running[:, None], new, state)
    return outputs, state
