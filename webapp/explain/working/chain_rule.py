"""The chain rule with numbers: how one value's gradient comes from those already known."""

from dataclasses import dataclass

from webapp.engine.values import Value
from webapp.explain.moment import Moment
from webapp.explain.working.equations import WRAPS_BELOW, equation, fits, sizes
from webapp.explain.working.grids import grid
from webapp.explain.working.notes import partial_note, rounding_note
from webapp.explain.working.pieces import DIVIDER, Piece, row, row_width, span
from webapp.runs.derived import Derived, Kind, is_matrix
from webapp.runs.operations import ACTIVATION_WORDS


def _unnamed(moment: Moment, value: Value) -> set[Value]:
    """The steps between a gradient and those that earlier beats have shown."""
    found: set[Value] = set()
    for part in value.inputs:
        if (
            isinstance(part, Derived)
            and part.kind is not Kind.SLOPE
            and moment.story.script.beat_of(part) is None
        ):
            found |= {part} | _unnamed(moment, part)
    return found


@dataclass(frozen=True)
class ChainRule:
    """The working for the gradient that a beat finds first."""

    def __call__(self, moment: Moment) -> str:
        """The fullest form that fits: every factor, or else only the paths that are added."""
        left, *others = moment.values
        steps = {left.inputs[-1]} if left.op.name == "running" else _unnamed(moment, left)
        slopes = [
            v.inputs[0] for step in (left, *steps) for v in step.inputs if v.op.name == "slope"
        ]
        phone = moment.viewport.working_width < WRAPS_BELOW
        forms = [(steps, most) for most in sizes(moment)[:3]] + [(set(), n) for n in sizes(moment)]
        for opened, most in forms:
            pieces = equation(moment, left, opened, most)
            if fits(moment, pieces, most) or (phone and len(opened) < 2):
                break
        said = rounded = ""
        if not is_matrix(left):
            rounded = rounding_note(moment, left, opened, most)
            said = rounded or partial_note(moment, left, most)
        asides: list[Piece] = [grid(moment, other, most, now=True) for other in others[:1]]
        for a in slopes[:1]:
            names = {"a": moment.name(a), "z": moment.name(a.inputs[0])}
            said = f"{ACTIVATION_WORDS[a.op.name].slope_note.format(**names)} {rounded}".strip()
            asides += [grid(moment, cached, most, foot="cached") for cached in (a.inputs[0], a)]
        while asides and span([*pieces, DIVIDER, *asides]) > row_width(moment) and not phone:
            del asides[0]
        return row(moment, [*pieces, DIVIDER, *asides] if asides else pieces, said)
