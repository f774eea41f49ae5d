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
from webapp.explain.stage.painter import TAG_ROOM, Painter
from webapp.explain.stage.plan import HEADINGS, Plan
from webapp.explain.stage.states import States, held_by, noted_units, total_at, tracks
from webapp.explain.stage.step_area import StepArea
from webapp.explain.stage.vectors import HEIGHT, draw_vector, preview_vector, wired_inputs
from webapp.explain.stage.wiring import wires
from webapp.explain.stage.words import word_x

# Beside the current word's vector stands the name of the matrix that it goes through.
WIDEST_VECTOR, VECTOR_SHARE, MATRIX_NAME = 170, 0.74, 26
GLOW_MARGIN, GLOW_GAP, GLOW_CORNER = 8, 3, 12
# How far over a column its symbol stands, and the room that it needs there.
HEADING_RISE, HEADING_ROOM = 17, 28
# What would clutter the way of a sliding copy appears when that is nearly in place.
NEARLY_OPEN = 0.75 * OPENING
# A cell under the chain: the room for each of its states and for its word, and that word's size.
STATE_BELOW, WORD_BELOW, WORD_SIZE = 18, 34, 17


@dataclass
class Opening:
    """`loop_x` is where the loop's layer stands, if the loop is on the stage."""

    painter: Painter
    plan: Plan
    shift: Shift
    states: States
    loop_x: float | None

    def draw(self, read: int) -> list[Band]:
        """Those of the open steps that are `read`. Returns the stretches that words must avoid."""
        painter, heights = self.painter, self.plan.heights
        current = painter.moment.place.step
        shown = [step for step in self.shift.new.opened if step <= read or painter.moment.selection]
        taken = [self._inside(step) for step in shown]
        if not painter.story.cell.diagram.gated:
            for step in self.shift.old.opened:
                if step not in self.shift.new.opened:
                    self._closing(step)
            self._picked_weight()
        if painter.moment.beat.phase is VOCABULARY and not painter.moment.selection:
            self._one_hot_vectors()
        if current:
            if not painter.moment.selection:
                self._glow(current)
            with painter.sliding(self._unrolling(current)):
                _current(
                    painter, self.states.at(current), current, tag_side=self._tag_side(current)
                )
        if heights.rows.start - heights.course.end >= HEADINGS:
            for step in sorted({*shown, *(step - 1 for step in shown)}):
                self._headings(step)
        return taken

    def _one_hot_vectors(self) -> None:
        """Where all steps are open, each word's vector rises out of it in turn."""
        painter, axis = self.painter, self.shift.new
        for step in () if painter.moment.viewport.predicting else axis.opened:
            x = painter.story.run.into(painter.moment.shown_pass.layer, step)
            if isinstance(x, Words):
                centre, room = self._vector_place(step)
                preview_vector(painter, x, centre, room, step * LANDING * 2)

    def _vector_place(self, step: int) -> tuple[Point, float]:
        """Its centre, and the room that it has."""
        axis, y = self.shift.new, self.plan.heights.words.start + HEIGHT
        room = min(WIDEST_VECTOR, axis.span(step).length * VECTOR_SHARE)
        return (word_x(self.painter, axis, step), y), room

    def _tag_side(self, step: int) -> int:
        """Numbers stand on the right (1), on the left if the head is in the way, or nowhere."""
        if self.plan.cell_below:
            return 0
        has_room = (
            self.plan.spacing.margin or self.shift.new.xs[step] + TAG_ROOM < self.plan.head.start
        )
        return 1 if has_room else -1

    def _unrolling(self, step: int) -> Slide | None:
        if not self.painter.clock.enters(step):
            return self.shift.of_column(step)
        start = self.shift.old.xs[step - 1] if self.loop_x is None else self.loop_x
        return moved(start - self.shift.new.xs[step])

    def _glow(self, step: int) -> None:
        painter, before = self.painter, self.painter.clock.comes_from
        half = max(column.half for column in self.states.at(step).values())

        def lit(axis: Axis, at: int) -> Band:
            if at in axis.opened:
                return Band(axis.xs[at - 1] + half + GLOW_GAP, axis.xs[at] + half + GLOW_MARGIN)
            return Band(axis.xs[at] - half - GLOW_GAP, axis.xs[at] + half + GLOW_GAP)

        now = lit(self.shift.new, step)
        slide = stretched(lit(self.shift.old, before.step), now) if before and before.step else None
        with painter.entering(slide, 0 if before and not before.step else None):
            painter.ground(box(now.start, 0, now.length, self.plan.heights.words.end, GLOW_CORNER))

    def _inside(self, step: int) -> Band:
        painter, heights = self.painter, self.plan.heights
        diagram = painter.story.cell.diagram
        stays = step in self.shift.old.opened and not self.painter.clock.enters(step)
        (x, y), room = self._vector_place(step)
        entering = painter.story.run.into(painter.moment.shown_pass.layer, step)
        slide = self.shift.of_column(step) if stays else None
        if diagram.gated and not stays and self.shift.old.opened:
            # The cell is the same at every step, so it travels on, and lets the states cross it.
            way = self.shift.old.xs[self.shift.old.opened[0]] - self.shift.new.xs[step]
            stays, slide = True, Slide(0, OPENING, round(way, 1), unseen=True)
        with painter.sliding(slide):
            sources, taken = draw_vector(painter, entering, (x, y), room)
        before, after = self.states.at(step - 1), self.states.at(step)
        entry, beside = (x, y - HEIGHT / 2), (taken.end, y)
        area = StepArea(
            painter, step, before, after, heights.rows, sources, entry, beside, self._tag_side(step)
        )
        with painter.entering(slide, None if stays else NEARLY_OPEN):
            diagram.draw(area)
        if diagram.gated:
            return Band(taken.start, area.span.end - TAG_ROOM)
        return Band(
            taken.start, taken.end + (MATRIX_NAME if painter.moment.beat.step == step else 0)
        )

    def _closing(self, step: int) -> None:
        """A simple cell's wires are squeezed as the step closes, and fade."""
        memory, sources, targets = self._loop_wiring(step)
        with self.painter.sliding(self.shift.of_span(step)), self.painter.leaving(OPENING / 2):
            wires(self.painter, memory, sources, targets)

    def _picked_weight(self) -> None:
        """A weight of the loop has its wire in the closed steps too, as all steps share it."""
        picked, axis = self.painter.moment.selection, self.shift.new
        if (
            not picked
            or picked.number.value.role is not Role.LOOP_WEIGHTS
            or axis.pitch < CLOSEST_STEPS
        ):
            return
        _, i, j = picked.number
        for step in range(1, len(axis.xs)):
            if step not in axis.opened:
                memory, sources, targets = self._loop_wiring(step)
                wires(self.painter, memory, {i: sources[i]}, {j: targets[j]})

    def _loop_wiring(self, step: int) -> tuple[Value, dict[int, Point], dict[int, Point]]:
        """A simple cell's product with its memory, and where the wires of that start and end."""
        _, memory, _ = total_at(self.painter, step).inputs
        (before,), (after,) = self.states.at(step - 1).values(), self.states.at(step).values()
        return memory, before.edge(1), after.edge(-1)

    def _headings(self, step: int) -> None:
        """The symbols of the states on one side of an open step, where there is room over them."""
        painter, opened = self.painter, self.shift.old.opened
        stays = (step in opened or step + 1 in opened) and not self.painter.clock.enters(step)
        above = 0.0
        with painter.entering(self.shift.of_column(step), None if stays else NEARLY_OPEN):
            for name, column in self.states.at(step).items():
                if column.rows.start - above >= HEADING_ROOM:
                    at = (column.x, column.rows.start - HEADING_RISE)
                    painter.heading(held_by(painter, name, step), at)
                above = column.rows.end


