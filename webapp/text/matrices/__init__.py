"""Matrices as people paste them: from a spreadsheet, a program, its printout or a textbook.

Whatever could change a number is either worked out or refused by name. Every step takes time in
proportion to the text.
"""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from webapp import limits
from webapp.errors import Refusal
from webapp.text.matrices import latex, printouts
from webapp.text.matrices.brackets import bracketed_rows
from webapp.text.matrices.expressions import Expression, take_apart
from webapp.text.matrices.numerals import Rows, Unreadable, check_commas, normalised, value_of
from webapp.text.matrices.tables import Cells, table_rows

# How links and edits write a matrix, which needs no unwrapping.
_BARE = re.compile(r"[-+e0-9; ]*+(?:\.[-+e0-9; ]++)*+")


def parse_matrix(text: str, what: str = "The matrix") -> Rows:
    """Rows of numbers, all equally long, as a link holds them: there `1,200` is 1.2."""
    if rows := _bare_rows(text):
        return rows
    with _refusing(what):
        expression = _expression(text)
        return expression.applied_to(_numbers(_cells(expression, usual=True)))


def parse_pasted(text: str, fits: Callable[[int, int], bool] | None = None) -> Rows:
    """The same for what a person has just given, who can be asked what is in doubt.

    Some texts, such as `0,5`, can be read in two ways. The less usual way is taken only when it
    alone gives a count of rows and columns that `fits`.
    """
    with _refusing("What you pasted"):
        expression = _expression(text)
        usual = True
        if fits and not _fits(expression, fits, usual=True):
            usual = not _fits(expression, fits, usual=False)
        cells = _cells(expression, usual=usual)
        check_commas([cell for row in cells for cell in row])
        return expression.applied_to(_numbers(cells))


def parse_number(text: str, what: str) -> float:
    """One finite number or fraction, with a decimal point or comma and any kind of minus."""
    with _refusing(f"{what}:"):
        if not (number := normalised(text).strip()):
            raise Unreadable("there is no number.")
        check_commas([number])
        return value_of(number)


def _bare_rows(text: str) -> Rows | None:
    """A short cut for what a link holds. Anything amiss is left for the long way to explain."""
    if len(text) > limits.PASTED_CHARACTERS or not _BARE.fullmatch(text):
        return None
    try:
        rows = [list(map(float, row.split())) for row in text.split(";")]
    except ValueError:
        return None
    is_sound = all(len(row) == len(rows[0]) and math.isfinite(sum(row)) for row in rows)
    return rows if rows[0] and is_sound else None


@contextmanager
def _refusing(what: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as problem:
        place = f", row {problem.row}:" if problem.row else ""
        raise Refusal(f"{what}{place} {problem}") from None


def _fits(expression: Expression, fits: Callable[[int, int], bool], *, usual: bool) -> bool:
    try:
        rows = expression.applied_to(_numbers(_cells(expression, usual=usual)))
    except Unreadable:
        return False
    return fits(len(rows), len(rows[0]))


def _expression(text: str) -> Expression:
    if len(text) > limits.PASTED_CHARACTERS:
        raise Unreadable(
            f"has {len(text):,} characters, and the limit is {limits.PASTED_CHARACTERS:,}."
        )
    text = normalised(text)
    if _BARE.fullmatch(text):
        return Expression(text)
    return take_apart(printouts.without_framing(latex.as_brackets(text)))


def _cells(expression: Expression, *, usual: bool) -> Cells:
    cells_of = bracketed_rows if expression.is_bracketed else table_rows
    return cells_of(expression.body, usual=usual)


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
