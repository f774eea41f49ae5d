"""`unrolled train`: a run with a progress bar, from one file to another."""

import os
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import click
import msgspec

from webapp.datasets.labelled import read_labelled
from webapp.errors import Refusal
from webapp.models.format import dump
from webapp.training.origins import Choices
from webapp.training.whole import Training


def train_file(
    file: Path,
    out: Path,
    options: dict[str, Any],
    columns: tuple[int | None, int | None],
    most_weights: int,
) -> None:
    """`columns` are those of the text and the label, counted from 1."""
    try:
        choices = msgspec.convert(options, Choices)
    except msgspec.ValidationError as error:
        raise Refusal(f"An option is out of range: {error}.") from None
    if not os.access(out.parent, os.W_OK) or out.resolve() == file.resolve():
        raise Refusal(f"Cannot write the model to {out}. Choose another --out.")
    text, label = (column and column - 1 for column in columns)
    data = read_labelled(file.read_bytes(), file.name, text, label)
    training = Training(data, choices, most_weights)
    plan, sizes = training.run.plan, Counter(data.targets)
    classes = ", ".join(f"{name} ({sizes[k]})" for k, name in enumerate(data.classes))
    click.echo(f"{len(data.texts)} rows: {plan.training} to train on, {plan.held_out} held out")
    click.echo(f"{len(data.classes)} classes: {classes}")
    for note in data.notes + training.run.notes:
        click.echo(note)
    divergence = _run(training)
    model = training.model(f"Trained on {file.stem.encode(errors='replace').decode()}")
    try:
        out.write_bytes(msgspec.json.encode(dump(model)) + b"\n")
    except OSError as error:
        raise Refusal(f"Cannot write {out}: {error.strerror}. Choose another --out.") from None
    right, total = sum(training.right), len(training.right)
    title = "Held-out accuracy" if plan.held_out else "Too few rows to hold out. Training accuracy"
    click.echo(f"{title}: {right / total:.1%} ({right} of {total})")
    click.echo(f"Wrote {click.format_filename(out)}: {model.network.parameters:,} weights")
    if divergence:
        raise Refusal(divergence)


def _run(training: Training) -> str:
    """Show a bar in a terminal, and a line for each tenth in a log. Returns any divergence."""
    run, divergence, tenths = training.run, "", 0
    label = f"{run.plan.epochs} epochs, {run.plan.optimiser} at rate {run.plan.rate:g}"
    with click.progressbar(length=run.tasks, label=label) as bar:
        for piece in training.pieces():
            bar.update(piece.progress.task - bar.pos)
            divergence = divergence or piece.divergence
            reached = 10 * piece.progress.step // run.steps
            if reached > tenths and piece.loss is not None and not sys.stdout.isatty():
                tenths = reached
                click.echo(f"step {piece.progress.step} of {run.steps}: loss {piece.loss:.3f}")
    return divergence
