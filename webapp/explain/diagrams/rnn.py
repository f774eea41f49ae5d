"""The simple RNN's open step: every old unit feeds every new one, and the word comes from below."""

from webapp.drawing.geometry import upward
from webapp.drawing.labels import GAP
from webapp.drawing.typeset import label_width
from webapp.explain.script.phrases import input_noun
from webapp.explain.stage.step_area import Diagram, StepArea
from webapp.explain.stage.wiring import biases, shares, wires

WORD_WIRES = 12
# The step has to be this wide for the matrices' names.
NAMED_WIDTH = 66
# How far a name stands over what is under it.
NAME_RISE = 12
# A quarter of the way down, a circle's rim is this share of its radius further in.
RIM_INSET = 0.13


def _draw(area: StepArea) -> None:
    painter, before, after = area.painter, area.before["h"], area.after["h"]
    moment, total = painter.moment, area.value("z")
    word, memory, _ = total.inputs
    way = area.way
    wires(painter, memory, before.edge(way), after.edge(-way))
    # The word's wires land a little lower than the memory's, so that the two can be told apart.
    inset, drop = after.half * RIM_INSET, round(after.size.height / 4)
    targets = {unit: (x + way * inset, y + drop) for unit, (x, y) in after.edge(-way).items()}
    wires(painter, word, area.sources, targets, upward, WORD_WIRES)
    if area.step == moment.place.step or (moment.selection and moment.selection.is_weight):
        biases(painter, total, after, way)
    shares(painter, word, after, area.tag_side, input_noun(moment))
    shares(painter, memory, after, area.tag_side, "memory")
    if area.named and area.span.length >= NAMED_WIDTH:
        at = (area.span.middle, after.rows.start - NAME_RISE)
        painter.maths(at, moment.symbol(memory.inputs[1]), painter.colour(memory))
    name, (x, y) = moment.symbol(word.inputs[1]), area.vector_end
    if (
        area.entry != area.vector_end
        and painter.here(word)
        and x + GAP + label_width(name) <= area.span.end + after.size.width - GAP
    ):
        painter.maths((x + GAP, y - 2), name, painter.colour(word), "start")


DIAGRAM = Diagram(_draw, {"h": "hidden state"}, total="z")
