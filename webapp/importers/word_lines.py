"""A vocabulary as plain text: a word on each line, or a word and its index."""

import re
from typing import NamedTuple

from webapp.errors import Refusal
from webapp.importers.marks import mark_of
from webapp.importers.wording import quoted

# Not `splitlines`, which also parts at characters that words of the IMDB index contain.
_LINE_BREAK = re.compile(r"\r*\n|\r")
_INDEX = r'"?(?P<index>[0-9]{1,9})(?:\.0)?"?'
_FORMS = "Write one word on each line, or a word, a comma and its index."
# So many lines at the top are looked at to tell how the file is laid out.
_SAMPLE = 200
_HEADER_LINES = 3
_LONGEST_LINE = 1_000


class Line(NamedTuple):
    number: int
    text: str


def entries_in(text: str, name: str) -> list[str] | dict[str, int]:
    """The words in their order, or each with the index that stands beside it."""
    texts = _LINE_BREAK.split(text.rstrip("\r\n\x1a"))
    lines = [Line(number, text) for number, text in enumerate(texts, 1)]
    for line in lines:
        if len(line.text) > _LONGEST_LINE:
            raise _unreadable(line, name, "is too long for a word")
    filled = [line for line in lines if line.text.strip(" \t,;")]
    if layout := _layout(filled[:_SAMPLE]):
        return _indexed(filled, layout, name)
    return _listed(lines, name)


def _layout(sample: list[Line]) -> re.Pattern[str] | None:
    """The pattern of a word and its index that most lines follow, if there is one."""
    patterns = [
        re.compile(pattern)
        for separator in ("\t", ",", ";", r"\|", ":", " ")
        for pattern in (
            f"(?P<word>.*){separator} {{0,20}}{_INDEX}[ \t,;]*",
            f" *{_INDEX} *{separator}(?P<word>.*)",
        )
    ]

    def matches(pattern: re.Pattern[str]) -> int:
        return sum(bool(pattern.fullmatch(line.text)) for line in sample)

    best = max(patterns, key=matches)
    return best if 2 * matches(best) > len(sample) else None


def _indexed(lines: list[Line], layout: re.Pattern[str], name: str) -> dict[str, int]:
    indices: dict[str, int] = {}
    for line in lines:
        match = layout.fullmatch(line.text)
        if not match and not indices and line in lines[:_HEADER_LINES]:
            # A title or a header. The indices are written out, so nothing shifts.
            continue
        if not match:
            raise _unreadable(line, name, "is not a word with its index")
        word = _unquoted(match["word"].strip(" ") or match["word"][:1])
        if word in indices:
            raise _unreadable(line, name, "repeats a word")
        indices[word] = int(match["index"])
    _check_words(list(indices), name)
    return indices


def _unquoted(field: str) -> str:
    is_quoted = len(field) > 1 and field[0] == field[-1] == '"'
    return field[1:-1].replace('""', '"') if is_quoted else field


def _listed(lines: list[Line], name: str) -> list[str]:
    """A line's place is its index, so a line that may not be meant as a word is refused."""
    words = [line.text for line in lines]
    # Only among single characters is a space a word.
    if any(len(word) > 1 and mark_of(word) is None for word in words):
        words = [word.strip(" \t") for word in words]
    while words and not words[-1]:
        words.pop()
    # Keras's own list begins with an empty word for padding, and then [UNK].
    first = 1 if len(words) > 1 and mark_of(words[1]) == "unknown" else 0
    if "" in words[first:]:
        raise Refusal(
            f"Line {words.index('', first) + 1:,} of {quoted(name)} is empty, so the indices after "
            "it are in doubt. Remove it, or write [pad] there if it stands for padding."
        )
    if words and all(len(word) > 2 and word[0] == word[-1] == '"' for word in words):
        words = list(map(_unquoted, words))
    _check_words(words, name)
    for line, word in zip(lines, words, strict=False):
        if " " in word.strip(" ") and mark_of(word) is None:
            raise _unreadable(line, name, "has several words")
    return words


def _check_words(words: list[str], name: str) -> None:
    """In a wider table, each would be several cells."""
    if 2 * sum(bool(re.search(r".[,;\t|]|[,;\t|].", word)) for word in words) > len(words):
        raise Refusal(f"{quoted(name)} has more columns than a vocabulary. {_FORMS}")


def _unreadable(line: Line, name: str, fault: str) -> Refusal:
    return Refusal(
        f"Line {line.number:,} of {quoted(name)}, {quoted(line.text)}, {fault}. {_FORMS}"
    )
