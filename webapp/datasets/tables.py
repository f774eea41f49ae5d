"""A file as numbered rows of cells, whatever kind of file it was."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice, zip_longest
from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta

from webapp.datasets.labels import spell
from webapp.errors import Refusal
from webapp.launch import TRAIN_ADVICE

# Titles and the header stand within this many rows of the top.
HEAD_ROWS = 20
# How many rows a guess about the table's layout rests on.
SAMPLE_ROWS = 500
SAVE_AS = "Save it as CSV or xlsx, and open that."
Place = Annotated[int, Meta(ge=0, le=10_000_000)]
Task = Literal["label", "write"]
Unit = Literal["letters", "words"]


class Layout(msgspec.Struct, kw_only=True):
    """How to read a file. Whatever is None is found from the file itself."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    # The header's row number, or 0 for no header.
    header_row: Place | None = None
    # Counted from 0, or by name.
    text_column: Place | str | None = None
    label_column: Place | str | None = None
    # What the lines of a list are written by.
    by: Unit | None = None


class Row(NamedTuple):
    """A row that is not blank. `number` is its line in a text file, or its row in a sheet."""

    number: int
    # Without the empty cells at its end.
    cells: list[str]
    # As written, in a CSV file.
    source: str = ""

    def cell(self, column: int) -> str:
        """A cell with single spaces; empty past the end of the row."""
        return " ".join(self.cells[column].split()) if column < len(self.cells) else ""

    def quoted(self) -> str:
        """The row's beginning, for a message."""
        cells = (self.cell(column) for column in range(len(self.cells)))
        return f"“{shortened(', '.join(filter(None, cells)))}”"


class Table(msgspec.Struct):
    """The rows of a file. A field that does not apply to its kind is None or empty."""

    rows: list[Row]
    sheets: list[str] = []
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    # The columns' names, where the format gives them and so has no header row.
    names: list[str] | None = None
    notes: list[str] = []


def trimmed(cells: list[str]) -> list[str]:
    """The cells up to the last one that is filled."""
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return cells[:end]


def sample_of(rows: list[Row]) -> list[Row]:
    """Rows from all over the table, in runs, so that classes which take turns are all seen."""
    if len(rows) <= SAMPLE_ROWS:
        return rows
    run = 10
    starts = range(0, len(rows), len(rows) * run // SAMPLE_ROWS)
    return [row for start in starts for row in rows[start : start + run]]


def tallies(rows: list[Row]) -> list[Counter[str]]:
    """For each column, how often each value occurs, spelled as a label."""
    columns = []
    for cells in zip_longest(*(row.cells for row in rows), fillvalue=""):
        values: Counter[str] = Counter()
        for cell, times in Counter(cells).items():
            if value := spell(" ".join(cell.split())):
                values[value] += times
        columns.append(values)
    return columns


def limited(rows: Iterable[Row], what: str, most_rows: int | None) -> list[Row]:
    """All the rows, or a refusal as soon as there are clearly too many."""
    if most_rows is None:
        return list(rows)
    kept = list(islice(rows, most_rows + HEAD_ROWS + 1))
    if len(kept) > most_rows + HEAD_ROWS:
        raise too_many_rows(what, most_rows)
    return kept


def too_many_rows(what: str, most_rows: int) -> Refusal:
    """The refusal for a file past the page's limit."""
    return Refusal(
        f"{what} has more than {most_rows:,} rows, which is the page’s limit. "
        f"Use fewer, or run {TRAIN_ADVICE}.",
        413,
    )


def shortened(text: str, most: int = 60) -> str:
    """Someone's text, cut to fit in a message."""
    return text if len(text) <= most else text[: most - 1] + "…"


def counted(numbers: list[int], description: str) -> str:
    """`2 rows with no label (rows 14, 15)`."""
    listed = ", ".join(map(str, numbers[:10]))
    if len(numbers) == 1:
        return f"1 row {description} (row {listed})"
    if len(numbers) > 10:
        listed += f" and {len(numbers) - 10:,} more"
    return f"{len(numbers):,} rows {description} (rows {listed})"
