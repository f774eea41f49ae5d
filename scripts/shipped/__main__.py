"""Train the shipped models from fixed seeds, and measure them."""

import argparse
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from scripts.shipped import (
    corpus,
    course,
    lecture,
    lecture_writer,
    long_memory,
    names,
    reviews,
    reviews_writer,
    taggers,
    topics,
    treebank,
    word_vectors,
)
from scripts.shipped.examples import read_probes
from scripts.shipped.measure import accuracy, swap_shifts
from scripts.shipped.networks import LABELS, Layers, save
from webapp.engine.cells.rnn import SimpleRNN
from webapp.engine.layers import Dense
from webapp.engine.network import Network
from webapp.models.catalogue import FOLDER, shipped
from webapp.models.model import Lexicon, Model
from webapp.models.word_vectors import ENGLISH

PROBES = Path(__file__).parents[2] / "tests" / "data" / "probes.txt"
OUTPUT = ("dense", 1, "sigmoid")

Trainer = Callable[[Path, Path], Model]  # from the data folder and the cache folder
_course = cache(course.prepare)


def _lecture(*hidden: tuple[str, int, str], with_is: bool = False, seeds: int = 40) -> Trainer:
    return lambda *_: lecture.train([*hidden, OUTPUT], seeds, with_is=with_is)


def _reviews(hidden: Layers, rate: float, steps: int, seeds: int) -> Trainer:
    regimen = reviews.Regimen([*hidden, OUTPUT], rate, steps, range(seeds))
    return lambda *folders: reviews.train(regimen, _course(*folders))


def _topics(hidden: Layers, rate: float, steps: int, seeds: int) -> Trainer:
    regimen = reviews.Regimen([*hidden, ("dense", 10, "softmax")], rate, steps, range(seeds))
    return lambda *folders: topics.train(regimen, *folders)


def _xor(*_: Path) -> Model:
    """The exact solution in section 6.1 of Goodfellow, Bengio and Courville's Deep Learning."""
    hidden = Dense({"W": np.ones((2, 2)), "b": np.array([0.0, -1.0])}, "relu")
    output = Dense({"W": np.array([[1.0], [-2.0]]), "b": np.zeros(1)}, "linear")
    return Model(Network([hidden, output]))


def _demo(weight: float) -> Trainer:
    """A network whose loop multiplies the gradient by about one weight at every step.

    Only “good” and “bad” add anything, so between them the state rests where tanh's slope is 1.
    """
    W = np.outer([0, 0, 0.2, -0.2, 0], np.ones(3))
    cell = SimpleRNN({"W": W, "U": weight * np.eye(3) + 0.0, "b": np.zeros(3)}, "tanh")
    output = Dense({"W": np.array([[2.0], [-1.0], [1.0]]), "b": np.zeros(1)}, "sigmoid")
    return lambda *_: Model(Network([cell, output]), Lexicon(lecture.WORDS, ["is"]), LABELS)


MODELS: dict[str, Trainer] = {
    "lecture": _lecture(("rnn", 3, "tanh")),
    "lecture-with-is": _lecture(("rnn", 3, "tanh"), with_is=True),
    "lecture-gru": _lecture(("gru", 3, "tanh"), seeds=8),
    "lecture-lstm": _lecture(("lstm", 3, "tanh"), seeds=8),
    "lecture-feedforward": _lecture(("dense", 4, "relu"), ("dense", 3, "relu")),
    "lecture-stacked": _lecture(("rnn", 3, "tanh"), ("rnn", 3, "tanh"), seeds=16),
    "lecture-writer": lambda *_: lecture_writer.train(seeds=12),
    "reviews-rnn": _reviews(
        [("embedding", 12, "linear"), ("rnn", 12, "tanh")], rate=0.006, steps=12_000, seeds=5
    ),
    "reviews-gru": _reviews(
        [("embedding", 16, "linear"), ("gru", 16, "tanh")], rate=0.006, steps=5_000, seeds=3
    ),
    "reviews-lstm": _reviews(
        [("embedding", 16, "linear"), ("lstm", 16, "tanh")], rate=0.006, steps=5_000, seeds=3
    ),
    "reviews-feedforward": _reviews(
        [("dense", 8, "relu"), ("dense", 4, "relu")], rate=0.006, steps=6_000, seeds=3
    ),
    "reviews-writer": lambda data, _: reviews_writer.train(data),
    "topics": _topics(
        [("embedding", 24, "linear"), ("rnn", 32, "tanh")], rate=0.005, steps=5_000, seeds=2
    ),
    "names": lambda data, _: names.train(data),
    "tags": lambda data, _: taggers.train(data, both_ways=False),
    "tags-both-ways": lambda data, _: taggers.train(data, both_ways=True),
    "memory-rnn": lambda *_: long_memory.train("rnn"),
    "memory-gru": lambda *_: long_memory.train("gru"),
    "memory-lstm": lambda *_: long_memory.train("lstm"),
    "demo-vanishing": _demo(0.5),
    "demo-exploding": _demo(-1.6),
    "xor": _xor,
}


def _report_sentiment(model: Model, data: Path) -> None:
    held_out = {"Yelp": corpus.uci(data, "yelp"), **read_probes(PROBES)}
    for name, rows in held_out.items():
        lenient, strict = accuracy(model, rows), accuracy(model, rows, strict=True)
        print(f"  {name} ({len(rows)}): {lenient:.1%}, or {strict:.1%} with “unsure” as wrong")
    shifts = swap_shifts(model, [row for rows in held_out.values() for row in rows])
    print(
        f"  a name of two words for one: median {np.median(shifts):.3f}, "
        f"under 0.05 in {np.mean(shifts < 0.05):.1%}, at most {shifts.max():.3f}"
    )


# Each prints the figures that docs/models.md quotes, from a model and the data folder.
REPORTS: dict[str, Callable[[Model, Path], None]] = {
    "lecture-writer": lambda model, _: lecture_writer.report(model),
    "reviews-rnn": _report_sentiment,
    "reviews-gru": _report_sentiment,
    "reviews-lstm": _report_sentiment,
    "reviews-feedforward": _report_sentiment,
    "reviews-writer": reviews_writer.report,
    "topics": topics.report,
    "names": names.report,
    "tags": treebank.report,
    "tags-both-ways": treebank.report,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.shipped", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/models.md describes")
    known = [*MODELS, ENGLISH]
    parser.add_argument("--only", nargs="+", choices=known, default=known, metavar="NAME")
    parser.add_argument("--measure", action="store_true", help="measure without training")
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache" / "unrolled")
    options = parser.parse_args()
    for name in options.only:
        print(name, flush=True)
        if not options.measure:
            if name == ENGLISH:
                path = word_vectors.write(options.cache)
            else:
                path = save(MODELS[name](options.data, options.cache), name, FOLDER)
            print(f"  wrote {path.name}, {path.stat().st_size:,} bytes")
        if name in REPORTS:
            REPORTS[name](shipped(name), options.data)


if __name__ == "__main__":
    main()
