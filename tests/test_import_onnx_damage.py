"""Damaged and oversized ONNX files get a refusal, in little time and memory."""

import tracemalloc
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import TensorProto

from tests.onnx_graphs import declared, endless, file_of, node, recurrent, weights
from webapp.errors import Refusal
from webapp.importers.onnx_file import read

FOLDER = Path(__file__).parent / "data" / "imports" / "onnx"
SAMPLES = ["keras-tensorflow-imdb", "torch-dynamo-gru", "torch-legacy-packed-tagger"]
HUGE = 10**6


def is_refused(content):
    """Any other exception fails the test."""
    try:
        read(content)
    except Refusal:
        return True
    return False


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_that_is_cut_short_is_refused(name):
    content = (FOLDER / f"{name}.onnx").read_bytes()
    assert all(is_refused(content[:end]) for end in range(0, len(content) - 50, 37))


@pytest.mark.parametrize("name", SAMPLES)
def test_changed_bytes_are_read_or_refused(name):
    content, rng = (FOLDER / f"{name}.onnx").read_bytes(), np.random.default_rng(0)
    refusals = 0
    for _ in range(150):
        changed = np.frombuffer(content, np.uint8).copy()
        changed[rng.integers(len(content), size=2)] = rng.integers(256, size=2)
        refusals += is_refused(changed.tobytes())
    assert refusals > 50


@pytest.mark.parametrize("name", SAMPLES)
def test_rewired_graphs_are_read_or_refused(name):
    rng, refusals = np.random.default_rng(0), 0
    for _ in range(60):
        model = onnx.load(FOLDER / f"{name}.onnx")
        nodes = [each for each in model.graph.node if each.input]
        victim, other = (nodes[place] for place in rng.integers(len(nodes), size=2))
        if rng.integers(2):
            victim.input[int(rng.integers(len(victim.input)))] = other.input[-1]
        else:
            victim.op_type = other.op_type
        refusals += is_refused(model.SerializeToString())
    assert refusals > 30


def test_weights_in_another_file_are_not_opened(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = onnx.load_from_string(recurrent("GRU"))
    onnx.save(model, "hw.onnx", save_as_external_data=True, location="hw.data", size_threshold=0)
    with pytest.raises(Refusal, match="external_data=False"):
        read(Path("hw.onnx").read_bytes())


def added(*nodes, **arrays):
    """x plus what the nodes make, which is called `made`."""
    return file_of([*nodes, node("Add", ["x", "made"], ["y"])], arrays)


def looping(*inner):
    return node("Loop", ["", "", "x"], ["made"], body=endless(inner))


SQUARE = {"one": weights(1, 1), "size": [HUGE, HUGE]}
OVERSIZED = {
    "declared": added(made=TensorProto(name="made", dims=[HUGE, HUGE], data_type=1)),
    "filled": added(node("ConstantOfShape", ["size"], ["made"]), **SQUARE),
    "tiled": added(node("Tile", ["one", "size"], ["made"]), **SQUARE),
    "expanded": added(node("Expand", ["one", "size"], ["made"]), **SQUARE),
    "counted": added(node("Range", ["a", "b", "a"], ["made"]), a=1, b=HUGE**2),
    "broadcast": added(node("Add", ["a", "b"], ["made"]), a=weights(10**5, 1), b=weights(10**5)),
    "multiplied": added(
        node("MatMul", ["a", "b"], ["made"]), a=weights(10**5, 1), b=weights(1, 10**5)
    ),
    "gathered": added(
        node("Gather", ["a", "b"], ["made"]), a=weights(1, 10**5), b=np.zeros(10**5, int)
    ),
    "empty": added(
        node("Reshape", ["none", "size"], ["wide"], allowzero=1),
        node("ReduceSum", ["wide", "axes"], ["made"]),
        none=weights(0),
        size=[0, HUGE**2],
        axes=[0],
    ),
    "endless": added(looping()),
    "endless within": added(
        node(
            "Loop",
            ["", "", "x"],
            ["made"],
            body=endless([node("Loop", ["turns", "", "old"], ["inner"], body=endless())]),
        ),
        turns=2000,
    ),
    "long": file_of([], {}, [declared("y", [1, HUGE], TensorProto.INT64)]),
    "wide": file_of([], {}, [declared("y", [HUGE, 5, HUGE])]),
    "many nodes": b"\x3a\x80\x80\x80\x02" + b"\x0a\x00" * 2**21,
}


@pytest.mark.parametrize("name", OVERSIZED)
def test_what_is_too_large_is_refused_before_it_is_made(name):
    # Watching memory makes the two that use up their time too slow.
    if name not in ("endless within", "many nodes"):
        tracemalloc.start()
    try:
        with pytest.raises(Refusal, match=r"too many|the limit is"):
            read(OVERSIZED[name])
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()
