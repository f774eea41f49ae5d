"""The last layer, and what it means: one large neuron for two classes, and bars for more."""

from collections.abc import Sequence

from webapp.drawing.canvas import Size
from webapp.drawing.geometry import box
from webapp.drawing.labels import apart
from webapp.drawing.picture import Face, Point, Slide
from webapp.drawing.wording import number, percent, text_width
from webapp.engine.values import Value
from webapp.explain.moment import Moment
from webapp.explain.stage.columns import Band, Cell, Column
from webapp.explain.stage.key import KEY_HEIGHT, WIDE_STAGE
from webapp.explain.stage.painter import TAG, TAG_ROOM, Painter
from webapp.explain.verdicts import verdict
from webapp.models.address import address
from webapp.runs.predictions import Prediction, Standing

ANSWER, NARROW_ANSWER, BARS, NARROW_BARS = 136, 78, 190, 112
LARGEST_ANSWER, SMALLEST_ANSWER, CLASS_NEURON = 76, 36, 38
VERDICT_SIZE, LINE, BAR = 22, 18, 17
GROWING_SECONDS = 0.35
# From this height the rows have room for the score over the answer, and the details under it.
ROOMY_ROWS = 130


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
    width, units = answer_width(painter.moment), list(range(painter.story.run.output.data.shape[1]))
    if _has_bars(painter.moment):
        column = Column.fitted(units, 0, Band(rows.start, rows.end - LINE), width / 4, CLASS_NEURON)
        return column.at(right - width + column.half)
    if len(units) > 1:
        return Column.fitted(units, right - width / 2 - TAG_ROOM / 4, rows, width * 0.55)
    diameter = int(max(SMALLEST_ANSWER, min(LARGEST_ANSWER, rows.length / 3, width * 0.66)))
    y = rows.middle - (6 if rows.length >= ROOMY_ROWS else LINE)
    return Column(right - width / 2, {0: round(y)}, Size(diameter, diameter), diameter)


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
        painter.heading(values, (column.x, max(12, column.rows.start - LINE)))
    else:
        _lone_output(painter, column, values, roomy=rows.length >= ROOMY_ROWS)


def _colour(prediction: Prediction) -> str:
    """The verdict's own colours. Its word always stands beside them."""
    if not prediction.is_judgement:
        return "muted"
    if prediction.side is None:
        return "ink"
    return "no" if prediction.is_binary and not prediction.favoured else "yes"


def _lone_output(painter: Painter, column: Column, values: Sequence[Value], *, roomy: bool) -> None:
    story, moment, output = painter.story, painter.moment, values[-1]
    at = (column.x, column.ys[0])
    width, y = answer_width(moment), column.rows.end + LINE - 2
    if len(values) > 1 and roomy:
        _score(painter, values[0], (column.x, column.rows.start - LINE))
        if width >= ANSWER:
            painter.heading([output], (column.x + column.half + 8, column.rows.start + 4))
    elif roomy:
        painter.heading(values, (column.x, column.rows.start - LINE))
    lines = _verdict_lines(painter, width, roomy=roomy)

    def draw(held: Value | None) -> None:
        if held is None:
            painter.cells(output, column.cells(), ring=painter.here(output), empty=True)
            painter.text(at, "?", VERDICT_SIZE)
            painter.text((column.x, y), "answer" if story.run.classes else "output", 14)
        elif held is output and story.run.classes:
            _judged(painter, column, output)
            for k, (text, size, colour) in enumerate(lines):
                face: Face = "plain" if colour == "muted" and k else "bold"
                painter.text(
                    (column.x, y + 2 + k * LINE + min(k, 1) * 2),
                    text,
                    size,
                    colour,
                    face=face,
                    room=width - 2,
                )
        else:
            painter.cells(held, column.cells(), ring=painter.here(output))

    painter.in_turn([output], draw)
    if roomy:
        _loss(painter, (column.x, y + len(lines) * LINE + 6))


