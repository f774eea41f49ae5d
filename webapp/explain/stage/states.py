"""The states of the unrolled chain: a column for each step, or a heatmap when they are many."""

from itertools import groupby

import numpy as np

from webapp.drawing.canvas import Size
from webapp.drawing.columns import WIDEST_STRIP, Band, Column
from webapp.drawing.geometry import arrowhead, box, line
from webapp.drawing.labels import GAP
from webapp.drawing.palette import GRADIENTS, SIGNALS, Hues
from webapp.drawing.states import draw_bands, has_bands, heatmap, is_heatmap
from webapp.engine.run import Pass
from webapp.engine.values import Array, Value
from webapp.explain.stage.axis import Shift
from webapp.explain.stage.painter import MOST_TAGS, Painter
from webapp.explain.stage.row import Row
from webapp.runs.derived import gradient_at, gradient_key

TRACK_GAP, TALLEST_TRACK_GAP = 0.12, 30
OPEN_STRIP, STRIP_CORNER = 10, 3
# Among rows or under bars, a strip leaves room for an arrow to the next, if that is this long.
SLIM_STRIP, SHORTEST_ARROW = 22, 14
# Dots from this size slide one by one. Smaller ones that slide alike are one shape to Plotly.
SMALLEST_SINGLE = 16


def tracks(painter: Painter, each: Pass, rows: Band, room: float) -> dict[str, Column]:
    """A column for each of a cell's states, one under the other."""
    names = list(painter.story.views[each.layer].diagram.tracks)
    units = list(range(each.cell.units))
    gap = min(TALLEST_TRACK_GAP, rows.length * TRACK_GAP)
    height = (rows.length - gap * (len(names) - 1)) / len(names)
    tops = [rows.start + k * (height + gap) for k in range(len(names))]
    return {
        name: Column.fitted(units, 0, Band(top, top + height), room)
        for name, top in zip(names, tops, strict=True)
    }


def total_at(painter: Painter, layer: int, step: int) -> Value:
    """A simple cell's sum: of its product with the input, that with the memory, and its bias."""
    return painter.story.run.values[layer, painter.story.views[layer].diagram.total, step]


def held_by(painter: Painter, layer: int, name: str, step: int) -> list[Value]:
    """What a state's neurons hold in turn: their sum, if the cell shows one, and then the state."""
    moment, state = painter.moment, painter.story.run.values[layer, name, step]
    is_current = step and (layer, step) == (moment.shown_pass.layer, moment.place.step)
    if is_current and moment.cell.diagram.total:
        return [total_at(painter, layer, step), state]
    return [state]


def noted_units(painter: Painter, layer: int, step: int) -> list[int]:
    """The units whose numbers matter most at a step, the picked one first."""
    picked = painter.moment.selection
    movers = painter.story.course.movers(layer, step)[:MOST_TAGS]
    if picked and picked.number.value.layer == layer:
        unit = picked.number.column % painter.story.run.width(layer)
        return list(dict.fromkeys([unit, *movers]))
    return movers


