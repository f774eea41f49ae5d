"""The network that training starts from, before it is fitted to the data's words."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto

import numpy as np

from webapp.engine.cells import CELLS
from webapp.engine.layers import Dense, Embedding, GatedCell, Layer
from webapp.engine.network import Network
from webapp.models.catalogue import TITLES, shipped
from webapp.models.model import Lexicon, Model
from webapp.models.word_vectors import ENGLISH, word_source
from webapp.text.words import fold
from webapp.training.opinions import agreement
from webapp.training.survey import Choices, Survey

# The share of sample rows that shipped weights must get right to be worth starting from.
AGREEMENT = 0.7
# The share of the text that must be English words for the English vectors to help.
ENGLISH_SHARE = 0.4
UNITS = 16
LECTURE_UNITS = 3
KEEPING_BIAS = 3.0


class Readiness(Enum):
    """How much the network knows already, which decides how it is best trained."""

    # Drawn at random, in a shape that the lecture or the user chose.
    UNTRAINED = auto()
    # Built here to add up its words' vectors, which may be shipped ones.
    BUILT = auto()
    TRAINED = auto()


@dataclass
class Origin:
    """A model, perhaps a shipped one and so not to be changed."""

    model: Model
    readiness: Readiness
    notes: list[str] = field(default_factory=list)
    # The `word_source` whose rows the first layer has, if it has those of one.
    source: str = ""
    # Whether its words' rows say anything, so that a word is worth keeping though no row has it.
    knows_words: bool = False


def new_origin(
    choices: Choices, survey: Survey, rng: np.random.Generator, *, sentiment: bool
) -> Origin:
    """A start for a kind of cell: the same for the same choices and data."""
    lecture = shipped("lecture").lexicon
    if survey.counts.keys() <= {*lecture.vocabulary, *lecture.stop_words}:
        kind = CELLS.get(choices.cell, Dense)
        hidden = kind.random(len(lecture.vocabulary), LECTURE_UNITS, "tanh", rng)
        note = "The lecture’s five one-hot words always start from random weights."
        return Origin(_model([hidden], lecture, survey, rng), Readiness.UNTRAINED, [note])
    if choices.random:
        return _from_nothing(choices.cell, survey, rng, "Starts from random weights.")
    if sentiment and (origin := _from_reviews(choices.cell, survey)):
        return origin
    english = word_source(ENGLISH)
    if _english_share(english.lexicon, survey) < ENGLISH_SHARE:
        note = "Starts from random weights: the shipped word vectors lack most of these words."
        return _from_nothing(choices.cell, survey, rng, note)
    (vectors,) = english.network.layers
    layers = [vectors, _adder(choices.cell, vectors.units, rng)]
    note = "Starts from shipped English word vectors; the other weights are new."
    model = _model(layers, english.lexicon, survey, rng)
    return Origin(model, Readiness.BUILT, [note], ENGLISH, knows_words=True)


def output_layer(width: int, classes: int, rng: np.random.Generator) -> Dense:
    """One sigmoid for two classes, or else a softmax."""
    if classes == 2:
        return Dense.random(width, 1, "sigmoid", rng)
    return Dense.random(width, classes, "softmax", rng)


def _model(body: list[Layer], lexicon: Lexicon, survey: Survey, rng: np.random.Generator) -> Model:
    output = output_layer(body[-1].units, len(survey.classes), rng)
    return Model(Network([*body, output]), lexicon, survey.classes)


def _from_nothing(cell: str, survey: Survey, rng: np.random.Generator, note: str) -> Origin:
    layers = [Embedding.random(1, UNITS, "linear", rng), _adder(cell, UNITS, rng)]
    return Origin(_model(layers, Lexicon(), survey, rng), Readiness.BUILT, [note])


def _adder(cell: str, width: int, rng: np.random.Generator) -> Layer:
    """A layer that begins by adding up its words and forgetting little, so that all are heard."""
    layer = CELLS.get(cell, Dense).random(width, UNITS, "tanh", rng)
    if isinstance(layer, GatedCell):
        layer.blocks()[f"b_{layer.keeping_gate}"].of(layer.arrays)[0] = KEEPING_BIAS
        return layer
    layer.arrays["W"] *= 0.2  # small enough for a long sum not to saturate tanh
    if "U" in layer.arrays:
        layer.arrays["U"] = np.eye(UNITS)
    return layer


def _english_share(english: Lexicon, survey: Survey) -> float:
    """Short words and numbers do not count: most languages share them with English."""
    counts = {word: n for word, n in survey.counts.items() if len(word) > 3 or not word.isascii()}
    known = sum(n for word, n in counts.items() if fold(word) in english.index)
    return known / max(1, sum(counts.values()))


def _from_reviews(cell: str, survey: Survey) -> Origin | None:
    """The reviews model of this cell, if it already sorts the two classes, either way round."""
    name = f"reviews-{cell}"
    if name not in TITLES or len(survey.classes) != 2:
        return None
    reviews = shipped(name)
    share = agreement(reviews, survey)
    if max(share, 1 - share) < AGREEMENT:
        return None
    *body, last = reviews.network.layers
    if share < 1 / 2:
        last = replace(last, arrays={key: -array for key, array in last.arrays.items()})
    note = (
        f"Starts from the weights of {reviews.name}, which already sorts these classes, "
        "so most of the accuracy was learned from other reviews."
    )
    model = Model(Network([*body, last]), reviews.lexicon, survey.classes)
    return Origin(model, Readiness.TRAINED, [note], name, knows_words=True)
