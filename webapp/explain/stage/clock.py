"""When things happen within a beat's motion, in seconds."""

from typing import NamedTuple

from webapp.drawing.columns import FEW_UNITS
from webapp.engine.values import Value
from webapp.explain.moment import Moment
from webapp.explain.story import Beat

# First the step opens. Then pulses travel, and what they compute appears just before they land.
OPENING, TRAVEL, LANDING = 0.65, 0.75, 0.1
RECAP_TRAVEL, NO_TRAVEL = 0.5, 0.15
# How long a sum is seen before its activation takes its place.
SUM_SEEN = 0.6


class Slot(NamedTuple):
    """The time in which one beat's pulses travel."""

    begins: float
    ends: float

    @property
    def arrives(self) -> float:
        """When what they compute appears."""
        return self.ends - LANDING

    def leg(self, place: int, legs: int = 2) -> Slot:
        """One of some equal parts."""
        length = (self.ends - self.begins) / legs
        return Slot(self.begins + place * length, self.begins + (place + 1) * length)


class Clock:
    """Where Play shows only a step's last beat, that beat first goes over the others."""

    def __init__(self, moment: Moment) -> None:
        self._moment = moment
        beats, index = moment.story.beats, moment.index
        first = index
        while beats[index].step and first and _same_step(beats[first - 1], beats[index]):
            first -= 1
        passed_by = not any(beat.seconds for beat in beats[first:index])
        self._recapped = range(first if passed_by and beats[index].seconds else index, index)
        # The beat from whose layout this one's comes, if it is the first to be seen of its step.
        self.comes_from = None
        if first and self._recapped.start == first and not moment.selection:
            self.comes_from = beats[first - 1]
        opens = self.comes_from and (beats[index].step or self.comes_from.step)
        if self.comes_from and moment.at_output and self.comes_from.step == beats[index].step:
            opens = False
        self.opened = OPENING if opens else 0.0
        self._recap = Slot(self.opened - LANDING, self.opened + RECAP_TRAVEL)
        start = self._recap.ends + LANDING if self._recapped else self.opened
        self.recap = start if self._recapped else 0.0
        self.now = Slot(start, start + (NO_TRAVEL if _adds_unseen_biases(moment) else TRAVEL))

    def enters(self, layer: int, step: int) -> bool:
        """Whether a layer begins to read a step in this motion."""
        beat = self._moment.beat
        here = (layer, step) == (beat.layer, beat.step)
        return bool(self.comes_from) and here and not beat.backward

    def computing(self, value: Value) -> Slot | None:
        """When a value is computed, if that is within this motion."""
        return self._slot(self._moment.story.script.beat_of(value))

    def returning(self, value: Value) -> Slot | None:
        """When a gradient flows back along the wires that made a value, if it does."""
        beats = self._moment.story.beats
        shown = reversed(range(self._recapped.start, self._moment.index + 1))
        return self._slot(next((k for k in shown if value in beats[k].flows), None))

    def _slot(self, beat: int | None) -> Slot | None:
        if self._moment.selection:
            return None
        if beat == self._moment.index:
            return self.now
        return self._recap if beat in self._recapped else None


def _adds_unseen_biases(moment: Moment) -> bool:
    """Whether a simple cell adds up its sums, with too many units to draw their biases."""
    beat = moment.beat
    if beat.backward or not beat.step or moment.at_output or moment.layer.units <= FEW_UNITS:
        return False
    return any(value.name == moment.cell.diagram.total for value in moment.values)


def _same_step(one: Beat, other: Beat) -> bool:
    return (one.layer, one.step, one.backward) == (other.layer, other.step, other.backward)
