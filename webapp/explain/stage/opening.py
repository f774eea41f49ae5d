"""The open steps of the chain. Each is a copy of the layer, which slides out of the loop."""

from dataclasses import dataclass

from webapp.drawing.columns import Band, Column
from webapp.drawing.geometry import box
from webapp.drawing.picture import Point, Slide
from webapp.drawing.states import CLOSEST_STEPS
from webapp.engine.values import Role, Value, Words
from webapp.explain.script.opening import VOCABULARY
from webapp.explain.stage.axis import Axis, Shift, moved, stretched
from webapp.explain.stage.clock import LANDING, OPENING
from webapp.explain.stage.painter import TAG, TAG_ROOM, Painter
from webapp.explain.stage.plan import HEADINGS, Plan
from webapp.explain.stage.row import rows_of
from webapp.explain.stage.states import States, held_by, noted_units, total_at
from webapp.explain.stage.step_area import StepArea
from webapp.explain.stage.vectors import HEIGHT, RISE, draw_vector, preview_vector, wired_inputs
from webapp.explain.stage.wiring import wires
from webapp.explain.stage.words import word_x

# Beside the current word's vector stands the name of the matrix that it goes through.
WIDEST_VECTOR, VECTOR_SHARE, MATRIX_NAME = 170, 0.74, 26
GLOW_MARGIN, GLOW_GAP, GLOW_CORNER = 8, 3, 12
# How far over a column its symbol stands, and the room that it needs there.
HEADING_RISE, HEADING_ROOM = 17, 28
# A step narrower than this has room only for the new state’s symbol.
TWO_HEADINGS = 66
# What would clutter the way of a sliding copy appears when that is nearly in place.
NEARLY_OPEN = 0.75 * OPENING
# Between two rows, a vector leaves room for the arrow that leads up.
STACKED_SHARE = 0.7


