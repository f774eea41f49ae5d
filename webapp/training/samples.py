"""What a writer writes while it learns. The lots are fixed, so only the weights change it."""

import msgspec
import numpy as np

from webapp.engine.network import Network
from webapp.engine.sampling import landing, lot, tempered
from webapp.engine.values import Indices
from webapp.models.model import Lexicon
from webapp.training.plan import Writing

# Most changes in the first few steps, so those that stay on show lie closer together there.
KEPT_STEPS = (0, 10, 30, 100, 300, 1_000, 3_000, 10_000, 30_000, 100_000)


class Sample(msgspec.Struct):
    """A line that was drawn, and its tokens' places."""

    text: str
    places: list[int]
    # Whether the end mark came before the line was cut off.
    ended: bool


class Samples(msgspec.Struct):
    """The lines after so many steps. Unless they are `kept`, the next ones take their place."""

    step: int
    kept: bool
    lines: list[Sample]


def draw_samples(network: Network, writing: Writing, step: int) -> Samples:
    """Line k is what `/api/trace` writes with the seed k, at a temperature of 1."""
    seeds, advance = range(writing.samples), network.stepper(writing.samples)
    tokens = np.full(writing.samples, writing.end)
    drawn: list[Indices] = []
    ended = np.zeros(writing.samples, dtype=bool)
    while len(drawn) < writing.longest and not ended.all():
        lots = np.array([lot(seed, len(drawn) + 1) for seed in seeds])
        tokens = landing(tempered(advance(tokens), 1.0), lots)
        ended |= tokens == writing.end
        drawn.append(tokens)
    lines = [_sample(places, writing) for places in np.transpose(drawn).tolist()]
    return Samples(step, step in KEPT_STEPS, lines)


def _sample(places: list[int], writing: Writing) -> Sample:
    ended = writing.end in places
    if ended:
        places = places[: places.index(writing.end)]
    tokens = [writing.vocabulary[place] for place in places]
    return Sample(Lexicon(tokeniser=writing.tokeniser).joined(tokens), places, ended)
