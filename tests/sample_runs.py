"""Runs of the shipped models and of random networks, by name."""

import json
from itertools import product

import numpy as np

from tests.shapes import PADDED, SHAPES, WORDS, file_of, padded_file, writer_file
from webapp.engine.activations import ACTIVATIONS
from webapp.engine.cells import CELLS
from webapp.engine.layers import Dense, Embedding
from webapp.engine.network import LAYER_TYPES, Network
from webapp.models.catalogue import TITLES, shipped
from webapp.models.format import loads
from webapp.models.model import END, Lexicon, Model
from webapp.runs.checked import run_model, run_writer
from webapp.runs.writing import Write

SENTENCE = "The food is not good, zzyzx"
NUMBERS = [[0.5, -1.0], [1.5, 0.25], [-0.75, 2.0]]


def shipped_runs():
    for name in TITLES:
        model = shipped(name)
        if model.lexicon.vocabulary:
            yield name, run_model(model, SENTENCE, None)
        else:
            yield name, run_model(model, None, np.eye(3, model.network.layers[0].width).tolist())


def one_level_runs():
    """Every kind of layer with every activation and kind of input."""
    cases = product([*CELLS, "dense"], ACTIVATIONS, ["one-hot", "embedding", "numbers"])
    for seed, case in enumerate(cases):
        yield " ".join(case), _one_level(np.random.default_rng(seed), *case)


def _one_level(rng, kind, activation, source):
    vocabulary = [f"w{k}" for k in range(rng.choice([4, 40]))]
    plan = [(Embedding, "linear")] if source == "embedding" else []
    plan.append((CELLS.get(kind, Dense), activation))
    plan += [(Dense, str(name)) for name in rng.choice(list(ACTIVATIONS), rng.integers(3))]
    layers, width = [], len(vocabulary)
    sentence, rows, first = " ".join([*rng.choice(vocabulary, 4), "stranger", "w1"]), None, None
    if source == "numbers":
        sentence, rows = None, rng.normal(size=(3, width)).tolist()
    for layer_type, name in plan:
        units = int(rng.integers(2, 5))
        arrays = {
            key: rng.normal(0, 0.5, shapes[rng.integers(len(shapes))])
            for key, shapes in layer_type.shapes(width, units).items()
        }
        layers.append(layer_type(arrays, name))
        width = units
    network = Network(layers)
    if (cell := network.cell) and rng.integers(2):
        first = {name: rng.normal(size=cell.units).tolist() for name in cell.state_names}
    return run_model(Model(network, Lexicon(vocabulary)), sentence, rows, first)


def network_from(width, *plan, every_step=False):
    """Each layer of the plan is "kind units activation", then perhaps "back" or "before"."""
    rng, layers = np.random.default_rng(0), []
    for kind, units, activation, *notes in map(str.split, plan):
        backward = "back" in notes
        coming_in = layers[-1].width if backward else width
        shapes = LAYER_TYPES[kind].shapes(coming_in, int(units))
        form = -1 if "before" in notes else 0
        arrays = {key: rng.normal(0, 0.5, allowed[form]) for key, allowed in shapes.items()}
        layers.append(LAYER_TYPES[kind](arrays, activation, backward))
        width = int(units) * (2 if backward else 1)
    return Network(layers, every_step)


# Each is run with one output, and with one at every step.
MIXED = {
    "every cell": ["lstm 2 tanh", "gru 3 tanh", "rnn 4 relu", "dense 3 softmax"],
    "every cell both ways": [
        *["gru 2 tanh", "gru 2 tanh back", "rnn 3 relu", "rnn 3 relu back"],
        *["lstm 2 tanh", "lstm 2 tanh back", "dense 1 sigmoid"],
    ],
    "dense between": [
        *["dense 3 tanh", "lstm 2 tanh", "lstm 2 tanh back", "dense 3 relu", "gru 2 tanh"],
        *["dense 4 tanh", "dense 3 softmax"],
    ],
    "reset before": [
        *["gru 2 tanh before", "gru 2 tanh before back", "gru 3 tanh before", "dense 3 softmax"]
    ],
    "unlike directions": [
        *["rnn 3 tanh", "rnn 3 relu back", "gru 2 tanh", "gru 2 tanh before back"],
        "dense 3 softmax",
    ],
}


def shaped_runs():
    """Stacks, both directions, an output at every step, and writers."""
    for shape, kind in product(SHAPES, CELLS):
        yield f"{shape} {kind}", run_model(loads(json.dumps(file_of(shape, kind))), SENTENCE, None)
    for case in PADDED[::2]:
        model = loads(json.dumps(padded_file(*case, "lstm")))
        yield f"padded {case}", run_model(model, SENTENCE, None)
    plans = MIXED | {
        "no head": ["lstm 2 relu", "lstm 2 relu back"],
        "two forms of one cell": ["rnn 2 sigmoid", "rnn 3 linear", "rnn 2 sigmoid"],
    }
    for (name, plan), every_step in product(plans.items(), [False, True]):
        model = Model(network_from(2, *plan, every_step=every_step))
        yield f"{name}, every step: {every_step}", run_model(model, None, NUMBERS)
    for kind, cell in CELLS.items():
        first = {cell.state_names[-1]: [0.5, -1.0, 2.0]}
        stack = loads(json.dumps(file_of("stack", kind, embedding=0)))
        yield f"stack {kind}, first state", run_model(stack, SENTENCE, None, first)
        writer = loads(json.dumps(writer_file("stacked tagger", kind)))
        yield f"writer {kind}", run_writer(writer, "good soup", Write(3), first_state=first)
    writer = loads(json.dumps(writer_file(embedding=0) | {"tokeniser": "letters"}))
    yield "writer, no text", run_model(writer, "", None)
    yield "writer, numbers", run_model(writer, None, np.eye(2, len(WORDS)).tolist())
    yield "large writer", run_model(large_writer(), "w5 w1999 w7", None)
    yield "large writer, unrounded", run_model(large_writer(decimals=15), "w5", None)


def large_writer(decimals=3):
    """2,000 words, and more than 200,000 weights."""
    plan = "embedding 32 linear", "gru 64 tanh", "dense 2000 softmax"
    network = network_from(2000, *plan, every_step=True)
    for layer in network.layers:
        for array in layer.arrays.values():
            array[:] = (array / 2).round(decimals)
    return Model(network, Lexicon([END, *(f"w{k}" for k in range(1, 2000))], end_mark=END))
