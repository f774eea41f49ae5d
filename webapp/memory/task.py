"""The long-memory task: an opinion comes first, and a gap of neutral words follows."""

from itertools import cycle, islice
from typing import Annotated, NamedTuple

import msgspec
import numpy as np
from msgspec import Meta

from webapp import limits
from webapp.engine.layers import Dense, GatedCell
from webapp.engine.network import LAYER_TYPES, Network
from webapp.engine.values import Indices
from webapp.models.model import Lexicon, Model

LABELS = ["negative", "positive"]
# By class.
OPINIONS = (("bad", "awful", "horrible"), ("good", "great", "lovely"))
USUAL_OPINIONS = ("awful", "lovely")
WALK = ("and", "then", "we", "paid", "and", "walked", "back", "to", "the", "station")
FILLER = (*WALK, "to", "take", "the", "train", "home")
VOCABULARY = [*OPINIONS[0], *OPINIONS[1], *dict.fromkeys(FILLER)]
# In training a gap is lengthened by 0 to 3 words, so that counting steps is no way to the answer.
SPREAD = 4
# With fewer units, a large loop explodes for some seeds and vanishes for others.
UNITS = 16
CELLS = {"rnn": "RNN", "gru": "GRU", "lstm": "LSTM"}


class Start(NamedTuple):
    """One untrained network. `setting` is an RNN's loop size, or a gated cell's keeping bias."""

    kind: str
    setting: float
    seed: int

    def network(self) -> Network:
        """One-hot words, the cell with orthogonal loop weights, and a sigmoid."""
        rng = np.random.default_rng(self.seed)
        cell = LAYER_TYPES[self.kind].random(len(VOCABULARY), UNITS, "tanh", rng)
        if isinstance(cell, GatedCell):
            cell.blocks()[f"b_{cell.keeping_gate}"].of(cell.arrays)[:] = self.setting
        else:
            cell.arrays["U"] *= self.setting
        return Network([cell, Dense.random(UNITS, 1, "sigmoid", rng)])


class Task(msgspec.Struct, kw_only=True):
    """The gap, and how the three networks start."""

    opinion: str = "lovely"
    gap: Annotated[int, Meta(ge=0, le=limits.WORDS - 1)] = 30
    # What the RNN's loop weights are multiplied by.
    loop: Annotated[float, Meta(ge=limits.LOOP_SIZES[0], le=limits.LOOP_SIZES[1])] = 1.0
    # That of the GRU's update gate and the LSTM's forget gate.
    bias: Annotated[float, Meta(ge=limits.GATE_BIASES[0], le=limits.GATE_BIASES[1])] = 3.0
    seed: Annotated[int, Meta(ge=0, le=limits.SEED)] = 0

    @property
    def starts(self) -> list[Start]:
        """In the order of `CELLS`."""
        return [Start(kind, self.loop if kind == "rnn" else self.bias, self.seed) for kind in CELLS]

    @property
    def opinions(self) -> tuple[str, str]:
        """The one that was asked for, or a usual one if the task lacks it, and a contrary one."""
        first = "".join(self.opinion.lower().split()[:1])
        negative, positive = USUAL_OPINIONS
        if first in OPINIONS[1]:
            return first, negative
        return first if first in OPINIONS[0] else negative, positive

    @property
    def sentence(self) -> str:
        """As the page shows it."""
        return with_gap(self.opinions[0], self.gap)


def with_gap(opinion: str, gap: int) -> str:
    """An opinion, and filler that can be read aloud."""
    return " ".join([opinion, *islice(cycle(FILLER), gap)])


def examples(size: int, gap: int, rng: np.random.Generator) -> tuple[list[list[int]], Indices]:
    """Sentences of an opinion and `gap` random neutral words, and their classes."""
    each = len(OPINIONS[0])
    opinions = np.arange(size) % 2 * each + rng.integers(each, size=size)
    filler = rng.integers(2 * each, len(VOCABULARY), (size, gap))
    return np.column_stack([opinions, filler]).tolist(), opinions // each


def as_model(network: Network, name: str = "") -> Model:
    """A network with the task's words and classes."""
    return Model(network, Lexicon(VOCABULARY), LABELS, name)
