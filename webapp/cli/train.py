"""`unrolled train`: a run with a progress bar, from one file to another."""

import sys
import textwrap
from collections import Counter
from pathlib import Path

import click
import msgspec

from webapp.cli.output_file import check_writable, write_whole
from webapp.datasets.delimited import SEPARATORS
from webapp.datasets.examples import Examples
from webapp.datasets.labelled import Overview, Unclear, read_labelled
from webapp.datasets.lists import read_list
from webapp.datasets.tables import Layout
from webapp.drawing.wording import count
from webapp.errors import Refusal
from webapp.models.format import dump
from webapp.training.in_process import Training
from webapp.training.samples import Samples
from webapp.training.survey import Choices

MOST_LISTED_WORDS = 200


def train_file(
    file: Path, out: Path, layout: Layout, choices: Choices, most_weights: int | None
) -> None:
    """Say how the file was read, train on it, and write the model."""
    check_writable(out, file)
    data = _read(file, layout)
    training = Training(data, choices, most_weights)
    _describe(data, training)
    divergence, samples = _run(training)
    model = training.model(f"Trained on {click.format_filename(file.stem)}")
    write_whole(out, msgspec.json.encode(dump(model)) + b"\n")
    if writing := training.run.plan.writing:
        _show_samples(samples, training)
        result = training.writing_result(writing)
        click.echo(f"Loss: {result.headline}\n{result.comparison}")
    else:
        _show_accuracy(training)
    click.echo(f"Wrote {click.format_filename(out)}: {model.network.parameters:,} weights")
    if divergence:
        raise Refusal(divergence)


def _show_accuracy(training: Training) -> None:
    result = training.result()
    title = "Too few rows to hold out. Training accuracy"
    if training.run.plan.held_out:
        title = "Held-out accuracy"
    click.echo(f"{title}: {result.right / result.rows:.1%} ({result.right} of {result.rows})")
    click.echo(result.comparison)


def _show_samples(moments: list[Samples], training: Training) -> None:
    """Those that the page keeps on show."""
    rows = range(training.run.plan.training)
    learned_from = {tuple(training.examples[row][0]) for row in rows}
    by_step = {moment.step: moment for moment in moments if moment.kept or moment is moments[-1]}
    click.echo("Samples, from the same lots each time; * is a copy of a training line")
    for step, moment in by_step.items():
        lines = []
        for line in moment.lines:
            if not line.ended:
                lines.append(f"{line.text}…")
            elif tuple(line.places) in learned_from:
                lines.append(f"{line.text}*")
            else:
                lines.append(line.text)
        click.echo(f"  step {step:<6} {' | '.join(lines)}")


def _read(file: Path, layout: Layout) -> Examples:
    read = read_list if layout.by else read_labelled
    try:
        labelled = read(file.read_bytes(), click.format_filename(file.name), layout)
    except OSError as error:
        raise Refusal(f"Cannot read {file}: {error.strerror}.") from None
    except Unclear as unclear:
        overview = unclear.overview
        _show_layout(overview)
        rivals = [overview.columns[place] for place in overview.rivals]
        options = [f"  --label-column {c.place + 1}   “{c.name}”: {c.values}" for c in rivals]
        raise Refusal("\n".join([str(unclear), *options])) from None
    _show_layout(labelled.overview)
    return labelled.examples


def _show_layout(overview: Overview) -> None:
    """A line for each choice, beside the option that changes it."""
    taken, lines = overview.taken, {}
    if taken.sheet is not None:
        others = "”, “".join(sheet for sheet in overview.sheets if sheet != taken.sheet)
        lines["sheet"] = f"“{taken.sheet}”, not “{others}”" if others else f"“{taken.sheet}”"
    if taken.encoding:
        lines["encoding"] = taken.encoding
    if taken.separator:
        lines["separator"] = SEPARATORS[taken.separator]
    if taken.header_row is not None:
        header = dict(overview.top_rows).get(taken.header_row, "")
        lines["header-row"] = f"{taken.header_row} {header}" if taken.header_row else "0 (none)"
    for option, place in (("text-column", taken.text_column), ("label-column", taken.label_column)):
        if isinstance(place, int) and overview.columns:
            lines[option] = f"{place + 1} “{overview.columns[place].name}”"
    if taken.by:
        lines["write"] = taken.by
    click.echo("Read with")
    for option, line in lines.items():
        click.echo(f"  --{option:<13} {line}")


def _describe(data: Examples, training: Training) -> None:
    run, sizes = training.run, Counter(data.targets)
    classes = ", ".join(f"{name} ({sizes[k]})" for k, name in enumerate(data.classes))
    split = f"{run.plan.training} to train on, {run.plan.held_out} held out"
    click.echo(f"{len(data.texts)} {'lines' if data.by else 'rows'}: {split}")
    if data.classes:
        click.echo(f"{len(data.classes)} classes: {classes}")
    for note in data.notes + run.notes:
        click.echo(note)
    if run.neutral:
        words = ", ".join(run.neutral[:MOST_LISTED_WORDS])
        if len(run.neutral) > MOST_LISTED_WORDS:
            words += f" and {len(run.neutral) - MOST_LISTED_WORDS:,} more"
        click.echo("Left out so that they carry no sentiment, as they can name people or groups:")
        click.echo(textwrap.fill(words, 100, initial_indent="  ", subsequent_indent="  "))


def _run(training: Training) -> tuple[str, list[Samples]]:
    """Show a bar in a terminal, and a line for each tenth in a log.

    Returns any divergence, and a writer's samples.
    """
    run, divergence, tenths = training.run, "", 0
    samples: list[Samples] = []
    label = (
        f"{count(run.plan.epochs, 'epoch')}, {run.plan.optimiser} at rate {run.plan.rate_at(0):g}"
    )
    with click.progressbar(length=run.tasks, label=label) as bar:
        for piece in training.pieces():
            bar.update(piece.progress.task - bar.pos)
            divergence = divergence or piece.divergence
            samples += piece.samples
            reached = 10 * piece.progress.step // run.steps
            if reached > tenths and piece.loss is not None and not sys.stdout.isatty():
                tenths = reached
                click.echo(f"step {piece.progress.step} of {run.steps}: loss {piece.loss:.3f}")
    return divergence, samples
