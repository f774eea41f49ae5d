"""Both ends of a run: settling its network, words and plan, and making a model of its result."""

import math
from dataclasses import replace
from typing import NamedTuple

import msgspec
import numpy as np

from webapp import limits
from webapp.engine.network import Network
from webapp.engine.values import Array
from webapp.errors import Refusal
from webapp.explain.running import model_of
from webapp.models.model import Lexicon, Model
from webapp.text.words import fold, is_unspaced
from webapp.training.checkpoint import DAMAGED, Checkpoint, describe, pack
from webapp.training.opinions import is_sentiment
from webapp.training.own_network import Fit, fit_own
from webapp.training.plan import Borrowed, Plan, Schedule
from webapp.training.starting_points import Readiness, StartingPoint, new_start
from webapp.training.survey import KINDS, Choices, Survey
from webapp.training.trainer import WORK, Progress, work
from webapp.training.vocabulary import choose_words

DECIMALS = 5
SHOWN_WORDS = 12
# Up to this many, all words are shown, in their own order.
FEW_WORDS = 8
NEW_VECTOR_SIZE = 0.05
# A step takes as long as its rows are long, so beyond this length a run has fewer steps.
LONG_ROW = 100
SGD_RATE_PER_ADAM_RATE = 10


class Regime(NamedTuple):
    """How a kind of start is trained, unless the user says otherwise."""

    rate: float
    steps: int
    most_epochs: int
    least_epochs: int = 2
    # The batch size for up to each number of training rows.
    batches: tuple[tuple[float, int], ...] = ((2000, 16), (math.inf, 64))
    falls: bool = False
    dropout: float = 0.0
    smoothing: float = 0.0


BY_HAND = Regime(rate=0.03, steps=350, most_epochs=200)
REGIMES = {
    Readiness.UNTRAINED: Regime(rate=0.02, steps=500, most_epochs=200, falls=True),
    Readiness.TRAINED: Regime(rate=0.001, steps=200, most_epochs=10),
    Readiness.BUILT: Regime(
        rate=0.01,
        steps=600,
        most_epochs=200,
        least_epochs=3,
        batches=((800, 16), (8000, 32), (math.inf, 64)),
        falls=True,
        dropout=0.4,
        smoothing=0.1,
    ),
}


class Start(msgspec.Struct):
    """A run, ready for its first task."""

    plan: Plan
    progress: Progress
    vocabulary: list[str]
    stop_words: list[str]
    split_unspaced: bool
    # The model's classes, and which of them each of the data's classes is.
    classes: list[str]
    units: list[int]
    # The words worth drawing, with their places in the vocabulary.
    shown: list[tuple[int, str]]
    steps: int
    tasks: int
    # The task to jump to in order to finish early.
    last_measure: int
    notes: list[str]
    # The data's words that are left out so that they carry no sentiment.
    neutral: list[str]
    # As in `Fit`: what training would change in the user's own network.
    changes: list[str]
    names_differ: bool

    def lexicon(self) -> Lexicon:
        """The words of the network being trained."""
        return Lexicon(self.vocabulary, self.stop_words, self.split_unspaced)


def start(choices: Choices, survey: Survey, most_weights: int | None = None) -> Start:
    """Fit the origin to the data's words, and settle what the user left open."""
    _check(choices, survey)
    sentiment = is_sentiment(survey)
    fit = _fit(choices, survey, sentiment=sentiment)
    origin, known = fit.origin, fit.origin.model.lexicon
    words = choose_words(origin, survey, most_weights, sentiment=sentiment)
    lexicon = Lexicon(
        words.learned + words.borrowed,
        known.stop_words,
        split_unspaced=known.split_unspaced or is_unspaced("".join(survey.counts)),
    )
    vectors = _first_vectors(origin.model, words.learned, choices.seed)
    first, *rest = origin.model.network.layers
    network = Network([replace(first, arrays=first.arrays | {"W": vectors}), *rest])
    plan = _plan(choices, survey, network, origin)
    if words.borrowed:
        plan.borrowed = Borrowed(origin.source, [known.index[fold(w)] for w in words.borrowed])
    schedule = Schedule(plan)
    return Start(
        plan=plan,
        progress=Progress(pack(network)),
        vocabulary=lexicon.vocabulary,
        stop_words=lexicon.stop_words,
        split_unspaced=lexicon.split_unspaced,
        classes=origin.model.labels,
        units=fit.units,
        shown=_telling(words.learned, vectors, survey),
        steps=schedule.steps,
        tasks=schedule.length,
        last_measure=schedule.last_measure,
        notes=origin.notes + words.notes + _habits(plan),
        neutral=words.neutral,
        changes=fit.changes,
        names_differ=fit.names_differ,
    )


