"""Gradient descent: optimisers, and one step of training."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from webapp.engine.network import Network
from webapp.engine.values import Array, Gradient, Indices

Gradients = list[dict[str, Gradient]]
# A stored array: its layer from 0, and its key.
Place = tuple[int, str]


def norm(gradients: Gradients) -> float:
    """The length of all gradients taken as one vector."""
    parts = [g.values for layer in gradients for g in layer.values()]
    length = float(np.sqrt(sum(float(np.vdot(part, part)) for part in parts)))
    # Squares overflow long before the length does, and the slower sum avoids them.
    return length if length < np.inf else math.hypot(*np.concatenate(parts, axis=None))


@dataclass
class SGD:
    """W ← W − rate·∂L/∂W. A gradient longer than `clip` is first scaled down to that length."""

    rate: float
    clip: float | None = None
    steps: int = 0
    # By layer from 0: the share of the rate at which it learns, if not all of it.
    paces: dict[int, float] = field(default_factory=dict)

    def scale(self, gradients: Gradients) -> float:
        """What clipping multiplies the gradients by."""
        return self.clip / max(norm(gradients), self.clip) if self.clip else 1.0

    def update(self, network: Network, gradients: Gradients) -> None:
        """Change the network's arrays in place. Rows of words that were not read stay put."""
        self.steps += 1
        scale = self.scale(gradients)
        whole: dict[Place, Array] = {}
        grads: list[Array] = []
        for number, (layer, by_key) in enumerate(zip(network.layers, gradients, strict=True)):
            for key, (values, rows) in by_key.items():
                place, array = (number, key), layer.arrays[key]
                grad = values if scale == 1.0 else values * scale
                if rows is None:
                    whole[place] = array
                    grads.append(grad)
                else:
                    self._move_rows(place, array, rows, grad)
        if whole:
            self._move(whole, grads)

    def _rate(self, place: Place) -> float:
        layer, _ = place
        return self.rate * self.paces.get(layer, 1.0)

    def _move_rows(self, place: Place, array: Array, rows: Indices, grad: Array) -> None:
        array[rows] -= self._rate(place) * grad

    def _move(self, arrays: dict[Place, Array], grads: list[Array]) -> None:
        for place, grad in zip(arrays, grads, strict=True):
            arrays[place] -= self._rate(place) * grad


@dataclass
class Adam(SGD):
    """Steps scaled by running means of the gradient and its square, with AdamW's weight decay."""

    decay: float = 0.0
    # The two running means, (2, *shape), which are updated in place.
    moments: dict[Place, Array] = field(default_factory=dict)

    def _moments(self, place: Place, array: Array) -> Array:
        if place not in self.moments:
            self.moments[place] = np.zeros((2, *array.shape))
        return self.moments[place]

    def _change(self, moments: Array, grad: Array) -> Array:
        """Bring the running means up to date, in place, and return the step at the full rate."""
        mean, square = moments[0], moments[1]
        mean += 0.1 * (grad - mean)
        square += 0.001 * (grad * grad - square)
        # Both means start at zero, and so are too small at first by these factors.
        early, early_root = 1 - 0.9**self.steps, (1 - 0.999**self.steps) ** 0.5
        change: Array = mean * (self.rate * early_root / early)
        change /= np.sqrt(square) + 1e-8 * early_root
        return change

    def _apply(self, place: Place, weights: Array, change: Array) -> None:
        layer, _ = place
        if self.decay:
            weights *= 1 - self._rate(place) * self.decay
        weights -= change * self.paces[layer] if layer in self.paces else change

    def _move_rows(self, place: Place, array: Array, rows: Indices, grad: Array) -> None:
        moments = self._moments(place, array)
        used, weights = moments.take(rows, axis=1), array.take(rows, axis=0)
        self._apply(place, weights, self._change(used, grad))
        array[rows], moments[0][rows], moments[1][rows] = weights, used[0], used[1]

    def _move(self, arrays: dict[Place, Array], grads: list[Array]) -> None:
        """All arrays as one long vector: a dozen NumPy calls, however many arrays there are."""
        parts = [self._moments(place, array) for place, array in arrays.items()]
        joint = np.concatenate([part.reshape(2, -1) for part in parts], axis=1)
        change = self._change(joint, np.concatenate(grads, axis=None))
        start = 0
        for (place, array), moments in zip(arrays.items(), parts, strict=True):
            own = slice(start, start := start + array.size)
            moments[...] = joint[:, own].reshape(moments.shape)
            self._apply(place, array, change[own].reshape(array.shape))


def train_step(
    network: Network,
    optimiser: SGD,
    sentences: Sequence[Sequence[int]],
    targets: Sequence[float] | Array | Indices,
) -> float:
    """Learn from one batch, and return its loss before the update."""
    run = network.read(sentences, in_bulk=True)
    loss = run.loss(targets)
    optimiser.update(network, run.backward(loss))
    return loss.data.item()
