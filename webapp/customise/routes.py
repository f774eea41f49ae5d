"""A recipe's network after a step of descent, and as a file."""

import msgspec

from webapp.explain.recipe import Recipe
from webapp.explain.running import model_of
from webapp.explain.stories import build_story
from webapp.explain.update import Update, update
from webapp.models.format import ModelFile, dump


def descend(recipe: Recipe) -> Update:
    recipe = msgspec.structs.replace(recipe, backward=True)
    return update(build_story(recipe, model_of(recipe).model))


def save(recipe: Recipe) -> ModelFile:
    return dump(model_of(recipe).model)
