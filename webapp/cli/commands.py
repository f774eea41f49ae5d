"""The `unrolled` command. NumPy and Flask load only once a command needs them."""

import io
import os
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from webapp import limits
from webapp.errors import Refusal

if TYPE_CHECKING:
    from webapp.models.format import ModelFile

BLAS_THREADS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
DEFAULT_WORKERS = min(os.cpu_count() or 1, 4)


class Commands(click.Group):
    """Serves when no command is named, and prints a refusal without a traceback."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in {"--help", "--version"}):
            args = ["serve", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from None


@click.group(cls=Commands, context_settings={"show_default": True})
@click.version_option(package_name="unrolled")
def main() -> None:
    """Watch a sentence flow through a neural network. With no command, serve the app."""
    # The matrices are tiny, so BLAS threads only get in each other's way. NumPy reads these once.
    for name in BLAS_THREADS:
        os.environ.setdefault(name, "1")
    # Piped on Windows, the output has a narrow encoding, and a sentence may hold any character.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


@main.command()
@click.option("--host", default="127.0.0.1", help="Use 0.0.0.0 to let other computers connect.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), help="0 takes any free port.")
@click.option("--workers", default=DEFAULT_WORKERS, type=click.IntRange(1), help="Processes.")
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@click.option(
    "--lessons",
    type=click.Path(exists=True, file_okay=False, resolve_path=True),
    help="A folder of your own lessons.",
)
def serve(host: str, port: int, workers: int, no_browser: bool, lessons: str | None) -> None:
    """Serve the app, and open it in a browser."""
    from webapp.cli import serve as server
    from webapp.lessons.files import FOLDER_VARIABLE

    if lessons:
        os.environ[FOLDER_VARIABLE] = lessons
    options = [] if workers == DEFAULT_WORKERS else ["--workers", str(workers)]
    if no_browser:
        options.append("--no-browser")
    if folder := os.environ.get(FOLDER_VARIABLE):
        options += ["--lessons", str(Path(folder).absolute())]
    server.serve(host, port, workers, open_browser=not no_browser, options=options)


@main.command()
@click.argument("sentence", default="")
@click.option("--model", default="auto", metavar="NAME_OR_FILE", help="A name or a JSON file.")
@click.option("--json", "as_json", is_flag=True, help="Print the reply of POST /api/trace.")
@click.option(
    "--write",
    "tokens",
    type=click.IntRange(0, limits.WORDS),
    metavar="N",
    help="Write on, to the end mark or for N tokens.",
)
@click.option("--temperature", type=float, help="Of the draws: 1, or 0 to take the likeliest.")
@click.option("--seed", type=int, help="The same seed gives the same draws: 0 unless given.")
def trace(sentence: str, model: str, as_json: bool, **writing: float | None) -> None:
    """Print each step of a model reading SENTENCE.

    A model that writes needs no SENTENCE. It writes on if given --write, --temperature or --seed.
    """
    import msgspec

    from webapp.cli.report import report
    from webapp.runs.trace import TraceRequest, trace
    from webapp.runs.writing import Write
    from webapp.validation import explained

    # Bytes that are not text reach Python as lone surrogates, which cannot be printed.
    request = TraceRequest(sentence.encode(errors="replace").decode(), model=_model(model))
    if given := {name: value for name, value in writing.items() if value is not None}:
        try:
            request.write = msgspec.convert(given, Write)
        except msgspec.ValidationError as error:
            raise Refusal(explained(error)) from None
    result = trace(request)
    click.echo(msgspec.json.encode(result) if as_json else report(request, result))


@main.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--write",
    "by",
    type=click.Choice(["letters", "words"]),
    help="Learn to write lines like the file's, not to label.",
)
@click.option(
    "--cell", default="rnn", type=str.lower, help="A kind of recurrent cell, or feedforward."
)
@click.option("--seed", default=0, type=click.IntRange(0, 999_999))
@click.option("--random", is_flag=True, help="Start from random weights, not shipped ones.")
@click.option("--optimiser", default="adam", type=click.Choice(["adam", "sgd"]))
@click.option("--rate", type=float, help="The learning rate; by default, to suit the start.")
@click.option("--epochs", type=int, help="Passes over the rows; by default, to suit their number.")
@click.option(
    "--weights",
    type=click.IntRange(1),
    help="The most weights in the model; by default 50,000 are learned, and more borrowed.",
)
@click.option("--sheet", help="A workbook's sheet, by name or counted from 1.")
@click.option("--header-row", type=click.IntRange(0), help="Its row number, or 0 for no header.")
@click.option("--text-column", help="By name, or counted from 1.")
@click.option("--label-column", help="By name, or counted from 1.")
@click.option("--separator", help="comma, semicolon, tab or bar.")
@click.option("--encoding", help="Such as utf-8 or cp1251.")
def train(file: Path, out: Path, weights: int | None, **options: Any) -> None:
    """Train on FILE, and write a model file.

    To learn to label, FILE is CSV, TSV, xlsx, JSON Lines or fastText. Its layout is found unless
    options give it. With --write, it is plain text: one example a line, or prose.
    """
    import msgspec

    from webapp.cli.train import train_file
    from webapp.datasets.delimited import SEPARATORS
    from webapp.datasets.tables import Layout
    from webapp.training.survey import Choices
    from webapp.validation import explained

    for option in ("sheet", "header_row", "text_column", "label_column", "separator"):
        if options["by"] and options[option] is not None:
            name = option.replace("_", "-")
            raise Refusal(f"--{name} is for labelled tables. With --write, leave it out.")
    marks = {name: mark for mark, name in SEPARATORS.items()}
    options["separator"] = marks.get(options["separator"], options["separator"])
    for option in ("text_column", "label_column"):
        options[option] = _column(options[option])
    try:
        layout, choices = msgspec.convert(options, Layout), msgspec.convert(options, Choices)
    except msgspec.ValidationError as error:
        raise Refusal(explained(error)) from None
    train_file(file, out, layout, choices, weights)


@main.command("import")
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--vocabulary",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A tokeniser's JSON, a JSON dict or list, or a word on each line.",
)
@click.option("--labels", metavar="A,B", help="The names of the classes, in their order.")
@click.option(
    "--split",
    type=click.Choice(["spaces", "punctuation", "stripped", "characters"]),
    help="Where a sentence is split.",
)
@click.option("--offset", type=int, metavar="N", help="Is added to the vocabulary's indices.")
@click.option("--unknown", metavar="N|zeros|dropped", help="The index of an unknown word.")
@click.option("--start", metavar="N|none", help="The index that goes before the first word.")
@click.option("--length", metavar="N|any", help="The steps that a sentence is padded or cut to.")
@click.option("--padding", type=click.Choice(["before", "after"]), help="The side that is padded.")
@click.option("--keep", type=click.Choice(["last", "first"]), help="The words that a cut keeps.")
@click.option(
    "--logits/--no-logits", default=None, help="Whether a linear last layer scores classes."
)
def import_(file: Path, out: Path, vocabulary: Path | None, **options: Any) -> None:
    """Convert a .keras, .h5 or .onnx FILE, and write a model file.

    The options say how your notebook turns a sentence into indices. Each that is left out is
    worked out from the model and its vocabulary, and printed.
    """
    from webapp.cli.importing import import_file

    import_file(file, out, vocabulary, options)


def _column(written: str | None) -> int | str | None:
    """A number from 1 becomes a place from 0. Anything else is a name."""
    if written and written.isdecimal() and int(written):
        return int(written) - 1
    return written


def _model(name_or_file: str) -> str | ModelFile:
    from webapp.importers.file_kinds import is_from_a_framework
    from webapp.launch import advised
    from webapp.models.catalogue import AUTO, TITLES
    from webapp.models.format import dump, loads, text_of
    from webapp.models.idle_parts import idle_parts

    path = Path(name_or_file)
    looks_like_file = path.suffix or path.name != name_or_file or os.path.lexists(path)
    if name_or_file in {AUTO, *TITLES} or not looks_like_file:
        return name_or_file
    try:
        content = path.read_bytes()
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if is_from_a_framework(content, path.name):
        command = advised(f"import {shlex.quote(name_or_file)} --out model.json")
        raise Refusal(f"{path} must be imported first. Run {command}, and give model.json.")
    text = text_of(content)
    model = loads(text)
    for note in idle_parts(text, model):
        click.echo(f"Note: {note}", err=True)
    return dump(model)
