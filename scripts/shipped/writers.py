"""What the writers share: texts as steps, the loss on them, and samples."""

from collections.abc import Iterable, Sequence

import numpy as np

from webapp.engine.network import Network
from webapp.engine.run import Run
from webapp.engine.values import Value
from webapp.models.model import Lexicon, Model
from webapp.runs.writing import Write, write

# A text's places in the vocabulary, with the end mark before and after. −1 is an unknown token.
Marked = list[int]
MEASURED_AT_ONCE = 200


def marked(lexicon: Lexicon, texts: Iterable[str]) -> list[Marked]:
    """Each text as a writer reads it."""
    return [
        [lexicon.end, *(token.index for token in lexicon.tokens(text)), lexicon.end]
        for text in texts
    ]


def read(network: Network, texts: Sequence[Marked]) -> tuple[Run, Value]:
    """The run on the true tokens, and its loss against the token after each."""
    run = network.read([text[:-1] for text in texts], in_bulk=True)
    return run, run.loss_by_step([text[1:] for text in texts])


def mean_loss(network: Network, texts: Sequence[Marked]) -> float:
    """Nats for each known token, end marks included."""
    losses, counts = [], []
    for start in range(0, len(texts), MEASURED_AT_ONCE):
        part = texts[start : start + MEASURED_AT_ONCE]
        losses.append(read(network, part)[1].data.item())
        counts.append(sum(place >= 0 for text in part for place in text[1:]))
    return float(np.average(losses, weights=counts))


def sample(model: Model, seed: int, most: int = 60) -> list[str]:
    """The tokens that the app draws from nothing at temperature 1, without the end mark."""
    lexicon = model.lexicon
    drawn = write(model, [], Write(tokens=most, seed=seed), chosen=(), first_state={})
    return [lexicon.vocabulary[place] for place, _ in drawn if place != lexicon.end]


def print_samples(model: Model) -> None:
    """What the first ten seeds write."""
    for seed in range(10):
        print(f"  seed {seed}: {model.lexicon.joined(sample(model, seed))}")
