"""How far back the gradient reaches, and how much each word matters to the verdict."""

import numpy as np

from webapp.engine.layers import Cell
from webapp.engine.network import Run
from webapp.engine.values import Array
from webapp.runs.checked import Reading

# A run keeps every value that it computes, so long ones are made in parts.
STEPS_AT_ONCE, SENTENCES_AT_ONCE = 4, 30


def gradient_sizes(run: Run) -> Array:
    """The length of ∂L/∂state at each step, once the backward pass has been made.

    Every part of the state counts, as an LSTM's gradient travels mostly along c.
    """
    layer = run.states[0].layer
    cell = run.layers[layer - 1]
    names = cell.state_names if isinstance(cell, Cell) else ()
    sizes = np.zeros(len(run.states))
    for value in run.tape.values:
        if value.layer == layer and value.step and value.name in names and value.grad is not None:
            sizes[value.step - 1] = np.hypot.reduce(value.grad[0], initial=sizes[value.step - 1])
    return sizes


def influence(reading: Reading) -> Array:
    """For each word read, how much the output falls when that word is left out.

    The output is the first unit of a sigmoid, or the leading class of a softmax.
    """
    ids = [token.index for token in reading.kept]
    # A network cannot read no word at all, so a lone word gives way to an unknown one.
    shorter = [ids[:k] + ids[k + 1 :] or [-1] for k in range(len(ids))]
    output, network = reading.run.outputs[0], reading.model.network
    unit = int(output.argmax())
    if network.cell:
        without = _in_time(reading, shorter, network.cell.state_names)
    else:
        starts = range(0, len(ids), SENTENCES_AT_ONCE)
        parts = (shorter[start : start + SENTENCES_AT_ONCE] for start in starts)
        without = np.concatenate([network.read(part).outputs for part in parts])
    with np.errstate(all="ignore"):
        change: Array = np.nan_to_num(output[unit] - without[:, unit])
    return change


def _in_time(reading: Reading, shorter: list[list[int]], names: tuple[str, ...]) -> Array:
    """The outputs of the sentences, read side by side. Each joins in near its missing word."""
    network = reading.model.network

    def states(run: Run) -> dict[tuple[str, int], Array]:
        values = (value for value in run.tape.values if value.layer == network.depth_in_time)
        return {(value.name, value.step): value.data for value in values if value.name in names}

    whole = states(reading.run)
    state = {name: whole[name, 0] for name in names}
    for start in range(0, len(shorter[0]), STEPS_AT_ONCE):
        end = start + STEPS_AT_ONCE
        part = [sentence[start:end] for sentence in shorter[: end + 1]]
        for name, rows in state.items():
            state[name] = np.vstack([rows, whole[name, start].repeat(len(part) - len(rows), 0)])
        run = network.read(part, state)
        reached = states(run)
        state = {name: reached[name, len(part[0])] for name in names}
    return run.outputs
