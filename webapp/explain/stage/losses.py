"""Each step's loss over its step: as a number under its bars, or as a column."""

from webapp.drawing.canvas import SMALLEST_TEXT
from webapp.drawing.columns import Band
from webapp.drawing.geometry import box, line
from webapp.drawing.key import KEY_WIDTH
from webapp.drawing.labels import Shelf
from webapp.drawing.picture import Bar
from webapp.drawing.wording import number, text_width
from webapp.explain.answers import DETAIL_SIZE, LINE, VERDICT_SIZE
from webapp.explain.chances import NEXT_TOKEN
from webapp.explain.stage.axis import Shift
from webapp.explain.stage.painter import Painter
from webapp.explain.stage.plan import BAR_LINE, Plan
from webapp.models.address import address
from webapp.runs.predictions import perplexity

WIDEST_COLUMN, COLUMN_SHARE, BESIDE_ARROW = 26, 0.7, 20
# The scale reaches at least this many nats, so that small losses look small.
LOWEST_SCALE = 2.0


def _losses(painter: Painter, steps: list[int]) -> dict[int, float]:
    found = ((step, painter.story.step_loss(step)) for step in steps)
    return {step: loss.data.item() for step, loss in found if loss}


def _write(painter: Painter, shelf: Shelf, x: float, y: float, loss: float, colour: str) -> None:
    text = number(loss)
    if shelf.claim(x, text_width(text, SMALLEST_TEXT), between=(x - 1, x + 1)) is not None:
        painter.text((x, y), text, colour=colour)


def write_surprises(painter: Painter, plan: Plan, shift: Shift, steps: list[int]) -> None:
    """Beside the arrows that lead up to the bars."""
    y = (plan.heights.course.end + plan.heights.rows.start) / 2
    shelf = Shelf(plan.steps.start, painter.picture.width)
    if plan.gutter and steps:
        painter.text((plan.chain.start + 1, y), "surprise", anchor="start")
    for step, loss in reversed(_losses(painter, steps).items()):
        is_now = step == painter.moment.beat.step
        is_new = is_now and painter.moment.beat.phase.name == NEXT_TOKEN
        appears = painter.clock.now.arrives if is_new else None
        with painter.entering(shift.of_column(step), appears):
            _write(
                painter,
                shelf,
                shift.new.xs[step] + BESIDE_ARROW,
                y,
                loss,
                "now" if is_now else "ink",
            )


def column_width(shift: Shift) -> float:
    """How wide a column of surprise is."""
    return max(1, min(WIDEST_COLUMN, shift.new.pitch * COLUMN_SHARE))


def surprise_columns(
    painter: Painter, shift: Shift, down: Band, steps: list[int]
) -> dict[int, float]:
    """A column as high as each step's loss, on one scale for the run. Returns their tops."""
    width, current = column_width(shift), painter.moment.place.step
    tops, scale = {}, _scale(painter)
    for step, loss in _losses(painter, steps).items():
        tops[step] = down.end - max(1, down.length * loss / scale)
        outline = box(shift.new.xs[step] - width / 2, tops[step], width, down.end - tops[step], 2)
        with painter.sliding(shift.of_column(step)):
            painter.panel(outline, "now" if step == current else "line")
    return tops


def _scale(painter: Painter) -> float:
    return max([LOWEST_SCALE, *_losses(painter, painter.story.counted_steps).values()])


def draw_losses(painter: Painter, plan: Plan, shift: Shift) -> None:
    """Every step's column under its number, and a line at their mean."""
    story, course, xs = painter.story, plan.heights.course, shift.new.xs
    down, losses = Band(course.start + BAR_LINE, course.end), _losses(painter, story.counted_steps)
    tops = surprise_columns(painter, shift, down, story.counted_steps)
    shelf, current = Shelf(plan.steps.start, plan.head.start + BAR_LINE), painter.moment.place.step
    for step in sorted(losses, key=lambda step: (step != current, -losses[step])):
        with painter.sliding(shift.of_column(step)):
            _write(painter, shelf, xs[step], tops[step] - BAR_LINE / 2, losses[step], "ink")
        if shift.new.pitch >= WIDEST_COLUMN:
            where = address(story.get(len(story.layers) + 1, "L", step), 0, 0)
            left = round(xs[step] - WIDEST_COLUMN / 2)
            painter.picture.bars.append(
                Bar(left, course.start, WIDEST_COLUMN, course.length, where, None)
            )
    y = down.end - down.length * sum(losses.values()) / len(losses) / _scale(painter)
    painter.panel(line((xs[0], y), (plan.steps.end, y)), "", "hair", 1.5)
    title = "surprise" if story.run.following else "loss"
    if course.start:
        painter.text((1, course.start - BAR_LINE / 2), f"{title} at each step", anchor="start")
    if plan.gutter:
        painter.text((plan.chain.start + 1, course.start + BAR_LINE / 2), title, anchor="start")
        y = min(max(y, course.start + 1.5 * BAR_LINE), course.end - BAR_LINE / 2)
        painter.text((xs[0] - 4, y), "mean", anchor="end")


def draw_summary(painter: Painter, plan: Plan) -> None:
    """After the last step: the mean loss, and for a writer its perplexity."""
    story, rows = painter.story, plan.heights.rows
    if story.loss is None or plan.head.length < 2 * KEY_WIDTH:
        return
    loss = story.loss.data.item()
    figures = {"mean loss": number(loss)}
    if story.run.following:
        figures["perplexity"] = number(perplexity(loss), 1)
    height = 2.6 * LINE
    if rows.length < height * len(figures):
        return
    x, y = plan.head.middle + LINE / 2, rows.middle - height * len(figures) / 2 + LINE / 2
    with painter.appearing(painter.arrival(story.loss)):
        for k, (title, figure) in enumerate(figures.items()):
            painter.text((x, y + k * height), title, DETAIL_SIZE)
            painter.text((x, y + k * height + LINE + 2), figure, VERDICT_SIZE, "now", face="bold")
