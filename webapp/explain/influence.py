"""How far back the gradient reaches, and how much each word matters to the verdict."""

import numpy as np

from webapp.engine.layers import Cell
from webapp.engine.network import Run
from webapp.engine.values import Array
from webapp.reading import Reading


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
    # In parts, because a run keeps every value that it computes.
    parts = (shorter[start : start + 30] for start in range(0, len(ids), 30))
    without = np.concatenate([network.read(part, in_bulk=True).outputs for part in parts])
    with np.errstate(all="ignore"):
        change: Array = np.nan_to_num(output[unit] - without[:, unit])
    return change
