"""Where each time step stands. Open steps are wide, and the opening travels with the reading."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, groupby
from typing import Self

from webapp.drawing.columns import Band
from webapp.drawing.picture import Slide
from webapp.explain.stage.clock import OPENING

WIDEST_CLOSED = 150


@dataclass(frozen=True)
class Spacing:
    """How wide an open step is, how many are open, and the room after the last of them."""

    open_width: float
    open_count: int
    margin: float
    # How much of any spare room is left before the steps.
    lean: float = 0.5


@dataclass(frozen=True)
class Axis:
    """`xs[0]` is the first state's centre, and `xs[t]` that of the state after step t.

    A backward layer's first state has one more place, after the last step's.
    """

    xs: list[float]
    opened: range
    # From one closed step to the next.
    pitch: float
    # Whether the open step is a backward layer's, and so lies to the right of its state.
    backward: bool = False

    @classmethod
    def laid_out(cls, span: Band, steps: int, spacing: Spacing, step: int) -> Self:
        """The opening ends at `step`, or as near as it can. At step 0 all are closed."""
        count = spacing.open_count if step else 0
        first = max(1, step - count + 1)
        opened = range(first, first + count)
        margin = spacing.margin
        pitch = spacing.open_width
        if count < steps:
            room = span.length - count * spacing.open_width - margin
            pitch = min(room / (steps - count), WIDEST_CLOSED)
        gaps = [spacing.open_width if t in opened else pitch for t in range(1, steps + 1)]
        spare = span.length - sum(gaps) - margin
        if opened and opened[-1] < steps:
            gaps[opened[-1]] += margin
        return cls(list(accumulate(gaps, initial=span.start + spare * spacing.lean)), opened, pitch)

    def reaching(self, steps: int) -> Axis:
        """The same with places for later steps, which lie beyond the room that it was made for."""
        more = [self.xs[-1] + k * self.pitch for k in range(1, steps + 2 - len(self.xs))]
        return replace(self, xs=[*self.xs, *more])

    def mirrored(self, span: Band) -> Axis:
        """The same from right to left."""
        last = len(self.xs) - 1
        xs = [span.start + span.end - x for x in reversed(self.xs)]
        opened = range(last - self.opened.stop + 1, last - self.opened.start + 1)
        return Axis(xs, opened, self.pitch, backward=True)

    def gap(self, place: int) -> Band:
        """From the place before this one."""
        return Band(self.xs[place - 1], self.xs[place])

    def span(self, step: int) -> Band:
        """Between the state before an open step and the state after it."""
        return self.gap(step + 1 if self.backward else step)


@dataclass(frozen=True)
class Shift:
    """How things get from their places on one axis to their places on the next."""

    old: Axis
    new: Axis

    def of_column(self, step: int) -> Slide | None:
        """For what stands at one state."""
        return moved(self.old.xs[step] - self.new.xs[step])

    def of_span(self, step: int) -> Slide | None:
        """For what reaches from one state to the next, and so stretches."""
        return stretched(self.old.gap(step), self.new.gap(step))

    def spans(self, steps: range) -> Iterator[tuple[Slide | None, list[int]]]:
        """Runs of steps whose spans slide alike."""
        return ((slide, list(run)) for slide, run in groupby(steps, self.of_span))

    @property
    def stretches(self) -> bool:
        """Whether the closed steps move closer together or further apart."""
        return self.old.pitch != self.new.pitch


def stretched(old: Band, new: Band) -> Slide | None:
    """Coming from one stretch of the picture to another while a step opens."""
    stretch = old.length / new.length
    if math.isclose(stretch, 1):
        return moved(old.start - new.start)
    return Slide(0, OPENING, round(old.start - stretch * new.start, 1), sx=round(stretch, 4))


def moved(dx: float, dy: float = 0) -> Slide | None:
    """Coming from so far away while a step opens."""
    return Slide(0, OPENING, round(dx, 1), round(dy, 1)) if round(dx) or round(dy) else None
