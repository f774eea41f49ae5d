"""What a run's padding does to the state and to the answer."""

import numpy as np

from webapp.engine.padding import Stretch
from webapp.engine.run import Pass
from webapp.engine.values import Array
from webapp.runs.checked import CheckedRun

# A state this near another rounds to the same two decimals.
SAME = 0.005


def padded_states(stretch: Stretch, each: Pass, name: str) -> Array:
    """One part of a layer's state after each step of padding, left to right: (steps, units)."""
    part = each.cell.state_names.index(name)
    return np.concatenate([state[part].data for state in stretch.states[each.layer]])


def settles_after(stretch: Stretch, each: Pass) -> int | None:
    """After how many of its steps a layer's state no longer changes, if that comes in time."""
    parts = [padded_states(stretch, each, name) for name in each.cell.state_names]
    states = np.hstack(parts)[:: -1 if each.cell.backward else 1]
    (moving,) = (np.abs(states - states[-1]).max(axis=1) > SAME).nonzero()
    steps = int(moving[-1]) + 2 if len(moving) else 1
    # A state that still creeps is near its last for a while, too.
    return steps if 2 * steps <= stretch.count else None


def is_forgotten(run: CheckedRun) -> bool:
    """Whether padding alone gives the same outputs as the sentence with its padding."""
    network = run.model.network
    if network.padding is None:
        return False
    alone = network.outputs([[network.padding.row]], run.first_state)
    return bool(np.abs(alone - run.outputs).max() < SAME)
