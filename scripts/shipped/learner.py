"""Training a network whose word vectors come from descriptions of the words.

A word's vector is its features times a shared matrix, plus a correction of its own. The shared
matrix carries what is learned over to words that the data lacks.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from scripts.shipped.networks import round_weights
from webapp.engine.layers import Embedding
from webapp.engine.network import Network
from webapp.engine.run import Run
from webapp.engine.training import Adam
from webapp.engine.values import Array, Gradient, Indices

DECAY = 0.12


class Learner:
    """`own` is the relative rate and the decay of each word's correction.

    `noise` is added to word vectors, so that no verdict rests on their fine detail.
    """

    def __init__(
        self,
        network: Network,
        features: Array,
        rng: np.random.Generator,
        *,
        own: tuple[float, float],
        noise: float,
    ) -> None:
        self.network, self.features, self.rng, self.noise = network, features, rng, noise
        first, *rest = network.layers
        self.table = first.arrays["W"]
        self.shared = rng.normal(0, 0.05, (features.shape[1], self.table.shape[1]))
        self.own = np.zeros_like(self.table)
        if network.cell:
            _start_by_remembering(network.cell.arrays["U"])
        others = {key: array for key, array in first.arrays.items() if key != "W"}
        self.weights = Network([Embedding({"W": self.shared, **others}, "linear"), *rest])
        self.corrections = Network([Embedding({"W": self.own}, "linear")])
        self.own_rate, own_decay = own
        self.optimiser = Adam(0.0, clip=1.0, decay=DECAY)
        self.corrector = Adam(0.0, clip=1.0, decay=own_decay)
        self.described = features[:0]

    def read(self, sentences: Sequence[Sequence[int]]) -> Run:
        """Run a batch, with the vectors of its words brought up to date."""
        used = np.unique(np.fromiter(chain.from_iterable(sentences), np.intp))
        used = used[used >= 0]
        self.described = self.features[used]
        self.table[used] = self.described @ self.shared + self.own[used]
        self.table[used] += self.rng.normal(0, self.noise, (len(used), self.table.shape[1]))
        return self.network.read(sentences, in_bulk=True)

    def learn(self, run: Run, targets: Array | Indices, rate: float) -> None:
        """One step on the batch that was read last."""
        self.optimiser.rate, self.corrector.rate = rate, self.own_rate * rate
        gradients = run.backward(run.loss(targets))
        by_word = gradients[0]["W"]
        self.corrector.update(self.corrections, [{"W": by_word}])
        gradients[0]["W"] = Gradient(self.described.T @ by_word.values)
        self.optimiser.update(self.weights, gradients)

    def finish(self, neutral: int) -> Network:
        """The network, rounded, with a row of zeros for each of `neutral` more words."""
        vectors = (self.features @ self.shared + self.own).round(2)
        zeros = np.zeros((neutral, vectors.shape[1]))
        self.network.layers[0].arrays["W"] = np.vstack([vectors, zeros])
        round_weights(self.network, 3)
        return self.network


def _start_by_remembering(U: Array) -> None:
    """Near the identity, a square U keeps its state over words that say nothing."""
    if U.shape[0] == U.shape[1]:
        U[:] = 0.8 * np.eye(len(U)) + 0.1 * U
