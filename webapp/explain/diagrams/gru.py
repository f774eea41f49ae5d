"""The GRU's open step. The state runs along the top, and what is not kept of it is replaced."""

from webapp.explain.diagrams.inside import Inside, Level
from webapp.explain.stage.step_area import Diagram, StepArea

# How far across each part stands, and the share of the width that a gate takes.
RESET, RECALL, UPDATE, REST, CANDIDATE = 0.19, 0.35, 0.54, 0.7, 0.86
# Where the state branches off to the gates and to the reset, and where Ng's 1 − z stands.
TO_GATES, TO_RESET = 0.02, 0.11
EARLY_REST = 0.45
GATE_SHARE = 0.225


def _draw(area: StepArea) -> None:
    cell, value, old = Inside(area, GATE_SHARE), area.value, area.previous("h")
    at, kept, written, h = cell.at, value("kept"), value("written"), value("h")
    # One notation's update gate is the candidate's share, and the others' the old state's.
    keeps = value("z") in kept.inputs
    scaled, added = at(UPDATE if keeps else EARLY_REST, Level.STATE), at(CANDIDATE, Level.STATE)
    reset, admitted, fork = at(RESET, Level.MIX), at(CANDIDATE, Level.MIX), at(UPDATE, Level.MIX)
    rest = at(REST if keeps else EARLY_REST, Level.MIX)

    cell.bundle(old, at(0, Level.STATE), scaled, into=kept, enters="h")
    cell.bundle(kept, scaled, added, leg=1)
    cell.bundle(old, at(TO_RESET, Level.STATE), at(RESET, Level.STATE), reset, into=value("rm"))
    cell.bundle(value("n"), at(CANDIDATE, Level.VALUES), admitted, into=written)
    cell.bundle(written, admitted, added, leg=1)
    cell.bundle(h, added, at(1, Level.STATE), leg=1, leaves="h")

    down = [at(TO_GATES, Level.STATE), at(TO_GATES, Level.BUS)]
    cell.junction(down[0])
    cell.control(cell.gate("r", RESET, memory=down), value("rm"), at(RESET, Level.VALUES), reset)
    update = cell.gate("z", UPDATE, memory=down)
    cell.gate("n", CANDIDATE, memory=[reset, at(RECALL, Level.MIX), at(RECALL, Level.UNDER_GATES)])
    cell.control(update, kept, at(UPDATE, Level.VALUES), *([] if keeps else [fork, rest]), scaled)
    cell.control(update, written, fork, admitted)

    cell.node(reset, "×", value("rm"))
    cell.node(scaled, "×", kept)
    cell.node(rest, "1−", value("zc"))
    cell.node(admitted, "×", written)
    cell.node(added, "+", h)
    if cell.roomy:
        cell.values(kept, at(REST, Level.STATE), "kept")
    cell.note()


DIAGRAM = Diagram(_draw, {"h": "hidden state"}, gated=True, word_at=0.27)
