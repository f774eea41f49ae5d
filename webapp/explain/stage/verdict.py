"""What the output means: a gauge for two classes, bars for more."""

from webapp.drawing.picture import ARRIVES, box, line
from webapp.drawing.wording import number
from webapp.explain.stage.columns import Column
from webapp.explain.stage.painter import Painter
from webapp.explain.story import Story
from webapp.explain.verdicts import verdict
from webapp.runs.predictions import SURE_ABOVE, SURE_BELOW, Standing

GAUGE = 136
BARS = 118


def verdict_room(story: Story) -> float:
    """The room wanted to the right of the output neurons' centres."""
    return BARS + 44 if story.run.output.op.name == "softmax" else GAUGE / 2 + 16


def draw_verdict(painter: Painter, output: Column, right: float, y: float) -> None:
    """Draw beside or under the output neurons; `y` is where there is room under them."""
    story, moment = painter.story, painter.moment
    run = story.run
    if not run.classes or not run.head:
        return
    value = run.output
    known = moment.known(value) and not run.knows_nothing and not run.model.untrained
    group = ARRIVES * moment.fresh(value)
    p = value.data[story.focus.example].tolist()
    x = output.x
    if value.op.name == "softmax":
        left = x + output.radius + 8
        for unit, at in output.ys.items():
            name = run.model.class_name(unit)
            painter.text((left, at - 8), name, 14, "ink", anchor="start", room=right - left - 2)
            painter.path(box(left, at + 4, BARS, 9), "hair")
            if known:
                painter.path(box(left, at + 4, max(2, BARS * p[unit]), 9), "pos", group=group)
        x, y = x + BARS / 2, min(max(y - 22, output.strip_top - 8), moment.viewport.height - 60)
    else:
        y = min(y, max(output.ys.values()) + output.radius + 26)
        _gauge(painter, x, y, p[0] if known else None, group)
    if moment.known(value):
        colour = "ink" if story.prediction.standing is Standing.SURE else "muted"
        word = verdict(story.prediction)
        painter.text((x, y + 48), word, 24, colour, face="bold", room=GAUGE, group=group)
    floor = moment.viewport.height - (0 if run.recurrent else 20)  # above the layers' descriptions
    if story.loss and moment.known(story.loss) and y + 82 < floor:
        text = f"loss {number(story.loss.data.item())}"
        painter.text(
            (x, y + 73), text, 16, "now", face="bold", group=ARRIVES * moment.fresh(story.loss)
        )


def _gauge(painter: Painter, x: float, y: float, p: float | None, group: int) -> None:
    left, model = x - GAUGE / 2, painter.story.run.model
    painter.path(box(left, y - 5, GAUGE, 10), "hair")
    painter.path(box(left, y - 5, GAUGE * SURE_BELOW, 10), "hn3")
    painter.path(box(left + GAUGE * SURE_ABOVE, y - 5, GAUGE * (1 - SURE_ABOVE), 10), "hp3")
    painter.text((left, y + 19), model.class_name(0), anchor="start", room=GAUGE / 2 - 3)
    painter.text((left + GAUGE, y + 19), model.class_name(1), anchor="end", room=GAUGE / 2 - 3)
    if p is not None:
        at = left + GAUGE * p
        painter.path(
            line((at, y + 3), (at - 7, y - 13), (at + 7, y - 13)) + "Z", "ink", group=group
        )
