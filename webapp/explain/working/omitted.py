"""The terms of a product that its printed operands leave out, added up as “the rest”."""

import numpy as np

from webapp.engine.values import Array, Value, Words
from webapp.explain.moment import Moment
from webapp.explain.working.grids import Places, matrix_places, shown_columns, signal_places
from webapp.runs.derived import is_matrix
from webapp.runs.operations import Binding, rule_of


def result_places(moment: Moment, value: Value, most: int) -> Places | None:
    """The numbers of a value that are printed; None if it is a heatmap."""
    if is_matrix(value):
        return matrix_places(moment, value, most)
    return signal_places(moment, value, most)


def printed_inputs(moment: Moment, product: Value, most: int) -> list[int] | None:
    """The rows of W that are printed in x·W: those of x's numbers. None if W is a heatmap."""
    x, W = product.inputs
    return shown_columns(moment, x, most) if matrix_places(moment, W, most) else None


def rest_of(moment: Moment, value: Value, most: int) -> Array | None:
    """What the unprinted terms add to each printed number; None if there are no such terms."""
    binding = rule_of(value).binding
    if binding is Binding.THROUGH_MATRIX:
        rest = _other_inputs(moment, value, most)
    elif binding in (Binding.OUTER, Binding.DOWN_ROWS):
        rest = _other_examples(moment, value, most)
    else:
        return None
    if rest is None or not (places := result_places(moment, value, most)):
        return None
    return rest[np.ix_(*places)]


def _other_inputs(moment: Moment, product: Value, most: int) -> Array | None:
    (x, W), printed = product.inputs, printed_inputs(moment, product, most)
    if printed is None:
        return None
    if isinstance(x, Words):
        others = [place for place in x.ids.tolist() if place >= 0 and place not in printed]
        return W.data[others].sum(axis=0, keepdims=True) if others else None
    others = [unit for unit in range(len(W.data)) if unit not in printed]
    return x.data[:, others] @ W.data[others] if others else None


def _other_examples(moment: Moment, gradient: Value, most: int) -> Array | None:
    *inputs, arrived = gradient.inputs
    printed = signal_places(moment, arrived, most).rows
    others = [example for example in range(len(arrived.data)) if example not in printed]
    if not others:
        return None
    signals = inputs[0].data[others] if inputs else np.ones((len(others), 1))
    total: Array = signals.T @ arrived.data[others]
    return total
