"""The matrices that can be pasted over, and the edits that a paste makes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from webapp.drawing.typeset import plain
from webapp.engine.layers import Block, GatedCell
from webapp.engine.values import Array
from webapp.errors import Refusal
from webapp.explain.restated import signs
from webapp.explain.story import Story
from webapp.models.format import written
from webapp.text.matrices import parse_pasted

ROLES = {"W": "Input weights", "U": "Loop weights", "b": "Biases"}


class Part(NamedTuple):
    """Stored weights: the address of their corner, and the sign that each is shown with."""

    place: str
    signs: Array


class Target(NamedTuple):
    """A matrix as the notation prints it. Stored, its parts lie one under the other."""

    title: str
    parts: list[Part]
    flip: bool

    @property
    def place(self) -> str:
        """What the page calls it: for a single weight, its address."""
        return "+".join(part.place for part in self.parts)

    @property
    def shape(self) -> tuple[int, int]:
        """Its rows and columns as printed."""
        inputs, units = sum(len(part.signs) for part in self.parts), self.parts[0].signs.shape[1]
        return (units, inputs) if self.flip else (inputs, units)

    def fits(self, rows: int, columns: int) -> bool:
        """A vector may be a row or a column."""
        return (rows, columns) == self.shape or ((columns, rows) == self.shape and 1 in self.shape)

    def edits(self, text: str) -> list[str]:
        """The edits that store a pasted matrix."""
        numbers = np.array(parse_pasted(text, self.fits))
        if not self.fits(*numbers.shape):
            cure = "Paste the whole matrix."
            if numbers.shape == self.shape[::-1]:
                cure = "Transpose it, or switch the notation."
            elif numbers.size >= self.shape[0] * self.shape[1]:
                cure = "Choose another matrix, or change the sizes under Network."
            raise Refusal(
                f"What you pasted is {written(numbers.shape)}, but {self.title} is "
                f"{written(self.shape)} in this notation. {cure}"
            )
        numbers = numbers.reshape(self.shape)
        rest, edits = numbers.T if self.flip else numbers, []
        for part in self.parts:
            block, rest = np.split(rest, [len(part.signs)])
            rows = (block * part.signs + 0.0).tolist()  # adding zero turns −0 into 0
            typed = ";".join(" ".join(repr(n).removesuffix(".0") for n in row) for row in rows)
            edits.append(f"{part.place}:{typed}")
        return edits


def targets(story: Story) -> list[Target]:
    """Each weight, then any that the book prints as one, then a cell's gates all together."""
    return [target for k in range(len(story.layers)) for target in _of_layer(story, k + 1)]


def _of_layer(story: Story, number: int) -> Iterator[Target]:
    notation, layer = story.notation, story.layers[number - 1]
    style, shown = notation.style, signs(layer, notation.letters(number))
    blocks = {key: Block(key) for key in layer.arrays} | layer.blocks()

    def target(title: str, names: tuple[str, ...], *, flip: bool) -> Target:
        parts = [Part(f"{number}.{name}.0.0.0", blocks[name].of(shown)) for name in names]
        return Target(f"{title} of layer {number}", parts, flip)

    for name, weight in story.run.weights[number - 1].items():
        yield target(plain(notation.symbol(weight)), (name,), flip=style.flips(weight))
    if story.run.pass_of(number):
        for names, symbol in notation.letters(number).joined.items():
            yield target(plain(symbol), names, flip=style.turns_matrices)
    if isinstance(layer, GatedCell):
        gates = ", ".join(plain(notation.letter(number, gate)) for gate in layer.gates)
        for key, role in ROLES.items():
            yield target(f"{role} ({gates})", (key,), flip=style.columns)
