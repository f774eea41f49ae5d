"""What the Train page asks about its rows: to read them, count their words and look those up."""

from typing import Annotated

import msgspec
from msgspec import Meta

from webapp import limits
from webapp.datasets import LISTS, SETS, BuiltIn
from webapp.datasets.examples import Examples
from webapp.datasets.labelled import Overview, Unclear, called, read_labelled
from webapp.datasets.lists import read_list
from webapp.datasets.tables import Layout, Task, Unit
from webapp.datasets.workbooks import (
    CutSheet,
    ReadSheet,
    SheetPart,
    cut_sheet,
    is_workbook,
    read_part,
)
from webapp.datasets.xlsx import Formats
from webapp.errors import Refusal
from webapp.models.model import Lexicon, Tokeniser
from webapp.training import rows


class Source(msgspec.Struct):
    """A built-in set by its name, or else typed text, a file's bytes or a workbook's sheet."""

    name: str = ""
    text: str | None = None
    file: bytes | None = None
    sheet: ReadSheet | None = None
    layout: Layout = msgspec.field(default_factory=Layout)
    task: Task = "label"


class FileRead(msgspec.Struct):
    """The rows, or a problem that another layout may solve."""

    overview: Overview
    data: Examples | None = None
    split: rows.Split | None = None
    problem: str = ""
    # In place of the rows of a workbook. The page has each part read, and then asks again.
    unread: CutSheet | None = None


class PartToRead(msgspec.Struct):
    """A part of a `CutSheet`, and the name of its file."""

    name: str
    formats: Formats
    part: SheetPart


class Texts(msgspec.Struct):
    """Some rows' sentences, to count their words or to look them up."""

    texts: list[str]
    vocabulary: Annotated[list[str], Meta(max_length=limits.LEARNED_WEIGHTS)] = []
    stop_words: Annotated[list[str], Meta(max_length=1000)] = []
    split_unspaced: bool = False
    tokeniser: Tokeniser = "words"
    # For counting the tokens of lines to write.
    by: Unit | None = None


def read_rows(source: Source) -> FileRead:
    if source.task == "write":
        return _read_lines(source)
    content = (source.sheet or source.file) if source.text is None else source.text
    if isinstance(content, bytes) and is_workbook(content):
        cut = cut_sheet(content, called(source.name), source.layout.sheet, limits.TRAINING_ROWS)
        return FileRead(Overview(Layout(sheet=cut.sheet), cut.sheets), unread=cut)
    content = _built_in(SETS, source.name).path.read_bytes() if content is None else content
    try:
        found = read_labelled(content, source.name, source.layout, limits.TRAINING_ROWS)
    except Unclear as unclear:
        return FileRead(unclear.overview, problem=str(unclear))
    data = found.examples
    return FileRead(found.overview, data, rows.split(data.texts, data.targets))


def _read_lines(source: Source) -> FileRead:
    content = source.file if source.text is None else source.text
    if content is None:
        path = _built_in(LISTS, source.name).path
        content = path.read_text("utf-8")
        if path.suffix == ".csv":
            content = "\n".join(read_labelled(content).examples.texts)
    found = read_list(content, source.name, source.layout, limited=True)
    data = found.examples
    return FileRead(found.overview, data, rows.split(data.texts, data.targets))


def _built_in(sets: dict[str, BuiltIn], name: str) -> BuiltIn:
    if name not in sets:
        raise Refusal(f"There is no set “{name[:40]}”. Use one of: {', '.join(sets)}.")
    return sets[name]


def read_cells(asked: PartToRead) -> bytes:
    return read_part(asked.part, asked.formats, called(asked.name), limits.TRAINING_ROWS)


def count_words(asked: Texts) -> list[tuple[str, int]]:
    _check_size(asked.texts)
    return list(rows.count(asked.texts, asked.by).items())


def encode_words(asked: Texts) -> list[list[int]]:
    _check_size(asked.texts)
    lexicon = Lexicon(asked.vocabulary, asked.stop_words, asked.split_unspaced, asked.tokeniser)
    return rows.encode(lexicon, asked.texts)


def _check_size(texts: list[str]) -> None:
    size = sum(len(text) + 1 for text in texts)
    limits.check(
        size, limits.CHARACTERS_AT_ONCE + limits.CHARACTERS + 1, "The request", "characters"
    )
