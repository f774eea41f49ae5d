"""The network as its equations, in NumPy."""

import re

from webapp.engine.layers import Cell, Embedding
from webapp.explain.cells import VIEWS
from webapp.explain.story import Story
from webapp.exports.code.listing import EMBEDDING, assemble, first_state, function, names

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


def program(story: Story) -> str:
    """The source text."""
    body, helpers = [], []
    for number, layer in enumerate(story.layers, 1):
        if isinstance(layer, Embedding):
            body += [EMBEDDING, "x = x @ E"]
        elif isinstance(layer, Cell):
            body += loop(story, layer, "np")
            helpers.append(step(layer))
        else:
            W, b = names(layer, number)
            body.append(f"x = {layer.activation}(x @ {W} + {b})")
    helpers += definitions(ACTIVATIONS, body + helpers)
    return assemble(story, ["import numpy as np"], helpers, [*body, "return x"])


def loop(story: Story, cell: Cell, library: str, weights: str = "W, U, b") -> list[str]:
    """Lines that take `step` through the rows of x, and leave the last state in x."""
    state = ", ".join(cell.state_names)
    given = first_state(story)
    starts = [
        f"{name} = {library}." + (f"asarray({name}0)" if given else f"zeros({cell.units})")
        for name in cell.state_names
    ]
    return [
        *starts,
        "for row in x:  # one time step",
        f"    {state} = step(row, {state}, {weights})",
        f"x = {cell.output_name}[None]  # the last state",
    ]


def step(cell: Cell) -> str:
    """The function that computes one time step."""
    state = ", ".join(cell.state_names)
    lines = VIEWS[cell.kind].code.step(cell)
    units = ["H = len(U)"] if re.search(r"\bH\b", "\n".join(lines)) else []
    return function(f"step(x, {state}, W, U, b)", [*units, *lines, f"return {state}"])


def definitions(activations: dict[str, list[str]], code: list[str]) -> list[str]:
    """A function for each activation that the code calls."""
    called = set(re.findall(r"(?<![.\w])(\w+)\(", "\n".join(code)))
    return [function(f"{name}(z)", body) for name, body in activations.items() if name in called]
