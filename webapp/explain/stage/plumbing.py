"""The inside of a gated cell: pipes as thick as what they carry, and valves as open as their gate.

Each unit has a row of its own with two levels: the lane of the state above, and new content below.
"""

from typing import Literal

from webapp.drawing.palette import tone
from webapp.drawing.picture import ARRIVES, Dot, Point, Wire, box, line
from webapp.drawing.typeset import label_width
from webapp.drawing.wording import number, slight, text_width
from webapp.engine.layers import of_gate
from webapp.engine.values import Value
from webapp.explain.stage.columns import Column
from webapp.explain.stage.painter import FADED, Painter, across
from webapp.explain.stage.step_area import StepArea, state_heading
from webapp.models.address import address
from webapp.runs.derived import Derived

Level = Literal["upper", "lower"]
Port = tuple[float, Level]
HEADING_Y = 35
BORE = 22


def rise(state: Column) -> int:
    """The height between a row's two levels."""
    return round(min(33, state.pitch / 2))


def tag(painter: Painter, value: Value, unit: int, at: Point, width: float = 42) -> None:
    """A number on a label, which can be picked like a neuron."""
    moment, (x, y) = painter.moment, at
    outline = box(x - width / 2, y - 9, width, 18, 5)
    known, group = moment.known(value), ARRIVES * moment.fresh(value)
    picked = moment.selection and moment.selection.number == (value, 0, unit)
    edge = ("now", 2.5) if picked else ("line", 1.0)
    if group or not known:
        painter.path(outline, "paper", "line")
    if known:
        amount, gradient = float(value.data[0, unit]), isinstance(value, Derived)
        scale = painter.story.gradient_scale if gradient else 1.0
        painter.path(outline, tone(amount, scale), *edge, group=group)
        painter.text(at, slight(amount) if gradient else number(amount), colour="ink", group=group)
    _target(painter, value, unit, at)


def _target(painter: Painter, value: Value, unit: int, at: Point) -> None:
    painter.picture.dots.append(
        Dot(*at, 24, True, "", "", 0, address(value, 0, unit), painter.group)
    )


def _thickness(amount: float) -> float:
    return 2.0 * round(1 + 6 * abs(amount) / (1 + abs(amount)))


