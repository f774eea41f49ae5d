"""The reviews models: the sentiment of everyday English.

While a model trains, a word's vector is its features times a shared matrix, plus a correction
of its own. The shared matrix carries what is learned over to words that the data lacks.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from scripts.shipped.course import Course
from scripts.shipped.measure import accuracy
from scripts.shipped.networks import LABELS, Layers, build, round_weights
from webapp.engine.layers import Embedding
from webapp.engine.network import Network
from webapp.engine.training import Adam
from webapp.engine.values import Array, Gradient
from webapp.models.model import Lexicon, Model

BATCH = 128
TWINS = 32  # sentences of each batch that come again with one more zero vector
STEADINESS = 10.0  # how hard twins are pulled towards the same output
DECAY = 0.12
OWN_RATE, OWN_DECAY = 0.3, 2.0  # a word's own correction learns slowly and fades fast
NOISE = 0.08  # added to word vectors, so that no verdict rests on their fine detail
STRAYS = 0.02  # unknown words slipped in, per word


@dataclass(frozen=True)
class Recipe:
    layers: Layers
    rate: float = 0.006
    steps: int = 8000
    seeds: Sequence[int] = (0,)


def train(recipe: Recipe, course: Course) -> Model:
    """The best of the recipe's seeds on the validation sets."""
    scored = []
    for seed in recipe.seeds:
        model = _finish(_fit(recipe, course, seed), course)
        scores = {name: accuracy(model, rows) for name, rows in course.validation.items()}
        print(f"  seed {seed}:", ", ".join(f"{name} {x:.1%}" for name, x in scores.items()))
        # A small set's score is mostly luck, so it has less say.
        say = np.sqrt([len(rows) for rows in course.validation.values()])
        scored.append((float(say @ list(scores.values())), model))
    return max(scored, key=lambda pair: pair[0])[1]


def _fit(recipe: Recipe, course: Course, seed: int) -> Network:
    rng = np.random.default_rng(seed)
    features = course.features
    network = build(recipe.layers, len(features), seed)
    first, *rest = network.layers
    table = first.arrays["W"]
    shared = rng.normal(0, 0.05, (features.shape[1], table.shape[1]))
    own = np.zeros_like(table)
    if network.cell:
        _start_by_remembering(network.cell.arrays["U"])
    others = {key: array for key, array in first.arrays.items() if key != "W"}
    weights = Network([Embedding({"W": shared, **others}, "linear"), *rest])
    corrections = Network([Embedding({"W": own}, "linear")])
    optimiser, corrector = Adam(0.0, clip=1.0, decay=DECAY), Adam(0.0, clip=1.0, decay=OWN_DECAY)
    for step in range(recipe.steps):
        optimiser.rate = recipe.rate * (1 - step / recipe.steps)
        corrector.rate = OWN_RATE * optimiser.rate
        sentences, targets = _batch(course, rng, twins=TWINS if network.cell else 0)
        used = np.unique(np.fromiter(chain.from_iterable(sentences), np.intp))
        used = used[used >= 0]
        described = features[used]
        table[used] = described @ shared + own[used]
        table[used] += rng.normal(0, NOISE, (len(used), table.shape[1]))
        run = network.read(sentences)
        if network.cell:
            # Cross-entropy's gradient is p − y, so moving y adds a pull towards the twin.
            p = run.outputs[:, 0]
            pull = STEADINESS * np.clip(10 * (p[-TWINS:] - p[:TWINS]), -0.3, 0.3)
            targets[:TWINS] += pull
            targets[-TWINS:] -= pull
        gradients = run.backward(run.loss(targets))
        by_word = gradients[0]["W"]
        corrector.update(corrections, [{"W": by_word}])
        gradients[0]["W"] = Gradient(described.T @ by_word.values)
        optimiser.update(weights, gradients)
    table[:] = features @ shared + own
    return network


def _start_by_remembering(U: Array) -> None:
    """Near the identity, a square U keeps its state over words that say nothing."""
    if U.shape[0] == U.shape[1]:
        U[:] = 0.8 * np.eye(len(U)) + 0.1 * U


def _batch(course: Course, rng: np.random.Generator, twins: int) -> tuple[list[list[int]], Array]:
    picks = rng.integers(len(course.sentences), size=BATCH)
    sentences = [list(course.sentences[k]) for k in picks]
    for words in sentences:
        if rng.random() < STRAYS * len(words):
            words.insert(rng.integers(len(words) + 1), -1)
    for words in sentences[:twins]:
        zeros = [place for place, word in enumerate(words) if word < 0]
        place = zeros[rng.integers(len(zeros))] if zeros else int(rng.integers(len(words) + 1))
        sentences.append([*words[:place], -1, *words[place:]])
    return sentences, course.targets[np.concatenate([picks, picks[:twins]])]


def _finish(network: Network, course: Course) -> Model:
    """Add the zero rows of the neutral words, and round."""
    first = network.layers[0]
    zeros = np.zeros((len(course.vocabulary.neutral), first.units))
    first.arrays["W"] = np.vstack([first.arrays["W"].round(2), zeros])
    round_weights(network, 3)
    return Model(network, Lexicon(course.vocabulary.words + course.vocabulary.neutral), LABELS)
