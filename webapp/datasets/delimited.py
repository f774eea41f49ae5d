"""CSV and TSV, read by the standard. Only where a file breaks it is a quote taken as plain text."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from webapp.datasets.tables import Row, Table, limited, shortened, trimmed
from webapp.errors import Refusal

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar"}
# Sentences hold commas, sometimes semicolons and never tabs, so a comma must win clearly.
_PREFERENCE = {"\t": 1.6, ";": 1.15, "|": 1.0, ",": 1.0}
_DECLARED_SEPARATOR = re.compile(r'"?sep=([\t;,|])"?[\t;,]*(?=\n)', re.IGNORECASE)
_TRIAL_CHARACTERS, _TRIAL_ROWS = 100_000, 200

csv.field_size_limit(2**31 - 1)


def read_delimited(text: str, what: str, separator: str | None, most_rows: int | None) -> Table:
    """`text` has line feeds for line ends."""
    if separator is not None and separator not in SEPARATORS:
        names = ", ".join(SEPARATORS.values())
        raise Refusal(f"“{shortened(separator)}” is not a separator. Use one of: {names}.")
    if declared := _DECLARED_SEPARATOR.match(text):
        text, separator = text[declared.end() :], separator or declared[1]
    separator = separator or _find_separator(text)
    reader = _Reader(text, separator)
    rows = limited(reader.rows(), what, most_rows)
    # TSV has no standard for quotes, so there a pair of them proves nothing.
    if reader.malformed or separator == "\t":
        rows = limited(_without_swallowing(rows, separator), what, most_rows)
    return Table(rows, separator=separator)


class _Reader:
    """Reads by the standard, and after a fault goes on at the line that showed it."""

    def __init__(self, text: str, separator: str) -> None:
        self.lines = text.split("\n")
        self.separator = separator
        self.malformed = False

    def rows(self) -> Iterator[Row]:
        return (row for row in self._records() if row.cells)

    def _records(self) -> Iterator[Row]:
        lines, done = self.lines, 0
        while done < len(lines):
            start = done
            remaining = (lines[k] + "\n" for k in range(start, len(lines)))
            reader = csv.reader(
                remaining, delimiter=self.separator, skipinitialspace=True, strict=True
            )
            try:
                for cells in reader:
                    end = start + reader.line_num
                    if cells:
                        yield Row(done + 1, trimmed(cells), "\n".join(lines[done:end]))
                    done = end
            except csv.Error:
                self.malformed = True
                end = max(done + 1, start + reader.line_num - 1)
                yield from _lines_alone(lines[done:end], done + 1, self.separator)
                done = end


def _lines_alone(lines: list[str], first: int, separator: str) -> Iterator[Row]:
    """A row for each line. A quote that the line does not close properly is text."""
    for number, line in enumerate(lines, first):
        try:
            (cells,) = csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True)
        except csv.Error:
            cells = line.split(separator)
        yield Row(number, trimmed(cells), line)


def _without_swallowing(rows: list[Row], separator: str) -> Iterator[Row]:
    """Two stray quotes look like one cell of many lines, but each of those lines has a label."""
    plain = [row for row in rows if "\n" not in row.source and len(row.cells) > 1]
    firsts, lasts = {row.cells[0] for row in plain}, {row.cells[-1] for row in plain}

    def stands_alone(line: Row) -> bool:
        if len(line.cells) < 2:
            return False
        return separator == "\t" or line.cells[0] in firsts or line.cells[-1] in lasts

    for row in rows:
        if "\n" not in row.source:
            yield row
            continue
        lines = _lines_alone(row.source.split("\n"), row.number, separator)
        filled = [line for line in lines if line.cells]
        if all(stands_alone(line) and len(line.cells) >= len(row.cells) for line in filled):
            yield from filled
        else:
            yield row


def _find_separator(text: str) -> str:
    trial = text.lstrip()[:_TRIAL_CHARACTERS]
    present = [mark for mark in _PREFERENCE if mark in trial]
    return max(present, key=lambda mark: _PREFERENCE[mark] * _merit(trial, mark), default=",")


def _merit(text: str, separator: str) -> float:
    """The right separator splits most rows, evenly, and leaves a label alone at one end."""
    rows = list(islice(_Reader(text, separator).rows(), _TRIAL_ROWS))
    split = [row.cells for row in rows if len(row.cells) > 1]
    if not split:
        return 0.0
    even = max(Counter(map(len, split)).values())
    unquoted = sum('"' not in cells[0] + cells[-1] for cells in split)
    distinct = min(len({cells[end].strip() for cells in split}) for end in (0, -1))
    repeated = len(split) - distinct
    return (4 * len(split) + even + unquoted / 2 + repeated) / len(rows)
