"""Stacks, both directions and an output at every step: one sentence against many, and by slopes."""

import itertools

import numpy as np
import pytest

from tests.shapes import SHAPES, network_of

SENTENCES = [[1, 2], [0, 3, -1, 2, 4], [4], [2, 2, 1]]
TAGS = [[0, 2], [1, 1, -1, 0, 2], [2], [0, 1, 1]]
CASES = list(itertools.product(SHAPES, ["rnn", "gru", "lstm"]))


def loss_and_gradients(network, rows, *, in_bulk):
    run = network.read([SENTENCES[row] for row in rows], in_bulk=in_bulk)
    if network.every_step:
        loss = run.loss_by_step([TAGS[row] for row in rows])
    else:
        loss = run.loss([TAGS[row][0] for row in rows])
    parts = [
        gradient.dense(layer.arrays[key].shape)
        for layer, gradients in zip(network.layers, run.backward(loss), strict=True)
        for key, gradient in gradients.items()
    ]
    return np.concatenate([loss.data, *parts], axis=None)


@pytest.mark.parametrize(("shape", "kind"), CASES)
def test_a_batch_is_the_mean_of_its_sentences(shape, kind):
    network = network_of(shape, kind)
    alone = [loss_and_gradients(network, [row], in_bulk=False) for row in range(len(SENTENCES))]
    counts = [sum(tag >= 0 for tag in tags) if network.every_step else 1 for tags in TAGS]
    together = loss_and_gradients(network, range(len(SENTENCES)), in_bulk=True)
    assert together == pytest.approx(np.average(alone, axis=0, weights=counts), abs=1e-12)


def test_a_sigmoid_leaves_out_the_same_steps_in_bulk():
    network, found = network_of("tagger", "rnn", classes=1), []
    for in_bulk in (False, True):
        run = network.read([SENTENCES[1]], in_bulk=in_bulk)
        loss = run.loss_by_step([[1, 0, -1, 1, 0]])
        found.append([loss.data.item(), *run.backward(loss)[1]["U"].values.flat])
    assert found[1] == pytest.approx(found[0], abs=1e-12)


@pytest.mark.parametrize(("shape", "kind"), CASES)
def test_a_gradient_is_the_slope_of_the_loss(shape, kind):
    network = network_of(shape, kind)
    loss, *gradient = loss_and_gradients(network, [1], in_bulk=False)
    rng, nudges = np.random.default_rng(0), []
    for layer in network.layers:
        for array in layer.arrays.values():
            nudges.append(rng.normal(0, 1e-7, array.shape))
            array[:] += nudges[-1]
    change = loss_and_gradients(network, [1], in_bulk=False)[0] - loss
    assert change == pytest.approx(np.concatenate(nudges, axis=None) @ gradient, rel=1e-3)


@pytest.mark.parametrize("shape", ["tagger", "tagger both ways"])
def test_a_batch_gives_each_sentence_its_own_rows(shape):
    network = network_of(shape, "gru")
    together = network.read(SENTENCES, in_bulk=True).outputs_by_sentence()
    for sentence, outputs in zip(SENTENCES, together, strict=True):
        assert outputs == pytest.approx(network.read([sentence]).outputs, abs=1e-12)


@pytest.mark.parametrize("kind", ["rnn", "gru", "lstm"])
def test_one_step_at_a_time_gives_the_scores_of_the_whole_run(kind):
    network = network_of("stacked tagger", kind)
    step, run = network.stepper(), network.read([SENTENCES[1]])
    scores = [step(np.array([word])).tolist() for word in SENTENCES[1]]
    assert scores == [answer.inputs[0].data.tolist() for answer in run.answers]
