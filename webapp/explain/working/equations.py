"""An equation read off the tape, with this moment's numbers in it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np

from webapp.drawing.wording import number, parse, text_width
from webapp.engine.values import Array, Value
from webapp.explain.moment import Moment
from webapp.explain.notation import FUNCTIONS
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
from webapp.runs.derivatives import is_matrix

_PRODUCTS = {"multiply": "⊙", "matmul": "·", "back": "·", "outer": "·"}
_INFIX = {"add": "+", "running": "+", "error": "−", **_PRODUCTS}
_PREFIX = {"complement": "1 −", "negate": "−", "rows": "Σ"}
_BY_HAND = {"add": np.add, "multiply": np.multiply, "matmul": np.matmul}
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
        op = user.op.name
        if value in opened:
            bracket = op in _PRODUCTS and value.op.name in ("add", "complement", "negate")
            bracket = bracket or (op == "matmul" and value.op.name == "multiply")
            return [sign("("), *expression(value), sign(")")] if bracket else expression(value)
        now = user is focus and op == "matmul" and user is not left
        turned = op == "back" and is_matrix(value) and not style.transposes
        turned |= op == "outer" and value is user.inputs[style.transposes]
        return [grid(moment, value, most, now=now, applied=op == "matmul", turned=turned)]

    def expression(value: Value) -> list[Piece]:
        op = value.op.name
        parts = [operand(part, value) for part in value.inputs]
        if op in _PREFIX:
            return [sign(_PREFIX[op]), *parts[0]]
        if op == "unmix":
            return [sign("softmax′("), *parts[1], sign(") ·"), *parts[0]]
        if op in FUNCTIONS:
            return [sign(f"{FUNCTIONS[op]}("), *parts[0], sign(")")] if FUNCTIONS[op] else parts[0]
        if style.turns_matrices if op == "outer" else style.columns and op in ("matmul", "back"):
            parts.reverse()
        joined = parts[0]
        for part in parts[1:]:
            subtracts = _INFIX[op] == "+" and part[0] == sign(_PREFIX["negate"])
            joined = joined + [sign(_INFIX[op])] * (not subtracts) + part
        if op == "error" and len(value.data) > 1:
            return [sign("("), *joined, sign(f") / {len(value.data)}")]
        return joined

    return [grid(moment, left, most, now=moment.fresh(left)), sign("="), *expression(left)]


def _by_hand(value: Value, opened: set[Value]) -> Array | None:
    """What a reader gets from the printed numbers; None when they are not all printed."""
    if value not in opened:
        block = value.matrix()
        if max(block.shape) > NUMBERED_COLUMNS:
            return None
        return np.array([[parse(text) for text in line] for line in written(value, block.tolist())])
    parts = [part for x in value.inputs if (part := _by_hand(x, opened)) is not None]
    if len(parts) < len(value.inputs) or value.op.name not in _BY_HAND:
        return None
    with np.errstate(all="ignore"):
        return reduce(_BY_HAND[value.op.name], parts)


def note(moment: Moment, value: Value, opened: set[Value], most: int) -> str:
    """Say so when only part of an equation is printed, or its rounded terms give another result."""
    columns, units = shown_columns(moment, value, most), value.data.shape[1]
    if len(columns) < units:
        return (
            f"Numbers for {len(columns)} of {units} units; "
            "the colours show all. Each sum uses every term."
        )
    by_hand = _by_hand(value, opened | {value})
    if by_hand is None:
        return ""
    printed = written(value, value.data[:1].tolist())[0]
    for unit in columns:
        if (
            not abs(by_hand[0, unit] - parse(printed[unit])) < 0.00501
            and abs(by_hand[0, unit]) < 1e4
        ):
            where = f" for unit {unit + 1}" * (units > 1)
            return (
                f"Rounding: the printed numbers give {number(by_hand[0, unit])}{where}; "
                f"with every decimal it is {printed[unit]}."
            )
    return ""
