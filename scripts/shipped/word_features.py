"""What can be told about a word without seeing it used: its spelling, relatives and meaning."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from scripts.shipped.word_vectors import COMPONENTS
from webapp.engine.values import Array
from webapp.models.word_vectors import ENGLISH, word_source

ENDINGS = ("s", "ed", "ing", "ly", "er", "est", "ness", "ment", "ion", "able")
LONGEST_SUFFIX = 4
# A clue must fit so many of the words that are trained on.
FEWEST_WORDS = 20
# A word this rare is like those that training never sees.
RARE = 2


def describe(words: Sequence[str], uses: Mapping[str, int], tags: Mapping[str, str]) -> Array:
    """(words, features): the English vector, then a 1 for each clue that fits.

    `uses` counts the words of the training text, and `tags` has any parts of speech that it gives.
    """
    english = word_source(ENGLISH)
    index, table = english.lexicon.index, english.network.layers[0].arrays["W"]
    vectors = np.array([table[index[w]] if w in index else np.zeros(table.shape[1]) for w in words])
    clues = [_spelling(word) + _relatives(word, index, tags) for word in words]
    for word, vector, own in zip(words, vectors, clues, strict=True):
        own.append("rare" if uses.get(word, 0) <= RARE else "common")
        # The vectors end in the word's opinion, which is zero for names.
        own.append(f"listed {word in index}, has an opinion {vector[COMPONENTS:].any()}")
    counts = Counter(c for word, own in zip(words, clues, strict=True) if word in uses for c in own)
    columns = {c: k for k, c in enumerate(sorted(c for c in counts if counts[c] >= FEWEST_WORDS))}
    features = np.zeros((len(words), table.shape[1] + len(columns)))
    features[:, len(columns) :] = vectors
    for row, own in zip(features, clues, strict=True):
        row[[columns[clue] for clue in own if clue in columns]] = 1.0
    return features


def _spelling(word: str) -> list[str]:
    shape = re.sub(r"\d+", "9", re.sub(r"[^\W\d_]+", "a", word))
    clues = [f"shape {re.sub(r'[^a9]+', '.', shape)}", f"length {min(len(word), 6)}"]
    if word.isalpha():
        clues += [f"ends {word[-n:]}" for n in range(1, LONGEST_SUFFIX + 1) if len(word) > n + 1]
        clues += [f"begins {start}" for start in ("un", "re", "dis") if word.startswith(start)]
    return clues


def _relatives(word: str, english: Mapping[str, int], tags: Mapping[str, str]) -> list[str]:
    """“Festered” is a word, so “fester” may be a verb; “bake” is a verb, so “bakes” may be one."""
    clues = []
    for ending in ENDINGS:
        longer = (word + ending, word.removesuffix("e") + ending, word + word[-1] + ending)
        if any(form in english for form in longer):
            clues.append(f"takes {ending}")
        root = word.removesuffix(ending)
        if root != word and len(root) > 2:
            stems = [s for s in (root, root + "e", root[:-1], root[:-1] + "y") if s in english]
            clues += [f"{ending} after {tags.get(stem, 'a word')}" for stem in stems[:1]]
    return clues
