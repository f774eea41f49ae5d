"""Model files at the limits."""

from collections.abc import Sequence

import msgspec
import numpy as np

from benchmarks.heavy.case import Json
from webapp import limits
from webapp.engine.layers import Dense, Embedding
from webapp.engine.network import LAYER_TYPES, Network
from webapp.engine.padding import Padding
from webapp.models.format import dump
from webapp.models.model import Lexicon, Model
from webapp.models.preprocessing import Preprocessing

# Written as decimals, a model of this size is all that a request has room for.
UNITS, WEIGHTS = 64, 600_000
# Every word differs, as that is the most work for a large vocabulary.
SENTENCE = " ".join(f"w{k}" for k in range(limits.WORDS))
LABELS = [f"{k:x<{limits.CLASS_CHARACTERS // limits.CLASSES}}" for k in range(limits.CLASSES)]


def model(kinds: Sequence[str], width: int, *, units: int = UNITS, terse: bool = False) -> Json:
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
        width, units = units, UNITS
    layers[-1]["activation"] = "softmax"
    return {"format": 1, "vocabulary": vocabulary, "labels": LABELS, "layers": layers}


def imported(kind: str, words: int, units: int, length: int = 0) -> Json:
    """An embedding, a cell and a sigmoid, in packed float32, padded in front to any `length`."""
    rng = np.random.default_rng(0)
    layers = [
        Embedding.random(words, units, "linear", rng),
        LAYER_TYPES[kind].random(units, units, "tanh", rng),
        Dense.random(units, 1, "sigmoid", rng),
    ]
    for layer in layers:
        for array in layer.arrays.values():
            array[:] = (0.8 * array).astype(np.float32)
    network = Network(layers, padding=Padding(length) if length else None)
    lexicon = Lexicon([f"w{k}" for k in range(words)], preprocessing=Preprocessing(unknown=2))
    file: Json = msgspec.to_builtins(dump(Model(network, lexicon, ["no", "yes"], kind)))
    return file


def widest(kind: str, weights: int) -> int:
    """How many inputs a first layer can have, if `model` is to have about so many weights."""
    columns = LAYER_TYPES[kind].gate_count * UNITS
    others = (limits.LAYERS * UNITS + columns) * (UNITS + 2)
    return (weights - others) // columns


def rows(count: int, width: int) -> str:
    """A matrix in as few characters as it can be typed."""
    return ";".join([" ".join("1" * width)] * count)
