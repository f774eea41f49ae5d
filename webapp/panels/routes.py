"""A panel of the drawer, filled in from a recipe."""

from importlib import import_module

import msgspec

from webapp.explain.recipe import Recipe
from webapp.explain.running import model_of
from webapp.explain.stories import build_story
from webapp.templating import render


class FilledPanel(msgspec.Struct):
    """What the drawer shows."""

    html: str


def fill(recipe: Recipe, name: str) -> FilledPanel:
    """`name` is one of `PANELS`."""
    panel = import_module(f"webapp.panels.{name}")
    story = build_story(recipe, model_of(recipe).model)
    return FilledPanel(render(f"panels/{name}.html", **panel.context(story)))
