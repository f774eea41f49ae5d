"""The page that sets runs side by side, and the route that it draws from."""

from flask import Blueprint, Response, render_template

from webapp.explain.compare.sentences import ComparisonRequest, compare
from webapp.models.catalogue import TITLES, shipped
from webapp.web.http import read, reply

OPENING = ("the food is good, not bad", "the food is bad, not good")
EXAMPLES = {
    "Same words, other order": OPENING,
    "One more word": ("the food is good", "the food is not good"),
    "Either side of “but”": ("slow start, but a great film", "great start, but a slow film"),
    "Long ago": (
        "awful, and then we paid and walked back to the station to take the train home",
        "superb, and then we paid and walked back to the station to take the train home",
    ),
}

blueprint = Blueprint("compare", __name__)


@blueprint.get("/compare")
def page() -> str:
    models = {name: title for name, title in TITLES.items() if shipped(name).lexicon.vocabulary}
    return render_template(
        "compare.html", page="compare", sentences=OPENING, examples=EXAMPLES, models=models
    )


@blueprint.post("/api/compare")
def draw() -> Response:
    return reply(compare(read(ComparisonRequest)))
