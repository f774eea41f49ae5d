"""An equation read off the tape, with this moment's numbers in it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from webapp.drawing.wording import text_width
from webapp.engine.values import Value
from webapp.explain.moment import Moment
from webapp.explain.notation import Style
from webapp.explain.working.grids import NUMBERED_COLUMNS, grid, rest_grid
from webapp.explain.working.notes import partial_note, rounding_note
from webapp.explain.working.omitted import rest_of
from webapp.explain.working.pieces import (
    DIVIDER,
    GAP,
    TIGHT_GAP,
    Piece,
    formula,
    row,
    row_width,
    sign,
    span,
)
from webapp.runs.derived import is_matrix
from webapp.runs.operations import Binding, rule_of

_PRODUCTS = (
    Binding.ELEMENTWISE,
    Binding.THROUGH_MATRIX,
    Binding.BACK_THROUGH_MATRIX,
    Binding.OUTER,
)
WRAPS_BELOW = 600


class _Form(NamedTuple):
    """One way to print an equation, and the value whose terms and result are both in it."""

    pieces: list[Piece]
    most: int
    opened: set[Value]
    result: Value


@dataclass(frozen=True)
class Equation:
    """`name = …`, with the values in `opened` written as their own expressions.

    `focus` is the part that the beat computes, if not the whole. Its result stands at the right,
    and where room is short it is the only part shown.
    """

    name: str
    opened: tuple[str, ...] = ()
    focus: str = ""
    # More values to open, if there is room for that.
    fuller: tuple[str, ...] = ()
    # What stands to the right of the equation, if there is room.
    aside: Callable[[Moment], list[Piece]] = lambda _: []
    # Whether the note says how the cell differs from the book's, if it does.
    with_caveat: bool = False

    def __call__(self, moment: Moment) -> str:
        """The fullest form of the equation that fits the room."""
        for form in self._forms(moment):
            if fits(moment, form.pieces, form.most):
                break
        pieces, most, opened, result = form
        aside = self.aside(moment)
        if span(pieces + aside) <= row_width(moment) or moment.viewport.working_width < WRAPS_BELOW:
            pieces += aside
        said = rounding_note(moment, result, opened, most) or partial_note(moment, result, most)
        if self.with_caveat:
            said = _after_caveat(moment, said)
        return row(moment, pieces, said)

    def _forms(self, moment: Moment) -> Iterator[_Form]:
        """The fullest first."""
        whole = moment.value(self.name)
        focus = moment.value(self.focus) if self.focus else whole
        opened = {moment.value(name) for name in self.opened}
        if whole is not focus and moment.viewport.working_width >= WRAPS_BELOW:
            most = NUMBERED_COLUMNS
            left, *right = equation(moment, whole, opened, most, focus)
            right += [DIVIDER, grid(moment, focus, most, now=True)]
            yield _Form([left, *right], most, opened, focus)
            if not moment.known(whole):
                yield _Form([formula(moment.symbol(whole), 30), *right], most, opened, focus)
        if self.fuller:
            fuller = opened | set(map(moment.value, self.fuller))
            for most in sizes(moment)[:3]:
                yield _Form(equation(moment, whole, fuller, most), most, fuller, whole)
        short = whole if moment.fresh(whole) else focus
        for most in sizes(moment):
            yield _Form(equation(moment, short, opened, most, focus), most, opened, short)


def fits(moment: Moment, pieces: list[Piece], most: int) -> bool:
    """Whether a row has room. Closing its gaps is better than hiding one of three units."""
    return span(pieces, TIGHT_GAP if most == 3 else GAP) <= row_width(moment)


def _after_caveat(moment: Moment, said: str) -> str:
    """Only a phone has room for a second line of notes."""
    both = f"{moment.story.notation.letters(moment.beat.layer).caveat} {said}".strip()
    fits = text_width(both, 13) <= row_width(moment) or moment.viewport.working_width < WRAPS_BELOW
    return both if fits else said


def sizes(moment: Moment) -> tuple[int, ...]:
    """How many numbers of a vector to try to show. On a phone the row wraps instead."""
    return (4,) if moment.viewport.working_width < WRAPS_BELOW else (NUMBERED_COLUMNS, 4, 3, 2)


def fitted(moment: Moment, value: Value, beside: list[Piece]) -> list[Piece]:
    """`value = its operation`, with as many numbers as leave room for what stands beside it."""
    for most in sizes(moment):
        pieces = equation(moment, value, set(), most) + beside
        if span(pieces) <= row_width(moment):
            break
    return pieces


def equation(
    moment: Moment, left: Value, opened: set[Value], most: int, focus: Value | None = None
) -> list[Piece]:
    """`left = expression`, with the operands of `focus` marked as being used now."""

    style = moment.story.notation.style

    def operand(value: Value, user: Value) -> list[Piece]:
        binding = rule_of(user).binding
        if value in opened:
            inner = expression(value)
            is_sum = (
                rule_of(value).binding is Binding.SUM or rest_of(moment, value, most) is not None
            )
            return (
                [sign("("), *inner, sign(")")] if _bracketed(value, user, is_sum=is_sum) else inner
            )
        applied = binding is Binding.THROUGH_MATRIX
        now = user is focus and applied and user is not left
        turned = _turned(value, user, style)
        return [grid(moment, value, most, now=now, applied=applied, turned=turned)]

    def expression(value: Value) -> list[Piece]:
        spelling = list(rule_of(value).spelling(value))
        if _reversed(value, style):
            spelling.reverse()
        pieces = []
        for item, following in zip_longest(spelling, spelling[1:]):
            if isinstance(item, int):
                pieces += operand(value.inputs[item], value)
            elif not _negated(value, following, opened):
                pieces.append(sign(item))
        if (rest := rest_of(moment, value, most)) is not None:
            pieces += [sign("+"), rest_grid(moment, value, rest)]
        return pieces

    return [grid(moment, left, most, now=moment.fresh(left)), sign("="), *expression(left)]


def _negated(total: Value, place: str | int | None, opened: set[Value]) -> bool:
    """Whether a later term of a sum brings its own minus, in place of the plus before it."""
    if rule_of(total).binding is not Binding.SUM or not isinstance(place, int) or place == 0:
        return False
    return total.inputs[place] in opened and rule_of(total.inputs[place]).negates


def _bracketed(value: Value, user: Value, *, is_sum: bool) -> bool:
    inner, outer = rule_of(value).binding, rule_of(user).binding
    if is_sum:
        return outer in _PRODUCTS
    return inner is Binding.ELEMENTWISE and outer is Binding.THROUGH_MATRIX


def _turned(value: Value, user: Value, style: Style) -> bool:
    """Whether an operand is printed transposed."""
    binding = rule_of(user).binding
    if binding is Binding.BACK_THROUGH_MATRIX:
        return is_matrix(value) and not style.transposes
    if binding is Binding.OUTER:
        signal, gradient = user.inputs
        return value is (gradient if style.transposes else signal)
    return False


def _reversed(product: Value, style: Style) -> bool:
    """Whether the notation writes a product's operands the other way round."""
    binding = rule_of(product).binding
    if binding is Binding.OUTER:
        return style.turns_matrices
    return style.columns and binding in (Binding.THROUGH_MATRIX, Binding.BACK_THROUGH_MATRIX)
