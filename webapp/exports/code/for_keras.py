"""The network from Keras's layers, whose weights are laid out as ours are."""

from webapp.engine.layers import Cell, Embedding, Layer
from webapp.explain.cells import VIEWS
from webapp.exports.code.levels import Level, levels
from webapp.exports.code.listing import EMBEDDING, Framework, assemble
from webapp.exports.code.literals import function
from webapp.runs.checked import CheckedRun

STANDARD_IMPORTS = (
    "import json",
    "import os",
    "from importlib.util import find_spec",
    "from pathlib import Path",
)
# Keras itself writes "tensorflow" into keras.json, whether or not that is installed.
IMPORTS = """\
# Keras runs on another library. Unless one that you have is configured, take the first found.
installed = [name for name in ("torch", "jax", "tensorflow") if find_spec(name)]
settings = Path(os.environ.get("KERAS_HOME", "~/.keras"), "keras.json").expanduser()
configured = json.loads(settings.read_text()).get("backend") if settings.exists() else None
if installed and configured not in installed:
    os.environ.setdefault("KERAS_BACKEND", installed[0])

import keras
import numpy as np
from keras import layers"""
SUMMARIES = {
    "last position": "x = x[:, -1]",
    "mean of steps": "x = layers.GlobalAveragePooling1D()(x)",
}


def program(run: CheckedRun) -> str:
    """The source text."""
    found = levels(run)
    width = f"len({found[0].sides[0].names[0]})"
    shape = f"(None, {width})" if run.recurrent else f"({width},)"
    body = [f"inputs = x = keras.Input({shape})"]
    for level in found:
        body += _lines(level)
        if level.summary in SUMMARIES:
            body.append(SUMMARIES[level.summary])
    weights = [name for level in found for side in level.sides for name in side.names]
    body += [
        "model = keras.Model(inputs, x)",
        f"model.set_weights([{', '.join(weights)}])",
        "return model",
    ]
    definitions = [function("build()", body), _predict(run, found)]
    return assemble(run, Framework(IMPORTS, definitions, "model = build()", STANDARD_IMPORTS))


def _lines(level: Level) -> list[str]:
    layer = level.layer
    if isinstance(layer, Embedding):
        return [EMBEDDING, f"x = layers.Dense({layer.units}, use_bias=False)(x)"]
    if not isinstance(layer, Cell):
        return [f'x = layers.Dense({layer.units}, activation="{layer.activation}")(x)']
    forward = _recurrent(level, layer)
    if level.first_state:
        states = ", ".join(f"keras.Input(({layer.units},))" for _ in level.first_state)
        return [
            f"first = [{states}]",
            "inputs = [inputs, *first]",
            f"x = {forward}(x, initial_state=first)",
        ]
    if not level.both_ways:
        return [f"x = {forward}(x)"]
    partner = level.sides[1].layer
    if _recurrent(level, partner) == forward:
        return [f"x = layers.Bidirectional({forward})(x)"]
    return [
        f"forward = {forward}",
        f"backward = {_recurrent(level, partner, 'go_backwards=True')}",
        "x = layers.Bidirectional(forward, backward_layer=backward)(x)",
    ]


def _recurrent(level: Level, cell: Layer, *more: str) -> str:
    code = VIEWS[cell.kind].code
    arguments = [str(cell.units), f'activation="{cell.activation}"', *code.keras_options(cell)]
    if level.summary != "last step":
        arguments.append("return_sequences=True")
    return f"layers.{code.keras_class}({', '.join([*arguments, *more])})"


def _predict(run: CheckedRun, found: list[Level]) -> str:
    batch = "x[None]" if run.recurrent else "x"
    if states := [f"{name}[None]" for level in found for name in level.first_state]:
        batch = f"[{', '.join([batch, *states])}]"
    rows = "[0]" if run.every_step else ""
    body = [
        "# Keras computes in float32, so the last digit may differ.",
        f"return model.predict({batch}, verbose=0){rows}.astype(float)",
    ]
    return function("predict(x)", body)
