"""Weights and the optimiser's memory as one vector, which travels as 32-bit floats."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from webapp import limits
from webapp.engine.activations import ACTIVATIONS
from webapp.engine.layers import Cell, Dense, Embedding
from webapp.engine.network import LAYER_TYPES, Network
from webapp.engine.training import SGD, Adam, Gradients
from webapp.engine.values import Array, Gradient
from webapp.errors import Refusal
from webapp.models.word_vectors import word_source
from webapp.training.plan import Borrowed, LayerPlan, Learning, Writing

WIRE = np.dtype("<f4")
DAMAGED = "The run does not fit its network. Press Reset and start again."


def describe(network: Network) -> list[LayerPlan]:
    """The network's layers without their numbers."""
    return [
        LayerPlan(
            layer.kind,
            layer.activation,
            {key: list(array.shape) for key, array in layer.arrays.items()},
            backward=layer.backward,
        )
        for layer in network.layers
    ]


def pack(network: Network) -> bytes:
    """The memory of a run that has not begun: weights alone."""
    arrays = [array for layer in network.layers for array in layer.arrays.values()]
    with np.errstate(over="ignore"):
        packed = np.concatenate(arrays, axis=None).astype(WIRE)
    if not np.isfinite(packed).all():
        raise Refusal("This network has weights too large to train. Make them smaller.")
    return packed.tobytes()


class Checkpoint:
    """The learned weights and the optimiser's running means, all views of `numbers`.

    `network` is what reads sentences: the learned weights, with the borrowed words' rows added.
    """

    def __init__(self, plan: Learning, packed: bytes, steps: int = 0) -> None:
        _check(plan.layers, writes=plan.writing is not None)
        weights = sum(math.prod(shape) for layer in plan.layers for shape in layer.shapes.values())
        size = weights * (3 if plan.optimiser == "adam" else 1)
        if len(packed) not in {weights * WIRE.itemsize, size * WIRE.itemsize}:
            raise Refusal(DAMAGED)
        given = np.frombuffer(packed, WIRE)
        if not np.isfinite(given).all():
            raise Refusal(DAMAGED)
        self.numbers = np.zeros(size)
        self.numbers[: len(given)] = given
        self.weights = self.numbers[:weights]
        self._used = 0
        self._learned = Network(
            [
                LAYER_TYPES[layer.type](
                    {key: self._take(*shape) for key, shape in layer.shapes.items()},
                    layer.activation,
                    layer.backward,
                )
                for layer in plan.layers
            ],
            every_step=plan.writing is not None,
        )
        self.network = _with_borrowed(self._learned, plan.borrowed)
        if plan.writing:
            _check_writer(self.network, plan.writing)
        paces = {number: layer.pace for number, layer in enumerate(plan.layers)}
        self.optimiser = SGD(plan.rate, steps=steps, paces=paces)
        if plan.optimiser == "adam":
            moments = {
                (number, key): self._take(2, *shape)
                for number, layer in enumerate(plan.layers)
                for key, shape in layer.shapes.items()
            }
            self.optimiser = Adam(plan.rate, clip=1.0, steps=steps, paces=paces, moments=moments)

    def descend(self, gradients: Gradients, rate: float) -> None:
        """Take a step in the learned weights."""
        values, rows = gradients[0]["W"]
        if rows is not None:
            learned = rows < self._learned.layers[0].width
            gradients[0]["W"] = Gradient(values[learned], rows[learned])
        self.optimiser.rate = rate
        self.optimiser.update(self._learned, gradients)

    def set_to(self, numbers: NDArray[np.float32]) -> None:
        """Replace all the numbers, and let `network` see them."""
        self.numbers[:] = numbers
        learned = self._learned.layers[0].arrays["W"]
        self.network.layers[0].arrays["W"][: len(learned)] = learned

    def _take(self, *shape: int) -> Array:
        start, self._used = self._used, self._used + math.prod(shape)
        return self.numbers[start : self._used].reshape(shape)


def _with_borrowed(network: Network, borrowed: Borrowed | None) -> Network:
    if borrowed is None:
        return network
    first, *rest = network.layers
    table = word_source(borrowed.source).network.layers[0].arrays["W"]
    fits = table.shape[1] == first.arrays["W"].shape[1] and not network.both_ways
    if not fits or max(borrowed.places, default=0) >= len(table):
        raise Refusal(DAMAGED)
    vectors = np.vstack([first.arrays["W"], table[borrowed.places]])
    return replace(network, layers=[replace(first, arrays=first.arrays | {"W": vectors}), *rest])


def _check(layers: list[LayerPlan], *, writes: bool) -> None:
    width = 0
    if not 0 < len(layers) <= limits.LAYERS:
        raise Refusal(DAMAGED)
    for number, layer in enumerate(layers, 1):
        kind, W = LAYER_TYPES.get(layer.type), layer.shapes.get("W", [])
        if kind is None or layer.activation not in ACTIVATIONS or len(W) != 2:
            raise Refusal(DAMAGED)
        if layer.backward and not (issubclass(kind, Cell) and _has_partner(layers, number)):
            raise Refusal(DAMAGED)
        units = W[1] // kind.gate_count
        allowed = kind.shapes(W[0] if layer.backward else width or W[0], units)
        fits = allowed.keys() == layer.shapes.keys() and all(
            tuple(shape) in allowed[key] for key, shape in layer.shapes.items()
        )
        most = limits.OUTPUT_UNITS if writes and number == len(layers) else limits.UNITS
        if not fits or units > most or (width and kind is Embedding):
            raise Refusal(DAMAGED)
        # The arrays lie in this order, whatever the JSON's was.
        layer.shapes = {key: layer.shapes[key] for key in allowed}
        width = 2 * units if layer.backward else units
    if kind is not Dense or layer.activation != ("sigmoid" if width == 1 else "softmax"):
        raise Refusal(DAMAGED)


def _has_partner(layers: list[LayerPlan], number: int) -> bool:
    """Whether a forward layer of the same type and size comes before this one."""
    if number == 1:
        return False
    partner, layer = layers[number - 2 : number]
    is_alike = (partner.type, partner.shapes["W"]) == (layer.type, layer.shapes["W"])
    return is_alike and not partner.backward


def _check_writer(network: Network, writing: Writing) -> None:
    tokens = len(writing.vocabulary)
    fits = network.layers[0].width == network.layers[-1].units == tokens > max(1, writing.end)
    if not fits or not network.cell or network.both_ways:
        raise Refusal(DAMAGED)
