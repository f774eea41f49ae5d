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
    """For each word read, how much the output falls when that word is blanked to all zeros.

    The output is the first unit of a sigmoid, or the leading class of a softmax.
    """
    ids = np.array([token.index for token in reading.kept])
    blanked = np.where(np.eye(len(ids), dtype=bool), -1, ids)
    output = reading.run.outputs[0]
    unit = int(output.argmax())
    # In parts, because a run keeps every value that it computes.
    parts = [blanked[start : start + 32].tolist() for start in range(0, len(ids), 32)]
    without = np.concatenate([reading.model.network.read(part).outputs for part in parts])
    with np.errstate(all="ignore"):
        change: Array = np.nan_to_num(output[unit] - without[:, unit])
    return change
