"""Files as teachers have them all read as the clean file does."""

import csv
import io
import json
import zipfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from webapp.datasets import SETS
from webapp.datasets.labelled import Unclear, read_labelled
from webapp.datasets.tables import Layout
from webapp.errors import Refusal
from webapp.text.words import split_words

INPUTS = Path(__file__).parent / "data" / "inputs"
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
    "title of two cells": [["Canteen reviews", "Year 9"], ["Opinion", "Verdict"], *ROWS],
    "questions": [["What did you think of the evening?", "Which was it?"], *ROWS],
    "timestamps": [[f"2025/03/04 10:0{k}:11", *row] for k, row in enumerate(ROWS)],
    "times in words": [[f"Mon Apr 06 22:19:0{k} PDT 2009", *row] for k, row in enumerate(ROWS)],
    "counts": [*ROWS, [], ["Count of positive", 3], ["Count of negative", 3]],
    "far to the right": [[*[""] * 250, *row] for row in [HEADER, *ROWS]],
    "no value": [*ROWS[:3], ["Who knows", "#N/A"], *ROWS[3:], ["Not read yet", "NaN"]],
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


def workbook(rows, **later_sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for title, table in {"First": rows, **later_sheets}.items():
        sheet = book.create_sheet(title)
        for row in table:
            sheet.append(row)
    del book["Sheet"]
    book.save(out)
    return out.getvalue()


def assert_clean(data):
    found = read_labelled(data).examples
    assert list(map(split_words, found.texts)) == list(map(split_words, TEXTS))
    assert found.targets == TARGETS


@pytest.mark.parametrize("separator", [",", ";", "\t", "xlsx"])
@pytest.mark.parametrize("form", TABLES)
def test_every_layout(form, separator):
    rows = TABLES[form]
    assert_clean(workbook(rows) if separator == "xlsx" else written(rows, separator))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_every_encoding(encoding):
    assert read_labelled(written(ROWS).encode(encoding)).examples.texts == TEXTS
    assert read_labelled("€9 ok,1\nx y,0".encode(encoding)).examples.texts == ["€9 ok", "x y"]


@pytest.mark.parametrize("header", [[], [HEADER]])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("separator", [",", ", ", ";", "; ", "\t", " | "])
def test_typed_rows_need_no_quotes(separator, order, header):
    assert_clean("\n".join(separator.join(row[::order]) for row in header + ROWS))


@pytest.mark.parametrize("pair", ["0 1", "no yes", "neg pos", "bad good", "false true", "-1 1"])
@pytest.mark.parametrize("order", [1, -1])
def test_the_positive_class_is_class_1(pair, order):
    rows = [[text, pair.split()[k]] for text, k in zip(TEXTS, TARGETS, strict=True)]
    found = read_labelled(written(rows[::order])).examples
    assert (found.classes, found.targets) == (pair.split(), TARGETS[::order])


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_stray_quotes_swallow_no_rows(separator, order):
    texts = [f'"{TEXTS[0]}', *TEXTS[1:2], "A great night out", f'{TEXTS[3]}"', '"Lovely', TEXTS[5]]
    rows = zip(texts, map(str, TARGETS), strict=True)
    assert_clean("\n".join(separator.join(row[::order]) for row in rows))


@pytest.mark.parametrize("stray", ["", '"An open quote,negative\n'])
def test_a_cell_of_several_lines_stays_whole_whatever_its_lines_hold(stray):
    cell = "It was light, quiet\nand, in the end, good"
    found = read_labelled(stray + written([*ROWS[:3], [cell, "positive"], *ROWS[3:]])).examples
    assert found.classes == ["negative", "positive"]
    assert found.texts[-7:] == [*TEXTS[:3], cell.replace("\n", " "), *TEXTS[3:]]


CELLS = st.lists(st.sampled_from([*'",;\n ', "good", "positive", ",negative\n"]), max_size=8)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(CELLS.map("".join), min_size=4, max_size=4))
def test_what_the_csv_module_writes_is_read_back(endings):
    rows = [[f"Row {k} {end}", ROWS[k][1]] for k, end in enumerate(endings)]
    found = read_labelled(written([HEADER, *rows])).examples
    assert found.texts == [" ".join(text.split()) for text, _ in rows]
    assert found.targets == TARGETS[:4]


