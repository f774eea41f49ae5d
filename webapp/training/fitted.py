"""A model that has been fitted to the data's tokens, and is ready to be planned for."""

from dataclasses import dataclass, field, replace

import numpy as np

from webapp import limits
from webapp.engine.layers import Layer
from webapp.engine.network import Network
from webapp.errors import Refusal
from webapp.models.model import Model
from webapp.training.plan import Borrowed

SHOWN_WORDS = 12
NEW_VECTOR_SIZE = 0.05


@dataclass
class Fitted:
    """The model's network has rows for the words that are learned; its lexicon has them all."""

    model: Model
    # The words worth drawing, with their places in the vocabulary.
    shown: list[tuple[int, str]]
    notes: list[str]
    # What training would change in the user's own network, which they must see first.
    changes: list[str] = field(default_factory=list)
    borrowed: Borrowed | None = None
    # By layer from 0: the share of the rate at which it learns, if not all of it.
    paces: dict[int, float] = field(default_factory=dict)
    # The model's class for each of the data's.
    units: list[int] = field(default_factory=lambda: [0])
    # The data's words that are left out so that they carry no sentiment.
    neutral: list[str] = field(default_factory=list)
    names_differ: bool = False


def readers(network: Network) -> list[Layer]:
    """The layers with a row of W for each word: the first, and its backward partner."""
    first, *rest = network.layers
    return [first, rest[0]] if rest and rest[0].backward else [first]


def room_for_words(network: Network, most_weights: int) -> int:
    """How many words fit. A writer has an output for each one too."""
    tables = [layer.arrays["W"] for layer in readers(network)]
    per_word = sum(table.shape[1] for table in tables)
    if network.every_step:
        per_word += network.layers[-1].width + 1
    others = network.parameters - per_word * network.layers[0].width
    words = int((most_weights - others) // per_word)
    if words < 1 + network.every_step:
        raise Refusal(
            f"This network has over {most_weights:,} weights before it knows a single word. "
            "Use fewer units, or allow more weights."
        )
    return min(words, limits.OUTPUT_UNITS) if network.every_step else words


def reading(model: Model, words: list[str], seed: int) -> Network:
    """The network with its own row for each word that it knows, and a small random one if not."""
    lexicon, layers = model.lexicon, list(model.network.layers)
    places = np.array([lexicon.index.get(lexicon.key(word), -1) for word in words])
    rng = np.random.default_rng([seed, 1])
    for k, layer in enumerate(readers(model.network)):
        table = layer.arrays["W"]
        vectors = rng.normal(0, NEW_VECTOR_SIZE, (len(words), table.shape[1]))
        vectors[places >= 0] = table[places[places >= 0]]
        layers[k] = replace(layer, arrays=layer.arrays | {"W": vectors})
    return replace(model.network, layers=layers)


def afresh(network: Network, rng: np.random.Generator) -> Network:
    """The same shape with random weights."""
    layers = []
    for layer in network.layers:
        new = type(layer).random(layer.width, layer.units, layer.activation, rng, layer.variant)
        layers.append(replace(new, backward=layer.backward))
    return replace(network, layers=layers)
