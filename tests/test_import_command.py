"""`unrolled import`, and `unrolled trace` on what it writes."""

import json
import math
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.keras_files import EXPECTED, FOLDER
from webapp.cli import main
from webapp.importers.options import Options

IMPORT = "import imdb.h5 --vocabulary words.json --out model.json"


def unrolled(command, *more):
    return CliRunner().invoke(main, [*command.split(), *more], catch_exceptions=False)


@pytest.fixture(autouse=True)
def homework(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(FOLDER / "2-15-simple.h5", "imdb.h5")
    shutil.copy(FOLDER / "3-10-masked.keras", "logits.keras")
    Path("words.json").write_text(json.dumps({"the": 1, "and": 2, "a": 3, "bad": 4, "good": 5}))


def test_it_prints_what_it_read_and_assumed():
    lines = unrolled(IMPORT).stdout.splitlines()
    assert lines[:5] == [
        "Model    imdb, 64 parameters",
        "Reads    9 words",
        "Layers   embedding 3, rnn 4 (relu), dense 1 (sigmoid)",
        "Output   one, from the last state",
        "Labels   negative, positive",
    ]
    assert "- As for Keras’s IMDB reviews, 3 is added to each word’s index: “the” is 4." in lines


def test_the_model_answers_as_keras_did():
    unrolled(IMPORT, "--unknown", "1")
    reply = json.loads(unrolled("trace --model model.json --json", "And so good!").stdout)
    case = EXPECTED["2-15-simple.h5"]
    assert case["inputs"][1] == [5, 1, 8]
    assert reply["outputs"] == [pytest.approx(case["outputs"][1], abs=1e-6)]


def test_the_printed_options_give_the_same_file():
    printed = unrolled(IMPORT, "--start", "1", "--keep", "first").stdout.partition("\n\n")[0]
    first, flags = Path("model.json").read_bytes(), printed.partition("Options")[2].split()
    assert len(flags) == 7
    assert unrolled(IMPORT, *flags).exit_code == 0
    assert Path("model.json").read_bytes() == first


def test_every_option_has_a_flag():
    flags = {parameter.name for parameter in main.commands["import"].params}
    assert flags == {"file", "out", "vocabulary", *Options.__struct_fields__}


def test_a_trace_shows_unknown_words_and_padding():
    unrolled(IMPORT)
    result = unrolled("trace --model model.json", "good soup")
    assert result.stdout.splitlines()[1:3] == [
        "Words    good soup (unknown, index 2)",
        "Padding  4 steps of index 0 before the words, not listed",
    ]
    assert not result.stderr


def test_a_trace_shows_dropped_words_and_logits():
    unrolled("import logits.keras --out model.json --labels", "red, green,blue")
    lines = unrolled("trace --model model.json", "2 0 7 4").stdout.splitlines()
    logits = EXPECTED["3-10-masked.keras"]["outputs"][2]
    chances = [math.exp(logit) for logit in logits]
    assert lines[1] == "Words    2 0 (dropped) 7 4"
    assert lines[-3] == "Logits   " + "  ".join(f"{logit:+.3f}" for logit in logits)
    assert lines[-2].startswith(f"Output   P(red) = {chances[0] / sum(chances):.3f}, P(green)")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("trace good --model logits.keras", "unrolled import logits.keras --out model.json"),
        ("import imdb.h5 --out imdb.h5", "is the file to import"),
        ("import imdb.h5 --vocabulary words.json --out words.json", "is the vocabulary"),
        ("import . --out model.json", "is a folder"),
        ("import words.json --out model.json", "not a Keras or ONNX model"),
        (f"{IMPORT} --labels a,,b", "labels is empty"),
        (f"{IMPORT} --labels a,b,c", "3 labels"),
        (f"{IMPORT} --unknown skip", "“unknown” must be"),
        (f"{IMPORT} --length 0", "“length” must be"),
    ],
)
def test_a_refusal_is_one_message_and_writes_nothing(command, message):
    result = unrolled(command)
    assert (result.exit_code, result.stdout, Path("model.json").exists()) == (1, "", False)
    assert message in result.stderr


def test_a_missing_package_is_named_with_its_cure():
    program = "import sys; sys.modules['pyfive'] = None; from webapp.cli import main; main()"
    command = [sys.executable, "-c", program, *IMPORT.split()]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert 'needs the package pyfive. In the clone, run: pip install ".[import]"' in result.stderr
