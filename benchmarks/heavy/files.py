"""The largest files that the Train page takes."""

import csv
import io
import json
import time
import zipfile
from collections.abc import Iterator
from random import Random

import openpyxl

from benchmarks.heavy.case import Case, ask, case
from webapp import limits
from webapp.datasets import SETS
from webapp.datasets.labelled import read_labelled

Rows = list[list[str | int]]
_FILE_BYTES = limits.REQUEST_BYTES * 3 // 4 - 1024
_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_STRINGS_TYPE = (
    '<Override PartName="/xl/sharedStrings.xml" ContentType="application/vnd.openxmlformats-'
    'officedocument.spreadsheetml.sharedStrings+xml"/>'
)


def cases() -> Iterator[Case]:
    """The most rows, the longest rows and the most columns, as text and as workbooks."""
    usual = _reviews(limits.TRAINING_ROWS, 2)
    records = "".join(json.dumps({"text": text, "label": label}) + "\n" for text, label in usual)
    texts = {
        "CSV, 50,000 rows": _csv(usual).encode(),
        "CSV, Windows": _csv(usual).replace("ie", "é").encode("cp1252", "replace"),
        "CSV, unquoted": "".join(f"{text}, {label}\n" for text, label in usual).encode(),
        "CSV, long rows": _csv(_reviews(2000, 70)).encode(),
        "CSV, 2,000 columns": _csv(_widened(usual[:1500], limits.COLUMNS)).encode(),
        "JSON Lines": records.encode(),
    }
    for name, text in texts.items():
        yield case("train/read", name, {"file": text[:_FILE_BYTES]})
    yield from _workbook_cases("xlsx, 50,000 rows", usual)
    yield from _workbook_cases("xlsx, 40 columns", _widened(usual, 40))
    yield from _workbook_cases("xlsx, long rows", _reviews(limits.TRAINING_ROWS, 14))
    repeated = _reviews(10, 100) * (limits.TRAINING_ROWS // 10)
    yield from _workbook_cases("xlsx, repeated long rows", repeated)


def whole_workbook_ms(rows: int) -> float:
    """The CPU time of all the steps that read a workbook of so many rows."""
    data = _workbook(_reviews(rows, 2))
    start = time.process_time()
    read_labelled(data, most_rows=limits.TRAINING_ROWS)
    return 1000 * (time.process_time() - start)


def _workbook_cases(name: str, rows: Rows) -> Iterator[Case]:
    """The cutting, the first part of each kind, and the joining."""
    source = {"file": _workbook(rows)}
    yield case("train/read", f"{name}, cut", source)
    cut = ask("train/read", source)["unread"]
    asked = [{"name": "", "formats": cut["formats"], "part": part} for part in cut["parts"]]
    for kind, request in {each["part"]["kind"]: each for each in reversed(asked)}.items():
        yield case("train/cells", f"{name}, {kind}", request)
    sheet = cut | {"parts": [ask("train/cells", request) for request in asked]}
    yield case("train/read", f"{name}, joined", {"sheet": sheet})


def _reviews(count: int, sentences: int) -> Rows:
    """Each row is so many of the built-in reviews."""
    with SETS["reviews"].path.open(encoding="utf-8", newline="") as file:
        _, *reviews = csv.reader(file)
    dice = Random(0)
    picks = (dice.choices(reviews, k=sentences) for _ in range(count))
    return [[" ".join(text for text, _ in picked), picked[0][1]] for picked in picks]


def _widened(rows: Rows, columns: int) -> Rows:
    """With columns that could be no labels, so that the whole file is read."""
    return [[*row, *[1] * (columns - len(row))] for row in rows]


def _csv(rows: Rows) -> str:
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()


def _workbook(rows: Rows) -> bytes:
    """With shared strings, as Excel saves it. openpyxl would take a minute over the widest."""
    letters = [openpyxl.utils.get_column_letter(k + 1) for k in range(len(rows[0]))]
    strings: dict[str, int] = {}

    def cell(place: str, value: str | int) -> str:
        if isinstance(value, int):
            return f'<c r="{place}"><v>{value}</v></c>'
        return f'<c r="{place}" t="s"><v>{strings.setdefault(value, len(strings))}</v></c>'

    def row(number: int, values: list[str | int]) -> str:
        cells = map(cell, (f"{letter}{number}" for letter in letters), values, strict=False)
        return f'<row r="{number}">{"".join(cells)}</row>'

    sheet = "".join(row(number, values) for number, values in enumerate(rows, 1))
    items = "".join(f"<si><t>{text.replace('&', '&amp;')}</t></si>" for text in strings)
    empty, out = io.BytesIO(), io.BytesIO()
    openpyxl.Workbook().save(empty)
    with zipfile.ZipFile(empty) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    if "sharedStrings" not in (types := members["[Content_Types].xml"]):
        members["[Content_Types].xml"] = types.replace("</Types>", f"{_STRINGS_TYPE}</Types>")
    members["xl/sharedStrings.xml"] = f"<sst {_MAIN}>{items}</sst>"
    members["xl/worksheets/sheet1.xml"] = (
        f"<worksheet {_MAIN}><sheetData>{sheet}</sheetData></worksheet>"
    )
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in members.items():
            archive.writestr(name, xml)
    return out.getvalue()
