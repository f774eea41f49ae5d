"""A canvas that knows which values the moment has computed, and when each appears."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise

from webapp.drawing.canvas import Canvas, Size
from webapp.drawing.columns import Cell, Column
from webapp.drawing.geometry import line
from webapp.drawing.labels import GAP, Shelf
from webapp.drawing.palette import GRADIENTS, SIGNALS, wire_colour
from webapp.drawing.picture import Picture, Point, Pulse
from webapp.drawing.wording import decimals_for, number, slight
from webapp.engine.run import Pass
from webapp.engine.values import Key, Value, Words
from webapp.explain.chances import NEXT_TOKEN
from webapp.explain.moment import Moment
from webapp.explain.stage.clock import SUM_SEEN, Clock, Slot
from webapp.explain.story import PADDING, Beat
from webapp.models.address import prefix
from webapp.models.model import END, START, visible
from webapp.runs.derived import Derived

# A number beside a unit too small to hold it, and the room that takes.
TAG, TAG_ROOM = Size(42, 17, "box"), 50
MOST_TAGS = 3
DIGIT_CELL = 12
# How much colour is left to a unit that has no part in the picked number.
DIMMED = 0.2
SMALLEST_PULSE, PULSE_GROWTH = 4.5, 10
# Fainter than this, a wire has less contrast than 3:1, which a projector washes out.
PROJECTED_OPACITY = 0.8
FAINTEST_WIRE, NEAR_WIRE, THIN_WIRE = 0.14, 0.55, 0.75


class Painter(Canvas):
    """Draws values of the tape: empty until they are computed, and then as their gradients."""

    def __init__(self, moment: Moment) -> None:
        super().__init__(moment.viewport.width, moment.viewport.height)
        self.moment, self.story, self.clock = moment, moment.story, Clock(moment)
        # Whether some weights have been left without a wire.
        self.thinned = False
        self.underlined = False

    @property
    def steps_read(self) -> int:
        """How many steps have begun."""
        beat = self.moment.beat
        after_all = beat.backward or (beat.layer and not beat.step)
        return self.story.run.steps if after_all else beat.step

    def begun(self, each: Pass) -> range:
        """The steps that a pass has begun, in its own order."""
        moment, name = self.moment, each.cell.output_name
        done = self.known_among(each.steps, lambda step: (each.layer, name, step))
        for beat, layer in (
            (moment.beat, moment.beat.layer),
            (moment.place, moment.shown_pass.layer),
        ):
            if beat.step and layer == each.layer:
                done = max(done, each.steps.index(beat.step) + 1)
        return each.steps[:done]

    def known_among(self, steps: range, key_at: Callable[[int], Key]) -> int:
        """For how many of some steps, which come in this order, a value has been computed."""
        script = self.story.script
        return bisect_right(steps, self.moment.index, key=lambda k: script.beat_at(key_at(k)) or 0)

    @cached_property
    def steps_in_sight(self) -> int:
        """A token that a writer has yet to draw is not on the stage."""
        run, beat = self.story.run, self.moment.beat
        if not run.following or beat.backward or (beat.layer and not beat.step):
            return run.steps
        drawn = beat.step + 1 if beat.phase.name == NEXT_TOKEN else beat.step
        return min(run.steps, max(run.typed + 1, drawn, self.moment.place.step))

    def nearest_step(self, beat: Beat) -> int:
        """A beat's own step; or else the first while nothing is read, and the last afterwards."""
        if beat.phase.name == PADDING and self.story.run.is_padded_first(beat.layer):
            return self.moment.shown_pass.steps[0]
        return beat.step or (self.moment.shown_pass.steps[-1] if beat.layer else 1)

    def unbracketed(self, token: str) -> str:
        """Among single letters, the start and end marks need no brackets."""
        is_mark = token in (START, END) and self.story.run.model.lexicon.noun == "letter"
        return token.strip("[]") if is_mark else token

    def step_name(self, step: int) -> str:
        """Its word, or else its number."""
        if not self.story.words:
            return f"t = {step}"
        return self.unbracketed(visible(self.story.words[step - 1].word))

    def here(self, value: Value) -> bool:
        """Whether the beat is at the value's layer and step."""
        beat = self.moment.beat
        return (beat.layer, beat.step) == (value.layer, value.step) and not self.moment.selection

    def colour(self, value: Value) -> str:
        """The colour for a symbol: the accent while the value is being computed."""
        return "now" if self.moment.fresh(value) or value in self.moment.beat.flows else "muted"

    def history(self, *values: Value) -> list[Value]:
        """What a place that holds these values in turn has held so far, gradients last."""
        moment, held = self.moment, list(values)
        if moment.beat.backward:
            held += filter(None, map(self.story.gradient, values[::-1]))
        held = [value for value in held if moment.known(value)]
        if picked := moment.selection:
            wanted = {value for value, _ in picked.numbers}
            own = [value for value in held if value is picked.number.value]
            return (own or [value for value in held if value in wanted] or held)[-1:]
        return held

    def in_turn(self, values: Sequence[Value], draw: Callable[[Value | None], None]) -> None:
        """Draw what a place holds at first (None: nothing), and all that it gets in this motion."""
        held: list[tuple[Value | None, float | None]] = [(None, None)]
        for value in self.history(*values):
            slot, (_, last) = self.clock.computing(value), held[-1]
            if slot is None:
                held = [(value, None)]
            else:
                held.append(
                    (value, slot.arrives if last is None else max(slot.arrives, last + SUM_SEEN))
                )
        for (old, appears), (_, replaced) in pairwise(held):
            with self.appearing(appears), self.leaving(replaced or 0):
                draw(old)
        with self.appearing(held[-1][1]):
            draw(held[-1][0])

    def arrival(self, *values: Value) -> float | None:
        """When the last of some values that share a place appears, if that is in this motion."""
        slots = [slot for slot in map(self.clock.computing, values) if slot]
        return slots[-1].arrives + SUM_SEEN * (len(slots) - 1) if slots else None

    def neurons(
        self,
        values: Sequence[Value],
        column: Column,
        *,
        ring: bool = False,
        tagged: Sequence[int] = (),
        tag_side: int = 1,
    ) -> None:
        """A column that holds values in turn. If it is too small for numbers, some get tags."""

        def draw(value: Value | None) -> None:
            self.cells(value or values[-1], column.cells(), ring=ring, empty=value is None)
            if value:
                self.tags(value, column, tagged, tag_side)

        self.in_turn(values, draw)

    def tags(self, value: Value, column: Column, units: Sequence[int], side: int = 1) -> None:
        """The numbers of the first few of some units, beside a column too small to hold them."""
        if not column.size.holds_number:
            self.tag_all(value, column, units[:MOST_TAGS], side)

    def tag_all(
        self, value: Value, column: Column, units: Sequence[int], side: int
    ) -> Point | None:
        """Write some units' numbers beside a column. Returns the place of the highest."""
        x, places = column.x + side * (column.half + TAG_ROOM / 2), []
        overhang = TAG.height if self.story.run.model.is_plain else GAP
        shelf = Shelf(column.rows.start - 2, column.rows.end + overhang)
        for unit in (unit for unit in units if unit in column.ys):
            y = shelf.claim(column.ys[unit], TAG.height - GAP, play=TAG.height)
            if y is None:
                continue
            self.path(line(column.edge(side)[unit], (x - side * TAG.width / 2, y)), "", "line")
            # Inside a gated cell, only the first unit has its numbers written.
            in_cell = bool(value.step and self.here(value) and self.moment.cell.gates)
            self.cells(value, [Cell(unit, (x, y), TAG)], ring=in_cell and unit == units[0])
            places.append((x, y))
        return min(places, default=None)

    def cells(
        self, value: Value, cells: Sequence[Cell], *, ring: bool = False, empty: bool = False
    ) -> None:
        """Some units of a value, each with its address."""
        example, picked = self.story.focus.example, self.moment.selection
        gradient = isinstance(value, Derived)
        name = f"{prefix(value)}.{example}."
        amounts = value.matrix()[example].take([cell.unit for cell in cells])
        if gradient:
            shades = amounts / self.story.gradient_scale
        else:
            shades = self.story.shades(value.layer, amounts)
        drawn = zip(cells, amounts.tolist(), shades.tolist(), strict=True)
        for (unit, at, size), amount, shade in drawn:
            share, ringed = shade, ring
            if picked and not picked.is_weight:
                ringed = picked.number == (value, example, unit)
                if (value, unit) not in picked.numbers:
                    share = max(-DIMMED, min(share, DIMMED))
            if empty:
                self.neuron(at, size, None, ring=ringed, address=f"{name}{unit}")
                continue
            text = (
                written(value, amount)
                if size.holds_number or (isinstance(value, Words) and size.width >= DIGIT_CELL)
                else ""
            )
            look = size._replace(form="pointed") if gradient else size
            self.neuron(at, look, share, text, ring=ringed, address=f"{name}{unit}")

    def heading(self, values: Sequence[Value], at: Point) -> None:
        """The symbol of what a place holds, or of what it will."""
        colour = "now" if self.here(values[-1]) else "muted"

        def draw(held: Value | None) -> None:
            self.maths(at, self.moment.heading(held or values[-1]), colour)

        self.in_turn(values, draw)

    def pulse(self, amount: float, slot: Slot) -> None:
        """Send an amount along the wire that was drawn last. Zero carries no pulse."""
        if amount:
            colour = wire_colour(amount, GRADIENTS if self.moment.beat.backward else SIGNALS)
            times = round(slot.begins, 2), round(slot.ends, 2)
            self.picture.pulses.append(
                Pulse(len(self.picture.wires) - 1, abs(amount), colour, *times)
            )

    def finish(self) -> Picture:
        """Turn the amounts that pulses carry into their diameters."""
        picture = self.picture
        picture.backward = self.moment.beat.backward
        picture.recap, picture.held = round(self.clock.recap, 2), round(self.clock.now.begins, 2)
        floor = self.story.gradient_scale / 4 if picture.backward else 1.0
        largest = max([floor, *(pulse.size for pulse in picture.pulses)])
        for pulse in picture.pulses:
            pulse.size = round(SMALLEST_PULSE + PULSE_GROWTH * (pulse.size / largest) ** 0.5, 1)
        if self.moment.viewport.projected:
            self._for_projector()
        return super().finish()

    def _for_projector(self) -> None:
        """Idle wires are thin instead of faint."""
        for wire in self.picture.wires:
            if wire.opacity < FAINTEST_WIRE:
                continue
            if wire.opacity < NEAR_WIRE:
                wire.width = THIN_WIRE
            wire.opacity = 1.0 if wire.colour == "line" else max(wire.opacity, PROJECTED_OPACITY)


def written(value: Value, amount: float) -> str:
    """One of a value's numbers as the stage writes it."""
    if isinstance(value, Derived):
        return slight(amount)
    return number(amount, 2 if value.layer else decimals_for([amount]))
