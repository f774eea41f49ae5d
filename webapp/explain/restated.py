"""A run made by a book's own equations, where its cell is ours with some weights negated.

The tape then holds the book's numbers, so nothing that draws them needs to know. The model and
the gradients that update it keep their stored signs.
"""

from dataclasses import dataclass, replace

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
    letters: dict[int, Letters]

    def gradients(self, loss: Value) -> Gradients:
        """Run the backward pass, and give the stored weights' gradients."""
        gradients = super().gradients(loss)
        for number, letters in self.letters.items():
            arrays = {key: g.values for key, g in gradients[number - 1].items()}
            _negate(arrays, self.layers[number - 1], letters)
        return gradients


def letters_of(network: Network, notation: NotationName) -> dict[int, Letters]:
    """How the notation writes each recurrent layer, by the layer's number."""
    return {
        layer: VIEWS[cell.kind].symbols[notation][cell.variant]
        for layer, cell, _ in network.passes(0)
    }


def restated(run: CheckedRun, notation: NotationName) -> CheckedRun:
    """The run as the notation computes it. Its states and outputs are the same."""
    letters = letters_of(run.model.network, notation)
    if not any(each.equations for each in letters.values()):
        return run
    layers = list(run.layers)
    for number, cell, _ in run.passes:
        if equations := letters[number].equations:
            arrays = {key: array.copy() for key, array in cell.arrays.items()}
            _negate(arrays, cell, letters[number])
            layers[number - 1] = equations(arrays, cell.activation, cell.backward)
    network = replace(run.model.network, layers=layers)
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
        how=run.how,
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
