"""A network's layers as the columns of its diagram."""

from typing import NamedTuple

import numpy as np

from webapp.drawing.wording import count
from webapp.engine.layers import Cell, Embedding, Layer
from webapp.engine.network import Network
from webapp.engine.values import Array


class Level(NamedTuple):
    """One column. Its weights are (from, to), with NaN where there is no wire."""

    W: Array
    U: Array | None
    # Only where each unit has exactly one.
    biases: Array | None
    # What it is called, in full and then more briefly.
    titles: tuple[str, ...]

    @property
    def units(self) -> int:
        """How many neurons are drawn."""
        return int(self.W.shape[1])


def levels_of(network: Network, shown: list[int]) -> list[Level]:
    """Two directions share a column. A writer's output has only the tokens that are `shown`."""
    levels: list[Level] = []
    for layer in network.layers:
        level = _level(layer)
        levels.append(_both_ways(levels.pop(), level, layer) if layer.backward else level)
    if network.every_step:
        last = network.layers[-1].arrays
        levels[-1] = Level(last["W"][:, shown], None, last["b"][shown], ())
    return levels


def _level(layer: Layer) -> Level:
    U = layer.strongest("U") if isinstance(layer, Cell) else None
    biases = layer.arrays.get("b") if layer.gate_count == 1 else None
    return Level(layer.strongest("W"), U, biases, _titles(layer))


def _both_ways(forward: Level, backward: Level, layer: Layer) -> Level:
    """The forward units over the backward ones. Neither remembers the other's state."""
    units, kind = layer.units, layer.kind.upper()
    U = np.full((2 * units, 2 * units), np.nan)
    U[:units, :units], U[units:, units:] = forward.U, backward.U
    biases = None
    if forward.biases is not None and backward.biases is not None:
        biases = np.concatenate([forward.biases, backward.biases])
    titles = (f"{units} {kind} units each way", f"{units} {kind} each way", f"2×{units} {kind}")
    return Level(np.hstack([forward.W, backward.W]), U, biases, titles)


def _titles(layer: Layer) -> tuple[str, str]:
    if isinstance(layer, Embedding):
        return f"vector of {layer.units}", "vector"
    kind = layer.kind.upper() if isinstance(layer, Cell) else "hidden"
    return count(layer.units, f"{kind} unit"), f"{layer.units} {kind}"
