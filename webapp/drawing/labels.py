"""Finding room for labels that would otherwise overlap."""

import math
from bisect import bisect
from collections.abc import Iterable, Sequence

import numpy as np

from webapp.drawing.picture import Point

GAP, GRAZE = 5, 1.5
ANYWHERE = (-math.inf, math.inf)
# A label's height, and how far it stays from a line, which leaves room for the line's points.
LABEL_HEIGHT, CLEARANCE = 14, 4


class Shelf:
    """One line, along which labels claim stretches. Those that ask first get their place."""

    def __init__(self, start: float, end: float) -> None:
        self._start, self._end = start, end
        self._taken: list[tuple[float, float]] = []

    def reserve(self, start: float, end: float) -> None:
        """Keep a stretch free."""
        self._taken.append((start, end))

    def copy_from(self, other: Shelf) -> None:
        """Keep free all that is taken on another line."""
        self._taken += other._taken

    def covers(self, place: float, width: float = 0) -> bool:
        """Whether a label stands at this place, or so near that a line there would graze it."""
        reach = GRAZE + width / 2
        return any(start - reach <= place <= end + reach for start, end in self._taken)

    def claim(
        self, centre: float, length: float, play: float = 0, between: tuple[float, float] = ANYWHERE
    ) -> float | None:
        """Where a label's centre can go, `between` two places and at most `play` from its own."""
        half = length / 2
        centre = max(self._start + half, min(centre, self._end - half))
        places = [centre]
        if play and not self._is_free(centre - half, centre + half):
            beside = (at for a, b in self._taken for at in (a - GAP - half, b + GAP + half))
            places = sorted(
                (at for at in beside if abs(at - centre) <= play), key=lambda at: abs(at - centre)
            )
        for at in places:
            if between[0] < at < between[1] and self._is_free(at - half, at + half):
                self.reserve(at - half, at + half)
                return at
        return None

    def _is_free(self, start: float, end: float) -> bool:
        slack = GAP - 0.01
        inside = self._start - 0.01 <= start and end <= self._end + 0.01
        return inside and all(end + slack <= a or start - slack >= b for a, b in self._taken)


class Clearing:
    """The room about a line that runs from left to right, in which labels claim places."""

    def __init__(self, across: tuple[float, float], points: Sequence[Point]) -> None:
        self._start, self._end = across
        self._xs, self._ys = [x for x, _ in points], [y for _, y in points]
        self._taken: list[tuple[float, float, float]] = []

    def claim(self, centres: Iterable[Point], width: float) -> Point | None:
        """The first of some places at which a label touches neither the line nor another label."""
        for x, y in centres:
            left, right = x - width / 2, x + width / 2
            if self._is_free(left, right, y) and not self._is_crossed(left, right, y):
                self._taken.append((left, right, y))
                return x, y
        return None

    def _is_free(self, left: float, right: float, y: float) -> bool:
        inside = self._start <= left and right <= self._end
        return inside and all(
            right + GAP <= start or end + GAP <= left or abs(y - other) >= LABEL_HEIGHT
            for start, end, other in self._taken
        )

    def _is_crossed(self, left: float, right: float, y: float) -> bool:
        xs, left, right = self._xs, left - CLEARANCE, right + CLEARANCE
        if not xs or right < xs[0] or xs[-1] < left:
            return False
        ends = np.interp([left, right], xs, self._ys).tolist()
        passed = [*ends, *self._ys[bisect(xs, left) : bisect(xs, right)]]
        reach = LABEL_HEIGHT / 2 + CLEARANCE
        return bool(min(passed) - reach < y < max(passed) + reach)


def around(centre: Point, xs: Iterable[float], ys: Sequence[float]) -> list[Point]:
    """The places of a grid, those nearest to a centre first."""
    return sorted(((x, y) for x in xs for y in ys), key=lambda at: math.dist(at, centre))


def apart(places: Iterable[tuple[int, float]], distance: float) -> list[int]:
    """Those of some keys, in their order, whose place keeps its distance from the ones before."""
    kept: dict[int, float] = {}
    for key, place in places:
        if all(abs(place - other) >= distance for other in kept.values()):
            kept[key] = place
    return list(kept)
