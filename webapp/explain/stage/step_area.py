"""One step of the unrolled chain, handed to a cell's file to draw."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from webapp.drawing.picture import Point
from webapp.drawing.typeset import label_width
from webapp.engine.values import Value
from webapp.explain.stage.columns import Column
from webapp.explain.stage.painter import Curve, Painter

WIDEST_HEADING = 62


def state_heading(painter: Painter, step: int, shown: Value | None = None) -> str:
    """TeX for a step's states, h (as `shown`) last. If that is too wide, only h has an index."""
    story = painter.story
    names = cell.state_names if (cell := story.run.model.network.cell) else ()
    states = [
        painter.held(story.run.values[painter.moment.shown_pass.layer, name, step])
        for name in reversed(names)
    ]
    *others, h = map(painter.moment.heading, [*states[:-1], shown or states[-1]])
    if label_width(" ".join([*others, h])) > WIDEST_HEADING:
        index = story.notation.style.in_time % step
        others = [other.removesuffix(index) + "," for other in others]
    return " ".join([*others, h])


@dataclass
class StepArea:
    """The room between the state before a step and the state after it."""

    painter: Painter
    step: int
    before: Column
    here: Column
    # Where the wires of the step's input vector start.
    sources: dict[int, Point]
    # Whether the step has been given the room to show the inside of its cell.
    opened: bool

    def value(self, name: str) -> Value:
        """One of the cell's values at this step."""
        return self.painter.story.run.values[self.painter.moment.shown_pass.layer, name, self.step]

    def previous(self, name: str) -> Value:
        """A state that comes into this step."""
        shown = self.painter.moment.shown_pass
        return self.painter.story.run.values[shown.layer, name, shown.previous(self.step)]

    def x(self, share: float) -> float:
        """A share of the way from one state's neurons to the next's."""
        start, end = self.before.x + self.before.radius, self.here.x - self.here.radius
        return round(start + share * (end - start))

    def word_wires(self, product: Value, targets: dict[int, Point]) -> None:
        """From the input vector up to some units. Many wires stay faint until they carry."""
        painter, moment = self.painter, self.painter.moment
        first = len(painter.picture.wires)
        painter.wires(product, self.sources, targets, _upward)
        if len(self.sources) > 2 and painter.emphasis(product) != "now" and not moment.selection:
            for wire in painter.picture.wires[first:]:
                wire.width, wire.opacity = 1.0, min(wire.opacity, 0.26)


@lru_cache(maxsize=4096)
def _upward(a: Point, b: Point) -> Curve:
    """The higher a wire climbs, the wider it swings to clear the neurons below its own."""
    climb = a[1] - b[1]
    swing, bend = round(b[0] - min(38, climb * 0.42)), round(min(26, climb * 0.35))
    start = swing if climb > 70 else round((a[0] + swing) / 2)
    return (round(a[0]), a[1], start, a[1] - bend, swing, b[1] + bend, round(b[0]), b[1])


class Diagram(NamedTuple):
    """How a cell is drawn."""

    draw: Callable[[StepArea], None]
    # Whether the current step is widened to show the inside of the cell, in rows of two levels.
    opens: bool = False
    # Which level the neurons of h stand on: −1 the upper, 1 the lower.
    state_drop: int = 0
    # Draws any state besides h, at a step's column.
    draw_state: Callable[[Painter, int, Column], None] = lambda *_: None
