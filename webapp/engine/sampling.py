"""Drawing a token from a network's scores.

Links replay their draws, so nothing here may change, nor rest on a library's random numbers.
"""

from hashlib import sha256

import numpy as np

from webapp.engine.activations import softmax
from webapp.engine.values import Array, Indices

_BITS = 53


def tempered(scores: Array, temperature: float) -> Array:
    """softmax(z / T) for each row. At T = 0 the likeliest class has it all."""
    if not temperature:
        certain = np.zeros_like(scores)
        certain[np.arange(len(scores)), scores.argmax(axis=1)] = 1.0
        return certain
    with np.errstate(all="ignore"):
        return softmax((scores - scores.max(axis=1, keepdims=True)) / temperature)


def lot(seed: int, step: int) -> float:
    """A number from 0 up to 1, which depends on nothing but the seed and the step."""
    digest = sha256(f"{seed} {step}".encode()).digest()
    return (int.from_bytes(digest[:8]) >> (64 - _BITS)) / (1 << _BITS)


def landing(chances: Array, lots: Array) -> Indices:
    """For each row, the class that its lot falls in when the chances are laid end to end."""
    ends = chances.cumsum(axis=1)
    classes: Indices = (ends > lots[:, None] * ends[:, -1:]).argmax(axis=1)
    return classes
