"""The page that sets runs side by side."""

from flask import Blueprint, render_template

from webapp import limits
from webapp.memory.task import Task
from webapp.models.catalogue import TITLES, shipped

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
CELL_EXAMPLES = {
    "Only the five words": OPENING[0],
    "A change of mind": "the room was lovely at first, but the service was slow and rude",
    "An early opinion": "awful, we ordered the soup and the fish and a bottle of water",
}
# Settings of the sliders on gradient flow.
PRESETS = {
    "The RNN’s loop": {
        "vanishing": {"loop": 0.5},
        "holding": {"loop": 1.25},
        "exploding": {"loop": 3},
    },
    "The gates": {"half open": {"bias": 0}, "wide open": {"bias": 3}},
}

blueprint = Blueprint("compare", __name__)


@blueprint.get("/compare")
def page() -> str:
    models = {
        name: title
        for name, title in TITLES.items()
        if shipped(name).lexicon.vocabulary and shipped(name).is_plain
    }
    return render_template(
        "compare.html",
        page="compare",
        sentences=OPENING,
        examples=EXAMPLES,
        cell_examples=CELL_EXAMPLES,
        models=models,
        recurrent=[name for name in models if shipped(name).network.cell],
        limits=limits,
        task=Task(),
        presets=PRESETS,
    )
