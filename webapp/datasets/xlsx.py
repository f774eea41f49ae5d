"""The cells of an xlsx workbook, as text.

openpyxl finds the sheets and knows which styles are dates. It makes several objects of each
cell and string, which takes seconds for a large sheet, so those are read here.
"""

import io
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, iterparse

from defusedxml import ElementTree as Defused
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import from_excel, from_ISO8601
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from webapp import limits
from webapp.datasets.tables import Row, trimmed

_EXCEL_ROWS = 2**20
_ROW, _VALUE, _INLINE, _SHARED, _TEXT, _RUN = (
    f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("row", "v", "is", "si", "t", "r")
)


class Workbook:
    """`sheets` has the path in `archive` of each visible sheet, by its title."""

    def __init__(self, data: bytes) -> None:
        reader: Any = ExcelReader(io.BytesIO(data), read_only=True, keep_links=False)
        reader.read_manifest()
        reader.read_workbook()
        apply_stylesheet(reader.archive, reader.wb)
        self.archive, self._book = reader.archive, reader.wb
        self.sheets: dict[str, str] = {
            sheet.name: link.target
            for sheet, link in reader.parser.find_sheets()
            if sheet.state == "visible"
            and link.target in reader.valid_files
            and "chartsheet" not in link.Type
        }
        self._strings: list[str] = []
        if part := reader.package.find(SHARED_STRINGS):
            shared = self._elements(part.PartName[1:], _SHARED)
            self._strings = [_string(item).replace("x005F_", "") for item in shared]

    def rows(self, title: str) -> Iterator[Row]:
        """A sheet's rows that are not blank."""
        number = last = 0
        for row in self._elements(self.sheets[title], _ROW):
            number = int(float(row.get("r", number + 1)))
            if number > _EXCEL_ROWS:
                return
            if number > last and (cells := trimmed(self._cells(row))):
                last = number
                yield Row(number, cells)

    def _elements(self, path: str, tag: str) -> Iterator[Element]:
        # Entities are declared before the first element, so the slow, wary parser stops there.
        with self.archive.open(path) as source:
            next(Defused.iterparse(source, events=("start",)))
        with self.archive.open(path) as source:
            for _, element in iterparse(source):
                if element.tag == tag:
                    yield element
                    element.clear()

    def _cells(self, row: Element) -> list[str]:
        cells: list[str] = []
        column = 0
        for cell in row:
            place = cell.get("r")
            column = column_index_from_string(place.rstrip("0123456789")) if place else column + 1
            # One column past the limit is enough to refuse the sheet.
            if column <= limits.COLUMNS + 1 and (text := self._text(cell)):
                cells += [""] * (column - len(cells))
                cells[column - 1] = text.replace("_x000D_", "")
        return cells

    def _text(self, cell: Element) -> str:
        kind = cell.get("t", "n")
        if kind == "inlineStr":
            inline = cell.find(_INLINE)
            return "" if inline is None else _string(inline)
        value = cell.findtext(_VALUE)
        if not value:
            return ""
        match kind:
            case "s":
                return self._strings[int(value)]
            case "n":
                return self._number(value, style=int(cell.get("s") or 0))
            case "b":
                return str(bool(int(value)))
            case "d":
                return str(from_ISO8601(value))
        return value

    def _number(self, written: str, style: int) -> str:
        number = int(written) if written.lstrip("-").isdigit() else float(written)
        if style not in self._book._date_formats:
            return str(number)
        is_duration = style in self._book._timedelta_formats
        try:
            return str(from_excel(number, self._book.epoch, timedelta=is_duration))
        except (OverflowError, ValueError):
            return "#VALUE!"


def _string(item: Element) -> str:
    """Plain text, or runs of styled text. A guide to its pronunciation is left out."""
    text = item.findtext(_TEXT) or ""
    for run in item.findall(_RUN):
        text += run.findtext(_TEXT) or ""
    return text
