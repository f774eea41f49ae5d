"""The unrolled chain: the whole sentence and every unit, with the current step open."""

import numpy as np

from webapp.drawing.geometry import box
from webapp.drawing.picture import Slide
from webapp.explain.stage.axis import Axis, Shift, moved
from webapp.explain.stage.clock import OPENING
from webapp.explain.stage.columns import Band, Column
from webapp.explain.stage.head import draw_head
from webapp.explain.stage.painter import TAG_ROOM, Painter
from webapp.explain.stage.plan import HEADINGS, Plan
from webapp.explain.stage.plot import answers, draw_plot, swings
from webapp.explain.stage.states import States, held_by, noted_units, tracks
from webapp.explain.stage.step_area import StepArea
from webapp.explain.stage.vectors import HEIGHT, draw_vector, wired_inputs
from webapp.explain.stage.words import Sentence, word_x
from webapp.explain.story import Beat

WIDEST_VECTOR, VECTOR_SHARE = 170, 0.74
GLOW_MARGIN = 8
# A cell under the chain: the room for each of its states, and for its word.
STATE_BELOW, WORD_BELOW = 18, 34


def steps_read(painter: Painter) -> int:
    """How many steps have begun."""
    beat = painter.moment.beat
    if beat.backward or (beat.layer and not beat.step):
        return painter.story.run.steps
    return beat.step


def nearest_step(painter: Painter, beat: Beat) -> int:
    """A beat's own step; or else the first while nothing is read, and the last afterwards."""
    return beat.step or (painter.story.run.steps if beat.layer else 1)


def _open_step(painter: Painter, plan: Plan, beat: Beat) -> int:
    """Before and after the reading, the opening gives its room back, unless all steps are open."""
    picked, run = painter.moment.selection, painter.story.run
    in_time = picked and run.in_time(picked.number.value.layer)
    all_open = plan.spacing.open_count == run.steps and not painter.story.cell.diagram.gated
    return nearest_step(painter, beat) if beat.step or in_time or all_open else 0


def draw_chain(painter: Painter, plan: Plan, loop_x: float | None) -> None:
    """`loop_x` is where the loop's layer stands, out of which each step's copy slides."""
    moment, run = painter.moment, painter.story.run
    place, before = moment.place, painter.clock.comes_from
    old, axis = (
        Axis.laid_out(plan.steps, run.steps, plan.spacing, _open_step(painter, plan, beat))
        for beat in (before or place, place)
    )
    shift, current = Shift(old, axis), place.step
    states = States(painter, shift, plan.heights.rows)
    sentence = Sentence(
        painter,
        shift,
        Band(plan.chain.start, plan.head.start + (0 if plan.cell_below else TAG_ROOM / 2)),
        plan.heights.words,
    )
    read = max(steps_read(painter), current)
    if current and not moment.selection:
        _glow(painter, plan, shift, states, current)
    states.draw(read, current)
    shown = [step for step in axis.opened if step <= read or moment.selection]
    for step in shown:
        sentence.keep_free(_open(painter, plan, shift, states, step, loop_x))
    if current:
        with painter.sliding(_unrolling(painter, shift, current, loop_x)):
            _current(painter, states.at(current), current, tagged=bool(plan.spacing.margin))
    if plan.heights.rows.start - plan.heights.course.end >= HEADINGS:
        _headings(painter, shift, states, shown)
    if plan.gutter:
        states.name_rows(current, axis.xs[0] - max(c.half for c in states.at(0).values()) - 6)
    plot = answers(painter.story) if run.head else None
    known = draw_plot(painter, plan, shift, plot) if plot else range(0)
    decides = plot and painter.story.prediction.is_judgement and painter.story.prediction.is_binary
    sentence.draw(
        current,
        swings(painter.story, plot) if plot else np.zeros(run.steps),
        known if decides else range(0),
    )
    last = states.at(run.steps)[moment.shown_pass.cell.output_name]
    if not place.step and read and plan.spacing.margin and not place.backward:
        painter.tags(run.states[-1], last, _carriers(painter))
    with painter.appearing(OPENING if shift.of_column(run.steps) and shift.stretches else None):
        draw_head(
            painter, last, Band(last.x, plan.head.end), plan.heights.rows, wired=read == run.steps
        )
    if plan.cell_below:
        _cell_below(painter, plan.cell_below, nearest_step(painter, place))
    half = axis.pitch / 2
    painter.picture.step_edges = [round(x + min(half, TAG_ROOM / 2), 1) for x in axis.xs]


def _carriers(painter: Painter) -> list[int]:
    """The last state's units, by how much each adds to the sums of the layer that reads it."""
    run = painter.story.run
    if not run.head:
        return []
    weights = run.layers[run.head[0] - 1].arrays["W"]
    if len(run.head) == 1 < weights.shape[1]:
        weights = weights[:, [painter.story.prediction.favoured]]
    shares = np.abs(run.states[-1].data[0]) * np.abs(weights).sum(axis=1)
    ranked: list[int] = np.argsort(-shares, kind="stable").tolist()
    return ranked


