"""Model files at the limits."""

from collections.abc import Sequence

import numpy as np

from benchmarks.heavy.case import Json
from webapp import limits
from webapp.engine.network import LAYER_TYPES

# Every word differs, as that is the most work for a large vocabulary.
SENTENCE = " ".join(f"w{k}" for k in range(limits.WORDS))
LABELS = [f"{k:x<{limits.CLASS_CHARACTERS // limits.CLASSES}}" for k in range(limits.CLASSES)]


def model(
    kinds: Sequence[str], width: int, *, units: int = limits.UNITS, terse: bool = False
) -> Json:
    """These layers, then dense ones up to the limit. A `terse` first W has single digits."""
    rng = np.random.default_rng(0)
    vocabulary = [f"w{k}" for k in range(width)]
    layers: list[Json] = []
    for kind in [*kinds, *["dense"] * (limits.LAYERS - len(kinds))]:
        layer: Json = {"type": kind}
        for key, shapes in LAYER_TYPES[kind].shapes(width, units).items():
            if terse and key == "W" and not layers:
                layer[key] = rng.integers(0, 2, shapes[0]).tolist()
            else:
                layer[key] = rng.normal(0, 0.12, shapes[0]).round(2).tolist()
        if kind == "dense":
            layer["activation"] = "tanh"
        layers.append(layer)
        width, units = units, limits.UNITS
    layers[-1]["activation"] = "softmax"
    return {"format": 1, "vocabulary": vocabulary, "labels": LABELS, "layers": layers}


def widest(kind: str, weights: int) -> int:
    """How many inputs a first layer can have, if `model` is to have about so many weights."""
    columns = LAYER_TYPES[kind].gate_count * limits.UNITS
    others = (limits.LAYERS * limits.UNITS + columns) * (limits.UNITS + 2)
    return (weights - others) // columns


def rows(count: int, width: int) -> str:
    """A matrix in as few characters as it can be typed."""
    return ";".join([" ".join("1" * width)] * count)
