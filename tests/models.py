"""Small model files for tests."""

import json
from base64 import b64encode

import numpy as np


def filled(rows, columns, value=0.0):
    return [[value] * columns for _ in range(rows)]


def dense(width, units, activation="linear", **changes):
    weights = {"W": filled(width, units), "b": [0.0] * units}
    return {"type": "dense", "activation": activation, **weights, **changes}


def rnn(width, units, activation="tanh", **changes):
    return dense(width, units, activation, type="rnn", U=filled(units, units)) | changes


def gated(kind, **changes):
    """The lecture's 5 inputs and 3 units."""
    columns = {"gru": 9, "lstm": 12}[kind]
    return dense(5, columns, "tanh", type=kind, U=filled(3, columns)) | changes


def model(*layers, **fields):
    return {"format": 1, "layers": list(layers), **fields}


# Its one unit adds 1 for each "good" and takes 1 off for each "bad": easy to follow by hand.
COUNTER = model(
    rnn(3, 1, "linear", W=[[0], [1], [-1]], U=[[1]]),
    dense(1, 1, "sigmoid", W=[[2]]),
    vocabulary=["food", "good", "bad"],
    stop_words=["is"],
    labels=["negative", "positive"],
)

# What the Train page knows of its rows when it starts a run.
SURVEY = {
    "classes": ["down", "up"],
    "training": 2,
    "held_out": 0,
    "counts": {"good": 1, "bad": 1, "food": 2},
    "sample": [["bad food", 0], ["good food", 1]],
}


def upload(content, name="model.json"):
    """A file as a page sends it. Anything but bytes is written as JSON."""
    if not isinstance(content, bytes):
        content = json.dumps(content).encode()
    return {"name": name, "base64": b64encode(content).decode()}


def large_file(words=1000, embedding=32, units=16, seed=0):
    """A padded RNN as an import leaves it: with float32 weights, which are packed."""
    rng = np.random.default_rng(seed)

    def packed(*shape):
        numbers = rng.normal(0, 0.8 * shape[-1] ** -0.5, shape).astype("<f4")
        return {"shape": shape, "dtype": "float32", "base64": b64encode(numbers).decode()}

    return {
        "format": 2,
        "vocabulary": [f"w{k}" for k in range(words)],
        "labels": ["negative", "positive"],
        "preprocessing": {"unknown": 2},
        "padding": {"length": 50},
        "layers": [
            {"type": "embedding", "W": packed(words, embedding)},
            {
                "type": "rnn",
                "activation": "tanh",
                "W": packed(embedding, units),
                "U": packed(units, units),
                "b": [0.0] * units,
            },
            {"type": "dense", "activation": "sigmoid", "W": packed(units, 1), "b": [0.0]},
        ],
    }
