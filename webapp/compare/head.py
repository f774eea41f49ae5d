"""The layers outside time in both runs, and the verdicts that they end in."""

from webapp.compare.pair import distance
from webapp.compare.sheet import Sheet
from webapp.drawing.canvas import Size
from webapp.drawing.columns import Band, Column
from webapp.drawing.geometry import box
from webapp.drawing.key import KEY_HEIGHT
from webapp.drawing.labels import apart
from webapp.engine.values import Array
from webapp.explain.answers import LINE, draw_judged, verdict_lines, write_verdict

ANSWER, NARROW_ANSWER, BARS, NARROW_BARS = 96, 72, 128, 96
WIRES_TO_ANSWER, WIRES_TO_BARS = 14, 32
LARGEST_ANSWER, SMALLEST_ANSWER, LARGEST_HIDDEN, CLASS_NEURON = 56, 36, 44, 22
# The share of the way to the next layer that a hidden layer's neurons may take.
HIDDEN_SHARE = 0.6
NAME_LINE, BAR, VERDICT_LINES = 14, 16, 2
# From this room, a distance is followed by "apart".
WORDY_GAP = 88


def _has_bars(sheet: Sheet) -> bool:
    run = sheet.pair.runs[0]
    return bool(run.head) and run.classes == run.outputs.shape[1] > 1


def answer_span(sheet: Sheet) -> Band:
    """The stretch that the last layer takes, with its words."""
    width = NARROW_ANSWER if sheet.narrow else ANSWER
    if _has_bars(sheet):
        width = NARROW_BARS if sheet.narrow else BARS
    return Band(sheet.picture.width - width, sheet.picture.width)


def wires_room(sheet: Sheet) -> float:
    """What the wires to the last layer need before its stretch. A lone neuron leaves them some."""
    room = WIRES_TO_BARS if _has_bars(sheet) else WIRES_TO_ANSWER
    return room / 2 if sheet.narrow else room


def draw_heads(
    sheet: Sheet, start: float, rows: list[Band], inputs: list[tuple[Column, Array]]
) -> None:
    """From `start` to the right edge. Each run has its rows, and what its first layer reads."""
    pair, span = sheet.pair, answer_span(sheet)
    head = pair.runs[0].head
    end = span.start + CLASS_NEURON / 2 if _has_bars(sheet) else span.middle
    gap = (end - start) / max(1, len(head))
    xs = {layer: start + place * gap for place, layer in enumerate(head[:-1], 1)}
    sheet.remark(span.middle, "output")
    outputs = [run.outputs[0] for run in pair.runs]
    sheet.distance(span.middle, distance(*outputs), brief=span.length < WORDY_GAP)
    for layer, x in xs.items():
        sheet.remark(x, f"layer {layer}")
        sheet.distance(x, distance(*pair.layer(layer)), brief=gap < WORDY_GAP)
    for side, run in enumerate(pair.runs):
        before, signals = inputs[side]
        answer = _draw_answer(sheet, side, rows[side])
        for layer in head:
            here, amounts = answer, pair.layer(layer)[side]
            if layer in xs:
                units = list(range(len(amounts)))
                room = gap * HIDDEN_SHARE
                here = Column.fitted(units, xs[layer], rows[side], room, LARGEST_HIDDEN)
                sheet.units(here, amounts)
            sheet.wires(run.layers[layer - 1].arrays["W"], before, here, signals)
            before, signals = here, amounts


def _draw_answer(sheet: Sheet, side: int, rows: Band) -> Column:
    """The last layer over its verdict, clear of the key. Returns the layer's column."""
    run, prediction, span = sheet.pair.runs[side], sheet.pair.predictions[side], answer_span(sheet)
    names = sheet.pair.runs[0].model.class_name
    bottom = sheet.stretches[side].end - KEY_HEIGHT - 3
    # In a narrow picture the scale stands right over the answer, which must not rise into it.
    low = bottom - LINE * VERDICT_LINES - rows.start < SMALLEST_ANSWER
    lines = 1 if low and sheet.narrow and sheet.pair.recurrent else VERDICT_LINES
    both = [verdict_lines(each, names, span.length - 2)[:lines] for each in sheet.pair.predictions]
    end = bottom - LINE * max(map(len, both))
    units, room = list(range(len(prediction.outputs))), Band(rows.start, end)
    if not run.head:
        column = Column.fitted([0], span.middle, room, span.length)
    elif _has_bars(sheet):
        column = Column.fitted(units, span.start + CLASS_NEURON / 2, room, CLASS_NEURON)
        sheet.units(column, prediction.outputs)
        _bars(sheet, side, column)
    elif run.classes:
        diameter = int(max(SMALLEST_ANSWER, min(LARGEST_ANSWER, room.length, span.length * 0.6)))
        y = round(min(rows.middle, end - diameter / 2))
        column = Column(span.middle, {0: y}, Size(diameter, diameter), diameter)
        draw_judged(sheet, prediction, (column.x, y), column.size)
    else:
        column = Column.fitted(units, span.middle, room, span.length)
        sheet.units(column, prediction.outputs)
    write_verdict(sheet, both[side], (span.middle, column.rows.end + LINE - 4), span.length - 2)
    return column


def _bars(sheet: Sheet, side: int, column: Column) -> None:
    """Beside each class that has room, likeliest first: its name, over its probability's bar."""
    model, prediction = sheet.pair.runs[side].model, sheet.pair.predictions[side]
    left = column.x + column.half + 4
    room, p = sheet.picture.width - left - 1, prediction.probabilities
    ranked = sorted(column.ys, key=lambda unit: -p[unit])
    for unit in apart(((unit, column.ys[unit]) for unit in ranked), NAME_LINE):
        y = column.ys[unit]
        if prediction.is_judgement:
            sheet.panel(box(left, y - BAR / 2, max(2, room * p[unit]), BAR, 3), "p4")
        sheet.text(
            (left + 3, y), model.class_name(unit), colour="ink", anchor="start", room=room - 4
        )
