"""What the reviews models study: the sources mixed, and a description of every word."""

from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from scripts.shipped import corpus, teachers, vocabulary
from scripts.shipped.examples import NEUTRAL, Example, read_probes
from scripts.shipped.templates import contrasted, templated
from scripts.shipped.vocabulary import EMOJI, LISTS, Vocabulary
from webapp.engine.values import Array

LONGEST = 40
MEANING_SIZE = 256
TEMPLATES, CONTRASTS = 55_000, 10_000
REPEATS = {"reviews": 2, "sentences": 4, "uci": 6, "emoji": 3}


@dataclass
class Course:
    vocabulary: Vocabulary
    features: Array  # (learned words, features)
    sentences: list[list[int]]  # −1 for every word whose vector is zero
    targets: Array
    validation: dict[str, list[Example]]


def prepare(data: Path, cache: Path) -> Course:
    """Read the data folder and ask the teachers."""
    public = corpus.read(data, cache)
    known = vocabulary.choose(public, cache).silencing(vocabulary.listed("namesakes.txt"))
    ratings = {w: r for w in known.words if (r := EMOJI.get(w, public.lexicon.get(w))) is not None}
    features = _features(known.words, ratings, cache)
    plain = [w for w, row in zip(known.words, features, strict=True) if abs(row[-1]) < 0.5]
    rated = _rated(ratings, known) | {"anything": [w for w in plain if w not in ratings][300:6000]}
    sources = public.sources | {
        "templates": templated(TEMPLATES, rated, seed=0),
        "contrasts": contrasted(CONTRASTS, [*chain(*public.sources.values())], seed=0),
        "lexicon": [
            Example((w,), corpus.rating_target(r)) for w, r in ratings.items() if abs(r) > 1
        ],
        "emoji": [
            Example.of(f"{start} {emoji}", corpus.rating_target(rating))
            for emoji, rating in EMOJI.items()
            for start in ("", "the lecture was", "this phone", emoji)
        ],
    }
    sources["requests"] = sources["requests"][::2]
    validation = public.validation | read_probes(LISTS / "validation.txt")
    unseen = {row.words for rows in validation.values() for row in rows}
    examples = [
        row
        for name, rows in sources.items()
        for row in rows * REPEATS.get(name, 1)
        if 0 < len(row.words) <= LONGEST and row.words not in unseen
    ]
    examples += [Example(("",) * length, NEUTRAL) for length in range(1, 9)] * 20
    index = {word: place for place, word in enumerate(known.words)}
    sentences = [[index.get(word, -1) for word in row.words] for row in examples]
    return Course(known, features, sentences, np.array([e.target for e in examples]), validation)


def meanings(words: list[str], cache: Path) -> Array:
    """MPNet's vector for each word, centred."""
    rows = teachers.meanings([vocabulary.spelled_out(w) for w in words], cache).astype(np.float64)
    return np.asarray(rows - rows.mean(axis=0))


def main_directions(rows: Array) -> Array:
    """Centred rows along their principal components."""
    return np.asarray(rows @ np.linalg.eigh(rows.T @ rows).eigenvectors[:, -MEANING_SIZE:])


def _features(words: list[str], ratings: dict[str, float], cache: Path) -> Array:
    """MPNet's main directions, then DistilBERT's opinion, VADER's, and a guess at VADER's."""
    texts = [vocabulary.spelled_out(word) for word in words]
    vectors = meanings(words, cache)
    opinion = teachers.sentiments(texts, cache)[:, None] / 8
    rating = np.array([ratings.get(word, 0.0) for word in words])
    clues = np.hstack([vectors, opinion, opinion**3, np.ones_like(opinion)])
    seen = np.array([word in ratings or place % 4 == 0 for place, word in enumerate(words)])
    ridge = clues[seen].T @ clues[seen] + np.eye(len(clues.T))
    guess = clues @ np.linalg.solve(ridge, clues[seen].T @ rating[seen])
    constant = np.ones(len(words))  # lets a gate tell any word from the zero vector
    return np.column_stack([2 * main_directions(vectors), constant, opinion, rating / 2, guess])


def _rated(ratings: dict[str, float], known: Vocabulary) -> dict[str, list[str]]:
    """Strongly rated words that the data uses and that look like adjectives."""
    endings = (
        "ful",
        "ous",
        "ive",
        "able",
        "ible",
        "ing",
        "ent",
        "ant",
        "less",
        "ic",
        "al",
        "y",
        "ed",
    )
    words = [w for w in ratings if known.counts[w] and w.endswith(endings) and w[-2:] != "ly"]
    return {
        "good": [word for word in words if ratings[word] > 1.4],
        "bad": [word for word in words if ratings[word] < -1.2],
    }
