"""What tells the rows apart and joins them: their names, and the arrows from each layer up."""

from itertools import groupby, pairwise

from webapp.drawing.columns import Band
from webapp.drawing.geometry import arrow_up, box, spread
from webapp.drawing.labels import GAP, apart
from webapp.explain.stage.axis import Shift
from webapp.explain.stage.painter import Painter
from webapp.explain.stage.states import States, noted_units

LINE = 15
# Arrows need this much room from step to step, and from row to row.
CLOSEST_ARROWS, SHORTEST_ARROW = 12, 10
FRAME_MARGIN, FRAME_CORNER = 4, 8


def name_units(painter: Painter, states: States, padding: Band | None) -> None:
    """Left of a lone row: which state each track is, or which unit each line."""
    titles, step = painter.moment.cell.diagram.tracks, painter.moment.place.step
    x = min(column.x - column.half for column in states.at(0).values()) - GAP
    if padding:
        x = min(x, padding.start - 2 * GAP)
    if len(titles) > 1:
        for name, column in states.tracks.items():
            words = titles[name].split()[: 2 if column.rows.length >= 2 * LINE else 1]
            for word, y in zip(words, spread(column.rows.middle, LINE, len(words)), strict=True):
                painter.text((x, y), word, anchor="end")
        return
    (column,) = states.tracks.values()
    is_tagged = step and not column.size.holds_number and not painter.moment.at_output
    noted = noted_units(painter, states.layer, step) if is_tagged else []
    every = list(column.ys) if column.pitch >= 2 * LINE else [0, len(column.ys) - 1]
    for unit in apart(((unit, column.ys[unit]) for unit in [*noted, *every]), LINE):
        colour = "ink" if unit in noted else "muted"
        painter.text((x, column.ys[unit]), f"unit {unit + 1}", colour=colour, anchor="end")


def name_rows(painter: Painter, rows: list[States], gutter: Band) -> None:
    """Each row's layer and direction: in the gutter, or else very briefly at the stage's side."""
    middles = ((k, row.extent.middle) for k, row in enumerate(rows))
    for row in (rows[k] for k in apart(middles, LINE)):
        lines = _name(painter, row, roomy=gutter.length > 0)
        is_now = row.is_shown and painter.moment.place.step and not painter.moment.at_output
        for text, y in zip(lines, spread(row.extent.middle, LINE, len(lines)), strict=True):
            painter.text(
                (gutter.start + 1, y), text, colour="now" if is_now else "muted", anchor="start"
            )


def _name(painter: Painter, row: States, *, roomy: bool) -> list[str]:
    network = painter.story.run.model.network
    level, is_stack = network.level(row.layer), network.level(len(network.layers)) > 1
    arrow = way = ""
    if any(layer.backward for layer in network.layers[row.layer - 1 : row.layer + 1]):
        arrow, way = ("←", "backward") if row.each.cell.backward else ("→", "forward")
    if not roomy:
        return [arrow or str(level)]
    if row.row.band.length < 2 * LINE:
        return [f"layer {level} {arrow}".strip() if is_stack else way]
    return [text for text in (f"layer {level}" if is_stack else arrow, way) if text]


def join_rows(painter: Painter, shift: Shift, rows: list[States]) -> None:
    """A frame round the two directions of a layer, and an arrow up to each step that has begun."""
    network, axis = painter.story.run.model.network, shift.new
    levels = [list(own) for _, own in groupby(rows, lambda row: network.level(row.layer))]
    for forward, *backward in levels:
        if backward:
            top, bottom = backward[0].extent.start, forward.extent.end
            half = max(column.half for column in forward.at(0).values()) + FRAME_MARGIN
            left, height = axis.xs[0] - half, bottom - top + 2 * FRAME_MARGIN
            outline = box(left, top - FRAME_MARGIN, axis.xs[-1] + half - left, height, FRAME_CORNER)
            painter.panel(outline, "", "hair")
    for lower, upper in pairwise(levels):
        bottom, top = lower[-1].extent.start - 2, upper[0].extent.end + 2
        if axis.pitch < CLOSEST_ARROWS or bottom - top < SHORTEST_ARROW:
            continue
        for step in upper[0].begun:
            is_now = (upper[0].layer, step) == (painter.moment.beat.layer, painter.moment.beat.step)
            colour = "now" if is_now else "line"
            with painter.sliding(shift.of_column(step)):
                painter.path(arrow_up(axis.xs[step], bottom, top), colour, colour)
