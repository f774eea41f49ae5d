"""The routes that the guided lessons are read from."""

import msgspec
from flask import Blueprint, Response

from webapp.lessons.steps import entries, lesson
from webapp.web.http import read, reply

blueprint = Blueprint("lessons", __name__)


class LessonRequest(msgspec.Struct):
    """A lesson's file name, without `.md`."""

    name: str


@blueprint.post("/api/lessons")
def list_lessons() -> Response:
    return reply(entries())


@blueprint.post("/api/lesson")
def run_lesson() -> Response:
    return reply(lesson(read(LessonRequest).name))
