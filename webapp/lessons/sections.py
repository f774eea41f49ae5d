"""Splitting a lesson's lines into steps. docs/lessons.md describes the format."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile
from typing import NamedTuple

from webapp import limits
from webapp.lessons.files import Line
from webapp.lessons.settings import NAMES, Settings

_TITLE = re.compile(r"\s*#(?!#)(.*)")
_STEP = re.compile(r"\s*##(?!#)(.*)")
_SETTING = re.compile(r"\s*@\s*([^\s:=]*)\s*[:=]?(.*)")
_QUOTED = re.compile(r"\s*> ?(.*)")
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})")
# In Markdown, a line carries on the quotation above it unless it is empty, an item or a heading.
_NEW_BLOCK = re.compile(r"\s*($|([-+*]|\d+[.)]|#+)\s)")


class Prose(NamedTuple):
    """A line of Markdown."""

    line: Line
    in_code: bool = False


@dataclass
class Section:
    """A heading with the settings, prose and hidden answer under it."""

    heading: Line
    settings: Settings = field(default_factory=dict)
    prose: list[Prose] = field(default_factory=list)
    answer: list[Prose] = field(default_factory=list)


def sections(lines: Sequence[Line]) -> list[Section]:
    """The title's section, then a section per step."""
    first, *rest = list(dropwhile(lambda line: not line.text.strip(), lines)) or lines[:1]
    title = _TITLE.match(first.text)
    if not title:
        raise first.mistake("Start the file with its title, such as “# My lesson”.")
    found = [_section(first, title[1], "Lesson")]
    for line, in_code in _marking_code(rest):
        if in_code:
            found[-1].prose.append(Prose(line, in_code))
        elif heading := _STEP.match(line.text):
            if len(found) > limits.LESSON_STEPS:
                raise line.mistake(
                    f"A lesson has at most {limits.LESSON_STEPS} steps. Split it in two."
                )
            found.append(_section(line, heading[1], f"Step {len(found)}"))
        elif setting := _SETTING.match(line.text):
            _set(found[-1].settings, line, setting[1], setting[2].strip())
        else:
            _add_text(found[-1], line)
    if len(found) < 2:
        raise lines[-1].mistake("There are no steps. Start each with a line like “## My step”.")
    return found


def _add_text(section: Section, line: Line) -> None:
    above = section.answer[-1].line if section.answer else None
    carries_on = above and above.number == line.number - 1 and above.text.strip()
    if quoted := _QUOTED.match(line.text):
        if not carries_on:
            section.answer.append(Prose(line._replace(text="")))
        section.answer.append(Prose(line._replace(text=quoted[1])))
    elif carries_on and not _NEW_BLOCK.match(line.text):
        section.answer.append(Prose(line))
    else:
        section.prose.append(Prose(line))


def _marking_code(lines: Sequence[Line]) -> Iterator[Prose]:
    """Within a fence, `@`, `##` and `>` are code."""
    opened, marks = None, ""
    for line in lines:
        fence = _FENCE.match(line.text)
        yield Prose(line, in_code=bool(opened or fence))
        if fence and not opened:
            opened, marks = line, fence[1]
        elif fence and fence[1].startswith(marks) and line.text.strip() == fence[1]:
            opened = None
    if opened:
        raise opened.mistake(f"This code never ends. Close it with a line of {marks[:10]}.")


def _section(line: Line, written: str, otherwise: str) -> Section:
    words = written.split()
    if words and not words[-1].strip("#"):
        words.pop()
    return Section(line._replace(text=" ".join(words) or otherwise))


def _set(settings: Settings, line: Line, written: str, value: str) -> None:
    name = line._replace(text=written).among(NAMES, "a setting")
    if name in settings:
        raise line.mistake(f"@{name} is set twice under one heading. Keep one.")
    if not value:
        raise line.mistake(f"@{name} needs a value after it.")
    settings[name] = line._replace(text=value)
