"""One sheet of an xlsx workbook, with the values that its formulas had when it was saved."""

import io
import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import islice
from typing import Any

from webapp import limits
from webapp.datasets.tables import (
    HEAD_ROWS,
    SAVE_AS,
    Row,
    Table,
    limited,
    shortened,
    too_many_rows,
    trimmed,
)
from webapp.errors import Refusal
from webapp.launch import TRAIN_ADVICE

_FILLED_XML_ROW = re.compile(rb"</(?:v|is)></c></row>")
_MERGED_DOWN = re.compile(rb'<mergeCell ref="([A-Z]+)(\d+):\1(\d+)"')
_EXCEL_ROWS = 2**20
_TRIAL_ROWS = 100


def read_workbook(data: bytes, what: str, sheet: str | None, most_rows: int | None) -> Table:
    """The sheet of that name, or else the first that looks like a table of sentences."""
    import openpyxl  # noqa: PLC0415 - a tenth of a second that only workbooks should cost

    try:
        if most_rows:
            _check_packing(data, what, most_rows)
        with warnings.catch_warnings(action="ignore"):  # about styles that it does not know
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = {s.title: s for s in book.worksheets if s.sheet_state == "visible"}
            title = _likeliest(sheets) if sheet is None else _named(list(sheets), sheet, what)
            rows = limited(_rows(sheets[title]), what, most_rows)
            _fill_merged(rows, data, sheets[title])
    except Refusal:
        raise
    except Exception as error:  # a damaged workbook fails in zip, XML or openpyxl, in many ways
        raise Refusal(f"{what} is not a readable xlsx workbook. {SAVE_AS}") from error
    return Table(rows, sheets=list(sheets), sheet=title)


def _named(titles: list[str], wanted: str, what: str) -> str:
    """A sheet by its name in any letter case, or else by its number from 1."""
    known = {str(number): title for number, title in enumerate(titles, 1)}
    known |= {title.casefold(): title for title in titles}
    if wanted.casefold() not in known:
        listed = shortened("”, “".join(titles), 200)
        raise Refusal(f"{what} has no sheet “{shortened(wanted)}”. Its sheets are “{listed}”.")
    return known[wanted.casefold()]


def _likeliest(sheets: dict[str, Any]) -> str:
    """A cover sheet or a key has far fewer rows of words than the sheet that it stands before."""
    sizes = {
        title: sum(map(_may_be_an_example, islice(_rows(sheet), _TRIAL_ROWS)))
        for title, sheet in sheets.items()
    }
    largest = max(sizes.values())
    return next(title for title, size in sizes.items() if size >= 0.75 * largest)


def _may_be_an_example(row: Row) -> bool:
    filled = [cell for cell in row.cells if cell.strip()]
    return len(filled) > 1 and any(map(str.isalpha, "".join(filled)))


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs write a wrong size
    for number, values in enumerate(sheet.iter_rows(max_row=_EXCEL_ROWS, values_only=True), 1):
        if cells := trimmed([_text(value) for value in values[: limits.COLUMNS + 1]]):
            yield Row(number, cells)


def _fill_merged(rows: list[Row], data: bytes, sheet: Any) -> None:
    """A cell merged down a column shows its value beside each of those rows, but is stored once."""
    from openpyxl.utils import column_index_from_string  # noqa: PLC0415

    # openpyxl lists merged cells only when it loads the whole workbook into memory.
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        merges = _MERGED_DOWN.findall(archive.read(sheet._worksheet_path))
    numbers = [row.number for row in rows]
    filled: dict[int, int] = {}  # how far down, by column, as a damaged file’s merges may overlap
    for letters, first, last in sorted(merges, key=lambda merge: int(merge[1])):
        column = column_index_from_string(letters.decode()) - 1
        start, end = bisect_left(numbers, int(first)), bisect_right(numbers, int(last))
        if start < filled.get(column, 0) or start == end or numbers[start] != int(first):
            continue
        filled[column] = end
        if value := rows[start].cell(column):
            for row in rows[start + 1 : end]:
                row.cells.extend([""] * (column + 1 - len(row.cells)))
                row.cells[column] = value


def _text(value: object) -> str:
    return "" if value is None else str(value).replace("_x000D_", "")


def _check_packing(data: bytes, what: str, most_rows: int) -> None:
    """Refuse before any XML is parsed. zipfile never unpacks more than a member declares."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
            raise Refusal(
                f"{what} unpacks to more than {limits.UNPACKED_BYTES >> 20} MB, which is the "
                f"page’s limit. Save the sheet of sentences as CSV, or run {TRAIN_ADVICE}.",
                413,
            )
        sheets = [name for name in archive.namelist() if name.startswith("xl/worksheets/sheet")]
        counts = [len(_FILLED_XML_ROW.findall(archive.read(name))) for name in sheets]
        if min(filter(None, counts), default=0) > most_rows + HEAD_ROWS:
            raise too_many_rows(what, most_rows)
