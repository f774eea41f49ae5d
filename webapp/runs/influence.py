"""How far back the gradient reaches, and how much each word matters to the verdict."""

import numpy as np

from webapp.engine.run import Run
from webapp.engine.values import Array, Role
from webapp.runs.checked import CheckedRun
from webapp.runs.derived import gradient_at

# A run keeps every value that it computes, so long ones are made in parts.
STEPS_AT_ONCE = 4
# A smaller influence rounds to nothing.
SLIGHT = 0.005
# Leaving out each word in turn takes time that grows with the square of their number.
LEFT_OUT_UP_TO = 40
# For a wider layer than the first, it is left undone past so many multiplications.
NARROW_LAYER, MOST_PRODUCTS = 64, 500_000_000


def gradient_sizes(run: Run, layer: int = 0) -> Array:
    """The length of ∂L/∂state at each step, once the backward pass has been made.

    It is the last recurrent layer's, unless one is given.
    Every part of the state counts, as an LSTM's gradient travels mostly along c.
    """
    layer, state = layer or run.passes[-1].layer, Role.STATE
    parts = [v for v in run.tape.values if v.role is state and v.layer == layer and v.step]
    parts.sort(key=lambda part: part.step)
    gradients = np.concatenate([gradient_at(part) for part in parts]).reshape(run.steps, -1)
    sizes: Array = np.hypot.reduce(gradients, axis=1, initial=0.0)
    return sizes


def influence(run: CheckedRun) -> Array:
    """For each word read, how much the output falls when that word is left out.

    The output is the first unit of a sigmoid, or the leading class of a softmax.
    """
    ids = [token.index for token in run.words]
    # A network cannot read no word at all, so a lone word gives way to an unknown one.
    shorter = [ids[:k] + ids[k + 1 :] or [-1] for k in range(len(ids))]
    output, network = run.outputs[0], run.model.network
    unit = int(output.argmax())
    if _shares_beginnings(run):
        without = _in_time(run, shorter)
    else:
        without = network.outputs(shorter, run.first_state)
    with np.errstate(all="ignore"):
        change: Array = np.nan_to_num(output[unit] - without[:, unit])
    return change


def _shares_beginnings(run: CheckedRun) -> bool:
    return len(run.passes) == 1 and not run.model.network.depends_on_length


def is_quick(run: CheckedRun) -> bool:
    """Whether `influence` can be had while a beat is drawn."""
    if not run.recurrent or (_shares_beginnings(run) and run.passes[0].cell.units <= NARROW_LAYER):
        return True
    if run.steps > LEFT_OUT_UP_TO:
        return False
    padded = run.stretch.count if run.stretch and (run.both_ways or not run.stretch.before) else 0
    weights = sum(each.cell.arrays["W"][0].size * 2 * each.cell.units for each in run.passes)
    return run.steps * (run.steps + padded) * weights <= MOST_PRODUCTS


def _in_time(run: CheckedRun, shorter: list[list[int]]) -> Array:
    """The outputs of the sentences, read side by side. Each joins in near its missing word."""
    network, last = run.model.network, run.passes[-1]
    names = last.cell.state_names

    def states(of: Run) -> dict[tuple[str, int], Array]:
        values = (value for value in of.tape.values if value.layer == last.layer)
        return {(v.name, v.step): v.data for v in values if v.role is Role.STATE}

    whole = states(run)
    state = {name: whole[name, 0] for name in names}
    for start in range(0, len(shorter[0]), STEPS_AT_ONCE):
        end = start + STEPS_AT_ONCE
        part = [sentence[start:end] for sentence in shorter[: end + 1]]
        for name, rows in state.items():
            state[name] = np.vstack([rows, whole[name, start].repeat(len(part) - len(rows), 0)])
        latest = network.read(part, state)
        reached = states(latest)
        state = {name: reached[name, len(part[0])] for name in names}
    return latest.outputs
