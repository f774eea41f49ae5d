"""Running the module itself on an input, to check what was read from it."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from webapp.engine.layers import Embedding
from webapp.engine.values import Array
from webapp.importers.torch_copy import OnCpu, copy_of, quietly
from webapp.importers.torch_inputs import Convention, number_type
from webapp.importers.tracing.nodes import Numbers
from webapp.importers.tracing.probing import Reading

# The indices that stand for rows of numbers start far from any that marks padding.
_FIRST_ROW = 1 << 20


class _RowsForOneHot(OnCpu):
    """Gives rows of any numbers where the module makes one-hot ones."""

    def __init__(self, rows: Any) -> None:
        super().__init__()
        self._rows = rows

    def apply(
        self, name: str, func: Callable[..., Any], args: list[Any], kwargs: dict[str, Any]
    ) -> Any:
        if name == "one_hot":
            return self._rows[args[0] - _FIRST_ROW]
        return func(*args, **kwargs)


def call(module: Any, convention: Convention, reading: Reading, given: Numbers) -> Array:
    """See `Found.call`."""
    found, layout = reading.found, convention.layout._replace(examples=1)
    network = found.network
    if not network.cell and len(given) > 1:
        return np.vstack([call(module, convention, reading, row[None]) for row in given])
    if given.ndim == 1 and not isinstance(network.layers[0], Embedding):
        given = np.eye(network.layers[0].width)[given]
    # A notebook that masks puts its padding at the end.
    is_word = (given != found.mask).reshape(len(given), -1).any(axis=1)
    words, order = int(is_word.sum()), np.argsort(~is_word, kind="stable")
    given = given[order[:words] if reading.needs_unpadded else order]
    mode = OnCpu()
    if convention.takes_indices and given.ndim == 2:
        mode = _RowsForOneHot(torch.tensor(given, dtype=number_type(module)))
        given = _FIRST_ROW + np.arange(len(given))
    arranged = layout.arranged(given.reshape(1, len(given), -1))
    x = torch.tensor(arranged, dtype=convention.input_type(module))
    with quietly():
        twin = copy_of(module)
        with mode:
            output = convention.output(twin, x, words).double().numpy()
    last = network.layers[-1]
    units = 2 * last.units if last.backward else last.units
    if not network.every_step:
        return np.array(output.reshape(1, -1))
    steps = output.swapaxes(1, 2) if reading.has_steps_last else output
    rows = np.zeros((len(order), units))
    rows[order[:words]] = steps.reshape(-1, units)[:words]
    return rows
