"""Above the steps, when each has an output: its bars, and a drawn token's way round."""

from webapp.drawing.canvas import SMALLEST_TEXT, Size
from webapp.drawing.columns import Band
from webapp.drawing.geometry import arrow_up, arrowhead, bowed, piped
from webapp.drawing.labels import GAP, Shelf
from webapp.drawing.picture import Curve, Point, Slide
from webapp.drawing.word_row import MOST_LABELS, WordRow
from webapp.drawing.wording import fit, text_width
from webapp.explain.chances import NEXT_TOKEN, place_written
from webapp.explain.stage.axis import Shift
from webapp.explain.stage.bars import LONGEST_NAME, WIDEST_BLOCK, Block
from webapp.explain.stage.losses import (
    column_width,
    draw_losses,
    draw_summary,
    surprise_columns,
    write_surprises,
)
from webapp.explain.stage.painter import Painter
from webapp.explain.stage.plan import BAR_LINE, HEADINGS, Plan
from webapp.explain.stage.row_marks import CLOSEST_ARROWS, SHORTEST_ARROW
from webapp.explain.stage.states import States
from webapp.explain.stage.wiring import PLAIN_WIRE, wires

# Closed steps have bars of their own from this far apart.
CLOSEST_BLOCKS, BLOCK_GAP = 50, 8
# A drawn token: how far its way bows, its height, and how far over its word's place that way ends.
BOW, TOKEN, LANDING_GAP = 26, 24, 14
# The output's wires gather this far to the right of their state.
GATHER = 30
# How far down its column a state leaves for the output, clear of the arrow to the next step.
LEAVES_AT = 0.25


def draw_outputs(
    painter: Painter, plan: Plan, shift: Shift, rows: list[States], words: dict[int, Point]
) -> None:
    """`words` says where the words stand."""
    story, moment, run = painter.story, painter.moment, painter.story.run
    steps, top = run.steps_of(0), rows[-1]
    if top.each.cell.backward and moment.at_output:
        _both_ways_in(painter, rows[-2:], shift.new.pitch, plan.heights.course.end)
    known = steps[: painter.known_among(steps, lambda step: run.answers[step - 1].key)]
    _arrows(painter, plan, shift, top, known)
    picked = moment.selection and moment.selection.number.value
    if story.loss and moment.known(story.loss) and picked not in run.answers:
        draw_losses(painter, plan, shift)
        draw_summary(painter, plan)
        _wires(painter, top, plan.heights.course.end)
        return
    down = plan.heights.course
    if plan.heights.rows.start - down.end >= HEADINGS and shift.new.pitch >= CLOSEST_BLOCKS:
        write_surprises(painter, plan, shift, [k for k in known if _shows_surprise(painter, k)])
    ends = _blocks(painter, plan, shift, known, down)
    _wires(painter, top, plan.heights.course.end)
    step = moment.beat.step
    if moment.beat.phase.name == NEXT_TOKEN and step + 1 in words and not moment.selection:
        _comes_round(painter, ends, words[step + 1])


def _shows_surprise(painter: Painter, step: int) -> bool:
    loss = painter.story.step_loss(step)
    return loss is not None and painter.moment.known(loss)


def _arrows(painter: Painter, plan: Plan, shift: Shift, top: States, known: range) -> None:
    bottom, tip = top.extent.start - 3, plan.heights.course.end + 2
    if shift.new.pitch < CLOSEST_ARROWS or bottom - tip < SHORTEST_ARROW:
        return
    for step in known:
        colour = "now" if step == painter.moment.place.step else "line"
        with painter.sliding(shift.of_column(step)):
            painter.path(arrow_up(shift.new.xs[step], bottom, tip), colour, colour)


def _blocks(
    painter: Painter, plan: Plan, shift: Shift, known: range, down: Band
) -> dict[int, Point]:
    """The current step's block has all the room it wants. Returns where its lines end."""
    axis, current, run = shift.new, painter.moment.place.step, painter.story.run
    across = Band(
        plan.chain.start + plan.gutter, min(painter.picture.width, plan.head.start + GATHER)
    )
    shelf, ends = Shelf(*across), {}
    is_roomy = axis.pitch >= CLOSEST_BLOCKS
    others = [step for step in known if step != current]
    if current in known:
        block = Block(painter, current, down)
        width = max(block.wanted_width, min(axis.pitch - BLOCK_GAP, WIDEST_BLOCK))
        if is_roomy:
            beside = [axis.gap(k).length for k in (current, current + 1) if k < len(axis.xs)]
            width = min(width, 2 * min(beside) - axis.pitch - BLOCK_GAP)
        x = shelf.claim(axis.xs[current], width) or axis.xs[current]
        ends = block.draw(Band(x - width / 2, x + width / 2), shift.of_column(current))
    if is_roomy:
        for step in others:
            width = min(axis.pitch - BLOCK_GAP, WIDEST_BLOCK, 2 * (across.end - axis.xs[step]))
            if at := shelf.claim(axis.xs[step], width):
                span = Band(at - width / 2, at + width / 2)
                Block(painter, step, down).draw(span, shift.of_column(step))
    elif not run.following:
        _tags(painter, shift, shelf, across, down, others)
    elif plan.gutter or down.start:  # or else the columns would have no name
        free = [step for step in others if not shelf.covers(axis.xs[step], column_width(shift))]
        surprise_columns(painter, shift, down, free)
    if plan.gutter or (down.start and run.following and others and not is_roomy):
        _title(painter, plan, down, is_roomy=is_roomy or not others)
    return ends


