"""What the network would have answered, had the input stopped early."""

import numpy as np

from webapp.engine.network import Network
from webapp.engine.values import Array
from webapp.runs.checked import Reading


def outputs_so_far(reading: Reading) -> Array:
    """The output after each word that was read, or each row of numbers: (steps, outputs).

    A feedforward network reads each beginning of the sentence afresh. Its rows of numbers are
    separate examples, so each keeps its own output. Only the last row is sure to be finite.
    """
    network, run = reading.model.network, reading.run
    if network.cell:
        states = np.concatenate([state.data for state in run.states])
        return Network(network.layers[network.depth_in_time :]).feed(states).outputs
    ids = [token.index for token in reading.kept]
    if not ids:
        return run.outputs
    return network.read([ids[:end] for end in range(1, len(ids) + 1)]).outputs
