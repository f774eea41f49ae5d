"""Finding lesson files and splitting them into steps. docs/lessons.md describes the format."""

import os
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from webapp import limits
from webapp.errors import Refusal

SHIPPED = Path(__file__).with_name("shipped")
FOLDER_VARIABLE = "UNROLLED_LESSONS"
SETTINGS = (
    *("page", "model", "sentence", "numbers", "edits", "cut", "target", "rate", "clip"),
    *("notation", "view", "beat", "word", "layer", "pick", "panel", "arithmetic"),
)


class Line(NamedTuple):
    """Some text, and where it was written."""

    text: str
    file: str
    number: int

    def mistake(self, message: str) -> Refusal:
        return Refusal(f"{self.file}, line {self.number}: {message}")

    def among(self, choices: list[str], what: str) -> str:
        """The text, if it is one of the choices."""
        if self.text in choices:
            return self.text
        close = get_close_matches(self.text, choices, 1)
        cure = f"Did you mean “{close[0]}”? " if close else ""
        offer = f"Choose from: {', '.join(dict.fromkeys(choices))}." if choices else "Remove it."
        raise self.mistake(f"“{self.text[:40]}” is not {what}. {cure}{offer}")


@dataclass
class Section:
    """A heading with the settings and prose under it."""

    heading: Line
    settings: dict[str, Line] = field(default_factory=dict)
    prose: list[Line] = field(default_factory=list)


def lesson_files() -> dict[str, Path]:
    """Every lesson by name, in order. A teacher's file replaces a shipped one of the same name."""
    paths = sorted(SHIPPED.glob("*.md"))
    if folder := os.environ.get(FOLDER_VARIABLE):
        try:
            paths += sorted(Path(folder).iterdir())
        except OSError as error:
            raise Refusal(
                f"Cannot read the folder that {FOLDER_VARIABLE} names: {error.strerror}."
            ) from None
    return {
        os.fsencode(path.stem).decode(errors="replace"): path
        for path in paths
        if path.suffix.lower() == ".md" and not path.name.startswith(".")
    }


def sections(path: Path) -> list[Section]:
    """The title's section, then a section per step."""
    found: list[Section] = []
    lines = _lines(path)
    for line in lines:
        if line.text.startswith("## " if found else "# "):
            if len(found) > limits.LESSON_STEPS:
                raise line.mistake(
                    f"A lesson has at most {limits.LESSON_STEPS} steps. Split it in two."
                )
            found.append(Section(line._replace(text=line.text.lstrip("#").strip())))
        elif not found:
            if line.text.strip():
                raise line.mistake("Start the file with its title, such as “# My lesson”.")
        elif line.text.lstrip().startswith("@"):
            _set(found[-1], line)
        else:
            found[-1].prose.append(line)
    if len(found) < 2:
        raise lines[-1].mistake("There are no steps. Start each with a line like “## My step”.")
    return found


def _set(section: Section, line: Line) -> None:
    name, *value = line.text.strip()[1:].split(maxsplit=1) or [""]
    name = line._replace(text=name.removesuffix(":")).among(list(SETTINGS), "a setting")
    if name in section.settings:
        raise line.mistake(f"@{name} is set twice under one heading. Keep one.")
    if not value:
        raise line.mistake(f"@{name} needs a value after it.")
    section.settings[name] = line._replace(text=value[0])


def _lines(path: Path) -> list[Line]:
    start = Line("", os.fsencode(path.name).decode(errors="replace"), 1)
    try:
        with path.open("rb") as file:
            content = file.read(limits.LESSON_BYTES + 1)
    except OSError as error:
        raise start.mistake(f"Cannot read the file: {error.strerror}.") from None
    if len(content) > limits.LESSON_BYTES:
        raise start.mistake(f"A lesson has at most {limits.LESSON_BYTES:,} bytes. Split it in two.")
    lines = []
    for number, written in enumerate(content.splitlines(), 1):
        line = start._replace(number=number)
        try:
            lines.append(line._replace(text=written.decode("utf-8-sig")))
        except UnicodeDecodeError:
            raise line.mistake("This is not UTF-8 text. Save the file as UTF-8.") from None
    return lines or [start]
