"""The layers outside time: those that read the last state, or all of a feedforward network's."""

from webapp.drawing.canvas import NUMBERED_WIDTH, Size
from webapp.drawing.columns import Band, Column
from webapp.drawing.geometry import across
from webapp.drawing.labels import GAP
from webapp.drawing.typeset import label_width
from webapp.engine.values import Value
from webapp.explain.moment import Moment
from webapp.explain.stage.painter import Painter
from webapp.explain.stage.verdict import answer_column, answer_width, draw_answer, route_to_answer
from webapp.explain.stage.wiring import PLAIN_WIRE, biases, wires

HIDDEN_WIDTH, LARGEST_HEAD_SHARE, WIRES_TO_ANSWER = 70, 0.5, 40
# With this much room, a layer's sums have boxes of their own, and its weights have their symbol.
SPLIT_GAP, LABELLED_GAP, TAGGED_GAP = 190, 84, 100
# A hidden neuron's largest size and its share of the gap between layers, and its sum's box.
LARGEST_HIDDEN, HIDDEN_SHARE, LARGEST_BOX = 46, 0.6, 44
# The least room over a column for its symbol, and between two columns for the biases.
HEADING_ROOM, BIASES_ROOM = 28, 120
WIRES_SHARE = 0.05
# The room for the one vector that the head reads, and for the mean loss of outputs at every step.
BOTH_WIDTH, SUMMARY_WIDTH = 48, 162
BOX_GAP, HEADING_RISE = 12, 16


def head_width(moment: Moment) -> float:
    """The room that a recurrent network's head wants after the last state."""
    width, run = moment.viewport.width, moment.story.run
    if run.every_step:
        return min(SUMMARY_WIDTH, width * LARGEST_HEAD_SHARE / 2)
    hidden = max(0, len(run.head) - 1)
    answer = answer_width(moment) + min(WIRES_TO_ANSWER, width * WIRES_SHARE)
    if run.passes[-1].cell.backward or run.summaries:
        answer += BOTH_WIDTH
    return max(answer, min(answer + hidden * HIDDEN_WIDTH, width * LARGEST_HEAD_SHARE))


def draw_head(
    painter: Painter, before: Column, span: Band, rows: Band, *, wired: bool = True
) -> dict[int, Column]:
    """Draw from the centre of `before` to the end of `span`. Returns each layer's column."""
    run = painter.story.run
    if not run.head:
        return {}
    answer = answer_column(painter, span.end, rows)
    gap = (answer.x - span.start) / len(run.head)
    columns = {}
    for place, layer in enumerate(run.head, 1):
        here = answer
        if layer != run.head[-1]:
            units = list(range(run.width(layer)))
            here = Column.fitted(
                units, span.start + place * gap, rows, gap * HIDDEN_SHARE, LARGEST_HIDDEN
            )
        _layer(painter, layer, before, here, rows, wired=wired or place > 1)
        columns[layer] = before = here
    return columns


def _layer(
    painter: Painter, layer: int, before: Column, here: Column, rows: Band, *, wired: bool
) -> None:
    moment, run = painter.moment, painter.story.run
    a, z = run.signal(layer), run.values.get((layer, "z", 0))
    product, gap, entry = z.inputs[0] if z else a, here.x - before.x, here
    values = [z, a] if z else [a]
    if z and gap >= SPLIT_GAP and here.size.holds_number and not run.recurrent:
        side = min(max(here.size.height - GAP, NUMBERED_WIDTH), LARGEST_BOX)
        entry = here._replace(
            x=here.x - here.half - BOX_GAP - side / 2, size=Size(side, side, "box")
        )
        _activation(painter, a, entry, here)
        painter.neurons([z], entry, ring=moment.fresh(z))
        painter.heading([z], (entry.x, here.rows.start - HEADING_RISE))
        values = [a]
    route = route_to_answer(moment, here) if a is run.output and entry is here else across
    wires(painter, product, before.edge(1), entry.edge(-1), route)
    if a is run.output:
        draw_answer(painter, here, values, rows)
    else:
        tagged = painter.story.focus.ranking(layer) if gap >= TAGGED_GAP else []
        painter.neurons(values, here, ring=any(map(moment.fresh, values)), tagged=tagged)
        widest = max(label_width(moment.heading(held)) for held in [a, *painter.history(*values)])
        if widest + GAP <= gap and here.rows.start >= HEADING_ROOM:
            painter.heading(values, (here.x, here.rows.start - HEADING_RISE))
    weights = moment.symbol(product.inputs[1])
    middle = (before.x + before.half + entry.x - entry.half) / 2
    if (
        wired
        and not moment.beat.step
        and entry.x - before.x >= LABELLED_GAP + label_width(weights)
        and before.rows.start >= HEADING_ROOM
    ):
        top = (before.rows.start + entry.rows.start) / 2 - HEADING_RISE
        painter.maths(
            (
                middle,
                max(
                    rows.start + GAP if run.recurrent else 0,
                    min(top, before.rows.start + HEADING_RISE),
                ),
            ),
            weights,
            painter.colour(product),
        )
    if z and (moment.selection or entry.x - entry.half - before.x - before.half >= BIASES_ROOM):
        biases(painter, z, entry, -1)


def _activation(painter: Painter, a: Value, boxes: Column, circles: Column) -> None:
    """The short wire that takes each sum to its activation, and the gradient back."""
    z = a.inputs[0]
    carried, slot = z, painter.clock.computing(a)
    if gradient := painter.story.gradient(z) if painter.moment.beat.backward else None:
        carried, slot = gradient, painter.clock.computing(gradient)
    for unit, y in boxes.ys.items():
        painter.wire(across((boxes.x, y), (circles.x, y)), "line", PLAIN_WIRE)
        if slot:
            painter.pulse(float(carried.data[painter.story.focus.example, unit]), slot)
