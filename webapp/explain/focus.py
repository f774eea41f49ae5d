"""Which units and which example are in view, when there are too many to draw them all."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from webapp.engine.values import Role, Weight
from webapp.models.address import Address
from webapp.runs.checked import CheckedRun
from webapp.runs.derivatives import find_source
from webapp.runs.prominence import ranking
from webapp.runs.shares import onward_weights


class Focus:
    """What matters most in a run, with the numbers that the user has pinned brought forward."""

    def __init__(self, run: CheckedRun, pinned: tuple[Address, ...]) -> None:
        self._run = run
        # Latest first. A pin can outlast its number, and then stands for its unit alone.
        self._pins = [(at, find_source(run, at.layer, at.name, at.step)) for at in pinned[::-1]]
        self._rankings: dict[int, list[int]] = {}

    def ranking(self, layer: int) -> list[int]:
        """A layer's units, those that matter most for this input first."""
        if layer not in self._rankings:
            run = self._run
            onward = onward_weights(run, layer)
            ranked = ranking([run.signal(layer, step) for step in run.steps_of(layer)], onward)
            self._rankings[layer] = list(dict.fromkeys(self.pinned_units(layer) + ranked))
        return self._rankings[layer]

    def pinned_units(self, layer: int) -> list[int]:
        """Those of a layer, the latest first."""
        width = self._run.width(layer)
        return [unit for at, unit in self._units() if at == layer and unit < width]

    @cached_property
    def example(self) -> int:
        """Which of several examples the stage shows: the one last picked, or else the fullest."""
        inputs = self._run.rows
        usual = 0 if inputs is None else int(np.count_nonzero(inputs, axis=1).argmax())
        rows = (
            at.row
            for at, value in self._pins
            if not isinstance(value, Weight) and not (value and value.role is Role.LOSS)
        )
        return min(next(rows, usual), len(self._run.order) - 1)

    def _units(self) -> Iterator[tuple[int, int]]:
        """The layer and unit of each pinned number. A weight pins both its ends."""
        for at, value in self._pins:
            yield at.layer, at.column
            if value and value.role is Role.INPUT_WEIGHTS:
                yield self._run.source(at.layer), at.row
            elif value and value.role is Role.LOOP_WEIGHTS:
                yield at.layer, at.row
