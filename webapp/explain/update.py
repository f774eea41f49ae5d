"""One step of gradient descent on the story's own example, as edits that a link can carry."""

from typing import NamedTuple

import msgspec
import numpy as np

from webapp.engine.training import SGD, Gradients, norm
from webapp.engine.values import Array, Role
from webapp.errors import Refusal
from webapp.explain.story import Story
from webapp.models.edits import copied
from webapp.models.format import ModelFile, dump
from webapp.models.model import Model
from webapp.runs.derived import gradient_key
from webapp.runs.terms import Number

# Past this many characters of edits, an update replaces the earlier ones that it overwrites.
LONG_LINK = 20_000
# Written out, more weights than this would pass the 2 MB that a browser allows an address.
MOST_IN_LINK = 80_000
UPDATED = ", updated"


class Update(msgspec.Struct):
    """The recipe's edits with the update added; or the whole model, if no link could hold it."""

    edits: list[str]
    model: ModelFile | None = None


class Step(NamedTuple):
    """The model after an update, the gradient's length, and what clipping scaled it by."""

    model: Model
    length: float
    scale: float


class Move(NamedTuple):
    """One weight as the notation shows it, its gradient, and what the update adds to it."""

    weight: Number
    gradient: Number
    change: float


def largest_moves(story: Story, scale: float, most: int) -> list[Move]:
    """The weights that an update changes most, the largest change first."""
    moves = []
    for W in (weight for layer in story.run.weights for weight in layer.values()):
        if story.recipe.cut and W.role is Role.LOOP_WEIGHTS:
            continue
        gradient = story.get(*gradient_key(W))
        sizes = np.abs(gradient.matrix())
        moved = np.flatnonzero(sizes)
        for place in moved[np.argsort(-sizes.flat[moved], kind="stable")[:most]].tolist():
            cell = Number(gradient, *divmod(place, sizes.shape[1]))
            change = -story.recipe.rate * scale * cell.amount
            moves.append(Move(cell._replace(value=W), cell, change))
    return sorted(moves, key=lambda move: -abs(move.change))[:most]


def _gradients(story: Story) -> Gradients:
    """A cut loop stays cut."""
    if story.backward is None:
        raise Refusal("There is no loss to lower here. Use a sigmoid or softmax output.")
    cut = {"U"} if story.recipe.cut else set()
    return [
        {key: g for key, g in layer.items() if key not in cut} for layer in story.backward.gradients
    ]


def descend(story: Story, stored: Model | None = None) -> Step:
    """Take the step on a copy of the story's model, or of the same as it is `stored`."""
    model, gradients = copied(stored or story.run.model), _gradients(story)
    optimiser = SGD(story.recipe.rate, story.recipe.clip or None)
    optimiser.update(model.network, gradients)
    return Step(model, norm(gradients), optimiser.scale(gradients))


def fits_link(story: Story) -> bool:
    """Whether `update` can write all that changes as edits."""
    return sum(g.values.size for layer in _gradients(story) for g in layer.values()) <= MOST_IN_LINK


def updated_model(story: Story, uncut: Model) -> Update:
    """The update as a model of its own, which has the edits so far in it."""
    model = descend(story, uncut).model
    model.name = model.name and model.name.removesuffix(UPDATED) + UPDATED
    return Update([], dump(model))


def update(story: Story) -> Update:
    """The new weights, written out, so that a link never has to train anything."""
    layers = descend(story).model.network.layers
    parts: dict[str, str] = {}
    for number, (layer, gradients) in enumerate(zip(layers, _gradients(story), strict=True), 1):
        for key, (_, rows) in gradients.items():
            array = layer.arrays[key].reshape(-1, layer.arrays[key].shape[-1])
            blocks = {0: array} if rows is None else {row: array[[row]] for row in rows.tolist()}
            parts |= {f"{number}.{key}.0.{row}.0": _written(block) for row, block in blocks.items()}
    edits = story.recipe.edits
    if sum(map(len, edits)) > LONG_LINK:
        edits = [kept for edit in edits if (kept := _outliving(edit, parts))]
    return Update([*edits, "|".join(f"{place}:{numbers}" for place, numbers in parts.items())])


def _written(block: Array) -> str:
    return ";".join(" ".join(f"{n:.10g}" for n in row) for row in block.tolist())


def _outliving(edit: str, parts: dict[str, str]) -> str:
    """An edit without those parts that the new ones cover."""

    def covered(part: str) -> bool:
        place, _, numbers = part.partition(":")
        return place in parts and numbers.count(";") <= parts[place].count(";")

    return "|".join(part for part in edit.split("|") if not covered(part))
