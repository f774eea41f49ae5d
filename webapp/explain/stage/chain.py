"""The unrolled chain: the whole sentence and every unit, with the current step open."""

import numpy as np

from webapp.drawing.columns import Band, Column
from webapp.drawing.geometry import arrowhead, line, piped
from webapp.explain.answers import answer_plot
from webapp.explain.stage.axis import Axis, Shift
from webapp.explain.stage.cell_below import draw_cell_below
from webapp.explain.stage.clock import OPENING
from webapp.explain.stage.head import BOTH_WIDTH, draw_head
from webapp.explain.stage.opening import Opening
from webapp.explain.stage.outputs import draw_outputs
from webapp.explain.stage.painter import TAG_ROOM, Painter
from webapp.explain.stage.plan import Plan, gaps_of, places_at
from webapp.explain.stage.plot import draw_answers, draw_gradients, swings
from webapp.explain.stage.row import rows_of
from webapp.explain.stage.row_marks import join_rows, name_rows, name_units
from webapp.explain.stage.states import States
from webapp.explain.stage.wiring import PLAIN_WIRE
from webapp.explain.stage.words import Sentence
from webapp.explain.story import Beat

# The way of a backward layer's last state runs this far over its row, with corners this round.
OVERPASS, CORNER = 12, 8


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
    if len(rows) > 1:
        name_rows(painter, rows, Band(plan.chain.start, plan.chain.start + plan.gutter))
        join_rows(painter, shift, rows)
        painter.picture.row_edges = [(round(each.row.band.start), each.layer) for each in rows]
    elif plan.gutter:
        name_units(painter, rows[0])
    _words_and_answers(painter, plan, shift, vectors, rows)
    if story.run.head and not story.run.every_step:
        _head(painter, plan, shift, rows)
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
        return Axis.laid_out(plan.steps, gaps, plan.spacing, gaps - step).mirrored(plan.steps)
    places = gaps if picked else places_at(painter.story, plan.spacing, beat)
    return Axis.laid_out(plan.steps, places, plan.spacing, step).reaching(gaps)


def _words_and_answers(
    painter: Painter, plan: Plan, shift: Shift, vectors: list[Band], rows: list[States]
) -> None:
    story = painter.story
    moves, answered = np.zeros(story.run.steps), range(0)
    right = plan.head.start if plan.cell_below else plan.head.start + TAG_ROOM / 2
    left = plan.chain.start
    if plan.gutter and not story.run.model.is_plain:
        left, right = plan.steps.start, plan.head.start
    sentence = Sentence(painter, shift, Band(left, right), plan.heights.words)
    for vector in vectors:
        sentence.keep_free(vector)
    shows_gradients = draw_gradients(painter, plan, shift)
    if story.course.exists:
        plot = answer_plot(story.run, story.course.outputs)
        moves, known = swings(story, plot), story.run.steps_of(0)
        if not shows_gradients:
            known = draw_answers(painter, plan, shift, plot)
        if story.prediction.is_judgement and story.prediction.is_binary:
            answered = known
    places = sentence.draw(painter.moment.place.step, moves, answered)
    if story.outputs_in_time and not shows_gradients:
        draw_outputs(painter, plan, shift, rows, places)


def _head(painter: Painter, plan: Plan, shift: Shift, rows: list[States]) -> None:
    run, place, top = painter.story.run, painter.moment.place, rows[-1]
    wired = len(top.begun) == run.steps
    last = top.at(top.each.steps[-1])[top.each.cell.output_name]
    # Its wires start at the last state, so they wait until that has come to rest.
    settled = OPENING if shift.of_column(run.steps) and shift.stretches else None
    with painter.appearing(settled):
        if top.each.cell.backward:
            last = _side_by_side(painter, plan, rows[-2], last)
        elif top.begun and not place.step and not place.backward and plan.spacing.margin:
            last = _tagged(painter, last)
        draw_head(painter, last, Band(last.x, plan.head.end), plan.heights.rows, wired=wired)


def _side_by_side(painter: Painter, plan: Plan, forward: States, backward: Column) -> Column:
    """The two last states as one column, with the way that each comes by."""
    run, down = painter.story.run, plan.heights.rows
    both = run.into(run.head[0])
    units = list(range(both.data.shape[1]))
    column = Column.fitted(units, plan.head.start + BOTH_WIDTH / 2, down, BOTH_WIDTH / 2)
    painter.neurons([both], column, ring=painter.moment.fresh(both))
    if not painter.moment.known(both):
        return column
    last = forward.at(run.steps)[forward.each.cell.output_name]
    x, y, over = column.x - column.half - 2, last.rows.middle, down.start - OVERPASS
    top = (column.x, column.rows.start - 1)
    colour, slot = "now" if painter.moment.fresh(both) else "line", painter.clock.computing(both)
    for corners, way in (
        ([(last.x + last.half + 2, y), (x, y)], (1, 0)),
        (
            [(backward.x, backward.rows.start - 1), (backward.x, over), (column.x, over), top],
            (0, 1),
        ),
    ):
        painter.wire(piped(corners, CORNER), colour, PLAIN_WIRE)
        painter.path(arrowhead(corners[-1], way), colour)
        if slot:
            painter.pulse(1, slot)
    return column


def _tagged(painter: Painter, last: Column) -> Column:
    """Write the numbers that count most, and return where wires start so as to be clear of them."""
    if last.size.holds_number:
        return last
    for x, y in last.edge(1).values():
        painter.panel(line((x, y), (x + TAG_ROOM, y)), "", "hair")
    painter.tags(painter.story.run.states[-1], last, _carriers(painter))
    return last.at(last.x + TAG_ROOM)


def _carriers(painter: Painter) -> list[int]:
    """The last state's units, by how much each adds to the sums of the layer that reads it."""
    run = painter.story.run
    weights = run.layers[run.head[0] - 1].arrays["W"]
    if len(run.head) == 1 < weights.shape[1]:
        weights = weights[:, [painter.story.prediction.favoured]]
    shares = np.abs(run.states[-1].data[0]) * np.abs(weights).sum(axis=1)
    ranked: list[int] = np.argsort(-shares, kind="stable").tolist()
    return ranked
