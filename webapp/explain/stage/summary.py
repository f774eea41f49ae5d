"""From the chain to its head: the one vector that the head reads, and the way that it comes by."""

import numpy as np

from webapp.drawing.columns import Band, Column
from webapp.drawing.geometry import arrowhead, line, piped
from webapp.drawing.picture import Point
from webapp.engine.values import Average, Value
from webapp.explain.stage.axis import Shift
from webapp.explain.stage.clock import OPENING
from webapp.explain.stage.head import BOTH_WIDTH, HEADING_RISE, HEADING_ROOM, draw_head
from webapp.explain.stage.painter import TAG_ROOM, Painter
from webapp.explain.stage.plan import Plan
from webapp.explain.stage.states import States
from webapp.explain.stage.stretch import PaddingView
from webapp.explain.stage.wiring import PLAIN_WIRE

# A way from further left runs this far over the rows, with corners this round.
OVERPASS, CORNER = 12, 8


def draw_from_rows(
    painter: Painter, plan: Plan, shift: Shift, rows: list[States], padding: PaddingView | None
) -> None:
    """The head, with what it reads."""
    run, place, top = painter.story.run, painter.moment.place, rows[-1]
    wired = len(top.begun) == run.steps
    last = top.at(top.each.steps[-1])[top.each.cell.output_name]
    # Its wires start at the last state, so they wait until that has come to rest.
    settled = OPENING if shift.of_column(run.steps) and shift.stretches else None
    with painter.appearing(settled):
        if top.each.cell.backward or run.summaries:
            last = _read_vector(
                painter, plan, rows[-2:] if top.each.cell.backward else [top], padding
            )
        elif top.begun and not place.step and not place.backward and plan.spacing.margin:
            last = _tagged(painter, last)
        draw_head(painter, last, Band(last.x, plan.head.end), plan.heights.rows, wired=wired)


def _read_vector(
    painter: Painter, plan: Plan, sides: list[States], padding: PaddingView | None
) -> Column:
    """A column of its own, for a summary or for the two directions side by side."""
    run, down = painter.story.run, plan.heights.rows
    read = run.into(run.head[0])
    units = list(range(read.data.shape[1]))
    column = Column.fitted(units, plan.head.start + BOTH_WIDTH / 2, down, BOTH_WIDTH / 2)
    painter.neurons([read], column, ring=painter.moment.fresh(read))
    is_mean = isinstance(run.summary(sides[0].layer), Average)
    if len(sides) == 1 and not is_mean and column.rows.start >= HEADING_ROOM:
        painter.heading([read], (column.x, column.rows.start - HEADING_RISE))
    if is_mean:
        colour = painter.colour(run.summaries[0])
        painter.text((column.x, column.rows.end + OVERPASS), "mean", colour=colour)
    if not painter.moment.known(read):
        return column
    for side in sides:
        across, own = _extent(side, padding), side.at(run.steps)[side.each.cell.output_name]
        if is_mean and len(sides) == 1:
            _gathered(painter, read, side, across, column, down.start - OVERPASS / 2)
        elif side.each.cell.backward:
            x = across.end if run.model.network.summary == "last position" else across.start
            over, top = down.start - OVERPASS, (column.x, column.rows.start - 1)
            _way(painter, read, [(x, own.rows.start - 1), (x, over), (column.x, over), top], (0, 1))
        else:
            start, y = max(across.end, own.x + own.half) + 2, own.rows.middle
            _way(painter, read, [(start, y), (column.x - column.half - 2, y)], (1, 0))
    return column


def _extent(side: States, padding: PaddingView | None) -> Band:
    """From a row's first step to its last, padding included."""
    xs = [next(iter(side.at(step).values())).x for step in side.each.steps]
    if padding:
        xs += padding.across
    return Band(min(xs), max(xs))


def _gathered(
    painter: Painter, mean: Value, side: States, across: Band, column: Column, y: float
) -> None:
    """A rail over all the steps, which leads to their mean."""
    top = side.extent.start - 1
    corners = [(across.start, top), (across.start, y), (column.x, y), (column.x, top)]
    painter.path(line(*corners) + arrowhead(corners[-1], (0, 1)), "", painter.colour(mean))


def _way(painter: Painter, read: Value, corners: list[Point], heading: Point) -> None:
    colour = "now" if painter.moment.fresh(read) else "line"
    painter.wire(piped(corners, CORNER), colour, PLAIN_WIRE)
    painter.path(arrowhead(corners[-1], heading), colour)
    if slot := painter.clock.computing(read):
        painter.pulse(1, slot)


def _tagged(painter: Painter, last: Column) -> Column:
    """Write the numbers that count most, and return where wires start so as to be clear of them."""
    if last.size.holds_number:
        return last
    for x, y in last.edge(1).values():
        painter.panel(line((x, y), (x + TAG_ROOM, y)), "", "hair")
    painter.tags(painter.story.run.states[-1], last, _carriers(painter))
    return last.at(last.x + TAG_ROOM)


def _carriers(painter: Painter) -> list[int]:
    """The last state's units, by how much each adds to the sums of the layer that reads it."""
    run = painter.story.run
    weights = run.layers[run.head[0] - 1].arrays["W"]
    if len(run.head) == 1 < weights.shape[1]:
        weights = weights[:, [painter.story.prediction.favoured]]
    shares = np.abs(run.states[-1].data[0]) * np.abs(weights).sum(axis=1)
    ranked: list[int] = np.argsort(-shares, kind="stable").tolist()
    return ranked
