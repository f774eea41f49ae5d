"""The page that trains a network, and its routes. They may change with any release."""

import time
from typing import Annotated

import msgspec
from flask import Blueprint, Response, render_template
from msgspec import Meta

from webapp import limits
from webapp.datasets import SETS
from webapp.datasets.delimited import SEPARATORS
from webapp.datasets.examples import Examples
from webapp.datasets.files import ENCODINGS
from webapp.datasets.labelled import Overview, Unclear, read_labelled
from webapp.datasets.tables import Layout
from webapp.drawing.picture import Picture
from webapp.errors import Refusal
from webapp.explain.cells import VIEWS
from webapp.explain.recipe import Viewport
from webapp.models.format import dump
from webapp.models.model import Lexicon
from webapp.training import rows
from webapp.training.checkpoint import DAMAGED, Checkpoint
from webapp.training.picture import draw
from webapp.training.plan import MOST_EPOCHS, Count, Plan
from webapp.training.result import Checked, judge
from webapp.training.start import SHOWN_WORDS, Start, finish, start
from webapp.training.survey import Choices, Survey
from webapp.training.trainer import MOST_TASKS, Example, Progress, WorkDone, advance
from webapp.web.http import read, reply

CHARACTERS_AT_ONCE = 60_000
# A page rests this many times as long as its turn had to wait for other requests.
REST_PER_WAIT = 4
LONGEST_REST = 2.0
RATES = (0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100)

blueprint = Blueprint("train", __name__)


class Source(msgspec.Struct):
    """A built-in set by its name, or else typed text, or else a file's bytes."""

    name: str = ""
    text: str | None = None
    file: bytes | None = None
    layout: Layout = msgspec.field(default_factory=Layout)


class FileRead(msgspec.Struct):
    """The rows, or a problem that another layout may solve."""

    overview: Overview
    data: Examples | None = None
    split: rows.Split | None = None
    problem: str = ""


class Texts(msgspec.Struct):
    """Some rows' sentences, to count their words or to look them up."""

    texts: list[str]
    vocabulary: Annotated[list[str], Meta(max_length=limits.LEARNED_WEIGHTS)] = []
    stop_words: Annotated[list[str], Meta(max_length=1000)] = []
    split_unspaced: bool = False


class Setup(msgspec.Struct):
    """What a run starts from."""

    choices: Choices
    survey: Survey


class Ending(msgspec.Struct):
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
    viewport: Viewport


class TurnTaken(msgspec.Struct):
    """The work done, and the network after it."""

    piece: WorkDone
    picture: Picture
    parameters: int
    # How long to leave the server to others before the next turn, in seconds.
    rest: float


@blueprint.get("/train")
def page() -> str:
    return render_template(
        "train.html",
        page="train",
        sets=SETS,
        cells=VIEWS,
        rates=RATES,
        separators=SEPARATORS,
        encodings=ENCODINGS,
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
        found = read_labelled(content, source.name, source.layout, limits.TRAINING_ROWS)
    except Unclear as unclear:
        return reply(FileRead(unclear.overview, problem=str(unclear)))
    data = found.examples
    return reply(FileRead(found.overview, data, rows.split(data.texts, data.targets)))


@blueprint.post("/api/train/count")
def count_words() -> Response:
    return reply(list(rows.count(_texts().texts).items()))


@blueprint.post("/api/train/encode")
def encode_words() -> Response:
    asked = _texts()
    lexicon = Lexicon(asked.vocabulary, asked.stop_words, asked.split_unspaced)
    return reply(rows.encode(lexicon, asked.texts))


@blueprint.post("/api/train/start")
def start_run() -> Response:
    setup = read(Setup)
    _check_rows(setup.survey.training + setup.survey.held_out)
    return _uncompressed(start(setup.choices, setup.survey))


@blueprint.post("/api/train/advance")
def advance_run() -> Response:
    turn = read(Turn)
    plan, began, busy_before = turn.plan, time.perf_counter(), time.thread_time()
    _check_rows(plan.training + plan.held_out)
    before = Checkpoint(plan, turn.progress.memory)
    limits.check(len(before.weights), limits.LEARNED_WEIGHTS, "The network", "weights to learn")
    if max(place for place, _ in turn.shown) >= before.network.layers[0].width:
        raise Refusal(DAMAGED)
    piece = advance(plan, turn.progress, turn.examples, turn.steps)
    network = Checkpoint(plan, piece.progress.memory).network
    picture = draw(network, turn.shown, turn.classes, turn.viewport)
    waited = time.perf_counter() - began - (time.thread_time() - busy_before)
    rest = min(REST_PER_WAIT * max(0.0, waited), LONGEST_REST)
    return _uncompressed(TurnTaken(piece, picture, network.parameters, rest))


@blueprint.post("/api/train/finish")
def finish_run() -> Response:
    ending = read(Ending)
    return reply(dump(finish(ending.run, ending.name)))


@blueprint.post("/api/train/result")
def judge_run() -> Response:
    return reply(judge(read(Checked)))


def _check_rows(count: int) -> None:
    limits.check(count, limits.TRAINING_ROWS, "The data", "rows")


def _texts() -> Texts:
    asked = read(Texts)
    size = sum(len(text) + 1 for text in asked.texts)
    limits.check(size, CHARACTERS_AT_ONCE + limits.CHARACTERS + 1, "The request", "characters")
    return asked


def _uncompressed(value: object) -> Response:
    """Packed weights hardly shrink, and gzip would take longer than the training."""
    response = reply(value)
    response.mimetype = "application/vnd.unrolled+json"
    return response
