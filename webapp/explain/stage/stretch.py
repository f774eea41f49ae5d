"""The padding as one closed stretch: its first steps, a gap, and its last."""

from typing import NamedTuple

from webapp.drawing.canvas import SMALLEST_TEXT
from webapp.drawing.columns import Band, Column
from webapp.drawing.geometry import box
from webapp.drawing.picture import Point
from webapp.drawing.states import heatmap
from webapp.drawing.wording import text_width
from webapp.engine.padding import Stretch
from webapp.engine.run import Pass
from webapp.explain.stage.painter import Painter
from webapp.explain.stage.plan import Heights
from webapp.explain.stage.states import States
from webapp.runs.padding import padded_states

# A step's usual and greatest width, and the room for the steps that are left out.
STEP, WIDEST_STEP, BREAK = 6, 24, 16
# Read from the left, a state moves most at first, so more of the steps are shown from there.
EARLY_SHARE = 0.75
MARGIN, CORNER, LINE = 2, 4, 16


class Part(NamedTuple):
    """Some steps of the padding in a row, counted from 0, and where they are drawn."""

    steps: range
    across: Band

    @property
    def pitch(self) -> float:
        return self.across.length / len(self.steps)

    def x(self, step: int) -> float:
        return self.across.start + (step - self.steps.start + 0.5) * self.pitch


def parts_of(stretch: Stretch, across: Band, *, both_ways: bool) -> list[Part]:
    """All the steps, next to the words, or else those at each end."""
    if stretch.count * STEP <= across.length:
        width = min(across.length, stretch.count * WIDEST_STEP)
        start = across.end - width if stretch.before else across.start
        return [Part(range(stretch.count), Band(start, start + width))]
    shown = max(2, int((across.length - BREAK) // STEP))
    early = max(1, int(shown * (0.5 if both_ways else EARLY_SHARE)))
    gap = across.start + (across.length - BREAK) * early / shown
    return [
        Part(range(early), Band(across.start, gap)),
        Part(range(stretch.count - shown + early, stretch.count), Band(gap + BREAK, across.end)),
    ]


class PaddingView:
    """Draws the stretch in each row, and its name."""

    def __init__(self, painter: Painter, stretch: Stretch, across: Band) -> None:
        self._painter, self.stretch, self._room = painter, stretch, across
        self._parts = parts_of(stretch, across, both_ways=painter.story.run.both_ways)
        self.across = Band(self._parts[0].across.start, self._parts[-1].across.end)

    def is_read(self, each: Pass) -> bool:
        """Whether a layer has been through it by the end of this beat."""
        return self._painter.story.script.padding_beat(each.layer) <= self._painter.moment.index

    def _is_now(self, each: Pass) -> bool:
        moment = self._painter.moment
        return moment.story.script.padding_beat(each.layer) == moment.index and not moment.selection

    def draw(self, rows: list[States], heights: Heights) -> None:
        painter, is_now = self._painter, any(self._is_now(row.each) for row in rows)
        for row in rows:
            for name, column in row.tracks.items():
                self._track(row.each, name, column)
        if is_now:
            top, left = heights.course.start, self._room.start - 2 * MARGIN
            width = self._room.length + 4 * MARGIN
            painter.ground(box(left, top, width, heights.words.end - top, 3 * CORNER))
        word = "padding" if text_width("padding", SMALLEST_TEXT) <= self._room.length else "pad"
        half = text_width(word, SMALLEST_TEXT, bold=True) / 2
        x = max(half, self._room.start + half, min(self.across.middle, self._room.end - half))
        colour = "now" if is_now else "muted"
        for k, text in enumerate((word, f"× {self.stretch.count:,}")):
            painter.text((x, heights.words.start + (k + 0.7) * LINE), text, colour=colour)

    def _track(self, each: Pass, name: str, column: Column) -> None:
        painter, down = self._painter, column.rows
        top, height = column.ys[0] - column.pitch / 2, column.pitch * len(column.ys)
        left, width = self.across.start - MARGIN, self.across.length + 2 * MARGIN
        outline = box(left, top - MARGIN, width, height + 2 * MARGIN, CORNER)
        if not self.is_read(each):
            painter.panel(outline, "wash")
            return
        painter.path(outline, "", "now" if self._is_now(each) else "line")
        states = painter.story.shades(each.layer, padded_states(self.stretch, each, name))
        for part in self._parts:
            shares, first = states[part.steps], (part.x(part.steps.start), column.ys[0])
            painter.picture.rasters.append(heatmap(shares, first, (part.pitch, column.pitch)))
        if len(self._parts) > 1:
            painter.text((self._parts[0].across.end + BREAK / 2, down.middle), "⋯", colour="ink")

    def points(self, heights: list[float], down: Band) -> list[Point]:
        """Of a line over the steps that are drawn. `heights` has one for every step."""
        return [(part.x(k), down.at(heights[k])) for part in self._parts for k in part.steps]
