"""The names writer: the next letter of a first name."""

from pathlib import Path
from string import ascii_lowercase

import numpy as np

from scripts.shipped import kneser_ney, writers
from scripts.shipped.networks import build, round_weights
from webapp.engine.training import Adam
from webapp.models.model import END, Lexicon, Model

LEXICON = Lexicon([*ascii_lowercase, END], tokeniser="letters", end_mark=END)
UNITS, STEPS, BATCH, RATE, DECAY, SEED = 32, 20_000, 128, 0.01, 0.02, 0


def train(data: Path) -> Model:
    """Learn from the training names alone."""
    names, letters = _names(data, "train"), len(LEXICON.vocabulary)
    layers = [("rnn", UNITS, "tanh"), ("dense", letters, "softmax")]
    network = build(layers, letters, SEED, every_step=True)
    optimiser, rng = Adam(RATE, clip=1.0, decay=DECAY), np.random.default_rng(SEED)
    for step in range(STEPS):
        optimiser.rate = RATE * (1 - step / STEPS)
        run, loss = writers.read(network, [names[k] for k in rng.integers(len(names), size=BATCH)])
        optimiser.update(network, run.backward(loss))
    round_weights(network, 2)
    return Model(network, LEXICON)


def report(model: Model, data: Path) -> None:
    """Print the figures that docs/models.md quotes."""
    seen, unseen = _names(data, "train"), _names(data, "dev")
    loss = writers.mean_loss(model.network, unseen)
    triples = kneser_ney.best_loss(
        kneser_ney.grams(seen, 3), kneser_ney.grams(unseen, 3), len(LEXICON.vocabulary)
    )
    print(f"  dev ({len(unseen):,}): {loss:.3f} nats a letter; letter triples {triples:.3f}")
    writers.print_samples(model)


def _names(data: Path, split: str) -> list[writers.Marked]:
    text = (data / "names" / f"{split}.txt").read_text(encoding="utf-8")
    return writers.marked(LEXICON, text.split())
