"""Both ends of a run: choosing its words and its plan, and making a model of its result."""

import math
from dataclasses import replace

import msgspec
import numpy as np

from webapp.engine.network import Network
from webapp.engine.values import Array
from webapp.errors import Refusal
from webapp.models.model import Lexicon, Model
from webapp.text.words import fold
from webapp.training.memory import DAMAGED, Memory, describe, pack
from webapp.training.origins import Choices, Origin, Survey, origin_of
from webapp.training.plan import Plan, Schedule
from webapp.training.trainer import WORK, Progress, work

MOST_WEIGHTS = 50_000
DECIMALS = 5
SHOWN_WORDS = 12
# A vocabulary no longer than this is kept whole and in order, whichever words the data has.
SMALL_VOCABULARY = 500


class Start(msgspec.Struct):
    """A run, ready for its first task."""

    plan: Plan
    progress: Progress
    vocabulary: list[str]
    stop_words: list[str]
    # The words worth drawing, with their places in the vocabulary.
    shown: list[tuple[int, str]]
    steps: int
    tasks: int
    # The task to jump to in order to finish early.
    first_check: int
    notes: list[str]


def start(choices: Choices, survey: Survey, most_weights: int = MOST_WEIGHTS) -> Start:
    """Fit the origin to the data's words, and settle what the user left open."""
    origin = origin_of(choices, survey)
    lexicon, table = origin.model.lexicon, origin.model.network.layers[0].arrays["W"]
    words = _choose_words(origin, survey, most_weights)
    Lexicon(words, lexicon.stop_words)  # too long a vocabulary is refused before the work
    places = np.array([lexicon.index.get(fold(word), -1) for word in words])
    vectors = np.random.default_rng([choices.seed, 1]).normal(0, 0.05, (len(words), table.shape[1]))
    vectors[places >= 0] = table[places[places >= 0]]
    network = _with_vectors(origin.model.network, vectors)
    progress = Progress(pack(network))
    plan = _plan(choices, survey, network, origin)
    schedule = Schedule(plan)
    uses = np.array([survey.counts.get(fold(word), 0) for word in words])
    telling = np.argsort(-np.log1p(uses) * (vectors**2).sum(axis=1), kind="stable")[:SHOWN_WORDS]
    shown = [(k, words[k]) for k in (range(len(words)) if len(words) <= 8 else telling.tolist())]
    return Start(
        plan,
        progress,
        words,
        lexicon.stop_words,
        shown,
        schedule.steps,
        schedule.length,
        schedule.first_check,
        origin.notes,
    )


def finish(
    choices: Choices, survey: Survey, run: Start, name: str, most_weights: int = MOST_WEIGHTS
) -> Model:
    """The model of a run as it stands. Room that is left goes to words that the origin knew."""
    network = Memory(run.plan, run.progress.memory).network
    words, vectors = run.vocabulary, network.layers[0].arrays["W"]
    origin = origin_of(choices, survey)
    known, table = origin.model.lexicon.vocabulary, origin.model.network.layers[0].arrays["W"]
    if vectors.shape != (len(words), table.shape[1]):
        raise Refusal(DAMAGED)
    if origin.knows != "nothing":
        room, taken = _room(network, most_weights), set(words)
        places = np.flatnonzero(table[: len(known)].any(axis=1))[:room].tolist()
        extra = [k for k in places if known[k] not in taken][: max(0, room - len(words))]
        words = words + [known[k] for k in extra]
        network = _with_vectors(network, np.vstack([vectors, table[extra]]))
    for layer in network.layers:
        # Adding zero turns −0.0 into 0.0.
        layer.arrays = {key: array.round(DECIMALS) + 0.0 for key, array in layer.arrays.items()}
    return Model(network, Lexicon(words, run.stop_words), survey.classes, name)


def _room(network: Network, most_weights: int) -> int:
    """How many words fit."""
    table = network.layers[0].arrays["W"]
    return int((most_weights - network.parameters + table.size) // table.shape[1])


def _choose_words(origin: Origin, survey: Survey, most_weights: int) -> list[str]:
    lexicon, network = origin.model.lexicon, origin.model.network
    room, index = _room(network, most_weights), lexicon.index
    if room < 1:
        raise Refusal(f"This network has over {most_weights:,} weights to train. Use fewer units.")
    small = len(index) <= min(room, SMALL_VOCABULARY)
    kept = lexicon.vocabulary if small else []
    speaks = np.abs(network.layers[0].arrays["W"]).sum(axis=1)
    skipped = {fold(word) for word in [*kept, *lexicon.stop_words]}
    common = sorted(survey.counts.keys() - skipped, key=lambda key: (-survey.counts[key], key))
    # A word with a zero vector reads as an unknown one does, so leaving it out keeps it neutral.
    keys = [key for key in common if key not in index or speaks[index[key]]]
    if neutral := len(common) - len(keys):
        origin.notes.append(
            f"Names and words for groups of people stay neutral ({neutral:,} here)."
        )
    if len(kept) + len(keys) > room:
        origin.notes.append(
            f"The vocabulary keeps the commonest {room:,} of {len(kept) + len(keys):,} words, "
            f"to fit in {most_weights:,} weights."
        )
    elif kept and keys:
        origin.notes.append(
            f"Its vocabulary grows from {len(kept):,} to {len(kept + keys):,} words."
        )
    if origin.knows != "nothing":
        unseen = (set(survey.held_out_words) & index.keys()) - survey.counts.keys() - skipped
        keys += sorted((key for key in unseen if speaks[index[key]]), key=index.__getitem__)
    words = kept + [lexicon.vocabulary[index[key]] if key in index else key for key in keys]
    if not words:
        raise Refusal("The rows have no words to learn from. Check which column holds the text.")
    return words[:room]


def _with_vectors(network: Network, vectors: Array) -> Network:
    first, *rest = network.layers
    return Network([replace(first, arrays=first.arrays | {"W": vectors}), *rest])


def _plan(choices: Choices, survey: Survey, network: Network, origin: Origin) -> Plan:
    length = max(1.0, sum(survey.counts.values()) / survey.training)
    per_row = work(network, 0, 100 * length) / 100
    sample = int(np.clip(WORK / 6 / per_row, 8, 250))
    batch = min(sample, 16 if survey.training <= 2000 else 64)
    if network.layers[0].width <= SHOWN_WORDS:
        rate, steps, most_epochs = 0.03, 350, 200
    elif origin.knows == "task":
        rate, steps, most_epochs = 0.001, 200, 10
    else:
        rate, steps, most_epochs = 0.01, 200, 20
    epochs = min(max(2, round(steps / math.ceil(survey.training / batch))), most_epochs)
    return Plan(
        describe(network),
        choices.optimiser,
        choices.rate or (rate if choices.optimiser == "adam" else round(10 * rate, 3)),
        choices.seed,
        choices.epochs or epochs,
        batch,
        sample,
        survey.training,
        survey.held_out,
    )