class States:
    """Draws all of one row's columns but the current step's."""

    def __init__(self, painter: Painter, shift: Shift, row: Row) -> None:
        self._painter, self._shift, self._axis = painter, shift, shift.new
        run = painter.story.run
        self.row, self.each, self.layer = row, row.each, row.each.layer
        self.begun = painter.begun(row.each)
        self.is_shown = self.layer == painter.moment.shown_pass.layer
        # Rows that read the same way open together.
        self.opens = self.is_shown or not run.both_ways
        self._widest = WIDEST_STRIP if run.model.is_plain else SLIM_STRIP
        self.tracks = {
            name: column.slimmed(self._widest)
            for name, column in tracks(painter, row.each, row.band, self._axis.pitch).items()
        }
        units = sum(each.cell.units * len(each.cell.state_names) for each in run.passes)
        self._as_heatmap = is_heatmap(run.steps, units, self._axis.pitch)

    def place(self, step: int) -> int:
        """Where on the axis a step's states stand. Going backward, the first are at its end."""
        return len(self._axis.xs) - 1 if self.each.cell.backward and not step else step

    def at(self, step: int) -> dict[str, Column]:
        """A step's columns."""
        x = self._axis.xs[self.place(step)]
        if not self._as_heatmap:
            return {name: column.at(x) for name, column in self.tracks.items()}
        opened = step in self._axis.opened and self.opens
        width = max(self._axis.pitch, OPEN_STRIP) if opened else self._axis.pitch
        width = min(width, self._widest)
        return {
            name: column._replace(x=x, size=Size(round(width, 1), round(column.pitch, 1), "box"))
            for name, column in self.tracks.items()
        }

    @property
    def extent(self) -> Band:
        """From the top of its units to their bottom."""
        columns = list(self.tracks.values())
        return Band(columns[0].rows.start, columns[-1].rows.end)

    def draw(self) -> None:
        """The first state and the steps that have begun, and places for those still to come."""
        current = self._painter.moment.place.step if self.is_shown else 0
        steps = [step for step in self.begun if step != current]
        # Padding that comes first has yet to make the first state.
        has_first = self._painter.moment.known(self._state(self.each.cell.output_name, 0))
        if has_first:
            steps.insert(0, 0)
        for name, column in self.tracks.items():
            if self._as_heatmap:
                self._heatmap(name, column, sorted(steps, key=self.place))
                continue
            for step in steps:
                self._column(name, column, step)
            self._bands(name, column)
        self._arrows()
        in_sight = self._painter.steps_in_sight
        places = [*self.each.steps[len(self.begun) : in_sight]]
        self._to_come(sorted(places if has_first else [self.place(0), *places]))

    def _column(self, name: str, column: Column, step: int) -> None:
        painter, shift, place = self._painter, self._shift, self.place(step)
        closed = step and step not in shift.old.opened and step not in shift.new.opened
        stretched = closed and shift.stretches and column.size.width < SMALLEST_SINGLE
        stretched = stretched and not painter.story.run.both_ways
        with painter.sliding(shift.of_span(step) if stretched else shift.of_column(place)):
            painter.neurons(
                held_by(painter, self.layer, name, step), column.at(self._axis.xs[place])
            )

    def _state(self, name: str, step: int) -> Value:
        return self._painter.story.run.values[self.layer, name, step]

    def _shows_gradient(self, state: Value) -> bool:
        """Found without making the gradient's value, as a heatmap has hundreds."""
        moment = self._painter.moment
        if not moment.beat.backward:
            return False
        found = moment.story.script.beat_at(gradient_key(state))
        return found is not None and found <= moment.index

    def _shares(self, states: list[Value]) -> tuple[Array, Hues]:
        """How deeply to colour states that all show their gradients, or none: (states, units)."""
        if self._shows_gradient(states[0]):
            gradients = np.concatenate([gradient_at(state) for state in states])
            return gradients / self._painter.story.gradient_scale, GRADIENTS
        signals = np.concatenate([state.data for state in states])
        return self._painter.story.shades(self.layer, signals), SIGNALS

    def _bands(self, name: str, column: Column) -> None:
        painter, axis = self._painter, self._axis
        # A gated cell passes its state on even without loop weights.
        passes_nothing = painter.story.recipe.cut and not painter.story.views[self.layer].gates
        if passes_nothing or not has_bands(column.size, axis.pitch):
            return
        for step in self.begun:
            if step in axis.opened and self.opens:
                continue
            (shares,), hues = self._shares([self._state(name, self.each.previous(step))])
            gap = step + 1 if self.each.cell.backward else step
            with painter.sliding(self._shift.of_span(gap)):
                draw_bands(painter, shares, axis.gap(gap), column.ys.values(), column.size, hues)

    def _arrows(self) -> None:
        """From each strip to the next, where bands cannot show what passes."""
        painter, way = self._painter, -1 if self.each.cell.backward else 1
        column = next(iter(self.at(0).values()))
        inset = column.half + GAP
        if column.size.form != "box" or self._axis.pitch - 2 * inset < SHORTEST_ARROW:
            return
        y = self.extent.middle
        for step in self.begun if not painter.story.run.model.is_plain else ():
            if step not in self._axis.opened or not self.opens:
                gap = step + 1 if self.each.cell.backward else step
                left, right = self._axis.gap(gap)
                start, end = (left + inset, right - inset)[::way]
                with painter.sliding(self._shift.of_span(gap)):
                    painter.panel(
                        line((start, y), (end, y)) + arrowhead((end, y), (way, 0)), "line", "line"
                    )

    def _heatmap(self, name: str, column: Column, steps: list[int]) -> None:
        """One raster for each run of evenly spaced steps that all hold states, or all gradients."""
        painter, axis = self._painter, self._axis
        shown = {step: self._state(name, step) for step in steps}
        apart = {*axis.opened, painter.moment.place.step} - {0}
        width = min(axis.pitch, self._widest)

        def kind(step: int) -> tuple[int, int, bool]:
            alone = step in apart or width < axis.pitch
            passed = sum(self.place(step) > other for other in apart)
            return step if alone else -1, passed, self._shows_gradient(shown[step])

        for _, group in groupby(steps, kind):
            alike = list(group)
            shares, hues = self._shares([shown[step] for step in alike])
            first = (axis.xs[self.place(alike[0])], column.ys[0])
            painter.picture.rasters.append(heatmap(shares, first, (width, column.pitch), hues))

    def _to_come(self, steps: list[int]) -> None:
        painter, xs, pitch = self._painter, self._axis.xs, self._axis.pitch
        for column in self.tracks.values() if steps else ():
            top, height = column.rows.start, column.rows.length
            if self._as_heatmap and pitch <= self._widest:
                left = xs[steps[0]] - pitch / 2
                painter.panel(box(left, top, xs[steps[-1]] + pitch / 2 - left, height), "wash")
                continue
            corner = column.half if column.size.form == "round" else STRIP_CORNER
            for step in steps:
                outline = box(xs[step] - column.half, top, column.size.width, height, corner)
                with painter.sliding(self._shift.of_column(step)):
                    painter.panel(outline, "wash")
