"""The drawer's panels: `POST /api/panel/NAME` fills `templates/panels/NAME.html` from a recipe.

The values come from `context(story)` in `webapp/explain/panels/NAME.py`.
"""

from importlib import import_module
from pkgutil import iter_modules

from flask import Blueprint, Response, abort, render_template

from webapp import panels
from webapp.explain.recipe import Recipe
from webapp.explain.running import model_of
from webapp.explain.stories import build_story
from webapp.web.http import read, reply

PANELS = {
    module.name: import_module(f"{panels.__name__}.{module.name}").context
    for module in iter_modules(panels.__path__)
}

blueprint = Blueprint("panels", __name__)


@blueprint.post("/api/panel/<name>")
def panel(name: str) -> Response:
    if name not in PANELS:
        abort(404)
    recipe = read(Recipe)
    story = build_story(recipe, model_of(recipe).model)
    return reply({"html": render_template(f"panels/{name}.html", **PANELS[name](story))})
