"""The LSTM's beats and captions."""

import numpy as np

from webapp.drawing.wording import number, percent, precise
from webapp.engine.layers import Layer
from webapp.explain.cells.gated import (
    gate_gradient,
    gate_phase,
    meanings,
    numbers,
    old_numbers,
    opening,
    share_phases,
    strongest,
    subject,
)
from webapp.explain.cells.letters import (
    D2L,
    GOODFELLOW,
    NG,
    ROWS,
    goodfellows_candidate,
    in_words,
    ngs_matrices,
)
from webapp.explain.cells.view import CellCode, CellView
from webapp.explain.diagrams.lstm import DIAGRAM
from webapp.explain.moment import Moment
from webapp.explain.notation import CellSymbols, Letters
from webapp.explain.script import gradients
from webapp.explain.story import Phase
from webapp.explain.working.chain_rule import ChainRule
from webapp.explain.working.equations import Equation

GATES = {"f": "forget", "g": "candidate", "i": "input", "o": "output"}
_UNLETTERED = in_words(kept="kept", written="written", tc="squashed")
_ROWS = Letters(
    ROWS.gate("f", "f", "f")
    | ROWS.gate("g", "g", "g")
    | ROWS.gate("i", "i", "i")
    | ROWS.gate("o", "o", "o")
    | _UNLETTERED
)
_GOODFELLOW = Letters(
    GOODFELLOW.gate("f", "f", "f")
    | goodfellows_candidate("g", "s̃")
    | GOODFELLOW.gate("i", "g", "g")
    | GOODFELLOW.gate("o", "q", "o")
    | {"c": "s"}
    | _UNLETTERED,
    caveat="The book prints σ for the candidate and tanh for s; here one activation does both.",
)
_NG = Letters(
    NG.gate("f", "Γ_{f}", "f")
    | NG.gate("g", "c̃", "c")
    | NG.gate("i", "Γ_{u}", "u")
    | NG.gate("o", "Γ_{o}", "o")
    | {"h": "a"}
    | _UNLETTERED,
    words={"i": "update"},
    joined=ngs_matrices({"f": "f", "g": "c", "i": "u", "o": "o"}),
    advice="The course’s W_f is W_fa and W_fx side by side. Each gate’s can be pasted whole.",
)
_D2L = Letters(
    D2L.gate("f", "F", "f")
    | D2L.gate("g", "C̃", "c")
    | D2L.gate("i", "I", "i")
    | D2L.gate("o", "O", "o")
    | {"c": "C", "h": "H"}
    | _UNLETTERED,
    output_score="Z_{q}",
)
SYMBOLS: CellSymbols = {"rows": [_ROWS], "goodfellow": [_GOODFELLOW], "ng": [_NG], "d2l": [_D2L]}


def _forget_caption(moment: Moment) -> str:
    start = f"On {subject(moment)} the forget gate"
    old, gate = old_numbers(moment, "c"), numbers(moment, "f")
    if not old.any():
        c = moment.letter("c")
        return f"{start} opens {opening(moment, 'f')}, but the lane on top, {c}, is still empty."
    unit = strongest(moment, np.abs(old) * (1 - gate))
    if gate.min() > 0.85:
        return f"{start} stays open, {opening(moment, 'f')}: the lane keeps most of what it holds."
    return (
        f"{start} erases {percent(1 - gate[unit])} of unit {unit + 1}’s "
        f"{number(old[unit])}, the biggest cut in any lane drawn."
    )


def _candidate_caption(moment: Moment) -> str:
    offer = numbers(moment, "g")
    unit = strongest(moment, np.abs(offer))
    return (
        f"The candidate is what {subject(moment)} could write. Its strongest offer: "
        f"{number(offer[unit])} for unit {unit + 1}."
    )


def _input_caption(moment: Moment) -> str:
    gate = moment.story.gate_title("i")
    return f"The {gate} sets how much of that offer gets in: {opening(moment, 'i')}."


