"""The folded view: one step and its way back. The new state leaves right, and returns left."""

from typing import NamedTuple

from webapp.drawing.canvas import SMALLEST_TEXT, Size
from webapp.drawing.columns import Band, Column
from webapp.drawing.geometry import arrowhead, box, line
from webapp.drawing.loop import FIRST_WAY, going_round, way_gap, ways_back, ways_room
from webapp.drawing.palette import wire_colour
from webapp.drawing.picture import FADE_SECONDS, Curve, Face
from webapp.drawing.wording import text_width
from webapp.engine.values import Value, Words
from webapp.explain.script.phrases import reads_input
from webapp.explain.stage.bars import Block
from webapp.explain.stage.clock import LANDING, OPENING, Slot
from webapp.explain.stage.head import draw_head, head_width
from webapp.explain.stage.painter import Painter
from webapp.explain.stage.plan import BAR_LINE, Heights, is_blackboard
from webapp.explain.stage.states import held_by, total_at, tracks
from webapp.explain.stage.verdict import VIEW_BUTTON_HEIGHT
from webapp.explain.stage.wiring import biases, wires
from webapp.explain.story import PADDING

TITLE, TITLE_SIZE, FOOT = 22, 14, 14
# A neuron's share of the loop's width: on the blackboard, in a simple cell, and beside a gated one.
BLACKBOARD_NEURON, SIMPLE_NEURON, GATED_NEURON = 0.21, 0.14, 0.1
# A way back is this share of the gap between ways wide, and so much more when it carries ±1.
WIDEST_GAP, EMPTY_WAY, FULL_WAY, WAY_OPACITY = 6, 0.3, 0.45, 0.9
# On the blackboard: its least width, and the room for a word beside its input and for the output.
NARROWEST_BLACKBOARD, WORD_ROOM, OUTPUT_ROOM, SMALL_OUTPUT = 228, 58, 50, 36
LARGEST_MEMORY, LARGEST_WORD_INPUT, INPUT_SIZE = 44, 28, 15
# A unit of the memory gets this many times the height of an input.
MEMORY_WEIGHT = 1.55
BARS = 4
COMPACT_WIRES, WIDEST_CELL, WORD_SIZE, WIDEST_WORD = 24, 48, 18, 100


class Ends(NamedTuple):
    """The columns of each state, by its name."""

    memory: dict[str, Column]
    state: dict[str, Column]


def draw_loop(painter: Painter, whole: Band, heights: Heights, *, alone: bool) -> float:
    """Draw it, with the whole head if it is `alone` on the stage. Returns its layer's centre."""
    moment, run = painter.moment, painter.story.run
    span = Band(whole.start, whole.end - head_width(moment) + FOOT) if alone else whole
    step, name = painter.nearest_step(moment.place), moment.shown_pass.cell.output_name
    listed = is_blackboard(moment) and span.length >= NARROWEST_BLACKBOARD
    feeds_head = painter.story.course.follows(moment.shown_pass.layer) and not run.summaries
    with_output = listed and not alone and len(run.passes) == 1 and feeds_head
    with_output = with_output and len(run.head) == 1 == run.output.data.shape[1]
    ends = _ends(
        painter,
        Band(span.start, span.end - OUTPUT_ROOM) if with_output else span,
        heights.rows,
        listed=listed,
    )
    state = ends.state[name]
    if listed:
        ends.memory[name] = _blackboard(painter, step, state, ends.memory[name].x, heights)
    else:
        _compact(painter, step, ends, heights.words)
    top = _ways_back(painter, step, ends)
    _neurons(painter, step, ends)
    at = ((ends.memory[name].x + state.x) / 2, max(TITLE, top) - TITLE / 2)
    title = "one layer, one loop"
    if len(run.passes) > 1:
        title = painter.story.layer_title(moment.shown_pass.layer)
    painter.text(at, title, TITLE_SIZE, room=span.length)
    if alone and painter.story.outputs_in_time:
        _bars(painter, step, Band(span.end + FOOT / 2, whole.end), heights.rows)
    elif alone and feeds_head:
        draw_head(painter, state, Band(state.x, whole.end), heights.rows)
    elif with_output:
        _output(painter, state, span.end - OUTPUT_ROOM / 2 + 3)
    return state.x


def _bars(painter: Painter, step: int, across: Band, rows: Band) -> None:
    """Beside the loop, the bars of the step that it is at."""
    if painter.moment.known(painter.story.run.answers[step - 1]):
        top = max(VIEW_BUTTON_HEIGHT, rows.middle - BARS / 2 * BAR_LINE)
        Block(painter, step, Band(top, top + BARS * BAR_LINE)).draw(across, None)


