"""Rows with no brackets: a spreadsheet's cells, CSV, a printed table, or `1 0; 0 1`."""

import re

from webapp.text.matrices.numerals import GROUPED, Unreadable, excerpt, is_grouped

Cells = list[list[str]]

_CELL = re.compile(r'"([^"]*+)"|([^\s;,]++)')
_CELL_WITH_COMMA = re.compile(r'"([^"]*+)"|([^\s;]++)')
_EMPTY_CELL = re.compile(r'(?<![^\t;,])""(?![^\t;,])')
_SPACED_FRACTION = re.compile(r"(?<=\d) / (?=[-\d])")
_MIXED_NUMBER = re.compile(r"[+-]?\d+ \d+/\d+")
# These stand in a number's place, so they name no row or column.
_NO_LABEL = re.compile(
    r"(?i:nan?|n/a|inf(?:inity)?|null|none|true|false|pi|sqrt|exp|log|ln)\b|[eπ]$|[Ol][\d.,]*$"
)


def table_rows(text: str, *, usual: bool) -> Cells:
    """A row on each line or, on a single line, between semicolons.

    The less usual reading takes a comma between digits the other way: as a decimal mark where it
    would part two cells, and the reverse.
    """
    lines = [line for line in text.split("\n") if line.strip()]
    if len(lines) == 1:
        return rows_in(lines[0].split(";"), usual=usual)
    return rows_in(lines, usual=usual)


def rows_in(lines: list[str], *, usual: bool = True) -> Cells:
    """The cells of each line, without a header or the rows' labels."""
    lines = [_EMPTY_CELL.sub("", line) for line in lines if line.strip(' \t;,"')]
    whole = "\n".join(line.strip(" \t;") for line in lines)
    decimal_commas = _has_decimal_commas(whole)
    if not usual and not re.search(r",(?!\d)|,\d++,", whole):
        decimal_commas = not decimal_commas
    rows = [cells_in(line, decimal_commas=decimal_commas) for line in lines]
    numbers = _without_labels(rows, indented=bool(lines) and lines[0][0] in " \t,;")
    if delimiter := _delimiter(whole, decimal_commas=decimal_commas):
        fields = [_fields(line, delimiter) for line in lines[len(rows) - len(numbers) :]]
        _check_gaps(fields)
        if delimiter != ",":
            _check_whole(fields)
    return numbers


def cells_in(line: str, *, decimal_commas: bool = False) -> list[str]:
    """The cells of one row."""
    cell = _CELL_WITH_COMMA if decimal_commas else _CELL
    found = cell.findall(_SPACED_FRACTION.sub("/", line))
    return [quoted.strip() or bare for quoted, bare in found if quoted or bare]


def _has_decimal_commas(table: str) -> bool:
    """Commas are decimal when they stand between digits and something else parts the cells."""
    if "," not in table or re.search(r",(?!\d)|,\d++,", table):
        return False
    return "\t" in table or ("." not in table and bool(re.search(r"[; ]", table)))


def _delimiter(table: str, *, decimal_commas: bool) -> str:
    """What parts the cells, if it is more than spaces."""
    for mark in "\t;":
        if mark in table:
            return mark
    return "," if "," in table and not decimal_commas else ""


def _fields(line: str, delimiter: str) -> list[str]:
    return [field.strip(' "') for field in line.rstrip(" ;,").split(delimiter)]


def _check_gaps(rows: Cells) -> None:
    """An empty cell would shift its neighbours. A whole empty column is only spacing."""
    if len(set(map(len, rows))) > 1:
        return
    for number, column in enumerate(zip(*rows, strict=True), 1):
        if any(column) and not all(column):
            raise Unreadable(f"column {number} is empty. Type 0 for zero.", column.index("") + 1)


def _check_whole(rows: Cells) -> None:
    """Refuse a spreadsheet's cell that would be taken for two numbers."""
    for place, row in enumerate(rows, 1):
        for field in row:
            if is_grouped(field):
                raise Unreadable(f"{excerpt(field)} {GROUPED}", place)
            if _MIXED_NUMBER.fullmatch(field):
                raise Unreadable(f"{excerpt(field)} is a mixed number. Write a decimal.", place)


def _without_labels(rows: Cells, *, indented: bool) -> Cells:
    """Labels are distinct words, or the numbering that pandas and R print. A title is not."""
    if len(rows) < 2:
        return rows
    header, *body = rows
    firsts = [row[0] for row in body if row]
    if all(len(row) == len(header) + 1 for row in body):
        if _are_labels(header):
            numbered = indented or (len(header) > 1 and _counts_up(firsts))
        else:
            numbered = _counts_up(firsts)
        if (_are_labels(header) or _counts_up(header)) and (numbered or _are_labels(firsts)):
            return [row[1:] for row in body]
    if _are_labels(header) and any(len(row) == len(header) for row in body):
        rows = body
    if all(len(row) > 1 for row in rows) and _are_labels([row[0] for row in rows]):
        return [row[1:] for row in rows]
    return rows


def _are_labels(cells: list[str]) -> bool:
    words = {cell for cell in cells if cell[:1].isalpha() and not _NO_LABEL.match(cell)}
    return 0 < len(words) == len(cells)


def _counts_up(cells: list[str]) -> bool:
    return bool(cells) and all(cell == str(place) for place, cell in enumerate(cells))
