"""A vector for each of some 37,000 English words, commonest first, for training to start from."""

from functools import cache

import numpy as np

from webapp.engine.layers import Embedding
from webapp.engine.network import Network
from webapp.models.catalogue import FOLDER, shipped
from webapp.models.model import Lexicon, Model

ENGLISH = "english"
FILE = FOLDER / "english-words.npz"
# The file holds each number as a byte that counts steps of this size.
STEP = 0.02


def word_source(name: str) -> Model:
    """The English vectors or a shipped model: its first layer has a row for each word."""
    return _english() if name == ENGLISH else shipped(name)


@cache
def _english() -> Model:
    with np.load(FILE) as stored:
        words, vectors = stored["words"].tobytes().decode().split(), stored["steps"] * STEP
    return Model(Network([Embedding({"W": vectors}, "linear")]), Lexicon(words))
