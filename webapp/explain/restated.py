"""A run made by a book's own equations, where its cell is ours with some weights negated.

The tape then holds the book's numbers, so nothing that draws them needs to know. The model and
the gradients that update it keep their stored signs.
"""

from dataclasses import dataclass

import numpy as np

from webapp.engine.layers import Layer
from webapp.engine.network import Network
from webapp.engine.training import Gradients
from webapp.engine.values import Array, Value
from webapp.explain.cells import VIEWS
from webapp.explain.notation import Letters
from webapp.explain.recipe import NotationName
from webapp.runs.checked import CheckedRun


@dataclass(eq=False)
class _Restated(CheckedRun):
    letters: Letters

    def gradients(self, loss: Value) -> Gradients:
        """Run the backward pass, and give the stored weights' gradients."""
        gradients = super().gradients(loss)
        for layer, by_key in zip(self.layers, gradients, strict=True):
            _negate({key: g.values for key, g in by_key.items()}, layer, self.letters)
        return gradients


def restated(run: CheckedRun, notation: NotationName) -> CheckedRun:
    """The run as the notation computes it. Its states and outputs are the same."""
    network = run.model.network
    if (cell := network.cell) is None:
        return run
    letters = VIEWS[cell.kind].symbols[notation][cell.variant]
    if letters.equations is None:
        return run
    arrays = {key: array.copy() for key, array in cell.arrays.items()}
    _negate(arrays, cell, letters)
    books = letters.equations(arrays, cell.activation)
    network = Network([books if layer is cell else layer for layer in network.layers])
    if run.rows is None:
        again = network.read([[token.index for token in run.words]], run.first_state)
    else:
        again = network.feed(run.rows, run.first_state)
    return _Restated(
        **vars(again),
        model=run.model,
        tokens=run.tokens,
        rows=run.rows,
        first_state=run.first_state,
        following=run.following,
        letters=letters,
    )


def signs(layer: Layer, letters: Letters) -> dict[str, Array]:
    """For each stored weight, −1 if the notation shows its opposite, and otherwise 1."""
    ones = {key: np.ones_like(array) for key, array in layer.arrays.items()}
    _negate(ones, layer, letters)
    return ones


def _negate(arrays: dict[str, Array], layer: Layer, letters: Letters) -> None:
    for name, block in layer.blocks().items():
        if name in letters.negated:
            block.of(arrays)[:] = 0.0 - block.of(arrays)  # a plain minus would make −0
