"""Weights as wires, with a pulse of weight × signal along each while its product is computed."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from webapp import limits
from webapp.drawing.columns import FEW_UNITS, Column
from webapp.drawing.geometry import across
from webapp.drawing.key import KEY_WIDTH
from webapp.drawing.palette import wire_colour
from webapp.drawing.picture import Curve, Point
from webapp.drawing.wiring import ALL_WIRES, STRONGEST_WIRES, strongest
from webapp.drawing.wording import decimals_for, signed
from webapp.engine.values import Value
from webapp.explain.stage.clock import Slot
from webapp.explain.stage.painter import FAINTEST_WIRE, NEAR_WIRE, TAG, TAG_ROOM, Painter
from webapp.explain.stage.states import noted_units
from webapp.models.address import address, prefix
from webapp.runs.derived import is_matrix

Route = Callable[[Point, Point], Curve]
IDLE_WIRE, UNPICKED_WIRE = 0.26, 0.06
PICKED_WIDTH = 4.5
BIAS_WIRE, PLAIN_WIRE, HALF_A_HEADING = 14, 1.8, 22


def wires(
    painter: Painter,
    product: Value,
    sources: Mapping[int, Point],
    targets: Mapping[int, Point],
    route: Route = across,
    most: int = STRONGEST_WIRES,
) -> None:
    """The wires of x·W. A weight looks the same in every copy."""
    W, picked = product.inputs[1], painter.moment.selection
    if not sources:
        return
    rows, columns = list(sources), list(targets)
    block = W.data.take(rows, axis=0).take(columns, axis=1)
    largest = float(np.abs(W.data if W.data.size <= ALL_WIRES else block).max()) or 1.0
    drawn = strongest(block, most)
    painter.thinned |= not drawn.all()
    if picked:
        lit = _picked(painter, product, rows, columns)
        if lit.sum() > limits.LISTED_UNITS:
            # So many would merge into one blot.
            lit &= strongest(block * lit, most)
        drawn |= lit
    slot = travelling(painter, product)
    carried = carried_by(painter, product) if slot else None
    usual, name = emphasis(painter, product), prefix(W)
    signals = product.inputs[0].matrix()[painter.story.focus.example]
    places = np.argwhere(drawn).tolist()
    for (row, column), weight in zip(places, block[drawn].tolist(), strict=True):
        i, j = rows[row], columns[column]
        opacity = usual if signals[i] or not painter.moment.beat.layer else min(usual, IDLE_WIRE)
        if picked:
            opacity = 1.0 if picked.lights_wire(product, i, j) else UNPICKED_WIRE
        painter.weight(route(sources[i], targets[j]), weight / largest, opacity, f"{name}.{i}.{j}")
        if picked and picked.number == (W, i, j):
            painter.picture.wires[-1].width = PICKED_WIDTH
        if slot and carried:
            painter.pulse(carried(i, j, weight), slot)


def _picked(
    painter: Painter, product: Value, rows: list[int], columns: list[int]
) -> NDArray[np.bool_]:
    """Which wires have a part in the picked number. Each of those shares its row or its column."""
    picked, lit = painter.moment.selection, np.zeros((len(rows), len(columns)), bool)
    if picked:
        unit = picked.number.column
        for row, i in enumerate(rows):
            for column, j in enumerate(columns):
                lit[row, column] = unit in (i, j) and picked.lights_wire(product, i, j)
    return lit


def travelling(painter: Painter, product: Value) -> Slot | None:
    """When pulses travel along a product's wires, forward or back."""
    return painter.clock.computing(product) or painter.clock.returning(product)


def emphasis(painter: Painter, product: Value) -> float:
    """The opacity of the wires that make a product."""
    moment = painter.moment
    if moment.fresh(product) or product in moment.beat.flows:
        return 1.0
    if not moment.beat.layer and not moment.beat.backward:
        # Before anything flows, the weights are all that there is to see.
        return NEAR_WIRE if product.inputs[1].data.size <= ALL_WIRES else IDLE_WIRE
    if not moment.known(product):
        return FAINTEST_WIRE
    sparse = product.inputs[1].data.shape[1] <= FEW_UNITS
    return NEAR_WIRE if painter.here(product) and sparse else IDLE_WIRE


def carried_by(painter: Painter, product: Value) -> Callable[[int, int, float], float]:
    """What the wire from i to j carries, given its weight."""
    beat, example = painter.moment.beat, painter.story.focus.example
    signals = product.inputs[0].matrix()[example]
    if product.grad is None or not beat.backward:
        return lambda i, _, weight: weight * float(signals[i])
    grads = product.grad[example].tolist()
    if painter.moment.values and is_matrix(painter.moment.values[0]):
        return lambda i, j, _: float(signals[i]) * grads[j]
    return lambda _, j, weight: weight * grads[j]


def biases(painter: Painter, total: Value, column: Column, side: int) -> None:
    """While a sum is computed, each large neuron's bias on a tag, with a wire of its own."""
    picked, bias = painter.moment.selection, total.inputs[-1]
    units = list(column.ys) if painter.moment.fresh(total) and column.size.holds_number else []
    if picked and picked.lights_bias(total) and (picked.is_weight or column.size.holds_number):
        units = [picked.number.column]
        bias = picked.number.value if picked.is_weight else bias
    if column.x + column.half + TAG_ROOM > painter.picture.width - KEY_WIDTH:
        side = -1
    amounts = bias.data[0].tolist()
    decimals = decimals_for(amounts)
    for unit in units:
        x, y = column.edge(side)[unit]
        at, where = (x + side * (BIAS_WIRE + TAG.width / 2), y), address(bias, 0, unit)
        curve = across((x + side * BIAS_WIRE, y), (x, y))
        painter.wire(curve, wire_colour(amounts[unit]), PLAIN_WIRE, address=where)
        if not picked:
            painter.pulse(amounts[unit], painter.clock.now)
        painter.dot(at, TAG, "paper", "now", address=where)
        painter.text(at, signed(amounts[unit], decimals), colour="ink")
    if units and not picked:
        _title(painter, (at[0], min(column.ys.values())), "bias", column)


def shares(painter: Painter, product: Value, column: Column, side: int, title: str) -> None:
    """While a product is computed, what it brings to the sums of the units that are numbered."""
    if not painter.moment.fresh(product) or painter.moment.selection:
        return
    if not side and column.size.holds_number:
        return
    units = (
        list(column.ys)
        if column.size.holds_number
        else noted_units(painter, product.layer, product.step)
    )
    with painter.appearing(painter.arrival(product)):
        highest = painter.tag_all(product, column, units, side)
        if highest:
            _title(painter, highest, title, column)


def _title(painter: Painter, tag: Point, title: str, column: Column) -> None:
    """Over the highest tag, and clear of the symbols over a step's column and its wires."""
    x, y = tag[0], tag[1] - TAG.height - 1
    if x > column.x:
        left = max(x - TAG.width / 2, column.x + HALF_A_HEADING)
        painter.text((left, y), title, colour="now", anchor="start")
    elif not painter.moment.beat.step or y - column.rows.start > TAG.height / 4:
        painter.text((x, y), title, colour="now")
