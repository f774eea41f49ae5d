"""The network from PyTorch's modules, whose matrices are the transposes of ours."""

from typing import NamedTuple

from webapp.engine.layers import Cell, Embedding
from webapp.explain.cells import VIEWS
from webapp.exports.code.levels import Level, Named, levels
from webapp.exports.code.listing import EMBEDDING, Framework, assemble
from webapp.exports.code.literals import block, function
from webapp.exports.code.loops import LAST_STATES, SUMMARIES, Loops, activations_called
from webapp.runs.checked import CheckedRun

IMPORTS = """\
import numpy as np
import torch
from torch import nn

torch.set_default_dtype(torch.float64)"""
ACTIVATIONS = {
    "linear": "{}",
    "sigmoid": "torch.sigmoid({})",
    "tanh": "torch.tanh({})",
    "relu": "torch.relu({})",
    "softmax": "torch.softmax({}, dim=-1)",
}
PREDICT = """\
def predict(x):
    with torch.no_grad():
        return model(torch.tensor(x)).numpy()"""
LOAD = """\
def load(module, **arrays):
    # PyTorch keeps matrices as [to][from], so each one is transposed.
    module.load_state_dict({name: torch.tensor(a.T) for name, a in arrays.items()})"""


class Part(NamedTuple):
    """A level's lines in `__init__` and in `forward`, and the functions that they call."""

    making: list[str]
    running: list[str]
    helpers: tuple[str, ...] = ()


def program(run: CheckedRun) -> str:
    """The source text."""
    loops = Loops("torch", turned=".flip(0)")
    making, running = ["super().__init__()"], []
    helpers: list[str] = []
    for level in levels(run):
        part = _part(level, loops)
        making += ["", *part.making]
        running += part.running
        helpers += part.helpers
    methods = [
        function("__init__(self)", making),
        "",
        function("forward(self, x)", [*running, "return x"]),
    ]
    bodies = {name: [f"return {call.format('z')}"] for name, call in ACTIVATIONS.items()}
    definitions = [
        block("class Network(nn.Module)", methods),
        PREDICT,
        *dict.fromkeys(helpers),
        *loops.functions(),
        *activations_called(bodies, loops.functions()),
    ]
    return assemble(run, Framework(IMPORTS, definitions, "model = Network()"))


def _part(level: Level, loops: Loops) -> Part:
    layer, number, names = level.sides[0]
    if isinstance(layer, Embedding):
        return Part(["self.E = nn.Parameter(torch.tensor(E))"], [EMBEDDING, "x = x @ self.E"])
    if isinstance(layer, Cell):
        options = [VIEWS[layer.kind].code.torch_options(side.layer) for side in level.sides]
        if options[0] is None or options[0] != options[-1]:
            return _written_out(level, loops)
        return _recurrent(level, options[0])
    (W, b), module = names, f"self.dense{number}"
    making = [
        f"{module} = nn.Linear(len({W}), {layer.units})",
        f"load({module}, weight={W}, bias={b})",
    ]
    return Part(making, ["x = " + ACTIVATIONS[layer.activation].format(f"{module}(x)")], (LOAD,))


def _written_out(level: Level, loops: Loops) -> Part:
    torch_class = VIEWS[level.layer.kind].code.torch_class
    making = [f"# nn.{torch_class} cannot compute this layer, so its loop is written out."]
    for _, number, names in level.sides:
        tensors = f"torch.tensor(a) for a in ({', '.join(names)})"
        making.append(f"self.weights{number} = nn.ParameterList({tensors})")
    weights = [f"*self.weights{side.number}" for side in level.sides]
    return Part(making, loops.through(level, weights))


def _recurrent(level: Level, options: list[str]) -> Part:
    cell, number, (W, *_) = level.sides[0]
    code, module = VIEWS[cell.kind].code, f"self.{cell.kind}{number}"
    arguments = [f"len({W})", str(cell.units), *options]
    if level.both_ways:
        arguments.append("bidirectional=True")
    helpers, reorder = [LOAD], ""
    if list(code.torch_gates) != sorted(code.torch_gates):
        reorder = f"reorder_{cell.kind}"
        body = [
            "# PyTorch keeps the gates in another order.",
            f"gates = np.split(array, {cell.gate_count}, axis=-1)",
            f"return np.concatenate([gates[k] for k in {code.torch_gates}], axis=-1)",
        ]
        helpers.append(function(f"{reorder}(array)", body))
    making = [
        f"{module} = nn.{code.torch_class}({', '.join(arguments)})",
        "load(",
        f"    {module},",
        *(f"    {line}" for side in level.sides for line in _loaded(side, reorder)),
        ")",
    ]
    return Part(making, _call(level, module), tuple(helpers))


def _loaded(side: Named, reorder: str) -> list[str]:
    """One direction's arguments to `load`."""
    W, U, b = side.names
    has_two = side.layer.arrays["b"].ndim == 2
    arrays = [W, U, f"{b}[0]", f"{b}[1]"] if has_two else [W, U, b, f"0 * {b}"]
    if reorder:
        arrays = [f"{reorder}({array})" for array in arrays]
    suffix = "l0_reverse" if side.layer.backward else "l0"
    keys = ["weight_ih", "weight_hh", "bias_ih", "bias_hh"]
    lines = [f"{key}_{suffix}={array}," for key, array in zip(keys, arrays, strict=True)]
    if not has_two:
        lines[-1] += "  # PyTorch has two biases"
    return lines


def _call(level: Level, module: str) -> list[str]:
    starts = [f"torch.tensor({name}[None])" for name in level.first_state]
    start = [f"({', '.join(starts)})"] if len(starts) > 1 else starts
    lines = [f"x, _ = {module}({', '.join(['x', *start])})"]
    if level.summary == "last step" and level.both_ways:
        H = level.layer.units
        lines += [LAST_STATES, f"x = torch.hstack([x[-1:, :{H}], x[:1, {H}:]])"]
    elif level.summary:
        lines.append(SUMMARIES[level.summary])
    return lines
