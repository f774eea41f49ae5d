"""Write tests/data/pytorch.json: random networks, with PyTorch's values and gradients for them.

Run with `python scripts/make_reference.py` where torch and keras are installed. It imports nothing
from Unrolled, so the numbers owe nothing to the code that they test. PyTorch has no GRU that resets
before the product, so Keras computes that cell, in float64 on its PyTorch backend.
"""

import importlib
import json
import os
import random
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch.nn import functional

Json = dict[str, Any]
Tensor = Any  # torch is not a dependency, so the type checker cannot see its types
State = tuple[Tensor, ...]

OUTPUT = Path(__file__).parents[1] / "tests" / "data" / "pytorch.json"
VOCABULARY = ["apple", "brick", "cloud", "dream", "eagle"]
UNKNOWN_WORD = "zebra"
ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "linear": torch.clone,
    "sigmoid": torch.sigmoid,
    "tanh": torch.tanh,
    "relu": torch.relu,
    "softmax": partial(torch.softmax, dim=-1),
}


def rnn_step(layer: Json, x: Tensor, state: State) -> State:
    """PyTorch's own cell where it has one (tanh and ReLU); otherwise its equation."""
    W, U, b, activation = layer["W"].T, layer["U"].T, layer["b"], layer["activation"]
    if cell := getattr(torch, f"rnn_{activation}_cell", None):
        return (cell(x, state[0], W, U, b, torch.zeros_like(b)),)
    return (ACTIVATIONS[activation](functional.linear(x, W, b) + functional.linear(state[0], U)),)


def gru_step(layer: Json, x: Tensor, state: State) -> State:
    """PyTorch's own cell, whose blocks lie in the order reset, update, candidate."""
    if layer["b"].ndim == 1:
        return keras_gru_step(layer, x, state)

    def reordered(weights: Tensor) -> Tensor:
        update, reset, candidate = weights.chunk(3, dim=-1)
        return torch.cat([reset, update, candidate], dim=-1)

    W, U, b = (reordered(layer[key]) for key in "WUb")
    return (torch.gru_cell(x, state[0], W.T, U.T, b[0], b[1]),)


def keras_gru_step(layer: Json, x: Tensor, state: State) -> State:
    """Keras's own cell with `reset_after=False`."""
    os.environ["KERAS_BACKEND"] = "torch"
    keras = importlib.import_module("keras")
    keras.config.set_x64_mode("explicit_x64")  # or its products are rounded to 32 bits
    keras.config.set_floatx("float64")
    cell = keras.layers.GRUCell(len(layer["U"]), reset_after=False, dtype="float64")
    cell.build(x.shape)
    weights, seeds = [layer[key] for key in "WUb"], cell.non_trainable_variables
    return (cell.stateless_call(weights, seeds, x, [state[0]])[0][0],)


def lstm_step(layer: Json, x: Tensor, state: State) -> State:
    """PyTorch's own cell."""
    b = layer["b"]
    return tuple(torch.lstm_cell(x, state, layer["W"].T, layer["U"].T, b, torch.zeros_like(b)))


class Cell(NamedTuple):
    step: Callable[[Json, Tensor, State], State]
    gates: int
    state_names: tuple[str, ...]
    activations: tuple[str, ...]
    bias_rows: tuple[int, ...] = ()


# The first word of each name is the layer's type.
CELLS = {
    "rnn": Cell(rnn_step, 1, ("h",), tuple(ACTIVATIONS)),
    "gru": Cell(gru_step, 3, ("h",), ("tanh",), bias_rows=(2,)),
    "gru reset-before": Cell(gru_step, 3, ("h",), ("tanh",)),
    "lstm": Cell(lstm_step, 4, ("h", "c"), ("tanh",)),
}


class Layer(NamedTuple):
    type: str
    units: int
    activation: str = ""
    scale: float = 1.0


def numbers(rng: random.Random, *shape: int, scale: float = 1.0) -> Any:
    if not shape:
        return round(rng.uniform(-scale, scale), 3)
    return [numbers(rng, *shape[1:], scale=scale) for _ in range(shape[0])]


def random_layer(rng: random.Random, layer: Layer, width: int) -> Json:
    draw = partial(numbers, rng, scale=layer.scale)
    if layer.type == "embedding":
        return {"type": layer.type, "W": draw(width, layer.units)}
    cell = CELLS.get(layer.type)
    columns = layer.units * (cell.gates if cell else 1)
    recurrent = {"U": draw(layer.units, columns)} if cell else {}
    rows = cell.bias_rows if cell else ()
    weights = {"W": draw(width, columns), **recurrent, "b": draw(*rows, columns)}
    return {"type": layer.type.split()[0], "activation": layer.activation, **weights}


def random_request(
    rng: random.Random,
    layers: list[Layer],
    *,
    words: bool = False,
    length: int = 6,
    first_state: bool = False,
) -> Json:
    """A request to /api/trace, without its target."""
    widths = [len(VOCABULARY), *(layer.units for layer in layers)]
    model: Json = {
        "format": 1,
        "layers": list(map(partial(random_layer, rng), layers, widths, strict=False)),
    }
    request: Json = {"model": model}
    if words:
        model["vocabulary"] = VOCABULARY
        chosen = [*rng.choices(VOCABULARY[1:], k=length - 1), UNKNOWN_WORD]
        request["sentence"] = " ".join(rng.sample(chosen, length))
    else:
        request["inputs"] = numbers(rng, length, widths[0], scale=2)
    if first_state:
        last = [layer for layer in layers if layer.type in CELLS][-1]
        names = CELLS[last.type].state_names
        request["initial_state"] = {name: numbers(rng, last.units) for name in names}
    return request


