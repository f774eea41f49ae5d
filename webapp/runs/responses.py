"""What each unit responds to: found by giving the network one word, or one input, at a time."""

from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from webapp import limits
from webapp.engine.layers import Dense
from webapp.engine.network import Network
from webapp.engine.values import Array
from webapp.models.model import Model

# A trained vocabulary lists its commonest words first, and only so many are tried.
WORDS_TRIED = 400
NAMED = 2
# A push counts from this size, and from this share of the unit's strongest push either way.
LEAST_PUSH, LEAST_SHARE = 0.02, 0.25


class Vote(NamedTuple):
    """The class that a unit's high value counts towards, and its weight to that output."""

    favours: int
    weight: float


class Response(NamedTuple):
    """The inputs that move a unit furthest from where an input of zeros leaves it."""

    up: list[int]
    down: list[int]
    vote: Vote | None
    # The input that moves it most, if that moves the answer against its vote.
    outvoted_on: int | None


# A model that has been run is never changed: an edit makes another.
_MEASURED: WeakKeyDictionary[Model, list[list[Response]]] = WeakKeyDictionary()


def responses(model: Model) -> list[list[Response]]:
    """For each layer from the first, a response for each unit."""
    if model not in _MEASURED:
        _MEASURED[model] = _measured(model)
    return _MEASURED[model]


def _measured(model: Model) -> list[list[Response]]:
    network = model.network
    if network.layers[-1].units > limits.UNITS:
        # Thousands of outputs have their names, and need no portraits.
        hidden = replace(model, network=replace(network, layers=network.layers[:-1]))
        return [*(_measured(hidden) if hidden.network.layers else []), []]
    tried = min(network.layers[0].width, WORDS_TRIED)
    # The last example is an unknown word, which is all zeros.
    run = replace(network, padding=None).read([[place] for place in [*range(tried), -1]])
    answers = run.output.data[np.argsort(run.order)]
    found = []
    for layer in range(1, len(network.layers) + 1):
        signal = run.signal(layer, run.steps_of(layer)[0]).data[np.argsort(run.order)]
        with np.errstate(all="ignore"):
            pushes = np.nan_to_num(signal[:-1] - signal[-1]).T
        votes = _votes(network, layer, run.classes)
        against = [_outvoted(*each, answers) for each in zip(pushes, votes, strict=True)]
        if network.padding:
            # Tried without its padding, the network gives other answers.
            against = [None] * len(against)
        found.append(
            list(
                map(Response, _strongest(pushes), _strongest(-pushes), votes, against, strict=True)
            )
        )
    return found


def _strongest(pushes: Array) -> list[list[int]]:
    """For each row of (units, inputs), the places of its largest pushes upward."""
    least = np.maximum(LEAST_PUSH, LEAST_SHARE * np.abs(pushes).max(axis=1))
    units = np.arange(len(pushes))
    left = pushes.copy()
    found: list[list[int]] = [[] for _ in units]
    for _ in range(NAMED):
        best = left.argmax(axis=1)
        for unit in np.flatnonzero(left[units, best] >= least):
            found[unit].append(int(best[unit]))
        left[units, best] = 0
    return found


def _outvoted(pushes: Array, vote: Vote | None, answers: Array) -> int | None:
    """`answers` has a row for each input, and a last one for zeros."""
    if vote is None:
        return None
    place = int(np.abs(pushes).argmax())
    gains = answers[place] - answers[-1]
    if len(gains) == 1:
        gains = np.array([-gains[0], gains[0]])
    return place if gains[vote.favours] * np.sign(pushes[place]) < -LEAST_PUSH else None


def _votes(network: Network, layer: int, classes: int) -> list[Vote | None]:
    """Only the layer under the output has weights to the classes."""
    output = network.layers[-1]
    is_read = layer == len(network.layers) - 1 and not network.layers[layer - 1].backward
    if not is_read or classes < 2 or not isinstance(output, Dense):
        return [None] * network.layers[layer - 1].units
    return [_vote(weights) for weights in output.arrays["W"].tolist()]


def _vote(weights: list[float]) -> Vote | None:
    if len(weights) == 1:
        (weight,) = weights
        return Vote(1 if weight > 0 else 0, weight) if abs(weight) >= LEAST_PUSH else None
    largest = max(weights)
    return Vote(weights.index(largest), largest) if largest - min(weights) >= LEAST_PUSH else None
