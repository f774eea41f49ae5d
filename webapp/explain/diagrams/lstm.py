"""The LSTM's open step. The cell state runs along the top: it is scaled, added to, and read."""

from webapp.explain.diagrams.inside import Inside, Level
from webapp.explain.stage.step_area import Diagram, StepArea

# How far across each part stands, and the share of the width that a gate takes.
FORGET, ADMIT, CANDIDATE, OUTPUT, READ = 0.1, 0.32, 0.54, 0.76, 0.96
BUS_START, WRITTEN, TO_READ = -0.005, 0.71, 0.9
GATE_SHARE = 0.205


def _draw(area: StepArea) -> None:
    cell, value = Inside(area, GATE_SHARE), area.value
    at, kept, written, c, h = cell.at, value("kept"), value("written"), value("c"), value("h")
    scaled, added = at(FORGET, Level.STATE), at(CANDIDATE, Level.STATE)
    admitted, shown = at(CANDIDATE, Level.MIX), at(READ, Level.VALUES)
    squashed, bus = at(READ, Level.MIX), at(0, Level.BUS)

    cell.bundle(area.previous("h"), at(BUS_START, Level.BUS), bus, into=value("hU_f"), enters="h")
    cell.bundle(area.previous("c"), at(0, Level.STATE), scaled, into=kept, enters="c")
    cell.bundle(kept, scaled, added, leg=1)
    cell.bundle(value("g"), at(CANDIDATE, Level.VALUES), admitted, into=written)
    cell.bundle(written, admitted, added, leg=1)
    cell.bundle(c, added, at(1, Level.STATE), leg=1, leaves="c")
    cell.bundle(c, at(TO_READ, Level.STATE), at(READ, Level.STATE), squashed, into=value("tc"))
    cell.bundle(value("tc"), squashed, shown)
    cell.bundle(h, shown, at(READ, Level.BUS), at(1, Level.BUS), leg=1, leaves="h")

    cell.junction(bus)
    cell.control(cell.gate("f", FORGET), kept, at(FORGET, Level.VALUES), scaled)
    cell.control(
        cell.gate("i", ADMIT), written, at(ADMIT, Level.VALUES), at(ADMIT, Level.MIX), admitted
    )
    cell.gate("g", CANDIDATE)
    cell.control(cell.gate("o", OUTPUT), h, at(OUTPUT, Level.VALUES), shown)

    cell.node(scaled, "×", kept)
    cell.node(admitted, "×", written)
    cell.node(added, "+", c)
    cell.activation(squashed, value("tc"))
    cell.node(shown, "×", h)
    if cell.roomy:
        cell.values(kept, at(ADMIT, Level.STATE), "kept")
        cell.values(written, at(WRITTEN, Level.MIX), "written")
    cell.note()


DIAGRAM = Diagram(_draw, {"c": "cell state", "h": "hidden state"}, gated=True, word_at=0.27)
