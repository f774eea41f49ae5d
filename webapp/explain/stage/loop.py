"""The folded view: one step and its way back. The new state leaves right, and returns left."""

from webapp.drawing.canvas import Size
from webapp.drawing.geometry import arrowhead, box, line, piped
from webapp.drawing.palette import wire_colour
from webapp.drawing.picture import Face
from webapp.drawing.wording import text_width
from webapp.engine.values import Value, Words
from webapp.explain.stage.chain import nearest_step, steps_read
from webapp.explain.stage.clock import OPENING, Slot
from webapp.explain.stage.columns import Band, Column
from webapp.explain.stage.head import draw_head, head_width
from webapp.explain.stage.painter import Painter
from webapp.explain.stage.plan import BLACKBOARD, Heights, is_blackboard
from webapp.explain.stage.states import held_by, tracks
from webapp.explain.stage.wiring import biases, wires

# The ways back: how many at most, how wide all together, and how far apart at most.
MOST_WAYS, WAYS_WIDTH, WIDEST_WAY, FIRST_WAY = 12, 26, 9, 10
TITLE, FOOT = 22, 13
# On the blackboard: the room for a word beside its input, and for the output.
WORD_ROOM, OUTPUT_ROOM, SMALL_OUTPUT = 58, 50, 36
LARGEST_MEMORY, LARGEST_INPUT = 44, 28
COMPACT_WIRES = 24


def draw_loop(painter: Painter, whole: Band, heights: Heights, *, alone: bool) -> float:
    """Draw it, with the whole head if it is `alone` on the stage. Returns its layer's centre."""
    moment, run = painter.moment, painter.story.run
    span = Band(whole.start, whole.end - head_width(moment) + 14) if alone else whole
    step = nearest_step(painter, moment.place)
    listed = is_blackboard(moment) and span.length >= BLACKBOARD * 0.6
    with_output = listed and not alone and len(run.head) == 1 == run.output.data.shape[1]
    columns = tracks(
        painter,
        heights.rows,
        span.length / (5.5 if listed else 10 if painter.story.cell.diagram.gated else 7),
    )
    half = max(column.half for column in columns.values())
    ways = _ways(columns)
    gap = min(WIDEST_WAY, WAYS_WIDTH / len(ways))
    margin = FIRST_WAY + gap * (len(ways) - 1) + half
    right = span.end - margin - (OUTPUT_ROOM if with_output else 0)
    left = span.start + (max(margin, WORD_ROOM + LARGEST_INPUT / 2) if listed else margin)
    state = {name: column.at(right) for name, column in columns.items()}
    memory = {name: column.at(left) for name, column in columns.items()}
    output_name = moment.shown_pass.cell.output_name
    if listed:
        memory[output_name] = _blackboard(painter, step, state[output_name], left, heights)
    else:
        _compact(painter, step, memory, state, heights.words)
    top = min(column.rows.start for column in (*memory.values(), *state.values()))
    gap_above = min(gap, (top - TITLE - FIRST_WAY) / len(ways))
    _ways_back(painter, step, (memory, state), ways, top, (gap, gap_above))
    _neurons(painter, step, memory, state)
    title_y = max(TITLE / 2, top - FIRST_WAY - gap_above * len(ways) - TITLE / 2)
    painter.text(((left + right) / 2, title_y), "one layer, one loop", 14, room=span.length)
    if alone:
        draw_head(painter, state[output_name], Band(right, whole.end), heights.rows)
    elif with_output:
        _output(painter, state[output_name], span.end - SMALL_OUTPUT / 2 - 4)
    return right


def _ways(columns: dict[str, Column]) -> list[tuple[str, int]]:
    """The units that are drawn going round, from top to bottom: all, or evenly chosen ones."""
    units = [(name, unit) for name, column in columns.items() for unit in column.ys]
    stride = max(1.0, (len(units) - 1) / (MOST_WAYS - 1))
    return [units[round(k * stride)] for k in range(min(len(units), MOST_WAYS))]


def _goes_round(painter: Painter, step: int) -> bool:
    """Whether this motion begins with the last state going round to be the memory."""
    beat = painter.moment.beat
    return bool(painter.clock.comes_from) and beat.step == step > 1 and not beat.backward


def _ways_back(
    painter: Painter,
    step: int,
    ends: tuple[dict[str, Column], dict[str, Column]],
    ways: list[tuple[str, int]],
    top: float,
    gaps: tuple[float, float],
) -> None:
    """Each is coloured by the memory that came round it."""
    (memory, state), (gap, gap_above) = ends, gaps
    for k, (name, unit) in enumerate(ways):
        (x, y), (X, Y) = state[name].edge(1)[unit], memory[name].edge(-1)[unit]
        out, over = FIRST_WAY + k * gap, top - FIRST_WAY - k * gap_above
        corners = [(x, y), (x + out, y), (x + out, over), (X - out, over), (X - out, Y), (X, Y)]
        amount = float(held_by(painter, name, step - 1)[-1].data[0, unit])
        width = round(max(1, min(gap, 6) * (0.3 + 0.45 * min(1, abs(amount)))), 1)
        painter.wire(piped(corners, out + 6), wire_colour(amount), width, 0.8)
        if _goes_round(painter, step):
            painter.pulse(amount, Slot(0, OPENING))
        if gap_above >= WIDEST_WAY * 0.6 or k == len(ways) // 2:
            painter.path(
                arrowhead(((x + X) / 2 - 5, over), (-1, 0), 9),
                "ink" if gap_above < WIDEST_WAY * 0.6 else wire_colour(amount),
            )


