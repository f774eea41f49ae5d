"""`unrolled trace`."""

import json
import os
import subprocess

import pytest
from click.testing import CliRunner

from tests.models import COUNTER
from tests.servers import UNROLLED
from webapp.cli import main


def unrolled(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.fixture
def counter(tmp_path):
    path = tmp_path / "counter.json"
    path.write_text(json.dumps(COUNTER))
    return str(path)


def test_the_trace_is_a_table_of_steps(counter):
    assert unrolled("trace", "Food is bad soup", "--model", counter).stdout.splitlines() == [
        "Model    from a file, 7 parameters",
        "Words    food is (stop word) bad soup (unknown)",
        "",
        "  t  word  memory h after the word",
        "  1  food  +0.000",
        "  2  bad   -1.000",
        "  3  soup  -1.000",
        "",
        "Output   P(positive) = 0.119",
        "Verdict  negative",
    ]


def test_no_verdict_is_explained(counter):
    assert "knows none of these words" in unrolled("trace", "soup", "--model", counter).stdout


@pytest.mark.parametrize("name", ["auto", "reviews-rnn", "lecture-feedforward"])
def test_shipped_models_are_found_by_name(client, name):
    request = {"sentence": "The food is good.", "model": name}
    command = ("trace", request["sentence"], "--model", name)
    assert unrolled(*command).stdout.endswith("Verdict  positive\n")
    assert (
        unrolled(*command, "--json").stdout == client.post("/api/trace", json=request).text + "\n"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([""], "no text"),
        (["good", "--model", "lectur"], "lecture-with-is"),
        (["good", "--model", "missing.json"], "Cannot read missing.json"),
        (["good", "--model", __file__], "not a model file"),
    ],
)
def test_a_refusal_is_one_plain_message(arguments, message):
    result = unrolled("trace", *arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_a_model_file_may_have_a_byte_order_mark_and_idle_parts(tmp_path):
    path = tmp_path / "model.json"
    path.write_text(json.dumps(COUNTER | {"classes": []}), encoding="utf-8-sig")
    result = unrolled("trace", "good", "--model", str(path), "--json")
    assert json.loads(result.stdout)["label"] == "positive"
    assert "ignores “classes”" in result.stderr


def test_an_emoji_is_printed_to_a_narrow_encoding():
    narrow = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output([UNROLLED, "trace", "café 👍"], env=narrow)
    assert "café \\U0001f44d" in printed.decode("cp1252")
