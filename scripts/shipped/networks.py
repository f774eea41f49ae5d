"""Making a new network from a list of layers, and writing the finished one."""

import gzip
from pathlib import Path

import msgspec
import numpy as np

from webapp.engine.network import LAYER_TYPES, Network
from webapp.models.format import dump
from webapp.models.model import Model

LABELS = ["negative", "positive"]
LARGEST_PLAIN_FILE = 50_000

Layers = list[tuple[str, int, str]]  # type, units, activation


def build(layers: Layers, width: int, seed: int, *, every_step: bool = False) -> Network:
    """A network with random weights that reads a vocabulary of `width` words."""
    rng = np.random.default_rng(seed)
    built = []
    for kind, units, activation in layers:
        built.append(LAYER_TYPES[kind].random(width, units, activation, rng))
        width = units
    return Network(built, every_step)


def round_weights(network: Network, decimals: int) -> None:
    """Round in place. Adding 0.0 turns −0.0 into 0.0."""
    for layer in network.layers:
        for array in layer.arrays.values():
            array[:] = array.round(decimals) + 0.0


def save(model: Model, name: str, folder: Path) -> Path:
    """Write NAME.json, or NAME.json.gz for a large model. Equal models give equal bytes."""
    text = msgspec.json.encode(dump(model))
    if len(text) > LARGEST_PLAIN_FILE:
        path, content = folder / f"{name}.json.gz", gzip.compress(text, mtime=0)
    else:
        path, content = folder / f"{name}.json", text.replace(b'{"type"', b'\n{"type"') + b"\n"
    path.write_bytes(content)
    return path
