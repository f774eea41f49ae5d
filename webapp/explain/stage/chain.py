"""The unrolled chain: the whole sentence and every unit, with the current step open."""

import numpy as np

from webapp.drawing.columns import Band, Column
from webapp.drawing.geometry import line
from webapp.explain.answers import answer_plot
from webapp.explain.stage.axis import Axis, Shift
from webapp.explain.stage.clock import OPENING
from webapp.explain.stage.head import draw_head
from webapp.explain.stage.opening import Opening, draw_cell_below
from webapp.explain.stage.painter import TAG_ROOM, Painter
from webapp.explain.stage.plan import Plan
from webapp.explain.stage.plot import draw_plot, swings
from webapp.explain.stage.states import States
from webapp.explain.stage.words import Sentence
from webapp.explain.story import Beat


def draw_chain(painter: Painter, plan: Plan, loop_x: float | None) -> None:
    """`loop_x` is where the loop's layer stands, out of which each step's copy slides."""
    place = painter.moment.place
    shift = Shift(
        *(_axis(painter, plan, beat) for beat in (painter.clock.comes_from or place, place))
    )
    states = States(painter, shift, plan.heights.rows)
    read = max(painter.steps_read, place.step)
    states.draw(read, place.step)
    vectors = Opening(painter, plan, shift, states, loop_x).draw(read)
    if plan.gutter:
        states.name_rows(place.step)
    _words_and_answers(painter, plan, shift, vectors)
    _head(painter, plan, shift, states, read)
    if plan.cell_below:
        # The cell leaves the key no room for a line on underlines.
        painter.underlined = False
        draw_cell_below(painter, plan.cell_below, painter.nearest_step(place))
    reach = min(shift.new.pitch, TAG_ROOM) / 2
    painter.picture.step_edges = [round(x + reach, 1) for x in shift.new.xs]


def _axis(painter: Painter, plan: Plan, beat: Beat) -> Axis:
    """Before and after the reading, the opening gives its room back, unless all steps are open."""
    picked, run = painter.moment.selection, painter.story.run
    in_time = picked and run.in_time(picked.number.value.layer)
    all_open = plan.spacing.open_count == run.steps and not painter.story.cell.diagram.gated
    step = painter.nearest_step(beat) if beat.step or in_time or all_open else 0
    return Axis.laid_out(plan.steps, run.steps, plan.spacing, step)


def _words_and_answers(painter: Painter, plan: Plan, shift: Shift, vectors: list[Band]) -> None:
    story = painter.story
    moves, answered = np.zeros(story.run.steps), range(0)
    if story.run.head:
        plot = answer_plot(story.run, story.course.outputs)
        moves, known = swings(story, plot), draw_plot(painter, plan, shift, plot)
        if story.prediction.is_judgement and story.prediction.is_binary:
            answered = known
    right = plan.head.start if plan.cell_below else plan.head.start + TAG_ROOM / 2
    sentence = Sentence(painter, shift, Band(plan.chain.start, right), plan.heights.words)
    for vector in vectors:
        sentence.keep_free(vector)
    sentence.draw(painter.moment.place.step, moves, answered)


def _head(painter: Painter, plan: Plan, shift: Shift, states: States, read: int) -> None:
    run, place = painter.story.run, painter.moment.place
    last = states.at(run.steps)[painter.moment.shown_pass.cell.output_name]
    # Its wires start at the last state, so they wait until that has come to rest.
    settled = OPENING if shift.of_column(run.steps) and shift.stretches else None
    with painter.appearing(settled):
        if read and run.head and not place.step and not place.backward and plan.spacing.margin:
            last = _tagged(painter, last)
        draw_head(
            painter, last, Band(last.x, plan.head.end), plan.heights.rows, wired=read == run.steps
        )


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