@pytest.mark.parametrize(
    ("name", "sizes", "note"),
    [
        ("verified-beside-stars.csv", {"1": 3, "2": 3, "4": 3, "5": 3}, ""),
        ("rating-not-offered.csv", {"1": 3, "2": 3, "4": 3, "5": 3}, ""),
        ("plus-zero-minus.csv", {"-": 50, "0": 50, "+": 50}, "above the header (row 1)"),
        ("two-cell-title.csv", {"negative": 45, "positive": 55}, "Took row 2 as the header"),
        ("question-headers.csv", {"games": 50, "kitchen": 50, "météo": 50}, "Took row 2"),
        ("offset.xlsx", {"games": 50, "kitchen": 50, "météo": 50}, "Took row 4"),
        ("wrapped-cell.csv", {"anger": 3, "joy": 4}, ""),
        ("paragraphs.csv", {"1": 6, "5": 7}, ""),
        (
            "one-long-row.csv",
            {"0": 6, "1": 7},
            "Cut 1 row to 300 words or 4,000 characters (row 14)",
        ),
        ("some-unlabelled.csv", {"0": 6, "1": 6}, "Left out 2 rows with no label (rows 14, 15)"),
        ("rows.jsonl", {"negative": 6, "positive": 6}, ""),
        ("fasttext.txt", {"neg": 6, "pos": 7}, ""),
        ("utf8-one-stray-byte.csv", {"bueno": 2, "malo": 2}, "not all UTF-8"),
    ],
)
def test_files_as_people_have_them(name, sizes, note):
    found = read_labelled((INPUTS / name).read_bytes()).examples
    assert found.classes == list(sizes)
    assert Counter(found.classes[k] for k in found.targets) == sizes
    if note:
        assert note in " ".join(found.notes)
    else:
        assert found.notes == []


@pytest.mark.parametrize(
    ("name", "encoding", "first"),
    [
        ("chinese-gbk.csv", None, "这家面馆很好吃"),
        ("turkish-cp1254.csv", None, "Çorba sıcak ve güzeldi"),
        ("utf8-one-stray-byte.csv", "utf-8", "El menú está riquísimo"),
        ("html-left-in.csv", None, "Good plot. Fine cast & music"),
    ],
)
def test_the_text_arrives_as_it_was_written(name, encoding, first):
    found = read_labelled((INPUTS / name).read_bytes(), layout=Layout(encoding=encoding))
    assert found.examples.texts[0] == first


@pytest.mark.parametrize(
    ("written_as", "text"),
    [
        ('See <a href="x.html">this</a>&nbsp;now', "See this now"),
        ("&lt;b&gt;Fish &amp;amp; chips&lt;/b&gt;", "Fish & chips"),
        ("The nation #39;s best", "The nation's best"),
        ("I <3 R&D when a < b and b > c", "I <3 R&D when a < b and b > c"),
    ],
)
def test_html_is_not_words(written_as, text):
    assert read_labelled(written([[written_as, "positive"], *ROWS])).examples.texts[0] == text


@pytest.mark.parametrize("long", ["isn't it " * 400, "好吃" * 400, "x" * 200_000])
def test_a_long_row_is_cut_to_what_the_stage_takes(long):
    found = read_labelled(written([*ROWS, [long, "positive"]])).examples
    assert long.startswith(cut := found.texts[-1])
    assert len(cut) == 4000 or 290 < len(split_words(cut, unspaced=True)) <= 300
    assert found.notes == ["Cut 1 row to 300 words or 4,000 characters (row 7)."]