def _cell_caption(moment: Moment) -> str:
    old, new = old_numbers(moment, "c"), numbers(moment, "c")
    unit = strongest(moment, np.abs(new / 2 - old / 2))
    kept, written = (number(numbers(moment, name)[unit]) for name in ("kept", "written"))
    if not old.any():
        return f"The lane was empty, so it holds what is written: {written} in unit {unit + 1}."
    return (
        f"The lane is updated. Unit {unit + 1} keeps {kept} of its {number(old[unit])}, "
        f"and {written} is written: now {number(new[unit])}."
    )


def _output_caption(moment: Moment) -> str:
    return f"The output gate sets how much of the lane is shown: {opening(moment, 'o')}."


def _state_caption(moment: Moment) -> str:
    c, h = numbers(moment, "c"), numbers(moment, "h")
    unit = strongest(moment, np.abs(h / 2 - old_numbers(moment, "h") / 2))
    return (
        f"After {subject(moment)}, unit {unit + 1} holds {number(c[unit])} in "
        f"its lane and shows {number(h[unit])} as the new state {moment.letter('h')}."
    )


def _lane_gradient_caption(moment: Moment) -> str:
    following = moment.shown_pass.following(moment.beat.step)
    if following is None:
        lane = f"the lane, the cell state {moment.letter('c')}"
        return f"The gradient passes through the output gate and onto {lane}."
    later = moment.story.get(moment.beat.layer, "f", following).data
    return (
        f"The gradient from {moment.letter('h')} joins the lane’s, which came back past no "
        f"weights, only forget gates up to {percent(later.max())} open."
    )


def _time_caption(moment: Moment) -> str:
    """The gradient has two ways back, and either may be the larger."""
    lane = np.hypot.reduce(numbers(moment, "dc") * numbers(moment, "f"), initial=0.0)
    through_h = gradients.size(moment.beat.values[0])
    return (
        f"Back in time to {gradients.step_before(moment)} by two ways: a gradient of size "
        f"{precise(through_h)} round the loop to {moment.letter('h')}, "
        f"and {precise(float(lane))} along the lane."
    )


def _step(layer: Layer) -> list[str]:
    squash = layer.activation
    return [
        "a = x @ W + h @ U + b",
        "i, f = sigmoid(a[..., :H]), sigmoid(a[..., H:2*H])",
        "o = sigmoid(a[..., 3*H:])",
        f"c = f * c + i * {squash}(a[..., 2*H:3*H])",
        f"h = o * {squash}(c)",
    ]


VIEW = CellView(
    title="LSTM",
    diagram=DIAGRAM,
    gates=GATES,
    candidate="g",
    meanings=meanings(GATES, "g")
    | {
        "c": "the cell state {}",
        "tc": "the squashed cell state",
        "kept": "what the forget gate keeps",
        "written": "what the {i} gate writes",
    },
    phases=(
        gate_phase("f", _forget_caption),
        gate_phase("g", _candidate_caption, with_caveat=True),
        gate_phase("i", _input_caption),
        Phase(
            "c", _cell_caption, Equation("c", fuller=("kept", "written")), ("kept", "written", "c")
        ),
        gate_phase("o", _output_caption),
        Phase("h", _state_caption, Equation("h", ("tc",)), ("tc", "h")),
    ),
    symbols=SYMBOLS,
    backward=(
        gate_gradient("o", lambda _: "the squashed lane", "h"),
        Phase("lane", _lane_gradient_caption, ChainRule(), ("dc",), ("tc", "c")),
        gate_gradient("i", lambda _: "the candidate", "written"),
        gate_gradient("g", lambda m: f"the {m.story.gate_title('i')}", "written"),
        gate_gradient("f", lambda _: "the old lane", "kept"),
        *share_phases("figo"),
    ),
    through_time=gradients.through_time(_time_caption, "hU_f", "kept", "c"),
    code=CellCode(
        step=_step,
        keras_class="LSTM",
        keras_options=lambda _: [],
        torch_class="LSTM",
        torch_options=lambda layer: [] if layer.activation == "tanh" else None,
        torch_gates=(0, 1, 2, 3),
    ),
)
