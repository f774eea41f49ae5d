"""What a cell's file provides."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import NamedTuple

from webapp.engine.layers import Layer
from webapp.explain.notation import CellSymbols
from webapp.explain.stage.step_area import Diagram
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
    """How a cell is drawn and told."""

    title: str
    diagram: Diagram
    # The beats of one time step, after the word has entered. A name that the cell lacks is skipped.
    phases: tuple[Phase, ...]
    symbols: CellSymbols
    # The beats of one step of the backward pass, then the one that leaves for the step before.
    backward: tuple[Phase, ...]
    through_time: Phase
    code: CellCode
    # What captions call a picked value or weight, by name. `{}` stands for its symbol, and
    # `{f}` for the notation's word for the gate f.
    meanings: Mapping[str, str] = MappingProxyType({})
    # The names of the cell's forms, if it has several, in the order of `Layer.variant`.
    variants: tuple[str, ...] = ()
    # The form that the textbooks teach.
    book_variant: int = 0
    # The values that get a heatmap over the words, with their names in words.
    gates: Mapping[str, str] = MappingProxyType({})
    # The one of them that is no gate, but the new content on offer.
    candidate: str = ""
