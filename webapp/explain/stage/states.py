"""The states of the unrolled chain: a column for each step, or a heatmap when they are many."""

from itertools import groupby

import numpy as np

from webapp.drawing.canvas import Size
from webapp.drawing.columns import Band, Column
from webapp.drawing.geometry import box, spread
from webapp.drawing.labels import GAP, apart
from webapp.drawing.palette import GRADIENTS, SIGNALS, Hues
from webapp.drawing.states import draw_bands, has_bands, heatmap, is_heatmap
from webapp.engine.values import Array, Value
from webapp.explain.stage.axis import Shift
from webapp.explain.stage.painter import MOST_TAGS, Painter
from webapp.runs.derived import gradient_at, gradient_key

TRACK_GAP, TALLEST_TRACK_GAP = 0.12, 30
OPEN_STRIP, STRIP_CORNER = 10, 3
# Dots from this size slide one by one. Smaller ones that slide alike are one shape to Plotly.
SMALLEST_SINGLE = 16
LINE = 15


def tracks(painter: Painter, rows: Band, room: float) -> dict[str, Column]:
    """A column for each of the cell's states, one under the other."""
    names = list(painter.story.cell.diagram.tracks)
    units = list(range(painter.moment.shown_pass.cell.units))
    gap = min(TALLEST_TRACK_GAP, rows.length * TRACK_GAP)
    height = (rows.length - gap * (len(names) - 1)) / len(names)
    tops = [rows.start + k * (height + gap) for k in range(len(names))]
    return {
        name: Column.fitted(units, 0, Band(top, top + height), room)
        for name, top in zip(names, tops, strict=True)
    }


def total_at(painter: Painter, step: int) -> Value:
    """A simple cell's sum: of its product with the input, that with the memory, and its bias."""
    layer, name = painter.moment.shown_pass.layer, painter.story.cell.diagram.total
    return painter.story.run.values[layer, name, step]


def held_by(painter: Painter, name: str, step: int) -> list[Value]:
    """What a state's neurons hold in turn: their sum, if the cell shows one, and then the state."""
    state = painter.story.run.values[painter.moment.shown_pass.layer, name, step]
    if step and step == painter.moment.place.step and painter.story.cell.diagram.total:
        return [total_at(painter, step), state]
    return [state]


def noted_units(painter: Painter, step: int) -> list[int]:
    """The units whose numbers matter most at a step, the picked one first."""
    layer, picked = painter.moment.shown_pass.layer, painter.moment.selection
    movers = painter.story.course.movers(step)[:MOST_TAGS]
    if picked and picked.number.value.layer == layer:
        return list(dict.fromkeys([picked.number.column, *movers]))
    return movers


