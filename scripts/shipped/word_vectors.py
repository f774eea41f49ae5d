"""The English word vectors that training on a user's file starts from."""

from pathlib import Path

import numpy as np

from scripts.shipped import teachers
from scripts.shipped.vocabulary import listed, spelled_out
from webapp.models.catalogue import shipped
from webapp.models.word_vectors import FILE, STEP

COMPONENTS = 20
# Standard deviations of the two parts of a vector.
MEANING, OPINION = 0.3, 0.18
# Only this many of the reviews' words were used often enough for their order to mean anything.
COUNTED_WORDS = 9_000


def write(cache: Path) -> Path:
    """Each vector is MiniLM's first principal components, then the word's row in `reviews-rnn`."""
    reviews = shipped("reviews-rnn")
    words = _commonest_first(reviews.lexicon.vocabulary, cache)
    meanings = teachers.word_meanings([spelled_out(word) for word in words], cache)
    centred = meanings.astype(np.float64) - meanings.mean(axis=0)
    _, axes = np.linalg.eigh(centred.T @ centred)
    components = centred @ axes[:, ::-1][:, :COMPONENTS]

    table, index = reviews.network.layers[0].arrays["W"], reviews.lexicon.index
    unknown = np.zeros(table.shape[1])
    opinions = np.array([table[index[word]] if word in index else unknown for word in words])

    vectors = np.hstack(
        [components * MEANING / components.std(), opinions * OPINION / opinions.std()]
    )
    steps = np.clip(np.rint(vectors / STEP), -127, 127).astype(np.int8)
    np.savez_compressed(FILE, words=np.frombuffer(" ".join(words).encode(), np.uint8), steps=steps)
    return FILE


def _commonest_first(reviewed: list[str], cache: Path) -> list[str]:
    """The shipped models' words and MiniLM's, by their rank in GPT-2's list or in the reviews."""
    known = [*reviewed, *shipped("topics").lexicon.vocabulary, *teachers.whole_words(cache)]
    slurs = listed("left-out.txt")
    slurs |= {f"{word}s" for word in slurs}
    words = [word for word in dict.fromkeys(known) if word not in slurs]
    ranks = {word: 3 * place for place, word in enumerate(reviewed[:COUNTED_WORDS])}
    for word, rank in teachers.word_ranks(cache).items():
        ranks[word.lower()] = min(rank, ranks.get(word.lower(), rank))
    return sorted(words, key=lambda word: ranks.get(word, np.inf))
