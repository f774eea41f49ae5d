"""The note under an equation: that only part of it is printed, or that rounding shows."""

from functools import reduce

import numpy as np

from webapp.drawing.wording import number, parse
from webapp.engine.values import Array, Value, Weight
from webapp.explain.moment import Moment
from webapp.explain.working.grids import (
    LARGEST_HEATMAP,
    Places,
    shown_columns,
    signal_places,
    written,
)
from webapp.explain.working.omitted import printed_inputs, rest_of
from webapp.runs.derived import Derived
from webapp.runs.operations import Binding, rule_of

# Rounding either way from a half is no difference.
HALF_A_HUNDREDTH = 0.00501
LARGEST_BY_HAND = 1e4


def partial_note(moment: Moment, value: Value, most: int) -> str:
    """Say so when only some of a value's units are printed."""
    columns, units = shown_columns(moment, value, most), value.data.shape[1]
    if len(columns) == units:
        return ""
    colours = "; the colours show all" if units <= LARGEST_HEATMAP else ""
    return f"Numbers for {len(columns)} of {units:,} units{colours}. Each sum uses every term."


def rounding_note(moment: Moment, value: Value, opened: set[Value], most: int) -> str:
    """Say so when the printed terms of a printed value give another result."""
    places = signal_places(moment, value, most)
    by_hand = _by_hand(moment, value, opened | {value}, places, most)
    if by_hand is None:
        return ""
    printed = written(value, value.data[np.ix_(*places)].tolist())
    for (i, j), amount in np.ndenumerate(by_hand):
        ours, theirs = printed[i][j], number(amount)
        differs = abs(amount - parse(ours)) > HALF_A_HUNDREDTH and parse(theirs) != parse(ours)
        if differs and abs(amount) < LARGEST_BY_HAND:
            where = f" for unit {places.columns[j] + 1}" if value.data.shape[1] > 1 else ""
            return (
                f"Rounding: the printed numbers give {theirs}{where}; "
                f"with every decimal it is {ours}."
            )
    return ""


def _as_read(value: Value, block: Array) -> Array:
    return np.array([[parse(text) for text in line] for line in written(value, block.tolist())])


def _printed(value: Value, places: Places) -> Array:
    return _as_read(value, value.matrix()[np.ix_(*places)])


def _by_hand(
    moment: Moment, value: Value, opened: set[Value], places: Places, most: int
) -> Array | None:
    """What a reader gets for these places from the printed numbers, if they are all printed."""
    if value not in opened:
        return _printed(value, places._replace(rows=[0]) if isinstance(value, Weight) else places)
    rule = rule_of(value)
    if rule.by_hand is None:
        return None
    if rule.binding is Binding.THROUGH_MATRIX:
        return _product_by_hand(moment, value, opened, places, most)
    found = [_by_hand(moment, part, opened, places, most) for part in value.inputs]
    parts = [part for part in found if part is not None]
    with np.errstate(all="ignore"):
        return reduce(rule.by_hand, parts) if len(parts) == len(found) else None


def _product_by_hand(
    moment: Moment, product: Value, opened: set[Value], places: Places, most: int
) -> Array | None:
    (x, W), inner = product.inputs, printed_inputs(moment, product, most)
    if inner is None or isinstance(product, Derived):
        return None
    signals = _by_hand(moment, x, opened, Places(places.rows, inner), most)
    if signals is None:
        return None
    with np.errstate(all="ignore"):
        total: Array = signals @ _printed(W, Places(inner, places.columns))
        rest = rest_of(moment, product, most)
        return total if rest is None else total + _as_read(product, rest)
