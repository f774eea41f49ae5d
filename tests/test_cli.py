"""`unrolled trace`."""

import json
import os
import subprocess

import pytest
from click.testing import CliRunner

from tests.models import COUNTER, dense, model, rnn
from tests.servers import UNROLLED
from tests.shapes import file_of
from tests.writers import PAIRS, fixed_writer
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


@pytest.fixture
def traced(tmp_path):
    """The lines that are printed for a model file."""

    def lines(file, *arguments):
        path = tmp_path / "model.json"
        path.write_text(json.dumps(file))
        result = unrolled("trace", *arguments, "--model", str(path))
        assert result.exit_code == 0, result.stderr
        return result.stdout.splitlines()

    return lines


def test_a_tagger_has_a_class_for_each_word(traced):
    assert traced(COUNTER | {"format": 2, "output": "every step"}, "bad is good good")[-4:] == [
        "  t  word  class     output",
        "  1  bad   negative  P(positive) = 0.119",
        "  2  good  positive  P(positive) = 0.500",
        "  3  good  positive  P(positive) = 0.881",
    ]


def test_both_directions_are_told_apart(traced):
    lines = traced(file_of("tagger both ways", "gru", classes=17), "good food")
    assert lines[3].endswith("after the word: 3 forward, then 3 backward")
    assert (lines[-1].count("P("), lines[-1].endswith("and 14 more")) == (3, True)


def test_a_writer_shows_its_surprise_at_each_token(traced):
    assert traced(PAIRS, "a b")[1:] == [
        "Letters  a ␣ (unknown) b",
        "",
        "  t  letter   memory h after the letter",
        "  1  [start]  +0.000  +0.000  +1.000",
        "  2  a        +1.000  +0.000  +0.000",
        "  3  ␣        +0.000  +0.000  +0.000",
        "  4  b        +0.000  +1.000  +0.000",
        "",
        "  t  letter   next   chance   likeliest",
        "  1  [start]  a      0.500    a 0.500  b 0.300  [end] 0.200",
        "  2  a        ␣      unknown  b 0.600  [end] 0.300  a 0.100",
        "  3  ␣        b      0.333    a 0.333  b 0.333  [end] 0.333",
        "  4  b        [end]  0.700    [end] 0.700  a 0.200  b 0.100",
        "",
        "Loss     0.716 nats per letter, perplexity 2.05",
    ]


@pytest.mark.parametrize(
    ("tokens", "last_step", "text"),
    [
        ("5", "  3  b        [end]  0.700   [end] 0.700  a 0.200  b 0.100", "ab"),
        ("1", "  2  a                      b 0.600  [end] 0.300  a 0.100", "a"),
    ],
)
def test_a_writer_writes_from_nothing(traced, tokens, last_step, text):
    lines = traced(PAIRS, "--write", tokens, "--temperature", "0")
    assert lines[-3:] == [last_step, "", f"Text     {text}"]


@pytest.mark.parametrize(
    ("options", "how"),
    [
        ("--write 9 --temperature 3 --seed 5", {"tokens": 9, "temperature": 3, "seed": 5}),
        ("--seed 1", {"seed": 1}),
        ("--write 0", {"tokens": 0}),
    ],
)
def test_the_options_of_writing_are_the_apis(client, traced, options, how):
    file = fixed_writer("abc", [0, 1, 2, -99])
    reply = client.post("/api/trace", json={"model": file, "sentence": "a", "write": how})
    assert traced(file, "a", *options.split(), "--json") == [reply.text]


def test_a_perplexity_too_large_for_a_float_is_a_power(traced):
    assert traced(fixed_writer("a", [0, -1000]))[-1].endswith("perplexity e^1000")


@pytest.mark.parametrize(
    ("activation", "start", "end"),
    [
        ("softmax", "P(class 9999) = 0.632, P(class 9998) = 0.233", "9,992"),
        ("linear", "+0.000", "9,936"),
    ],
)
def test_only_a_few_of_many_outputs_are_listed(traced, activation, start, end):
    head = dense(1, 10_000, activation, b=list(range(10_000)))
    output = traced(model(rnn(1, 1), head, vocabulary=["a"]), "a")[-2]
    assert output.startswith(f"Output   {start}")
    assert output.endswith(f" and {end} more")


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
        ([], "no text"),
        (["good", "--write", "3"], "does not write"),
        (["--temperature", "nan"], "“temperature” must be a number"),
        (["--seed", "-1"], "“seed” must be a whole number that is at least 0"),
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
