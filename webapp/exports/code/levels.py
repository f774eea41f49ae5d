"""A network as the frameworks see it, where two directions make one layer."""

from typing import NamedTuple

import numpy as np

from webapp.engine.layers import Cell, Embedding, Layer
from webapp.engine.run import Summary
from webapp.engine.values import Array
from webapp.runs.checked import CheckedRun


class Named(NamedTuple):
    """A layer, its number, and the variables that hold its arrays."""

    layer: Layer
    number: int
    names: list[str]


class Level(NamedTuple):
    """One layer, or a forward one and then its backward partner."""

    sides: list[Named]
    # The variables `h0`, … and their numbers; nothing when it starts from zeros.
    first_state: dict[str, Array]
    # What it passes on in place of every step, if it is the last recurrent one and does so.
    summary: Summary | None

    @property
    def layer(self) -> Layer:
        """The forward layer."""
        return self.sides[0].layer

    @property
    def both_ways(self) -> bool:
        """Whether it has a backward layer too."""
        return len(self.sides) == 2


def levels(run: CheckedRun) -> list[Level]:
    """Lowest first. They hold the stored weights, whichever notation the run is in."""
    network = run.model.network
    groups: list[list[Named]] = []
    for number, layer in enumerate(network.layers, 1):
        if not layer.backward:
            groups.append([])
        groups[-1].append(Named(layer, number, _names(run, layer, number)))
    found = []
    for sides in groups:
        is_top = sides[-1].number == network.depth_in_time
        first_state = _first_state(run) if is_top else {}
        summary = network.summary if is_top and not network.every_step else None
        found.append(Level(sides, first_state, summary))
    return found


def _names(run: CheckedRun, layer: Layer, number: int) -> list[str]:
    if isinstance(layer, Embedding):
        return ["E"]
    if isinstance(layer, Cell) and len(run.passes) == 1:
        return list(layer.arrays)
    return [f"{key}{number}" for key in layer.arrays]


def _first_state(run: CheckedRun) -> dict[str, Array]:
    if not any(part.any() for part in run.first_state.values()):
        return {}
    cell = run.passes[-1].cell
    zeros = np.zeros(cell.units)
    return {f"{name}0": run.first_state.get(name, zeros) for name in cell.state_names}
