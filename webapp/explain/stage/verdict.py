"""The last layer, and what it means: one large neuron for two classes, and bars for more."""

from collections.abc import Sequence

from webapp import limits
from webapp.drawing.canvas import SMALLEST_TEXT, Size
from webapp.drawing.columns import Band, Cell, Column
from webapp.drawing.geometry import across, box
from webapp.drawing.key import KEY_HEIGHT, WIDE_STAGE
from webapp.drawing.labels import apart
from webapp.drawing.picture import Curve, Point, Slide
from webapp.drawing.wording import number, text_width
from webapp.engine.values import Value
from webapp.explain.answers import (
    DETAIL_SIZE,
    LINE,
    VERDICT_SIZE,
    draw_judged,
    verdict_colour,
    verdict_lines,
    write_verdict,
)
from webapp.explain.moment import Moment
from webapp.explain.stage.painter import TAG_ROOM, Painter
from webapp.explain.stage.wiring import Route
from webapp.explain.verdicts import verdict
from webapp.models.address import address

ANSWER, NARROW_ANSWER, BARS, NARROW_BARS = 136, 78, 190, 112
LARGEST_ANSWER, SMALLEST_ANSWER, CLASS_NEURON = 76, 36, 38
# Of the answer's width: a lone neuron's share, and each of several's.
LONE_SHARE, SEVERAL_SHARE = 0.66, 0.55
VIEW_BUTTON_HEIGHT = 28
SCORE = Size(50, 20, "box")
# A verdict swells from this share of its size.
GROWING_SECONDS, GROWS_FROM = 0.35, 0.3
TALLEST_BAR, LOWEST_BAR, BAR_PADDING = 22, 12, 3
# Bars this long have room for their percentages, of which the least is written from here.
NUMBERED_BARS, LEAST_SHARE, LARGEST_SHARE = 115, 0.005, 0.99
# From this height the rows have room for the score over the answer, and the details under it.
ROOMY_ROWS = 130
# Wires turn so many times further from a lone output than its words reach past it.
EARLY_TURN = 3
# Of more outputs than a hidden layer can have, only so many are drawn.
LIKELIEST_OF_MANY = 10


def _has_bars(moment: Moment) -> bool:
    run = moment.story.run
    return bool(run.head) and run.classes == run.output.data.shape[1] > 1


def answer_width(moment: Moment) -> float:
    """The room that the last layer takes, with its words."""
    wide = moment.viewport.width >= WIDE_STAGE
    if _has_bars(moment):
        return BARS if wide else NARROW_BARS
    return ANSWER if wide else NARROW_ANSWER


def answer_column(painter: Painter, right: float, rows: Band) -> Column:
    """Where the last layer's neurons stand."""
    width, output = answer_width(painter.moment), painter.story.run.output
    most = limits.LISTED_UNITS if output.data.shape[1] <= limits.LISTED_UNITS else LIKELIEST_OF_MANY
    units = painter.moment.units(output.layer, most)
    if _has_bars(painter.moment):
        column = Column.fitted(units, 0, Band(rows.start, rows.end - LINE), width / 4, CLASS_NEURON)
        return column.at(right - width + column.half)
    if len(units) > 1:
        return Column.fitted(units, right - width / 2 - TAG_ROOM / 4, rows, width * SEVERAL_SHARE)
    diameter = int(max(SMALLEST_ANSWER, min(LARGEST_ANSWER, rows.length / 3, width * LONE_SHARE)))
    y = rows.middle - (LINE / 3 if rows.length >= ROOMY_ROWS else LINE)
    if painter.picture.one_view:
        y = max(y, VIEW_BUTTON_HEIGHT + diameter / 2)
    return Column(right - width / 2, {0: round(y)}, Size(diameter, diameter), diameter)


def route_to_answer(moment: Moment, column: Column) -> Route:
    """A lone output's words are wider than it is, so its wires turn early to pass them."""
    if len(column.ys) > 1:
        return across
    overhang = answer_width(moment) / 2 - column.half

    def route(start: Point, end: Point) -> Curve:
        (x, y), (X, Y) = start, end
        turn = round(max(x, min((x + X) / 2, X - EARLY_TURN * overhang)))
        return (round(x), y, turn, y, turn, Y, round(X), Y)

    return route


def draw_answer(painter: Painter, column: Column, values: Sequence[Value], rows: Band) -> None:
    """`values` are the last layer's sum, unless that has a box of its own, and its output."""
    output = values[-1]
    if _has_bars(painter.moment):
        painter.neurons(values, column, ring=painter.here(output))
        _bars(painter, column, output)
    elif len(column.ys) > 1:
        has_room = column.x + column.half + TAG_ROOM <= painter.picture.width
        tagged = painter.story.focus.ranking(output.layer) if has_room else []
        painter.neurons(values, column, ring=painter.here(output), tagged=tagged)
        painter.heading(values, (column.x, max(LOWEST_BAR, column.rows.start - LINE)))
    else:
        _lone_output(painter, column, values, roomy=rows.length >= ROOMY_ROWS)


