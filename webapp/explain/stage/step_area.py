"""An open step, handed to a cell's diagram to draw."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from webapp.drawing.columns import Band, Column
from webapp.drawing.picture import Point
from webapp.engine.run import Pass
from webapp.engine.values import Value
from webapp.explain.stage.painter import Painter


@dataclass
class StepArea:
    """The room between the states before a step and the states after it, each by its name."""

    painter: Painter
    each: Pass
    step: int
    before: dict[str, Column]
    after: dict[str, Column]
    rows: Band
    # Where the wires of the step's input vector start.
    sources: dict[int, Point]
    # The middle of that vector's upper edge.
    entry: Point
    # The right end of the word's vector.
    vector_end: Point
    # Where numbers stand beside the new states: on the right (1) or the left.
    tag_side: int = 1
    # Whether the loop's weights may be named over the step.
    named: bool = True

    def value(self, name: str) -> Value:
        """One of the cell's values at this step."""
        return self.painter.story.run.values[self.each.layer, name, self.step]

    def previous(self, name: str) -> Value:
        """A state that comes into this step."""
        return self.painter.story.run.values[self.each.layer, name, self.each.previous(self.step)]

    @property
    def way(self) -> int:
        """1 if the step runs from left to right, and −1 if from right to left."""
        before, after = (next(iter(side.values())) for side in (self.before, self.after))
        return 1 if before.x < after.x else -1

    @property
    def span(self) -> Band:
        """The room between the old states and the new."""
        sides = [next(iter(side.values())) for side in (self.before, self.after)]
        left, right = sides[:: self.way]
        return Band(left.x + left.half, right.x - right.half)


class Diagram(NamedTuple):
    """How a cell is drawn."""

    draw: Callable[[StepArea], None]
    # The states from top to bottom, each with its name in words.
    tracks: dict[str, str]
    # A gated cell needs much room, so only the current step is open.
    gated: bool = False
    # The sum that the output's neurons show before their activation, if they have one.
    total: str = ""
    # How far along an open step its word stands.
    word_at: float = 0.5
