"""From the bytes of a CSV, TSV or xlsx file to numbered rows of cells."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from bs4.dammit import UnicodeDammit

from webapp.errors import Refusal

MOST_COLUMNS = 200
MOST_UNPACKED_BYTES = 64 * 2**20
# Rows of title and header, which do not count towards the limit.
HEAD_ROWS = 20

# Tried in this order, after any byte order mark. Statistical detectors misread short UTF-8 files.
_ENCODINGS = ["utf-8", "cp1252"]
_SEPARATORS = "\t;,|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=([\t;,|])"?[\t;,]*(?=\n)', re.IGNORECASE)
# Rows pasted from a chat or from Markdown come between these.
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_FILLED_XML_ROW = re.compile(rb"</(?:v|is)></c></row>")
_SAVE_AS = "Save it as CSV or xlsx, and open that."


class Row(NamedTuple):
    """A row that is not blank. `number` is its line in a text file, or its row in a sheet."""

    number: int
    cells: list[str]
    # As written, in a text file.
    source: str = ""

    def cell(self, column: int) -> str:
        """A cell with single spaces; empty past the end of the row."""
        return " ".join(self.cells[column].split()) if column < len(self.cells) else ""


class Table(NamedTuple):
    """Rows without their trailing empty cells. A sheet has no separator."""

    rows: list[Row]
    separator: str
    notes: list[str]


def read_table(data: bytes | str, what: str, most_rows: int | None) -> Table:
    """The rows of a file, whatever its name says that it is."""
    if isinstance(data, bytes):
        if data.startswith(b"PK\x03\x04"):
            return _read_workbook(data, what, most_rows)
        data = UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup or ""
    if "\0" in data or data.startswith(("%PDF", "{\\rtf")):
        raise Refusal(f"{what} is not text in UTF-8, UTF-16 or Windows-1252. {_SAVE_AS}")
    text = data.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    text = _FENCE.sub("", text)
    if declared := _DECLARED_SEPARATOR.match(text):
        text = text[declared.end() :]
    separator = declared[1] if declared else _find_separator(text)
    return Table(_limited(split_rows(text, separator), what, most_rows), separator, [])


def too_many_rows(what: str, most_rows: int) -> Refusal:
    """The refusal for a file past the row limit."""
    return Refusal(
        f"{what} has more than {most_rows:,} rows, which is the limit here. "
        "Use fewer, or run “unrolled train” on it.",
        413,
    )


def _limited(rows: Iterator[Row], what: str, most_rows: int | None) -> list[Row]:
    kept = list(islice(rows, most_rows and most_rows + HEAD_ROWS + 1))
    breaks = sum(row.source.count("\n") for row in kept)  # stray quotes can hide rows in a cell
    if most_rows and max(len(kept), breaks // 4) > most_rows + HEAD_ROWS:
        raise too_many_rows(what, most_rows)
    return kept


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    mark = re.escape(separator)
    return re.compile(rf'(?: *+"((?:[^"]++|""){{0,2000}}+)" *+|([^{mark}\n]*+))({mark}|\n|\Z)')


def split_rows(text: str, separator: str, number: int = 1) -> Iterator[Row]:
    """Split as RFC 4180 does, except that a quote which does not enclose a whole cell is text.

    The csv module would let such a quote swallow every row up to the next one.
    """
    cells: list[str] = []
    start = 0
    text = re.sub(rf"(?m)^[ {re.escape(separator)}]+$", "", text)
    for match in _cell_pattern(separator).finditer(text):
        quoted, plain, end = match.groups()
        if plain == "" and end != separator and not cells:
            number, start = number + 1, match.end()
            continue
        cells.append(plain if quoted is None else quoted.replace('""', '"'))
        if len(cells) > 10 * MOST_COLUMNS:
            raise Refusal(
                f"Row {number:,} has over {len(cells) - 1:,} cells. Use a row a sentence."
            )
        if end != separator:
            source = text[start : match.start(3)]
            if _trim(cells):
                yield Row(number, cells, source)
            number, start, cells = number + source.count("\n") + 1, match.end(), []


def _trim(cells: list[str]) -> list[str]:
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def _find_separator(text: str) -> str:
    """The mark that splits most rows. Sentences hold commas, so a comma must win clearly."""
    sample = text.lstrip()[:100_000]

    def merit(separator: str) -> float:
        rows = list(islice(split_rows(sample, separator), 200))
        split = [row for row in rows if len(row.cells) > 1]
        widths = [len(row.cells) for row in split]
        even = max(map(widths.count, set(widths)), default=0)
        # A wrong separator leaves quotes in the cells, and the right one beside the label.
        clean = sum('"' not in row.cells[0] + row.cells[-1] for row in split)
        ends = [{row.cell(0) for row in split}, {row.cells[-1] for row in split}]
        repeated = len(split) - min(map(len, ends))
        score = (4 * len(split) + even + clean / 2 + repeated) / max(len(rows), 1)
        return score * {"\t": 1.6, ";": 1.15}.get(separator, 1.0)

    return max((mark for mark in _SEPARATORS if mark in sample), key=merit, default=",")


def _read_workbook(data: bytes, what: str, most_rows: int | None) -> Table:
    """The first visible sheet that holds a table."""
    import openpyxl  # noqa: PLC0415 - a tenth of a second that only workbooks should cost

    try:
        if most_rows:
            _check_packing(data, what, most_rows)
        with warnings.catch_warnings(action="ignore"):  # about styles that it does not know
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            rows: list[Row] = []
            for sheet in sheets:
                sheet.reset_dimensions()
                values = sheet.iter_rows(max_row=2**20, values_only=True)
                found = (
                    Row(number, cells)
                    for number, row in enumerate(values, 1)
                    if row and (cells := _trim([_text(value) for value in row[:MOST_COLUMNS]]))
                )
                rows = _limited(found, what, most_rows)
                if sum(len(row.cells) > 1 for row in rows) > 1:
                    note = f"Read the sheet “{sheet.title}”, and no other."
                    return Table(rows, "", [note] if len(sheets) > 1 else [])
            return Table(rows, "", [])
    except Refusal:
        raise
    except Exception as error:  # a damaged workbook fails in zip, XML or openpyxl, in many ways
        raise Refusal(f"{what} is not a readable xlsx workbook. {_SAVE_AS}") from error


def _text(value: object) -> str:
    return "" if value is None else str(value).replace("_x000D_", "")


def _check_packing(data: bytes, what: str, most_rows: int) -> None:
    """Refuse before any XML is parsed. zipfile never unpacks more than a member declares."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise Refusal(
                f"{what} unpacks to more than {MOST_UNPACKED_BYTES >> 20} MB, which is the limit. "
                "Save the sheet of sentences as CSV.",
                413,
            )
        sheets = [name for name in archive.namelist() if name.startswith("xl/worksheets/sheet")]
        counts = [len(_FILLED_XML_ROW.findall(archive.read(name))) for name in sheets]
        if min(filter(None, counts), default=0) > most_rows + HEAD_ROWS:
            raise too_many_rows(what, most_rows)
