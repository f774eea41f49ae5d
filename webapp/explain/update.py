"""One step of gradient descent on the story's own example, as edits that a link can carry."""

from typing import NamedTuple

import msgspec

from webapp.engine.training import SGD, Gradients, norm
from webapp.engine.values import Array
from webapp.errors import Refusal
from webapp.explain.story import Story
from webapp.models.edits import copied
from webapp.models.model import Model

# Past this many characters of edits, an update replaces the earlier ones that it overwrites.
LONG_LINK = 20_000


class Update(msgspec.Struct):
    """The recipe's edits with the update added."""

    edits: list[str]


class Step(NamedTuple):
    """The model after an update, the gradient's length, and what clipping scaled it by."""

    model: Model
    length: float
    scale: float


def _gradients(story: Story) -> Gradients:
    """A cut loop stays cut."""
    if story.backward is None:
        raise Refusal("There is no loss to lower here. Use a sigmoid or softmax output.")
    cut = {"U"} if story.recipe.cut else set()
    return [
        {key: g for key, g in layer.items() if key not in cut} for layer in story.backward.gradients
    ]


def descend(story: Story) -> Step:
    """Take the step on a copy of the model."""
    model, gradients = copied(story.run.model), _gradients(story)
    optimiser = SGD(story.recipe.rate, story.recipe.clip or None)
    optimiser.update(model.network, gradients)
    return Step(model, norm(gradients), optimiser.scale(gradients))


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
