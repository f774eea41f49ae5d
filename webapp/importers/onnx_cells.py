"""ONNX's own recurrent layers: RNN, GRU and LSTM."""

import numpy as np

from webapp import limits
from webapp.engine.cells.gru import GRU
from webapp.engine.cells.lstm import LSTM
from webapp.engine.cells.rnn import SimpleRNN
from webapp.engine.layers import Cell
from webapp.importers.onnx_call import Call, Rule
from webapp.importers.tracing import refusals
from webapp.importers.tracing.cells import run_through, stored_weights
from webapp.importers.tracing.nodes import Codes, Tensor, Traced

# For each: our cell, the order of its gates, and its usual activations.
_KINDS: dict[str, tuple[type[Cell], str, list[str]]] = {
    "RNN": (SimpleRNN, "", ["tanh"]),
    "GRU": (GRU, "zrn", ["sigmoid", "tanh"]),
    "LSTM": (LSTM, "iofg", ["sigmoid", "tanh", "tanh"]),
}
_DIRECTIONS = {"forward": [False], "reverse": [True], "bidirectional": [False, True]}
# The places of the inputs.
X, W, R, B, LENGTHS, FIRST_H, FIRST_C, PEEPHOLES = range(8)


def _recurrent(call: Call) -> list[Tensor]:
    _check_options(call)
    graph, settings = call.graph, call.attributes
    kind, gates, _ = _KINDS[call.name]
    directions = _DIRECTIONS[settings.get("direction", "forward")]
    x = _steps_first(call, graph.codes(call.tensor(X)))
    steps, examples, _ = x.shape
    units = call.constant(R).shape[2]
    limits.check(units, limits.UNITS, f"The {call.name} layer", "units")
    call.make_room(shape := (len(directions), examples, units))
    first = [
        _steps_first(call, graph.codes(call.tensor(place)))
        if call.has(place)
        else np.zeros(shape, np.int64)
        for place in (FIRST_H, FIRST_C)[: len(kind.state_names)]
    ]
    lengths = np.array(call.integers(LENGTHS) or [steps])
    outputs, last = [], []
    for side, backward in enumerate(directions):
        arrays = [call.constant(W)[side], call.constant(R)[side]]
        arrays += np.split(call.constant(B)[side], 2) if call.has(B) else []
        graph.spend_reading(sum(array.size for array in arrays))
        reset_after = bool(settings.get("linear_before_reset"))
        weights = stored_weights(
            kind, _activation(call, side), gates, arrays, reset_after=reset_after
        )
        state = np.stack([part[side] for part in first], axis=1)
        output, state = run_through(graph, weights, x, state, lengths, backward=backward)
        outputs.append(output)
        last.append(state)
    every = np.stack(outputs, axis=1)  # (steps, directions, examples, units)
    every = every.transpose(2, 0, 1, 3) if settings.get("layout") else every
    states = np.moveaxis(np.stack(last), 2, 0)
    return [Traced(every), *(Traced(_steps_first(call, state)) for state in states)]


def _steps_first(call: Call, codes: Codes) -> Codes:
    """With `layout=1` the examples come first. This turns either way."""
    return codes.swapaxes(0, 1) if call.attributes.get("layout") else codes


def _check_options(call: Call) -> None:
    used = {
        "clip": "clip" in call.attributes,
        "input_forget": call.attributes.get("input_forget"),
        "peepholes": call.has(PEEPHOLES) and call.constant(PEEPHOLES).any(),
    }
    for option, is_used in used.items():
        if is_used:
            what = f"has a recurrent layer with {option}"
            raise refusals.cannot(what, "Train it without that option.")


def _activation(call: Call, side: int) -> str:
    """The one activation that our cells let be chosen."""
    usual = _KINDS[call.name][2]
    listed = call.attributes.get("activations", usual * 2)
    named: list[str] = listed[side * len(usual) : (side + 1) * len(usual)]
    names = [name.lower() for name in named]
    wanted = [names[-1] if name == "tanh" else name for name in usual]
    if names != wanted or names[-1] not in ("tanh", "relu", "sigmoid"):
        raise refusals.cannot(
            f"has a recurrent layer with the activations {', '.join(named)[:60]}",
            "Use sigmoid for the gates, and tanh or relu for all the rest.",
        )
    return names[-1]


CELLS: dict[str, Rule] = dict.fromkeys(_KINDS, _recurrent)
