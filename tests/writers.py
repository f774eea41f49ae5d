"""Writers whose every probability is known."""

import numpy as np

from tests.models import dense, model, rnn
from webapp.models.model import END


def writer(tokens, *layers, **fields):
    fields = {"format": 2, "output": "every step", "end_mark": END} | fields
    return model(*layers, vocabulary=[*tokens, END], **fields)


def fixed_writer(tokens, scores, **fields):
    """It gives the same scores whatever it has read. The last is the end mark's."""
    size = len(scores)
    return writer(tokens, rnn(size, 1), dense(1, size, "softmax", b=list(scores)), **fields)


# The chance of each next token, after "a", after "b" and at the start.
CHANCES = [[0.1, 0.6, 0.3], [0.2, 0.1, 0.7], [0.5, 0.3, 0.2]]
PAIRS = writer(
    "ab",
    rnn(3, 3, "linear", W=np.eye(3).tolist()),
    dense(3, 3, "softmax", W=np.log(CHANCES).tolist()),
    tokeniser="letters",
)
