"""A workbook that is read in parts gives the cells that openpyxl finds in the whole."""

import io
import re
import zipfile
import zlib
from base64 import b64encode
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest

from tests.test_labelled import HEADER, ROWS, workbook
from webapp.datasets import workbooks
from webapp.datasets.labelled import read_labelled
from webapp.errors import Refusal

SHEET, STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
MIXED = [
    ["text", "label", "when"],
    [],
    ["Fish & <chips>", True, datetime.fromisoformat("2024-03-04 10:30")],
    ["好吃 😀", 1.5, date(2024, 3, 4)],
    [None, 7, time(10, 30)],
    ["Fish & <chips>", "#N/A", timedelta(hours=30)],
    ["two\nlines", "=1+1", "last"],
] * 3


def rewritten(data, **changes):
    """The workbook with `sheet` or `strings` passed through a function."""
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out, "w") as new:
        for name in old.namelist():
            change = changes.get({SHEET: "sheet", STRINGS: "strings"}.get(name))
            new.writestr(name, change(old.read(name).decode()) if change else old.read(name))
    return out.getvalue()


def with_shared_strings(data):
    """As Excel saves it, where openpyxl writes each string in its cell."""
    strings = {}

    def shared(cell):
        return f't="s"><v>{strings.setdefault(cell[1], len(strings))}</v>'

    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out, "w") as new:
        for name in set(old.namelist()) - {STRINGS}:
            xml = old.read(name).decode()
            xml = re.sub(r't="inlineStr"><is>(.*?)</is>', shared, xml, flags=re.DOTALL)
            kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
            listed = f'<Override PartName="/{STRINGS}" ContentType="{kind}"/></Types>'
            new.writestr(name, xml.replace("</Types>", listed))
        assert strings
        items = "".join(f"<si>{string}</si>" for string in strings)
        new.writestr(STRINGS, f'<sst xmlns="{MAIN}">{items}</sst>')
    return out.getvalue()


def prefixed(xml):
    return re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x=")


SPELLINGS = {
    "as it is": str,
    "with a prefix": prefixed,
    "without numbers": lambda xml: re.sub(r' r="\w+"', "", xml),
    "with some numbers": lambda xml: re.sub(r'<row r="[4-7]"', "<row", xml),
    "indented": lambda xml: re.sub(r"<(row|c|si)\b", r"\n  <\1", xml),
    "with a comment": lambda xml: f'<?xml version="1.0"?><!-- <by> hand -->{xml}',
    "in UTF-16": lambda xml: f'<?xml version="1.0" encoding="UTF-16"?>{xml}'.encode("utf-16"),
}


@pytest.mark.parametrize("part_bytes", [1, 300, 400_000])
@pytest.mark.parametrize("save", [bytes, with_shared_strings])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_the_cells_do_not_depend_on_where_it_is_cut(monkeypatch, spelling, save, part_bytes):
    monkeypatch.setattr(workbooks, "PART_BYTES", part_bytes)
    spell = SPELLINGS[spelling]
    data = rewritten(save(workbook(MIXED)), sheet=spell, strings=spell)
    whole = openpyxl.load_workbook(io.BytesIO(data), data_only=True).active
    expected = [
        (number, ["" if value is None else str(value) for value in values])
        for number, values in enumerate(whole.values, 1)
        if any(values)
    ]
    rows = workbooks.read_workbook(data, "It", None, 100).rows
    assert [(row.number, [*row.cells, "", ""][:3]) for row in rows] == expected
    assert (len(workbooks.cut_sheet(data, "It", None, 100).parts) > 2) == (part_bytes < 1000)


def test_the_routes_read_merged_labels_across_parts(client, monkeypatch):
    monkeypatch.setattr(workbooks, "PART_BYTES", 1)
    book, out = openpyxl.load_workbook(io.BytesIO(workbook(ROWS[::2] + ROWS[1::2]))), io.BytesIO()
    book.active.merge_cells("B1:B3")
    book.active.merge_cells("B4:B6")
    book.save(out)
    file = b64encode(with_shared_strings(out.getvalue())).decode()
    first = client.post("/api/train/read", json={"file": file}).json
    assert first["data"] is None
    cut = first["unread"]
    asked = ({"name": "", "formats": cut["formats"], "part": part} for part in cut["parts"])
    parts = [client.post("/api/train/cells", json=request).json for request in asked]
    data = client.post("/api/train/read", json={"sheet": cut | {"parts": parts}}).json["data"]
    assert data["texts"] == [text for text, _ in ROWS[::2] + ROWS[1::2]]
    assert data["targets"] == [1, 1, 1, 0, 0, 0]


@pytest.mark.parametrize("save", [bytes, with_shared_strings])
def test_the_sheet_of_sentences_is_chosen_however_wide_it_is(save):
    figures = [[str(k), str(k + 1)] for k in range(100)]
    wide = [[*row, *range(150)] for row in ROWS * 20]
    data = save(workbook(figures, Empty=[], Wide=wide, Narrow=ROWS * 20))
    assert workbooks.cut_sheet(data, "It", None, 1000).sheet == "Wide"


@pytest.mark.parametrize(
    "damage",
    [
        {"sheet": lambda xml: xml[: xml.rindex("<row")]},
        {"sheet": lambda xml: xml.removesuffix("</worksheet>")},
        {"sheet": lambda xml: xml.replace("</c>", "", 1)},
        {"sheet": lambda xml: xml.replace("<v>0</v>", "<v>99</v>")},
        {"sheet": lambda xml: f'<!DOCTYPE x [<!ENTITY a "b">]>{xml}'},
        {"sheet": lambda _: "no XML"},
        {"strings": lambda xml: xml.removesuffix("</sst>")},
    ],
)
def test_damaged_xml_is_refused(damage):
    with pytest.raises(Refusal, match="not a readable xlsx"):
        read_labelled(rewritten(with_shared_strings(workbook([HEADER, *ROWS])), **damage))


def test_too_many_rows_are_refused_before_any_is_read():
    with pytest.raises(Refusal, match="more than 5 rows"):
        workbooks.cut_sheet(workbook(ROWS * 5), "It", None, 5)


@pytest.mark.parametrize(
    ("part", "status", "cause"),
    [
        (b"not deflated", 400, "not a readable xlsx"),
        (zlib.compress(bytes(65 * 2**20), 1), 413, "unpacks to more than 64 MB"),
    ],
    ids=["damaged", "too large"],
)
def test_parts_from_the_page_are_checked(client, part, status, cause):
    packed = b64encode(part).decode()
    formats = {"dates": [], "durations": [], "epoch": "1899-12-30T00:00:00"}
    requests = {
        "cells": {"name": "", "formats": formats, "part": {"kind": "rows", "xml": packed}},
        "read": {"sheet": {"sheets": ["A"], "sheet": "A", "parts": [packed]}},
    }
    for route, request in requests.items():
        reply = client.post(f"/api/train/{route}", json=request)
        assert reply.status_code == status
        assert cause in reply.json["error"]
