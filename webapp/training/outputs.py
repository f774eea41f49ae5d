"""A network's outputs for many sentences, in bounded memory."""

from collections.abc import Sequence

import numpy as np

from webapp.engine.network import Network
from webapp.engine.values import Array

# A run keeps all its values, which in the largest networks is 13 kB for each word.
WORDS_AT_ONCE = 7_500


def outputs_of(network: Network, sentences: Sequence[Sequence[int]]) -> Array:
    """A row for each sentence."""
    size = WORDS_AT_ONCE // max(map(len, sentences))
    batches = (sentences[start : start + size] for start in range(0, len(sentences), size))
    return np.vstack([network.read(batch, in_bulk=True).outputs for batch in batches])