def networks() -> Iterator[tuple[str, list[Layer], Json]]:
    """Each case's name, layers and kind of input."""
    sigmoid, softmax = Layer("dense", 1, "sigmoid"), Layer("dense", 3, "softmax")
    embedding, words = Layer("embedding", 3), {"words": True}
    for name in ACTIVATIONS:
        hidden = [Layer("dense", 4, name), Layer("dense", 3, name)]
        yield f"dense {name}, rows", [*hidden, softmax], {}
        yield f"dense {name}, word counts", [*hidden, sigmoid], words
    yield "embedding, word counts", [embedding, sigmoid], words
    for head in (sigmoid, softmax):
        large = head._replace(scale=3000)
        yield f"{head.activation} loss at large scores", [Layer("dense", 4, "tanh"), large], {}
    for kind, cell in CELLS.items():
        for name in cell.activations:
            layer = Layer(kind, 4, name)
            yield f"{kind} {name}, one-hot", [layer, sigmoid], words
            yield f"{kind} {name}, initial state", [layer, softmax], {"first_state": True}
        tanh, small, relu = (
            Layer(kind, 4, "tanh"),
            Layer(kind, 2, "tanh"),
            Layer("dense", 4, "relu"),
        )
        yield f"{kind}, one step", [tanh, sigmoid], {"length": 1}
        yield f"{kind}, embedding", [embedding, tanh, relu, softmax], words
        yield f"{kind}, 300 words", [embedding, small, sigmoid], {**words, "length": 300}
        yield f"{kind}, stacked", [embedding, tanh, small, sigmoid], {**words, "first_state": True}
        yield f"{kind}, dense between", [relu, tanh, relu, small, softmax], {}
    mixed = [Layer(kind, 3, "tanh") for kind in CELLS]
    yield "every cell, stacked", [embedding, *mixed, sigmoid], {**words, "first_state": True}


def encode(request: Json, recurrent: bool) -> Tensor:
    if "inputs" in request:
        return torch.tensor(request["inputs"])
    words = request["sentence"].split()
    one_hot = torch.tensor([[float(word == known) for known in VOCABULARY] for word in words])
    return one_hot if recurrent else one_hot.sum(0, keepdim=True)


def unroll(layer: Json, rows: Tensor, first: Json) -> Tensor:
    cell, zeros = CELLS[layer["type"]], [0.0] * len(layer["U"])
    state = tuple(torch.tensor([first.get(name, zeros)]) for name in cell.state_names)
    outputs = []
    for x in rows.split(1):
        state = cell.step(layer, x, state)
        outputs.append(state[0])
    return torch.cat(outputs)


def pytorch(request: Json) -> Json:
    """What the reply should hold, with an embedding's gradient written out in full."""
    specs = request["model"]["layers"]
    weights = [
        {key: torch.tensor(spec[key], requires_grad=True) for key in "WUb" if key in spec}
        for spec in specs
    ]
    layers = [spec | tensors for spec, tensors in zip(specs, weights, strict=True)]
    last_cell: Any = next((layer for layer in layers[::-1] if layer["type"] in CELLS), None)
    x, states = encode(request, last_cell is not None), []
    for layer in layers:
        if layer is last_cell:
            x = unroll(layer, x, request.get("initial_state", {}))
            x, states = x[-1:], x.tolist()
        elif layer["type"] in CELLS:
            x = unroll(layer, x, {})
        else:
            scores = functional.linear(x, layer["W"].T, layer.get("b"))
            x = ACTIVATIONS[layer.get("activation", "linear")](scores)
    targets = torch.full((len(x),), request["target"])
    if layers[-1]["activation"] == "sigmoid":
        loss = functional.binary_cross_entropy_with_logits(scores[:, 0], targets.double())
    else:
        loss = functional.cross_entropy(scores, targets)
    loss.backward()
    return {
        "states": states,
        "outputs": x.tolist(),
        "loss": loss.item(),
        "gradients": [{key: w.grad.tolist() for key, w in layer.items()} for layer in weights],
        "parameters": sum(w.numel() for layer in weights for w in layer.values()),
    }


def main() -> None:
    torch.set_default_dtype(torch.float64)
    cases = []
    for name, layers, options in networks():
        rng = random.Random(name)  # so that a new case leaves the others' numbers alone
        request = random_request(rng, layers, **options)
        request["target"] = rng.randrange(max(layers[-1].units, 2))
        cases.append(json.dumps({"name": name, "request": request, **pytorch(request)}))
    OUTPUT.write_text("[\n" + ",\n".join(cases) + "\n]\n", encoding="utf-8")
    print(f"Wrote {len(cases)} cases from PyTorch {torch.__version__}.")


if __name__ == "__main__":
    main()
