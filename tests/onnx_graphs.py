"""Small ONNX graphs, built by hand."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

WIDTH, UNITS = 3, 4
GATES = {"RNN": 1, "GRU": 3, "LSTM": 4}
node = helper.make_node


def declared(name, shape=None, kind=TensorProto.FLOAT):
    return helper.make_tensor_value_info(name, kind, shape)


def weights(*shape):
    return np.random.default_rng(shape).normal(size=shape).astype(np.float32)


def file_of(nodes, arrays, inputs=None, opset=20):
    """It reads x, which is (steps, 1, WIDTH) unless `inputs` says otherwise, and gives y."""
    stored = [
        array if isinstance(array, TensorProto) else numpy_helper.from_array(np.array(array), name)
        for name, array in arrays.items()
    ]
    inputs = inputs or [declared("x", ["steps", 1, WIDTH])]
    graph = helper.make_graph(nodes, "graph", inputs, [declared("y")], stored)
    opsets = [helper.make_opsetid("", opset)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=10).SerializeToString()


def recurrent(kind, more=(), arrays=None, inputs=None, *, every_step=False, **settings):
    """One layer, with its directions side by side. `more` names its inputs after B."""
    sides, rows = 2 if settings.get("direction") == "bidirectional" else 1, GATES[kind] * UNITS
    stored = {
        "W": weights(sides, rows, WIDTH),
        "R": weights(sides, rows, UNITS),
        "B": weights(sides, 2 * rows),
        "shape": [-1, sides * UNITS],
    }
    nodes = [
        node(kind, ["x", "W", "R", "B", *more], ["Y", "h"], hidden_size=UNITS, **settings),
        node("Reshape", ["Y" if every_step else "h", "shape"], ["y"]),
    ]
    return file_of(nodes, stored | (arrays or {}), inputs)


def scanned():
    """A simple RNN as a Scan, with a softmax at every step."""
    step = [
        node("Gemm", ["row", "W", "b"], ["word"], transB=1, alpha=0.5, beta=2.0),
        node("MatMul", ["old", "U"], ["memory"]),
        node("Sum", ["word", "memory"], ["z"]),
        node("Tanh", ["z"], ["new"]),
        node("Identity", ["new"], ["out"]),
    ]
    ends = [declared("old"), declared("row")], [declared("new"), declared("out")]
    body = helper.make_graph(step, "step", *ends)
    nodes = [
        node("Scan", ["zeros", "x"], ["last", "all"], body=body, num_scan_inputs=1),
        node("MatMul", ["all", "V"], ["scores"]),
        node("Softmax", ["scores"], ["y"]),
    ]
    arrays = {"W": weights(UNITS, WIDTH), "U": weights(UNITS, UNITS), "b": weights(UNITS)}
    zeros = np.zeros((1, UNITS), np.float32)
    return file_of(nodes, arrays | {"V": weights(UNITS, 2), "zeros": zeros})


def endless(inner=()):
    """A loop with no end, which may hold more nodes."""
    ends = ["turn", "goes", "old"], ["goes", "new"]
    nodes = [*inner, node("Identity", [inner[-1].output[0] if inner else "old"], ["new"])]
    return helper.make_graph(nodes, "body", *(list(map(declared, names)) for names in ends))
