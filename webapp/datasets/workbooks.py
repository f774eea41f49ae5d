"""One sheet of an xlsx workbook, in three steps that are each short enough for a request.

`cut_sheet` cuts its XML into parts, `read_part` reads the cells of one, and `joined` makes a table
of them all. What the page carries from step to step is deflated, and so about the size of the file.
"""

import io
import re
import warnings
import zipfile
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from webapp import limits
from webapp.datasets import sheet_choice, xlsx
from webapp.datasets.tables import (
    HEAD_ROWS,
    SAVE_AS,
    Row,
    Table,
    limited,
    too_many_rows,
    trimmed,
)
from webapp.errors import Refusal
from webapp.launch import TRAIN_ADVICE

PART_BYTES = 400_000
# Looking behind lets the search skip from one row's end to the next.
_FILLED_XML_ROW = re.compile(rb"</row>(?:(?<=[^>]</v></c></row>)|(?<=</is></c></row>))")
_MERGED_DOWN = re.compile(rb'<mergeCell ref="([A-Z]+)(\d+):\1(\d+)"')
_EXCEL_ROWS = 2**20
# A column from 0, and the first and last of its rows that are one cell.
Merge = tuple[Annotated[int, Meta(ge=0, le=limits.COLUMNS)], int, int]


class SheetPart(msgspec.Struct):
    """Some of a workbook's XML, deflated."""

    kind: Literal["strings", "rows", "merges"]
    xml: bytes


class CutSheet(msgspec.Struct):
    """A sheet whose cells are still to be read."""

    sheets: list[str]
    sheet: str
    formats: xlsx.Formats
    parts: list[SheetPart]


class ReadSheet(msgspec.Struct):
    """The same with what `read_part` gave for each part, in their order."""

    sheets: list[str]
    sheet: str
    parts: list[bytes]


class _Content(msgspec.Struct):
    strings: list[str] = []
    rows: list[xlsx.StoredRow] = []
    merges: list[Merge] = []


def is_workbook(data: bytes) -> bool:
    """Whether it is a zip archive, as every xlsx file is."""
    return data.startswith(b"PK\x03\x04")


def read_workbook(data: bytes, what: str, sheet: str | None, most_rows: int | None) -> Table:
    """All three steps at once. Without `most_rows`, no step has the page's limits."""
    cut = cut_sheet(data, what, sheet, most_rows)
    parts = [read_part(part, cut.formats, what, most_rows) for part in cut.parts]
    return joined(ReadSheet(cut.sheets, cut.sheet, parts), what, most_rows)


def cut_sheet(data: bytes, what: str, sheet: str | None, most_rows: int | None) -> CutSheet:
    """The sheet of that name, or else the first that looks like a table of sentences."""
    with _refusing_damage(what):
        if most_rows:
            # zipfile never unpacks more than a member declares.
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                _check_unpacked(sum(member.file_size for member in archive.infolist()), what)
        book = xlsx.Book(data)
        if sheet is None:
            title = sheet_choice.likeliest(book)
        else:
            title = sheet_choice.named(book.titles, sheet, what)
        rows, parts, filled = book.rows(title), [], 0
        for run in rows.of_size(PART_BYTES):
            filled += len(_FILLED_XML_ROW.findall(run))
            if most_rows and filled > most_rows + HEAD_ROWS:
                raise too_many_rows(what, most_rows)
            parts.append(SheetPart("rows", zlib.compress(rows.document(run), 1)))
        if _MERGED_DOWN.search(rows.tail):
            parts.append(SheetPart("merges", zlib.compress(rows.tail, 1)))
        strings = book.strings()
        documents = map(strings.document, strings.of_size(PART_BYTES))
        parts += [SheetPart("strings", zlib.compress(xml, 1)) for xml in documents]
    return CutSheet(book.titles, title, book.formats, parts)


