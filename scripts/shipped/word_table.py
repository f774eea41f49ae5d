"""An embedding in training, whose words share what they have in common.

A word's vector is its features times a shared matrix, plus a row of its own. The shipped table
holds the sums, so a word that training never saw still has a useful vector.
"""

import numpy as np

from webapp.engine.layers import Embedding
from webapp.engine.network import Network
from webapp.engine.training import Adam
from webapp.engine.values import Array, Gradient, Indices


class WordTable:
    """`features` is (words, features). `decay` is the weight decay of the words' own rows."""

    def __init__(self, features: Array, width: int, decay: float, rng: np.random.Generator) -> None:
        self._features = features
        self._shared = rng.normal(0, 0.05, (features.shape[1], width))
        self._own = np.zeros((len(features), width))
        self._sharing, self._owning = Adam(0.0, decay=0.02), Adam(0.0, decay=decay)

    def vectors(self, words: Indices, has_own: Array) -> Array:
        """(words, width). A word whose `has_own` is 0 is read as if it had never been seen."""
        vectors: Array = self._features[words] @ self._shared + self._own[words] * has_own[:, None]
        return vectors

    def whole(self) -> Array:
        """Every word's vector."""
        vectors: Array = self._features @ self._shared + self._own
        return vectors

    def learn(self, words: Indices, has_own: Array, gradient: Array, rate: float) -> None:
        """One step, from the gradient of what `vectors` gave."""
        self._sharing.rate = self._owning.rate = rate
        owners = has_own > 0
        _update(self._sharing, self._shared, Gradient(self._features[words].T @ gradient))
        _update(self._owning, self._own, Gradient(gradient[owners], words[owners]))


def _update(optimiser: Adam, array: Array, gradient: Gradient) -> None:
    optimiser.update(Network([Embedding({"W": array}, "linear")]), [{"W": gradient}])
