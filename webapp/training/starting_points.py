"""The network that training starts from, before it is fitted to the data's words."""

import math
from dataclasses import dataclass, field, replace
from enum import Enum, auto

import numpy as np

from webapp.engine.cells import CELLS
from webapp.engine.layers import Dense, Embedding, GatedCell, Layer
from webapp.engine.network import Network
from webapp.models.catalogue import TITLES, shipped
from webapp.models.model import Lexicon, Model
from webapp.models.word_vectors import ENGLISH, word_source
from webapp.training.opinions import agreement
from webapp.training.survey import Choices, Survey

# The share of sample rows that shipped weights must get right to be worth starting from.
AGREEMENT = 0.7
# The share of the text that must be English words for the English vectors to help.
ENGLISH_SHARE = 0.4
UNITS = 16
LECTURE_UNITS = 3
# A new layer's start, for rows of up to `USUAL_WORDS`. Longer rows stretch these.
USUAL_WORDS = 30
KEEPING_BIAS = 3.0
INPUT_SCALE = 0.2
# Without gates a word's weights are used at full strength at every step, so they must move slowly.
UNGATED_PACE = 0.1
FASTEST_OUTPUT = 3.0


class Readiness(Enum):
    """How much the network knows already, which decides how it is best trained."""

    # In a shape that the lecture or the user chose, and unable to sort these rows yet.
    UNTRAINED = auto()
    # Built here to add up its words' vectors, which may be shipped ones.
    BUILT = auto()
    TRAINED = auto()


@dataclass
class StartingPoint:
    """A model, perhaps a shipped one and so not to be changed."""

    model: Model
    readiness: Readiness
    notes: list[str] = field(default_factory=list)
    # The `word_source` whose rows the first layer has, if it has those of one.
    source: str = ""
    # Whether its words' rows say anything, so that a word is worth keeping though no row has it.
    knows_words: bool = False
    # By layer from 0: the share of the rate at which it learns, if not all of it.
    paces: dict[int, float] = field(default_factory=dict)


def new_start(
    choices: Choices, survey: Survey, rng: np.random.Generator, *, sentiment: bool
) -> StartingPoint:
    """A start for a kind of cell: the same for the same choices and data."""
    lecture = shipped("lecture").lexicon
    if survey.counts.keys() <= {*lecture.vocabulary, *lecture.stop_words}:
        kind = CELLS.get(choices.cell, Dense)
        hidden = kind.random(len(lecture.vocabulary), LECTURE_UNITS, "tanh", rng)
        note = "A five-word network always starts from random weights."
        return StartingPoint(_model([hidden], lecture, survey, rng), Readiness.UNTRAINED, [note])
    if sentiment and not choices.random and (origin := _from_reviews(choices.cell, survey)):
        return origin
    english = word_source(ENGLISH)
    if not choices.random and _english_share(english.lexicon, survey) >= ENGLISH_SHARE:
        origin = _adder(choices.cell, english, survey, rng)
        origin.notes.append("Starts from shipped English word vectors; the other weights are new.")
        return replace(origin, source=ENGLISH, knows_words=True)
    wordless = Model(Network([Embedding.random(1, UNITS, "linear", rng)]))
    origin = _adder(choices.cell, wordless, survey, rng)
    reason = "" if choices.random else ": the shipped word vectors lack most of these words"
    origin.notes.append(f"Starts from random weights{reason}.")
    return origin


def output_layer(width: int, classes: int, rng: np.random.Generator) -> Dense:
    """One sigmoid for two classes, or else a softmax."""
    if classes == 2:
        return Dense.random(width, 1, "sigmoid", rng)
    return Dense.random(width, classes, "softmax", rng)


def _model(body: list[Layer], lexicon: Lexicon, survey: Survey, rng: np.random.Generator) -> Model:
    output = output_layer(body[-1].units, len(survey.classes), rng)
    return Model(Network([*body, output]), lexicon, survey.classes)


def _adder(cell: str, words: Model, survey: Survey, rng: np.random.Generator) -> StartingPoint:
    """A network that begins by adding up its words' vectors, so that early words are heard too.

    The longer the rows, the less each word may add before tanh saturates.
    """
    (vectors,) = words.network.layers
    stretch = max(1.0, survey.words_per_row / USUAL_WORDS)
    layer = CELLS.get(cell, Dense).random(vectors.units, UNITS, "tanh", rng)
    if isinstance(layer, GatedCell):
        bias, pace = KEEPING_BIAS + math.log(stretch), 1 / math.sqrt(stretch)
        layer.blocks()[f"b_{layer.keeping_gate}"].of(layer.arrays)[0] = bias
        if layer.writing_gate:
            layer.blocks()[f"b_{layer.writing_gate}"].of(layer.arrays)[0] = 1 - bias
    else:
        layer.arrays["W"] *= INPUT_SCALE / stretch
        pace = UNGATED_PACE / stretch
        if "U" in layer.arrays:
            layer.arrays["U"] = np.eye(UNITS)
    model = _model([vectors, layer], words.lexicon, survey, rng)
    paces = {1: round(pace, 3), 2: round(min(stretch, FASTEST_OUTPUT), 1)}
    return StartingPoint(model, Readiness.BUILT, paces=paces)


def _english_share(english: Lexicon, survey: Survey) -> float:
    """Short words and numbers do not count: most languages share them with English."""
    counts, index = survey.counts, english.index
    telling = [key for key in counts if len(key) > 3 or not key.isascii()]
    known = sum(counts[key] for key in telling if key in index)
    return known / max(1, sum(counts[key] for key in telling))


def _from_reviews(cell: str, survey: Survey) -> StartingPoint | None:
    """The reviews model of this cell, if it already sorts the two classes, either way round."""
    name = f"reviews-{cell}"
    if name not in TITLES or len(survey.classes) != 2:
        return None
    reviews = shipped(name)
    share = agreement(reviews, survey, [0, 1])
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
    return StartingPoint(model, Readiness.TRAINED, [note], name, knows_words=True)
