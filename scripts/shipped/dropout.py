"""Dropout, as a layer that stands in a network only while it trains."""

from dataclasses import dataclass

import numpy as np

from webapp.engine.layers import Layer, Shape, State, Weights
from webapp.engine.network import Network
from webapp.engine.tape import Tape
from webapp.engine.values import Value


@dataclass(kw_only=True)
class Dropout(Layer):
    """Zeroes a share of what passes through, and scales the rest up to keep its mean."""

    kind = "dropout"
    output_name = "kept"

    share: float
    rng: np.random.Generator

    @classmethod
    def shapes(cls, width: int, units: int) -> dict[str, list[Shape]]:  # noqa: ARG003
        return {}

    def step(self, tape: Tape, w: Weights, x: Value, state: State) -> State:  # noqa: ARG002
        mask = (self.rng.random(x.data.shape) >= self.share) / (1 - self.share)
        return (tape.multiply(self.output_name, x, tape.record("mask", mask)),)


def with_dropout(network: Network, share: float, rng: np.random.Generator) -> Network:
    """The same layers, not copies, with dropout after the embedding and before the output."""
    embedding, *cells, output = network.layers
    dropout = Dropout({}, "linear", share=share, rng=rng)
    return Network([embedding, dropout, *cells, dropout, output], network.every_step)