@dataclass
class Opening:
    """`loop_x` is where the loop's layer stands, if the loop is on the stage."""

    painter: Painter
    plan: Plan
    shift: Shift
    states: States
    loop_x: float | None

    def draw(self) -> list[Band]:
        """One row's open steps that have begun. Returns the stretches that words must avoid."""
        painter, heights, states = self.painter, self.plan.heights, self.states
        current = painter.moment.place.step if states.is_shown else 0
        picked = painter.moment.selection and not painter.story.run.following
        shown = [step for step in self.shift.new.opened if step in states.begun or picked]
        taken = [self._inside(step) for step in shown]
        if not painter.story.gated:
            for step in self.shift.old.opened:
                if step not in self.shift.new.opened and step in states.begun:
                    self._closing(step)
            self._picked_weight()
        if (
            painter.moment.beat.phase is VOCABULARY
            and self._is_lowest
            and not painter.moment.selection
        ):
            self._one_hot_vectors()
        if current:
            if not painter.moment.selection:
                self._glow(current)
            with painter.sliding(self._unrolling(current)):
                draw_current(painter, states.at(current), current, tag_side=self._tag_side(current))
        if heights.rows.start - heights.course.end >= HEADINGS and self._has_headings:
            roomy = [step for step in shown if self.shift.new.span(step).length >= TWO_HEADINGS]
            for step in sorted({*shown, *(step - 1 for step in roomy)}):
                self._headings(step)
        return taken if self._is_lowest else []

    @property
    def _is_lowest(self) -> bool:
        return not self.states.row.under.length

    @property
    def _has_headings(self) -> bool:
        """Elsewhere an arrow leads up from each state."""
        return len(self.painter.story.run.passes) == 1 and not self.painter.story.outputs_in_time

    def _enters(self, step: int) -> bool:
        return self.painter.clock.enters(self.states.layer, step)

    def _one_hot_vectors(self) -> None:
        """Where all steps are open, each word's vector rises out of it in turn."""
        painter, axis = self.painter, self.shift.new
        for step in () if painter.moment.viewport.predicting else axis.opened:
            x = painter.story.run.into(self.states.layer, step)
            if isinstance(x, Words) and step <= painter.steps_in_sight:
                centre, room = self._vector_place(step)
                preview_vector(painter, x, centre, room, step * LANDING * 2)

    def _vector_place(self, step: int) -> tuple[Point, float]:
        """Its centre, and the room that it has."""
        axis, y = self.shift.new, self.plan.heights.words.start + HEIGHT
        if not self._is_lowest:
            y = self.states.row.under.middle
        room = min(WIDEST_VECTOR, axis.span(step).length * VECTOR_SHARE)
        return (word_x(self.painter, axis, step), y), room

    def _tag_side(self, step: int) -> int:
        """Numbers stand on the right (1), on the left if the head is in the way, or nowhere."""
        if self.plan.cell_below or (
            self.painter.moment.at_output and not self.painter.moment.selection
        ):
            return 0
        if self.shift.new.backward:
            return -1 if self.plan.spacing.margin else 0
        has_room = (
            self.plan.spacing.margin or self.shift.new.xs[step] + TAG_ROOM < self.plan.head.start
        )
        if has_room:
            return 1
        column = next(iter(self.states.tracks.values()))
        is_cramped = self.shift.new.span(step).length < column.size.width + TAG.width
        return 0 if is_cramped and column.size.holds_number else -1

    def _unrolling(self, step: int) -> Slide | None:
        if not self._enters(step):
            return self.shift.of_column(step)
        before = self.states.place(self.states.each.previous(step))
        start = self.shift.old.xs[before] if self.loop_x is None else self.loop_x
        return moved(start - self.shift.new.xs[step])

    def _glow(self, step: int) -> None:
        painter, before = self.painter, self.painter.clock.comes_from
        half = max(column.half for column in self.states.at(step).values())

        def lit(axis: Axis, at: int) -> Band:
            if at in axis.opened and axis.backward:
                return Band(axis.xs[at] - half - GLOW_MARGIN, axis.xs[at + 1] - half - GLOW_GAP)
            if at in axis.opened:
                return Band(axis.xs[at - 1] + half + GLOW_GAP, axis.xs[at] + half + GLOW_MARGIN)
            return Band(axis.xs[at] - half - GLOW_GAP, axis.xs[at] + half + GLOW_GAP)

        now = lit(self.shift.new, step)
        slide = stretched(lit(self.shift.old, before.step), now) if before and before.step else None
        with painter.entering(slide, 0 if before and not before.step else None):
            top, bottom = self.plan.heights.course.start, self.plan.heights.words.end
            painter.ground(box(now.start, top, now.length, bottom - top, GLOW_CORNER))

    def _inside(self, step: int) -> Band:
        painter, states = self.painter, self.states
        diagram = painter.story.views[states.layer].diagram
        stays = step in self.shift.old.opened and not self._enters(step)
        slide = self.shift.of_column(step) if stays else None
        if diagram.gated and not stays and self.shift.old.opened:
            # The cell is the same at every step, so it travels on, and lets the states cross it.
            way = self.shift.old.xs[self.shift.old.opened[0]] - self.shift.new.xs[step]
            stays, slide = True, Slide(0, OPENING, round(way, 1), unseen=True)
        (x, y), _ = self._vector_place(step)
        with painter.sliding(slide):
            sources, taken = self._vector(step)
        entry = (x, y - HEIGHT / 2)
        area = StepArea(
            painter=painter,
            each=states.each,
            step=step,
            before=states.at(states.each.previous(step)),
            after=states.at(step),
            rows=states.row.band,
            sources=sources,
            entry=entry,
            vector_end=(taken.end, y) if taken.length else entry,
            tag_side=self._tag_side(step),
            named=self._has_room_for_name,
        )
        with painter.entering(slide, None if stays else NEARLY_OPEN):
            diagram.draw(area)
        if diagram.gated:
            return Band(taken.start, area.span.end - TAG_ROOM)
        return Band(
            taken.start, taken.end + (MATRIX_NAME if painter.moment.beat.step == step else 0)
        )

    @property
    def _has_room_for_name(self) -> bool:
        """Over the row in view, unless that is too near the next row or the bars."""
        states, heights = self.states, self.plan.heights
        if self._has_headings:
            return True
        room = heights.rows.start - heights.course.end
        if states.row.band.start > heights.rows.start + 1:
            room = rows_of(self.painter.story.run.passes, heights.rows)[1].under.length
        return states.is_shown and room >= HEADINGS

    def _vector(self, step: int) -> tuple[dict[int, Point], Band]:
        """What enters a step. A higher row shows it at the current step alone."""
        painter, states = self.painter, self.states
        (x, y), room = self._vector_place(step)
        entering = painter.story.run.into(states.layer, step)
        if self._is_lowest:
            return draw_vector(painter, entering, (x, y), room)
        moment = painter.moment
        is_current = step == painter.nearest_step(moment.place) and states.is_shown
        if not is_current or (not moment.selection and (moment.at_output or not moment.beat.step)):
            return {}, Band(x, x)
        if states.row.under.length < HEIGHT + GLOW_MARGIN:
            return dict.fromkeys(wired_inputs(painter, entering), (x, y)), Band(x, x)
        rise = None
        if self._enters(step):
            rise = Slide(NEARLY_OPEN / 2, OPENING, round(self.shift.new.xs[step] - x, 1), RISE)
        return draw_vector(painter, entering, (x, y), room * STACKED_SHARE, rise)

    def _closing(self, step: int) -> None:
        """A simple cell's wires are squeezed as the step closes, and fade."""
        if self.shift.old.backward != self.states.each.cell.backward:
            return
        memory, sources, targets = self._loop_wiring(step)
        gap = step + 1 if self.shift.old.backward else step
        with self.painter.sliding(self.shift.of_span(gap)), self.painter.leaving(OPENING / 2):
            wires(self.painter, memory, sources, targets)

    def _picked_weight(self) -> None:
        """A weight of the loop has its wire in the closed steps too, as all steps share it."""
        picked, axis = self.painter.moment.selection, self.shift.new
        if (
            not picked
            or picked.number.value.role is not Role.LOOP_WEIGHTS
            or not self.states.is_shown
            or axis.pitch < CLOSEST_STEPS
        ):
            return
        _, i, j = picked.number
        for step in range(1, self.painter.steps_in_sight + 1):
            if step not in axis.opened:
                memory, sources, targets = self._loop_wiring(step)
                wires(self.painter, memory, {i: sources[i]}, {j: targets[j]})

    def _loop_wiring(self, step: int) -> tuple[Value, dict[int, Point], dict[int, Point]]:
        """A simple cell's product with its memory, and where the wires of that start and end."""
        states, way = self.states, -1 if self.states.each.cell.backward else 1
        _, memory, _ = total_at(self.painter, states.layer, step).inputs
        (before,) = states.at(states.each.previous(step)).values()
        (after,) = states.at(step).values()
        return memory, before.edge(way), after.edge(-way)

    def _headings(self, step: int) -> None:
        """The symbols of the states on one side of an open step, where there is room over them."""
        painter, opened = self.painter, self.shift.old.opened
        stays = (step in opened or step + 1 in opened) and not self._enters(step)
        above = 0.0
        with painter.entering(self.shift.of_column(step), None if stays else NEARLY_OPEN):
            for name, column in self.states.at(step).items():
                if column.rows.start - above >= HEADING_ROOM:
                    at = (column.x, column.rows.start - HEADING_RISE)
                    painter.heading(held_by(painter, self.states.layer, name, step), at)
                above = column.rows.end


def draw_current(painter: Painter, columns: dict[str, Column], step: int, *, tag_side: int) -> None:
    layer = painter.moment.shown_pass.layer
    noted = noted_units(painter, layer, step) if tag_side else []
    for name, column in columns.items():
        values = held_by(painter, layer, name, step)
        painter.neurons(
            values, column, ring=painter.here(values[-1]), tagged=noted, tag_side=tag_side
        )