def _ends(painter: Painter, span: Band, rows: Band, *, listed: bool) -> Ends:
    """The memory and the state, as far apart as the ways back allow."""
    share = GATED_NEURON if painter.moment.cell.diagram.gated else SIMPLE_NEURON
    if listed:
        share = BLACKBOARD_NEURON
    columns = tracks(painter, painter.moment.shown_pass, rows, span.length * share)
    margin = ways_room(len(_ways(columns))) + max(column.half for column in columns.values())
    left = span.start + (max(margin, WORD_ROOM + LARGEST_WORD_INPUT / 2) if listed else margin)
    return Ends(
        *(
            {name: column.at(x) for name, column in columns.items()}
            for x in (left, span.end - margin)
        )
    )


def _ways(columns: dict[str, Column]) -> list[tuple[str, int]]:
    units = [(name, unit) for name, column in columns.items() for unit in column.ys]
    return [units[place] for place in going_round(len(units))]


def _goes_round(painter: Painter, step: int) -> bool:
    """Whether this motion begins with the last state going round to be the memory."""
    each = painter.moment.shown_pass
    return bool(each.previous(step)) and painter.clock.enters(each.layer, step)


def _held(painter: Painter, name: str, step: int, back: int = 0) -> list[Value]:
    """What a state of the pass in view holds at a step, or so many steps before it."""
    each = painter.moment.shown_pass
    for _ in range(back):
        step = each.previous(step)
    return held_by(painter, each.layer, name, step)


def _ways_back(painter: Painter, step: int, ends: Ends) -> float:
    """Each leaves in its state's colour, and returns in the memory's. Returns how high they go."""
    ways, is_cut = _ways(ends.state), painter.story.recipe.cut
    top = min(column.rows.start for side in ends for column in side.values())
    gap = way_gap(len(ways))
    gap_above = min(gap, (top - TITLE - FIRST_WAY) / len(ways))
    points = [
        (ends.state[name].edge(1)[unit], ends.memory[name].edge(-1)[unit]) for name, unit in ways
    ]

    def draw(curve: Curve, amount: float) -> None:
        width = min(gap, WIDEST_GAP) * (EMPTY_WAY + FULL_WAY * min(1, abs(amount)))
        painter.wire(curve, wire_colour(amount), round(max(1, width), 1), WAY_OPACITY)

    for (name, unit), way in zip(ways, ways_back(points, top, gap_above), strict=True):
        memory, state = _held(painter, name, step, back=1)[-1], _held(painter, name, step)[-1]
        if is_cut:
            draw(way.whole, 0)
            continue
        amount, arrives = (
            float(memory.data[0, unit]),
            painter.arrival(*_held(painter, name, step)),
        )
        painter.wire(way.whole, "line", 1, WAY_OPACITY)
        if _goes_round(painter, step):
            painter.pulse(amount, Slot(0, OPENING))
        draw(way.home, amount)
        if painter.moment.known(state):
            with painter.appearing(arrives):
                draw(way.out, float(state.data[0, unit]))
        if way.arrow:
            painter.path(way.arrow, "ink")
    highest = top - FIRST_WAY - gap_above * len(ways)
    if is_cut:
        (right, _), (left, _) = points[0]
        middle, height = (left + right) / 2, top - highest - FIRST_WAY / 2
        painter.path(box(middle - FOOT, highest, 2 * FOOT, height, 0), "page")
        painter.text((middle, highest + height / 2), "cut", colour="alarm", face="bold")
    return highest


def _neurons(painter: Painter, step: int, ends: Ends) -> None:
    """As the last state goes round, it leaves the layer and takes the old memory's place."""
    for name, column in ends.state.items():
        # Many small units would cost more to draw twice than their fading is worth.
        goes_round = _goes_round(painter, step) and column.size.holds_number
        last, values = _held(painter, name, step, back=1)[-1], _held(painter, name, step)
        if goes_round:
            with painter.leaving(OPENING - FADE_SECONDS):
                painter.cells(_held(painter, name, step, back=2)[-1], ends.memory[name].cells())
            with painter.leaving(LANDING):
                painter.cells(last, column.cells())
        with painter.appearing(OPENING - FADE_SECONDS if goes_round else None):
            painter.neurons([last], ends.memory[name])
        with painter.appearing(LANDING if goes_round else None):
            painter.neurons(values, column, ring=painter.here(values[-1]))


