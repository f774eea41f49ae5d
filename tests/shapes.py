"""Small random networks of every shape."""

from dataclasses import replace
from itertools import product
from typing import get_args

import msgspec
import numpy as np

from webapp.engine.cells import CELLS
from webapp.engine.layers import Dense, Embedding
from webapp.engine.network import Network
from webapp.engine.run import Summary
from webapp.models.format import dump
from webapp.models.model import END, Lexicon, Model

WORDS = ["the", "food", "good", "bad", END]
# For each level, whether it reads both ways; and whether there is an output at every step.
SHAPES = {
    "stack": ([False, False], False),
    "both ways": ([True], False),
    "deep both ways": ([True, False, True], False),
    "tagger": ([False], True),
    "tagger both ways": ([True], True),
    "stacked tagger": ([False, False, False], True),
    "deep tagger both ways": ([True, True, True], True),
}


# As a framework's model may be: a shape, the side of its padding, and what its head reads.
PADDED = [
    *product(["plain", "stack"], ["before", "after", None], ["last step", "mean of steps"]),
    *product(["both ways", "deep both ways"], ["before", "after", None], get_args(Summary)),
    *product(["tagger", "tagger both ways"], ["before", "after"], ["every step"]),
]


def network_of(shape, kind, units=3, classes=3, embedding=2):
    levels, every_step = ([False], False) if shape == "plain" else SHAPES[shape]
    rng, width = np.random.default_rng(1), embedding or len(WORDS)
    layers = [Embedding.random(len(WORDS), width, "linear", rng)] if embedding else []
    for both_ways in levels:
        layers.append(CELLS[kind].random(width, units, "tanh", rng))
        if both_ways:
            layers.append(replace(CELLS[kind].random(width, units, "tanh", rng), backward=True))
        width = units * (1 + both_ways)
    layers.append(Dense.random(width, classes, "softmax" if classes > 1 else "sigmoid", rng))
    for layer in layers:
        for array in layer.arrays.values():
            array[:] += rng.normal(0, 0.3, array.shape)
    return Network(layers, every_step)


def file_of(shape, kind, **sizes):
    network = network_of(shape, kind, **sizes)
    labels = [f"class {k}" for k in range(max(2, network.layers[-1].units))]
    return msgspec.to_builtins(dump(Model(network, Lexicon(WORDS, ["is"]), labels)))


def padded_file(shape, side, output, kind="rnn", length=9, **sizes):
    """Its padding is the last word, and an unknown word is read as "bad"."""
    file = file_of(shape, kind, **sizes) | {"format": 2, "output": output, "stop_words": []}
    file["preprocessing"] = {"unknown": WORDS.index("bad")}
    if side:
        file["padding"] = {"length": length, "side": side, "row": WORDS.index(END)}
    return file


def writer_file(shape="tagger", kind="rnn", **sizes):
    network = network_of(shape, kind, classes=len(WORDS), **sizes)
    return msgspec.to_builtins(dump(Model(network, Lexicon(WORDS, end_mark=END))))
