"""The steps of openpyxl's reader, one by one. `load_workbook` takes them all at once.

openpyxl is imported on use: it takes a tenth of a second that only workbooks should cost.
"""

import io
from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Any
from zipfile import ZipFile

import msgspec
from msgspec import Meta

from webapp import limits
from webapp.datasets.xml_runs import Runs

# A cell's text, or its place among the strings that the workbook's sheets share.
Cell = str | Annotated[int, Meta(ge=0)]
# A row that has no number of its own follows the one before it.
StoredRow = tuple[int | None, list[Cell]]
# openpyxl counts such rows on from here, which tells them from the numbered ones.
_UNNUMBERED = -(2**40)


class Formats(msgspec.Struct):
    """Which cell styles make a number a date or a duration, and the day that dates count from."""

    dates: list[int]
    durations: list[int]
    epoch: datetime


class Book:
    """A workbook's visible sheets and its formats, with no cell or string read yet."""

    def __init__(self, data: bytes) -> None:
        from openpyxl.reader.excel import ExcelReader  # noqa: PLC0415
        from openpyxl.styles.stylesheet import apply_stylesheet  # noqa: PLC0415
        from openpyxl.xml.constants import SHARED_STRINGS  # noqa: PLC0415

        reader: Any = ExcelReader(io.BytesIO(data), read_only=True, keep_links=False)
        reader.read_manifest()
        reader.read_workbook()
        book = reader.wb
        apply_stylesheet(reader.archive, book)
        dates, durations = sorted(book._date_formats), sorted(book._timedelta_formats)
        self.formats = Formats(dates, durations, book.epoch)
        self._archive: ZipFile = reader.archive
        self._strings = reader.package.find(SHARED_STRINGS)
        members = set(reader.valid_files)
        self._paths: dict[str, str] = {
            sheet.name: link.target
            for sheet, link in reader.parser.find_sheets()
            if sheet.state == "visible" and link.target in members and "chartsheet" not in link.Type
        }
        self.titles = list(self._paths)

    def rows(self, title: str) -> Runs:
        """A sheet's XML, for `read_rows`."""
        return Runs(self._archive.open(self._paths[title]), b"sheetData", b"row")

    def strings(self) -> Runs:
        """The XML of the shared strings, for `read_strings`."""
        if self._strings is None:
            return Runs(io.BytesIO(b"<sst/>"), b"sst", b"si")
        return Runs(self._archive.open(self._strings.PartName[1:]), b"sst", b"si")


def read_strings(document: bytes) -> list[str]:
    """The text of each shared string."""
    from openpyxl.reader.strings import read_string_table  # noqa: PLC0415

    return [_text(string) for string in read_string_table(io.BytesIO(document))]


def read_rows(document: bytes, formats: Formats) -> Iterator[StoredRow]:
    """Each row up to its last value, with the values that its formulas had when it was saved."""
    from openpyxl.worksheet._reader import WorkSheetParser  # noqa: PLC0415

    places: Any = range(2**31 - 1)  # each shared string is looked up later
    parser = WorkSheetParser(
        io.BytesIO(document),
        shared_strings=places,
        data_only=True,
        epoch=formats.epoch,
        date_formats=set(formats.dates),
        timedelta_formats=set(formats.durations),
    )
    parser.row_counter = _UNNUMBERED
    for number, found in parser.parse():
        cells: list[Cell] = []
        for cell in found:
            value, column = cell["value"], cell["column"]
            if value is not None and column <= limits.COLUMNS + 1:
                is_shared = cell["data_type"] == "s" and isinstance(value, int)
                cells.extend([""] * (column - len(cells)))
                cells[column - 1] = value if is_shared else _text(value)
        yield (number if number >= 0 else None), cells


def _text(value: object) -> str:
    return str(value).replace("_x000D_", "")
