"""Training's quick path gives what the step-by-step tape gives, and Adam what its paper says."""

import numpy as np
import pytest

from webapp.engine.bulk import CellBreaksRule
from webapp.engine.cells import CELLS
from webapp.engine.cells.rnn import SimpleRNN
from webapp.engine.layers import Dense, Embedding
from webapp.engine.network import Network
from webapp.engine.training import Adam

BATCHES = [[[2]], [[0, 1, 1], [4, 2, 0]], [[3], [0, -1, 2, 2, 5], [1, 4], [-1, 0]], [[-1]]]


def build(kind, shape):
    rng = np.random.default_rng(0)
    types = {"e": Embedding, "d": Dense, "c": CELLS[kind]}
    layers = [
        types[letter].random(4 if k else 7, 4, "linear" if letter == "e" else "tanh", rng)
        for k, letter in enumerate(shape)
    ]
    layers.append(Dense.random(4, 3, "softmax", rng))
    for layer in layers:
        for array in layer.arrays.values():
            array[...] += rng.normal(0, 0.2, array.shape)
    return Network(layers)


def gradients(network, sentences, **how):
    run = network.read(sentences, **how)
    return run, run.backward(run.loss([k % 3 for k in range(len(sentences))]))


@pytest.mark.parametrize("sentences", BATCHES)
@pytest.mark.parametrize("shape", ["c", "ec", "cc", "edcdcd", "ed"])
@pytest.mark.parametrize("kind", CELLS)
def test_bulk_gives_the_same_outputs_and_gradients(kind, shape, sentences):
    network = build(kind, shape)
    shown, expected = gradients(network, sentences)
    quick, found = gradients(network, sentences, in_bulk=True)
    np.testing.assert_allclose(quick.outputs, shown.outputs, atol=1e-13)
    for layer, ours, theirs in zip(network.layers, found, expected, strict=True):
        for key, array in layer.arrays.items():
            pair = ours[key].dense(array.shape), theirs[key].dense(array.shape)
            np.testing.assert_allclose(*pair, atol=1e-13)
        # With no bias, an embedding learns nothing from unknown words alone.
        if "b" in layer.arrays:
            assert ours["b"].dense(layer.arrays["b"].shape).any()


def test_adam_follows_the_textbook_formula_on_the_rows_that_were_read():
    network, optimiser = build("rnn", "ec"), Adam(0.1, decay=0.2, paces={1: 0.5})
    arrays = {
        (k, key): a for k, layer in enumerate(network.layers) for key, a in layer.arrays.items()
    }
    book = {name: [a.copy(), 0 * a, 0 * a] for name, a in arrays.items()}
    lent = {place: np.zeros((2, *a.shape)) for place, a in arrays.items()}
    optimiser.moments.update(lent)
    for t, sentences in enumerate(BATCHES * 2, 1):
        _, found = gradients(network, sentences)
        optimiser.update(network, found)
        for (k, key), (w, m, v) in book.items():
            g, rows = found[k][key]
            at = slice(None) if rows is None else rows
            m[at], v[at] = 0.9 * m[at] + 0.1 * g, 0.999 * v[at] + 0.001 * g**2
            step = m[at] / (1 - 0.9**t) / (np.sqrt(v[at] / (1 - 0.999**t)) + 1e-8)
            w[at] -= (0.05 if k == 1 else 0.1) * (step + 0.2 * w[at])
            np.testing.assert_allclose(arrays[k, key], w, atol=1e-10)
            np.testing.assert_allclose(lent[k, key], [m, v], atol=1e-10)


class SquashesItsWord(SimpleRNN):
    def step(self, tape, w, x, state):
        word = tape.activate("t", "tanh", tape.matmul("xW", x, w["W"]))
        z = tape.add("z", word, tape.matmul("hU", state[0], w["U"]), w["b"])
        return (tape.activate("h", "tanh", z),)


class MultipliesByItsWord(SimpleRNN):
    def step(self, tape, w, x, state):
        memory = tape.add("m", tape.matmul("hU", state[0], w["U"]), w["b"])
        return (tape.multiply("h", tape.matmul("xW", x, w["W"]), memory),)


class IgnoresItsState(SimpleRNN):
    def step(self, tape, w, x, _):
        return (tape.add("h", tape.matmul("xW", x, w["W"]), w["b"]),)


@pytest.mark.parametrize("cell", [SquashesItsWord, MultipliesByItsWord, IgnoresItsState])
@pytest.mark.parametrize("sentences", [[[0, 1, 2]], [[0, 1], [2, 1]], [[0], [1, 2, 0]]])
def test_a_cell_that_cannot_be_computed_ahead_raises(cell, sentences):
    rng = np.random.default_rng(0)
    network = Network([cell.random(3, 2, "tanh", rng), Dense.random(2, 1, "sigmoid", rng)])
    assert network.read(sentences).outputs.shape == (len(sentences), 1)
    with pytest.raises(CellBreaksRule):
        network.read(sentences, in_bulk=True)