@pytest.mark.parametrize("form", ["lines", "list", "cells"])
def test_json(form):
    records = [{"id": k, "label": label, "text": text} for k, (text, label) in enumerate(ROWS)]
    lines = "\n".join(map(json.dumps, ROWS if form == "cells" else records))
    assert_clean(json.dumps(records, indent=1) if form == "list" else f'# Rows\n{lines}\n{{"cut')


def test_whatever_is_left_out_is_noted():
    rows = [*zip(TEXTS * 2, TARGETS * 2, strict=True), ["", 1], HEADER, ["So so", "tbd"], ["Hm"]]
    assert read_labelled(written([["Week 3"], HEADER, *rows, *rows[:6]])).examples.notes == [
        "Left out 1 row above the header (row 1).",
        "Left out 1 row with no sentence (row 15).",
        "Left out 1 row repeating the header (row 16).",
        "Left out 1 row with the word “tbd” among numeric labels (row 17).",
        "Left out 1 row with no label (row 18).",
    ]


@pytest.mark.parametrize("names", [("tasty", "cheap"), ("category", "rating"), ("class", "fun")])
def test_rival_label_columns_are_the_users_choice(names):
    rows = ([text, ["no", "yes"][k % 2], k // 2] for k, text in enumerate(TEXTS))
    data = written([["text", *names], *rows])
    with pytest.raises(Unclear, match="Which column") as caught:
        read_labelled(data)
    overview = caught.value.overview
    assert [overview.columns[k].values for k in overview.rivals] == ["no, yes", "0, 1, 2"]
    assert overview.preview[0] == [TEXTS[0], "no", "0"]
    for choice in (2, names[1].upper()):
        found = read_labelled(data, layout=Layout(label_column=choice))
        assert found.examples.targets == [0, 0, 1, 1, 2, 2]


def test_merged_label_cells_label_all_their_rows():
    book, out = (
        openpyxl.load_workbook(io.BytesIO(workbook([*ROWS[::2], *ROWS[1::2]]))),
        io.BytesIO(),
    )
    book.active.merge_cells("B1:B3")
    book.active.merge_cells("B4:B6")
    book.save(out)
    assert read_labelled(out.getvalue()).examples.targets == [1, 1, 1, 0, 0, 0]


def test_a_label_used_once_or_a_word_used_often_is_a_class():
    found = read_labelled("Bad review, angry\n" + "\n".join(map(", ".join, ROWS))).examples
    assert found.classes == ["angry", "negative", "positive"]
    rows = [[f"Row {k}", ["1", "2", "3", "4", "5+"][k % 5]] for k in range(30)]
    assert read_labelled(written(rows)).examples.classes == ["1", "2", "3", "4", "5+"]


def test_a_cover_sheet_is_passed_and_can_still_be_chosen():
    cover = [["Name", "Year 9 survey"], ["Collected by", "the class"], ["Term", "spring"]]
    data = workbook(cover, Data=[HEADER, *ROWS], Old=[HEADER, *ROWS[::-1]])
    assert_clean(data)
    assert read_labelled(data).overview.sheets == ["First", "Data", "Old"]
    assert read_labelled(data, layout=Layout(sheet="old")).examples.targets == TARGETS[::-1]
    with pytest.raises(Refusal, match="no sheet “New”"):
        read_labelled(data, layout=Layout(sheet="New"))


@pytest.mark.parametrize(("row", "first"), [(0, "text"), (1, TEXTS[0]), (3, TEXTS[2])])
def test_the_header_row_can_be_chosen(row, first):
    found = read_labelled(written([HEADER, *ROWS]), layout=Layout(header_row=row))
    assert (found.overview.taken.header_row, found.examples.texts[0]) == (row, first)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        ("text,label", "no rows below"),
        ("good\nbad", "no labels, only one column"),
        ("1,5\n2,1\n3,5\n4,1", "no sentences"),
        ("good food,1\nnice day,1", "at least two classes"),
        ("1,good food\n2,nice day\n3,cold soup", "no labels"),
        ("text,label,shop\n" + "a b,,north\nc d,,south\n" * 3, "Which column"),
        (INPUTS / "numbered-no-labels.csv", "no labels: nearly every row .* “Nr”"),
        (INPUTS / "timestamps-no-labels.csv", "no labels: nearly every row .* “Timestamp”"),
        (INPUTS / "plain-list.csv", "no labels: many rows have only a sentence"),
        (INPUTS / "numbered-one-class.csv", "Every row has the label “happy”"),
        (INPUTS / "model-with-bom.json", "JSON, but not a list of rows"),
        (b"%PDF-1.4", "not a table of text"),
        (b"<!DOCTYPE html>\n<p>a, b", "not a table of text"),
        (b"PK\x03\x04 and so on", "not a readable xlsx"),
        pytest.param("a b,0\nc d,1\n" * 25_001, "more than 50,000 rows", id="rows"),
        pytest.param(("0," * 2000 + "a b\n") * 2, "limit is 2,000", id="columns"),
    ],
)
def test_refusals_name_the_cause(data, cause):
    with pytest.raises(Refusal, match=cause):
        read_labelled(data.read_bytes() if isinstance(data, Path) else data, most_rows=50_000)


