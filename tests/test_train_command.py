"""`unrolled train`."""

import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.test_labelled import HEADER, ROWS, workbook, written
from webapp.cli import main
from webapp.datasets import SETS


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rows.csv").write_text(written([HEADER, *ROWS]), encoding="utf-8")


def train(file="rows.csv", *options, out="model.json"):
    arguments = ["train", str(file), "--out", out, "--epochs", "1", *options]
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def test_it_reports_beside_guessing_and_keeps_to_its_weights():
    output = train(SETS["reviews"].path, "--weights", "2000").output
    assert "Held-out accuracy" in output
    assert "Always guessing the commonest class" in output
    assert "learns the commonest 140 " in output  # (2000 − 300 − 13) // 12
    assert len(json.loads(Path("model.json").read_bytes())["vocabulary"]) == 140


def test_it_prints_its_choices_and_takes_them():
    rows = [
        ["Week 3"],
        ["Satz", "Ton", "Ort"],
        *([*row, "ab"[k // 3]] for k, row in enumerate(ROWS)),
    ]
    Path("book.xlsx").write_bytes(workbook([["Cover", "page"]], Data=rows))
    asked = train("book.xlsx")
    assert asked.exit_code == 1
    assert "--label-column 2   “Ton”: positive, negative" in asked.output
    assert "--label-column 3   “Ort”: a, b" in asked.output
    options = [
        "--sheet",
        "Data",
        "--header-row",
        "2",
        "--text-column",
        "1",
        "--label-column",
        "ort",
    ]
    assert train("book.xlsx", *options).output.splitlines()[:7] == [
        "Read with",
        "  --sheet         “Data”, not “First”",
        "  --header-row    2 “Satz, Ton, Ort”",
        "  --text-column   1 “Satz”",
        "  --label-column  3 “Ort”",
        "6 rows: 6 to train on, 0 held out",
        "2 classes: a (3), b (3)",
    ]


def test_it_takes_more_rows_than_the_page():
    Path("rows.csv").write_text("good,1\nbad,0\n" * 25_001)
    assert "50002 rows" in train().output
    assert Path("model.json").exists()


@pytest.mark.parametrize(
    "out", ["rows.csv", "hard", "soft", "no/model.json", "rows.csv/x", "x" * 300]
)
def test_a_bad_out_is_refused_before_any_work(out):
    os.link("rows.csv", "hard")
    Path("soft").symlink_to("rows.csv")
    before = Path("rows.csv").read_bytes()
    result = train(out=out)
    assert result.exit_code == 1
    assert result.output.startswith("Error:")
    assert "Choose another --out" in result.output
    assert Path("rows.csv").read_bytes() == before


def test_a_write_that_fails_half_way_leaves_the_old_file(monkeypatch):
    Path("model.json").write_text("earlier")

    def fill_the_disk(path, content):
        path.write_text(content[:10].decode())
        if content:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    assert "No space left" in train().output
    assert Path("model.json").read_text() == "earlier"
    assert sorted(path.name for path in Path().iterdir()) == ["model.json", "rows.csv"]


def test_an_option_out_of_range_is_refused_in_plain_words():
    assert "“rate” must be a number that is more than 0." in train("rows.csv", "--rate", "0").output
