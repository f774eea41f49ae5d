"""Which term does most for a dense unit's sum."""

from typing import NamedTuple

import numpy as np

from webapp.engine.run import Run
from webapp.engine.values import Array, Average, Words


class Share(NamedTuple):
    """One term of a sum: signal × weight. The bias has no `source`, and a signal of 1."""

    source: int | None
    signal: float
    weight: float

    @property
    def amount(self) -> float:
        return self.signal * self.weight


def leading_share(run: Run, layer: int, unit: int, example: int = 0, step: int = 0) -> Share | None:
    """The term that pushes furthest the way that the sum goes. A sum of zero has none."""
    arrays, signals = run.layers[layer - 1].arrays, run.into(layer, step).data[example]
    shares = [
        *map(
            Share,
            range(len(signals)),
            signals.tolist(),
            arrays["W"][:, unit].tolist(),
            strict=True,
        ),
        Share(None, 1.0, float(arrays["b"][unit])),
    ]
    way = np.sign(run.values[layer, "z", step].data[example, unit])
    return max(shares, key=lambda share: share.amount * way) if way else None


def heaviest_word(words: Words, W: Array, unit: int) -> Share | None:
    """The word whose count × weight is largest either way, if any is known."""
    places, counts = np.unique(words.ids[words.ids >= 0], return_counts=True)
    shares = map(Share, places.tolist(), counts.tolist(), W[places, unit].tolist(), strict=True)
    return max(shares, key=lambda share: abs(share.amount), default=None)


def output_weights(run: Run, followed: int) -> Array | None:
    """The weights from the hidden state straight to a class's score; a sigmoid has one score."""
    if not run.recurrent or len(run.head) != 1:
        return None
    if isinstance(run.summary(run.passes[-1].layer), Average):
        return None
    W = run.layers[-1].arrays["W"]
    return W[:, followed if W.shape[1] > 1 else 0]


def onward_weights(run: Run, layer: int) -> Array | None:
    """The weights by which the next layer up reads a layer's units: (units, any)."""
    above = (k for k in range(layer + 1, len(run.layers) + 1) if not run.layers[k - 1].backward)
    if (reader := next(above, None)) is None:
        return None
    W, units = run.layers[reader - 1].arrays["W"], run.width(layer)
    return W[units:] if layer and run.layers[layer - 1].backward else W[:units]
