"""A guided lesson, asked for by its name."""

import msgspec

from webapp.lessons.steps import Lesson, lesson


class LessonRequest(msgspec.Struct):
    """A lesson's file name, without `.md`."""

    name: str


def run_lesson(request: LessonRequest) -> Lesson:
    return lesson(request.name)
