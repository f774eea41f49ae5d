"""The unrolled chain: the whole sentence and every unit, with the current step open."""

from dataclasses import replace

import numpy as np

from webapp.drawing.columns import Band
from webapp.explain.stage.axis import Axis, Shift
from webapp.explain.stage.cell_below import draw_cell_below
from webapp.explain.stage.opening import Opening
from webapp.explain.stage.outputs import draw_outputs
from webapp.explain.stage.painter import TAG_ROOM, Painter
from webapp.explain.stage.plan import Plan, gaps_of, places_at
from webapp.explain.stage.plot import course_plot, draw_answers, draw_gradients, swings
from webapp.explain.stage.row import rows_of
from webapp.explain.stage.row_marks import join_rows, name_rows, name_units
from webapp.explain.stage.states import States
from webapp.explain.stage.stretch import PaddingView
from webapp.explain.stage.summary import draw_from_rows
from webapp.explain.stage.words import Sentence
from webapp.explain.story import Beat


def draw_chain(painter: Painter, plan: Plan, loop_x: float | None) -> None:
    """`loop_x` is where the loop's layer stands, out of which each step's copy slides."""
    place, story = painter.moment.place, painter.story
    shift = Shift(
        *(_axis(painter, plan, beat) for beat in (painter.clock.comes_from or place, place))
    )
    rows = [States(painter, shift, row) for row in rows_of(story.run.passes, plan.heights.rows)]
    vectors = []
    for states in rows:
        states.draw()
        if states.opens:
            vectors += Opening(painter, plan, shift, states, loop_x).draw()
    padding = None
    if story.run.stretch and plan.padding:
        padding = PaddingView(painter, story.run.stretch, plan.padding)
        padding.draw(rows, plan.heights)
    if len(rows) > 1:
        name_rows(painter, rows, Band(plan.chain.start, plan.chain.start + plan.gutter))
        join_rows(painter, shift, rows)
        painter.picture.row_edges = [(round(each.row.band.start), each.layer) for each in rows]
    elif plan.gutter:
        name_units(painter, rows[0], padding.across if padding else None)
    _words_and_answers(painter, plan, shift, vectors, rows, padding)
    if story.run.head and not story.run.every_step:
        draw_from_rows(painter, plan, shift, rows, padding)
    if plan.cell_below:
        # The cell leaves the key no room for a line on underlines.
        painter.underlined = False
        draw_cell_below(painter, plan.cell_below, painter.nearest_step(place))
    reach, xs = min(shift.new.pitch, TAG_ROOM) / 2, shift.new.xs[: painter.steps_in_sight + 1]
    painter.picture.step_edges = [round(x + reach, 1) for x in xs]


def _axis(painter: Painter, plan: Plan, beat: Beat) -> Axis:
    """Before and after the reading, the opening gives its room back, unless all steps are open."""
    moment, run, gaps = painter.moment, painter.story.run, gaps_of(painter.story)
    picked, own = moment.selection, run.pass_of(beat.layer)
    in_time = picked and run.in_time(picked.number.value.layer)
    all_open = plan.spacing.open_count == gaps and not painter.story.gated
    step = painter.nearest_step(beat) if beat.step or in_time or all_open else 0
    if picked:
        own = run.pass_of(picked.number.value.layer) or own
    # An output reads both directions, so neither is open for it.
    if run.both_ways and not own:
        step = 0
    if step and own and own.cell.backward:
        turned = replace(plan.spacing, lean=1 - plan.spacing.lean)
        return Axis.laid_out(plan.steps, gaps, turned, gaps - step).mirrored(plan.steps)
    places = gaps if picked else places_at(painter.story, plan.spacing, beat)
    return Axis.laid_out(plan.steps, places, plan.spacing, step).reaching(gaps)


def _words_and_answers(
    painter: Painter,
    plan: Plan,
    shift: Shift,
    vectors: list[Band],
    rows: list[States],
    padding: PaddingView | None,
) -> None:
    story = painter.story
    moves, answered = np.zeros(story.run.steps), range(0)
    right = plan.head.start if plan.cell_below else plan.head.start + TAG_ROOM / 2
    left = plan.chain.start
    if plan.gutter and not story.run.model.is_plain:
        left, right = plan.steps.start, plan.head.start
    if plan.padding and plan.padding.start < plan.steps.start:
        left = plan.padding.end
    elif plan.padding:
        right = plan.padding.start
    sentence = Sentence(painter, shift, Band(left, right), plan.heights.words)
    for vector in vectors:
        sentence.keep_free(vector)
    shows_gradients = draw_gradients(painter, plan, shift)
    if story.course.exists:
        plot = course_plot(story)
        moves, known = swings(story, plot), story.run.steps_of(0)
        if not shows_gradients:
            known = draw_answers(painter, plan, shift, plot, padding)
        if story.prediction.is_judgement and story.prediction.is_binary:
            answered = known
    places = sentence.draw(painter.moment.place.step, moves, answered)
    if story.outputs_in_time and not shows_gradients:
        draw_outputs(painter, plan, shift, rows, places)
