"""A sentence for each unit: what it responds to, and which answer it counts towards."""

from webapp.drawing.wording import listing, number, quote
from webapp.models.model import Model
from webapp.runs.responses import Response, responses


def portraits(model: Model) -> list[list[str]]:
    """By layer and unit. Layer 0 is the input, which has none."""
    return [[], *([portrait(model, unit) for unit in layer] for layer in responses(model))]


def portrait(model: Model, response: Response) -> str:
    """One unit in words."""
    up, down = _inputs(model, response.up), _inputs(model, response.down)
    if up and down:
        pushed = f"Pushed up by {up}, down by {down}"
    elif up:
        pushed = f"Pushed up by {up}"
    elif down:
        pushed = f"Pushed down by {down}"
    elif model.lexicon.vocabulary:
        pushed = f"No common {model.lexicon.noun} moves it alone"
    else:
        pushed = "No input moves it alone"
    if response.vote is None:
        return f"{pushed}."
    name, weight = quote(model.class_name(response.vote.favours), 16), number(response.vote.weight)
    said = f"{pushed}; its output weight, {weight}, favours {name}."
    if response.outvoted_on is None:
        return said
    return f"{said} On {_inputs(model, [response.outvoted_on])} alone, other units outvote it."


def _inputs(model: Model, places: list[int]) -> str:
    if not places:
        return ""
    if model.lexicon.vocabulary:
        return listing([model.lexicon.shown(place) for place in places])
    return " and ".join(f"input {place + 1}" for place in places)