def _neurons(
    painter: Painter, step: int, memory: dict[str, Column], state: dict[str, Column]
) -> None:
    goes_round = _goes_round(painter, step)
    for name, column in state.items():
        last = held_by(painter, name, step - 1)[-1]
        if goes_round:
            with painter.leaving(OPENING - 0.15):
                painter.cells(held_by(painter, name, step - 2)[-1], memory[name].cells())
            with painter.leaving(0.1):
                painter.cells(last, column.cells())
        with painter.appearing(OPENING - 0.2 if goes_round else None):
            painter.neurons([last], memory[name])
        values = held_by(painter, name, step)
        with painter.appearing(0.05 if goes_round else None):
            painter.neurons(values, column, ring=painter.here(values[-1]))


def _products(painter: Painter, step: int) -> tuple[Value, Value]:
    """A simple cell's product with the input, and its product with the memory."""
    layer, total = painter.moment.shown_pass.layer, painter.story.cell.diagram.total
    word, memory, _ = painter.story.run.values[layer, total, step].inputs
    return word, memory


def _blackboard(painter: Painter, step: int, state: Column, x: float, heights: Heights) -> Column:
    """The memory over the inputs, and every wire from both. Returns the memory's column."""
    word, remembered = _products(painter, step)
    entering = word.inputs[0]
    units, inputs = list(state.ys), list(range(entering.matrix().shape[1]))
    top = TITLE + FIRST_WAY + len(units) * min(WIDEST_WAY, WAYS_WIDTH / len(units))
    room = heights.words.end - top - 2 * FOOT
    memory_height = room * 1.55 * len(units) / (1.55 * len(units) + len(inputs))
    memory = Column.fitted(
        units, x, Band(top, top + memory_height), state.size.width / 0.86 + 1, LARGEST_MEMORY
    )
    painter.text((x, memory.rows.end + FOOT - 2), "memory")
    below = Band(top + memory_height + 2 * FOOT - 4, heights.words.end - 2)
    column = Column.fitted(
        inputs,
        x,
        below,
        LARGEST_MEMORY,
        LARGEST_INPUT if isinstance(entering, Words) else LARGEST_MEMORY,
    )
    wires(painter, remembered, memory.edge(1), state.edge(-1))
    wires(painter, word, column.edge(1), state.edge(-1))
    painter.neurons([entering], column)
    if isinstance(entering, Words):
        vocabulary = painter.story.run.model.lexicon.vocabulary
        for unit, (edge, y) in column.edge(-1).items():
            hot = unit == entering.ids[0] and painter.moment.known(entering)
            face: Face = "bold" if hot else "plain"
            colour, size = "now" if hot else "muted", 15 if column.pitch >= 18 else 13
            painter.text(
                (edge - 6, y),
                vocabulary[unit],
                size,
                colour,
                anchor="end",
                face=face,
                room=WORD_ROOM - 6,
            )
    painter.text((state.x + 8, state.rows.end + FOOT + 2), "hidden state")
    if painter.moment.selection and painter.moment.selection.is_weight:
        biases(painter, held_by(painter, "h", step)[-1].inputs[0], state, -1)
    return memory


def _compact(
    painter: Painter, step: int, memory: dict[str, Column], state: dict[str, Column], words: Band
) -> None:
    """Wires or the cell's box between the two, and the word coming up from below."""
    story = painter.story
    before, after = (list(side.values()) for side in (memory, state))
    left, right = before[0].x + before[0].half, after[0].x - after[0].half
    rows, x = Band(before[0].rows.start, before[-1].rows.end), after[0].x
    if story.cell.diagram.gated:
        x = (left + right) / 2
        for column in before:
            for y in column.ys.values() if column.size.form == "round" else [column.rows.middle]:
                painter.panel(line((left, y), (right, y)), "", "hair")
        width = min(right - left - 4, 48)
        painter.path(
            box(x - width / 2, rows.start, width, rows.length, 8),
            "paper",
            "now" if painter.moment.beat.step else "line",
        )
        if text_width(story.cell.title, 13) <= width:
            painter.text((x, rows.middle), story.cell.title, colour="ink")
    else:
        wires(
            painter,
            _products(painter, step)[1],
            before[0].edge(1),
            after[0].edge(-1),
            most=COMPACT_WIRES,
        )
        painter.text((max(before[0].x, WORD_ROOM / 2), rows.end + FOOT + 2), "memory")
    tip = rows.end + 4
    painter.path(
        line((x, tip + 4), (x, words.end - 30)) + arrowhead((x, tip), (0, -1), 6), "line", "line"
    )
    word = story.words[step - 1].word if story.words else f"t = {step}"
    if not steps_read(painter):
        word = "word" if story.words else "row"
    colour = "now" if painter.moment.beat.step else "muted"
    painter.text((x, words.end - 15), word, 18, colour, face="bold", room=min(2 * x, 100))


def _output(painter: Painter, state: Column, x: float) -> None:
    run = painter.story.run
    column = Column(
        x, {0: round(state.rows.middle)}, Size(SMALL_OUTPUT, SMALL_OUTPUT), SMALL_OUTPUT
    )
    wires(painter, run.output.inputs[0].inputs[0], state.edge(1), column.edge(-1))
    painter.neurons([run.output], column)
    painter.text((x, column.rows.end + FOOT), "output")
