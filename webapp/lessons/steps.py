"""Running a lesson's steps: each becomes a link to a real page, and prose with its numbers."""

from functools import lru_cache
from pathlib import Path
from typing import cast
from zlib import crc32

import msgspec
from markdown_it import MarkdownIt

from webapp.datasets import SETS
from webapp.errors import Refusal
from webapp.explain.links import fragment_of
from webapp.lessons.blanks import filled
from webapp.lessons.compare import show_compare
from webapp.lessons.files import SHIPPED, Line, lesson_files, lines_of
from webapp.lessons.network import show_network
from webapp.lessons.sections import Prose, Section, sections
from webapp.lessons.settings import LessonPage, Settings, choice, of_step
from webapp.lessons.showing import Showing

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("image")


class LessonStep(msgspec.Struct):
    """One step, ready to show. `html` and `answer` are HTML in which the file's text is escaped."""

    title: str
    html: str
    answer: str
    page: LessonPage
    # The page's link as the step opens, and once its beats or its training have been gone through.
    fragment: str
    ending: str
    # It changes when an edit changes what the step opens on.
    revision: str
    panel: str | None


class Lesson(msgspec.Struct):
    """A lesson with every step run, and the name of the lesson after it."""

    title: str
    summary: str
    steps: list[LessonStep]
    following: str | None = None


class LessonEntry(msgspec.Struct):
    """A line of the list of lessons. One with a mistake has no steps, and its summary says why."""

    name: str
    title: str
    summary: str
    steps: int


def entries() -> list[LessonEntry]:
    """The list of lessons. One broken file leaves the others usable."""
    return [_entry(name, path) for name, path in lesson_files().items()]


def lesson(name: str) -> Lesson:
    """Read a lesson afresh, so that an edit shows at the next reload."""
    files = lesson_files()
    if name not in files:
        raise Refusal(f"There is no lesson “{name[:40]}”. Choose one under Learn.", 404)
    names = [*files, None]
    return msgspec.structs.replace(checked(files[name]), following=names[names.index(name) + 1])


def checked(path: Path) -> Lesson:
    """A file's lesson, or a refusal that names its first mistake."""
    outcome = _outcome(lines_of(path))
    if isinstance(outcome, str):
        raise Refusal(outcome)
    return outcome


def _entry(name: str, path: Path) -> LessonEntry:
    try:
        lines = lines_of(path)
        top, *steps = sections(lines)
    except Refusal as refusal:
        return LessonEntry(name, name, str(refusal), 0)
    # The tests run the shipped lessons, so the list need not wait for that.
    if path.parent == SHIPPED:
        return LessonEntry(name, top.heading.text, _summary(top).text, len(steps))
    outcome = _outcome(lines)
    if isinstance(outcome, str):
        return LessonEntry(name, top.heading.text, outcome, 0)
    return LessonEntry(name, outcome.title, outcome.summary, len(steps))


@lru_cache(maxsize=128)
def _outcome(lines: tuple[Line, ...]) -> Lesson | str:
    """The lesson or its first mistake, either of which holds until the file is edited."""
    try:
        top, *others = sections(lines)
        steps, showings = zip(*(_step(section, top.settings) for section in others), strict=True)
    except Refusal as refusal:
        return str(refusal)
    title = filled(top.heading, showings[0], strictly=False)
    return Lesson(title, filled(_summary(top), showings[0], strictly=False), list(steps))


def _summary(top: Section) -> Line:
    text = " ".join(prose.line.text for prose in top.prose + top.answer)
    return top.heading._replace(text=text.strip())


def _step(section: Section, shared: Settings) -> tuple[LessonStep, Showing]:
    page, settings = of_step(shared, section.settings)
    if page == "compare":
        showing = show_compare(settings)
    elif page == "train":
        link = {"data": choice(settings, "data", list(SETS))}
        showing = Showing(link, ending=link | {"started": 1})
    else:
        showing = show_network(page, settings, section.heading)
    fragment = fragment_of(showing.opening)
    step = LessonStep(
        title=filled(section.heading, showing),
        html=_html(section.prose, showing),
        answer=_html(section.answer, showing),
        page=cast("LessonPage", page),
        fragment=fragment,
        ending=fragment_of(showing.ending or showing.opening),
        revision=f"{crc32((page + fragment).encode()):x}",
        panel=showing.panel,
    )
    return step, showing


def _html(prose: list[Prose], showing: Showing) -> str:
    lines = [filled(line, showing, strictly=not in_code) for line, in_code in prose]
    html: str = _MARKDOWN.render("\n".join(lines))
    return html
