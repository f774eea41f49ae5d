"""The simple RNN's drawing."""

from webapp.drawing.picture import box
from webapp.explain.stage.step_area import Diagram, StepArea


def _draw(area: StepArea) -> None:
    """Every old state feeds every new one, and the word's wires come up from below."""
    painter, before, here = area.painter, area.before, area.here
    moment = painter.moment
    word, memory, total = (area.value(name) for name in ("xW", "hU", "z"))
    inset, drop = here.radius * 0.13, round(here.radius / 2)
    painter.wires(memory, before.edge(1), here.edge(-1))
    area.word_wires(word, {unit: (x + inset, y + drop) for unit, (x, y) in here.edge(-1).items()})
    # The last step's biases stand on its left, clear of the verdict.
    side = -1 if area.step == painter.story.run.steps else 1
    x, y = before.x + here.radius + 22, moment.viewport.height - 88
    covered = side < 0 and moment.fresh(total) and y - max(here.ys.values()) < 20
    if painter.here(word) and not covered:
        painter.path(box(x - 11, y - 9, 22, 18, 9), "glow")
        painter.maths((x, y), moment.symbol(word.inputs[1]), painter.colour(word))
    painter.biases(total, here, side)
    painter.maths((area.x(0.5), 42), moment.symbol(memory.inputs[1]), painter.colour(memory))


DIAGRAM = Diagram(_draw)
