"""The topics model: which of CLINC's ten domains a request belongs to."""

import json
import random
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from scripts.shipped import corpus, course, vocabulary
from scripts.shipped.examples import Example
from scripts.shipped.learner import Learner
from scripts.shipped.networks import build
from scripts.shipped.reviews import Regimen
from webapp.engine.values import Array
from webapp.models.model import Lexicon, Model
from webapp.runs.predictions import decide

NO_TOPIC = -1
BATCH, STRANGERS = 128, 32  # requests in a batch, and texts that are about none of the domains
COMMON = 6000  # everyday words, besides those of the requests
JARGON = 5  # uses that admit a word like "401k", which the reviews models lack
FRAME = 300  # uses that make a word part of how requests are put, whatever their topic
DROPOUT = 0.06


def requests(data: Path, split: str) -> list[Example]:
    """A split of CLINC. The target is the domain's place among the labels, or NO_TOPIC."""
    domains = _json(data, "domains").values()
    place = {intent: k for k, intents in enumerate(domains) for intent in intents}
    rows = _json(data, "data_full")[split]
    return [Example.of(text, place.get(intent, NO_TOPIC)) for text, intent in rows]


def train(regimen: Regimen, data: Path, cache: Path) -> Model:
    """The best of the regimen's seeds on CLINC's validation split."""
    public, examples = corpus.read(data, cache), requests(data, "train")
    known = vocabulary.choose(public, cache)
    counts = Counter(word for row in examples for word in row.words)
    places = [k for k, word in enumerate(known.words) if k < COMMON or word in counts]
    barred = {*known.words, *known.neutral, *vocabulary.listed("left-out.txt")}
    jargon = sorted(word for word in counts.keys() - barred if counts[word] >= JARGON)
    words = [known.words[k] for k in places] + jargon
    people = vocabulary.listed("people.txt")
    neutral = [word for word in known.neutral if word in counts or word in people]
    features = np.pad(
        4 * course.main_directions(course.meanings(known.words, cache))[places],
        ((0, len(jargon)), (0, 0)),
    )
    index = {word: place for place, word in enumerate(words)}
    strangers = requests(data, "oos_train") * 30 + public.sources["movieReviewSnippets"][::3]
    strangers += public.sources["tweets"] + [Example(("",) * n, NO_TOPIC) for n in range(1, 9)] * 30
    strangers += _off_topic(examples, counts, [word for word in words if word not in counts])
    outside = [[index.get(word, -1) for word in row.words[:14]] for row in strangers if row.words]
    inside = [[index.get(word, -1) for word in row.words] for row in examples]
    targets = np.array([int(row.target) for row in examples])
    labels = list(_json(data, "domains"))
    validation, scored = requests(data, "val"), []
    for seed in regimen.seeds:
        rng = np.random.default_rng(seed)
        network = build(regimen.layers, len(words), seed)
        learner = Learner(network, features, rng, own=(1.0, 0.5), noise=0.15)
        for step in range(regimen.steps):
            picks = rng.integers(len(inside), size=BATCH)
            batch = [inside[k] for k in picks]
            batch += [outside[k] for k in rng.integers(len(outside), size=STRANGERS)]
            # Random classes average out to even odds, which read "unsure".
            classes = np.append(targets[picks], rng.integers(len(labels), size=STRANGERS))
            batch = [np.where(rng.random(len(row)) < DROPOUT, -1, row).tolist() for row in batch]
            learner.learn(learner.read(batch), classes, regimen.rate * (1 - step / regimen.steps))
        model = Model(learner.finish(len(neutral)), Lexicon(words + neutral), labels)
        scored.append((scores(model, validation)[0], model))
        unsure = scores(model, requests(data, "oos_val"))[2]
        print(f"  seed {seed}: validation {scored[-1][0]:.1%}, out of scope {unsure:.0%} unsure")
    return max(scored, key=lambda pair: pair[0])[1]


def _off_topic(examples: list[Example], counts: Counter[str], other: list[str]) -> list[Example]:
    """Requests with their telling words replaced, so that "what is my" decides nothing."""
    chance = random.Random(0)
    return [
        Example(tuple(w if counts[w] >= FRAME else chance.choice(other) for w in words), NO_TOPIC)
        for words, _ in examples
        if sum(counts[word] < FRAME for word in words) > 1
    ]


def scores(model: Model, examples: list[Example]) -> tuple[float, float, float]:
    """The shares whose likeliest class is right, whose verdict is right, and that read "unsure"."""
    index = model.lexicon.index
    sentences = [[index.get(word, -1) for word in row.words] for row in examples]
    p: Array = model.network.read(sentences).outputs
    right = p.argmax(axis=1) == [row.target for row in examples]
    unsure = np.array([decide(row, len(row)) is None for row in p])
    return float(right.mean()), float((right & ~unsure).mean()), float(unsure.mean())


def report(model: Model, data: Path) -> None:
    """Print the figures that docs/models.md quotes."""
    right, strict, _ = scores(model, requests(data, "test"))
    print(f"  test: {right:.1%}, or {strict:.1%} with “unsure” as wrong")
    print(f"  out of scope: {scores(model, requests(data, 'oos_test'))[2]:.1%} read “unsure”")


def _json(data: Path, name: str) -> Any:
    return json.loads((data / "clinc" / f"{name}.json").read_bytes())
