"""A cell opened across the whole stage, where the chain has no room for it."""

from webapp.drawing.columns import Band
from webapp.drawing.geometry import box
from webapp.explain.stage.opening import GLOW_CORNER, GLOW_GAP, GLOW_MARGIN, draw_current
from webapp.explain.stage.painter import Painter
from webapp.explain.stage.states import held_by, tracks
from webapp.explain.stage.step_area import StepArea
from webapp.explain.stage.vectors import HEIGHT, wired_inputs

# The room for each of its states and for its word, and that word's size.
STATE_BELOW, WORD_BELOW, WORD_SIZE = 18, 34, 17


def draw_cell_below(painter: Painter, down: Band, step: int) -> None:
    """It stands between its own copies of the old and new states, and reads from left to right."""
    width, story, each = painter.picture.width, painter.story, painter.moment.shown_pass
    diagram = painter.moment.cell.diagram
    painter.ground(box(0, down.start + GLOW_GAP, width, down.length - GLOW_GAP, GLOW_CORNER))
    rows = Band(down.start + 2 * GLOW_MARGIN, down.end - WORD_BELOW)
    columns, inset = tracks(painter, each, rows, STATE_BELOW), STATE_BELOW / 2 + GLOW_GAP
    before, after = (
        {name: column.at(x) for name, column in columns.items()} for x in (inset, width - inset)
    )
    for name in columns:
        painter.neurons(held_by(painter, each.layer, name, each.previous(step)), before[name])
    draw_current(painter, after, step, tag_side=0)
    x, y = width * diagram.word_at, rows.end + GLOW_MARGIN
    title = painter.step_name(step)
    if len(story.run.passes) > 1:
        title = f"{story.layer_title(each.layer).removeprefix('the ')}: {title}"
    # The right half is for the note on whose numbers are written.
    room = min(2 * x, width - 2 * x) - 2 * GLOW_MARGIN
    painter.text((x, y + HEIGHT / 2), title, WORD_SIZE, "now", face="bold", room=room)
    sources = dict.fromkeys(wired_inputs(painter, story.run.into(each.layer, step)), (x, y))
    diagram.draw(
        StepArea(painter, each, step, before, after, rows, sources, (x, y), (x, y), -1, named=False)
    )