def _verdict_lines(painter: Painter, width: float, *, roomy: bool) -> list[tuple[str, int, str]]:
    """The verdict, on two lines if need be, and how sure it is, with sizes and colours."""
    prediction = painter.story.prediction
    words, colour = verdict(prediction), _colour(prediction)
    lines = [(words, VERDICT_SIZE, colour)]
    if text_width(words, 15, bold=True) > width:
        lines = [(part, 16, colour) for part in words.split(" ", 1)]
    if prediction.is_judgement and roomy:
        chance = percent(prediction.probabilities[prediction.favoured])
        name = painter.story.run.model.class_name(prediction.favoured)
        how = "sure" if prediction.standing is Standing.SURE else name
        fits = text_width(f"{chance} {how}", 13) <= width - 2
        lines.append((f"{chance} {how}" if fits else chance, 14, "muted"))
    return lines


def _judged(painter: Painter, column: Column, output: Value) -> None:
    """A verdict fills its neuron with its own colour, and swells as it comes."""
    prediction, example = painter.story.prediction, painter.story.focus.example
    at, arrives = (column.x, column.ys[0]), painter.arrival(output)
    growing = None
    if arrives is not None:
        small = 0.3
        dx, dy = (round(place * (1 - small), 1) for place in at)
        growing = Slide(
            round(arrives, 2), round(arrives + GROWING_SECONDS, 2), dx, dy, small, small
        )
    sure, colour = prediction.standing is Standing.SURE, _colour(prediction)
    picked = painter.moment.selection and painter.moment.selection.number.value is output
    fill, ink = (colour, "paper") if sure else ("wash", "ink")
    size = round(min(VERDICT_SIZE, column.size.width / 2.7))
    with painter.sliding(growing):
        painter.dot(
            at, column.size, fill, "now" if picked else colour, 2.5, address(output, example, 0)
        )
        painter.text(at, number(float(output.data[example, 0])), size, ink, face="bold")


def _score(painter: Painter, z: Value, at: Point) -> None:
    """The sum has a tag of its own, so that the neuron never shows anything but the output."""

    def draw(held: Value | None) -> None:
        if held:
            painter.cells(
                held,
                [Cell(0, at, TAG._replace(width=TAG_ROOM, height=20))],
                ring=painter.moment.fresh(held),
            )
            painter.text((at[0], at[1] - LINE - 1), "score" if held is z else "error")

    painter.in_turn([z], draw)


def _loss(painter: Painter, at: Point) -> None:
    loss = painter.story.loss
    if (
        loss
        and painter.moment.known(loss)
        and at[1] < painter.picture.height - KEY_HEIGHT - LINE / 2
    ):
        with painter.appearing(painter.arrival(loss)):
            painter.text(at, f"loss {number(loss.data.item())}", 15, "now", face="bold")


def _bars(painter: Painter, column: Column, output: Value) -> None:
    """Beside each class that has room: its name, over a bar as long as its probability."""
    story, prediction = painter.story, painter.story.prediction
    left = column.x + column.half + 4
    room = painter.picture.width - left - 1
    known, arrives = painter.moment.known(output), painter.arrival(output)
    p, units = prediction.probabilities, list(column.ys)
    ranked = sorted(units, key=lambda unit: -p[unit]) if known and arrives is None else units
    if known:
        ranked = [prediction.favoured, *ranked]
    growing = None
    if arrives is not None:
        growing = Slide(round(arrives, 2), round(arrives + GROWING_SECONDS, 2), dx=left, sx=0)
    share_room = text_width("100%", 13, bold=True) + 6 if room >= BARS / 2 + 20 else 0
    for unit in apart(((unit, column.ys[unit]) for unit in ranked), 12.5):
        y, height = column.ys[unit], min(BAR + 5, max(column.pitch - 2, 12))
        name = story.run.model.class_name(unit)
        painter.text((left + 3, y), name, colour="ink", anchor="start", room=room - share_room - 4)
        if known and prediction.is_judgement:
            with painter.appearing(arrives):
                with painter.sliding(growing):
                    painter.panel(
                        box(left, y - height / 2, max(2, room * p[unit]), height, 3), "p4"
                    )
                if share_room and p[unit] >= 0.005:
                    share = f"{min(p[unit], 0.99):.0%}"
                    painter.text(
                        (left + room - 3, y), share, colour="ink", anchor="end", face="bold"
                    )
    if known:
        at = (left + room / 2 - column.half, column.rows.end + LINE + 2)
        with painter.appearing(arrives):
            painter.text(at, verdict(prediction), 20, _colour(prediction), face="bold", room=room)