class States:
    """Draws all of the chain's columns but the current step's."""

    def __init__(self, painter: Painter, shift: Shift, rows: Band) -> None:
        self._painter, self._shift, self._axis = painter, shift, shift.new
        run = painter.story.run
        self.tracks = tracks(painter, rows, self._axis.pitch)
        units = sum(len(column.ys) for column in self.tracks.values())
        self._as_heatmap = is_heatmap(run.steps, units, self._axis.pitch)

    def at(self, step: int) -> dict[str, Column]:
        """Where a step's states stand."""
        x = self._axis.xs[step]
        if not self._as_heatmap:
            return {name: column.at(x) for name, column in self.tracks.items()}
        opened = step in self._axis.opened
        width = max(self._axis.pitch, OPEN_STRIP) if opened else self._axis.pitch
        return {
            name: column._replace(x=x, size=Size(round(width, 1), round(column.pitch, 1), "box"))
            for name, column in self.tracks.items()
        }

    def draw(self, read: int, current: int) -> None:
        """The first state and the steps up to `read`, and places for those still to come."""
        steps = [step for step in range(read + 1) if step != current or not current]
        for name, column in self.tracks.items():
            if self._as_heatmap:
                self._heatmap(name, column, steps)
                continue
            for step in steps:
                self._column(name, column, step)
            self._bands(name, column, read)
        self._to_come(range(read + 1, len(self._axis.xs)))

    def _column(self, name: str, column: Column, step: int) -> None:
        painter, shift = self._painter, self._shift
        closed = step and step not in shift.old.opened and step not in shift.new.opened
        stretched = closed and shift.stretches and column.size.width < SMALLEST_SINGLE
        with painter.sliding(shift.of_span(step) if stretched else shift.of_column(step)):
            painter.neurons(held_by(painter, name, step), column.at(self._axis.xs[step]))

    def _state(self, name: str, step: int) -> Value:
        return self._painter.story.run.values[self._painter.moment.shown_pass.layer, name, step]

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
        return np.concatenate([state.data for state in states]), SIGNALS

    def _bands(self, name: str, column: Column, read: int) -> None:
        painter, axis = self._painter, self._axis
        # A gated cell passes its state on even without loop weights.
        passes_nothing = painter.story.recipe.cut and not painter.story.cell.gates
        if passes_nothing or not has_bands(column.size, axis.pitch):
            return
        for step in (step for step in range(1, read + 1) if step not in axis.opened):
            (shares,), hues = self._shares([self._state(name, step - 1)])
            with painter.sliding(self._shift.of_span(step)):
                draw_bands(painter, shares, axis.span(step), column.ys.values(), column.size, hues)

    def _heatmap(self, name: str, column: Column, steps: list[int]) -> None:
        """One raster for each run of evenly spaced steps that all hold states, or all gradients."""
        painter, axis = self._painter, self._axis
        shown = {step: self._state(name, step) for step in steps}
        last_open = axis.opened[-1] if axis.opened else 0

        def kind(step: int) -> tuple[int, bool, bool]:
            alone = step if step in axis.opened else 0
            return alone, bool(last_open) and step > last_open, self._shows_gradient(shown[step])

        for _, group in groupby(steps, kind):
            alike = list(group)
            shares, hues = self._shares([shown[step] for step in alike])
            first = (axis.xs[alike[0]], column.ys[0])
            painter.picture.rasters.append(heatmap(shares, first, (axis.pitch, column.pitch), hues))

    def _to_come(self, steps: range) -> None:
        painter, xs, pitch = self._painter, self._axis.xs, self._axis.pitch
        for column in self.tracks.values() if steps else ():
            top, height = column.rows.start, column.rows.length
            if self._as_heatmap:
                left = xs[steps[0]] - pitch / 2
                painter.panel(box(left, top, xs[-1] + pitch / 2 - left, height), "wash")
                continue
            corner = column.half if column.size.form == "round" else STRIP_CORNER
            for step in steps:
                outline = box(xs[step] - column.half, top, column.size.width, height, corner)
                with painter.sliding(self._shift.of_column(step)):
                    painter.panel(outline, "wash")

    def name_rows(self, step: int) -> None:
        """Left of the first state: which state each track is, or which unit each row."""
        painter, titles = self._painter, self._painter.story.cell.diagram.tracks
        x = self._axis.xs[0] - max(column.half for column in self.at(0).values()) - GAP
        if len(titles) > 1:
            for name, column in self.tracks.items():
                words = titles[name].split()[: 2 if column.rows.length >= 2 * LINE else 1]
                for word, y in zip(
                    words, spread(column.rows.middle, LINE, len(words)), strict=True
                ):
                    painter.text((x, y), word, anchor="end")
            return
        (column,) = self.tracks.values()
        noted = noted_units(painter, step) if step and not column.size.holds_number else []
        every = list(column.ys) if column.pitch >= 2 * LINE else [0, len(column.ys) - 1]
        for unit in apart(((unit, column.ys[unit]) for unit in [*noted, *every]), LINE):
            colour = "ink" if unit in noted else "muted"
            painter.text((x, column.ys[unit]), f"unit {unit + 1}", colour=colour, anchor="end")
