"""The reviews writer: the next word of a restaurant review."""

from collections import Counter
from pathlib import Path

import numpy as np

from scripts.shipped import corpus, kneser_ney, writers
from scripts.shipped.dropout import with_dropout
from scripts.shipped.networks import build, round_weights
from scripts.shipped.vocabulary import listed
from scripts.shipped.word_features import describe
from scripts.shipped.word_table import WordTable
from scripts.shipped.writers import Marked
from webapp.engine.network import Network
from webapp.engine.training import Adam
from webapp.models.catalogue import shipped
from webapp.models.model import END, Lexicon, Model
from webapp.models.word_vectors import ENGLISH, word_source
from webapp.text.words import fold, split_words

WORDS, UNITS = 1_700, 64
MARKS = [".", ",", "!", "?", "-", "$", "&", ";", ":"]
STEPS, RATE, DECAY, OWN_DECAY, DROPOUT, SEED = 5_000, 0.008, 0.04, 0.25, 0.18, 0
# In each batch. Single sentences teach it to stop soon.
REVIEWS, SENTENCES = 16, 24
# A text with a larger share of unknown words is not trained on.
MOST_UNKNOWN = 0.2
# The scores are multiplied by this at the end. It costs some loss, and spares the samples many
# unlikely words.
SHARPNESS = 1.25
SHORT, SAMPLES = 25, 500


def train(data: Path) -> Model:
    """Learn from CEBaB's training split, which shares no review with the others."""
    families = corpus.review_families(data, "train_inclusive")
    uses = Counter(word for family in families for word in _words_of(family))
    lexicon = Lexicon(_vocabulary(uses), tokeniser="words and punctuation", end_mark=END)
    texts = [text for family in families for text in family]
    single = dict.fromkeys(sentence for text in texts for sentence in corpus.sentences_of(text))
    reviews = _mostly_known(writers.marked(lexicon, texts))
    sentences = _mostly_known(writers.marked(lexicon, single))

    rng, words = np.random.default_rng(SEED), len(lexicon.vocabulary)
    table = WordTable(describe(lexicon.vocabulary, uses, {}), UNITS, OWN_DECAY, rng)
    layers = [("embedding", UNITS, "linear"), ("gru", UNITS, "tanh"), ("dense", words, "softmax")]
    network = build(layers, words, SEED, every_step=True)
    counts = np.bincount([p for text in reviews for p in text[1:] if p >= 0], minlength=words) + 1
    network.layers[-1].arrays["b"][:] = np.log(counts / counts.mean())
    noisy, optimiser = with_dropout(network, DROPOUT, rng), Adam(RATE, clip=1.0, decay=DECAY)
    for step in range(STEPS):
        optimiser.rate = RATE * (1 - step / STEPS)
        batch = [reviews[k] for k in rng.integers(len(reviews), size=REVIEWS)]
        batch += [sentences[k] for k in rng.integers(len(sentences), size=SENTENCES)]
        _tie(network, table)
        run, loss = writers.read(noisy, batch)
        gradients = run.backward(loss)
        by_word = gradients[0].pop("W").dense((words, UNITS)) + gradients[-1].pop("W").values.T
        table.learn(np.arange(words), np.ones(words), by_word, optimiser.rate)
        optimiser.update(noisy, gradients)
    _tie(network, table)
    for array in network.layers[-1].arrays.values():
        array[:] *= SHARPNESS
    round_weights(network, 2)
    return Model(network, lexicon)


def _tie(network: Network, table: WordTable) -> None:
    """A word has one vector, going in and coming out, which halves what must be learned."""
    vectors = table.whole()
    network.layers[0].arrays["W"][:] = vectors
    network.layers[-1].arrays["W"][:] = vectors.T


def _words_of(texts: list[str]) -> set[str]:
    return {fold(word) for text in texts for word in split_words(text, marks=True)}


def _vocabulary(uses: Counter[str]) -> list[str]:
    """The words in most reviews. Names and words for people are zeros in `reviews-rnn`."""
    reader, ranks = shipped("reviews-rnn"), word_source(ENGLISH).lexicon.index
    rows = zip(reader.lexicon.vocabulary, reader.network.layers[0].arrays["W"], strict=True)
    allowed = {word for word, vector in rows if vector.any()} - listed("unwritten.txt")
    by_use = sorted(allowed & uses.keys(), key=lambda word: (-uses[word], ranks[word]))
    return [*[*MARKS, *by_use][: WORDS - 1], END]


def _mostly_known(texts: list[Marked]) -> list[Marked]:
    return [t for t in texts if len(t) > 2 and t.count(-1) <= MOST_UNKNOWN * (len(t) - 2)]


def report(model: Model, data: Path) -> None:
    """Print the figures that docs/models.md quotes."""
    lexicon = model.lexicon
    # A pair counts as often as in one copy of a review. Counting every copy spoils the smoothing.
    pairs: Counter[kneser_ney.Gram] = Counter()
    for family in corpus.review_families(data, "train_inclusive"):
        most: Counter[kneser_ney.Gram] = Counter()
        for text in writers.marked(lexicon, family):
            most |= kneser_ney.grams([text], 2)
        pairs.update(most)
    held_out = {
        split: [text for family in corpus.review_families(data, split) for text in family]
        for split in ("dev", "test")
    }
    held_out["Yelp"] = corpus.uci_texts(data, "yelp")
    for name, texts in held_out.items():
        unseen = writers.marked(lexicon, texts)
        loss = writers.mean_loss(model.network, unseen)
        baseline = kneser_ney.best_loss(pairs, kneser_ney.grams(unseen, 2), len(lexicon.vocabulary))
        unknown = np.mean([place < 0 for text in unseen for place in text[1:-1]])
        print(
            f"  {name} ({len(texts):,}, {unknown:.1%} of words unknown): "
            f"{loss:.3f} nats a word; word pairs {baseline:.3f}"
        )
    lengths = np.array([len(writers.sample(model, seed)) for seed in range(SAMPLES)])
    print(f"  {np.mean(lengths <= SHORT):.0%} of {SAMPLES} samples end within {SHORT} tokens")
    writers.print_samples(model)