def _title(painter: Painter, plan: Plan, down: Band, *, is_roomy: bool) -> None:
    run, x = painter.story.run, plan.chain.start + 1
    if not run.model.writes:
        painter.text(
            (x, down.end - BAR_LINE / 2), "tag" if run.classes else "output", anchor="start"
        )
    else:
        title = f"next {painter.story.noun}" if is_roomy else "surprise"
        y = down.start + (BAR_LINE if plan.gutter else -BAR_LINE) / 2
        painter.text((x, y), title, anchor="start")


def _tags(
    painter: Painter, shift: Shift, taken: Shelf, across: Band, down: Band, steps: list[int]
) -> None:
    """Where steps are close, only each one's likeliest class, staggered as the words are."""
    if not painter.story.run.classes:
        return
    lines, axis = max(1, int(down.length // BAR_LINE)), shift.new
    row = WordRow(across, lines, MOST_LABELS, 0)
    for shelf in row.shelves:
        shelf.copy_from(taken)
    for step in steps[:: max(1, -(-painter.story.run.steps // MOST_LABELS))]:
        block = Block(painter, step, down)
        text, _ = fit(block.name(block.classes[0]), LONGEST_NAME, SMALLEST_TEXT)
        if at := row.claim(axis.xs[step], text_width(text, SMALLEST_TEXT), -step % lines):
            with painter.sliding(shift.of_column(step)):
                painter.text((at[0], down.end - (at[1] + 0.5) * BAR_LINE), text, colour="ink")


def _wires(painter: Painter, top: States, y: float) -> None:
    """While the output weighs a state, the weights to its likeliest or its picked class."""
    moment, run = painter.moment, painter.story.run
    if not moment.at_output or len(run.head) > 1 or top.each.cell.backward:
        return
    step, picked = moment.place.step, moment.selection
    product, answer = run.values[run.head[0], "xW", step], run.answers[step - 1]
    if not (picked or moment.fresh(product) or product in moment.beat.flows):
        return
    unit = int(answer.data.argmax())
    if picked and picked.number.value.layer == answer.layer:
        unit = picked.number.column
    column = top.at(step)[top.each.cell.output_name]

    def route(start: Point, end: Point) -> Curve:
        return (*start, end[0], start[1], end[0], start[1], *end)

    x = min(column.x + column.half + GATHER, painter.picture.width - GAP)
    wires(painter, product, column.edge(1), {unit: (round(x), round(y))}, route)


def _both_ways_in(painter: Painter, sides: list[States], pitch: float, y: float) -> None:
    """From the step's two states to its output."""
    run, step = painter.story.run, painter.moment.place.step
    slot = painter.clock.computing(run.into(run.head[0], step))
    for side in sides if pitch >= CLOSEST_BLOCKS else ():
        column = side.at(step)[side.each.cell.output_name]
        start = (column.x + column.half, column.rows.at(LEAVES_AT))
        x = column.x + column.half + 2 * GAP
        painter.wire(piped([start, (x, start[1]), (x, y + GAP)], GAP), "now", PLAIN_WIRE)
        painter.path(arrowhead((x, y), (0, -1)), "now")
        if slot:
            painter.pulse(1, slot)


def _comes_round(painter: Painter, ends: dict[int, Point], word: Point) -> None:
    """The token that was drawn leaves its bar, and lands where the next word stands."""
    story, step = painter.story, painter.moment.beat.step
    place = story.run.following[step - 1].place
    if place_written(story, step) is None:
        return
    slot, start, end = painter.clock.now, ends[place], (word[0], word[1] - LANDING_GAP)
    bow = max(0, min(BOW, painter.picture.width - max(start[0], end[0]) - TOKEN))
    with painter.appearing(slot.begins):
        painter.wire(bowed(start, end, bow), "now", PLAIN_WIRE)
    text, size = fit(painter.step_name(step + 1), LONGEST_NAME, SMALLEST_TEXT + 2, bold=True)
    width = max(TOKEN, round(text_width(text, size, bold=True)) + 2 * GAP)
    x = min(max(end[0], width / 2), painter.picture.width - width / 2)
    way = Slide(slot.begins, slot.arrives, round(start[0] - x, 1), start[1] - end[1], bow=bow)
    with painter.entering(way, slot.begins), painter.leaving(slot.arrives):
        painter.dot((x, end[1]), Size(width, TOKEN, "round" if width == TOKEN else "box"), "now")
        painter.text((x, end[1]), text, size, "paper", face="bold")
