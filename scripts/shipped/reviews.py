"""The reviews models: the sentiment of everyday English."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scripts.shipped.course import Course
from scripts.shipped.learner import Learner
from scripts.shipped.measure import accuracy
from scripts.shipped.networks import LABELS, Layers, build
from webapp.engine.values import Array
from webapp.models.model import Lexicon, Model

BATCH = 128
TWINS = 32  # sentences of each batch that come again with more zero vectors
STEADINESS = 10.0  # how hard twins are pulled towards the same output
OWN_RATE, OWN_DECAY = 0.15, 4.0  # a word's own correction learns slowly and fades fast
NOISE = 0.1
STRAYS = 0.02  # unknown words slipped in, per word


@dataclass(frozen=True)
class Regimen:
    layers: Layers
    rate: float = 0.006
    steps: int = 8000
    seeds: Sequence[int] = (0,)


def train(regimen: Regimen, course: Course) -> Model:
    """The best of the regimen's seeds on the validation sets."""
    scored = []
    for seed in regimen.seeds:
        model = _fit(regimen, course, seed)
        scores = {name: accuracy(model, rows) for name, rows in course.validation.items()}
        print(f"  seed {seed}:", ", ".join(f"{name} {x:.1%}" for name, x in scores.items()))
        # A small set's score is mostly luck, so it has less say.
        say = np.sqrt([len(rows) for rows in course.validation.values()])
        scored.append((float(say @ list(scores.values())), model))
    return max(scored, key=lambda pair: pair[0])[1]


def _fit(regimen: Regimen, course: Course, seed: int) -> Model:
    rng = np.random.default_rng(seed)
    network = build(regimen.layers, len(course.features), seed)
    learner = Learner(network, course.features, rng, own=(OWN_RATE, OWN_DECAY), noise=NOISE)
    for step in range(regimen.steps):
        sentences, targets = _batch(course, rng, twins=TWINS if network.cell else 0)
        run = learner.read(sentences)
        if network.cell:
            # Cross-entropy's gradient is p − y, so moving y adds a pull towards the twin.
            p = run.outputs[:, 0]
            pull = STEADINESS * np.clip(10 * (p[-TWINS:] - p[:TWINS]), -0.3, 0.3)
            targets[:TWINS] += pull
            targets[-TWINS:] -= pull
        learner.learn(run, targets, regimen.rate * (1 - step / regimen.steps))
    known = course.vocabulary
    return Model(learner.finish(len(known.neutral)), Lexicon(known.words + known.neutral), LABELS)


def _batch(course: Course, rng: np.random.Generator, twins: int) -> tuple[list[list[int]], Array]:
    picks = rng.integers(len(course.sentences), size=BATCH)
    sentences = [list(course.sentences[k]) for k in picks]
    for words in sentences:
        if rng.random() < STRAYS * len(words):
            words.insert(rng.integers(len(words) + 1), -1)
    for words in sentences[:twins]:
        zeros = [place for place, word in enumerate(words) if word < 0]
        place = zeros[rng.integers(len(zeros))] if zeros else int(rng.integers(len(words) + 1))
        sentences.append([*words[:place], *[-1] * rng.integers(1, 5), *words[place:]])
    return sentences, course.targets[np.concatenate([picks, picks[:twins]])]
