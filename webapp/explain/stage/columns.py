"""Where a layer's neurons stand."""

import math
from functools import lru_cache
from typing import NamedTuple

from webapp.drawing.picture import Point
from webapp.explain.moment import Moment

SMALLEST_PITCH = 36.5
ALL_DRAWN_UP_TO = 6
PROMINENT = 4
ROW_OF_GATES = 54
STRIP_HEIGHT = 26


class Column(NamedTuple):
    """Circles for some units, and under them a strip of small cells for the rest."""

    x: float
    radius: float
    ys: dict[int, float]
    rest: list[int]
    strip_top: float
    pitch: float

    def at(self, x: float) -> "Column":
        """The same column somewhere else."""
        return Column(x, self.radius, self.ys, self.rest, self.strip_top, self.pitch)

    def edge(self, side: int) -> dict[int, Point]:
        """Where wires meet each circle: on the left for −1, on the right for 1."""
        x = round(self.x + side * self.radius, 1)
        return {unit: (x, y) for unit, y in self.ys.items()}

    def strip(self) -> tuple[float, list[Point]]:
        """The size and centres of the small cells."""
        rows = min(4, math.ceil(math.sqrt(len(self.rest) / 3.5)))
        across = math.ceil(len(self.rest) / rows)
        size = min(11.0, (STRIP_HEIGHT - 3) / rows, 54 / across)
        xs, ys = spread(self.x, size, across), spread(self.strip_top + rows * size / 2, size, rows)
        return round(size, 1), [(x, y) for y in ys for x in xs][: len(self.rest)]


@lru_cache(maxsize=1024)
def spread(centre: float, pitch: float, count: int) -> list[float]:
    """Evenly spaced places around a centre."""
    return [round(centre + (k - (count - 1) / 2) * pitch, 1) for k in range(count)]


def drawn_units(moment: Moment, layer: int) -> list[int]:
    """The units that the stage and the working show as numbers."""
    story, height = moment.story, moment.viewport.height
    band = height - (126 if story.run.recurrent else 84)
    whole = min(ALL_DRAWN_UP_TO if story.run.recurrent else 8, int(band / SMALLEST_PITCH))
    most = int((band - STRIP_HEIGHT) / 40)
    if story.run.pass_of(layer) and story.cell.diagram.opens:
        whole, most = (
            int((band - 4) / ROW_OF_GATES),
            min(3, int((band - STRIP_HEIGHT) / ROW_OF_GATES)),
        )
    width = story.run.width(layer)
    if width <= whole or (layer == 0 and story.words and width <= ALL_DRAWN_UP_TO):
        return list(range(width))
    return moment.units(layer, max(2, min(PROMINENT if story.run.recurrent else 6, most)))


def column(
    moment: Moment,
    layer: int,
    x: float,
    band: tuple[float, float],
    *,
    largest: float = 24,
    gap: float = 3,
    units: list[int] | None = None,
) -> Column:
    """Spread a layer's drawn units over a band of the stage, leaving `gap` between circles."""
    story = moment.story
    rest: list[int] = []
    if units is None:
        units = drawn_units(moment, layer)
        if layer == 0 and story.words:
            every = story.focus.ranking(0)[:64]
        else:
            every = list(range(story.run.width(layer)))
        rest = [unit for unit in every if unit not in units][:64]
    top, bottom = band
    strip = STRIP_HEIGHT if rest else 0
    pitch = min((bottom - top - strip) / max(len(units), 1), 2 * largest + gap + 26)
    first = (top + bottom - strip - pitch * (len(units) - 1)) / 2
    ys = {unit: round(first + k * pitch) for k, unit in enumerate(units)}
    radius = min(largest, max((pitch - gap) / 2, min(18, pitch / 2 - 0.5)))
    return Column(x, radius, dict(ys), rest, first + (len(units) - 1) * pitch + radius + 5, pitch)
