"""Neurons, wires and pulses, drawn from the values on the tape."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Literal

import numpy as np

from webapp.drawing.palette import heat, tone, wire_colour
from webapp.drawing.picture import (
    ARRIVES,
    Canvas,
    Dot,
    Face,
    Picture,
    Point,
    Shape,
    Text,
    Wire,
    box,
)
from webapp.drawing.wording import decimals_for, number, slight, text_width
from webapp.engine.values import Value
from webapp.explain.moment import Moment
from webapp.explain.stage.columns import Column
from webapp.models.address import address, prefix
from webapp.runs.derived import Derived, is_matrix

Curve = tuple[float, float, float, float, float, float, float, float]
Route = Callable[[Point, Point], Curve]
Units = tuple[int, ...]
# From, to, weight, colour, width and address.
Style = tuple[int, int, float, str, float, str]
Emphasis = Literal["now", "near", "idle", "later"]
OPACITY: dict[Emphasis, float] = {"now": 1.0, "near": 0.55, "idle": 0.26, "later": 0.14}
FADED = 0.06
# The least opacity at which a wire has a contrast of 3:1.
PROJECTED = 0.8
SMALLEST_NUMBERED = 16
TITLE_Y = 11
VIEW_BUTTON = 116


@lru_cache(maxsize=4096)
def across(a: Point, b: Point) -> Curve:
    """From left to right, leaving and arriving level."""
    x, X = round(a[0]), round(b[0])
    middle = (x + X) // 2
    return (x, a[1], middle, a[1], middle, b[1], X, b[1])


class Painter(Canvas):
    """A canvas that knows which values the moment has computed."""

    def __init__(self, moment: Moment) -> None:
        super().__init__(Picture(moment.viewport.width, moment.viewport.height))
        self.moment = moment
        self.story = moment.story
        # Every step draws the same weights.
        self._styles: dict[tuple[Value, Units, Units], list[Style]] = {}

    def here(self, value: Value) -> bool:
        """Whether the beat is at the value's layer and step."""
        beat = self.moment.beat
        return (beat.layer, beat.step) == (value.layer, value.step) and not self.moment.selection

    def colour(self, value: Value) -> str:
        """The colour for a symbol: the accent while the value is being computed."""
        return "now" if self.moment.fresh(value) or value in self.moment.beat.flows else "muted"

    def title(self, text: str, left: float, right: float) -> None:
        """A view's name, clear of the button that switches views."""
        room = right - left - VIEW_BUTTON * self.picture.one_view
        if text_width(text, 13) > room:
            text = text.partition(":")[0]
        self.text((left, TITLE_Y), text, 15, anchor="start", room=room)

    def cells(
        self,
        value: Value,
        places: Mapping[int, Point],
        size: float,
        *,
        square: bool,
        ring: bool = False,
    ) -> None:
        """Some units of a value: empty until they are computed, then filled and written."""
        moment, example, dots = self.moment, self.story.focus.example, self.picture.dots
        known, group = moment.known(value), ARRIVES * moment.fresh(value)
        small, gradient = size < SMALLEST_NUMBERED, isinstance(value, Derived)
        usual = "now" if ring or gradient else "ink" if known and not square else "line"
        if small:
            usual = "hair" if known and size > 6 else "page"
        thick = 2.5 if ring and not small else 1.0 if square else 1.3
        name, picked = f"{prefix(value)}.{example}.", moment.selection
        amounts = value.matrix()[example].take(list(places)).tolist()
        scale, colour = self.story.gradient_scale if gradient else 1.0, heat if small else tone
        blank = "hair" if small else "paper"
        for (unit, (x, y)), amount in zip(places.items(), amounts, strict=True):
            stroke, width, share, faded = usual, thick, amount / scale, False
            if picked and picked.number == (value, example, unit):
                stroke, width = "now", 2.5
            elif picked and not picked.is_weight and (value, unit) not in picked.numbers:
                stroke, share, faded = "hair", max(-0.2, min(share, 0.2)), True
            where = f"{name}{unit}"
            if group or not known:
                dots.append(Dot(x, y, size, square, blank, stroke, width, where, self.group))
            if known:
                fill = colour(share)
                dots.append(Dot(x, y, size, square, fill, stroke, width, where, self.group | group))
                if not small:
                    self._write(value, amount, dots[-1], faded=faded)

    def _write(self, value: Value, amount: float, dot: Dot, *, faded: bool) -> None:
        if isinstance(value, Derived):
            written = slight(amount)
        else:
            written = number(amount, 2 if value.layer else decimals_for([amount]))
        if text_width(written, 13) <= dot.size + 1:
            font = 13 if dot.size < 44 or len(written) > 5 else 15 if dot.size < 56 else 18
            face: Face = "bold" if dot.size >= 39 and not faded else "plain"
            ink = "muted" if faded else "ink"
            self.picture.texts.append(
                Text(round(dot.x), round(dot.y), written, font, ink, "middle", face, dot.group)
            )

    def neurons(
        self, value: Value, column: Column, *, ring: bool = False, square: bool = False
    ) -> None:
        """A value as a column of circles, with its strip of other units."""
        self.cells(value, column.edge(0), round(2 * column.radius), square=square, ring=ring)
        if column.rest and not square:
            size, centres = column.strip()
            self.cells(value, dict(zip(column.rest, centres, strict=True)), size, square=True)

    def held(self, value: Value) -> Value:
        """A value, or its gradient once that is known."""
        gradient = self.story.gradient(value)
        return gradient if gradient and self.moment.known(gradient) else value

    def changing(
        self, values: list[Value], column: Column, *, ring: bool, square: bool = False
    ) -> Value:
        """Neurons that hold each of some values in turn, gradients last. Returns the one held."""
        moment = self.moment
        if moment.beat.backward:
            values = [*values, *filter(None, map(self.story.gradient, values[::-1]))]
        held = [value for value in values if moment.known(value)] or values[:1]
        if moment.selection:
            wanted = {value for value, _ in moment.selection.numbers}
            picked = [value for value in held if value is moment.selection.number.value]
            held = picked or [value for value in held if value in wanted] or held
        if replaces := moment.fresh(held[-1]) and len(held) > 1:
            self.neurons(held[-2], column, ring=ring, square=square)
        start = len(self.picture.dots)
        self.neurons(held[-1], column, ring=ring, square=square)
        if replaces:
            self.picture.dots[start:] = [d for d in self.picture.dots[start:] if d.group & ARRIVES]
        return held[-1]

    def emphasis(self, product: Value) -> Emphasis:
        """How much the wires that make a product stand out."""
        if self.moment.fresh(product) or product in self.moment.beat.flows:
            return "now"
        if not self.moment.known(product):
            return "later"
        return "near" if self.here(product) else "idle"

    def wires(
        self,
        product: Value,
        sources: Mapping[int, Point],
        targets: Mapping[int, Point],
        route: Route = across,
    ) -> None:
        """The wires of x·W. While it is computed, each carries a pulse of weight × signal."""
        W = product.inputs[1]
        emphasis = self.emphasis(product)
        recap = emphasis == "near" and bool(product.step) and not self.moment.beat.backward
        carried = self._carried(product) if emphasis == "now" or recap else None
        opacity, picked, group = OPACITY[emphasis], self.moment.selection, self.group
        key = (W, tuple(sources), tuple(targets))
        if key not in self._styles:
            self._styles[key] = list(_styles(*key))
        add = self.picture.wires.append
        for i, j, weight, colour, usual, where in self._styles[key]:
            pulse = 0.0 if carried is None else carried(i, j, weight)
            strength, width = opacity if carried is None or pulse else OPACITY["idle"], usual
            if picked:
                lit = picked.lights_wire(product, i, j)
                strength, width = (1.0, width + 1 + picked.is_weight) if lit else (FADED, width)
            curve = route(sources[i], targets[j])
            add(Wire(curve, colour, width, strength, pulse, recap, where, group))

    def _carried(self, product: Value) -> Callable[[int, int, float], float]:
        """What the wire from i to j carries, given its weight."""
        beat, example = self.moment.beat, self.story.focus.example
        signals = product.inputs[0].matrix()[example]
        if product.grad is None or not beat.backward:
            return lambda i, _, weight: weight * float(signals[i])
        grads = product.grad[example].tolist()
        if is_matrix(beat.values[0]):
            return lambda i, j, _: float(signals[i]) * grads[j]
        return lambda _, j, weight: weight * grads[j]

    def biases(self, total: Value, column: Column, side: int = 1) -> None:
        """While a sum is computed, each neuron's bias on a tag, with a wire of its own."""
        picked = self.moment.selection
        if not (picked.lights_bias(total) if picked else self.moment.fresh(total)):
            return
        bias = picked.number.value if picked and picked.is_weight else total.inputs[-1]
        amounts = bias.data[0].tolist()
        decimals = decimals_for(amounts)
        for unit, (x, y) in column.edge(side).items():
            if picked and unit != picked.number.column:
                continue
            amount, where = amounts[unit], address(bias, 0, unit)
            written = "+" * (amount > 0) + number(amount, decimals)
            self.path(box(x + side * 31 - 21, y - 10, 42, 20, 10), "paper", "now")
            self.text((x + side * 31, y), written, colour="ink")
            colour = wire_colour(amount)
            curve = across((x + side * 22, y), (x, y))
            self.picture.wires.append(
                Wire(curve, colour, 1.8, 1.0, amount, False, where, self.group)
            )

    def activation(self, a: Value, boxes: Column, circles: Column) -> None:
        """The short wire that takes each Z to its A."""
        z = a.inputs[0]
        carried = self.story.gradient(z)
        if self.moment.fresh(a):
            carried = z
        elif carried and not self.moment.fresh(carried):
            carried = None
        for unit, y in boxes.ys.items():
            curve = across((boxes.x, y), (circles.x, y))
            pulse = float(carried.data[self.story.focus.example, unit]) if carried else 0.0
            self.picture.wires.append(Wire(curve, "line", 1.8, 1.0, pulse, False, "", self.group))

    def finish(self) -> Picture:
        """Turn the signals that wires carry into the diameters of their pulses."""
        # Each shape costs Plotly time, so those of one style become one path.
        merged: dict[tuple[str, str, float, int], Shape] = {}
        for shape in self.picture.shapes:
            first = merged.setdefault((shape.fill, shape.stroke, shape.width, shape.group), shape)
            first.path += shape.path * (first is not shape)
        self.picture.shapes = sorted(merged.values(), key=lambda shape: shape.group & ARRIVES)
        for wire in self.picture.wires if self.moment.viewport.projected else ():
            if OPACITY["later"] <= wire.opacity < PROJECTED and wire.address:
                thin = wire.opacity < OPACITY["near"] and wire.width < 3
                wire.width = 0.75 if thin else wire.width
                wire.opacity = 1.0 if wire.colour == "line" else PROJECTED
        carrying = [wire for wire in self.picture.wires if wire.pulse]
        self.picture.backward = self.moment.beat.backward
        floor = self.story.gradient_scale / 4 if self.picture.backward else 1.0
        largest = max([floor, *(abs(wire.pulse) for wire in carrying)])
        for wire in carrying:
            size = 4.5 + 11 * math.sqrt(abs(wire.pulse) / largest)
            wire.pulse = round(math.copysign(size, wire.pulse), 1)
        return self.picture


def _styles(W: Value, rows: Units, columns: Units) -> Iterator[Style]:
    """Each drawn weight, as wide as it is large among those drawn."""
    block = W.data.take(rows, axis=0).take(columns, axis=1) if rows else W.data[:0]
    largest, name = float(np.abs(block).max(initial=0.0)) or 1.0, prefix(W)
    for i, weights in zip(rows, block.tolist(), strict=True):
        for j, weight in zip(columns, weights, strict=True):
            share = abs(weight) / largest
            colour = wire_colour(weight)
            width = 1.0 if share < 0.3 else 1.8 if share < 0.65 else 2.8
            yield i, j, weight, colour, width, f"{name}.{i}.{j}"
