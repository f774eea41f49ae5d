"""The GRU's drawing, beats and captions."""

import numpy as np

from webapp.engine.cells.gru import GRU
from webapp.engine.layers import Layer
from webapp.explain.cells.gated import (
    gate_gradient,
    gate_phase,
    meanings,
    numbers,
    opening,
    share_phases,
    strongest,
    subject,
    symbols,
)
from webapp.explain.cells.view import CellCode, CellView
from webapp.explain.moment import Moment
from webapp.explain.script import gradients
from webapp.explain.stage.link import Link
from webapp.explain.stage.plumbing import Plumbing, Port
from webapp.explain.story import Phase
from webapp.explain.wording import number, percent
from webapp.explain.working.chain_rule import ChainRule
from webapp.explain.working.equations import Equation

GATES = {"r": "reset", "n": "candidate", "z": "update"}
PORTS: dict[str, Port] = {"r": (0.22, "lower"), "n": (0.42, "lower"), "z": (0.63, "upper")}
CANDIDATE = ("xW_n", "hU_n", "m", "rm", "a_n", "n")


def _reset_after(layer: Layer) -> bool:
    return isinstance(layer, GRU) and layer.reset_after


def _draw(link: Link) -> None:
    """The state runs along the top. As one valve opens to keep it, its twin shuts out the new."""
    pipes, value, story = Plumbing(link, "upper"), link.value, link.painter.story
    old, kept, written, h = value("h", back=1), value("kept"), value("written"), value("h")
    update: Port = PORTS["z"] if link.opened else (0.25, "upper")
    twin: Port = (0.76, "lower") if link.opened else (0.25, "lower")
    joint: Port = (0.91 if link.opened else 0.72, "upper")
    pipes.pipe(old, (0, "upper"), update, moves_with=kept)
    pipes.erased(old, kept, update, joint)
    pipes.pipe(kept, update, joint)
    pipes.pipe(written, twin, joint)
    pipes.pipe(h, joint, (1, "upper"))
    pipes.valve(value("z"), update)
    pipes.junction(joint)
    if link.opened:
        memory = value("m") if _reset_after(story.layers[story.loop - 1]) else old
        pipes.pipe(memory, (0.01, "upper"), PORTS["r"], moves_with=value("rm"))
        pipes.pipe(value("rm"), PORTS["r"], PORTS["n"])
        pipes.pipe(value("n"), PORTS["n"], twin, moves_with=written)
        pipes.valve(value("r"), PORTS["r"])
        pipes.valve(value("zc"), twin)
        pipes.neurons(value("n"), PORTS["n"])
        for gate, word in GATES.items():
            pipes.heading(value(gate), PORTS[gate][0] - 0.03 * (gate == "r"), word)
        link.painter.text((link.x(twin[0] + 0.03), 35), "1 − z", colour="ink", face="bold")
    pipes.feed(PORTS)


def _reset_caption(moment: Moment) -> str:
    if not numbers(moment, "h", back=1).any():
        return (
            f"The reset gate opens {opening(moment, 'r')}, but there is no memory to consult yet."
        )
    return (
        f"On {subject(moment)} the reset gate lets the memory be consulted: {opening(moment, 'r')}."
    )


def _candidate_caption(moment: Moment) -> str:
    offer = numbers(moment, "n")
    unit = strongest(moment, np.abs(offer / 2 - numbers(moment, "h", back=1) / 2))
    memory = "and the consulted memory" if numbers(moment, "rm").any() else "alone"
    return (
        f"From {subject(moment)} {memory} comes a candidate for the new state: "
        f"{number(offer[unit])} for unit {unit + 1}."
    )


def _update_caption(moment: Moment) -> str:
    return (
        f"The update gate z keeps the old state: {opening(moment, 'z')}. "
        "The rest, 1 − z, will be new."
    )


def _mix_caption(moment: Moment) -> str:
    old, new, keep = numbers(moment, "h", back=1), numbers(moment, "h"), numbers(moment, "z")
    unit = strongest(moment, np.abs(new / 2 - old / 2))
    if abs(new[unit] - old[unit]) < 0.05:
        return f"After {subject(moment)} the units drawn hardly change: the memory passes through."
    return (
        f"After {subject(moment)}, unit {unit + 1} is {percent(keep[unit])} old and the rest new: "
        f"from {number(old[unit])} to {number(new[unit])}."
    )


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
    draw=_draw,
    state_drop=-1,
    opens=True,
    gates=GATES,
    meanings=meanings(GATES)
    | {
        "m": "the memory on its way to the reset gate",
        "rm": "what the reset gate lets through",
        "zc": "the candidate’s share {}",
        "kept": "what is kept of the old state",
        "written": "what is taken from the candidate",
    },
    variants=("reset after U (PyTorch, Keras)", "reset before U (Cho et al.)"),
    phases=(
        gate_phase("r", _reset_caption),
        Phase("n", _candidate_caption, Equation("n", ("a_n",), fuller=("rm",)), CANDIDATE),
        gate_phase("z", _update_caption, "zc"),
        Phase(
            "h",
            _mix_caption,
            Equation("h", fuller=("kept", "written", "zc")),
            ("kept", "written", "h"),
        ),
    ),
    symbols=symbols("zrn") | {"zc": "(1−z)", "m": r"\text{memory}", "rm": r"\text{recalled}"},
    backward=(
        gate_gradient("z", "update gate", "(old state − candidate)", "h", "kept", "written"),
        gate_gradient("n", "candidate", "(1 − z)", "written"),
        gate_gradient("r", "reset gate", "the memory it guards", "rm"),
        *share_phases("zrn"),
    ),
    through_time=Phase(
        "time", gradients.through_time_caption, ChainRule(), ("dh-",), ("hU_z", "kept")
    ),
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
