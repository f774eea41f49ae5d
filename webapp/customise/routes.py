"""A recipe's network after a step of descent, and as a file."""

import msgspec

from webapp.explain.recipe import Recipe
from webapp.explain.running import model_of
from webapp.explain.stories import build_story
from webapp.explain.update import Update, fits_link, update, updated_model
from webapp.models.format import ModelFile, dump


def descend(recipe: Recipe) -> Update:
    recipe = msgspec.structs.replace(recipe, backward=True)
    story = build_story(recipe, model_of(recipe).model)
    if fits_link(story):
        return update(story)
    return updated_model(story, model_of(msgspec.structs.replace(recipe, cut=False)).model)


def save(recipe: Recipe) -> ModelFile:
    return dump(model_of(recipe).model)
