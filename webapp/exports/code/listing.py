"""What the programs share: the input, the weights and the last lines.

Users' words enter only as string literals, never in names or comments.
"""

from pprint import pformat
from textwrap import indent

import numpy as np

from webapp.engine.layers import Cell, Embedding, Layer
from webapp.engine.values import Array
from webapp.explain.story import Story

LONGEST_VOCABULARY = 20
EMBEDDING = "# An embedding: a one-hot row picks its word's vector."


def names(layer: Layer, number: int) -> list[str]:
    """The variables that hold a layer's arrays."""
    if isinstance(layer, Embedding):
        return ["E"]
    return [key if isinstance(layer, Cell) else f"{key}{number}" for key in layer.arrays]


def first_state(story: Story) -> dict[str, Array]:
    """The variables `h0`, … and their numbers; nothing when the run starts from zeros."""
    if not story.run.recurrent:
        return {}
    layer, cell, _ = story.run.passes[-1]
    state = {f"{name}0": story.run.values[layer, name, 0].data[0] for name in cell.state_names}
    return state if any(part.any() for part in state.values()) else {}


def assemble(story: Story, imports: list[str], helpers: list[str], body: list[str]) -> str:
    """A whole program around the body of `forward(x)`, which comes first to be read first."""
    rows = _rows_kept(story)
    expected = story.run.outputs.round(6).tolist()
    sections = [
        "\n".join(imports),
        function("forward(x)", body),
        *helpers,
        "\n\n".join([_input(story, rows), *_weights(story, rows)]),
        "y = forward(x)\nprint(y.round(6).tolist())\n"
        + indent(f"Unrolled gives\n{pformat(expected, compact=True)}", "# "),
    ]
    return "\n\n\n".join(sections) + "\n"


def function(signature: str, body: list[str]) -> str:
    """A function's definition."""
    return f"def {signature}:\n" + indent("\n".join(body), "    ")


def _rows_kept(story: Story) -> list[int]:
    """The rows of the first matrix to write out."""
    width = story.layers[0].width
    if not story.words or width <= LONGEST_VOCABULARY:
        return list(range(width))
    return list(dict.fromkeys(word.index for word in story.words if word.index >= 0)) or [0]


def _input(story: Story, rows: list[int]) -> str:
    if not story.words:
        steps = story.run.steps_of(0)
        x = np.concatenate([story.run.signal(0, step).data for step in steps])
        each = "time step" if story.run.recurrent else "example"
        return f"# A row for each {each}.\n{_array('x', x)}"
    vocabulary = story.run.model.lexicon.vocabulary
    words = [vocabulary[word.index] if word.index >= 0 else word.word for word in story.words]
    lines = [
        "# The sentence, without stop words.",
        _assign("words = ", words),
        _assign("vocabulary = ", [vocabulary[row] for row in rows]),
        "# A one-hot row for each word. An unknown word is all zeros.",
        "x = np.array([[float(word == known) for known in vocabulary] for word in words])",
    ]
    if len(rows) < len(vocabulary):
        lines[2:2] = [
            f"# The model knows {len(vocabulary):,} words. Only the rows that this sentence uses",
            "# are kept, here and in the first matrix.",
        ]
    if not story.run.recurrent:
        lines.append("x = x.sum(axis=0, keepdims=True)  # word counts: the order is lost")
    return "\n".join(lines)


def _weights(story: Story, rows: list[int]) -> list[str]:
    sections = []
    for number, layer in enumerate(story.layers, 1):
        arrays = dict(layer.arrays)
        if number == 1:
            arrays["W"] = arrays["W"][rows]
        named = dict(zip(names(layer, number), arrays.values(), strict=True))
        if isinstance(layer, Cell):
            named |= first_state(story)
        lines = [_array(name, array) for name, array in named.items()]
        title = f"# Layer {number}: {layer.kind}. Matrices are [from][to]."
        sections.append("\n".join([title, *lines]))
    return sections


def _array(name: str, array: Array) -> str:
    if array.ndim == 1:
        return _assign(f"{name} = np.array(", array.tolist()) + ")"
    return f"{name} = np.array([\n" + "".join(f"    {row},\n" for row in array.tolist()) + "])"


def _assign(start: str, items: list[str] | list[float]) -> str:
    lines = pformat(items, width=88 - len(start), compact=True).split("\n")
    return start + f"\n{' ' * len(start)}".join(lines)
