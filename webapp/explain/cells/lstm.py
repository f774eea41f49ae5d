"""The LSTM's beats and captions."""

import numpy as np

from webapp.drawing.wording import number, parse, percent, precise
from webapp.engine.layers import Layer
from webapp.explain.caption import Caption
from webapp.explain.cells.gated import (
    CONTRAST,
    gate_gradient,
    gate_phase,
    meanings,
    opening,
    share_phases,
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
from webapp.explain.script.phrases import (
    incoming,
    numbered_units,
    numbers,
    old_numbers,
    strongest,
    subject,
    word_at,
)
from webapp.explain.script.step import step_caption
from webapp.explain.story import Phase
from webapp.explain.working.chain_rule import ChainRule
from webapp.explain.working.equations import Equation
from webapp.runs.course import set_at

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


def _forget_caption(moment: Moment) -> Caption:
    headline = "The forget gate filters the cell state."
    old, gate = old_numbers(moment, "c"), numbers(moment, "f")
    if not old.round(2).any():
        c = moment.letter("c")
        return Caption(
            headline,
            f"It opens {opening(moment, 'f', gate)}, but the cell state {c} is still empty.",
        )
    unit = strongest(moment, abs(old) * gate)
    kept = f"On {subject(moment)} it keeps {percent(gate[unit])} of unit {unit + 1}"
    each = moment.shown_pass
    since = set_at(moment.story.run, each, "c", unit, each.previous(moment.beat.step))
    if since:
        kept += f", which {word_at(moment.story, since)} set"
    other = strongest(moment, abs(old) * (1 - gate))
    if gate[unit] - gate[other] < CONTRAST:
        return Caption(headline, f"{kept}.")
    return Caption(headline, f"{kept}, and only {percent(gate[other])} of unit {other + 1}.")


def _candidate_caption(moment: Moment) -> Caption:
    offer = numbers(moment, "g")
    if not offer.any():
        return Caption(
            "The candidate offers nothing.",
            f"Its weights give {incoming(moment)} no content, so nothing can be written.",
        )
    unit = strongest(moment, abs(offer))
    return Caption(
        "The candidate offers new content.",
        f"From {incoming(moment)} and the last hidden state, "
        f"it offers {number(offer[unit])} to unit {unit + 1}.",
    )


def _input_caption(moment: Moment) -> Caption:
    return Caption(
        f"The {moment.gate_title('i')} lets some in.",
        f"Of the candidate’s offer it admits {opening(moment, 'i', numbers(moment, 'g'))}.",
    )


def _cell_caption(moment: Moment) -> Caption:
    headline = "Kept + written: the new cell state."
    old, new = old_numbers(moment, "c"), numbers(moment, "c")
    unit = strongest(moment, abs(new - old))
    kept, written, now = (number(numbers(moment, name)[unit]) for name in ("kept", "written", "c"))
    if not old.any():
        return Caption(
            headline, f"It was empty, so it holds what is written: {written} in unit {unit + 1}."
        )
    if number(parse(kept) + parse(written)) != now:
        now = f"about {now}"
    return Caption(
        headline,
        f"Unit {unit + 1} keeps {kept} of its {number(old[unit])}, "
        f"and {written} is written: now {now}.",
    )


def _output_caption(moment: Moment) -> Caption:
    how_far = opening(moment, "o", numbers(moment, "c"))
    return Caption(
        "The output gate decides what shows.",
        f"Of the squashed cell state, the hidden state gets {how_far}.",
    )


def _state_caption(moment: Moment) -> Caption:
    if not numbers(moment, "c").any():
        return step_caption(moment, "Nothing has been written yet, so both states are still zeros.")
    unit = numbered_units(moment)[0]
    c, h = (number(numbers(moment, name)[unit]) for name in ("c", "h"))
    return step_caption(
        moment,
        f"Unit {unit + 1} holds {c} in the cell state, "
        f"and shows {h} in the hidden state {moment.letter('h')}.",
    )


def _cell_gradient_caption(moment: Moment) -> Caption:
    following, c = moment.shown_pass.following(moment.beat.step), moment.letter("c")
    if following is None or following not in moment.story.reached_steps(moment.shown_pass):
        return Caption(
            f"The gradient reaches the cell state {c}.", "It passes through the output gate."
        )
    later = moment.story.get(moment.beat.layer, "f", following).data
    return Caption(
        f"The gradient from {moment.letter('h')} joins that of the cell state {c}.",
        f"That one came back past no weights, only forget gates up to {percent(later.max())} open.",
    )


def _time_caption(moment: Moment) -> Caption:
    """The gradient has two ways back, and either may be the larger."""
    along_c = np.hypot.reduce(numbers(moment, "dc") * numbers(moment, "f"), initial=0.0)
    through_h = gradients.size(moment.values[0])
    way = "goes round the loop to"
    if gradients.is_joined_from_above(moment):
        way = "comes round the loop and from above to"
    return Caption(
        f"Back in time to {gradients.step_before(moment)}, by two ways.",
        f"A gradient of size {precise(through_h)} {way} {moment.letter('h')}, "
        f"and {precise(float(along_c))} along the cell state.",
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
        gate_gradient("o", lambda _: "the squashed cell state", "h"),
        # Lesson files name this beat, so its name stays.
        Phase("lane", _cell_gradient_caption, ChainRule(), ("dc",), ("tc", "c")),
        gate_gradient("i", lambda _: "the candidate", "written"),
        gate_gradient("g", lambda m: f"the {m.gate_title('i')}", "written"),
        gate_gradient("f", lambda _: "the old cell state", "kept"),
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