def finish(run: Start, name: str) -> Model:
    """The model of a run as it stands."""
    network = Checkpoint(run.plan, run.progress.memory).network
    if network.layers[0].width != len(run.vocabulary):
        raise Refusal(DAMAGED)
    for layer in network.layers:
        # Adding zero turns −0.0 into 0.0.
        layer.arrays = {key: array.round(DECIMALS) + 0.0 for key, array in layer.arrays.items()}
    return Model(network, run.lexicon(), run.classes, name)


def _check(choices: Choices, survey: Survey) -> None:
    if max(target for _, target in survey.sample) >= len(survey.classes):
        raise Refusal(DAMAGED)
    limits.check(len(survey.classes), limits.CLASSES, "The data", "classes")
    letters = sum(map(len, survey.classes))
    limits.check(letters, limits.CLASS_CHARACTERS, "The list of labels", "characters")
    if choices.cell not in KINDS:
        raise Refusal(f"There is no cell “{choices.cell[:20]}”. Use one of: {', '.join(KINDS)}.")


def _fit(choices: Choices, survey: Survey, *, sentiment: bool) -> Fit:
    rng = np.random.default_rng(choices.seed)
    if choices.network is None:
        origin = new_start(choices, survey, rng, sentiment=sentiment)
        return Fit(origin, list(range(len(survey.classes))))
    model = model_of(choices.network).model
    return fit_own(model, survey, rng, random=choices.random, keep_names=choices.keep_names)


def _first_vectors(model: Model, words: list[str], seed: int) -> Array:
    """The model's own row for each word that it knows, and a small random one for the others."""
    table = model.network.layers[0].arrays["W"]
    places = np.array([model.lexicon.index.get(fold(word), -1) for word in words])
    rng = np.random.default_rng([seed, 1])
    vectors = rng.normal(0, NEW_VECTOR_SIZE, (len(words), table.shape[1]))
    vectors[places >= 0] = table[places[places >= 0]]
    return vectors


def _telling(words: list[str], vectors: Array, survey: Survey) -> list[tuple[int, str]]:
    """The words that are both common and strong."""
    if len(words) <= FEW_WORDS:
        return list(enumerate(words))
    uses = np.array([survey.counts.get(fold(word), 0) for word in words])
    order = np.argsort(-np.log1p(uses) * (vectors**2).sum(axis=1), kind="stable")
    return [(place, words[place]) for place in order[:SHOWN_WORDS].tolist()]


def _plan(choices: Choices, survey: Survey, network: Network, origin: StartingPoint) -> Plan:
    regime = BY_HAND if network.layers[0].width <= SHOWN_WORDS else REGIMES[origin.readiness]
    work_per_row = work(network, 0, 100 * survey.words_per_row) / 100
    sample = int(np.clip(WORK / 6 / work_per_row, 8, 250))
    batch = min(2 * sample, next(size for rows, size in regime.batches if survey.training <= rows))
    steps = regime.steps * min(1.0, math.sqrt(LONG_ROW / survey.words_per_row))
    epochs = round(steps / math.ceil(survey.training / batch))
    rate = regime.rate
    if choices.optimiser == "sgd":
        rate = round(SGD_RATE_PER_ADAM_RATE * rate, 3)
    layers = describe(network)
    for number, pace in origin.paces.items():
        layers[number].pace = pace
    return Plan(
        layers=layers,
        optimiser=choices.optimiser,
        rate=rate,
        falls=regime.falls,
        chosen_rate=choices.rate,
        dropout=regime.dropout,
        smoothing=regime.smoothing,
        seed=choices.seed,
        epochs=choices.epochs or min(max(regime.least_epochs, epochs), regime.most_epochs),
        batch=batch,
        sample=sample,
        training=survey.training,
        held_out=survey.held_out,
    )


def _habits(plan: Plan) -> list[str]:
    """What the trainer does besides plain descent."""
    notes = []
    if plan.falls:
        notes.append("The automatic rate falls to zero over the run.")
    if plan.dropout:
        notes.append(f"Each step hides {plan.dropout:.0%} of the words, against learning by heart.")
    if plan.smoothing:
        notes.append(
            f"{plan.smoothing:.0%} of each label goes to all classes, against overconfidence."
        )
    for number, layer in enumerate(plan.layers, 1):
        if layer.pace != 1:
            notes.append(f"Layer {number} ({layer.type}) learns at {layer.pace:g} times the rate.")
    return notes
