"""The folded view: one layer whose feedback wires carry its state round to itself."""

import math
from itertools import pairwise

from webapp.drawing.picture import Face, Point, line
from webapp.drawing.wording import quote
from webapp.engine.layers import of_gate
from webapp.engine.values import Value, Words
from webapp.explain.moment import Moment
from webapp.explain.stage.columns import ALL_DRAWN_UP_TO, Column, column
from webapp.explain.stage.painter import Curve, Painter

LISTED_WORDS = 5


def folded_width(moment: Moment) -> float:
    """The room that the folded view wants."""
    hidden = len(moment.story.layers) - moment.shown_pass.layer - 1
    return max(296, min(0.285 * moment.viewport.width, 440)) + 58 * max(0, min(hidden, 3))


def draw_folded(painter: Painter, left: float, right: float) -> None:
    """Input, the recurrent layer with every feedback wire, and the layers after it."""
    moment, story = painter.moment, painter.story
    beat, height, loop = moment.place, moment.viewport.height, moment.shown_pass.layer
    step = beat.step or (story.run.steps if beat.layer > loop else 1)
    word, memory = (
        story.run.values[loop, of_gate(name, moment.gate), step] for name in ("xW", "hU")
    )
    x = word.inputs[0]
    after = len(story.layers) - loop
    inputs = _inputs(painter, x, left + (76 if isinstance(x, Words) else 40), left)
    end = right - 27
    centre = inputs.x + (end - inputs.x) * (0.5 if after < 2 else 0.95 / (1 + after * 0.55))
    cells = column(moment, loop, round(centre), (48, height - 26), largest=25, gap=24)
    painter.title("Folded: one layer with a feedback loop", left, right)
    painter.wires(word, inputs.edge(1), cells.edge(-1))
    reach = min(cells.x - inputs.x - inputs.radius, (end - cells.x) / max(1, after * 0.7) - 24)
    _loops(painter, memory, cells, reach - cells.radius - 8)
    state = story.run.signal(loop, step)
    painter.changing([story.run.signal(loop, step - 1), state], cells, ring=painter.here(state))
    if moment.selection and moment.selection.is_weight:
        total = next(v for v in story.run.tape.values if word in v.inputs)
        painter.biases(total, cells)
    foot = height - 18
    for product, at in ((word, (inputs.x + cells.x) / 2 - 12), (memory, cells.x)):
        painter.maths((at, foot), moment.symbol(product.inputs[1]), painter.colour(product))
    first = cells.x + (end - cells.x) / (1 + 0.55 * (after - 1)) if after else 0
    pitch = (end - first) / (after - 1) if after > 1 else 60
    columns = [cells] + [
        column(
            moment,
            loop + 1 + k,
            first + k * pitch,
            (48, height - 34),
            largest=min(22, pitch / 2 - 5),
        )
        for k in range(after)
    ]
    for layer, (before, here) in enumerate(pairwise(columns), loop + 1):
        z, a = story.run.values[layer, "z", 0], story.run.signal(layer)
        painter.wires(z.inputs[0], before.edge(1), here.edge(-1))
        shown = painter.changing(
            [z, a], here._replace(rest=[]) if pitch < 58 else here, ring=painter.here(a)
        )
        if pitch > 40:
            weight = moment.symbol(z.inputs[0].inputs[1])
            painter.maths(((before.x + here.x) / 2 + 6, foot), weight, painter.colour(z))
        if a is story.run.output:
            top = max(34, min(here.ys.values()) - here.radius - 17)
            painter.maths(
                (here.x, top),
                moment.heading(shown if moment.known(shown) else a),
            )


def _inputs(painter: Painter, x: Value, at: float, left: float) -> Column:
    moment, story = painter.moment, painter.story
    bottom = moment.viewport.height - 28
    reading = bool(moment.place.layer)
    if not isinstance(x, Words):
        here = column(moment, x.layer, at, (58, bottom), largest=20)
        if story.words:
            word = quote(story.words[x.step - 1].word) if reading else "word vector"
            colour = "now" if moment.beat.step else "muted"
            painter.text((left + 2, 42), word, 17, colour, anchor="start", face="bold", room=112)
    else:
        vocabulary = story.run.model.lexicon.vocabulary
        units = list(range(len(vocabulary)))
        if len(units) > ALL_DRAWN_UP_TO:
            read = list(dict.fromkeys(t.index for t in story.words if t.index >= 0))
            latest = next((t.index for t in story.words[x.step - 1 :: -1] if t.index >= 0), None)
            page = 0 if latest is None else read.index(latest) // LISTED_WORDS * LISTED_WORDS
            units = read[page : page + LISTED_WORDS]
            painter.text((at - 22, bottom + 12), f"of {len(vocabulary):,} words", room=100)
        here = column(moment, 0, at, (32, bottom), largest=16, units=units)
        for unit, (edge, y) in here.edge(-1).items():
            hot = reading and unit == x.ids[0]
            colour = "ink" if hot else "muted"
            face: Face = "bold" if hot else "plain"
            room = edge - left - 7
            painter.text(
                (edge - 6, y), vocabulary[unit], 16, colour, anchor="end", face=face, room=room
            )
    painter.neurons(x, here)
    return here


def _loops(painter: Painter, memory: Value, cells: Column, reach: float) -> None:
    """Feedback runs clockwise: down on the right, up on the left, and over the top to itself."""
    r, x = cells.radius, cells.x
    ys = list(cells.ys.values())
    spread = max(ys[-1] - ys[0], 1)
    gap = ys[1] - ys[0] - 2 * r if len(ys) > 1 else 40
    rise = max(12, min(gap - 3, 26)) * 1.33 + 0.2 * r

    def feedback(a: Point, b: Point) -> Curve:
        if a == b:
            y, top = round(a[1] - 0.8 * r), round(a[1] - 0.8 * r - rise)
            w, W = round(0.6 * r), round(1.25 * r)
            return (x - w, y, x - W, top, x + W, top, x + w, y)
        side = 1 if b[1] > a[1] else -1
        rim = round(x + side * 0.96 * r)
        out = round(rim + side * 1.3 * reach * (0.3 + 0.7 * abs(b[1] - a[1]) / spread))
        start, stop = round(a[1] + side * 0.28 * r), round(b[1] - side * 0.28 * r)
        return (rim, start, out, start, out, stop, rim, stop)

    centres = {unit: (x, y) for unit, y in cells.ys.items()}
    first = len(painter.picture.wires)
    painter.wires(memory, centres, centres, feedback)
    tips = set()
    for wire in painter.picture.wires[first:]:
        # The loops are what this view is for, so they never fade far.
        wire.opacity = max(wire.opacity, 0 if painter.moment.selection else 0.55)
        *_, cx, cy, tx, ty = wire.curve
        tips.add((tx, ty, round(math.atan2(ty - cy, tx - cx), 1)))
    heads = (
        line(
            (tx, ty),
            *((tx - 9 * math.cos(angle + t), ty - 9 * math.sin(angle + t)) for t in (-0.42, 0.42)),
        )
        for tx, ty, angle in sorted(tips)
    )
    painter.path("Z".join(heads) + "Z", painter.colour(memory))