def test_row_numbers_are_not_labels_even_when_chosen():
    with pytest.raises(Refusal, match="“Nr” holds no labels"):
        read_labelled((INPUTS / "numbered-one-class.csv").read_bytes(), "", Layout(label_column=0))


def test_the_row_limit_counts_examples_and_can_be_lifted():
    data = workbook([HEADER, *ROWS * 5])
    assert len(read_labelled(data, most_rows=30).examples.texts) == 30
    assert len(read_labelled(data, most_rows=None).examples.texts) == 30
    with pytest.raises(Refusal, match="more than 5 rows"):
        read_labelled(data, most_rows=5)


def test_a_workbook_that_unpacks_too_far_is_refused():
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(65 * 2**20))
    with pytest.raises(Refusal, match="unpacks to more than 64 MB"):
        read_labelled(out.getvalue(), most_rows=100)


PIECES = st.sampled_from([*',;\t"\n\n 01', "text", "label", "good", "a b", "é", "yes", "\r"])
COLUMN = st.none() | st.integers(0, 3)
ANYTHING = st.lists(PIECES, max_size=40).map("".join) | st.binary(max_size=40)
# Noise alone is nearly always refused, so it is also put after rows that can be read.
AFTER_ROWS = st.lists(PIECES, max_size=12).map(lambda noise: "a b,0\ngood,1\n" + "".join(noise))


def test_anything_is_read_or_refused():
    read = []

    @settings(max_examples=600)
    @given(ANYTHING | AFTER_ROWS, COLUMN, COLUMN)
    @example("a,0\nb,1", None, None)
    def check(data, text, label):
        with suppress(Refusal):
            read.append(read_labelled(data, "", Layout(text_column=text, label_column=label)))

    check()
    assert len(read) >= 10
    for labelled in read:
        found, overview = labelled.examples, labelled.overview
        assert len(found.texts) == len(found.targets)
        assert set(found.targets) == set(range(len(found.classes)))
        assert all(len(row) == len(overview.previewed) for row in overview.preview)


@pytest.mark.parametrize("name", SETS)
def test_built_in_sets_are_clean_and_balanced(name):
    with SETS[name].path.open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    found = read_labelled(SETS[name].path.read_bytes()).examples
    assert [[t, found.classes[k]] for t, k in zip(found.texts, found.targets, strict=True)] == rows
    assert len(set(Counter(found.targets).values())) == 1
    assert "Model-labelled" in SETS[name].description
