"""The engine against PyTorch (scripts/make_reference.py) and against published examples."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from webapp.models.format import loads

DATA = Path(__file__).parent / "data"
PYTORCH = json.loads((DATA / "pytorch.json").read_bytes())
PUBLISHED = json.loads((DATA / "worked_examples.json").read_bytes())


def cases(rows):
    return pytest.mark.parametrize("case", rows, ids=[row["name"] for row in rows])


def assert_close(actual, expected, tolerance=1e-9):
    assert_allclose(np.array(actual), np.array(expected), rtol=0, atol=tolerance, strict=True)


def in_full(gradient, shape):
    """An embedding's gradient with zeros for the rows that it leaves out."""
    if isinstance(gradient, list):
        return gradient
    whole = np.zeros(shape)
    whole[gradient["rows"]] = gradient["values"]
    return whole


@cases(PYTORCH)
def test_values_match_pytorch(client, case):
    reply = client.post("/api/trace", json=case["request"]).json
    for key in ("states", "outputs", "loss", "parameters"):
        assert_close(reply[key], case[key])


@cases(PYTORCH)
def test_gradients_match_pytorch(client, case):
    reply = client.post("/api/trace", json=case["request"]).json
    for ours, theirs in zip(reply["gradients"], case["gradients"], strict=True):
        assert ours.keys() == theirs.keys()
        for key, expected in theirs.items():
            assert_close(in_full(ours[key], np.shape(expected)), expected)


@cases(PUBLISHED)
def test_published_examples(client, case):
    reply = client.post("/api/trace", json=case["request"]).json
    key = "states" if "states" in case else "outputs"
    assert_close(reply[key], case[key], case["tolerance"])


@cases([case for case in PYTORCH if "sentence" in case["request"]])
def test_a_batch_is_the_mean_of_its_sentences(case):
    """Training reads sentences of unequal length together; PyTorch vouches for one at a time."""
    network = loads(json.dumps(case["request"]["model"])).network

    def learn(sentences, targets):
        run = network.read(sentences)
        loss = run.loss(targets)
        gradients = [
            gradient.dense(layer.arrays[key].shape)
            for layer, by_key in zip(network.layers, run.backward(loss), strict=True)
            for key, gradient in by_key.items()
        ]
        return run.outputs, np.concatenate([loss.data, *gradients], axis=None)

    sentences, targets = [[2, 0], [1, -1, 4, 1, 3], [4], [-1], [3, 3]], [1, 0, 0, 1, 1]
    outputs, together = learn(sentences, targets)
    alone = [learn([words], [target]) for words, target in zip(sentences, targets, strict=True)]
    assert_close(outputs, [output[0] for output, _ in alone])
    assert_close(together, np.mean([numbers for _, numbers in alone], axis=0))
