"""One spelling for each label, and one order for the classes."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

_PAIRS = "0/1 negative/positive neg/pos no/yes n/y bad/good false/true -/+ dislike/like"
# Which class a label of a well-known pair is: the positive one is class 1.
POLARITY = {word: k for pair in _PAIRS.split() for k, word in enumerate(pair.split("/"))}
ABBREVIATIONS = {"neg": "negative", "pos": "positive", "neu": "neutral", "n": "no", "y": "yes"}
_SIGNS = ["--", "-", "0", "+", "++"]
_NUMBER = re.compile(r"[+-]?\d{1,15}([.,]\d+)?(e[+-]?\d\d?)?", re.ASCII)
# What spreadsheets, pandas, R and databases write in place of a value.
_NO_VALUE = re.compile(r"nan|n/?a|<na>|null|\\n|\?|#(n/?[av]|n/d|\w+(/0)?[!?])")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY_OR_ZONE = (
    r"(mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}|[ap]m|[a-z]{1,2}[sd]t|utc|gmt|cet|st|nd|rd|th|t|z"
)
# A moment holds a date or a time, and no words but those of the calendar.
_DATE_OR_TIME = re.compile(rf"\d([-/.])\d\d?\1\d|\d:\d\d|{_MONTH} \d|\d {_MONTH}")
_CALENDAR_WORD = re.compile(f"{_MONTH}|{_DAY_OR_ZONE}")
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_CACHED_LENGTH = 100


def spell(cell: str) -> str:
    """The label in a cell, or nothing. "Yes" and "YES " are one label, and so are 1 and 1.0."""
    return _spell(cell) if len(cell) < _CACHED_LENGTH else _INVISIBLE.sub("", cell).lower()


@lru_cache(maxsize=1024)
def _spell(cell: str) -> str:
    label = unicodedata.normalize("NFKC", _INVISIBLE.sub("", cell)).lower()
    label = label.replace("−", "-").replace("–", "-").strip("\"'“”‘’ ")
    # Without the end of a sentence, or of a Python tuple.
    label = re.sub(r"""(?<=.)(["']\))?[.;, ]*$""", "", label)
    if is_number(label):
        return f"{float(label.replace(',', '.')):z.15g}"
    return "" if _NO_VALUE.fullmatch(label) else label


def is_number(label: str) -> bool:
    """Whether a label is a plain number."""
    return bool(_NUMBER.fullmatch(label))


def is_figure(cell: str) -> bool:
    """Whether it is a number, a date or a time of day."""
    if is_number(cell):
        return True
    if len(cell) >= _CACHED_LENGTH or not _DATE_OR_TIME.search(cell):
        return False
    return all(map(_CALENDAR_WORD.fullmatch, re.findall(r"[^\W\d]+", cell)))


def is_conventional(label: str) -> bool:
    """Whether this is a label wherever it stands."""
    return label in POLARITY or label == "neutral" or is_number(label)


def in_order(labels: Collection[str]) -> list[str]:
    """Numbers by size, a well-known pair with its positive last, other words by the alphabet."""
    if all(map(is_number, labels)):
        return sorted(labels, key=float)
    if all(label in _SIGNS for label in labels):
        return sorted(labels, key=_SIGNS.index)
    if all(label in POLARITY for label in labels):
        return sorted(labels, key=lambda label: (POLARITY[label], label))
    ordered = sorted(labels)
    # "not spam" comes before "spam", and "not funny" before "funny".
    denials = {f"{no}{ordered[0]}" for no in ("not ", "not_", "non-", "un")}
    if len(ordered) == 2 and ordered[1] in denials:
        ordered.reverse()
    return ordered
