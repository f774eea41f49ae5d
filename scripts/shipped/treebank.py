"""Reading the English Web Treebank, and scoring a tagger on it."""

import gzip
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from webapp.models.model import Model
from webapp.text.words import fold


class Tagged(NamedTuple):
    words: list[str]  # as they are looked up
    tags: list[str]


def read(data: Path, split: str) -> list[Tagged]:
    """A file with a word and its tag on each line, and an empty line after each sentence."""
    text = gzip.decompress((data / "ewt" / f"{split}.tsv.gz").read_bytes()).decode()
    sentences = []
    for block in text.strip("\n").split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n")]
        sentences.append(Tagged([fold(word) for word, _ in rows], [tag for _, tag in rows]))
    return sentences


def commonest_tags(sentences: Sequence[Tagged]) -> dict[str, str]:
    """The tag that each word has most often."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for words, tags in sentences:
        for word, tag in zip(words, tags, strict=True):
            counts[word][tag] += 1
    return {word: tags.most_common(1)[0][0] for word, tags in counts.items()}


def accuracy(model: Model, sentences: Sequence[Tagged]) -> float:
    """The share of words whose likeliest tag is right."""
    places = [[model.lexicon.token(word).index for word in row.words] for row in sentences]
    outputs = np.vstack(model.network.read(places, in_bulk=True).outputs_by_sentence())
    guesses = np.array(model.labels)[outputs.argmax(axis=1)]
    return float(np.mean(guesses == [tag for row in sentences for tag in row.tags]))


def report(model: Model, data: Path) -> None:
    """Print the figures that docs/models.md quotes. The baseline calls a new word a noun."""
    commonest, unseen = commonest_tags(read(data, "train")), read(data, "dev")
    pairs = [pair for row in unseen for pair in zip(row.words, row.tags, strict=True)]
    baseline = np.mean([commonest.get(word, "NOUN") == tag for word, tag in pairs])
    unknown = np.mean([word not in model.lexicon.index for word, _ in pairs])
    print(
        f"  dev ({len(pairs):,} words, {unknown:.1%} unknown): {accuracy(model, unseen):.2%}; "
        f"each word's commonest tag {baseline:.2%}"
    )
