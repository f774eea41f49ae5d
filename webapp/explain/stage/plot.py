"""Above the words, on their axis: the answer so far, or on the way back the gradient's size."""

import math
from typing import NamedTuple

import numpy as np

from webapp.drawing.canvas import SMALLEST_TEXT
from webapp.drawing.columns import Band
from webapp.drawing.geometry import line
from webapp.drawing.labels import Clearing, around
from webapp.drawing.picture import Face, Point, Slide
from webapp.drawing.plot import (
    CLOSEST_POINTS,
    LAST_POINT,
    LINE_WIDTH,
    POINT,
    Plot,
    draw_level,
    draw_scale,
)
from webapp.drawing.wording import fit, rough, text_width
from webapp.engine.run import Pass
from webapp.engine.values import Array
from webapp.explain.answers import answer_plot
from webapp.explain.stage.axis import Shift
from webapp.explain.stage.painter import Painter
from webapp.explain.stage.plan import GUTTER, VIEW_BUTTON, Plan
from webapp.explain.stage.states import held_by
from webapp.explain.stage.stretch import PaddingView
from webapp.explain.story import Story
from webapp.runs.influence import gradient_sizes
from webapp.runs.predictions import outputs_in_padding

PADDING = 9
RISE_SECONDS = 0.35
NOTE_ROOM = 150
# A label that is in the line's way moves in steps of this size, and a note at most so far.
NUDGE, NOTE_REACH = 4, 32
SCALE_MARGIN = 2
SCALE_ROOM = GUTTER - 2 * SCALE_MARGIN
# Up to this power of ten, a number is written out.
WRITTEN_POWER = 4


class Known(NamedTuple):
    """The steps that are plotted, the one that was added last, and when that appears."""

    steps: range
    newest: int
    arrival: float | None


def course_plot(story: Story) -> Plot:
    """The answer so far at each step, and then on the same scale at each step of any padding."""
    run, outputs = story.run, story.course.outputs
    if run.stretch:
        outputs = np.vstack([outputs, outputs_in_padding(run, run.stretch)])
    return answer_plot(run, outputs)


def swings(story: Story, plot: Plot) -> Array:
    """How far each step moves the answer. Before the first, two classes stand level."""
    start = 0.5 if story.prediction.is_binary else plot.heights[0]
    if story.run.stretch and story.run.stretch.before:
        start = plot.heights[-1]
    return np.diff(plot.heights[: story.run.steps], prepend=start)


def _gradients(story: Story, each: Pass) -> Plot:
    """On a scale of whole powers of ten."""
    sizes = gradient_sizes(story.run, each.layer)
    powers = np.log10(sizes[sizes > 0]) if sizes.any() else np.zeros(1)
    low = math.floor(powers.min())
    high = max(math.ceil(powers.max()), low + 1)
    heights = (np.log10(sizes.clip(max(10.0**low, math.ulp(0)))) - low) / (high - low)
    labels = [(_power(high), "muted"), ("gradient", "gpos"), (_power(low), "muted")]
    return Plot(
        heights.tolist(),
        ["gpos"] * len(sizes),
        [*map(rough, sizes)],
        labels,
        [],
        not each.cell.backward,
    )


def _power(exponent: int) -> str:
    return (
        f"{10.0**exponent:g}"
        if abs(exponent) <= WRITTEN_POWER
        else f"1e{exponent}".replace("-", "−")
    )


def draw_answers(
    painter: Painter, plan: Plan, shift: Shift, plot: Plot, padding: PaddingView | None
) -> range:
    """Draw as much as is known, and return the steps whose answer may be shown elsewhere."""
    moment, known = painter.moment, _answered(painter)
    padded = _through_padding(painter, plan, plot, padding) if padding else []
    _draw(painter, plan, shift, plot, known, padded)
    if moment.viewport.predicting and moment.fresh(painter.story.run.output):
        return known.steps[:-1]
    return known.steps


def _through_padding(painter: Painter, plan: Plan, plot: Plot, padding: PaddingView) -> list[Point]:
    """The answer's course through the padding, once that has been read."""
    run = painter.story.run
    is_secret = painter.moment.viewport.predicting and not painter.moment.known(run.output)
    if not padding.is_read(run.passes[-1]) or (is_secret and not padding.stretch.before):
        return []
    return padding.points(plot.heights[run.steps :], _heights(plan))


def _heights(plan: Plan) -> Band:
    return Band(plan.heights.course.end - PADDING, plan.heights.course.start + PADDING)


def draw_gradients(painter: Painter, plan: Plan, shift: Shift) -> bool:
    """Draw the gradient's size, if it has reached a row. Returns whether it has."""
    reached = _reached(painter) if painter.moment.beat.backward else None
    if reached:
        _draw(painter, plan, shift, _gradients(painter.story, _going_back(painter)), reached, [])
    return reached is not None


def _draw(
    painter: Painter, plan: Plan, shift: Shift, plot: Plot, known: Known, padded: list[Point]
) -> None:
    heights, end = _heights(plan), max(plan.steps.end, plan.padding.end if plan.padding else 0)
    draw_level(painter, plan.chain.start + plan.gutter, end, heights.middle)
    points = {
        step: (shift.new.xs[step], heights.at(plot.heights[step - 1])) for step in known.steps
    }
    right = painter.picture.width - (VIEW_BUTTON if painter.picture.one_view else 0)
    words = list(points.values())
    if padded:
        is_first = padded[0][0] < plan.steps.start
        joined = padded + words[:1] if is_first else words[-1:] + padded
        painter.path(line(*joined), "", "line", LINE_WIDTH)
    clearing = Clearing((plan.chain.start + plan.gutter, right), sorted(words + padded))
    left = plan.chain.start + SCALE_MARGIN
    if plan.gutter:
        draw_scale(painter, plot, left, heights, SCALE_ROOM)
    else:
        _scale_within(painter, clearing, left, heights, plot)
    if known.steps:
        _line(painter, shift, points, plot, known)
        _notes(painter, shift, clearing, points, heights, plot, known)


