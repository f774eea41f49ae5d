"""Finding room for labels that would otherwise overlap."""

import math
from collections.abc import Iterable

GAP = 5
ANYWHERE = (-math.inf, math.inf)


class Shelf:
    """One line, along which labels claim stretches. Those that ask first get their place."""

    def __init__(self, start: float, end: float) -> None:
        self._start, self._end = start, end
        self._taken: list[tuple[float, float]] = []

    def reserve(self, start: float, end: float) -> None:
        """Keep a stretch free."""
        self._taken.append((start, end))

    def covers(self, place: float) -> bool:
        """Whether a label stands at this place."""
        return any(start <= place <= end for start, end in self._taken)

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


def apart(places: Iterable[tuple[int, float]], distance: float) -> list[int]:
    """Those of some keys, in their order, whose place keeps its distance from the ones before."""
    kept: dict[int, float] = {}
    for key, place in places:
        if all(abs(place - other) >= distance for other in kept.values()):
            kept[key] = place
    return list(kept)
