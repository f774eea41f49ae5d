"""Why an activation? Without one, dense layers are a single matrix and bias."""

from typing import Any

import numpy as np

from webapp.drawing.typeset import mathml
from webapp.drawing.wording import precise
from webapp.engine.layers import Dense, Layer
from webapp.engine.network import Network
from webapp.engine.values import Array
from webapp.explain.story import Story
from webapp.runs.operations import ACTIVATION_WORDS

MOST_INPUTS, MOST_OUTPUTS = 6, 3


def collapsed(layers: list[Layer]) -> Dense:
    """One layer that does the work of several, of which all but the last are linear."""
    W, b = layers[0].arrays["W"], layers[0].arrays["b"]
    with np.errstate(all="ignore"):
        for layer in layers[1:]:
            W, b = W @ layer.arrays["W"], b @ layer.arrays["W"] + layer.arrays["b"]
    return Dense({"W": W, "b": b}, layers[-1].activation)


def context(story: Story) -> dict[str, Any]:
    """The edits that would let the dense layers collapse, or else the layer that they make."""
    numbered = {k: layer for k, layer in enumerate(story.layers, 1) if isinstance(layer, Dense)}
    layers: list[Layer] = list(numbered.values())
    bent = [k for k in list(numbered)[:-1] if numbered[k].activation != "linear"]
    if len(layers) < 2 or bent:
        names = dict.fromkeys(ACTIVATION_WORDS[numbered[k].activation].title for k in bent)
        edits = " ".join(f"{k}.activation:linear" for k in bent)
        return {"layers": len(layers), "edits": edits, "activations": " and ".join(names)}
    one, first = collapsed(layers), min(numbered)
    output = (
        Network([one])
        .feed(story.run.into(first, story.run.output.step).matrix())
        .outputs[story.focus.example]
    )
    if not all(np.isfinite(array).all() for array in (output, *one.arrays.values())):
        return {"layers": len(layers), "overflows": True}
    rows, heads = _inputs(story, first, one.width)
    style = story.notation.style
    return {
        "layers": len(layers),
        "formulas": _formulas(story, list(numbered)),
        "rows": [(h, _written(one.arrays["W"][k])) for k, h in zip(rows, heads, strict=True)],
        "bias": _written(one.arrays["b"]),
        "outputs": (_written(story.run.output.data[story.focus.example]), _written(output)),
        "inputs": one.width,
        "units": one.units,
        "transposed": style.turns_matrices,
        "last": "" if one.activation == "linear" else ACTIVATION_WORDS[one.activation].title,
    }


def _written(row: Array) -> list[str]:
    return [precise(value) for value in row[:MOST_OUTPUTS].tolist()]


def _inputs(story: Story, layer: int, width: int) -> tuple[list[int], list[str]]:
    """The rows of the matrix to show, and their names. Of many words, the sentence's."""
    rows = list(range(min(width, MOST_INPUTS)))
    if layer > 1 or not story.words:
        return rows, [f"input {row + 1}" for row in rows]
    if width > MOST_INPUTS:
        used = dict.fromkeys(word.index for word in story.words if word.index >= 0)
        rows = list(used)[:MOST_INPUTS] or rows
    return rows, [story.run.model.lexicon.vocabulary[row] for row in rows]


def _formulas(story: Story, numbers: list[int]) -> list[list[str]]:
    """W and b in terms of the layers' own, in pieces between which a line may break."""
    notation, weights = story.notation, story.run.weights
    Ws, bs = ([notation.symbol(weights[k - 1][name]) for k in numbers] for name in "Wb")
    terms: list[str] = []
    for k, b in enumerate(bs):
        term = b
        for W in Ws[k + 1 :]:
            term = notation.product(f"{{{term}}}", W)
        terms.append("{}+" + term if terms else term)
    if notation.style.turns_matrices:
        Ws.reverse()
    return [[mathml(tex) for tex in line] for line in (["W^{*}=", *Ws], ["b^{*}=", *terms])]
