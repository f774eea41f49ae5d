"""A canvas with a stretch for each of two runs, and a band between them for their distances."""

import numpy as np

from webapp.compare.pair import NAMES, Pair
from webapp.drawing.canvas import SMALLEST_TEXT, Canvas
from webapp.drawing.columns import Band, Column
from webapp.drawing.geometry import across, box
from webapp.drawing.labels import Shelf
from webapp.drawing.wiring import strongest
from webapp.drawing.wording import number, text_width
from webapp.engine.values import Array
from webapp.explain.recipe import Viewport

MIDDLE, MIDDLE_MARGIN = 42, 3
NARROW = 480
BADGE = 20
# The band's two lines, from its top.
TITLE_LINE, DISTANCE_LINE = 10, 26
LIVE_WIRE, IDLE_WIRE = 0.55, 0.14
SMALLEST_WRITTEN = 0.005


class Sheet(Canvas):
    """`stretches` has A's and then B's, from top to bottom."""

    def __init__(self, pair: Pair, viewport: Viewport) -> None:
        super().__init__(viewport.width, viewport.height)
        self.pair, self.narrow = pair, viewport.width < NARROW
        height = (viewport.height - MIDDLE) / 2
        self.stretches = [Band(0, height), Band(height + MIDDLE, viewport.height)]
        self.middle = Band(height + MIDDLE_MARGIN, height + MIDDLE - MIDDLE_MARGIN)
        # Whether some weights have been left without a wire.
        self.thinned = False
        self._lines = {line: Shelf(2, viewport.width - 2) for line in (TITLE_LINE, DISTANCE_LINE)}
        self.panel(box(0, self.middle.start, viewport.width, self.middle.length, 8), "wash")

    def badge(self, side: int, y: float) -> None:
        """A run's letter, at the left edge."""
        self.path(box(0, y - BADGE / 2, BADGE, BADGE), "ink")
        self.text((BADGE / 2, y), NAMES[side], 14, "paper", face="bold")

    def units(self, column: Column, amounts: Array, decimals: int = 2) -> None:
        """A column's neurons, with their numbers where they fit."""
        numbered = column.size.holds_number or not decimals
        for unit, at, size in column.cells():
            amount = float(amounts[unit])
            self.neuron(at, size, amount, number(amount, decimals) if numbered else "")

    def wires(self, weights: Array, before: Column, after: Column, signals: Array) -> None:
        """The weights from one column to the next, faint where their signal is zero."""
        if not before.ys:
            return
        rows, sources, targets = list(before.ys), before.edge(1), after.edge(-1)
        block = weights[rows]
        drawn, largest = strongest(block), float(np.abs(block).max()) or 1.0
        self.thinned |= not drawn.all()
        for row, j in np.argwhere(drawn).tolist():
            opacity = LIVE_WIRE if signals[rows[row]] else IDLE_WIRE
            curve = across(sources[rows[row]], targets[j])
            self.weight(curve, float(block[row, j]) / largest, opacity)

    def remark(self, x: float, text: str, line: int = TITLE_LINE) -> None:
        """Plain words in the band, if they have room."""
        at = self._lines[line].claim(x, text_width(text, SMALLEST_TEXT))
        if at is not None:
            self.text((at, self.middle.start + line), text)

    def distance(self, x: float, gap: float, *, brief: bool) -> None:
        """Under a layer's title, how far apart the runs are there."""
        text = f"{_written(gap)} apart" if gap and not brief else _written(gap)
        self._figure((x, DISTANCE_LINE), text, SMALLEST_TEXT if brief else 15, gap, play=0)

    def step_distance(self, x: float, gap: float, play: float = 0, prefix: str = "") -> None:
        """Over a step's bar, and at most `play` to its side, how far apart the runs are there."""
        self._figure((x, TITLE_LINE), prefix + _written(gap), SMALLEST_TEXT, gap, play)

    def _figure(
        self, place: tuple[float, int], text: str, size: int, gap: float, play: float
    ) -> None:
        x, line = place
        at = self._lines[line].claim(x, text_width(text, size, bold=True), play)
        if at is not None:
            colour = "now" if gap else "ink"
            self.text((at, self.middle.start + line), text, size, colour, face="bold")


def _written(gap: float) -> str:
    """A distance, which is never rounded to nothing."""
    if not gap:
        return "same"
    return number(gap) if gap >= SMALLEST_WRITTEN else "<0.01"
