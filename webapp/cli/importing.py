"""`unrolled import`: a Keras or ONNX file as a model file, with what was assumed."""

import shlex
import textwrap
from pathlib import Path
from typing import Any

import click
import msgspec

from webapp import limits
from webapp.cli.output_file import check_writable, write_whole
from webapp.engine.layers import Layer
from webapp.errors import Refusal
from webapp.importers.door import Imported, from_file
from webapp.importers.file_kinds import SAVE_WHOLE
from webapp.importers.options import Options
from webapp.importers.vocabulary import vocabulary_in
from webapp.launch import advised
from webapp.models.format import dump
from webapp.validation import explained

WIDTH = 100
_SUMMARIES = {
    "last step": "one, from the last state",
    "last position": "one, from the last position",
    "mean of steps": "one, from the mean of the states",
}


def import_file(file: Path, out: Path, words: Path | None, given: dict[str, Any]) -> None:
    """`given` has the options as they were typed."""
    options = _options(given)
    if file.is_dir():
        raise Refusal(f"{file} is a folder, as a TensorFlow SavedModel is. {SAVE_WHOLE}")
    check_writable(out, file, "the file to import")
    if words:
        check_writable(out, words, "the vocabulary")
    vocabulary = vocabulary_in(_content(words), words.name) if words else None
    try:
        imported = from_file(_content(file), file.name, vocabulary, options)
    except ImportError as error:
        raise Refusal(
            f"Reading {file.name} needs the package {error.name}. "
            'In the clone, run: pip install ".[import]"'
        ) from None
    write_whole(out, msgspec.json.encode(dump(imported.model)))
    # The model itself may be going to standard output.
    click.echo("\n".join(_report(imported, out)), err=not out.is_file())


def _options(given: dict[str, Any]) -> Options:
    fields: dict[str, Any] = {
        name: int(value) if isinstance(value, str) and _is_number(value) else value
        for name, value in given.items()
    }
    if given["labels"] is not None:
        # Bytes that are not text reach Python as lone surrogates, which cannot be written.
        labels = given["labels"].encode(errors="replace").decode()
        fields["labels"] = [label.strip() for label in labels.split(",")]
        if not all(fields["labels"]):
            raise Refusal("One of the labels is empty. Write them as --labels negative,positive.")
    try:
        return msgspec.convert(fields, Options)
    except msgspec.ValidationError as error:
        raise Refusal(f"{explained(error)} See --help.") from None


def _is_number(text: str) -> bool:
    return text.removeprefix("-").isdecimal() and len(text) < 20


def _content(path: Path) -> bytes:
    """One byte more than the limit is enough to be refused."""
    try:
        with path.open("rb") as file:
            return file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def _report(imported: Imported, out: Path) -> list[str]:
    model = imported.model
    network, lexicon = model.network, model.lexicon
    width = network.layers[0].width
    reads = f"{width:,} {lexicon.noun}s" if lexicon.vocabulary else f"rows of {width:,} numbers"
    lines = [
        *_field("Model", f"{model.name}, {network.parameters:,} parameters"),
        *_field("Reads", reads),
        *_field("Layers", ", ".join(map(_described, network.layers))),
    ]
    if network.cell:
        lines += _field(
            "Output", "at every step" if network.every_step else _SUMMARIES[network.summary]
        )
    if imported.options.labels:
        lines += _field("Labels", ", ".join(imported.options.labels))
    if flags := _flags(imported.options):
        lines += _field("Options", flags)
    lines.append("")
    for note in imported.notes:
        lines += textwrap.wrap(note, WIDTH, initial_indent="- ", subsequent_indent="  ")
    advice = "Open it on the page"
    if lexicon.vocabulary:
        advice += f", or run {advised(f'trace SENTENCE --model {shlex.quote(str(out))}')}"
    return [*lines, "", f"Wrote {out}. {advice}."]


def _field(name: str, text: str) -> list[str]:
    return textwrap.wrap(
        text, WIDTH, initial_indent=f"{name:<9}", subsequent_indent=" " * 9, break_on_hyphens=False
    )


def _described(layer: Layer) -> str:
    way = "backward " if layer.backward else ""
    activation = "" if layer.kind == "embedding" else f" ({layer.activation})"
    return f"{way}{layer.kind} {layer.units:,}{activation}"


def _flags(options: Options) -> str:
    """What gives the same result, so that a user can change one of them."""
    fields = msgspec.structs.asdict(options)
    del fields["labels"]
    logits = fields.pop("logits")
    flags = [f"--{name}={value}" for name, value in fields.items() if value is not None]
    if logits is not None:
        flags.append("--logits" if logits else "--no-logits")
    return " ".join(flags)
