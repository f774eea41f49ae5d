"""The parts of a gated cell in the textbooks' layout: gates in a row, and the state along the top.

A state travels as a bundle with a strand for each unit, as thick as what the unit carries.
"""

from enum import Enum

from webapp.drawing.canvas import MATHS_SIZE, SMALLEST_TEXT, Size
from webapp.drawing.columns import NUMBER_CELL, Band, strip
from webapp.drawing.geometry import across, arrowhead, box, joined, piped
from webapp.drawing.key import key_width
from webapp.drawing.palette import wire_colour
from webapp.drawing.picture import Curve, Point
from webapp.drawing.typeset import label_width, plain
from webapp.drawing.wording import text_width
from webapp.engine.layers import of_gate
from webapp.engine.values import Value
from webapp.explain.stage.clock import Slot
from webapp.explain.stage.states import noted_units
from webapp.explain.stage.step_area import StepArea
from webapp.explain.stage.wiring import travelling
from webapp.models.address import address
from webapp.runs.derived import source_of
from webapp.runs.operations import ACTIVATION_WORDS

MOST_STRANDS, WIDEST_STRAND, WIDEST_BUNDLE = 8, 8, 26
FAN_SHARE, WIDEST_FAN = 0.06, 40
BEND, WIDEST_STRIP, STRIP_HEIGHT, BOX_HEIGHT = 18, 132, 22, 26
# From this size the values between the gates are written out too.
ROOMY = Size(380, 140)
# How far the word's line runs under the last state's, and their stems stand from a gate's middle.
BUS_GAP, STEM = 9, 9
# Shares of the cell's height and width for a bundle, and of its height for a gate's box.
BUNDLE_DOWN, BUNDLE_ACROSS, BOX_SHARE = 0.1, 0.045, 0.125
# A strand is this share of the gap between strands wide, and so much more when it carries ±1.
EMPTY_STRAND, FULL_STRAND = 0.12, 0.7
# Opacities of a strand: before it is computed, after, while gradients pass, and when not picked.
TO_COME, CARRYING, PASSED, UNPICKED = 0.3, 0.9, 0.4, 0.18
# Lines and outlines, at rest and when the moment is about them.
PLAIN_LINE, ACTIVE_LINE, CORNER, PADDING = 1.5, 2.5, 7, 8
SMALLEST_NODE, NODE_SHARE, LOWEST_BOX = 10, 0.68, 17


class Level(Enum):
    """How far down the cell each row of parts is."""

    STATE = 0.08
    MIX = 0.33
    VALUES = 0.55
    GATES = 0.74
    UNDER_GATES = 0.885
    BUS = 0.95


