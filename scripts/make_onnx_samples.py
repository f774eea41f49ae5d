"""Write the ONNX files in tests/data/imports/onnx with the real exporters, and their outputs.

    python -m scripts.make_onnx_samples torch
    KERAS_BACKEND=torch python -m scripts.make_onnx_samples keras
    KERAS_BACKEND=tensorflow python -m scripts.make_onnx_samples keras
    python -m scripts.make_onnx_samples tf_keras

The first two need `make frameworks` and onnxscript; the others TensorFlow, tf_keras and tf2onnx.
"""

import json
import sys
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import onnx

FOLDER = Path(__file__).parents[1] / "tests" / "data" / "imports" / "onnx"
STEPS = 5
SENTENCES = [[3, 1, 4, 1, 5], [9, 2, 6, 0, 0]]
ROWS = np.random.default_rng(0).normal(size=(2, STEPS, 3)).round(2)
ROWS[1, 3:] = 0
# By exporter and its axes, the names in tests/torch_modules.py.
TORCH = {
    "dynamo": ["rnn", "gru", "both ways", "lstm cells", "one-hot", "by hand, gated", "dense"],
    "dynamo-any": ["mean", "masked mean", "rnn"],
    "dynamo-batch": ["last position", "classes before steps"],
    "legacy": ["relu stack", "packed tagger", "tagger", "writer"],
    "legacy-any": ["gathered", "steps first", "numbers", "by hand"],
}
Sample = tuple[str, list[dict[str, Any]]]


def torch_samples() -> Iterator[Sample]:
    """Modules that are read live too."""
    torch, modules = import_module("torch"), import_module("tests.torch_modules")
    for way, names in TORCH.items():
        for name in names:
            module = modules.made(modules.MODULES[name]).eval()
            given = {"dense": ROWS[:, 0], "numbers": ROWS[..., :2]}.get(name, np.array(SENTENCES))
            batch = torch.tensor(given, dtype=torch.int64 if given.dtype == int else torch.float32)
            size = 2 if way in ("dynamo-any", "dynamo-batch") else 1
            example = _arguments(torch, name, batch[:size])
            file = f"torch-{way}-{name.replace(',', '').replace(' ', '-')}.onnx"
            settings: dict[str, Any] = {"dynamo": way.startswith("dynamo"), "external_data": False}
            if way == "dynamo-any":
                settings["dynamic_shapes"] = [dict.fromkeys((0, 1), torch.export.Dim.AUTO)]
            if way == "legacy-any":
                settings |= {"input_names": ["x"], "dynamic_axes": {"x": {0: "a", 1: "b"}}}
            torch.onnx.export(module, example, FOLDER / file, **settings)
            cases = []
            for one in batch:
                output = module(*_arguments(torch, name, one[None]))
                output = output[0] if isinstance(output, tuple) else output
                output = output.mT if name == "classes before steps" else output
                cases.append({"input": one.tolist(), "output": output.flatten().tolist()})
            yield file, cases


def _arguments(torch: Any, name: str, x: Any) -> tuple[Any, ...]:
    zeros = torch.zeros(1, len(x), 4)
    if name == "packed tagger":
        return x, (x != 0).sum(dim=1)
    if name == "writer":
        return x, (zeros, zeros.clone())
    return ({"tagger": x[0], "steps first": x.transpose(0, 1)}.get(name, x),)


def keras_models(keras: Any) -> dict[str, list[Any]]:
    """The layers of each."""
    layers = keras.layers

    def words(length: int | None = STEPS, *, masked: bool = False) -> list[Any]:
        return [keras.Input((length,), dtype="int32"), layers.Embedding(11, 3, mask_zero=masked)]

    return {
        "imdb": [
            *(keras.Input((STEPS,)), layers.Embedding(11, 3)),
            *(layers.SimpleRNN(4, activation="relu"), layers.Dense(1, "sigmoid")),
        ],
        "masked": [
            *words(masked=True),
            *(layers.Bidirectional(layers.LSTM(2)), layers.Dropout(0.5)),
            layers.Dense(3, "softmax"),
        ],
        "stack": [
            *words(None if keras.backend.backend() == "tensorflow" else STEPS),
            *(layers.GRU(4, return_sequences=True), layers.LSTM(2, return_sequences=True)),
            *(layers.GlobalAveragePooling1D(), layers.Dense(3, use_bias=False)),
        ],
        "numbers": [
            *(keras.Input((STEPS, 3)), layers.Masking()),
            *(layers.GRU(4, reset_after=False, return_sequences=True), layers.Dense(2)),
        ],
    }


def keras_samples(package: str) -> Iterator[Sample]:
    """From Keras 3 by its own `export`, and from Keras 2 by tf2onnx."""
    keras, rng = import_module(package), np.random.default_rng(0)
    for name, layers in keras_models(keras).items():
        model = keras.Sequential(layers)
        model.set_weights([rng.normal(0, 0.7, each.shape) for each in model.get_weights()])
        given = ROWS if name == "numbers" else np.array(SENTENCES)
        outputs = model.predict(given, verbose=0)
        if package == "keras":
            file = f"keras-{keras.backend.backend()}-{name}.onnx"
            model.export(str(FOLDER / file), format="onnx", verbose=False)
        else:
            file = f"tf2onnx-{name}.onnx"
            import_module("tf2onnx").convert.from_keras(model, output_path=str(FOLDER / file))
        pairs = zip(given, outputs, strict=True)
        yield file, [{"input": x.tolist(), "output": y.ravel().tolist()} for x, y in pairs]


def shrink(graph: onnx.GraphProto, short: Callable[[str], str]) -> None:
    """Take out stack traces, with their paths, and shorten the names of values."""
    del graph.value_info[:], graph.metadata_props[:]
    graph.doc_string = ""
    values: list[Any] = [*graph.input, *graph.output, *graph.initializer]
    for value in values:
        value.name = short(value.name)
        del value.metadata_props[:]
    for node in graph.node:
        node.name = node.doc_string = ""
        del node.metadata_props[:]
        node.input[:], node.output[:] = map(short, list(node.input)), map(short, list(node.output))
        for attribute in node.attribute:
            if attribute.HasField("g"):
                shrink(attribute.g, short)


def save(file: str, cases: list[dict[str, Any]]) -> None:
    """The file as small as it can be, with its cases beside it."""
    model = onnx.load(FOLDER / file)
    names = {"": ""} | {each.name: each.name for each in model.graph.input}
    shrink(model.graph, lambda name: names.setdefault(name, f"v{len(names)}"))
    onnx.save(model, FOLDER / file)
    (FOLDER / file).with_suffix(".json").write_text(json.dumps(cases) + "\n")


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    for sample in torch_samples() if sys.argv[1] == "torch" else keras_samples(sys.argv[1]):
        save(*sample)
