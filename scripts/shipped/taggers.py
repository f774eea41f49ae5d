"""The taggers: a part of speech for each word, read forward or both ways."""

from collections import Counter
from pathlib import Path
from string import punctuation

import numpy as np

from scripts.shipped import treebank
from scripts.shipped.dropout import with_dropout
from scripts.shipped.networks import round_weights
from scripts.shipped.vocabulary import listed
from scripts.shipped.word_features import describe
from scripts.shipped.word_table import WordTable
from webapp.engine.cells.gru import GRU
from webapp.engine.layers import Dense, Embedding, Layer
from webapp.engine.network import Network
from webapp.engine.training import Adam
from webapp.engine.values import Array
from webapp.models.catalogue import shipped
from webapp.models.model import Lexicon, Model
from webapp.models.word_vectors import ENGLISH, word_source
from webapp.text.words import fold

WORDS, WIDTH, UNITS = 36_000, 16, 32
STEPS, BATCH, RATE, DECAY, OWN_DECAY, SEED = 4_000, 64, 0.012, 0.03, 0.2, 0
DROPOUT = 0.08
# A word with so many uses goes without its own row half of the time.
HALF_NEW = 3.0
# Past this place the English words of the reviews models are mostly curiosities of a lexicon.
EVERYDAY_WORDS = 25_000
NUMBERS = [str(number) for number in (*range(1000), *range(1900, 2051))]
RUNS_OF_MARKS = [mark * times for mark in punctuation for times in range(1, 9)]
# Coarse word vectors keep the file small.
GRAIN = 0.04
# People often type no full stop.
WITHOUT_STOP = 0.15


def train(data: Path, *, both_ways: bool) -> Model:
    """Learn from the treebank's training split alone."""
    sentences, rng = treebank.read(data, "train"), np.random.default_rng(SEED)
    uses = Counter(word for row in sentences for word in row.words)
    lexicon = Lexicon(_vocabulary(uses), tokeniser="words and punctuation")
    labels = sorted({tag for row in sentences for tag in row.tags})
    places = [np.array([lexicon.index.get(word, -1) for word in row.words]) for row in sentences]
    classes = [[labels.index(tag) for tag in row.tags] for row in sentences]
    has_stop = [len(row.words) > 1 and row.words[-1] == "." for row in sentences]

    features = describe(lexicon.vocabulary, uses, treebank.commonest_tags(sentences))
    table = WordTable(features, WIDTH, OWN_DECAY, rng)
    counts = np.array([uses[word] for word in lexicon.vocabulary])
    as_new, as_unknown = HALF_NEW / (HALF_NEW + counts), _unknown_chances(lexicon, uses)

    network = _untrained(len(lexicon.vocabulary), len(labels), rng, both_ways=both_ways)
    noisy, optimiser = with_dropout(network, DROPOUT, rng), Adam(RATE, clip=1.0, decay=DECAY)
    vectors = network.layers[0].arrays["W"]
    for step in range(STEPS):
        optimiser.rate = RATE * (1 - step / STEPS)
        batch, targets = [], []
        for k in rng.integers(len(sentences), size=BATCH):
            end = -1 if has_stop[k] and rng.random() < WITHOUT_STOP else None
            row = places[k][:end]
            batch.append(np.where(rng.random(len(row)) < as_unknown[row], -1, row).tolist())
            targets.append(classes[k][:end])
        used = np.setdiff1d(np.concatenate(batch), [-1])
        has_own = (rng.random(len(used)) >= as_new[used]).astype(np.float64)
        vectors[used] = table.vectors(used, has_own)
        run = noisy.read(batch, in_bulk=True)
        gradients = run.backward(run.loss_by_step(targets))
        table.learn(used, has_own, gradients[0].pop("W").values, optimiser.rate)
        optimiser.update(noisy, gradients)
    vectors[:] = (table.whole() / GRAIN).round() * GRAIN
    round_weights(network, 3)
    return Model(network, lexicon, labels)


def _vocabulary(uses: Counter[str]) -> list[str]:
    """The treebank's words, then numbers and English words that it lacks, as far as they fit."""
    own = [w for w, count in uses.most_common() if count > 1 or w.isalpha() or w.upper() == w]
    reviewed = shipped("reviews-rnn").lexicon.index
    english = [
        word
        for place, word in enumerate(word_source(ENGLISH).lexicon.vocabulary)
        if place < EVERYDAY_WORDS or word not in reviewed
    ]
    slurs = {form for word in listed("left-out.txt") for form in (word, f"{word}s")}
    words = dict.fromkeys(map(fold, [*own, *NUMBERS, *RUNS_OF_MARKS, *english]))
    return [word for word in words if word.strip() and word not in slurs][:WORDS]


def _unknown_chances(lexicon: Lexicon, uses: Counter[str]) -> Array:
    """How often each word is read as unknown: mostly rare words that no English list has."""
    english = word_source(ENGLISH).lexicon.index
    return np.array(
        [(0.03 if word in english else 0.5) / max(uses[word], 1) for word in lexicon.vocabulary]
    )


def _untrained(words: int, tags: int, rng: np.random.Generator, *, both_ways: bool) -> Network:
    cells: list[Layer] = []
    for backward in (False, True) if both_ways else (False,):
        cell = GRU.random(WIDTH, UNITS, "tanh", rng)
        # A tag depends most on its own word, so the cell starts by remembering little.
        cell.arrays["U"] *= 0.5
        cell.arrays["b"][:] = 0.0
        cell.backward = backward
        cells.append(cell)
    embedding = Embedding({"W": np.zeros((words, WIDTH))}, "linear")
    output = Dense.random(UNITS * len(cells), tags, "softmax", rng)
    return Network([embedding, *cells, output], every_step=True)
