"""Every number that a run computes, for the CSV file and for “All the numbers”."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from webapp.drawing.typeset import plain
from webapp.engine.values import Role, Value, Words
from webapp.explain.story import Story
from webapp.exports.pieces import PieceRequest, TextPiece, story_in_turn

COLUMNS = ("example", "step", "word", "layer", "name", "symbol", "unit", "meaning", "value")
# A piece of the file ends with the value that takes it past this many characters.
PIECE_CHARACTERS = 400_000
# What a spreadsheet would run as a formula, or turn into a date or another number.
_NOT_KEPT = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]|0\d|\d+\D")
# A spreadsheet that splits on semicolons or tabs starts a cell after each, even inside quotes.
_INNER_FORMULA = re.compile(r'(?<=[;\t\r\n])(?=[ "]*[=+\-@＝＋－＠])')


class NumberRow(NamedTuple):
    """One value's numbers for one example."""

    example: int
    # 0 is the first state, and None is outside time.
    step: int | None
    word: str
    value: Value
    symbol: str
    # Units count from 1. The words of an input list only those that are not zero.
    units: list[int]
    meanings: list[str]
    numbers: list[float]
    gradients: list[float] | None


def lines(story: Story) -> Iterator[NumberRow]:
    """Every value's numbers."""
    for value in _in_order(story):
        yield from _lines_of(story, value)


def _in_order(story: Story) -> list[Value]:
    """The tape, step by step, and then what follows the last step."""
    run = story.run
    return sorted(run.tape.values, key=lambda v: (not _is_timed(v), v.step))


def _is_timed(value: Value) -> bool:
    """A first state is in time, at step 0."""
    return bool(value.step) or value.role is Role.STATE


def _lines_of(story: Story, value: Value) -> Iterator[NumberRow]:
    run, model = story.run, story.run.model
    word = story.words[value.step - 1].word if story.words and value.step else ""
    symbol, matrix = story.notation.symbol(value), value.matrix()
    for row, numbers in enumerate(matrix):
        is_words = isinstance(value, Words)
        units = numbers.nonzero()[0].tolist() if is_words else list(range(len(numbers)))
        meanings = [""] * len(units)
        if is_words:
            meanings = [model.lexicon.vocabulary[unit] for unit in units]
        elif run.head and run.classes and model.classes and value in run.answers:
            meanings = model.classes[-len(numbers) :]
        # The loss is the mean over the examples, and so belongs to none of several.
        example = int(run.order[row]) + 1 if len(matrix) == len(run.order) else 0
        grad = value.grad if story.backward else None
        yield NumberRow(
            example,
            value.step if _is_timed(value) else None,
            word,
            value,
            symbol,
            [unit + 1 for unit in units],
            meanings,
            numbers[units].tolist(),
            None if grad is None else grad[row, units].tolist(),
        )


def as_csv(request: PieceRequest) -> TextPiece:
    """A row for each number of the next values."""
    file, done = io.StringIO(), request.start
    with story_in_turn(request) as (_, story):
        values = _in_order(story)
        if done == 0:
            # Excel needs the byte order mark to read the file as UTF-8.
            file.write("\ufeff")
            csv.writer(file).writerow((*COLUMNS, "gradient") if story.backward else COLUMNS)
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        while done < len(values) and file.tell() < PIECE_CHARACTERS:
            for line in _lines_of(story, values[done]):
                writer.writerows(_rows(story, line))
            done += 1
    return TextPiece(done, len(values), file.getvalue())


def _rows(story: Story, line: NumberRow) -> Iterator[tuple[object, ...]]:
    value = line.value
    place = (line.example or "", line.step, _text(line.word), value.layer, value.name)
    symbol = _text(plain(line.symbol))
    columns: list[list[object]] = [[*line.units], [*map(_text, line.meanings)], [*line.numbers]]
    if story.backward:
        columns.append([*line.gradients] if line.gradients else [""] * len(line.units))
    return ((*place, symbol, *cells) for cells in zip(*columns, strict=True))


def _text(text: str) -> str:
    text = _INNER_FORMULA.sub("'", text)
    return f"'{text}" if _NOT_KEPT.match(text) else text
