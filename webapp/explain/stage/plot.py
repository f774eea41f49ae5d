"""Above the words, on their axis: the answer so far, or on the way back the gradient's size."""

import math
from itertools import groupby
from typing import NamedTuple

import numpy as np

from webapp.drawing.canvas import Size
from webapp.drawing.geometry import line
from webapp.drawing.labels import Shelf
from webapp.drawing.picture import Face, Slide
from webapp.drawing.wording import fit, number, percent, precise, text_width
from webapp.engine.values import Array
from webapp.explain.stage.axis import Shift
from webapp.explain.stage.columns import Band
from webapp.explain.stage.painter import Painter
from webapp.explain.stage.plan import GUTTER, VIEW_BUTTON, Plan
from webapp.explain.stage.states import held_by
from webapp.explain.story import Story
from webapp.runs.influence import gradient_sizes
from webapp.runs.predictions import LEANS_ABOVE, LEANS_BELOW

PADDING, POINT, CLOSEST_POINTS = 9, 9, 12
RISE_SECONDS = 0.35
LABEL_ROOM, LABEL_OFFSET = 150, 15
DASH = 4
# The step that was added last, and when it appears if that is within this motion.
News = tuple[int, float | None]


class Plot(NamedTuple):
    """A height from 0 to 1 for each step, with its colour and what is written beside it."""

    heights: list[float]
    colours: list[str]
    notes: list[str]
    # From top to bottom, each with its colour.
    labels: list[tuple[str, str]]
    # The steps at which another class takes over.
    turns: list[int]
    goes_back: bool = False


def answers(story: Story) -> Plot:
    """One of two classes, the leader of several, or else the first output."""
    run, model = story.run, story.run.model
    outputs = np.nan_to_num(story.course.outputs).clip(-1e100, 1e100)
    neutral = ["line"] * run.steps
    if run.classes < 2 or model.untrained or run.knows_nothing:
        low, high = (0.0, 1.0) if run.classes else (min(outputs.min(), 0), max(outputs.max(), 0))
        heights = (outputs[:, 0] - low) / ((high - low) or 1.0)
        labels = [(number(high, 1), "muted"), ("output", "muted"), (number(low, 1), "muted")]
        return Plot(heights.tolist(), neutral, [*map(number, outputs[:, 0])], labels, [])
    if story.prediction.is_binary:
        heights = outputs[:, 0].tolist()
        labels = [(model.class_name(1), "yes"), ("so far", "muted"), (model.class_name(0), "no")]
        colours = [
            "yes" if p >= LEANS_ABOVE else "no" if p <= LEANS_BELOW else "line" for p in heights
        ]
        return Plot(heights, colours, [*map(percent, heights)], labels, [])
    leaders, heights = outputs.argmax(axis=1).tolist(), outputs.max(axis=1).tolist()
    sure = [(step, leader) for step, leader in enumerate(leaders, 1) if heights[step - 1] > 0.5]
    turns = [next(run)[0] for _, run in groupby(sure, key=lambda pair: pair[1])]
    labels = [("100%", "muted"), ("likeliest", "muted"), ("0%", "muted")]
    colours = ["yes" if p > 0.5 else "line" for p in heights]
    return Plot(heights, colours, [*map(model.class_name, leaders)], labels, turns)


def swings(story: Story, plot: Plot) -> Array:
    """How far each step moves the answer. Before the first, two classes stand level."""
    start = 0.5 if story.prediction.is_binary else plot.heights[0]
    return np.diff(plot.heights, prepend=start)


def _gradients(story: Story) -> Plot:
    """On a scale of whole powers of ten."""
    sizes = gradient_sizes(story.run)
    powers = np.log10(sizes[sizes > 0]) if sizes.any() else np.zeros(1)
    low = math.floor(powers.min())
    high = max(math.ceil(powers.max()), low + 1)
    heights = (np.log10(sizes.clip(max(10.0**low, 1e-320))) - low) / (high - low)
    labels = [(_power(high), "muted"), ("gradient", "gpos"), (_power(low), "muted")]
    return Plot(
        heights.tolist(), ["gpos"] * len(sizes), [*map(precise, sizes)], labels, [], goes_back=True
    )


def _power(exponent: int) -> str:
    return f"{10.0**exponent:g}" if abs(exponent) <= 4 else f"1e{exponent}".replace("-", "−")