class Inside:
    """Draws one open step. Places are a share of the way across, on a level."""

    def __init__(self, area: StepArea, gate_share: float) -> None:
        self._area, self._painter, self._moment = area, area.painter, area.painter.moment
        fan = min(WIDEST_FAN, area.span.length * FAN_SHARE)
        self._across = Band(area.span.start + fan, area.span.end - fan)
        self._gate_width = min(WIDEST_STRIP, self._across.length * gate_share)
        layer, self._units = area.each.layer, area.each.cell.units
        self._noted = noted_units(area.painter, layer, area.step)[0]
        self._strands = sorted(area.painter.story.course.movers(layer, area.step)[:MOST_STRANDS])
        if self._noted not in self._strands:
            self._strands = sorted([self._noted, *self._strands[1:]])
        self._bundle = min(
            WIDEST_BUNDLE, area.rows.length * BUNDLE_DOWN, self._across.length * BUNDLE_ACROSS
        )
        self._gap = min(WIDEST_STRAND, self._bundle / len(self._strands))
        self._box_height = max(LOWEST_BOX, min(BOX_HEIGHT, area.rows.length * BOX_SHARE))
        self.roomy = self._across.length >= ROOMY.width and area.rows.length >= ROOMY.height

    def at(self, share: float, level: Level) -> Point:
        """A place in the cell."""
        return round(self._across.at(share)), round(self._area.rows.at(level.value))

    def bundle(
        self,
        value: Value,
        *corners: Point,
        into: Value | None = None,
        leg: int = 0,
        enters: str = "",
        leaves: str = "",
    ) -> None:
        """Carry a value, when it or the one that it goes `into` is computed: first or second `leg`.

        It `enters` from the column of an old state, or `leaves` for that of a new one.
        """
        curves = {
            unit: self._strand(k, corners, enters, leaves) for k, unit in enumerate(self._strands)
        }
        painter, slot = self._painter, self._slot(into or value, leg)
        own = painter.clock.computing(value)
        filled = own.leg(leg).arrives if own else None
        known, picked = self._moment.known(value), self._moment.selection
        carried = value.grad if self._moment.beat.backward else value.data
        for unit, curve in curves.items():
            if own or not known:
                painter.wire(curve, "line", min(1.0, self._gap / 2), TO_COME)
            if not known:
                continue
            amount = float(value.data[0, unit])
            width = (
                round(
                    2 * max(0.5, self._gap * (EMPTY_STRAND + FULL_STRAND * min(1.0, abs(amount))))
                )
                / 2
            )
            opacity = PASSED if self._moment.beat.backward else CARRYING
            if picked:
                opacity = CARRYING if (value, unit) in picked.numbers else UNPICKED
            with painter.appearing(filled):
                painter.wire(curve, wire_colour(amount), width, opacity, address(value, 0, unit))
            if slot and carried is not None:
                painter.pulse(float(carried[0, unit]), slot)

    def _strand(self, place: int, corners: tuple[Point, ...], enters: str, leaves: str) -> Curve:
        unit = self._strands[place]
        curve = piped(corners, BEND, (place - (len(self._strands) - 1) / 2) * self._gap)
        if enters:
            curve = joined(
                across(self._area.before[enters].edge(1)[unit], (curve[0], curve[1])), curve
            )
        if leaves:
            curve = joined(
                curve, across((curve[-2], curve[-1]), self._area.after[leaves].edge(-1)[unit])
            )
        return curve

    def _slot(self, value: Value, leg: int) -> Slot | None:
        clock = self._painter.clock
        if forward := clock.computing(value):
            return forward.leg(leg)
        backward = clock.returning(value)
        return backward.leg(1 - leg) if backward else None

    def junction(self, at: Point) -> None:
        """Where all of a bundle's strands join one line."""
        self._painter.path(
            box(at[0] - CORNER / 2, at[1] - self._bundle / 2 - 1, CORNER, self._bundle + 2), "line"
        )

    def control(self, gate: Value, into: Value, *corners: Point) -> None:
        """The arrow from a gate to the product that it scales."""
        painter = self._painter
        *way, (x, y) = corners
        dx, dy = _sign(x - way[-1][0]), _sign(y - way[-1][1])
        tip = (x - dx * self._node_radius, y - dy * self._node_radius)
        colour = "now" if self._in_focus(gate) or self._moment.fresh(into) else "line"
        painter.wire(piped([*way, tip], CORNER), colour, PLAIN_LINE)
        if slot := painter.clock.computing(into):
            painter.pulse(float(gate.data[0, self._noted]), slot.leg(0))
        painter.path(arrowhead(tip, (dx, dy)), colour)

    @property
    def _node_radius(self) -> float:
        return max(SMALLEST_NODE, round(self._bundle * NODE_SHARE))

    def node(self, at: Point, sign: str, result: Value) -> None:
        """An operation. Picking it picks its result."""
        painter, diameter = self._painter, 2 * self._node_radius
        size = Size(max(diameter, text_width(sign, SMALLEST_TEXT) + PADDING), diameter)
        fresh = self._moment.fresh(result) or result in self._moment.beat.flows
        stroke, line = ("now", ACTIVE_LINE) if fresh else ("ink", PLAIN_LINE)
        painter.dot(at, size, "paper", stroke, line, address(result, 0, self._noted))
        painter.text(at, sign, MATHS_SIZE if len(sign) == 1 else SMALLEST_TEXT, "ink")

    def activation(self, at: Point, result: Value) -> None:
        """The node of an activation."""
        self.node(at, ACTIVATION_WORDS[result.op.name].symbol or "=", result)

    def values(self, value: Value, at: Point, title: str = "") -> None:
        """All a value's units in a row. If they are many, one is widened to show its number."""
        painter = self._painter
        size = Size(
            min(self._gate_width, self._units * (NUMBER_CELL + PADDING)),
            min(STRIP_HEIGHT, self._box_height),
        )
        cells = strip(self._units, at, size, self._noted)
        held = (
            [value.inputs[0], value]
            if self._moment.beat.backward and value.inputs[0].gate
            else [value]
        )
        painter.in_turn(
            held, lambda shown: painter.cells(shown or value, cells, empty=shown is None)
        )
        painter.path(
            box(at[0] - size.width / 2, at[1] - size.height / 2, size.width, size.height, 0),
            "paper",
            "line",
        )
        if title:
            painter.text((at[0], at[1] - STRIP_HEIGHT + 1), title)

    def gate(self, name: str, share: float, *, memory: list[Point] | None = None) -> Value:
        """A gate's layer with its stems and its values. `memory` is the state's way to it."""
        area, painter = self._area, self._painter
        gate, (x, y), bus = area.value(name), self.at(share, Level.GATES), self.at(0, Level.BUS)
        height = self._box_height
        bottom, word_bus = y + height / 2, bus[1] + BUS_GAP
        memory = memory or [bus]
        rising = [(x - STEM, memory[-1][1]), (x - STEM, bottom)]
        self._stem(area.value(of_gate("hU", name)), [*memory, *rising])
        entry_x = round(area.entry[0])
        way = [(entry_x, word_bus), (x + STEM, word_bus)] if abs(entry_x - x - STEM) > 2 else []
        self._stem(
            area.value(of_gate("xW", name)),
            [area.entry, *way, (x + STEM if way else entry_x, bottom)],
        )
        focus = self._in_focus(gate)
        colour = "now" if focus else "line"
        painter.wire(piped([(x, y), self.at(share, Level.VALUES)], 0), colour, PLAIN_LINE)
        outline = box(x - self._gate_width / 2, y - height / 2, self._gate_width, height, CORNER)
        painter.path(
            outline, "paper", "now" if focus else "ink", ACTIVE_LINE if focus else PLAIN_LINE
        )
        self._name(gate, (x, y), "now" if focus else "ink")
        self.values(gate, self.at(share, Level.VALUES))
        return gate

    def _stem(self, product: Value, corners: list[Point]) -> None:
        """One line for a product's wires. It picks, and carries, the noted unit's share."""
        painter, picked = self._painter, self._moment.selection
        x, W = product.inputs
        row = int(abs(x.matrix()[0] * W.data[:, self._noted]).argmax())
        slot = travelling(painter, product)
        active = self._moment.fresh(product) or product in self._moment.beat.flows
        if picked:
            active = picked.involves(product) or picked.number.value is W
        where = address(W, row, self._noted)
        painter.wire(
            piped(corners, CORNER),
            "now" if active else "line",
            ACTIVE_LINE if active else PLAIN_LINE,
            1.0,
            where,
        )
        amounts = product.grad if self._moment.beat.backward else product.data
        if slot and amounts is not None:
            painter.pulse(float(amounts[0, self._noted]), slot)

    def _name(self, gate: Value, at: Point, colour: str) -> None:
        """Its activation, its word and its symbol, or as much of that as fits."""
        story, room = self._painter.story, self._gate_width - PADDING
        words = story.gate_words(gate.layer)
        word, symbol = words[gate.name], story.notation.letter(gate.layer, gate.name)
        # All gates are named alike, so the longest name decides.
        longest = max(
            text_width(f"{name} ", SMALLEST_TEXT) for name in words.values()
        ) + label_width(symbol)
        if longest > room or self._box_height < MATHS_SIZE + 2:
            if longest <= room:
                word = f"{word} {plain(symbol)}"
            self._painter.text(at, word, colour=colour, room=self._gate_width + 2)
            return
        if longest + text_width("tanh", SMALLEST_TEXT) <= room:
            word = f"{ACTIVATION_WORDS[gate.op.name].symbol} {word}".strip()
        end = at[0] + (text_width(word, SMALLEST_TEXT) - label_width(symbol)) / 2
        self._painter.text((end - 2, at[1]), word, colour=colour, anchor="end")
        self._painter.maths((end + 2, at[1] - 2), symbol, colour, "start")

    def _in_focus(self, gate: Value) -> bool:
        """Whether the moment is about this gate: its value, its weights or its gradient."""
        if picked := self._moment.selection:
            value = source_of(picked.number.value)
            return value is gate or value.gate == gate.name
        found = self._moment.values
        return gate in found or any(value.gate == gate.name for value in found[:1])

    def note(self) -> None:
        """Say whose numbers are written, if not every unit's."""
        x, y = self._across.end, self._area.entry[1] + STRIP_HEIGHT / 2
        if self._units * NUMBER_CELL > self._gate_width and self._units > 1:
            picture = self._painter.picture
            x = min(x, picture.width - key_width(picture.width) - PADDING)
            self._painter.text((x, y), f"numbers: unit {self._noted + 1}", anchor="end")


def _sign(number: float) -> int:
    return 1 if number > 0 else -1 if number < 0 else 0
