"""ONNX files: those that real exporters wrote, and graphs built by hand."""

import json
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from onnx import TensorProto

from tests.frameworks import need
from tests.onnx_graphs import UNITS, WIDTH, declared, file_of, node, recurrent, scanned, weights
from webapp.errors import Refusal
from webapp.importers.door import from_file
from webapp.importers.onnx_file import read
from webapp.importers.options import Options

FOLDER = Path(__file__).parent / "data" / "imports" / "onnx"
FILES = sorted(path.stem for path in FOLDER.glob("*.onnx"))
# These take any length. Some others say so, but have their example's five steps written out.
ANY_LENGTH = {
    *("keras-tensorflow-stack", "tf2onnx-stack", "torch-dynamo-dense"),
    *("torch-dynamo-any-mean", "torch-dynamo-any-masked-mean"),
    *("torch-legacy-any-gathered", "torch-legacy-any-numbers", "torch-legacy-any-steps-first"),
}
ROWS = weights(6, 1, WIDTH)


@pytest.mark.parametrize("name", FILES)
def test_an_exported_file_gives_what_its_framework_gave(name):
    found = read((FOLDER / f"{name}.onnx").read_bytes())
    masks = any(word in name for word in ("masked", "gathered", "packed"))
    masks |= name.endswith("numbers") and not name.startswith("torch")
    assert found.mask == (0 if masks else None)
    assert found.length == (None if name in ANY_LENGTH else 5)
    plain, padded = json.loads((FOLDER / f"{name}.json").read_text())
    for case in plain, padded:
        given = np.array(case["input"])
        if masks:
            given = given[given.reshape(len(given), -1).any(axis=1)]
        if given.dtype == int:
            ours = found.network.read([given.tolist()]).outputs
        else:
            ours = found.network.feed(np.atleast_2d(given)).outputs
        if found.scores == "log-probabilities":
            ours = ours - np.logaddexp.reduce(ours, axis=1, keepdims=True)
        # A masked step has an output there, and none here.
        theirs = case["output"][: ours.size] if masks and case is padded else case["output"]
        assert ours.ravel() == pytest.approx(theirs, abs=1e-5)


def test_the_files_name_no_folder():
    assert len(FILES) > 30
    assert not [name for name in FILES if b".py" in (FOLDER / f"{name}.onnx").read_bytes()]


def test_a_file_comes_through_the_door_with_its_padding():
    content = (FOLDER / "keras-tensorflow-imdb.onnx").read_bytes()
    network = from_file(content, "hw.onnx", None, Options(padding="after")).model.network
    assert [layer.kind for layer in network.layers] == ["embedding", "rnn", "dense"]
    _, padded = json.loads((FOLDER / "keras-tensorflow-imdb.json").read_text())
    assert network.outputs([padded["input"][:3]])[0] == pytest.approx(padded["output"], abs=1e-5)


def test_reading_needs_no_framework():
    code = (
        "import sys, pathlib; from webapp.importers.onnx_file import read;"
        "read(pathlib.Path(sys.argv[1]).read_bytes());"
        "sys.exit(bool({'torch', 'keras', 'onnxruntime'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", code, FOLDER / "torch-dynamo-gru.onnx"]
    assert subprocess.run(command, check=False, timeout=60).returncode == 0


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_the_documented_export_works_at_a_homeworks_size(tmp_path):
    need("torch", "onnxscript")
    torch, zoo = import_module("torch"), import_module("tests.torch_modules")
    model = zoo.Classifier(zoo.last_state, torch.nn.LSTM)
    model.embedding, model.fc = torch.nn.Embedding(10_000, 128), torch.nn.Linear(128, 1)
    model.rnn = torch.nn.LSTM(128, 128, batch_first=True)
    x = torch.arange(100)[None]
    torch.onnx.export(model.eval(), (x,), tmp_path / "hw.onnx", external_data=False)
    found = read((tmp_path / "hw.onnx").read_bytes())
    assert found.length == 100
    theirs = model(x).detach().numpy()
    assert found.network.read(x.tolist()).outputs == pytest.approx(theirs, abs=1e-5)


def by_runtime(content, **given):
    need("onnxruntime")
    session = import_module("onnxruntime").InferenceSession(content)
    return session.run(None, {"x": ROWS, **given})[0]


def assert_agrees(content, theirs, rows=ROWS):
    ours = read(content).network.feed(rows[:, 0].astype(float)).outputs
    assert ours.ravel() == pytest.approx(theirs.ravel(), abs=1e-5, rel=1e-5)


