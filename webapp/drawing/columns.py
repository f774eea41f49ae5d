"""Where a layer's units stand: all of them, always in the same order."""

from typing import NamedTuple, Self

from webapp.drawing.canvas import Size
from webapp.drawing.geometry import spread
from webapp.drawing.picture import Point

LARGEST_NEURON, WIDEST_PITCH = 50, 76
# Units closer together than this are cells of a strip, not circles.
CLOSEST_CIRCLES, WIDEST_STRIP = 8, 50
NUMBER_CELL = 35
# Up to so many units, every wire is drawn, and as many steps are open as fit.
FEW_UNITS = 6


class Band(NamedTuple):
    """A stretch of the picture, across or down."""

    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    def at(self, share: float) -> float:
        """The place a share of the way along."""
        return self.start + share * self.length


class Column(NamedTuple):
    """Units one under the other."""

    x: float
    ys: dict[int, float]
    size: Size
    pitch: float

    @classmethod
    def fitted(
        cls, units: list[int], x: float, rows: Band, room: float, largest: float = LARGEST_NEURON
    ) -> Self:
        """As large as fits the rows, and the `room` from this column's centre to the next's."""
        pitch = min(rows.length / max(len(units), 1), WIDEST_PITCH)
        ys = dict(zip(units, spread(rows.middle, pitch, len(units)), strict=True))
        diameter = int(min(largest, pitch - max(1, pitch / 14), room * 0.86))
        if diameter >= CLOSEST_CIRCLES - 1:
            return cls(x, ys, Size(diameter, diameter), pitch)
        width = round(min(WIDEST_STRIP, room - min(room * 0.3, 2)), 1)
        return cls(x, ys, Size(width, round(pitch, 1), "box"), pitch)

    @property
    def half(self) -> float:
        """From its centre to its side."""
        return self.size.width / 2

    @property
    def rows(self) -> Band:
        """From the top of its first unit to the bottom of its last."""
        ys, half = list(self.ys.values()) or [0], self.size.height / 2
        return Band(ys[0] - half, ys[-1] + half)

    def at(self, x: float) -> Self:
        """The same column somewhere else."""
        return self._replace(x=x)

    def slimmed(self, widest: float) -> Self:
        """The same, but if it is a strip, no wider than this."""
        if self.size.form != "box":
            return self
        return self._replace(size=self.size._replace(width=min(self.size.width, widest)))

    def edge(self, side: int) -> dict[int, Point]:
        """Where wires meet each unit: on the left for −1, on the right for 1."""
        x = round(self.x + side * self.half, 1)
        return {unit: (x, y) for unit, y in self.ys.items()}

    def cells(self) -> list[Cell]:
        """Each unit's place and size."""
        return [Cell(unit, (self.x, y), self.size) for unit, y in self.ys.items()]


class Cell(NamedTuple):
    """Where one unit of a value is drawn."""

    unit: int
    at: Point
    size: Size


def strip(units: int, centre: Point, size: Size, widened: int | None = None) -> list[Cell]:
    """Units side by side within a size. One of them can be `widened` to hold its number."""
    widths = [size.width / units] * units
    if widened is not None and widths[0] < NUMBER_CELL < size.width:
        widths = [(size.width - NUMBER_CELL) / (units - 1)] * units
        widths[widened] = NUMBER_CELL
    cells, left = [], centre[0] - size.width / 2
    for unit, width in enumerate(widths):
        at = (left + width / 2, centre[1])
        cells.append(Cell(unit, at, Size(round(width, 1), size.height, "box")))
        left += width
    return cells
