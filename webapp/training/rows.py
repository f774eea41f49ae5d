"""Rows on their way to a network: held out or not, counted, and numbered."""

from collections import Counter

import msgspec
import numpy as np

from webapp import limits
from webapp.datasets.tables import Unit
from webapp.models.model import Lexicon, Tokeniser
from webapp.text.words import fold

HELD_OUT_EVERY = 5
SAMPLE = 200
# That of a new network, by what it writes by. None is for one that labels.
TOKENISERS: dict[Unit | None, Tokeniser] = {
    "letters": "letters",
    "words": "words and punctuation",
    None: "words",
}


class Split(msgspec.Struct):
    """Row numbers. Each list is shuffled, so that its beginning is a fair sample."""

    training: list[int]
    held_out: list[int]
    # The training rows on which shipped weights are tried before they are trusted.
    sample: list[int]


def split(texts: list[str], targets: list[int]) -> Split:
    """Hold out a fifth of each class, whatever the seed. Copies of a sentence stay together."""
    seen: Counter[int] = Counter()
    held: dict[str, bool] = {}
    sides: tuple[list[int], list[int]] = ([], [])
    for row in np.random.default_rng(0).permutation(len(texts)).tolist():
        text = texts[row].casefold()
        if text not in held:
            seen[targets[row]] += 1
            held[text] = seen[targets[row]] % HELD_OUT_EVERY == 0
        sides[held[text]].append(row)
    return Split(*sides, sample=sides[0][:SAMPLE])


def count(texts: list[str], by: Unit | None = None) -> dict[str, int]:
    """How often each word occurs, by its look-up key; or each token to write, as it is spelled."""
    lexicon = Lexicon(split_unspaced=True, tokeniser=TOKENISERS[by])
    words = Counter(word for text in texts for word in lexicon.split(text))
    if by:
        return dict(words)
    counts: Counter[str] = Counter()
    for word, times in words.items():
        counts[fold(word)] += times
    return dict(counts)


def encode(lexicon: Lexicon, texts: list[str]) -> list[list[int]]:
    """Vocabulary places. A row left with no words reads as one unknown word, and is not dropped."""
    sentences = []
    for text in texts:
        places = [token.index for token in lexicon.tokens(text) if token.status != "stop"]
        sentences.append(places[: limits.WORDS] or [-1])
    return sentences
