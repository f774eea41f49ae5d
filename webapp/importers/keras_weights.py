"""The layers that have weights: what their settings say of them, and then their arrays."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from webapp import limits
from webapp.engine.layers import Layer, Shape
from webapp.engine.network import LAYER_TYPES
from webapp.engine.values import Array
from webapp.importers.keras_chain import KerasLayer
from webapp.importers.wording import check_weights, damaged, quoted


class Stored(NamedTuple):
    """An array that has not been read yet."""

    shape: Shape
    read: Callable[[], Array]


@dataclass
class Planned:
    """One of our layers, before its weights are read."""

    source: KerasLayer
    kind: str
    units: int
    activation: str = "linear"
    has_bias: bool = True
    # A GRU that resets after the product has two rows of biases.
    bias_rows: int = 1
    backward: bool = False
    # It only carries an activation that has no dense layer of its own to go into.
    is_identity: bool = False

    @property
    def keys(self) -> list[str]:
        """The arrays that Keras stores for it, in their order."""
        keys = LAYER_TYPES[self.kind].shapes(1, 1)
        return [] if self.is_identity else [key for key in keys if key != "b" or self.has_bias]


# Finds the stored arrays of each planned layer.
Store = Callable[[list[Planned]], list[list[Stored]]]


def shared_out(arrays: list[Stored], plan: list[Planned]) -> list[list[Stored]]:
    """One Keras layer's arrays, among those of ours that it becomes."""
    rest = iter(arrays)
    return [list(islice(rest, len(planned.keys))) for planned in plan]


def layers_of(plan: list[Planned], store: Store) -> list[Layer]:
    """Nothing is read until every shape has been found right, and within the limits."""
    limits.check(len(plan), limits.LAYERS, "The model", "layers")
    for planned in plan:
        is_output = planned is plan[-1] and planned.kind == "dense"
        most = limits.OUTPUT_UNITS if is_output else limits.UNITS
        limits.check(planned.units, most, planned.source.title, "units")
    weighted = [planned for planned in plan if planned.keys]
    found = store(weighted)
    total = sum(_checked_size(*pair) for pair in zip(weighted, found, strict=True))
    total += sum(planned.units**2 for planned in plan if planned.is_identity)
    check_weights(total)
    arrays = iter(found)
    return [_layer(planned, next(arrays) if planned.keys else []) for planned in plan]


def _shapes(planned: Planned, width: int) -> dict[str, Shape]:
    allowed = LAYER_TYPES[planned.kind].shapes(width, planned.units)
    return {key: shapes[0 if planned.bias_rows == 2 else -1] for key, shapes in allowed.items()}


def _checked_size(planned: Planned, arrays: list[Stored]) -> int:
    found = [array.shape for array in arrays]
    width = found[0][0] if found and found[0] else 0
    shapes = _shapes(planned, width)
    if width < 1 or found != [shapes[key] for key in planned.keys]:
        raise damaged(f"the weights of {quoted(planned.source.names[-1])} do not fit its settings")
    return sum(map(math.prod, found))


def _layer(planned: Planned, stored: list[Stored]) -> Layer:
    arrays = {key: array.read() for key, array in zip(planned.keys, stored, strict=True)}
    if planned.is_identity:
        arrays["W"] = np.eye(planned.units)
    for key, shape in _shapes(planned, len(arrays["W"])).items():
        if key not in arrays:
            arrays[key] = np.zeros(shape)
    return LAYER_TYPES[planned.kind](arrays, planned.activation, planned.backward)
