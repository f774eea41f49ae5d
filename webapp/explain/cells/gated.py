"""Beats and turns of phrase that the gated cells share."""

from collections.abc import Callable

from webapp.drawing.wording import percent, precise
from webapp.engine.values import Array
from webapp.explain.caption import Caption
from webapp.explain.moment import Moment
from webapp.explain.script import gradients
from webapp.explain.script.phrases import numbers, strongest
from webapp.explain.story import Phase
from webapp.explain.working.chain_rule import ChainRule
from webapp.explain.working.equations import Equation

# A second unit is worth naming if its gate differs by this much.
CONTRAST = 0.15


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
    gate: str, caption: Callable[[Moment], Caption], *also: str, with_caveat: bool = False
) -> Phase:
    """The beat that computes one gate from the word and the old state."""
    products, total = (f"xW_{gate}", f"hU_{gate}"), f"a_{gate}"
    working = Equation(gate, (total,), fuller=products, with_caveat=with_caveat)
    return Phase(gate, caption, working, (*products, total, gate, *also))


def opening(moment: Moment, gate: str, matters: Array) -> str:
    """How open a gate is in the numbered unit where it `matters` most, and in its opposite."""
    values = numbers(moment, gate)
    unit = strongest(moment, abs(matters))
    said = f"{percent(values[unit])} in unit {unit + 1}"
    other = strongest(moment, abs(values - values[unit]))
    if abs(values[other] - values[unit]) < CONTRAST:
        return said
    return f"{said}, and {percent(values[other])} in unit {other + 1}"


def gate_gradient(gate: str, factor: Callable[[Moment], str], *flows: str) -> Phase:
    """The beat that brings the gradient back to one gate's sum. It is scaled by `factor`."""

    def caption(moment: Moment) -> Caption:
        size = gradients.size(moment.values[0])
        outcome = f"Its size is now {precise(size)}." if size else "Nothing is left of it."
        return Caption(
            f"Back to the {moment.gate_title(gate)}.",
            f"It gets the gradient × {factor(moment)} × the slope. {outcome}",
        )

    return Phase(f"{gate} gradient", caption, ChainRule(), (f"da_{gate}",), flows)


def share_phases(gates: str) -> tuple[Phase, Phase]:
    """Each step's share in the shared weights, written out for the first of the gates."""

    def phase(part: str, product: str, kind: str, source: str) -> Phase:
        def caption(_: Moment) -> Caption:
            return Caption(
                f"All steps share a gate’s {kind} weights.",
                f"This step adds to their gradient: {source} × what came back.",
            )

        return Phase(
            f"{part} shares",
            caption,
            ChainRule(),
            tuple(f"d{part}_{g}" for g in gates),
            (f"{product}_{gates[0]}",),
        )

    return phase("W", "xW", "input", "the input"), phase("U", "hU", "loop", "the memory")
