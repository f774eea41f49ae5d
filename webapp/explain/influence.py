"""How far back the gradient reaches, and how much each word matters to the verdict."""

import numpy as np

from webapp.engine.network import Run
from webapp.engine.values import Array
from webapp.reading import Reading


def gradient_sizes(run: Run) -> Array:
    """The length of ∂L/∂state at each step, once the backward pass has been made."""
    grads = [np.zeros_like(s.data) if s.grad is None else s.grad for s in run.states]
    sizes: Array = np.hypot.reduce(np.concatenate(grads), axis=1, initial=0.0)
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
