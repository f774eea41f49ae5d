"""The GRU's beats and captions."""

from webapp.drawing.wording import number, percent
from webapp.engine.cells.gru import GRU
from webapp.engine.layers import Layer
from webapp.explain.caption import Caption
from webapp.explain.cells.gated import gate_gradient, gate_phase, meanings, opening, share_phases
from webapp.explain.cells.gru_letters import SYMBOLS, AdmittingGRU
from webapp.explain.cells.view import CellCode, CellView
from webapp.explain.diagrams.gru import DIAGRAM
from webapp.explain.moment import Moment
from webapp.explain.script import gradients
from webapp.explain.script.phrases import (
    incoming,
    numbered_units,
    numbers,
    old_numbers,
    strongest,
    subject,
)
from webapp.explain.script.step import movement, step_caption
from webapp.explain.story import Phase
from webapp.explain.working.equations import Equation

GATES = {"r": "reset", "n": "candidate", "z": "update"}
CANDIDATE = ("xW_n", "hU_n", "m", "rm", "a_n", "n")


def _reset_after(layer: Layer) -> bool:
    return isinstance(layer, GRU) and layer.reset_after


def _admits(moment: Moment) -> bool:
    """Whether the update gate is the candidate's share, rather than the old state's."""
    return isinstance(moment.shown_pass.cell, AdmittingGRU)


def _reset_caption(moment: Moment) -> Caption:
    old = old_numbers(moment, "h")
    headline = f"The {moment.gate_title('r')} filters the memory."
    how_far = opening(moment, "r", old)
    if not old.any():
        filters = "a bias" if _reset_after(moment.layer) else "zeros"
        return Caption(
            headline,
            f"It opens {how_far}. The hidden state is still empty, so it filters only {filters}.",
        )
    return Caption(
        headline, f"On {subject(moment)} it opens {how_far}. The candidate sees only what passes."
    )


def _candidate_caption(moment: Moment) -> Caption:
    offer, old = numbers(moment, "n"), old_numbers(moment, "h")
    unit = strongest(moment, abs(offer - old))
    memory = "and the filtered memory" if old.any() else "and the biases alone"
    return Caption(
        "The candidate offers a new hidden state.",
        f"From {incoming(moment)} {memory}, it offers {number(offer[unit])} to unit {unit + 1}, "
        f"which holds {number(old[unit])}.",
    )


def _candidate_working(moment: Moment) -> str:
    fuller = ("rm",) if _reset_after(moment.layer) else ("xW_n", "hU_n", "rm")
    return Equation("n", ("a_n",), fuller=fuller, with_caveat=True)(moment)


def _update_caption(moment: Moment) -> Caption:
    z = moment.letter("z")
    how_far = opening(moment, "z", numbers(moment, "n") - old_numbers(moment, "h"))
    detail = f"{z} keeps the old state: {how_far}. The rest, 1 − {z}, will be new."
    if _admits(moment):
        detail = f"{z} lets the candidate in: {how_far}. The rest, 1 − {z}, is kept."
    return Caption("The update gate mixes old and new.", detail)


def _difference(moment: Moment) -> str:
    return "(candidate − old state)" if _admits(moment) else "(old state − candidate)"


def _candidates_share(moment: Moment) -> str:
    z = moment.letter("z")
    return z if _admits(moment) else f"(1 − {z})"


def _mix_caption(moment: Moment) -> Caption:
    keep = numbers(moment, "zc" if _admits(moment) else "z")[numbered_units(moment)[0]]
    return step_caption(moment, f"{movement(moment)} It is {percent(keep)} old and the rest new.")


def _step(layer: Layer) -> list[str]:
    if _reset_after(layer):
        sums = ["word, memory = x @ W + b[0], h @ U + b[1]"]
        recalled = "r * memory[..., 2*H:]"
    else:
        sums = ["word, memory = x @ W + b, h @ U"]
        recalled = "(r * h) @ U[:, 2*H:]"
    return [
        *sums,
        "z = sigmoid(word[..., :H] + memory[..., :H])",
        "r = sigmoid(word[..., H:2*H] + memory[..., H:2*H])",
        f"n = {layer.activation}(word[..., 2*H:] + {recalled})",
        "h = z * h + (1 - z) * n",
    ]


VIEW = CellView(
    title="GRU",
    diagram=DIAGRAM,
    gates=GATES,
    candidate="n",
    meanings=meanings(GATES, "n")
    | {
        "m": "the weighted memory and its bias, before the {r} gate",
        "rm": "what the {r} gate lets through",
        "zc": "the remaining share {}",
        "kept": "what is kept of the old state",
        "written": "what is taken from the candidate",
    },
    variants=("reset after the product (PyTorch, Keras)", "reset before the product (textbooks)"),
    book_variant=1,
    phases=(
        gate_phase("r", _reset_caption),
        Phase("n", _candidate_caption, _candidate_working, CANDIDATE),
        gate_phase("z", _update_caption, "zc"),
        Phase(
            "h",
            _mix_caption,
            Equation("h", fuller=("kept", "written", "zc")),
            ("kept", "written", "h"),
        ),
    ),
    symbols=SYMBOLS,
    backward=(
        gate_gradient("z", _difference, "h", "kept", "written"),
        gate_gradient("n", _candidates_share, "written"),
        gate_gradient("r", lambda _: "the memory it guards", "rm"),
        *share_phases("zrn"),
    ),
    through_time=gradients.through_time(gradients.through_time_caption, "hU_z", "kept"),
    code=CellCode(
        step=_step,
        keras_class="GRU",
        keras_options=lambda layer: [] if _reset_after(layer) else ["reset_after=False"],
        torch_class="GRU",
        torch_options=lambda layer: (
            [] if _reset_after(layer) and layer.activation == "tanh" else None
        ),
        torch_gates=(1, 0, 2),
        torch_difference=(
            "PyTorch’s GRU always resets after the product, which takes a second row of biases."
        ),
    ),
)
