"""Lists in brackets, as in Python, JSON, MATLAB and their printouts."""

import re
from typing import NamedTuple

from webapp.text.matrices.numerals import Unreadable, excerpt
from webapp.text.matrices.tables import Cells, cells_in, rows_in

_BRACKET = re.compile(r"([][(){}])")
_OPENING = frozenset("[({")
_SEPARATORS = " \t\n,;"


class _List(NamedTuple):
    """An innermost list, how deep it lies, and the depth that it shares with the one before."""

    text: str
    depth: int
    shared: int


def bracketed_rows(text: str, *, usual: bool) -> Cells:
    """Each innermost list is a row, unless there is only one.

    A lone list with no semicolon is one row that NumPy has wrapped or, less usually, MATLAB's
    rows on lines of their own. In several lists, a comma is less usually a decimal mark.
    """
    lists = _innermost(text)
    if len(lists) == 1:
        (only,) = lists
        if ";" in only.text or not usual:
            return rows_in(re.split(r"[;\n]", only.text))
        return rows_in([only.text.replace("\n", " ")])
    depths, joints = {row.depth for row in lists}, {row.shared for row in lists[1:]}
    if len(depths) > 1 or len(joints) > 1 or any(";" in row.text for row in lists):
        raise Unreadable(
            "holds several arrays, or one with more than two dimensions. Paste one matrix."
        )
    if not usual:
        return rows_in([row.text.replace("\n", " ") for row in lists])
    return [cells for row in lists if (cells := cells_in(row.text))]


def _innermost(text: str) -> list[_List]:
    """A selection often misses a bracket at either end, so those need not match."""
    parts = _BRACKET.split(f"[{text}]")[1:-1]
    lists: list[_List] = []
    depth = shared = 0
    for before, between, after in zip(parts[:-1:2], parts[1::2], parts[2::2], strict=True):
        depth += 1 if before in _OPENING else -1
        shared = min(shared, depth)
        if before in _OPENING and after not in _OPENING:
            lists.append(_List(between, depth, shared))
            shared = depth
        elif stray := between.strip(_SEPARATORS):
            raise Unreadable(_stray(stray))
    return lists


def _stray(text: str) -> str:
    if re.fullmatch(r"[\w.′']+ ?(=|<-)", text):
        return f"goes on to a second matrix, {excerpt(text)}. Paste one at a time."
    if re.fullmatch(r"(?:-?\d[\d.]*+[,;\s]*+)++", text):
        return f"has {excerpt(text)} outside the brackets of its rows. Paste only the matrix."
    return f"has {excerpt(text)}, which is not worked out here. Paste the numbers that result."