@pytest.mark.parametrize("every_step", [False, True])
@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("RNN", {}),
        ("RNN", {"activations": ["Relu", "Sigmoid"], "direction": "bidirectional"}),
        ("GRU", {}),
        ("GRU", {"linear_before_reset": 1, "direction": "bidirectional"}),
        ("GRU", {"activations": ["Sigmoid", "Relu"]}),
        ("LSTM", {"direction": "bidirectional"}),
        ("LSTM", {"activations": ["Sigmoid", "Relu", "Relu"]}),
    ],
)
def test_a_recurrent_node_agrees_with_the_runtime(kind, settings, every_step):
    content = recurrent(kind, every_step=every_step, **settings)
    theirs = by_runtime(content)
    assert_agrees(content, theirs)
    # The runtime lacks this layout, which only turns the axes round.
    turned = [declared("x", [1, "steps", WIDTH])]
    assert_agrees(
        recurrent(kind, (), {}, turned, every_step=every_step, layout=1, **settings), theirs
    )


def test_a_scan_agrees_with_the_runtime():
    assert_agrees(scanned(), by_runtime(scanned()))


def test_lengths_and_a_first_state_may_be_handed_in():
    inputs = [
        declared("x", [6, 1, WIDTH]),
        declared("n", [1], TensorProto.INT32),
        declared("h0", [2, 1, UNITS]),
    ]
    zeros = np.zeros((2, 1, UNITS), np.float32)
    arrays = {"c0": zeros, "P": np.zeros((2, 3 * UNITS), np.float32)}
    content = recurrent("LSTM", ["n", "h0", "c0", "P"], arrays, inputs, direction="bidirectional")
    assert_agrees(content, by_runtime(content, n=np.array([4], np.int32), h0=zeros), ROWS[:4])
    assert read(content).length is None


def then(name, *more, **settings):
    """A dense layer, and one more operation."""
    nodes = [node("MatMul", ["x", "W"], ["z"]), node(name, ["z", *more], ["y"], **settings)]
    arrays = {"W": weights(WIDTH, 2), "big": np.float32(1e9), "yes": True}
    return file_of(nodes, arrays, [declared("x", ["examples", WIDTH])])


def with_more_features():
    nodes = [
        node("Add", ["x", "more"], ["both"]),
        node("RNN", ["both", "W", "R"], ["", "y"], hidden_size=UNITS),
    ]
    arrays = {"W": weights(1, UNITS, WIDTH), "R": weights(1, UNITS, UNITS)}
    return file_of(nodes, arrays, [declared(name, [6, 1, WIDTH]) for name in ("x", "more")])


FIRST = {"first": weights(1, 1, UNITS)}
REFUSED = {
    "with clip": recurrent("GRU", clip=100.0),
    "with input_forget": recurrent("LSTM", input_forget=1),
    "with peepholes": recurrent("LSTM", ["", "", "", "P"], {"P": weights(1, 3 * UNITS)}),
    "HardSigmoid, Tanh": recurrent("GRU", activations=["HardSigmoid", "Tanh"]),
    "Sigmoid, Tanh, Relu": recurrent("LSTM", activations=["Sigmoid", "Tanh", "Relu"]),
    "LeakyRelu": recurrent("RNN", activations=["LeakyRelu"]),
    "reads backward": recurrent("RNN", direction="reverse"),
    "first state": recurrent("GRU", ["", "first"], FIRST),
    "h0 or c0": recurrent("LSTM", ["", "", "first"], FIRST),
    "each step of its input": recurrent("GRU", ["n"], {"n": np.array([3], np.int32)}),
    "2,000 steps differently": recurrent("GRU", ["n"], {"n": np.array([400], np.int32)}),
    "“Clip”": then("Clip", "", "big"),
    "max pooling": then("ReduceMax"),
    "“com.example.Relu”": then("Relu", domain="com.example"),
    "model.eval": then("Dropout", "", "yes"),
    "whole numbers": then("Cast", to=TensorProto.INT64),
    "float16": then("Cast", to=TensorProto.FLOAT16),
    "dim=-1": then("Softmax", axis=0),
    "text itself": file_of([], {}, [declared("y", [1], TensorProto.STRING)]),
    "of the shape": file_of([], {}, [declared("y", [1, 1, 28, 28])]),
    "opset 6": file_of([], {}, opset=6),
    "further input": with_more_features(),
}


@pytest.mark.parametrize("words", REFUSED)
def test_what_cannot_be_computed_is_named(words):
    with pytest.raises(Refusal, match=words):
        read(REFUSED[words])
