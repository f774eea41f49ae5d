"""The GRU's drawing."""

from webapp.engine.cells.gru import GRU
from webapp.engine.layers import Layer
from webapp.explain.cells.gru_letters import AdmittingGRU
from webapp.explain.moment import Moment
from webapp.explain.stage.plumbing import Plumbing, Port
from webapp.explain.stage.step_area import Diagram, StepArea

RESET: Port = (0.22, "lower")
OFFER: Port = (0.42, "lower")
KEEP: Port = (0.63, "upper")
ADMIT: Port = (0.76, "lower")


def _reset_after(layer: Layer) -> bool:
    return isinstance(layer, GRU) and layer.reset_after


def _admits(moment: Moment) -> bool:
    """Whether the update gate is the candidate's share, rather than the old state's."""
    return isinstance(moment.shown_pass.cell, AdmittingGRU)


def _draw(area: StepArea) -> None:
    """The state runs along the top. As one valve opens to keep it, its twin shuts out the new."""
    pipes, value = Plumbing(area, "upper"), area.value
    old, kept, written, h = area.previous("h"), value("kept"), value("written"), value("h")
    admits = _admits(area.painter.moment)
    keeping, admitting = (value("zc"), value("z")) if admits else (value("z"), value("zc"))
    keep: Port = KEEP if area.opened else (0.25, "upper")
    admit: Port = ADMIT if area.opened else (0.25, "lower")
    joint: Port = (0.91 if area.opened else 0.72, "upper")
    pipes.pipe(old, (0, "upper"), keep, moves_with=kept)
    pipes.erased(old, kept, keep, joint)
    pipes.pipe(kept, keep, joint)
    pipes.pipe(written, admit, joint)
    pipes.pipe(h, joint, (1, "upper"))
    pipes.valve(keeping, keep)
    pipes.junction(joint)
    if area.opened:
        memory = value("m") if _reset_after(pipes.moment.shown_pass.cell) else old
        pipes.pipe(memory, (0.01, "upper"), RESET, moves_with=value("rm"))
        pipes.pipe(value("rm"), RESET, OFFER)
        pipes.pipe(value("n"), OFFER, admit, moves_with=written)
        pipes.valve(value("r"), RESET)
        pipes.valve(admitting, admit)
        pipes.neurons(value("n"), OFFER)
        pipes.heading(value("r"), RESET[0] - 0.05)
        pipes.heading(value("n"), OFFER[0])
        pipes.heading(keeping, KEEP[0])
        pipes.heading(admitting, ADMIT[0] + 0.06)
    pipes.feed({"r": RESET, "n": OFFER, "z": ADMIT if admits else KEEP})


DIAGRAM = Diagram(_draw, opens=True, state_drop=-1)