def draw_plot(painter: Painter, plan: Plan, shift: Shift, plot: Plot) -> range:
    """Draw as much as is known, and return the steps whose answer is."""
    moment, run = painter.moment, painter.story.run
    name = moment.shown_pass.cell.output_name
    known = range(1, sum(map(moment.known, run.states)) + 1)
    if moment.viewport.predicting and not moment.known(run.output):
        known = known[: run.steps - 1]
    shown, newest = known, known[-1] if known else 0
    arrival = painter.arrival(*held_by(painter, name, newest)) if newest else None
    if moment.viewport.predicting and moment.fresh(run.output):
        known, arrival = known[:-1], painter.arrival(run.output)
    if moment.beat.backward and (reached := _reached(painter)):
        plot, shown, newest = _gradients(painter.story), reached, reached[0]
        gradient = painter.story.gradient(run.states[newest - 1])
        arrival = painter.arrival(gradient) if gradient else None
    band = Band(plan.heights.course.end - PADDING, plan.heights.course.start + PADDING)
    _frame(painter, plan, band, plot)
    if shown:
        _line(painter, shift, band, plot, shown, (newest, arrival))
        _notes(painter, plan, shift, band, plot, shown, (newest, arrival))
    return known


def _reached(painter: Painter) -> range:
    """The steps that the gradient has come back to."""
    moment, run = painter.moment, painter.story.run
    if not moment.beat.step:
        return range(1, run.steps + 1) if not moment.beat.layer else range(0)
    before = (
        painter.story.gradient(run.states[moment.beat.step - 2]) if moment.beat.step > 1 else None
    )
    return range(
        moment.beat.step - 1 if before and moment.known(before) else moment.beat.step, run.steps + 1
    )


def _frame(painter: Painter, plan: Plan, band: Band, plot: Plot) -> None:
    left, right = plan.chain.start + plan.gutter, plan.steps.end
    dashes = range(round(left), round(right), 2 * DASH + 2)
    painter.panel("".join(f"M{x},{band.middle:.0f}H{x + DASH}" for x in dashes), "", "hair")
    for (text, colour), share in zip(plot.labels, (1, 0.5, 0), strict=True):
        if share != 0.5 or (abs(band.length) >= 2 * LABEL_OFFSET - 4 and plan.gutter):
            face: Face = "plain" if colour == "muted" else "bold"
            at = (plan.chain.start + 2, band.at(share))
            painter.text(at, text, colour=colour, anchor="start", face=face, room=GUTTER - 4)


def _line(painter: Painter, shift: Shift, band: Band, plot: Plot, shown: range, news: News) -> None:
    xs, (newest, arrival) = shift.new.xs, news
    points = {step: (xs[step], band.at(plot.heights[step - 1])) for step in shown}
    settled = shown
    if arrival is not None:
        settled = shown[:-1] if not plot.goes_back else shown[1:]
    for slide, steps in shift.spans(settled[1:]):
        with painter.sliding(slide):
            painter.path(line(*(points[step] for step in (steps[0] - 1, *steps))), "", "ink", 1.8)
    size = Size(POINT, POINT)
    for step in sorted(set(shown) - {newest}) if shift.new.pitch >= CLOSEST_POINTS else ():
        with painter.sliding(shift.of_column(step)):
            painter.dot(points[step], size, plot.colours[step - 1], "paper")
    rise = None
    if arrival is not None and settled:
        x, y = points[newest - 1 if newest - 1 in settled else newest + 1]
        dx, dy = round(x - points[newest][0], 1), round(y - points[newest][1], 1)
        rise = Slide(round(arrival, 2), round(arrival + RISE_SECONDS, 2), dx, dy)
        with (
            painter.appearing(arrival),
            painter.sliding(rise._replace(dx=round(x, 1), dy=round(y, 1), sx=0, sy=0)),
        ):
            painter.path(line((x, y), points[newest]), "", "ink", 1.8)
    with painter.appearing(arrival), painter.sliding(rise or shift.of_column(newest)):
        painter.dot(points[newest], Size(POINT + 3, POINT + 3), plot.colours[newest - 1], "paper")


def _notes(
    painter: Painter, plan: Plan, shift: Shift, band: Band, plot: Plot, shown: range, news: News
) -> None:
    """Ahead of the newest point, and over or under each turn that has room."""
    newest, arrival = news
    right = painter.picture.width - (VIEW_BUTTON if painter.picture.one_view else 0)
    shelf = Shelf(plan.chain.start + GUTTER, right)
    ahead = -1 if plot.goes_back else 1
    for step in [
        newest,
        *(step for step in plot.turns[::-1] if step in shown and step != newest),
    ]:
        text = fit(plot.notes[step - 1], LABEL_ROOM, 13, bold=True)[0]
        width, height, x = (
            text_width(text, 13, bold=True),
            plot.heights[step - 1],
            shift.new.xs[step],
        )
        beside = x + ahead * (POINT + width / 2)
        at = shelf.claim(beside if step == newest else x, width)
        if at is None:
            continue
        y = band.at(height)
        if at != beside:
            y = (
                min(y + LABEL_OFFSET, band.start)
                if height > 0.5
                else max(y - LABEL_OFFSET, band.end)
            )
        with (
            painter.appearing(arrival if step == newest else None),
            painter.sliding(shift.of_column(step)),
        ):
            painter.text((at, y), text, colour="ink", face="bold" if step == newest else "plain")
