"""Matrices as people paste them: from a spreadsheet, a program, its printout or a textbook.

Whatever could change a number is either worked out or refused by name. Every step takes time in
proportion to the text.
"""

import re
from collections.abc import Callable
from contextlib import suppress

from webapp.errors import Refusal
from webapp.text.matrices import latex, printouts
from webapp.text.matrices.brackets import bracketed_rows
from webapp.text.matrices.expressions import Expression, take_apart
from webapp.text.matrices.numerals import Rows, Unreadable, normalised, value_of
from webapp.text.matrices.tables import Cells, table_rows

LONGEST = 400_000
# How links and edits write a matrix, which needs no unwrapping.
_BARE = re.compile(r"[-+e0-9; ]*+(?:\.[-+e0-9; ]++)*+")


def parse_matrix(
    text: str, what: str = "The matrix", fits: Callable[[int, int], bool] | None = None
) -> Rows:
    """Rows of numbers, all equally long.

    Some texts, such as `0,5`, can be read in two ways. The less usual way is taken only when it
    alone gives a count of rows and columns that `fits`.
    """
    if len(text) > LONGEST:
        raise Refusal(f"{what} has {len(text):,} characters, and the limit is {LONGEST:,}.")
    try:
        expression = _expression(normalised(text))
        if fits:
            for usual in (True, False):
                with suppress(Unreadable):
                    rows = _read(expression, usual=usual)
                    if fits(len(rows), len(rows[0])):
                        return rows
        return _read(expression, usual=True)
    except Unreadable as problem:
        place = f", row {problem.row}:" if problem.row else ""
        raise Refusal(f"{what}{place} {problem}") from None


def parse_number(text: str, what: str) -> float:
    """One finite number or fraction, with a decimal point or comma and any kind of minus."""
    try:
        return value_of(normalised(text).strip())
    except Unreadable as problem:
        raise Refusal(f"{what}: {problem}") from None


def _expression(text: str) -> Expression:
    if _BARE.fullmatch(text):
        return Expression(text)
    return take_apart(printouts.without_framing(latex.as_brackets(text)))


def _read(expression: Expression, *, usual: bool) -> Rows:
    cells_of = bracketed_rows if expression.is_bracketed else table_rows
    return expression.applied_to(_numbers(cells_of(expression.body, usual=usual)))


def _numbers(cells: Cells) -> Rows:
    if not cells:
        raise Unreadable("is empty. Type numbers, such as 1 0; 0 1.")
    rows: Rows = []
    for place, row in enumerate(cells, 1):
        try:
            rows.append([value_of(cell) for cell in row])
        except Unreadable as problem:
            raise Unreadable(str(problem), row=place) from None
    width = len(rows[0])
    for place, numbers in enumerate(rows, 1):
        if len(numbers) != width:
            raise Unreadable(
                f"has {width} number{'' if width == 1 else 's'} in row 1 but {len(numbers)} in "
                f"row {place}. Make the rows equally long."
            )
    return rows