def _unrolling(painter: Painter, shift: Shift, step: int, loop_x: float | None) -> Slide | None:
    """A step that is being read for the first time is a copy that slides out of the loop."""
    beat = painter.moment.beat
    if beat.backward or not painter.clock.comes_from or step != beat.step:
        return shift.of_column(step)
    return moved((shift.old.xs[step - 1] if loop_x is None else loop_x) - shift.new.xs[step])


def _glow(painter: Painter, plan: Plan, shift: Shift, states: States, step: int) -> None:
    half = max(column.half for column in states.at(step).values())

    def lit(axis: Axis, at: int) -> Band:
        left = axis.xs[at - 1] + half + 3 if at in axis.opened else axis.xs[at] - half - 3
        return Band(left, axis.xs[at] + half + (GLOW_MARGIN if at in axis.opened else 3))

    now, before, slide = lit(shift.new, step), painter.clock.comes_from, None
    if before and before.step:
        was = lit(shift.old, before.step)
        stretch = was.length / now.length
        slide = Slide(0, OPENING, round(was.start - stretch * now.start, 1), sx=round(stretch, 4))
    with painter.sliding(slide), painter.appearing(0 if before and not before.step else None):
        painter.panel(box(now.start, 0, now.length, plan.heights.words.end, 12), "glow")


def _open(
    painter: Painter, plan: Plan, shift: Shift, states: States, step: int, loop_x: float | None
) -> Band:
    """Draw an open step's vector and its inside, and return the stretch that the vector takes."""
    story, axis = painter.story, shift.new
    room = min(WIDEST_VECTOR, axis.span(step).length * VECTOR_SHARE)
    centre = (word_x(painter, axis, step), plan.heights.words.start + HEIGHT)
    x = story.run.into(painter.moment.shown_pass.layer, step)
    was_open = step in shift.old.opened and (
        step != painter.moment.beat.step or painter.moment.beat.backward
    )
    settled = was_open or not painter.clock.comes_from
    with painter.sliding(shift.of_column(step) if was_open else None):
        sources, taken = draw_vector(painter, x, centre, room)
    entry = (centre[0], centre[1] - HEIGHT / 2)
    area = StepArea(
        painter, step, states.at(step - 1), states.at(step), plan.heights.rows, sources, entry
    )
    slide = shift.of_column(step) if settled else _unrolling(painter, shift, step, loop_x)
    with (
        painter.sliding(slide),
        painter.appearing(
            None if settled else OPENING * (0.6 if story.cell.diagram.gated else 0.1)
        ),
    ):
        story.cell.diagram.draw(area)
    return Band(taken.start, area.span.end - TAG_ROOM) if story.cell.diagram.gated else taken


def _current(painter: Painter, columns: dict[str, Column], step: int, *, tagged: bool) -> None:
    noted = noted_units(painter, step) if tagged else []
    for name, column in columns.items():
        values = held_by(painter, name, step)
        painter.neurons(values, column, ring=painter.here(values[-1]), tagged=noted)


def _headings(painter: Painter, shift: Shift, states: States, opened: list[int]) -> None:
    """The symbols of the states on either side of each open step."""
    for step in sorted({*opened, *(step - 1 for step in opened)}):
        stays = step in shift.old.opened or step + 1 in shift.old.opened
        new = painter.clock.comes_from and (
            not stays or (step == steps_read(painter) and not painter.moment.beat.backward)
        )
        with (
            painter.sliding(shift.of_column(step)),
            painter.appearing(OPENING * 0.7 if new and painter.clock.opened else None),
        ):
            above = 0.0
            for name, column in states.at(step).items():
                if column.rows.start - above >= HEADINGS + 4:
                    at = (column.x, column.rows.start - HEADINGS / 2 - 5)
                    painter.heading(held_by(painter, name, step), at)
                above = column.rows.end


def _cell_below(painter: Painter, down: Band, step: int) -> None:
    """A gated cell across the whole stage, between its own copies of the old and new states."""
    width, story = painter.picture.width, painter.story
    painter.panel(box(0, down.start + 2, width, down.length - 2, 12), "glow")
    rows = Band(down.start + 8, down.end - WORD_BELOW)
    columns = tracks(painter, rows, STATE_BELOW)
    before, after = (
        {name: column.at(x) for name, column in columns.items()}
        for x in (STATE_BELOW / 2 + 2, width - STATE_BELOW / 2 - 2)
    )
    for name in columns:
        painter.neurons(held_by(painter, name, step - 1), before[name])
    _current(painter, after, step, tagged=False)
    entry = (width * story.cell.diagram.word_at, down.end - WORD_BELOW + 4)
    word = story.words[step - 1].word if story.words else f"t = {step}"
    painter.text((entry[0], entry[1] + 14), word, 17, "now", face="bold", room=entry[0])
    x = story.run.into(painter.moment.shown_pass.layer, step)
    sources = dict.fromkeys(wired_inputs(painter, x), entry)
    story.cell.diagram.draw(StepArea(painter, step, before, after, rows, sources, entry))
