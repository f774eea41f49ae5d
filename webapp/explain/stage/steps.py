"""One time step of the unrolled chain: its word, its input vector and the wires into its state."""

from itertools import takewhile

from webapp.drawing.picture import Face, Point
from webapp.drawing.wording import fit, text_width
from webapp.engine.values import Role, Value, Words
from webapp.explain.stage.columns import ALL_DRAWN_UP_TO, Column, drawn_units, spread
from webapp.explain.stage.painter import Painter
from webapp.explain.stage.step_area import StepArea
from webapp.explain.story import Story

WORD_SIZE = 20


def draw_step(painter: Painter, step: int, before: Column, here: Column, pitch: float) -> None:
    """Everything between two states. `pitch` is the width of a step that is not opened."""
    moment, story = painter.moment, painter.story
    height, opened = moment.viewport.height, here.x - before.x > pitch + 2
    centre = before.x + pitch / 2 + here.radius + 6
    if opened:
        centre = max(centre, before.x + 0.4 * (here.x - before.x))
    sources = _input_cells(
        painter, story.run.into(moment.shown_pass.layer, step), (centre, height - 64), pitch - 14
    )
    story.cell.diagram.draw(StepArea(painter, step, before, here, sources, opened))
    now = moment.place.step == step
    colour = "now" if now else "muted"
    painter.text((centre - 5, height - 15), f"t = {step}", 14, colour, anchor="end")
    painter.maths(
        (centre + 5, height - 17), moment.symbol(story.run.signal(0, step)), colour, "start"
    )
    if story.words:
        _word(painter, step, (centre, height - 38), pitch)


def _input_cells(painter: Painter, x: Value, centre: Point, room: float) -> dict[int, Point]:
    """Draw the vector that enters the step, and return where its wires start."""
    cx, y = centre
    width = x.matrix().shape[1]
    units = list(range(min(width, 64)))
    wired = drawn_units(painter.moment, x.layer)
    if isinstance(x, Words):
        place = int(x.ids[0])
        wired = [place] if place >= 0 else []
        if width > ALL_DRAWN_UP_TO:
            first = max(0, min(place - 1, width - 3))
            units = [first, first + 1, first + 2]
            for side in (-1, 1):
                painter.text((cx + side * 44, y - 3), "…")
    picked = painter.moment.selection
    if (
        picked
        and picked.number.value.role is Role.INPUT_WEIGHTS
        and picked.number.value.layer == x.layer + 1
    ):
        wired = list({*wired, picked.number.row})
    size = min(21 if isinstance(x, Words) else 34, room / len(units))
    y = round(y - max(0, size - 21) / 2)
    xs = dict(zip(units, spread(cx, size, len(units)), strict=True))
    places = {unit: (at, y) for unit, at in xs.items()}
    painter.cells(x, places, round(size - (size > 16), 1), square=True)
    return {unit: (xs[unit], round(y - size / 2)) for unit in wired if unit in xs}


def _dropped(story: Story, step: int) -> str:
    """The stop words between the word of a step and the next; step 0 has the leading ones."""
    tokens = story.run.tokens
    start = story.run.places[step - 1] + 1 if step else 0
    return " ".join(t.word for t in takewhile(lambda t: t.status == "stop", tokens[start:]))


def _fitted(story: Story, step: int, pitch: float) -> tuple[str, int, float]:
    """A step's word as it is drawn, its size and its width."""
    if not 1 <= step <= story.run.steps:
        return "", 0, pitch - 76
    token = story.words[step - 1]
    crowded = _dropped(story, step - 1) or _dropped(story, step)
    mark = " ?" if token.status == "unknown" else ""
    text, size = fit(
        token.word, pitch - (40 if crowded else 12) - 16 * bool(mark), WORD_SIZE, bold=True
    )
    return text + mark, size, text_width(text + mark, size, bold=True)


def _word(painter: Painter, step: int, at: Point, pitch: float) -> None:
    story, beat = painter.story, painter.moment.place
    text, size, width = _fitted(story, step, pitch)
    unknown = story.words[step - 1].status == "unknown"
    colour = "now" if beat.step == step else "muted" if unknown else "ink"
    painter.text(at, text, size, colour, face="plain" if unknown else "bold")
    for side in (-1, 1) if step == story.run.steps else (-1,):
        if dropped := _dropped(story, step + min(side, 0)):
            gap = pitch - (width + _fitted(story, step + side, pitch)[2]) / 2
            gap = min(gap, 70) if side > 0 else gap
            face: Face = "plain" if beat.phase is story.beats[0].phase else "struck"
            x = at[0] + side * (width + gap) / 2
            painter.text((x, at[1] + 1), dropped, 16, face=face, room=gap - 8)