def _current(painter: Painter, columns: dict[str, Column], step: int, *, tag_side: int) -> None:
    noted = noted_units(painter, step) if tag_side else []
    for name, column in columns.items():
        values = held_by(painter, name, step)
        painter.neurons(
            values, column, ring=painter.here(values[-1]), tagged=noted, tag_side=tag_side
        )


def draw_cell_below(painter: Painter, down: Band, step: int) -> None:
    """A gated cell across the whole stage, between its own copies of the old and new states."""
    width, story = painter.picture.width, painter.story
    painter.ground(box(0, down.start + GLOW_GAP, width, down.length - GLOW_GAP, GLOW_CORNER))
    rows = Band(down.start + 2 * GLOW_MARGIN, down.end - WORD_BELOW)
    columns, inset = tracks(painter, rows, STATE_BELOW), STATE_BELOW / 2 + GLOW_GAP
    before, after = (
        {name: column.at(x) for name, column in columns.items()} for x in (inset, width - inset)
    )
    for name in columns:
        painter.neurons(held_by(painter, name, step - 1), before[name])
    _current(painter, after, step, tag_side=0)
    x, y = width * story.cell.diagram.word_at, rows.end + GLOW_MARGIN
    painter.text(
        (x, y + HEIGHT / 2), painter.step_name(step), WORD_SIZE, "now", face="bold", room=x
    )
    entering = story.run.into(painter.moment.shown_pass.layer, step)
    sources = dict.fromkeys(wired_inputs(painter, entering), (x, y))
    story.cell.diagram.draw(StepArea(painter, step, before, after, rows, sources, (x, y), (x, y)))
