"""The vector that enters an open step, which rises out of its word."""

from webapp.drawing.canvas import Size
from webapp.drawing.columns import NUMBER_CELL, Band, Cell, strip
from webapp.drawing.geometry import box
from webapp.drawing.labels import GAP
from webapp.drawing.picture import Point, Slide
from webapp.drawing.typeset import label_width
from webapp.engine.values import Role, Value, Words
from webapp.explain.stage.clock import LANDING
from webapp.explain.stage.painter import Painter

HEIGHT, ONE_HOT_CELL, NARROWEST_ONE_HOT = 21, 22, 5
RISE = 26
RISE_SECONDS = 0.4
# The room for “…” at each end of an excerpt, and how far the symbol may reach past the room.
ELLIPSIS, OVERHANG = 16, 36
# Of a long one-hot vector, the word's place and so many beside it are drawn.
EXCERPT = 3


def draw_vector(
    painter: Painter, x: Value, centre: Point, room: float, rise: Slide | None = None
) -> tuple[dict[int, Point], Band]:
    """Draw it within `room`, with its symbol if that fits too. It may `rise` from a lower row.

    Returns where its wires start, and the stretch that it takes.
    """
    symbol = painter.moment.heading((painter.history(x) or [x])[-1])
    cells, cut = _cells(x, centre, room)
    slot, appears = painter.clock.computing(x), rise.begins if rise else None
    if slot and painter.story.words and not rise:
        appears = slot.begins + LANDING / 2 if painter.moment.fresh(x) else slot.begins / 2
        rise = Slide(round(appears, 2), round(appears + RISE_SECONDS, 2), dy=RISE)
    left, right = (
        cells[0].at[0] - cells[0].size.width / 2,
        cells[-1].at[0] + cells[-1].size.width / 2,
    )
    with painter.entering(rise, appears):
        painter.path(box(left, centre[1] - HEIGHT / 2, right - left, HEIGHT, 0), "paper", "line")
        if rise:
            painter.cells(x, cells)
        else:
            painter.in_turn([x], lambda held: painter.cells(held or x, cells, empty=held is None))
    if cut:
        left, right = left - ELLIPSIS, right + ELLIPSIS
        for at in (left + ELLIPSIS / 2, right - ELLIPSIS / 2):
            painter.text((at, centre[1] - 2), "…")
    if right - left + 2 * label_width(symbol) <= room + OVERHANG:
        with painter.appearing(appears):
            painter.maths((left - GAP, centre[1] - 2), symbol, painter.colour(x), "end")
        left -= label_width(symbol) + GAP
    wired = wired_inputs(painter, x)
    return {
        cell.unit: (cell.at[0], centre[1] - HEIGHT / 2) for cell in cells if cell.unit in wired
    }, Band(left, right)


def preview_vector(painter: Painter, x: Words, centre: Point, room: float, seconds: float) -> None:
    """A word's one-hot vector before its step, appearing at some time."""
    cells, cut = _cells(x, centre, room)
    if not cut:
        rise = Slide(round(seconds, 2), round(seconds + RISE_SECONDS, 2), dy=RISE)
        with painter.entering(rise, seconds):
            painter.cells(x, cells)


def _cells(x: Value, centre: Point, room: float) -> tuple[list[Cell], bool]:
    """The cells, and whether they are only an excerpt."""
    width = x.shape[1] if isinstance(x, Words) else x.data.shape[1]
    if not isinstance(x, Words):
        return strip(width, centre, Size(min(room, width * NUMBER_CELL), HEIGHT)), False
    if width <= EXCERPT or width * NARROWEST_ONE_HOT <= room:
        return strip(width, centre, Size(min(room, width * ONE_HOT_CELL), HEIGHT)), False
    first = max(0, min(int(x.ids[0]) - 1, width - EXCERPT))
    cells = strip(EXCERPT, centre, Size(min(room, EXCERPT * ONE_HOT_CELL), HEIGHT))
    return [cell._replace(unit=first + cell.unit) for cell in cells], True


def wired_inputs(painter: Painter, x: Value) -> set[int] | range:
    """Of a one-hot vector, only the 1 has wires, and the row of a picked weight."""
    if not isinstance(x, Words):
        return range(x.data.shape[1])
    picked = painter.moment.selection
    if picked and picked.number.value.role is Role.INPUT_WEIGHTS:
        return {place for place in (int(x.ids[0]), picked.number.row) if 0 <= place < x.shape[1]}
    return {int(x.ids[0])} - {-1}
