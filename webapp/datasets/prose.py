"""Running text as sentences, each short enough for a network to read."""

import re
from statistics import median

from webapp import limits

# No character makes more than one token, and a writer reads its start mark first.
LONGEST = limits.WORDS - 1
NARROWEST_WRAP = 30
# A line with this share of the text's width goes on in the next one.
FULL_LINE = 0.7
# Of wrapped lines, at least this share have a sentence's end inside them.
ENDS_INSIDE = 0.1

_CLOSERS = "\"'”’»)\\]」』"
_END = re.compile(f"(?<![.!?…؟।])[.!?…؟।]++[{_CLOSERS}]*+(?= )|[。！？]++[{_CLOSERS}]*+")
_LAST_END = re.compile(f"[.!?…؟।。！？][{_CLOSERS}]*$")
_ABBREVIATION = re.compile(r"(?<![\w'’])(mrs?|ms|dr|prof|st|vs|[a-hj-z]|\w\.\w)$", re.IGNORECASE)
_LONGEST_ABBREVIATION = 4
_PIECE = re.compile(rf"\S.{{0,{LONGEST - 1}}}(?= |$)|\S.{{0,{LONGEST - 1}}}")


def sentences(text: str) -> list[str]:
    """A text with single spaces, cut after each sentence. Capitals have no say."""
    found, start = [], 0
    for end in _END.finditer(text):
        word_start = max(0, end.start() - _LONGEST_ABBREVIATION)
        if end[0] == "." and _ABBREVIATION.search(text, word_start, end.start()):
            continue
        found.append(text[start : end.end()].strip())
        start = end.end()
    if rest := text[start:].strip():
        found.append(rest)
    return found


def pieces(sentence: str) -> list[str]:
    """A sentence in parts of at most `LONGEST` characters, cut between words if it has any."""
    return _PIECE.findall(sentence) if len(sentence) > LONGEST else [sentence]


def is_wrapped(lines: list[str]) -> bool:
    """Whether the lines end where the page did, and not where their sentences do."""
    usual = median(map(len, lines))
    if not NARROWEST_WRAP <= usual <= LONGEST or usual < FULL_LINE * _width(lines):
        return False
    ending = sum(1 for line in lines if _LAST_END.search(line))
    inside = sum(1 for line in lines if len(sentences(line)) > 1)
    return ending < len(lines) / 2 and inside >= ENDS_INSIDE * len(lines)


def paragraphs(lines: list[str]) -> list[str]:
    """Wrapped lines joined up again. A short line ends its paragraph."""
    full = FULL_LINE * _width(lines)
    text = "".join(line + (" " if len(line) >= full else "\n") for line in lines)
    return text.strip().split("\n")


def _width(lines: list[str]) -> int:
    """The length of the longest lines, a few freaks aside."""
    return sorted(map(len, lines))[len(lines) * 19 // 20]