def _scale_within(
    painter: Painter, clearing: Clearing, left: float, heights: Band, plot: Plot
) -> None:
    """Without a gutter, the scale's ends give way to the line: towards the middle, or wholly."""
    top, _, bottom = plot.labels
    for (label, colour), end in (
        (top, heights.end - SCALE_MARGIN),
        (bottom, heights.start + SCALE_MARGIN),
    ):
        face: Face = "plain" if colour == "muted" else "bold"
        text, size = fit(label, SCALE_ROOM, SMALLEST_TEXT, bold=face == "bold")
        width = text_width(text, size, bold=face == "bold")
        ys = _nudged(end, (end + 2 * heights.middle) / 3)
        if at := clearing.claim(((left + width / 2, y) for y in ys), width):
            painter.text((left, at[1]), text, size, colour, anchor="start", face=face)


def _nudged(start: float, end: float) -> list[float]:
    """Places a nudge apart, from one place towards another."""
    nudge = math.copysign(NUDGE, end - start)
    return [start + k * nudge for k in range(int((end - start) / nudge) + 1)]


def _answered(painter: Painter) -> Known:
    """The last step's answer is the output, which Predict keeps back until its own beat."""
    moment, run = painter.moment, painter.story.run
    newest = sum(map(moment.known, run.states))
    if moment.viewport.predicting and newest == run.steps:
        if not moment.known(run.output):
            return Known(range(1, newest), newest - 1, None)
        return Known(range(1, newest + 1), newest, painter.arrival(run.output))
    state = held_by(painter, run.passes[-1].layer, run.passes[-1].cell.output_name, newest)
    return Known(range(1, newest + 1), newest, painter.arrival(*state))


def _going_back(painter: Painter) -> Pass:
    run = painter.story.run
    return run.pass_of(painter.moment.beat.layer) or run.passes[-1]


def _reached(painter: Painter) -> Known | None:
    """The steps that the gradient has come back to, if any."""
    moment, story, each = painter.moment, painter.story, _going_back(painter)
    steps, step, arrival = story.reached_steps(each), moment.beat.step, None
    if not moment.beat.layer:
        step = steps[0]
    elif moment.beat.layer != each.layer:
        return None
    elif (before := story.gradient(story.run.remembered(each.layer, step))) and moment.known(
        before
    ):
        step, arrival = each.previous(step), painter.arrival(before)
    first, last = sorted((step, steps[-1]))
    return Known(range(first, last + 1), step, arrival)


def _line(
    painter: Painter, shift: Shift, points: dict[int, Point], plot: Plot, known: Known
) -> None:
    """The newest point rises out of the one before it, and draws the line with it."""
    steps, newest, arrival = known
    older = steps[1:] if plot.goes_back else steps[:-1]
    for slide, alike in shift.spans((steps if arrival is None else older)[1:]):
        with painter.sliding(slide):
            path = line(*(points[step] for step in (alike[0] - 1, *alike)))
            painter.path(path, "", "ink", LINE_WIDTH)
    for step in older if shift.new.pitch >= CLOSEST_POINTS else ():
        with painter.sliding(shift.of_column(step)):
            painter.dot(points[step], POINT, plot.colours[step - 1], "paper")
    slide = shift.of_column(newest)
    if arrival is not None and older:
        (x, y), (X, Y) = points[older[0] if plot.goes_back else older[-1]], points[newest]
        drawing = Slide.growing(arrival, arrival + RISE_SECONDS, (x, y))
        with painter.entering(drawing, arrival):
            painter.path(line((x, y), (X, Y)), "", "ink", LINE_WIDTH)
        slide = Slide(drawing.begins, drawing.ends, round(x - X, 1), round(y - Y, 1))
    with painter.entering(slide, arrival):
        painter.dot(points[newest], LAST_POINT, plot.colours[newest - 1], "paper")


def _notes(
    painter: Painter,
    shift: Shift,
    clearing: Clearing,
    points: dict[int, Point],
    heights: Band,
    plot: Plot,
    known: Known,
) -> None:
    """Ahead of the newest point, or else near it, and near each turn that has room."""
    turns = [step for step in reversed(plot.turns) if step in known.steps]
    ys = [*_nudged(heights.end, heights.start), heights.start]
    for step in dict.fromkeys([known.newest, *turns]):
        is_newest, (x, y) = step == known.newest, points[step]
        text, size = fit(plot.notes[step - 1], NOTE_ROOM, SMALLEST_TEXT, bold=True)
        width = text_width(text, size, bold=True)
        away, at = POINT.width + width / 2, None
        if is_newest:
            at = clearing.claim([(x - away if plot.goes_back else x + away, y)], width)
        # Once the verdict is written, the newest note only repeats it.
        if not at and not (is_newest and painter.moment.known(painter.story.run.output)):
            near = [other for other in ys if abs(other - y) <= NOTE_REACH]
            at = clearing.claim(
                around((x, y), _nudged(x - away - NOTE_REACH, x + away), near), width
            )
        if at:
            with painter.entering(shift.of_column(step), known.arrival if is_newest else None):
                painter.text(at, text, size, "ink", face="bold" if is_newest else "plain")
