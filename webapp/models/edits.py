"""Changes to a network, each a short text, so that an edited model travels in a link.

- `1.U.0.2.1:0.5` sets the weight at that address.
- `1.U.0.0.0:1 2;3 4` sets a block of weights whose top left corner is there.
- `2.activation:relu` sets a layer's activation.
- Several of these joined by `|` are one edit, and are undone together.
"""

from dataclasses import replace

import numpy as np

from webapp import limits
from webapp.engine.activations import ACTIVATIONS
from webapp.engine.layers import Block, Cell, Embedding, Layer
from webapp.errors import Refusal
from webapp.models.address import Address
from webapp.models.model import Model
from webapp.text.matrices import parse_matrix


def edited(model: Model, edits: list[str], *, cut: bool = False) -> Model:
    """A copy of the model with the edits made in order. `cut` zeroes the feedback weights."""
    if not edits and not cut:
        return model
    model = copied(model)
    _apply(model.network.layers, edits)
    if model.writes and model.network.layers[-1].activation != "softmax":
        raise Refusal("A writer draws from its output, so that must stay a softmax.")
    model.untrained = model.untrained and _keeps_random_weights(model, edits)
    for layer in model.network.layers:
        if cut and isinstance(layer, Cell):
            layer.arrays["U"][:] = 0.0
    return model


def copied(model: Model) -> Model:
    """The same model with weights of its own, which are safe to change."""
    layers = [
        replace(layer, arrays={key: array.copy() for key, array in layer.arrays.items()})
        for layer in model.network.layers
    ]
    return replace(model, network=replace(model.network, layers=layers))


def _apply(layers: list[Layer], edits: list[str]) -> None:
    text, owner, numbers = "|".join(edits), "The list of edits", 0
    limits.check(len(text), limits.EDIT_CHARACTERS, owner, "characters")
    parts = text.split("|") if edits else []
    limits.check(len(parts), limits.EDIT_PARTS, owner, "parts")
    for part in parts:
        place, _, setting = part.partition(":")
        if place.endswith(".activation"):
            _set_activation(layers, place.removesuffix(".activation"), setting)
        else:
            numbers += _set_weights(layers, Address.parse(place), setting)
            limits.check(numbers, limits.EDITED_NUMBERS, owner, "or more numbers")


def _keeps_random_weights(model: Model, edits: list[str]) -> bool:
    """Whether any drawn weight outlasts the edits. Biases are not drawn at random.

    An edit of several parts is a step of descent, which leaves the weights nearly as random.
    """
    layers = copied(model).network.layers
    drawn = [array for layer in layers for key, array in layer.arrays.items() if key != "b"]
    for array in drawn:
        array[:] = np.nan
    _apply(layers, [edit for edit in edits if "|" not in edit])
    return any(np.isnan(array).any() for array in drawn)


def _set_activation(layers: list[Layer], number: str, activation: str) -> None:
    layer = {str(k): layer for k, layer in enumerate(layers, 1)}.get(number)
    if layer is None or isinstance(layer, Embedding) or activation not in ACTIVATIONS:
        raise Refusal(
            f"Layer {number[:9]} of this network cannot take the activation “{activation[:20]}”."
        )
    layer.activation = activation


def _set_weights(layers: list[Layer], at: Address, setting: str) -> int:
    """Returns how many were set."""
    layer = layers[at.layer - 1] if 1 <= at.layer <= len(layers) else None
    blocks = {} if layer is None else {key: Block(key) for key in layer.arrays} | layer.blocks()
    if layer is None or at.name not in blocks:
        raise Refusal(f"An edit names {at.name} of layer {at.layer}, which this network lacks.")
    weights = blocks[at.name].of(layer.arrays)
    numbers = np.array(parse_matrix(setting, "The edit"))
    rows, columns = numbers.shape
    part = weights[at.row : at.row + rows, at.column : at.column + columns]
    if part.shape != numbers.shape:
        raise Refusal(
            f"An edit reaches row {at.row + rows} and column {at.column + columns} of {at.name} in "
            f"layer {at.layer}, which is only {weights.shape[0]}×{weights.shape[1]}."
        )
    part[:] = numbers
    return numbers.size
