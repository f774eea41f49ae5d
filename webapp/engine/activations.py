"""The five activations, each beside its derivative."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from webapp.engine.values import Array

# NumPy converts a Python 1.0 anew at each use, which costs as much as a small operation.
ONE: Array = np.array(1.0)


class Activation(NamedTuple):
    """a = g(z), and the way back: ∂L/∂z from a and ∂L/∂a. All are (examples, units)."""

    forward: Callable[[Array], Array]
    backward: Callable[[Array, Array], Array]


def sigmoid(z: Array) -> Array:
    """1 / (1 + e⁻ᶻ). Far below zero e⁻ᶻ overflows to infinity, which gives the right 0."""
    a: Array = ONE / (ONE + np.exp(-z))
    return a


def softmax(z: Array) -> Array:
    """Each eᶻ over its row's sum. Taking off the largest z first changes nothing but the range."""
    powers: Array = np.exp(z - z.max(axis=1, keepdims=True))
    powers /= powers.sum(axis=1, keepdims=True)
    return powers


def log_softmax(z: Array) -> Array:
    """ln softmax(z), which stays exact where the softmax itself would round to 0."""
    logarithms: Array = z - np.logaddexp.reduce(z, axis=1, keepdims=True)
    return logarithms


ACTIVATIONS: dict[str, Activation] = {
    "linear": Activation(lambda z: z, lambda _, da: da),
    "sigmoid": Activation(sigmoid, lambda a, da: da * a * (ONE - a)),
    "tanh": Activation(np.tanh, lambda a, da: da * (ONE - a * a)),
    "relu": Activation(lambda z: np.maximum(z, 0.0), lambda a, da: da * (a > 0.0)),
    "softmax": Activation(softmax, lambda a, da: a * (da - (da * a).sum(axis=1, keepdims=True))),
}