def _blackboard(painter: Painter, step: int, state: Column, x: float, heights: Heights) -> Column:
    """The memory over the inputs, and every wire from both. Returns the memory's column."""
    total = total_at(painter, painter.moment.shown_pass.layer, step)
    word, remembered, _ = total.inputs
    entering = word.inputs[0]
    units, places = list(state.ys), list(range(entering.matrix().shape[1]))
    top, bottom = TITLE + ways_room(len(units)) + FIRST_WAY, heights.words.end - 2
    share = MEMORY_WEIGHT * len(units) / (MEMORY_WEIGHT * len(units) + len(places))
    split = top + (bottom - top - 2 * FOOT) * share
    memory = Column.fitted(
        units, x, Band(top, split), WORD_ROOM, min(LARGEST_MEMORY, state.size.width)
    )
    largest = LARGEST_WORD_INPUT if isinstance(entering, Words) else LARGEST_MEMORY
    inputs = Column.fitted(places, x, Band(split + 2 * FOOT, bottom), WORD_ROOM, largest)
    wires(painter, remembered, memory.edge(1), state.edge(-1))
    wires(painter, word, inputs.edge(1), state.edge(-1))
    painter.neurons([entering], inputs)
    if isinstance(entering, Words):
        _vocabulary(painter, entering, inputs)
    painter.text((x, memory.rows.end + FOOT), "memory")
    painter.text((state.x + FIRST_WAY, state.rows.end + FOOT), "hidden state")
    if painter.moment.selection and painter.moment.selection.is_weight:
        biases(painter, total, state, -1)
    return memory


def _vocabulary(painter: Painter, entering: Words, inputs: Column) -> None:
    lexicon = painter.story.run.model.lexicon
    size, room = INPUT_SIZE if inputs.pitch > WORD_SIZE else SMALLEST_TEXT, WORD_ROOM - WIDEST_GAP
    for unit, (edge, y) in inputs.edge(-1).items():
        hot = unit == entering.ids[0] and painter.moment.known(entering)
        face: Face = "bold" if hot else "plain"
        at, colour = (edge - WIDEST_GAP, y), "now" if hot else "muted"
        painter.text(at, lexicon.shown(unit), size, colour, anchor="end", face=face, room=room)


def _compact(painter: Painter, step: int, ends: Ends, words: Band) -> None:
    """Wires or the cell's box between the two, and the word coming up from below."""
    before, after = (list(side.values()) for side in ends)
    rows, x = Band(before[0].rows.start, before[-1].rows.end), after[0].x
    if painter.moment.cell.diagram.gated:
        between = Band(before[0].x + before[0].half, after[0].x - after[0].half)
        _cell_box(painter, before, between, rows)
        x = between.middle
    else:
        remembered = total_at(painter, painter.moment.shown_pass.layer, step).inputs[1]
        wires(painter, remembered, before[0].edge(1), after[0].edge(-1), most=COMPACT_WIRES)
        painter.text((max(before[0].x, WORD_ROOM / 2), rows.end + FOOT), "memory")
    tip, y = rows.end + WIDEST_GAP / 2, words.end - FOOT
    arrow = line((x, tip + WIDEST_GAP), (x, y - FOOT)) + arrowhead((x, tip), (0, -1), WIDEST_GAP)
    painter.path(arrow, "line", "line")
    word = painter.step_name(step) if painter.steps_read else "input"
    if painter.moment.beat.phase.name == PADDING:
        word = "padding"
    if not reads_input(painter.moment):
        word = "from below"
    colour = "now" if painter.moment.beat.step else "muted"
    painter.text((x, y), word, WORD_SIZE, colour, face="bold", room=min(2 * x, WIDEST_WORD))


def _cell_box(painter: Painter, columns: list[Column], between: Band, rows: Band) -> None:
    for column in columns:
        for y in column.ys.values() if column.size.form == "round" else [column.rows.middle]:
            painter.panel(line((between.start, y), (between.end, y)), "", "hair")
    width, title = min(between.length - WIDEST_GAP, WIDEST_CELL), painter.moment.cell.title
    outline = box(between.middle - width / 2, rows.start, width, rows.length)
    painter.path(outline, "paper", "now" if painter.moment.beat.step else "line")
    if text_width(title, SMALLEST_TEXT) <= width:
        painter.text((between.middle, rows.middle), title, colour="ink")


def _output(painter: Painter, state: Column, x: float) -> None:
    output, size = painter.story.run.output, Size(SMALL_OUTPUT, SMALL_OUTPUT)
    column = Column(x, {0: round(state.rows.middle)}, size, SMALL_OUTPUT)
    wires(painter, output.inputs[0].inputs[0], state.edge(1), column.edge(-1))
    painter.neurons([output], column)
    painter.text((x, column.rows.start - FOOT), "output")
