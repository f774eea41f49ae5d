"""The LSTM's drawing."""

from webapp.explain.stage.columns import Column
from webapp.explain.stage.painter import Painter
from webapp.explain.stage.plumbing import Plumbing, Port, rise, tag
from webapp.explain.stage.step_area import Diagram, StepArea

PORTS: dict[str, Port] = {
    "f": (0.19, "upper"),
    "g": (0.3, "lower"),
    "i": (0.55, "lower"),
    "o": (0.91, "lower"),
}
# Headings stand a little off their parts, so that they clear each other.
NUDGE = {"f": -0.06, "g": 0.04, "o": -0.11}


def _draw(area: StepArea) -> None:
    """The cell state is a lane on top. A valve erases from it; a pipe from below writes to it."""
    pipes, value = Plumbing(area, "lower"), area.value
    old, kept, written, c = area.previous("c"), value("kept"), value("written"), value("c")
    forget: Port = PORTS["f"] if area.opened else (0.25, "upper")
    joint: Port = (0.66 if area.opened else 0.72, "upper")
    pipes.pipe(old, (0, "upper"), forget, moves_with=c)
    pipes.erased(old, kept, forget, joint)
    pipes.pipe(kept, forget, joint)
    pipes.pipe(written, PORTS["i"] if area.opened else (0.25, "lower"), joint)
    pipes.pipe(c, joint, (1, "upper"))
    pipes.valve(value("f"), forget)
    pipes.junction(joint)
    if area.opened:
        pipes.pipe(value("g"), PORTS["g"], PORTS["i"], moves_with=written)
        pipes.pipe(value("tc"), (0.69, "upper"), PORTS["o"])
        pipes.pipe(value("h"), PORTS["o"], (1, "lower"))
        pipes.neurons(value("g"), PORTS["g"])
        for gate in "io":
            pipes.valve(value(gate), PORTS[gate])
        for gate in PORTS:
            pipes.heading(value(gate), PORTS[gate][0] + NUDGE.get(gate, 0))
    pipes.feed(PORTS)


def _draw_cell_state(painter: Painter, step: int, here: Column) -> None:
    story = painter.story
    c = painter.held(story.run.values[painter.moment.shown_pass.layer, "c", step])
    for unit, y in here.ys.items():
        tag(painter, c, unit, (here.x, y - rise(here)))


DIAGRAM = Diagram(_draw, opens=True, state_drop=1, draw_state=_draw_cell_state)
