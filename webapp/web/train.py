"""The page that trains a network, and its routes. They may change with any release."""

from typing import Annotated

import msgspec
from flask import Blueprint, Response, render_template
from msgspec import Meta

from webapp import limits
from webapp.datasets import SETS
from webapp.datasets.labelled import ColumnsUnclear, Labelled, read_labelled
from webapp.errors import Refusal
from webapp.explain.cells import VIEWS
from webapp.explain.learning import draw
from webapp.explain.picture import Picture
from webapp.explain.request import Room
from webapp.models.format import dump
from webapp.models.model import Lexicon
from webapp.training import rows
from webapp.training.memory import DAMAGED, Memory
from webapp.training.origins import Choices, Survey
from webapp.training.plan import MOST_EPOCHS, Count, Plan
from webapp.training.start import MOST_WEIGHTS, SHOWN_WORDS, Start, finish, start
from webapp.training.trainer import MOST_TASKS, Example, Piece, Progress, advance
from webapp.web.http import read, reply

MOST_ROWS = 50_000
CHARACTERS_AT_ONCE = 24_000
RATES = (0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100)

blueprint = Blueprint("train", __name__)


class Source(msgspec.Struct):
    """A built-in set by its name, or else typed text, or else a file's bytes."""

    name: str = ""
    text: str | None = None
    file: bytes | None = None
    text_column: Count | None = None
    label_column: Count | None = None


class Table(msgspec.Struct):
    """The rows, or a problem that choosing other columns may solve."""

    columns: list[str]
    preview: list[list[str]]
    data: Labelled | None = None
    split: rows.Split | None = None
    problem: str = ""


class Texts(msgspec.Struct):
    """Some rows' sentences, to count their words or to look them up."""

    texts: list[str]
    vocabulary: Annotated[list[str], Meta(max_length=MOST_WEIGHTS)] = []
    stop_words: Annotated[list[str], Meta(max_length=1000)] = []


class Setup(msgspec.Struct):
    """What a run starts from."""

    choices: Choices
    survey: Survey


class Ending(Setup):
    """A run to make a model of."""

    run: Start
    name: Annotated[str, Meta(max_length=200)]


class Turn(msgspec.Struct):
    """A run, the rows that it asked for, and what its picture needs."""

    plan: Plan
    progress: Progress
    examples: dict[int, Example]
    steps: Annotated[int, Meta(ge=0, le=MOST_TASKS)]
    shown: Annotated[list[tuple[Count, str]], Meta(min_length=1, max_length=SHOWN_WORDS)]
    classes: list[str]
    room: Room


class TurnTaken(msgspec.Struct):
    """The work done, and the network after it."""

    piece: Piece
    picture: Picture
    parameters: int


@blueprint.get("/train")
def page() -> str:
    return render_template(
        "train.html",
        page="train",
        sets=SETS,
        cells=VIEWS,
        rates=RATES,
        most_epochs=MOST_EPOCHS,
        # Base64 makes a file a third larger.
        file_bytes=limits.REQUEST_BYTES * 3 // 4 - 1024,
        characters=CHARACTERS_AT_ONCE,
    )


@blueprint.post("/api/train/read")
def read_rows() -> Response:
    source = read(Source)
    content = source.file if source.text is None else source.text
    if content is None and source.name not in SETS:
        raise Refusal(f"There is no set “{source.name[:40]}”. Use one of: {', '.join(SETS)}.")
    content = SETS[source.name].path.read_bytes() if content is None else content
    try:
        data = read_labelled(content, source.name, source.text_column, source.label_column)
    except ColumnsUnclear as unclear:
        return reply(Table(unclear.columns, unclear.preview, problem=str(unclear)))
    limits.check(len(data.texts), MOST_ROWS, "The data", "rows")
    return reply(Table(data.columns, data.preview, data, rows.split(data.texts, data.targets)))


@blueprint.post("/api/train/count")
def count_words() -> Response:
    return reply(list(rows.count(_texts().texts).items()))


@blueprint.post("/api/train/encode")
def encode_words() -> Response:
    asked = _texts()
    return reply(rows.encode(Lexicon(asked.vocabulary, asked.stop_words), asked.texts))


@blueprint.post("/api/train/start")
def start_run() -> Response:
    setup = read(Setup)
    limits.check(setup.survey.training + setup.survey.held_out, MOST_ROWS, "The data", "rows")
    return _uncompressed(start(setup.choices, setup.survey))


@blueprint.post("/api/train/advance")
def advance_run() -> Response:
    turn = read(Turn)
    limits.check(turn.plan.training + turn.plan.held_out, MOST_ROWS, "The data", "rows")
    before = Memory(turn.plan, turn.progress.memory).network
    limits.check(before.parameters, MOST_WEIGHTS, "The network", "weights")
    if max(place for place, _ in turn.shown) >= before.layers[0].width:
        raise Refusal(DAMAGED)
    piece = advance(turn.plan, turn.progress, turn.examples, turn.steps)
    network = Memory(turn.plan, piece.progress.memory).network
    picture = draw(network, turn.shown, turn.classes, turn.room)
    return _uncompressed(TurnTaken(piece, picture, network.parameters))


@blueprint.post("/api/train/finish")
def finish_run() -> Response:
    ending = read(Ending)
    return reply(dump(finish(ending.choices, ending.survey, ending.run, ending.name)))


def _texts() -> Texts:
    """One row may be of any length, so that its own refusal can name it."""
    asked = read(Texts)
    size = sum(len(text) + 1 for text in asked.texts[:-1])
    limits.check(size, CHARACTERS_AT_ONCE, "The request", "characters")
    return asked


def _uncompressed(value: object) -> Response:
    """Packed weights hardly shrink, and gzip would take longer than the training."""
    response = reply(value)
    response.mimetype = "application/vnd.unrolled+json"
    return response
