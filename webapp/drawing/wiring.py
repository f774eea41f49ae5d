"""Which of a matrix's weights get a wire."""

import numpy as np
from numpy.typing import NDArray

# Up to so many weights all have wires; of more, only so many of the strongest do.
ALL_WIRES, STRONGEST_WIRES = 64, 30


def strongest(block: NDArray[np.float64], most: int = STRONGEST_WIRES) -> NDArray[np.bool_]:
    """True for each weight that is drawn. All those of a lone unit are."""
    if block.size <= ALL_WIRES or min(block.shape) == 1:
        return np.ones(block.shape, bool)
    drawn = np.zeros(block.size, bool)
    drawn[np.argsort(-np.abs(block), axis=None, kind="stable")[:most]] = True
    return drawn.reshape(block.shape)
