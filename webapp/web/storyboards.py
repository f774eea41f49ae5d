"""The route that the network pages draw from. It is ours alone, and may change with any release."""

from flask import Blueprint, Response

from webapp.compare.cells import CellComparison, CellsRequest
from webapp.compare.sentences import Comparison, ComparisonRequest
from webapp.customise.changes import Change, Opened, Settings
from webapp.explain.recipe import Recipe, StoryboardRequest
from webapp.explain.running import model_of
from webapp.explain.stories import build_story
from webapp.explain.storyboard import Storyboard, storyboard
from webapp.explain.update import Update, update
from webapp.exports.frames import RecordedRun
from webapp.lessons.steps import Lesson, LessonEntry
from webapp.practice.question import Mark
from webapp.training.result import Result
from webapp.web.http import read, reply
from webapp.web.share import Shared
from webapp.web.train import Ending, FileRead, Setup, Source, Turn, TurnTaken

WIRE_TYPES = (
    CellComparison,
    CellsRequest,
    Comparison,
    ComparisonRequest,
    Lesson,
    LessonEntry,
    Mark,
    Recipe,
    Change,
    Opened,
    Settings,
    StoryboardRequest,
    Storyboard,
    Update,
    *(Shared, RecordedRun),
    *(Ending, Result, Setup, Source, FileRead, Turn, TurnTaken),
)

blueprint = Blueprint("storyboards", __name__)


@blueprint.post("/api/storyboard")
def draw() -> Response:
    return reply(storyboard(read(StoryboardRequest)))


@blueprint.post("/api/update")
def descend() -> Response:
    recipe = read(Recipe)
    recipe.backward = True
    return reply(update(build_story(recipe, model_of(recipe).model)))
