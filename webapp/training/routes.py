"""What the Train page asks about a run: to start it, take a turn of it and finish it."""

from typing import Annotated

import msgspec
from msgspec import Meta

from webapp import limits
from webapp.drawing.picture import Picture
from webapp.errors import Refusal
from webapp.explain.recipe import Viewport
from webapp.models.format import ModelFile, dump
from webapp.models.model import Lexicon, Tokeniser
from webapp.training.checkpoint import DAMAGED, Checkpoint
from webapp.training.fitted import SHOWN_WORDS
from webapp.training.objectives import Example
from webapp.training.picture import draw
from webapp.training.plan import Count, Plan
from webapp.training.resting import Stopwatch
from webapp.training.start import Start, finish, start
from webapp.training.survey import Choices, Survey
from webapp.training.trainer import MOST_TASKS, Progress, WorkDone, advance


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
    tokeniser: Tokeniser = "words"


class TurnTaken(msgspec.Struct):
    """The work done, and the network after it."""

    piece: WorkDone
    picture: Picture
    parameters: int
    # How long to leave the server to others before the next turn, in seconds.
    rest: float


def start_run(setup: Setup) -> Start:
    _check_rows(setup.survey.training + setup.survey.held_out)
    return start(setup.choices, setup.survey)


def advance_run(turn: Turn) -> TurnTaken:
    plan, stopwatch = turn.plan, Stopwatch()
    _check_rows(plan.training + plan.held_out)
    before = Checkpoint(plan, turn.progress.memory)
    most = limits.WRITER_WEIGHTS if plan.writing else limits.LEARNED_WEIGHTS
    limits.check(len(before.weights), most, "The network", "weights to learn")
    if max(place for place, _ in turn.shown) >= before.network.layers[0].width:
        raise Refusal(DAMAGED)
    piece = advance(plan, turn.progress, turn.examples, turn.steps)
    network = Checkpoint(plan, piece.progress.memory).network
    noun = Lexicon(tokeniser=turn.tokeniser).noun
    picture = draw(network, turn.shown, turn.classes, turn.viewport, noun)
    return TurnTaken(piece, picture, network.parameters, stopwatch.rest())


def finish_run(ending: Ending) -> ModelFile:
    return dump(finish(ending.run, ending.name))


def _check_rows(count: int) -> None:
    limits.check(count, limits.TRAINING_ROWS, "The data", "rows")
