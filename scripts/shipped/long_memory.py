"""Train each cell on the long-memory task with one budget, and record how every seed does.

`python -m scripts.shipped.long_memory` writes the three models and the results, with no data.
"""

from concurrent.futures import ProcessPoolExecutor
from itertools import product

import msgspec
import numpy as np

from scripts.shipped.networks import LABELS, build, round_weights, save
from webapp.compare.memory_task import OPINIONS, RESULTS, VOCABULARY, Results, Trial
from webapp.engine.network import Network
from webapp.engine.training import Adam, train_step
from webapp.engine.values import Indices
from webapp.models.catalogue import FOLDER
from webapp.models.model import Lexicon, Model

KINDS = ("rnn", "gru", "lstm")
UNITS, STEPS, BATCH, RATE = 8, 600, 32, 0.02
SEEDS = range(5)
GAPS = [2, 5, 10, 20, 30, 50]
SHIPPED_GAP = 30
# A gap is lengthened by 0 to 3 words, so that counting the steps is no way to the answer.
SPREAD = 4
TESTS = 250  # of each length


def examples(size: int, gap: int, rng: np.random.Generator) -> tuple[list[list[int]], Indices]:
    """Sentences of an opinion and `gap` random neutral words, and their classes."""
    each = len(OPINIONS[0])
    opinions = np.arange(size) % 2 * each + rng.integers(each, size=size)
    filler = rng.integers(2 * each, len(VOCABULARY), (size, gap))
    return np.column_stack([opinions, filler]).tolist(), opinions // each


def _trial(kind: str, seed: int, gap: int) -> tuple[Network, float]:
    """A network trained at one gap, and its accuracy there. Every cell sees the same batches."""
    network = build([(kind, UNITS, "tanh"), ("dense", 1, "sigmoid")], len(VOCABULARY), seed)
    optimiser, rng = Adam(RATE, clip=1.0), np.random.default_rng([1, seed])
    for step in range(STEPS):
        optimiser.rate = RATE * (1 - step / STEPS)
        train_step(network, optimiser, *examples(BATCH, gap + step % SPREAD, rng))
    round_weights(network, 2)
    rng = np.random.default_rng([2, gap])
    tests = [examples(TESTS, gap + extra, rng) for extra in range(SPREAD)]
    right = [(network.read(x, in_bulk=True).outputs[:, 0] > 1 / 2) == y for x, y in tests]
    return network, round(float(np.mean(right)), 3)


def _median(trials: list[tuple[Network, float]]) -> Model:
    """The middle seed by accuracy: neither the best nor the worst."""
    network, _ = sorted(trials, key=lambda trial: trial[1])[len(trials) // 2]
    return Model(network, Lexicon(VOCABULARY), LABELS)


def train(kind: str) -> Model:
    """The shipped model of one cell."""
    return _median([_trial(kind, seed, SHIPPED_GAP) for seed in SEEDS])


def main() -> None:
    plan = list(product(KINDS, SEEDS, GAPS))
    with ProcessPoolExecutor() as pool:
        done = dict(zip(plan, pool.map(_trial, *zip(*plan, strict=True)), strict=True))
    trials = []
    print("gap", *GAPS)
    for kind in KINDS:
        name = f"memory-{kind}"
        save(_median([done[kind, seed, SHIPPED_GAP] for seed in SEEDS]), name, FOLDER)
        trials += [Trial(name, seed, [done[kind, seed, gap][1] for gap in GAPS]) for seed in SEEDS]
    print(*trials, sep="\n")
    RESULTS.write_bytes(msgspec.json.encode(Results(GAPS, SHIPPED_GAP, trials)) + b"\n")


if __name__ == "__main__":
    main()
