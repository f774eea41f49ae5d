"""What each of PyTorch's computing operations does, in the terms of a graph.

A rule is given the graph and then the operation's own arguments, under PyTorch's names for them.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from webapp.engine.cells.gru import GRU
from webapp.engine.cells.lstm import LSTM
from webapp.engine.cells.rnn import SimpleRNN
from webapp.engine.layers import Cell
from webapp.importers.tracing import refusals
from webapp.importers.tracing.cells import run_through, stored_weights
from webapp.importers.tracing.graph import Graph
from webapp.importers.tracing.nodes import Codes, Numbers, Tensor, Traced

Rule = Callable[..., Any]
# For each of PyTorch's cells: ours, its activation, and the order of its gates.
CELLS: dict[str, tuple[type[Cell], str, str]] = {
    "rnn_tanh": (SimpleRNN, "tanh", ""),
    "rnn_relu": (SimpleRNN, "relu", ""),
    "gru": (GRU, "tanh", "rzn"),
    "lstm": (LSTM, "tanh", "ifgo"),
}


def _tensor(value: Any) -> Tensor:
    return value if isinstance(value, Traced) else np.asarray(value)


def _weights(*arrays: Tensor) -> list[Numbers]:
    constants = [array for array in arrays if not isinstance(array, Traced)]
    if len(constants) < len(arrays):
        raise refusals.attention()
    return constants


def _binary(method: Callable[[Graph, Tensor, Tensor], Traced], *, swapped: bool = False) -> Rule:
    def rule(graph: Graph, x: Any, other: Any) -> Traced:
        a, b = (other, x) if swapped else (x, other)
        return method(graph, _tensor(a), _tensor(b))

    return rule


def _comparison(name: str) -> Rule:
    def rule(graph: Graph, x: Any, other: Any) -> Numbers:
        return graph.compare(name, getattr(operator, name), _tensor(x), _tensor(other))

    return rule


def _activation(name: str) -> Rule:
    def rule(graph: Graph, x: Traced, inplace: bool = False) -> Traced:  # noqa: ARG001
        return graph.activate(name, x)

    return rule


def _softmax(name: str) -> Rule:
    def rule(graph: Graph, x: Traced, dim: int | None = None, *_: Any, **__: Any) -> Traced:
        usual = 0 if len(x.shape) in (0, 1, 3) else 1
        return graph.activate(name, x, usual if dim is None else dim)

    return rule


def _total(*, mean: bool) -> Rule:
    def rule(graph: Graph, x: Traced, dim: Any = None, keepdim: bool = False) -> Traced:
        axes = range(len(x.shape)) if dim is None else np.atleast_1d(dim)
        return graph.total(x, list(map(int, axes)), keep=keepdim, mean=mean)

    return rule


def _average_pool(graph: Graph, x: Traced, size: Any, *_: Any, **__: Any) -> Traced:
    if np.ravel(size).tolist() != [x.shape[-1]]:
        raise refusals.unknown_operation("avg_pool1d")
    return graph.total(x, [-1], keep=True, mean=True)


def _adaptive_average_pool(graph: Graph, x: Traced, output_size: Any) -> Traced:
    return _average_pool(graph, x, x.shape[-1] * np.ravel(output_size))


def _linear(graph: Graph, x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Traced:
    product = graph.matmul(x, _weights(weight)[0].T)
    return product if bias is None else graph.add(product, bias)


def _addmm(graph: Graph, bias: Tensor, mat1: Tensor, mat2: Tensor) -> Traced:
    is_traced = isinstance(mat1, Traced) or isinstance(mat2, Traced)
    product = graph.matmul(mat1, mat2) if is_traced else np.matmul(*_weights(mat1, mat2))
    return graph.add(product, bias)


def _embedding(
    graph: Graph,
    x: Traced,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,  # noqa: ARG001
    *_: Any,
    **__: Any,
) -> Traced:
    (table,) = _weights(weight)
    row = None if padding_idx is None else padding_idx % len(table)
    return graph.look_up(x, table, row)


def _one_hot(graph: Graph, x: Traced, num_classes: int = -1) -> Traced:
    if num_classes < 1:
        raise refusals.cannot("makes one-hot rows of no fixed width", "Give it `num_classes`.")
    return graph.one_hot(x, num_classes)


def _masked_fill(graph: Graph, x: Tensor, mask: Tensor, value: Any) -> Traced:
    return graph.choose(mask, _tensor(value), x)


def _where(graph: Graph, condition: Tensor, x: Any, other: Any) -> Traced:
    return graph.choose(condition, _tensor(x), _tensor(other))


def _state(graph: Graph, hx: Any) -> Codes:
    """From h, or from (h, c), to (..., h and c, units)."""
    parts = hx if isinstance(hx, list | tuple) else [hx]
    return np.stack([graph.codes(part) for part in parts], axis=-2)


def _parts(state: Codes) -> list[Traced]:
    return [Traced(part) for part in np.moveaxis(state, -2, 0)]


def _cell(name: str) -> Rule:
    def rule(graph: Graph, x: Tensor, hx: Any, *arrays: Tensor | None) -> list[Traced]:
        weights = stored_weights(*CELLS[name], _weights(*(a for a in arrays if a is not None)))
        return _parts(graph.step(weights, graph.codes(x), _state(graph, hx), backward=False))

    return rule


def _layers(name: str) -> Rule:
    def rule(graph: Graph, x: Tensor, *rest: Any) -> list[Traced]:
        # The steps of one packed sentence lie in a row, and how many run at each comes second.
        if is_packed := len(x.shape) == 2:
            sizes, hx, arrays, has_bias, layers, _, _, both_ways = rest
            if (sizes != 1).any():
                raise refusals.cannot("makes several sequences out of one input")
            batch_first, steps = False, graph.codes(x)[:, None]
        else:
            hx, arrays, has_bias, layers, _, _, both_ways, batch_first = rest
            steps = graph.codes(x).swapaxes(0, 1) if batch_first else graph.codes(x)
        each, sides = 4 if has_bias else 2, 2 if both_ways else 1
        if len(arrays) != each * sides * layers:
            raise refusals.cannot("has an LSTM with proj_size", "Train it without `proj_size`.")
        first, last, lengths = _state(graph, hx), [], np.array([len(steps)])
        for layer in range(layers):
            outputs = []
            for side in range(sides):
                k = layer * sides + side
                weights = stored_weights(*CELLS[name], _weights(*arrays[k * each : (k + 1) * each]))
                output, state = run_through(
                    graph, weights, steps, first[k], lengths, backward=side == 1
                )
                outputs.append(output)
                last.append(state)
            steps = np.concatenate(outputs, axis=-1)
        output = steps[:, 0] if is_packed else steps.swapaxes(0, 1) if batch_first else steps
        return [Traced(output), *_parts(np.stack(last))]

    return rule


RULES: dict[str, Rule] = {
    **dict.fromkeys(("add", "radd", "iadd"), _binary(Graph.add)),
    **dict.fromkeys(("sub", "isub", "subtract"), _binary(Graph.subtract)),
    **dict.fromkeys(("mul", "rmul", "imul", "multiply"), _binary(Graph.multiply)),
    **dict.fromkeys(("div", "idiv", "truediv", "itruediv", "divide"), _binary(Graph.divide)),
    **dict.fromkeys(("matmul", "mm", "mv", "bmm"), _binary(Graph.matmul)),
    "rsub": _binary(Graph.subtract, swapped=True),
    "rmatmul": _binary(Graph.matmul, swapped=True),
    **{name: _comparison(name) for name in ("eq", "ne", "gt", "ge", "lt", "le")},
    **{name: _activation(name) for name in ("relu", "tanh", "sigmoid")},
    **{name: _softmax(name) for name in ("softmax", "log_softmax")},
    **{name: _layers(name) for name in CELLS},
    **{f"{name}_cell": _cell(name) for name in CELLS},
    "log": Graph.logarithm,
    "sum": _total(mean=False),
    "mean": _total(mean=True),
    "avg_pool1d": _average_pool,
    "adaptive_avg_pool1d": _adaptive_average_pool,
    "linear": _linear,
    "addmm": _addmm,
    "embedding": _embedding,
    "one_hot": _one_hot,
    "masked_fill": _masked_fill,
    "where": _where,
}
