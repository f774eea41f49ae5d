"""An equation read off the tape, with this moment's numbers in it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import zip_longest

import numpy as np

from webapp.drawing.wording import number, parse, text_width
from webapp.engine.values import Array, Value
from webapp.explain.moment import Moment
from webapp.explain.notation import Style
from webapp.explain.working.grids import NUMBERED_COLUMNS, grid, shown_columns, written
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
        whole = moment.value(self.name)
        focus = moment.value(self.focus) if self.focus else whole
        opened = {moment.value(name) for name in self.opened}
        short = whole if moment.fresh(whole) else focus

        def forms() -> Iterator[tuple[list[Piece], int]]:
            if whole is not focus and moment.viewport.width >= WRAPS_BELOW:
                most = NUMBERED_COLUMNS
                left, *rest = equation(moment, whole, opened, most, focus)
                rest += [DIVIDER, grid(moment, focus, most, now=True)]
                yield [left, *rest], most
                if not moment.known(whole):
                    yield [formula(moment.symbol(whole), 30), *rest], most
            for most in sizes(moment)[:3] if self.fuller else ():
                yield (
                    equation(moment, whole, opened | set(map(moment.value, self.fuller)), most),
                    most,
                )
            for most in sizes(moment):
                yield equation(moment, short, opened, most, focus), most

        for pieces, most in forms():
            # Closing the gaps is better than hiding one of the lecture's three units.
            if span(pieces, TIGHT_GAP if most == 3 else GAP) <= row_width(moment):
                break
        if (
            span(pieces + (aside := self.aside(moment))) <= row_width(moment)
            or moment.viewport.width < WRAPS_BELOW
        ):
            pieces += aside
        said = note(moment, focus, opened, most)
        if self.with_caveat:
            said = _after_caveat(moment, said)
        return row(moment, pieces, said)


def _after_caveat(moment: Moment, said: str) -> str:
    """Only a phone has room for a second line of notes."""
    both = f"{moment.story.notation.letters.caveat} {said}".strip()
    fits = text_width(both, 13) <= row_width(moment) or moment.viewport.width < WRAPS_BELOW
    return both if fits else said


def sizes(moment: Moment) -> tuple[int, ...]:
    """How many numbers of a vector to try to show. On a phone the row wraps instead."""
    return (4,) if moment.viewport.width < WRAPS_BELOW else (NUMBERED_COLUMNS, 4, 3, 2)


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
            return [sign("("), *inner, sign(")")] if _bracketed(value, user) else inner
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
            elif not (rule_of(value).binding is Binding.SUM and negated(value, following)):
                pieces.append(sign(item))
        return pieces

    def negated(value: Value, place: str | int | None) -> bool:
        """Whether a later term brings its own minus, in place of the plus before it."""
        if not isinstance(place, int) or place == 0:
            return False
        return value.inputs[place] in opened and rule_of(value.inputs[place]).negates

    return [grid(moment, left, most, now=moment.fresh(left)), sign("="), *expression(left)]


def _bracketed(value: Value, user: Value) -> bool:
    inner, outer = rule_of(value).binding, rule_of(user).binding
    if inner is Binding.SUM:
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


def _by_hand(value: Value, opened: set[Value]) -> Array | None:
    """What a reader gets from the printed numbers; None when they are not all printed."""
    if value not in opened:
        block = value.matrix()
        if max(block.shape) > NUMBERED_COLUMNS:
            return None
        return np.array([[parse(text) for text in line] for line in written(value, block.tolist())])
    parts = [part for x in value.inputs if (part := _by_hand(x, opened)) is not None]
    operation = rule_of(value).by_hand
    if len(parts) < len(value.inputs) or operation is None:
        return None
    with np.errstate(all="ignore"):
        return reduce(operation, parts)


def note(moment: Moment, value: Value, opened: set[Value], most: int) -> str:
    """Say so when only part of an equation is printed, or its rounded terms give another result."""
    columns, units = shown_columns(moment, value, most), value.data.shape[1]
    if len(columns) < units:
        return (
            f"Numbers for {len(columns)} of {units} units; "
            "the colours show all. Each sum uses every term."
        )
    return rounding_note(moment, value, opened, most)


def rounding_note(moment: Moment, value: Value, opened: set[Value], most: int) -> str:
    """Say so when an equation is printed whole, and its rounded terms give another result."""
    columns, units = shown_columns(moment, value, most), value.data.shape[1]
    by_hand = _by_hand(value, opened | {value})
    if by_hand is None or len(columns) < units:
        return ""
    printed = written(value, value.data[:1].tolist())[0]
    for unit in columns:
        if (
            not abs(by_hand[0, unit] - parse(printed[unit])) < 0.00501
            and abs(by_hand[0, unit]) < 1e4
        ):
            where = f" for unit {unit + 1}" if units > 1 else ""
            return (
                f"Rounding: the printed numbers give {number(by_hand[0, unit])}{where}; "
                f"with every decimal it is {printed[unit]}."
            )
    return ""
