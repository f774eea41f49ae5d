"""Beats and turns of phrase that the gated cells share."""

from collections.abc import Callable

import numpy as np

from webapp.drawing.wording import percent, precise, quote
from webapp.engine.values import Array
from webapp.explain.moment import Moment
from webapp.explain.script import gradients
from webapp.explain.stage.columns import drawn_units
from webapp.explain.story import Phase
from webapp.explain.working.chain_rule import ChainRule
from webapp.explain.working.equations import Equation


def meanings(gates: dict[str, str], candidate: str) -> dict[str, str]:
    """Each gate, with its weights, products and sum, in words."""
    parts = dict.fromkeys(("W", "U", "b", "b2"), "{}")
    parts |= {"a": "sum", "xW": "input term", "hU": "memory term"}
    named = {}
    for gate in gates:
        owner = "the candidate" if gate == candidate else f"the {{{gate}}} gate"
        named[gate] = owner + " {}"
        named |= {f"{part}_{gate}": f"{owner}’s {name}" for part, name in parts.items()}
    return named


def gate_phase(
    gate: str, caption: Callable[[Moment], str], *also: str, with_caveat: bool = False
) -> Phase:
    """The beat that computes one gate from the word and the old state."""
    products, total = (f"xW_{gate}", f"hU_{gate}"), f"a_{gate}"
    working = Equation(gate, (total,), fuller=products, with_caveat=with_caveat)
    return Phase(gate, caption, working, (*products, total, gate, *also))


def subject(moment: Moment) -> str:
    return quote(moment.word.word, 16) if moment.word else f"row {moment.beat.step}"


def numbers(moment: Moment, name: str) -> Array:
    row: Array = moment.value(name).data[0]
    return row


def old_numbers(moment: Moment, name: str) -> Array:
    row: Array = moment.previous(name).data[0]
    return row


def strongest(moment: Moment, scores: Array) -> int:
    """The drawn unit with the highest score."""
    return max(drawn_units(moment, moment.beat.layer), key=lambda unit: scores[unit])


def opening(moment: Moment, gate: str) -> str:
    """How open a gate is, in words that name a unit on the stage if the units differ."""
    values = numbers(moment, gate)
    if np.ptp(values) < 0.15:
        return f"about {percent(float(values.mean()))} in every unit"
    widest, tightest = strongest(moment, values), strongest(moment, -values)
    if widest == tightest:
        return f"{percent(values[widest])} in unit {widest + 1}"
    return (
        f"{percent(values[widest])} in unit {widest + 1}, "
        f"{percent(values[tightest])} in unit {tightest + 1}"
    )


def gate_gradient(gate: str, factor: Callable[[Moment], str], *flows: str) -> Phase:
    """The beat that brings the gradient back to one gate's sum. It is scaled by `factor`."""

    def caption(moment: Moment) -> str:
        size = gradients.size(moment.beat.values[0])
        outcome = f"Its size is now {precise(size)}." if size else "Nothing is left of it."
        where = moment.story.gate_title(gate)
        return f"Back to the {where}: the gradient × {factor(moment)} × the slope. {outcome}"

    return Phase(f"{gate} gradient", caption, ChainRule(), (f"da_{gate}",), flows)


def share_phases(gates: str) -> tuple[Phase, Phase]:
    """Each step's share in the shared weights, written out for the first of the gates."""

    def phase(part: str, product: str, kind: str, source: str) -> Phase:
        def caption(_: Moment) -> str:
            return (
                f"All steps share a gate’s {kind} weights. This step adds to their gradient: "
                f"{source} × what came back."
            )

        return Phase(
            f"{part} shares",
            caption,
            ChainRule(),
            tuple(f"d{part}_{g}" for g in gates),
            (f"{product}_{gates[0]}",),
        )

    return phase("W", "xW", "input", "the input"), phase("U", "hU", "loop", "the memory")
