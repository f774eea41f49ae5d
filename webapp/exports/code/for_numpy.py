"""The network as its equations, in NumPy."""

from webapp.engine.layers import Cell, Embedding
from webapp.exports.code.levels import levels
from webapp.exports.code.listing import EMBEDDING, Framework, assemble
from webapp.exports.code.literals import function
from webapp.exports.code.loops import Loops, activations_called
from webapp.runs.checked import CheckedRun

ACTIVATIONS = {
    "linear": ["return z"],
    "sigmoid": ["# 1 / (1 + e^-z), without overflow", "return np.exp(-np.logaddexp(0, -z))"],
    "tanh": ["return np.tanh(z)"],
    "relu": ["return np.maximum(z, 0)"],
    "softmax": [
        "powers = np.exp(z - z.max(axis=-1, keepdims=True))",
        "return powers / powers.sum(axis=-1, keepdims=True)",
    ],
}


def program(run: CheckedRun) -> str:
    """The source text."""
    body, loops = [], Loops("np", turned="[::-1]")
    for level in levels(run):
        if isinstance(level.layer, Embedding):
            body += [EMBEDDING, "x = x @ E"]
        elif isinstance(level.layer, Cell):
            body += loops.through(level, [", ".join(side.names) for side in level.sides])
        else:
            W, b = level.sides[0].names
            body.append(f"x = {level.layer.activation}(x @ {W} + {b})")
    definitions = [function("predict(x)", [*body, "return x"]), *loops.functions()]
    definitions += activations_called(ACTIVATIONS, definitions)
    return assemble(run, Framework("import numpy as np", definitions))
