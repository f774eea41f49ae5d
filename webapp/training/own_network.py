"""The user's own network as a start, and what would have to change for it to fit the rows."""

from dataclasses import dataclass, field, replace

import numpy as np

from webapp import limits
from webapp.datasets.labels import spell
from webapp.engine.layers import Dense
from webapp.engine.network import Network
from webapp.models.model import Model
from webapp.training.fitted import afresh
from webapp.training.opinions import agreement
from webapp.training.starting_points import AGREEMENT, Readiness, StartingPoint, output_layer
from webapp.training.survey import Survey

_MOST_NAMED = 4


@dataclass
class Fit:
    """An origin, and how its outputs stand to the data's classes."""

    origin: StartingPoint
    # The model's class for each of the data's.
    units: list[int]
    # Changes that the user must see before training starts.
    changes: list[str] = field(default_factory=list)
    # Whether the model's classes and the data's are as many, but have different names.
    names_differ: bool = False


def fit_own(
    model: Model, survey: Survey, rng: np.random.Generator, *, random: bool, keep_names: bool
) -> Fit:
    """It is only fine-tuned if it sorts the rows already."""
    classes = survey.classes
    fit = Fit(_starting_point(model, rng, random=random), list(range(len(classes))))
    if not model.lexicon.vocabulary:
        fit.changes.append(
            f"Your network reads {model.network.layers[0].width:,} numbers, but these rows are "
            "sentences. Starting trains a copy that reads words instead."
        )
    if _tells_apart(model.network, len(classes)):
        _name_classes(fit, classes, keep_names=keep_names)
        reads = fit.origin.knows_words and model.lexicon.vocabulary
        if reads and agreement(model, survey, fit.units) >= AGREEMENT:
            fit.origin.readiness = Readiness.TRAINED
    else:
        _replace_output(fit, classes, rng)
    return fit


def _starting_point(model: Model, rng: np.random.Generator, *, random: bool) -> StartingPoint:
    if random:
        note = "Starts from random weights, in the shape of your network."
        return StartingPoint(
            replace(model, network=afresh(model.network, rng)), Readiness.UNTRAINED, [note]
        )
    notes = ["Starts from your network’s own weights, edits included."]
    return StartingPoint(model, Readiness.UNTRAINED, notes, knows_words=not model.untrained)


def _tells_apart(network: Network, classes: int) -> bool:
    last = network.layers[-1]
    if not isinstance(last, Dense):
        return False
    if last.activation == "sigmoid":
        return last.units == 1 and classes == 2
    return last.activation == "softmax" and last.units == classes


def _name_classes(fit: Fit, classes: list[str], *, keep_names: bool) -> None:
    """The same names in another order or letter case are the same classes."""
    model = fit.origin.model
    own = [spell(label) for label in model.labels]
    if sorted(own) == sorted(classes):
        fit.units = [own.index(name) for name in classes]
        return
    fit.names_differ = bool(own)
    if own and keep_names:
        pairs = zip(model.labels, classes, strict=True)
        meanings = [f"“{label}” for the rows labelled “{name}”" for label, name in pairs]
        fit.changes.append(f"Your network would learn to say {_listed(meanings)}.")
    else:
        fit.origin.model = replace(model, labels=classes)


def _replace_output(fit: Fit, classes: list[str], rng: np.random.Generator) -> None:
    origin, model = fit.origin, fit.origin.model
    layers = list(model.network.layers)
    if isinstance(layers[-1], Dense):
        width = layers.pop().width
    else:
        width = layers[-1].units * (2 if layers[-1].backward else 1)
    layers.append(output_layer(width, len(classes), rng))
    limits.check(len(layers), limits.LAYERS, "With an output layer, the network", "layers")
    origin.model = replace(model, network=Network(layers), labels=classes)
    wanted = _listed([f"“{name}”" for name in classes])
    if model.labels:
        own = _listed([f"“{label}”" for label in model.labels])
        fit.changes.append(f"A new output layer for {wanted} would replace yours for {own}.")
    else:
        fit.changes.append(f"It would get a new output layer, for {wanted}.")


def _listed(items: list[str]) -> str:
    if len(items) > _MOST_NAMED:
        items = [*items[: _MOST_NAMED - 1], f"{len(items) - _MOST_NAMED + 1} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