class Plumbing:
    """Draws the same part in the row of each unit."""

    def __init__(self, area: StepArea, state_level: Level) -> None:
        self.area, self.painter, self.moment = area, area.painter, area.painter.moment
        self._state_level = state_level
        height = rise(area.here)
        upper = -height * (state_level == "lower")
        self._offsets: dict[Level, float] = {"upper": upper, "lower": upper + height}

    def points(self, port: Port, shift: float = 0) -> dict[int, Point]:
        """A place in each unit's row: a share of the way along the area, on one level."""
        x, offset = self.area.x(port[0]) + shift, self._offsets[port[1]]
        return {unit: (x, y + offset) for unit, y in self.area.here.ys.items()}

    def pipe(
        self, value: Value, start: Port, end: Port, *, moves_with: Value | None = None
    ) -> None:
        """Carry a value. Its pulse travels when it, or the value that it goes into, is computed."""
        moment, painter, trigger = self.moment, self.painter, moves_with or value
        beat, picked = moment.beat, moment.selection
        recap = painter.here(trigger) and moment.known(trigger) and not beat.backward
        arriving, ends = moment.fresh(value), self.points(end)
        for unit, a in self.points(start).items():
            curve, amount = across(a, ends[unit]), float(value.data[0, unit])
            pulse = amount if recap else 0.0
            if trigger in beat.flows and value.grad is not None:
                pulse = float(value.grad[0, unit])
            late = recap and not moment.fresh(trigger)
            opacity = 0.8 if painter.here(trigger) else 0.5
            if picked:
                opacity = 0.9 if (value, unit) in picked.numbers else FADED * 2
            empty = Wire(curve, "line", 1.5, min(opacity, 0.5), pulse, late, "", painter.group)
            if arriving or not moment.known(value) or abs(amount) < 0.005:
                painter.picture.wires.append(empty)
                pulse = 0.0
            if moment.known(value) and abs(amount) >= 0.005:
                colour, group = "pos" if amount > 0 else "neg", painter.group | ARRIVES * arriving
                where = address(value, 0, unit)
                painter.picture.wires.append(
                    Wire(curve, colour, _thickness(amount), opacity, pulse, late, where, group)
                )

    def erased(self, old: Value, kept: Value, start: Port, end: Port) -> None:
        """Behind what a valve lets through, a grey trace of what it held back."""
        if not self.moment.known(kept):
            return
        ends = self.points(end)
        for unit, a in self.points(start).items():
            width = _thickness(float(old.data[0, unit]))
            wire = Wire(
                across(a, ends[unit]), "line", width, 0.26, 0, False, "", self.painter.group
            )
            self.painter.picture.wires.append(wire)

    def valve(self, gate: Value, port: Port) -> None:
        """Two plates across the pipe. The gap between them is the gate's value times the bore."""
        painter, moment, area = self.painter, self.moment, self.area
        known, group = moment.known(gate), ARRIVES * moment.fresh(gate)
        width, edge_colour = 14 if area.opened else 8, "now" if self._in_focus(gate) else "line"
        for unit, (x, y) in self.points(port).items():
            left, top = x - width / 2, y - BORE / 2 - 2
            painter.path(box(left, top, width, BORE + 4, 2), "", edge_colour, 1.5)
            if known:
                plate = 2 + (1 - float(gate.data[0, unit])) * BORE / 2
                for edge, depth in ((top, plate), (top + BORE + 4, -plate)):
                    corners = (
                        (left, edge),
                        (left + width, edge),
                        (left + width, edge + depth),
                        (left, edge + depth),
                    )
                    painter.path(line(*corners) + "Z", "ink", group=group)
            _target(painter, gate, unit, (x, y))
            if area.opened:
                tag(painter, gate, unit, (x - 27, y), 34)

    def neurons(self, value: Value, port: Port) -> None:
        """A value computed inside the cell."""
        size, ring = 2 * self.area.here.radius, self.moment.fresh(value)
        self.painter.cells(value, self.points(port), size, square=False, ring=ring)

    def junction(self, port: Port) -> None:
        """Where two pipes are added."""
        r = 9 if self.area.opened else 6
        for x, y in self.points(port).values():
            self.painter.path(box(x - r, y - r, 2 * r, 2 * r, r), "paper", "ink")
            cross = line((x - r + 3, y), (x + r - 3, y)) + line((x, y - r + 3), (x, y + r - 3))
            self.painter.path(cross, "", "ink", 1.4)

    def heading(self, value: Value, share: float) -> None:
        """Name a gate by its word and its symbol, or by the symbol where the cell is narrow."""
        area, story = self.area, self.painter.story
        symbol = story.notation.letter(value.name).strip("()")
        word = story.gate_words.get(value.name, "") if area.x(1) - area.x(0) >= 340 else ""
        word_width = text_width(f"{word} ", 13, bold=True) if word else 0
        half = (word_width + label_width(symbol)) / 2
        left = self._state_heading(area.before, back=1)[1] + half + 4
        right = self._state_heading(area.here, back=0)[0] - half - 4
        x = min(max(area.x(share), left), right) - half + word_width
        colour = "now" if self._in_focus(value) else "ink"
        if word:
            self.painter.text((x - 4, HEADING_Y + 2), word, 13, colour, anchor="end", face="bold")
        self.painter.maths((x, HEADING_Y), symbol, colour, "start")

    def _state_heading(self, column: Column, back: int) -> tuple[float, float]:
        """Where the heading over a state starts and ends. It keeps inside the picture."""
        width = label_width(state_heading(self.painter, self.area.step - back))
        start = max(0, min(column.x - width / 2, self.painter.picture.width - width))
        return start, start + width

    def _in_focus(self, gate: Value) -> bool:
        """Whether the moment is about this gate: its value, its weights or its gradient."""
        moment = self.moment
        if moment.selection and moment.selection.number.value is gate:
            return True
        returning = not moment.selection and any(
            isinstance(found, Derived) and found.source in gate.inputs
            for found in moment.beat.values
        )
        weighing = moment.gate == gate.name and self.feeding
        return moment.fresh(gate) or returning or weighing

    @property
    def feeding(self) -> bool:
        """Whether the beat or the picked number is about the weights of one gate."""
        moment = self.moment
        products = [self.area.value(of_gate(name, moment.gate)) for name in ("xW", "hU")]
        if picked := moment.selection:
            return any(picked.involves(product) for product in products)
        return any(self.painter.emphasis(product) == "now" for product in products)

    def feed(self, ports: dict[str, Port]) -> None:
        """The wires from the word and the old state into the gate that the moment is about."""
        area, gate = self.area, self.moment.gate
        if not self.feeding:
            return
        port = ports[gate] if area.opened else (1.0, self._state_level)
        targets = self.points(port, -9 * area.opened)
        self.painter.wires(area.value(of_gate("hU", gate)), area.before.edge(1), targets)
        word = area.value(of_gate("xW", gate))
        if self.moment.selection or not self.moment.beat.backward or word in self.moment.beat.flows:
            area.word_wires(word, targets)
        if self.moment.selection and self.moment.selection.is_weight:
            self.painter.biases(area.value(of_gate("a", gate)), area.here)