def read_part(part: SheetPart, formats: xlsx.Formats, what: str, most_rows: int | None) -> bytes:
    """What the part holds, packed for `joined`."""
    with _refusing_damage(what):
        (xml,) = _inflated([part.xml], what, most_rows)
        if part.kind == "strings":
            content = _Content(strings=xlsx.read_strings(xml))
        elif part.kind == "rows":
            content = _Content(rows=list(xlsx.read_rows(xml, formats)))
        else:
            content = _Content(merges=list(_merges(xml)))
        # All the parts must fit in one request, as the file did.
        return zlib.compress(msgspec.msgpack.encode(content), zlib.Z_BEST_COMPRESSION)


def joined(read: ReadSheet, what: str, most_rows: int | None) -> Table:
    """The table of the parts' rows."""
    whole = _Content()
    with _refusing_damage(what):
        for packed in _inflated(read.parts, what, most_rows):
            content = msgspec.msgpack.decode(packed, type=_Content)
            whole.strings += content.strings
            whole.rows += content.rows
            whole.merges += content.merges
        rows = limited(_rows(whole), what, most_rows)
    _fill_merged(rows, whole.merges)
    return Table(rows, sheets=read.sheets, sheet=read.sheet)


@contextmanager
def _refusing_damage(what: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles that openpyxl does not know
            yield
    except Refusal, ImportError:  # the static site fetches a missing package, and asks again
        raise
    except Exception as error:  # a damaged workbook fails in zip, XML or openpyxl, in many ways
        raise Refusal(f"{what} is not a readable xlsx workbook. {SAVE_AS}") from error


def _inflated(parts: list[bytes], what: str, most_rows: int | None) -> Iterator[bytes]:
    """The parts come from the page, so the limit on the file holds for them too."""
    size = 0
    for part in parts:
        if most_rows is None:
            yield zlib.decompress(part)
            continue
        unpacked = zlib.decompressobj().decompress(part, limits.UNPACKED_BYTES - size + 1)
        size += len(unpacked)
        _check_unpacked(size, what)
        yield unpacked


def _check_unpacked(size: int, what: str) -> None:
    if size > limits.UNPACKED_BYTES:
        raise Refusal(
            f"{what} unpacks to more than {limits.UNPACKED_BYTES >> 20} MB, which is the "
            f"page’s limit. Save the sheet of sentences as CSV, or run {TRAIN_ADVICE}.",
            413,
        )


def _rows(whole: _Content) -> Iterator[Row]:
    """A row that is numbered out of order is passed over."""
    strings, number, highest = whole.strings, 0, 0
    for given, stored in whole.rows:
        number = number + 1 if given is None else given
        if not highest < number <= _EXCEL_ROWS:
            continue
        highest = number
        if cells := trimmed([strings[cell] if isinstance(cell, int) else cell for cell in stored]):
            yield Row(number, cells)


def _merges(xml: bytes) -> Iterator[Merge]:
    """openpyxl lists merged cells only when it loads the whole workbook into memory."""
    from openpyxl.utils import column_index_from_string  # noqa: PLC0415

    for letters, first, last in _MERGED_DOWN.findall(xml):
        column = column_index_from_string(letters.decode()) - 1
        if column <= limits.COLUMNS:
            yield column, int(first), int(last)


def _fill_merged(rows: list[Row], merges: list[Merge]) -> None:
    """A cell merged down a column shows its value beside each of those rows, but is stored once."""
    numbers = [row.number for row in rows]
    filled: dict[int, int] = {}  # how far down, by column, as a damaged file’s merges may overlap
    for column, first, last in sorted(merges, key=lambda merge: merge[1]):
        start, end = bisect_left(numbers, first), bisect_right(numbers, last)
        if start < filled.get(column, 0) or start >= end or numbers[start] != first:
            continue
        filled[column] = end
        if value := rows[start].cell(column):
            for row in rows[start + 1 : end]:
                row.cells.extend([""] * (column + 1 - len(row.cells)))
                row.cells[column] = value
