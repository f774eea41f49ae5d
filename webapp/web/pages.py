"""The HTML pages."""

from functools import cache
from typing import Any

from flask import Blueprint, render_template

from webapp.explain.palette import THEMES, colours
from webapp.explain.request import Page, StoryboardRequest
from webapp.explain.storyboard import storyboard
from webapp.explain.svg import SANS, SERIF, svg
from webapp.models.catalogue import TITLES, shipped

OPENING = "The food is good."
EXAMPLES: dict[Page, list[str]] = {
    "recurrent": [
        "The food is not good",
        "The food is bad, not good",
        "I didn’t love this film",
        "Slow start, but a brilliant lecture",
    ],
    "feedforward": [
        "The food is bad",
        "The food is good, not bad",
        "The food is bad, not good",
        "Friendly staff and delicious pizza",
    ],
}

blueprint = Blueprint("pages", __name__)


@blueprint.app_context_processor
def _look() -> dict[str, Any]:
    return {"themes": {theme: colours(theme) for theme in THEMES}, "sans": SANS, "serif": SERIF}


@blueprint.get("/")
def recurrent() -> str:
    return render_template("network.html", **_network_page("recurrent"))


@blueprint.get("/feedforward")
def feedforward() -> str:
    return render_template("network.html", **_network_page("feedforward"))


@cache
def _network_page(page: Page) -> dict[str, Any]:
    """The opening picture comes with the HTML, so that nothing visible waits for Plotly."""
    (first,) = storyboard(StoryboardRequest(page=page, sentence=OPENING, beats=[0])).frames
    models = [
        (name, title, bool(shipped(name).lexicon.vocabulary))
        for name, title in TITLES.items()
        if bool(shipped(name).network.cell) == (page == "recurrent")
    ]
    return {
        "page": page,
        "sentence": OPENING,
        "examples": EXAMPLES[page],
        "models": models,
        "first": first,
        "poster": svg(first.picture),
    }