def _lone_output(painter: Painter, column: Column, values: Sequence[Value], *, roomy: bool) -> None:
    story, output, width = painter.story, values[-1], answer_width(painter.moment)
    at, over, under = (
        (column.x, y) for y in (column.ys[0], column.rows.start - LINE, column.rows.end + LINE)
    )
    if roomy and len(values) > 1:
        _score(painter, values[0], over)
        if width >= ANSWER:
            painter.heading([output], (column.x + column.half + LINE / 2, column.rows.start))
    elif roomy:
        painter.heading(values, over)
    lines = verdict_lines(story.prediction, story.run.model.class_name, width - 2)
    if story.prediction.is_judgement and not roomy:
        lines.pop()

    def draw(held: Value | None) -> None:
        if held is None:
            painter.cells(output, column.cells(), ring=painter.here(output), empty=True)
            painter.text(at, "?", VERDICT_SIZE)
            painter.text(under, "answer" if story.run.classes else "output", DETAIL_SIZE)
        elif held is output and story.run.classes:
            with painter.sliding(_growing(painter, output, at)):
                draw_judged(
                    painter,
                    story.prediction,
                    at,
                    column.size,
                    address(output, story.focus.example, 0),
                )
            write_verdict(painter, lines, under, width - 2)
        else:
            painter.cells(held, column.cells(), ring=painter.here(output))

    painter.in_turn([output], draw)
    if roomy:
        _loss(painter, (column.x, under[1] + len(lines) * LINE + 2))


def _growing(painter: Painter, output: Value, centre: Point) -> Slide | None:
    arrives = painter.arrival(output)
    if arrives is None:
        return None
    return Slide.growing(arrives, arrives + GROWING_SECONDS, centre, GROWS_FROM)


def _score(painter: Painter, z: Value, at: Point) -> None:
    """The sum has a tag of its own, so that the neuron never shows anything but the output."""

    def draw(held: Value | None) -> None:
        if held:
            painter.cells(held, [Cell(0, at, SCORE)], ring=painter.moment.fresh(held))
            painter.text((at[0], at[1] - SCORE.height), "score" if held is z else "error")

    painter.in_turn([z], draw)


def _loss(painter: Painter, at: Point) -> None:
    loss = painter.story.loss
    if (
        loss
        and painter.moment.known(loss)
        and at[1] < painter.picture.height - KEY_HEIGHT - LINE / 2
    ):
        with painter.appearing(painter.arrival(loss)):
            painter.text(at, f"loss {number(loss.data.item())}", DETAIL_SIZE, "now", face="bold")


def _bars(painter: Painter, column: Column, output: Value) -> None:
    """Beside each class that has room: its name, over a bar as long as its probability."""
    prediction, known = painter.story.prediction, painter.moment.known(output)
    span = Band(column.x + column.half + BAR_PADDING, painter.picture.width - 1)
    share_room = 0.0
    if span.length >= NUMBERED_BARS:
        share_room = text_width("100%", SMALLEST_TEXT, bold=True) + 2 * BAR_PADDING
    units = list(column.ys)
    if known:
        units.sort(key=lambda unit: -prediction.probabilities[unit])
    for unit in apart(((unit, column.ys[unit]) for unit in units), LOWEST_BAR):
        name, room = (
            painter.story.run.model.class_name(unit),
            span.length - share_room - BAR_PADDING,
        )
        painter.text(
            (span.start + BAR_PADDING, column.ys[unit]),
            name,
            colour="ink",
            anchor="start",
            room=room,
        )
        if known and prediction.is_judgement:
            _bar(painter, column, unit, span, numbered=bool(share_room))
    if known:
        at = (span.middle - column.half, column.rows.end + LINE + 2)
        with painter.appearing(painter.arrival(output)):
            write_verdict(
                painter,
                [(verdict(prediction), VERDICT_SIZE, verdict_colour(prediction))],
                at,
                span.length,
            )


def _bar(painter: Painter, column: Column, unit: int, span: Band, *, numbered: bool) -> None:
    p, y = painter.story.prediction.probabilities[unit], column.ys[unit]
    height = min(TALLEST_BAR, max(column.pitch - 2, LOWEST_BAR))
    arrives, growing = painter.arrival(painter.story.run.output), None
    if arrives is not None:
        growing = Slide.growing(arrives, arrives + GROWING_SECONDS, (span.start, 0))._replace(sy=1)
    with painter.entering(growing, arrives):
        painter.panel(
            box(span.start, y - height / 2, max(2, span.length * p), height, BAR_PADDING), "p4"
        )
    if numbered and p >= LEAST_SHARE:
        with painter.appearing(arrives):
            share = f"{min(p, LARGEST_SHARE):.0%}"
            painter.text(
                (span.end - BAR_PADDING, y), share, colour="ink", anchor="end", face="bold"
            )
