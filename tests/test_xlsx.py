"""Our reader of cells against openpyxl's own."""

import datetime
import io
import zipfile
from pathlib import Path

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.xml.constants import ARC_CONTENT_TYPES, SHARED_STRINGS

from webapp.datasets.tables import trimmed
from webapp.datasets.workbooks import read_workbook
from webapp.errors import Refusal

NAMESPACE = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
SHEET = "xl/worksheets/sheet1.xml"
STRINGS = (
    f"<sst {NAMESPACE}><si><t>a &amp; b_x000D_</t></si><si><t/></si>"
    "<si><r><t>東</t></r><r><t>京</t></r><rPh sb='0' eb='2'><t>とうきょう</t></rPh></si></sst>"
)
CELLS = (
    f"<worksheet {NAMESPACE}><sheetData>"
    "<row><c t='s'><v>0</v></c><c t='s'><v>1</v></c><c t='s'><v>2</v></c></row>"
    "<row r='4'><c r='B4' t='str'><f>A1</f><v>made</v></c><c t='e'><v>#N/A</v></c><c/></row>"
    "<row><c><v>1E3</v></c><c t='d'><v>2020-01-02T03:04:05</v></c><c t='inlineStr'/></row>"
    "</sheetData></worksheet>"
)


def written():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["good", None, -3, 0.25, True, "=1+1", " spaced "])
    book.active.append([])
    book.active.append([datetime.date(2020, 1, 2), datetime.time(3, 4), datetime.timedelta(2)])
    book.active.append([CellRichText("very ", TextBlock(InlineFont(b=True), "bad"))])
    book.save(file)
    return file.getvalue()


def with_parts(sheet, strings=STRINGS):
    with zipfile.ZipFile(io.BytesIO(written())) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    listed = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{SHARED_STRINGS}"/></Types>'
    parts[ARC_CONTENT_TYPES] = parts[ARC_CONTENT_TYPES].replace(b"</Types>", listed.encode())
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in (parts | {SHEET: sheet, "xl/sharedStrings.xml": strings}).items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        written(),
        with_parts(CELLS),
        (Path(__file__).parent / "data/inputs/offset.xlsx").read_bytes(),
    ],
    ids=["written", "by hand", "offset"],
)
def test_cells_read_as_in_openpyxl(data):
    table = read_workbook(data, "The file", None, None)
    sheet = openpyxl.load_workbook(io.BytesIO(data), data_only=True)[table.sheet]
    expected = {}
    for number, values in enumerate(sheet.iter_rows(min_row=1, min_col=1, values_only=True), 1):
        texts = ["" if value is None else str(value).replace("_x000D_", "") for value in values]
        if cells := trimmed(texts):
            expected[number] = cells
    assert len(expected) >= 3
    assert {row.number: row.cells for row in table.rows} == expected


@pytest.mark.parametrize("padding", ["", f"<!--{' ' * 100_000}-->"], ids=["first", "late"])
@pytest.mark.parametrize("part", ["sheet", "strings"])
def test_a_workbook_that_declares_entities_is_refused(part, padding):
    parts = {"sheet": CELLS, "strings": STRINGS}
    parts[part] = f'{padding}<!DOCTYPE x [<!ENTITY a "b">]>{parts[part]}'
    with pytest.raises(Refusal, match="not a readable xlsx"):
        read_workbook(with_parts(**parts), "The file", None, None)
