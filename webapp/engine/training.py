"""Gradient descent: optimisers, and one step of training."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from webapp.engine.network import Network
from webapp.engine.values import Array, Gradient, Indices

Gradients = list[dict[str, Gradient]]


def norm(gradients: Gradients) -> float:
    """The length of all gradients taken as one vector."""
    parts = (g.values for layer in gradients for g in layer.values())
    return float(np.sqrt(sum(np.vdot(part, part) for part in parts)))


@dataclass
class SGD:
    """W ← W − rate·∂L/∂W. A gradient longer than `clip` is first scaled down to that length."""

    rate: float
    clip: float | None = None
    steps: int = 0

    def scale(self, gradients: Gradients) -> float:
        """What clipping multiplies the gradients by."""
        return self.clip / max(norm(gradients), self.clip) if self.clip else 1.0

    def update(self, network: Network, gradients: Gradients) -> None:
        """Change the network's arrays in place. Rows of words that were not read stay put."""
        self.steps += 1
        scale = self.scale(gradients)
        for number, (layer, by_key) in enumerate(zip(network.layers, gradients, strict=True)):
            for key, (values, used) in by_key.items():
                rows = slice(None) if used is None else used
                array = layer.arrays[key]
                array[rows] -= self._change(f"{number}.{key}", array, rows, values * scale)

    def _change(self, name: str, array: Array, rows: slice | Indices, grad: Array) -> Array:  # noqa: ARG002
        return self.rate * grad


@dataclass
class Adam(SGD):
    """Steps scaled by running means of the gradient and its square, with AdamW's weight decay."""

    decay: float = 0.0
    moments: dict[str, Array] = field(default_factory=dict)

    def _change(self, name: str, array: Array, rows: slice | Indices, grad: Array) -> Array:
        if name not in self.moments:
            self.moments[name] = np.zeros((2, *array.shape))
        means, squares = self.moments[name]
        mean = means[rows] = 0.9 * means[rows] + 0.1 * grad
        square = squares[rows] = 0.999 * squares[rows] + 0.001 * grad * grad
        spread = np.sqrt(square / (1 - 0.999**self.steps)) + 1e-8
        change: Array = mean * (self.rate / (1 - 0.9**self.steps)) / spread
        return change + self.rate * self.decay * array[rows] if self.decay else change


def train_step(
    network: Network,
    optimiser: SGD,
    sentences: Sequence[Sequence[int]],
    targets: Sequence[float] | Array | Indices,
) -> float:
    """Learn from one batch, and return its loss before the update."""
    run = network.read(sentences)
    loss = run.loss(targets)
    optimiser.update(network, run.backward(loss))
    return loss.data.item()
