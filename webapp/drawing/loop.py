"""A loop's ways back: a state leaves on the right, passes over the top and returns on the left."""

from collections.abc import Sequence
from typing import NamedTuple

from webapp.drawing.geometry import arrowhead, joined, piped
from webapp.drawing.picture import Curve, Point

# How many ways at most, how wide all together, how far apart at most, and the first one's distance.
MOST_WAYS, WAYS_WIDTH, WIDEST_WAY, FIRST_WAY = 12, 26, 9, 10
# From this far apart, each way has an arrow of its own.
ARROWED_WAYS = 5.4
CORNER, ARROW = 6, 9


def going_round(units: int) -> list[int]:
    """The units that are drawn going round, from top to bottom: all, or evenly chosen ones."""
    stride = max(1.0, (units - 1) / (MOST_WAYS - 1))
    return [round(k * stride) for k in range(min(units, MOST_WAYS))]


def way_gap(ways: int) -> float:
    """From one way to the next."""
    return min(WIDEST_WAY, WAYS_WIDTH / ways)


def ways_room(ways: int) -> float:
    """How far the outermost way lies from the units."""
    return FIRST_WAY + way_gap(ways) * (ways - 1)


class Way(NamedTuple):
    """A way back in two halves, which meet at the top. Ways that lie close share one `arrow`."""

    out: Curve
    home: Curve
    arrow: str

    @property
    def whole(self) -> Curve:
        """From the state to the memory."""
        return joined(self.out, self.home)


def ways_back(ends: Sequence[tuple[Point, Point]], top: float, gap_above: float) -> list[Way]:
    """From where each unit leaves to where it returns, passing above `top`."""
    gap, ways = way_gap(len(ends)), []
    for k, ((x, y), (X, Y)) in enumerate(ends):
        out, over = FIRST_WAY + k * gap, top - FIRST_WAY - k * gap_above
        middle = ((x + X) / 2, over)
        leaving = piped([(x, y), (x + out, y), (x + out, over), middle], out + CORNER)
        returning = piped([middle, (X - out, over), (X - out, Y), (X, Y)], out + CORNER)
        arrow = ""
        if gap_above >= ARROWED_WAYS or k == len(ends) // 2:
            arrow = arrowhead((middle[0] - ARROW / 2, over), (-1, 0), ARROW)
        ways.append(Way(leaving, returning, arrow))
    return ways
