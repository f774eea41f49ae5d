"""Reading the public data. docs/models.md credits each source and lists the files."""

import json
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from scripts.shipped import teachers
from scripts.shipped.examples import NEGATIVE, NEUTRAL, POSITIVE, Example

_STARS = {"1": NEGATIVE, "2": 0.05, "4": 0.95, "5": POSITIVE}
_SURE = 3.0  # the teacher's log-odds, past which we take its word for a sentence


@dataclass
class Corpus:
    sources: dict[str, list[Example]]
    validation: dict[str, list[Example]]
    lexicon: dict[str, float]  # VADER's ratings, from −4 to 4
    cased: list[str]  # text with its capitals, to tell names from words


def read(data: Path, cache: Path) -> Corpus:
    """Everything that may be trained on or chosen by, which excludes UCI's Yelp sentences."""
    reviews, unseen = _cebab(data, "train_inclusive", "test"), _cebab(data, "dev")
    sources = {
        "reviews": [Example.of(text, _STARS[stars]) for text, stars in reviews if stars in _STARS],
        "sentences": _sentences(reviews, cache),
    }
    validation = {
        "restaurants": [
            Example.of(text, _STARS[stars]) for text, stars in unseen if stars in _STARS
        ]
    }
    cased = [text for text, _ in reviews]
    for name in ("amazonReviewSnippets", "movieReviewSnippets", "tweets"):
        rows = _table(data / "vader" / f"{name}_GroundTruth.txt")
        sources[name] = _rated(rows, None if name == "tweets" else cache)
        cased += [row[2] for row in rows if name == "movieReviewSnippets"]
    phones, films = uci(data, "amazon_cells"), uci(data, "imdb")
    validation["phones and films"] = phones[::4] + films[::4]
    sources["uci"] = [e for rows in (phones, films) for k, e in enumerate(rows) if k % 4]
    lexicon = {row[0]: float(row[1]) for row in _table(data / "vader" / "vader_lexicon.txt")}
    requests = json.loads((data / "clinc" / "data_full.json").read_text(encoding="utf-8"))["train"]
    sources["requests"] = [
        example
        for example in (Example.of(text, NEUTRAL) for text, _ in requests)
        if not any(word in lexicon or word == "not" for word in example.words)
    ]
    return Corpus(sources, validation, lexicon, cased)


def uci(data: Path, name: str) -> list[Example]:
    """One of UCI's three sets of 1,000 sentences."""
    rows = _uci_rows(data, name)
    return [Example.of(text, POSITIVE if int(label) else NEGATIVE) for text, label in rows]


def uci_texts(data: Path, name: str) -> list[str]:
    """The same sentences as they were written."""
    return [text for text, _ in _uci_rows(data, name)]


def review_families(data: Path, split: str) -> list[list[str]]:
    """Each review in a split of CEBaB, together with its edited copies."""
    families: dict[str, list[str]] = {}
    for row in _cebab_rows(data, split):
        families.setdefault(row["original_id"], []).append(row["description"])
    return list(families.values())


def sentences_of(review: str) -> list[str]:
    """A review, cut after each full stop, exclamation mark and question mark."""
    return re.split(r"(?<=[.!?])\s+", review.strip())


def rating_target(rating: float) -> float:
    """A VADER rating as a probability: ±1 is about 0.9 and 0.1."""
    return float(np.clip(0.5 + 0.5 * np.tanh(1.1 * rating), NEGATIVE, POSITIVE))


def _table(path: Path) -> list[list[str]]:
    lines = path.read_text(encoding="utf-8").split("\n")  # splitlines() also splits inside rows
    return [line.split("\t") for line in lines if line.strip()]


def _uci_rows(data: Path, name: str) -> list[list[str]]:
    return _table(data / "uci" / f"{name}_labelled.txt")[1:]


def _rated(rows: list[list[str]], cache: Path | None) -> list[Example]:
    """VADER's sentences. Its ratings of reviews are mild, so the teacher has a say in those."""
    texts, ratings = [row[2] for row in rows], np.array([float(row[1]) for row in rows])
    if cache:
        ratings += teachers.sentiments(texts, cache) / 10
    return [Example.of(t, rating_target(r)) for t, r in zip(texts, ratings, strict=True)]


def _cebab_rows(data: Path, *splits: str) -> list[dict[str, Any]]:
    with zipfile.ZipFile(data / "cebab" / "CEBaB-v1.1.zip") as archive:
        return [r for name in splits for r in json.loads(archive.read(f"CEBaB-v1.1/{name}.json"))]


def _cebab(data: Path, *splits: str) -> list[tuple[str, str]]:
    return [(row["description"], row["review_majority"]) for row in _cebab_rows(data, *splits)]


def _sentences(reviews: list[tuple[str, str]], cache: Path) -> list[Example]:
    """Single sentences, model-labelled by the teacher and tempered by their reviews' stars."""
    stars: dict[str, list[float]] = {}
    for sentence, target in _split(reviews):
        stars.setdefault(sentence, []).append(target)
    examples = []
    for text, odds in zip(stars, teachers.sentiments(list(stars), cache).tolist(), strict=True):
        around = float(np.mean(stars[text]))
        disputed = abs(around - NEUTRAL) > 0.4 and (odds > 0) != (around > NEUTRAL)
        if abs(odds) > (2.5 * _SURE if disputed else _SURE):
            examples.append(Example.of(text, rating_target(odds / 4)))
    return examples


def _split(reviews: list[tuple[str, str]]) -> Iterator[tuple[str, float]]:
    for text, stars in reviews:
        for sentence in sentences_of(text):
            yield sentence, _STARS.get(stars, NEUTRAL)
