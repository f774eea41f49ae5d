"""Every command in the docs and in messages, against the real command line and the Makefile."""

import re
import shlex
from importlib.util import find_spec
from pathlib import Path

import click
import pytest

from tests.servers import UNROLLED
from webapp.cli import main
from webapp.launch import TRAIN_ADVICE

ROOT = Path(__file__).parents[1]
DOCS = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
BIN = ".venv/bin/"
COMMAND = re.compile(
    r"(?:[A-Z_]+=\S+ )*((?:\.venv/bin/\S+|make|unrolled|gunicorn|flask|pytest|python3?|pip) .+)"
)
# Without make, this comes before there is a `.venv`.
MAKE_VENV = "python3 -m venv .venv"


def commands_in(markdown):
    """Those in shell blocks and code spans. A program's name alone is no command."""
    blocks = re.findall(r"```sh\n(.*?)```", markdown, re.DOTALL)
    spans = re.findall(r"`([^`]+)`", re.sub(r"```.*?```", "", markdown, flags=re.DOTALL))
    lines = [*(line for block in blocks for line in block.splitlines()), *spans]
    return [found[1] for line in lines if (found := COMMAND.fullmatch(" ".join(line.split())))]


def check_unrolled(arguments):
    name, *rest = ["serve", *arguments] if not arguments or arguments[0][0] == "-" else arguments
    assert name in main.commands
    command = main.commands[name]
    given, extra, _ = command.make_parser(click.Context(command)).parse_args(rest)
    assert not extra
    for parameter in command.params:
        value = given.get(parameter.name)
        if not isinstance(value, str):
            assert not parameter.required
        # A word in capitals stands for the reader's own, and so does any file's name.
        elif not value.isupper() and not isinstance(parameter.type, click.Path):
            parameter.type.convert(value, parameter, None)


def check_make(arguments):
    target, *settings = arguments
    assert re.search(rf"^{target}:", (ROOT / "Makefile").read_text(), re.MULTILINE)
    for name, _, value in (setting.partition("=") for setting in settings):
        assert name == "ARGS"
        if target == "run":
            check_unrolled(["serve", *shlex.split(value)])


def check(command):
    """Square brackets mark what may be left out; it is checked too."""
    program, *arguments = shlex.split(re.sub(r"[\[\]]", "", command), comments=True)
    if program == "make":
        check_make(arguments)
    elif command != MAKE_VENV:
        assert program.startswith(BIN), f"“{command}” is not found after `make run`: add {BIN}"
        name = program.removeprefix(BIN)
        assert UNROLLED.with_name(name).exists()
        if name == "unrolled":
            check_unrolled(arguments)
        elif name == "python" and arguments[0] == "-m":
            assert find_spec(arguments[1])


SHOWN = {
    f"{doc.name}: {command}": command
    for doc in DOCS
    for command in commands_in(doc.read_text(encoding="utf-8"))
}


def test_the_commands_are_found():
    assert len(SHOWN) > 30
    text = "Run `unrolled\n--port 1`, not `unrolled`.\n```sh\n  A=1 make test\n```"
    assert commands_in(text) == ["make test", "unrolled --port 1"]


@pytest.mark.parametrize("command", SHOWN.values(), ids=SHOWN.keys())
def test_a_command_in_the_docs_works_as_typed(command):
    check(command)


@pytest.mark.parametrize(
    "command",
    [
        "unrolled serve",
        ".venv/bin/unrolled start",
        ".venv/bin/unrolled --lesson FOLDER",
        ".venv/bin/unrolled train rows.csv",
        ".venv/bin/python -m scripts.nothing",
        "make serve",
        'make run ARGS="--port many"',
    ],
)
def test_a_wrong_command_is_caught(command):
    with pytest.raises((AssertionError, click.UsageError)):
        check(command)


def test_messages_advise_whole_commands(client):
    cell = {"type": "rnn", "activation": "tanh", "W": [[1]], "U": [[1]], "b": [0]}
    recipe = {"model": {"format": 1, "layers": [cell] * 4}, "numbers": "1"}
    for message in (TRAIN_ADVICE, client.post("/api/storyboard", json=recipe).json["error"]):
        check(re.search(r"\.venv/bin/unrolled [ -~]+", message)[0])
        assert "pip" in message
    assert TRAIN_ADVICE in client.get("/train").text


def test_no_message_names_a_bare_command():
    patterns = ("webapp/**/*.py", "webapp/**/*.md", "templates/**/*.html", "static/js/**/*.js")
    sources = [path for pattern in patterns for path in ROOT.glob(pattern)]
    assert len(sources) > 100
    # Backticks in code are comments, which name a command and do not advise it.
    bare = re.compile(r"(?<![/`])\bunrolled (serve|trace|train|--)")
    assert [path for path in sources if bare.search(path.read_text(encoding="utf-8"))] == []
