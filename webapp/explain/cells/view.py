"""What a cell's file provides."""

from collections.abc import Callable
from typing import NamedTuple

from webapp.engine.layers import Layer
from webapp.explain.story import Phase


def _with_two_biases(layer: Layer) -> int:
    return layer.gate_count * layer.units * (layer.width + layer.units + 2)


class CellCode(NamedTuple):
    """The cell in NumPy, PyTorch and Keras.

    A bias of two rows becomes PyTorch's two biases, and a bias of one row its first.
    Several states are passed in the order of the layer's `state_names`.
    """

    # Lines of Python that renew each state from x, W, U, b and H, the number of units. With only
    # operators, slices and activations called by name, they run in both NumPy and PyTorch.
    step: Callable[[Layer], list[str]]
    keras_class: str
    # Keyword arguments besides the sizes and Keras's activation.
    keras_options: Callable[[Layer], list[str]]
    torch_class: str
    # None when PyTorch's class cannot compute this layer: `step` is then written out.
    torch_options: Callable[[Layer], list[str] | None]
    # For each of PyTorch's gate blocks, its place among ours.
    torch_gates: tuple[int, ...] = (0,)
    torch_count: Callable[[Layer], int] = _with_two_biases
    # Shown when that count is not ours.
    torch_difference: str = (
        "PyTorch keeps two hidden biases, one beside the input and one beside the memory. "
        "They are only ever added, so one does the same job."
    )


class CellView(NamedTuple):
    """The beats of one time step, after the word has entered, and symbols for its values."""

    phases: tuple[Phase, ...]
    symbols: dict[str, str]
    code: CellCode
    # The beats of one step of the backward pass, then the one that leaves for the step before.
    backward: tuple[Phase, ...]
    through_time: Phase
