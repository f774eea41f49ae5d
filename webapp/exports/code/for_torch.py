"""The network from PyTorch's modules, whose matrices are the transposes of ours."""

from webapp.engine.layers import Cell, Embedding
from webapp.explain.cells import VIEWS
from webapp.explain.story import Story
from webapp.exports.code.for_numpy import definitions, loop, step
from webapp.exports.code.listing import EMBEDDING, assemble, first_state, function, names

IMPORTS = [
    "import numpy as np",
    "import torch",
    "from torch import nn",
    "",
    "torch.set_default_dtype(torch.float64)",
]
ACTIVATIONS = {
    "linear": "z",
    "sigmoid": "torch.sigmoid(z)",
    "tanh": "torch.tanh(z)",
    "relu": "torch.relu(z)",
    "softmax": "torch.softmax(z, dim=-1)",
}
LOAD = function(
    "load(module, **arrays)",
    [
        "# PyTorch keeps matrices as [to][from], so each one is transposed.",
        "module.load_state_dict({name: torch.tensor(a.T) for name, a in arrays.items()})",
    ],
)


def program(story: Story) -> str:
    """The source text."""
    body, helpers = ["x = torch.tensor(x)"], [LOAD]
    for number, layer in enumerate(story.layers, 1):
        body.append("")
        if isinstance(layer, Embedding):
            body += [EMBEDDING, "x = x @ torch.tensor(E)"]
        elif isinstance(layer, Cell):
            lines, more = _recurrent(story, layer)
            body += lines
            helpers += more
        else:
            W, b = names(layer, number)
            body += [
                f"dense = nn.Linear(len({W}), {layer.units})",
                f"load(dense, weight={W}, bias={b})",
                "x = " + ACTIVATIONS[layer.activation].replace("z", "dense(x)"),
            ]
    functions = {name: [f"return {call}"] for name, call in ACTIVATIONS.items()}
    helpers += definitions(functions, helpers)
    return assemble(story, IMPORTS, helpers, [*body, "return x.detach().numpy()"])


def _recurrent(story: Story, cell: Cell) -> tuple[list[str], list[str]]:
    """Lines of `forward`, and the functions that they need."""
    code = VIEWS[cell.kind].code
    options = code.torch_options(cell)
    if options is None:
        lines = [
            f"# nn.{code.torch_class} cannot compute this layer, so its loop is written out.",
            "weights = [torch.tensor(array) for array in (W, U, b)]",
            *loop(story, cell, "torch", "*weights"),
        ]
        return lines, [step(cell)]
    arrays = ["W", "U", *(["b[0]", "b[1]"] if cell.arrays["b"].ndim == 2 else ["b", "0 * b"])]
    helpers = []
    if list(code.torch_gates) != sorted(code.torch_gates):
        arrays = [f"reorder({array})" for array in arrays]
        reorder = [
            "# PyTorch keeps the gates in another order.",
            f"gates = np.split(array, {cell.gate_count}, axis=-1)",
            f"return np.concatenate([gates[k] for k in {code.torch_gates}], axis=-1)",
        ]
        helpers.append(function("reorder(array)", reorder))
    starts = [f"torch.tensor({name}[None])" for name in first_state(story)]
    start = [f"({', '.join(starts)})"] if len(starts) > 1 else starts
    lines = [
        f"rnn = nn.{code.torch_class}({', '.join(['len(W)', str(cell.units), *options])})",
        "load(rnn, weight_ih_l0={}, weight_hh_l0={},".format(*arrays[:2]),
        "     bias_ih_l0={}, bias_hh_l0={})  # PyTorch has two biases".format(*arrays[2:]),
        f"states, _ = rnn({', '.join(['x', *start])})",
        "x = states[-1:]  # the last state",
    ]
    return lines, helpers
