"""Finding lesson files and reading their lines."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

import msgspec

from webapp import limits
from webapp.errors import Refusal
from webapp.validation import explained

SHIPPED = Path(__file__).with_name("shipped")
FOLDER_VARIABLE = "UNROLLED_LESSONS"


class Line(NamedTuple):
    """Some text, and where it was written."""

    text: str
    file: str
    number: int

    def mistake(self, message: str) -> Refusal:
        """A refusal that names this line."""
        return Refusal(f"{self.file}, line {self.number}: {message}")

    def among(self, choices: Iterable[str], what: str) -> str:
        """The choice that the text names, whatever its letter case, spacing and quotation marks."""
        named = {_plain(choice): choice for choice in choices}
        written = _plain(self.text)
        if written in named:
            return named[written]
        swapped = [name for name in named if sorted(name) == sorted(written)]
        close = swapped or get_close_matches(written, named, 1)
        cure = f"Did you mean “{named[close[0]]}”? " if close else ""
        offer = f"Choose from: {', '.join(named.values())}." if named else "Remove it."
        raise self.mistake(f"“{self.text[:40]}” is not {what}. {cure}{offer}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Whatever is refused within is this line's mistake."""
        try:
            yield
        except msgspec.ValidationError as error:
            raise self.mistake(explained(error)) from None
        except Refusal as refusal:
            raise self.mistake(str(refusal)) from None


def _plain(text: str) -> str:
    return " ".join(text.lower().split()).strip("\"'“”‘’`")


def lesson_files() -> dict[str, Path]:
    """Every lesson by name, in order. A teacher's file replaces a shipped one of the same name."""
    paths = lesson_paths(SHIPPED)
    if folder := os.environ.get(FOLDER_VARIABLE):
        try:
            paths += lesson_paths(Path(folder))
        except OSError as error:
            raise Refusal(
                f"Cannot read the folder that {FOLDER_VARIABLE} names: {error.strerror}."
            ) from None
    return {os.fsencode(path.stem).decode(errors="replace"): path for path in paths}


def lesson_paths(folder: Path) -> list[Path]:
    """The lessons of one folder, in order."""
    paths = sorted(folder.iterdir())
    return [
        path for path in paths if path.suffix.lower() == ".md" and not path.name.startswith(".")
    ]


def lines_of(path: Path) -> tuple[Line, ...]:
    """A file's lines, of which there is at least one."""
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
    return tuple(lines or [start])
