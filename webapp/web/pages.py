"""The network pages, and those that show a run outside the app: the embed and the slides."""

from functools import cache
from typing import Any

from flask import Blueprint, render_template, request
from msgspec.structs import replace

from webapp import limits
from webapp.drawing.poster import poster
from webapp.drawing.typeset import mathml
from webapp.engine.activations import ACTIVATIONS
from webapp.explain.cells import VIEWS
from webapp.explain.links import link_to
from webapp.explain.notation import STYLES
from webapp.explain.recipe import Page, StoryboardRequest, Viewport
from webapp.explain.storyboard import storyboard
from webapp.models.catalogue import TITLES, shipped

OPENING = "The food is good."
# The stage in a window of 1280×720, with the arithmetic closed.
LAPTOP_STAGE, PHONE_STAGE = Viewport(1232, 452), Viewport(366, 440)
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
# By the names of the models that they are for.
OWN_EXAMPLES = {
    "topics": [
        "What is my bank balance?",
        "Book me a flight to Rome",
        "How long do I boil an egg?",
    ],
    "names": ["mar", "li", "zu", ""],
    "lecture-writer": ["the food", "not", ""],
    "reviews-writer": ["The food was", "The service", "I would not", ""],
    "tags tags-both-ways": ["Study the map.", "Study is hard.", "Name your price."],
}
FAMILY_EXAMPLES = {
    "Let it invent a name": "names",
    "Let it write a review": "reviews-writer",
    "Tag each word, reading both ways": "tags-both-ways",
    "Stack two layers": "lecture-stacked",
}

_DEMO: dict[str, object] = {"target": 1, "rate": 0.1}
_EXPLODING = _DEMO | {"model": "demo-exploding", "sentence": "food " + "the food " * 6 + "good"}
# Each opens on a beat of its own: the gradient's chart, or the update.
GRADIENT_EXAMPLES = {
    "Vanishing gradient": _DEMO
    | {"model": "demo-vanishing", "sentence": "good food" + " the food" * 6, "beat": 119},
    "Exploding gradient": _EXPLODING | {"beat": 119},
    "Exploding, with clipping": _EXPLODING | {"clip": 1, "beat": 120},
}

blueprint = Blueprint("pages", __name__)


@blueprint.get("/")
def recurrent() -> str:
    return render_template("network.html", **_network_page("recurrent"))


@blueprint.get("/feedforward")
def feedforward() -> str:
    return render_template("network.html", **_network_page("feedforward"))


@blueprint.get("/embed")
def embed_page() -> str:
    return render_template(
        "embed.html", page=request.args.get("network", "recurrent"), sentence=OPENING
    )


@blueprint.get("/slides")
def slides_page() -> str:
    return render_template(
        "slides/page.html", page=request.args.get("network", "recurrent"), sentence=OPENING
    )


@cache
def _network_page(page: Page) -> dict[str, Any]:
    """The first beat comes with the HTML, so nothing visible waits for Plotly."""
    request = StoryboardRequest(page=page, sentence=OPENING, beats=[0], viewport=LAPTOP_STAGE)
    opening = storyboard(request)
    (first,) = opening.frames
    (on_a_phone,) = storyboard(replace(request, viewport=PHONE_STAGE)).frames
    models = [
        (name, title, bool(shipped(name).lexicon.vocabulary))
        for name, title in TITLES.items()
        if bool(shipped(name).network.cell) == (page == "recurrent")
    ]
    return {
        "page": page,
        "sentence": OPENING,
        "examples": EXAMPLES[page],
        "gradient_examples": [
            (title, link_to("recurrent", state | {"backward": 1, "arithmetic": 1}))
            for title, state in GRADIENT_EXAMPLES.items()
        ],
        "own_examples": OWN_EXAMPLES,
        "family_examples": [
            (title, link_to("recurrent", {"model": name}))
            for title, name in FAMILY_EXAMPLES.items()
        ],
        "models": models,
        "first": first,
        "outline": opening.outline,
        "posters": {"wide": poster(first.picture), "narrow": poster(on_a_phone.picture)},
        "customise": {
            "cells": VIEWS,
            "activations": list(ACTIVATIONS),
            "notations": [(style, [*map(mathml, style.formulas)]) for style in STYLES.values()],
            "limits": limits,
        },
        "most_slides": limits.SLIDES,
        "most_sentences": limits.RECORDED_SENTENCES,
        "most_recorded_beats": limits.RECORDED_BEATS,
    }
