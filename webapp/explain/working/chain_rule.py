"""The chain rule with numbers: how one value's gradient comes from those already known."""

from dataclasses import dataclass

from webapp.engine.values import Value
from webapp.explain.moment import Moment
from webapp.explain.working.equations import WRAPS_BELOW, equation, note, sizes
from webapp.explain.working.grids import grid
from webapp.explain.working.pieces import DIVIDER, Piece, row, row_width, span
from webapp.runs.derivatives import Derived, is_matrix

SLOPES = {
    "linear": "A linear activation has slope 1 everywhere.",
    "sigmoid": "The sigmoid’s slope is {a}(1 − {a}), read from the cached {a}.",
    "tanh": "The slope of tanh is 1 − {a}², read from the cached {a}.",
    "relu": "ReLU’s slope is 1 where the cached {z} was positive, and 0 elsewhere.",
}


def _unnamed(moment: Moment, value: Value) -> set[Value]:
    """The steps between a gradient and those that earlier beats have shown."""
    found: set[Value] = set()
    for part in value.inputs:
        if isinstance(part, Derived) and part.letter != "g" and part not in moment.story.beat_of:
            found |= {part} | _unnamed(moment, part)
    return found


@dataclass(frozen=True)
class ChainRule:
    """The working for the gradient that a beat finds first."""

    def __call__(self, moment: Moment) -> str:
        """The fullest form that fits: every factor, or else only the paths that are added."""
        left, *others = moment.beat.values
        steps = {left.inputs[-1]} if left.op.name == "running" else _unnamed(moment, left)
        slopes = [
            v.inputs[0] for step in (left, *steps) for v in step.inputs if v.op.name == "slope"
        ]
        phone = moment.viewport.width < WRAPS_BELOW
        forms = [(steps, most) for most in sizes(moment)[:3]] + [(set(), n) for n in sizes(moment)]
        for opened, most in forms:
            pieces = equation(moment, left, opened, most)
            if span(pieces) <= row_width(moment) or (phone and len(opened) < 2):
                break
        said = note(moment, left, opened, most) if not is_matrix(left) else ""
        asides: list[Piece] = [grid(moment, other, most, now=True) for other in others[:1]]
        for a in slopes[:1]:
            names = {"a": moment.name(a), "z": moment.name(a.inputs[0])}
            said = SLOPES[a.op.name].format(**names) + f" {said}" * said.startswith("Round")
            asides += [grid(moment, cached, most, foot="cached") for cached in (a.inputs[0], a)]
        while asides and span([*pieces, DIVIDER, *asides]) > row_width(moment) and not phone:
            del asides[0]
        return row(moment, pieces + [DIVIDER] * bool(asides) + asides, said)
