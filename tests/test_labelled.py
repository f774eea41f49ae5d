"""Files as teachers have them all read as the clean file does."""

import csv
import io
import zipfile
from collections import Counter
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from webapp.datasets import SETS
from webapp.datasets.labelled import ColumnsUnclear, read_labelled
from webapp.errors import Refusal
from webapp.text.words import split_words

TEXTS = [
    "The food is good, not bad.",
    "The café wasn’t clean; never again",
    'A "great" night out',
    "Cold, slow, and £9 too dear",
    "Lovely",
    "Not good at all",
]
TARGETS = [1, 0, 1, 0, 1, 0]
ROWS = [[text, ["negative", "positive"][k]] for text, k in zip(TEXTS, TARGETS, strict=True)]
HEADER = ["text", "label"]
TABLES = {
    "bare": ROWS,
    "header": [HEADER, *ROWS],
    "odd header": [["Satz", "Urteil"], *ROWS],
    "header named as a label": [["review", "positive"], *zip(TEXTS, TARGETS, strict=True)],
    "title": [["Class reviews, week 3"], [], HEADER, *ROWS],
    "padded title": [["Reviews", ""], ["", ""], ["Satz", "Urteil"], *ROWS],
    "title alone": [["Our reviews"], *ROWS],
    "swapped": [row[::-1] for row in [HEADER, *ROWS]],
    "swapped bare": [row[::-1] for row in ROWS],
    "extra": [["id", *HEADER, "by"], *([k, *row, "ab"[k // 3]] for k, row in enumerate(ROWS))],
    "extra bare": [[k, *row, f"2024-01-0{k + 1}"] for k, row in enumerate(ROWS, 1)],
    "some remarks": [[*row, "sure"][: 2 + k % 2] for k, row in enumerate(ROWS)],
    "margin": [["", *row] for row in [HEADER, *ROWS]],
    "blank rows": [[], HEADER, *ROWS[:2], [], ["", ""], *ROWS[2:], []],
    "letter case": [[t, [str.upper, str.title, str][k % 3](x)] for k, (t, x) in enumerate(ROWS)],
    "line breaks": [[text.replace(" ", "\n", 2), label] for text, label in ROWS],
    "total": [*zip(TEXTS, TARGETS, strict=True), ["Total", 3]],
}


def written(rows, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows)
    return out.getvalue()


def workbook(rows):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(out)
    return out.getvalue()


def assert_clean(data):
    found = read_labelled(data)
    assert list(map(split_words, found.texts)) == list(map(split_words, TEXTS))
    assert found.targets == TARGETS


@pytest.mark.parametrize("separator", [",", ";", "\t", "xlsx"])
@pytest.mark.parametrize("form", TABLES)
def test_every_layout(form, separator):
    rows = TABLES[form]
    assert_clean(workbook(rows) if separator == "xlsx" else written(rows, separator))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_every_encoding(encoding):
    assert read_labelled(written(ROWS).encode(encoding)).texts == TEXTS
    assert read_labelled("€9 ok,1\nx y,0".encode(encoding)).texts == ["€9 ok", "x y"]


@pytest.mark.parametrize("header", [[], [HEADER]])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("separator", [",", ", ", ";", "; ", "\t", " | "])
def test_typed_rows_need_no_quotes(separator, order, header):
    assert_clean("\n".join(separator.join(row[::order]) for row in header + ROWS))


@pytest.mark.parametrize("pair", ["0 1", "no yes", "neg pos", "bad good", "false true", "-1 1"])
@pytest.mark.parametrize("order", [1, -1])
def test_the_positive_class_is_class_1(pair, order):
    rows = [[text, pair.split()[k]] for text, k in zip(TEXTS, TARGETS, strict=True)]
    found = read_labelled(written(rows[::order]))
    assert (found.classes, found.targets) == (pair.split(), TARGETS[::order])


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_stray_quotes_swallow_no_rows(separator, order):
    texts = [f'"{TEXTS[0]}', *TEXTS[1:2], "A great night out", f'{TEXTS[3]}"', '"Lovely', TEXTS[5]]
    rows = zip(texts, map(str, TARGETS), strict=True)
    assert_clean("\n".join(separator.join(row[::order]) for row in rows))


def test_whatever_is_left_out_is_noted():
    found = read_labelled(written([["Week 3"], HEADER, *ROWS, ["", "positive"], HEADER]))
    assert found.notes == [
        "Took row 1 as a title: “Week 3”.",
        "Left out 1 row with no sentence (row 9).",
        "Left out 1 row repeating the header (row 10).",
    ]


def test_rival_label_columns_are_the_users_choice():
    data = written([["text", "tasty", "cheap"], *([t, k % 2, k // 3] for k, t in enumerate(TEXTS))])
    with pytest.raises(ColumnsUnclear, match="“tasty” and “cheap”") as caught:
        read_labelled(data)
    assert caught.value.columns == ["text", "tasty", "cheap"]
    assert caught.value.preview[0] == [TEXTS[0], "0", "0"]
    assert read_labelled(data, label_column=2).targets == [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        ("text,label", "no rows below"),
        ("good\nbad", "only one column"),
        ("good food,1\nnice day,1", "at least two classes"),
        ("good food,1\n\nhm well\nbad day,0", "Row 3 has no label"),
        ("So so,n/a\n" + "a b,1\nc d,0\n" * 3, "Row 1 has the label “n/a”"),
        (b"%PDF-1.4", "not text"),
        (b"PK\x03\x04 and so on", "not a readable xlsx"),
        pytest.param("a b,0\nc d,1\n" * 25_001, "more than 50,000 rows", id="rows"),
        pytest.param(b"a" * (8 * 2**20 + 1), "8 MB", id="bytes"),
    ],
)
def test_refusals_name_the_cause(data, cause):
    with pytest.raises(Refusal, match=cause):
        read_labelled(data)


def test_the_row_limit_counts_examples_and_can_be_lifted():
    data = workbook([HEADER, *ROWS * 5])
    assert len(read_labelled(data, max_rows=30).texts) == 30
    assert len(read_labelled(data, max_rows=None).texts) == 30
    with pytest.raises(Refusal, match="more than 5 rows"):
        read_labelled(data, max_rows=5)


def test_a_workbook_that_unpacks_too_far_is_refused():
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(65 * 2**20))
    with pytest.raises(Refusal, match="unpacks to more than 64 MB"):
        read_labelled(out.getvalue())


PIECES = st.sampled_from([*',;\t"\n\n 01', "text", "label", "good", "a b", "é", "yes", "\r"])
COLUMN = st.none() | st.integers(-1, 3)


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.lists(PIECES, max_size=40).map("".join) | st.binary(max_size=40), COLUMN, COLUMN)
@example("a,0\nb,1", None, None)
def test_anything_is_read_or_refused(data, text, label):
    with suppress(Refusal):
        found = read_labelled(data, "", text, label)
        assert len(found.texts) == len(found.targets)
        assert set(found.targets) == set(range(len(found.classes)))
        assert all(len(row) == len(found.columns) for row in found.preview)


@pytest.mark.parametrize("name", SETS)
def test_built_in_sets_are_clean_and_balanced(name):
    with SETS[name].path.open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    found = read_labelled(SETS[name].path.read_bytes())
    assert [[t, found.classes[k]] for t, k in zip(found.texts, found.targets, strict=True)] == rows
    assert len(set(Counter(found.targets).values())) == 1
    assert "Model-labelled" in SETS[name].description
