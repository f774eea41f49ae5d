"""The long-memory models: of five seeds that learn a gap of 30 on one budget, the median."""

import numpy as np

from scripts.shipped.networks import build, round_weights
from webapp.engine.network import Network
from webapp.engine.training import Adam, train_step
from webapp.memory.task import SPREAD, VOCABULARY, as_model, examples
from webapp.models.model import Model

UNITS, STEPS, BATCH, RATE, GAP = 8, 600, 32, 0.02, 30
SEEDS = range(5)
TESTS = 250  # of each length


def _trial(kind: str, seed: int) -> tuple[Network, float]:
    """A trained network, and its accuracy. Every cell sees the same batches."""
    network = build([(kind, UNITS, "tanh"), ("dense", 1, "sigmoid")], len(VOCABULARY), seed)
    optimiser, rng = Adam(RATE, clip=1.0), np.random.default_rng([1, seed])
    for step in range(STEPS):
        optimiser.rate = RATE * (1 - step / STEPS)
        train_step(network, optimiser, *examples(BATCH, GAP + step % SPREAD, rng))
    round_weights(network, 2)
    rng = np.random.default_rng([2, GAP])
    tests = [examples(TESTS, GAP + extra, rng) for extra in range(SPREAD)]
    right = [(network.read(x, in_bulk=True).outputs[:, 0] > 1 / 2) == y for x, y in tests]
    return network, round(float(np.mean(right)), 3)


def train(kind: str) -> Model:
    """The middle seed by accuracy: neither the best nor the worst."""
    trials = sorted((_trial(kind, seed) for seed in SEEDS), key=lambda trial: trial[1])
    network, _ = trials[len(trials) // 2]
    return as_model(network)
