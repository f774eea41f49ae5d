"""Every matrix and bias, the way round that the notation writes it."""

from typing import Any, NamedTuple

import numpy as np

from webapp.engine.values import Array, Weight
from webapp.explain.address import address
from webapp.explain.palette import tone
from webapp.explain.story import Story
from webapp.explain.typeset import mathml, plain
from webapp.explain.wording import number
from webapp.explain.working.grids import written
from webapp.models.format import written as shape_text

MOST_ROWS, MOST_COLUMNS = 8, 5


class Matrix(NamedTuple):
    """A weight as it is displayed: `flip` turns the stored rows into columns."""

    weight: Weight
    symbol: str
    flip: bool

    @property
    def place(self) -> str:
        """The address of its top left corner."""
        return address(self.weight, 0, 0)

    @property
    def shown(self) -> Array:
        """Its numbers, as displayed."""
        return self.weight.data.T if self.flip else self.weight.data

    @property
    def title(self) -> str:
        """Its name in plain text."""
        return f"{plain(self.symbol)} of layer {self.weight.layer}"


def matrices(story: Story, *, joined: bool = False) -> list[Matrix]:
    """The network's weights; if `joined`, also the arrays that hold all of a cell's gates."""
    notation, found = story.notation, []
    for k, (layer, weights) in enumerate(zip(story.layers, story.reading.run.weights, strict=True)):
        named = [(weight, notation.symbol(weight)) for weight in weights.values()]
        named += [
            (Weight(k + 1, key, np.atleast_2d(array)), f"{key} (all gates)")
            for key, array in layer.arrays.items()
            if joined and key not in weights
        ]
        for weight, symbol in named:
            found.append(Matrix(weight, symbol, notation.style.flips(weight)))
    return found


def context(story: Story) -> dict[str, Any]:
    """A table for each weight, cut to its top left corner when it is large."""
    return {"tables": [_table(story, matrix) for matrix in matrices(story)]}


def _table(story: Story, matrix: Matrix) -> dict[str, Any]:
    weight, corner = matrix.weight, matrix.shown[:MOST_ROWS, :MOST_COLUMNS]
    scale = max(1.0, float(np.abs(corner).max()))
    rows = [
        [
            (address(weight, *((j, i) if matrix.flip else (i, j))), tone(corner[i, j], scale), text)
            for j, text in enumerate(line)
        ]
        for i, line in enumerate(written(weight, corner.tolist()))
    ]
    words = []
    if weight.layer == 1 and weight.name.startswith("W"):
        words = story.reading.model.lexicon.vocabulary[: corner.shape[matrix.flip]]
    summary = ""
    if corner.size < weight.data.size:
        low, high = number(weight.data.min(), 2), number(weight.data.max(), 2)
        summary = f"The top left of {weight.data.size:,} numbers, which run from {low} to {high}."
    return {
        "matrix": matrix,
        "symbol": mathml(matrix.symbol),
        "shape": shape_text(matrix.shown.shape),
        "rows": rows,
        "words": words,
        "summary": summary,
    }
