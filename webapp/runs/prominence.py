"""Which units to draw as neurons when a layer has too many to draw them all."""

import numpy as np

from webapp import limits
from webapp.engine.values import Array, Value, Words
from webapp.runs.checked import CheckedRun

# A layer’s own scale is the size that this share of its signals stay within.
WITHIN_SCALE = 0.98
# Otherwise a state that explodes would leave all its earlier steps blank.
LARGEST_SCALE = 3.0


def ranking(signals: list[Value], onward: Array | None) -> list[int]:
    """Units by how strongly they end up, and swing on the way, times their outgoing weights.

    `signals` is one layer's output at each step. Of a vocabulary, only the words read are ranked.
    """
    words = [signal.ids for signal in signals if isinstance(signal, Words)]
    if words:
        ids = np.concatenate(words)
        units, counts = np.unique(ids[ids >= 0], return_counts=True)
        strength = counts.astype(np.float64)
    else:
        rows = np.concatenate([signal.data for signal in signals]).clip(-1e100, 1e100)
        units = np.arange(rows.shape[1])
        strength = np.abs(rows[-1]) + 2 * rows.std(axis=0)
    if onward is not None:
        strength = strength * np.abs(onward[units]).clip(max=1e100).sum(axis=1)
    ranked: list[int] = units[np.argsort(-strength, kind="stable")].tolist()
    return ranked


def largest(numbers: Array, most: int) -> list[int]:
    """The places of the largest numbers, the largest first."""
    places: list[int] = np.argsort(-numbers, kind="stable")[:most].tolist()
    return places


def own_scales(run: CheckedRun) -> dict[int, float]:
    """The usual size of each hidden layer's signals, where that may be far from 1.

    It may in a wide layer, and in any that was trained elsewhere: Keras's word vectors are tiny.
    """
    scales = {}
    for layer in range(1, len(run.layers)):
        if run.model.lexicon.preprocessing or run.width(layer) > limits.LISTED_UNITS:
            sizes = np.abs([run.signal(layer, step).data for step in run.steps_of(layer)])
            if sizes.any():
                scales[layer] = min(
                    float(np.quantile(sizes[sizes > 0], WITHIN_SCALE)), LARGEST_SCALE
                )
    return scales
